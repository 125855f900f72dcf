//! The file that describes a simulated home.

use std::{collections::HashSet, path::Path};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};
use steward_kit::{json, text};
use steward_proto::v1::{Area, Floor};

use crate::home_log::{Entity, Layout, State};

pub const SAMPLE: &str = include_str!("../sample-home.json");
const MAX_HOME_MIB: u64 = 32;

#[derive(Deserialize)]
struct File {
    floors: Option<Vec<Place>>,
    areas: Option<Vec<Place>>,
    entities: Vec<Device>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Place {
    id: String,
    name: Option<String>,
    aliases: Option<Vec<String>>,
    floor: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Device {
    entity_id: String,
    name: Option<String>,
    aliases: Option<Vec<String>>,
    area: Option<String>,
    #[serde(default)]
    state: Value,
    attributes: Option<Map<String, Value>>,
    /// Marks, in published evaluation homes, a device that the source lacked.
    #[serde(rename = "added")]
    _added: Option<bool>,
}

pub fn read(path: &Path) -> Result<Layout> {
    parse(&text::read_file(path, MAX_HOME_MIB)?).with_context(|| path.display().to_string())
}

pub fn parse(json: &str) -> Result<Layout> {
    let file: File = json::parse(json).context("not a home file")?;

    let (floors, areas) = (file.floors.unwrap_or_default(), file.areas.unwrap_or_default());
    let mut layout = Layout { name: "Home".into(), ..Layout::default() };
    for floor in &floors {
        layout.floors.push(Floor {
            id: floor.id.clone(),
            name: floor.name(),
            aliases: floor.aliases.clone().unwrap_or_default(),
        });
    }
    for area in &areas {
        let floor =
            id_among(&floors, area.floor.as_deref()).with_context(|| format!("the floor of {}", area.id))?;
        let aliases = area.aliases.clone().unwrap_or_default();
        layout.areas.push(Area {
            id: area.id.clone(),
            name: area.name(),
            aliases,
            floor,
            temperature_entity: String::new(),
        });
    }
    let mut seen = HashSet::new();
    for device in file.entities {
        let id = device.entity_id.trim().to_lowercase();
        let (_, object) = id
            .split_once('.')
            .with_context(|| format!("the entity id {id:?} must look like light.kitchen"))?;
        ensure!(seen.insert(id.clone()), "{id} is listed twice; give each entity its own id");
        layout.entities.push(Entity {
            name: device.name.unwrap_or_else(|| object.replace('_', " ")),
            aliases: device.aliases.unwrap_or_default(),
            area: id_among(&areas, device.area.as_deref()).with_context(|| format!("the area of {id}"))?,
            state: State {
                value: state_text(device.state),
                attributes: device.attributes.unwrap_or_default(),
            },
            id,
        });
    }
    Ok(layout)
}

impl Place {
    fn name(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.id.replace('_', " "))
    }
}

/// The id of the place that is referred to by id or name.
fn id_among(places: &[Place], reference: Option<&str>) -> Result<String> {
    let Some(reference) = reference.map(str::trim).filter(|reference| !reference.is_empty()) else {
        return Ok(String::new());
    };
    let loosely = |place: &&Place| {
        place.id.eq_ignore_ascii_case(reference) || place.name().eq_ignore_ascii_case(reference)
    };
    let place = places.iter().find(|place| place.id == reference).or_else(|| places.iter().find(loosely));
    Ok(place.with_context(|| format!("{reference:?} is not listed; add it, or correct the id"))?.id.clone())
}

fn state_text(state: Value) -> String {
    const WORDS: [&str; 9] =
        ["on", "off", "open", "closed", "locked", "unlocked", "jammed", "unavailable", "unknown"];
    match state {
        Value::Null => "unknown".into(),
        Value::Bool(on) => if on { "on" } else { "off" }.into(),
        Value::String(text) => WORDS
            .iter()
            .find(|word| word.eq_ignore_ascii_case(text.trim()))
            .map_or(text, |word| word.to_string()),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_as_people_type_it() {
        let typed = "{areas: [{id: 'den', name: 'Snug'}],\r\n // mine\r\n entities: [{entity_id: 'Light.Desk_Lamp', area: 'snug', state: 'ON',},],}";
        let state = State { value: "on".into(), ..State::default() };
        let lamp = Entity {
            id: "light.desk_lamp".into(),
            name: "desk lamp".into(),
            aliases: vec![],
            area: "den".into(),
            state,
        };
        assert_eq!(parse(typed).unwrap().entities, [lamp]);
    }

    #[test]
    fn each_mistake_is_named() {
        for (json, cause) in [
            ("", "not a home file"),
            ("{}", "missing field `entities`"),
            ("{entities: [{entity_id: 'light.a', alias: []}]}", "unknown field `alias`"),
            ("{entities: [{entity_id: 'lamp'}]}", "must look like light.kitchen"),
            ("{entities: [{entity_id: 'light.a'}, {entity_id: 'light.a'}]}", "listed twice"),
            ("{entities: [{entity_id: 'light.a', area: 'attic'}]}", "\"attic\" is not listed"),
            (&"[".repeat(100_000), "nested deeper"),
        ] {
            let message = format!("{:#}", parse(json).unwrap_err());
            assert!(message.contains(cause), "{message}");
        }
    }
}
