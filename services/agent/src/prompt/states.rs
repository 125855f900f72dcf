//! Home Assistant's `states`: called with an id, walked through, or indexed as `states.light.desk`.

use std::{fmt, sync::Arc};

use minijinja::{
    Error, State, Value, context,
    value::{Enumerator, Kwargs, Object, ObjectRepr, from_args},
};
use serde_json::Value as Json;
use steward_kit::{
    home::{Home, label},
    jinja::from_json,
};
use steward_proto::v1::{Entity, home_changes::Status};

/// The entities whose ids start with `prefix`.
struct States {
    home: Arc<Home>,
    prefix: String,
}

pub fn all(home: &Arc<Home>) -> Value {
    Value::from_object(States { home: home.clone(), prefix: String::new() })
}

/// While the home is out of reach, its last states are not passed off as current.
pub fn state_of(home: &Home, entity: &Entity) -> String {
    if home.status == Status::Connected { label(&entity.state) } else { "unavailable".into() }
}

pub fn state(home: &Home, entity_id: &str) -> Option<String> {
    home.entities.get(&entity_id.to_lowercase()).map(|entity| state_of(home, entity))
}

pub fn attribute(home: &Home, entity_id: &str, key: &str) -> Value {
    let entity = home.entities.get(&entity_id.to_lowercase());
    entity.and_then(|entity| attributes_of(home, entity).remove(key)).map_or_else(|| ().into(), from_json)
}

fn attributes_of(home: &Home, entity: &Entity) -> serde_json::Map<String, Json> {
    let current =
        serde_json::from_str(&entity.attributes_json).ok().filter(|_| home.status == Status::Connected);
    let mut attributes: serde_json::Map<_, _> = current.unwrap_or_default();
    attributes.insert("friendly_name".into(), label(&entity.name).into());
    attributes
}

impl States {
    fn with_unit(&self, entity_id: &str) -> Option<String> {
        let (state, unit) =
            (state(&self.home, entity_id)?, attribute(&self.home, entity_id, "unit_of_measurement"));
        Some(unit.as_str().map_or_else(|| state.clone(), |unit| format!("{state} {}", label(unit))))
    }

    fn object(&self, entity: &Entity) -> Value {
        let (domain, object_id) = entity.entity_id.split_once('.').unwrap_or_default();
        context! {
            entity_id => &entity.entity_id,
            domain,
            object_id,
            name => label(&entity.name),
            state => state_of(&self.home, entity),
            state_with_unit => self.with_unit(&entity.entity_id),
            attributes => from_json(attributes_of(&self.home, entity).into()),
        }
    }
}

impl fmt::Debug for States {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "states.{}", self.prefix)
    }
}

impl Object for States {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Iterable
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let id = format!("{}{}", self.prefix, key.as_str()?);
        Some(if id.contains('.') {
            self.home.entities.get(&id).map(|entity| self.object(entity)).into()
        } else {
            Value::from_object(Self { home: self.home.clone(), prefix: id + "." })
        })
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        let onwards = self.home.entities.range(self.prefix.clone()..);
        let within = onwards.take_while(|(id, _)| id.starts_with(&self.prefix));
        Enumerator::Values(within.map(|(_, entity)| self.object(entity)).collect())
    }

    fn call(self: &Arc<Self>, _: &mut State<'_, '_>, given: &[Value]) -> Result<Value, Error> {
        let (entity_id, options): (&str, Kwargs) = from_args(given)?;
        let found = match options.get("with_unit")? {
            Some(true) => self.with_unit(entity_id),
            Some(false) | None => state(&self.home, entity_id),
        };
        Ok(found.unwrap_or_else(|| "unknown".into()).into())
    }
}
