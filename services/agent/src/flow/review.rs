//! Calls that wait for a person. The asking turn ends; the decision is a turn of its own, which makes the call again.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use steward_kit::{clock, tools};
use steward_proto::{
    ReviewId,
    v1::{CallResult, Decision, ModelCall, OpenQuestion, Review, action_result::Outcome, tool_result},
};

use super::{
    Exit, Input, Work,
    plan::{HOME, Job, Planned, arguments_of, new_call},
};
use crate::{actions, commands::Step};

/// The decision was not taken, and the review stands as it was.
#[derive(Debug, thiserror::Error)]
#[error("the decision was not taken")]
pub struct Refused;

impl Work<'_> {
    /// Opens a review for each call that needs a person, and gives the results of those that will not run now.
    pub(super) async fn open_reviews(&mut self, planned: &[Planned]) -> Result<Vec<(usize, CallResult)>> {
        let asks = |index: &usize| planned[*index].question.is_some();
        let mut groups = Vec::from_iter((0..planned.len()).filter(asks).map(|index| vec![index]));
        // An answer is spoken whole, so its tokens wait together.
        if self.notes.answer.is_some() && !groups.is_empty() {
            groups = vec![Vec::from_iter(0..planned.len())];
        }
        let batch = Vec::from_iter(groups.iter().map(|_| ReviewId::short().to_string()));
        let lifetime = Duration::from_secs_f32(self.mind.config.agent.review_minutes * 60.0);
        let mut results = Vec::new();
        for (group, id) in groups.iter().zip(&batch) {
            let asking = || group.iter().copied().filter(asks).map(|index| &planned[index]);
            let review = Review {
                id: id.clone(),
                thread: self.thread.name.to_string(),
                origin: Some(self.origin.clone()),
                question: Vec::from_iter(asking().filter_map(|it| it.question.clone())).join(" "),
                call: asking().next().map(|it| it.call.clone()),
                actions: asking().flat_map(Planned::actions).collect(),
                route: self.record.route,
                answer: self.notes.answer.as_ref().map(|answer| answer.text().to_owned()).unwrap_or_default(),
                batch: batch.clone(),
                asked_at: clock::now(),
                expires_at: clock::now() + clock::micros(lifetime),
                ..Review::default()
            };
            self.mind.store.open_review(review.clone()).await?;
            self.record.reviews.push(id.clone());
            self.notes.waiting.get_or_insert(review);
            results.extend(group.iter().map(|index| {
                let waits = |action| actions::ended(action, Outcome::AwaitingApproval, "");
                let result = CallResult {
                    outcome: tool_result::Outcome::Failed.into(),
                    content: "Not run: a person has been asked. If they decide in time, that is shown later."
                        .into(),
                    actions: planned[*index].actions().iter().map(waits).collect(),
                    review: id.clone(),
                    ..CallResult::default()
                };
                (*index, result)
            }));
        }
        Ok(results)
    }

    pub(super) async fn ask_person(&mut self) -> Exit {
        self.tell_outcomes().await;
        let review = self.notes.waiting.take().unwrap_or_default();
        self.mouth.say(&review.question).await;
        self.notes.question =
            Some(OpenQuestion { review: review.id, awaiting: review.actions, ..OpenQuestion::default() });
        Exit::Said
    }

    /// Sees whether the turn's input decides a review. If so, the turn acts for the one that opened it.
    pub(super) async fn find_decision(&mut self) -> Result<()> {
        let (review, decision) = match &self.input {
            Input::Decision(decision) => {
                let review =
                    self.mind.store.waiting_review(&decision.review.parse()?).await.context(Refused)?;
                ensure!(
                    review.1.thread == self.thread.name.to_string(),
                    "the review belongs to another thread"
                );
                self.record.transcript = described(&review.1, decision);
                (review, decision.clone())
            }
            Input::Words(_) => {
                let Some(question) = self.notes.heard_question.take_if(|it| !it.review.is_empty()) else {
                    return Ok(());
                };
                let review = self.mind.store.waiting_review(&question.review.parse()?).await.ok();
                let Some(review) = review.filter(|(_, it)| it.thread == self.thread.name.to_string()) else {
                    return Ok(());
                };
                let Some(decision) = self.spoken_decision(&question).await else { return Ok(()) };
                (review, decision)
            }
            _ => return Ok(()),
        };
        self.origin = review.1.origin.clone().unwrap_or_default();
        self.record.route = review.1.route;
        self.notes.base_request = self.focus().map(|focus| focus.request.clone());
        // Planned now, so that an edit which cannot run leaves the review open.
        self.notes.planned = self.plan_decided(&review.1, &decision).await.context(Refused)?;
        self.notes.decided = Some((review, decision));
        Ok(())
    }

    /// A yes or a no decides an approval, and anything but a command answers a question.
    async fn spoken_decision(&self, question: &OpenQuestion) -> Option<Decision> {
        let wants_words = question.awaiting.is_empty();
        let asked = Some(question).filter(|_| !wants_words);
        let heard =
            self.mind.look(&self.origin, |situation| situation.decide(self.words(), asked, None)).await;
        let decision = |approved, text: &str| Decision { approved, text: text.into(), ..Decision::default() };
        match heard.step {
            Step::Verdict(approved) => Some(decision(approved, "")),
            _ => (wants_words && heard.unsure).then(|| decision(true, self.words())),
        }
    }

    async fn plan_decided(&mut self, review: &Review, decision: &Decision) -> Result<Vec<Planned>> {
        let asked = review.call.clone().unwrap_or_default();
        let mut arguments = arguments_of(&asked.arguments_json).unwrap_or_default();
        let edits = arguments_of(&decision.arguments_json).map_err(anyhow::Error::msg)?;
        let is_edited = !edits.is_empty();
        arguments.extend(edits);
        arguments.retain(|_, value| !(is_edited && value.is_null()));
        let call = ModelCall {
            provider_json: asked.provider_json,
            ..new_call(&asked.name, &Value::Object(arguments).to_string())
        };
        let planned = Planned { question: None, ..self.plan(call).await };
        let is_at_home = review
            .actions
            .first()
            .is_some_and(|action| *action != actions::of_tool(&review.call.clone().unwrap_or_default()));
        Ok(vec![match &planned.job {
            _ if !decision.approved => planned.settled(tools::failed(
                format!("A person said no, so it was not run. {}", decision.text).trim_end(),
            )),
            _ if review.actions.is_empty() => {
                ensure!(
                    !decision.text.trim().is_empty(),
                    "it is a question; give the answer with `steward approvals answer`"
                );
                planned.settled(tools::done(format!("The person answered: {}", decision.text)))
            }
            _ if !review.answer.is_empty() => {
                let tokens = self.plan_answer(steward_answers::Answer::new(&review.answer)).await;
                return Ok(tokens.into_iter().map(|planned| Planned { question: None, ..planned }).collect());
            }
            // The yes was for these entities, whatever the words would mean by now.
            _ if is_at_home && !is_edited => {
                Planned { job: Job::Home(review.actions.clone()), group: HOME.into(), ..planned }
            }
            Job::Settled(output, _) if output.outcome() == tool_result::Outcome::Failed => {
                anyhow::bail!("{}", output.content)
            }
            _ => planned,
        }])
    }

    pub(super) async fn take_decision(&mut self) -> Result<Exit> {
        let (stored, decision) = self.notes.decided.take().context("there is no decision")?;
        let (batch, approved) = (stored.1.batch.clone(), decision.approved);
        self.mind.store.decide(stored, decision).await.context(Refused)?;
        if !approved {
            self.mouth.say(&self.lines().left_alone).await;
        }
        for id in batch.iter().filter(|_| batch.len() > 1) {
            if let Ok((_, other)) = self.mind.store.waiting_review(&id.parse()?).await {
                self.notes.waiting.get_or_insert(other);
            }
        }
        let planned = std::mem::take(&mut self.notes.planned);
        self.propose(planned).await?;
        Ok(Exit::Calls)
    }
}

/// A decision from the command line, as the thread's next request.
fn described(review: &Review, decision: &Decision) -> String {
    let verdict = match (decision.approved, review.actions.is_empty()) {
        (false, _) => "said no",
        (true, true) => "answered",
        (true, false) if decision.arguments_json.is_empty() => "said yes",
        (true, false) => "changed the arguments and said yes",
    };
    format!("[The owner {verdict} to: {}] {}", review.question, decision.text).trim_end().to_owned()
}
