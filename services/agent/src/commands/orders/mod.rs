//! What a clause has one entity do.

mod amounts;
mod choices;
mod verbs;

use serde_json::{Map, Value};
use steward_proto::v1::{Action, Entity};

use super::{
    Situation,
    inventory::ThingId,
    parsing::{Class, Clause, Flag},
    settings::{self, Unfit},
};

/// One service call, with the tool and the slots that a model would have used for it.
#[derive(Clone, Debug, Default)]
pub struct Change {
    pub tool: &'static str,
    pub slots: Map<String, Value>,
    service: &'static str,
    data: Map<String, Value>,
}

#[derive(Debug, PartialEq)]
pub enum Refusal {
    Unable,
    Range(f64, f64),
    /// A step from a level that the device does not report.
    NoLevel,
    /// A script's field that has no default.
    HowMany,
}

type Outcome<T> = Result<T, Refusal>;

fn only_if(is_able: bool) -> Outcome<()> {
    if is_able { Ok(()) } else { Err(Refusal::Unable) }
}

impl Change {
    pub fn new(tool: &'static str, service: &'static str) -> Self {
        Self { tool, service, ..Self::default() }
    }

    /// With `value` for `key`, if the entity takes it.
    pub fn with(mut self, key: &str, value: impl Into<Value>, entity: &Entity) -> Outcome<Self> {
        only_if(settings::is_supported(key, entity))?;
        let value = settings::value_for(key, &value.into(), entity).map_err(|unfit| match unfit {
            Unfit::Range(low, high) => Refusal::Range(low, high),
            Unfit::Other(_) => Refusal::Unable,
        })?;
        self.data.insert(key.into(), value);
        Ok(self)
    }

    pub fn slot(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.slots.insert(name.into(), value.into());
        self
    }

    pub fn on(&self, entity: &Entity) -> Action {
        let data_json = Value::Object(self.data.clone()).to_string();
        Action { entity_id: entity.entity_id.clone(), service: self.service.into(), data_json }
    }
}

