//! Subtracting the echo, and no more. The whole canceller goes on to mute what is left of the echo, and
//! with it parts of any word that is said meanwhile: "stop" loses its s, and a murmur can turn into "stop".

use std::ops::Range;

use sonora_aec3::{
    block::Block, block_processor::BlockProcessor, common::BLOCK_SIZE, config::EchoCanceller3Config,
};
use steward_kit::audio::SPEECH_RATE;

use crate::history::History;

/// The library counts in 16-bit steps.
const FULL_SCALE: f32 = 32_768.0;
/// Of 4 ms each. Twice the library's filter removes 4 dB more of a ringing room, and a longer one learns too slowly.
const FILTER_BLOCKS: usize = 26;

pub struct Subtraction {
    processor: BlockProcessor,
    /// Played and captured samples that do not fill a block yet.
    pending: Vec<(f32, f32)>,
    history: History,
}

impl Default for Subtraction {
    fn default() -> Self {
        let mut config = EchoCanceller3Config::default();
        config.filter.refined.length_blocks = FILTER_BLOCKS;
        let mut processor = BlockProcessor::new(&config, SPEECH_RATE as usize, 1, 1);
        processor.set_capture_output_usage(false);
        Self { processor, pending: Vec::new(), history: History::default() }
    }
}

impl Subtraction {
    /// With nothing `played`, the sound is kept as it is.
    pub fn push(&mut self, played: Option<&[f32]>, captured: &[f32]) {
        let Some(played) = played else {
            self.history.push(&Vec::from_iter(self.pending.drain(..).map(|(_, captured)| captured)));
            return self.history.push(captured);
        };
        self.pending.extend(played.iter().copied().zip(captured.iter().copied()));
        while self.pending.len() >= BLOCK_SIZE {
            let [mut played, mut captured, mut left] = [(); 3].map(|()| Block::new(1, 1));
            for (index, samples) in self.pending.drain(..BLOCK_SIZE).enumerate() {
                played.view_mut(0, 0)[index] = samples.0 * FULL_SCALE;
                captured.view_mut(0, 0)[index] = samples.1 * FULL_SCALE;
            }
            let is_clipped = captured.view(0, 0).iter().any(|sample| sample.abs() > 0.998 * FULL_SCALE);
            self.processor.buffer_render(&played);
            self.processor.process_capture(false, is_clipped, Some(&mut left), &mut captured);
            self.history.push(&Vec::from_iter(left.view(0, 0).iter().map(|sample| sample / FULL_SCALE)));
        }
    }

    pub fn get(&self, range: Range<u64>) -> Vec<f32> {
        self.history.get(range)
    }
}
