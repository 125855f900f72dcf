//! From the time on the wall to an instant, across changes to and from summer time.
//!
//! A time that the clocks skip rings as much later as they jump. One that they repeat rings once.

use jiff::{
    Timestamp, ToSpan, ZonedDateTime,
    civil::{Date, Time},
    tz::TimeZone,
};
use steward_kit::location;
use steward_proto::v1::{Alarm, Location};

pub fn zone_of(alarm: &Alarm) -> TimeZone {
    location::time_zone(&Location { time_zone: alarm.time_zone.clone(), ..Location::default() })
}

pub fn time_of(alarm: &Alarm) -> Option<Time> {
    Time::new(alarm.hour.try_into().ok()?, alarm.minute.try_into().ok()?, 0, 0).ok()
}

pub fn at(micros: i64, zone: &TimeZone) -> ZonedDateTime {
    Timestamp::from_microsecond(micros).unwrap_or_default().to_zoned_datetime(zone.clone())
}

/// When a new alarm first rings. `date` is its day, or the day from which it repeats.
pub fn first_ring(alarm: &Alarm, date: Option<Date>, now: i64) -> Option<i64> {
    let is_single = date.is_some() && alarm.weekdays.is_empty();
    let days = rings(alarm, date.filter(|date| is_single || *date > at(now, &zone_of(alarm)).date()), now);
    days.take(if is_single { 1 } else { usize::MAX }).flatten().find(|ring| *ring > now)
}

/// When an alarm that has just rung rings again, if it repeats.
pub fn next_ring(alarm: &Alarm, now: i64) -> Option<i64> {
    let mut first_passes = rings(alarm, None, now).map(|[first, _]| first);
    first_passes.find(|ring| *ring > now).filter(|_| !alarm.weekdays.is_empty())
}

/// For each of the alarm's days in a fortnight, the first and the last time that the clock shows its time.
fn rings(alarm: &Alarm, from: Option<Date>, now: i64) -> impl Iterator<Item = [i64; 2]> {
    let zone = zone_of(alarm);
    // A jump late in the evening carries yesterday's ring into today.
    let from = from.or_else(|| at(now, &zone).date().yesterday().ok());
    let days = from.into_iter().flat_map(|from| from.series(1.day())).take(15).filter(|day| {
        alarm.weekdays.is_empty() || alarm.weekdays.contains(&(day.weekday().to_monday_zero_offset() as u32))
    });
    days.filter_map(move |day| {
        let shown = zone.to_ambiguous_timestamp(day.to_datetime(time_of(alarm)?));
        Some([shown.compatible().ok()?, shown.later().ok()?].map(Timestamp::as_microsecond))
    })
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::SECOND;

    fn alarm(zone: &str, hour: u32, minute: u32, weekdays: Vec<u32>) -> Alarm {
        TimeZone::get(zone).expect("install tzdata");
        Alarm { hour, minute, time_zone: zone.into(), weekdays }
    }

    /// The first three rings after `now`, in UTC.
    fn first_three(alarm: &Alarm, now: &str) -> Vec<String> {
        let first = first_ring(alarm, None, now.parse::<Timestamp>().unwrap().as_microsecond());
        let rings = std::iter::successors(first, |rung| next_ring(alarm, *rung)).take(3);
        rings.map(|ring| at(ring, &TimeZone::UTC).strftime("%d %H:%M").to_string()).collect()
    }

    #[test]
    fn a_daily_alarm_follows_the_wall_clock_and_rings_once_a_day() {
        let daily = |hour, minute| alarm("Europe/Berlin", hour, minute, (0..7).collect());
        assert_eq!(first_three(&daily(7, 0), "2026-03-27T12:00Z"), ["28 06:00", "29 05:00", "30 05:00"]);
        assert_eq!(first_three(&daily(7, 0), "2026-10-23T12:00Z"), ["24 05:00", "25 06:00", "26 06:00"]);
        assert_eq!(first_three(&daily(2, 30), "2026-03-27T12:00Z"), ["28 01:30", "29 01:30", "30 00:30"]);
        assert_eq!(first_three(&daily(2, 30), "2026-10-23T12:00Z"), ["24 00:30", "25 00:30", "26 01:30"]);
    }

    #[test]
    fn an_alarm_set_during_the_repeated_hour_rings_in_it() {
        assert_eq!(first_three(&alarm("Europe/Berlin", 2, 30, vec![]), "2026-10-25T01:10Z"), ["25 01:30"]);
    }

    #[test]
    fn an_alarm_in_a_skipped_last_hour_rings_early_on_the_next_day() {
        let on_saturdays = alarm("America/Nuuk", 23, 0, vec![5]);
        assert_eq!(first_three(&on_saturdays, "2026-03-23T12:00Z"), ["29 01:00", "05 00:00", "12 00:00"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

        #[test]
        fn a_year_has_one_ring_on_each_chosen_day_at_the_chosen_time(
            zone in prop::sample::select(vec![
                "Europe/London", "America/New_York", "Australia/Lord_Howe", "America/Santiago", "America/Nuuk", "Asia/Shanghai",
            ]),
            hour in prop_oneof![0..4u32, Just(23), 0..24u32],
            minute in 0..60u32,
            weekdays in prop::sample::subsequence(Vec::from_iter(0..7u32), 1..=7),
            start in 1_767_225_600..1_798_761_600i64,
        ) {
            let alarm = alarm(zone, hour, minute, weekdays);
            let (zone, time) = (zone_of(&alarm), time_of(&alarm).unwrap());
            let mut ring = first_ring(&alarm, None, start * SECOND).unwrap();
            prop_assert!(ring > start * SECOND && ring <= (start + 7 * 86_400 + 3600) * SECOND);
            let first = at(ring, &zone);
            let was_carried_past_midnight = first.datetime().time() < time;
            let first_day = first.date() - i64::from(was_carried_past_midnight).days();
            for day in first_day.series(1.day()).take(370) {
                if alarm.weekdays.contains(&(day.weekday().to_monday_zero_offset() as u32)) {
                    let (wanted, shown) = (day.to_datetime(time), at(ring, &zone).datetime());
                    let was_skipped = at(ring - 3600 * SECOND, &zone).offset() < at(ring, &zone).offset();
                    let delay = shown.duration_since(wanted).as_secs();
                    prop_assert!(delay == 0 || (was_skipped && (1..=3600).contains(&delay)), "{shown} for {wanted}");
                    ring = next_ring(&alarm, ring).unwrap();
                }
            }
        }
    }
}
