//! Cutting tokens into pieces that each say one thing. A list of devices stays with its verb.

use std::ops::Range;

use super::{
    patterns::{Patterns, Symbols},
    tokens::Token,
};

pub struct Piece {
    pub tokens: Range<usize>,
    pub is_question: bool,
}

/// Drops the quotation marks, and unless `keeps_words` all that they enclose.
pub fn unquote(tokens: &mut Vec<Token<'_>>, keeps_words: bool) {
    let mut marks_left = tokens.iter().filter(|token| token.is("QUOTE")).count();
    let mut is_quoted = false;
    tokens.retain(|token| {
        if token.is("QUOTE") {
            marks_left -= 1;
            is_quoted = !is_quoted && marks_left > 0;
        }
        !token.is("QUOTE") && (keeps_words || !is_quoted)
    });
}

impl Patterns {
    pub fn pieces(&self, tokens: &[Token<'_>]) -> Vec<Piece> {
        let mut pieces: Vec<Piece> = Vec::new();
        let (mut is_unfinished, mut is_content) = (false, false);
        for mut segment in segments(tokens) {
            let words = &tokens[segment.tokens.clone()];
            let gap = &tokens[pieces.last().map_or(0, |last| last.tokens.end)..segment.tokens.start];
            let joint = segment.tokens.start.checked_sub(1).map(|before| &tokens[before]);
            if is_content && joint.is_some_and(|joint| joint.is("JOINT") && !joint.is("PAUSE")) {
                continue;
            }
            let is_joined = !gap.is_empty() && gap.iter().all(|token| token.is("JOINT"));
            let adds_item = |last: &Piece| {
                last.is_question == segment.is_question
                    && tokens[last.tokens.end - 1]
                        .is_any(&["THING", "DEVICE", "PLACE", "WORD", "UNIT", "DET"])
                    && self.item.fits(words)
            };
            let goes_on = is_joined && (is_unfinished || pieces.last().is_some_and(adds_item));
            is_unfinished = (is_unfinished || !goes_on) && self.unfinished.fits(words);
            let content = self.content.find(&Symbols::of(words));
            is_content = content.is_some();
            if let Some(content) = content {
                segment.tokens.end = segment.tokens.start + content.verb.unwrap_or(content.tokens.end).max(1);
            }
            match pieces.last_mut().filter(|_| goes_on) {
                Some(last) => *last = Piece { tokens: last.tokens.start..segment.tokens.end, ..segment },
                None => pieces.push(segment),
            }
        }
        pieces
    }
}

/// The runs between conjunctions and punctuation. A question mark reaches back to the last comma.
fn segments(tokens: &[Token<'_>]) -> Vec<Piece> {
    let mut segments = Vec::new();
    let (mut end, mut is_question) = (tokens.len(), false);
    for (index, token) in tokens.iter().enumerate().rev() {
        if token.is_any(&["JOINT", "BREAK"]) {
            if index + 1 < end {
                segments.push(Piece { tokens: index + 1..end, is_question });
                is_question &= !token.is_any(&["PAUSE", "BREAK"]);
            }
            end = index;
        }
        is_question |= token.is("QUERY");
    }
    segments.extend((end > 0).then_some(Piece { tokens: 0..end, is_question }));
    segments.reverse();
    segments
}
