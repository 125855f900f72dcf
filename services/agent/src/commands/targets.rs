//! From a mention to the entities that it means, for local commands and a model's calls alike.
//! What is unsure is asked, never guessed.

use steward_proto::{domain_of, v1::Entity};

use super::{
    Situation,
    inventory::{Spot, Thing, ThingId},
    parsing::{Class, Clause, Flag, Kinds, Mention},
    words::Word,
};

/// Each of these does a thing of its own, so nobody means all of them.
pub const ONE_AT_A_TIME: [&str; 5] = ["scene", "script", "button", "input_button", "automation"];

/// People use the word for either of these kinds loosely for the other.
pub const SHADES: [&str; 2] = ["curtain", "blind"];

/// In bytes: four letters, or two Chinese characters.
const SHORTEST_SHARED_ENDING: usize = 4;
const OPEN_AIR: [&str; 4] = ["garden", "porch", "terrace", "balcony"];

#[derive(Debug)]
pub enum Targets {
    These(Vec<ThingId>),
    OneOf(Vec<ThingId>),
    /// They exist, but cannot do what is asked.
    Unable(Vec<ThingId>),
    None,
}

/// What a clause's own words leave open.
#[derive(Clone, Default)]
pub struct Hints<'a> {
    /// The only things that can be meant, as by "it".
    pub among: Option<Vec<ThingId>>,
    /// The kinds that can be meant, if none is named.
    pub kinds: Option<Kinds>,
    /// A place that a neighbouring clause names.
    pub near: Option<&'a Spot>,
    /// The area of the clause before's device.
    pub beside: Option<usize>,
    /// What the speaker has chosen when asked.
    pub chosen: &'a [ThingId],
}

/// Keeps the preferred items if there are any, and says whether there were.
pub fn narrow<T: Copy>(items: &mut Vec<T>, is_preferred: impl Fn(T) -> bool) -> bool {
    let preferred = Vec::from_iter(items.iter().copied().filter(|item| is_preferred(*item)));
    !preferred.is_empty() && {
        *items = preferred;
        true
    }
}

