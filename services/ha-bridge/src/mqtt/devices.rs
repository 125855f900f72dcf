//! The home that is on the broker: its entities from every source, and their states.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result};
use serde_json::{Map, Value};
use steward_kit::{config::mqtt::Mqtt, text};
use steward_proto::v1::{Action, Area};
use tokio::sync::{Notify, watch};
use tracing::warn;

use super::{
    Outlet,
    channel::{Payload, Templates, is_same},
    commands,
    description::Description,
    discovery, zigbee,
};
use crate::{
    home_assistant::CallError,
    home_log::{Entity, HomeLog, Layout, State},
};

const MAX_ENTITIES: usize = 20_000;
const MAX_COMPLAINTS: usize = 1_000;
/// The source of the owner's own devices. The others are named by their topics.
const CONFIGURED: &str = "";

/// The source, and the entity's key within it.
type Key = (String, String);

struct Device {
    description: Description,
    /// Those of its physical device.
    identifiers: String,
    /// Empty while it is left out of the home.
    entity_id: String,
    state: State,
    /// What each of its availability topics said last, and the latest of all.
    online: Vec<Option<bool>>,
    latest: Option<bool>,
    is_subscribed: bool,
}

pub struct Devices {
    pub changed: Arc<Notify>,
    pub is_connected: bool,
    settings: Mqtt,
    outlet: Outlet,
    all: BTreeMap<Key, Device>,
    by_topic: HashMap<String, Vec<Key>>,
    by_filter: Vec<(String, Key)>,
    by_entity: HashMap<String, Key>,
    templates: Templates,
    /// The topics whose bad messages have had their line in the log.
    complaints: HashSet<String>,
}

#[derive(Clone)]
pub struct Remote(Arc<Mutex<Devices>>);

impl Remote {
    pub fn new(devices: Devices) -> Self {
        Self(Arc::new(Mutex::new(devices)))
    }

    pub fn lock(&self) -> MutexGuard<'_, Devices> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Device {
    fn shown(&self) -> State {
        let presumed = self.description.is_presumed_online;
        let mut each = self.online.iter().map(|online| online.unwrap_or(presumed));
        let is_online = match self.description.availability_mode.as_str() {
            _ if self.online.is_empty() => true,
            "all" => each.all(|online| online),
            "any" => each.any(|online| online),
            _ => self.latest.unwrap_or(presumed),
        };
        let mut state = self.state.clone();
        match state.number("current_position") {
            _ if !is_online => state.value = "unavailable".into(),
            // Many covers report only how far they are open.
            Some(position) if !state.value.ends_with("ing") => {
                state.value = if position > 0.0 { "open" } else { "closed" }.into()
            }
            _ if state.value == "stopped" => state.value = "open".into(),
            _ => {}
        }
        state
    }

    fn topics(&self) -> BTreeSet<&String> {
        let read = self.description.channels.iter().filter_map(|channel| channel.read.as_ref());
        read.chain(self.description.availability.iter().map(|(end, ..)| end)).map(|end| &end.topic).collect()
    }

    fn take(&mut self, topic: &str, payload: &Payload<'_>, templates: &mut Templates) -> Result<()> {
        let is_for = |filter: &str| filter == topic || rumqttc::matches(topic, filter);
        for ((end, up, down), online) in self
            .description
            .availability
            .iter()
            .zip(&mut self.online)
            .filter(|((end, ..), _)| is_for(&end.topic))
        {
            let said = templates.extract(end, payload)?;
            if is_same(&said, up) || is_same(&said, down) {
                *online = Some(is_same(&said, up));
                self.latest = *online;
            }
        }
        for channel in &self.description.channels {
            if let Some(end) =
                channel.read.as_ref().filter(|end| is_for(&end.topic) && !payload.text.is_empty())
            {
                channel.take(&templates.extract(end, payload)?, &mut self.state);
            }
        }
        Ok(())
    }
}

impl Devices {
    pub fn new(settings: &Mqtt, outlet: Outlet) -> Result<Self> {
        let (changed, all, by_topic, by_filter, by_entity, templates, complaints) = Default::default();
        let mut devices = Self {
            changed,
            is_connected: false,
            settings: settings.clone(),
            outlet,
            all,
            by_topic,
            by_filter,
            by_entity,
            templates,
            complaints,
        };
        let describe = |(id, fields): (&String, _)| {
            let (domain, object_id) = id.split_once('.').context("its key must look like light.porch")?;
            let mut description = discovery::described(&domain.to_lowercase(), fields)?;
            description.object_id = Some(object_id.into());
            anyhow::Ok((id.clone(), String::new(), description))
        };
        let own = settings
            .devices
            .iter()
            .map(|entry| describe(entry).with_context(|| format!("`mqtt.devices.{}`", entry.0)));
        devices.replace(CONFIGURED, own.collect::<Result<_>>()?);
        Ok(devices)
    }

