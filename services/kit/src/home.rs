//! A copy of the home that is brought up to date on demand, at the cost of what has changed.

use std::{collections::BTreeMap, time::Duration};

use steward_proto::{
    subjects,
    v1::{
        Area, Device, Entity, Floor, GetHomeChanges, HomeChanges, HomeIntent, Location, home_changes::Status,
    },
};

use crate::bus::{Bus, RequestError};

/// Home Assistant's `brightness` goes up to 255.
pub const BRIGHTNESS_PER_PERCENT: f64 = 2.55;

const PAGE_TIMEOUT: Duration = Duration::from_secs(1);
/// At 256 KiB a page, far more than any home.
const MAX_PAGES: usize = 512;
/// Home Assistant's own limit for a state.
const MAX_LABEL_CHARS: usize = 255;

#[derive(Clone, Default)]
pub struct Home {
    pub status: Status,
    pub simulated: bool,
    /// Changes whenever a name, an area or the set of entities does.
    pub epoch: String,
    revision: u64,
    pub name: String,
    pub location: Location,
    pub floors: Vec<Floor>,
    pub areas: Vec<Area>,
    pub devices: Vec<Device>,
    pub entities: BTreeMap<String, Entity>,
}

impl Home {
    /// On failure the names stay, and the status says that the states are not to be trusted.
    pub async fn refresh(&mut self, bus: &Bus) -> Result<(), RequestError> {
        for _ in 0..MAX_PAGES {
            let known = GetHomeChanges { epoch: self.epoch.clone(), revision: self.revision };
            let page = bus.request(subjects::home_changes(), known, PAGE_TIMEOUT).await;
            let page = page.inspect_err(|_| self.status = Status::Unreachable)?;
            let more = page.more;
            self.apply(page);
            if !more {
                break;
            }
        }
        Ok(())
    }

    pub fn apply(&mut self, page: HomeChanges) {
        let status = page.status();
        if page.epoch != self.epoch {
            let location = page.location.unwrap_or_default();
            *self = Self {
                epoch: page.epoch,
                name: page.name,
                location,
                floors: page.floors,
                areas: page.areas,
                ..Self::default()
            };
        }
        (self.status, self.simulated, self.revision) = (status, page.simulated, page.revision);
        self.devices.extend(page.devices);
        self.entities.extend(page.entities.into_iter().map(|entity| (entity.entity_id.clone(), entity)));
    }

    pub fn area(&self, id: &str) -> Option<&Area> {
        self.areas.iter().find(|area| area.id == id)
    }

    /// The area with this id, name or alias, in any letter case.
    pub fn area_called(&self, name: &str) -> Option<&Area> {
        let name = name.trim().to_lowercase();
        let is_called = |area: &&Area| {
            [&area.id, &area.name].into_iter().chain(&area.aliases).any(|known| known.to_lowercase() == name)
        };
        self.areas.iter().find(is_called)
    }
}

/// The service that `intent` calls for an entity of this domain and these `supported_features`, if any.
pub fn service_for<'a>(intent: &'a HomeIntent, domain: &str, features: Option<u64>) -> Option<&'a str> {
    let needed = u64::from(intent.features);
    let service = intent.services.get(domain)?;
    features.is_none_or(|features| features & needed == needed).then_some(service)
}

/// A name or a state as a model is shown it: short, and unable to start a line of its own.
pub fn label(text: &str) -> String {
    let plain =
        |character: char| if character.is_control() || character.is_whitespace() { ' ' } else { character };
    text.chars().take(MAX_LABEL_CHARS).map(plain).collect()
}
