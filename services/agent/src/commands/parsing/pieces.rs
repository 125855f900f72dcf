//! All that the words from one position onwards can be: vocabulary, names, places and numbers.

use std::ops::Range;

use super::{
    Class, Flag, LONGEST_PHRASE,
    clause::Piece,
    neighbours::{Phrase, shortest_phrase},
    vocabulary::Meaning,
};
use crate::commands::{
    Situation,
    inventory::{LONGEST_NAME, Spot, ThingId},
    numbers,
    targets::ONE_AT_A_TIME,
    words::{self, Word},
};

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
    fn is_amount(&self, words: &[Word]) -> bool {
        let (number, unit) = words.split_at(words.len() - 1);
        numbers::parse(number).is_some()
            && self.grammar.vocabulary.spelled(unit).iter().any(|it| it.get(Class::Unit).is_some())
    }

    /// Whether `at` falls inside a place's name or a sign of a remark. 打开主卧的灯 holds no misheard 开足 or 我的,
    /// and 把他房间 no 把它.
    fn splits_known_phrase(&self, words: &[Word], at: usize) -> bool {
        let is_place = |said: &[Word]| {
            self.lexicon.inventory.spot(said, "").is_some()
                || self.grammar.vocabulary.value(Class::Room, said).is_some()
                || self.grammar.vocabulary.is(Flag::Foreign, said)
        };
        (at.saturating_sub(2)..at)
            .any(|start| (at + 1..=words.len().min(at + 2)).any(|end| is_place(&words[start..end])))
    }

    fn own_floor(&self) -> Option<&'a Spot> {
        let name = words::words_of(
            &self.home.floors.iter().find(|it| Some(&it.id) == self.here.map(|here| &here.floor))?.name,
        );
        Some(self.lexicon.inventory.spot(&name, "")?.0)
    }

    /// Where devices are called by their whole names, or by a Chinese word for their kind.
    pub(super) fn nouns_in(&self, words: &[Word]) -> Vec<Range<usize>> {
        let is_noun = |span: &Range<usize>| {
            let said = &words[span.clone()];
            let things = self.lexicon.inventory.spelled(&words::spelling(said));
            things.iter().any(|id| !ONE_AT_A_TIME.contains(&self.domain(*id)))
                || (said[0].is_han() && self.grammar.vocabulary.value(Class::Kind, said).is_some())
        };
        let spans_from = |start: usize| {
            let ends = start + 2..=words.len().min(start + LONGEST_PHRASE);
            ends.take_while(|end| !words[end - 1].follows_pause).map(move |end| start..end)
        };
        (0..words.len()).flat_map(spans_from).filter(is_noun).collect()
    }

    /// Whether it reads a deed or a value into part of `noun`: the 扫 of 扫地机, the 暖 of 地暖, the 百 of 百叶窗.
    fn tears(&self, edge: &Edge<'_>, start: usize, noun: &Range<usize>, words: &[Word]) -> bool {
        let is_within = noun.start <= start && edge.end <= noun.end && edge.end - start < noun.len();
        // The 锁 of 把门锁了 ends a noun, and is the verb all the same.
        let is_head = || {
            edge.end == noun.end
                && self.grammar.vocabulary.is(Flag::Order, &words[start..edge.end])
                && self.grammar.vocabulary.value(Class::Kind, &words[start..edge.end]).is_some()
        };
        let acts = |it: &Meaning| {
            let classes = [Class::Verb, Class::Dir, Class::Level, Class::Mode, Class::Colour];
            it.flags.has(Flag::Except) || classes.iter().any(|class| it.get(*class).is_some())
        };
        match edge.piece {
            Piece::Word(meaning) => is_within && acts(meaning) && !is_head(),
            Piece::Number(_) => is_within,
            _ => false,
        }
    }

    pub(super) fn edges(&self, words: &[Word], start: usize, nouns: &[Range<usize>]) -> Vec<Edge<'a>> {
        let (vocabulary, inventory) = (&self.grammar.vocabulary, &self.lexicon.inventory);
        let (mut edges, mut name_end, mut verb_end) = (Vec::new(), 0, 0);
        let whole_name = |things: &'a [ThingId]| {
            let is_errand = things.iter().all(|id| ONE_AT_A_TIME.contains(&self.domain(*id)));
            Piece::Name { things, is_errand }
        };
        for end in
            start + shortest_phrase(vocabulary, &words[start..])..=words.len().min(start + LONGEST_NAME)
        {
            let said = &words[start..end];
            let (sound, is_han) = (words::sound(said), said.iter().all(Word::is_han));
            let mut add = |piece, cost| edges.push(Edge { piece, end, cost });
            // One character sounds like too many others.
            let may_sound = !is_han || said.len() > 1;

            let spelled = if said.len() <= LONGEST_PHRASE { vocabulary.spelled(said) } else { &[] };
            let is_heard = spelled.is_empty() && is_han;
            let mut meanings = if is_heard { vocabulary.sounding(&sound) } else { spelled };
            if is_heard
                && !meanings.is_empty()
                && [start, end].iter().any(|at| self.splits_known_phrase(words, *at))
            {
                meanings = &[];
            }
            let spot = inventory.spot(said, &sound).filter(|(_, is_spelled)| *is_spelled || may_sound);
            let base_cost = match is_heard {
                // 两度 is two degrees before it is 亮度.
                true if self.is_amount(said) => OTHER_NUMBER,
                true => BY_SOUND,
                false => EXACT,
            };
            let spans_pause = said[1..].iter().any(|word| word.follows_pause);
            let is_place = spot.is_some_and(|(_, is_spelled)| is_spelled)
                || vocabulary.value(Class::Room, said).is_some();
            name_end = if is_han && is_place && !spans_pause { end } else { name_end };
            let moves = |it: &Meaning| {
                matches!(
                    it.get(Class::Verb).map(String::as_str),
                    Some("open" | "close" | "next" | "previous")
                )
            };
            verb_end = if is_han && !spans_pause && spelled.iter().any(moves) { end } else { verb_end };
            let phrase = Phrase::new(vocabulary, words, start..end, meanings);
            for meaning in meanings
                .iter()
                .filter(|it| phrase.can_mean(it) && !(spans_pause && it.flags.has(Flag::Besides)))
            {
                let cost = base_cost + reluctance(meaning, meanings) + ACROSS_PAUSE * u32::from(spans_pause);
                match (meaning.get(Class::Room), meaning.get(Class::Number)) {
                    _ if meaning.get(Class::Scope).is_some_and(|scope| scope == "floor") => {
                        self.own_floor().into_iter().for_each(|floor| add(Piece::Place(floor), cost))
                    }
                    // A floor that is called Inside knows best what is.
                    _ if is_place && meaning.get(Class::Scope).is_some_and(|scope| scope == "inside") => {}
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
            let follows_to = start > 0 && vocabulary.is(Flag::To, &words[start - 1..start]);
            let number =
                numbers::parse(said).or_else(|| numbers::without_hundred(said).filter(|_| follows_to));
            let number = number.filter(|number| number.is_finite() && !phrase.counts_nothing());
            number.into_iter().for_each(|number| add(Piece::Number(number), EXACT + 1));
            spot.into_iter().for_each(|(spot, is_spelled)| {
                add(Piece::Place(spot), if is_spelled { EXACT } else { BY_SOUND })
            });

            // A device that is called "Fan" is found as a fan, so that the speaker's own comes first.
            let is_kind = |meaning: &Meaning| meaning.values.len() == 1 && meaning.get(Class::Kind).is_some();
            let is_appliance = |id: &ThingId| {
                ["climate", "switch", "water_heater", "valve"].contains(&self.domain(*id))
                    && !self.is_a(*id, "light")
            };
            let is_common =
                |meaning: &Meaning| meaning.get(Class::Room).is_none() && !meaning.flags.has(Flag::Foreign);
            if let Some((things, is_spelled)) =
                inventory.called(said, &sound).filter(|(_, is_spelled)| *is_spelled || may_sound)
            {
                let cost = match () {
                    () if spelled.iter().any(is_kind) => PART,
                    // "The sauna" is the heater of that name before it is the room.
                    () if is_spelled
                        && spelled.is_empty()
                        && things.iter().all(is_appliance)
                        && spot.is_some() =>
                    {
                        EXACT - 1
                    }
                    () if is_spelled => EXACT + u32::from(spot.is_some() || !spelled.is_empty()),
                    () if is_han => BY_SOUND,
                    () => OTHER_NUMBER,
                };
                add(whole_name(things), cost + BY_SOUND * u32::from(spans_pause));
                name_end = if is_spelled && !spans_pause { end } else { name_end };
            }
            if let Some(gloss) = vocabulary.gloss(said) {
                let whole = inventory.called_by_gloss(gloss).filter(|_| spelled.is_empty());
                whole.into_iter().for_each(|things| add(whole_name(things), BY_SOUND + 1));
                let things = inventory.glossed(gloss);
                (!things.is_empty()).then(|| add(Piece::PartOfName(things), PART + 1));
            }
            let is_person = || {
                let called = inventory.called(said, &sound);
                called.is_some_and(|(things, _)| things.iter().all(|id| self.domain(*id) == "person"))
            };
            // The 壮壮 of 壮壮，把台灯关了 is no part of 壮壮的台灯.
            let is_called = phrase.may_be_called()
                && (nouns.iter().any(|noun| noun.start >= end)
                    || self.holds("imperative", &words[end..])
                    || (!is_han && vocabulary.holds(&[Flag::Det], &words[end..])));
            if may_sound && number.is_none() && !is_called && !(phrase.may_be_doer() && is_person()) {
                if spelled.is_empty()
                    || !spelled.iter().all(is_common)
                    || spelled.iter().all(|it| {
                        it.flags.has(Flag::Filler) || (it.flags.has(Flag::Link) && it.values.is_empty())
                    })
                {
                    inventory
                        .holding(said, &sound)
                        .into_iter()
                        .for_each(|things| add(Piece::PartOfName(things), PART));
                    inventory
                        .spot_holding(&sound)
                        .filter(|_| {
                            spot.is_none() && !(is_han && phrase.may_be_doer()) && !phrase.is_afterthought()
                        })
                        .into_iter()
                        .for_each(|it| add(Piece::Place(it), PART + 1));
                }
                inventory.choice(&sound).into_iter().for_each(|choice| add(Piece::Choice(choice), BY_SOUND));
                inventory.attribute(&sound).into_iter().for_each(|key| add(Piece::Attribute(key), PART));
            }
        }
        edges.retain(|edge| !nouns.iter().any(|noun| self.tears(edge, start, noun, words)));
        // The first word of "floor lamp", 台灯, 楼上, 拉上 or 下一个 is not passed over.
        edges.retain(|edge| match edge.piece {
            Piece::Word(it) if it.flags.has(Flag::Filler) => edge.end >= name_end.max(verb_end),
            Piece::Word(it) if it.values.is_empty() => edge.end >= verb_end,
            _ => true,
        });
        edges
    }
}

