//! Every entity's state, from the snapshot and the differences that `subscribe_entities` sends.

use std::collections::HashMap;

use serde_json::Value;

use crate::home_log::State;

const NAME: &str = "friendly_name";
/// The last three hold access tokens.
const KEPT_PRIVATE: [&str; 4] = [NAME, "access_token", "entity_picture", "entity_picture_local"];
/// Larger ones are maps and programme guides.
const MAX_ATTRIBUTE_BYTES: usize = 8 << 10;

#[derive(Default)]
pub struct States(HashMap<String, State>);

#[derive(Debug, Default, PartialEq)]
pub struct Changes {
    pub entities: Vec<String>,
    /// An entity came, went or was renamed, or a registry changed.
    pub layout: bool,
}

impl States {
    pub fn apply(&mut self, event: Value) -> Changes {
        let mut changes = Changes {
            layout: event["c"].is_null() || !event["a"].is_null() || !event["r"].is_null(),
            ..Changes::default()
        };
        let added = event["a"].as_object().into_iter().flatten();
        self.0.extend(added.clone().map(|(id, _)| (id.clone(), State::default())));
        let changed = event["c"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(id, difference)| (id, &difference["+"], &difference["-"]["a"]));
        for (id, new, removed) in added.map(|(id, new)| (id, new, &Value::Null)).chain(changed) {
            let Some(state) = self.0.get_mut(id) else { continue };
            if let Some(value) = new["s"].as_str() {
                value.clone_into(&mut state.value);
            }
            state.attributes.extend(new["a"].as_object().cloned().unwrap_or_default());
            for attribute in texts(removed) {
                state.attributes.remove(attribute);
            }
            changes.layout |= !new["a"][NAME].is_null();
            changes.entities.push(id.clone());
        }
        for id in texts(&event["r"]) {
            self.0.remove(id);
        }
        changes
    }

    /// Adds an attribute that Home Assistant does not send.
    pub fn add(&mut self, entity_id: &str, key: &str, value: Value) {
        self.0.get_mut(entity_id).map(|state| state.attributes.insert(key.into(), value));
    }

    pub fn name(&self, entity_id: &str) -> Option<&str> {
        self.0.get(entity_id)?.attributes.get(NAME)?.as_str()
    }

    /// The state as it may go on the bus.
    pub fn shareable(&self, entity_id: &str) -> Option<State> {
        let mut state = self.0.get(entity_id)?.clone();
        state.attributes.retain(|key, value| {
            !KEPT_PRIVATE.contains(&key.as_str()) && value.to_string().len() <= MAX_ATTRIBUTE_BYTES
        });
        Some(state)
    }
}

/// The strings of a JSON array, which may hold nulls.
pub fn texts(array: &Value) -> impl Iterator<Item = &str> {
    array.as_array().into_iter().flatten().filter_map(Value::as_str)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn differences_build_on_the_snapshot_and_tokens_stay_behind() {
        let mut states = States::default();
        let attributes =
            json!({"friendly_name": "Porch", "effect": "fire", "brightness": null, "access_token": "secret"});
        assert!(states.apply(json!({"a": {"light.a": {"s": "off", "a": attributes}}})).layout);
        let difference = json!({"+": {"s": "on", "a": {"brightness": 9}}, "-": {"a": ["effect"]}});
        assert_eq!(
            states.apply(json!({"c": {"light.a": difference}})),
            Changes { entities: vec!["light.a".into()], layout: false }
        );
        let state = states.shareable("light.a").unwrap();
        assert_eq!((state.value.as_str(), Value::Object(state.attributes)), ("on", json!({"brightness": 9})));
        assert!(states.apply(json!({"r": ["light.a"]})).layout);
        assert_eq!(states.name("light.a"), None);
    }
}
