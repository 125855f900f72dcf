//! What an entity's state looks like once a service has taken effect.

use serde::Deserialize;
use serde_json::{Map, Value};
use steward_kit::home::BRIGHTNESS_PER_PERCENT;
use steward_proto::{domain_of, v1::Action};

use crate::home_log::State;

/// Devices round to their own steps.
const BRIGHTNESS_TOLERANCE_PERCENT: f64 = 3.0;
const TEMPERATURE_TOLERANCE: f64 = 0.5;
const POSITION_TOLERANCE: f64 = 2.0;
const HUMIDITY_TOLERANCE: f64 = 2.0;
const VOLUME_TOLERANCE: f64 = 0.025;
const KELVIN_TOLERANCE: f64 = 150.0;
/// Of each channel's full strength: a bulb shows the nearest colour that it can.
const COLOUR_TOLERANCE: f64 = 0.25;
const TRACK_ATTRIBUTES: [&str; 5] =
    ["media_content_id", "media_title", "media_track", "media_episode", "media_channel"];

/// The services that choose an option, with the key in their data, which is also the attribute that shows it.
pub const CHOICES: [(&str, &str); 7] = [
    ("set_fan_mode", "fan_mode"),
    ("set_preset_mode", "preset_mode"),
    ("set_swing_mode", "swing_mode"),
    ("set_mode", "mode"),
    ("set_fan_speed", "fan_speed"),
    ("select_source", "source"),
    ("set_humidity", "humidity"),
];

/// Fan modes that only step are keys of an infrared remote.
pub fn gives_no_feedback(state: &State) -> bool {
    let modes = state.attributes.get("fan_modes").and_then(Value::as_array).into_iter().flatten();
    let steps =
        |mode: &str| ["up", "down", "+", "-"].iter().any(|ending| mode.to_lowercase().ends_with(ending));
    state.attributes.get("assumed_state") == Some(&Value::Bool(true))
        || modes.filter_map(Value::as_str).any(steps)
}

