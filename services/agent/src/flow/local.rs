//! The routes that need no language model: the owner's answers, and local commands.

use anyhow::Result;
use steward_answers::Answer;
use steward_proto::v1::{Call, turn_record::Route};

use super::{
    Exit, Work, lines,
    plan::{HOME, Job, Planned, new_call},
};
use crate::commands::{Decision, Step};

impl Work<'_> {
    pub(super) async fn take_answer(&mut self, answer: Option<Answer>) -> Result<Exit> {
        let Some(answer) = answer else { return Ok(Exit::Unsure) };
        self.record.set_route(Route::Answers);
        let planned = self.plan_answer(answer).await;
        self.propose(planned).await?;
        Ok(Exit::Calls)
    }

    /// A call for each of the answer's tokens that names a tool.
    pub(super) async fn plan_answer(&mut self, answer: Answer) -> Vec<Planned> {
        let names = answer.tokens().into_iter().filter_map(|token| self.tool_for_token(token));
        let calls = names.map(|name| new_call(name, "{}")).collect();
        self.notes.answer = Some(answer);
        self.plan_all(calls).await
    }

    pub(super) fn tool_for_token(&self, token: &str) -> Option<&str> {
        let is = |name: &str| name.to_lowercase() == token.trim().to_lowercase();
        let tools = || self.tools.iter().map(|offered| &offered.tool);
        let exact = tools().find(|tool| tool.token == token || tool.name == token);
        exact
            .or_else(|| tools().find(|tool| is(&tool.token) || is(&tool.name)))
            .map(|tool| tool.name.as_str())
    }

    pub(super) async fn take_command(&mut self) -> Result<Exit> {
        let decision = self.decide().await;
        if self.passes_on(&decision) {
            self.notes.fallback = Some(decision);
            return Ok(Exit::Unsure);
        }
        self.follow(decision).await
    }

    pub(super) async fn decide(&self) -> Decision {
        let question = self.notes.heard_question.as_ref();
        self.mind.look(&self.origin, |situation| situation.decide(self.words(), question, self.focus())).await
    }

    pub(super) fn passes_on(&self, decision: &Decision) -> bool {
        // A bare yes or no is for the model only in the middle of talking with it.
        let is_talking = self.thread.history.last_ending().is_some_and(|ended| ended.route == Route::Model);
        // "Is the shop open?" is no question about the home to a caller who has been granted none.
        let is_foreign = self.site().is_call()
            && !self.is_allowed(decision.route, &decision.call.clone().unwrap_or_default(), &decision.step);
        is_foreign || (decision.unsure && (decision.route != Route::Builtin || is_talking))
    }

    pub(super) async fn follow(&mut self, decision: Decision) -> Result<Exit> {
        let Decision { route, call, read, step, more, is_sequel, request, .. } = decision;
        self.record.set_route(route);
        self.notes.base_request =
            self.focus().filter(|_| is_sequel).map(|focus| focus.request.clone()).or(request);
        let steps = Vec::from_iter(
            [(call, step)].into_iter().chain(more).map(|(call, step)| (call.unwrap_or_default(), step)),
        );
        if let Some((call, _)) = steps.iter().find(|(call, step)| !self.is_allowed(route, call, step)) {
            self.say_only(call.clone(), &self.lines().not_allowed).await;
            return Ok(Exit::Said);
        }
        self.record.read = read;
        let mut all = Vec::new();
        for (call, step) in steps {
            all.extend(self.plan_step(call, step).await);
        }
        all.iter_mut().for_each(|planned| self.guard(planned, false));
        let exit = if all.is_empty() { Exit::Said } else { Exit::Calls };
        self.propose(all).await?;
        Ok(exit)
    }

    fn is_allowed(&self, route: Route, call: &Call, step: &Step) -> bool {
        let group = match step {
            Step::CallTool => self.tool(&call.name).map(|it| it.tool.group.as_str()),
            _ => (route == Route::Home).then_some(HOME),
        };
        group.is_none_or(|group| self.profile().allows(&call.name, group))
    }

    /// What only needs words is said at once.
    async fn plan_step(&mut self, call: Call, step: Step) -> Option<Planned> {
        let (lines, own_call) = (self.lines(), new_call(&call.name, &call.arguments_json));
        let at_home = |actions, question| {
            Some(Planned {
                call: own_call.clone(),
                group: HOME.into(),
                acts: true,
                job: Job::Home(actions),
                question,
            })
        };
        let reply = match step {
            Step::Act(actions) => return at_home(actions, None),
            Step::Ask(question, asked) if !asked.awaiting.is_empty() => {
                return at_home(asked.awaiting, Some(question));
            }
            Step::CallTool if self.tool(&call.name).is_some() => return Some(self.plan(own_call).await),
            Step::CallTool => {
                lines::about(lines.missing.get(&call.name).unwrap_or(&lines.tool_missing), &call.name)
            }
            Step::Ask(question, asked) => {
                self.notes.question = Some(asked);
                question
            }
            Step::Say(reply) => reply,
            Step::Verdict(_) => return None,
        };
        self.say_only(call, &reply).await;
        None
    }

    async fn say_only(&mut self, call: Call, reply: &str) {
        self.record.calls.extend(Some(call).filter(|call| !call.name.is_empty()));
        self.record.simulated = self.record.route() == Route::Home && self.mind.known().await.home.simulated;
        self.mouth.say(reply).await;
    }
}
