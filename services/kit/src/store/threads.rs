//! Threads, as chains of checkpoints that are read from the newest back.

use std::collections::BTreeMap;

use anyhow::{Result, bail, ensure};
use steward_proto::{
    ThreadName, subjects,
    v1::{Checkpoint, OwnerEdit, ThreadState, checkpoint::Step},
};

use super::{ATTEMPTS, Store, Stored, decoded};
use crate::clock;

pub const NO_SUCH_THREAD: &str = "there is no such thread; see `steward threads list`";
const MAX_STATE_BYTES: usize = 16 << 10;

/// A thread's values, as JSON by name.
pub type Values = BTreeMap<String, String>;

/// Where a thread ends. The default is before its first checkpoint.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Head {
    pub sequence: u64,
    pub number: u64,
}

/// `values` with `changes`, in which `null` removes a name.
pub fn changed(values: &Values, changes: &Values) -> Result<Values> {
    let mut values = values.clone();
    for (name, json) in changes {
        ensure!(!name.is_empty(), "a value needs a name");
        match serde_json::from_str(json) {
            Ok(serde_json::Value::Null) => values.remove(name),
            Ok(value) => values.insert(name.clone(), value.to_string()),
            Err(error) => bail!("the value of {name:?} is not JSON ({error})"),
        };
    }
    let bytes: usize = values.iter().map(|(name, json)| name.len() + json.len()).sum();
    ensure!(
        bytes <= MAX_STATE_BYTES,
        "a thread's values are limited to {MAX_STATE_BYTES} bytes; remove some"
    );
    Ok(values)
}

impl Store {
    /// The thread's last checkpoints, oldest first: back to the one that is `far_enough`, or else all.
    pub async fn checkpoints(
        &self,
        thread: &ThreadName,
        mut far_enough: impl FnMut(&Stored<Checkpoint>) -> bool,
    ) -> Result<Vec<Stored<Checkpoint>>> {
        let subject = subjects::checkpoint().id(thread).name();
        let (mut found, mut next) = (Vec::new(), self.last_on::<Checkpoint>(&subject).await?);
        while let Some(stored) = next.take() {
            let (sequence, previous) = (stored.0, stored.1.previous);
            if !far_enough(&stored) && (1..sequence).contains(&previous) {
                next = decoded(self.stream::<Checkpoint>().await?.get_raw_message(previous).await)?;
            }
            found.push(stored);
        }
        found.reverse();
        Ok(found)
    }

    /// All of a thread that exists.
    pub async fn whole(&self, thread: &ThreadName) -> Result<Vec<Checkpoint>> {
        let checkpoints = self.checkpoints(thread, |_| false).await?;
        ensure!(!checkpoints.is_empty(), "{thread}: {NO_SUCH_THREAD}");
        Ok(checkpoints.into_iter().map(|(_, checkpoint)| checkpoint).collect())
    }

    /// Gives `checkpoint` its place after `head`. `None` if the thread no longer ends there.
    pub async fn extend(
        &self,
        thread: &ThreadName,
        head: Head,
        checkpoint: Checkpoint,
    ) -> Result<Option<Head>> {
        let number = head.number + 1;
        let checkpoint = Checkpoint { number, previous: head.sequence, ..checkpoint };
        let sequence = self.append(subjects::checkpoint().id(thread), head.sequence, checkpoint).await?;
        Ok(sequence.map(|sequence| Head { sequence, number }))
    }

    /// Changes the thread's values as its owner, and returns them all. It starts the thread if need be.
    pub async fn edit(&self, thread: &ThreadName, changes: &Values, edit: OwnerEdit) -> Result<Values> {
        for _ in 0..ATTEMPTS {
            let recent = self.checkpoints(thread, |(_, checkpoint)| checkpoint.state.is_some()).await?;
            let head =
                recent.last().map(|(sequence, last)| Head { sequence: *sequence, number: last.number });
            let state = recent.into_iter().find_map(|(_, checkpoint)| checkpoint.state).unwrap_or_default();
            let values = changed(&state.values, changes)?;
            let checkpoint = Checkpoint {
                at: clock::now(),
                state: Some(ThreadState { values: values.clone() }),
                step: Some(Step::Edit(edit.clone())),
                ..Checkpoint::default()
            };
            if self.extend(thread, head.unwrap_or_default(), checkpoint).await?.is_some() {
                return Ok(values);
            }
        }
        bail!("something else keeps writing to the thread; try again")
    }

    /// Every thread with its last checkpoint, the one that changed longest ago first.
    pub async fn threads(&self) -> Result<Vec<(ThreadName, Checkpoint)>> {
        let named = |(subject, (_, last)): (String, _)| {
            Some((ThreadName::from_token(subject.rsplit('.').next()?)?, last))
        };
        Ok(self.last_of_each(subjects::checkpoint()).await?.into_iter().filter_map(named).collect())
    }

    /// Removes the thread with its reviews and its part of the ledger. Says whether there was one.
    pub async fn delete(&self, thread: &ThreadName) -> Result<bool> {
        self.purge(subjects::review().within(thread)).await?;
        self.purge(subjects::stored_action().within(thread)).await?;
        Ok(self.purge(subjects::checkpoint().id(thread)).await? > 0)
    }
}
