//! Alarms and reminders at a time on the wall clock.

use steward_proto::v1::{Alarm, StoredTimers, Timer};

use crate::{
    desk::{Desk, Reply},
    phrasebook::sentence,
    request::Request,
    wall_clock,
};

impl Desk<'_> {
    pub fn set_alarm(&self, request: &Request, stored: &mut StoredTimers) -> Reply {
        let phrases = &self.book.phrases;
        let time = request.time.ok_or(&phrases.not_understood)?;
        let alarm = Alarm {
            hour: time.hour().unsigned_abs().into(),
            minute: time.minute().unsigned_abs().into(),
            time_zone: self.zone.iana_name().unwrap_or_default().into(),
            weekdays: request.weekdays.clone(),
        };
        let timer = Timer {
            due_at: wall_clock::first_ring(&alarm, request.date, self.now).ok_or(&phrases.in_the_past)?,
            message: request.message.clone(),
            alarm: Some(alarm),
            ..self.blank.clone()
        };
        let template = if timer.message.is_empty() { &phrases.alarm_set } else { &phrases.reminder_set };
        let when = self.book.when(&timer, self.now);
        let reply = sentence(template, &[("when", &when), ("message", &timer.message)]);
        // People say it again to be sure, and do not want to be woken twice.
        let is_same = |old: &Timer| {
            (&old.alarm, old.due_at, &old.message) == (&timer.alarm, timer.due_at, &timer.message)
                && self.is_here(old)
        };
        if !stored.timers.iter().any(is_same) {
            self.add(timer, stored)?;
        }
        Ok(reply)
    }

    pub fn list_alarms(&self, request: &Request, stored: &StoredTimers) -> Reply {
        let mut timers = match self.fitting(request, stored) {
            Ok(timers) => timers,
            Err(none) => return Ok(none),
        };
        timers.sort_by_key(|timer| timer.due_at);
        Ok(self.tell_of(&timers, |timer| match timer.alarm {
            Some(_) => sentence(&self.book.phrases.alarms, &[("timer", &self.called_among(timer, &timers))]),
            None => self.tell_state(timer, &timers),
        }))
    }
}
