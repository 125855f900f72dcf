//! The NATS connection, typed by the table of subjects.

mod subscription;
mod turn;

use std::{
    sync::{
        Arc,
        atomic::{AtomicU8, Ordering},
    },
    time::Duration,
};

use anyhow::{Context, Result, anyhow};
use async_nats::{
    ConnectErrorKind, ConnectOptions, Event, HeaderMap, RequestErrorKind, ServerAddr, connection::State,
};
use futures_util::{StreamExt, future::try_join_all, stream::select_all};
use steward_proto::{
    InTurn, Payload, SiteId, permissions,
    subjects::{self, Subject},
    v1::Ack,
};
pub use subscription::{Received, Responder, Subscription, TurnSubscription};
use tracing::{debug, info, warn};
pub use turn::Turn;

use crate::config::Nats;

const SEND_TIMEOUT: Duration = Duration::from_secs(1);
pub(crate) const OPEN_TIMEOUT: Duration = Duration::from_secs(1);
const RECONNECT_DELAY: Duration = Duration::from_millis(250);
/// Short, so that a server that comes back, or the next of a cluster, is tried soon.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(2);
const PING_INTERVAL: Duration = Duration::from_secs(2);
/// Messages that wait for one subscriber; more are dropped.
const SUBSCRIPTION_CAPACITY: usize = 4096;

/// How long the receiver of a stream waits for a sign of life from the replica that serves it.
pub const REPLICA_SILENCE: Duration = Duration::from_millis(1500);
/// How often a replica gives that sign.
pub const REPLICA_HEARTBEAT: Duration = Duration::from_millis(250);

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error("the bus is down")]
    BusDown,
    #[error("it is not running")]
    NoResponder,
    #[error("the request is larger than the bus's limit of {0} bytes")]
    TooLarge(usize),
    #[error("it did not answer in time")]
    NoAnswer,
    #[error("its answer is malformed")]
    Malformed,
    #[error("{0}")]
    Refused(String),
}

impl RequestError {
    /// Whether the request may have been carried out all the same.
    pub fn may_have_arrived(&self) -> bool {
        matches!(self, Self::NoAnswer | Self::Malformed)
    }
}

#[derive(Clone)]
pub struct Bus {
    client: async_nats::Client,
}

impl Bus {
    /// For a service: returns at once, and connects and reconnects for ever in the background.
    pub async fn join(nats: &Nats, site: Option<&SiteId>) -> Result<Self> {
        let outage = Arc::new(Outage::default());
        let options = options(nats, site).retry_on_initial_connect().event_callback(move |event| {
            outage.log(&event);
            async {}
        });
        let client = options.connect(servers(nats)?).await.context("cannot use `nats.url`")?;
        Ok(Self { client })
    }

    /// For a command: fails if the server is not there now.
    pub async fn connect(nats: &Nats, site: Option<&SiteId>) -> Result<Self> {
        match options(nats, site).connect(servers(nats)?).await {
            Ok(client) => Ok(Self { client }),
            Err(error) if error.kind() == ConnectErrorKind::AuthorizationViolation => {
                Err(anyhow!("NATS refused the credentials; check `nats.user` and `nats.password`"))
            }
            Err(error) if error.to_string().contains("certificate") => Err(anyhow!(
                "the bus is not trusted ({error}); check `nats.ca_file` and the name in `nats.url`"
            )),
            Err(error) => Err(anyhow!("cannot reach the bus ({error}); start Steward with `steward up`")),
        }
    }

    pub fn client(&self) -> &async_nats::Client {
        &self.client
    }

