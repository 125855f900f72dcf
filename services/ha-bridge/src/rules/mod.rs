//! The owner's rules: from a message, a state or a pin to an announcement, a question or a command.

mod firing;
mod trigger;

use std::{
    cell::RefCell,
    collections::HashMap,
    time::{Duration, Instant},
};

use anyhow::Result;
use firing::Firer;
use serde_json::Value;
use steward_kit::{config::rules::Rule, rooms::Rooms, service::Service, store::Store, text};
use steward_proto::{subjects, v1::RuleMarks};
use tokio::{
    sync::{Notify, watch},
    time::{sleep, timeout},
};
use tracing::warn;
use trigger::{Watch, plain};

use crate::home_log::HomeLog;

const RECALL_TIMEOUT: Duration = Duration::from_secs(3);
/// Between two writes of the marks, to spare an SD card.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

pub struct Rules {
    rules: Vec<Rule>,
    watches: RefCell<Vec<Watch>>,
    /// The rules that have had a line about a message that was not JSON.
    complained: RefCell<Vec<bool>>,
    firer: RefCell<Firer>,
    store: Store,
    unsaved: Notify,
}

/// It names what the rule waits for, so an edit to what it says keeps its marks.
fn key_of(rule: &Rule) -> String {
    serde_json::json!(rule.when).to_string()
}

fn field_of<'v>(value: &'v Value, path: &str) -> Option<&'v Value> {
    value
        .get(path)
        .or_else(|| path.split('.').try_fold(value, |inner, key| inner.get(key)))
        .filter(|it| !it.is_null())
}

impl Rules {
    /// With what held before a restart, so that a message which is only repeated afterwards fires nothing.
    pub async fn recall(service: &Service, rooms: &Rooms, log: watch::Receiver<HomeLog>) -> Self {
        let (rules, store) = (service.config.rules.clone(), Store::new(&service.bus, &service.config));
        let read = async {
            while !rules.is_empty() {
                match store.last(subjects::rule_marks()).await {
                    Ok(stored) => return stored.unwrap_or_default().1.marks,
                    Err(_) => sleep(RECALL_TIMEOUT / 30).await,
                }
            }
            Default::default()
        };
        let stored = timeout(RECALL_TIMEOUT, read).await.unwrap_or_default();
        let watch = |rule| {
            let mut watch = Watch::default();
            watch.marks = stored
                .get(&key_of(rule))
                .and_then(|json| serde_json::from_str(json).ok())
                .unwrap_or_default();
            watch
        };
        Self {
            watches: RefCell::new(rules.iter().map(watch).collect()),
            complained: RefCell::new(vec![false; rules.len()]),
            firer: RefCell::new(Firer::new(service, rooms, log)),
            unsaved: Notify::new(),
            rules,
            store,
        }
    }

    pub fn topics(&self) -> impl Iterator<Item = &String> {
        self.rules.iter().filter_map(|rule| rule.when.topic.as_ref())
    }

    fn observe(&self, index: usize, source: &str, value: &str, is_old: bool) {
        let (rule, watch) = (&self.rules[index], &mut self.watches.borrow_mut()[index]);
        let before = watch.marks.get(source).cloned();
        if watch.observe(rule, source, value, is_old, Instant::now()) {
            self.firer.borrow_mut().fire(index + 1, rule, value);
        }
        (rule.when.topic.is_some() && before.as_ref() != watch.marks.get(source))
            .then(|| self.unsaved.notify_one());
    }

    pub fn on_message(&self, topic: &str, payload: &[u8], is_retained: bool) {
        let is_for = |(_, rule): &(usize, &Rule)| {
            rule.when.topic.as_ref().is_some_and(|filter| rumqttc::matches(topic, filter))
        };
        for (index, rule) in self.rules.iter().enumerate().filter(is_for) {
            let value = match (&rule.when.field, serde_json::from_slice::<Value>(payload)) {
                _ if payload.is_empty() => None,
                (None, Ok(Value::String(text))) => Some(text),
                (None, _) => Some(String::from_utf8_lossy(payload).trim().to_owned()),
                (Some(path), Ok(json)) => field_of(&json, path).map(plain),
                (Some(_), Err(_)) => {
                    let is_first = !std::mem::replace(&mut self.complained.borrow_mut()[index], true);
                    is_first.then(|| {
                        warn!(
                            "rule {} ignores messages on {} that are not JSON",
                            index + 1,
                            text::one_line(topic)
                        )
                    });
                    None
                }
            };
            value.inspect(|value| self.observe(index, topic, value, is_retained));
        }
    }

    pub async fn run(&self, service: &Service, log: watch::Receiver<HomeLog>) -> Result<()> {
        if self.rules.is_empty() {
            return Ok(());
        }
        tokio::try_join!(self.follow_states(log), self.follow_pins(service), self.save()).map(drop)
    }

    async fn follow_states(&self, mut log: watch::Receiver<HomeLog>) -> Result<()> {
        let watched = Vec::from_iter(
            self.rules
                .iter()
                .enumerate()
                .filter_map(|(index, rule)| Some((index, rule, rule.when.entity.as_ref()?.to_lowercase()))),
        );
        let mut seen = HashMap::new();
        while !watched.is_empty() {
            let value_of = |log: &HomeLog, rule: &Rule, id: &str| {
                // Coming back from an outage is no change.
                let state = &log
                    .get(id)
                    .filter(|it| !["unavailable", "unknown"].contains(&it.state.value.as_str()))?
                    .state;
                rule.when
                    .field
                    .as_ref()
                    .map_or(Some(state.value.clone()), |name| state.attributes.get(name).map(plain))
            };
            let values = Vec::from_iter(
                watched.iter().map(|(_, rule, id)| value_of(&log.borrow_and_update(), rule, id)),
            );
            for ((index, _, id), value) in watched.iter().zip(values) {
                if let Some(value) = value.filter(|value| seen.get(index) != Some(value)) {
                    self.observe(*index, id, &value, seen.insert(*index, value.clone()).is_none());
                }
            }
            log.changed().await?;
        }
        Ok(())
    }

    async fn follow_pins(&self, service: &Service) -> Result<()> {
        let mut edges = service.bus.subscribe(subjects::pin_edge()).await?;
        loop {
            let edge = edges.next().await.message;
            let is_for = |(_, rule): &(usize, &Rule)| {
                rule.when.pin.as_ref().is_some_and(|pin| pin.eq_ignore_ascii_case(&edge.pin))
            };
            for (index, _) in self.rules.iter().enumerate().filter(is_for) {
                self.observe(index, &edge.pin, if edge.on { "on" } else { "off" }, false);
            }
        }
    }

    async fn save(&self) -> Result<()> {
        loop {
            self.unsaved.notified().await;
            let entry = |(rule, watch): (&Rule, &Watch)| {
                rule.when.topic.as_ref().map(|_| (key_of(rule), serde_json::json!(watch.marks).to_string()))
            };
            let marks = self.rules.iter().zip(self.watches.borrow().iter()).filter_map(entry).collect();
            let write = async {
                let (sequence, _) = self.store.last(subjects::rule_marks()).await?.unwrap_or_default();
                self.store
                    .append(subjects::rule_marks(), sequence, RuleMarks { marks, ..RuleMarks::default() })
                    .await
            };
            if !matches!(write.await, Ok(Some(_))) {
                self.unsaved.notify_one();
            }
            sleep(SAVE_INTERVAL).await;
        }
    }
}