impl Situation<'_> {
    pub(super) fn changes(&self, clause: &Clause<'_>, id: ThingId) -> Outcome<Vec<Change>> {
        let (entity, verb) = (self.entity(id), clause.get(Class::Verb));
        only_if(clause.attribute.is_none() && clause.get(Class::Pick).is_none())?;
        let moves = ["cover", "valve"].contains(&self.domain(id));
        if !clause.has_value() {
            // "Close the blind a bit."
            let is_step = moves && clause.get(Class::Size).is_some();
            // "Take a little off the fan" does not switch it off.
            only_if(is_step || verb != Some("off") || clause.get(Class::Size).is_none())?;
            return Ok(vec![if is_step { self.by_amount(clause, id)? } else { self.by_verb(clause, id)? }]);
        }
        only_if(match verb {
            None | Some("on" | "ajar" | "start" | "run") => true,
            Some("water") => ["valve", "script"].contains(&self.domain(id)),
            Some("open" | "close" | "shut") => moves,
            Some("off") => clause.has(Flag::Forth) && self.is_a(id, "awning"),
            Some("feed") => self.is_a(id, "feeder"),
            Some("arm") => return Ok(vec![self.by_verb(clause, id)?]),
            Some(_) => false,
        })?;

        let mut changes = Vec::from_iter(self.chosen_option(clause, id)?);
        let is_level_taken = !changes.is_empty() && clause.number.is_none();
        // The 亮 of 亮红光 and the 大 of 大红色 are no steps.
        let is_shade =
            clause.get(Class::Colour).is_some() && clause.get(Class::Size).is_none() && !clause.has(Flag::By);
        // Nor is the "up" of "pull up Netflix".
        let is_particle = is_level_taken && clause.get(Class::Prop).or(clause.get(Class::Size)).is_none();
        if clause.number.is_some()
            || clause.get(Class::Dir).is_some_and(|dir| dir == "down" || !(is_shade || is_particle))
            || (clause.get(Class::Level).is_some() && !is_level_taken)
        {
            changes.push(self.by_amount(clause, id)?);
        }
        let shine = || only_if(self.domain(id) == "light").map(|()| Change::new("HassLightSet", "turn_on"));
        if let Some(colour) = clause.get(Class::Colour) {
            let white = || {
                shine()?
                    .with("color_temp_kelvin", 4_000, entity)
                    .and_then(|it| only_if(colour == "white").map(|()| it))
            };
            changes
                .push(shine()?.with("rgb_color", colour, entity).or_else(|_| white())?.slot("color", colour));
        }
        if let Some(kelvin) = clause.get(Class::White).and_then(|kelvin| kelvin.parse::<f64>().ok()) {
            let (low, high) = settings::range_of("color_temp_kelvin", entity).unwrap_or((kelvin, kelvin));
            let change = shine()?.with("color_temp_kelvin", kelvin.max(low).min(high), entity)?;
            changes.push(change.slot("temperature", kelvin as u32));
        }
        only_if(!changes.is_empty())?;
        // A thermostat that is off stays off whatever its temperature is.
        let turns_on =
            matches!(verb, Some("on" | "start")) || (verb == Some("ajar") && !clause.has(Flag::To));
        if turns_on
            && entity.state == "off"
            && changes
                .iter()
                .all(|it| ["set_temperature", "set_humidity", "set_fan_mode"].contains(&it.service))
        {
            changes.insert(0, Change::new("HassTurnOn", "turn_on"));
        }
        changes.dedup_by(|later, earlier| {
            later.service == earlier.service && {
                earlier.data.append(&mut later.data);
                earlier.slots.append(&mut later.slots);
                true
            }
        });
        Ok(changes)
    }

    /// The kinds that a clause is about when it names none. `None` if it could be any.
    pub(super) fn implied_kinds(&self, clause: &Clause<'_>) -> Option<&'static [&'static str]> {
        let is_placed = clause.mention.is_placed() || (clause.has(Flag::All) && !clause.has(Flag::Two));
        Some(match (clause.get(Class::Prop), clause.get(Class::Verb), clause.get(Class::Unit)) {
            (Some("brightness" | "colour" | "kelvin"), ..) | (.., Some("kelvin")) => &["light"],
            _ if clause.get(Class::Colour).or(clause.get(Class::White)).is_some() => &["light"],
            (Some("temperature" | "target"), ..) | (.., Some("degrees")) => &["climate"],
            (Some("volume"), ..)
            | (_, Some("pause" | "resume" | "next" | "previous" | "mute" | "unmute"), _) => &["media"],
            (Some("speed"), ..) => &["fan", "climate"],
            (Some("swing"), ..) => &["fan"],
            (Some("position"), ..) => &["cover"],
            (Some("humidity"), ..) => &["humidifier"],
            (_, Some("dock"), _) => &["vacuum", "mower"],
            (_, Some("clean"), _) => &["vacuum"],
            (_, Some("feed"), _) => &["feeder"],
            (_, Some("arm" | "disarm"), _) => &["security"],
            (_, Some("lock" | "unlock"), _) if is_placed => &["door"],
            (_, None | Some("on" | "ajar" | "run"), _)
                if clause.get(Class::Mode).is_some() && clause.get(Class::Level).is_none() =>
            {
                &["climate"]
            }
            (None, Some("on" | "off" | "ajar" | "shut"), _) if is_placed => &["light"],
            (None, None, unit)
                if is_placed && (unit == Some("percent") || clause.get(Class::Level).is_some()) =>
            {
                &["light"]
            }
            // "Make it 68 in the den."
            (None, None, None) if is_placed && clause.number.is_some() && clause.is(Class::Refer, "it") => {
                &["climate"]
            }
            (None, None, _)
                if clause.get(Class::Dir).is_some()
                    && !clause.has(Flag::Wish)
                    && (clause.has(Flag::Order) || !clause.mention.flags.has(Flag::One)) =>
            {
                &["media"]
            }
            _ => return None,
        })
    }
}
