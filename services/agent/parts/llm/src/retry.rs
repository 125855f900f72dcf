//! Whether to try again, and when.

use std::time::Duration;

use jiff::{Timestamp, fmt::rfc2822::DateTimeParser};
use reqwest::header::HeaderMap;

use crate::error::Failure;

/// Short, because someone is listening to the silence.
const BACK_OFF: [Duration; 2] = [Duration::from_millis(250), Duration::from_millis(750)];

/// Notes what the headers of a refusal say about trying again.
pub(crate) fn advised(mut failure: Failure, headers: &HeaderMap, now: Timestamp) -> Failure {
    let header = |name| headers.get(name)?.to_str().ok().map(str::trim);
    let number = |name| header(name)?.parse::<f64>().ok().filter(|number| !number.is_nan());
    let until_date = || {
        let date = DateTimeParser::new().parse_timestamp(header("retry-after")?).ok()?;
        Some(date.duration_since(now).as_secs_f64())
    };
    let seconds = number("retry-after-ms").map(|ms| ms / 1e3).or(number("retry-after")).or_else(until_date);
    failure.asked_wait = seconds.map(|seconds| Duration::from_secs_f64(seconds.clamp(0.0, 86_400.0)));
    if let Some(should) = header("x-should-retry").and_then(|should| should.parse().ok()) {
        failure.is_transient = should;
    }
    failure
}

/// How long to wait after `retries` retries. Half of the time that is `left` is kept for an answer.
pub(crate) fn wait(failure: &Failure, retries: usize, left: Duration) -> Option<Duration> {
    let usual = BACK_OFF.get(retries).filter(|_| failure.is_transient)?;
    let wait = failure.asked_wait.unwrap_or_else(|| usual.mul_f64(1.0 - fastrand::f64() / 4.0));
    (wait < left / 2).then_some(wait)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_is_the_servers_if_it_leaves_time_for_an_answer() {
        let wait_ms = |status, headers: &[(&str, &str)]| {
            let headers =
                headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
            let failure = Failure::reported(Some(status), &"no".into());
            let failure = advised(failure, &headers, "2026-01-01T00:00:00Z".parse().unwrap());
            wait(&failure, 0, Duration::from_secs(20)).map(|wait| wait.as_millis())
        };
        assert_eq!(wait_ms(429, &[("retry-after", "1.5")]), Some(1_500));
        assert_eq!(wait_ms(429, &[("retry-after", "9"), ("retry-after-ms", "250")]), Some(250));
        assert_eq!(wait_ms(503, &[("retry-after", "Thu, 01 Jan 2026 00:00:03 GMT")]), Some(3_000));
        assert_eq!(wait_ms(503, &[("retry-after", "-1")]), Some(0));
        assert!(wait_ms(503, &[("retry-after", "NaN")]).is_some_and(|wait| wait <= 250));
        assert!(wait_ms(400, &[("x-should-retry", "true")]).is_some());
        for header in [("retry-after", "11"), ("retry-after", "1e999"), ("x-should-retry", "false")] {
            assert_eq!(wait_ms(429, &[header]), None, "{header:?}");
        }
    }
}
