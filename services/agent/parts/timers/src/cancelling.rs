//! Cancelling timers and alarms, and silencing the ones that ring.

use steward_proto::v1::{Ringing, StoredTimers, Timer};

use crate::{
    desk::{Desk, Reply},
    phrasebook::sentence,
    request::{Request, Verb},
    schedule::AFTERMATH,
    wall_clock,
};

impl Desk<'_> {
    pub fn cancel(&self, request: &Request, stored: &mut StoredTimers) -> Reply {
        let phrases = &self.book.phrases;
        let means_all = request.verb == Verb::CancelAll || request.all;
        let before = stored.clone();
        let fitting = self.fitting(request, &before);
        let waiting = fitting.as_deref().unwrap_or_default();
        stored.ringings.retain(|ringing| !self.is_silenced(request, means_all, ringing, waiting));
        if stored.ringings.len() < before.ringings.len() && (!means_all || waiting.is_empty()) {
            return Ok(phrases.silenced.clone());
        }
        let chosen = if means_all { fitting? } else { vec![self.the_one(request, fitting?)?] };
        // Cancelling tomorrow's alarm leaves the days after it.
        let is_for_one_day = request.date.is_some();
        stored.timers.retain_mut(|timer| {
            if chosen.iter().all(|chosen| chosen.id != timer.id) {
                return true;
            }
            let alarm = timer.alarm.as_ref().filter(|_| is_for_one_day);
            let again = alarm.and_then(|alarm| wall_clock::next_ring(alarm, timer.due_at));
            again.map(|again| timer.due_at = again).is_some()
        });
        Ok(match chosen[..] {
            [timer] => {
                let mut timer = timer.clone();
                timer.alarm.iter_mut().filter(|_| is_for_one_day).for_each(|alarm| alarm.weekdays.clear());
                sentence(&phrases.cancelled, &[("timer", &self.book.called(&timer, self.now))])
            }
            _ => sentence(&phrases.cancelled_many, &[("count", &chosen.len().to_string())]),
        })
    }

    /// "Stop the timer" means the one that has just rung here, unless another has been set since.
    fn is_silenced(&self, request: &Request, means_all: bool, ringing: &Ringing, waiting: &[&Timer]) -> bool {
        let Some(rung) = ringing.timer.as_ref().filter(|timer| timer.command.is_empty()) else {
            return false;
        };
        let is_meant = if means_all {
            !ringing.over && self.is_of_kind(request, rung)
        } else {
            let is_fresh = ringing.over || self.now.saturating_sub(rung.due_at) < AFTERMATH;
            self.is_here(rung) && waiting.iter().all(|timer| is_fresh && timer.set_at < rung.due_at)
        };
        is_meant && self.fits(request, rung)
    }
}
