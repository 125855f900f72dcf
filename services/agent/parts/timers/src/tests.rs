use std::collections::HashSet;

use jiff::{Timestamp, tz::TimeZone};
use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};
use steward_proto::v1::{Area, Language, StoredTimers};

use super::*;

/// A home in Berlin at 15:00 on Saturday, 28 March 2026, the day before its clocks go forward.
struct World {
    books: Phrasebooks,
    home: Home,
    stored: StoredTimers,
    now: i64,
    room: &'static str,
    language: Language,
    calls: usize,
}

impl World {
    fn new() -> Self {
        let mut home = Home::default();
        home.areas = vec![Area {
            id: "k1".into(),
            name: "Kitchen".into(),
            aliases: vec!["厨房".into()],
            ..Area::default()
        }];
        Self {
            books: Phrasebooks::load().unwrap(),
            home,
            stored: StoredTimers::default(),
            now: "2026-03-28T14:00Z".parse::<Timestamp>().unwrap().as_microsecond(),
            room: "k1",
            language: Language::English,
            calls: 0,
        }
    }

    /// The reply; a refusal has a `!` before it.
    fn call(&mut self, name: &str, arguments: Value) -> String {
        let call =
            CallTool { name: name.into(), arguments_json: arguments.to_string(), ..CallTool::default() };
        let request = match Request::of(&call) {
            Ok(request) => request,
            Err(error) => return format!("!{error}"),
        };
        self.calls += 1;
        let blank = Timer {
            id: self.calls.to_string(),
            site: self.room.into(),
            area: self.room.into(),
            language: self.language.into(),
            ..Timer::default()
        };
        let (zone, before) = (TimeZone::get("Europe/Berlin").unwrap(), self.stored.clone());
        let desk = Desk {
            book: self.books.of(self.language),
            home: &self.home,
            zone: &zone,
            blank: &blank,
            now: self.now,
        };
        desk.answer(&request, &mut self.stored).unwrap_or_else(|refusal| {
            assert_eq!(self.stored, before);
            format!("!{refusal}")
        })
    }

    /// Each line is `tool arguments => reply`, or `seconds => what rings then`.
    #[track_caller]
    fn play(&mut self, script: &str) {
        for (step, wanted) in script.lines().filter_map(|line| line.trim().split_once(" =>")) {
            let got = match step.split_once(' ') {
                Some((tool, arguments)) => self.call(tool, serde_json::from_str(arguments).unwrap()),
                None => self.wait(step.parse().unwrap()).join(" | "),
            };
            assert_eq!(got, wanted.trim(), "{step}");
        }
    }

    fn wait(&mut self, seconds: i64) -> Vec<String> {
        self.now += seconds * SECOND;
        schedule::advance(&mut self.stored, "me", &HashSet::new(), self.now);
        let due = Vec::from_iter(self.stored.ringings.iter().filter(|ringing| !ringing.over).cloned());
        schedule::advance(
            &mut self.stored,
            "me",
            &due.iter().map(|ringing| ringing.id.clone()).collect(),
            self.now,
        );
        let timers = due.iter().flat_map(|ringing| &ringing.timer);
        timers.map(|timer| delivery::words(self.books.of(timer.language()), timer, self.now)).collect()
    }
}

#[test]
fn a_timer_is_started_changed_and_rung() {
    World::new().play(
        r#"HassTimerStatus {} => You have no timers.
        HassStartTimer {"hours": 1, "minutes": "8", "seconds": null, "name": "the pizza timer"} => Pizza timer set for 1 hour and 8 minutes.
        480 =>
        HassPauseTimer {} => The pizza timer is paused, with 1 hour left.
        9000 =>
        HassDecreaseTimer {"minutes": 50} => The pizza timer is paused, with 10 minutes left.
        HassDecreaseTimer {"minutes": 10} => !The pizza timer has only 10 minutes left.
        HassUnpauseTimer {"name": "Pizzas"} => The pizza timer is running, with 10 minutes left.
        HassIncreaseTimer {"minutes": 0.5, "start_minutes": 68} => The pizza timer now has 10 minutes and 30 seconds left.
        629 =>
        1 => Your pizza timer is done.
        HassStartTimer {"minutes": 5} => Timer set for 5 minutes.
        480 => Your 5 minute timer is done. Sorry, this is 3 minutes late."#,
    );
}

