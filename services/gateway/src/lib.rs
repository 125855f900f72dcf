//! The way in from outside the bus: the console, gRPC, an OpenAI-compatible route, Wyoming and satellites.

mod console;
mod grpc;
mod guard;
mod openai;
mod owner;
mod satellites;
mod talk;
mod tls;
mod wyoming;

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use axum::{
    Router,
    extract::{DefaultBodyLimit, State},
    middleware,
    response::IntoResponse,
    routing::get,
};
use steward_kit::{
    bus::Bus,
    complaints::Complaints,
    config::Config,
    health, metrics,
    rooms::Rooms,
    service::{self, Service},
    store::Store,
    text, web,
};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// The messages and the service of `steward/api/v1/steward.proto`.
mod api {
    include!(concat!(env!("OUT_DIR"), "/steward.api.v1.rs"));
}

const MAX_MESSAGE_BYTES: usize = 1 << 20;
const MAX_STREAMS: usize = 256;

struct Gateway {
    config: Config,
    bus: Bus,
    store: Store,
    rooms: Rooms,
    streams: Arc<Semaphore>,
    complaints: Complaints,
}

impl Gateway {
    /// To be held for as long as a stream is open.
    fn stream(&self) -> Result<OwnedSemaphorePermit> {
        self.streams
            .clone()
            .try_acquire_owned()
            .ok()
            .with_context(|| format!("{MAX_STREAMS} streams are open; close one"))
    }
}

/// Whether the gateway could start with this configuration and the files that it names.
pub fn check(config: &Config) -> Result<()> {
    satellites::check(config)?;
    wyoming::peers(&config.gateway)?;
    tls::load(&config.gateway).map(drop)
}

pub async fn serve(Service { config, bus, health }: Service) -> Result<()> {
    let settings = &config.gateway;
    ensure!(
        settings.token.is_some() || settings.http.ip().is_loopback(),
        "`gateway.http` is open to other machines; set `gateway.token`"
    );
    let (listener, tls) = (web::listen(settings.http, "`gateway.http`")?, tls::load(settings)?);
    let address = format!("{}://{}", settings.scheme(), listener.local_addr()?);
    let (store, streams) = (Store::new(&bus, &config), Arc::new(Semaphore::new(MAX_STREAMS)));
    let gateway = Arc::new(Gateway {
        config,
        bus: bus.clone(),
        store,
        rooms: Rooms::default(),
        streams,
        complaints: Complaints::default(),
    });
    let (guard, pulse) = (guard::Guard::new(&gateway.config.gateway), console::Pulse::default());
    let guarded = Router::new()
        .route("/status", get(status))
        .route("/metrics", get(all_metrics))
        .with_state(bus.clone())
        .merge(console::routes(&gateway, &pulse))
        .merge(openai::routes(&gateway))
        .merge(grpc::routes(&gateway).await?)
        .route_layer(middleware::from_fn_with_state(guard.clone(), guard::need_token));
    let routes = guarded
        .merge(console::files())
        .layer(middleware::from_fn_with_state(guard, guard::screen))
        .layer(DefaultBodyLimit::max(MAX_MESSAGE_BYTES))
        .merge(service::probes(&bus, &health));
    let for_wyoming = gateway
        .config
        .gateway
        .wyoming
        .map(|address| web::listen(address, "`gateway.wyoming`"))
        .transpose()?;
    let for_satellites = satellites::listen(&gateway.config)?;
    health.ready(&address);
    tokio::try_join!(
        wyoming::serve(&gateway, for_wyoming),
        satellites::serve(&gateway, for_satellites, &health, &address),
        web::serve(listener, tls, routes),
        gateway.rooms.follow(&bus),
        pulse.follow(&bus)
    )
    .map(drop)
}

async fn all_metrics(State(bus): State<Bus>) -> impl IntoResponse {
    let gathered = if bus.is_connected() { metrics::gather(&bus).await.ok() } else { None };
    metrics::page(gathered.unwrap_or_else(metrics::text))
}

async fn status(State(bus): State<Bus>) -> String {
    let instances = health::discover(&bus).await.unwrap_or_default();
    let line = |it: &health::Instance| {
        format!("{:<12} {:<9} {}\n", it.service, health::state_name(it.state), text::one_line(&it.detail))
    };
    if instances.is_empty() {
        "The bus is unreachable.\n".into()
    } else {
        instances.iter().map(line).collect()
    }
}
