//! What must last, in JetStream. Every append names the record that it follows, so two writers cannot both win.

mod backup;
mod fork;
mod recent;
mod reviews;
mod threads;
pub mod view;

use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use async_nats::jetstream::{
    self, Context, ErrorCode,
    context::{GetStreamErrorKind, PublishError, PublishErrorKind},
    message::{PublishMessage, StreamMessage},
    stream::{self, LastRawMessageError, LastRawMessageErrorKind, Republish, Stream},
};
pub use fork::Fork;
use futures_util::TryStreamExt;
pub use recent::Page;
use steward_proto::{
    Payload, STORE_FORMAT_VERSION, permissions,
    subjects::{self, ACTIONS_STREAM, CALLS_STREAM, FACTS_STREAM, Subject, THREADS_STREAM, TIMERS_STREAM},
    v1::{CallRecord, Checkpoint, Facts, Review, RoomThread, RuleMarks, StoredAction, StoredTimers},
};
pub use threads::{Head, NO_SUCH_THREAD, Values, changed};

use crate::{
    bus::Bus,
    config::{Config, Nats},
};

const TIMEOUT: Duration = Duration::from_secs(5);
const DAY: Duration = Duration::from_secs(86_400);
/// How often a writer that loses to another reads again and retries.
pub const ATTEMPTS: usize = 8;

pub trait Record: Payload {
    const STREAM: &str;

    fn format_version(&mut self) -> &mut u32;
}

macro_rules! records {
    ($($message:ty: $stream:expr),*) => {
        $(impl Record for $message {
            const STREAM: &str = $stream;

            fn format_version(&mut self) -> &mut u32 {
                &mut self.format_version
            }
        })*
    };
}

records!(Checkpoint: THREADS_STREAM, Review: THREADS_STREAM, RoomThread: THREADS_STREAM);
records!(StoredAction: ACTIONS_STREAM, Facts: FACTS_STREAM, RuleMarks: FACTS_STREAM);
records!(CallRecord: CALLS_STREAM, StoredTimers: TIMERS_STREAM);

/// The server itself tells the replicas of each change, so they hear of a write whose writer died at once.
pub fn timers_stream(num_replicas: usize) -> stream::Config {
    let (source, destination) = (subjects::stored_timers().name(), subjects::timers_changed().name());
    stream::Config {
        name: TIMERS_STREAM.into(),
        subjects: vec![source.clone()],
        max_messages_per_subject: 1,
        num_replicas,
        republish: Some(Republish { source, destination, headers_only: false }),
        ..Default::default()
    }
}

/// A record with its sequence number in the stream.
pub type Stored<R> = (u64, R);

#[derive(Clone)]
pub struct Store {
    bus: Bus,
    jetstream: Context,
    keep: Duration,
    replicas: usize,
    makes_streams: bool,
}

impl Store {
    pub fn new(bus: &Bus, config: &Config) -> Self {
        let mut jetstream = jetstream::new(bus.client().clone());
        jetstream.set_timeout(TIMEOUT);
        let Nats { user, replicas, .. } = &config.nats;
        let makes_streams = user == "agent" || !permissions::SERVICES.contains(&user.as_str());
        let keep = DAY * config.agent.history_days as u32;
        Self { bus: bus.clone(), jetstream, keep, replicas: *replicas, makes_streams }
    }

    /// Creates the streams, or brings their subjects and retention up to date.
    pub async fn prepare(&self) -> Result<()> {
        let threads =
            [subjects::checkpoint().name(), subjects::review().name(), subjects::room_thread().name()];
        for (name, subjects, max_age, max_messages_per_subject) in [
            (THREADS_STREAM, threads.into(), self.keep, -1),
            (ACTIONS_STREAM, vec![subjects::stored_action().name()], self.keep, -1),
            (CALLS_STREAM, vec![subjects::stored_call().name()], self.keep, 1),
            (FACTS_STREAM, vec![subjects::facts().name(), subjects::rule_marks().name()], Duration::ZERO, 1),
        ] {
            let config = stream::Config {
                name: name.into(),
                subjects: Vec::clone(&subjects),
                max_age,
                max_messages_per_subject,
                num_replicas: self.replicas,
                ..Default::default()
            };
            let existing = self.jetstream.get_or_create_stream(config).await?.cached_info().config.clone();
            if existing.max_age != max_age || existing.subjects != subjects {
                let duplicate_window = if max_age.is_zero() {
                    existing.duplicate_window
                } else {
                    existing.duplicate_window.min(max_age)
                };
                self.jetstream
                    .update_stream(stream::Config { max_age, duplicate_window, subjects, ..existing })
                    .await?;
            }
        }
        Ok(())
    }

