//! Whisper's tokens.

use std::{collections::HashMap, path::Path};

use anyhow::{Context, Result};
use rten_text::{
    Tokenizer,
    models::{Bpe, BpeOptions, char_to_byte, merge_pairs_from_lines},
    pre_tokenizers::Split,
};
use serde::Deserialize;
use steward_proto::v1::Language;

use crate::text::is_han;

pub type Token = u32;

#[derive(Deserialize)]
struct File {
    model: BytePairs,
}

#[derive(Deserialize)]
struct BytePairs {
    vocab: HashMap<String, Token>,
    merges: Vec<String>,
}

pub struct Vocabulary {
    tokenizer: Option<Tokenizer>,
    /// Of all tokens, in one piece: 50,000 small ones would keep the allocator from giving back what lies between them.
    bytes: Vec<u8>,
    ends: Vec<usize>,
    writable: Vec<Token>,
}

impl Vocabulary {
    /// The tokens that Steward uses; timestamps follow them.
    pub const SIZE: usize = 50_364;
    pub const END: Token = 50_257;
    pub const START: Token = 50_258;
    pub const ENGLISH: Token = 50_259;
    pub const MANDARIN: Token = 50_260;
    const TRANSCRIBE: Token = 50_359;
    /// Opens a prompt: text that the model takes to have come before the audio.
    pub const PROMPT: Token = 50_361;
    pub const NO_SPEECH: Token = 50_362;
    const NO_TIMESTAMPS: Token = 50_363;

    /// The library's own reader wants keys that the published file lacks.
    pub fn open(path: &Path) -> Result<Self> {
        let File { model } = serde_json::from_slice(&std::fs::read(path)?)?;
        let byte_of = char_to_byte();
        let mut bytes = vec![Vec::new(); Self::END as usize];
        for (text, token) in model.vocab.iter().filter(|(_, token)| **token < Self::END) {
            bytes[*token as usize] =
                text.chars().filter_map(|character| byte_of.get(&character).copied()).collect();
        }
        let is_ours = |character: char| {
            is_han(character)
                || matches!(character, '\0'..='ÿ' | '\u{2010}'..='\u{303f}' | '\u{ff00}'..='\u{ffef}')
        };
        // A token that is only part of a character may be part of a Chinese one.
        let is_writable = |token: &Token| {
            str::from_utf8(&bytes[*token as usize]).map_or(true, |text| text.chars().all(is_ours))
        };
        let writable = (0..Self::END).filter(is_writable).chain([Self::END]).collect();

        let merges = merge_pairs_from_lines(&model.merges);
        let options = BpeOptions {
            merges: &merges,
            vocab: Some(model.vocab.into_iter().collect()),
            ..BpeOptions::default()
        };
        let tokenizer = Tokenizer::new(Bpe::new(options)?, Default::default())
            .with_pre_tokenizer(Box::new(Split::gpt2()));
        let end_of = |end: &mut usize, token: &Vec<u8>| {
            *end += token.len();
            Some(*end)
        };
        let ends = [0].into_iter().chain(bytes.iter().scan(0, end_of)).collect();
        Ok(Self { tokenizer: Some(tokenizer), bytes: bytes.concat(), ends, writable })
    }

    /// Frees what only [`Self::encode`] needs.
    pub fn stop_encoding(&mut self) {
        self.tokenizer = None;
    }

    /// What follows [`Self::START`] to ask for a transcript in `language`.
    pub fn task(language: Language) -> [Token; 3] {
        let language = if language == Language::Mandarin { Self::MANDARIN } else { Self::ENGLISH };
        [language, Self::TRANSCRIBE, Self::NO_TIMESTAMPS]
    }

    /// The tokens of English and Chinese text, and the end.
    pub fn writable(&self) -> &[Token] {
        &self.writable
    }

    /// Only ever text tokens, whatever `text` spells.
    pub fn encode(&self, text: &str) -> Result<Vec<Token>> {
        let tokens = self
            .tokenizer
            .as_ref()
            .context("the vocabulary no longer encodes")?
            .encode(text, None)?
            .into_token_ids();
        Ok(tokens.into_iter().filter(|token| *token < Self::END).collect())
    }

    /// The text of `tokens`, less any bytes that do not add up to a character.
    pub fn decode(&self, tokens: &[Token]) -> String {
        let bounds = tokens.iter().filter_map(|token| self.ends.get(*token as usize..)?.first_chunk());
        let bytes: Vec<u8> = bounds.flat_map(|[start, end]| &self.bytes[*start..*end]).copied().collect();
        bytes.utf8_chunks().map(|chunk| chunk.valid()).collect()
    }
}