#[test]
fn the_timer_that_is_meant_is_found_or_asked_for() {
    let mut world = World::new();
    world.play(
        r#"HassStartTimer {"minutes": 5} => Timer set for 5 minutes.
        HassStartTimer {"minutes": 3, "name": "green tea"} => Green tea timer set for 3 minutes.
        HassStartTimer {"minutes": 4, "name": "tea"} => Tea timer set for 4 minutes.
        HassCancelTimer {} => !That could be the 5 minute timer, the green tea timer or the tea timer. Please say it again with the one you mean.
        HassCancelTimer {"name": "steak"} => !I can't find that timer.
        HassCancelTimer {"name": "tea"} => I cancelled the tea timer.
        HassPauseTimer {"name": "tea"} => The green tea timer is paused, with 3 minutes left.
        HassUnpauseTimer {} => The green tea timer is running, with 3 minutes left."#,
    );
    world.room = "den";
    world.play(
        r#"HassStartTimer {"minutes": 5} => Timer set for 5 minutes.
        HassTimerStatus {"start_seconds": 300} => The 5 minute timer in the kitchen has 5 minutes left. The 5 minute timer in the den has 5 minutes left.
        HassIncreaseTimer {"minutes": 1} => The 5 minute timer now has 6 minutes left.
        HassCancelAllTimers {"area": "厨房"} => I cancelled all 2 of them.
        HassTimerStatus {} => The 5 minute timer has 6 minutes left."#,
    );
}

#[test]
fn stopping_what_has_just_rung_leaves_the_rest() {
    World::new().play(
        r#"HassStartTimer {"minutes": 1} => Timer set for 1 minute.
        HassStartTimer {"hours": 2} => Timer set for 2 hours.
        SetAlarm {"time": "15:30", "repeat": ["daily"]} => Alarm set for 3:30 PM every day.
        60 => Your 1 minute timer is done.
        HassCancelTimer {} => OK, it's off.
        1740 => It's 3:30 PM. This is your alarm.
        CancelAlarm {"kind": "alarm"} => OK, it's off.
        ListAlarms {} => You have the alarm for 3:30 PM every day.
        CancelAlarm {"time": "03:30"} => !I can't find that alarm or reminder.
        CancelAlarm {"time": "03:30", "twelve_hour": true, "date": "2026-03-29"} => I cancelled the alarm for 3:30 PM tomorrow.
        HassCancelTimer {} => I cancelled the 2 hour timer.
        169199 =>
        1 => It's 3:30 PM. This is your alarm.
        HassStartTimer {"minutes": 9} => Timer set for 9 minutes.
        HassCancelTimer {} => I cancelled the 9 minute timer."#,
    );
}

#[test]
fn alarms_keep_the_wall_clock_and_timers_their_length() {
    World::new().play(
        r#"SetAlarm {"time": "7:30"} => Alarm set for 7:30 AM tomorrow.
        SetAlarm {"time": "7:30 am"} => Alarm set for 7:30 AM tomorrow.
        SetAlarm {"time": "02:30:00", "message": "Look {up}."} => I'll remind you at 3:30 AM tomorrow: Look {up}.
        SetAlarm {"time": "9 PM", "repeat": ["Fri", "monday"]} => Alarm set for 9:00 PM every Monday and Friday.
        SetAlarm {"time": "08:00", "date": "2027-01-04"} => Alarm set for 8:00 AM on Monday, January 4, 2027.
        SetAlarm {"time": "14:00", "date": "2026-03-28"} => !That time has already passed.
        HassStartTimer {"hours": 16.5, "message": "bake"} => I'll remind you in 16 hours and 30 minutes: bake.
        ListAlarms {"kind": "reminder"} => You have the reminder "Look {up}" for 3:30 AM tomorrow. The reminder "bake" has 16 hours and 30 minutes left.
        CancelAlarm {"time": "21:00"} => I cancelled the alarm for 9:00 PM every Monday and Friday.
        CancelAlarm {"message": "look"} => I cancelled the reminder "Look {up}" for 3:30 AM tomorrow.
        52199 =>
        3601 => It's 7:30 AM. This is your alarm.
        3600 => Reminder: bake.
        CancelAlarm {"kind": "reminder", "all": true} => !You have no reminders.
        CancelAlarm {"all": true} => I cancelled the alarm for 8:00 AM on Monday, January 4, 2027."#,
    );
}

#[test]
fn it_answers_and_rings_in_mandarin() {
    World { language: Language::Mandarin, ..World::new() }.play(
        r#"HassStartTimer {"minutes": 150, "name": "炖肉的计时器"} => 炖肉计时器已开始，时长2小时30分钟。
        HassTimerStatus {"name": "顿肉"} => 炖肉计时器还剩2小时30分钟。
        HassCancelTimer {"name": "煮面"} => !我找不到这个计时器。
        SetAlarm {"time": "07:00", "repeat": ["weekdays"]} => 闹钟已设在每个工作日7:00。
        9060 => 炖肉计时器的时间到了。抱歉，晚了1分钟。"#,
    );
}

