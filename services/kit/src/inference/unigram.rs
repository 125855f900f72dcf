//! SentencePiece's unigram tokenizer, which `rten-text` lacks. Text must come to it in NFKC.

use std::{borrow::Cow, ops::Range, path::Path};

use anyhow::Result;
use serde::Deserialize;

use crate::text;

const MAX_FILE_MIB: u64 = 64;
const WORD_START: char = '▁';
/// How much less likely than the rarest piece an unknown character is.
const UNKNOWN_PENALTY: f32 = 10.0;

#[derive(Deserialize)]
struct TokenizerFile<'a> {
    #[serde(borrow)]
    model: Vocabulary<'a>,
}

#[derive(Deserialize)]
struct Vocabulary<'a> {
    unk_id: u32,
    #[serde(borrow)]
    vocab: Vec<(Spelling<'a>, f32)>,
}

#[derive(Deserialize)]
struct Spelling<'a>(#[serde(borrow)] Cow<'a, str>);

struct Piece {
    /// Where in `spellings`.
    spelling: Range<u32>,
    id: u32,
    score: f32,
}

pub struct Unigram {
    spellings: String,
    /// In the order of their spellings.
    pieces: Vec<Piece>,
    unknown: (u32, f32),
}

impl Unigram {
    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(&text::read_file(path, MAX_FILE_MIB)?)
    }

    fn parse(json: &str) -> Result<Self> {
        let Vocabulary { unk_id, vocab } = serde_json::from_str::<TokenizerFile>(json)?.model;
        let (mut spellings, mut pieces) = (String::new(), Vec::with_capacity(vocab.len()));
        for (id, (Spelling(spelling), score)) in (0..).zip(vocab) {
            let start = spellings.len() as u32;
            spellings.push_str(&spelling);
            pieces.push(Piece { spelling: start..spellings.len() as u32, id, score });
        }
        pieces.sort_unstable_by_key(|piece| piece.spelling(&spellings));
        let rarest = pieces.iter().map(|piece| piece.score).fold(0.0, f32::min);
        Ok(Self { spellings, pieces, unknown: (unk_id, rarest - UNKNOWN_PENALTY) })
    }

    /// The likeliest pieces of `text`: the id and the letters of each.
    pub fn split(&self, text: &str) -> Vec<(u32, String)> {
        text.split_whitespace().flat_map(|word| self.split_word(&format!("{WORD_START}{word}"))).collect()
    }

    fn split_word(&self, word: &str) -> Vec<(u32, String)> {
        // For each byte, the best way to end there: its score, and its last piece's start and id.
        let mut best = vec![(f32::NEG_INFINITY, 0, 0); word.len() + 1];
        best[0].0 = 0.0;
        for (start, first) in word.char_indices() {
            let mut offer = |end: usize, (id, score): (u32, f32)| {
                if best[start].0 + score > best[end].0 {
                    best[end] = (best[start].0 + score, start, id);
                }
            };
            offer(start + first.len_utf8(), self.unknown);
            let mut later = &self.pieces[..];
            for (offset, last) in word[start..].char_indices() {
                let end = start + offset + last.len_utf8();
                let prefix = &word[start..end];
                later = &later[later.partition_point(|piece| piece.spelling(&self.spellings) < prefix)..];
                match later.first().map(|piece| (piece, piece.spelling(&self.spellings))) {
                    Some((piece, spelling)) if spelling == prefix => offer(end, (piece.id, piece.score)),
                    Some((_, spelling)) if spelling.starts_with(prefix) => {}
                    _ => break,
                }
            }
        }
        let (mut pieces, mut end) = (Vec::<(u32, String)>::new(), word.len());
        while end > 0 {
            let (_, start, id) = best[end];
            let letters = word[start..end].trim_start_matches(WORD_START);
            match pieces.last_mut() {
                Some((next, text)) if id == self.unknown.0 && *next == id => text.insert_str(0, letters),
                _ => pieces.push((id, letters.into())),
            }
            end = start;
        }
        pieces.reverse();
        pieces
    }
}

impl Piece {
    fn spelling<'a>(&self, spellings: &'a str) -> &'a str {
        &spellings[self.spelling.start as usize..self.spelling.end as usize]
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_likeliest_split_wins_over_the_longest_piece() {
        let json = r#"{"model": {"unk_id": 0, "vocab":
            [["<unk>", 0], ["▁", -1], ["▁ab", -9], ["▁a", -2], ["bc", -2], ["c", -1], ["灯", -3]]}}"#;
        let pieces = super::Unigram::parse(json).unwrap().split(" abc  灯xy");
        assert_eq!(
            pieces,
            [(3, "a"), (4, "bc"), (1, ""), (6, "灯"), (0, "xy")].map(|(id, s)| (id, s.into()))
        );
    }
}
