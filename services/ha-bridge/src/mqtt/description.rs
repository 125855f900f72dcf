//! An entity as Home Assistant's MQTT integration describes it. Zigbee2MQTT's and the owner's are put in that form too.

use anyhow::{Result, bail, ensure};
use serde_json::{Map, Value, json};

use super::channel::{Channel, Codec, End, STATE};

pub type Fields = Map<String, Value>;

pub const DOMAINS: [&str; 16] = [
    "light",
    "switch",
    "fan",
    "cover",
    "valve",
    "lock",
    "climate",
    "humidifier",
    "vacuum",
    "siren",
    "number",
    "select",
    "button",
    "scene",
    "sensor",
    "binary_sensor",
];

#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    pub domain: &'static str,
    pub name: String,
    pub aliases: Vec<String>,
    pub area: String,
    /// The part of the entity id after its dot, if one is asked for.
    pub object_id: Option<String>,
    pub attributes: Fields,
    pub channels: Vec<Channel>,
    /// Each with the payloads for online and offline.
    pub availability: Vec<(End, String, String)>,
    pub availability_mode: String,
    /// Silence means that it is there, as with Zigbee2MQTT.
    pub is_presumed_online: bool,
    pub retains: bool,
    /// A message that has the device report its state.
    pub poll: Option<(String, String)>,
}

struct Reader<'a>(&'a Fields);

impl Reader<'_> {
    fn text(&self, key: &str) -> Option<String> {
        self.0
            .get(key)
            .filter(|value| !value.is_null())
            .map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    }

    fn or(&self, key: &str, default: &str) -> String {
        self.text(key).unwrap_or_else(|| default.into())
    }

    fn number(&self, key: &str, default: f64) -> f64 {
        self.text(key).and_then(|text| text.parse().ok()).unwrap_or(default)
    }

    fn end(&self, topic: &str, templates: &[&str]) -> Option<End> {
        Some(End { topic: self.text(topic)?, template: templates.iter().find_map(|key| self.text(key)) })
    }

    /// The channel whose keys begin with `prefix`.
    fn channel(&self, field: &'static str, prefix: &str, codec: Codec) -> Channel {
        let key = |suffix| format!("{prefix}_{suffix}");
        let read = self.end(&key("state_topic"), &[&key("value_template"), &key("state_template")]);
        Channel { field, read, write: self.end(&key("command_topic"), &[&key("command_template")]), codec }
    }

    fn main(&self, codec: Codec) -> Channel {
        let read = self.end("state_topic", &["state_value_template", "value_template"]);
        Channel { field: STATE, read, write: self.end("command_topic", &["command_template"]), codec }
    }

    fn reading(&self, field: &'static str, prefix: &str) -> Channel {
        let read = self.end(&format!("{prefix}_topic"), &[&format!("{prefix}_template")]);
        Channel { field, read, write: None, codec: Codec::Number }
    }

    /// For each state: its name, and what the keys of its report and its command end in, with their defaults.
    fn words(&self, states: &[[&str; 5]]) -> Codec {
        let word = |[value, state_key, state, payload_key, payload]: &[&str; 5]| {
            let command = if payload_key.is_empty() {
                String::new()
            } else {
                self.or(&format!("payload_{payload_key}"), payload)
            };
            let reported = self
                .text(&format!("state_{state_key}"))
                .unwrap_or_else(|| if state.is_empty() { command.clone() } else { state.to_string() });
            [value.to_string(), reported, command]
        };
        Codec::Words(states.iter().map(word).collect())
    }

    fn on_off(&self) -> Channel {
        self.main(self.words(&[["on", "on", "", "on", "ON"], ["off", "off", "", "off", "OFF"]]))
    }
}

