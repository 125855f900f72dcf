//! Answers about states: of one device, or across the home.

use std::collections::BTreeMap;

use serde_json::Map;
use steward_proto::{
    domain_of,
    v1::{Call, Entity},
};

use super::{
    Situation,
    attributes::attribute,
    inventory::ThingId,
    parsing::{Class, Clause, Flag},
    phrasebook::fill,
    readouts::with_unit,
    settings::items_of,
    words::Word,
};

pub const UNREADABLE: [&str; 2] = ["unavailable", "unknown"];
/// More than these are counted, after the first have been named.
const MAX_LISTED: usize = 6;

impl Situation<'_> {
    /// Whether the question is about all that fit, wherever they are.
    pub(super) fn is_survey(&self, clause: &Clause<'_>) -> bool {
        let is_about_state = clause.get(Class::Verb).is_some();
        clause.flags.has_any(&[Flag::Any, Flag::All]) && clause.get(Class::Prop).is_none()
            || (matches!(clause.get(Class::Ask), Some("which" | "count"))
                && (is_about_state || clause.get(Class::Prop).is_none()))
            || (clause.is(Class::Ask, "what") && is_about_state && clause.mention.flags.has(Flag::Mass))
            || (clause.mention.kind() == Some("motion") && clause.mention.is_placed())
    }

    pub(super) fn can_tell(&self, clause: &Clause<'_>, id: ThingId) -> bool {
        match (clause.get(Class::Prop), clause.attribute, clause.get(Class::Verb), clause.get(Class::Ask)) {
            _ if clause.has_value() => false,
            // "Which programme is it on?"
            (None | Some("mode"), None, _, Some("which" | "what")) if self.domain(id).ends_with("select") => {
                !clause.mention.names.is_empty()
            }
            (None, Some(name), None, _) => !attribute(self.entity(id), name).is_null(),
            (Some("playing"), None, Some("resume"), _) => self.measures("playing", id, clause),
            // "What speed is the fan on?"
            (Some(prop), None, None, _)
            | (Some(prop), None, Some("on" | "ajar" | "home"), Some("what" | "count")) => {
                self.measures(prop, id, clause)
            }
            (None, None, Some(asked), _) => {
                let entity = self.entity(id);
                UNREADABLE.contains(&entity.state.as_str())
                    || is_in_state(entity, asked).is_some()
                    || !self.is_survey(clause) && clause.mention.has_whole_name()
            }
            (None, None, None, Some("where")) => {
                ["person", "device_tracker", "vacuum", "lawn_mower"].contains(&self.domain(id))
            }
            (None, None, None, Some("what" | "count")) => !["scene", "button"].contains(&self.domain(id)),
            (None, None, None, _) => {
                self.domain(id) == "binary_sensor"
                    && (clause.mention.names.is_empty() || clause.has(Flag::Any))
            }
            _ => false,
        }
    }

    pub(super) fn question_call(&self, clause: &Clause<'_>, words: &[Word], ids: &[ThingId]) -> Call {
        let first = ids.first().map(|id| self.entity(*id));
        let tool = match first.map(|entity| domain_of(&entity.entity_id)) {
            Some("weather") if clause.get(Class::Prop).is_none() => "HassGetWeather",
            _ if clause.is(Class::Prop, "temperature") => "HassClimateGetTemperature",
            _ => "HassGetState",
        };
        let state = first.zip(clause.get(Class::Verb)).map(|(entity, asked)| {
            match (domain_of(&entity.entity_id), state_for(entity, asked)) {
                ("binary_sensor", "open" | "detected" | "unlocked") => "on",
                ("binary_sensor", "closed" | "clear" | "locked") => "off",
                (_, state) => state,
            }
        });
        self.call(tool, clause, words, ids, Map::from_iter(state.map(|state| ("state".into(), state.into()))))
    }

    pub(super) fn answer(&self, clause: &Clause<'_>, ids: &[ThingId]) -> String {
        let (book, replies, entities) = (self.book(), &self.book().replies, self.entities(ids));
        if clause.get(Class::Prop).is_some() || clause.attribute.is_some() {
            return book
                .join(ids.iter().take(MAX_LISTED).map(|id| self.readout(clause, *id, ids.len() == 1)));
        }
        let is_plain_sensor = clause.get(Class::Ask).is_none_or(|ask| ask == "is");
        match clause.get(Class::Verb).or(is_plain_sensor.then_some("on")) {
            Some(asked) if entities.len() > 1 || self.is_survey(clause) => {
                self.survey(clause, &entities, asked)
            }
            Some(asked) => match entities.first().and_then(|entity| is_in_state(entity, asked)) {
                Some(is_so) => book.join([fill(
                    if is_so { &replies.yes } else { &replies.no },
                    &[("answer", &self.states_of(&entities).concat())],
                )]),
                None => book.join(self.states_of(&entities)),
            },
            None if clause.is(Class::Ask, "count")
                && clause.mention.flags.has_any(&[Flag::Plural, Flag::Mass]) =>
            {
                fill(&replies.count_all, &[("count", &ids.len().to_string())])
            }
            None => book.join(self.states_of(&entities)),
        }
    }

    /// A sentence for each state that some are in.
    fn states_of(&self, entities: &[&Entity]) -> Vec<String> {
        let (book, replies) = (self.book(), &self.book().replies);
        let (mut by_state, mut sentences) = (BTreeMap::<String, Vec<&Entity>>::new(), Vec::new());
        for entity in entities {
            let about = |template, values: &[_]| book.about(template, &self.called(&[entity]), values);
            let items = items_of(entity);
            match (domain_of(&entity.entity_id), entity.state.parse::<f64>()) {
                ("weather", _) if let Some(degrees) = attribute(entity, "temperature").as_f64() => {
                    sentences.push(about(
                        &replies.weather,
                        &[("state", &book.state(&entity.state)), ("value", &with_unit(degrees, ""))],
                    ));
                }
                ("todo", Ok(0.0)) if items.is_empty() => sentences.push(about(&replies.list_empty, &[])),
                ("todo", Ok(_)) if !items.is_empty() => sentences
                    .push(about(&replies.list_items, &[("value", &book.all_of(items, 4 * MAX_LISTED))])),
                (_, Ok(value)) => {
                    let state = with_unit(
                        value,
                        attribute(entity, "unit_of_measurement").as_str().unwrap_or_default(),
                    );
                    sentences.push(about(&replies.has_value, &[("state", &state)]));
                }
                _ => by_state.entry(book.state(plain_state(entity))).or_default().push(entity),
            }
        }
        sentences.truncate(MAX_LISTED);
        let tell = |(state, group): (&String, &Vec<&Entity>)| {
            book.about_all(&replies.is_in_state, &self.called_apart(group), &[("state", state)], MAX_LISTED)
        };
        by_state.iter().map(tell).chain(sentences).collect()
    }

    /// "Are any…", "are all…", "which…" and "how many…".
    fn survey(&self, clause: &Clause<'_>, entities: &[&Entity], asked: &str) -> String {
        let (book, replies) = (self.book(), &self.book().replies);
        let those = |verdict| {
            Vec::from_iter(entities.iter().copied().filter(|entity| is_in_state(entity, asked) == verdict))
        };
        let (so, not_so, unread) = (those(Some(true)), those(Some(false)), those(None));
        let Some(sample) = so.iter().chain(&not_so).next() else {
            return book.join(self.states_of(entities));
        };
        let state = book.state(state_for(sample, asked));
        let framed = |frame: &str, answer: String| fill(frame, &[("answer", &answer)]);
        let (none, all) =
            (fill(&replies.none_is, &[("state", &state)]), fill(&replies.all_are, &[("state", &state)]));
        let tell = |group: &[&Entity]| book.join_within(self.states_of(group));
        let answer = match clause.get(Class::Ask) {
            Some("count") => fill(
                &replies.count,
                &[("count", &so.len().to_string()), ("is", book.verb(so.len() != 1)), ("state", &state)],
            ),
            Some("which" | "what") if so.is_empty() => none,
            Some("which" | "what") => tell(&so),
            _ if clause.has(Flag::Any) && so.is_empty() => framed(&replies.no, none),
            _ if clause.has(Flag::Any) => framed(&replies.yes, tell(&so)),
            _ if not_so.is_empty() && unread.is_empty() => framed(&replies.yes, all),
            _ if not_so.is_empty() => tell(&so),
            _ if clause.has(Flag::Every) || so.is_empty() => framed(&replies.no, tell(&not_so)),
            _ => tell(&[so, not_so].concat()),
        };
        book.join([answer].into_iter().chain(self.states_of(&unread)))
    }
}

