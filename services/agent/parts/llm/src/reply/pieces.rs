//! What an event says, in chat completions and in the Responses API.

use serde_json::Value;

use super::calls::Call;
use crate::error::Failure;

pub(super) enum Piece<'a> {
    Text(&'a str),
    /// The whole of a text, which has usually come in parts already.
    Restated(&'a str),
    Reasoning(&'a str),
    /// Encrypted reasoning, to be sent back.
    SealedThought(&'a Value),
    CallFragment(Call),
    /// A call that may have come already.
    WholeCall(Call),
    /// More may follow even so.
    Finished,
    /// It met the limit on tokens.
    CutShort,
    Over,
}

fn each(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn filled(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

pub(super) fn of(event: &Value) -> Result<Vec<Piece<'_>>, Failure> {
    let error = &event.get(0).unwrap_or(event)["error"];
    let has_error = filled(error).is_some() || error.as_object().is_some_and(|error| !error.is_empty());
    if has_error || event["type"] == "error" || event["object"] == "error" {
        return Err(Failure::reported(None, event));
    }
    match event["type"].as_str().and_then(|kind| kind.strip_prefix("response.")) {
        Some("output_text.delta" | "refusal.delta") => {
            Ok(Vec::from_iter(filled(&event["delta"]).map(Piece::Text)))
        }
        Some("reasoning_text.delta" | "reasoning_summary_text.delta") => {
            Ok(Vec::from_iter(filled(&event["delta"]).map(Piece::Reasoning)))
        }
        Some("output_item.done") => Ok(of_item(&event["item"])),
        Some(status @ ("completed" | "incomplete" | "failed")) => of_response(&event["response"], status),
        None if event["object"] == "response" => {
            of_response(event, event["status"].as_str().unwrap_or_default())
        }
        _ => each(&event["choices"])
            .find(|choice| choice["index"].as_u64().unwrap_or(0) == 0)
            .map_or(Ok(Vec::new()), of_choice),
    }
}

fn of_choice(choice: &Value) -> Result<Vec<Piece<'_>>, Failure> {
    let is_whole = !choice["delta"].is_object() && choice["message"].is_object();
    let delta = &choice[if is_whole { "message" } else { "delta" }];
    let ending = match filled(&choice["finish_reason"]).map(str::to_lowercase).as_deref() {
        Some(reason) if reason.starts_with("content_filter") || ["safety", "sensitive"].contains(&reason) => {
            return Err(Failure::filtered());
        }
        Some("error" | "insufficient_system_resource") => return Err(Failure::reported(None, choice)),
        Some("length" | "max_tokens") => Some(Piece::CutShort),
        None | Some("null") => is_whole.then_some(Piece::Finished),
        Some(_) => Some(Piece::Finished),
    };
    let reasoning = ["reasoning_content", "reasoning", "thinking"].iter().find_map(|key| filled(&delta[key]));
    let mut pieces = Vec::from_iter(reasoning.map(Piece::Reasoning));
    let parts = each(&delta["content"]).filter(|part| part["type"] == "text").map(|part| &part["text"]);
    let texts = parts.chain([&delta["content"], &delta["refusal"]]).filter_map(filled);
    pieces.extend(texts.map(if is_whole { Piece::Restated } else { Piece::Text }));
    for (position, written) in each(&delta["tool_calls"]).enumerate() {
        let mut call = Call::new(&written["index"], &written["id"], &written["function"]);
        if written["extra_content"].is_object() {
            call.attached.insert("extra_content".into(), written["extra_content"].clone());
        }
        pieces.push(if is_whole {
            Piece::WholeCall(Call { index: Some(position as u64), ..call })
        } else {
            Piece::CallFragment(call)
        });
    }
    if delta["function_call"].is_object() && each(&delta["tool_calls"]).next().is_none() {
        pieces.push(Piece::CallFragment(Call::new(&Value::Null, &Value::Null, &delta["function_call"])));
    }
    pieces.extend(ending);
    Ok(pieces)
}

fn of_item(item: &Value) -> Vec<Piece<'_>> {
    match item["type"].as_str() {
        Some("message") => {
            let texts =
                each(&item["content"]).filter_map(|part| filled(&part["text"]).or(filled(&part["refusal"])));
            texts.map(Piece::Restated).collect()
        }
        Some("reasoning") if filled(&item["encrypted_content"]).is_some() => vec![Piece::SealedThought(item)],
        Some("function_call") if item["status"] != "incomplete" => {
            let mut call = Call::new(&Value::Null, &item["call_id"], item);
            call.attached.extend(filled(&item["id"]).map(|id| ("item_id".into(), id.into())));
            vec![Piece::WholeCall(call)]
        }
        _ => Vec::new(),
    }
}

fn of_response<'a>(response: &'a Value, status: &str) -> Result<Vec<Piece<'a>>, Failure> {
    let ending = match status {
        "failed" => return Err(Failure::reported(None, response)),
        _ if response["incomplete_details"]["reason"] == "content_filter" => return Err(Failure::filtered()),
        "incomplete" => Piece::CutShort,
        _ => Piece::Finished,
    };
    Ok(each(&response["output"]).flat_map(of_item).chain([ending, Piece::Over]).collect())
}
