//! Listening to a caller: when they begin to speak, what they said, and what they keyed.

use std::{collections::VecDeque, time::Duration};

use anyhow::Result;
use futures_util::future::{BoxFuture, FutureExt, OptionFuture};
use steward_kit::{
    audio::{self, Resampler, SPEECH_RATE},
    bus::{Bus, Turn},
    config::ivr::Ivr,
    recognition::{self, Feed},
    voice_activity::VoiceActivity,
};
use steward_proto::{
    SiteId, subjects,
    v1::{Cancel, OpenRecognition, Transcript, transcript::End},
};
use tokio::{
    sync::mpsc,
    time::{Instant, sleep_until},
};

use crate::RATE;

/// Frames of 16 ms. Fewer are a click, and more would stop a reply too late.
const FRAMES_TO_START: usize = 6;
/// Below this is the far end's echo of Steward's own voice.
const QUIETEST_DB: f32 = -48.0;
const PRE_ROLL: usize = SPEECH_RATE as usize / 2;
/// A 0 on its own asks for a person, so it is not kept waiting as long as a number.
const AFTER_A_LONE_ZERO: Duration = Duration::from_millis(1_200);
const MAX_KEYS: usize = 64;

/// What comes from the line. Its end is the caller's hanging up.
pub enum Heard {
    /// At 8 kHz.
    Sound(Vec<f32>),
    Key(char),
    Hold(bool),
}

pub enum Sensed {
    Speaking,
    /// What began as speech held no words.
    Noise,
    Words(Box<Turn>, Transcript),
    Keying,
    Keys(String),
    Hold,
    /// Recognition is down.
    Deaf,
    Left,
}

struct Recognition {
    turn: Turn,
    feed: Feed,
    transcript: BoxFuture<'static, Transcript>,
}

pub struct Ear<'a> {
    bus: Bus,
    site: SiteId,
    settings: Ivr,
    line: &'a mut mpsc::Receiver<Heard>,
    resampler: Resampler,
    voice: VoiceActivity,
    voiced_run: usize,
    recent: VecDeque<f32>,
    recognition: Option<Recognition>,
    keys: Option<(String, Instant)>,
    pub is_held: bool,
}

impl<'a> Ear<'a> {
    pub fn new(
        bus: &Bus,
        site: &SiteId,
        settings: &Ivr,
        line: &'a mut mpsc::Receiver<Heard>,
    ) -> Result<Self> {
        let (voice, recent, recognition, keys) = Default::default();
        let (bus, site, settings, resampler) =
            (bus.clone(), site.clone(), settings.clone(), Resampler::new(RATE, SPEECH_RATE)?);
        Ok(Self {
            bus,
            site,
            settings,
            line,
            resampler,
            voice,
            voiced_run: 0,
            recent,
            recognition,
            keys,
            is_held: false,
        })
    }

    /// Whether the caller is in the middle of something, so that this is no silence.
    pub fn is_busy(&self) -> bool {
        self.recognition.is_some() || self.keys.is_some() || self.is_held
    }

    /// Safe to cancel.
    pub async fn next(&mut self) -> Sensed {
        loop {
            let transcript = OptionFuture::from(self.recognition.as_mut().map(|it| &mut it.transcript));
            let keys_end = OptionFuture::from(self.keys.as_ref().map(|(_, at)| sleep_until(*at)));
            let sensed = tokio::select! {
                Some(transcript) = transcript => self.recognition.take().map(|it| match transcript.end() {
                    End::Failed => Sensed::Deaf,
                    _ if transcript.text.is_empty() => Sensed::Noise,
                    _ => Sensed::Words(Box::new(it.turn), transcript),
                }),
                Some(()) = keys_end => self.keys.take().map(|(keys, _)| Sensed::Keys(keys)),
                heard = self.line.recv() => match heard {
                    Some(Heard::Sound(samples)) => self.hear(&samples),
                    Some(Heard::Key(key)) => Some(self.key(key)),
                    Some(Heard::Hold(is_held)) => (std::mem::replace(&mut self.is_held, is_held) != is_held).then_some(Sensed::Hold),
                    None => Some(Sensed::Left),
                },
            };
            if let Some(sensed) = sensed {
                return sensed;
            }
        }
    }

    /// Passes over everything until the caller hangs up.
    pub async fn until_left(&mut self) {
        self.drop_recognition();
        while self.line.recv().await.is_some() {}
    }

    fn hear(&mut self, samples: &[f32]) -> Option<Sensed> {
        let samples = self.resampler.push(samples);
        let is_loud = audio::level_db(&samples) > QUIETEST_DB;
        // Most of a call is near silence, which needs no model.
        let verdicts = if is_loud || self.voiced_run > 0 { self.voice.push(&samples) } else { Vec::new() };
        for is_voiced in verdicts {
            self.voiced_run = if is_voiced && is_loud {
                self.voiced_run + 1
            } else {
                self.voiced_run.min(FRAMES_TO_START).saturating_sub(2)
            };
        }
        if let Some(recognition) = &mut self.recognition {
            recognition.feed.push(&samples);
            return None;
        }
        self.recent.extend(samples);
        self.recent.drain(..self.recent.len().saturating_sub(PRE_ROLL));
        (self.voiced_run >= FRAMES_TO_START && self.keys.is_none() && !self.is_held).then(|| self.recognise())
    }

    fn recognise(&mut self) -> Sensed {
        let (turn, (mut feed, audio)) = (Turn::begin(self.site.clone()), Feed::channel());
        feed.push(&Vec::from(std::mem::take(&mut self.recent)));
        let max_speech_ms = (self.settings.max_speech_s * 1e3) as u32;
        let request = OpenRecognition { one_utterance: true, max_speech_ms, ..OpenRecognition::default() };
        let (bus, its_turn) = (self.bus.clone(), turn.clone());
        let transcript = async move { recognition::recognise(&bus, &its_turn, request, audio).await }.boxed();
        self.recognition = Some(Recognition { turn, feed, transcript });
        Sensed::Speaking
    }

    fn key(&mut self, key: char) -> Sensed {
        // Some of the key's tone is in the sound too.
        self.drop_recognition();
        let mut keys = self.keys.take().map(|(keys, _)| keys).unwrap_or_default();
        keys.push(key);
        if key == '#' || keys.len() == MAX_KEYS {
            return Sensed::Keys(keys);
        }
        let wait = Duration::from_secs_f32(self.settings.keypad_s);
        let ends_at = Instant::now() + if keys == "0" { wait.min(AFTER_A_LONE_ZERO) } else { wait };
        self.keys = Some((keys, ends_at));
        Sensed::Keying
    }

    fn drop_recognition(&mut self) {
        if let Some(Recognition { turn, .. }) = self.recognition.take() {
            let bus = self.bus.clone();
            tokio::spawn(async move { bus.send(subjects::cancel(), &turn, Cancel::default()).await });
        }
    }
}

impl Drop for Ear<'_> {
    fn drop(&mut self) {
        self.drop_recognition();
    }
}
