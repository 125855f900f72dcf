//! JSON as a template sees it.

use minijinja::Value;
use serde_json::Value as Json;

pub fn from_json(json: Json) -> Value {
    match json {
        Json::Null => ().into(),
        Json::Bool(value) => value.into(),
        Json::Number(number) => number.as_i64().map_or_else(|| number.as_f64().into(), Value::from),
        Json::String(text) => text.into(),
        Json::Array(items) => items.into_iter().map(from_json).collect(),
        Json::Object(fields) => {
            Value::from_pairs(fields.into_iter().map(|(key, value)| (key, from_json(value))))
        }
    }
}
