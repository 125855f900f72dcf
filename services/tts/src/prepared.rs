//! Synthesising the home's usual replies ahead of time: Piper takes a tenth of a second to begin one, and Kokoro a second.

use std::{
    collections::HashMap,
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use anyhow::Result;
use steward_kit::{
    audio::{self, Sound},
    bus::Bus,
    config::Config,
    inference,
    models::{
        self,
        catalog::{Family, Model},
    },
    text,
    worker::Worker,
};
use steward_proto::{
    subjects,
    v1::{GetUsualReplies, Language},
};
use tokio::time::sleep;
use tracing::{debug, info, warn};

use crate::{
    SPEECH_RATE, Speaker, finishing, speakable,
    speaker::Said,
    voices::{self, Voice},
};

/// The home takes a moment to connect after a start, and later changes seldom.
const FIRST_LOOK: Duration = Duration::from_secs(2);
const LONGEST_PAUSE: Duration = Duration::from_secs(300);
const REQUEST_TIMEOUT: Duration = Duration::from_secs(5);
const LONGEST_REPLY: Duration = Duration::from_secs(30);
/// It marks an opening, and keeps the voice from falling at its end.
const GOES_ON: char = '，';
const LONGEST_OPENING: usize = 24;

#[derive(Clone)]
enum Kept {
    File(PathBuf),
    /// Where the cache is read-only. In 16 bits, which halves the memory.
    Samples(Arc<[i16]>),
}

#[derive(Clone, Default)]
pub struct Prepared(Arc<Mutex<HashMap<Said, Kept>>>);

impl Prepared {
    fn get(&self, said: &Said) -> Option<Arc<Sound>> {
        let kept = self.all().get(said)?.clone();
        Some(Arc::new(match kept {
            Kept::File(file) => audio::read(&file, LONGEST_REPLY).ok()?,
            Kept::Samples(samples) => {
                Sound { rate: SPEECH_RATE, samples: samples.iter().copied().map(audio::from_i16).collect() }
            }
        }))
    }

    /// The whole sentence, or its opening and all the rest.
    pub fn whole(&self, said: &Said) -> Option<Arc<Sound>> {
        self.get(said).or_else(|| {
            let (opening, rest) = self.opening_of(said)?;
            let ending = self.get(&(said.0.clone(), rest.into()))?;
            Some(Arc::new(Sound {
                rate: SPEECH_RATE,
                samples: [&opening.samples[..], &ending.samples].concat(),
            }))
        })
    }

    /// The sound of the longest opening that the sentence begins with, and the words after it.
    pub fn opening_of<'a>(&self, (voice, sentence): &'a Said) -> Option<(Arc<Sound>, &'a str)> {
        let cuts = Vec::from_iter(sentence.char_indices().take(LONGEST_OPENING));
        let (at, sound) = cuts.into_iter().rev().find_map(|(at, _)| {
            Some((at, self.get(&(voice.clone(), format!("{}{GOES_ON}", &sentence[..at])))?))
        })?;
        let (opening, rest) = sentence.split_at(at);
        let rest = match rest.strip_prefix(GOES_ON) {
            Some(after_pause) => after_pause,
            // One character is the beginning of too many words: 不 of 不客气.
            None if opening.chars().count() < 2 => return None,
            None => rest,
        };
        // Nobody pauses before 的.
        rest.starts_with(|next| text::is_han(next) && next != '的').then_some((sound, rest))
    }

    fn all(&self) -> MutexGuard<'_, HashMap<Said, Kept>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Returns at once if there is nothing to gain.
pub async fn keep_up(bus: &Bus, config: &Config, speaker: &Speaker) {
    let voice_of = |language| {
        let model = Model::voice(speaker.usual_voice(language)?).ok()?;
        let is_spoken = config.usual_languages().any(|usual| Language::from(usual) == language);
        (is_spoken && [Family::Kokoro, Family::Piper].contains(&model.family)).then_some((language, model))
    };
    let voices = Vec::from_iter([Language::Mandarin, Language::English].into_iter().filter_map(voice_of));
    let mut pause = FIRST_LOOK;
    while !voices.is_empty() {
        sleep(pause).await;
        pause = LONGEST_PAUSE.min(pause * 2);
        for (language, model) in &voices {
            let request = GetUsualReplies { language: (*language).into() };
            let Ok(usual) = bus.request(subjects::usual_replies(), request, REQUEST_TIMEOUT).await else {
                continue;
            };
            let mut texts = usual.replies;
            if model.family == Family::Kokoro && *language == Language::Mandarin {
                let openings = usual.openings.iter().map(|name| format!("{name}{GOES_ON}"));
                texts = openings.chain(texts).chain(usual.endings).collect();
            }
            if let Err(error) = prepare(config, model, *language, &texts, &speaker.prepared).await {
                warn!("the usual replies were not prepared: {error:#}");
            }
        }
    }
}

async fn prepare(
    config: &Config,
    model: &Model,
    language: Language,
    replies: &[String],
    prepared: &Prepared,
) -> Result<()> {
    let is_spoken_so = |sentence: &String| text::language_of(sentence, language) == language;
    let mut wanted = Vec::new();
    for reply in replies {
        let sentences = speakable::sentences_of(reply).filter(is_spoken_so);
        wanted.extend(sentences.map(|it| (model.name.clone(), speakable::spelled_out(&it, language))));
    }
    prepared.all().retain(|said, _| !is_spoken_so(&said.1) || wanted.contains(said));
    wanted.retain(|said| !prepared.all().contains_key(said));
    let mut voice = None;
    for said in &wanted {
        let mut hasher = DefaultHasher::new();
        (said, config.tts.speed.to_bits()).hash(&mut hasher);
        let file = config.models.cache.join(format!("replies/{:016x}.wav", hasher.finish()));
        let kept = match &mut voice {
            _ if file.is_file() => Kept::File(file),
            Some(voice) => synthesise(voice, &said.1, file).await?,
            unloaded => {
                synthesise(unloaded.insert(load(config, model, language).await?), &said.1, file).await?
            }
        };
        prepared.all().insert(said.clone(), kept);
    }
    if !wanted.is_empty() {
        info!("{} usual replies are prepared", prepared.all().len());
    }
    Ok(())
}

/// A second copy, on a thread that gives way to all others.
async fn load(config: &Config, model: &Model, language: Language) -> Result<Worker<Box<dyn Voice>>> {
    let (its_model, speed) = (model.clone(), config.tts.speed);
    let open = move |files: Vec<_>| {
        rustix::process::nice(19)?;
        inference::keep_to_one_thread();
        voices::open(&its_model, &files, language, speed, true)
    };
    models::load(&config.models, model, open).await
}

async fn synthesise(voice: &Worker<Box<dyn Voice>>, sentence: &str, file: PathBuf) -> Result<Kept> {
    let sentence = sentence.to_owned();
    let job = voice.run(move |voice, _| {
        let mut sound = Sound { rate: SPEECH_RATE, samples: Vec::new() };
        finishing::say(voice.as_mut(), &sentence, |piece| {
            sound.samples.extend(piece.samples);
            Ok(())
        })?;
        Ok(match keep(&sound, &file) {
            Ok(()) => Kept::File(file),
            Err(error) => {
                debug!("a prepared reply stays in memory: {error:#}");
                Kept::Samples(sound.samples.into_iter().map(audio::to_i16).collect())
            }
        })
    });
    job.await
}

fn keep(sound: &Sound, file: &Path) -> Result<()> {
    let draft = file.with_extension(std::process::id().to_string());
    file.parent().map(fs::create_dir_all).transpose()?;
    audio::write_wav(&draft, sound)?;
    Ok(fs::rename(draft, file)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_opens_with_the_longest_words_that_are_prepared() {
        let (prepared, said) = (Prepared::default(), |words: &str| ("voice".to_owned(), words.to_owned()));
        for (name, length) in [("不，", 1), ("客厅，", 2), ("客厅吊灯，", 4)] {
            prepared.all().insert(said(name), Kept::Samples(vec![1; length].into()));
        }
        for (sentence, wanted) in [
            ("客厅吊灯已调到百分之五。", Some((4, "已调到百分之五。"))),
            ("客厅现在二十度。", Some((2, "现在二十度。"))),
            ("客厅吊灯的颜色已调好。", None),
            ("客厅。", None),
            ("不，门关着。", Some((1, "门关着。"))),
            ("不客气。", None),
            ("现在客厅二十度。", None),
        ] {
            let sentence = said(sentence);
            assert_eq!(prepared.opening_of(&sentence).map(|(it, rest)| (it.samples.len(), rest)), wanted);
        }
        assert_eq!(prepared.whole(&said("客厅吊灯已调好。")), None);
        prepared.all().insert(said("已调好。"), Kept::Samples(vec![1; 10].into()));
        assert_eq!(prepared.whole(&said("客厅吊灯已调好。")).unwrap().samples.len(), 14);
    }
}
