//! The templates that a sentence fits.

use std::{collections::HashMap, ops::Range};

use serde_json::{Value, json};

use super::{
    Situation, durations,
    grammar::Pattern,
    intent::Intent,
    numbers,
    parsing::Clause,
    phrasebook::fill,
    template::Slot,
    times_of_day,
    words::{self, Word, words_of},
};

/// No local command is longer.
pub const MAX_WORDS: usize = 64;
/// The slots that an owner's sentence can pass on.
const PASSED_ON: [(&str, Slot); 5] = [
    ("name", Slot::Name),
    ("place", Slot::Place),
    ("number", Slot::Number),
    ("duration", Slot::Duration),
    ("message", Slot::Message),
];

pub struct Reading<'a> {
    pub pattern: &'a Pattern,
    slots: Vec<(Slot, Vec<Word>)>,
    /// How many of the template's words matched only by their sound.
    misheard: usize,
}

impl Reading<'_> {
    pub fn intent(&self) -> Intent {
        self.pattern.entry.does
    }

    pub fn words(&self, slot: Slot) -> Option<&[Word]> {
        self.slots.iter().rfind(|(known, _)| *known == slot).map(|(_, words)| &words[..])
    }

    pub fn has(&self, slot: Slot) -> bool {
        self.words(slot).is_some()
    }

    pub fn begins_with(&self, slot: Slot) -> bool {
        self.slots.first().is_some_and(|(first, _)| *first == slot)
    }

    /// `template` with the words that filled its slots.
    pub fn filled(&self, template: &str) -> String {
        let values = PASSED_ON.map(|(key, slot)| (key, words::shown(self.words(slot).unwrap_or_default())));
        fill(template, &Vec::from_iter(values.iter().map(|(key, value)| (*key, value.as_str()))))
    }

    /// The arguments of an owner's `calls`.
    pub fn arguments(&self) -> Value {
        let value = |given: &Value| match (given.as_str(), self.words(Slot::Number).and_then(numbers::parse))
        {
            (Some("{number}"), Some(number)) => json_number(number),
            (Some(template), _) => self.filled(template).into(),
            (None, _) => given.clone(),
        };
        self.pattern.entry.with.iter().map(|(key, given)| (key.clone(), value(given))).collect()
    }
}

impl<'a> Situation<'a> {
    /// The owner's come first, and then those that leave the fewest words free.
    pub(super) fn readings(&self, words: &[Word]) -> Vec<Reading<'a>> {
        let mut known = HashMap::new();
        let mut fits = |slot, span: Range<usize>| {
            *known.entry((slot, span.clone())).or_insert_with(|| {
                self.fits(slot, &words[span.clone()]) && self.fits_between(slot, words, span)
            })
        };
        let mut readings = Vec::new();
        for pattern in &self.grammar.patterns {
            for captures in pattern.template.matches(words, &mut fits) {
                // No command can mean two places.
                if captures.iter().filter(|(slot, _)| *slot == Slot::Place).count() < 2 {
                    let (misheard, filled): (Vec<_>, Vec<_>) =
                        captures.into_iter().partition(|(slot, _)| *slot == Slot::Misheard);
                    let slots = filled.into_iter().map(|(slot, span)| (slot, words[span].to_vec()));
                    readings.push(Reading { pattern, slots: slots.collect(), misheard: misheard.len() });
                }
            }
        }
        let free = |it: &Reading<'_>| {
            [Slot::Item, Slot::Command, Slot::Rest, Slot::Unknown]
                .map(|slot| it.words(slot).map_or(0, <[Word]>::len))
        };
        readings.sort_by_key(|it| {
            // The 电 of 加电池 is the item's before it is a misheard 点.
            let misheard = if it.has(Slot::Item) && it.intent() != Intent::Own { it.misheard } else { 0 };
            (
                it.intent() != Intent::Own,
                it.intent() == Intent::During,
                misheard,
                free(it).iter().sum::<usize>(),
            )
        });
        readings
    }

    /// `None` if it is too long for a local command.
    pub(super) fn request_in<'w>(&self, words: &'w [Word]) -> Option<&'w [Word]> {
        Some(self.without_wake_phrase(words)).filter(|words| words.len() <= MAX_WORDS)
    }

    pub(super) fn without_wake_phrase<'w>(&self, words: &'w [Word]) -> &'w [Word] {
        let phrases = self.wake_phrases.iter().map(|phrase| words_of(phrase));
        let mut opening = phrases.filter(|phrase| {
            words.len() > phrase.len() && phrase.iter().zip(words).all(|(a, b)| a.sounds_like(b))
        });
        &words[opening.next().map_or(0, |phrase| phrase.len())..]
    }

    fn fits(&self, slot: Slot, words: &[Word]) -> bool {
        match slot {
            Slot::Name => self.lexicon.entities.find(words).is_some(),
            Slot::Place => self.lexicon.places.find(words).is_some(),
            Slot::Number => numbers::parse(words).is_some(),
            Slot::Duration | Slot::Length => durations::parse(words).is_some(),
            Slot::Clock => times_of_day::parse(words).is_some(),
            Slot::Label => self.can_be_label(words),
            Slot::Item => !self.grammar.is_reserved("pronoun", words),
            // These are looked at once the rest of the sentence has matched.
            Slot::Unknown | Slot::Message | Slot::Command | Slot::Rest | Slot::Target => true,
            list => self.grammar.value(list, words).is_some(),
        }
    }

    /// Whether the words around `span` let it fill the slot.
    fn fits_between(&self, slot: Slot, words: &[Word], span: Range<usize>) -> bool {
        match slot {
            Slot::Duration | Slot::Length => !numbers::is_cut_at(words, span.start),
            Slot::Label => !self.schedules_device(&words[span.clone()], &words[span.end..]),
            // 广播坏了 is about the radio.
            Slot::Message => {
                words[span.start].follows_pause
                    || self.ending("verb_or_noun", &words[..span.start]).is_none()
                    || self.opening("no_message", &words[span]).is_none()
            }
            _ => true,
        }
    }

    /// The ways to read the reading's `{target}`, or an empty one if it has none.
    pub(super) fn pointers(&self, reading: &Reading<'_>) -> Vec<Clause<'a>> {
        reading.words(Slot::Target).map_or_else(|| vec![Clause::default()], |words| self.mentions(words))
    }

    pub(super) fn listed(&self, reading: &Reading<'_>, slot: Slot) -> Option<&'a str> {
        self.grammar.value(slot, reading.words(slot)?)
    }
}

/// Whole numbers are written without a fraction.
pub fn json_number(number: f64) -> Value {
    if number.fract() == 0.0 { json!(number as i64) } else { json!(number) }
}
