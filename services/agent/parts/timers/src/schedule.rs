//! What falls due, and which replica rings it. No I/O.

use std::collections::HashSet;

use steward_proto::v1::{Ringing, StoredTimers};

use crate::{SECOND, wall_clock};

/// A replica that dies while it rings is relieved after this long. It renews its hold half-way.
const HOLD: i64 = 16 * SECOND;
/// For this long after a ring, "stop the timer" means that one.
pub const AFTERMATH: i64 = 20 * SECOND;

/// Brings the record up to `now` for the replica `me`, which has `finished` some of its ringings.
pub fn advance(stored: &mut StoredTimers, me: &str, finished: &HashSet<String>, now: i64) {
    stored.ringings.retain(|ringing| !ringing.over || ringing.held_until > now);
    for ringing in stored.ringings.iter_mut().filter(|ringing| !ringing.over) {
        if finished.contains(&ringing.id) {
            (ringing.over, ringing.held_until) = (true, now + AFTERMATH);
        } else if attention_at(ringing, me) <= now {
            ringing.taken_over |= ringing.holder != me;
            (ringing.holder, ringing.held_until) = (me.into(), now + HOLD);
        }
    }
    stored.timers.retain_mut(|timer| {
        if timer.paused_with_us.is_some() || timer.due_at > now {
            return true;
        }
        stored.ringings.push(Ringing {
            id: format!("{}-{}", timer.id, timer.due_at / SECOND),
            timer: Some(timer.clone()),
            holder: me.into(),
            held_until: now + HOLD,
            ..Ringing::default()
        });
        let again = timer.alarm.as_ref().and_then(|alarm| wall_clock::next_ring(alarm, now));
        again.map(|again| timer.due_at = again).is_some()
    });
}

/// When [`advance`] next has something to do.
pub fn next_due(stored: &StoredTimers, me: &str) -> Option<i64> {
    let running = stored.timers.iter().filter(|timer| timer.paused_with_us.is_none());
    running
        .map(|timer| timer.due_at)
        .chain(stored.ringings.iter().map(|ringing| attention_at(ringing, me)))
        .min()
}

fn attention_at(ringing: &Ringing, me: &str) -> i64 {
    ringing.held_until.saturating_sub(if is_held_by(ringing, me) { HOLD / 2 } else { 0 })
}

pub fn is_held_by(ringing: &Ringing, me: &str) -> bool {
    !ringing.over && ringing.holder == me
}
