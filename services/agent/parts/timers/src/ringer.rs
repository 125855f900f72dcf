//! The shell around the schedule: it sleeps until something is due, and runs this replica's ringings.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use anyhow::Result;
use steward_kit::{bus::Bus, clock};
use steward_proto::{TurnId, subjects, v1::StoredTimers};
use tokio::{
    task::{AbortHandle, JoinSet},
    time::sleep,
};
use tracing::warn;

use crate::{delivery::Delivery, phrasebook::Phrasebooks, schedule, store::Store};

/// The clock may be set at any time, as on a board that has just booted, so no sleep is longer.
const LONGEST_SLEEP: Duration = Duration::from_secs(1);
const STORE_RETRY: Duration = Duration::from_millis(250);

pub async fn run(bus: &Bus, store: &Store, books: &Arc<Phrasebooks>) -> Result<()> {
    let me = TurnId::generate().to_string();
    let mut changes = bus.subscribe(subjects::timers_changed()).await?;
    let mut ringings = Ringings::new(Delivery::new(bus, books));
    let connections = || bus.client().statistics().connects.load(Ordering::Relaxed);
    let mut has_complained = false;
    loop {
        let connection = connections();
        let advanced = store.update(|stored| {
            schedule::advance(stored, &me, &ringings.finished, clock::now());
            stored.clone()
        });
        let stored = match advanced.await {
            Ok(stored) => stored,
            Err(error) => {
                // The bus logs its own outages.
                if bus.is_connected() && connection == connections() && !has_complained {
                    warn!("no timer rings until this passes: {error}");
                    has_complained = true;
                }
                sleep(STORE_RETRY).await;
                continue;
            }
        };
        has_complained = false;
        ringings.follow(&stored, &me);

        // The record is read again only for a cause. A change during an outage was missed, so that is one.
        let due_at = schedule::next_due(&stored, &me).unwrap_or(i64::MAX);
        while clock::now() < due_at && connection == connections() {
            let left = Duration::from_micros(due_at.saturating_sub(clock::now()).max(0).unsigned_abs());
            tokio::select! {
                () = sleep(left.min(LONGEST_SLEEP)) => {}
                _ = changes.next() => break,
                Some(ended) = ringings.tasks.join_next() => {
                    ringings.finished.extend(ended);
                    break;
                }
            }
        }
    }
}

/// The ringings of this replica, by their ids.
struct Ringings {
    delivery: Arc<Delivery>,
    tasks: JoinSet<String>,
    begun: HashMap<String, AbortHandle>,
    /// Those that the record still shows as unfinished.
    finished: HashSet<String>,
}

impl Ringings {
    fn new(delivery: Delivery) -> Self {
        Self {
            delivery: Arc::new(delivery),
            tasks: JoinSet::new(),
            begun: HashMap::new(),
            finished: HashSet::new(),
        }
    }

    /// Begins those that `me` has come to hold, and drops those that were silenced or taken over.
    fn follow(&mut self, stored: &StoredTimers, me: &str) {
        let held = || stored.ringings.iter().filter(|ringing| schedule::is_held_by(ringing, me));
        self.finished.clear();
        let lost = self.begun.extract_if(|id, _| held().all(|ringing| ringing.id != *id));
        lost.for_each(|(_, task)| task.abort());
        for ringing in held() {
            self.begun.entry(ringing.id.clone()).or_insert_with(|| {
                let (delivery, ringing) = (self.delivery.clone(), ringing.clone());
                self.tasks.spawn(async move {
                    if let Err(error) = delivery.deliver(&ringing).await {
                        warn!("gave up on the timer {}: {error:#}", ringing.id);
                    }
                    ringing.id
                })
            });
        }
    }
}
