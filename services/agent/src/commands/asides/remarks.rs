//! Whether some words only tell something, or could change the request beside them.

use crate::commands::{
    Situation, numbers,
    parsing::{Class, Flag, LONGEST_PHRASE, runs},
    words::Word,
};

/// Words that begin a further request, or change the one beside them.
const MEDDLING: [Flag; 10] = {
    use Flag::*;
    [Order, And, Not, Fix, Except, Besides, Instead, Too, Prep, To]
};

impl Situation<'_> {
    /// Whether it may give a time, a condition, a quotation or a request of its own.
    pub(super) fn may_meddle(&self, remark: &[Word]) -> bool {
        let vocabulary = &self.grammar.vocabulary;
        let is_amount = |at: usize| {
            let is_counted = !remark[at].is_han() || self.opening("measure", &remark[at + 1..]).is_some();
            is_counted && numbers::parse(&remark[at..=at]).is_some()
        };
        let is_for_later = self.holds("future", remark) && !self.holds("intention", remark);
        let length = (1..=LONGEST_PHRASE.min(remark.len()))
            .rfind(|end| !vocabulary.spelled(&remark[..*end]).is_empty());
        let first = vocabulary.spelled(&remark[..length.unwrap_or(0)]);
        // The 外 of 外卖 and the 开 of 开饭 are only halves of words.
        let is_half = length == Some(1)
            && remark[0].is_han()
            && !first.iter().any(|it| it.flags.has_any(&[Flag::And, Flag::Not, Flag::Too]))
            && !runs(remark).any(|run| {
                vocabulary.value(Class::Kind, run).is_some()
                    || self.lexicon.entities.spelled(run).is_some()
                    || (run.len() > 1 && vocabulary.gloss(run).is_some())
            });
        let opens_with = |flags: &[Flag]| first.iter().any(|it| it.flags.has_any(flags));
        let is_plain =
            opens_with(&[Flag::Filler, Flag::Felt, Flag::Link]) && !opens_with(&[Flag::Fix, Flag::Prep]);
        // "I want to read" is a reason, and "I want to open it" a request.
        let wants = opens_with(&[Flag::Please])
            && (self.opening("speaker", remark).is_none() || self.holds_order(remark));
        // With no pause, the "its" of "on its slowest speed" leads into a value.
        let is_value = !remark[0].follows_pause
            && !remark[0].is_possessive()
            && self.opening("owner", remark).is_some()
            && runs(remark).any(|run| vocabulary.value(Class::Prop, run).is_some());
        (0..remark.len()).any(is_amount)
            || is_value
            || is_for_later
            || wants
            || (opens_with(&MEDDLING) && !is_plain && !is_half)
            || self.holds("condition", remark)
            || self.ending("unfinished", remark).is_some()
    }

    /// 不玩了 and 不打了.
    pub(super) fn gives_up_a_pastime(&self, remark: &[Word]) -> bool {
        let is = |flag, at: usize| self.grammar.vocabulary.is(flag, &remark[at..=at]);
        remark.len() == 3
            && remark.iter().all(Word::is_han)
            && is(Flag::Not, 0)
            && is(Flag::Done, 2)
            && !self.holds("refusal", remark)
    }

    pub(super) fn may_take_back(&self, remark: &[Word]) -> bool {
        let is = |flag, word| self.grammar.vocabulary.is(flag, std::slice::from_ref(word));
        self.holds("refusal", remark)
            || self.holds("retraction", remark)
            || remark.windows(2).any(|pair| is(Flag::Not, &pair[0]) && is(Flag::Order, &pair[1]))
    }

    pub(super) fn holds_order(&self, words: &[Word]) -> bool {
        let mut meanings = runs(words).flat_map(|run| self.grammar.vocabulary.spelled(run));
        meanings.any(|it| it.flags.has(Flag::Order) && it.get(Class::Verb).or(it.get(Class::Dir)).is_some())
    }

    /// A name that is called, or one more device of a list, tells nothing.
    pub(super) fn is_statement(&self, remark: &[Word]) -> bool {
        let has_verb = remark[..remark.len() - 1].iter().any(Word::is_possessive);
        let is_filler = self.grammar.vocabulary.is(Flag::Filler, remark);
        // 大伟 and 小满 hold such words too.
        let may_be_name = remark.len() <= 2
            && remark[0].is_han()
            && self.ending("particle", remark).is_none()
            && !self.grammar.vocabulary.is(Flag::Wish, remark);
        // The 啊 of 儿子啊 only calls.
        let told = &remark[..remark.len() - self.ending("calling", remark).unwrap_or(0)];
        has_verb || is_filler || (self.holds("statement", told) && !may_be_name)
    }
}
