//! Where a request may begin and end within a longer sentence.

use crate::commands::{
    Situation, numbers,
    parsing::{Class, Flag},
    words::Word,
};

const MOST_CUTS: usize = 4;

pub struct Cut<'w> {
    pub before: &'w [Word],
    pub request: &'w [Word],
    pub after: &'w [Word],
}

/// 换换气 and 浇浇草 say what an order is for.
pub fn is_purpose(words: &[Word]) -> bool {
    matches!(words, [verb, again, _] | [verb, again, _, _] if verb.is_han() && verb.text == again.text)
}

impl Situation<'_> {
    /// The longest request first.
    pub(super) fn cuts<'w>(&self, words: &'w [Word]) -> impl Iterator<Item = Cut<'w>> {
        let inside = || 1..words.len();
        let starts =
            [0].into_iter().chain(inside().filter(|at| self.may_start_at(words, *at)).take(MOST_CUTS));
        let may_end = |at: &usize| self.is_marked_end(&words[*at..]) || self.may_end_unmarked(words, *at);
        let ends = Vec::from_iter([words.len()].into_iter().chain(inside().filter(may_end).take(MOST_CUTS)));
        let mut spans = Vec::from_iter(starts.flat_map(|start| ends.iter().map(move |end| start..*end)));
        spans.retain(|span| (1..words.len()).contains(&span.len()));
        spans.sort_by_key(|span| std::cmp::Reverse(span.len()));
        spans.into_iter().map(|span| Cut {
            before: &words[..span.start],
            after: &words[span.end..],
            request: &words[span],
        })
    }

    fn may_start_at(&self, words: &[Word], at: usize) -> bool {
        let (before, after) = words.split_at(at);
        let vocabulary = &self.grammar.vocabulary;
        // "Light" and "lock" may be nouns.
        let is_verb = vocabulary.value(Class::Kind, &after[..1]).is_none()
            || after.get(1..2).is_some_and(|next| vocabulary.is(Flag::Det, next));
        let orders = !after[0].is_han()
            && vocabulary.is(Flag::Order, &after[..1])
            && is_verb
            // The last word of "Mum's left the gate open" orders nothing.
            && after.len() > 1
            && !after.iter().any(|it| it.follows_pause);
        // The count of 喂了两份猫粮 belongs to what was done.
        let ends_in_particle = self.ending("particle", before).is_some()
            && self.ending("unfinished", before).is_none()
            && numbers::parse(&after[..1]).is_none();
        let is_apart = after[0].follows_pause
            || self.opening("opener", after).is_some()
            || ends_in_particle
            || (orders && self.is_whole_statement(before));
        is_apart && self.opening("consequence", after).is_none()
    }

    /// "We're heading out" is over, but "I'm going to" and "we're letting the kids" lead into the verb after them.
    fn is_whole_statement(&self, remark: &[Word]) -> bool {
        let start = &remark[..remark.len() - 1];
        (self.holds("copula", start) || start.iter().take(2).any(Word::is_possessive))
            && !self.holds("embedding", remark)
            && self.ending("dangling", remark).is_none()
            && self.ending("copula", remark).is_none()
    }

    pub(super) fn is_marked_end(&self, after: &[Word]) -> bool {
        after.first().is_none_or(|it| it.follows_pause) || self.opening("reason", after).is_some()
    }

    fn may_end_unmarked(&self, words: &[Word], at: usize) -> bool {
        let (before, after) = words.split_at(at);
        // In 关灯我害怕, the first words are the subject.
        let is_order = || {
            let ends_in_verb =
                (1..=at.min(3)).any(|length| self.grammar.vocabulary.is(Flag::Order, &before[at - length..]));
            (ends_in_verb || self.holds("imperative", before))
                && !self.grammar.vocabulary.is(Flag::Please, &before[at - 1..])
        };
        // In "…, the pizza guy's coming", the remark has begun already.
        let is_within_remark = before.iter().rev().take(3).any(|it| it.follows_pause && !it.is_han());
        self.ending("closer", before).is_some()
            || (is_purpose(after) && at > 2)
            || (at > 1
                && !is_within_remark
                && (!after[0].is_han() || is_order())
                && self.ending("dangling", before).is_none()
                && (self.opening("subject", after).is_some() || after[0].is_possessive()))
    }
}
