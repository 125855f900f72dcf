//! How the devices of a simulated home answer to services.

use serde_json::{Map, Value, json};
use steward_kit::{clock, home::BRIGHTNESS_PER_PERCENT};
use steward_proto::{domain_of, v1::Action};

use crate::{expectation::CHOICES, home_log::State};

/// A simulated playlist goes round after this many.
const TRACKS: f64 = 1_000.0;

/// The state afterwards, or why the device refuses.
pub fn apply(action: &Action, data: &Map<String, Value>, mut state: State) -> Result<State, String> {
    let asked = |key| data.get(key).and_then(Value::as_f64);
    let given = |key: &str| data.get(key).cloned().ok_or_else(|| format!("{key} is missing"));
    let within = |key, most: f64| {
        let number = data.get(key).and_then(Value::as_f64).filter(|number| (0.0..=most).contains(number));
        number.ok_or_else(|| format!("{key} must be between 0 and {most}"))
    };
    let value = match (domain_of(&action.entity_id), action.service.as_str()) {
        ("scene" | "script", "turn_on")
        | ("button" | "input_button", "press")
        | ("automation", "trigger") => {
            state.attributes.insert("last_triggered".into(), json!(clock::now()));
            return Ok(state);
        }
        ("light", "turn_on") => shine(data, &mut state)?,
        ("fan", "set_percentage") => {
            let percent = within("percentage", 100.0)?;
            state.attributes.insert("percentage".into(), data["percentage"].clone());
            if percent == 0.0 { "off" } else { "on" }
        }
        ("fan", "turn_on") if state.value == "on" => return Ok(state),
        ("fan", service @ ("turn_on" | "turn_off")) => {
            let (percent, value) = if service == "turn_on" { (100, "on") } else { (0, "off") };
            state.attributes.entry("percentage").and_modify(|speed| *speed = json!(percent));
            value
        }
        ("media_player", "volume_set") => {
            state.attributes.insert("volume_level".into(), json!(within("volume_level", 1.0)?));
            return Ok(state);
        }
        ("media_player", "turn_on") if !["off", "standby", "unknown"].contains(&state.value.as_str()) => {
            return Ok(state);
        }
        ("media_player", "media_pause") if state.value == "off" => return Ok(state),
        ("media_player", "media_pause") => "paused",
        ("media_player", "media_play") => "playing",
        ("media_player", service @ ("media_next_track" | "media_previous_track")) => {
            let step = if service == "media_next_track" { 1.0 } else { -1.0 };
            let track = (state.number("media_track").unwrap_or(1.0) + step).rem_euclid(TRACKS);
            state.attributes.insert("media_track".into(), json!(track as u32));
            return Ok(state);
        }
        ("fan", "oscillate") => {
            state.attributes.insert("oscillating".into(), given("oscillating")?);
            return Ok(state);
        }
        ("vacuum", "locate") => return Ok(state),
        ("vacuum", "start") => "cleaning",
        ("vacuum", "return_to_base") if state.value == "docked" => return Ok(state),
        ("vacuum", "return_to_base") => "returning",
        ("vacuum", "clean_area") => "cleaning",
        ("vacuum", "stop") | ("media_player", "media_stop") => "idle",
        ("vacuum" | "lawn_mower", "pause") => "paused",
        ("lawn_mower", "start_mowing") => "mowing",
        ("lawn_mower", "dock") => "docked",
        ("cover", "stop_cover") if state.value == "closed" => "closed",
        ("cover", "stop_cover") => "open",
        ("alarm_control_panel", "alarm_disarm") => "disarmed",
        ("alarm_control_panel", "alarm_arm_home") => "armed_home",
        ("alarm_control_panel", "alarm_arm_night") => "armed_night",
        ("alarm_control_panel", "alarm_arm_away") => "armed_away",
        ("media_player", "play_media") => {
            state.attributes.insert("media_title".into(), given("search_query")?);
            state.attributes.insert("media_content_id".into(), json!(clock::now()));
            "playing"
        }
        ("media_player", service @ ("volume_up" | "volume_down")) => {
            let level =
                state.number("volume_level").unwrap_or(0.5) + if service == "volume_up" { 0.1 } else { -0.1 };
            state
                .attributes
                .insert("volume_level".into(), json!((level.clamp(0.0, 1.0) * 100.0).round() / 100.0));
            return Ok(state);
        }
        ("media_player", "volume_mute") => {
            state.attributes.insert("is_volume_muted".into(), given("is_volume_muted")?);
            return Ok(state);
        }
        ("todo", service) => return change_list(service, &given("item")?, data, state),
        (_, "set_hvac_mode" | "select_option" | "set_operation_mode" | "set_value") => {
            let value = data.values().next().ok_or("it needs a value")?;
            return Ok(State {
                value: value.as_str().map_or_else(|| value.to_string(), str::to_owned),
                ..state
            });
        }
        (domain, service) if let Some((_, key)) = CHOICES.iter().find(|(known, _)| *known == service) => {
            state.attributes.insert(key.to_string(), given(key)?);
            if domain != "fan" {
                return Ok(state);
            }
            "on"
        }
        ("climate", "turn_on") if !["off", "unknown"].contains(&state.value.as_str()) => return Ok(state),
        ("climate", "turn_on") => {
            let modes = state.attributes.get("hvac_modes").and_then(Value::as_array).into_iter().flatten();
            modes.filter_map(Value::as_str).find(|mode| *mode != "off").unwrap_or("auto")
        }
        ("climate", "set_temperature") => {
            let range =
                state.number("min_temp").unwrap_or(f64::MIN)..=state.number("max_temp").unwrap_or(f64::MAX);
            asked("temperature")
                .filter(|degrees| range.contains(degrees))
                .ok_or("the temperature is out of range")?;
            state.attributes.insert("temperature".into(), data["temperature"].clone());
            return Ok(state);
        }
        (_, "turn_on") => "on",
        (_, "turn_off") => "off",
        ("cover", "open_cover") | ("valve", "open_valve") => move_to(&mut state, 100, "open"),
        ("cover", "close_cover") | ("valve", "close_valve") => move_to(&mut state, 0, "closed"),
        ("cover", "set_cover_position") | ("valve", "set_valve_position") => {
            let position = within("position", 100.0)?.round() as u8;
            state.attributes.insert("current_position".into(), json!(position));
            move_to(&mut state, position, if position == 0 { "closed" } else { "open" })
        }
        ("lock", "lock" | "unlock") if state.value == "jammed" => return Ok(state),
        ("lock", "lock") => "locked",
        ("lock", "unlock") => "unlocked",
        (domain, service) => return Err(format!("the simulated home has no service {domain}.{service}")),
    };
    Ok(State { value: value.to_owned(), attributes: state.attributes.clone() })
}

