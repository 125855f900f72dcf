//! The tool through which a model reads the home, including what its prompt had no room for.

use std::collections::HashSet;

use serde_json::{Map, Value, json};
use steward_kit::{
    home::{BRIGHTNESS_PER_PERCENT, label},
    text::tokens,
};
use steward_proto::{
    domain_of,
    v1::{Entity, Tool, location::Units, tool::Risk},
};

use super::{
    Situation,
    parsing::Class,
    questions::{UNREADABLE, is_in_state, plain_state},
    selection::{Selection, text_of},
    settings,
    words::words_of,
};

/// It must fit a small context beside the prompt and the tools.
const MAX_TOKENS: usize = 700;
/// So few entities are told of with all their plain attributes.
const MAX_DETAILED: usize = 2;
const MAX_ATTRIBUTES: usize = 16;
const MAX_ATTRIBUTE_CHARS: usize = 100;
const USEFUL: [&str; 19] = [
    "fields",
    "todo_items",
    "current_temperature",
    "temperature",
    "target_temp_low",
    "target_temp_high",
    "hvac_action",
    "current_humidity",
    "humidity",
    "brightness",
    "current_position",
    "percentage",
    "volume_level",
    "media_title",
    "media_artist",
    "battery_level",
    "wind_speed",
    "message",
    "start_time",
];
const USELESS: [&str; 9] = [
    "supported_features",
    "device_class",
    "state_class",
    "unit_of_measurement",
    "temperature_unit",
    "icon",
    "attribution",
    "color_mode",
    "media_content_id",
];

pub fn look_up_tool() -> Tool {
    let text = json!({"type": "string"});
    let properties = json!({
        "name": {"type": "string", "description": "or part of one"},
        "area": text, "floor": text, "domain": text, "device_class": text, "state": text,
        "offset": {"type": "integer"},
    });
    Tool {
        name: "HassGetState".into(),
        description: "Find devices and sensors, and read their current state".into(),
        parameters_json: json!({"type": "object", "properties": properties}).to_string(),
        risk: Risk::Reads.into(),
        group: "home".into(),
        ..Tool::default()
    }
}

impl<'a> Situation<'a> {
    /// What the model is told, and the ids of the entities in it.
    pub fn look_up(&self, arguments: &Map<String, Value>) -> Result<(String, Vec<String>), String> {
        let selection = self.selection(arguments, &["state", "offset"])?;
        let mut entities = self.found(&selection);
        if entities.is_empty() {
            return Err(self.nothing_matches(&selection));
        }
        let mut lines = Vec::new();
        if let Some(state) = text_of(arguments, "state")? {
            lines.push(self.keep_in_state(&mut entities, &state));
        } else if entities.len() > MAX_DETAILED {
            lines.push(format!("{} match:", entities.len()));
        }
        let offset = arguments.get("offset").and_then(settings::number).unwrap_or_default() as usize;
        let (mut read, mut spent) = (Vec::new(), 0);
        for entity in entities.iter().skip(offset) {
            let line = self.describe(entity, entities.len() <= MAX_DETAILED);
            spent += tokens(&line) + 1;
            if spent > MAX_TOKENS && !read.is_empty() {
                let next = offset + read.len();
                lines.push(format!(
                    "{} more match. Narrow the search, or give offset {next}.",
                    entities.len() - next
                ));
                break;
            }
            lines.push(line);
            read.push(entity.entity_id.clone());
        }
        if read.is_empty() {
            return Err(format!("`offset` must be below {}", entities.len()));
        }
        Ok((lines.join("\n"), read))
    }

