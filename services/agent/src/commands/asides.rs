//! What people say around an order: "I'm off to bed, …" before it, and "… so I can cook" after it.

use super::{
    Situation,
    context::Context,
    home::Understood,
    inventory::ThingId,
    numbers,
    parsing::{Flag, LONGEST_PHRASE},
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
