//! Ties the samples of a live stream to the wall clock.

use super::SPEECH_RATE;

/// Later than this is a break in the stream rather than a busy machine.
const BREAK_MICROS: i64 = 300_000;
/// The clock may move forward by one part in this many, to follow a sound card that runs slow.
const DRIFT: i64 = 2_500;

/// Samples are only ever seen late, so the earliest reading is the truest.
#[derive(Default)]
pub struct Timeline {
    origin: i64,
    count: u64,
}

impl Timeline {
    /// Notes that `count` samples at 16 kHz had passed by the time `now`.
    pub fn observe(&mut self, count: u64, now: i64) {
        let origin = now - micros(count);
        let drift = micros(count.saturating_sub(std::mem::replace(&mut self.count, count))) / DRIFT;
        self.origin =
            if origin - self.origin > BREAK_MICROS { origin } else { origin.min(self.origin + drift) };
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_card_is_followed_however_seldom_it_is_read() {
        for step in [400, 3_200] {
            let (mut timeline, hour) = (Timeline::default(), 3_600 * u64::from(SPEECH_RATE));
            let time_of = |count| 1_000_000 + micros(count) + micros(count) / 5_000;
            (0..=hour).step_by(step).for_each(|count| timeline.observe(count, time_of(count)));
            assert_eq!(timeline.time_of(hour), time_of(hour));
        }
    }
}
