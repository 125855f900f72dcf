//! Timers that count down.

use anyhow::{Result, ensure};
use steward_proto::v1::{LoadTimers, StoredTimers, Timer};

use crate::{
    SECOND,
    desk::{self, Desk, MAX_TEXT_BYTES, MAX_TIMERS, Reply},
    phrasebook::sentence,
    request::{Request, Verb},
};

const LONGEST_DAYS: i64 = 366;
const LONGEST_S: i64 = LONGEST_DAYS * 86_400;

impl Desk<'_> {
    pub fn start(&self, request: &Request, stored: &mut StoredTimers) -> Reply {
        let phrases = &self.book.phrases;
        self.check_length(request.length_s)?;
        let name = self.book.bare_name(&request.name);
        let (template, message) = match (name, &*request.message, &*request.command) {
            ("", "", "") => (&phrases.started, ""),
            (_, "", "") => (&phrases.started_named, ""),
            (_, message, "") => (&phrases.started_reminder, message),
            (.., command) => (&phrases.started_command, command),
        };
        let timer = Timer {
            name: name.into(),
            message: request.message.clone(),
            command: request.command.clone(),
            length_s: request.length_s as u32,
            due_at: self.now + request.length_s * SECOND,
            ..self.blank.clone()
        };
        self.add(timer, stored)?;
        let length = self.book.length(request.length_s);
        Ok(sentence(template, &[("name", name), ("message", message), ("length", &length)]))
    }

    pub fn status(&self, request: &Request, stored: &StoredTimers) -> Reply {
        match self.fitting(request, stored) {
            // That there are none is an answer.
            Err(none) => Ok(none),
            Ok(mut timers) => {
                timers.sort_by_key(|timer| (timer.paused_with_us.is_some(), self.left(timer)));
                Ok(self.tell_of(&timers, |timer| self.tell_state(timer, &timers)))
            }
        }
    }

    pub fn tell_state(&self, timer: &Timer, among: &[&Timer]) -> String {
        let phrases = &self.book.phrases;
        self.tell(
            if timer.paused_with_us.is_some() { &phrases.paused } else { &phrases.running },
            timer,
            among,
        )
    }

    pub fn change(&self, request: &Request, stored: &mut StoredTimers) -> Reply {
        let phrases = &self.book.phrases;
        let mut timer = self.the_one(request, self.fitting(request, stored)?)?.clone();
        let (left, is_paused) = (self.left(&timer), timer.paused_with_us.is_some());
        let (left, is_paused, template) = match request.verb {
            Verb::Pause => (left, true, &phrases.paused),
            Verb::Unpause => (left, false, &phrases.resumed),
            verb => {
                self.check_length(request.length_s)?;
                let left = left + if verb == Verb::Increase { SECOND } else { -SECOND } * request.length_s;
                if left <= 0 {
                    return Err(self.tell(&phrases.too_little_left, &timer, &[]));
                }
                self.check_length((left / SECOND).max(1))?;
                (left, is_paused, if is_paused { &phrases.paused } else { &phrases.changed })
            }
        };
        (timer.due_at, timer.paused_with_us) = (self.now + left, is_paused.then_some(left));
        stored.timers.iter_mut().filter(|old| old.id == timer.id).for_each(|old| old.clone_from(&timer));
        Ok(self.tell(template, &timer, &[]))
    }

    fn left(&self, timer: &Timer) -> i64 {
        timer.paused_with_us.unwrap_or(timer.due_at.saturating_sub(self.now)).clamp(0, 2 * LONGEST_S * SECOND)
    }

    fn tell(&self, template: &str, timer: &Timer, among: &[&Timer]) -> String {
        let left = self.book.rough_length(self.left(timer));
        sentence(template, &[("timer", &self.called_among(timer, among)), ("left", &left)])
    }

    fn check_length(&self, seconds: i64) -> Result<(), String> {
        if (1..=LONGEST_S).contains(&seconds) {
            return Ok(());
        }
        Err(sentence(&self.book.phrases.bad_length, &[("length", &self.book.length(LONGEST_S))]))
    }
}

/// Replaces the countdowns with those of a home file, which ring at the site of `blank`.
pub fn load(load: &LoadTimers, blank: &Timer, now: i64, stored: &mut StoredTimers) -> Result<()> {
    let mut timers = Vec::from_iter(stored.timers.iter().filter(|timer| timer.alarm.is_some()).cloned());
    ensure!(
        timers.len() + load.countdowns.len() <= MAX_TIMERS,
        "the limit is {MAX_TIMERS} timers and alarms"
    );
    for (number, countdown) in (1..).zip(&load.countdowns) {
        let lengths = [countdown.length_s, countdown.left_s].map(i64::from);
        ensure!(
            lengths.iter().all(|length| (1..=LONGEST_S).contains(length)),
            "timer {number} needs a `total_seconds_left` or `start_minutes` between 1 second and {LONGEST_DAYS} days"
        );
        let left = i64::from(countdown.left_s) * SECOND;
        let timer = Timer {
            id: format!("{}-{number}", blank.id),
            name: countdown.name.clone(),
            area: countdown.area.clone(),
            length_s: countdown.length_s,
            set_at: now,
            due_at: now + left,
            paused_with_us: countdown.paused.then_some(left),
            ..blank.clone()
        };
        ensure!(
            !desk::is_too_wordy(&timer),
            "the name of timer {number} is over {MAX_TEXT_BYTES} bytes long"
        );
        timers.push(timer);
    }
    if !load.only_check {
        stored.timers = timers;
        stored.ringings.retain(|ringing| ringing.timer.as_ref().is_some_and(|timer| timer.alarm.is_some()));
    }
    Ok(())
}
