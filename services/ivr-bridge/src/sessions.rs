//! The calls that a switch knows by an id, and comes back to: for the next turn, or after a failed transfer.

use std::{
    collections::HashMap,
    sync::{Arc, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use anyhow::Result;
use steward_proto::{SiteId, v1::call_record::Outcome};
use tokio::{sync::Mutex, time::sleep};

use crate::{Desk, call::Call};

/// A script need not say that its caller has hung up.
const FORGOTTEN_AFTER: Duration = Duration::from_secs(180);
const SWEEP_INTERVAL: Duration = Duration::from_secs(5);
/// Beyond this, the half that has been idle longest is ended.
const MAX_SESSIONS: usize = 10_000;

type Known = HashMap<SiteId, (Instant, Arc<Mutex<Call>>)>;

#[derive(Default)]
pub struct Sessions(std::sync::Mutex<Known>);

impl Sessions {
    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn find(&self, site: &SiteId) -> Option<Arc<Mutex<Call>>> {
        self.known().get(site).map(|(_, call)| call.clone())
    }

    pub fn open(&self, desk: &Arc<Desk>, site: SiteId, way: &str) -> Arc<Mutex<Call>> {
        let mut known = self.known();
        if known.len() >= MAX_SESSIONS {
            let mut times = Vec::from_iter(known.values().map(|(used, _)| *used));
            let median = *times.select_nth_unstable(MAX_SESSIONS / 2).1;
            forget(&mut known, |used| used <= median);
        }
        let new = |site: &SiteId| (Instant::now(), Arc::new(Mutex::new(Call::new(desk, site.clone(), way))));
        let (used, call) = known.entry(site).or_insert_with_key(new);
        *used = Instant::now();
        call.clone()
    }

    pub async fn expire(&self) -> Result<()> {
        loop {
            sleep(SWEEP_INTERVAL).await;
            forget(&mut self.known(), |used| used.elapsed() > FORGOTTEN_AFTER);
        }
    }
}

fn forget(known: &mut Known, is_old: impl Fn(Instant) -> bool) {
    known.retain(|_, (used, call)| match call.try_lock() {
        Ok(mut call) if is_old(*used) => {
            call.end(Outcome::CallerLeft);
            false
        }
        Ok(_) => true,
        Err(_) => {
            *used = Instant::now();
            true
        }
    });
}