impl Description {
    pub fn of(domain: &str, fields: &Fields) -> Result<Self> {
        let Some(domain) = DOMAINS.into_iter().find(|known| *known == domain) else {
            bail!("Steward has no {domain} devices")
        };
        let (reader, mut attributes) = (Reader(fields), Fields::new());
        let mut channels = channels_of(domain, &reader, &mut attributes);
        channels.retain(|channel| {
            channel.read.is_some()
                || channel.write.is_some()
                || (domain == "light" && channel.field != STATE && is_templated(&reader))
        });
        ensure!(!channels.is_empty(), "it has no `state_topic` and no `command_topic`");
        let written = channels.iter().filter_map(|channel| channel.write.as_ref());
        ensure!(
            written.into_iter().all(|end| !end.topic.contains(['+', '#'])),
            "a command's topic cannot have a wildcard"
        );
        for key in ["device_class", "unit_of_measurement"] {
            attributes.extend(reader.text(key).map(|value| (key.into(), value.into())));
        }
        let is_blind = channels.iter().all(|channel| {
            channel.read.is_none() || channel.field.starts_with("current_") && domain != "cover"
        });
        if is_blind || fields.get("optimistic") == Some(&Value::Bool(true)) {
            attributes.insert("assumed_state".into(), true.into());
        }

        let device = fields.get("device").unwrap_or(&Value::Null);
        let own_name = if fields.contains_key("name") {
            reader.text("name")
        } else {
            reader.text("device_class").map(|it| it.replace('_', " "))
        };
        let name = match (device["name"].as_str(), own_name) {
            (Some(device), Some(own)) if !own.to_lowercase().starts_with(&device.to_lowercase()) => {
                format!("{device} {own}")
            }
            (device, own) => own.or(device.map(str::to_owned)).unwrap_or_default(),
        };
        let single = fields
            .get("availability_topic")
            .map(|topic| json!({"topic": topic, "value_template": fields.get("availability_template")}));
        let listed = fields
            .get("availability")
            .into_iter()
            .flat_map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
        let availability = |entry: &Value| {
            let entry = Reader(entry.as_object()?);
            let payload = |key, default| entry.text(key).unwrap_or_else(|| reader.or(key, default));
            Some((
                entry.end("topic", &["value_template"])?,
                payload("payload_available", "online"),
                payload("payload_not_available", "offline"),
            ))
        };
        let object_id = reader.text("default_entity_id").or(reader.text("object_id"));
        Ok(Self {
            domain,
            name,
            aliases: serde_json::from_value(fields.get("aliases").cloned().unwrap_or_default())
                .unwrap_or_default(),
            area: reader
                .text("area")
                .or(device["suggested_area"].as_str().map(str::to_owned))
                .unwrap_or_default(),
            object_id: object_id.and_then(|id| id.rsplit('.').next().map(str::to_owned)),
            attributes,
            channels,
            availability: listed.chain(&single).filter_map(availability).collect(),
            availability_mode: reader.or("availability_mode", "latest"),
            is_presumed_online: false,
            retains: fields.get("retain") == Some(&Value::Bool(true)),
            poll: None,
        })
    }
}

fn is_templated(reader: &Reader<'_>) -> bool {
    reader.text("schema").is_some_and(|schema| schema == "template")
}

