//! Answers about a quantity: a sensor's reading, or one attribute of a device.

use serde_json::Value;
use steward_kit::home::BRIGHTNESS_PER_PERCENT;
use steward_proto::v1::Entity;

use super::{
    Situation,
    attributes::attribute,
    inventory::ThingId,
    parsing::{Class, Clause},
    phrasebook::fill,
    questions::{UNREADABLE, plain_state},
    targets::{Hints, Targets, narrow},
    words::{self, Word, words_of},
};

/// The attributes that may hold a quantity, what to multiply them by, and its unit.
fn source(domain: &str, prop: &str) -> Option<(&'static [&'static str], f64, &'static str)> {
    Some(match (domain, prop) {
        ("climate" | "water_heater", "temperature") => (&["current_temperature"], 1.0, "°"),
        ("climate" | "water_heater", "target") | ("weather", "temperature") => (&["temperature"], 1.0, "°"),
        ("climate" | "humidifier", "humidity") => (&["current_humidity"], 1.0, "%"),
        ("weather", "humidity") | ("humidifier", "target") => (&["humidity"], 1.0, "%"),
        ("light", "brightness") => (&["brightness"], 1.0 / BRIGHTNESS_PER_PERCENT, "%"),
        ("light", "kelvin") => (&["color_temp_kelvin"], 1.0, "K"),
        ("media_player", "volume") => (&["volume_level"], 100.0, "%"),
        ("media_player", "playing") => (&["media_title"], 1.0, ""),
        ("cover" | "valve", "position") => (&["current_position"], 1.0, "%"),
        ("fan" | "climate" | "vacuum", "speed") => (&["percentage", "fan_mode", "fan_speed"], 1.0, "%"),
        ("fan" | "humidifier" | "media_player", "mode") => (&["preset_mode", "mode", "source"], 1.0, ""),
        (_, "battery") => (&["battery_level", "battery"], 1.0, "%"),
        (_, "remaining") => (&["remaining_time", "time_remaining", "time_left", "remaining"], 1.0, ""),
        _ => return None,
    })
}

pub fn with_unit(value: f64, unit: &str) -> String {
    let scale = if value.abs() < 1.0 { 1_000.0 } else { 10.0 };
    let gap = if unit.starts_with(char::is_alphabetic) { " " } else { "" };
    format!("{}{gap}{unit}", (value * scale).round() / scale + 0.0)
}

fn first_of(entity: &Entity, names: &[&str]) -> Option<Value> {
    names.iter().map(|name| attribute(entity, name)).find(|value| !value.is_null())
}

