//! The one record of all timers, in JetStream. Each write names the record that it replaces.

use std::{fmt, time::Duration};

use anyhow::{Result, anyhow, ensure};
use async_nats::jetstream::{
    self, Context, context::PublishErrorKind, message::PublishMessage, stream::LastRawMessageErrorKind,
};
use prost::Message;
use steward_kit::{bus::Bus, store::timers_stream};
use steward_proto::{
    STORE_FORMAT_VERSION,
    subjects::{self, TIMERS_STREAM},
    v1::StoredTimers,
};
use tokio::sync::Mutex;

const TIMEOUT: Duration = Duration::from_secs(2);
/// A replica loses an attempt only when another has won one.
const ATTEMPTS: usize = 256;

#[derive(Debug)]
pub enum StoreError {
    Unchanged(anyhow::Error),
    MaybeChanged(anyhow::Error),
}

impl fmt::Display for StoreError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unchanged(cause) => write!(formatter, "cannot reach the timers: {cause}"),
            Self::MaybeChanged(cause) => write!(formatter, "JetStream did not confirm the timers: {cause}"),
        }
    }
}

impl std::error::Error for StoreError {}

pub struct Store {
    bus: Bus,
    jetstream: Context,
    replicas: usize,
    /// Keeps this process from racing with itself.
    writing: Mutex<()>,
}

impl Store {
    pub fn new(bus: &Bus, replicas: usize) -> Self {
        let mut jetstream = jetstream::new(bus.client().clone());
        jetstream.set_timeout(TIMEOUT);
        Self { bus: bus.clone(), jetstream, replicas, writing: Mutex::default() }
    }

    /// Has `change` work on the latest record, again if another replica writes first. No change is no write.
    pub async fn update<T>(&self, change: impl Fn(&mut StoredTimers) -> T) -> Result<T, StoreError> {
        let _writing = self.writing.lock().await;
        for _ in 0..ATTEMPTS {
            let (sequence, before) = self.read().await.map_err(StoreError::Unchanged)?;
            let mut after = before.clone();
            let outcome = change(&mut after);
            if after == before || self.write(sequence, after).await.map_err(StoreError::MaybeChanged)? {
                return Ok(outcome);
            }
        }
        Err(StoreError::Unchanged(anyhow!("something else keeps writing them")))
    }

    async fn read(&self) -> Result<(u64, StoredTimers)> {
        ensure!(self.bus.is_connected(), "the bus is down");
        let stream = self.jetstream.get_stream_no_info(TIMERS_STREAM).await?;
        let subject = subjects::stored_timers().name();
        let mut last = stream.get_last_raw_message_by_subject(&subject).await;
        // A new server has no stream, nor has one that came back with an empty disk.
        if last.as_ref().is_err_and(|error| matches!(error.kind(), LastRawMessageErrorKind::JetStream(_))) {
            self.jetstream.get_or_create_stream(timers_stream(self.replicas)).await?;
            last = stream.get_last_raw_message_by_subject(&subject).await;
        }
        let (sequence, stored) = match last {
            Err(error) if error.kind() == LastRawMessageErrorKind::NoMessageFound => {
                return Ok(Default::default());
            }
            Err(error) => return Err(error.into()),
            Ok(message) => (message.sequence, StoredTimers::decode(message.payload)?),
        };
        ensure!(
            stored.format_version <= STORE_FORMAT_VERSION,
            "a newer Steward stored them; upgrade this one"
        );
        Ok((sequence, stored))
    }

    /// False if the last record is no longer `follows`.
    async fn write(&self, follows: u64, stored: StoredTimers) -> Result<bool> {
        let record = StoredTimers { format_version: STORE_FORMAT_VERSION, ..stored };
        let message = PublishMessage::build()
            .payload(record.encode_to_vec().into())
            .expected_last_subject_sequence(follows);
        match self.jetstream.send_publish(subjects::stored_timers().name(), message).await?.await {
            Ok(_) => Ok(true),
            Err(error) if error.kind() == PublishErrorKind::WrongLastSequence => Ok(false),
            Err(error) => Err(error.into()),
        }
    }
}
