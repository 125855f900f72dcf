//! Asking a web service for JSON, at the speed of speech.

use std::{net::IpAddr, time::Duration};

use anyhow::{Context, Result, anyhow, bail, ensure};
use reqwest::{Client, ClientBuilder, RequestBuilder, Response, StatusCode, Url, header, redirect};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::time::{sleep, timeout};

use crate::text::{Secrets, brief};

/// For all the requests of one call.
const DEADLINE: Duration = Duration::from_secs(10);
/// Longer than the deadline, so that a silent service is reported as failed.
pub const TOOL_TIMEOUT_MS: u32 = 12_000;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(4);
const RETRY_PAUSES: [Duration; 2] = [Duration::from_millis(250), Duration::from_millis(750)];
const LONGEST_PAUSE: Duration = Duration::from_secs(2);
const MAX_BODY_MIB: usize = 2;
const MAX_REASON_BYTES: usize = 200;

/// A client that follows no redirect, since that would carry a key to another host.
pub async fn client(url: &Url, builder: ClientBuilder) -> Result<Client> {
    steward_kit::install_tls();
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    let is_local = host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback());
    let builder = if is_local { builder.no_proxy() } else { builder }
        .user_agent(concat!("Steward/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none())
        .connect_timeout(CONNECT_TIMEOUT);
    // Building it reads the system's certificates from disk.
    Ok(tokio::task::spawn_blocking(|| builder.build()).await??)
}

pub async fn in_time<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    timeout(DEADLINE, work).await.map_err(|_| anyhow!("no answer came within {} s", DEADLINE.as_secs()))?
}

pub struct Api {
    name: &'static str,
    base: Url,
    client: Client,
    secrets: Secrets,
    /// What the owner should do about a 401 or 403.
    cure: &'static str,
}

impl Api {
    pub async fn new(name: &'static str, base: &str, key: Option<&str>, cure: &'static str) -> Result<Self> {
        let base = Url::parse(base)?;
        let secrets = Secrets::new(key.into_iter().chain(base.password()));
        Ok(Self { name, client: client(&base, Client::builder()).await?, base, secrets, cure })
    }

    pub fn get(&self, path: &str, query: &[(&str, &str)]) -> RequestBuilder {
        let mut url = self.url(path);
        url.query_pairs_mut().extend_pairs(query);
        self.client.get(url)
    }

    pub fn post(&self, path: &str, body: &Value) -> RequestBuilder {
        self.client.post(self.url(path)).json(body)
    }

    /// People paste the whole address of a route as often as its base.
    fn url(&self, path: &str) -> Url {
        let mut url = self.base.clone();
        let base = self.base.path().trim_end_matches('/');
        let mut beginnings = path.match_indices('/').map(|(end, _)| &path[..end]).rev();
        let base = base.strip_suffix(path).or_else(|| beginnings.find_map(|it| base.strip_suffix(it)));
        url.set_path(&format!("{}{path}", base.unwrap_or_default()));
        url
    }

    pub async fn json<T: DeserializeOwned>(&self, request: RequestBuilder) -> Result<T> {
        let name = self.name;
        let response = send(request).await.with_context(|| format!("cannot reach {name}"))?;
        let status = response.status();
        let body = read(response).await.with_context(|| format!("cannot read {name}'s answer"));
        match status {
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
                bail!("{name} refused ({status}); {}", self.cure)
            }
            _ if status.is_redirection() => {
                bail!("{name} redirects elsewhere ({status}); check its `base_url`")
            }
            _ if !status.is_success() => {
                bail!("{name} answered {}{}", status.as_u16(), self.reason(&body.unwrap_or_default()))
            }
            // The parser's message would quote the answer.
            _ => serde_json::from_slice(&body?).map_err(|_| {
                anyhow!("{name}'s answer is not the JSON that was expected; check its `base_url`")
            }),
        }
    }

    fn reason(&self, body: &[u8]) -> String {
        let body: Value = serde_json::from_slice(body).unwrap_or_default();
        let places = ["/detail/error", "/error/message", "/detail", "/error", "/reason", "/message"];
        let reason = places.iter().find_map(|place| body.pointer(place)?.as_str());
        reason.map(|it| format!(": {}", brief(&self.secrets.hide(it), MAX_REASON_BYTES))).unwrap_or_default()
    }
}

async fn send(request: RequestBuilder) -> Result<Response> {
    let mut pauses = RETRY_PAUSES.into_iter();
    loop {
        let outcome = request.try_clone().context("the request is invalid")?.send().await;
        let pause = pauses.next().and_then(|usual| match &outcome {
            Ok(response) => pause_after(response, usual),
            Err(error) => (!error.is_timeout()).then_some(usual),
        });
        match pause {
            Some(pause) => sleep(pause).await,
            None => return outcome.map_err(root_cause),
        }
    }
}

fn pause_after(response: &Response, usual: Duration) -> Option<Duration> {
    let may_pass = response.status() == StatusCode::TOO_MANY_REQUESTS || response.status().is_server_error();
    let asked = response.headers().get(header::RETRY_AFTER).and_then(|it| it.to_str().ok()?.parse().ok());
    Some(asked.map_or(usual, Duration::from_secs).max(usual)).filter(|it| may_pass && *it <= LONGEST_PAUSE)
}

async fn read(mut response: Response) -> Result<Vec<u8>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(root_cause)? {
        body.extend(chunk);
        ensure!(body.len() <= MAX_BODY_MIB << 20, "it is larger than the limit of {MAX_BODY_MIB} MiB");
    }
    Ok(body)
}

/// Without the address, which may hold a key.
fn root_cause(error: reqwest::Error) -> anyhow::Error {
    anyhow!(steward_kit::web::root_cause(error))
}
