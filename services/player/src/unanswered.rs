//! Noticing that no agent has taken up what was said in the room, so that silence is never the answer.

use std::time::Duration;

use anyhow::Result;
use steward_kit::bus::{Bus, TurnSubscription};
use steward_proto::{
    SiteId, TurnId, subjects,
    v1::{Listen, Transcript, Wake},
};
use tokio::time::{Instant, sleep_until};

/// Above the time that a second agent takes to step in.
const PATIENCE: Duration = Duration::from_secs(4);

pub struct Unanswered {
    wakes: TurnSubscription<Wake>,
    listens: TurnSubscription<Listen>,
    transcripts: TurnSubscription<Transcript>,
    /// The room's own turn. Others may use its site, such as `steward ask --room`.
    turn: Option<TurnId>,
    due: Option<Instant>,
}

impl Unanswered {
    pub async fn watch(bus: &Bus, site: &SiteId) -> Result<Self> {
        Ok(Self {
            wakes: bus.follow(subjects::wake().at(site)).await?,
            listens: bus.follow(subjects::listen().at(site)).await?,
            transcripts: bus.follow(subjects::transcript().at(site)).await?,
            turn: None,
            due: None,
        })
    }

    /// The agent has said something in `turn`, or ended it.
    pub fn settle(&mut self, turn: &TurnId) {
        if self.turn.as_ref() == Some(turn) {
            (self.turn, self.due) = (None, None);
        }
    }

    /// The next turn that was left waiting. Safe to cancel.
    pub async fn next(&mut self) -> TurnId {
        loop {
            tokio::select! {
                biased;
                wake = self.wakes.overhear() => (self.turn, self.due) = (Some(wake.from.id), None),
                listen = self.listens.next() => (self.turn, self.due) = (Some(listen.from.id), None),
                heard = self.transcripts.next() => {
                    let has_words = !heard.message.text.is_empty() || !heard.message.failure.is_empty();
                    if has_words && self.turn == Some(heard.from.id) {
                        self.due = Some(Instant::now() + PATIENCE);
                    }
                }
                () = sleep_until(self.due.unwrap_or_else(Instant::now)), if self.due.is_some() => {
                    self.due = None;
                    if let Some(turn) = self.turn.take() {
                        return turn;
                    }
                }
            }
        }
    }
}
