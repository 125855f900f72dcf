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

impl<'a> Situation<'a> {
    /// The order that is left without the aside, if it is plainly one.
    pub(super) fn understand_without_aside(
        &self,
        words: &[Word],
        context: &Context<'_>,
    ) -> Option<Understood<'a>> {
        let is_reason = |at: &usize| {
            (*at + 1..=words.len().min(at + 3))
                .any(|end| self.grammar.is_reserved("reason", &words[*at..end]))
        };
        let (aside, order) = match (1..words.len()).find(is_reason) {
            Some(at) => (&words[at..], &words[..at]),
            None => Some(words.split_at((1..words.len()).find(|at| words[*at].follows_pause)?))
                .filter(|(aside, _)| self.holds("aside", aside))?,
        };
        // A time, a condition or a quotation changes what the order means.
        let has_number = aside.chunks(1).any(|word| numbers::parse(word).is_some());
        (!has_number && !self.holds("condition", aside)).then_some(())?;
        let context = Context { things: self.named_in(aside), request: "", undo: &[], ..context.clone() };
        let is_explicit = |it: &Understood<'_>| it.parts.iter().any(|(clause, _)| clause.has(Flag::Order));
        self.understand_whole(order, &context).filter(|it| it.is_clear() && it.is_order() && is_explicit(it))
    }

    /// What the longest run of words that names a device stands for.
    fn named_in(&self, words: &[Word]) -> Vec<ThingId> {
        let runs = (1..=words.len().min(LONGEST_PHRASE)).rev().flat_map(|length| words.windows(length));
        let named = |run| {
            let clause = self
                .mentions(run)
                .into_iter()
                .find(|it| it.mention.kind.is_some() || it.mention.names.iter().any(|name| name.is_whole))?;
            Some(self.targets(&clause, run, &Hints::default(), |_| true))
        };
        match runs.into_iter().find_map(named) {
            Some(Targets::These(ids)) => ids,
            _ => Vec::new(),
        }
    }
}
