//! Describing a tool, so that one odd schema does not get the whole request refused.

use serde_json::{Map, Value, json};
use steward_proto::v1::Tool;

/// References may form a circle, or multiply.
const MAX_REFERENCES: usize = 32;
const PLAIN_KEYS: &[&str] =
    &["type", "description", "required", "minimum", "maximum", "minItems", "maxItems", "nullable"];

pub(super) fn function(tool: &Tool, must_be_plain: bool) -> Value {
    let mut schema: Map<String, Value> = serde_json::from_str(&tool.parameters_json).unwrap_or_default();
    schema.entry("type").or_insert("object".into());
    let has_none = schema.entry("properties").or_insert(json!({})).as_object().is_none_or(Map::is_empty);
    let schema = Value::Object(schema);
    let mut function = json!({"name": tool.name, "description": tool.description});
    if !must_be_plain {
        function["parameters"] = schema;
    } else if !has_none {
        function["parameters"] = plain(&schema, &schema, &mut { MAX_REFERENCES });
    }
    function
}

/// The part of JSON Schema that Gemini knows.
fn plain(schema: &Value, root: &Value, references_left: &mut usize) -> Value {
    if let Some(target) = schema["$ref"].as_str().and_then(|path| root.pointer(path.strip_prefix('#')?))
        && *references_left > 0
    {
        *references_left -= 1;
        return plain(target, root, references_left);
    }
    let mut inner = |schema: &Value| plain(schema, root, references_left);
    let mut kept = Map::new();
    for (key, value) in schema.as_object().into_iter().flatten() {
        let (key, value) = match (key.as_str(), value) {
            ("type", Value::Array(types)) => {
                ("type", types.iter().find(|kind| **kind != "null").cloned().into())
            }
            ("properties", Value::Object(properties)) => {
                ("properties", properties.iter().map(|(name, schema)| (name, inner(schema))).collect())
            }
            ("items", items) => ("items", inner(items)),
            ("anyOf" | "oneOf", Value::Array(choices)) => ("anyOf", choices.iter().map(&mut inner).collect()),
            ("enum", Value::Array(choices)) if choices.iter().all(Value::is_string) => {
                ("enum", value.clone())
            }
            ("const", Value::String(only)) => ("enum", json!([only])),
            (key, value) if PLAIN_KEYS.contains(&key) => (key, value.clone()),
            _ => continue,
        };
        kept.insert(key.into(), value);
    }
    kept.into()
}
