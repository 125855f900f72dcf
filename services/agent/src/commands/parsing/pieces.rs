//! All that the words from one position onwards can be: vocabulary, names, places and numbers.

use std::ops::Range;

use super::{Class, Flag, LONGEST_PHRASE, clause::Piece, vocabulary::Meaning};
use crate::commands::{
    Situation, numbers,
    words::{self, Word},
};

const LONGEST_NAME: usize = 24;

/// A piece costs as much however long it is, so the longest wins. A whole name comes before a place with a
/// kind, and that before part of a name.
const EXACT: u32 = 10;
const ROOM: u32 = 11;
const BY_SOUND: u32 = 14;
const OTHER_NUMBER: u32 = 25;
const PART: u32 = 22;
const ACROSS_PAUSE: u32 = 6;
/// "Uh" corrects only where the sentence would otherwise break with no word for it.
const HESITATION: u32 = 2;

pub struct Edge<'a> {
    pub piece: Piece<'a>,
    pub end: usize,
    pub cost: u32,
}

impl<'a> Situation<'a> {
    /// Whether its place in the sentence gives the phrase another of its `meanings`.
    fn is_ruled_out(
        &self,
        meaning: &Meaning,
        meanings: &[Meaning],
        words: &[Word],
        Range { start, end }: Range<usize>,
    ) -> bool {
        let next = words.get(end..=end).map_or(&[][..], |next| self.grammar.vocabulary.spelled(next));
        if meaning.flags.has(Flag::Det) && meaning.get(Class::Number).is_some() {
            // "A degree".
            return !next.iter().any(|it| it.get(Class::Unit).is_some());
        }
        if meaning.flags.has(Flag::Fix) && meaning.flags.has(Flag::Filler) {
            return start == 0 || next.iter().any(|it| it.flags.has_any(&[Flag::Order, Flag::Please]));
        }
        if meaning.flags.has(Flag::Fix) {
            // 不 corrects only before a pause, and otherwise negates.
            let may_negate = end == start + 1 && meanings.iter().any(|it| it.flags.has(Flag::Not));
            return may_negate && words.get(end).is_some_and(|next| !next.follows_pause);
        }
        if start == 0 || words[start].follows_pause {
            // "Is it too cold" asks.
            return meaning.flags.has(Flag::Link)
                && meaning.values.is_empty()
                && meanings.iter().any(|it| it.get(Class::Ask).is_some());
        }
        let before = self.grammar.vocabulary.spelled(&words[start - 1..start]);
        let follows = |flag| before.iter().any(|it| it.flags.has(flag) && it.values.is_empty());
        let may_be = |class| meanings.iter().any(|it| it.get(class).is_some() && !it.flags.has(Flag::Link));
        let is_kind = |meanings: &[Meaning]| meanings.iter().any(|it| it.get(Class::Kind).is_some());
        match () {
            // "The ceiling light blue" is blue, and "the lamp light blue" is not.
            () if meaning.get(Class::Colour).is_some()
                && is_kind(self.grammar.vocabulary.spelled(&words[start..=start])) =>
            {
                !follows(Flag::To) && !follows(Flag::Link) && !is_kind(before)
            }
            // "Turn on the lamp".
            () if meaning.flags.has(Flag::Prep) => follows(Flag::Order) && may_be(Class::Verb),
            // "The light", and "to cool".
            () if meaning.flags.has(Flag::Order) => {
                (follows(Flag::Det) && may_be(Class::Kind)) || (follows(Flag::To) && may_be(Class::Mode))
            }
            () => false,
        }
    }

    fn is_amount(&self, words: &[Word]) -> bool {
        let (number, unit) = words.split_at(words.len() - 1);
        numbers::parse(number).is_some()
            && self.grammar.vocabulary.spelled(unit).iter().any(|it| it.get(Class::Unit).is_some())
    }

