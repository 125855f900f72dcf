//! Telling a satellite of the countdowns that were set at it, so that it can show them.

use anyhow::Result;
use steward_kit::{bus::Subscription, clock};
use steward_proto::{
    SiteId, subjects,
    v1::{StoredTimers, Timer},
};

use crate::Gateway;

/// Numbered as ESPHome does.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Started = 0,
    Updated = 1,
    Cancelled = 2,
    Finished = 3,
}

pub struct Change {
    pub kind: Kind,
    pub id: String,
    pub name: String,
    pub length_s: u32,
    pub left_s: u32,
    pub is_running: bool,
}

pub struct Timers {
    site: String,
    changes: Subscription<StoredTimers>,
    /// As they were stored when the device came.
    first: Option<StoredTimers>,
    told: Vec<Timer>,
}

impl Timers {
    pub async fn follow(gateway: &Gateway, site: &SiteId) -> Result<Self> {
        let changes = gateway.bus.subscribe(subjects::timers_changed()).await?;
        let first =
            gateway.store.last(subjects::stored_timers()).await.ok().flatten().map(|(_, stored)| stored);
        Ok(Self { site: site.to_string(), changes, first, told: Vec::new() })
    }

    /// Safe to cancel.
    pub async fn next(&mut self) -> Vec<Change> {
        let mut now = match self.first.take() {
            Some(first) => first,
            None => self.changes.next().await.message,
        };
        now.timers
            .retain(|timer| timer.site == self.site && timer.alarm.is_none() && timer.command.is_empty());
        let before = std::mem::replace(&mut self.told, now.timers);
        let rings = |timer: &Timer| now.ringings.iter().flat_map(|it| &it.timer).any(|it| it.id == timer.id);
        let gone = before.iter().filter(|old| self.told.iter().all(|it| it.id != old.id));
        let gone = gone.map(|old| change(if rings(old) { Kind::Finished } else { Kind::Cancelled }, old));
        let changed = self.told.iter().filter(|it| !before.contains(it));
        let changed = changed.map(|it| {
            change(if before.iter().any(|old| old.id == it.id) { Kind::Updated } else { Kind::Started }, it)
        });
        gone.chain(changed).collect()
    }
}

fn change(kind: Kind, timer: &Timer) -> Change {
    let left_s =
        ((timer.paused_with_us.unwrap_or(timer.due_at - clock::now()).max(0) + 500_000) / 1_000_000) as u32;
    Change {
        kind,
        id: timer.id.clone(),
        name: timer.name.clone(),
        length_s: timer.length_s,
        left_s,
        is_running: timer.paused_with_us.is_none(),
    }
}
