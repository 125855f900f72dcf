//! Reading one attribute of an entity. A sentence may do so for thousands, so the others are passed over unbuilt.

use std::{borrow::Cow, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{IgnoredAny, MapAccess, Visitor},
};
use serde_json::Value;
use steward_proto::v1::Entity;

/// Null if the entity has none of that name.
pub fn attribute(entity: &Entity, name: &str) -> Value {
    serde_json::Deserializer::from_str(&entity.attributes_json)
        .deserialize_map(Seeking(name))
        .unwrap_or_default()
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

struct Seeking<'a>(&'a str);

impl<'de> Visitor<'de> for Seeking<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Value, M::Error> {
        let mut found = Value::Null;
        while let Some(Key(key)) = map.next_key()? {
            if key == self.0 {
                found = map.next_value()?;
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(found)
    }
}
