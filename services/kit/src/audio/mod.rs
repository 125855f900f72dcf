//! Mono audio as `f32` samples, and its conversions.

mod file;
mod resample;
mod timeline;

use std::time::Duration;

pub use file::{check_writable, decode, decode_stream, endless_wav_header, read, wav_bytes, write_wav};
pub use resample::{Converter, Resampler};
use steward_proto::v1::Audio;
pub use timeline::Timeline;

/// The rate at which speech is detected and recognised.
pub const SPEECH_RATE: u32 = 16_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sound {
    pub rate: u32,
    pub samples: Vec<f32>,
}

impl Sound {
    pub fn resampled(self, rate: u32) -> anyhow::Result<Self> {
        let mut resampler = Resampler::new(self.rate, rate)?;
        let mut samples = resampler.push(&self.samples);
        samples.extend(resampler.finish());
        Ok(Self { rate, samples })
    }

    pub fn duration(&self) -> Duration {
        duration_of(self.samples.len(), self.rate)
    }
}

pub const fn samples_in(duration: Duration, rate: u32) -> usize {
    (duration.as_micros() * rate as u128 / 1_000_000) as usize
}

pub fn duration_of(samples: usize, rate: u32) -> Duration {
    Duration::from_secs_f64(samples as f64 / f64::from(rate.max(1)))
}

/// Loudness in dBFS, no lower than -100.
pub fn level_db(samples: &[f32]) -> f32 {
    let power = samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len().max(1) as f32;
    10.0 * power.max(1e-10).log10()
}

pub fn to_i16(sample: f32) -> i16 {
    (sample * 32768.0).round() as i16
}

/// `samples` as they travel on the bus.
pub fn frame(samples: &[f32], sample_rate: u32, offset: u64, starts_at: i64) -> Audio {
    Audio { sample_rate, offset, pcm: to_pcm(samples), starts_at }
}

pub fn samples_of(audio: &Audio) -> Vec<f32> {
    from_pcm(&audio.pcm)
}

/// As 16-bit little-endian samples.
pub fn to_pcm(samples: &[f32]) -> Vec<u8> {
    samples.iter().flat_map(|sample| to_i16(*sample).to_le_bytes()).collect()
}

pub fn from_pcm(pcm: &[u8]) -> Vec<f32> {
    pcm.as_chunks().0.iter().map(|bytes| from_i16(i16::from_le_bytes(*bytes))).collect()
}

pub fn from_i16(sample: i16) -> f32 {
    f32::from(sample) / 32768.0
}
