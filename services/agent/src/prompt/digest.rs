//! What is worked out once for a layout of the home, and not on every turn.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use steward_kit::{home::Home, text::tokens};

use super::summary;

/// Each model has a budget of its own.
const MAX_SUMMARIES: usize = 16;

#[derive(Default)]
pub struct Digest {
    /// The counts are part of it because a home arrives in pages.
    layout: (String, usize, usize),
    summaries: Mutex<HashMap<usize, Summary>>,
    index: OnceLock<Index>,
}

#[derive(Clone)]
pub struct Summary {
    pub text: Arc<str>,
    pub tokens: usize,
}

#[derive(Default)]
pub struct Index {
    /// A device's position, by its id or by the id of one of its entities.
    pub devices: HashMap<String, usize>,
    pub devices_by_area: HashMap<String, Vec<String>>,
    pub entities_by_area: HashMap<String, Vec<String>>,
}

impl Digest {
    pub fn of(home: &Home) -> Self {
        Self { layout: layout_of(home), ..Self::default() }
    }

    pub fn is_of(&self, home: &Home) -> bool {
        self.layout == layout_of(home)
    }

    pub fn summary(&self, home: &Home, budget: usize) -> Summary {
        let mut summaries = self.summaries.lock().unwrap_or_else(PoisonError::into_inner);
        if summaries.len() > MAX_SUMMARIES {
            summaries.clear();
        }
        let summarise = || {
            let text = summary::of(home, budget);
            Summary { tokens: tokens(&text), text: text.into() }
        };
        summaries.entry(budget).or_insert_with(summarise).clone()
    }

    pub fn index(&self, home: &Home) -> &Index {
        self.index.get_or_init(|| {
            let mut index = Index::default();
            for (position, device) in home.devices.iter().enumerate() {
                index
                    .devices
                    .extend(device.entity_ids.iter().chain([&device.id]).map(|id| (id.clone(), position)));
                index.devices_by_area.entry(device.area.clone()).or_default().push(device.id.clone());
            }
            for entity in home.entities.values() {
                index.entities_by_area.entry(entity.area.clone()).or_default().push(entity.entity_id.clone());
            }
            index
        })
    }
}

fn layout_of(home: &Home) -> (String, usize, usize) {
    (home.epoch.clone(), home.devices.len(), home.entities.len())
}
