//! Choosing among the entities that fit a mention, by the very words that were said and by their states.

use serde_json::Value;
use steward_kit::text::is_han;

use super::{
    Situation,
    attributes::attribute,
    inventory::ThingId,
    parsing::{Class, Clause, Flag, Mention},
    targets::{SHADES, narrow},
    words::{self, Word},
};

impl<'a> Situation<'a> {
    /// "The curtains" of a room that has only a blind are that blind, and not another room's curtains.
    pub(super) fn with_kind_at_hand(&self, clause: &Clause<'a>) -> Option<Clause<'a>> {
        let (said, span) = clause.mention.kind.clone().filter(|_| clause.mention.names.is_empty())?;
        let other = SHADES[1 - SHADES.iter().position(|kind| kind == said)?];
        let reaches_further =
            clause.has(Flag::All) && (!clause.has(Flag::Mass) || clause.mention.scope.is_some());
        let areas = match clause.mention.place {
            _ if reaches_further || clause.has(Flag::Exact) || clause.is_question() => return None,
            Some(spot) => spot.areas.clone(),
            None => vec![self.own_area()?],
        };
        let is_there = |kind| {
            let kind = self.grammar.vocabulary.kind(kind);
            let mut things = self.lexicon.inventory.things.iter();
            things.any(|it| it.kinds & kind != 0 && it.is_in(&areas))
        };
        (!is_there(said) && is_there(other)).then_some(())?;
        let (other, _) = self.grammar.vocabulary.kinds.iter().find(|(kind, _)| kind == other)?;
        Some(Clause::pointing(clause, Mention { kind: Some((other, span)), ..clause.mention.clone() }))
    }

    /// A word may say more than its kind: "the cat" is not fed by Feed the Dog, and not every light is a strip.
    pub(super) fn drop_other_sorts(&self, ids: &mut Vec<ThingId>, mention: &Mention<'_>, words: &[Word]) {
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
            ids.retain(|id| {
                self.is_glossed(*id, gloss)
                    || (self.domain(*id) == "climate"
                        && attribute(self.entity(*id), "hvac_modes").as_array().is_none_or(cools))
            });
        }
        ids.retain(|id| {
            let is_in = |things: &[ThingId]| things.binary_search(id).is_ok();
            is_in(inventory.glossed(gloss)) || !(is_exact || rivals.iter().any(|things| is_in(things)))
        });
    }

    pub(super) fn gloss_of_kind(&self, mention: &Mention<'_>, words: &[Word]) -> Option<&'a str> {
        let said = words.get(mention.kind.as_ref()?.1.clone())?;
        self.grammar.vocabulary.gloss(said).map(String::as_str)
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

    /// Mandarin does not leave out the 灯: 打开显示器 is not about 显示器挂灯.
    pub(super) fn names_no_light(&self, clause: &Clause<'_>, words: &[Word]) -> bool {
        let mention = &clause.mention;
        let [name] = &mention.names[..] else { return false };
        let said = words.get(name.said.clone()).unwrap_or_default();
        !name.is_whole
            && mention.kind.is_none()
            && !mention.flags.has(Flag::One)
            && !clause.has_value()
            && said.iter().all(Word::is_han)
            && !self.holds("lamp", said)
    }

    pub(super) fn prefer_by_state(&self, ids: &mut Vec<ThingId>, clause: &Clause<'_>) {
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