fn channels_of(domain: &str, reader: &Reader<'_>, attributes: &mut Fields) -> Vec<Channel> {
    let mut copy = |pairs: &[(&str, &str, Value)]| {
        let value = |(key, default): (&str, &Value)| reader.0.get(key).unwrap_or(default).clone();
        let pairs = pairs.iter().map(|(name, key, default)| (name.to_string(), value((key, default))));
        attributes.extend(pairs.filter(|(_, value)| !value.is_null()));
    };
    let bit = |key: &str, bit: u64| if reader.text(key).is_some() { bit } else { 0 };
    let features = |bits: u64| ("supported_features", "", json!(bits));
    let scale = |zero, top| Codec::Scale { zero, top, full: 100.0 };
    match domain {
        "light" => light(reader, attributes),
        "switch" | "siren" => vec![reader.on_off()],
        "binary_sensor" => vec![Channel { write: None, ..reader.on_off() }],
        "sensor" => vec![Channel { write: None, ..reader.main(Codec::Text) }],
        "number" => {
            copy(&[("min", "min", json!(1)), ("max", "max", json!(100)), ("step", "step", json!(1))]);
            vec![reader.main(Codec::Number)]
        }
        "select" => {
            copy(&[("options", "options", json!([]))]);
            vec![reader.main(Codec::Text)]
        }
        "button" => vec![reader.main(reader.words(&[["pressed", "", "", "press", "PRESS"]]))],
        "scene" => vec![reader.main(reader.words(&[["on", "", "", "on", "ON"]]))],
        "lock" => vec![reader.main(reader.words(&[
            ["locked", "locked", "LOCKED", "lock", "LOCK"],
            ["unlocked", "unlocked", "UNLOCKED", "unlock", "UNLOCK"],
            ["jammed", "jammed", "JAMMED", "", ""],
            ["locking", "locking", "LOCKING", "", ""],
            ["unlocking", "unlocking", "UNLOCKING", "", ""],
        ]))],
        "cover" | "valve" => {
            copy(&[features(1 | 2 | 8 | bit("set_position_topic", 4))]);
            let state = reader.words(&[
                ["open", "open", "open", "open", "OPEN"],
                ["closed", "closed", "closed", "close", "CLOSE"],
                ["opening", "opening", "opening", "", ""],
                ["closing", "closing", "closing", "", ""],
                ["stopped", "stopped", "stopped", "stop", "STOP"],
            ]);
            let position = Channel {
                write: reader.end("set_position_topic", &["set_position_template"]),
                codec: scale(reader.number("position_closed", 0.0), reader.number("position_open", 100.0)),
                ..reader.reading("current_position", "position")
            };
            vec![reader.main(state), position]
        }
        "fan" => {
            let (slowest, fastest) =
                (reader.number("speed_range_min", 1.0), reader.number("speed_range_max", 100.0));
            let step = ("percentage_step", "", json!(100.0 / (fastest - slowest + 1.0).max(1.0)));
            copy(&[
                features(16 | 32 | bit("percentage_command_topic", 1) | bit("preset_mode_command_topic", 8)),
                step,
                ("preset_modes", "preset_modes", Value::Null),
            ]);
            let speed = reader.channel("percentage", "percentage", scale(slowest - 1.0, fastest));
            vec![reader.on_off(), speed, reader.channel("preset_mode", "preset_mode", Codec::Text)]
        }
        "climate" => {
            let is_fahrenheit = reader.or("temperature_unit", "C") == "F";
            let (low, high) = if is_fahrenheit { (45, 95) } else { (7, 35) };
            let fan_modes = if bit("fan_mode_command_topic", 1) == 1 {
                json!(["auto", "low", "medium", "high"])
            } else {
                Value::Null
            };
            copy(&[
                ("hvac_modes", "modes", json!(["auto", "off", "cool", "heat", "dry", "fan_only"])),
                ("fan_modes", "fan_modes", fan_modes),
                ("preset_modes", "preset_modes", Value::Null),
                ("min_temp", "min_temp", json!(low)),
                ("max_temp", "max_temp", json!(high)),
            ]);
            vec![
                reader.channel(STATE, "mode", Codec::Text),
                reader.channel("temperature", "temperature", Codec::Number),
                reader.channel("fan_mode", "fan_mode", Codec::Text),
                reader.channel("preset_mode", "preset_mode", Codec::Text),
                reader.reading("current_temperature", "current_temperature"),
                reader.reading("current_humidity", "current_humidity"),
            ]
        }
        "humidifier" => {
            copy(&[
                ("available_modes", "modes", Value::Null),
                ("min_humidity", "min_humidity", Value::Null),
                ("max_humidity", "max_humidity", Value::Null),
            ]);
            let target = reader.channel("humidity", "target_humidity", Codec::Number);
            vec![
                reader.on_off(),
                target,
                reader.channel("mode", "mode", Codec::Text),
                reader.reading("current_humidity", "current_humidity"),
            ]
        }
        _ => {
            let states = reader.words(&[
                ["cleaning", "", "cleaning", "start", "start"],
                ["returning", "", "returning", "return_to_base", "return_to_base"],
                ["paused", "", "paused", "pause", "pause"],
                ["idle", "", "idle", "stop", "stop"],
                ["docked", "", "docked", "", ""],
                ["error", "", "error", "", ""],
            ]);
            let read = reader
                .text("state_topic")
                .map(|topic| End { topic, template: Some("{{ value_json.state }}".into()) });
            vec![Channel { read, ..reader.main(states) }]
        }
    }
}

