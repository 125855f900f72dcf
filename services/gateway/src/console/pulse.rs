//! What the pages poll: whether anything has happened, and the rooms' meters. A browser that is slow only polls less.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use anyhow::Result;
use axum::{Json, Router, routing::get};
use serde_json::{Value, json};
use steward_kit::{bus::Bus, clock};
use steward_proto::{
    SiteId, subjects,
    v1::{Loudspeaker, Meter, WatchMeters},
};

/// A player reports every five seconds.
const GONE_AFTER: Duration = Duration::from_secs(12);
const METER_STALE_AFTER: Duration = Duration::from_secs(2);

#[derive(Default)]
struct Room {
    area: String,
    meter: Option<(Instant, Meter)>,
    loudspeaker: Option<Loudspeaker>,
}

#[derive(Default)]
struct Known {
    changed_at: i64,
    rooms: BTreeMap<SiteId, (Instant, Room)>,
}

#[derive(Clone, Default)]
pub struct Pulse(Arc<Mutex<Known>>);

impl Pulse {
    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn update(&self, site: Option<SiteId>, change: impl FnOnce(&mut Room)) {
        let Some(site) = site else { return };
        let rooms = &mut self.known().rooms;
        if !rooms.contains_key(&site) {
            rooms.retain(|_, (seen, _)| seen.elapsed() < GONE_AFTER);
        }
        let (seen, room) = rooms.entry(site).or_insert_with(|| (Instant::now(), Room::default()));
        *seen = Instant::now();
        change(room);
    }

    pub async fn follow(&self, bus: &Bus) -> Result<()> {
        let (mut reports, mut calls) =
            (bus.follow(subjects::report()).await?, bus.subscribe(subjects::call()).await?);
        let (mut presences, mut meters) =
            (bus.subscribe(subjects::presence()).await?, bus.subscribe(subjects::meter()).await?);
        let mut loudspeakers = bus.subscribe(subjects::loudspeaker()).await?;
        loop {
            tokio::select! {
                _ = reports.next() => self.known().changed_at = clock::now(),
                _ = calls.next() => self.known().changed_at = clock::now(),
                it = presences.next() => self.update(it.from, |room| room.area = it.message.area),
                it = meters.next() => self.update(it.from, |room| room.meter = Some((Instant::now(), it.message))),
                it = loudspeakers.next() => self.update(it.from, |room| room.loudspeaker = Some(it.message)),
            }
        }
    }

    fn rooms(&self) -> Value {
        let described = |(site, (_, room)): (&SiteId, &(Instant, Room))| {
            let meter = room.meter.filter(|(at, _)| at.elapsed() < METER_STALE_AFTER).map(|(_, it)| {
                json!({"level_db": it.level_db, "sensitivity": it.sensitivity, "needed": it.needed_sensitivity, "has_heard": it.spoken_at > 0})
            });
            let loudspeaker =
                room.loudspeaker.as_ref().map(|it| json!({"volume": it.volume, "muted": it.muted}));
            let name = site.to_string();
            let shown =
                steward_proto::ThreadName::from_token(&name).map_or(name.clone(), |it| it.to_string());
            json!({"site": name, "name": shown, "area": room.area, "meter": meter, "loudspeaker": loudspeaker})
        };
        self.known()
            .rooms
            .iter()
            .filter(|(_, (seen, _))| seen.elapsed() < GONE_AFTER)
            .map(described)
            .collect()
    }

    pub fn routes(&self, bus: &Bus) -> Router {
        let (changes, pulse, bus) = (self.clone(), self.clone(), bus.clone());
        let is_connected = bus.clone();
        let changed = move || {
            std::future::ready(Json(
                json!({"changed": changes.known().changed_at, "bus": is_connected.is_connected()}),
            ))
        };
        let rooms = async move || {
            bus.publish(subjects::watch_meters(), WatchMeters {}).await;
            Json(pulse.rooms())
        };
        Router::new().route("/api/pulse", get(changed)).route("/api/rooms", get(rooms))
    }
}
