//! A complaint that goes on to say how bad it is: "too dark to see what I'm doing", 热得我一身汗.

use super::{
    Situation,
    context::Context,
    home::Understood,
    parsing::{Class, Flag, runs},
    words::Word,
};

impl<'a> Situation<'a> {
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
}
