//! A tool call's arguments, read as leniently as models write them.

use anyhow::{Context, Result, bail, ensure};
use jiff::civil::{Date, Time};
use serde::Deserialize;
use steward_kit::clock::weekday_called;
use steward_kit::{text, tools};
use steward_proto::v1::CallTool;

#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    Start,
    Cancel,
    CancelAll,
    Increase,
    Decrease,
    Pause,
    Unpause,
    Status,
    SetAlarm,
    ListAlarms,
    CancelAlarm,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Alarm,
    Reminder,
}

/// A text that was not given is empty, and a length 0.
pub struct Request {
    pub verb: Verb,
    pub length_s: i64,
    /// What the timer that is meant was first set for.
    pub start_length_s: i64,
    pub name: String,
    pub area: String,
    pub message: String,
    pub command: String,
    pub time: Option<Time>,
    /// The speaker did not say whether `time` is before or after noon.
    pub twelve_hour: bool,
    pub date: Option<Date>,
    pub weekdays: Vec<u32>,
    pub kind: Option<Kind>,
    pub all: bool,
}

/// An unknown argument is refused: leaving out a `days` or a `label` would set or cancel the wrong thing.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Arguments {
    hours: Option<Amount>,
    minutes: Option<Amount>,
    seconds: Option<Amount>,
    start_hours: Option<Amount>,
    start_minutes: Option<Amount>,
    start_seconds: Option<Amount>,
    name: Option<String>,
    area: Option<String>,
    message: Option<String>,
    conversation_command: Option<String>,
    time: Option<String>,
    twelve_hour: Option<bool>,
    date: Option<String>,
    repeat: Option<Vec<String>>,
    kind: Option<Kind>,
    all: Option<bool>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "hours, minutes and seconds must be numbers")]
enum Amount {
    Number(f64),
    Text(String),
}

impl Request {
    pub fn of(call: &CallTool) -> Result<Self> {
        let verb = match call.name.as_str() {
            "HassStartTimer" => Verb::Start,
            "HassCancelTimer" => Verb::Cancel,
            "HassCancelAllTimers" => Verb::CancelAll,
            "HassIncreaseTimer" => Verb::Increase,
            "HassDecreaseTimer" => Verb::Decrease,
            "HassPauseTimer" => Verb::Pause,
            "HassUnpauseTimer" => Verb::Unpause,
            "HassTimerStatus" => Verb::Status,
            "SetAlarm" => Verb::SetAlarm,
            "ListAlarms" => Verb::ListAlarms,
            "CancelAlarm" => Verb::CancelAlarm,
            other => bail!("{other:?} is not a timer tool"),
        };
        let given: Arguments = tools::arguments(call)?;
        let (time, date) = (tidy(given.time), tidy(given.date));
        ensure!(verb != Verb::SetAlarm || !time.is_empty(), "`time` is missing; give it as 24-hour HH:MM");
        let date = (!date.is_empty()).then(|| date.parse().ok().context("give `date` as YYYY-MM-DD"));
        Ok(Self {
            verb,
            length_s: seconds([given.hours, given.minutes, given.seconds])?,
            start_length_s: seconds([given.start_hours, given.start_minutes, given.start_seconds])?,
            name: tidy(given.name),
            area: tidy(given.area),
            message: tidy(given.message),
            command: tidy(given.conversation_command),
            time: (!time.is_empty()).then(|| time_of_day(&time)).transpose()?,
            twelve_hour: given.twelve_hour.unwrap_or_default(),
            date: date.transpose()?,
            weekdays: weekdays(&given.repeat.unwrap_or_default())?,
            kind: given.kind,
            all: given.all.unwrap_or_default(),
        })
    }

    /// Whether it makes a timer, rather than looks for one.
    pub fn is_new(&self) -> bool {
        matches!(self.verb, Verb::Start | Verb::SetAlarm)
    }
}

/// The sentences that quote it bring their own full stop.
fn tidy(given: Option<String>) -> String {
    text::one_line(&given.unwrap_or_default()).trim().trim_end_matches(['.', '!', '。', '！']).to_owned()
}

fn seconds(amounts: [Option<Amount>; 3]) -> Result<i64> {
    let mut total = 0.0;
    for (amount, unit) in amounts.into_iter().zip([3600.0, 60.0, 1.0]) {
        let count = match amount {
            Some(Amount::Number(count)) => count,
            Some(Amount::Text(text)) if !text.trim().is_empty() => text.trim().parse().unwrap_or(f64::NAN),
            _ => 0.0,
        };
        ensure!(count >= 0.0, "hours, minutes and seconds must be numbers, and not negative");
        total += count * unit;
    }
    Ok(total.min(u32::MAX.into()).round() as i64)
}

fn time_of_day(text: &str) -> Result<Time> {
    let text = text.replace([' ', '.'], "").to_uppercase();
    let formats: &[&str] = if text.ends_with('M') { &["%I:%M%p", "%I%p"] } else { &["%H:%M", "%H:%M:00"] };
    let time = formats.iter().find_map(|format| Time::strptime(format, &text).ok());
    time.context("give `time` as 24-hour HH:MM")
}

fn weekdays(names: &[String]) -> Result<Vec<u32>> {
    let mut days = Vec::new();
    for name in names {
        match name.trim().to_lowercase().as_str() {
            "daily" | "every day" | "mon..sun" => days.extend(0..7),
            "weekdays" | "mon..fri" => days.extend(0..5),
            "weekends" => days.extend(5..7),
            name => {
                let day = weekday_called(name);
                days.push(
                    day.context("give `repeat` as a list of mon, tue, wed, thu, fri, sat and sun")? as u32
                );
            }
        }
    }
    days.sort_unstable();
    days.dedup();
    Ok(days)
}
