//! Speech for the tests, from Steward's own voices.

use std::{fs, time::Duration};

use anyhow::{Result, ensure};
use serde_json::Value;
use steward_kit::{
    audio::{self, SPEECH_RATE, Sound, samples_in},
    config::Config,
    models::{self, catalog::Model},
};
use steward_proto::v1::Language;
use steward_tts::Speaker;

pub struct Voice(Speaker);

impl Voice {
    /// The default English voice with its randomness turned off, so that a test hears the same every time.
    pub async fn english() -> Result<Self> {
        let mut config = offline_config()?;
        let files = models::obtain(&config.models, &Model::voice(&config.tts.voices.en[0])?).await?;
        let mut description: Value = serde_json::from_slice(&fs::read(&files[0])?)?;
        description["inference"]["noise_scale"] = 0.into();
        description["inference"]["noise_w"] = 0.into();
        let folder = tempfile::tempdir()?;
        let named = |index: usize| folder.path().join(files[index].file_name().unwrap_or_default());
        fs::write(named(0), description.to_string())?;
        std::os::unix::fs::symlink(&files[1], named(1))?;
        config.models.folder = Some(folder.path().into());
        config.tts.voices.zh.clear();
        Self::load(config).await
    }

    pub async fn mandarin() -> Result<Self> {
        let mut config = offline_config()?;
        config.tts.voices.en.clear();
        Self::load(config).await
    }

    /// Such as `kokoro/am_adam`, for the language of its name.
    pub async fn named(name: &str, speed: f32) -> Result<Self> {
        let mut config = offline_config()?;
        let (voices, own) = (&mut config.tts.voices, vec![name.to_owned()]);
        (voices.en, voices.zh) = if name.starts_with("kokoro/z") { (vec![], own) } else { (own, vec![]) };
        config.tts.speed = speed;
        Self::load(config).await
    }

    async fn load(config: Config) -> Result<Self> {
        let (speaker, losses) = Speaker::load(&config).await?;
        ensure!(losses.is_empty(), losses.join("; "));
        Ok(Self(speaker))
    }

    /// At 16 kHz, with no silence around it.
    pub async fn say(&self, words: &str) -> Result<Sound> {
        let mut sound = Sound::clone(&*self.0.say(words, Language::English).await?).resampled(SPEECH_RATE)?;
        sound
            .samples
            .truncate(sound.samples.iter().rposition(|sample| sample.abs() > 0.01).unwrap_or_default());
        Ok(sound)
    }
}

fn offline_config() -> Result<Config> {
    let mut config = Config::load(None)?;
    config.models.download = false;
    Ok(config)
}

pub fn silence(seconds: f32) -> Sound {
    Sound { rate: SPEECH_RATE, samples: vec![0.0; samples_in(Duration::from_secs_f32(seconds), SPEECH_RATE)] }
}

/// `sound` with `other` running under it, this much quieter. `other` is repeated if it is short.
pub fn over(sound: &Sound, other: &[f32], quieter_db: f32) -> Sound {
    let audible =
        |samples: &[f32]| audio::level_db(&Vec::from_iter(samples.iter().copied().filter(|it| *it != 0.0)));
    let gain = 10f32.powf((audible(&sound.samples) - audible(other) - quieter_db) / 20.0);
    let mixed = sound.samples.iter().zip(other.iter().cycle()).map(|(own, other)| own + other * gain);
    Sound { rate: sound.rate, samples: mixed.collect() }
}

/// Five seconds of white noise with its highs rolled off, the same each time.
pub fn fan_noise() -> Vec<f32> {
    let (mut random, mut level) = (fastrand::Rng::with_seed(1), 0.0);
    Vec::from_iter((0..80_000).map(|_| {
        level = 0.8 * level + random.f32() - 0.5;
        level
    }))
}

pub fn joined(sounds: &[&Sound]) -> Sound {
    Sound {
        rate: SPEECH_RATE,
        samples: sounds.iter().flat_map(|sound| sound.samples.iter().copied()).collect(),
    }
}
