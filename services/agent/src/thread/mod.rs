//! A thread as the agent holds it: its recent part in memory, and every step written before the next is taken.

mod history;
mod window;

use anyhow::{Result, bail};
pub use history::{Exchange, History, MESSAGE_OVERHEAD, shorten};
use steward_kit::{
    clock,
    store::{self, ATTEMPTS, Head, Store, Values},
};
use steward_proto::{
    ThreadName,
    v1::{
        CallResult, Checkpoint, Ending, ThreadState, TurnRecord, checkpoint::Step, tool_result::Outcome,
        turn_record::End,
    },
};
use tracing::warn;
pub use window::Window;

use crate::keypad::Keyed;

const CUT_OFF: &str = "Steward stopped during this call, so it may or may not have taken effect. \
    Check the state, and do not repeat it unless the user asks.";

#[derive(Debug, thiserror::Error)]
#[error("another request has taken over this thread")]
pub struct Superseded;

#[derive(Clone)]
pub struct Thread {
    pub name: ThreadName,
    pub history: History,
    pub keyed: Keyed,
    store: Store,
    head: Head,
    turns: usize,
}

impl Thread {
    /// It keeps `turns` finished turns in memory.
    pub fn new(name: ThreadName, store: Store, turns: usize) -> Self {
        Self {
            name,
            history: History::default(),
            keyed: Keyed::default(),
            store,
            head: Head::default(),
            turns,
        }
    }

    /// Reads what others have written. Says whether that was more than the owner's edits.
    pub async fn catch_up(&mut self) -> Result<bool> {
        let (known, mut requests) = (self.head.sequence, 0);
        let far_enough = |(sequence, checkpoint): &(u64, Checkpoint)| {
            requests += usize::from(matches!(checkpoint.step, Some(Step::Request(_))));
            *sequence == known || checkpoint.previous == known || requests > self.turns
        };
        let mut news = self.store.checkpoints(&self.name, far_enough).await?;
        let goes_on =
            news.first().is_some_and(|(sequence, first)| [*sequence, first.previous].contains(&known));
        if goes_on {
            news.retain(|(sequence, _)| *sequence != known);
        } else {
            (self.history, self.head) = Default::default();
        }
        let only_edits = news.iter().all(|(_, checkpoint)| matches!(checkpoint.step, Some(Step::Edit(_))));
        for (sequence, checkpoint) in news {
            self.head = Head { sequence, number: checkpoint.number };
            self.history.apply(checkpoint, self.turns);
        }
        Ok(!(goes_on && only_edits))
    }

    /// An up-to-date copy, on which a turn can be tried.
    pub async fn draft(&mut self) -> Result<Self> {
        self.catch_up().await?;
        Ok(self.clone())
    }

    /// Ends a turn that a crash left open, so that each of its calls has a result. Nothing is run again.
    pub async fn close_unfinished(&mut self) -> Result<()> {
        let Some(open) = self.history.unfinished() else { return Ok(()) };
        let record = TurnRecord {
            thread: self.name.to_string(),
            transcript: open.request.clone(),
            end: End::Interrupted.into(),
            ..TurnRecord::default()
        };
        for call in open.open_calls() {
            let (outcome, content) = (Outcome::Unknown.into(), CUT_OFF.into());
            self.write(Step::Result(CallResult {
                call_id: call.id,
                outcome,
                content,
                ..CallResult::default()
            }))
            .await?;
        }
        self.write(Step::Ending(Ending { record: Some(record), ..Ending::default() })).await
    }

    pub async fn write(&mut self, step: Step) -> Result<()> {
        self.write_with(step, &Values::new()).await
    }

    /// Writes `step` together with `changes` to the thread's values.
    pub async fn write_with(&mut self, step: Step, changes: &Values) -> Result<()> {
        for _ in 0..ATTEMPTS {
            let state = (!changes.is_empty() || matches!(step, Step::Request(_))).then(|| {
                let values = store::changed(&self.history.values, changes)
                    .inspect_err(|error| warn!("a tool's values were not set: {error:#}"));
                ThreadState { values: values.unwrap_or_else(|_| self.history.values.clone()) }
            });
            let checkpoint =
                Checkpoint { at: clock::now(), state, step: Some(step.clone()), ..Checkpoint::default() };
            let mut stored = Checkpoint { step: Some(self.keyed.masked(step.clone())), ..checkpoint.clone() };
            self.keyed.mask_values(stored.state.iter_mut().flat_map(|state| state.values.values_mut()));
            if let Some(head) = self.store.extend(&self.name, self.head, stored).await? {
                self.head = head;
                self.history.apply(checkpoint, self.turns);
                return Ok(());
            }
            if self.catch_up().await? {
                break;
            }
        }
        bail!(Superseded)
    }
}
