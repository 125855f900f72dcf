//! Which of the 1,500 positions in Whisper's window are computed.
//!
//! Silence looks much alike from one position to the next. So one step stands for a stretch of it, and
//! gets as much attention as that whole stretch would.

use super::spectrogram::HOP;
use crate::inference::NdTensor;

pub const FRAMES_PER_POSITION: usize = 2;
const SAMPLES_PER_POSITION: usize = FRAMES_PER_POSITION * HOP;
pub const MAX_POSITIONS: usize = 1500;

/// Right after the speech, every position counts.
const CLOSE_SILENCE: usize = 25;
const SPARSE_STEPS: usize = 32;
const SHORTEST_SPARSE: usize = 40;
/// From here on, silence hardly depends on what was said.
const FAR: usize = 600;
const FAR_STRIDE: usize = 6;

#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub position: usize,
    /// How many positions it stands for.
    span: f32,
}

/// To add to the attention scores of `steps`, before the softmax.
pub fn weights(steps: &[Step]) -> NdTensor<f32, 1> {
    NdTensor::from_fn([steps.len()], |[index]| steps[index].span.ln())
}

pub struct Window {
    /// The sound, and then its silence in ever longer stretches.
    pub near: Vec<Step>,
    /// The rest. Those of a longer sound are the last of those of a shorter one.
    pub far: Vec<Step>,
}

impl Window {
    pub fn around(samples: usize) -> Self {
        let dense = (samples / SAMPLES_PER_POSITION + CLOSE_SILENCE).min(MAX_POSITIONS);
        let end = (dense + SHORTEST_SPARSE).clamp(FAR, MAX_POSITIONS);
        let count = SPARSE_STEPS.min(end - dense);
        let edge = |index: f32| dense as f32 + (end - dense) as f32 * (index / count as f32).powi(2);
        let sparse = (0..count).map(|index| index as f32).map(|index| Step {
            position: edge(index + 0.5) as usize,
            span: (edge(index + 1.0) - edge(index)).max(1.0),
        });
        let far = (FAR + FAR_STRIDE / 2..MAX_POSITIONS).step_by(FAR_STRIDE).filter(|at| *at >= end);
        Self {
            near: (0..dense).map(|position| Step { position, span: 1.0 }).chain(sparse).collect(),
            far: far.map(|position| Step { position, span: FAR_STRIDE as f32 }).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sound_of_any_length_is_covered_whole_and_its_steps_stand_for_the_whole_window() {
        let all_far = Vec::from_iter(Window::around(0).far.iter().map(|step| step.position));
        for heard in 0..MAX_POSITIONS + 100 {
            let Window { near, far } = Window::around(heard * SAMPLES_PER_POSITION);
            let positions = Vec::from_iter(near.iter().chain(&far).map(|step| step.position));
            assert!(positions.is_sorted() && positions.last() < Some(&MAX_POSITIONS), "{heard}");
            assert!((0..heard.min(MAX_POSITIONS)).all(|at| positions[at] == at), "{heard}");
            assert!(all_far.ends_with(&positions[near.len()..]), "{heard}");
            let covered: f32 = near.iter().chain(&far).map(|step| step.span).sum();
            assert!((covered - MAX_POSITIONS as f32).abs() < 15.0, "{heard}: {covered}");
        }
    }
}
