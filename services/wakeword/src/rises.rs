//! Finding where a voice rises above speech that is going on already, such as a television's.

use std::collections::VecDeque;

/// In frames of 16 ms: the second that a voice must rise above, and the time that it may take to.
const BEFORE: usize = 64;
pub const ATTACK: usize = 8;
const RISE_DB: f32 = 3.0;

#[derive(Default)]
pub struct Rises {
    levels: VecDeque<f32>,
    /// Frames until the next may come.
    resting: usize,
}

impl Rises {
    pub fn push(&mut self, level_db: f32) -> bool {
        self.levels.push_back(level_db);
        self.levels.drain(..self.levels.len().saturating_sub(BEFORE + ATTACK));
        self.resting = self.resting.saturating_sub(1);
        let loudest = self.levels.iter().rev().skip(ATTACK).copied().fold(f32::MIN, f32::max);
        let rises = self.resting == 0 && level_db > loudest + RISE_DB;
        if rises {
            self.resting = BEFORE / 2;
        }
        rises
    }
}
