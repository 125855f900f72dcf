//! Changing the sample rate of a stream that arrives in pieces of any size.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use rubato::{Fft, FixedSync, Resampler as _, audioadapter_buffers::direct::InterleavedSlice};

const RATES: RangeInclusive<u32> = 4_000..=384_000;

/// The output lines up with the input: the filter's delay is taken off the front.
pub struct Resampler {
    filter: Option<Fft<f32>>,
    rates: (u32, u32),
    waiting: Vec<f32>,
    delay_left: usize,
    taken: u64,
    given: u64,
}

impl Resampler {
    pub fn new(from: u32, to: u32) -> Result<Self> {
        for rate in [from, to] {
            ensure!(RATES.contains(&rate), "a sample rate of {rate} Hz is outside {RATES:?}");
        }
        let filter = (from != to)
            .then(|| Fft::new(from as usize, to as usize, from as usize / 100, 1, FixedSync::Both));
        let filter = filter.transpose()?;
        let delay_left = filter.as_ref().map_or(0, Fft::output_delay);
        Ok(Self { filter, rates: (from, to), waiting: Vec::new(), delay_left, taken: 0, given: 0 })
    }

    pub fn input_rate(&self) -> u32 {
        self.rates.0
    }

    pub fn push(&mut self, samples: &[f32]) -> Vec<f32> {
        let Some(filter) = &mut self.filter else { return samples.to_vec() };
        self.taken += samples.len() as u64;
        self.waiting.extend_from_slice(samples);
        let chunks = self.waiting.chunks_exact(filter.input_frames_next());
        let used = self.waiting.len() - chunks.remainder().len();
        let mut output = Vec::new();
        for chunk in chunks {
            let input =
                InterleavedSlice::new(chunk, 1, chunk.len()).expect("one channel of the slice's own length");
            output.extend(
                filter.process(&input, None).expect("the chunk has the size that it asked for").take_data(),
            );
        }
        self.waiting.drain(..used);
        let delay = self.delay_left.min(output.len());
        self.delay_left -= delay;
        output.drain(..delay);
        self.given += output.len() as u64;
        output
    }

    /// What the filter still holds.
    pub fn finish(mut self) -> Vec<f32> {
        let owed =
            (self.taken * u64::from(self.rates.1) / u64::from(self.rates.0)).saturating_sub(self.given);
        let mut rest = Vec::new();
        while rest.len() < owed as usize {
            rest.extend(self.push(&[0.0; 256]));
        }
        rest.truncate(owed as usize);
        rest
    }
}

/// Brings a stream to one rate, from whichever rate each piece says that it has.
pub struct Converter {
    rate: u32,
    resampler: Option<Resampler>,
}

impl Converter {
    pub fn to(rate: u32) -> Self {
        Self { rate, resampler: None }
    }

    pub fn push(&mut self, samples: &[f32], rate: u32) -> Result<Vec<f32>> {
        let resampler = match &mut self.resampler {
            Some(resampler) if resampler.input_rate() == rate => resampler,
            other => other.insert(Resampler::new(rate, self.rate)?),
        };
        Ok(resampler.push(samples))
    }

    pub fn finish(&mut self) -> Vec<f32> {
        self.resampler.take().map(Resampler::finish).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tone(rate: u32) -> Vec<f32> {
        (0..rate / 2)
            .map(|index| (index as f32 / rate as f32 * 220.0 * std::f32::consts::TAU).sin())
            .collect()
    }

    #[test]
    fn pitch_length_and_timing_survive_any_rate_and_piece_size() {
        for (rate, piece) in
            [(8_000, 7), (11_025, 1000), (16_000, 160), (22_050, 1), (44_100, 512), (48_000, 99_999)]
        {
            let mut resampler = Resampler::new(rate, 16_000).unwrap();
            let mut output: Vec<f32> =
                tone(rate).chunks(piece).flat_map(|piece| resampler.push(piece)).collect();
            output.extend(resampler.finish());
            assert!(output.len().abs_diff(8_000) <= 1, "{rate} Hz gave {} samples", output.len());
            let errors = output.iter().zip(tone(16_000)).map(|(got, wanted)| (got - wanted).abs());
            let worst = errors.take(7_500).skip(500).fold(0.0, f32::max);
            assert!(worst < 0.1, "{rate} Hz is off by {worst}");
        }
    }
}
