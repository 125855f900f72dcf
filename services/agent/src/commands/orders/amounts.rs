//! Orders with an amount: to a number, to a level such as "max", or a step up or down.

use serde_json::json;
use steward_kit::home::BRIGHTNESS_PER_PERCENT;
use steward_proto::v1::Entity;

use super::{Change, Outcome, Refusal, only_if};
use crate::commands::{
    Situation,
    attributes::attribute,
    inventory::ThingId,
    numbers,
    parsing::{Class, Clause, Flag},
    reading::json_number,
    settings::{self, has_features},
    words::words_of,
};

/// What shows in a script's field that it counts in that unit.
const FIELD_UNITS: [(&str, &[&str]); 4] = [
    ("minutes", &["min", "分"]),
    ("seconds", &["sec", "秒"]),
    ("grams", &["gram", "\"g\"", "克"]),
    ("millilitres", &["ml", "millil", "毫升"]),
];

/// Something about a device that goes up and down.
struct Dial {
    tool: &'static str,
    slot: &'static str,
    service: &'static str,
    key: &'static str,
    features: u64,
    /// The attribute that shows it, and what that is multiplied by.
    shown: (&'static str, f64),
    unit: &'static str,
    step: f64,
}

fn dial(domain: &str, prop: Option<&str>) -> Option<Dial> {
    let dial = |[tool, slot, service, key, unit]: [&'static str; 5], features, shown, step| {
        Some(Dial { tool, slot, service, key, features, shown, unit, step })
    };
    let position = |service| {
        dial(
            ["HassSetPosition", "position", service, "position", "percent"],
            4,
            ("current_position", 1.0),
            20.0,
        )
    };
    match (domain, prop) {
        ("light", None | Some("brightness")) => dial(
            ["HassLightSet", "brightness", "turn_on", "brightness_pct", "percent"],
            0,
            ("brightness", 1.0 / BRIGHTNESS_PER_PERCENT),
            20.0,
        ),
        ("light", Some("kelvin")) => dial(
            ["HassLightSet", "temperature", "turn_on", "color_temp_kelvin", "kelvin"],
            0,
            ("color_temp_kelvin", 1.0),
            800.0,
        ),
        ("climate" | "water_heater", None | Some("temperature" | "target")) => dial(
            ["HassClimateSetTemperature", "temperature", "set_temperature", "temperature", "degrees"],
            0,
            ("temperature", 1.0),
            1.0,
        ),
        ("humidifier", None | Some("humidity")) | ("climate", Some("humidity")) => dial(
            ["HassHumidifierSetpoint", "humidity", "set_humidity", "humidity", "percent"],
            0,
            ("humidity", 1.0),
            5.0,
        ),
        ("fan", None | Some("speed")) => dial(
            ["HassFanSetSpeed", "percentage", "set_percentage", "percentage", "percent"],
            1,
            ("percentage", 1.0),
            25.0,
        ),
        ("cover", None | Some("position")) => position("set_cover_position"),
        ("valve", None | Some("position")) => position("set_valve_position"),
        ("media_player", None | Some("volume")) => dial(
            ["HassSetVolume", "volume_level", "volume_set", "volume_level", "percent"],
            4,
            ("volume_level", 100.0),
            10.0,
        ),
        ("number" | "input_number", _) => {
            dial(["HassSetValue", "value", "set_value", "value", "any"], 0, ("", 1.0), 1.0)
        }
        _ => None,
    }
}

impl Dial {
    fn level(&self, entity: &Entity) -> Option<f64> {
        let (name, scale) = self.shown;
        match entity.state.as_str() {
            state if name.is_empty() => state.parse().ok(),
            "off" if ["brightness", "percentage"].contains(&name) => Some(0.0),
            _ => Some(attribute(entity, name).as_f64()? * scale),
        }
    }

