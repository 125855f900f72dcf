//! Zigbee2MQTT's list of devices, put in the terms of Home Assistant's discovery.

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::description::{Description, Fields};

const PUBLISHED: u64 = 1;
const SETTABLE: u64 = 2;
const GETTABLE: u64 = 4;

/// Where a value is reported and how it is read, then where it is set and how it is written.
const CHANNEL_KEYS: [&str; 4] = ["state_topic", "value_template", "command_topic", "command_template"];
/// A sensor's property, and its device class.
const CLASSES: [(&str, &str); 17] = [
    ("contact", "opening"),
    ("occupancy", "occupancy"),
    ("presence", "occupancy"),
    ("water_leak", "moisture"),
    ("smoke", "smoke"),
    ("gas", "gas"),
    ("carbon_monoxide", "carbon_monoxide"),
    ("vibration", "vibration"),
    ("temperature", "temperature"),
    ("humidity", "humidity"),
    ("pressure", "pressure"),
    ("illuminance", "illuminance"),
    ("battery", "battery"),
    ("power", "power"),
    ("energy", "energy"),
    ("co2", "carbon_dioxide"),
    ("pm25", "pm25"),
];
const NOISE: [&str; 6] = ["linkquality", "action", "voltage", "effect", "power_on_behavior", "battery_low"];

/// Each entity, with its device's IEEE address and a key of its own.
pub fn entities(base: &str, payload: &[u8]) -> Result<Vec<(String, String, Description)>> {
    let devices: Vec<Value> = if payload.is_empty() {
        Vec::new()
    } else {
        serde_json::from_slice(payload).ok().context("it is not a JSON list")?
    };
    let mut found = Vec::new();
    for device in devices.iter().filter(|device| device["disabled"] != true) {
        let (Some(address), Some(name)) = (device["ieee_address"].as_str(), device["friendly_name"].as_str())
        else {
            continue;
        };
        let topic = format!("{base}/{name}");
        let exposes = device["definition"]["exposes"].as_array().into_iter().flatten();
        let is_wanted = |expose: &&Value| {
            (expose["category"].is_null() || expose["name"] == "battery")
                && !NOISE.iter().any(|noise| expose["name"] == *noise)
        };
        for (index, expose) in exposes.filter(is_wanted).enumerate() {
            let mut entity = Entity { topic: &topic, fields: Fields::new(), gettable: Fields::new() };
            let Some((domain, label)) = entity.describe(expose) else { continue };
            let (area, own_name) = name
                .rsplit_once('/')
                .map_or(("", name), |(above, own)| (above.rsplit('/').next().unwrap_or(above), own));
            let name = [own_name, label, expose["endpoint"].as_str().unwrap_or_default()]
                .join(" ")
                .replace('_', " ");
            let online = |topic| json!({"topic": topic, "value_template": "{{ value_json.state if value_json is defined else value }}"});
            entity.set("name", Vec::from_iter(name.split_whitespace()).join(" "));
            entity.set("area", area.replace('_', " "));
            entity.set(
                "availability",
                json!([online(format!("{base}/bridge/state")), online(format!("{topic}/availability"))]),
            );
            entity.set("availability_mode", "all");
            let poll = Some((format!("{topic}/get"), Value::Object(entity.gettable.clone()).to_string()))
                .filter(|_| !entity.gettable.is_empty());
            let description = Description::of(domain, &entity.fields).map(|it| Description {
                is_presumed_online: true,
                poll,
                ..it
            });
            found.extend(description.map(|description| (address.to_owned(), index.to_string(), description)));
        }
    }
    Ok(found)
}

struct Entity<'a> {
    topic: &'a str,
    fields: Fields,
    gettable: Fields,
}

