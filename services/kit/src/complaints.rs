//! Logging a fault that comes again and again, once in a while.

use std::{
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

const INTERVAL: Duration = Duration::from_secs(60);
/// A flood of different complaints gets this many lines in each interval.
const MAX_LINES: usize = 16;

#[derive(Default)]
pub struct Complaints(Mutex<Vec<(String, Instant)>>);

impl Complaints {
    pub fn once(&self, line: String) {
        let mut logged = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        logged.retain(|(_, at)| at.elapsed() < INTERVAL);
        if logged.len() < MAX_LINES && logged.iter().all(|(known, _)| *known != line) {
            tracing::warn!("{line}");
            logged.push((line, Instant::now()));
        }
    }
}
