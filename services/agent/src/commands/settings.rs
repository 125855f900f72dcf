//! The values that a service is given, by their keys in its data: who takes them, and within what range.
//! A local command's and a model's values both pass through here.

use serde_json::{Map, Value, json};
use steward_proto::{domain_of, v1::Entity};

use super::{
    attributes::attribute,
    numbers,
    reading::json_number,
    words::{self, words_of},
};

const COLOUR_MODES: [&str; 5] = ["hs", "xy", "rgb", "rgbw", "rgbww"];
const MAX_TEXT_BYTES: usize = 255;

/// An attribute that lists options, with the service that chooses one and its key.
pub const CHOICE_LISTS: [(&str, &str, &str); 10] = [
    ("hvac_modes", "set_hvac_mode", "hvac_mode"),
    ("fan_modes", "set_fan_mode", "fan_mode"),
    ("preset_modes", "set_preset_mode", "preset_mode"),
    ("swing_modes", "set_swing_mode", "swing_mode"),
    ("available_modes", "set_mode", "mode"),
    ("operation_list", "set_operation_mode", "operation_mode"),
    ("fan_speed_list", "set_fan_speed", "fan_speed"),
    ("source_list", "select_source", "source"),
    ("effect_list", "turn_on", "effect"),
    ("options", "select_option", "option"),
];

/// Why a value will not do.
#[derive(Debug, PartialEq)]
pub enum Unfit {
    Range(f64, f64),
    /// What it has to be, for a model to read.
    Other(String),
}

impl std::fmt::Display for Unfit {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Range(low, high) => write!(formatter, "a number from {low} to {high}"),
            Self::Other(wanted) => formatter.write_str(wanted),
        }
    }
}

/// An entity that does not say what it supports is given the chance.
pub fn has_features(entity: &Entity, needed: u64) -> bool {
    needed == 0
        || attribute(entity, "supported_features").as_u64().is_none_or(|features| features & needed == needed)
}

pub fn is_supported(key: &str, entity: &Entity) -> bool {
    let is_enough: fn(&str) -> bool = match key {
        "brightness_pct" => |mode| mode != "onoff",
        "rgb_color" => |mode| COLOUR_MODES.contains(&mode),
        "color_temp_kelvin" => |mode| mode == "color_temp" || COLOUR_MODES.contains(&mode),
        _ => return choices_of(key, entity).is_none_or(|choices| !choices.is_empty()),
    };
    let modes = attribute(entity, "supported_color_modes");
    let modes = modes.as_array().filter(|modes| !modes.is_empty());
    modes.is_none_or(|modes| modes.iter().filter_map(Value::as_str).any(is_enough))
}

/// `None` for a key that is not chosen from a list.
pub fn choices_of(key: &str, entity: &Entity) -> Option<Vec<String>> {
    let (list, ..) = CHOICE_LISTS.iter().find(|(.., known)| *known == key)?;
    Some(serde_json::from_value(attribute(entity, list)).unwrap_or_default())
}

/// In the units that people say. `None` for what is not known to be a number.
pub fn range_of(key: &str, entity: &Entity) -> Option<(f64, f64)> {
    let limits = |low, high, (least, most)| {
        (attribute(entity, low).as_f64().unwrap_or(least), attribute(entity, high).as_f64().unwrap_or(most))
    };
    Some(match key {
        "temperature" => limits("min_temp", "max_temp", (0.0, 100.0)),
        "color_temp_kelvin" => limits("min_color_temp_kelvin", "max_color_temp_kelvin", (1_000.0, 12_000.0)),
        "humidity" => limits("min_humidity", "max_humidity", (0.0, 100.0)),
        "value" => limits("min", "max", (0.0, 100.0)),
        "brightness_pct" | "position" | "tilt_position" | "percentage" | "volume_level" => (0.0, 100.0),
        _ => return None,
    })
}

