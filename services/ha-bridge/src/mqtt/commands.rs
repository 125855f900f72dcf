//! From one of Home Assistant's services to a device's messages.

use anyhow::{Context, Result, bail};
use serde_json::{Map, Value, json};
use steward_kit::home::BRIGHTNESS_PER_PERCENT;

use super::{
    channel::{STATE, Templates},
    description::Description,
};
use crate::home_log::State;

/// The fields that a service sets, in Home Assistant's terms.
pub fn settings(
    description: &Description,
    service: &str,
    data: &Map<String, Value>,
    now: &State,
) -> Result<Vec<(&'static str, Value)>> {
    let given = |key: &str| data.get(key).cloned().with_context(|| format!("`{key}` is missing"));
    let state = |value: &str| vec![(STATE, json!(value))];
    Ok(match (description.domain, service) {
        ("light", "turn_on") => {
            let number = |key| data.get(key).and_then(Value::as_f64);
            let level = if now.value == "on" {
                now.number("brightness").unwrap_or(127.0) / BRIGHTNESS_PER_PERCENT
            } else {
                0.0
            };
            let percent = number("brightness_pct")
                .or(number("brightness_step_pct").map(|step| (level + step).clamp(1.0, 100.0)));
            let colours = ["color_temp_kelvin", "rgb_color"]
                .into_iter()
                .filter_map(|key| Some((key, data.get(key)?.clone())));
            match percent {
                Some(0.0) => state("off"),
                _ => percent
                    .map(|it| ("brightness", json!((it * BRIGHTNESS_PER_PERCENT).round())))
                    .into_iter()
                    .chain(colours)
                    .chain(state("on"))
                    .collect(),
            }
        }
        ("climate", "turn_on") if !["off", "unknown"].contains(&now.value.as_str()) => state(&now.value),
        ("climate", "turn_on") => {
            let modes =
                description.attributes.get("hvac_modes").and_then(Value::as_array).into_iter().flatten();
            state(modes.filter_map(Value::as_str).find(|mode| *mode != "off").context("it has no mode")?)
        }
        (_, "turn_on") => state("on"),
        (_, "turn_off") => state("off"),
        (_, "press") => state("pressed"),
        (_, "lock") => state("locked"),
        (_, "unlock") => state("unlocked"),
        (_, "open_cover" | "open_valve") => state("open"),
        (_, "close_cover" | "close_valve") => state("closed"),
        (_, "stop_cover" | "stop_valve") => state("stopped"),
        (_, "set_cover_position" | "set_valve_position") => vec![("current_position", given("position")?)],
        (_, "set_percentage") if given("percentage")? == 0 => state("off"),
        (_, "set_percentage") => [("percentage", given("percentage")?)]
            .into_iter()
            .chain(state("on").into_iter().filter(|_| now.value != "on"))
            .collect(),
        (_, "set_temperature") => vec![("temperature", given("temperature")?)],
        (_, "set_humidity") => vec![("humidity", given("humidity")?)],
        (_, "set_fan_mode") => vec![("fan_mode", given("fan_mode")?)],
        (_, "set_preset_mode") => vec![("preset_mode", given("preset_mode")?)],
        (_, "set_mode") => vec![("mode", given("mode")?)],
        (_, "set_hvac_mode") => vec![(STATE, given("hvac_mode")?)],
        (_, "set_value") => vec![(STATE, given("value")?)],
        (_, "select_option") => vec![(STATE, given("option")?)],
        ("vacuum", "start") => state("cleaning"),
        ("vacuum", "return_to_base") => state("returning"),
        ("vacuum", "pause") => state("paused"),
        ("vacuum", "stop") => state("idle"),
        (domain, service) => bail!("an MQTT {domain} has no service {service}"),
    })
}

/// Topics and payloads. JSON objects for one topic go as one message.
pub fn messages(
    description: &Description,
    settings: &[(&str, Value)],
    templates: &mut Templates,
) -> Result<Vec<(String, String)>> {
    let (mut encoded, mut variables) = (Vec::new(), Map::new());
    for (field, value) in settings {
        let channel = description.channels.iter().find(|channel| channel.field == *field);
        let (channel, own) = channel
            .and_then(|it| Some((it, it.encode(value)?)))
            .with_context(|| format!("its {field} cannot be set to {value}"))?;
        match *field {
            "rgb_color" => variables.extend(
                ["red", "green", "blue"]
                    .into_iter()
                    .enumerate()
                    .map(|(at, name)| (name.into(), value[at].clone())),
            ),
            "color_temp_kelvin" => drop(variables.insert("color_temp".into(), own.clone())),
            "current_position" => drop(variables.insert("position".into(), value.clone())),
            _ => drop(variables.insert(field.to_string(), own.clone())),
        }
        encoded.push((channel, own));
    }
    let mut messages = Vec::<(String, String)>::new();
    for (channel, value) in encoded {
        let Some((topic, payload)) = channel.message(&value, &variables, templates)? else { continue };
        let object = |text: &str| serde_json::from_str::<Map<String, Value>>(text).ok();
        match messages
            .last_mut()
            .filter(|(last, _)| *last == topic)
            .and_then(|(_, last)| Some((object(last)?, object(&payload)?, last)))
        {
            Some((mut both, more, last)) => {
                both.extend(more);
                *last = Value::Object(both).to_string();
            }
            None => messages.push((topic, payload)),
        }
    }
    anyhow::ensure!(!messages.is_empty(), "it takes no commands");
    Ok(messages)
}
