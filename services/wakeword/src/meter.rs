//! What the room tells of its microphone, while somebody watches.

use std::time::{Duration, Instant};

use steward_kit::{audio, clock};
use steward_proto::v1;

pub const INTERVAL: Duration = Duration::from_millis(250);
const WATCHED_FOR: Duration = Duration::from_secs(5);
const SILENCE_DB: f32 = -100.0;

pub struct Meter {
    watched_until: Instant,
    reading: v1::Meter,
}

impl Meter {
    pub fn new(sensitivity: f32) -> Self {
        Self {
            watched_until: Instant::now(),
            reading: v1::Meter { level_db: SILENCE_DB, sensitivity, ..Default::default() },
        }
    }

    pub fn watch(&mut self) {
        self.watched_until = Instant::now() + WATCHED_FOR;
    }

    pub fn is_watched(&self) -> bool {
        Instant::now() < self.watched_until
    }

    pub fn hear(&mut self, samples: &[f32]) {
        if self.is_watched() {
            self.reading.level_db = self.reading.level_db.max(audio::level_db(samples));
        }
    }

    pub fn rate(&mut self, needed_sensitivity: Option<f32>) {
        (self.reading.needed_sensitivity, self.reading.spoken_at) = (needed_sensitivity, clock::now());
    }

    pub fn read(&mut self) -> v1::Meter {
        v1::Meter { level_db: std::mem::replace(&mut self.reading.level_db, SILENCE_DB), ..self.reading }
    }
}
