//! Whisper at a cost that follows the length of the speech.
//!
//! The model was trained on 30 s of audio, and given less it repeats itself. What it misses is the
//! padding that tells it that the speech is over. So the encoder gets the speech and samples of the
//! silence after it, and the decoder is also shown the far end of a window, which is encoded once, at load.

use std::path::PathBuf;

use anyhow::{Result, bail};
use steward_proto::v1::Language;

use super::{
    decoder::{Attended, Decoder, Decoding},
    encoder::Encoder,
    vocabulary::{Token, Vocabulary},
    window::Window,
};
use crate::{
    inference::{Tensor, prelude::*},
    text,
};

const LOUDEST_SAMPLE: f32 = 0.5;

pub struct Whisper {
    encoder: Encoder,
    decoder: Decoder,
    pub vocabulary: Vocabulary,
    padding: Attended,
}

/// One way in which the model may write a phrase.
pub struct Spelling {
    pub language: Language,
    pub tokens: Vec<Token>,
}

impl Spelling {
    /// The spelling that fits best after `opening`, if its score is above `floor`, with that score and
    /// the text so far. The score sums how far each token is behind the model's own choice.
    pub fn best_fit<'a, 'b>(
        opening: &Decoding<'a>,
        spellings: impl IntoIterator<Item = &'b Self>,
        mut floor: f32,
    ) -> Result<Option<(f32, Decoding<'a>)>> {
        let first = opening.next_scores();
        let mut ranked: Vec<_> = spellings
            .into_iter()
            .filter_map(|spelling| Some((first.margin(*spelling.tokens.first()?), spelling)))
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut best = None;
        for (mut score, spelling) in ranked {
            // Most speech is turned away here, with no further pass.
            if score <= floor {
                break;
            }
            let text = opening.then(&spelling.tokens)?;
            for (index, token) in spelling.tokens[1..].iter().enumerate() {
                if score > floor {
                    score += text.scores_after(index).margin(*token);
                }
            }
            if score > floor {
                (floor, best) = (score, Some((score, text)));
            }
        }
        Ok(best)
    }
}

impl Whisper {
    /// From the files of [`crate::models::catalog::Model::recogniser`].
    pub fn open(files: &[PathBuf]) -> Result<Self> {
        let [tokenizer, encoder, decoder] = files else { bail!("Whisper has three files") };
        let (encoder, decoder) = (Encoder::open(encoder)?, Decoder::open(decoder)?);
        // The level of padding is set by the loudest sound in the window, so there has to be one.
        let buzz: Vec<f32> = (0..8_000).map(|index| (index % 100) as f32 / 500.0 - 0.1).collect();
        let Window { near, far } = Window::around(buzz.len());
        let window = encoder.encode(&buzz, &[&near[..], &far].concat())?;
        let padding = decoder.attend_to(&window.slice((.., near.len()..)).to_tensor())?;
        Ok(Self { encoder, decoder, vocabulary: Vocabulary::open(tokenizer)?, padding })
    }

    /// Takes in up to 30 s of audio at 16 kHz, ready for texts to be tried on it.
    pub fn hear(&self, samples: &[f32]) -> Result<Decoding<'_>> {
        let peak = samples.iter().fold(0.01f32, |peak, sample| peak.max(sample.abs()));
        let levelled: Vec<f32> = samples.iter().map(|sample| sample * LOUDEST_SAMPLE / peak).collect();
        let Window { near, far } = Window::around(samples.len());
        let speech = self.decoder.attend_to(&self.encoder.encode(&levelled, &near)?)?;
        let padded =
            speech.iter().zip(&self.padding).map(|(speech, padding)| pad(speech, padding, far.len()));
        Ok(self.decoder.begin(padded.collect(), &[near, far].concat(), &self.vocabulary))
    }

    /// The spellings of a wake phrase, and of its near twin: in running speech a final d sounds like a
    /// t, and the model would much rather write "Stewart" than "steward".
    pub fn wake_spellings(&self, phrase: &str) -> Result<Vec<Spelling>> {
        let mut spellings = self.spellings(phrase)?;
        if let Some(stem) =
            phrase.trim_end_matches(|last: char| !last.is_alphanumeric()).strip_suffix(['d', 'D'])
        {
            spellings.extend(self.spellings(&format!("{stem}t"))?);
        }
        Ok(spellings)
    }

    /// The likely spellings of `phrase`.
    pub fn spellings(&self, phrase: &str) -> Result<Vec<Spelling>> {
        let language = text::language_of(phrase, Language::English);
        let words: Vec<&str> =
            phrase.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|w| !w.is_empty()).collect();
        let mut texts = match language {
            Language::Mandarin => mandarin_spellings(&words.concat()),
            _ => english_spellings(&words),
        };
        texts.sort();
        texts.dedup();
        texts.iter().map(|text| Ok(Spelling { language, tokens: self.vocabulary.encode(text)? })).collect()
    }
}

fn english_spellings(words: &[&str]) -> Vec<String> {
    let lower: Vec<String> = words.iter().map(|word| word.to_lowercase()).collect();
    let capital = |word: &String| {
        word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
    };
    let title: Vec<String> = lower.iter().map(capital).collect();
    let (lower, title) = (lower.join(" "), title.join(" "));
    let sentence = capital(&lower);
    let with_comma = [&sentence, &title].map(|text| text.replacen(' ', ", ", 1));
    [words.join(" "), lower, sentence, title]
        .iter()
        .chain(&with_comma)
        .map(|text| format!(" {text}"))
        .collect()
}

fn mandarin_spellings(phrase: &str) -> Vec<String> {
    let simplified = text::simplified(phrase);
    let after_greeting = simplified
        .char_indices()
        .nth(2)
        .map(|(at, _)| format!("{},{}", &simplified[..at], &simplified[at..]));
    [phrase.to_owned(), simplified].into_iter().chain(after_greeting).collect()
}

/// For each head: the speech's steps, then the last `kept` of the padding's.
fn pad(speech: &Tensor<f32>, padding: &Tensor<f32>, kept: usize) -> Tensor<f32> {
    let (heads, steps, width) = (speech.size(1), speech.size(2), speech.size(3));
    let (speech_values, padding_values) = (speech.to_slice(), padding.to_slice());
    let mut values = Vec::with_capacity(heads * (steps + kept) * width);
    for (speech, padding) in
        speech_values.chunks(steps * width).zip(padding_values.chunks(padding.size(2) * width))
    {
        values.extend_from_slice(speech);
        values.extend_from_slice(&padding[padding.len() - kept * width..]);
    }
    Tensor::from_data(&[1, heads, steps + kept, width], values)
}