fn shine(data: &Map<String, Value>, state: &mut State) -> Result<&'static str, String> {
    let level = state
        .number("brightness")
        .filter(|_| state.value == "on")
        .map_or(50.0, |level| level / BRIGHTNESS_PER_PERCENT);
    let stepped =
        data.get("brightness_step_pct").and_then(Value::as_f64).map(|step| (level + step).clamp(1.0, 100.0));
    state.attributes.extend(data.get("effect").map(|effect| ("effect".into(), effect.clone())));
    match data.get("brightness_pct").and_then(Value::as_f64).or(stepped) {
        Some(0.0) => return Ok("off"),
        Some(percent @ 0.0..=100.0) => {
            state.attributes.insert("brightness".into(), json!((percent * 255.0 / 100.0).round() as u8));
        }
        Some(_) => return Err("the brightness must be between 0 and 100".into()),
        None => {}
    }
    for (key, replaced) in [("rgb_color", "color_temp_kelvin"), ("color_temp_kelvin", "rgb_color")] {
        if let Some(value) = data.get(key) {
            state.attributes.insert(key.into(), value.clone());
            state.attributes.remove(replaced);
        }
    }
    Ok("on")
}

/// A list's state is the number of its open items.
fn change_list(
    service: &str,
    item: &Value,
    data: &Map<String, Value>,
    mut state: State,
) -> Result<State, String> {
    let listed = state.attributes.get("todo_items").and_then(Value::as_array).cloned();
    let (mut items, mut open) =
        (listed.clone().unwrap_or_default(), state.value.parse::<i64>().unwrap_or_default());
    items.retain(|known| service == "add_item" || known.get("summary").unwrap_or(known) != item);
    if service == "add_item" || data.get("status").is_some_and(|status| status == "needs_action") {
        items.push(json!({"summary": item, "status": "needs_action"}));
        open += 1;
    } else if open > 0 && listed.as_ref() != Some(&items) {
        open -= 1;
    } else {
        return Err("that is not on the list".into());
    }
    state.attributes.insert("todo_items".into(), items.into());
    Ok(State { value: open.to_string(), ..state })
}

fn move_to(state: &mut State, position: u8, value: &'static str) -> &'static str {
    for (attribute, now) in [("current_position", json!(position)), ("is_closed", json!(position == 0))] {
        state.attributes.entry(attribute).and_modify(|value| *value = now);
    }
    value
}