    fn usual_step(&self, entity: &Entity, level: f64, size: Option<&str>) -> f64 {
        let own = ["percentage_step", "step"].iter().find_map(|name| attribute(entity, name).as_f64());
        // Nobody keeps a room at 45 °C.
        let is_fahrenheit = self.unit == "degrees" && level > 45.0 && entity.entity_id.starts_with("climate");
        // A fan has gears, unless it has too many to step through.
        let is_usable =
            |own: &f64| *own > self.step || self.key == "value" || (self.key == "percentage" && *own >= 10.0);
        let step = own.filter(is_usable).unwrap_or(self.step) * if is_fahrenheit { 2.0 } else { 1.0 };
        match size {
            Some("large") => 2.0 * step,
            Some(_) if ["brightness_pct", "position"].contains(&self.key) => step / 2.0,
            _ => step,
        }
    }
}

impl Situation<'_> {
    pub(super) fn by_amount(&self, clause: &Clause<'_>, id: ThingId) -> Outcome<Change> {
        let (entity, domain) = (self.entity(id), self.domain(id));
        let (unit, mut direction) = (clause.get(Class::Unit), clause.get(Class::Dir).map(|dir| dir == "up"));
        // "Close it by 20%" and 再关上百分之二十 are steps too.
        let is_further = (clause.has(Flag::By) || clause.is(Class::Refer, "again")) && !clause.has(Flag::To);
        // "Close it back up."
        let closes = matches!(clause.get(Class::Verb), Some("close" | "shut"));
        if !clause.has_value()
            || (closes && direction.is_some())
            || (is_further && direction.is_none() && domain == "cover")
        {
            direction = match clause.get(Class::Verb) {
                Some("open" | "ajar") => Some(true),
                Some("close" | "shut") => Some(false),
                _ => None,
            };
        }
        // The "down" of "the light on down cellar" says where.
        let is_bare_down =
            direction == Some(false) && clause.number.is_none() && clause.get(Class::Size).is_none();
        only_if(!(is_bare_down && clause.is(Class::Verb, "on") && clause.get(Class::Prop).is_none()))?;
        // "Ten percent more" does not say of what.
        only_if(
            !is_further
                || direction.is_some()
                || !clause.is(Class::Unit, "percent")
                || clause.has(Flag::Order) && !clause.has(Flag::Want),
        )?;
        // 电视太大了 and "the lamp is too low" may be about the thing itself, and no number is complained of.
        let mention = &clause.mention;
        let is_only_place = !mention.is_empty() && mention.kind.is_none() && !mention.has_whole_name();
        let has_one_dial = (["fan", "climate", "humidifier"].contains(&domain) && !is_only_place)
            || clause.mention.kind() == Some("media");
        let says_what = clause.get(Class::Prop).is_some() && !domain.ends_with("number");
        only_if(!clause.has(Flag::Wish) || has_one_dial || says_what)?;
        let level = clause.get(Class::Level).and_then(|level| level.parse::<f64>().ok());
        // 风量调到低 names a speed.
        let is_unsized = clause.number.is_none() && level.is_none() && clause.get(Class::Size).is_none();
        only_if(
            !(is_unsized && direction.is_some() && clause.has(Flag::To) && clause.is(Class::Prop, "speed")),
        )?;
        // "Turn on the light at 7" gives a time, and "turn on 2 lights" a count.
        let is_marked = unit.is_some() || clause.get(Class::Prop).is_some() || direction.is_some();
        let is_bare_name = (clause.get(Class::Verb).is_none() || domain == "climate")
            && !clause.has(Flag::At)
            && !clause.mention.flags.has(Flag::Plural);
        let is_no_time = clause.has(Flag::At)
            && clause
                .number
                .is_some_and(|it| (25.0..=100.0).contains(&it) || (domain == "climate" && it > 12.0));
        only_if(
            clause.number.is_none()
                || is_no_time
                || is_marked
                || clause.has(Flag::To)
                || is_bare_name
                || clause.is(Class::Verb, "feed"),
        )?;
        // 电视调到五 may be a channel.
        let may_be_channel = clause.number.is_some()
            && !is_marked
            && mention.is_named()
            && domain == "media_player"
            && self.is_a(id, "tv");
        only_if(!may_be_channel)?;
        // "More light", and 台灯亮半小时.
        let is_step = clause.has(Flag::Order) || clause.get(Class::Size).is_some();
        let wants_any = (entity.state.as_str(), direction, clause.number, level)
            == ("off", Some(true), None, None)
            && (clause.flags.has_any(&[Flag::Wish, Flag::Want, Flag::Sends]) || !is_step)
            && !clause.has(Flag::Wholly);
        let prop = match (domain, clause.get(Class::Prop)) {
            ("script", None) => return self.fill_field(clause, entity),
            ("select" | "input_select", _) => return numbered_option(clause, entity),
            ("climate", Some("speed")) => return self.by_fan_speed(clause, id, direction, level),
            ("climate", None) if clause.get(Class::Mode).is_some() && clause.number.is_none() => {
                return self.by_fan_speed(clause, id, None, level);
            }
            ("light", Some("temperature"))
                if clause.mention.kind() == Some("light")
                    || clause.mention.has_whole_name()
                    || (!clause.has(Flag::Wish)
                        && (clause.mention.is_named() || clause.get(Class::Refer).is_some())) =>
            {
                // A warmer light has a lower colour temperature.
                direction = direction.map(|is_warmer| !is_warmer);
                Some("kelvin")
            }
            ("light", None) if unit == Some("kelvin") => Some("kelvin"),
            ("light", Some("colour")) if clause.number.is_some() => Some("kelvin"),
            ("light" | "switch" | "input_boolean", Some("brightness"))
                if wants_any && self.is_a(id, "light") =>
            {
                return Ok(Change::new("HassTurnOn", "turn_on"));
            }
            ("humidifier", Some("humidity")) if clause.has(Flag::Wish) && entity.state == "off" => {
                only_if(direction == Some(self.thing(id).class != "dehumidifier"))?;
                return Ok(Change::new("HassTurnOn", "turn_on"));
            }
            ("light" | "switch" | "input_boolean", Some("brightness"))
                if clause.has(Flag::Wish) && self.is_a(id, "light") =>
            {
                only_if(
                    domain == "light"
                        && entity.state == "on"
                        && settings::is_supported("brightness_pct", entity),
                )?;
                Some("brightness")
            }
            // 制热模式二十五度.
            ("climate", Some("mode")) if clause.get(Class::Mode).is_some() && unit == Some("degrees") => None,
            (_, prop) => prop,
        };
        let dial = dial(domain, prop).ok_or(Refusal::Unable)?;
        let is_whole_way = clause.get(Class::Size).is_none() && clause.number.is_none() && level.is_none();
        let to_the_end = level.filter(|it| [1.0, 100.0].contains(it)).map(|it| it > 50.0 && !closes);
        if let Some(is_up) =
            direction.filter(|_| is_whole_way).or(to_the_end).filter(|_| prop.is_none() && domain == "cover")
        {
            return Ok(if is_up {
                Change::new("HassTurnOn", "open_cover")
            } else {
                Change::new("HassTurnOff", "close_cover")
            });
        }
        let is_gear = unit == Some("gear") && domain == "fan";
        let unit = unit.filter(|unit| *unit != "gear" || clause.number.is_some());
        only_if(unit.is_none_or(|unit| unit == dial.unit || dial.unit == "any") || is_gear)?;
        let change = Change::new(dial.tool, dial.service);
        let (low, high) = settings::range_of(dial.key, entity).ok_or(Refusal::Unable)?;
        let is_absolute =
            direction.is_none() && !clause.has(Flag::By) || (clause.has(Flag::To) && !clause.has(Flag::By));
        let value = match (clause.number, level, direction) {
            (Some(gear), ..) if is_gear && is_absolute => gear * dial.usual_step(entity, 0.0, None),
            (Some(number), None, _) if is_absolute => number,
            (None, Some(share), _) if dial.unit == "percent" && dial.key != "humidity" => share,
            (None, Some(share), _) => {
                (low + (high - low) * if share > 1.0 { share / 100.0 } else { 0.0 }).round()
            }
            (None, None, Some(is_up)) if clause.has(Flag::Wholly) => {
                if is_up {
                    high
                } else {
                    low.max(1.0)
                }
            }
            (by, None, Some(is_up)) => {
                let gear = if is_gear { dial.usual_step(entity, 0.0, None) } else { 1.0 };
                return self.step(clause, entity, &dial, by.map(|by| by * gear), is_up);
            }
            _ => return Err(Refusal::Unable),
        };
        only_if(has_features(entity, dial.features))?;
        Ok(change.with(dial.key, value, entity)?.slot(dial.slot, json_number(value)))
    }

