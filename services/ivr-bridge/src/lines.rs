//! The sound of Steward's own lines. They are kept on the disk too, for when tts is down.

use std::{
    collections::HashMap,
    f32::consts::TAU,
    fmt::Write,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use anyhow::Result;
use ring::digest::{SHA256, digest};
use steward_kit::{
    audio::{self, Sound},
    bus::Turn,
    config::ivr::Line,
    synthesis,
};
use steward_proto::{
    SiteId, subjects,
    v1::{Cancel, Language},
};
use tokio::time::{sleep, timeout};
use tracing::warn;

use crate::{Desk, RATE, call};

/// What a caller must be able to hear whatever is down, the most needed first.
const STORED: [Line; 5] =
    [Line::Apology, Line::Transferring, Line::Greeting, Line::CallLater, Line::OneMoment];
const LONGEST: Duration = Duration::from_secs(180);
const RETRY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Lines(Mutex<HashMap<String, Arc<[f32]>>>);

fn site() -> Result<SiteId> {
    call::site_of("lines")
}

fn file_of(desk: &Desk, words: &str) -> PathBuf {
    let voices =
        site().ok().and_then(|site| desk.config.profile_of(&site)).map(|(_, profile)| &profile.voices);
    let hash = digest(&SHA256, format!("{words} {:?} {voices:?}", desk.config.tts).as_bytes());
    let name = hash.as_ref()[..12].iter().fold(String::new(), |mut name, byte| {
        let _ = write!(name, "{byte:02x}");
        name
    });
    desk.config.models.cache.join("telephone").join(name).with_extension("wav")
}

impl Lines {
    fn known(&self, words: &str) -> Option<Arc<[f32]>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(words).cloned()
    }

    fn remember(&self, words: &str, samples: Arc<[f32]>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(words.into(), samples);
    }

    /// Reads what an earlier start has stored.
    pub fn recall(&self, desk: &Desk) {
        for language in [Language::English, Language::Mandarin] {
            for words in STORED.map(|line| desk.phrases.line(line, language, "")) {
                if let Some(sound) =
                    audio::read(&file_of(desk, &words), LONGEST).ok().filter(|it| it.rate == RATE)
                {
                    self.remember(&words, sound.samples.into());
                }
            }
        }
    }

    /// Has tts say what is not stored yet, as soon as it can. A language that it has no voice for is passed over.
    pub async fn prepare(&self, desk: &Desk) -> Result<()> {
        let usual = desk.config.language_at(&site()?).into();
        let other = if usual == Language::English { Language::Mandarin } else { Language::English };
        let wanted =
            STORED.map(|line| (line, usual)).into_iter().chain(STORED[..2].iter().map(|line| (*line, other)));
        for (line, language) in wanted {
            let words = desk.phrases.line(line, language, "");
            let mut pause = RETRY;
            while self.known(&words).is_none() {
                match self.sound(desk, line, &words, language).await {
                    Ok(samples) => store(&file_of(desk, &words), &samples).unwrap_or_else(|error| {
                        warn!("a line for callers is kept only in memory: {error:#}")
                    }),
                    Err(_) if language == other => break,
                    Err(_) => sleep(pause).await,
                }
                pause = (2 * pause).min(10 * RETRY);
            }
        }
        Ok(())
    }

    pub async fn sound(
        &self,
        desk: &Desk,
        line: Line,
        words: &str,
        language: Language,
    ) -> Result<Arc<[f32]>> {
        if let Some(samples) = self.known(words) {
            return Ok(samples);
        }
        let (turn, patience) = (Turn::begin(site()?), Duration::from_secs_f32(desk.config.ivr.reply_s));
        let recorded = timeout(patience, synthesis::record(&desk.bus, &turn, words, language, RATE)).await;
        if recorded.is_err() {
            desk.bus.send(subjects::cancel(), &turn, Cancel::default()).await;
        }
        let samples: Arc<[f32]> = recorded??.into();
        if line != Line::ConfirmNumber {
            self.remember(words, samples.clone());
        }
        Ok(samples)
    }

    /// `line` as it is stored, with no wait for tts.
    pub fn stored(
        &self,
        desk: &Desk,
        line: Line,
        language: Language,
        or_in_the_other: bool,
    ) -> Option<Arc<[f32]>> {
        let languages = [language, Language::English, Language::Mandarin];
        languages[..if or_in_the_other { 3 } else { 1 }]
            .iter()
            .find_map(|it| self.known(&desk.phrases.line(line, *it, "")))
    }
}

fn store(path: &std::path::Path, samples: &[f32]) -> Result<()> {
    path.parent().map(std::fs::create_dir_all).transpose()?;
    let draft = path.with_added_extension(std::process::id().to_string());
    audio::write_wav(&draft, &Sound { rate: RATE, samples: samples.into() })?;
    Ok(std::fs::rename(draft, path)?)
}

/// The three rising tones by which telephone networks report a fault, for when no apology was ever stored.
pub fn fault_tones() -> Arc<[f32]> {
    let tone =
        |hertz: f32| (0..RATE / 3).map(move |index| 0.2 * (TAU * hertz * index as f32 / RATE as f32).sin());
    [950.0, 1_400.0, 1_800.0].into_iter().flat_map(tone).collect()
}
