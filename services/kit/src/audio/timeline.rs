//! Ties the samples of a live stream to the wall clock.

use super::SPEECH_RATE;

/// Later than this is a break in the stream rather than a busy machine.
const BREAK_MICROS: i64 = 300_000;
/// How far each reading may move the clock forward, to follow a sound card that runs slow.
const DRIFT_MICROS: i64 = 10;

/// Samples are only ever seen late, so the earliest reading is the truest.
#[derive(Default)]
pub struct Timeline {
    origin: i64,
}

impl Timeline {
    /// Notes that `count` samples at 16 kHz had passed by the time `now`.
    pub fn observe(&mut self, count: u64, now: i64) {
        let origin = now - micros(count);
        self.origin =
            if origin - self.origin > BREAK_MICROS { origin } else { origin.min(self.origin + DRIFT_MICROS) };
    }

    pub fn time_of(&self, index: u64) -> i64 {
        self.origin + micros(index)
    }

    pub fn index_at(&self, time: i64) -> i64 {
        (time.saturating_sub(self.origin) as f64 * f64::from(SPEECH_RATE) / 1e6) as i64
    }
}

fn micros(samples: u64) -> i64 {
    (samples as f64 * 1e6 / f64::from(SPEECH_RATE)) as i64
}