impl<'a> Situation<'a> {
    pub(super) fn thing(&self, id: ThingId) -> &'a Thing {
        &self.lexicon.inventory.things[id]
    }

    pub(super) fn entity(&self, id: ThingId) -> &'a Entity {
        &self.home.entities[&self.thing(id).entity_id]
    }

    pub(super) fn domain(&self, id: ThingId) -> &'a str {
        domain_of(&self.thing(id).entity_id)
    }

    pub(super) fn entities(&self, ids: &[ThingId]) -> Vec<&'a Entity> {
        ids.iter().map(|id| self.entity(*id)).collect()
    }

    pub(super) fn things_of(&self, entity_ids: &[String]) -> Vec<ThingId> {
        entity_ids.iter().filter_map(|id| self.lexicon.inventory.id_of(id)).collect()
    }

    pub(super) fn is_a(&self, id: ThingId, kind: &str) -> bool {
        self.thing(id).kinds & self.grammar.vocabulary.kind(kind) != 0
    }

    pub(super) fn own_area(&self) -> Option<usize> {
        let position =
            self.home.areas.iter().position(|area| Some(&area.id) == self.here.map(|here| &here.id))?;
        self.lexicon.inventory.same_area.get(position).copied()
    }

    /// Whether it is the same sort of device: a light for a light, even if one of them is on a switch.
    pub(super) fn is_like(&self, id: ThingId, model: ThingId) -> bool {
        let (thing, other) = (self.thing(id), self.thing(model));
        match (self.is_a(id, "light"), self.is_a(model, "light")) {
            (false, false) => {
                let is_shade = |id| SHADES.iter().any(|kind| self.is_a(id, kind));
                self.domain(id) == self.domain(model)
                    && (thing.class == other.class
                        || thing.head & other.head != 0
                        || (is_shade(id) && is_shade(model)))
            }
            (is_light, is_also) => is_light == is_also,
        }
    }

    /// Whether one of its names has a word of that meaning.
    pub(super) fn is_glossed(&self, id: ThingId, gloss: &str) -> bool {
        self.lexicon.inventory.glossed(gloss).binary_search(&id).is_ok()
    }

    pub(super) fn is_child_lock(&self, id: ThingId) -> bool {
        self.is_glossed(id, "child_lock")
    }

    /// Switches may do anything, so only their names can show that two do the same: 主卧电热毯 and 次卧电热毯.
    fn does_the_same(&self, id: ThingId, model: ThingId) -> bool {
        let (thing, other) = (self.thing(id), self.thing(model));
        let end_alike = |one: &String, other: &String| {
            let shared = one.chars().rev().zip(other.chars().rev()).take_while(|(a, b)| a == b);
            shared.map(|(letter, _)| letter.len_utf8()).sum::<usize>() >= SHORTEST_SHARED_ENDING
        };
        self.domain(model) != "switch"
            || self.is_a(model, "light")
            || thing.head & other.head != 0
            || thing
                .names
                .iter()
                .any(|name| other.names.iter().any(|its| name == its || end_alike(name, its)))
    }

    /// All that fit the name, the kind and the place that were said. With `loosely`, a sensor of such a device does too.
    pub(super) fn pool(&self, mention: &Mention<'_>, loosely: bool) -> Vec<ThingId> {
        let kind = mention.kind().map(|kind| self.grammar.vocabulary.kind(kind));
        let like = mention.like.first().copied().filter(|_| kind.is_none());
        let here = self.own_area().filter(|_| mention.has_scope("here"));
        let (wants_outside, wants_inside) = (mention.has_scope("outside"), mention.has_scope("inside"));
        // "The camera" is not its status light.
        let is_loose =
            kind.is_none() && mention.names.iter().any(|name| !name.is_whole) && mention.names.len() == 1;
        let indicator = if is_loose { self.grammar.vocabulary.kind("indicator") } else { 0 };
        let is_open_air =
            |area| OPEN_AIR.iter().any(|room| self.lexicon.inventory.room(room).areas.contains(&area));
        let fits = |id: &ThingId| {
            let thing = self.thing(*id);
            let is_named_so = loosely || !mention.names.is_empty() && mention.kind() != Some("light");
            (like.is_none_or(|like| self.is_like(*id, like) && self.does_the_same(*id, like)))
                && kind.is_none_or(|kind| {
                    (thing.kinds | if is_named_so { thing.mentions } else { 0 }) & kind != 0
                })
                && mention.names.iter().skip(1).all(|name| name.things.binary_search(id).is_ok())
                && mention.place.is_none_or(|spot| thing.is_in(&spot.areas))
                && thing.head & indicator == 0
                && here.is_none_or(|here| thing.area == Some(here))
                && (!wants_outside || thing.is_outside || self.domain(*id) == "weather")
                && (!wants_inside || !(thing.is_outside || thing.area.is_some_and(is_open_air)))
        };
        match mention.names.first() {
            Some(name) => name.things.iter().copied().filter(fits).collect(),
            None => (0..self.lexicon.inventory.things.len()).filter(fits).collect(),
        }
    }

    /// `is_able` says whether a thing can do or tell what the clause wants.
    pub(super) fn targets(
        &self,
        clause: &Clause<'_>,
        words: &[Word],
        hints: &Hints<'_>,
        is_able: impl Fn(ThingId) -> bool,
    ) -> Targets {
        let mention = &clause.mention;
        let asks_amount = clause.is(Class::Ask, "count") && mention.kind() == Some("feeder");
        let mut pool =
            self.pool(mention, asks_amount || (clause.is_question() && clause.get(Class::Prop).is_some()));
        // A water heater often comes as a number or a select of its name.
        if pool.is_empty() && mention.kind() == Some("water_heater") && clause.has_value() {
            pool = self.pool(mention, true);
        }
        pool.retain(|id| hints.among.as_ref().is_none_or(|among| among.contains(id)));
        pool.retain(|id| hints.kinds.is_none_or(|kinds| self.thing(*id).kinds & kinds != 0));
        self.drop_other_sorts(&mut pool, mention, words);
        // Part of a name reaches a child lock only where a lock is spoken of.
        if !mention.names.is_empty()
            && !mention.has_whole_name()
            && mention.like.is_empty()
            && !self.holds("lock", words)
        {
            pool.retain(|id| !self.is_child_lock(*id));
        }
        if hints.among.is_none() && self.names_no_light(clause, words) {
            pool.retain(|id| self.thing(*id).head & self.grammar.vocabulary.kind("light") == 0);
        }
        let (here, mut excepts_elsewhere, mut spared) = (self.own_area(), false, Vec::new());
        for exception in &clause.excepted {
            let mut excepted = self.pool(exception, false);
            self.prefer_as_said(&mut excepted, exception, words);
            self.add_twins(&mut excepted);
            // One that leaves nothing out has been misread, unless it only says what to leave alone.
            let is_kept = exception.flags.has_any(&[Flag::Keep, Flag::Besides]) && mention.is_named();
            let is_kept = (is_kept || pool.len() == 1) && !excepted.is_empty() && !clause.has(Flag::All);
            if !is_kept && !pool.iter().any(|id| excepted.binary_search(id).is_ok()) {
                return Targets::None;
            }
            excepts_elsewhere |=
                exception.is_placed() || excepted.iter().all(|id| self.thing(*id).area != here);
            spared.extend(excepted);
        }
        spared.sort_unstable();
        pool.retain(|id| spared.binary_search(id).is_err());

        // The 都 of 都看不清 counts nothing.
        let means_all = (clause.has(Flag::All) && (mention.is_named() || !clause.has(Flag::Wish)))
            || !clause.excepted.is_empty();
        let is_survey = clause.is_question() && self.is_survey(clause);
        let stays_near =
            ((stays_in_the_room(clause) || !clause.has(Flag::All)) && !excepts_elsewhere) || clause.sums_up;
        let reaches_everywhere = mention.has_scope("home") || is_survey || (means_all && !stays_near);
        let mut is_placed = mention.place.is_some_and(|spot| !spot.is_vague) || hints.among.is_some();
        let nearby = [
            hints.near.map(|spot| &spot.areas[..]),
            hints.beside.as_ref().map(std::slice::from_ref),
            here.as_ref().map(std::slice::from_ref),
        ];
        // Few things are near, so only those are looked at closely, unless none of them will do.
        let mut able = Vec::new();
        for areas in nearby.into_iter().flatten().filter(|_| !is_placed && !reaches_everywhere) {
            let is_near = |id: &ThingId| self.thing(*id).is_in(areas);
            if able.is_empty() {
                able.extend(pool.iter().copied().filter(|id| is_near(id) && is_able(*id)));
            }
        }
        if clause.has(Flag::Two) && able.len() < 2 {
            able.clear();
        }
        is_placed |= !able.is_empty();
        if able.is_empty() {
            able.extend(pool.iter().copied().filter(|id| is_able(*id)));
        }
        if able.is_empty() {
            let is_pointed_at = mention.is_named() || hints.among.is_some();
            self.drop_twins(&mut pool, false);
            return if pool.is_empty() || !is_pointed_at { Targets::None } else { Targets::Unable(pool) };
        }

        // All that cool are air conditioners, whatever they are called.
        if !(means_all && mention.names.is_empty() && self.gloss_of_kind(mention, words) == Some("aircon")) {
            self.prefer_as_said(&mut able, mention, words);
        }
        // A purifier is a fan, and a projector a TV, only to Home Assistant.
        if mention.kind() == Some("fan") && !means_all && !is_survey {
            let fan = self.grammar.vocabulary.kind("fan");
            narrow(&mut able, |id| self.thing(id).mentions & fan != 0);
        }
        if mention.kind() == Some("tv") && !means_all && !is_survey {
            let projectors = self.lexicon.inventory.glossed("projector");
            narrow(&mut able, |id| projectors.binary_search(&id).is_err());
        }
        self.prefer_by_state(&mut able, clause);
        let is_plural = mention.flags.has(Flag::Plural);
        let is_any_of_them = mention.names.is_empty()
            && (mention.flags.has(Flag::Mass)
                || !mention.is_named()
                || self.are_lights(&able) && mention.flags.has(Flag::Broad));
        let is_in_one_area = able.iter().all(|id| self.thing(*id).area == self.thing(able[0]).area);
        let is_pair = is_in_one_area && mention.kind() == Some("curtain");
        let is_locking = clause.is(Class::Verb, "lock");
        let is_group = means_all
            || is_survey
            || hints.among.is_some()
            || (is_plural && (is_placed || is_in_one_area || is_locking))
            || (is_any_of_them && (is_placed || is_pair));
        if able.len() > 1 {
            narrow(&mut able, |id| !ONE_AT_A_TIME.contains(&self.domain(id)));
        }
        let are_alike = !able.iter().any(|id| ONE_AT_A_TIME.contains(&self.domain(*id)));
        self.drop_twins(&mut able, is_group && !is_survey);
        let is_group = is_group && !mention.flags.has(Flag::Single);
        let is_group = is_group && (!clause.has(Flag::Two) || clause.sums_up || is_survey || able.len() <= 2);
        if able.len() == 1 || (is_group && are_alike) || narrow(&mut able, |id| hints.chosen.contains(&id)) {
            Targets::These(able)
        } else {
            Targets::OneOf(able)
        }
    }

    fn are_lights(&self, ids: &[ThingId]) -> bool {
        let light = self.grammar.vocabulary.kind("light");
        ids.iter().all(|id| self.thing(*id).kinds & light != 0)
    }
}

/// As in Home Assistant, "all the fans" and turning on "all the lights" are about the speaker's room.
/// So are "both", and "all but" something that is there.
fn stays_in_the_room(clause: &Clause<'_>) -> bool {
    let turns_on = matches!(clause.get(Class::Verb), Some("on" | "ajar"));
    match clause.mention.kind() {
        _ if clause.has(Flag::Two) || !clause.excepted.is_empty() => true,
        Some("fan") => true,
        Some("curtain") => clause.mention.flags.has(Flag::Mass),
        kind => kind == Some("light") && turns_on,
    }
}