/// `None` for a service whose effect cannot be read from the state.
pub fn is_met(action: &Action, data: &Map<String, Value>, before: &State, now: &State) -> Option<bool> {
    let is = |values: &[&str]| values.contains(&now.value.as_str());
    let asked = |key| data.get(key).and_then(Value::as_f64);
    Some(match (domain_of(&action.entity_id), action.service.as_str()) {
        // These record when they last ran.
        ("scene" | "script", "turn_on") | (_, "press" | "trigger") => now != before,
        ("light", "turn_on") if data.contains_key("brightness_step_pct") => {
            is(&["on"]) && now.number("brightness")? != before.number("brightness")?
        }
        ("light", "turn_on") if asked("brightness_pct") == Some(0.0) => is(&["off"]),
        ("light", "turn_on") => is(&["on"]) && shines_as_asked(data, now)?,
        (_, "turn_on") => !is(&["off", "standby", "unknown", "unavailable"]),
        (_, "turn_off") => is(&["off", "standby"]),
        (_, "open_cover" | "open_valve") => {
            let position = now.number("current_position");
            let has_moved = position > before.number("current_position");
            is(&["opening"])
                || (is(&["open"]) && (has_moved || position.is_none_or(|position| position >= 99.0)))
        }
        (_, "close_cover" | "close_valve") => is(&["closing", "closed"]),
        (_, "lock") => is(&["locked"]),
        (_, "unlock") => is(&["unlocked", "open"]),
        (_, "set_temperature") => {
            is_near(now.number("temperature"), asked("temperature")?, TEMPERATURE_TOLERANCE)
        }
        (_, "set_cover_position" | "set_valve_position") => {
            let (wanted, position) = (asked("position")?, now.number("current_position"));
            let is_on_its_way = |from: f64| {
                is(&[if wanted > from { "opening" } else { "closing" }])
                    || position.is_some_and(|position| (position - wanted).abs() < (from - wanted).abs())
            };
            is_near(position, wanted, POSITION_TOLERANCE)
                || before.number("current_position").is_some_and(is_on_its_way)
        }
        (_, "set_percentage") if asked("percentage")? == 0.0 => is(&["off"]),
        (_, "set_percentage") => {
            // A fan with few speeds takes the next one up, or the nearest.
            let (wanted, speed) = (asked("percentage")?, now.number("percentage"));
            let has_settled = speed >= Some(wanted - 1.0) || speed != before.number("percentage");
            let step = now.number("percentage_step").unwrap_or_default();
            is(&["on"]) && has_settled && is_near(speed, wanted, (step - 1.0).max(1.0))
        }
        (_, "volume_set") => is_near(now.number("volume_level"), asked("volume_level")?, VOLUME_TOLERANCE),
        (_, "media_pause") => is(&["paused", "idle", "off", "standby"]),
        (_, "media_play") => is(&["playing", "buffering"]),
        (_, service @ ("media_next_track" | "media_previous_track")) => {
            let (was, track) = (track_of(before), track_of(now));
            // A player that does not say what it plays cannot confirm.
            was.iter().chain(&track).flatten().next()?;
            let positions = now.number("media_position").zip(before.number("media_position"));
            was != track
                || (service == "media_previous_track" && positions.is_some_and(|(now, was)| now < was))
        }
        ("vacuum", "start") => is(&["cleaning"]),
        (_, "return_to_base") => is(&["returning", "docked"]),
        ("vacuum", "clean_area") => is(&["cleaning"]),
        ("vacuum", "stop") => is(&["idle", "docked", "returning"]),
        (_, "pause") => is(&["paused", "idle", "docked"]),
        (_, "start_mowing") => is(&["mowing"]),
        (_, "dock") => is(&["returning", "docked"]),
        (_, "stop_cover") => is(&["open", "closed"]),
        (_, "media_stop") => is(&["idle", "off", "paused", "standby"]),
        (_, "play_media") => {
            let (was, track) = (track_of(before), track_of(now));
            is(&["playing", "buffering"]) && (was != track || before.value != now.value)
        }
        (_, "volume_mute") => now.attributes.get("is_volume_muted")? == data.get("is_volume_muted")?,
        (_, "oscillate") => now.attributes.get("oscillating")? == data.get("oscillating")?,
        (_, "alarm_disarm") => is(&["disarmed"]),
        (_, service) if let Some(mode) = service.strip_prefix("alarm_arm_") => {
            is(&["arming", &format!("armed_{mode}")])
        }
        (_, "set_hvac_mode" | "select_option" | "set_operation_mode") => {
            data.values().any(|wanted| *wanted == now.value)
        }
        (_, "set_value") => is_near(now.value.parse().ok(), asked("value")?, 1e-3),
        (_, "add_item") => now.value.parse::<u32>().ok()? > before.value.parse().ok()?,
        (_, "update_item" | "remove_item") => now.value != before.value,
        (_, service) => {
            let (_, key) = CHOICES.iter().find(|(known, _)| *known == service)?;
            let shown = now.attributes.get(*key);
            asked(key).map_or(shown == data.get(*key), |wanted| {
                is_near(now.number(key), wanted, HUMIDITY_TOLERANCE)
            })
        }
    })
}

fn track_of(state: &State) -> [Option<&Value>; TRACK_ATTRIBUTES.len()] {
    TRACK_ATTRIBUTES.map(|key| state.attributes.get(key))
}

fn is_near(got: Option<f64>, wanted: f64, tolerance: f64) -> bool {
    got.is_some_and(|got| (got - wanted).abs() <= tolerance)
}

fn shines_as_asked(data: &Map<String, Value>, now: &State) -> Option<bool> {
    let asked = |key| data.get(key).and_then(Value::as_f64);
    let percent = now.number("brightness").map(|level| level / BRIGHTNESS_PER_PERCENT);
    let mut is_met =
        asked("brightness_pct").is_none_or(|wanted| is_near(percent, wanted, BRIGHTNESS_TOLERANCE_PERCENT));
    if let Some(wanted) = channels(data) {
        let is_like =
            |got: [f64; 3]| (0..3).all(|index| is_near(Some(got[index]), wanted[index], COLOUR_TOLERANCE));
        // A light that does not report its colour as red, green and blue cannot confirm it.
        now.attributes.get("rgb_color")?;
        is_met &= channels(&now.attributes).is_some_and(is_like);
    }
    if let Some(wanted) = asked("color_temp_kelvin") {
        // A light without the attribute imitates the temperature with a colour.
        is_met &= is_near(now.attributes.get("color_temp_kelvin")?.as_f64(), wanted, KELVIN_TOLERANCE);
    }
    Some(is_met)
}

