//! What waits to be played to a caller. The call writes it, and the line takes a frame every 20 ms.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use steward_kit::{
    audio, clock,
    metrics::{self, METRICS},
};
use tokio::time::{Interval, interval, sleep};

use crate::RATE;

pub const FRAME: usize = 160;
const TICK: Duration = Duration::from_millis(20);
const MAX_SAMPLES: usize = 300 * RATE as usize;
/// The far end's buffer, so that a last word is heard before the line is dropped.
const FAR_END: Duration = Duration::from_millis(200);

#[derive(Default)]
struct State {
    queue: VecDeque<f32>,
    /// Counts every sample that has left the queue.
    position: u64,
    is_paused: bool,
    /// When sound first went out after the last `clear`.
    started_at: i64,
}

#[derive(Clone, Default)]
pub struct Playout(Arc<Mutex<State>>);

impl Playout {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write(&self, samples: &[f32]) {
        let queue = &mut self.state().queue;
        queue.extend(samples.iter().take(MAX_SAMPLES - queue.len()));
    }

    /// How far it has played, and where the next write goes.
    pub fn positions(&self) -> (u64, u64) {
        let state = self.state();
        (state.position, state.position + state.queue.len() as u64)
    }

    pub fn left(&self) -> Duration {
        audio::duration_of(self.state().queue.len(), RATE)
    }

    pub fn started_at(&self) -> i64 {
        self.state().started_at
    }

    pub fn pause(&self, is_paused: bool) {
        self.state().is_paused = is_paused;
    }

    pub fn clear(&self) {
        let mut state = self.state();
        *state = State { position: state.position, ..State::default() };
    }

    pub async fn drained(&self) {
        while !self.left().is_zero() {
            sleep(self.left().max(TICK / 2)).await;
        }
    }

    pub async fn heard_to_the_end(&self) {
        self.drained().await;
        sleep(FAR_END).await;
    }

    /// The next frame, filled up with silence.
    pub fn frame(&self) -> [i16; FRAME] {
        let mut state = self.state();
        let count = if state.is_paused { 0 } else { state.queue.len().min(FRAME) };
        if count > 0 && state.started_at == 0 {
            state.started_at = clock::now();
        }
        state.position += count as u64;
        let mut samples = state.queue.drain(..count).map(audio::to_i16);
        std::array::from_fn(|_| samples.next().unwrap_or_default())
    }
}

/// The line's clock. After a stall it catches up, so no sound is lost.
pub struct Ticks(Interval);

impl Ticks {
    pub fn new() -> Self {
        Self(interval(TICK))
    }

    pub async fn next(&mut self) {
        if self.0.tick().await.elapsed() > TICK {
            metrics::count(&METRICS.late_frames, []);
        }
    }
}
