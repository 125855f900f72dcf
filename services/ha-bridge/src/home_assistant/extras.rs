//! What Home Assistant keeps apart from an entity's state, and Steward shows as attributes: a script's fields and a list's items.

use anyhow::Result;
use serde_json::{Value, json};

use super::{CallError, Client};

const MAX_ITEMS: usize = 100;

/// Each entity's `fields`, without the texts that only a form needs.
pub async fn script_fields<'a>(
    client: &Client,
    ids: impl Iterator<Item = &'a String>,
) -> Result<Vec<(String, Value)>> {
    let scripts = Vec::from_iter(ids.filter_map(|id| Some((id, id.strip_prefix("script.")?))));
    if scripts.is_empty() {
        return Ok(Vec::new());
    }
    let services = client.ask(json!({"type": "get_services"})).await?;
    let fields_of = |(id, name): (&String, &str)| {
        let mut fields = services["script"][name]["fields"].as_object()?.clone();
        for field in fields.values_mut().filter_map(Value::as_object_mut) {
            field.retain(|key, _| ["name", "required", "default", "selector"].contains(&key.as_str()));
        }
        Some((id.clone(), fields.into()))
    };
    Ok(scripts.into_iter().filter_map(fields_of).collect())
}

/// The list's open items. `None` if it will not show them.
pub async fn todo_items(client: &Client, id: &str) -> Result<Option<Value>> {
    let listed = match client.ask(json!({"type": "todo/item/list", "entity_id": id})).await {
        Err(CallError::Refused(_)) => return Ok(None),
        listed => listed?,
    };
    let open = listed["items"].as_array().into_iter().flatten().filter(|item| item["status"] != "completed");
    Ok(Some(
        open.take(MAX_ITEMS)
            .map(|item| json!({"summary": item["summary"], "status": item["status"]}))
            .collect(),
    ))
}
