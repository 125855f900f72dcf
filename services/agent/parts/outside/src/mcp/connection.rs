//! One connection to a server, over either transport and in either generation of the protocol.

use std::{collections::HashMap, error::Error, sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow};
use reqwest::Url;
use rmcp::{
    ClientCacheConfig, ClientHandler, ClientLifecycleMode, ClientServiceExt, Peer, RoleClient, ServiceError,
    model::{self, ClientCapabilities, ClientConfig, Implementation, ProtocolVersion, SubscriptionFilter},
    service::{ClientInitializeError, NotificationContext, RunningService},
    transport::{
        DynamicTransportError, StreamableHttpClientTransport,
        streamable_http_client::{StreamableHttpClientTransportConfig, StreamableHttpError},
    },
};
use steward_kit::config::outside::McpServer;
use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};

use super::child::Child;
use crate::web;

/// A launcher may download the server first, and a server may be busy with the longest call.
const PATIENCE: Duration = Duration::from_secs(90);
const MAX_PAGES: usize = 200;
const LISTEN_PAUSE: Duration = Duration::from_secs(10);

pub struct Connection {
    service: RunningService<RoleClient, Client>,
    child: Option<Child>,
}

/// Rings when the server's tools have changed.
struct Client(Arc<Notify>);

impl ClientHandler for Client {
    fn get_info(&self) -> ClientConfig {
        let steward = Implementation::new("steward", env!("CARGO_PKG_VERSION"));
        ClientConfig::new(ClientCapabilities::default(), steward)
            .with_protocol_version(ProtocolVersion::V_2025_11_25)
    }

    async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
        self.0.notify_one();
    }
}

/// The server is there, and may take the other generation.
#[derive(Debug)]
struct Refused(String);

impl std::fmt::Display for Refused {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl Connection {
    /// The older handshake goes first: a new server refuses it at once, while an old one may meet the
    /// new one with silence, or crash.
    pub async fn open(settings: &McpServer, changed: &Arc<Notify>) -> Result<Self> {
        match Self::open_by(ClientLifecycleMode::Initialize, settings, changed).await {
            Err(error) if error.is::<Refused>() => {
                let preferred_versions = vec![ProtocolVersion::V_2026_07_28];
                let newer = ClientLifecycleMode::Discover { preferred_versions };
                Self::open_by(newer, settings, changed).await.map_err(|_| error)
            }
            outcome => outcome,
        }
    }

    async fn open_by(mode: ClientLifecycleMode, settings: &McpServer, changed: &Arc<Notify>) -> Result<Self> {
        let client = Client(changed.clone());
        let (started, child) = if let Some(program) = &settings.command {
            let (child, pipes) = Child::start(program, settings)?;
            (timeout(PATIENCE, client.serve_with_lifecycle(pipes, mode)).await, Some(child))
        } else {
            (timeout(PATIENCE, client.serve_with_lifecycle(http(settings).await?, mode)).await, None)
        };
        let error = match started {
            Ok(Ok(service)) => {
                // A remembered list would hide both a change and an outage.
                service.set_response_cache_config(ClientCacheConfig::disabled()).await;
                return Ok(Self { service, child });
            }
            Ok(Err(error)) => explain_handshake(error),
            Err(_) => silence(),
        };
        Err(last_error(child, error).await)
    }

    pub fn peer(&self) -> Peer<RoleClient> {
        self.service.peer().clone()
    }

