//! Having the agent say something in the rooms, or take a request, for a rule or an MQTT message.

use std::sync::Arc;

use anyhow::{Context, Result};
use steward_kit::{
    bus::{Bus, Turn},
    config::Config,
    exchange::Exchange,
    rooms::{self, Rooms},
    service::Service,
};
use steward_proto::{
    SiteId, ThreadName,
    v1::{Announce, Ask, TurnRecord},
};

#[derive(Clone)]
pub struct Voice {
    bus: Bus,
    rooms: Rooms,
    config: Arc<Config>,
}

impl Voice {
    pub fn new(Service { config, bus, .. }: &Service, rooms: &Rooms) -> Self {
        Self { bus: bus.clone(), rooms: rooms.clone(), config: Arc::new(config.clone()) }
    }

    pub fn sites(&self, names: &[String]) -> Vec<SiteId> {
        self.rooms.called(names, &self.config.room.name)
    }

    /// Fails if any of the rooms did not hear it.
    pub async fn say(&self, sites: &[SiteId], announce: Announce) -> Result<()> {
        anyhow::ensure!(!sites.is_empty(), "there is no such room");
        let outcomes = rooms::announce(&self.bus, sites, &announce).await;
        outcomes
            .into_iter()
            .zip(sites)
            .try_for_each(|(outcome, site)| outcome.with_context(|| format!("{site} did not hear it")))
    }

    pub async fn ask(
        &self,
        site: SiteId,
        thread: &ThreadName,
        text: String,
        area: String,
    ) -> Result<TurnRecord> {
        let ask = Ask { text: Some(text), thread: thread.to_string(), area, ..Ask::default() };
        Exchange::ask(&self.bus, &self.config, Turn::begin(site), ask).await?.record().await
    }
}