    fn step(
        &self,
        clause: &Clause<'_>,
        entity: &Entity,
        dial: &Dial,
        by: Option<f64>,
        is_up: bool,
    ) -> Outcome<Change> {
        let sign = if is_up { 1.0 } else { -1.0 };
        let label = |change: Change, value| match (dial.key, by) {
            ("volume_level", Some(by)) => {
                Change { tool: "HassSetVolumeRelative", ..change }.slot("volume_step", json_number(sign * by))
            }
            ("volume_level", None) => Change { tool: "HassSetVolumeRelative", ..change }
                .slot("volume_step", if is_up { "up" } else { "down" }),
            _ => change.slot(dial.slot, json_number(value)),
        };
        only_if(settings::is_supported(dial.key, entity))?;
        let level = dial.level(entity).filter(|_| has_features(entity, dial.features));
        let Some(level) = level else {
            return match dial.key {
                "volume_level" => {
                    Ok(label(Change::new(dial.tool, if is_up { "volume_up" } else { "volume_down" }), 0.0))
                }
                "brightness_pct" => {
                    let step =
                        sign * by.unwrap_or_else(|| dial.usual_step(entity, 0.0, clause.get(Class::Size)));
                    Change::new(dial.tool, dial.service).with(
                        "brightness_step_pct",
                        json_number(step.round()),
                        entity,
                    )
                }
                _ if has_features(entity, dial.features) => Err(Refusal::NoLevel),
                _ => Err(Refusal::Unable),
            };
        };
        let (low, high) = settings::range_of(dial.key, entity).ok_or(Refusal::Unable)?;
        let step = by.unwrap_or_else(|| dial.usual_step(entity, level, clause.get(Class::Size)));
        let value = match dial.key {
            // Dimming never puts a light out, and a light that is off comes on at a level of some use.
            "brightness_pct" if level == 0.0 => {
                by.filter(|_| is_up).unwrap_or(if is_up { 60.0 } else { 30.0 })
            }
            "brightness_pct" => (level + sign * step).max(1.0).round(),
            "percentage" if level > step / 2.0 => (level + sign * step).max(step.min(level)).floor(),
            "temperature" | "value" => level + sign * step,
            _ => (level + sign * step).round(),
        };
        let value = value.max(low).min(high);
        Ok(label(Change::new(dial.tool, dial.service).with(dial.key, value, entity)?, value))
    }