    /// Runs `work` until it fails or the server goes, then cleans up and returns the cause.
    pub async fn run(self, work: impl Future<Output = anyhow::Error>) -> anyhow::Error {
        let (peer, Self { service, mut child }) = (self.peer(), self);
        let changed = service.service().0.clone();
        let child_ends = async {
            match &mut child {
                Some(child) => child.ended().await,
                None => std::future::pending().await,
            }
        };
        let error = tokio::select! {
            error = work => error,
            _ = service.waiting() => anyhow!("it closed the connection"),
            _ = child_ends => anyhow!("it ended"),
            never = listen(&peer, &changed) => match never {},
        };
        last_error(child, error).await
    }
}

pub async fn list_tools(peer: &Peer<RoleClient>) -> Result<Vec<model::Tool>> {
    match timeout(PATIENCE, peer.list_all_tools_with_max_pages(MAX_PAGES)).await.map_err(|_| silence())? {
        Ok(list) => Ok(list.items),
        Err(ServiceError::TransportSend(error)) => Err(anyhow!(explain(&error).cause)),
        Err(error) => Err(anyhow!("cannot list its tools: {error}")),
    }
}

/// A server of the newer generation reports changes only to those who ask.
async fn listen(peer: &Peer<RoleClient>, changed: &Notify) -> std::convert::Infallible {
    if peer.peer_info().is_some_and(|server| !server.protocol_version.has_initialize()) {
        while let Ok(mut news) = peer.listen(SubscriptionFilter::builder().tools_list_changed().build()).await
        {
            changed.notify_one();
            while let Ok(Some(_)) = news.next().await {
                changed.notify_one();
            }
            sleep(LISTEN_PAUSE).await;
        }
    }
    std::future::pending().await
}

async fn http(settings: &McpServer) -> Result<StreamableHttpClientTransport<reqwest::Client>> {
    let url = Url::parse(settings.url.as_ref().context("it has no `url`")?.reveal())?;
    let mut headers = HashMap::new();
    for (name, value) in &settings.headers {
        headers.insert(name.parse()?, value.reveal().trim().parse()?);
    }
    // The transport sets this itself, and refuses to send anything if it is given.
    headers.remove(&reqwest::header::ACCEPT);
    let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str()).custom_headers(headers);
    config.auth_header = settings.token().map(str::to_owned);
    // A kept connection may close just as a call is written to it, and the outcome would be unknown.
    let client = web::client(&url, reqwest::Client::builder().pool_max_idle_per_host(0)).await?;
    Ok(StreamableHttpClientTransport::with_client(client, config))
}

/// A process's own account of its end says more than a closed pipe.
async fn last_error(child: Option<Child>, error: anyhow::Error) -> anyhow::Error {
    let Some(child) = child else { return error };
    child.stop().await.filter(|_| !error.is::<Refused>()).map_or(error, anyhow::Error::msg)
}

fn silence() -> anyhow::Error {
    anyhow!("it did not answer within {} s", PATIENCE.as_secs())
}

fn explain_handshake(error: ClientInitializeError) -> anyhow::Error {
    match error {
        ClientInitializeError::TransportError { error, .. } => match explain(&error) {
            Fault { cause, may_have_arrived: true } if error.error.is::<HttpError>() => {
                anyhow!(Refused(format!(
                    "{cause}; check that `url` is its streamable HTTP address, often /mcp"
                )))
            }
            Fault { cause, .. } => anyhow!(cause),
        },
        ClientInitializeError::ConnectionClosed(_) => {
            anyhow!("it ended without a greeting; check its settings")
        }
        other => anyhow!(Refused(format!("the handshake failed: {other}"))),
    }
}

type HttpError = StreamableHttpError<reqwest::Error>;

pub struct Fault {
    pub cause: String,
    pub may_have_arrived: bool,
}

/// Without the address, which may hold a key.
pub fn explain(error: &DynamicTransportError) -> Fault {
    let refusal = || ("it refused the credentials; check `token` and `headers`".into(), false);
    let (cause, may_have_arrived) = match error.error.downcast_ref::<HttpError>() {
        Some(HttpError::AuthRequired(_) | HttpError::InsufficientScope(_)) => refusal(),
        Some(HttpError::UnexpectedServerResponse(answer)) => {
            match answer.split(':').next().unwrap_or_default() {
                status if status.starts_with("HTTP 401") || status.starts_with("HTTP 403") => refusal(),
                status => (format!("it answered {status}"), true),
            }
        }
        Some(HttpError::Client(error)) => {
            let root = std::iter::successors(error.source(), |cause| (*cause).source()).last();
            let root = root.map_or_else(|| "the request failed".into(), ToString::to_string);
            (format!("cannot reach it: {root}"), !error.is_connect())
        }
        _ => (error.error.to_string(), true),
    };
    Fault { cause, may_have_arrived }
}
