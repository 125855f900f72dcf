//! The home as it is now, with each entity stamped by its last change, so that readers fetch only what is new.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use prost::Message;
use serde_json::{Map, Value};
use steward_proto::{
    StreamId, domain_of,
    v1::{self, Area, Device, Floor, GetHomeChanges, HomeChanges, Location, home_changes::Status},
};

/// Well under the smallest payload limit that a NATS server ships with.
const PAGE_BYTES: usize = 256 << 10;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    pub value: String,
    pub attributes: Map<String, Value>,
}

impl State {
    pub fn number(&self, attribute: &str) -> Option<f64> {
        self.attributes.get(attribute)?.as_f64()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    pub id: String,
    pub name: String,
    pub aliases: Vec<String>,
    pub area: String,
    pub state: State,
}

#[derive(Debug, Default, PartialEq)]
pub struct Layout {
    pub name: String,
    pub location: Location,
    pub floors: Vec<Floor>,
    pub areas: Vec<Area>,
    pub devices: Vec<Device>,
    pub entities: Vec<Entity>,
}

/// Each pair of a domain and `supported_features` that some entity has.
pub type Kinds = BTreeSet<(String, Option<u64>)>;

pub struct HomeLog {
    pub status: Status,
    pub kinds: Kinds,
    simulated: bool,
    epoch: String,
    /// The devices take the first revisions of an epoch, so that they come in pages too.
    revision: u64,
    /// Without its entities.
    layout: Layout,
    by_revision: BTreeMap<u64, Entity>,
    revisions: HashMap<String, u64>,
}

impl Default for HomeLog {
    fn default() -> Self {
        let (kinds, layout, by_revision, revisions) = Default::default();
        let epoch = StreamId::generate().to_string();
        Self {
            status: Status::Unreachable,
            simulated: false,
            epoch,
            revision: 0,
            kinds,
            layout,
            by_revision,
            revisions,
        }
    }
}

impl HomeLog {
    /// Each entity stands as a device of its own.
    pub fn simulate(&mut self, mut layout: Layout) {
        let device = |entity: &Entity| Device {
            id: entity.id.clone(),
            area: entity.area.clone(),
            entity_ids: vec![entity.id.clone()],
            attributes: [("name".to_owned(), entity.name.clone())].into(),
        };
        layout.devices = layout.entities.iter().map(device).collect();
        *self = Self::default();
        self.replace(layout);
        self.simulated = true;
    }

    /// Starts a new epoch, unless only states differ.
    pub fn replace(&mut self, mut layout: Layout) {
        let entities = std::mem::take(&mut layout.entities);
        let is_known = |new: &Entity| {
            self.get(&new.id).is_some_and(|old| {
                (&old.name, &old.aliases, &old.area) == (&new.name, &new.aliases, &new.area)
                    && old.state.attributes.get("device_class") == new.state.attributes.get("device_class")
            })
        };
        if layout != self.layout || entities.len() != self.revisions.len() || !entities.iter().all(is_known) {
            *self = Self { revision: layout.devices.len() as u64, layout, ..Self::default() };
        }
        let kind = |Entity { id, state, .. }: &Entity| {
            (domain_of(id).to_owned(), state.attributes.get("supported_features").and_then(Value::as_u64))
        };
        self.kinds = entities.iter().map(kind).collect();
        self.status = Status::Connected;
        entities.into_iter().for_each(|entity| self.put(entity));
    }

    pub fn location(&self) -> &Location {
        &self.layout.location
    }

    pub fn get(&self, entity_id: &str) -> Option<&Entity> {
        self.by_revision.get(self.revisions.get(entity_id)?)
    }

    pub fn ids_in(&self, domain: &str) -> Vec<String> {
        self.revisions.keys().filter(|id| domain_of(id) == domain).cloned().collect()
    }

    pub fn set_state(&mut self, entity_id: &str, state: State) {
        if let Some(entity) = self.get(entity_id) {
            self.put(Entity { state, ..entity.clone() });
        }
    }

