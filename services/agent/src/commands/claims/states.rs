//! Whether what is said of a state is so in the home.

use serde_json::{Map, Value};
use steward_proto::v1::Entity;

use super::{
    backing::Judge,
    mention::{Mention, is_called},
    overlap,
    patterns::Mood,
    record::Standing,
    statement::Statement,
};
use crate::commands::targets::narrow;

/// Speech rounds, and so do devices.
const TOLERANCE: f64 = 0.75;

impl Judge<'_> {
    /// `None` if the home has no such thing, or cannot tell.
    pub fn is_so(&self, claim: &Statement<'_>, mention: Option<&Mention<'_>>) -> Option<bool> {
        let read =
            || self.evidence.read.iter().filter_map(|id| self.situation.home.entities.get(id)).collect();
        let entities = mention.map_or_else(read, |mention| self.entities(mention));
        let is_trusted = self.situation.home_trouble().is_none();
        let mut verdicts =
            entities.iter().filter_map(|entity| self.verdict(entity, claim, is_trusted)).peekable();
        if verdicts.peek().is_none() {
            let was_read = entities.iter().any(|entity| self.evidence.read.contains(&entity.entity_id));
            return (was_read && !self.request.asks_to(&claim.acts)).then_some(true);
        }
        let means_all = mention.is_some_and(|mention| mention.means_all) || self.request.asks_to(&claim.acts);
        Some(match mention.and_then(|mention| mention.count) {
            Some(count) => verdicts.filter(|is_so| *is_so).count() as f64 >= count,
            None if means_all && !claim.is_partial => verdicts.all(|is_so| is_so),
            None => verdicts.any(|is_so| is_so),
        })
    }

    /// Whether a reading tool that could know has answered. That does not tell of a change just asked for.
    pub fn looked_up(&self, claim: &Statement<'_>, mention: Option<&Mention<'_>>) -> bool {
        let could_know = |group: &String| match self.vocabulary.meanings.groups.get(group) {
            Some(kinds) if !kinds.is_empty() => mention.is_none_or(|mention| overlap(kinds, mention.kinds)),
            Some(_) => self.request.mood != Mood::Change && !mention.is_some_and(Mention::is_particular),
            None => true,
        };
        (claim.looks_back || !self.request.asks_to(&claim.acts))
            && self.evidence.consulted.iter().any(could_know)
    }

    fn entities(&self, mention: &Mention<'_>) -> Vec<&Entity> {
        let all = &self.situation.home.entities;
        let site = mention.site(self.situation.home, self.vocabulary);
        let in_domains = |kind: &String| {
            let kind = kind.clone();
            let domains =
                self.vocabulary.meanings.kinds.get(&kind).into_iter().flat_map(|kind| &kind.domains);
            let entities = domains.flat_map(|domain| all.range(format!("{domain}.")..format!("{domain}/")));
            let is_shared =
                self.vocabulary.meanings.kinds.get(&kind).is_some_and(|kind| !kind.unless.is_empty());
            let entities = entities.map(|(_, entity)| entity);
            entities.filter(move |entity| !is_shared || self.vocabulary.is_in_domain_of(entity, &kind))
        };
        let mut entities: Vec<&Entity> = match mention.ids.filter(|_| !mention.means_all) {
            Some(ids) => ids.iter().filter_map(|id| all.get(id)).collect(),
            None if mention.is_errand => return Vec::new(),
            None => mention.kinds.iter().flat_map(in_domains).collect(),
        };
        let keep_placed = |entities: &mut Vec<&Entity>| {
            if let Some(site) = &site
                && !narrow(entities, |entity| site.holds(entity))
            {
                entities.retain(|entity| site.is_in_name_of(entity));
            }
        };
        let is_known_kind = !entities.is_empty();
        keep_placed(&mut entities);
        if !is_known_kind {
            // Only ids are searched in English, since they are in lower case and every entity has to be tried.
            let words: Vec<&String> =
                mention.kinds.iter().chain([&mention.noun]).chain(&mention.words).collect();
            let is_named = |entity: &&Entity| {
                words.iter().filter(|word| !word.is_empty()).any(|word| match word.is_ascii() {
                    true => entity.entity_id.contains(*word),
                    false => is_called(entity, word),
                })
            };
            entities = all.values().filter(is_named).collect();
            keep_placed(&mut entities);
        }
        entities.retain(|entity| mention.describes(entity));
        if site.is_none() && !mention.means_all && self.request.mood == Mood::Change {
            narrow(&mut entities, |entity| self.situation.here.is_some_and(|here| here.id == entity.area));
        }
        entities
    }

    fn verdict(&self, entity: &Entity, claim: &Statement<'_>, is_trusted: bool) -> Option<bool> {
        let state = match self.latest(&entity.entity_id) {
            // What the home shows of a device with no feedback is a guess.
            Some(record) if record.standing == Standing::Sent => return Some(false),
            Some(record) if !record.state.is_empty() => record.state,
            _ if is_trusted => &entity.state,
            _ => return None,
        };
        let acts = self.vocabulary.acts_of_state(&entity.entity_id, state);
        let is_in_state = match () {
            () if overlap(acts, &claim.acts) => Some(true),
            () => self.vocabulary.are_opposed(acts, &claim.acts).then_some(false),
        };
        match is_at(entity, &claim.amounts) {
            Some(is_at) if is_in_state != Some(false) => Some(is_at),
            _ => is_in_state,
        }
    }
}

/// Whether one of `amounts` is among the entity's values. `None` if no amount was said.
pub fn is_at(entity: &Entity, amounts: &[f64]) -> Option<bool> {
    amounts.first()?;
    let mut values: Map<String, Value> = serde_json::from_str(&entity.attributes_json).unwrap_or_default();
    values.retain(|key, _| !key.starts_with("min") && !key.starts_with("max"));
    values.extend(entity.state.parse::<f64>().map(|state| ("state".to_owned(), state.into())));
    Some(has_amount(&values, amounts) == Some(true))
}

/// `None` if either has no number.
pub fn has_amount(values: &Map<String, Value>, amounts: &[f64]) -> Option<bool> {
    let spoken = |(key, value): (&String, &Value)| {
        let scale = match key.as_str() {
            "brightness" => 100.0 / 255.0,
            "volume_level" => 100.0,
            _ => 1.0,
        };
        Some(scale * value.as_f64()?)
    };
    let mut numbers = values.iter().filter_map(spoken).peekable();
    numbers.peek().and(amounts.first())?;
    Some(numbers.any(|number| amounts.iter().any(|amount| (amount - number).abs() < TOLERANCE)))
}

/// A colour that was sent as numbers may be any, and "the red lamp" may be a name.
pub fn has_colour(data: &Map<String, Value>, entity: &Entity, colour: &str) -> bool {
    is_called(entity, colour)
        || match data.get("color_name").and_then(Value::as_str) {
            Some(name) => name.to_lowercase().contains(colour),
            None => data.keys().any(|key| key.contains("color")),
        }
}
