//! From a mention to the entities that it means, for local commands and a model's calls alike.
//! What is unsure is asked, never guessed.

use serde_json::Value;
use steward_kit::text::is_han;
use steward_proto::{domain_of, v1::Entity};

use super::{
    Situation,
    attributes::attribute,
    inventory::{Spot, Thing, ThingId},
    parsing::{Class, Clause, Flag, Kinds, Mention},
    words::{self, Word},
};

/// Each of these does a thing of its own, so nobody means all of them.
pub const ONE_AT_A_TIME: [&str; 5] = ["scene", "script", "button", "input_button", "automation"];

/// In bytes: four letters, or two Chinese characters.
const SHORTEST_SHARED_ENDING: usize = 4;
/// Each kind with the one for which people use its word loosely.
const ALIKE: [(&str, &str); 2] = [("curtain", "blind"), ("blind", "curtain")];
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
                self.domain(id) == self.domain(model)
                    && (thing.class == other.class || thing.head & other.head != 0)
            }
            (is_light, is_also) => is_light == is_also,
        }
    }

    pub(super) fn is_child_lock(&self, id: ThingId) -> bool {
        self.lexicon.inventory.glossed("child_lock").binary_search(&id).is_ok()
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
        // Nor is it its child lock.
        let spares_locks = is_loose && !mention.names[0].things.iter().all(|id| self.is_child_lock(*id));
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
                && mention.place.is_none_or(|spot| thing.area.is_some_and(|area| spot.areas.contains(&area)))
                && thing.head & indicator == 0
                && !(spares_locks && self.is_child_lock(*id))
                && here.is_none_or(|here| thing.area == Some(here))
                && (!wants_outside || thing.is_outside || self.domain(*id) == "weather")
                && (!wants_inside || !(thing.is_outside || thing.area.is_some_and(is_open_air)))
        };
        match mention.names.first() {
            Some(name) => name.things.iter().copied().filter(fits).collect(),
            None => (0..self.lexicon.inventory.things.len()).filter(fits).collect(),
        }
    }

    /// "The curtains" of a room that has only a blind are that blind, and not another room's curtains.
    pub(super) fn with_kind_at_hand(&self, clause: &Clause<'a>) -> Option<Clause<'a>> {
        let (said, span) = clause.mention.kind.clone().filter(|_| clause.mention.names.is_empty())?;
        let other = ALIKE.iter().find(|(kind, _)| kind == said)?.1;
        let areas = match clause.mention.place {
            _ if clause.has(Flag::All) || clause.has(Flag::Exact) || clause.is_question() => return None,
            Some(spot) => spot.areas.clone(),
            None => vec![self.own_area()?],
        };
        let is_there = |kind| {
            let kind = self.grammar.vocabulary.kind(kind);
            let mut things = self.lexicon.inventory.things.iter();
            things.any(|it| it.kinds & kind != 0 && it.area.is_some_and(|area| areas.contains(&area)))
        };
        (!is_there(said) && is_there(other)).then_some(())?;
        let (other, _) = self.grammar.vocabulary.kinds.iter().find(|(kind, _)| kind == other)?;
        Some(Clause::pointing(clause, Mention { kind: Some((other, span)), ..clause.mention.clone() }))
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
        if hints.among.is_none() && names_no_light(clause, words) {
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
            let is_near = |id: &ThingId| self.thing(*id).area.is_some_and(|area| areas.contains(&area));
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
            narrow(&mut able, |id| !self.lexicon.inventory.glossed("projector").contains(&id));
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

    /// A word may say more than its kind: "the cat" is not fed by Feed the Dog, and not every light is a strip.
    fn drop_other_sorts(&self, ids: &mut Vec<ThingId>, mention: &Mention<'_>, words: &[Word]) {
        let (vocabulary, inventory) = (&self.grammar.vocabulary, &self.lexicon.inventory);
        let Some(said) = mention.kind.as_ref().and_then(|(_, span)| words.get(span.clone())) else { return };
        // 纱帘布帘 are two devices, where the home has names with each.
        let is_kind =
            |span| words.get(span).is_some_and(|said| vocabulary.value(Class::Kind, said).is_some());
        let follows_kind =
            !mention.flags.has(Flag::Broad) && mention.names.iter().any(|name| is_kind(name.said.clone()));
        if follows_kind && let Some(namesakes) = inventory.holding(said, &words::sound(said)) {
            ids.retain(|id| namesakes.binary_search(id).is_ok());
        }
        let Some(gloss) = vocabulary.gloss(said) else { return };
        let is_exact = vocabulary.is(Flag::Exact, said);
        let rivals = Vec::from_iter(inventory.rivals_of(gloss));
        if gloss == "aircon" {
            let cools =
                |modes: &Vec<Value>| modes.iter().any(|it| it.as_str().is_some_and(|it| it.contains("cool")));
            let is_called_so = |id: &ThingId| inventory.glossed(gloss).binary_search(id).is_ok();
            ids.retain(|id| {
                is_called_so(id)
                    || (self.domain(*id) == "climate"
                        && attribute(self.entity(*id), "hvac_modes").as_array().is_none_or(cools))
            });
        }
        ids.retain(|id| {
            let is_in = |things: &[ThingId]| things.binary_search(id).is_ok();
            is_in(inventory.glossed(gloss)) || !(is_exact || rivals.iter().any(|things| is_in(things)))
        });
    }

    fn gloss_of_kind(&self, mention: &Mention<'_>, words: &[Word]) -> Option<&'a str> {
        let said = words.get(mention.kind.as_ref()?.1.clone())?;
        self.grammar.vocabulary.gloss(said).map(String::as_str)
    }

    fn are_lights(&self, ids: &[ThingId]) -> bool {
        let light = self.grammar.vocabulary.kind("light");
        ids.iter().all(|id| self.thing(*id).kinds & light != 0)
    }

    /// "The lamp" is the one that is called a lamp, and a name is first of all its own spelling.
    pub(super) fn prefer_as_said(&self, ids: &mut Vec<ThingId>, mention: &Mention<'_>, words: &[Word]) {
        let said =
            |span: &std::ops::Range<usize>| words::spelling(words.get(span.clone()).unwrap_or_default());
        let prefer = |ids: &mut _, is_it: &dyn Fn(&String) -> bool| {
            narrow(ids, |id| self.thing(id).names.iter().any(is_it))
        };
        narrow(ids, |id| mention.namesakes.binary_search(&id).is_ok());
        for name in &mention.names {
            let spelling = said(&name.said);
            prefer(ids, &|name| name.contains(&spelling));
        }
        let Some((kind, span)) = &mention.kind else { return };
        let spelling = said(span);
        if !mention.flags.has(Flag::Broad) {
            // 温控器 is the one that is called a thermostat.
            let gloss = self.gloss_of_kind(mention, words);
            let glossed = gloss.map_or(&[][..], |gloss| self.lexicon.inventory.glossed(gloss));
            narrow(ids, |id| glossed.binary_search(&id).is_ok());
            // Office AC and 书房冷气 are as much a 空调 as 卧室空调 is.
            let is_translated = |id| {
                let is_in_other_script = |name: &String| name.contains(is_han) != spelling.contains(is_han);
                glossed.binary_search(&id).is_ok()
                    && (gloss.is_some_and(|it| it == "aircon")
                        || self.thing(id).names.iter().all(is_in_other_script))
            };
            let stem = spelling.strip_suffix('s').unwrap_or(&spelling);
            let holds_word = |id| self.thing(id).names.iter().any(|name| name.contains(stem));
            if ids.iter().any(|id| holds_word(*id)) {
                ids.retain(|id| holds_word(*id) || is_translated(*id));
            }
            // "My task list" is Personal Tasks.
            if let Some([first, _]) = words.get(span.clone()).filter(|said| !said.iter().any(Word::is_han)) {
                prefer(ids, &|name| name.contains(&first.text));
            }
        }
        if !mention.flags.has_any(&[Flag::Plural, Flag::Mass]) && !["light", "fan"].contains(&kind.as_str()) {
            prefer(ids, &|name| *name == spelling);
        }
        if !mention.names.is_empty() {
            let kind = self.grammar.vocabulary.kind(kind);
            narrow(ids, |id| self.thing(id).kinds & kind != 0);
        }
    }

    fn prefer_by_state(&self, ids: &mut Vec<ThingId>, clause: &Clause<'_>) {
        if ids.len() < 2 || (clause.is_question() && !clause.is(Class::Prop, "playing")) {
            return;
        }
        let is_media = ids.iter().all(|id| self.domain(*id) == "media_player");
        let states: &[&str] = match clause.get(Class::Verb) {
            Some("resume") if is_media => &["paused"],
            Some("on" | "ajar" | "off" | "shut") if clause.mention.kind() != Some("media") => return,
            _ if is_media => &["playing"],
            // Nobody who wants it brighter or dimmer means the lamps that are off, while some are on.
            None if clause.get(Class::Dir).is_some()
                && clause.get(Class::Level).is_none()
                && !clause.has(Flag::Wish) =>
            {
                &["on", "heat", "cool", "auto", "heat_cool"]
            }
            _ => return,
        };
        narrow(ids, |id| states.contains(&self.entity(id).state.as_str()));
    }
}

/// Mandarin does not leave out the 灯: 打开显示器 is not about 显示器挂灯.
fn names_no_light(clause: &Clause<'_>, words: &[Word]) -> bool {
    let mention = &clause.mention;
    let [name] = &mention.names[..] else { return false };
    let (said, light) = (words.get(name.said.clone()).unwrap_or_default(), Word::new("灯"));
    !name.is_whole
        && mention.kind.is_none()
        && !mention.flags.has(Flag::One)
        && !clause.has_value()
        && said.iter().all(|word| word.is_han() && !word.sounds_like(&light))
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
