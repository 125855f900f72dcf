//! Telling that somebody talks over Steward, from what the echo canceller leaves of each 10 ms.

use std::collections::VecDeque;

use steward_kit::{audio::level_db, voice_activity::VoiceActivity};

/// Of Steward's own voice, the canceller removes more than this.
const MOST_REMOVED_DB: f32 = 12.0;
const QUIETEST_DB: f32 = -36.0;
/// The canceller lets talk through only in snatches, so they are added up over a while.
const WINDOW_FRAMES: usize = 120;
const ENOUGH_FRAMES: usize = 28;

#[derive(Default)]
pub struct TalkOver {
    voice: VoiceActivity,
    is_voiced: bool,
    recent: VecDeque<bool>,
}

impl TalkOver {
    /// Once it is sure, gives how many frames ago the talk began.
    pub fn push(&mut self, captured: &[f32], cleaned: &[f32]) -> Option<usize> {
        self.is_voiced = self.voice.push(cleaned).pop().unwrap_or(self.is_voiced);
        let left = level_db(cleaned);
        self.recent
            .push_back(self.is_voiced && left > QUIETEST_DB && level_db(captured) - left < MOST_REMOVED_DB);
        self.recent.drain(..self.recent.len().saturating_sub(WINDOW_FRAMES));
        let is_sure = self.recent.iter().filter(|is_talk| **is_talk).count() >= ENOUGH_FRAMES;
        is_sure.then(|| self.recent.drain(..).skip_while(|is_talk| !is_talk).count())
    }
}
