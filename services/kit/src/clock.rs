//! Wall-clock time as messages carry it: microseconds since 1970.

use std::time::{Duration, SystemTime};

pub fn now() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, micros)
}

pub fn micros(duration: Duration) -> i64 {
    i64::try_from(duration.as_micros()).unwrap_or(i64::MAX)
}

/// Milliseconds between two times, if both are known.
pub fn millis_between(from: i64, to: i64) -> Option<u32> {
    (from > 0 && to > 0).then(|| u32::try_from((to - from).max(0) / 1000).unwrap_or(u32::MAX))
}