    /// After a restart the broker may have forgotten what it retained, so what is known stays.
    pub fn connected(&mut self) {
        let Mqtt { discovery, zigbee2mqtt, .. } = &self.settings;
        self.outlet.subscribe(&[
            format!("{discovery}/+/+/config"),
            format!("{discovery}/+/+/+/config"),
            format!("{zigbee2mqtt}/bridge/devices"),
        ]);
        self.all.values_mut().for_each(|device| device.is_subscribed = false);
        self.is_connected = true;
        self.changed.notify_one();
    }

    /// Each entity comes with its key and its device's identifiers.
    fn replace(&mut self, source: &str, entities: Vec<(String, String, Description)>) {
        let keys = self
            .all
            .range((source.to_owned(), String::new())..)
            .map(|(key, _)| key)
            .take_while(|(of, _)| of == source);
        let mut old = HashMap::<_, _>::from_iter(
            Vec::from_iter(keys.cloned()).into_iter().filter_map(|key| self.all.remove_entry(&key)),
        );
        let mut has_changed = false;
        for (key, identifiers, description) in
            entities.into_iter().take(MAX_ENTITIES.saturating_sub(self.all.len()))
        {
            let key = (source.to_owned(), key);
            let device =
                old.remove(&key).filter(|known| known.description == description).unwrap_or_else(|| {
                    has_changed = true;
                    let state = State { value: "unknown".into(), attributes: description.attributes.clone() };
                    let online = vec![None; description.availability.len()];
                    Device {
                        description,
                        identifiers,
                        entity_id: String::new(),
                        state,
                        online,
                        latest: None,
                        is_subscribed: false,
                    }
                });
            self.all.insert(key, device);
        }
        (has_changed || !old.is_empty()).then(|| self.changed.notify_one());
    }

    pub fn receive(&mut self, topic: &str, payload: &[u8], log: &watch::Sender<HomeLog>) {
        let outcome = self.take_layout(topic, payload).and_then(|()| self.take_state(topic, payload, log));
        if let Err(error) = outcome
            && self.complaints.len() < MAX_COMPLAINTS
            && self.complaints.insert(topic.into())
        {
            warn!(
                "ignored a message on {}: {}",
                text::one_line(topic),
                text::one_line(&format!("{error:#}"))
            );
        }
    }

    fn take_layout(&mut self, topic: &str, payload: &[u8]) -> Result<()> {
        let below = |prefix: &str| topic.strip_prefix(prefix)?.strip_prefix('/');
        if below(&self.settings.zigbee2mqtt) == Some("bridge/devices") {
            let found = zigbee::entities(&self.settings.zigbee2mqtt, payload)?.into_iter();
            self.replace(
                topic,
                found.map(|(address, key, it)| (format!("{address} {key}"), address, it)).collect(),
            );
        } else if let Some((component, rest)) =
            below(&self.settings.discovery).and_then(|it| it.strip_suffix("/config")?.split_once('/'))
        {
            let (found, identifiers) = discovery::entities(component, payload)?;
            let named = |(key, mut it): (String, Description)| {
                it.name = Some(it.name)
                    .filter(|name| !name.is_empty())
                    .unwrap_or_else(|| rest.replace(['/', '_'], " "));
                (key, identifiers.clone(), it)
            };
            self.replace(topic, found.into_iter().map(named).collect());
        }
        Ok(())
    }

    fn take_state(&mut self, topic: &str, payload: &[u8], log: &watch::Sender<HomeLog>) -> Result<()> {
        let filtered =
            self.by_filter.iter().filter(|(filter, _)| rumqttc::matches(topic, filter)).map(|(_, key)| key);
        let text = String::from_utf8_lossy(payload);
        let (payload, mut outcome) = (Payload::new(&text), Ok(()));
        for key in self.by_topic.get(topic).into_iter().flatten().chain(filtered) {
            let Some(device) = self.all.get_mut(key) else { continue };
            outcome = outcome.and(device.take(topic, &payload, &mut self.templates));
            log.send_modify(|log| log.set_state(&device.entity_id, device.shown()));
        }
        outcome
    }