    fn by_fan_speed(
        &self,
        clause: &Clause<'_>,
        id: ThingId,
        direction: Option<bool>,
        level: Option<f64>,
    ) -> Outcome<Change> {
        match (clause.number, level, direction) {
            (None, None, Some(is_up)) => self.step_fan_mode(id, is_up),
            (None, Some(share), _) => self.fan_mode_at(id, share),
            (Some(percent), ..) if clause.is(Class::Unit, "percent") => self.fan_mode_at(id, percent),
            (Some(gear), None, None) => {
                self.fan_mode_at(id, 100.0 * (gear - 0.5) / self.speeds(id).len().max(1) as f64)
            }
            _ => Err(Refusal::Unable),
        }
    }

    /// The number goes to the script's only numeric field, or to the one that its unit names.
    fn fill_field(&self, clause: &Clause<'_>, entity: &Entity) -> Outcome<Change> {
        let (number, unit) = (clause.number.ok_or(Refusal::Unable)?, clause.get(Class::Unit));
        only_if(clause.get(Class::Dir).is_none())?;
        let fields = settings::fields_of(entity);
        let mut numeric =
            Vec::from_iter(fields.iter().filter(|(_, field)| settings::field_range(field).is_some()));
        // Not the selector's keys, of which one is `min`.
        let tells_of = |name: &str, field: &serde_json::Value, signs: &[&str]| {
            let unit = &field["selector"]["number"]["unit_of_measurement"];
            let text = format!("{name} {} {} {unit}", field["name"], field["description"]).to_lowercase();
            signs.iter().any(|sign| text.contains(sign))
        };
        match FIELD_UNITS.iter().find(|(known, _)| Some(*known) == unit) {
            Some((_, signs)) => numeric.retain(|(name, field)| tells_of(name, field, signs)),
            _ => drop(crate::commands::targets::narrow(&mut numeric, |(_, field)| field["required"] == true)),
        }
        let [(name, _)] = numeric[..] else { return Err(Refusal::Unable) };
        let values = json!({name: json_number(number)});
        Ok(Change::new("HassTurnOn", "turn_on")
            .with("variables", values.clone(), entity)?
            .slot("variables", values))
    }
}

/// The option that begins with the number: "3 portions".
fn numbered_option(clause: &Clause<'_>, entity: &Entity) -> Outcome<Change> {
    only_if(clause.number.is_some() && clause.get(Class::Dir).is_none())?;
    let begins_so = |option: &String| {
        let words = numbers::apart_from_units(&words_of(option));
        words.get(..1).and_then(numbers::parse) == clause.number
    };
    let option = settings::choices_of("option", entity)
        .into_iter()
        .flatten()
        .find(begins_so)
        .ok_or(Refusal::Unable)?;
    Ok(Change::new("HassSelectOption", "select_option")
        .with("option", &option[..], entity)?
        .slot("option", option))
}