/// The three schemas of a light, as the same four channels.
fn light(reader: &Reader<'_>, attributes: &mut Fields) -> Vec<Channel> {
    let in_kelvin = reader.0.get("color_temp_kelvin") == Some(&Value::Bool(true));
    let mut channels = [
        reader.on_off(),
        reader.channel(
            "brightness",
            "brightness",
            Codec::Scale { zero: 0.0, top: reader.number("brightness_scale", 255.0), full: 255.0 },
        ),
        reader.channel(
            "color_temp_kelvin",
            "color_temp",
            if in_kelvin { Codec::Number } else { Codec::Mireds },
        ),
        reader.channel("rgb_color", "rgb", Codec::Rgb),
    ];
    let end = |key: &str, template: Option<String>| {
        Some(End { topic: reader.text(key)?, template: Some(template?) })
    };
    let mut has = channels.each_ref().map(|channel| channel.write.is_some());
    if reader.or("schema", "basic") == "json" {
        let modes = reader.or("supported_color_modes", "");
        let is_coloured =
            ["xy", "hs", "rgb"].iter().any(|mode| modes.contains(mode) || reader.or(mode, "") == "true");
        let is_tunable = modes.contains("color_temp") || reader.or("color_temp", "") == "true";
        has = [
            true,
            is_coloured
                || is_tunable
                || modes.contains("brightness")
                || reader.or("brightness", "") == "true",
            is_tunable,
            is_coloured,
        ];
        let templates = [
            (Some("{{ value_json.state }}"), r#"{"state": "{{ value }}"}"#),
            (Some("{{ value_json.brightness }}"), r#"{"brightness": {{ value }}}"#),
            (Some("{{ value_json.color_temp }}"), r#"{"color_temp": {{ value }}}"#),
            (None, r#"{"color": {"r": {{ red }}, "g": {{ green }}, "b": {{ blue }}}}"#),
        ];
        for ((channel, (read, write)), _) in
            channels.iter_mut().zip(templates).zip(has).filter(|(_, has)| *has)
        {
            (channel.read, channel.write) =
                (end("state_topic", read.map(String::from)), end("command_topic", Some(write.into())));
        }
    } else if is_templated(reader) {
        let [on, off] = ["command_on_template", "command_off_template"].map(|key| reader.or(key, ""));
        has = [true, on.contains("brightness"), on.contains("color_temp"), on.contains("red")];
        // One message carries every value.
        channels[0].write =
            end("command_topic", Some(format!("{{% if value == 'ON' %}}{on}{{% else %}}{off}{{% endif %}}")));
        for (channel, key) in
            channels.iter_mut().zip(["state_template", "brightness_template", "color_temp_template"])
        {
            channel.read = end("state_topic", reader.text(key));
        }
    }
    let modes = [
        ("color_temp", has[2]),
        ("rgb", has[3]),
        ("brightness", has[1] && !has[2] && !has[3]),
        ("onoff", !has[1..].contains(&true)),
    ];
    attributes.insert(
        "supported_color_modes".into(),
        modes.iter().filter(|(_, has)| *has).map(|(mode, _)| *mode).collect(),
    );
    if has[2] {
        let kelvin = |own, mireds, default| {
            json!(reader.number(own, 1e6 / reader.number(mireds, default)).round() as u32)
        };
        attributes.insert("min_color_temp_kelvin".into(), kelvin("min_kelvin", "max_mireds", 500.0));
        attributes.insert("max_color_temp_kelvin".into(), kelvin("max_kelvin", "min_mireds", 153.0));
    }
    channels
        .into_iter()
        .zip(has)
        .filter(|(channel, has)| *has || channel.field == STATE)
        .map(|(channel, _)| channel)
        .collect()
}
