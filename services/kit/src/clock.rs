//! Wall-clock time as messages carry it, in microseconds since 1970, and the days of the week.

use std::time::{Duration, SystemTime};

pub const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// The place in [`WEEKDAYS`] of a name in lower case, or of its first three or more letters.
pub fn weekday_called(name: &str) -> Option<usize> {
    WEEKDAYS.iter().position(|day| name.len() >= 3 && day.starts_with(name))
}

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