impl Situation<'_> {
    pub(super) fn measures(&self, prop: &str, id: ThingId, clause: &Clause<'_>) -> bool {
        let (thing, domain, mention) = (self.thing(id), self.domain(id), &clause.mention);
        let is_outside = thing.is_outside || domain == "weather";
        let is_pointed_at = mention.is_named() || mention.place.is_some();
        let measures = match (domain, prop) {
            ("sensor", "remaining") if thing.class == "duration" => mention.is_named(),
            ("sensor", _) if prop != "remaining" || thing.class == prop => thing.class == prop,
            ("water_heater", _) if !mention.is_named() => false,
            ("climate" | "select" | "input_select" | "water_heater", "mode") | ("climate", "temperature") => {
                true
            }
            ("light", "brightness") | ("media_player", "playing") => true,
            _ => source(domain, prop).is_some_and(|(names, ..)| first_of(self.entity(id), names).is_some()),
        };
        measures
            && (is_pointed_at
                || !["temperature", "humidity"].contains(&prop)
                || mention.has_scope("outside") == is_outside)
    }

    /// "Front Door Battery" tells of the front door, also when that is called by an alias.
    pub(super) fn sensors_of(
        &self,
        ids: &[ThingId],
        is_able: impl Fn(ThingId) -> bool,
    ) -> Option<Vec<ThingId>> {
        let [device] = ids else { return None };
        let name = words_of(&self.entity(*device).name);
        let holding = self.lexicon.inventory.holding(&name, &words::sound(&name))?;
        let is_its = |id: &ThingId| {
            self.domain(*id) == "sensor" && self.thing(*id).area == self.thing(*device).area && is_able(*id)
        };
        Some(Vec::from_iter(holding.iter().copied().filter(is_its))).filter(|sensors| !sensors.is_empty())
    }

    /// For a question that names no device. An area's own choice of thermometer comes first, then a thermostat:
    /// a sensor may be a fridge's.
    pub(super) fn reading_targets(
        &self,
        clause: &Clause<'_>,
        words: &[Word],
        hints: &Hints<'_>,
        is_able: impl Fn(ThingId) -> bool,
    ) -> Targets {
        let mut anywhere = clause.clone();
        anywhere.mention.scope.take_if(|scope| *scope == "outside" || *scope == "home");
        let able = |id| {
            is_able(id)
                && (clause.mention.has_scope("outside")
                    || clause.mention.place.is_some()
                    || !self.thing(id).is_outside)
        };
        let (Targets::These(mut ids) | Targets::OneOf(mut ids)) = self.targets(&anywhere, words, hints, able)
        else {
            return Targets::None;
        };
        narrow(&mut ids, |id| !UNREADABLE.contains(&self.entity(id).state.as_str()));
        if clause.is(Class::Prop, "temperature") {
            let chosen = |id| {
                self.home
                    .area(&self.entity(id).area)
                    .is_some_and(|area| area.temperature_entity == self.thing(id).entity_id)
            };
            narrow(&mut ids, chosen);
            let preferred = if clause.mention.has_scope("outside") { "sensor" } else { "climate" };
            narrow(&mut ids, |id| {
                self.domain(id) == preferred
                    && (preferred == "sensor"
                        || attribute(self.entity(id), "current_temperature").is_number())
            });
        } else {
            narrow(&mut ids, |id| self.domain(id) == "sensor");
        }
        let is_one_place = ids.iter().all(|id| self.thing(*id).area == self.thing(ids[0]).area);
        if is_one_place || clause.mention.is_placed() || narrow(&mut ids, |id| hints.chosen.contains(&id)) {
            Targets::These(ids)
        } else {
            Targets::OneOf(ids)
        }
    }

    /// `is_alone` if it is the whole answer, which then need not say whose reading it is.
    pub(super) fn readout(&self, clause: &Clause<'_>, id: ThingId, is_alone: bool) -> String {
        let (book, replies, entity) = (self.book(), &self.book().replies, self.entity(id));
        let prop = clause.get(Class::Prop).or(clause.attribute.map(String::as_str)).unwrap_or_default();
        let about = |template, values: &[_]| book.about(template, &self.called(&[entity]), values);
        let text = |name: &str| attribute(entity, name).as_str().map(str::to_owned);
        let is_attribute = clause.attribute.is_some()
            || (prop == "remaining" && source("", prop).is_some_and(|it| first_of(entity, it.0).is_some()));
        let (value, scale, unit) = match (self.domain(id), clause.attribute, source(self.domain(id), prop)) {
            (_, Some(name), _) => (Some(attribute(entity, name)), 1.0, text(&format!("{name}_unit"))),
            ("sensor", ..) if !is_attribute => {
                (entity.state.parse::<f64>().ok().map(Value::from), 1.0, text("unit_of_measurement"))
            }
            (.., Some((names, scale, unit))) => (first_of(entity, names), scale, Some(unit.to_owned())),
            _ => (None, 1.0, None),
        };
        let is_idle = entity.state == "unavailable"
            || (entity.state == "off" && self.domain(id) != "climate" && prop != "target");
        let value = match value.filter(|_| !is_idle) {
            Some(Value::String(title)) if prop == "playing" => {
                return about(&replies.playing, &[("value", &title)]);
            }
            Some(Value::String(option)) => book.state(&option),
            Some(number) if let Some(number) = number.as_f64() => {
                if prop == "temperature" && is_alone {
                    return fill(&replies.temperature, &[("value", &with_unit(number, ""))]);
                }
                with_unit(
                    if scale == 1.0 { number } else { (number * scale).round() },
                    &unit.unwrap_or_default(),
                )
            }
            _ if prop == "temperature" && !is_idle => return replies.no_temperature.clone(),
            _ => return about(&replies.is_in_state, &[("state", &book.state(plain_state(entity)))]),
        };
        match self.domain(id) {
            "sensor" if !is_attribute => about(&replies.has_value, &[("state", &value)]),
            _ => about(&replies.has_quantity, &[("quantity", &book.quantity(prop)), ("value", &value)]),
        }
    }
}
