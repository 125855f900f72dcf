//! The whole store as lines of JSON, which any server version can take back.

use std::io::{BufRead, Write};

use anyhow::{Context, Result, bail, ensure};
use async_nats::jetstream::stream::LastRawMessageErrorKind;
use base64::{Engine, prelude::BASE64_STANDARD};
use futures_util::{StreamExt, stream::iter};
use serde::{Deserialize, Serialize};
use steward_proto::{
    STORE_FORMAT_VERSION,
    subjects::{ACTIONS_STREAM, CALLS_STREAM, FACTS_STREAM, THREADS_STREAM, TIMERS_STREAM},
};

use super::Store;

/// The ledger is read last, so that it knows of every action that the other records name.
const STREAMS: [&str; 5] = [THREADS_STREAM, TIMERS_STREAM, CALLS_STREAM, FACTS_STREAM, ACTIONS_STREAM];
const AT_ONCE: usize = 64;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    StewardBackup(u32),
    /// A subject, and its protobuf in base64.
    Record(String, String),
    /// How many records there were. A file without it was cut off.
    End(usize),
}

impl Store {
    /// Gives the number of records.
    pub async fn back_up(&self, mut file: impl Write) -> Result<usize> {
        let (mut write, mut count) =
            (|line| anyhow::Ok(writeln!(file, "{}", serde_json::to_string(&line)?)?), 0);
        write(Line::StewardBackup(STORE_FORMAT_VERSION))?;
        for name in STREAMS {
            let Some(mut stream) = self.existing(name).await? else { continue };
            let (mut next, mut was_replaced) = (stream.cached_info().state.first_sequence.max(1), true);
            // A record that is gone may have been replaced meanwhile, by one past the end.
            while std::mem::take(&mut was_replaced) {
                let end = stream.info().await?.state.last_sequence + 1;
                let mut messages =
                    iter(next..end).map(|sequence| stream.get_raw_message(sequence)).buffered(AT_ONCE);
                while let Some(message) = messages.next().await {
                    match message {
                        Err(error) if error.kind() == LastRawMessageErrorKind::NoMessageFound => {
                            was_replaced = true
                        }
                        message => {
                            let message = message?;
                            write(Line::Record(
                                message.subject.to_string(),
                                BASE64_STANDARD.encode(message.payload),
                            ))?;
                            count += 1;
                        }
                    }
                }
                next = next.max(end);
            }
        }
        write(Line::End(count))?;
        file.flush()?;
        Ok(count)
    }

    /// Only into an empty store, and only once the whole file has been found sound.
    pub async fn restore<File: BufRead>(&self, open: impl Fn() -> Result<File>) -> Result<usize> {
        let count = records(open()?).try_fold(0, |count, record| record.map(|_| count + 1))?;
        for name in STREAMS {
            let held = self.existing(name).await?.map_or(0, |stream| stream.cached_info().state.messages);
            ensure!(held == 0, "this store is not empty; restore into a new folder, with --data");
        }
        self.prepare().await?;
        self.jetstream.get_or_create_stream(super::timers_stream(self.replicas)).await?;
        for record in records(open()?) {
            let (subject, payload) = record?;
            self.jetstream.publish(subject, payload.into()).await?.await?;
        }
        Ok(count)
    }
}

fn records(file: impl BufRead) -> impl Iterator<Item = Result<(String, Vec<u8>)>> {
    let lines = file.lines().map(|line| serde_json::from_str(line.ok()?.trim_start_matches('\u{feff}')).ok());
    let (mut lines, mut count) = (lines.enumerate(), 0);
    let mut next = move || loop {
        let (index, line) = lines.next().context("it is cut off; use another backup")?;
        let damaged = || format!("its line {} is damaged; use another backup", index + 1);
        match (index, line) {
            (0, Some(Line::StewardBackup(version))) => {
                ensure!(version <= STORE_FORMAT_VERSION, "a newer Steward wrote it; upgrade this one")
            }
            (0, _) => bail!("it is not a file from `steward backup`"),
            (_, Some(Line::Record(subject, payload))) if subject.starts_with("steward.v1.store.") => {
                count += 1;
                return Ok(Some((subject, BASE64_STANDARD.decode(payload).ok().with_context(damaged)?)));
            }
            (_, Some(Line::End(written))) if written == count => return Ok(None),
            _ => bail!(damaged()),
        }
    };
    std::iter::from_fn(move || next().transpose())
}
