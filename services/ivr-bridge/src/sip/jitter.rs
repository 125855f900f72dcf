//! Putting packets back in order, and covering for those that are lost. Time is counted in samples.

use std::collections::VecDeque;

use crate::voice::FRAME;

/// How late a packet may be. It adds to the time that an interruption takes.
const DELAY: usize = 2 * FRAME;
/// Further ahead or behind than this is a new stream.
const MAX_JUMP: usize = 50 * FRAME;
/// This many late packets in a row mean that the path has become slower.
const LATE_RUN: u32 = 3;
/// A voice repeats itself within this range, from 400 Hz down to 57.
const PERIODS: std::ops::RangeInclusive<usize> = 20..=140;
/// For each sample, so that a cover dies away in some 60 ms.
const FADE: f32 = 0.995;

#[derive(Default)]
pub struct JitterBuffer {
    /// The timestamp of the first slot.
    start: Option<u32>,
    slots: VecDeque<Option<f32>>,
    late: u32,
    /// The last samples that went out.
    recent: VecDeque<f32>,
    /// While covering: the period that is repeated, and how loud.
    cover: Option<(usize, f32)>,
}

impl JitterBuffer {
    pub fn push(&mut self, timestamp: u32, samples: &[f32]) {
        let offset = self.start.map(|start| i64::from(timestamp.wrapping_sub(start).cast_signed()));
        self.late = if offset.is_some_and(|offset| offset < 0) { self.late + 1 } else { 0 };
        let offset =
            match offset.filter(|offset| offset.unsigned_abs() < MAX_JUMP as u64 && self.late < LATE_RUN) {
                Some(offset) => offset,
                None => {
                    let offset = self.slots.len().clamp(DELAY, MAX_JUMP);
                    (self.start, self.late) = (Some(timestamp.wrapping_sub(offset as u32)), 0);
                    offset as i64
                }
            };
        for (index, sample) in (offset..).zip(samples.iter().take(MAX_JUMP)).filter(|(index, _)| *index >= 0)
        {
            self.slots.resize(self.slots.len().max(index as usize + 1), None);
            self.slots[index as usize] = Some(*sample);
        }
    }

    /// The next 20 ms. After a burst it gives more, since no ear listens and the recogniser may as well have it now.
    pub fn pop(&mut self) -> Vec<f32> {
        let count = if self.slots.len() > DELAY + 4 * FRAME { self.slots.len() - DELAY } else { FRAME };
        self.start = self.start.map(|start| start.wrapping_add(count as u32));
        (0..count).map(|_| self.next_sample()).collect()
    }

    fn next_sample(&mut self) -> f32 {
        let (sample, out) = match self.slots.pop_front().flatten() {
            Some(sample) => {
                self.cover = None;
                (sample, sample)
            }
            None => {
                let (period, gain) = self.cover.unwrap_or_else(|| (self.period(), 1.0));
                self.cover = Some((period, if gain < 1e-3 { 0.0 } else { gain * FADE }));
                let sample = self.recent.len().checked_sub(period).map_or(0.0, |index| self.recent[index]);
                (sample, sample * gain)
            }
        };
        self.recent.push_back(sample);
        self.recent.drain(..self.recent.len().saturating_sub(2 * FRAME));
        out
    }

    /// The shift at which the last sound is most like itself.
    fn period(&self) -> usize {
        let latest = || self.recent.iter().rev();
        let difference = |period: &usize| {
            latest().zip(latest().skip(*period)).take(FRAME / 2).map(|(a, b)| (a - b).abs()).sum::<f32>()
        };
        PERIODS
            .map(|period| (difference(&period), period))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(FRAME, |(_, period)| period)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_lost_packet_is_covered_with_the_same_tone() {
        let tone =
            Vec::from_iter((0..FRAME * 8).map(|index| (index as f32 * std::f32::consts::TAU / 50.0).sin()));
        let (mut buffer, mut out) = (JitterBuffer::default(), Vec::new());
        for (index, packet) in tone.chunks(FRAME).enumerate() {
            (index != 4).then(|| buffer.push((index * FRAME) as u32, packet));
            out.extend(buffer.pop());
        }
        assert!((4 * FRAME..4 * FRAME + 20).all(|index| (out[DELAY + index] - tone[index]).abs() < 0.11));
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn swapped_and_doubled_packets_come_out_whole(first in any::<u32>(), swaps in prop::collection::vec(any::<bool>(), 10)) {
            let (mut buffer, mut out) = (JitterBuffer::default(), Vec::new());
            let pairs = (1u32..).step_by(2).zip(swaps).flat_map(|(at, swap)| if swap { [at + 1, at] } else { [at, at + 1] });
            for index in [0].into_iter().chain(pairs) {
                (0..2).for_each(|_| buffer.push(first.wrapping_add(index * FRAME as u32), &[index as f32; FRAME]));
                out.extend(buffer.pop());
            }
            prop_assert!(out[DELAY..].chunks(FRAME).zip(0..).all(|(frame, index)| frame == [index as f32; FRAME]));
        }

        #[test]
        fn any_timestamps_leave_it_bounded(packets in prop::collection::vec((any::<u32>(), 0..2_000usize), 0..40)) {
            let mut buffer = JitterBuffer::default();
            packets.into_iter().for_each(|(timestamp, length)| buffer.push(timestamp, &vec![0.5; length]));
            prop_assert!(buffer.pop().len() <= 2 * MAX_JUMP);
        }
    }
}
