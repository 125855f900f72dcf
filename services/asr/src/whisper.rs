//! Recognition with a local Whisper model.

use std::{path::PathBuf, sync::Arc, time::Duration};

use anyhow::Result;
use steward_kit::{
    audio::{SPEECH_RATE, samples_in},
    hearing::{Decoding, Spelling, Vocabulary, Whisper},
    text,
};
use steward_proto::v1::Language;

use crate::{Hints, Recognised, Recogniser, Utterance, names::Names, soundalikes::Soundalikes, tidy};

/// These set the subject and the script. They hold no number and neither "on" nor "off",
/// because the model copies from a prompt when it is unsure.
const ENGLISH_PROMPT: &str =
    " Lights, brightness, temperature, timer, pause, cancel. What is it? Set a timer.";
const MANDARIN_PROMPT: &str = "以下是简体中文。灯光，亮度，空调，温度，窗帘。";
/// For a second try, when the model has written a word of the other in place of what it heard.
const MANDARIN_SCRIPT_PROMPT: &str = "以下是简体中文。";
/// A transcript that holds one of these is the prompt coming back.
const PROMPT_ECHOES: [&str; 3] = ["lights brightness temperature", "以下是简体", "灯光亮度空调"];
/// A shorter sound is filled up with silence, without which it is misheard more.
const FEWEST_SAMPLES: usize = samples_in(Duration::from_millis(2_500), SPEECH_RATE);
const MAX_TOKENS: usize = 300;
/// Far above the fastest talker.
const TOKENS_PER_SECOND: usize = 14;
/// In log-probability: how much more likely the other language must be than the configured one.
const LANGUAGE_PREFERENCE: f32 = 0.7;
/// The log-probability that the sound is in the language at all, plus the mean one of the text's
/// tokens. Words that the model invents for noise or music fall below this.
const INVENTED_BELOW: f32 = -3.3;

pub struct WhisperRecogniser {
    whisper: Whisper,
    hints: Arc<Hints>,
    names: Names,
    soundalikes: Soundalikes,
}

impl WhisperRecogniser {
    pub fn open(files: &[PathBuf]) -> Result<Self> {
        Ok(Self {
            whisper: Whisper::open(files)?,
            hints: Arc::default(),
            names: Names::default(),
            soundalikes: Soundalikes::default(),
        })
    }

    /// The prompt, the task and the wake phrase: all that comes before the request.
    fn opening<'a>(
        &self,
        audio: &Decoding<'a>,
        prompt: &str,
        language: Language,
        wake_phrase: Option<&str>,
    ) -> Result<Decoding<'a>> {
        let prompt = self.whisper.vocabulary.encode(prompt)?;
        let opening = audio.then(
            &[&[Vocabulary::PROMPT][..], &prompt[..], &[Vocabulary::START], &Vocabulary::task(language)]
                .concat(),
        )?;
        let Some(phrase) = wake_phrase else { return Ok(opening) };
        Ok(Spelling::best_fit(&opening, &self.whisper.wake_spellings(phrase)?, f32::MIN)?
            .map_or(opening, |(_, text)| text))
    }

    /// The most likely rest of `text`, and the mean log-probability of the model's own choices in it.
    fn write(
        &self,
        mut text: Decoding<'_>,
        limit: usize,
        is_wanted: &dyn Fn() -> bool,
    ) -> Result<(String, f32)> {
        let (mut tokens, mut choices) = (Vec::new(), Vec::new());
        while tokens.len() < limit && is_wanted() && !tidy::cut_loop(&mut tokens) {
            let scores = text.next_scores();
            choices.push(scores.of(scores.best()));
            if scores.best() == Vocabulary::END {
                break;
            }
            if let Some(name) = self.names.best_fit(&text)? {
                tokens.extend(name.tokens);
                text = name.text;
            } else {
                tokens.push(scores.best());
                text = text.then(&[scores.best()])?;
            }
        }
        Ok((
            self.whisper.vocabulary.decode(&tokens),
            choices.iter().sum::<f32>() / choices.len().max(1) as f32,
        ))
    }

    /// The log-probability that `opening` goes on with `words`.
    fn likelihood(&self, opening: &Decoding<'_>, words: &str) -> Result<f32> {
        let tokens = self.whisper.vocabulary.encode(words)?;
        let Some((first, rest)) = tokens.split_first() else { return Ok(0.0) };
        let text = opening.then(&tokens)?;
        let later = rest.iter().enumerate().map(|(index, token)| text.scores_after(index).of(*token));
        Ok(opening.next_scores().of(*first) + later.sum::<f32>())
    }
}

impl Recogniser for WhisperRecogniser {
    fn recognise(&mut self, utterance: &Utterance, is_wanted: &dyn Fn() -> bool) -> Result<Recognised> {
        if !Arc::ptr_eq(&self.hints, &utterance.hints) {
            self.names = Names::new(&self.whisper, &utterance.hints.names)?;
            self.soundalikes = Soundalikes::new(&utterance.hints.names);
            self.hints = utterance.hints.clone();
        }
        let mut samples = utterance.samples.clone();
        samples.resize(samples.len().max(FEWEST_SAMPLES), 0.0);
        let audio = self.whisper.hear(&samples)?;
        if !is_wanted() {
            return Ok(Recognised::default());
        }
        let kinds = audio
            .then(&[Vocabulary::START])?
            .next_among(&Vec::from_iter(Vocabulary::ENGLISH..=Vocabulary::NO_SPEECH));
        let preference =
            if utterance.language == Language::Mandarin { LANGUAGE_PREFERENCE } else { -LANGUAGE_PREFERENCE };
        let is_mandarin = kinds.of(Vocabulary::MANDARIN) + preference > kinds.of(Vocabulary::ENGLISH);
        let language = if is_mandarin { Language::Mandarin } else { Language::English };

        let limit = (utterance.samples.len() * TOKENS_PER_SECOND / SPEECH_RATE as usize).min(MAX_TOKENS);
        let text_after = |prompt| {
            let opening = self.opening(&audio, prompt, language, utterance.wake_phrase.as_deref())?;
            let (raw, confidence) = self.write(opening.clone(), limit, is_wanted)?;
            let evidence = kinds.of(Vocabulary::ENGLISH).max(kinds.of(Vocabulary::MANDARIN)) + confidence;
            let is_echo =
                PROMPT_ECHOES.iter().any(|echo| text::sound_of(&raw).contains(&text::sound_of(echo)));
            if evidence < INVENTED_BELOW || is_echo || !is_wanted() {
                return Ok(String::new());
            }
            self.soundalikes.mend(tidy::transcript(&raw), |words| self.likelihood(&opening, words))
        };
        let mut text = text_after(if is_mandarin { MANDARIN_PROMPT } else { ENGLISH_PROMPT })?;
        if MANDARIN_PROMPT.split_terminator(['，', '。']).any(|word| word == text.trim_end_matches('。')) {
            // After the wake phrase it fills in for nothing at all, and a second try would invent something else.
            text = match utterance.wake_phrase {
                Some(_) => String::new(),
                None => text_after(MANDARIN_SCRIPT_PROMPT)?,
            };
        }
        Ok(Recognised { text: tidy::with_misheard_ba_mended(text, &utterance.hints.names), language })
    }
}
