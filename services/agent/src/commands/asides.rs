//! What people say around an order: "I'm off to bed, …" before it, and "… so I can cook" after it.

use super::{
    Situation,
    context::Context,
    home::Understood,
    inventory::ThingId,
    numbers,
    parsing::{Class, Flag, LONGEST_PHRASE},
    targets::{Hints, Targets},
    words::Word,
};

const MOST_CUTS: usize = 4;
const LONGEST_OPENING: usize = 4;

impl<'a> Situation<'a> {
    /// The order that is left without the aside, if it is plainly one.
    pub(super) fn understand_without_aside(
        &self,
        words: &[Word],
        context: &Context<'_>,
    ) -> Option<Understood<'a>> {
        (1..words.len()).filter_map(|at| self.cut_at(words, at)).take(MOST_CUTS).find_map(|(aside, order)| {
            // A time, a condition or a quotation changes what the order means.
            let has_number = aside.chunks(1).any(|word| numbers::parse(word).is_some());
            (!has_number && !self.holds("condition", aside) && !self.opens("consequence", order))
                .then_some(())?;
            let context = Context { things: self.named_in(aside), request: "", undo: &[], ..context.clone() };
            let understood =
                self.understand_whole(order, &context).filter(|it| it.is_clear() && it.is_order())?;
            let clauses = || understood.parts.iter().map(|(clause, _)| clause);
            // In "I'm going to the office, turn on the light", it may be the office's.
            let is_pinned = understood.has_whole_name()
                || clauses().all(|it| it.mention.is_placed() || it.mention.is_empty())
                || !runs(aside).any(|run| self.lexicon.places.find(run).is_some());
            (is_pinned && clauses().any(|it| it.has(Flag::Order))).then_some(understood)
        })
    }

    /// A complaint without the words that say how bad it is: "too dark to see what I'm doing", 热得我一身汗.
    pub(super) fn understand_complaint(
        &self,
        words: &[Word],
        context: &Context<'_>,
    ) -> Option<Understood<'a>> {
        let vocabulary = &self.grammar.vocabulary;
        let at = (1..words.len()).find(|at| {
            let complains = |start| vocabulary.is(Flag::Wish, &words[start..*at]);
            self.grammar.is_reserved("degree", &words[*at..=*at]) && (0..*at).any(complains)
        })?;
        let (complaint, result) = (&words[..at], &words[at + 1..]);
        let is_harmless = !result.is_empty()
            && !result.iter().any(|word| word.follows_pause)
            && !self.holds("no_result", result)
            && !runs(result).any(|run| self.lexicon.places.find(run).is_some())
            && !runs(result).any(|run| {
                vocabulary.spelled(run).iter().any(|it| it.get(Class::Kind).or(it.get(Class::Verb)).is_some())
            });
        is_harmless.then_some(())?;
        // 得 shows by itself that it is too much, and "to" needs a "too".
        let with_marker = Some(&words[..=at]).filter(|_| vocabulary.is(Flag::Excess, &words[at..=at]));
        let understood = self.understand_whole(with_marker.unwrap_or(complaint), context)?;
        (understood.is_clear() && understood.parts.iter().all(|(it, _)| it.has(Flag::Wish)))
            .then_some(understood)
    }

    /// The aside and the order, if one ends at `at` and the other begins.
    fn cut_at<'w>(&self, words: &'w [Word], at: usize) -> Option<(&'w [Word], &'w [Word])> {
        let ((before, after), vocabulary) = (words.split_at(at), &self.grammar.vocabulary);
        let is_paused = after[0].follows_pause;
        let asks = (1..=2.min(after.len())).any(|length| vocabulary.is(Flag::Please, &after[..length]));
        let has_particle = self.grammar.is_reserved("particle", &before[at - 1..]);
        let is_said = is_paused || (asks && has_particle);
        let is_plain = (is_said && has_particle) || self.opens("opener", after);
        if self.opens("reason", after) {
            Some((after, before))
        } else if (is_said && self.holds("aside", before))
            || (is_plain && !vocabulary.holds(&[Flag::Order], before))
        {
            Some((before, after))
        } else {
            let changes_it =
                vocabulary.holds(&[Flag::Fix, Flag::Except, Flag::Besides, Flag::Want, Flag::Please], after);
            (is_paused && self.opens("aside", after) && !changes_it).then_some((after, before))
        }
    }

    fn opens(&self, group: &str, words: &[Word]) -> bool {
        (1..=LONGEST_OPENING.min(words.len())).any(|end| self.grammar.is_reserved(group, &words[..end]))
    }

    /// What the longest run of words that names a device stands for.
    fn named_in(&self, words: &[Word]) -> Vec<ThingId> {
        let named = |run| {
            let clause = self
                .mentions(run)
                .into_iter()
                .find(|it| it.mention.kind.is_some() || it.mention.has_whole_name())?;
            Some(self.targets(&clause, run, &Hints::default(), |_| true))
        };
        match runs(words).find_map(named) {
            Some(Targets::These(ids)) => ids,
            _ => Vec::new(),
        }
    }
}

/// The longest first.
fn runs(words: &[Word]) -> impl Iterator<Item = &[Word]> {
    (1..=words.len().min(LONGEST_PHRASE)).rev().flat_map(|length| words.windows(length))
}