    pub(super) fn edges(&self, words: &[Word], start: usize) -> Vec<Edge<'a>> {
        let (vocabulary, inventory) = (&self.grammar.vocabulary, &self.lexicon.inventory);
        let mut edges = Vec::new();
        for end in start + 1..=words.len().min(start + LONGEST_NAME) {
            let said = &words[start..end];
            let (sound, is_han) = (words::sound(said), said.iter().all(Word::is_han));
            let mut add = |piece, cost| edges.push(Edge { piece, end, cost });
            // One character sounds like too many others.
            let may_sound = !is_han || said.len() > 1;

            let spelled = if said.len() <= LONGEST_PHRASE { vocabulary.spelled(said) } else { &[] };
            let is_heard = spelled.is_empty() && is_han;
            let meanings = if is_heard { vocabulary.sounding(&sound) } else { spelled };
            let spot = inventory.spot(said, &sound).filter(|(_, is_spelled)| *is_spelled || may_sound);
            let base_cost = match is_heard {
                // 两度 is two degrees before it is 亮度.
                true if self.is_amount(said) => OTHER_NUMBER,
                true => BY_SOUND,
                false => EXACT,
            };
            let spans_pause = said[1..].iter().any(|word| word.follows_pause);
            for meaning in meanings.iter().filter(|it| !self.is_ruled_out(it, meanings, words, start..end)) {
                // In "who is home", home is a state before it is a reach.
                let yields = meaning.get(Class::Scope).is_some()
                    && meanings.iter().any(|it| it.get(Class::Verb).is_some());
                // "What is it set to?" asks for the target, if it has one.
                let is_vaguer = meaning.values.is_empty()
                    && meanings.iter().any(|it| it.flags.has(Flag::Link) && it.get(Class::Prop).is_some());
                let hesitates = meaning.flags.has(Flag::Fix) && meaning.flags.has(Flag::Filler);
                let cost = base_cost
                    + HESITATION * u32::from(hesitates)
                    + u32::from(yields || is_vaguer)
                    + ACROSS_PAUSE * u32::from(spans_pause);
                match (meaning.get(Class::Room), meaning.get(Class::Number)) {
                    _ if meaning.flags.has(Flag::Side) => {
                        let things = inventory.holding(&words::sound(&said[..1]));
                        things
                            .into_iter()
                            .for_each(|things| add(Piece::Name { things, is_whole: false }, PART));
                    }
                    (Some(room), _) if meaning.values.len() == 1 => {
                        spot.is_none().then(|| add(Piece::Place(inventory.room(room)), cost + ROOM - EXACT));
                    }
                    (Some(room), _) => add(Piece::PlacedWord(meaning, inventory.room(room)), PART + ROOM),
                    (_, Some(number)) => {
                        number.parse().into_iter().for_each(|it| add(Piece::Number(it), cost))
                    }
                    _ => add(Piece::Word(meaning), cost),
                }
            }
            let number = numbers::parse(said).filter(|number| number.is_finite());
            number.into_iter().for_each(|number| add(Piece::Number(number), EXACT + 1));
            spot.into_iter().for_each(|(spot, is_spelled)| {
                add(Piece::Place(spot), if is_spelled { EXACT } else { BY_SOUND })
            });

            // A device that is called "Fan" is found as a fan, so that the speaker's own comes first.
            let is_kind = |meaning: &Meaning| meaning.values.len() == 1 && meaning.get(Class::Kind).is_some();
            let is_common =
                |meaning: &Meaning| meaning.get(Class::Room).is_none() && !meaning.flags.has(Flag::Foreign);
            if let Some((things, is_spelled)) =
                inventory.called(said, &sound).filter(|(_, is_spelled)| *is_spelled || may_sound)
            {
                let cost = match () {
                    () if spelled.iter().any(is_kind) => PART,
                    () if is_spelled => EXACT + u32::from(spot.is_some() || !spelled.is_empty()),
                    () if is_han => BY_SOUND,
                    () => OTHER_NUMBER,
                };
                add(Piece::Name { things, is_whole: true }, cost);
            }
            if may_sound && number.is_none() {
                if spelled.is_empty()
                    || !spelled.iter().all(is_common)
                    || spelled.iter().all(|it| {
                        it.flags.has(Flag::Filler) || (it.flags.has(Flag::Link) && it.values.is_empty())
                    })
                {
                    inventory
                        .holding(&sound)
                        .into_iter()
                        .for_each(|things| add(Piece::Name { things, is_whole: false }, PART));
                    inventory
                        .spot_holding(&sound)
                        .filter(|_| spot.is_none())
                        .into_iter()
                        .for_each(|it| add(Piece::Place(it), PART + 1));
                }
                inventory.choice(&sound).into_iter().for_each(|choice| add(Piece::Choice(choice), BY_SOUND));
                inventory.attribute(&sound).into_iter().for_each(|key| add(Piece::Attribute(key), PART));
            }
        }
        edges
    }
}
