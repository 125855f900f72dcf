//! Opening hours.

use std::{collections::BTreeMap, ops::Range};

use anyhow::{Context, Result, ensure};
use jiff::civil::{Date, DateTime};
use steward_kit::clock::{WEEKDAYS, weekday_called};

const DAY: i32 = 24 * 60;

/// In minutes from the day's start. A span that passes midnight ends after [`DAY`].
type Spans = Vec<Range<i32>>;

#[derive(Default)]
pub struct Hours {
    /// With none, it is always open.
    weekdays: Option<[Spans; 7]>,
    dates: BTreeMap<Date, Spans>,
}

impl Hours {
    pub fn parse(entries: &BTreeMap<String, String>) -> Result<Self> {
        let mut hours = Self::default();
        for (days, times) in entries {
            let cure = || {
                format!(
                    "`ivr.hours` has `{days}: {times}`; write it like `mon-fri: 9:00-12:00, 13:00-17:30` or `2027-01-01: closed`"
                )
            };
            let spans = spans_of(times).with_context(cure)?;
            if let Ok(date) = days.trim().parse() {
                hours.dates.insert(date, spans);
                continue;
            }
            for day in weekdays_of(days).with_context(cure)? {
                let known = &mut hours.weekdays.get_or_insert_default()[day];
                ensure!(known.is_empty(), "`ivr.hours` names {} twice; keep one", WEEKDAYS[day]);
                known.clone_from(&spans);
            }
        }
        Ok(hours)
    }

    pub fn is_open(&self, now: DateTime) -> bool {
        let minute = i32::from(now.hour()) * 60 + i32::from(now.minute());
        let covers = |date: Date, minute| {
            let usual =
                self.weekdays.as_ref().map(|days| &days[date.weekday().to_monday_zero_offset() as usize]);
            self.dates
                .get(&date)
                .or(usual)
                .map_or(minute < DAY, |spans| spans.iter().any(|it| it.contains(&minute)))
        };
        covers(now.date(), minute) || now.date().yesterday().is_ok_and(|before| covers(before, minute + DAY))
    }
}

fn ends(range: &str) -> Option<(&str, &str)> {
    range.split_once(['-', '–', '~']).map(|(from, to)| (from.trim(), to.trim()))
}

fn weekdays_of(text: &str) -> Option<Vec<usize>> {
    let mut days = Vec::new();
    for part in text.to_lowercase().replace("daily", "mon-sun").split(',').map(str::trim) {
        let (from, to) = ends(part).unwrap_or((part, part));
        let (from, to) = (weekday_called(from)?, weekday_called(to)?);
        days.extend((from..=from + (to + 7 - from) % 7).map(|day| day % 7));
    }
    Some(days)
}

fn spans_of(text: &str) -> Option<Spans> {
    let minute = |time: &str| {
        let (hour, minute) = time.split_once([':', '：'])?;
        let (hour, minute) = (i32::from(hour.parse::<u8>().ok()?), i32::from(minute.parse::<u8>().ok()?));
        Some(hour * 60 + minute).filter(|total| minute < 60 && *total <= DAY)
    };
    let span = |range: &str| {
        let (from, to) = ends(range)?;
        let (from, to) = (minute(from)?, minute(to)?);
        Some(from..if to <= from { to + DAY } else { to })
    };
    let ranges = text.split([',', '，']).map(str::trim).filter(|range| !range.is_empty());
    ranges.filter(|range| !range.eq_ignore_ascii_case("closed")).map(span).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parse(entries: &[(&str, &str)]) -> Result<Hours> {
        Hours::parse(&entries.iter().map(|(days, times)| (days.to_string(), times.to_string())).collect())
    }

    #[test]
    fn days_dates_and_nights() {
        let hours = parse(&[
            ("Mon-Fri", "9:00-12:00, 13:00–17:30,"),
            ("saturday", "20:00-2:00"),
            ("2027-01-01", "Closed"),
        ])
        .unwrap();
        for (now, is_open) in [
            ("2026-12-28T09:00", true),
            ("2026-12-28T12:30", false),
            ("2026-12-28T17:30", false),
            ("2027-01-01T10:00", false),
            ("2027-01-03T01:59", true),
            ("2027-01-03T10:00", false),
        ] {
            assert_eq!(hours.is_open(now.parse().unwrap()), is_open, "{now}");
        }
        let holiday = parse(&[("2027-01-01", "closed")]).unwrap();
        assert!(
            holiday.is_open("2026-12-31T03:00".parse().unwrap())
                && !holiday.is_open("2027-01-01T03:00".parse().unwrap())
        );
        assert!(
            parse(&[("mon", "9-5")]).is_err()
                && parse(&[("daily", "1:00-2:00"), ("sun", "3:00-4:00")]).is_err()
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn any_text_is_taken_or_refused(days in "(mon|sun|2027-02-30|[,~ -]|.){0,5}", times in "([0-9]{1,3}|[:,–-]|.){0,9}") {
            parse(&[(&days, &times)]).map(|hours| hours.is_open(DateTime::MIN)).ok();
        }
    }
}
