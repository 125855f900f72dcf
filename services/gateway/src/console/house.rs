//! The home, the timers and the services, as they are now.

use std::time::Duration;

use anyhow::Context;
use axum::{
    Json,
    extract::{Query, State},
};
use serde::Deserialize;
use serde_json::{Value, json};
use steward_kit::{bus::accepted, clock, health, output};
use steward_proto::{
    subjects,
    v1::{GetGraph, GetHomeChanges, SetMute, SetVolume, Timer},
};

use super::{Answer, Shared};

const TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Position {
    epoch: String,
    revision: u64,
}

/// Only what has changed since the page's position.
pub async fn home(State(gateway): Shared, Query(Position { epoch, revision }): Query<Position>) -> Answer {
    let changes =
        gateway.bus.request(subjects::home_changes(), GetHomeChanges { epoch, revision }, TIMEOUT).await;
    let changes = changes.context("cannot ask ha-bridge for the home")?;
    Ok(Json(json!({
        "status": output::plain(changes.status().as_str_name()),
        "simulated": changes.simulated,
        "epoch": changes.epoch,
        "revision": changes.revision,
        "more": changes.more,
        "areas": Vec::from_iter(changes.areas.iter().map(|it| json!({"id": it.id, "name": it.name, "aliases": it.aliases}))),
        "entities": Vec::from_iter(changes.entities.iter().map(output::entity_json)),
    })))
}

pub async fn timers(State(gateway): Shared) -> Answer {
    let (_, stored) = gateway.store.last(subjects::stored_timers()).await?.unwrap_or_default();
    let timer = |it: &Timer| {
        json!({
            "name": ([&it.name, &it.message, &it.command].into_iter().find(|name| !name.is_empty())),
            "area": it.area,
            "due": it.alarm.as_ref().map(|_| output::time(it.due_at)),
            "left_s": it.paused_with_us.unwrap_or(it.due_at - clock::now()).max(0) / 1_000_000,
            "length_s": it.length_s,
            "paused": it.paused_with_us.is_some(),
        })
    };
    Ok(Json(stored.timers.iter().map(timer).collect()))
}

pub async fn services(State(gateway): Shared) -> Answer {
    let described = |it: health::Instance| json!({"service": it.service, "state": health::state_name(it.state), "detail": it.detail, "pid": it.pid, "probe": it.probe});
    Ok(Json(health::discover(&gateway.bus).await?.into_iter().map(described).collect()))
}

pub async fn graph(State(gateway): Shared) -> Answer {
    let graph =
        gateway.bus.request(subjects::graph(), GetGraph {}, TIMEOUT).await.context("cannot ask the agent")?;
    Ok(Json(graph.edges.iter().map(|it| json!({"from": it.from, "to": it.to, "when": it.when})).collect()))
}

#[derive(Deserialize)]
pub struct Loudspeaker {
    site: String,
    volume: Option<f32>,
    muted: Option<bool>,
}

pub async fn set_loudspeaker(State(gateway): Shared, Json(request): Json<Loudspeaker>) -> Answer {
    let (bus, site) = (&gateway.bus, request.site.parse()?);
    if let Some(volume) = request.volume {
        bus.request(subjects::volume().at(&site), SetVolume { volume }, TIMEOUT)
            .await
            .and_then(accepted)
            .context("the player")?;
    }
    if let Some(muted) = request.muted {
        bus.request(subjects::mute().at(&site), SetMute { muted }, TIMEOUT)
            .await
            .and_then(accepted)
            .context("the player")?;
    }
    Ok(Json(Value::Null))
}
