//! From a call to what it would do. Permission is checked here, below the model.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Map, Value};
use steward_kit::tools;
use steward_proto::{
    ReviewId,
    v1::{Action, ModelCall, ModelMessage, ToolResult, checkpoint::Step, tool::Risk},
};

use super::Work;
use crate::{actions, toolbox::Offered};

pub use steward_kit::tools::HOME;
const MAX_CALLS: usize = 64;

#[derive(Clone)]
pub struct Planned {
    pub call: ModelCall,
    pub group: String,
    pub acts: bool,
    pub job: Job,
    /// What to ask a person before it runs.
    pub question: Option<String>,
}

#[derive(Clone)]
pub enum Job {
    /// Its result is known already. With the entities that were read.
    Settled(ToolResult, Vec<String>),
    Home(Vec<Action>),
    Remote(Arc<Offered>),
    AskPerson(String),
}

/// A call that Steward makes itself.
pub fn new_call(name: &str, arguments_json: &str) -> ModelCall {
    let id = format!("call_{}", ReviewId::short());
    ModelCall { id, name: name.into(), arguments_json: arguments_json.into(), ..ModelCall::default() }
}

impl Planned {
    pub fn settled(self, result: ToolResult) -> Self {
        Self { job: Job::Settled(result, Vec::new()), question: None, ..self }
    }

    /// What an approval would let run.
    pub fn actions(&self) -> Vec<Action> {
        match &self.job {
            Job::Home(actions) => actions.clone(),
            Job::AskPerson(_) => Vec::new(),
            Job::Remote(_) | Job::Settled(..) => vec![actions::of_tool(&self.call)],
        }
    }
}

impl Work<'_> {
    pub(super) fn tool(&self, name: &str) -> Option<&Arc<Offered>> {
        self.tools.iter().find(|offered| offered.tool.name == name)
    }

    pub(super) async fn plan_all(&self, calls: Vec<ModelCall>) -> Vec<Planned> {
        let mut all = Vec::new();
        for call in calls {
            let planned = self.plan(call).await;
            let excess = || tools::failed(format_args!("only {MAX_CALLS} calls run at once"));
            all.push(if all.len() < MAX_CALLS { planned } else { planned.settled(excess()) });
        }
        all
    }

    /// A call that cannot run is settled with the reason, for the model to read.
    pub(super) async fn plan(&self, call: ModelCall) -> Planned {
        let allowed = self.tool(&call.name).filter(|it| self.profile().allows(&it.tool.name, &it.tool.group));
        let (group, acts) = allowed.map_or((String::new(), true), |it| (it.tool.group.clone(), it.acts()));
        let mut planned = Planned { call, group, acts, job: Job::Home(Vec::new()), question: None };
        let outcome = match allowed {
            Some(offered) => self.work_out(&mut planned, offered).await,
            None => Err(format!("unknown tool {:?}; use one of those on offer", planned.call.name)),
        };
        match outcome {
            Ok(()) => planned,
            Err(error) => planned.settled(tools::failed(error)),
        }
    }

    async fn work_out(&self, planned: &mut Planned, offered: &Arc<Offered>) -> Result<(), String> {
        let arguments = arguments_of(&planned.call.arguments_json)?;
        if let Some(key) = offered.required.iter().find(|key| !arguments.contains_key(*key)) {
            return Err(format!("the argument `{key}` is missing"));
        }
        planned.job = match (&offered.provider, &offered.tool.home) {
            (None, _) => self.plan_own(&offered.tool.name, &arguments).await?,
            (Some(_), None) => Job::Remote(offered.clone()),
            (Some(_), Some(intent)) => {
                let plan =
                    self.mind.look(&self.origin, |situation| situation.plan(intent, &arguments)).await?;
                planned.question = plan.question;
                Job::Home(plan.actions)
            }
        };
        planned.call.arguments_json = Value::Object(arguments).to_string();
        self.guard(planned, offered.tool.risk() == Risk::Guarded);
        Ok(())
    }

    pub(super) fn guard(&self, planned: &mut Planned, is_guarded: bool) {
        if let Job::AskPerson(question) = &planned.job {
            planned.question = Some(question.clone());
        } else if is_guarded
            || steward_kit::tools::lists(
                &self.mind.config.agent.ask_first,
                &planned.call.name,
                &planned.group,
            )
        {
            planned.question.get_or_insert_with(|| self.lines().confirm(&planned.call));
        }
    }

    /// Records calls that no model made as if one had, so that a model which reads the thread later sees how things are done.
    pub(super) async fn propose(&mut self, planned: Vec<Planned>) -> Result<()> {
        let calls = Vec::from_iter(planned.iter().map(|planned| planned.call.clone()));
        self.notes.planned = planned;
        if calls.is_empty() {
            return Ok(());
        }
        self.thread.write(Step::Message(ModelMessage { calls, ..ModelMessage::default() })).await
    }
}

pub fn arguments_of(json: &str) -> Result<Map<String, Value>, String> {
    match serde_json::from_str(json) {
        _ if json.trim().is_empty() => Ok(Map::new()),
        Ok(Value::Null) => Ok(Map::new()),
        Ok(Value::Object(arguments)) => Ok(arguments),
        Ok(_) => Err("the arguments must be a JSON object".into()),
        Err(error) => Err(format!("the arguments are not valid JSON ({error})")),
    }
}
