//! Carrying out one call over the bus. It outlives an interrupted turn, so the ledger still learns the outcome.

use std::{sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use steward_kit::{bus::Turn, tools};
use steward_proto::{
    ActionId, ToolName, subjects,
    v1::{
        Act, Action, ActionResult, CallTool, Origin, ToolResult,
        action_result::{Fault, Outcome},
        tool_result,
    },
};

use crate::{actions, keypad::Keyed, mind::Mind, thread::shorten, toolbox::Offered};

/// Above the bridge's own deadline.
const ACTION_TIMEOUT: Duration = Duration::from_secs(11);
/// On top of a tool's own time-out, so that its provider reports that first.
const GRACE: Duration = Duration::from_secs(1);
const AT_ONCE: usize = 128;
const MAX_CONTENT_BYTES: usize = 64 << 10;
const MAX_DETAIL_BYTES: usize = 300;

pub type Finished = (Vec<ActionResult>, ToolResult);

pub struct Runner {
    pub mind: Arc<Mind>,
    /// At the site that the turn acts for.
    pub turn: Turn,
    pub origin: Origin,
    pub keyed: Keyed,
}

impl Runner {
    pub async fn act_in_home(&self, actions: Vec<(ActionId, Action)>) -> Finished {
        let act = |(id, action): (ActionId, Action)| async move {
            let send = async { (self.send_to_home(&action).await, ToolResult::default()) };
            actions::once(&self.mind.store, &self.origin, &self.keyed, &id, &action, send).await.0
        };
        let results: Vec<_> =
            stream::iter(Vec::from_iter(actions.into_iter().map(act))).buffered(AT_ONCE).collect().await;
        let output = described(&results, String::new());
        (results, output)
    }

    async fn send_to_home(&self, action: &Action) -> ActionResult {
        let act = Act { context: None, action: Some(action.clone()) };
        match self.mind.bus.request_in(subjects::act(), &self.turn, act, ACTION_TIMEOUT).await {
            Ok(result) => ActionResult { action: Some(action.clone()), ..result },
            Err(error) if error.may_have_arrived() => {
                actions::ended(action, Outcome::Unknown, format!("ha-bridge: {error}"))
            }
            Err(error) => ActionResult {
                fault: Fault::HomeUnreachable.into(),
                ..actions::ended(action, Outcome::Failed, format!("ha-bridge: {error}"))
            },
        }
    }

    /// `claim` is `None` for a tool that only reads.
    pub async fn call(&self, tool: &Offered, call: CallTool, claim: Option<(ActionId, Action)>) -> Finished {
        let Some((id, action)) = claim else { return (Vec::new(), self.send_to_provider(tool, call).await) };
        let send = async {
            let output = self.send_to_provider(tool, call).await;
            let (outcome, mut detail) = match output.outcome() {
                tool_result::Outcome::Done => (Outcome::Done, String::new()),
                tool_result::Outcome::Failed => (Outcome::Failed, output.content.clone()),
                _ => (Outcome::Unknown, output.content.clone()),
            };
            shorten(&mut detail, MAX_DETAIL_BYTES);
            (actions::ended(&action, outcome, detail), output)
        };
        let (result, output) =
            actions::once(&self.mind.store, &self.origin, &self.keyed, &id, &action, send).await;
        let results = vec![result];
        let was_sent_now = output.outcome() != tool_result::Outcome::Unspecified;
        let output = if was_sent_now { output } else { described(&results, output.content) };
        (results, output)
    }

    async fn send_to_provider(&self, offered: &Offered, call: CallTool) -> ToolResult {
        let (Ok(name), Some(provider)) = (offered.tool.name.parse::<ToolName>(), &offered.provider) else {
            return tools::failed("the tool has no provider");
        };
        let (subject, timeout) =
            (subjects::call_tool().within(provider).id(&name), tools::timeout_of(&offered.tool) + GRACE);
        let mut output = match self.mind.bus.request_in(subject, &self.turn, call, timeout).await {
            Ok(output) if output.outcome() == tool_result::Outcome::Unspecified => {
                tools::unknown(output.content)
            }
            Ok(output) => output,
            Err(error) if error.may_have_arrived() && offered.acts() => {
                tools::unknown(format_args!("{provider}: {error}"))
            }
            Err(error) => tools::failed(format_args!("{provider}: {error}")),
        };
        shorten(&mut output.content, MAX_CONTENT_BYTES);
        output
    }
}

/// The outcomes, for a model to read, before `output`.
fn described(results: &[ActionResult], output: String) -> ToolResult {
    let line = |result: &ActionResult| {
        let outcome = match result.outcome() {
            Outcome::Done => "done",
            Outcome::Sent => "sent, but the device gives no feedback",
            Outcome::Failed => "failed",
            _ => "not confirmed, and not to be sent again",
        };
        let action = result.action.clone().unwrap_or_default();
        let earlier = if result.earlier { "not repeated; the earlier outcome was " } else { "" };
        let notes = [("", &result.detail), ("state ", &result.state)]
            .into_iter()
            .filter(|(_, note)| !note.is_empty());
        let notes: String = notes.map(|(label, note)| format!("; {label}{note}")).collect();
        format!("{} {}: {earlier}{outcome}{notes}", action.entity_id, action.service)
    };
    let any = |outcome| results.iter().any(|result| result.outcome() == outcome);
    let mut content =
        Vec::from_iter(results.iter().map(line).chain([output])).join("\n").trim_end().to_owned();
    shorten(&mut content, MAX_CONTENT_BYTES);
    match (any(Outcome::Failed), any(Outcome::Unknown)) {
        (true, _) => tools::failed(content),
        (_, true) => tools::unknown(content),
        _ => tools::done(content),
    }
}
