//! Storing and publishing the calls' records, and delivering messages. No call waits for any of it.

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use anyhow::{Result, anyhow, ensure};
use crc::{CRC_32_ISO_HDLC, Crc};
use futures_util::{StreamExt, stream};
use steward_kit::{
    bus::Bus,
    clock,
    config::{Config, Secret},
    output,
    store::Store,
    web,
};
use steward_proto::{
    subjects,
    v1::{CallRecord, call_record::Outcome},
};
use tokio::{
    sync::Notify,
    time::{Instant, sleep, timeout},
};
use tracing::warn;

/// A call that goes on is stored this often at most, which spares the disk.
const STORE_INTERVAL: Duration = Duration::from_secs(1);
const MAX_WAITING: usize = 20_000;
const AT_ONCE: usize = 32;
const WEBHOOK_TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_RETRY: Duration = Duration::from_secs(300);
/// After a restart, messages are looked for among this many calls.
const RECALLED: usize = 1_000;

#[derive(Default)]
struct Waiting {
    to_store: HashMap<String, CallRecord>,
    to_publish: Vec<CallRecord>,
    to_deliver: BTreeMap<String, CallRecord>,
}

pub struct Records {
    waiting: Mutex<Waiting>,
    urgent: Notify,
    has_message: Notify,
    has_webhook: bool,
}

fn is_undelivered(record: &CallRecord) -> bool {
    record.message.as_ref().is_some_and(|message| !message.delivered)
}

impl Records {
    pub fn new(config: &Config) -> Self {
        let (waiting, urgent, has_message) = Default::default();
        Self { waiting, urgent, has_message, has_webhook: config.ivr.webhook.is_some() }
    }

