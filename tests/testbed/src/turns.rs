//! Typed turns straight over the bus, where a process for each would be too slow.

use anyhow::{Context, Result};
use steward_kit::{bus::Turn, store::Store};
use steward_proto::{
    SiteId, subjects,
    v1::{Ask, Checkpoint, TurnRecord},
};

use crate::{Stack, within};

impl Stack {
    pub async fn turn(&self, thread: &str, text: &str) -> Result<TurnRecord> {
        self.turn_in("", thread, text).await
    }

    pub async fn turn_at(&self, site: SiteId, thread: &str, text: &str) -> Result<TurnRecord> {
        self.take_turn(site, Ask { text: Some(text.into()), thread: thread.into(), ..Ask::default() }).await
    }

    pub async fn turn_in(&self, area: &str, thread: &str, text: &str) -> Result<TurnRecord> {
        let ask = Ask { text: Some(text.into()), thread: thread.into(), area: area.into(), ..Ask::default() };
        self.take_turn(SiteId::terminal(&thread.parse()?), ask).await
    }

    async fn take_turn(&self, site: SiteId, ask: Ask) -> Result<TurnRecord> {
        let turn = Turn::begin(site);
        let mut reports = self.bus.follow(subjects::report().at(&turn.site)).await?;
        self.bus.open(subjects::ask(), &turn, ask).await?;
        within("the turn to end", reports.next_of(&turn)).await?.record.context("the report is empty")
    }

    pub async fn checkpoints(&self, thread: &str) -> Result<Vec<Checkpoint>> {
        let stored = Store::new(&self.bus, &self.config).checkpoints(&thread.parse()?, |_| false).await?;
        Ok(stored.into_iter().map(|(_, checkpoint)| checkpoint).collect())
    }
}
