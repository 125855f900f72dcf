//! Callers whose every packet a test can choose.

mod audiosocket;
mod sip;

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use anyhow::Result;
pub use audiosocket::AudioSocket;
pub use sip::SipCaller;
use steward_kit::{
    audio::{self, SPEECH_RATE, Sound},
    bus::Turn,
    recognition::{self, Feed},
};
use steward_proto::{SiteId, v1::OpenRecognition};

use crate::{Stack, eventually};

const RATE: u32 = 8_000;
const FRAME: usize = 160;
const AUDIBLE: i16 = 200;
/// Longer than the gap between two sentences that are there in time.
const END_OF_REPLY: usize = 3 * RATE as usize / 2;

#[derive(Default)]
struct Tracks {
    to_say: VecDeque<i16>,
    heard: Vec<i16>,
    /// How much had been heard when the caller's last words began, and when they ended.
    spoke: (usize, usize),
    has_ended: bool,
}

/// The sound of a call, in real time. Positions count the samples that have been heard.
#[derive(Clone, Default)]
pub struct Handset(Arc<Mutex<Tracks>>);

impl Handset {
    fn tracks(&self) -> MutexGuard<'_, Tracks> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn next_frame(&self) -> [i16; FRAME] {
        let tracks = &mut *self.tracks();
        if !tracks.to_say.is_empty() {
            tracks.spoke.1 = tracks.heard.len();
        }
        std::array::from_fn(|_| tracks.to_say.pop_front().unwrap_or_default())
    }

    pub fn position(&self) -> usize {
        self.tracks().heard.len()
    }

    /// Returns when it has been said, with the positions of its beginning and its end.
    pub async fn say(&self, sound: &Sound) -> Result<(usize, usize)> {
        let samples = sound.clone().resampled(RATE)?.samples;
        {
            let tracks = &mut *self.tracks();
            tracks.to_say.extend(samples.into_iter().map(audio::to_i16));
            tracks.spoke.0 = tracks.heard.len();
        }
        eventually("the caller to finish", async || self.tracks().to_say.is_empty() || self.has_ended())
            .await?;
        Ok(self.tracks().spoke)
    }

    pub fn has_ended(&self) -> bool {
        self.tracks().has_ended
    }

    /// The first audible sample from `position` on.
    pub async fn sound_after(&self, position: usize) -> Result<usize> {
        let (mut searched, mut found) = (position, None);
        let look = async || {
            let heard = &self.tracks().heard;
            found = heard
                .iter()
                .skip(searched)
                .position(|sample| sample.saturating_abs() > AUDIBLE)
                .map(|at| searched + at);
            searched = searched.max(heard.len());
            found.is_some()
        };
        eventually("Steward to speak", look).await?;
        Ok(found.unwrap_or_default())
    }

    /// The last audible sample before `position`.
    pub fn sound_before(&self, position: usize) -> usize {
        let heard = &self.tracks().heard;
        heard[..position.min(heard.len())]
            .iter()
            .rposition(|sample| sample.saturating_abs() > AUDIBLE)
            .unwrap_or_default()
    }

    /// What Steward says from `position` on, until it falls silent or the call ends.
    pub async fn reply_after(&self, position: usize) -> Result<Sound> {
        let start = self.sound_after(position).await?;
        let is_over =
            async || self.has_ended() || self.position() > self.sound_before(usize::MAX) + END_OF_REPLY;
        eventually("Steward to finish", is_over).await?;
        let samples =
            self.tracks().heard[start.saturating_sub(FRAME)..].iter().copied().map(audio::from_i16).collect();
        Ok(Sound { rate: RATE, samples })
    }

    pub async fn converse(&self, sound: &Sound) -> Result<Sound> {
        self.reply_after(self.say(sound).await?.1).await
    }
}

impl Stack {
    /// The words in `sound`, which make no turn.
    pub async fn transcribe(&self, sound: &Sound) -> Result<String> {
        let (mut feed, frames) = Feed::channel();
        feed.push(&sound.clone().resampled(SPEECH_RATE)?.samples);
        drop(feed);
        let request = OpenRecognition { whole_recording: true, ..OpenRecognition::default() };
        Ok(recognition::recognise(&self.bus, &Turn::begin(SiteId::named("transcriber")?), request, frames)
            .await
            .text)
    }
}