impl Entity<'_> {
    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.fields.insert(key.into(), value.into());
    }

    /// Has the keys of a channel, for reading and then for writing, point at the feature's property.
    fn wire(&mut self, feature: &Value, [state, pick, command, wrap]: [&str; 4], written: &str) {
        let (property, access) = (&feature["property"], feature["access"].as_u64().unwrap_or_default());
        if access & PUBLISHED != 0 && !state.is_empty() {
            self.set(state, self.topic);
            self.set(pick, format!("{{{{ value_json[{property}] }}}}"));
        }
        if access & SETTABLE != 0 && !command.is_empty() {
            self.set(command, format!("{}/set", self.topic));
            self.set(wrap, format!("{{{{ {{{property}: {written}}} | tojson }}}}"));
        }
        if access & GETTABLE != 0 && self.gettable.len() < 2 {
            self.gettable.insert(property.as_str().unwrap_or_default().into(), "".into());
        }
    }

    fn wire_main(&mut self, feature: &Value, written: &str) {
        self.wire(feature, CHANNEL_KEYS, written);
    }

    fn wire_named(&mut self, feature: &Value, prefix: &str, written: &str) {
        let keys = CHANNEL_KEYS.map(|key| format!("{prefix}_{key}"));
        self.wire(feature, keys.each_ref().map(String::as_str), written);
    }

    /// A binary's two values may be of any JSON type.
    fn wire_binary(&mut self, feature: &Value, [on, off]: [&str; 2], [is_on, is_off]: [&str; 2]) {
        let (value_on, value_off) = (&feature["value_on"], &feature["value_off"]);
        self.wire_main(feature, &format!("({value_on} if value == 'yes' else {value_off})"));
        [(on, json!("yes")), (off, json!("no")), (is_on, value_on.clone()), (is_off, value_off.clone())]
            .into_iter()
            .for_each(|(key, value)| self.set(key, value));
    }

    fn copy(&mut self, feature: &Value, pairs: &[(&str, &str)]) {
        pairs.iter().for_each(|(key, from)| self.set(key, feature[from].clone()));
    }

    /// The entity's domain, and what follows the device's name in its own.
    fn describe<'e>(&mut self, expose: &'e Value) -> Option<(&'static str, &'e str)> {
        let feature = |names: &[&str]| {
            let features = || expose["features"].as_array().into_iter().flatten();
            names.iter().find_map(|name| features().find(|feature| feature["name"] == *name))
        };
        let switched = (["payload_on", "payload_off"], ["state_on", "state_off"]);
        let kind = expose["type"].as_str()?;
        let domain =
            ["light", "switch", "fan", "cover", "lock", "climate"].into_iter().find(|domain| *domain == kind);
        match kind {
            "light" | "switch" | "fan" => {
                self.wire_binary(feature(&["state"])?, switched.0, switched.1);
                if let Some(brightness) = feature(&["brightness"]) {
                    self.wire_named(brightness, "brightness", "value");
                    self.set("brightness_scale", brightness["value_max"].as_u64().unwrap_or(254));
                }
                if let Some(white) = feature(&["color_temp"]) {
                    self.wire_named(white, "color_temp", "value");
                    self.copy(white, &[("min_mireds", "value_min"), ("max_mireds", "value_max")]);
                }
                if let Some(colour) = feature(&["color_xy", "color_hs"]) {
                    let colour = json!({"property": colour["property"], "access": SETTABLE});
                    self.wire_named(&colour, "rgb", "{'r': red, 'g': green, 'b': blue}");
                }
                if let Some(mode) = feature(&["mode"]) {
                    self.wire_named(mode, "preset_mode", "value");
                    self.copy(mode, &[("preset_modes", "values")]);
                }
                if let Some(speed) = feature(&["speed"]) {
                    self.wire_named(speed, "percentage", "value");
                    self.copy(speed, &[("speed_range_max", "value_max")]);
                }
            }
            "cover" => {
                self.wire_main(feature(&["state"])?, "value");
                [("state_open", "OPEN"), ("state_closed", "CLOSE"), ("state_stopped", "STOP")]
                    .into_iter()
                    .for_each(|(key, value)| self.set(key, value));
                if let Some(position) = feature(&["position"]) {
                    self.wire(
                        position,
                        [
                            "position_topic",
                            "position_template",
                            "set_position_topic",
                            "set_position_template",
                        ],
                        "value",
                    );
                }
            }
            "lock" => self.wire_binary(
                feature(&["state"])?,
                ["payload_lock", "payload_unlock"],
                ["state_locked", "state_unlocked"],
            ),
            "climate" => {
                let target = feature(&[
                    "occupied_heating_setpoint",
                    "current_heating_setpoint",
                    "occupied_cooling_setpoint",
                ])?;
                self.wire_named(target, "temperature", "value");
                self.copy(target, &[("min_temp", "value_min"), ("max_temp", "value_max")]);
                self.set("modes", json!([]));
                for (name, prefix, list) in [
                    ("system_mode", "mode", "modes"),
                    ("fan_mode", "fan_mode", "fan_modes"),
                    ("preset", "preset_mode", "preset_modes"),
                ] {
                    if let Some(choice) = feature(&[name]) {
                        self.wire_named(choice, prefix, "value");
                        self.copy(choice, &[(list, "values")]);
                    }
                }
                if let Some(measured) = feature(&["local_temperature"]) {
                    self.wire(
                        measured,
                        ["current_temperature_topic", "current_temperature_template", "", ""],
                        "",
                    );
                }
            }
            _ => return self.describe_single(expose),
        }
        Some((domain?, ""))
    }

    fn describe_single<'e>(&mut self, expose: &'e Value) -> Option<(&'static str, &'e str)> {
        let (name, is_settable) = (expose["name"].as_str()?, expose["access"].as_u64()? & SETTABLE != 0);
        self.set("device_class", CLASSES.iter().find(|(known, _)| *known == name).map(|(_, class)| *class));
        self.copy(
            expose,
            &[
                ("unit_of_measurement", "unit"),
                ("min", "value_min"),
                ("max", "value_max"),
                ("step", "value_step"),
                ("options", "values"),
            ],
        );
        let domain = match (expose["type"].as_str()?, is_settable) {
            ("binary", _) => {
                self.wire_binary(expose, ["payload_on", "payload_off"], ["state_on", "state_off"]);
                if name == "contact" {
                    // Contact means closed, whichever of the two the list calls on.
                    [("state_on", false), ("state_off", true)]
                        .into_iter()
                        .for_each(|(key, value)| self.set(key, value));
                }
                let is_main = ["contact", "water_leak", "smoke", "occupancy", "presence"].contains(&name);
                return Some((
                    if is_settable { "switch" } else { "binary_sensor" },
                    if is_main { "" } else { name },
                ));
            }
            ("numeric", true) => "number",
            ("enum", true)
                if expose["values"]
                    .as_array()
                    .is_some_and(|values| values.iter().filter(|it| **it != "").count() == 1) =>
            {
                self.set("payload_press", expose["values"].as_array()?.iter().find(|it| **it != "")?.clone());
                self.wire(expose, ["", "", "command_topic", "command_template"], "value");
                return Some(("button", name));
            }
            ("enum", true) => "select",
            ("numeric" | "enum" | "text", false) => "sensor",
            _ => return None,
        };
        self.wire_main(expose, "value");
        Some((domain, name))
    }
}
