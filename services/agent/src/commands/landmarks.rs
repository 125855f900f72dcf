//! A device that is pointed out by something beside it, which the home does not know: 沙发旁边的阅读灯.

use super::{
    Situation,
    context::Context,
    home::Understood,
    parsing::{Flag, runs},
    targets::Targets,
    words::Word,
};

const LONGEST_LANDMARK: usize = 4;

impl<'a> Situation<'a> {
    /// The landmark is dropped only if the home has just one device that fits the rest.
    pub(super) fn understand_without_landmark(
        &self,
        words: &[Word],
        context: &Context<'_>,
    ) -> Option<Understood<'a>> {
        use Flag::*;
        let vocabulary = &self.grammar.vocabulary;
        let (at, length) =
            (1..words.len()).find_map(|at| Some((at, self.opening("beside", &words[at..])?)))?;
        let start =
            (1..at).rfind(|end| (0..*end).any(|from| vocabulary.is(Please, &words[from..*end]))).unwrap_or(0);
        let landmark = &words[start..at];
        let is_only_a_thing = landmark.len() <= LONGEST_LANDMARK
            && !vocabulary.holds(&[Not, Except, Foreign, Order, Link, Done, And, Felt, Query], landmark)
            && !self.holds("condition", landmark)
            && !runs(landmark).any(|run| self.lexicon.places.find(run).is_some());
        is_only_a_thing.then_some(())?;
        let understood =
            self.understand_whole(&[&words[..start], &words[at + length..]].concat(), context)?;
        let [(clause, Targets::These(_))] = &understood.parts[..] else { return None };
        (!clause.mention.names.is_empty() && self.pool(&clause.mention, false).len() == 1)
            .then_some(understood)
    }
}