/// What makes `meaning` less likely than its phrase's other `meanings`.
fn reluctance(meaning: &Meaning, meanings: &[Meaning]) -> u32 {
    let yields_to = |other: &Meaning| {
        // In "who is home", home is a state before it is a reach.
        (meaning.get(Class::Scope).is_some() && other.get(Class::Verb).is_some())
            // "What is it set to?" asks for the target, if it has one.
            || (meaning.values.is_empty() && other.flags.has(Flag::Link) && other.get(Class::Prop).is_some())
            // "A bit too bright" wants a small step.
            || (meaning.flags.has(Flag::Excess) && other.get(Class::Size).is_some())
            // "Keep it at 20" sets it.
            || (!meaning.flags.has(Flag::Valued) && other.flags.has(Flag::Valued))
            // "The fan" is a device before it is the speed of one.
            || (meaning.get(Class::Prop).is_some() && other.get(Class::Kind).is_some())
            // "Have the robot clean" orders, if it can.
            || (meaning.get(Class::Ask).is_some() && other.flags.has(Flag::Sends))
            // 恢复 takes the last request back, if there is one.
            || (meaning.get(Class::Verb).is_some_and(|it| it == "resume")
                && other.get(Class::Verb).is_some_and(|it| it == "undo"))
            // 家里还有门没锁吗 and 风再小些 are one clause each.
            || (meaning.flags.has(Flag::And) && (other.flags.has(Flag::Link) || other.get(Class::Refer).is_some()))
    };
    let hesitates = meaning.flags.has(Flag::Fix) && meaning.flags.has(Flag::Filler);
    HESITATION * u32::from(hesitates) + u32::from(meanings.iter().any(yields_to))
}