/// Red, green and blue as shares of the strongest, since brightness is set apart.
fn channels(values: &Map<String, Value>) -> Option<[f64; 3]> {
    let rgb = <[f64; 3]>::deserialize(values.get("rgb_color")?).ok()?;
    let strongest = rgb.into_iter().fold(1.0, f64::max);
    Some(rgb.map(|channel| channel / strongest))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_state_that_was_asked_for_counts() {
        let state = |value: &str, attributes: Value| State {
            value: value.into(),
            attributes: serde_json::from_value(attributes).unwrap(),
        };
        let before = state("open", json!({"current_position": 10}));
        for (entity_id, service, data, now, met) in [
            ("light.a", "turn_on", json!({}), state("off", json!({})), Some(false)),
            (
                "light.a",
                "turn_on",
                json!({"brightness_pct": 50}),
                state("on", json!({"brightness": 128})),
                Some(true),
            ),
            (
                "light.a",
                "turn_on",
                json!({"brightness_pct": 50}),
                state("on", json!({"brightness": 255})),
                Some(false),
            ),
            ("climate.a", "turn_on", json!({}), state("heat", json!({})), Some(true)),
            (
                "climate.a",
                "set_temperature",
                json!({"temperature": 26}),
                state("heat", json!({"temperature": 21})),
                Some(false),
            ),
            ("cover.a", "open_cover", json!({}), before.clone(), Some(false)),
            ("cover.a", "open_cover", json!({}), state("opening", json!({})), Some(true)),
            ("lock.a", "lock", json!({}), state("locking", json!({})), Some(false)),
            ("scene.a", "turn_on", json!({}), before.clone(), Some(false)),
            ("vacuum.a", "locate", json!({}), before.clone(), None),
        ] {
            let action = Action { entity_id: entity_id.into(), service: service.into(), ..Action::default() };
            assert_eq!(
                is_met(&action, data.as_object().unwrap(), &before, &now),
                met,
                "{entity_id} {service} {now:?}"
            );
        }
    }

    #[test]
    fn a_setting_is_confirmed_by_its_change_and_not_by_a_device_that_stays_as_it_was() {
        let cases = json!([
            ["light.turn_on", {"rgb_color": [0, 128, 0]}, "on", {"rgb_color": [255, 0, 0]}, "on", {"rgb_color": [12, 255, 0]}],
            ["light.turn_on", {"color_temp_kelvin": 2700}, "on", {"color_temp_kelvin": null}, "on", {"color_temp_kelvin": 2702}],
            ["cover.set_cover_position", {"position": 30}, "opening", {"current_position": 70}, "closing", {"current_position": 70}],
            ["valve.set_valve_position", {"position": 30}, "open", {"current_position": 70}, "open", {"current_position": 60}],
            ["fan.set_percentage", {"percentage": 40}, "on", {"percentage": 33, "percentage_step": 33.3}, "on", {"percentage": 66, "percentage_step": 33.3}],
            ["fan.set_percentage", {"percentage": 0}, "on", {}, "off", {}],
            ["media_player.volume_set", {"volume_level": 0.3}, "on", {"volume_level": 0.4}, "on", {"volume_level": 0.31}],
            ["media_player.media_pause", {}, "playing", {}, "paused", {}],
            ["media_player.media_play", {}, "off", {}, "playing", {}],
            ["media_player.media_next_track", {}, "playing", {"media_title": "A"}, "playing", {"media_title": "B"}],
            ["media_player.media_previous_track", {}, "playing", {"media_title": "A", "media_position": 9}, "playing", {"media_title": "A", "media_position": 0}],
            ["vacuum.start", {}, "docked", {}, "cleaning", {}],
            ["vacuum.return_to_base", {}, "cleaning", {}, "returning", {}],
            ["button.press", {}, "unknown", {}, "2026-03-02T15:05:00", {}],
            ["alarm_control_panel.alarm_disarm", {}, "armed_away", {}, "disarmed", {}],
        ]);
        for case in cases.as_array().unwrap() {
            let (call, data, was, had, is, has): (String, _, _, _, _, _) =
                Deserialize::deserialize(case).unwrap();
            let (before, after) =
                (State { value: was, attributes: had }, State { value: is, attributes: has });
            let action = Action {
                service: call.split_once('.').unwrap().1.into(),
                entity_id: call,
                ..Action::default()
            };
            let verdicts = [&before, &after].map(|now| is_met(&action, &data, &before, now));
            assert_eq!(verdicts, [Some(false), Some(true)], "{case}");
        }
    }
}
