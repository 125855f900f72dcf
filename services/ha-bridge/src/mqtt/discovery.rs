//! Home Assistant's discovery messages: their abbreviations, `~`, and the form that lists a whole device.

use anyhow::{Context, Result};
use serde_json::{Map, Value};

use super::description::{DOMAINS, Description, Fields};

/// Abbreviated keys are made of these parts.
const PARTS: &str = "t:topic stat:state cmd:command tpl:template val:value pl:payload bri:brightness scl:scale clr:color \
    avty:availability avail:available dev:device cla:class meas:measurement uniq:unique opt:optimistic ops:options ret:retain \
    ent:entity cat:category en:enabled pos:position cls:close clsd:closed unlk:unlock prs:press curr:current pct:percentage \
    spd:speed rng:range pr:preset hum:humidity sup:supported mirs:mireds obj:object def:default cmps:components p:platform \
    o:origin sa:suggested_area ids:identifiers strt:start paus:pause";
/// Those that are not.
const WHOLE: [(&str, &str); 20] = [
    ("temp_cmd_t", "temperature_command_topic"),
    ("temp_cmd_tpl", "temperature_command_template"),
    ("temp_stat_t", "temperature_state_topic"),
    ("temp_stat_tpl", "temperature_state_template"),
    ("temp_unit", "temperature_unit"),
    ("curr_temp_t", "current_temperature_topic"),
    ("curr_temp_tpl", "current_temperature_template"),
    ("hum_cmd_t", "target_humidity_command_topic"),
    ("hum_cmd_tpl", "target_humidity_command_template"),
    ("hum_stat_t", "target_humidity_state_topic"),
    ("hum_state_tpl", "target_humidity_state_template"),
    ("sup_clrm", "supported_color_modes"),
    ("clr_temp_k", "color_temp_kelvin"),
    ("min_k", "min_kelvin"),
    ("max_k", "max_kelvin"),
    ("stat_jam", "state_jammed"),
    ("pl_ret", "payload_return_to_base"),
    ("en", "enabled_by_default"),
    ("def_ent_id", "default_entity_id"),
    ("pr_modes", "preset_modes"),
];
const MAX_COMPONENTS: usize = 512;

fn part(short: &str) -> &str {
    PARTS.split(' ').find_map(|pair| pair.strip_prefix(short)?.strip_prefix(':')).unwrap_or(short)
}

fn expanded(fields: &Fields) -> Fields {
    let key = |key: &str| match WHOLE.iter().find(|(short, _)| *short == key) {
        Some((_, long)) => long.to_string(),
        None => Vec::from_iter(key.split('_').map(part)).join("_"),
    };
    let value = |key: &str, value: &Value| match (key, value) {
        ("device" | "origin" | "availability", Value::Object(inner)) => expanded(inner).into(),
        ("availability", Value::Array(entries)) => {
            entries.iter().filter_map(Value::as_object).map(expanded).collect()
        }
        _ => value.clone(),
    };
    fields
        .iter()
        .map(|(short, given)| (key(short), given))
        .map(|(key, given)| (key.clone(), value(&key, given)))
        .collect()
}

fn with_base(fields: &mut Fields, base: &str) {
    for (key, value) in fields {
        match value {
            Value::String(topic) if key.ends_with("topic") && topic.starts_with('~') => {
                topic.replace_range(..1, base)
            }
            Value::String(topic) if key.ends_with("topic") && topic.ends_with('~') => {
                topic.replace_range(topic.len() - 1.., base)
            }
            Value::Array(entries) if key == "availability" => {
                entries.iter_mut().filter_map(Value::as_object_mut).for_each(|entry| with_base(entry, base));
            }
            _ => {}
        }
    }
}

/// The owner's own entry, which may use the abbreviations too.
pub fn described(domain: &str, fields: &Fields) -> Result<Description> {
    let mut fields = expanded(fields);
    if let Some(base) = fields.get("~").and_then(Value::as_str).map(str::to_owned) {
        with_base(&mut fields, &base);
    }
    Description::of(domain, &fields)
}

/// The entities of a message to `…/component/…/config`, each with a key of its own, and their device's identifiers.
pub fn entities(component: &str, payload: &[u8]) -> Result<(Vec<(String, Description)>, String)> {
    if payload.is_empty() || !(component == "device" || DOMAINS.contains(&component)) {
        return Ok(Default::default());
    }
    let mut root = expanded(&serde_json::from_slice(payload).ok().context("it is not a JSON object")?);
    let components = match root.remove("components") {
        Some(Value::Object(components)) if component == "device" => components,
        _ => Map::from_iter([(String::new(), Value::Object(Map::new()))]),
    };
    let is_stewards = root.get("origin").is_some_and(|origin| origin["name"] == "Steward");
    let mut found = Vec::new();
    for (key, own) in components.iter().take(MAX_COMPONENTS).filter(|_| !is_stewards) {
        let mut fields = root.clone();
        fields.extend(expanded(own.as_object().context("a component is not an object")?));
        fields.remove("aliases");
        let text = |key| fields.get(key).and_then(Value::as_str);
        let domain = text("platform").filter(|_| component == "device").unwrap_or(component);
        // Home Assistant does not show these to an assistant either.
        let is_hidden = fields.get("enabled_by_default") == Some(&Value::Bool(false))
            || (text("entity_category").is_some() && text("device_class") != Some("battery"));
        // A component with nothing but its platform has been removed.
        if DOMAINS.contains(&domain) && !is_hidden && own.as_object().is_none_or(|own| own.len() != 1) {
            found.push((key.clone(), described(domain, &fields)?));
        }
    }
    Ok((found, root.get("device").map(|device| device["identifiers"].to_string()).unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn abbreviations_and_the_base_topic_mean_what_the_long_form_does() {
        let short = r#"{"~": "a/b", "name": "Lamp", "stat_t": "~/state", "cmd_t": "~/set", "bri_cmd_t": "~/dim", "bri_scl": 100,
            "pl_on": "1", "avty": [{"t": "~/up", "pl_avail": "yes"}], "dev": {"name": "Hall", "sa": "Hallway", "ids": ["x"]}}"#;
        let long = r#"{"device": {"name": "Hall", "suggested_area": "Hallway", "identifiers": ["x"]},
            "availability": [{"topic": "a/b/up", "payload_available": "yes"}], "cmps": {"": {"p": "light", "name": "Lamp", "payload_on": "1",
            "state_topic": "a/b/state", "command_topic": "a/b/set", "brightness_command_topic": "a/b/dim", "brightness_scale": 100}}}"#;
        let found = entities("light", short.as_bytes()).unwrap();
        assert_eq!(found, entities("device", long.as_bytes()).unwrap());
        assert_eq!((&found.0[0].1.name[..], found.0[0].1.channels.len()), ("Hall Lamp", 2));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_object_is_refused_or_has_a_channel(
            domain in prop::sample::select(&DOMAINS[..]),
            pairs in prop::collection::vec(("~|name|stat_t|cmd_t|avty|dev|schema|bri_scl|spd_rng_max|cmps", r#"null|0|\[1\]|\{\}|"(~|灯~|json|template|#|)""#), 0..8),
        ) {
            let json = format!("{{{}}}", Vec::from_iter(pairs.iter().map(|(key, value)| format!("\"{key}\": {value}"))).join(","));
            for (_, description) in entities(domain, json.as_bytes()).unwrap_or_default().0 {
                prop_assert!(!description.channels.is_empty());
            }
        }
    }
}
