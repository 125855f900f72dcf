//! When a rule fires: as its condition comes to hold, and not again until it has ceased to. No I/O.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use serde_json::Value;
use steward_kit::config::rules::{Rule, Trigger};

/// Of topics under one rule's wildcard.
const MAX_SOURCES: usize = 1_024;
const MAX_MARK_CHARS: usize = 64;

/// What one rule has seen.
#[derive(Debug, Default)]
pub struct Watch {
    /// For each topic, entity or pin: empty if the condition did not hold, and else what made it hold.
    pub marks: BTreeMap<String, String>,
    fired_at: Option<Instant>,
}

pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

/// YAML makes a boolean of a bare `on`.
fn is_same(value: &str, wanted: &Value) -> bool {
    let as_truth = |text: &str| match text.to_lowercase().as_str() {
        "on" | "true" => Some(true),
        "off" | "false" => Some(false),
        _ => None,
    };
    match wanted {
        Value::Array(any) => any.iter().any(|wanted| is_same(value, wanted)),
        Value::Number(number) => value.parse().ok() == number.as_f64(),
        wanted => {
            value.to_lowercase() == plain(wanted).to_lowercase()
                || as_truth(value).is_some_and(|it| Some(it) == as_truth(&plain(wanted)))
        }
    }
}

fn mark_of(when: &Trigger, value: &str) -> String {
    let number = value.parse::<f64>().ok();
    let holds = when.is.as_ref().is_none_or(|wanted| is_same(value, wanted))
        && when.above.is_none_or(|limit| number.is_some_and(|it| it > limit))
        && when.below.is_none_or(|limit| number.is_some_and(|it| it < limit));
    match () {
        () if !holds => String::new(),
        // With no condition, each new value is news.
        () if when.is.is_none() && when.above.is_none() && when.below.is_none() => {
            let sum =
                value.bytes().fold(0u64, |sum, byte| sum.wrapping_mul(1_099_511_628_211) ^ u64::from(byte));
            format!("{} {sum:x}", String::from_iter(value.chars().take(MAX_MARK_CHARS)))
        }
        () => "held".into(),
    }
}

impl Watch {
    /// Says whether the rule fires. `is_old` for a value that was there before Steward looked.
    pub fn observe(&mut self, rule: &Rule, source: &str, value: &str, is_old: bool, now: Instant) -> bool {
        if self.marks.len() >= MAX_SOURCES && !self.marks.contains_key(source) {
            self.marks.pop_first();
        }
        let mark = mark_of(&rule.when, value);
        let is_news =
            self.marks.insert(source.into(), mark.clone()).as_ref() != Some(&mark) || rule.when.repeats;
        let is_cool =
            self.fired_at.is_none_or(|at| now.duration_since(at) >= Duration::from_secs_f32(rule.cooldown_s));
        let fires = !mark.is_empty() && is_news && !is_old && is_cool;
        self.fired_at = if fires { Some(now) } else { self.fired_at };
        fires
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::json;

    use super::*;

    /// One value a second; `*` marks an old one. Gives the seconds at which the rule fired.
    fn firings(rule: Value, values: &str) -> Vec<u64> {
        let (rule, mut watch, start) =
            (serde_json::from_value(rule).unwrap(), Watch::default(), Instant::now());
        let fires = |(second, value): &(u64, &str)| {
            watch.observe(
                &rule,
                "t",
                value.trim_matches('*'),
                value.starts_with('*'),
                start + Duration::from_secs(*second),
            )
        };
        (0..).zip(values.split(' ')).filter(fires).map(|(second, _)| second).collect()
    }

    #[test]
    fn only_a_change_into_the_condition_fires() {
        assert_eq!(firings(json!({"when": {"is": true}}), "*ON on off ON on *off true"), [3, 6]);
        assert_eq!(firings(json!({"when": {"above": 30}}), "29 31 35 x 31"), [1, 4]);
        assert_eq!(firings(json!({"when": {}}), "*a a b b a"), [2, 4]);
        assert_eq!(
            firings(
                json!({"when": {"is": "ring", "repeats": true}, "cooldown_s": 2}),
                "*ring ring ring ring"
            ),
            [1, 3]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_repeat_or_an_old_value_never_fires_and_the_cool_down_holds(values in "(\\*?[ab] ){1,20}a", cooldown in 0..4u64) {
            let fired = firings(json!({"when": {}, "cooldown_s": cooldown}), &values);
            let values = Vec::from_iter(values.split(' '));
            prop_assert!(fired.is_sorted_by(|first, next| next - first >= cooldown));
            for at in fired.into_iter().map(|at| at as usize) {
                prop_assert!(!values[at].starts_with('*') && (at == 0 || values[at - 1].trim_matches('*') != values[at]));
            }
        }
    }
}
