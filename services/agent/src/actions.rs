//! Running an action at most once: it is claimed in the ledger, then sent, and never sent again.

use std::fmt::Write;

use anyhow::Result;
use ring::digest::{SHA256, digest};
use serde_json::Value;
use steward_kit::store::Store;
use steward_proto::{
    ActionId, ThreadName, subjects,
    v1::{
        Action, ActionResult, ModelCall, Origin, StoredAction, ToolResult,
        action_result::{Fault, Outcome},
    },
};
use tracing::warn;

use crate::keypad::Keyed;

const TOOL_PREFIX: &str = "tool.";

pub fn of_tool(call: &ModelCall) -> Action {
    let entity_id = format!("{TOOL_PREFIX}{}", call.name);
    Action { entity_id, service: "call".into(), data_json: call.arguments_json.clone() }
}

/// The tool's name, unless it is an action in the home.
pub fn tool_of(result: &ActionResult) -> Option<&str> {
    result.action.as_ref()?.entity_id.strip_prefix(TOOL_PREFIX)
}

pub fn ended(action: &Action, outcome: Outcome, detail: impl Into<String>) -> ActionResult {
    let action = Some(action.clone());
    ActionResult { action, outcome: outcome.into(), detail: detail.into(), ..ActionResult::default() }
}

/// An action is named by its turn and by what it does, so a model that repeats itself and a fork that
/// replays the turn both find it claimed. Only "on, off, on" makes the same action a new one.
pub fn id_of(origin: &Origin, action: &Action, earlier: &[ActionResult]) -> Result<ActionId> {
    let wanted = canonical(action);
    let (mut undone, mut stands) = (0, false);
    for result in earlier.iter().filter(|result| result.outcome() != Outcome::AwaitingApproval) {
        let Some(other) = result.action.as_ref().filter(|other| other.entity_id == action.entity_id) else {
            continue;
        };
        let is_same = canonical(other) == wanted;
        if is_same && result.outcome() == Outcome::Unknown {
            break;
        }
        undone += usize::from(stands && !is_same);
        stands = is_same;
    }
    let mut id = format!("{}-{undone}-", origin.turn);
    digest(&SHA256, wanted.as_bytes()).as_ref()[..12].iter().try_for_each(|byte| write!(id, "{byte:02x}"))?;
    Ok(id.parse()?)
}

fn canonical(action: &Action) -> String {
    let mut data: Value = serde_json::from_str(&action.data_json).unwrap_or_default();
    data.sort_all_objects();
    format!("{} {} {data}", action.entity_id, action.service)
}

/// Polls `send` only if the action has never been claimed. Otherwise it gives what came of it then.
pub async fn once(
    store: &Store,
    origin: &Origin,
    keyed: &Keyed,
    id: &ActionId,
    action: &Action,
    send: impl Future<Output = (ActionResult, ToolResult)>,
) -> (ActionResult, ToolResult) {
    let attempt = async {
        let thread: ThreadName = origin.thread.parse()?;
        let subject = || subjects::stored_action().within(&thread).id(id);
        let entry = |mut result, mut content| {
            keyed.mask_result(&mut result);
            keyed.mask(&mut content);
            StoredAction {
                site: origin.site.clone(),
                result: Some(result),
                content,
                ..StoredAction::default()
            }
        };
        let unknown = ended(action, Outcome::Unknown, "");
        let Some(claim) = store.append(subject(), 0, entry(unknown.clone(), String::new())).await? else {
            let (_, known) = store.last(subject()).await.ok().flatten().unwrap_or_default();
            let result = ActionResult { earlier: true, ..known.result.unwrap_or(unknown) };
            return Ok((result, ToolResult { content: known.content, ..ToolResult::default() }));
        };
        let (result, output) = send.await;
        if let Err(error) =
            store.append(subject(), claim, entry(result.clone(), output.content.clone())).await
        {
            warn!("an action's outcome is missing from the ledger: {error:#}");
        }
        anyhow::Ok((result, output))
    };
    attempt.await.unwrap_or_else(|error| {
        warn!("an action was not sent, because the ledger cannot be written: {error:#}");
        let failed = ended(action, Outcome::Failed, format!("it was not sent: {error:#}"));
        (ActionResult { fault: Fault::NotRecorded.into(), ..failed }, ToolResult::default())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn action(service: &str, data: &str) -> Action {
        Action { entity_id: "light.a".into(), service: service.into(), data_json: data.into() }
    }

    #[test]
    fn an_action_is_new_only_after_another_has_undone_it() {
        let origin = Origin { turn: "t".into(), ..Origin::default() };
        let (on, off) = (action("turn_on", r#"{"a":1,"b":2}"#), action("turn_off", "{}"));
        let id = |action: &Action, earlier: &[(&Action, Outcome)]| {
            let earlier = Vec::from_iter(earlier.iter().map(|(action, outcome)| ended(action, *outcome, "")));
            id_of(&origin, action, &earlier).unwrap()
        };
        let first = id(&on, &[]);
        assert_eq!(id(&action("turn_on", r#"{"b": 2, "a": 1}"#), &[(&on, Outcome::Done)]), first);
        assert_eq!(id(&on, &[(&off, Outcome::Done)]), first);
        assert_eq!(id(&on, &[(&on, Outcome::Unknown), (&off, Outcome::Done)]), first);
        assert_ne!(id(&on, &[(&on, Outcome::Done), (&off, Outcome::Done)]), first);
        assert_ne!(id(&off, &[]), first);
    }
}
