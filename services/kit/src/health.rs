//! A service's health, and discovery of the others', through the NATS services API.

use std::{net::SocketAddr, time::Duration};

use anyhow::{Result, anyhow};
use async_nats::service::{ServiceExt, Stats};
use futures_util::StreamExt;
use prost::Message;
use serde_json::json;
pub use steward_proto::v1::health::State;
use steward_proto::{StreamId, subjects, v1};
use tokio::sync::watch;
use tracing::{info, warn};

use crate::bus::Bus;

const NAME_PREFIX: &str = "steward-";
pub(crate) const DISCOVERY_WINDOW: Duration = Duration::from_millis(150);

/// Logs each change once, so a fault that is reported on every retry takes one line.
#[derive(Clone)]
pub struct Health(watch::Sender<v1::Health>);

impl Default for Health {
    fn default() -> Self {
        Self(watch::Sender::new(v1::Health { state: State::Starting.into(), detail: String::new() }))
    }
}

impl Health {
    pub fn ready(&self, detail: impl Into<String>) {
        let detail = detail.into();
        let was = self.0.send_replace(v1::Health { state: State::Ready.into(), detail: detail.clone() });
        if was.state() == State::Degraded {
            info!("working again: {detail}");
        }
    }

    pub fn degraded(&self, what_is_lost: impl Into<String>) {
        let health = v1::Health { state: State::Degraded.into(), detail: what_is_lost.into() };
        if self.0.send_replace(health.clone()) != health {
            warn!("{}", health.detail);
        }
    }

    pub fn now(&self) -> v1::Health {
        self.0.borrow().clone()
    }

    /// Answers discovery and health requests for as long as it is polled.
    pub(crate) async fn announce(&self, bus: &Bus, name: &str, probe: Option<SocketAddr>) -> Result<()> {
        let health = self.clone();
        let builder = bus.client().service_builder().description(format!("Steward's {name} service"));
        let builder = builder.stats_handler(move |_, _| {
            let now = health.now();
            json!({"state": state_name(now.state()), "detail": now.detail, "pid": std::process::id(), "probe": probe})
        });
        let started = builder.start(format!("{NAME_PREFIX}{name}"), env!("CARGO_PKG_VERSION")).await;
        let service = started.map_err(|error| anyhow!(error))?;
        let instance: StreamId = service.info().await.id.parse()?;
        let endpoint = service.endpoint_builder().name("health").add(subjects::health().id(&instance).name());
        let mut requests = endpoint.await.map_err(|error| anyhow!(error))?;
        while let Some(request) = requests.next().await {
            if request.message.reply.is_some() {
                drop(request.respond(Ok(self.now().encode_to_vec().into())).await);
            }
        }
        Ok(())
    }
}

pub fn state_name(state: State) -> &'static str {
    match state {
        State::Unspecified => "unknown",
        State::Starting => "starting",
        State::Ready => "ready",
        State::Degraded => "degraded",
    }
}

/// One running replica of a service.
#[derive(Clone, Debug)]
pub struct Instance {
    pub service: String,
    pub id: String,
    pub state: State,
    pub detail: String,
    pub pid: u64,
    /// Where it serves `/metrics`, `/healthz` and `/readyz`.
    pub probe: Option<SocketAddr>,
}

/// Every replica that answers within a moment, by service name.
pub async fn discover(bus: &Bus) -> Result<Vec<Instance>> {
    let answers = bus.gather("$SRV.STATS".into(), DISCOVERY_WINDOW).await?;
    let mut instances = Vec::from_iter(answers.iter().filter_map(|answer| instance(&answer.payload)));
    instances.sort_by(|a, b| a.service.cmp(&b.service));
    Ok(instances)
}

fn instance(answer: &[u8]) -> Option<Instance> {
    let stats: Stats = serde_json::from_slice(answer).ok()?;
    let data = stats.endpoints.iter().find_map(|endpoint| endpoint.data.as_ref())?;
    let states = [State::Starting, State::Ready, State::Degraded];
    Some(Instance {
        service: stats.name.strip_prefix(NAME_PREFIX)?.to_owned(),
        id: stats.id,
        state: states.into_iter().find(|state| data["state"] == state_name(*state))?,
        detail: data["detail"].as_str()?.to_owned(),
        pid: data["pid"].as_u64().unwrap_or_default(),
        probe: data["probe"].as_str().and_then(|address| address.parse().ok()),
    })
}
