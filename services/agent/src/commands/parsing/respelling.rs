//! A misheard English word, put right from the words that the home's names have. Chinese is matched by sound anyway.

use super::LONGEST_PHRASE;
use crate::commands::{Situation, numbers, words::Word};

const SHORTEST: usize = 3;
/// Of the letters, between two words that sound alike.
const LEAST_LIKENESS: f64 = 0.35;
/// From this length, one wrong letter leaves a word recognisable.
const LONG: usize = 6;

impl Situation<'_> {
    /// `None` if no word is both unknown and like exactly one known word.
    pub(in crate::commands) fn respelled(&self, words: &[Word]) -> Option<Vec<Word>> {
        let vocabulary = &self.grammar.vocabulary;
        let known = &self.lexicon.inventory.spellings;
        let is_in_phrase = |at: usize| {
            let mut starts = at.saturating_sub(LONGEST_PHRASE - 1)..=at;
            starts.any(|start| {
                (at + 1..=words.len().min(start + LONGEST_PHRASE))
                    .any(|end| !vocabulary.spelled(&words[start..end]).is_empty())
            })
        };
        let mut respelled = words.to_vec();
        for (at, word) in words.iter().enumerate() {
            let is_plain =
                word.text.len() >= SHORTEST && word.text.bytes().all(|byte| byte.is_ascii_lowercase());
            if !is_plain
                || known.contains_key(&word.text)
                || numbers::parse(&words[at..=at]).is_some()
                || is_in_phrase(at)
            {
                continue;
            }
            let sound = skeleton(&word.text);
            let is_like = |(other, other_sound): &(&String, &String)| {
                let is_near = || {
                    other.len().abs_diff(word.text.len()) < 2
                        && strsim::damerau_levenshtein(other, &word.text) == 1
                };
                match **other_sound == sound {
                    true => strsim::normalized_levenshtein(other, &word.text) >= LEAST_LIKENESS,
                    false => {
                        other.len().max(word.text.len()) >= LONG
                            && other_sound.get(..1) == sound.get(..1)
                            && is_near()
                    }
                }
            };
            let mut alike = Vec::from_iter(
                known
                    .iter()
                    .filter(is_like)
                    .map(|(other, _)| (strsim::levenshtein(other, &word.text), other)),
            );
            alike.sort();
            if let [(best, text), rest @ ..] = &alike[..]
                && rest
                    .first()
                    .is_none_or(|(next, other)| next > best || other.strip_suffix('s') == Some(text))
            {
                respelled[at] = Word { text: text.to_string(), sound: text.to_string(), ..word.clone() };
            }
        }
        (respelled != words).then_some(respelled)
    }
}

/// The consonants as they are spoken, with one mark for each run of vowels but a silent last one.
pub fn skeleton(word: &str) -> String {
    const SPELLINGS: [(&str, &str); 17] = [
        ("ght", "t"),
        ("ph", "f"),
        ("tch", "j"),
        ("ch", "j"),
        ("ck", "k"),
        ("wr", "r"),
        ("kn", "n"),
        ("wh", "w"),
        ("mb", "mp"),
        ("ce", "se"),
        ("ci", "si"),
        ("cy", "si"),
        ("c", "k"),
        ("q", "k"),
        ("x", "ks"),
        ("z", "s"),
        ("y", "i"),
    ];
    let spoken = SPELLINGS.iter().fold(word.to_owned(), |word, (from, to)| word.replace(from, to));
    let spoken = spoken.strip_suffix('e').filter(|stem| stem.len() > 2).unwrap_or(&spoken);
    let mut letters =
        Vec::from_iter(spoken.chars().map(|letter| if "aeiou".contains(letter) { 'a' } else { letter }));
    letters.dedup();
    letters.into_iter().collect()
}
