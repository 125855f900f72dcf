//! Announcing those of the home's tools that some entity has a use for.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Map, json};
use steward_kit::{bus::Bus, home::service_for, tools};
use steward_proto::v1::{HomeIntent, Tool, tool::Risk};
use tokio::sync::watch;

use crate::home_log::{HomeLog, Kinds};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: String,
    description: String,
    targets: Vec<String>,
    #[serde(default)]
    settings: BTreeMap<String, Setting>,
    /// The domains of each service.
    services: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    features: u32,
    #[serde(default)]
    preferred_state: String,
    #[serde(default)]
    data: Map<String, serde_json::Value>,
}

/// It is written out as its JSON Schema.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Setting {
    #[serde(skip_serializing)]
    key: String,
    r#type: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
}

pub async fn announce(bus: &Bus, mut log: watch::Receiver<HomeLog>) -> Result<()> {
    let catalogue = catalogue()?;
    let mut kinds = log.borrow().kinds.clone();
    let (offered, changes) = watch::channel(of_use(&catalogue, &kinds));
    let follow = async {
        while let Ok(now) = log.wait_for(|log| log.kinds != kinds).await.map(|log| log.kinds.clone()) {
            kinds = now;
            offered.send_replace(of_use(&catalogue, &kinds));
        }
        Ok(())
    };
    let never_called = async |_, _| Ok(tools::failed("the home is changed through Act"));
    tokio::try_join!(follow, tools::offer(bus, "ha-bridge", changes, never_called)).map(drop)
}

fn catalogue() -> Result<Vec<Tool>> {
    let entries: Vec<Entry> =
        steward_kit::json::parse(include_str!("../tools.json5")).context("tools.json5")?;
    Ok(entries.into_iter().map(tool).collect())
}

fn tool(
    Entry { name, description, targets, settings, services, features, preferred_state, data }: Entry,
) -> Tool {
    let mut properties: Map<_, _> =
        targets.into_iter().map(|target| (target, json!({"type": "string"}))).collect();
    properties.extend(settings.iter().map(|(slot, setting)| (slot.clone(), json!(setting))));
    let mut schema = json!({"type": "object", "properties": properties});
    if settings.len() == 1 {
        schema["required"] = settings.keys().cloned().collect();
    }
    let by_domain = services
        .into_iter()
        .flat_map(|(service, domains)| domains.into_iter().map(move |domain| (domain, service.clone())));
    let data_keys = settings.into_iter().map(|(slot, setting)| (slot, setting.key)).collect();
    Tool {
        name,
        description,
        parameters_json: schema.to_string(),
        risk: Risk::Acts.into(),
        group: "home".into(),
        home: Some(HomeIntent {
            services: by_domain.collect(),
            data_keys,
            features,
            preferred_state,
            data_json: json!(data).to_string(),
        }),
        ..Tool::default()
    }
}

fn of_use(catalogue: &[Tool], kinds: &Kinds) -> Vec<Tool> {
    let applies = |intent: &HomeIntent| {
        kinds.iter().any(|(domain, features)| service_for(intent, domain, *features).is_some())
    };
    catalogue.iter().filter(|tool| tool.home.as_ref().is_some_and(applies)).cloned().collect()
}

#[cfg(test)]
mod tests {
    use steward_kit::text::tokens;
    use steward_proto::v1::Action;

    use super::*;
    use crate::{expectation, home_log::State, simulated};

    #[test]
    fn all_the_tools_together_fit_half_of_an_8k_context() {
        let size =
            |tool: &Tool| tokens(&format!("{} {} {}", tool.name, tool.description, tool.parameters_json));
        let total: usize = catalogue().unwrap().iter().map(size).sum();
        assert!(total < 2_500, "{total}");
    }

    #[test]
    fn every_service_is_simulated_and_its_effect_is_recognised() {
        let values = json!({"brightness_pct": 40, "rgb_color": [255, 0, 0], "color_temp_kelvin": 3000,
            "temperature": 20, "position": 40, "percentage": 40, "volume_level": 0.4, "hvac_mode": "cool", "fan_mode": "low",
            "value": 3, "option": "b", "humidity": 40, "item": "milk", "search_query": "jazz", "variables": {}, "preset_mode": "eco"});
        let before = State {
            value: "unknown".into(),
            attributes: serde_json::from_value(json!({"current_position": 10, "is_volume_muted": null, "media_track": 1, "rgb_color": null, "color_temp_kelvin": null})).unwrap(),
        };
        for intent in catalogue().unwrap().into_iter().filter_map(|tool| tool.home) {
            let each_setting =
                intent.data_keys.values().map(|key| Map::from_iter([(key.clone(), values[key].clone())]));
            for data in each_setting.chain(intent.data_keys.is_empty().then(Map::new)) {
                let data = Map::from_iter(
                    data.into_iter().chain(serde_json::from_str::<Map<_, _>>(&intent.data_json).unwrap()),
                );
                for (domain, service) in &intent.services {
                    let before = if domain == "todo" {
                        State { value: "1".into(), ..before.clone() }
                    } else {
                        before.clone()
                    };
                    let action = Action {
                        entity_id: format!("{domain}.a"),
                        service: service.clone(),
                        ..Action::default()
                    };
                    let after = simulated::apply(&action, &data, before.clone()).unwrap();
                    let is_met = |now| expectation::is_met(&action, &data, &before, now) == Some(true);
                    assert!(is_met(&after) && !is_met(&before), "{domain}.{service} {data:?}");
                }
            }
        }
    }
}
