//! Home Assistant's template functions. As there, what is not found is none or an empty list.

use std::{collections::HashMap, sync::Arc};

use jiff::tz::TimeZone;
use minijinja::{
    Environment, Error, State, Value, filters,
    value::{Rest, ValueKind, ValueOrKwargs, from_args},
};
use steward_kit::home::label;
use steward_proto::v1::{Area, Device, Floor};

use super::{
    clock::Clock,
    states,
    view::{ITSELF, View},
};

type Function = fn(&View, &[Value]) -> Result<Value, Error>;

const FUNCTIONS: [(&str, Function); 20] = [
    ("now", |view, _| Ok(Value::from_object(Clock(view.now.clone())))),
    ("utcnow", |view, _| Ok(Value::from_object(Clock(view.now.with_time_zone(TimeZone::UTC))))),
    ("areas", |view, _| Ok(view.home.areas.iter().map(|area| &area.id).collect())),
    ("area_id", |view, given| Ok(view.area(one(given)?).map(|area| &area.id).into())),
    ("area_name", |view, given| Ok(view.area(one(given)?).map(|area| label(&area.name)).into())),
    ("area_devices", |view, given| Ok(view.members(&view.index().devices_by_area, one(given)?))),
    ("area_entities", |view, given| Ok(view.members(&view.index().entities_by_area, one(given)?))),
    ("floors", |view, _| Ok(view.home.floors.iter().map(|floor| &floor.id).collect())),
    ("floor_id", |view, given| Ok(view.floor(one(given)?).map(|floor| &floor.id).into())),
    ("floor_name", |view, given| Ok(view.floor(one(given)?).map(|floor| label(&floor.name)).into())),
    ("floor_areas", |view, given| {
        let floor = view.floor(one(given)?).map(|floor| &floor.id);
        Ok(view.home.areas.iter().filter(|area| Some(&area.floor) == floor).map(|area| &area.id).collect())
    }),
    ("device_id", |view, given| Ok(view.device(one(given)?).map(|device| &device.id).into())),
    ("device_name", |view, given| {
        let id = one(given)?;
        Ok(view.device_attr(id, "name_by_user").or_else(|| view.device_attr(id, "name")).into())
    }),
    ("device_entities", |view, given| {
        Ok(view.device(one(given)?).iter().flat_map(|device| &device.entity_ids).collect())
    }),
    ("device_attr", |view, given| {
        let (id, key): (&Value, &str) = from_args(given)?;
        Ok(view.device_attr(id.as_str().unwrap_or_default(), key).into())
    }),
    ("is_device_attr", |view, given| {
        let (id, key, wanted): (&str, &str, &Value) = from_args(given)?;
        Ok((Value::from(view.device_attr(id, key)) == *wanted).into())
    }),
    ("state_attr", |view, given| {
        let (id, key) = from_args(given)?;
        Ok(states::attribute(&view.home, id, key))
    }),
    ("is_state_attr", |view, given| {
        let (id, key, wanted): (&str, &str, &Value) = from_args(given)?;
        Ok((!wanted.is_none() && states::attribute(&view.home, id, key) == *wanted).into())
    }),
    ("is_state", |view, given| {
        let (id, wanted): (&str, &Value) = from_args(given)?;
        let Some(state) = states::state(&view.home, id).map(Value::from) else { return Ok(false.into()) };
        let is_listed = wanted.kind() == ValueKind::Seq && wanted.try_iter()?.any(|item| item == state);
        Ok((is_listed || state == *wanted).into())
    }),
    ("has_value", |view, given| {
        let state = states::state(&view.home, one(given)?);
        Ok(state.is_some_and(|state| state != "unknown" && state != "unavailable").into())
    }),
];

pub fn bound_to(view: &Arc<View>, name: &str) -> Option<Value> {
    let (view, (_, function)) = (view.clone(), FUNCTIONS.into_iter().find(|(known, _)| *known == name)?);
    Some(Value::from_function(move |given: Rest<Value>| function(&view, &given)))
}

/// Home Assistant's functions serve as filters and tests too, and some of its filters as functions.
pub fn register(environment: &mut Environment<'_>) {
    for name in FUNCTIONS.map(|(name, _)| name).into_iter().chain(["states"]) {
        let call = move |state: &mut State, given: Rest<ValueOrKwargs>| {
            let given: Vec<Value> = given.0.into_iter().map(Value::from).collect();
            state.lookup(ITSELF).unwrap_or_default().get_attr(name)?.call(state, &given)
        };
        environment.add_filter(name, call);
        environment.add_test(name, move |state: &mut State, given: Rest<ValueOrKwargs>| {
            call(state, given).map(|value| value.is_true())
        });
    }
    environment.add_function("float", filters::float);
    environment.add_function("int", filters::int);
    environment.add_filter("to_json", filters::tojson);
    environment.add_function("iif", choose);
    environment.add_filter("iif", choose);
}

fn choose(condition: &Value, results: Rest<Value>) -> Value {
    let is_true = condition.is_true();
    results.get(usize::from(!is_true)).cloned().unwrap_or_else(|| is_true.into())
}

/// The only argument. It may be the none that another function returned.
fn one(given: &[Value]) -> Result<&str, Error> {
    let (value,): (&Value,) = from_args(given)?;
    Ok(value.as_str().unwrap_or_default())
}

impl View {
    /// By its own id or name, or by the id of an entity or a device in it.
    fn area(&self, key: &str) -> Option<&Area> {
        let around = || {
            let of_entity = self.home.entities.get(key).map(|entity| &entity.area);
            of_entity.or_else(|| Some(&self.device(key)?.area))
        };
        self.home
            .area(key)
            .or_else(|| around().map_or_else(|| self.home.area_called(key), |id| self.home.area(id)))
    }

    fn members(&self, by_area: &HashMap<String, Vec<String>>, area: &str) -> Value {
        self.area(area).and_then(|area| by_area.get(&area.id)).into_iter().flatten().collect()
    }

    fn floor(&self, key: &str) -> Option<&Floor> {
        let is_called = |floor: &&Floor| {
            [&floor.id, &floor.name]
                .into_iter()
                .chain(&floor.aliases)
                .any(|name| name.eq_ignore_ascii_case(key))
        };
        let around =
            || self.area(key).and_then(|area| self.home.floors.iter().find(|floor| floor.id == area.floor));
        self.home.floors.iter().find(is_called).or_else(around)
    }

    fn device(&self, id: &str) -> Option<&Device> {
        self.home.devices.get(*self.index().devices.get(id)?)
    }

    fn device_attr(&self, id: &str, key: &str) -> Option<String> {
        let device = self.device(id)?;
        match key {
            "id" => Some(device.id.clone()),
            "area_id" => Some(device.area.clone()).filter(|area| !area.is_empty()),
            _ => device.attributes.get(key).map(|value| label(value)),
        }
    }
}
