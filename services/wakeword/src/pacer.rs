//! Keeping the capture thread from spinning. ALSA's PulseAudio plug-in reports data as ready while less than
//! a period is there, and cpal then asks again without pause, for up to a third of a core.

use std::time::{Duration, Instant};

use rustix::time::{ClockId, clock_gettime};

/// Processor time beyond what the cheapest period took.
const SPINNING: Duration = Duration::from_millis(1);
/// No machine takes longer to read one period.
const DEAREST_READ: Duration = Duration::from_millis(3);
/// After spinning, periods are looked for this much later, so that the next several are there at once.
const MARGIN: Duration = Duration::from_millis(3);
/// So that one stall does not delay all later sound.
const LONGEST_SHIFT: Duration = Duration::from_millis(5);
/// Each period is looked for a little sooner, so a delay that is no longer needed wears off.
const CREEP: Duration = Duration::from_micros(250);
/// In a quiet room no delay matters, so it need only outrun a card whose clock is fast.
const QUIET_CREEP: Duration = Duration::from_micros(10);

#[derive(Default)]
pub struct Pacer {
    worked: Duration,
    cheapest: Option<Duration>,
    due: Option<Instant>,
}

impl Pacer {
    /// Call it when a period has been handed on. It sleeps only on a thread that has been spinning.
    pub fn rest(&mut self, period: Duration, is_quiet: bool) {
        let worked = Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
        let spent = worked.saturating_sub(std::mem::replace(&mut self.worked, worked));
        let creep = if is_quiet { QUIET_CREEP } else { CREEP };
        std::thread::sleep(self.pause(period.saturating_sub(creep), spent, Instant::now()));
    }

    /// `step` is from one look to the next.
    fn pause(&mut self, step: Duration, spent: Duration, now: Instant) -> Duration {
        let cheapest = *self.cheapest.insert(spent.min(self.cheapest.unwrap_or(DEAREST_READ)));
        let has_spun = spent > cheapest + SPINNING;
        let this_was_due = match self.due {
            Some(due) if has_spun => (now + MARGIN).min(due + LONGEST_SHIFT),
            None if has_spun => now + MARGIN,
            Some(due) if now < due + 2 * step => due,
            _ => {
                self.due = None;
                return Duration::ZERO;
            }
        };
        self.due.insert(this_was_due + step).saturating_duration_since(now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PERIOD: Duration = Duration::from_millis(25);

    /// The share of time spent waiting, and the longest that a period lay unread.
    fn run(spins: bool, creep: Duration, lateness: impl Fn(u32) -> Duration) -> (f32, Duration) {
        let (start, mut pacer) = (Instant::now(), Pacer::default());
        let (mut now, mut waited, mut longest) = (start, Duration::ZERO, Duration::ZERO);
        for index in 1..=1_000 {
            let ready = start + PERIOD * index + lateness(index);
            let wait = ready.saturating_duration_since(now);
            (now, waited, longest) = (now + wait, waited + wait, longest.max(now.max(ready) - ready));
            now += pacer.pause(PERIOD - creep, if spins { wait } else { Duration::ZERO }, now);
        }
        (waited.as_secs_f32() / (now - start).as_secs_f32(), longest)
    }

    #[test]
    fn a_spinning_thread_rests_and_any_other_is_left_alone() {
        let uneven = |index| Duration::from_millis(u64::from(index * 7 % 12));
        let (share, delay) = run(true, CREEP, uneven);
        assert!(share < 0.04 && delay < Duration::from_millis(15), "{share} {delay:?}");
        assert!(run(true, QUIET_CREEP, uneven).0 < share / 4.0);
        assert_eq!(run(false, CREEP, uneven).1, Duration::ZERO);
    }

    #[test]
    fn steady_periods_cost_next_to_no_spinning() {
        let (share, delay) = run(true, CREEP, |_| Duration::ZERO);
        assert!(share < 0.01 && delay <= MARGIN, "{share} {delay:?}");
    }

    #[test]
    fn a_slow_machine_is_not_taken_to_spin() {
        let mut pacer = Pacer::default();
        assert_eq!(pacer.pause(PERIOD, Duration::from_millis(2), Instant::now()), Duration::ZERO);
    }
}
