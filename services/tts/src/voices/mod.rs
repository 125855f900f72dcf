//! The synthesis engines.

mod espeak;
mod kokoro;
mod piper;
mod pronunciation;

use std::path::PathBuf;

use anyhow::Result;
use steward_kit::{
    audio::Sound,
    models::catalog::{Family, Model},
};
use steward_proto::v1::Language;

pub trait Voice {
    /// `sentence` is plain words and punctuation, with its figures spelled out.
    fn say(&mut self, sentence: &str, take: &mut dyn FnMut(Part) -> Result<()>) -> Result<()>;

    /// Called now and then, for a voice to give back memory that it has not used since the last time.
    fn rest(&mut self) {}
}

/// Some of a sentence's sound, or all of it.
pub struct Part {
    pub sound: Sound,
    /// The whole sentence's length in samples, and its loudest sample or a guess at that.
    pub length: usize,
    pub peak: f32,
}

impl From<Sound> for Part {
    fn from(sound: Sound) -> Self {
        let peak = sound.samples.iter().fold(0.01f32, |peak, sample| peak.max(sample.abs()));
        Self { length: sound.samples.len(), peak, sound }
    }
}

/// A large voice that `is_usual` stays in memory.
pub fn open(
    model: &Model,
    files: &[PathBuf],
    language: Language,
    speed: f32,
    is_usual: bool,
) -> Result<Box<dyn Voice>> {
    Ok(match model.family {
        Family::Piper => Box::new(piper::Piper::open(files, speed)?),
        Family::Kokoro => Box::new(kokoro::Kokoro::open(files, speed, is_usual)?),
        _ => Box::new(espeak::Espeak { language, speed }),
    })
}

/// Fails if espeak-ng, which every voice needs, cannot be run.
pub fn check_phonemiser() -> Result<()> {
    espeak::Phonemiser::new("en").phonemes("ready").map(drop)
}
