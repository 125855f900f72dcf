//! The last seconds of sound, which is where the pre-roll comes from. It never leaves memory.

use std::{collections::VecDeque, ops::Range};

use steward_kit::audio::SPEECH_RATE;

const CAPACITY: usize = 12 * SPEECH_RATE as usize;

#[derive(Default)]
pub struct History {
    samples: VecDeque<f32>,
    end: u64,
}

impl History {
    pub fn push(&mut self, samples: &[f32]) {
        self.samples.extend(samples);
        self.samples.drain(..self.samples.len().saturating_sub(CAPACITY));
        self.end += samples.len() as u64;
    }

    /// How many samples there have ever been.
    pub fn end(&self) -> u64 {
        self.end
    }

    /// The index of the oldest sample that is still held.
    pub fn start(&self) -> u64 {
        self.end - self.samples.len() as u64
    }

    /// As much of `range` as is held.
    pub fn get(&self, range: Range<u64>) -> Vec<f32> {
        let held = |index: u64| (index.clamp(self.start(), self.end) - self.start()) as usize;
        self.samples.range(held(range.start)..held(range.end.max(range.start))).copied().collect()
    }
}
