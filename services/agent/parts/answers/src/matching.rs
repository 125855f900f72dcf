//! Choosing the question that a request means, or none.

use anyhow::{Context, Result};
use steward_kit::{inference::embedder::Embedder, text::is_han};

use crate::{
    Answer,
    index::{Index, Question, embed},
    reading::Reading,
    vectors::Vector,
};

/// By how much the best question must beat one with another answer.
const MARGIN: f32 = 0.03;
/// Of a question and its translation, the one in the request's language is to win.
const OWN_LANGUAGE_BONUS: f32 = 0.1;
/// A word with nothing this like it in the other sentence is a detail that the other lacks.
const ALIKE: f32 = 0.6;
const MAX_WORDS: usize = 24;

pub fn best(embedder: &Embedder, index: &Index, request: &str, threshold: f32) -> Result<Option<Answer>> {
    let request = Reading::of(request);
    let vector = embed(embedder, &[&request.gist])?.pop().context("the model gave no vector")?;
    let scored = index
        .questions
        .iter()
        .filter_map(|question| Some((question.vector.get()?.cosine(&vector), question)));
    let near: Vec<(f32, &Question)> = scored
        .filter(|(score, question)| *score >= threshold - MARGIN && request.may_mean(&question.reading))
        .collect();
    let rank = |(score, question): &(f32, &Question)| {
        score + if question.reading.is_mandarin() == request.is_mandarin() { OWN_LANGUAGE_BONUS } else { 0.0 }
    };
    let passing = near.iter().filter(|(score, _)| *score >= threshold);
    let Some(&(score, best)) = passing.max_by(|first, second| rank(first).total_cmp(&rank(second))) else {
        return Ok(None);
    };
    let is_rival = |(other_score, other): &(f32, &Question)| {
        other.answer != best.answer
            && other.reading.is_mandarin() == best.reading.is_mandarin()
            && *other_score > score - MARGIN
    };
    let is_sure = request.gist == best.reading.gist
        || !near.iter().any(is_rival) && !differ_in_detail(embedder, &request, &best.reading)?;
    Ok(is_sure.then(|| best.answer.clone()))
}

/// Whether one word stands in place of another, as in "the capital of France" and "the capital of Spain".
fn differ_in_detail(embedder: &Embedder, request: &Reading, question: &Reading) -> Result<bool> {
    let [ours, theirs] =
        [(request, question), (question, request)].map(|(one, other)| own_words(embedder, one, other));
    let words = Vec::from_iter(ours.iter().chain(&theirs).map(String::as_str));
    let vectors = embed(embedder, &words)?;
    let (ours, theirs) = vectors.split_at(ours.len());
    let has_detail = |one: &[Vector], other: &[Vector]| {
        one.iter().any(|word| other.iter().all(|other| word.cosine(other) < ALIKE))
    };
    let details = [has_detail(ours, theirs), has_detail(theirs, ours)];
    Ok(if question.switches() { details.contains(&true) } else { details == [true; 2] })
}

/// The words of `one` that `other` does not have.
pub fn own_words(embedder: &Embedder, one: &Reading, other: &Reading) -> Vec<String> {
    let mut words = Vec::<String>::new();
    for term in one.terms.iter().filter(|term| term.choice.is_none_or(|choice| !other.has(choice))) {
        if term.choice.is_some() || !term.text.starts_with(is_han) {
            words.extend(other.terms.iter().all(|other| other.text != term.text).then(|| term.text.clone()));
            continue;
        }
        // The tokenizer knows where Chinese words end. Characters that it leaves single belong together.
        let mut after_single = false;
        for (_, piece) in embedder.tokenizer.split(&term.text) {
            let (is_own, is_single) = (!other.gist.contains(&piece), piece.chars().count() == 1);
            match words.last_mut() {
                _ if !is_own => {}
                Some(word) if is_single && after_single => word.push_str(&piece),
                _ => words.push(piece),
            }
            after_single = is_own && is_single;
        }
    }
    words.truncate(MAX_WORDS);
    words
}