/// `given` as the service takes it.
pub fn value_for(key: &str, given: &Value, entity: &Entity) -> Result<Value, Unfit> {
    let unfit = |wanted: &str| Unfit::Other(wanted.into());
    let text = given.as_str().map_or_else(|| given.to_string(), |text| text.trim().to_owned());
    let is_same = |other: &str| words::sound(&words_of(other)) == words::sound(&words_of(&text));
    if let Some(choices) = choices_of(key, entity) {
        let chosen = choices.iter().find(|it| **it == text).or_else(|| choices.iter().find(|it| is_same(it)));
        return chosen.map(|it| json!(it)).ok_or_else(|| unfit(&format!("one of {choices:?}")));
    }
    let Some((low, high)) = range_of(key, entity) else {
        return match key {
            "rgb_color" => colour(&text).ok_or_else(|| {
                unfit("an English CSS name such as red; for a shade of white, set temperature")
            }),
            "variables" => variables(given, entity),
            "is_volume_muted" => {
                text.to_lowercase().parse::<bool>().map(Value::from).map_err(|_| unfit("true or false"))
            }
            _ if text.len() > MAX_TEXT_BYTES => Err(unfit("shorter")),
            // Home Assistant wants an item as it is written on the list.
            "item" => Ok(items_of(entity).into_iter().find(|item| is_same(item)).unwrap_or(text).into()),
            _ => Ok(given.clone()),
        };
    };
    let is_fine = ["temperature", "value"].contains(&key);
    // Half a percent is more likely meant as a half.
    let is_clear = |number: &f64| is_fine || *number == 0.0 || *number >= 1.0;
    let number = number(given).filter(|number| (low..=high).contains(number)).filter(is_clear);
    let number = number.ok_or(Unfit::Range(low, high))?;
    Ok(match key {
        _ if is_fine => json_number(number),
        "volume_level" => json!(number.round() / 100.0),
        _ => json_number(number.round()),
    })
}

/// What is still to do on a list.
pub fn items_of(entity: &Entity) -> Vec<String> {
    let items = attribute(entity, "todo_items");
    let open = items.as_array().into_iter().flatten().filter(|item| item["status"] != "completed");
    open.filter_map(|item| Some(item.get("summary").unwrap_or(item).as_str()?.to_owned())).collect()
}

/// A script's fields, as Home Assistant describes them.
pub fn fields_of(entity: &Entity) -> Map<String, Value> {
    match attribute(entity, "fields") {
        Value::Object(fields) if domain_of(&entity.entity_id) == "script" => fields,
        Value::Array(names) => {
            names.iter().filter_map(|name| Some((name.as_str()?.to_owned(), json!({})))).collect()
        }
        _ => Map::new(),
    }
}

/// The limits of a field, unless it is known not to be a number.
pub fn field_range(field: &Value) -> Option<(f64, f64)> {
    let limits = field.get("selector").map_or(Some(field), |selector| selector.get("number"))?;
    Some((limits["min"].as_f64().unwrap_or(0.0), limits["max"].as_f64().unwrap_or(f64::from(u32::MAX))))
}

fn variables(given: &Value, entity: &Entity) -> Result<Value, Unfit> {
    let fields = fields_of(entity);
    let unfit = || Unfit::Other(format!("an object with keys out of {:?}", Vec::from_iter(fields.keys())));
    let parsed = given.as_str().and_then(|text| serde_json::from_str(text).ok());
    let mut values: Map<String, Value> = parsed.or_else(|| given.as_object().cloned()).ok_or_else(unfit)?;
    for (name, value) in &mut values {
        let field = fields.get(name).ok_or_else(unfit)?;
        if let Some((low, high)) =
            field_range(field).filter(|_| value.is_number() || field.get("selector").is_some())
        {
            *value = json_number(
                number(value).filter(|it| (low..=high).contains(it)).ok_or(Unfit::Range(low, high))?,
            );
        }
    }
    Ok(values.into())
}

pub fn number(given: &Value) -> Option<f64> {
    let Some(text) = given.as_str() else { return given.as_f64() };
    let bare = text.trim().trim_end_matches(['%', '°', 'C', 'F', 'K', 'k', '度', ' ']);
    bare.parse().ok().or_else(|| numbers::parse(&words_of(bare)))
}

fn colour(name: &str) -> Option<Value> {
    let name = name.to_lowercase().replace([' ', '_', '-'], "");
    let rgba = color::parse_color(&name).ok()?.to_alpha_color::<color::Srgb>().to_rgba8();
    // Asked for black, a light turns white.
    Some([rgba.r, rgba.g, rgba.b]).filter(|rgb| *rgb != [0; 3]).map(|rgb| json!(rgb))
}
