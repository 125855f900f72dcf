//! Leaning toward the home's names while decoding.
//!
//! A name wins where the model nearly chose it anyway. Listing names in a prompt would be simpler, but
//! a prompt holds only some fifty, and the model copies from it when unsure, numbers included.

use std::collections::HashMap;

use anyhow::Result;
use steward_kit::{
    hearing::{Decoding, Scores, Spelling, Token, Whisper},
    text,
};

/// How far a name may be behind the model's own choice, for each letter of its sound...
const ALLOWANCE_PER_LETTER: f32 = 0.4;
/// ...and at most, on one token and on all.
const TOKEN_ALLOWANCE: f32 = 4.0;
const NAME_ALLOWANCE: f32 = 6.0;
/// Names are followed from this many different first tokens.
const TRIES: usize = 3;

/// The names' spellings, as a tree of tokens.
#[derive(Default)]
pub struct Names {
    next: HashMap<Token, Names>,
    /// Set where a name ends.
    allowance: Option<f32>,
}

/// A name that fits the audio.
pub struct Fit<'a> {
    pub tokens: Vec<Token>,
    pub text: Decoding<'a>,
    margin: f32,
}

impl Names {
    pub fn new(whisper: &Whisper, names: &[String]) -> Result<Self> {
        let mut root = Self::default();
        for name in names {
            let allowance = (text::sound_of(name).len() as f32 * ALLOWANCE_PER_LETTER).min(NAME_ALLOWANCE);
            for Spelling { tokens, .. } in whisper.spellings(name)? {
                tokens
                    .into_iter()
                    .fold(&mut root, |node, token| node.next.entry(token).or_default())
                    .allowance = Some(allowance);
            }
        }
        Ok(root)
    }

    /// The name that best continues `text`.
    pub fn best_fit<'a>(&self, text: &Decoding<'a>) -> Result<Option<Fit<'a>>> {
        let scores = text.next_scores();
        let mut best: Option<Fit<'a>> = None;
        for first in self.likely_tokens(scores).into_iter().take(TRIES) {
            if best.as_ref().is_some_and(|best| best.margin >= scores.margin(first)) {
                break;
            }
            let fit = self.follow(text, first, scores.margin(first))?;
            best = [best, fit].into_iter().flatten().max_by(|a, b| a.margin.total_cmp(&b.margin));
        }
        Ok(best)
    }

    /// The longest name that starts with `token` and stays within its allowance.
    fn follow<'a>(&self, text: &Decoding<'a>, mut token: Token, mut margin: f32) -> Result<Option<Fit<'a>>> {
        let (mut node, mut text, mut tokens, mut longest) = (self, text.clone(), Vec::new(), None::<Fit<'a>>);
        while margin > -NAME_ALLOWANCE {
            node = &node.next[&token];
            tokens.push(token);
            text = text.then(&[token])?;
            let next = text.next_scores();
            let following = node.likely_tokens(next).first().map(|token| (*token, next.margin(*token)));
            if node.allowance.is_some_and(|allowance| margin > -allowance) {
                longest = Some(Fit { tokens: tokens.clone(), text: text.clone(), margin });
            }
            let Some((following, its_margin)) = following else { break };
            (token, margin) = (following, margin + its_margin);
        }
        Ok(longest)
    }

    fn likely_tokens(&self, scores: &Scores) -> Vec<Token> {
        let mut tokens: Vec<Token> =
            self.next.keys().copied().filter(|token| scores.margin(*token) > -TOKEN_ALLOWANCE).collect();
        tokens.sort_by(|a, b| scores.of(*b).total_cmp(&scores.of(*a)));
        tokens
    }
}