    fn waiting(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn keep(&self, record: &CallRecord, at_once: bool) {
        let mut waiting = self.waiting();
        if waiting.to_store.len() < MAX_WAITING || record.message.is_some() {
            waiting.to_store.insert(record.id.clone(), record.clone());
        }
        at_once.then(|| self.urgent.notify_one());
    }

    /// A message goes to the webhook with the first record that is published after it.
    pub fn publish(&self, record: &CallRecord) {
        let mut waiting = self.waiting();
        if waiting.to_publish.len() < MAX_WAITING {
            waiting.to_publish.push(record.clone());
        }
        if self.has_webhook
            && is_undelivered(record)
            && record.outcome() != Outcome::Ongoing
            && waiting.to_deliver.len() < MAX_WAITING
        {
            waiting.to_deliver.insert(record.id.clone(), record.clone());
            self.has_message.notify_one();
        }
        self.urgent.notify_one();
    }

    pub async fn run(&self, bus: &Bus, config: &Config) -> Result<()> {
        let store = Store::new(bus, config);
        let deliver = async {
            let Some(url) = &config.ivr.webhook else { return Ok(()) };
            tokio::try_join!(self.recall(&store, config), self.deliver(url)).map(drop)
        };
        tokio::try_join!(self.store(bus, &store), deliver).map(drop)
    }

    async fn store(&self, bus: &Bus, store: &Store) -> Result<()> {
        let mut has_failed = false;
        loop {
            drop(timeout(STORE_INTERVAL, self.urgent.notified()).await);
            let to_store = std::mem::take(&mut self.waiting().to_store);
            let write = |record: CallRecord| async move {
                store
                    .replace(subjects::stored_call().id(&record.id), record.clone())
                    .await
                    .err()
                    .map(|error| (record, error))
            };
            let written: Vec<_> =
                stream::iter(to_store.into_values().map(write)).buffer_unordered(AT_ONCE).collect().await;
            let failures = Vec::from_iter(written.into_iter().flatten());
            if let Some((_, error)) = failures.first().filter(|_| !has_failed) {
                warn!("the calls' records wait in memory, since they cannot be stored: {error:#}");
            }
            has_failed = !failures.is_empty();
            for (record, _) in failures {
                self.waiting().to_store.entry(record.id.clone()).or_insert(record);
            }
            if bus.is_connected() {
                let to_publish = std::mem::take(&mut self.waiting().to_publish);
                for record in to_publish {
                    bus.publish(subjects::call(), record).await;
                }
            }
        }
    }

    /// Takes up the messages that an earlier process did not deliver.
    async fn recall(&self, store: &Store, config: &Config) -> Result<()> {
        let page = loop {
            match store.recent(subjects::stored_call(), None, RECALLED, |_, call| Some(call)).await {
                Ok(page) => break page,
                Err(_) => sleep(STORE_INTERVAL).await,
            }
        };
        let (cut_off, ended): (Vec<_>, _) =
            page.items.into_iter().filter(is_undelivered).partition(|it| it.outcome() == Outcome::Ongoing);
        let queue = |record: CallRecord| {
            self.waiting().to_deliver.entry(record.id.clone()).or_insert(record);
            self.has_message.notify_one();
        };
        ended.into_iter().for_each(queue);
        // Another replica may still be in these calls, but not beyond their longest.
        for record in cut_off.into_iter().rev() {
            let taken = Duration::from_micros((clock::now() - record.began_at).max(0) as u64);
            sleep(Duration::from_secs_f32(config.ivr.max_call_s).saturating_sub(taken)).await;
            let now = store.last(subjects::stored_call().id(&record.id)).await.ok().flatten();
            Some(now.map_or(record, |(_, now)| now)).into_iter().filter(is_undelivered).for_each(queue);
        }
        Ok(())
    }

    async fn deliver(&self, url: &Secret) -> Result<()> {
        let client = reqwest::Client::builder()
            .timeout(WEBHOOK_TIMEOUT)
            .redirect(reqwest::redirect::Policy::none())
            .build()?;
        let (mut pause, mut retry_at) = (STORE_INTERVAL, None::<Instant>);
        loop {
            drop(
                timeout(
                    retry_at.take().map_or(Duration::MAX, |at| at - Instant::now()),
                    self.has_message.notified(),
                )
                .await,
            );
            let all = self.waiting().to_deliver.clone();
            for (id, mut record) in all {
                match post(&client, url, &record).await {
                    // The call has gone on meanwhile, and its newer record is next.
                    Ok(()) if self.waiting().to_deliver.get(&id) != Some(&record) => {}
                    Ok(()) => {
                        self.waiting().to_deliver.remove(&id);
                        record.message.iter_mut().for_each(|message| message.delivered = true);
                        self.keep(&record, true);
                    }
                    Err(error) => {
                        if retry_at.replace(Instant::now() + pause).is_none() && pause == STORE_INTERVAL {
                            warn!(
                                "`ivr.webhook` did not take a message ({error}); it is kept, and tried again"
                            );
                        }
                    }
                }
            }
            pause = if retry_at.is_some() { LONGEST_RETRY.min(2 * pause) } else { STORE_INTERVAL };
        }
    }
}

/// A call whose transfer fails may leave a second message.
fn delivery_key(record: &CallRecord) -> String {
    let message = record.message.clone().unwrap_or_default();
    let words = format!("{} {}", message.text, message.number);
    format!("{}-{:08x}", record.id, Crc::<u32>::new(&CRC_32_ISO_HDLC).checksum(words.as_bytes()))
}

async fn post(client: &reqwest::Client, url: &Secret, record: &CallRecord) -> Result<()> {
    let request = client
        .post(url.reveal())
        .header("Idempotency-Key", delivery_key(record))
        .json(&output::call_record_json(record));
    let status = request.send().await.map_err(|error| anyhow!(web::root_cause(error)))?.status();
    ensure!(status.is_success(), "it answers {status}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeat_has_the_same_key_and_a_second_message_another() {
        let key = |text: &str, ended_at| {
            let mut record = CallRecord { id: "call".into(), ended_at, ..CallRecord::default() };
            record.message.get_or_insert_default().text = text.into();
            delivery_key(&record)
        };
        assert_eq!(key("Ring me.", 1), key("Ring me.", 2));
        assert_ne!(key("Ring me.", 1), key("Do not.", 1));
    }
}
