//! Whisper's input: 80 log-mel bands every 10 ms.

use std::{f32::consts::TAU, sync::Arc};

use realfft::{RealFftPlanner, RealToComplex};

pub const BANDS: usize = 80;
pub const HOP: usize = 160;
const WINDOW: usize = 400;
const HERTZ_PER_BIN: f32 = 40.0;

pub struct Spectrogram {
    fft: Arc<dyn RealToComplex<f32>>,
    window: Vec<f32>,
    /// For each band, its bins and their weights.
    bands: Vec<Vec<(usize, f32)>>,
}

impl Spectrogram {
    pub fn new() -> Self {
        // Slaney's scale: linear up to 1 kHz, which is 15 mel, and logarithmic above.
        let log_step = 6.4f32.ln() / 27.0;
        let top = 15.0 + 8f32.ln() / log_step;
        let edge = |index: usize| match top * index as f32 / (BANDS + 1) as f32 {
            mel if mel < 15.0 => mel * 200.0 / 3.0,
            mel => 1000.0 * ((mel - 15.0) * log_step).exp(),
        };
        let band = |index| {
            let (low, middle, high) = (edge(index), edge(index + 1), edge(index + 2));
            let weight = |hertz: f32| ((hertz - low) / (middle - low)).min((high - hertz) / (high - middle));
            let bins =
                (0..=WINDOW / 2).map(|bin| (bin, weight(bin as f32 * HERTZ_PER_BIN) * 2.0 / (high - low)));
            bins.filter(|(_, weight)| *weight > 0.0).collect()
        };
        Self {
            fft: RealFftPlanner::new().plan_fft_forward(WINDOW),
            window: (0..WINDOW).map(|index| 0.5 - 0.5 * (TAU * index as f32 / WINDOW as f32).cos()).collect(),
            bands: (0..BANDS).map(band).collect(),
        }
    }

    /// `frames` values for each band in turn. Past the end of `samples` is silence.
    pub fn of(&self, samples: &[f32], frames: usize) -> Vec<f32> {
        let mut levels = vec![-10.0f32; BANDS * frames];
        let (mut input, mut spectrum) = (self.fft.make_input_vec(), self.fft.make_output_vec());
        for frame in 0..frames.min(samples.len() / HOP + 2) {
            for (index, value) in input.iter_mut().enumerate() {
                let sample = (frame * HOP + index).checked_sub(WINDOW / 2).and_then(|at| samples.get(at));
                *value = sample.unwrap_or(&0.0) * self.window[index];
            }
            self.fft.process(&mut input, &mut spectrum).expect("the transform made both buffers");
            for (band, bins) in self.bands.iter().enumerate() {
                let power: f32 = bins.iter().map(|(bin, weight)| spectrum[*bin].norm_sqr() * weight).sum();
                levels[band * frames + frame] = power.max(1e-10).log10();
            }
        }
        let floor = levels.iter().copied().fold(f32::MIN, f32::max) - 8.0;
        levels.iter().map(|level| (level.max(floor) + 4.0) / 4.0).collect()
    }
}
