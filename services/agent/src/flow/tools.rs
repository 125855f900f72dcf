//! Running a message's calls side by side. However it ends, each call gets exactly one result.

use std::{collections::HashSet, time::Duration};

use anyhow::Result;
use futures_util::{
    FutureExt, StreamExt,
    future::{BoxFuture, Shared, join_all},
    stream::FuturesUnordered,
};
use steward_kit::tools;
use steward_proto::v1::{
    ActionResult, Call, CallResult, CallTool, ToolResult, action_result::Outcome, checkpoint::Step,
    tool_result, turn_record::Route,
};
use tokio::time::{Instant, sleep_until};
use tracing::Instrument;

use super::{
    Exit, Work,
    jobs::{Finished, Runner},
    plan::{HOME, Job, Planned},
};
use crate::{actions, observe, profile::CALL};

/// A tool that takes longer than this gets a "one moment".
const SLOW: Duration = Duration::from_millis(900);
/// After an interruption, for actions that are about to report.
const LAST_CHANCE: Duration = Duration::from_millis(300);
const MAX_IMAGES: usize = 4;
const NOT_RUN: &str = "It was not run: the turn was over.";

type Running = Shared<BoxFuture<'static, Finished>>;

impl Work<'_> {
    pub(super) async fn run_calls(&mut self) -> Result<Exit> {
        let planned = std::mem::take(&mut self.notes.planned);
        self.notes.outputs = vec![ToolResult::default(); planned.len()];
        let call = |it: &Planned| Call {
            name: it.call.name.clone(),
            arguments_json: it.call.arguments_json.clone(),
        };
        self.record.calls.extend(planned.iter().map(call));
        let mut open = HashSet::<usize>::from_iter(0..planned.len());
        if !self.is_interrupted() && Instant::now() < self.deadline {
            for (index, result) in self.open_reviews(&planned).await? {
                open.remove(&index);
                self.record_result(&planned[index], result, &ToolResult::default()).await?;
            }
            self.note_inverses(&planned).await;
            self.run_open(&planned, &mut open).await?;
        }
        for index in (0..planned.len()).filter(|index| open.contains(index)) {
            self.finish_call(&planned, index, (Vec::new(), tools::failed(NOT_RUN))).await?;
        }
        if planned.iter().any(|planned| planned.group == HOME) {
            self.record.simulated = self.mind.known().await.home.simulated;
        }
        Ok(match self.record.route() {
            _ if self.notes.waiting.is_some() => Exit::Waiting,
            // ivr-bridge says the last words.
            Route::Model if planned.iter().any(|planned| planned.group == CALL) => Exit::Results,
            Route::Model => Exit::ForModel,
            _ if !self.notes.images.is_empty() => Exit::ForModel,
            _ => Exit::Results,
        })
    }

    /// Leaves nothing in `open`.
    async fn run_open(&mut self, planned: &[Planned], open: &mut HashSet<usize>) -> Result<()> {
        let started = self.start(planned, open).await?;
        let mut running = FuturesUnordered::from_iter(
            started.into_iter().map(|(index, job)| job.map(move |it| (index, it))),
        );
        let (mut filler_at, mut gives_up_at) = (Some(Instant::now() + SLOW), None);
        while !open.is_empty() {
            tokio::select! {
                biased;
                Some((index, finished)) = running.next() => {
                    open.remove(&index);
                    self.finish_call(planned, index, finished).await?;
                }
                () = sleep_until(gives_up_at.unwrap_or(self.deadline)) => break,
                Err(_) = self.wanted.changed(), if gives_up_at.is_none() => {
                    (filler_at, gives_up_at) = (None, Some(Instant::now() + LAST_CHANCE));
                }
                () = sleep_until(filler_at.unwrap_or(self.deadline)), if filler_at.is_some() => {
                    filler_at = None;
                    self.mouth.fill(&self.lines().one_moment).await;
                }
            }
        }
        let cause =
            if gives_up_at.is_some() { "the user interrupted it" } else { "the turn ran out of time" };
        for index in (0..planned.len()).filter(|index| open.remove(index)) {
            let unconfirmed = |action| actions::ended(action, Outcome::Unknown, cause);
            let finished = if planned[index].acts {
                let output =
                    tools::unknown(format_args!("It may have taken effect: {cause}. Do not repeat it."));
                (planned[index].actions().iter().map(unconfirmed).collect(), output)
            } else {
                (Vec::new(), tools::failed(cause))
            };
            self.finish_call(planned, index, finished).await?;
        }
        Ok(())
    }

    /// A call waits only for earlier ones that touch the same thing. An answer's tokens run in their order.
    async fn start(&self, planned: &[Planned], open: &HashSet<usize>) -> Result<Vec<(usize, Running)>> {
        let (mind, origin, keyed) = (self.mind.clone(), self.origin.clone(), self.thread.keyed.clone());
        let request = CallTool {
            area: self.origin.area.clone(),
            language: self.origin.language,
            location: Some(self.mind.known().await.location.clone()),
            takes_image: self.notes.answer.is_none()
                && self.profile().models.iter().any(|model| model.sees()),
            ..CallTool::default()
        };
        let results = self.thread.history.unfinished().into_iter().flat_map(|exchange| exchange.results());
        let mut earlier: Vec<ActionResult> = results.flat_map(|(_, result)| result.actions.clone()).collect();
        let mut started = Vec::<(usize, HashSet<String>, Running)>::new();
        for (index, planned) in planned.iter().enumerate().filter(|(index, _)| open.contains(index)) {
            let (mut claims, mut touches) = (Vec::new(), HashSet::new());
            for action in planned.actions().into_iter().filter(|_| planned.acts) {
                let id = actions::id_of(&self.origin, &action, &earlier)?;
                touches.insert(if let Job::Home(_) = planned.job {
                    action.entity_id.clone()
                } else {
                    id.to_string()
                });
                claims.push((id, action));
            }
            earlier.extend(claims.iter().map(|(_, action)| actions::ended(action, Outcome::Done, "")));
            let before = started
                .iter()
                .filter(|(_, other, _)| self.notes.answer.is_some() || !other.is_disjoint(&touches));
            let (before, job) = (join_all(before.map(|(.., job)| job.clone())), planned.job.clone());
            let mut turn = self.turn.at(self.site());
            let span = observe::tool(&turn.span, &planned.call, &self.thread.keyed, &mind.config.telemetry);
            turn.span = span.clone();
            let runner = Runner { mind: mind.clone(), turn, origin: origin.clone(), keyed: keyed.clone() };
            let (name, arguments_json) = (planned.call.name.clone(), planned.call.arguments_json.clone());
            let (request, wanted) =
                (CallTool { name, arguments_json, ..request.clone() }, self.wanted.clone());
            let work = async move {
                if !before.await.is_empty() && wanted.has_changed().is_err() {
                    return (Vec::new(), tools::failed(NOT_RUN));
                }
                let finished = match job {
                    Job::Home(_) => runner.act_in_home(claims).await,
                    Job::Remote(tool) => runner.call(&tool, request, claims.pop()).await,
                    Job::Settled(output, _) => (Vec::new(), output),
                    Job::AskPerson(_) => (Vec::new(), tools::failed("Nobody could be asked.")),
                };
                observe::tool_ended(&span, &finished.1);
                finished
            };
            let task = tokio::spawn(work.instrument(self.turn.span.clone()));
            let job = task.map(|ended| ended.unwrap_or_else(|_| (Vec::new(), tools::unknown("It crashed."))));
            started.push((index, touches, job.boxed().shared()));
        }
        Ok(started.into_iter().map(|(index, _, job)| (index, job)).collect())
    }

    async fn finish_call(
        &mut self,
        planned: &[Planned],
        index: usize,
        (actions, mut output): Finished,
    ) -> Result<()> {
        for result in &actions {
            // A second try that works makes up for the first.
            let target = |result: &ActionResult| result.action.clone().map(|it| (it.entity_id, it.service));
            let makes_up = result.outcome() == Outcome::Done && !result.earlier && self.notes.rounds > 1;
            self.notes.untold.retain(|(old, _)| {
                !(makes_up && old.outcome() == Outcome::Failed && target(old) == target(result))
            });
            if !self.record.actions.iter().any(|known| result.earlier && known.action == result.action) {
                self.notes.untold.push((result.clone(), output.spoken.clone()));
            }
        }
        self.notes.images.extend(output.image.take().filter(|_| self.notes.images.len() < MAX_IMAGES));
        let content = match output.outcome() {
            tool_result::Outcome::Done if output.content.is_empty() => "Done.".into(),
            tool_result::Outcome::Done => output.content.clone(),
            tool_result::Outcome::Failed => format!("Error: {}", output.content),
            _ => format!("Outcome unknown: {}", output.content),
        };
        let read = if let Job::Settled(_, read) = &planned[index].job { read.clone() } else { Vec::new() };
        let result = CallResult { outcome: output.outcome, content, actions, read, ..CallResult::default() };
        self.record_result(&planned[index], result, &output).await?;
        self.notes.outputs[index] = output;
        Ok(())
    }

    async fn record_result(
        &mut self,
        planned: &Planned,
        result: CallResult,
        output: &ToolResult,
    ) -> Result<()> {
        self.record.actions.extend(result.actions.iter().filter(|action| !action.earlier).cloned());
        self.record.read.extend(result.read.iter().cloned());
        let result = CallResult {
            call_id: planned.call.id.clone(),
            group: planned.group.clone(),
            acts: planned.acts,
            ..result
        };
        self.thread.write_with(Step::Result(result), &output.state_json).await
    }
}