    pub fn is_connected(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// Publishes a message that belongs to no turn.
    pub async fn publish<M: Payload>(&self, subject: Subject<M>, message: M) {
        self.publish_bytes(subject.name(), HeaderMap::new(), message.encode_to_vec()).await;
    }

    /// Publishes a message of `turn` at that turn's site.
    pub async fn send<M: InTurn>(&self, subject: Subject<M>, turn: &Turn, message: M) {
        let (headers, payload) = turn.seal(message);
        self.publish_bytes(subject.at(&turn.site).name(), headers, payload).await;
    }

    /// During an outage the message is dropped: the client would queue it and deliver it late.
    async fn publish_bytes(&self, subject: String, headers: HeaderMap, payload: Vec<u8>) {
        let publish = self.client.publish_with_headers(subject.clone(), headers, payload.into());
        if !self.is_connected() || !matches!(tokio::time::timeout(SEND_TIMEOUT, publish).await, Ok(Ok(()))) {
            debug!("dropped a message for {subject}");
        }
    }

    pub async fn request<M: Payload, A: Payload>(
        &self,
        subject: Subject<M, A>,
        message: M,
        timeout: Duration,
    ) -> Result<A, RequestError> {
        self.request_bytes(subject.name(), HeaderMap::new(), message.encode_to_vec(), timeout).await
    }

    pub async fn request_in<M: InTurn, A: Payload>(
        &self,
        subject: Subject<M, A>,
        turn: &Turn,
        message: M,
        timeout: Duration,
    ) -> Result<A, RequestError> {
        let (headers, payload) = turn.seal(message);
        self.request_bytes(subject.at(&turn.site).name(), headers, payload, timeout).await
    }

    /// Asks a service to start something for `turn`.
    pub async fn open<M: InTurn>(
        &self,
        subject: Subject<M, Ack>,
        turn: &Turn,
        message: M,
    ) -> Result<(), RequestError> {
        accepted(self.request_in(subject, turn, message, OPEN_TIMEOUT).await?).map(drop)
    }

    /// Every answer to `subject` that comes within `window`.
    pub async fn gather(&self, subject: String, window: Duration) -> Result<Vec<async_nats::Message>> {
        let mut all = Vec::new();
        let gather = async {
            let inbox = self.client.new_inbox();
            let mut answers = self.client.subscribe(inbox.clone()).await?;
            self.client.publish_with_reply(subject, inbox, "".into()).await?;
            while let Some(answer) = answers.next().await {
                all.push(answer);
            }
            anyhow::Ok(())
        };
        tokio::time::timeout(window, gather).await.unwrap_or(Ok(()))?;
        Ok(all)
    }

    async fn request_bytes<A: Payload>(
        &self,
        subject: String,
        headers: HeaderMap,
        payload: Vec<u8>,
        timeout: Duration,
    ) -> Result<A, RequestError> {
        if !self.is_connected() {
            return Err(RequestError::BusDown);
        }
        let limit = self.client.server_info().max_payload;
        if payload.len() > limit {
            return Err(RequestError::TooLarge(limit));
        }
        let request = async_nats::Request::new().headers(headers).payload(payload.into()).timeout(None);
        match tokio::time::timeout(timeout, self.client.send_request(subject, request)).await {
            Ok(Ok(answer)) => A::decode(answer.payload).map_err(|_| RequestError::Malformed),
            Ok(Err(error)) if error.kind() == RequestErrorKind::NoResponders => {
                Err(RequestError::NoResponder)
            }
            _ => Err(RequestError::NoAnswer),
        }
    }

    /// Receives every message on `subject`.
    pub async fn subscribe<M: Payload, A>(&self, subject: Subject<M, A>) -> Result<Subscription<M, A>> {
        let subscribers = subject.names().into_iter().map(|name| self.client.subscribe(name));
        Ok(Subscription::new(self.clone(), select_all(try_join_all(subscribers).await?)))
    }

    /// Shares the messages on `subject` with the other replicas of `service`.
    pub async fn share<M: Payload, A>(
        &self,
        subject: Subject<M, A>,
        service: &str,
    ) -> Result<Subscription<M, A>> {
        let subscribe = |name| self.client.queue_subscribe(name, service.to_owned());
        let subscribers = try_join_all(subject.names().into_iter().map(subscribe)).await?;
        Ok(Subscription::new(self.clone(), select_all(subscribers)))
    }

    /// Receives the messages of live turns on `subject`.
    pub async fn follow<M: InTurn, A>(&self, subject: Subject<M, A>) -> Result<TurnSubscription<M, A>> {
        Ok(self.subscribe(subject).await?.in_turns())
    }

    /// Waits briefly for what has been published to leave this process.
    pub async fn flush(&self) {
        drop(tokio::time::timeout(SEND_TIMEOUT, self.client.flush()).await);
    }
}

/// `ack`, unless it is a refusal.
pub fn accepted(ack: Ack) -> Result<Ack, RequestError> {
    if ack.refusal.is_empty() { Ok(ack) } else { Err(RequestError::Refused(ack.refusal)) }
}

fn servers(nats: &Nats) -> Result<Vec<ServerAddr>> {
    let cure = "start one with `steward up`, name its folder with --data, or set `nats.url`";
    let urls = nats.url.as_deref().with_context(|| format!("no running Steward was found; {cure}"))?;
    urls.split(',').map(|url| url.trim().parse().context("`nats.url` is not a NATS address")).collect()
}

fn options(nats: &Nats, site: Option<&SiteId>) -> ConnectOptions {
    let mut options = ConnectOptions::new()
        .max_reconnects(None)
        .reconnect_delay_callback(|attempt| if attempt <= 1 { Duration::ZERO } else { RECONNECT_DELAY })
        .connection_timeout(CONNECT_TIMEOUT)
        .ping_interval(PING_INTERVAL)
        .subscription_capacity(SUBSCRIPTION_CAPACITY);
    if let Some(password) = &nats.password {
        options = options.user_and_password(nats.user.clone(), password.reveal().to_owned());
    }
    if let Some(inbox) = site.map(subjects::inbox_prefix).or_else(|| permissions::inbox_prefix(&nats.user)) {
        options = options.custom_inbox_prefix(inbox);
    }
    if let Some(file) = &nats.ca_file {
        options = options.add_root_certificates(file.clone()).require_tls(true);
    }
    options
}

/// Turns the client's event for every failed attempt into one line per cause.
#[derive(Default)]
struct Outage(AtomicU8);

impl Outage {
    const NONE: u8 = 0;
    const UNREACHABLE: u8 = 1;
    const REFUSED: u8 = 2;

    fn log(&self, event: &Event) {
        let is_new = |cause| self.0.swap(cause, Ordering::Relaxed) != cause;
        match event {
            Event::Connected if is_new(Self::NONE) => info!("connected to the bus"),
            Event::ClientError(_) | Event::ServerError(_)
                if event.to_string().to_lowercase().contains("authorization") =>
            {
                is_new(Self::REFUSED)
                    .then(|| warn!("NATS refused the credentials; check `nats.user` and `nats.password`"));
            }
            Event::Disconnected | Event::ClientError(_) if is_new(Self::UNREACHABLE) => {
                warn!("the bus is unreachable ({event}); trying until it is back");
            }
            Event::ServerError(error) => warn!("NATS reports: {error}"),
            _ => {}
        }
    }
}
