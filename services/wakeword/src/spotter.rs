//! Telling whether some speech opens with a typed phrase. Nothing is trained: the speech model is
//! made to write the phrase, and what counts is how much it would rather have written something else.

use std::path::PathBuf;

use anyhow::Result;
use steward_kit::{
    config::Wakeword,
    hearing::{Decoding, Spelling, Vocabulary, Whisper},
    text,
};
use steward_proto::v1::Language;

use crate::foreground::foregrounds;

/// The lowest score that counts, at a sensitivity of 0 and of 1.
const STRICTEST: f32 = -1.5;
const LOOSEST: f32 = -9.5;
/// How much a score can gain by a second look.
const NEAR_MISS: f32 = 4.0;
/// The model is less sure of Mandarin, and little else fits a phrase of so many syllables.
const LONG_MANDARIN: usize = 4;
const LONG_MANDARIN_LEEWAY: f32 = 1.3;
/// A murmur over a reply fits a short word with up to -2.5, so a stop word needs a better score.
const STOP_FLOOR: f32 = -2.0;
/// "Stop" is a single token, which fits more easily still.
const ONE_TOKEN_FLOOR: f32 = -1.5;
const STOP_WORDS: [(&str, f32); 6] = [
    ("stop", ONE_TOKEN_FLOOR),
    ("be quiet", STOP_FLOOR),
    ("停", STOP_FLOOR),
    ("停止", STOP_FLOOR),
    ("别说了", STOP_FLOOR),
    ("安静", STOP_FLOOR),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Detection {
    pub phrase: String,
    pub is_stop_word: bool,
    pub score: f32,
    /// No word follows the phrase.
    pub alone: bool,
}

struct Phrase {
    text: String,
    language: Language,
    spellings: Vec<Spelling>,
    is_stop_word: bool,
    floor: f32,
    /// Its scores are divided by this.
    leeway: f32,
}

pub struct Spotter {
    whisper: Whisper,
    phrases: Vec<Phrase>,
    wake_floor: f32,
}

impl Spotter {
    pub fn open(files: &[PathBuf], settings: &Wakeword) -> Result<Self> {
        let mut whisper = Whisper::open(files)?;
        let wake_floor = STRICTEST + (LOOSEST - STRICTEST) * settings.sensitivity;
        let phrase = |text: &str, is_stop_word, floor| {
            let (language, spellings) =
                (text::language_of(text, Language::English), whisper.wake_spellings(text)?);
            let is_long = text.chars().filter(|it| text::is_han(*it)).count() >= LONG_MANDARIN;
            let leeway = if is_long { LONG_MANDARIN_LEEWAY } else { 1.0 };
            Ok(Phrase { text: text.into(), language, spellings, is_stop_word, floor, leeway })
        };
        let wake_phrases = settings.phrases.iter().map(|text| phrase(text, false, wake_floor));
        let phrases = wake_phrases
            .chain(STOP_WORDS.map(|(text, floor)| phrase(text, true, floor)))
            .collect::<Result<_>>()?;
        whisper.vocabulary.stop_encoding();
        Ok(Self { whisper, phrases, wake_floor })
    }

    /// The phrase that `samples` open with. Stop words count only `while_playing`.
    pub fn spot(&self, samples: &[f32], while_playing: bool) -> Result<Option<Detection>> {
        self.best_fit(samples, while_playing, self.wake_floor)
    }

    /// The phrase in the first of `sounds` that has one.
    pub fn spot_any(&self, sounds: &[Vec<f32>], while_playing: bool) -> Result<Option<Detection>> {
        sounds.iter().find_map(|samples| self.spot(samples, while_playing).transpose()).transpose()
    }

    /// As [`Self::spot`], with the lowest sensitivity that would have woken.
    pub fn spot_and_rate(
        &self,
        samples: &[f32],
        while_playing: bool,
    ) -> Result<(Option<Detection>, Option<f32>)> {
        let best = self.best_fit(samples, while_playing, LOOSEST)?;
        let needed = |found: &Detection| ((found.score - STRICTEST) / (LOOSEST - STRICTEST)).max(0.0);
        let needed = best.as_ref().filter(|found| !found.is_stop_word).map(needed);
        Ok((best.filter(|found| self.is_enough(found)), needed))
    }

    fn is_enough(&self, found: &Detection) -> bool {
        found.is_stop_word || found.score >= self.wake_floor
    }

    /// A stop word, or a wake phrase that scores `lowest` or more. A near miss is tried again without its background.
    fn best_fit(&self, samples: &[f32], while_playing: bool, lowest: f32) -> Result<Option<Detection>> {
        let mut best = match self.spot_in(samples, while_playing, lowest - NEAR_MISS)? {
            Some(found) if !self.is_enough(&found) => found,
            settled => return Ok(settled),
        };
        let highest = best.score + NEAR_MISS;
        for samples in foregrounds(samples) {
            if !self.is_enough(&best)
                && let Some(better) = self.spot_in(&samples, false, best.score)?
            {
                best = Detection { score: better.score.min(highest), ..better };
            }
        }
        Ok(Some(best).filter(|found| found.score >= lowest))
    }

    fn spot_in(&self, samples: &[f32], while_playing: bool, lowest: f32) -> Result<Option<Detection>> {
        let (audio, mut detections) = (self.whisper.hear(samples)?, Vec::new());
        for language in [Language::English, Language::Mandarin] {
            let listened_for =
                |phrase: &&Phrase| phrase.language == language && (while_playing || !phrase.is_stop_word);
            let mut phrases = self.phrases.iter().filter(listened_for).peekable();
            if phrases.peek().is_none() {
                continue;
            }
            let opening = audio.then(&[&[Vocabulary::START][..], &Vocabulary::task(language)].concat())?;
            for phrase in phrases {
                let lowest = if phrase.is_stop_word { phrase.floor } else { lowest };
                let mut fit = Spelling::best_fit(&opening, &phrase.spellings, lowest * phrase.leeway)?
                    .map(|(score, text)| (score / phrase.leeway, text));
                if language == Language::Mandarin
                    && fit.as_ref().is_none_or(|(score, _)| *score < phrase.floor)
                {
                    fit = self.homophone(&opening, &phrase.text)?.map(|text| (phrase.floor, text)).or(fit);
                }
                if let Some((score, text)) = fit {
                    let alone = self.ends_here(text)?;
                    // 听说 and 安静的房间 are not meant for Steward.
                    if phrase.is_stop_word && language == Language::Mandarin && !alone {
                        continue;
                    }
                    detections.push(Detection {
                        phrase: phrase.text.clone(),
                        is_stop_word: phrase.is_stop_word,
                        score,
                        alone,
                    });
                }
            }
        }
        Ok(detections
            .into_iter()
            .max_by(|a, b| b.is_stop_word.cmp(&a.is_stop_word).then(a.score.total_cmp(&b.score))))
    }

    /// The model's own text, if that is `phrase` in other characters: it writes 停 as 听.
    fn homophone<'a>(&self, opening: &Decoding<'a>, phrase: &str) -> Result<Option<Decoding<'a>>> {
        let (wanted, mut text, mut tokens) = (text::sound_of(phrase), opening.clone(), Vec::new());
        // A character takes three tokens at most.
        while tokens.len() < 3 * phrase.chars().count() {
            let token = text.next_scores().best();
            tokens.push(token);
            let written = text::sound_of(&self.whisper.vocabulary.decode(&tokens));
            if token == Vocabulary::END || !wanted.starts_with(&written) {
                break;
            }
            text = text.then(&[token])?;
            if written == wanted {
                return Ok(Some(text));
            }
        }
        Ok(None)
    }

    fn ends_here(&self, text: Decoding<'_>) -> Result<bool> {
        let next = text.next_scores().best();
        if next == Vocabulary::END {
            return Ok(true);
        }
        let written = self.whisper.vocabulary.decode(&[next]);
        let is_punctuation = !written.is_empty() && !written.chars().any(char::is_alphanumeric);
        Ok(is_punctuation && text.then(&[next])?.next_scores().best() == Vocabulary::END)
    }
}