#[test]
fn bad_arguments_and_limits_are_named() {
    let mut world = World::new();
    for (tool, arguments, cause) in [
        ("HassStartTimer", json!({}), "between one second and 366 days"),
        ("HassStartTimer", json!({"hours": 1e300}), "between one second and 366 days"),
        ("HassStartTimer", json!({"minutes": -5}), "not negative"),
        ("HassStartTimer", json!({"minutes": "NaN"}), "must be numbers"),
        ("HassStartTimer", json!({"days": 1, "hours": 2}), "unknown field `days`"),
        ("HassStartTimer", json!({"minutes": 1, "name": "x".repeat(2000)}), "too long"),
        ("SetAlarm", json!({}), "`time` is missing"),
        ("SetAlarm", json!({"time": "25:00"}), "HH:MM"),
        ("SetAlarm", json!({"time": "07:00", "date": "2026-02-30"}), "YYYY-MM-DD"),
        ("SetAlarm", json!({"time": "07:00", "repeat": ["t"]}), "mon, tue"),
    ] {
        let reply = world.call(tool, arguments);
        assert!(reply.starts_with('!') && reply.contains(cause), "{reply}");
    }
    for _ in 0..desk::MAX_TIMERS {
        world.call("HassStartTimer", json!({"minutes": 1}));
    }
    assert!(world.call("SetAlarm", json!({"time": "07:00"})).starts_with("!I can keep only 250"));
    assert!(world.call("HassTimerStatus", json!({})).ends_with("There are 250 in all."));
}

#[test]
fn every_tool_is_understood_and_together_they_are_small() {
    let mut size = 0;
    for tool in tools::all() {
        let reply = World::new().call(&tool.name, json!({"time": "07:00"}));
        assert!(!reply.contains("not a timer tool"), "{reply}");
        size += tool.name.len() + tool.description.len() + tool.parameters_json.len();
    }
    assert!(size < 3200, "{size}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 128, ..ProptestConfig::default() })]

    #[test]
    fn a_timer_rings_once_when_its_running_time_is_used_up(steps in prop::collection::vec((0..5, 1..40i64), 0..30)) {
        let mut world = World::new();
        world.call("HassStartTimer", json!({"seconds": 100}));
        let (mut left, mut is_paused) = (100, false);
        for (step, seconds) in steps.into_iter().chain([(1, 0), (4, 10_000)]) {
            match step {
                0 | 1 => {
                    is_paused = step == 0;
                    world.call(if is_paused { "HassPauseTimer" } else { "HassUnpauseTimer" }, json!({}));
                }
                2 | 3 => {
                    world.call(if step == 2 { "HassIncreaseTimer" } else { "HassDecreaseTimer" }, json!({"seconds": seconds}));
                    left += if step == 2 { seconds } else if seconds < left { -seconds } else { 0 };
                }
                _ => {
                    left -= if is_paused { 0 } else { seconds };
                    prop_assert_eq!(world.wait(seconds).len(), usize::from(left <= 0));
                }
            }
            if left <= 0 {
                break;
            }
        }
        prop_assert!(left <= 0 && world.wait(10_000).is_empty());
        prop_assert_eq!(&world.stored, &StoredTimers::default());
    }

    /// Two replicas wake only when the schedule says. A ring takes 40 s, and one replica dies at some point.
    #[test]
    fn replicas_ring_each_timer_and_take_over_only_from_the_dead(
        lengths in prop::collection::vec(1..60i64, 1..6),
        order in prop::collection::vec(any::<bool>(), 200),
        death in 0..120usize,
    ) {
        let mut world = World::new();
        for seconds in &lengths {
            world.call("HassStartTimer", json!({"seconds": seconds}));
        }
        let (mut begun, mut heard) = (std::collections::HashMap::new(), Vec::new());
        for (second, swapped) in order.into_iter().enumerate() {
            world.now += SECOND;
            for me in if swapped { ["a", "b"] } else { ["b", "a"] } {
                if me == "a" && second >= death {
                    continue;
                }
                let finished = begun.iter().filter(|((holder, _), at)| *holder == me && second == *at + 40);
                let finished: HashSet<String> = finished.map(|((_, id), _): (&(&str, String), &usize)| id.clone()).collect();
                if !finished.is_empty() || schedule::next_due(&world.stored, me).is_some_and(|at| at <= world.now) {
                    schedule::advance(&mut world.stored, me, &finished, world.now);
                }
                heard.extend(finished);
                for ringing in world.stored.ringings.iter().filter(|ringing| schedule::is_held_by(ringing, me)) {
                    prop_assert!(!ringing.taken_over || second >= death);
                    begun.entry((me, ringing.id.clone())).or_insert(second);
                }
            }
        }
        prop_assert_eq!(heard.len(), lengths.len());
        prop_assert_eq!(HashSet::<String>::from_iter(heard).len(), lengths.len());
        prop_assert_eq!(&world.stored, &StoredTimers::default());
    }
}