/// A binary sensor's on and off, as what they mean for its class.
pub fn plain_state(entity: &Entity) -> &str {
    let class = if domain_of(&entity.entity_id) == "binary_sensor" {
        attribute(entity, "device_class")
    } else {
        Default::default()
    };
    let (on, off) = match class.as_str() {
        Some("door" | "window" | "garage_door" | "opening") => ("open", "closed"),
        Some("lock") => ("unlocked", "locked"),
        Some("motion" | "occupancy" | "presence" | "smoke" | "gas" | "moisture") => ("detected", "clear"),
        _ => ("on", "off"),
    };
    match entity.state.as_str() {
        "on" => on,
        "off" => off,
        "家" => "home",
        other => other,
    }
}

/// The state of this entity that a verb, or a state's own name, stands for.
fn state_for<'a>(entity: &Entity, asked: &'a str) -> &'a str {
    let opens = matches!(plain_state(entity), "open" | "closed" | "opening" | "closing");
    let locks =
        domain_of(&entity.entity_id) == "lock" || matches!(plain_state(entity), "locked" | "unlocked");
    let senses = matches!(plain_state(entity), "detected" | "clear");
    match asked {
        "ajar" if locks => "unlocked",
        "shut" if locks => "locked",
        "ajar" | "on" if opens => "open",
        "shut" | "off" if opens => "closed",
        "on" if senses => "detected",
        "ajar" | "start" | "run" => "on",
        "shut" | "stop" => "off",
        "close" => "closed",
        "lock" => "locked",
        "unlock" => "unlocked",
        "pause" => "paused",
        "resume" => "playing",
        "mute" => "muted",
        "away" => "not_home",
        "dock" if domain_of(&entity.entity_id) == "person" => "home",
        "dock" => "docked",
        "clean" => "cleaning",
        other => other,
    }
}

