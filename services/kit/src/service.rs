//! The life of a service process: join the bus, announce, work, stop on a signal.

use std::net::{SocketAddr, TcpListener, UdpSocket};

use anyhow::{Result, anyhow};
use axum::{Router, http::StatusCode, routing::get};
use steward_proto::SiteId;
use tokio::{
    net::TcpSocket,
    signal::unix::{Signal, SignalKind, signal},
};

use crate::{
    bus::Bus,
    config::Config,
    health::{Health, State, state_name},
    metrics, web,
};

/// What a service is given to work with.
#[derive(Clone)]
pub struct Service {
    pub config: Config,
    pub bus: Bus,
    pub health: Health,
}

/// Runs `work` as the service `name` until SIGINT or SIGTERM. A room's services give their `site`.
pub async fn run(
    name: &str,
    site: Option<SiteId>,
    config: Config,
    work: impl AsyncFnOnce(Service) -> Result<()>,
) -> Result<()> {
    let mut stop = StopSignal::listen()?;
    let bus = Bus::join(&config.nats, site.as_ref()).await?;
    let health = Health::default();
    let probe =
        config.telemetry.listen.map(|address| web::listen(address, "`telemetry.listen`")).transpose()?;
    let probe_address = probe.as_ref().map(|probe| probe.local_addr()).transpose()?;
    metrics::belong_to(name);
    let serve_probes = async {
        let Some(probe) = probe else { return std::future::pending().await };
        let routes = probes(&bus, &health).route("/metrics", get(async || metrics::page(metrics::text())));
        web::serve(probe, None, routes).await
    };
    let outcome = tokio::select! {
        // Work goes first, so that its subscriptions are in place before anyone discovers it.
        biased;
        () = stop.received() => Ok(()),
        outcome = work(Service { config, bus: bus.clone(), health: health.clone() }) => outcome,
        outcome = health.announce(&bus, name, probe_address) => outcome,
        outcome = metrics::answer(&bus) => outcome,
        outcome = serve_probes => outcome,
    };
    if bus.is_connected() {
        bus.flush().await;
    }
    outcome
}

/// `/healthz` answers as long as the process does. `/readyz` also needs the bus, and the start to be over.
pub fn probes(bus: &Bus, health: &Health) -> Router {
    let (bus, health) = (bus.clone(), health.clone());
    let readiness = move || {
        let state = health.now().state();
        std::future::ready(match state {
            _ if !bus.is_connected() => (StatusCode::SERVICE_UNAVAILABLE, "the bus is unreachable"),
            State::Starting => (StatusCode::SERVICE_UNAVAILABLE, state_name(state)),
            _ => (StatusCode::OK, state_name(state)),
        })
    };
    Router::new().route("/healthz", get("ok")).route("/readyz", get(readiness))
}

/// Listens on `address`, or says which `setting` chooses another.
pub fn bind(address: SocketAddr, setting: &str) -> Result<TcpListener> {
    TcpListener::bind(address).map_err(|error| port_is_taken(address, setting, &error))
}

/// Takes `address` without listening. A listener may still ask for it, but the system gives it to nobody unasked.
pub fn reserve(address: SocketAddr, setting: &str) -> Result<TcpSocket> {
    let reserve = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address).map(|()| socket)
    };
    reserve().map_err(|error| port_is_taken(address, setting, &error))
}

pub fn bind_udp(address: SocketAddr, setting: &str) -> Result<UdpSocket> {
    UdpSocket::bind(address).map_err(|error| port_is_taken(address, setting, &error))
}

fn port_is_taken(address: SocketAddr, setting: &str, error: &std::io::Error) -> anyhow::Error {
    let cure = format!("stop the program that has it, or choose another with {setting}");
    anyhow!("cannot use port {}: {error}; {cure}", address.port())
}

/// SIGINT or SIGTERM.
pub struct StopSignal {
    interrupt: Signal,
    terminate: Signal,
}

impl StopSignal {
    pub fn listen() -> Result<Self> {
        Ok(Self { interrupt: signal(SignalKind::interrupt())?, terminate: signal(SignalKind::terminate())? })
    }

    pub async fn received(&mut self) {
        tokio::select! {
            _ = self.interrupt.recv() => {}
            _ = self.terminate.recv() => {}
        }
    }
}
