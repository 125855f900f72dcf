//! Whether the words before a pause are all that the speaker has to say.

use steward_proto::v1::{judgement::Finish, turn_record::Route};

use super::{
    Situation,
    home::Understood,
    intent::Intent,
    numbers,
    parsing::{Class, Clause, Flag, runs},
    reading::{MAX_WORDS, Reading},
    template::Slot,
    words::{Word, words_of},
};

/// The last words that may be the beginning of a name.
const LONGEST_BEGINNING: usize = 6;
/// A direction alone is not among them: "louder" may yet be given an amount.
const DEEDS: [Class; 5] = [Class::Verb, Class::Ask, Class::Size, Class::Colour, Class::White];
/// Words with one of these point at what comes next.
const LINKS: [Flag; 5] = [Flag::To, Flag::And, Flag::Not, Flag::Fix, Flag::Besides];
const CALLED_BY_KIND: [&str; 3] = ["light", "vacuum", "lawn_mower"];

impl Situation<'_> {
    pub fn finish_of(&self, sentence: &str) -> Finish {
        let all = words_of(sentence);
        let words = self.without_wake_phrase(&all);
        let ends_in = |group| self.ending(group, words).is_some();
        let ends_in_a_link = LINKS.into_iter().any(|flag| self.ends_in_flagged(flag, words));
        let (is_dangling, is_closing) = (ends_in("dangling"), ends_in("closing"));
        if (is_dangling && !is_closing)
            || sentence.trim_end().ends_with([',', '，', '…', '-'])
            || sentence.ends_with("...")
        {
            return Finish::Unfinished;
        } else if words.len() > MAX_WORDS || ((ends_in("leading_on") || ends_in_a_link) && !is_closing) {
            return Finish::Unknown;
        } else if self.opens_a_place(words) {
            return Finish::Unfinished;
        }
        let decision = self.decide(sentence, None, None);
        let fills_a_template = || self.readings(words).first().is_some_and(|it| self.is_closed(it, words));
        let is_whole = match decision.route {
            _ if decision.unsure || decision.is_open() => false,
            Route::Home => self
                .understand_whole(words, &self.context(None))
                .map_or_else(fills_a_template, |it| self.is_whole_at_home(words, &it)),
            _ => fills_a_template(),
        };
        match () {
            () if is_whole => Finish::Whole,
            () if is_dangling => Finish::Unfinished,
            () => Finish::Unknown,
        }
    }

    fn is_closed(&self, reading: &Reading<'_>, words: &[Word]) -> bool {
        use Intent::*;
        let ends_in = |slot| reading.words(slot).is_some_and(|filled| words.ends_with(filled));
        let has_last_unit = self.ending("last_unit", words).is_some();
        let may_grow = match () {
            () if ends_in(Slot::Duration) || ends_in(Slot::Length) => !has_last_unit,
            () if ends_in(Slot::Place) => self.ends_within_a_name(words),
            () => ends_in(Slot::Label) || ends_in(Slot::Message),
        };
        let is_singled_out =
            [Slot::Label, Slot::Place, Slot::Length].into_iter().any(|slot| reading.has(slot));
        match reading.intent() {
            TellTime | TellDate | CancelAllTimers | CancelAllAlarms => true,
            StartTimer => {
                // 十分钟的计时器 may be one that runs already.
                let has_verb = reading.words(Slot::Duration).is_some_and(|length| !words.starts_with(length));
                has_last_unit
                    || (describes_first(words) && has_verb && !may_grow && !reading.has(Slot::Message))
            }
            CancelTimer | IncreaseTimer | DecreaseTimer | PauseTimer | UnpauseTimer | TimerStatus => {
                !may_grow
                    && (is_singled_out || describes_first(words) || self.ending("closing", words).is_some())
            }
            _ => false,
        }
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

    fn ends_within_a_name(&self, words: &[Word]) -> bool {
        (1..=LONGEST_BEGINNING.min(words.len())).any(|count| {
            let (before, ending) = words.split_at(words.len() - count);
            // Nothing is "in the living room fan".
            match self.ending("within", before).and(self.lexicon.places.find(ending)) {
                Some(_) => self.lexicon.places.begins(ending),
                None => self.begins_a_name(ending),
            }
        })
    }

    fn is_whole_at_home(&self, words: &[Word], understood: &Understood<'_>) -> bool {
        // "Twenty" may become "twenty-five".
        let ends_in_number = numbers::parse(&words[words.len().saturating_sub(1)..]).is_some();
        let is_whole = |clause: &Clause<'_>| {
            let asks_something = DEEDS.into_iter().any(|class| clause.get(class).is_some())
                || clause.number.is_some()
                || clause.get(Class::Level).and(clause.get(Class::Prop)).is_some()
                || clause.mention.names.iter().any(|name| name.is_errand && name.said.start > 0);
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
        // Whoever has asked for two things may ask for a third.
        !self.ends_within_a_name(words)
            && !ends_in_number
            && matches!(&understood.parts[..], [(clause, _)] if is_whole(clause))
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

    /// "The fan" and "all the lights" may yet be given a room or an exception, and "the kitchen" a device.
    fn is_pinned_down(&self, clause: &Clause<'_>, words: &[Word]) -> bool {
        let mention = &clause.mention;
        let is_own_name = |said: &[Word]| {
            self.grammar.vocabulary.value(Class::Kind, said).is_none()
                && self.lexicon.places.find(said).is_none()
        };
        let mut names = mention.names.iter().filter(|name| name.is_whole);
        let is_described =
            mention.is_named() || clause.get(Class::Prop).or(clause.get(Class::Implies)).is_some();
        let is_located = mention.is_placed() || (describes_first(words) && clause.is_question());
        (is_described && is_located)
            || names.any(|name| words.get(name.said.clone()).is_some_and(is_own_name))
            || self.is_one_of_a_kind(clause, words)
    }

    /// Whether a word for a kind stands for one device, so that no room is needed.
    fn is_one_of_a_kind(&self, clause: &Clause<'_>, words: &[Word]) -> bool {
        let is_alone = || self.pool(&clause.mention, false).len() == 1;
        if describes_first(words) {
            return clause.mention.is_named() && is_alone();
        }
        clause.mention.kind.as_ref().is_some_and(|(_, span)| {
            // A "heat pump" or the only "TV" that is followed by its value has been said in full.
            let is_said_in_full =
                span.end < words.len() && (span.len() > 1 || (clause.number.is_some() && is_alone()));
            is_said_in_full && self.lexicon.entities.spelled(&words[span.clone()]).is_some()
        })
    }
}

/// Mandarin says which one it means before the noun, and English often after it.
fn describes_first(words: &[Word]) -> bool {
    words.last().is_some_and(Word::is_han)
}