/// `None` where neither yes nor no would be true, as for "is it closed?" of a door that only has a lock.
pub fn is_in_state(entity: &Entity, asked: &str) -> Option<bool> {
    let (state, wanted) = (plain_state(entity), state_for(entity, asked));
    let is_active = match domain_of(&entity.entity_id) {
        _ if UNREADABLE.contains(&state) => return None,
        "climate" | "media_player" | "water_heater" => Some(!["off", "standby"].contains(&state)),
        "vacuum" | "lawn_mower" => Some(["cleaning", "mowing", "returning"].contains(&state)),
        _ => ["on", "off"].contains(&state).then_some(state == "on"),
    };
    let among = |states: &[&str]| states.contains(&state).then_some(state == wanted);
    match (wanted, domain_of(&entity.entity_id)) {
        ("on" | "open" | "detected", "binary_sensor") if is_active.is_some() => is_active,
        ("closed", "binary_sensor") if is_active.is_some() => is_active.map(|is_active| !is_active),
        ("on" | "off", _) => is_active.map(|is_active| is_active == (wanted == "on")),
        ("open", _) if ["opening", "closing"].contains(&state) => Some(true),
        ("open" | "closed", _) => among(&["open", "closed", "opening", "closing"])
            .filter(|_| domain_of(&entity.entity_id) != "lock"),
        ("locked" | "unlocked", _) => among(&["locked", "unlocked", "jammed", "locking", "unlocking"]),
        ("detected" | "clear", _) => among(&["detected", "clear"]),
        ("home" | "not_home", "person" | "device_tracker") => Some((state == "home") == (wanted == "home")),
        ("arm" | "disarm", "alarm_control_panel") => Some((state == "disarmed") == (wanted == "disarm")),
        ("muted", "media_player") => attribute(entity, "is_volume_muted").as_bool(),
        ("playing" | "paused", "media_player") | ("docked" | "cleaning", "vacuum" | "lawn_mower") => {
            Some(state == wanted)
        }
        _ => None,
    }
}