    /// Those with the very name come before those that only hold it.
    fn found(&self, selection: &Selection) -> Vec<&'a Entity> {
        let mut entities = self.named(selection).entities;
        if let Some(name) = &selection.name {
            let known: HashSet<_> = entities.iter().map(|entity| &entity.entity_id).collect();
            let holding = self.lexicon.entities.containing(&words_of(name));
            let others = holding
                .into_iter()
                .filter(|id| !known.contains(id))
                .filter_map(|id| self.home.entities.get(id));
            entities.extend(others.filter(|entity| self.is_selected(selection, entity)));
        }
        entities
    }

    /// Keeps all if none is in that state, and returns the heading that says which it is.
    fn keep_in_state(&self, entities: &mut Vec<&Entity>, state: &str) -> String {
        let given = state.to_lowercase();
        let asked = self.grammar.vocabulary.value(Class::Verb, &words_of(state)).unwrap_or(&given);
        let is_so = |entity: &&Entity| {
            [&entity.state, plain_state(entity)].iter().any(|is| is.eq_ignore_ascii_case(asked))
                || is_in_state(entity, asked) == Some(true)
        };
        let (matching, others): (Vec<&Entity>, Vec<&Entity>) = entities.iter().copied().partition(is_so);
        let unread = match others.iter().filter(|entity| UNREADABLE.contains(&entity.state.as_str())).count()
        {
            0 => String::new(),
            count => format!(" ({count} cannot be read)"),
        };
        let heading = format!("{} of {} are {}{unread}", matching.len(), entities.len(), label(asked));
        if matching.is_empty() {
            return format!("{heading}. Their states:");
        }
        *entities = matching;
        format!("{heading}:")
    }

    fn describe(&self, entity: &Entity, in_detail: bool) -> String {
        let attributes: Map<String, Value> =
            serde_json::from_str(&entity.attributes_json).unwrap_or_default();
        let text = |key| attributes.get(key).and_then(Value::as_str);
        let domain = domain_of(&entity.entity_id);
        let kind = text("device_class").map_or_else(|| domain.into(), |class| format!("{class} {domain}"));
        let introduction = self.introduce(entity, &kind);
        if UNREADABLE.contains(&entity.state.as_str()) {
            return format!("{introduction}: {}", entity.state);
        }
        let degrees = text("temperature_unit").unwrap_or(match self.home.location.units() {
            Units::Metric => "°C",
            Units::Imperial => "°F",
            Units::Unspecified => "°",
        });
        let tell = |(key, value): (&str, &Value)| {
            Some(match (key, value.as_f64()) {
                ("brightness" | "percentage", _) if entity.state == "off" => return None,
                ("brightness", Some(level)) => format!("brightness {:.0}%", level / BRIGHTNESS_PER_PERCENT),
                ("volume_level", Some(level)) => format!("volume {:.0}%", level * 100.0),
                ("percentage", Some(_)) => format!("speed {value}%"),
                ("current_position", Some(_)) => format!("{value}% open"),
                ("temperature", Some(_)) if ["climate", "water_heater"].contains(&domain) => {
                    format!("target {value}{degrees}")
                }
                ("temperature" | "current_temperature" | "target_temp_low" | "target_temp_high", Some(_)) => {
                    format!("{key} {value}{degrees}")
                }
                ("humidity", Some(_)) if domain != "weather" => format!("target humidity {value}%"),
                ("humidity" | "current_humidity" | "battery_level", Some(_)) => format!("{key} {value}%"),
                ("wind_speed", Some(_)) => {
                    format!("{key} {value} {}", text("wind_speed_unit").unwrap_or_default())
                }
                ("fields", _) => {
                    format!("variables {:?}", Vec::from_iter(settings::fields_of(entity).keys()))
                }
                ("todo_items", _) => format!("items {:?}", settings::items_of(entity)),
                _ if value.is_null() || value.is_object() || (value.is_array() && key != "rgb_color") => {
                    return None;
                }
                _ => format!("{key} {value}").chars().take(MAX_ATTRIBUTE_CHARS).collect(),
            })
        };
        let useful = USEFUL.into_iter().filter_map(|key| Some((key, attributes.get(key)?)));
        let is_detail = |(key, _): &(&str, _)| in_detail && !USEFUL.contains(key) && !USELESS.contains(key);
        let details = attributes.iter().map(|(key, value)| (key.as_str(), value)).filter(is_detail);
        let state = format!(
            "{} {}",
            plain_state(entity),
            text("unit_of_measurement").filter(|_| domain != "climate").unwrap_or_default()
        );
        let parts = [state].into_iter().chain(useful.chain(details).filter_map(tell).take(MAX_ATTRIBUTES));
        format!("{introduction}: {}", Vec::from_iter(parts.map(|part| label(part.trim()))).join(", "))
    }
}
