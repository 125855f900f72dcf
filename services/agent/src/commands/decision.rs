//! What is to be done and said about a sentence.

use serde_json::{Map, Value};
use steward_proto::v1::{Action, Call, OpenQuestion, turn_record::Route};

use super::changes::data_of;

#[derive(Debug, PartialEq)]
pub enum Step {
    /// The reply, which may be empty.
    Say(String),
    Ask(String, OpenQuestion),
    Act(Vec<Action>),
    /// A yes or a no to "are you sure?".
    Verdict(bool),
    /// Make the decision's call to a tool on the bus, and say what it answers.
    CallTool,
}

#[derive(Debug)]
pub struct Decision {
    pub route: Route,
    pub call: Option<Call>,
    pub read: Vec<String>,
    pub step: Step,
    /// For the sentence's further requests, in their order.
    pub more: Vec<(Option<Call>, Step)>,
    /// Another way may do better. If none does, this stands.
    pub unsure: bool,
    /// It leans on the request before it, which a further sentence may do too.
    pub is_sequel: bool,
    /// The request that it finishes, if it is the answer to a question; or the sentence without its asides.
    pub request: Option<String>,
}

pub fn said(route: Route, reply: &str) -> Decision {
    let (call, read, more, request) = Default::default();
    Decision {
        route,
        call,
        read,
        step: Step::Say(reply.to_owned()),
        more,
        unsure: false,
        is_sequel: false,
        request,
    }
}

/// The only action of each step, if both are for the same entity.
fn on_one_entity<'s>(step: &'s mut Step, next: &'s Step) -> Option<(&'s mut Action, &'s Action)> {
    let (Step::Act(actions), Step::Act(more)) = (step, next) else { return None };
    let ([action], [other]) = (&mut actions[..], &more[..]) else { return None };
    (action.entity_id == other.entity_id).then_some((action, other))
}

/// A vacuum that is sent to a second room gives up the first, so it is told of both at once.
fn add_rooms(step: &mut Step, next: &Step) -> Option<()> {
    const ROOMS: &str = "cleaning_area_id";
    let (action, other) = on_one_entity(step, next)?;
    let mut data = data_of(action);
    data.get_mut(ROOMS)?.as_array_mut()?.append(data_of(other).get_mut(ROOMS)?.as_array_mut()?);
    action.data_json = data.to_string();
    Some(())
}

/// "Red and ten percent" is one change, so that the light does not pass through red at its old level.
fn add_settings(call: &mut Option<Call>, step: &mut Step, next: &Decision) -> Option<()> {
    let (action, other) = on_one_entity(step, &next.step)?;
    let (call, other_call) = (call.as_mut()?, next.call.as_ref()?);
    (call.name == "HassLightSet" && other_call.name == call.name).then_some(())?;
    let both = |one: &str, other: &str| {
        let (mut one, mut other): (Map<_, _>, Map<_, _>) =
            (serde_json::from_str(one).ok()?, serde_json::from_str(other).ok()?);
        one.append(&mut other);
        Some(Value::Object(one).to_string())
    };
    let has_level = |action: &Action| action.data_json.contains("brightness");
    (has_level(action) != has_level(other)).then_some(())?;
    (action.data_json, call.arguments_json) =
        (both(&action.data_json, &other.data_json)?, both(&call.arguments_json, &other_call.arguments_json)?);
    Some(())
}

impl Decision {
    pub fn joined(decisions: Vec<Self>) -> Option<Self> {
        decisions.into_iter().reduce(|mut all, next| {
            all.route = if next.route == Route::Home { Route::Home } else { all.route };
            all.read.extend(next.read.iter().cloned());
            let (call, last) =
                all.more.last_mut().map_or((&mut all.call, &mut all.step), |(call, step)| (call, step));
            if next.more.is_empty()
                && add_rooms(last, &next.step).or_else(|| add_settings(call, last, &next)).is_some()
            {
                return all;
            }
            all.more.extend([(next.call, next.step)].into_iter().chain(next.more));
            all
        })
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step> {
        [&self.step].into_iter().chain(self.more.iter().map(|(_, step)| step))
    }

    /// With those that wait for a yes.
    pub fn actions(&self) -> Vec<Action> {
        let of_step = |step: &Step| match step {
            Step::Act(actions) | Step::Ask(_, OpenQuestion { awaiting: actions, .. }) => actions.clone(),
            _ => Vec::new(),
        };
        self.steps().flat_map(of_step).collect()
    }

    /// Whether it needs an answer before anything can be done.
    pub fn is_open(&self) -> bool {
        matches!(&self.step, Step::Ask(_, asked) if asked.awaiting.is_empty())
    }

    pub fn asking_about(mut self, sentence: &str) -> Self {
        if let Step::Ask(_, question) = &mut self.step {
            question.request = sentence.to_owned();
        }
        self
    }
}
