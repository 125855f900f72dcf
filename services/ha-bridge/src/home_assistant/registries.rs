//! Floors, areas, devices, aliases and exposure, joined into one layout.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use serde_json::{Value, json};
use steward_proto::v1::{Area, Device, Floor, Location, location::Units};

use super::{
    CallError, Client,
    states::{States, texts},
};
use crate::home_log::{Entity, Layout};

/// How far an area is looked for up a device's parents.
const MAX_PARENTS: usize = 4;
/// What a prompt may ask of a device. Its addresses and serial number stay behind.
const DEVICE_ATTRIBUTES: [&str; 9] = [
    "name",
    "name_by_user",
    "manufacturer",
    "model",
    "model_id",
    "sw_version",
    "hw_version",
    "entry_type",
    "disabled_by",
];

/// The entities that are exposed to assistants. `None` if the token is not allowed to ask.
pub async fn exposed(client: &Client) -> Result<Option<BTreeSet<String>>> {
    match client.ask(json!({"type": "homeassistant/expose_entity/list"})).await {
        Ok(list) => {
            let entities = list["exposed_entities"].as_object().into_iter().flatten();
            Ok(Some(
                entities
                    .filter(|(_, assistants)| assistants["conversation"] == true)
                    .map(|(id, _)| id.clone())
                    .collect(),
            ))
        }
        Err(CallError::Refused(_)) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

pub struct Registries {
    pub exposed: BTreeSet<String>,
    /// Those of `home_assistant.names`.
    names: BTreeMap<String, String>,
    config: Value,
    floors: Vec<Value>,
    areas: Vec<Value>,
    devices: Vec<Value>,
    device_positions: HashMap<String, usize>,
    /// By entity id. Many entities have none.
    entries: Value,
}

impl Registries {
    pub async fn fetch(
        client: &Client,
        exposed: Option<&BTreeSet<String>>,
        names: &BTreeMap<String, String>,
    ) -> Result<Self> {
        let list = async |registry: &str| -> Result<Vec<Value>> {
            Ok(serde_json::from_value(
                client.ask(json!({"type": format!("config/{registry}_registry/list")})).await?,
            )?)
        };
        let mut exposed = match exposed {
            Some(exposed) => exposed.clone(),
            None => {
                let is_exposed = |entry: &&Value| entry["options"]["conversation"]["should_expose"] == true;
                list("entity")
                    .await?
                    .iter()
                    .filter(is_exposed)
                    .map(|entry| text(&entry["entity_id"]))
                    .collect()
            }
        };
        exposed.extend(names.keys().cloned());
        let devices = list("device").await?;
        Ok(Self {
            config: client.ask(json!({"type": "get_config"})).await?,
            floors: list("floor").await?,
            areas: list("area").await?,
            device_positions: devices.iter().map(|device| text(&device["id"])).zip(0..).collect(),
            devices,
            // The plain list has no aliases.
            entries: client
                .ask(json!({"type": "config/entity_registry/get_entries", "entity_ids": exposed}))
                .await?,
            exposed,
            names: names.clone(),
        })
    }

    pub fn layout(&self, states: &States) -> Layout {
        let floor = |floor: &Value| Floor {
            id: text(&floor["floor_id"]),
            name: text(&floor["name"]),
            aliases: aliases(floor),
        };
        let area = |area: &Value| Area {
            id: text(&area["area_id"]),
            name: text(&area["name"]),
            aliases: aliases(area),
            floor: text(&area["floor_id"]),
            temperature_entity: text(&area["temperature_entity_id"]),
        };
        let entity = |id: &String| {
            let entry = &self.entries[id];
            let name = states
                .name(id)
                .map_or_else(|| id.rsplit('.').next().unwrap_or(id).replace('_', " "), str::to_owned);
            Some(Entity {
                id: id.clone(),
                name,
                aliases: aliases(entry).into_iter().chain(self.names.get(id).cloned()).collect(),
                area: self.area_of(entry),
                state: states.shareable(id)?,
            })
        };
        let entities: Vec<_> = self.exposed.iter().filter_map(entity).collect();
        Layout {
            name: text(&self.config["location_name"]),
            location: location(&self.config),
            floors: self.floors.iter().map(floor).collect(),
            areas: self.areas.iter().map(area).collect(),
            devices: self.devices_of(&entities),
            entities,
        }
    }

    /// In the registry's order. A device none of whose entities is exposed stays hidden with them.
    fn devices_of(&self, entities: &[Entity]) -> Vec<Device> {
        let mut members = BTreeMap::<usize, Vec<String>>::new();
        for entity in entities {
            if let Some(position) = self.device_position(&self.entries[&entity.id]["device_id"]) {
                members.entry(position).or_default().push(entity.id.clone());
            }
        }
        let device = |(position, entity_ids): (usize, _)| {
            let device = &self.devices[position];
            let attribute = |key: &&str| Some((key.to_string(), device[key].as_str()?.to_owned()));
            Device {
                id: text(&device["id"]),
                area: self.area_of(&json!({"device_id": device["id"]})),
                entity_ids,
                attributes: DEVICE_ATTRIBUTES.iter().filter_map(attribute).collect(),
            }
        };
        members.into_iter().map(device).collect()
    }

    fn device_position(&self, id: &Value) -> Option<usize> {
        self.device_positions.get(id.as_str()?).copied()
    }

    /// The entity's own area, or else its device's.
    fn area_of(&self, entry: &Value) -> String {
        let device = |id: &Value| self.devices.get(self.device_position(id)?);
        let devices =
            std::iter::successors(device(&entry["device_id"]), |child| device(&child["parent_device_id"]));
        let mut owners = [entry].into_iter().chain(devices.take(MAX_PARENTS));
        owners.find_map(|owner| owner["area_id"].as_str()).unwrap_or_default().to_owned()
    }
}

/// It has no name: Home Assistant's `location_name` is what the owner calls the installation.
fn location(config: &Value) -> Location {
    let point = config["latitude"].as_f64().zip(config["longitude"].as_f64());
    // Zero and zero is what an installation has that was never told.
    let (latitude, longitude) = point.filter(|point| *point != (0.0, 0.0)).unzip();
    let units = match config["unit_system"]["temperature"].as_str() {
        Some("°F") => Units::Imperial,
        Some(_) => Units::Metric,
        None => Units::Unspecified,
    };
    Location {
        name: String::new(),
        latitude,
        longitude,
        time_zone: text(&config["time_zone"]),
        units: units.into(),
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn aliases(entry: &Value) -> Vec<String> {
    texts(&entry["aliases"]).map(str::to_owned).collect()
}
