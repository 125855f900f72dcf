//! The sentences that become a call to a tool: timers, alarms, reminders, broadcasts and sight.

use std::cmp::Reverse;

use jiff::{ToSpan, civil::Date};
use serde_json::{Map, Value, json};
use steward_proto::v1::{Call, turn_record::Route};

use super::{
    Decision, Situation, Step, durations,
    intent::Intent,
    lexicon::Place,
    parsing::{Class, runs},
    reading::Reading,
    template::Slot,
    times_of_day::{self, DAY, NOON, TimeOfDay},
    words::{self, Word},
};

const LONGEST_LABEL: usize = 8;
const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
/// In minutes. Before it, people still call the coming morning "tomorrow".
const NIGHTS_END: i64 = 4 * 60;
/// In minutes. An errand "at six" on some other day is in the evening.
const FIRST_ERRAND: i64 = 7 * 60;

type Arguments = Map<String, Value>;

impl Situation<'_> {
    pub(super) fn tool_command(&self, readings: &[Reading<'_>]) -> Option<Decision> {
        let mut fitting =
            Vec::from_iter(readings.iter().filter(|reading| reading.intent().tool_on_the_bus().is_some()));
        fitting.sort_by_key(|reading| vagueness(reading));
        let call = fitting.into_iter().find_map(|reading| {
            let arguments_json = Value::Object(self.tool_arguments(reading)?).to_string();
            Some(Call { name: reading.intent().tool()?.into(), arguments_json })
        })?;
        Some(Decision { call: Some(call), step: Step::CallTool, ..super::said(Route::Builtin, "") })
    }

    pub(super) fn can_be_label(&self, words: &[Word]) -> bool {
        words.len() <= LONGEST_LABEL
            && !words.iter().skip(1).any(|word| word.follows_pause)
            && !self.holds("label", words)
            && self.ending("ending", words).is_none()
            && !self.ends_in_joint(words)
    }

    /// 空调定时半小时 wants the device switched, and no timer that is called after it.
    pub(super) fn schedules_device(&self, label: &[Word], after: &[Word]) -> bool {
        let Some(length) = self.opening("scheduling", after) else { return false };
        let is_device = |run: &[Word]| {
            let inventory = &self.lexicon.inventory;
            run.len() > 1
                && (self.grammar.vocabulary.value(Class::Kind, run).is_some()
                    || inventory.holding(run, &words::sound(run)).is_some())
        };
        (length + 1..=after.len()).any(|end| durations::parse(&after[length..end]).is_some())
            && runs(label).any(is_device)
    }

    /// Without the words that lead in to it: 叫饺子 is 饺子, and 马上 is no name at all.
    fn name_in<'w>(&self, label: &'w [Word]) -> &'w [Word] {
        self.opening("before_label", label).map_or(label, |length| self.name_in(&label[length..]))
    }

    /// `None` if the reading makes no sense on a closer look.
    pub(super) fn tool_arguments(&self, reading: &Reading<'_>) -> Option<Arguments> {
        let mut arguments = Arguments::new();
        for (slot, prefix) in [(Slot::Duration, ""), (Slot::Length, "start_")] {
            let Some(duration) = reading.words(slot).and_then(durations::parse) else { continue };
            let given =
                ["hours", "minutes", "seconds"].into_iter().zip(duration).filter(|(_, count)| *count > 0);
            let given = Vec::from_iter(given.map(|(unit, count)| (format!("{prefix}{unit}"), count.into())));
            // A "0 minute timer" is not just any timer.
            if given.is_empty() && slot == Slot::Length {
                return None;
            }
            arguments.extend(given);
        }
        let mut put = |key: &str, value: Value| arguments.insert(key.into(), value);
        if let Some(label) = reading.words(Slot::Label).map(|it| self.name_in(it)).filter(|it| !it.is_empty())
        {
            put(if reading.has(Slot::Alarm) { "message" } else { "name" }, words::written(label).into());
        }
        if let Some(place) = reading.words(Slot::Place) {
            let Place::Area(id) = self.lexicon.places.find(place)?.first()? else { return None };
            put("area", self.home.area(id)?.name.as_str().into());
        }
        if let Some(message) = reading.words(Slot::Message) {
            let message = &message[..message.len() - self.ending("courtesy", message).unwrap_or(0)];
            let may_hide_date =
                reading.has(Slot::Clock) && !reading.has(Slot::Day) && !reading.has(Slot::Repeat);
            if self.ending("ending", message).is_some() || (may_hide_date && self.holds("date", message)) {
                return None;
            }
            // 播报天气 wants to be told it.
            if reading.intent() == Intent::Broadcast && self.ending("bulletin", message).is_some() {
                return None;
            }
            if !message.is_empty() {
                put("message", words::shown(message).into());
            }
        }
        if let Some(kind) = self.listed(reading, Slot::Alarm) {
            put("kind", kind.into());
        }
        let is_plural = reading.words(Slot::Alarm).is_some_and(ends_in_s);
        if reading.intent() == Intent::CancelAllAlarms
            || (reading.intent() == Intent::CancelAlarm && is_plural)
        {
            put("all", true.into());
        }
        arguments.extend(self.when(reading)?);
        Some(arguments)
    }

    /// The `time`, `date` and `repeat` that the reading names.
    fn when(&self, reading: &Reading<'_>) -> Option<Arguments> {
        let values = [Slot::Day, Slot::Repeat, Slot::Period].map(|slot| self.listed(reading, slot));
        let parts = Vec::from_iter(values.into_iter().flatten().flat_map(|value| value.split('/')));
        let period = parts.iter().copied().rfind(|part| ["am", "noon", "pm", "night"].contains(part));
        let offset = parts.iter().find_map(|part| part.parse::<i64>().ok());
        let weekdays = parts.iter().flat_map(|part| part.split(' '));
        let weekdays =
            Vec::from_iter(weekdays.filter_map(|name| (0..).zip(WEEKDAYS).find(|(_, day)| *day == name)));
        // "On Mondays" repeats, and "on Monday" does not.
        let repeats = reading.has(Slot::Repeat)
            || (offset.is_none() && reading.words(Slot::Day).is_some_and(ends_in_s));
        let weekday = weekdays.first().map(|(day, _)| *day).filter(|_| !repeats);
        let today = i64::from(self.now.weekday().to_monday_zero_offset());
        let mut days = offset.or(weekday.map(|day: i64| (day - today).rem_euclid(7)));

        let mut arguments = Arguments::new();
        if let Some(said) = reading.words(Slot::Clock).and_then(times_of_day::parse) {
            let now = 60 * i64::from(self.now.hour()) + i64::from(self.now.minute());
            let is_new = matches!(reading.intent(), Intent::SetAlarm | Intent::Wake);
            let is_errand = reading.has(Slot::Message);
            let minutes = match (said, period) {
                (TimeOfDay::Exact(minutes), Some("night")) if minutes < 6 * 60 => DAY + minutes,
                (TimeOfDay::Exact(minutes), _) | (TimeOfDay::OnDial(minutes), Some("am")) => minutes,
                (TimeOfDay::OnDial(minutes), Some("night")) if minutes < 6 * 60 => DAY + minutes,
                (TimeOfDay::OnDial(minutes), Some("noon")) if minutes >= 10 * 60 => minutes,
                (TimeOfDay::OnDial(minutes), Some(_)) => NOON + minutes,
                (TimeOfDay::OnDial(minutes), None) if !is_new => {
                    arguments.insert("twelve_hour".into(), true.into());
                    minutes
                }
                (TimeOfDay::OnDial(minutes), None) => {
                    let is_soon = offset.is_none_or(|offset| offset == 0) && weekdays.is_empty();
                    let is_waking =
                        reading.intent() == Intent::Wake && minutes >= NIGHTS_END && offset.is_none();
                    let is_morning = match is_soon && !is_waking {
                        true => now < minutes || now >= NOON + minutes,
                        false => minutes >= if is_errand { FIRST_ERRAND } else { NIGHTS_END },
                    };
                    if is_morning { minutes } else { NOON + minutes }
                }
            };
            let is_this_night = now < NIGHTS_END && now < minutes % DAY;
            days = match days {
                Some(0) if is_this_night && minutes >= DAY => Some(0),
                Some(1) if is_this_night && offset.is_some() && minutes < NOON && !is_errand => Some(0),
                Some(0) if weekday.is_some() && minutes <= now => Some(7),
                days => days.map(|days| days + minutes / DAY),
            };
            arguments.insert("time".into(), format!("{:02}:{:02}", minutes % DAY / 60, minutes % 60).into());
            if repeats {
                let names = weekdays.iter().map(|(day, _)| WEEKDAYS[(day + minutes / DAY) as usize % 7]);
                arguments.insert("repeat".into(), names.collect());
            }
        }
        if let Some(days) = days {
            let date: Date = self.now.date().checked_add(days.days()).ok()?;
            arguments.insert("date".into(), json!(date.to_string()));
        }
        Some(arguments)
    }
}

fn ends_in_s(words: &[Word]) -> bool {
    words.last().is_some_and(|word| word.text.ends_with('s'))
}

/// Least for the reading that leaves fewest words unexplained, and then for the one with the longest numbers.
/// A Mandarin reminder keeps its end, which may only sound like a particle: 刷牙, 爸爸.
fn vagueness(reading: &Reading<'_>) -> (usize, Reverse<usize>, Reverse<usize>) {
    let length =
        |slots: &[Slot]| slots.iter().filter_map(|slot| reading.words(*slot)).map(<[Word]>::len).sum();
    let message = reading.words(Slot::Message).unwrap_or_default();
    let unexplained = if message.iter().any(Word::is_han) {
        1 + usize::from(words::spelling(message).starts_with("一下"))
    } else {
        message.len()
    };
    let numbers: usize = length(&[Slot::Duration, Slot::Length, Slot::Clock]);
    (unexplained + length(&[Slot::Label]), Reverse(numbers), Reverse(message.len()))
}
