//! What Steward says about timers, in one language.

use anyhow::{Context, Result};
use jiff::{ZonedDateTime, civil::Time};
use serde::Deserialize;
pub use steward_kit::text::fill;
use steward_proto::v1::{Language, Timer};

use crate::{SECOND, wall_clock};

const UNIT_SECONDS: [i64; 4] = [86_400, 3600, 60, 1];

macro_rules! phrases {
    ($($name:ident)*) => {
        /// Every field is required, so a language file that lacks a phrase does not load.
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct Phrases { $(pub $name: String),* }
    };
}

phrases! {
    and or length_and today tomorrow on_date every_day on_workdays every
    timer timer_with_message timer_with_command alarm alarm_with_message in_area set_for
    started started_named started_reminder started_command running paused resumed changed too_little_left
    cancelled cancelled_many silenced alarm_set reminder_set alarms more
    no_timers no_such_timer no_alarms no_reminders no_alarms_or_reminders no_such_alarm several many
    bad_length in_the_past too_many too_wordy not_understood not_stored maybe_stored
    ring_timer ring_alarm ring_late_alarm ring_reminder late command_missed command_unsure command_trouble
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Phrasebook {
    pub phrases: Phrases,
    name_prefixes: Vec<String>,
    name_suffixes: Vec<String>,
    units: [[String; 2]; 4],
    weekdays: [String; 7],
    time_format: String,
    date_format: String,
    date_and_year_format: String,
    word_gap: String,
    sentence_gap: String,
    list_gap: String,
}

pub struct Phrasebooks {
    english: Phrasebook,
    mandarin: Phrasebook,
}

impl Phrasebooks {
    pub fn load() -> Result<Self> {
        Ok(Self {
            english: serde_saphyr::from_str(include_str!("../languages/en.yaml")).context("en.yaml")?,
            mandarin: serde_saphyr::from_str(include_str!("../languages/zh.yaml")).context("zh.yaml")?,
        })
    }

    pub fn of(&self, language: Language) -> &Phrasebook {
        if language == Language::Mandarin { &self.mandarin } else { &self.english }
    }
}

/// [`fill`], with a capital.
pub fn sentence(template: &str, values: &[(&str, &str)]) -> String {
    let filled = fill(template, values);
    filled.chars().take(1).flat_map(char::to_uppercase).chain(filled.chars().skip(1)).collect()
}

impl Phrasebook {
    pub fn join(&self, sentences: impl IntoIterator<Item = String>) -> String {
        Vec::from_iter(sentences).join(&self.sentence_gap)
    }

    pub fn list(&self, template: &str, items: &[String]) -> String {
        joined(template, items, &self.list_gap)
    }

    pub fn bare_name<'n>(&self, name: &'n str) -> &'n str {
        let strip_prefix = |name: &'n str, prefix: &String| match name.split_at_checked(prefix.len()) {
            Some((start, rest)) if start.eq_ignore_ascii_case(prefix) => rest,
            _ => name,
        };
        let strip_suffix = |name: &'n str, suffix: &String| match name
            .split_at_checked(name.len().saturating_sub(suffix.len()))
        {
            Some((rest, end)) if end.eq_ignore_ascii_case(suffix) => rest.trim_end(),
            _ => name,
        };
        self.name_suffixes.iter().fold(self.name_prefixes.iter().fold(name, strip_prefix), strip_suffix)
    }

    /// "1 hour and 8 minutes".
    pub fn length(&self, seconds: i64) -> String {
        joined(&self.phrases.length_and, &self.parts(seconds, true), &self.word_gap)
    }

    /// The same for a time that is passing, whose seconds matter only in its last hour.
    pub fn rough_length(&self, micros: i64) -> String {
        let seconds = (micros.saturating_add(SECOND - 1) / SECOND).max(1);
        self.length(if seconds > 3600 { (seconds + 30) / 60 * 60 } else { seconds })
    }

    fn parts(&self, mut seconds: i64, with_plurals: bool) -> Vec<String> {
        let mut parts = Vec::new();
        for (unit, forms) in UNIT_SECONDS.into_iter().zip(&self.units) {
            let count = seconds / unit;
            seconds %= unit;
            if count > 0 {
                parts.push(fill(
                    &forms[usize::from(with_plurals && count > 1)],
                    &[("count", &count.to_string())],
                ));
            }
        }
        parts
    }

    /// A countdown's name, or else its length: "5 minute".
    pub fn name(&self, timer: &Timer) -> String {
        match timer.name.as_str() {
            "" => self.parts(timer.length_s.into(), false).join(&self.word_gap),
            name => name.to_owned(),
        }
    }

    /// "the pizza timer", "the alarm for 7:30 AM tomorrow".
    pub fn called(&self, timer: &Timer, now: i64) -> String {
        let phrases = &self.phrases;
        let template = match (timer.alarm.is_some(), timer.message.is_empty()) {
            (true, true) => &phrases.alarm,
            (true, false) => &phrases.alarm_with_message,
            _ if !timer.name.is_empty() => &phrases.timer,
            _ if !timer.command.is_empty() => &phrases.timer_with_command,
            (false, false) => &phrases.timer_with_message,
            (false, true) => &phrases.timer,
        };
        let message = if timer.command.is_empty() { &timer.message } else { &timer.command };
        fill(template, &[("name", &self.name(timer)), ("message", message), ("when", &self.when(timer, now))])
    }

    pub fn time(&self, time: Time) -> String {
        time.strftime(&self.time_format).to_string()
    }

    /// When an alarm rings; empty for a countdown.
    pub fn when(&self, timer: &Timer, now: i64) -> String {
        let Some(alarm) = &timer.alarm else { return String::new() };
        let (phrases, zone) = (&self.phrases, wall_clock::zone_of(alarm));
        let [due, now] = [timer.due_at, now].map(|at| wall_clock::at(at, &zone));
        let template = match alarm.weekdays[..] {
            [] if due.date() == now.date() => &phrases.today,
            [] if now.date().tomorrow().is_ok_and(|tomorrow| tomorrow == due.date()) => &phrases.tomorrow,
            [] => &phrases.on_date,
            [0, 1, 2, 3, 4] => &phrases.on_workdays,
            [0, 1, 2, 3, 4, 5, 6] => &phrases.every_day,
            _ => &phrases.every,
        };
        let days = alarm.weekdays.iter().filter_map(|day| self.weekdays.get(*day as usize).cloned());
        let time = wall_clock::time_of(alarm).filter(|_| !alarm.weekdays.is_empty()).unwrap_or(due.time());
        fill(
            template,
            &[
                ("time", &self.time(time)),
                ("weekday", &self.weekdays[due.weekday().to_monday_zero_offset() as usize]),
                ("date", &self.date(&due, &now)),
                ("days", &self.list(&phrases.and, &Vec::from_iter(days))),
            ],
        )
    }

    fn date(&self, due: &ZonedDateTime, now: &ZonedDateTime) -> String {
        due.strftime(if due.year() == now.year() { &self.date_format } else { &self.date_and_year_format })
            .to_string()
    }
}

fn joined(template: &str, items: &[String], gap: &str) -> String {
    match items {
        [others @ .., last] if !others.is_empty() => {
            fill(template, &[("others", &others.join(gap)), ("last", last)])
        }
        _ => items.concat(),
    }
}
