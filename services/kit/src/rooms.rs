//! The rooms that are listening, and having something said in them.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use anyhow::Result;
use futures_util::future::join_all;
use steward_proto::{SiteId, subjects, v1::Announce};

use crate::bus::{Bus, RequestError, Turn, accepted};

/// How often a room reports that it listens.
pub const PRESENCE_INTERVAL: Duration = Duration::from_secs(2);
pub const PRESENT_FOR: Duration = Duration::from_secs(5);
/// The agent answers within a minute.
const ANNOUNCEMENT_TIMEOUT: Duration = Duration::from_secs(65);

#[derive(Clone, Default)]
pub struct Rooms(Arc<Mutex<BTreeMap<SiteId, (Instant, String)>>>);

impl Rooms {
    /// Keeps up to date for as long as it is polled.
    pub async fn follow(&self, bus: &Bus) -> Result<()> {
        let mut presences = bus.subscribe(subjects::presence()).await?;
        loop {
            let presence = presences.next().await;
            let mut rooms = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            if presence
                .from
                .and_then(|site| rooms.insert(site, (Instant::now(), presence.message.area)))
                .is_none()
            {
                rooms.retain(|_, (seen, _)| seen.elapsed() < PRESENT_FOR);
            }
        }
    }

    /// The rooms with these names or areas. With none, every room that listens, or else `own_room`.
    pub fn called(&self, names: &[String], own_room: &String) -> Vec<SiteId> {
        let present = self.present();
        let in_area = |name: &String| {
            let is_there = |(_, area): &&(SiteId, String)| area.to_lowercase() == name.to_lowercase();
            let found = Vec::from_iter(present.iter().filter(is_there).map(|(site, _)| site.clone()));
            if found.is_empty() { SiteId::named(name).into_iter().collect() } else { found }
        };
        match names {
            [] if present.is_empty() => in_area(own_room),
            [] => present.iter().map(|(site, _)| site.clone()).collect(),
            names => names.iter().flat_map(in_area).collect(),
        }
    }

    /// Each with its area.
    pub fn present(&self) -> Vec<(SiteId, String)> {
        let rooms = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let fresh = rooms.iter().filter(|(_, (seen, _))| seen.elapsed() < PRESENT_FOR);
        fresh.map(|(site, (_, area))| (site.clone(), area.clone())).collect()
    }
}

/// Says it in all of `sites` at once. Returns when each has heard it, or with the reason why it has not.
pub async fn announce(bus: &Bus, sites: &[SiteId], announce: &Announce) -> Vec<Result<(), RequestError>> {
    let in_room = async |site: &SiteId| {
        let turn = Turn::begin(site.clone());
        accepted(bus.request_in(subjects::announce(), &turn, announce.clone(), ANNOUNCEMENT_TIMEOUT).await?)
            .map(drop)
    };
    join_all(Vec::from_iter(sites.iter().map(in_room))).await
}
