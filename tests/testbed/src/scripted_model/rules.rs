//! What real providers refuse in a request, for chat completions and for the Responses API.

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};

pub(super) fn check(body: &Value) -> Result<()> {
    ensure!(body["tools"].as_array().is_none_or(|tools| !tools.is_empty()), "`tools` is empty");
    ensure!(body["tool_choice"].is_null() || body["tools"].is_array(), "`tool_choice` needs `tools`");
    for tool in body["tools"].as_array().into_iter().flatten() {
        check_name(tool.get("function").unwrap_or(tool))?;
    }
    let messages = body["messages"].as_array().or(body["input"].as_array()).context("it has no messages")?;
    let mut open: Vec<&Value> = Vec::new();
    for message in messages {
        if let Some(id) = message.get("tool_call_id").or(message.get("output").and(message.get("call_id"))) {
            let position = open.iter().position(|open| *open == id);
            open.remove(position.with_context(|| format!("the result {id} has no call"))?);
        } else if message["type"] == "function_call" {
            check_call(message)?;
            open.push(&message["call_id"]);
        } else {
            ensure!(open.is_empty(), "the call {} has no result", open[0]);
            for call in message["tool_calls"].as_array().into_iter().flatten() {
                check_call(&call["function"])?;
                ensure!(!open.contains(&&call["id"]), "two calls have the id {}", call["id"]);
                open.push(&call["id"]);
            }
        }
    }
    ensure!(open.is_empty(), "the call {} has no result", open[0]);
    Ok(())
}

fn check_call(function: &Value) -> Result<()> {
    serde_json::from_str::<Map<String, Value>>(function["arguments"].as_str().unwrap_or_default())
        .context("a call's arguments are no JSON object")?;
    check_name(function)
}

fn check_name(function: &Value) -> Result<()> {
    let name = function["name"].as_str().unwrap_or_default();
    let is_legal = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    ensure!((1..=64).contains(&name.len()) && name.bytes().all(is_legal), "the name {name:?} is illegal");
    Ok(())
}
