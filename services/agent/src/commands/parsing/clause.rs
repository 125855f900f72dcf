//! One request within a sentence: what its words say, in whatever order they came.

use std::ops::Range;

use super::{
    mention::{Mention, Name, agree},
    vocabulary::{Class, Flag, Flags, Meaning},
};
use crate::commands::inventory::{Spot, ThingId};

const CLAUSE_CLASSES: usize = Class::Number as usize;
/// The tags that say what to do, and those that say to what value.
const DEED: [Class; 4] = [Class::Verb, Class::Prop, Class::Ask, Class::Implies];
const VALUE: [Class; 7] =
    [Class::Dir, Class::Size, Class::Unit, Class::Level, Class::Colour, Class::White, Class::Mode];
const MANNER: [Flag; 10] = {
    use Flag::*;
    [Please, Order, Want, Link, Done, Not, To, By, Wish, Query]
};

/// What some words of the sentence can be.
#[derive(Clone, Debug)]
pub enum Piece<'a> {
    Word(&'a Meaning),
    /// "The front door": a kind that says where it is.
    PlacedWord(&'a Meaning, &'a Spot),
    Number(f64),
    Name {
        things: &'a [ThingId],
        /// A scene's or a script's, which is an order in itself.
        is_errand: bool,
    },
    PartOfName(&'a [ThingId]),
    Place(&'a Spot),
    /// The sound of one of some device's options.
    Choice(&'a String),
    Attribute(&'a String),
}

#[derive(Clone, Debug, Default)]
pub struct Clause<'a> {
    values: [Option<&'a String>; CLAUSE_CLASSES],
    pub flags: Flags,
    pub number: Option<f64>,
    pub choice: Option<&'a String>,
    pub attribute: Option<&'a String>,
    pub mention: Mention<'a>,
    pub excepted: Vec<Mention<'a>>,
    /// The words that come now are the last exception's.
    pub is_excepting: bool,
    /// A preposition waits for its noun.
    pub is_pending: bool,
    /// Its "all" sums up a list, or the lights at hand: 窗帘和空调都关了, 灯全关.
    pub sums_up: bool,
    is_after_number: bool,
    is_after_negation: bool,
    /// A negation came after the verb and its target.
    is_taken_back: bool,
    /// The verb came after its noun, as in 灯关了, so the next name is another clause's.
    is_verb_last: bool,
    opens_with_order: bool,
    /// It has an "is" or the like, and not only a word for a state.
    has_copula: bool,
}

impl<'a> Clause<'a> {
    /// What `other` does, to something else.
    pub fn pointing(other: &Self, mention: Mention<'a>) -> Self {
        Self { mention, ..other.clone() }
    }

    pub fn get(&self, class: Class) -> Option<&'a str> {
        self.values.get(class as usize)?.map(String::as_str)
    }

    pub fn is(&self, class: Class, value: &str) -> bool {
        self.get(class) == Some(value)
    }

    pub fn has(&self, flag: Flag) -> bool {
        self.flags.has(flag)
    }

    pub fn mark(&mut self, flag: Flag) {
        self.flags = self.flags.with(Flags::of(&[flag]));
    }

    pub fn unmark(&mut self, flag: Flag) {
        self.flags = self.flags.without(flag);
    }

    pub fn borrow(&mut self, class: Class, other: &Self) {
        self.values[class as usize] = self.values[class as usize].or(other.values[class as usize]);
    }

    pub fn forget(&mut self, class: Class) {
        self.values[class as usize] = None;
    }

    pub fn has_value(&self) -> bool {
        self.number.is_some()
            || self.choice.is_some()
            || VALUE
                .iter()
                .any(|class| ![Class::Size, Class::Unit].contains(class) && self.get(*class).is_some())
    }

    /// Whether it says what to do or to tell.
    pub fn has_deed(&self) -> bool {
        self.has_value() || self.get(Class::Verb).is_some() || self.is_question()
    }

    pub fn is_blank(&self) -> bool {
        let chooses = self.get(Class::Prop).or(self.get(Class::Pick)).is_some();
        !self.has_deed() && !self.has_target() && !chooses && !self.flags.has_any(&[Flag::Not, Flag::All])
    }

    pub fn has_target(&self) -> bool {
        !self.mention.is_empty() || !self.excepted.is_empty() || self.get(Class::Refer).is_some()
    }

    pub fn is_question(&self) -> bool {
        let is_request = self.has(Flag::Please) && !self.has(Flag::Link) && !self.has(Flag::Done);
        self.get(Class::Ask).is_some() || (self.has(Flag::Query) && !is_request)
    }

    /// Whether it orders or asks, rather than tells: "the light is on" and 灯关了 do not.
    pub fn is_request(&self) -> bool {
        let has = |flag| self.has(flag);
        let is_felt_indoors = (has(Flag::Felt) && self.mention.is_placed()) || has(Flag::Link);
        let is_wish = has(Flag::Wish)
            && (!has(Flag::Indoors) || is_felt_indoors)
            && (!has(Flag::Plain) || has(Flag::Excess));
        match () {
            () if has(Flag::Valued) && !self.has_value() => false,
            // 主卧二十八度呢.
            () if has(Flag::About) && !has(Flag::And) && self.number.is_some() => false,
            // 今天好热 is about the weather.
            () if has(Flag::Wish) && has(Flag::Dated) && !self.mention.is_placed() => false,
            () if self.flags.has_any(&[Flag::Wish, Flag::Felt, Flag::Excess]) => {
                is_wish && !self.is_question()
            }
            () if self.is_question() => self.has_deed() && !has(Flag::Not),
            // "Set the hoover going", "curtains closed, please".
            () if self.has_only_participle() && (self.opens_with_order || has(Flag::Please)) => {
                matches!(self.get(Class::Verb), Some("on" | "close" | "lock" | "start")) && !has(Flag::Doing)
            }
            () if has(Flag::Link) && !has(Flag::Want) => false,
            // 除了卧室，别的灯都关了.
            () if has(Flag::Done) && !self.excepted.is_empty() => true,
            () if self.may_be_report() => {
                matches!(self.get(Class::Verb), Some("shut" | "off" | "close" | "stop" | "lock"))
                    && !self.has_value()
            }
            () if (has(Flag::Done) && !has(Flag::Not)) || has(Flag::Doing) => has(Flag::Please),
            () => true,
        }
    }

    /// Whether it names a state, such as "locked", with no word that tells or wants it.
    pub fn has_only_participle(&self) -> bool {
        self.has(Flag::Link)
            && !self.has_copula
            && !self.flags.has_any(&[Flag::Want, Flag::Done, Flag::Borrowed, Flag::Mass])
    }

    /// The 's of "the telly's on".
    pub fn mark_copula(&mut self) {
        self.mark(Flag::Link);
        self.has_copula = true;
    }

    /// `None` if the piece cannot belong to this clause.
    pub fn take(&mut self, piece: &Piece<'a>, said: Range<usize>) -> Option<()> {
        // In 开射灯，不要开灯带, the 不要 opens a clause.
        let is_bare = matches!(piece, Piece::Word(it) if it.values.is_empty());
        (!self.is_taken_back || is_bare).then_some(())?;
        self.is_after_negation = matches!(piece, Piece::Word(it) if it.flags.has(Flag::Not));
        self.is_taken_back |= self.is_after_negation
            && self.has(Flag::Order)
            && self.get(Class::Verb).is_some()
            && self.has_target();
        let was_after_number = std::mem::take(&mut self.is_after_number);
        match *piece {
            Piece::Word(meaning) => return self.take_word(meaning, said, was_after_number),
            Piece::PlacedWord(meaning, spot) => {
                agree(&mut self.open_mention().place, spot)?;
                return self.take_word(meaning, said, false);
            }
            // 二十五度五.
            Piece::Number(5.0)
                if self.is(Class::Unit, "degrees") && self.number.is_some_and(|it| it > 10.0) =>
            {
                self.number = Some(self.number? + 0.5)
            }
            Piece::Number(number) => {
                self.number.is_none().then_some(())?;
                (self.number, self.is_after_number, self.is_excepting) = (Some(number), true, false);
                return Some(());
            }
            Piece::Choice(choice) => agree(&mut self.choice, choice)?,
            Piece::Attribute(attribute) => agree(&mut self.attribute, attribute)?,
            // "Make it 68 upstairs."
            Piece::Place(spot) if self.opens_with_bare_number() && self.is(Class::Refer, "it") => {
                self.mention.take_place(spot)?
            }
            // The number of "two fans" and of 二楼 is no level.
            _ if self.opens_with_bare_number() => return None,
            // What follows 二楼的灯都关掉 does not narrow it.
            Piece::Place(_) | Piece::PartOfName(_) if self.is_complete_for_all() => return None,
            Piece::PartOfName(_) if self.is_verb_last && self.has(Flag::Done) && !self.is_excepting => {
                return None;
            }
            Piece::Place(spot) => {
                // In 除了灯带客厅的灯都打开, the place is that of the rest.
                let is_over = self.mention.is_empty() && !self.is_pending && !self.open_mention().is_empty();
                self.is_excepting &= !is_over;
                self.open_mention().take_place(spot)?
            }
            Piece::Name { is_errand: false, .. }
                if self.is_verb_last && !self.is_excepting && !self.is_pending =>
            {
                return None;
            }
            Piece::Name { things, is_errand } => {
                self.open_mention().take_name(Name { things, is_whole: true, is_errand, said })?
            }
            Piece::PartOfName(things) => {
                self.open_mention().take_name(Name { things, is_whole: false, is_errand: false, said })?
            }
        }
        self.is_pending = false;
        Some(())
    }

    fn is_complete_for_all(&self) -> bool {
        self.is_verb_last && self.has(Flag::Every) && self.mention.is_placed() && !self.is_excepting
    }

    fn opens_with_bare_number(&self) -> bool {
        let is_marked = [Class::Unit, Class::Prop, Class::Dir].iter().any(|class| self.get(*class).is_some());
        self.number.is_some()
            && self.mention.is_empty()
            && !is_marked
            && !self.flags.has_any(&[Flag::To, Flag::At, Flag::Fix, Flag::Want])
    }

    /// Whether a preposition or an article waits in vain, as in "but the back one" with "back" passed over.
    pub fn lacks_noun(&self) -> bool {
        let says_nothing = !self.has_target() && !self.has_deed() && self.values.iter().all(Option::is_none);
        self.is_pending || (self.mention.flags.has(Flag::Det) && says_nothing && !self.has(Flag::All))
    }

    /// Whether its negation may be of words yet to come: "don't go …", 厨房灯不要….
    pub fn negates_what_follows(&self) -> bool {
        self.is_after_negation || (self.has(Flag::Not) && !self.has_target())
    }

    /// Whether it goes on with a list that `last` negates before any verb: 别把台灯和风扇打开.
    pub fn extends_negated_list(&self, last: &Self) -> bool {
        let is_open = last.has(Flag::Not) && !last.is_after_negation && last.has_target() && !last.has_deed();
        let is_listed = self.flags.has_any(&[Flag::And, Flag::All]) || !self.has_deed();
        is_open && is_listed && self.has_target() && !self.opens_with_order && !self.has(Flag::Contrast)
    }

    pub fn says_verb_last(&self) -> bool {
        self.is_verb_last && !self.has_value()
    }

    /// Whether a clause before it can share its verb: "… and the fan off", but not "…, turn off the fan".
    /// The "put" of "put the fan off" and the 把 of 把水泵关了 show where theirs begins.
    pub fn lends_verb_back(&self) -> bool {
        (self.is_verb_last && !self.opens_with_order)
            || !self.mention.is_named()
            || self.has_value()
            || self.is_question()
            || self.has(Flag::Borrowed)
    }

    /// 卧室灯关了 orders if the light is on, and otherwise tells.
    pub fn may_be_report(&self) -> bool {
        self.has(Flag::Done)
            && !self.flags.has_any(&[Flag::Please, Flag::Not, Flag::Wish])
            && self.excepted.is_empty()
            && !self.is_question()
    }

    /// Whether all that it says is what to leave out: 卧室的除外.
    pub fn only_excepts(&self) -> bool {
        !self.has_deed() && self.mention.is_empty() && !self.excepted.is_empty()
    }

    fn open_mention(&mut self) -> &mut Mention<'a> {
        self.excepted.last_mut().filter(|_| self.is_excepting).unwrap_or(&mut self.mention)
    }

    fn take_word(&mut self, meaning: &'a Meaning, said: Range<usize>, is_after_number: bool) -> Option<()> {
        use Flag::*;
        let flags = meaning.flags;
        let is_noun = |(class, _): &(Class, _)| {
            matches!(
                class,
                Class::Kind
                    | Class::Scope
                    | Class::Refer
                    | Class::Prop
                    | Class::Mode
                    | Class::White
                    | Class::Colour
            )
        };
        let unit = meaning.get(Class::Unit).filter(|_| is_after_number).map(String::as_str);
        let names_something =
            meaning.values.iter().any(is_noun) || matches!(unit, Some("minutes" | "seconds"));
        let may_precede_noun = meaning.values.is_empty() && flags.has_any(&[Det, All, Any, Filler]);
        if flags.has(Foreign)
            || (flags.has(First) && !self.is_blank())
            || (self.is_excepting && meaning.get(Class::Ask).is_some() && self.mention.flags.has(Det) && !self.is_question())
            || (self.is_pending && !names_something && !may_precede_noun)
            // 七点 is a time of day, and not seven and a little.
            || (is_after_number && meaning.values.len() == 1 && meaning.get(Class::Size).is_some())
            // "Too hot to turn on the heating" orders nothing.
            || (self.has(Wish) && self.has(To) && meaning.get(Class::Verb).is_some())
            // The "up" of "on up in the study" is no direction, but that of "turn it up in the study" is.
            || (flags.has(Prep) && flags.has(Adverb) && self.get(Class::Verb).is_none() && !self.mention.flags.has(One) && !self.is_question())
        {
            return None;
        }
        self.is_pending = flags.has(Prep) || (self.is_pending && !names_something);
        if flags.has(Except) {
            self.is_excepting = true;
            self.excepted.push(Mention { flags: flags.only(&[Keep]), ..Mention::default() });
            return Some(());
        } else if flags.has(Besides) {
            if !std::mem::take(&mut self.is_excepting) {
                // In 开射灯不要开灯带, the verb is the 射灯's.
                let has_own_verb = flags.has(Keep) && self.get(Class::Verb).is_some();
                (!self.is_verb_last && !has_own_verb).then_some(())?;
                self.mention.flags = self.mention.flags.with(Flags::of(&[Besides]));
                // The 都 of 台灯和灯带都不用开 sums up what is left out, and orders nothing for the rest.
                flags.has(Keep).then(|| self.unmark(All));
                let rest = Mention { place: self.mention.surroundings(), ..Mention::default() };
                self.excepted.push(std::mem::replace(&mut self.mention, rest));
            }
            return Some(());
        }
        let is_verb = meaning.values.iter().any(|(class, _)| matches!(class, Class::Verb | Class::Dir));
        if self.is_excepting && is_verb && !flags.has(Order) && self.open_mention().flags.has(Keep) {
            // "But leave the hall on."
            return Some(());
        }
        let gathers = self.has(And) || (self.mention.flags.has(Mass) && self.mention.kind() == Some("light"));
        self.sums_up |= flags.has(All)
            && gathers
            && !self.has(All)
            && self.mention.is_named()
            && meaning.get(Class::Scope).is_none();
        (flags.has(All) && meaning.get(Class::Scope).is_none()).then(|| self.mark(Every));
        self.has_copula |= flags.has(Link) && (meaning.get(Class::Verb).is_none() || flags.has(Done));
        self.opens_with_order |= flags.has(Order) && !self.has_target();
        self.is_verb_last |= is_verb && self.mention.is_named();
        // In 除了吊灯这屋的灯都关掉, the room is that of the rest.
        let scopes_rest = meaning.get(Class::Scope).is_some()
            && self.get(Class::Verb).is_none()
            && self.open_mention().is_named();
        self.is_excepting &= !scopes_rest;
        self.is_excepting &= !is_verb && !flags.has_any(&[Order, All]);
        for (class, value) in &meaning.values {
            match class {
                Class::Kind => self.take_kind(value, said.clone(), flags.has(Broad))?,
                Class::Scope => agree(&mut self.open_mention().scope, value)?,
                // The parser makes pieces of these.
                Class::Room | Class::Number | Class::Name => {}
                // 百分之 comes before its number, and other units after.
                Class::Unit
                    if !is_after_number && value != "percent" && self.get(Class::Unit) != Some(value) =>
                {
                    return None;
                }
                // 二十四度半.
                Class::Level if value == "50" && self.is(Class::Unit, "degrees") => {
                    self.number = Some(self.number? + 0.5)
                }
                // "What temperature is it set to?"
                Class::Prop if value == "target" && self.is(Class::Prop, "temperature") => {
                    self.values[*class as usize] = Some(value)
                }
                Class::Prop if value == "temperature" && self.is(Class::Prop, "target") => {}
                // 色温调暖 is "warmer", said of a light.
                Class::Prop if value == "temperature" && is_verb && self.is(Class::Prop, "kelvin") => {
                    self.values[*class as usize] = Some(value)
                }
                Class::Ask if self.is(Class::Ask, "is") => self.values[*class as usize] = Some(value),
                Class::Ask if value == "is" && self.get(Class::Ask).is_some() => {}
                _ => agree(&mut self.values[*class as usize], value)?,
            }
        }
        let own = flags.only(&[Det, Plural, Mass, Broad, One, Single]);
        self.open_mention().flags = self.open_mention().flags.with(own);
        self.flags = self.flags.with(flags);
        Some(())
    }

    fn take_kind(&mut self, kind: &'a String, said: Range<usize>, is_broad: bool) -> Option<()> {
        (!self.opens_with_bare_number()).then_some(())?;
        let mention = self.open_mention();
        // "The music on the TV" is the TV.
        let narrows = |wide: &str, narrow: &str| {
            wide == narrow
                || (wide == "media" && ["tv", "speaker"].contains(&narrow))
                || (wide, narrow) == ("sensor", "motion")
        };
        let is_apart = mention.kind.as_ref().is_some_and(|(_, span)| span.end < said.start)
            || !mention.flags.has(Flag::Broad);
        match mention.kind() {
            // 纱帘拉开布帘拉上 is about two.
            Some(known) if known == kind && is_apart && !is_broad => return None,
            Some(known) if narrows(kind, known) => {}
            Some(known) if !narrows(known, kind) => return None,
            _ => mention.kind = Some((kind, said)),
        }
        Some(())
    }

    /// Takes from `other` what to do, as far as this one does not say: "the lamp and the fan off".
    pub fn borrow_deed(&mut self, other: &Self) {
        let lacks_value = !self.has_value() && self.get(Class::Verb).is_none();
        let is_step = self.get(Class::Dir).is_some() && !self.has(Flag::To);
        let lacks_verb = self.get(Class::Verb).is_none() && (lacks_value || other.has_value());
        for class in DEED.iter().filter(|_| lacks_verb).chain(VALUE.iter().filter(|_| lacks_value)) {
            self.borrow(*class, other);
        }
        if lacks_value {
            (self.number, self.choice, self.attribute) = (other.number, other.choice, other.attribute);
        } else if self.number.is_some() && other.number.is_some() {
            self.borrow(Class::Unit, other);
            // "Up by 10, no, by 20."
            (!self.has(Flag::To) && !other.has(Flag::To)).then(|| self.borrow(Class::Dir, other));
        }
        if lacks_verb {
            self.flags = self.flags.with(other.flags.only(&MANNER));
            // 再低一度 is by one degree, though the last was to a number.
            is_step.then(|| self.unmark(Flag::To));
            self.mark(Flag::Borrowed);
        }
    }
}
