//! A reply on its way to a satellite: at the device's rate, in whole frames, and not far ahead of its loudspeaker.

use std::{collections::VecDeque, time::Duration};

use anyhow::Result;
use steward_kit::{
    audio::{self, Converter},
    bus::Turn,
    clock,
    heard::Sentences,
};
use steward_proto::v1::{Playback, Speech, playback::End};
use tokio::time::Instant;

use super::Order;

pub const FRAME: Duration = Duration::from_millis(60);
/// The agent waits little longer than this for the end of a reply.
const LATEST_REPORT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Loudspeaker {
    pub rate: u32,
    /// How much it may be sent ahead. What it holds cannot be taken back.
    pub lead: Duration,
    /// It says when it has played something.
    pub reports: bool,
}

pub struct Playing {
    pub turn: Turn,
    loudspeaker: Loudspeaker,
    converter: Converter,
    waiting: VecDeque<f32>,
    sentences: Sentences,
    /// The sentences that have not begun to go out, with where they do.
    coming: VecDeque<(u64, String)>,
    last_sentence: String,
    sent: u64,
    plays_until: Instant,
    started_at: i64,
    is_whole: bool,
    pub is_sent: bool,
}

impl Playing {
    pub fn new(turn: Turn, loudspeaker: Loudspeaker) -> Self {
        let (waiting, sentences, coming, last_sentence, sent, started_at, is_whole, is_sent) =
            Default::default();
        let (converter, plays_until) = (Converter::to(loudspeaker.rate), Instant::now());
        Self {
            turn,
            loudspeaker,
            converter,
            waiting,
            sentences,
            coming,
            last_sentence,
            sent,
            plays_until,
            started_at,
            is_whole,
            is_sent,
        }
    }

    pub fn add(&mut self, speech: Speech) -> Result<()> {
        let position = self.sent + self.waiting.len() as u64;
        anyhow::ensure!(
            self.waiting.len() < 60 * self.loudspeaker.rate as usize,
            "its audio came far faster than it can be played"
        );
        self.sentences.note(&speech, position, self.loudspeaker.rate);
        if let Some(audio) = &speech.audio {
            self.waiting.extend(self.converter.push(&audio::samples_of(audio), audio.sample_rate)?);
        }
        self.coming.extend(Some((position, speech.sentence)).filter(|(_, words)| !words.is_empty()));
        if speech.last {
            self.waiting.extend(self.converter.finish());
            self.is_whole = true;
        }
        Ok(())
    }

    fn frame(&self) -> usize {
        audio::samples_in(FRAME, self.loudspeaker.rate)
    }

    /// When [`Self::orders`] has something to give or, once all is sent, when it must have been played.
    pub fn due_at(&self) -> Option<Instant> {
        if self.is_sent {
            return Some(
                self.plays_until + if self.loudspeaker.reports { LATEST_REPORT } else { Duration::ZERO },
            );
        }
        (self.is_whole || self.waiting.len() >= self.frame())
            .then(|| self.plays_until - self.loudspeaker.lead)
    }

    /// The next frame, with what goes around it.
    pub fn orders(&mut self) -> Vec<Order> {
        let (mut orders, frame) = (Vec::new(), self.frame());
        while let Some((_, words)) =
            self.coming.pop_front_if(|(position, _)| *position < self.sent + frame as u64)
        {
            self.last_sentence.clone_from(&words);
            orders.push(Order::Sentence(words));
        }
        if self.sent == 0 {
            self.started_at = clock::now();
            orders.insert(0, Order::Speak(self.last_sentence.clone()));
        }
        orders.push(Order::Sound((0..frame).map(|_| self.waiting.pop_front().unwrap_or_default()).collect()));
        (self.sent, self.plays_until) =
            (self.sent + frame as u64, self.plays_until.max(Instant::now()) + FRAME);
        self.is_sent = self.is_whole && self.waiting.is_empty();
        orders.extend(self.is_sent.then(|| Order::Spoken(self.last_sentence.ends_with(['?', '？']))));
        orders
    }

    pub fn playback(&self, end: End) -> Playback {
        let held = audio::samples_in(
            self.plays_until.saturating_duration_since(Instant::now()),
            self.loudspeaker.rate,
        ) as u64;
        // A device that opens its microphone as the reply ends has not interrupted it.
        let end = if end == End::Interrupted && self.is_sent && held < 4 * self.frame() as u64 {
            End::Finished
        } else {
            end
        };
        let position = if end == End::Finished { u64::MAX } else { self.sent.saturating_sub(held) };
        Playback {
            context: None,
            end: end.into(),
            heard: self.sentences.heard(position),
            started_at: self.started_at,
        }
    }
}
