//! A list of models with LangChain's `ChatOpenAI` keys: a map by name, or entries that have a `name`.

use serde_json::{Map, Value, json};

use super::{Import, text_of};

/// Steward's key, and LangChain's spellings of it.
const KEYS: [(&str, &[&str]); 9] = [
    ("model", &["model", "model_name"]),
    ("base_url", &["base_url", "openai_api_base", "api_base"]),
    ("api_key", &["api_key", "openai_api_key"]),
    ("endpoint", &["azure_endpoint"]),
    ("deployment", &["azure_deployment", "deployment_name"]),
    ("api_version", &["api_version", "openai_api_version"]),
    ("temperature", &["temperature"]),
    ("max_tokens", &["max_tokens"]),
    ("timeout_s", &["timeout", "request_timeout"]),
];

pub fn list(import: &mut Import) {
    let mut source = import.source.take();
    let models = if source.get("models").is_some() { &mut source["models"] } else { &mut source };
    if let Value::Array(entries) = models {
        let named = |(index, mut entry): (usize, Value)| {
            let name = entry.get_mut("name").and_then(|name| text_of(name.take()));
            (name.unwrap_or_else(|| format!("model-{}", index + 1)), entry)
        };
        *models = Map::from_iter(entries.drain(..).enumerate().map(named)).into();
    }
    let mut order = Vec::new();
    for (name, entry) in models.as_object_mut().into_iter().flatten() {
        let mut one =
            Import { source: entry.clone(), config: json!({"provider": "openai"}), notes: Vec::new() };
        for (key, spellings) in KEYS {
            let text = spellings.iter().find_map(|spelling| one.take(spelling));
            let number = text.as_ref().filter(|_| ["temperature", "max_tokens", "timeout_s"].contains(&key));
            one.set(key, number.and_then(|it| serde_json::from_str(it).ok()).unwrap_or(Value::from(text)));
        }
        if one.config.get("endpoint").is_some() {
            one.set("provider", "azure");
        }
        if one.config.get("model").or(one.config.get("deployment")).is_some() {
            import.notes.extend(one.notes.into_iter().map(|note| format!("{name}.{note}")));
            (import.config["llms"][name], *entry) = (one.config, one.source);
            order.push(name.clone());
        }
    }
    import.set("agent.llm", Some(order).filter(|order| !order.is_empty()));
    import.source = source;
}