    async fn existing(&self, name: &str) -> Result<Option<Stream>> {
        match self.jetstream.get_stream(name).await {
            Err(error) if matches!(error.kind(), GetStreamErrorKind::JetStream(cause) if cause.error_code() == ErrorCode::STREAM_NOT_FOUND) => {
                Ok(None)
            }
            stream => Ok(Some(stream?)),
        }
    }

    pub async fn last<R: Record>(&self, subject: Subject<R>) -> Result<Option<Stored<R>>> {
        self.last_on(&subject.name()).await
    }

    async fn last_on<R: Record>(&self, subject: &str) -> Result<Option<Stored<R>>> {
        decoded(self.stream::<R>().await?.get_last_raw_message_by_subject(subject).await)
    }

    /// The last record of each subject that `subjects` matches, oldest first.
    async fn last_of_each<R: Record>(&self, subjects: Subject<R>) -> Result<Vec<(String, Stored<R>)>> {
        let mut listed = self.stream::<R>().await?.info_with_subjects(subjects.name()).await?;
        let mut records = Vec::new();
        while let Some((subject, _)) = listed.try_next().await? {
            records.extend(self.last_on(&subject).await?.map(|record| (subject, record)));
        }
        records.sort_by_key(|(_, (sequence, _))| *sequence);
        Ok(records)
    }

    /// The new sequence number, or `None` if the subject's last is not `follows`. 0 follows nothing.
    pub async fn append<R: Record>(
        &self,
        subject: Subject<R>,
        follows: u64,
        record: R,
    ) -> Result<Option<u64>> {
        self.write(subject, PublishMessage::build().expected_last_subject_sequence(follows), record).await
    }

    /// For a record that has one writer.
    pub async fn replace<R: Record>(&self, subject: Subject<R>, record: R) -> Result<()> {
        self.write(subject, PublishMessage::build(), record).await.map(drop)
    }

    async fn write<R: Record>(
        &self,
        subject: Subject<R>,
        message: PublishMessage,
        mut record: R,
    ) -> Result<Option<u64>> {
        ensure!(self.bus.is_connected(), "the bus is down");
        *record.format_version() = STORE_FORMAT_VERSION;
        let message = message.payload(record.encode_to_vec().into());
        let subject = subject.name();
        let publish = async || {
            Ok::<_, PublishError>(
                self.jetstream.send_publish(subject.clone(), message.clone()).await?.await?.sequence,
            )
        };
        let mut outcome = publish().await;
        // A server that came back with an empty disk has no streams.
        if self.makes_streams
            && outcome.as_ref().is_err_and(|error| error.kind() == PublishErrorKind::StreamNotFound)
        {
            self.prepare().await?;
            outcome = publish().await;
        }
        match outcome {
            Err(error) if error.kind() == PublishErrorKind::WrongLastSequence => Ok(None),
            Err(error) if error.to_string().contains("no space left") => {
                bail!("the disk of the data folder is full; free some space, and restart Steward")
            }
            outcome => outcome.map(Some).context("JetStream did not store it"),
        }
    }

    async fn purge<R: Record>(&self, subjects: Subject<R>) -> Result<u64> {
        Ok(self.stream::<R>().await?.purge().filter(subjects.name()).await?.purged)
    }

    async fn stream<R: Record>(&self) -> Result<stream::Stream<()>> {
        ensure!(self.bus.is_connected(), "the bus is down");
        Ok(self.jetstream.get_stream_no_info(R::STREAM).await?)
    }
}

fn decoded<R: Record>(message: Result<StreamMessage, LastRawMessageError>) -> Result<Option<Stored<R>>> {
    let message = match message {
        Ok(message) => message,
        Err(error) => match error.kind() {
            LastRawMessageErrorKind::NoMessageFound => return Ok(None),
            LastRawMessageErrorKind::JetStream(cause)
                if cause.error_code() == ErrorCode::STREAM_NOT_FOUND =>
            {
                return Ok(None);
            }
            _ => return Err(error).context("JetStream did not answer"),
        },
    };
    let mut record = R::decode(message.payload).context("a stored record is damaged")?;
    ensure!(*record.format_version() <= STORE_FORMAT_VERSION, "a newer Steward wrote this; upgrade this one");
    Ok(Some((message.sequence, record)))
}
