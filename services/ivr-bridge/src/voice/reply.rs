//! Playing the agent's reply to a caller, and telling the agent how far it got.

use std::{sync::Arc, time::Duration};

use anyhow::{Result, bail};
use futures_util::future::OptionFuture;
use steward_kit::{
    audio::{self, Converter},
    exchange::{Event, Exchange},
    heard::Sentences,
};
use steward_proto::v1::{Playback, TurnRecord, playback::End};
use tokio::time::{Instant, sleep_until, timeout};

use super::Playout;
use crate::RATE;

/// A caller who hears nothing for longer thinks that the line is dead.
const FILLER_AFTER: Duration = Duration::from_millis(2_500);
const REPORT_TIMEOUT: Duration = Duration::from_secs(1);

pub struct Reply {
    exchange: Exchange,
    playout: Playout,
    sentences: Sentences,
    /// Where its first sample lies. What comes before is a filler.
    start: Option<u64>,
    has_filled: bool,
}

impl Reply {
    pub fn new(exchange: Exchange, playout: &Playout) -> Self {
        Self {
            exchange,
            playout: playout.clone(),
            sentences: Sentences::default(),
            start: None,
            has_filled: false,
        }
    }

    /// Returns when the turn is over. The reply must begin, and go on, within `patience`.
    pub async fn play(&mut self, mut filler: Option<Arc<[f32]>>, patience: Duration) -> Result<TurnRecord> {
        let (mut converter, mut is_whole, began) = (Converter::to(RATE), false, Instant::now());
        let mut gives_up_at = began + patience;
        loop {
            tokio::select! {
                event = self.exchange.next() => match event? {
                    Event::Report(record) => return Ok(record),
                    Event::Reply(_) => {}
                    Event::Speech(speech) => {
                        let position = self.playout.positions().1;
                        self.sentences.note(&speech, position, RATE);
                        if let Some(audio) = &speech.audio {
                            self.start.get_or_insert(position);
                            self.playout.write(&converter.push(&audio::samples_of(audio), audio.sample_rate)?);
                        }
                        self.playout.write(&if speech.last { converter.finish() } else { Vec::new() });
                        (filler, is_whole, gives_up_at) = (None, speech.last, Instant::now() + self.playout.left() + patience);
                    }
                },
                Some(()) = OptionFuture::from(filler.as_ref().map(|_| sleep_until(began + FILLER_AFTER))) => {
                    self.playout.write(&filler.take().unwrap_or_default());
                    self.has_filled = true;
                }
                () = self.playout.drained(), if is_whole => {
                    self.exchange.played(self.playback(End::Finished, u64::MAX)).await;
                    (is_whole, gives_up_at) = (false, Instant::now() + patience);
                }
                () = sleep_until(gives_up_at), if !is_whole => {
                    self.exchange.interrupt().await;
                    bail!("the agent took longer than `ivr.reply_s`");
                }
            }
        }
    }

    /// Ends the turn where the playing has got to.
    pub async fn cut(mut self) -> Option<TurnRecord> {
        let playback = self.playback(End::Interrupted, self.playout.positions().0);
        self.playout.clear();
        self.exchange.interrupt().await;
        self.exchange.played(playback).await;
        timeout(REPORT_TIMEOUT, self.exchange.record()).await.ok()?.ok()
    }

    fn playback(&self, end: End, position: u64) -> Playback {
        // After a filler the agent's own time of the first audio is the truer one.
        let started_at = if self.has_filled || self.start.is_none() { 0 } else { self.playout.started_at() };
        Playback { context: None, end: end.into(), heard: self.sentences.heard(position), started_at }
    }
}
