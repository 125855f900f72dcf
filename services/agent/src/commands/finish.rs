//! Whether the words before a pause are all that the speaker has to say.

use steward_proto::v1::{judgement::Finish, turn_record::Route};

use super::{
    Situation,
    home::Understood,
    intent::Intent,
    numbers,
    parsing::{Class, Clause, runs},
    reading::MAX_WORDS,
    words::{Word, words_of},
};

/// The last words that may be the beginning of a name.
const LONGEST_BEGINNING: usize = 6;
const CALLED_BY_KIND: [&str; 3] = ["light", "vacuum", "lawn_mower"];

impl Situation<'_> {
    pub fn finish_of(&self, sentence: &str) -> Finish {
        let all = words_of(sentence);
        let words = self.without_wake_phrase(&all);
        let ends_in = |group| (1..=3).any(|count| self.grammar.is_reserved(group, last(words, count)));
        if ends_in("dangling")
            || sentence.trim_end().ends_with([',', '，', '…', '-'])
            || sentence.ends_with("...")
        {
            return Finish::Unfinished;
        } else if words.len() > MAX_WORDS || (ends_in("leading_on") && !ends_in("closing")) {
            return Finish::Unknown;
        } else if self.opens_a_place(words) {
            return Finish::Unfinished;
        }
        let decision = self.decide(sentence, None, None);
        let is_closed = |intent| match intent {
            Intent::TellTime | Intent::TellDate | Intent::CancelAllTimers | Intent::CancelAllAlarms => true,
            Intent::StartTimer => ends_in("last_unit"),
            _ => false,
        };
        let is_whole = match decision.route {
            _ if decision.unsure || decision.is_open() => false,
            Route::Home => self
                .understand_whole(words, &self.context(None))
                .is_some_and(|it| self.is_whole_at_home(words, &it)),
            _ => self.readings(words).first().is_some_and(|reading| is_closed(reading.intent())),
        };
        if is_whole { Finish::Whole } else { Finish::Unknown }
    }

    /// "Turn on the lamp on" has said its "on" already, so a floor follows.
    fn opens_a_place(&self, words: &[Word]) -> bool {
        let Some(length) = self.ending("placing", words) else { return false };
        let before = &words[..words.len() - length];
        let is_order =
            |clause: &Clause<'_>| clause.get(Class::Verb).is_some() && clause.get(Class::Ask).is_none();
        self.understand_whole(before, &self.context(None)).is_some_and(|it| {
            it.parts.last().is_some_and(|(clause, _)| is_order(clause)) && self.is_whole_at_home(before, &it)
        })
    }

    fn is_whole_at_home(&self, words: &[Word], understood: &Understood<'_>) -> bool {
        let may_grow = (1..=LONGEST_BEGINNING.min(words.len())).any(|count| {
            let (before, ending) = words.split_at(words.len() - count);
            // Nothing is "in the living room fan".
            match self.ending("within", before).and(self.lexicon.places.find(ending)) {
                Some(_) => self.lexicon.places.begins(ending),
                None => self.begins_a_name(ending),
            }
        });
        // "Twenty" may become "twenty-five".
        let ends_in_number = numbers::parse(last(words, 1)).is_some();
        let is_whole = |clause: &Clause<'_>| {
            let asks_something = clause.get(Class::Verb).is_some()
                || clause.get(Class::Ask).is_some()
                || clause.number.is_some();
            // "How many windows" are what?
            let lacks_a_state = (clause.is(Class::Ask, "count") || clause.is(Class::Ask, "which"))
                && clause.get(Class::Verb).or(clause.get(Class::Prop)).is_none();
            asks_something
                && !lacks_a_state
                && !self.stops_within_a_name(clause, &understood.words)
                && !clause.is_pending
                && !clause.is_excepting
                && self.is_pinned_down(clause, &understood.words)
        };
        !may_grow && !ends_in_number && understood.parts.iter().all(|(clause, _)| is_whole(clause))
    }

    /// A single word that has a meaning is taken for itself: "off" is not the beginning of "office".
    fn begins_a_name(&self, words: &[Word]) -> bool {
        match words {
            [_] => self.grammar.vocabulary.spelled(words).is_empty() && self.lexicon.places.begins(words),
            _ => self.lexicon.entities.begins(words) || self.lexicon.places.begins(words),
        }
    }

    /// People say what sort of thing a "Reading Corner" or a "Clippy" is. A coffee maker's name says so itself.
    fn stops_within_a_name(&self, clause: &Clause<'_>, words: &[Word]) -> bool {
        let Some(name) = clause.mention.names.iter().find(|name| name.said.end == words.len()) else {
            return false;
        };
        let has_kind = runs(&words[name.said.clone()])
            .any(|run| self.grammar.vocabulary.value(Class::Kind, run).is_some());
        let is_called_by_kind = name.things.iter().any(|id| CALLED_BY_KIND.contains(&self.domain(*id)));
        !has_kind && (!name.is_whole || is_called_by_kind)
    }

    /// "The fan" and "all the lights" may yet be given a room, and "the kitchen" a device.
    fn is_pinned_down(&self, clause: &Clause<'_>, words: &[Word]) -> bool {
        let mention = &clause.mention;
        let is_own_name = |said: &[Word]| {
            self.grammar.vocabulary.value(Class::Kind, said).is_none()
                && self.lexicon.places.find(said).is_none()
        };
        let mut names = mention.names.iter().filter(|name| name.is_whole);
        let is_described = mention.is_named() || clause.get(Class::Prop).is_some();
        // A "heat pump" that is called so, and is followed by its value, has been said in full.
        let kind = mention.kind.as_ref().filter(|(_, span)| span.len() > 1 && span.end < words.len());
        let is_called_so = |said: &[Word]| !said[0].is_han() && self.lexicon.entities.spelled(said).is_some();
        kind.is_some_and(|(_, span)| is_called_so(&words[span.clone()]))
            || (mention.place.is_some() && is_described)
            || names.any(|name| words.get(name.said.clone()).is_some_and(is_own_name))
    }
}

fn last(words: &[Word], count: usize) -> &[Word] {
    &words[words.len().saturating_sub(count)..]
}