    fn put(&mut self, entity: Entity) {
        if self.get(&entity.id) != Some(&entity) {
            self.revision += 1;
            if let Some(earlier) = self.revisions.insert(entity.id.clone(), self.revision) {
                self.by_revision.remove(&earlier);
            }
            self.by_revision.insert(self.revision, entity);
        }
    }

    pub fn changes_since(&self, known: &GetHomeChanges) -> HomeChanges {
        let mut page = HomeChanges {
            status: self.status.into(),
            simulated: self.simulated,
            epoch: self.epoch.clone(),
            ..Default::default()
        };
        if known.epoch == self.epoch {
            page.revision = known.revision;
        } else {
            let Layout { name, location, floors, areas, .. } = &self.layout;
            (page.name, page.location) = (name.clone(), Some(location.clone()));
            (page.floors, page.areas) = (floors.clone(), areas.clone());
        }
        let mut bytes = 0;
        for device in self.layout.devices.iter().skip(page.revision.try_into().unwrap_or(usize::MAX)) {
            page.more = bytes > PAGE_BYTES;
            if page.more {
                return page;
            }
            bytes += device.encoded_len();
            page.devices.push(device.clone());
            page.revision += 1;
        }
        for (revision, entity) in self.by_revision.range(page.revision.saturating_add(1)..) {
            page.more = bytes > PAGE_BYTES;
            if page.more {
                break;
            }
            let Entity { id, name, aliases, area, state } = entity.clone();
            let attributes_json = Value::Object(state.attributes).to_string();
            let entity =
                v1::Entity { entity_id: id, name, aliases, area, state: state.value, attributes_json };
            bytes += entity.encoded_len();
            page.entities.push(entity);
            page.revision = *revision;
        }
        page
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lights(count: usize) -> Layout {
        let light = |index| Entity {
            id: format!("light.l{index}"),
            name: "A light".into(),
            aliases: vec![],
            area: String::new(),
            state: State::default(),
        };
        Layout { entities: (0..count).map(light).collect(), ..Layout::default() }
    }

    fn after(page: &HomeChanges) -> GetHomeChanges {
        GetHomeChanges { epoch: page.epoch.clone(), revision: page.revision }
    }

    #[test]
    fn a_large_home_comes_in_pages_and_a_change_between_them_is_not_lost() {
        let mut log = HomeLog::default();
        log.replace(lights(20_000));
        let mut page = log.changes_since(&GetHomeChanges::default());
        let mut received = page.entities.clone();
        assert!(page.more);
        log.set_state("light.l0", State { value: "on".into(), ..State::default() });
        while page.more {
            page = log.changes_since(&after(&page));
            received.extend(page.entities.clone());
        }
        assert_eq!(received.len(), 20_001);
        assert_eq!(
            (received[20_000].entity_id.as_str(), received[20_000].state.as_str()),
            ("light.l0", "on")
        );
        assert_eq!(log.changes_since(&after(&page)).entities, []);
    }

    #[test]
    fn devices_come_once_each_and_within_the_size_of_a_page() {
        let mut log = HomeLog::default();
        log.simulate(lights(20_000));
        let mut home = steward_kit::home::Home::default();
        let mut known = GetHomeChanges::default();
        while home.entities.len() < 20_000 {
            let page = log.changes_since(&known);
            assert!(page.encoded_len() < PAGE_BYTES * 5 / 4);
            known = after(&page);
            home.apply(page);
        }
        log.set_state("light.l0", State { value: "on".into(), ..State::default() });
        home.apply(log.changes_since(&known));
        assert_eq!((home.devices.len(), home.devices[19_999].id.as_str()), (20_000, "light.l19999"));
    }

    #[test]
    fn only_a_change_of_layout_starts_a_new_epoch() {
        let mut log = HomeLog::default();
        log.replace(lights(2));
        let first = log.epoch.clone();
        log.replace(lights(2));
        assert_eq!(log.epoch, first);
        log.replace(lights(1));
        assert_ne!(log.epoch, first);
    }
}