    /// Names the entities, and subscribes to the topics of those that are new.
    pub fn layout(&mut self) -> Layout {
        let list = format!("{}/bridge/devices", self.settings.zigbee2mqtt);
        let on_zigbee = HashSet::<_>::from_iter(
            self.all.iter().filter(|((source, _), _)| *source == list).map(|(_, it)| it.identifiers.clone()),
        );
        let areas_by_name = HashMap::<_, _>::from_iter(
            self.settings
                .areas
                .iter()
                .flat_map(|(area, names)| names.iter().map(move |name| (slug(name), area))),
        );
        let (mut layout, mut topics, mut polls) =
            (Layout { name: "Home".into(), ..Layout::default() }, BTreeSet::new(), BTreeSet::new());
        let mut areas =
            BTreeMap::from_iter(self.settings.areas.keys().map(|name| (slug(name), name.clone())));
        (self.by_topic, self.by_filter, self.by_entity, self.templates) = Default::default();
        for (key, device) in &mut self.all {
            // With its discovery on, Zigbee2MQTT announces each device twice.
            let mut addresses =
                device.identifiers.split('"').filter_map(|id| id.strip_prefix("zigbee2mqtt_"));
            if addresses.any(|id| on_zigbee.contains(id) || id.starts_with("bridge_")) {
                device.entity_id.clear();
                continue;
            }
            let Description { domain, name, object_id, aliases, area, .. } = &device.description;
            let stem = slug(object_id.as_ref().unwrap_or(name));
            let mut ids = (1..).map(|number| {
                if number == 1 { format!("{domain}.{stem}") } else { format!("{domain}.{stem}_{number}") }
            });
            device.entity_id = ids.find(|id| !self.by_entity.contains_key(id)).unwrap_or_default();
            self.by_entity.insert(device.entity_id.clone(), key.clone());
            for topic in device.topics() {
                match topic.contains(['+', '#']) {
                    true => self.by_filter.push((topic.clone(), key.clone())),
                    false => self.by_topic.entry(topic.clone()).or_default().push(key.clone()),
                }
                topics.extend((!device.is_subscribed).then(|| topic.clone()));
            }
            polls.extend(device.description.poll.clone().filter(|_| !device.is_subscribed));
            device.is_subscribed = true;

            // A device's name stands for all its entities, whose names begin with it.
            let named = slug(name);
            let beginnings = named.rmatch_indices('_').map(|(at, _)| &named[..at]);
            let listed = [&slug(&device.entity_id)[..], &named]
                .into_iter()
                .chain(beginnings)
                .find_map(|name| areas_by_name.get(name).copied());
            let area = listed.unwrap_or(area);
            areas.extend(
                (!area.is_empty() && !areas.contains_key(&slug(area))).then(|| (slug(area), area.clone())),
            );
            layout.entities.push(Entity {
                id: device.entity_id.clone(),
                name: if name.is_empty() { stem.replace('_', " ") } else { name.clone() },
                aliases: aliases.clone(),
                area: if area.is_empty() { String::new() } else { slug(area) },
                state: device.shown(),
            });
        }
        self.outlet.subscribe(&topics);
        for (topic, payload) in polls {
            self.outlet.publish(&topic, payload, false);
        }
        layout.areas = areas.into_iter().map(|(id, name)| Area { id, name, ..Area::default() }).collect();
        layout
    }

    pub fn command(
        &mut self,
        action: &Action,
        data: &Map<String, Value>,
        log: &watch::Sender<HomeLog>,
    ) -> Result<(), CallError> {
        let device = self.by_entity.get(&action.entity_id).and_then(|key| self.all.get_mut(key));
        let device = device.ok_or_else(|| CallError::Refused("the device has gone".into()))?;
        let refused = |error: anyhow::Error| CallError::Refused(format!("{error:#}"));
        let settings =
            commands::settings(&device.description, &action.service, data, &device.state).map_err(refused)?;
        let messages =
            commands::messages(&device.description, &settings, &mut self.templates).map_err(refused)?;
        for (index, (topic, payload)) in messages.into_iter().enumerate() {
            if !self.outlet.publish(&topic, payload, device.description.retains) {
                return Err(if index == 0 { CallError::NotSent } else { CallError::NoAnswer });
            }
        }
        // What a device with no feedback was told last is all that is known of it.
        if device.state.attributes.contains_key("assumed_state") {
            for (field, value) in settings {
                match value {
                    Value::String(state) if field == super::channel::STATE => device.state.value = state,
                    number if field == super::channel::STATE => device.state.value = number.to_string(),
                    other => drop(device.state.attributes.insert(field.into(), other)),
                }
            }
            log.send_modify(|log| log.set_state(&device.entity_id, device.shown()));
        }
        Ok(())
    }
}

/// A name as part of an id. Chinese is spelled in pinyin.
fn slug(name: &str) -> String {
    let spelled = name.chars().map(|letter| match text::han_sound(letter) {
        Some(sound) => format!(" {sound} "),
        None if letter.is_alphanumeric() => letter.to_lowercase().collect(),
        None => " ".into(),
    });
    Some(Vec::from_iter(String::from_iter(spelled).split_whitespace()).join("_"))
        .filter(|slug| !slug.is_empty())
        .unwrap_or_else(|| "device".into())
}
