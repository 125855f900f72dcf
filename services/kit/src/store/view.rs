//! A thread for people to read, and as JSON.

use serde_json::{Value, json};
use steward_proto::{
    STORE_FORMAT_VERSION, ThreadName,
    v1::{Checkpoint, ModelCall, checkpoint::Step, turn_record::End},
};

use super::Values;
use crate::{
    output::{self, plain},
    text,
};

const SHOWN_OF_RESULT: usize = 200;

pub fn values(values: &Values) -> Value {
    Value::from_iter(values.iter().map(|(name, json)| (name.clone(), output::object(json))))
}

pub fn json(thread: &ThreadName, checkpoints: &[Checkpoint]) -> Value {
    let state = checkpoints.iter().rev().find_map(|checkpoint| checkpoint.state.clone()).unwrap_or_default();
    json!({
        "thread": thread.to_string(),
        "format_version": STORE_FORMAT_VERSION,
        "state": values(&state.values),
        "checkpoints": Vec::from_iter(checkpoints.iter().map(checkpoint_json)),
    })
}

fn checkpoint_json(checkpoint: &Checkpoint) -> Value {
    let call = |call: &ModelCall| {
        let arguments =
            serde_json::from_str(&call.arguments_json).unwrap_or_else(|_| json!(call.arguments_json));
        json!({"id": call.id, "name": call.name, "arguments": arguments})
    };
    let mut json = json!({"number": checkpoint.number, "at": output::time(checkpoint.at)});
    if let Some(state) = &checkpoint.state {
        json["state"] = values(&state.values);
    }
    let (kind, step) = match &checkpoint.step {
        Some(Step::Request(request)) => {
            let origin = request.origin.clone().unwrap_or_default();
            ("request", json!({"text": request.text, "site": origin.site, "area": origin.area}))
        }
        Some(Step::Message(message)) => {
            let calls = Vec::from_iter(message.calls.iter().map(call));
            ("message", json!({"model": message.model, "text": message.text, "calls": calls}))
        }
        Some(Step::Result(result)) => {
            let actions = Vec::from_iter(result.actions.iter().map(output::action_json));
            let outcome = if result.review.is_empty() {
                plain(result.outcome().as_str_name())
            } else {
                "awaiting_approval".into()
            };
            (
                "result",
                json!({"call_id": result.call_id, "outcome": outcome, "content": result.content, "actions": actions}),
            )
        }
        Some(Step::Ending(ending)) => {
            ("ending", output::turn_json(&ending.record.clone().unwrap_or_default()))
        }
        Some(Step::Edit(edit)) => {
            ("edit", json!({"forked_from": edit.forked_from, "forked_at": edit.forked_at}))
        }
        None => return json,
    };
    json[kind] = step;
    json
}

pub fn line(checkpoint: &Checkpoint) -> String {
    let (kind, words) = match &checkpoint.step {
        Some(Step::Request(request)) => ("user", request.text.clone()),
        Some(Step::Message(message)) => {
            let calls = message.calls.iter().map(|call| format!("{}({})", call.name, call.arguments_json));
            let words = Vec::from_iter([message.text.clone()].into_iter().chain(calls)).join(" ");
            (if message.model.is_empty() { "calls" } else { "model" }, words)
        }
        Some(Step::Result(result)) => ("result", result.content.chars().take(SHOWN_OF_RESULT).collect()),
        Some(Step::Ending(ending)) => {
            let record = ending.record.clone().unwrap_or_default();
            let end = format!(" [{}]", plain(record.end().as_str_name()));
            ("steward", record.reply.clone() + if record.end() == End::Finished { "" } else { &end })
        }
        Some(Step::Edit(edit)) if !edit.forked_from.is_empty() => {
            ("owner", format!("forked from {} at {}", edit.forked_from, edit.forked_at))
        }
        Some(Step::Edit(_)) | None => ("owner", String::new()),
    };
    let state = checkpoint.state.as_ref().filter(|state| !state.values.is_empty() && kind != "user");
    let state = state.map(|state| format!(" {}", values(&state.values))).unwrap_or_default();
    text::one_line(&format!("{:>4}  {kind:8} {}", checkpoint.number, (words + &state).trim()))
}
