//! The words of a clause that point at devices.

use std::ops::Range;

use super::vocabulary::{Flag, Flags};
use crate::commands::inventory::{Spot, ThingId};

const MAX_NAMES: usize = 3;

#[derive(Clone, Debug)]
pub struct Name<'a> {
    pub things: &'a [ThingId],
    pub is_whole: bool,
    pub is_errand: bool,
    pub said: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Mention<'a> {
    pub names: Vec<Name<'a>>,
    pub place: Option<&'a Spot>,
    /// The floor, where one of its areas was named too.
    pub floor: Option<&'a Spot>,
    pub scope: Option<&'a String>,
    pub kind: Option<(&'a String, Range<usize>)>,
    /// Things of the sort that is meant, from a name elsewhere in the conversation.
    pub like: Vec<ThingId>,
    /// All that have that name, which come first.
    pub namesakes: &'a [ThingId],
    pub flags: Flags,
}

impl<'a> Mention<'a> {
    pub fn borrow_kind(&mut self, other: &Self) {
        self.kind.clone_from(&other.kind);
        self.like = other.names.first().map_or_else(|| other.like.clone(), |name| name.things.to_vec());
        self.namesakes = other.names.first().map_or(other.namesakes, |name| name.things);
        self.flags = self.flags.with(other.flags.only(&[Flag::Plural, Flag::Mass, Flag::Broad]));
    }

    /// Where the rest is, if this is left out: 二楼卧室以外的灯 are on that floor, and 客厅主灯以外的灯 in that room.
    pub fn surroundings(&self) -> Option<&'a Spot> {
        let is_one_of_many = !self.names.is_empty() || (self.kind.is_some() && !self.flags.has(Flag::Broad));
        self.place.filter(|_| is_one_of_many).or(self.floor)
    }

    pub fn has_whole_name(&self) -> bool {
        self.names.iter().any(|name| name.is_whole)
    }

    /// Where the last of its names and its kind ends.
    pub fn end(&self) -> Option<usize> {
        self.names.iter().map(|name| name.said.end).chain(self.kind.iter().map(|(_, said)| said.end)).max()
    }

    pub fn is_errand(&self) -> bool {
        self.names.iter().any(|name| name.is_errand)
    }

    pub(super) fn take_name(&mut self, name: Name<'a>) -> Option<()> {
        let is_alone = self.names.is_empty() || self.names.iter().chain([&name]).all(|it| !it.is_whole);
        (is_alone && self.names.len() < MAX_NAMES).then(|| self.names.push(name))
    }

    /// "The upstairs bedroom" is the bedroom.
    pub(super) fn take_place(&mut self, spot: &'a Spot) -> Option<()> {
        let holds = |floor: &Spot, area: &Spot| {
            let is_within = !area.areas.is_empty() && area.areas.iter().all(|it| floor.areas.contains(it));
            floor.is_floor && !area.is_floor && is_within
        };
        match self.place {
            Some(known) if holds(known, spot) => (self.place, self.floor) = (Some(spot), Some(known)),
            Some(known) if holds(spot, known) => {}
            _ => agree(&mut self.place, spot)?,
        }
        Some(())
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty() && self.kind.is_none() && !self.is_placed()
    }

    pub fn is_placed(&self) -> bool {
        self.place.is_some() || self.scope.is_some()
    }

    pub fn is_named(&self) -> bool {
        !self.names.is_empty() || self.kind.is_some()
    }

    pub fn has_scope(&self, scope: &str) -> bool {
        self.scope.is_some_and(|known| known == scope)
    }

    pub fn kind(&self) -> Option<&str> {
        self.kind.as_ref().map(|(kind, _)| kind.as_str())
    }
}

/// Fills an empty place, or agrees with what is there.
pub(super) fn agree<T: PartialEq>(known: &mut Option<T>, new: T) -> Option<()> {
    known.as_ref().is_none_or(|known| *known == new).then(|| *known = Some(new))
}
