//! What the user asked for.

use std::collections::HashSet;

use super::{
    Claims,
    patterns::{Form, Mood, Symbols},
    pieces,
    statement::Statement,
};
use crate::commands::Lexicon;

/// Of a long request, only this many bytes at each end are read: what lies between is pasted text.
const END_BYTES: usize = 400;

pub struct Request<'a> {
    pub mood: Mood,
    /// The changes that it asks for, or the deeds and states that it asks about.
    pub asks: Vec<Statement<'a>>,
    /// The unlisted words in those.
    pub words: HashSet<String>,
}

impl<'a> Request<'a> {
    pub fn read(claims: &'a Claims, text: &str, lexicon: &'a Lexicon) -> Self {
        let (head, rest) = text.split_at(text.floor_char_boundary(END_BYTES));
        let tail = &rest[rest.floor_char_boundary(rest.len().saturating_sub(END_BYTES))..];
        let mut tokens = claims.vocabulary.tokens(&[head, tail].concat(), lexicon);
        pieces::unquote(&mut tokens, true);

        let (mut moods, mut asks, mut words) = (Vec::new(), Vec::new(), HashSet::new());
        for piece in claims.patterns.pieces(&tokens) {
            let tokens = &mut tokens[piece.tokens];
            let symbols = Symbols::of(tokens);
            let mut rules = claims.patterns.requests.iter();
            let Some((mood, found)) = rules.find_map(|rule| Some((rule.mood, rule.says.find(&symbols)?)))
            else {
                moods.extend(piece.is_question.then_some(Mood::Question));
                continue;
            };
            moods.push(mood);
            if mood < Mood::Question {
                for token in tokens.iter_mut().filter(|token| token.is("WORD")) {
                    token.is_echo = true;
                    words.insert(token.text.clone());
                }
                asks.push(Statement::read(&claims.vocabulary, Form::Will, tokens, found.verb, mood));
            }
        }
        let mood = match moods.iter().min() {
            Some(Mood::Change) => Mood::Change,
            _ if moods.contains(&Mood::Fiction) => Mood::Fiction,
            first => first.copied().unwrap_or(Mood::Remark),
        };
        Self { mood, asks, words }
    }

    pub fn asks_to(&self, acts: &[&str]) -> bool {
        self.mood == Mood::Change && self.asks.iter().any(|ask| super::overlap(&ask.acts, acts))
    }
}
