//! Passing a model's words on, sentence by sentence, as far as the record bears them out.

use std::time::Duration;

use steward_kit::sentences::Splitter;
use steward_proto::v1::Origin;
use tokio::{sync::watch, time::timeout};

use super::{Mouth, evidence::Record};
use crate::mind::Mind;

/// A sentence that looks whole waits this long for a next character that would say otherwise.
const LULL: Duration = Duration::from_millis(60);

pub struct Relay<'a> {
    pub mind: &'a Mind,
    pub origin: &'a Origin,
    pub mouth: &'a mut Mouth,
    pub record: Record,
    /// Said before the model's first words.
    pub bad_news: Option<String>,
    pub relayed: Relayed,
}

#[derive(Default)]
pub struct Relayed {
    pub spoken: String,
    pub withheld: bool,
    splitter: Splitter,
    /// White space that waits for the next words.
    gap: String,
}

impl Relay<'_> {
    /// Follows `text` as it grows, until its sender is dropped. The last sentence waits for [`Self::finish`].
    pub async fn follow(&mut self, mut text: watch::Receiver<String>) {
        let (mut taken, mut is_open) = (0, true);
        while is_open {
            let patience = if self.relayed.splitter.seems_whole() { LULL } else { Duration::MAX };
            match timeout(patience, text.changed()).await {
                Ok(changed) => is_open = changed.is_ok(),
                Err(_) => self.finish().await,
            }
            let new = text.borrow_and_update()[taken..].to_owned();
            taken += new.len();
            for piece in self.relayed.splitter.push_verbatim(&new) {
                self.pass(piece).await;
            }
        }
    }

    pub async fn finish(&mut self) {
        let piece = self.relayed.splitter.finish_verbatim();
        self.pass(piece).await;
    }

    async fn pass(&mut self, piece: String) {
        let (evidence, claims) = (self.record.evidence(), &self.mind.claims);
        if piece.trim().is_empty() {
            return self.relayed.gap.push_str(&piece);
        }
        // What follows a false claim builds on it, unless there was something else to report.
        let is_tainted = self.relayed.withheld && evidence.consulted.is_empty();
        if is_tainted
            || !self
                .mind
                .look(self.origin, |situation| claims.allows(piece.trim(), situation, &evidence))
                .await
        {
            self.relayed.withheld = true;
            return;
        }
        if let Some(bad_news) = self.bad_news.take() {
            self.mouth.say(&bad_news).await;
        }
        let piece = std::mem::take(&mut self.relayed.gap) + &piece;
        self.relayed.spoken.push_str(&piece);
        self.mouth.say(&piece).await;
    }
}
