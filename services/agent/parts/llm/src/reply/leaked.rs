//! Tool calls that a server left in the content. Only whole ones that name an offered tool count.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value, json};
use steward_proto::v1::Tool;

use super::{
    calls::Call,
    markers::{self, FENCE, Marker, Syntax},
};

fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a fixed pattern")
}

static TOKEN: LazyLock<Regex> = LazyLock::new(|| pattern(r"</? ?[|｜‖][^<>]*>"));
/// `<function=NAME>` as Qwen and Llama write it, or `<invoke name="NAME">` as DeepSeek does.
static FUNCTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?s)<[^<>/]*(?:invoke name|function)="?([^"<>]+)"?>(.*?)</[^<>]*(?:invoke|function)>"#)
});
static PARAMETER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?s)<[^<>/]*parameter(?: name)?="?([^"<>]+)"?([^<>]*)>(.*?)</[^<>]*parameter>"#)
});

const NAME_KEYS: &[&str] = &["name", "tool", "tool_name", "function", "action"];
const ARGUMENT_KEYS: &[&str] =
    &["arguments", "parameters", "args", "params", "input", "tool_input", "action_input"];
const WRAPPER_KEYS: &[&str] = &["tool_calls", "tool_call", "function_call", "function"];

/// Where the ASCII `word` is, in any letter case.
pub(super) fn find(text: &str, word: &str) -> Option<usize> {
    text.as_bytes().windows(word.len()).position(|run| run.eq_ignore_ascii_case(word.as_bytes()))
}

/// The length of the `syntax` that `text` starts with, and its calls, or `None` if it is ordinary text.
pub(super) fn read(text: &str, syntax: Syntax, tools: &[Tool]) -> (usize, Option<Vec<Call>>) {
    let block = |length: Option<usize>| {
        let length = length.unwrap_or(text.len());
        (length, Some(in_block(&text[..length], tools)))
    };
    match syntax {
        Syntax::Block(closer) => {
            let (length, calls) = block(closer.and_then(|closer| Some(find(text, closer)? + closer.len())));
            // These tell of calls, and ask for none.
            let is_account =
                ["<tool_response>", "<tools>"].iter().any(|tag| find(&text[..length], tag) == Some(0));
            (length, if is_account { Some(Vec::new()) } else { calls })
        }
        Syntax::Tokens => {
            let last = TOKEN.find_iter(text).filter(|token| markers::is_about_tools(token.as_str())).last();
            let closes = |token: &str| token.starts_with("</") || find(token, "end").is_some();
            block(last.filter(|token| closes(token.as_str())).map(|token| token.end()))
        }
        Syntax::Json => {
            let length = json_length(text);
            let calls =
                serde_json::from_str(&text[..length]).map_or(Some(Vec::new()), |json| in_json(&json, tools));
            (length + usize::from(calls.is_some() && text[length..].starts_with([';', ','])), calls)
        }
        Syntax::Fence => {
            let fenced = &text[FENCE.len()..];
            let body = markers::after_label(fenced).trim_start();
            let end = body.find(FENCE).unwrap_or(body.len());
            let length = (text.len() - body.len() + end + FENCE.len()).min(text.len());
            let is_syntax = match markers::at(&body[..end], true, tools).0 {
                _ if find(&fenced[..fenced.len() - body.len()], "tool") == Some(0) => true,
                Marker::Syntax(inner @ (Syntax::Json | Syntax::Block(_) | Syntax::Tokens)) => {
                    read(&body[..end], inner, tools).1.is_some()
                }
                _ => false,
            };
            if is_syntax { block(Some(length)) } else { (FENCE.len(), None) }
        }
    }
}

/// Up to the bracket that closes the first one, or all of `text`. It need not be valid.
fn json_length(text: &str) -> usize {
    let (mut depth, mut in_string, mut is_escaped) = (0_usize, false, false);
    for (position, byte) in text.bytes().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' if in_string => is_escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth <= 1 => return position + 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

fn offered<'a>(name: &str, tools: &'a [Tool]) -> Option<&'a Tool> {
    tools.iter().find(|tool| tool.name == name.trim().trim_start_matches("functions."))
}

fn call(tool: &Tool, arguments: &Value) -> Option<Call> {
    let call = Call::new(&Value::Null, &Value::Null, &json!({"name": tool.name, "arguments": arguments}));
    call.parsed().is_some().then_some(call)
}

fn in_block(block: &str, tools: &[Tool]) -> Vec<Call> {
    if crate::error::mentions(block, &["<function=", "invoke name="]) {
        let function = |found: regex::Captures<'_>| in_xml(offered(&found[1], tools)?, &found[2]);
        return FUNCTION.captures_iter(block).filter_map(function).collect();
    }
    let mut calls = Vec::new();
    let mut rest = block;
    while let Some(start) = rest.find('{') {
        let (before, json) = rest.split_at(start);
        let (json, after) = json.split_at(json_length(json));
        rest = after;
        let Ok(json) = serde_json::from_str(json) else { continue };
        // The name stands either before the arguments, or with them in the JSON.
        let before = TOKEN.replace_all(before, " ");
        let words =
            before.rsplit(|character: char| !character.is_alphanumeric() && !"_-".contains(character));
        match words.into_iter().find_map(|word| offered(word, tools)) {
            // Then it is the value of one argument.
            Some(_) if before.contains(['(', '=']) && !before.contains("to=") || before.contains("<arg_") => {
                break;
            }
            Some(tool) => calls.extend(call(tool, &json)),
            None => calls.extend(in_json(&json, tools).unwrap_or_default()),
        }
    }
    calls
}

fn in_xml(tool: &Tool, body: &str) -> Option<Call> {
    if body.trim_start().starts_with('{') {
        return call(tool, &body.trim().into());
    }
    let schema: Value = serde_json::from_str(&tool.parameters_json).unwrap_or_default();
    let argument = |found: regex::Captures<'_>| {
        let (name, text) = (found[1].to_owned(), found[3].trim());
        let is_text =
            found[2].contains(r#"string="true""#) || schema["properties"][&name]["type"] == "string";
        (name, serde_json::from_str(text).ok().filter(|_| !is_text).unwrap_or_else(|| Value::from(text)))
    };
    let arguments: Map<String, Value> = PARAMETER.captures_iter(body).map(argument).collect();
    // Anything left over is an argument that would be lost.
    PARAMETER.replace_all(body, "").trim().is_empty().then(|| call(tool, &arguments.into()))?
}

/// `None` if `json` does not have the shape of calls.
fn in_json(json: &Value, tools: &[Tool]) -> Option<Vec<Call>> {
    if let Some(list) = json.as_array() {
        let found: Vec<_> = list.iter().filter_map(|json| in_json(json, tools)).collect();
        return (!found.is_empty()).then(|| found.into_iter().flatten().collect());
    }
    let object = json.as_object()?;
    if let Some(calls) = WRAPPER_KEYS.iter().find_map(|key| in_json(object.get(*key)?, tools)) {
        return Some(calls);
    }
    let arguments = ARGUMENT_KEYS.iter().find_map(|key| object.get(*key));
    let Some(name) = NAME_KEYS.iter().find_map(|key| object.get(*key)?.as_str()) else {
        let (name, arguments) = object.iter().next().filter(|_| object.len() == 1)?;
        return Some(Vec::from_iter(call(offered(name, tools)?, arguments)));
    };
    match (offered(name, tools), arguments) {
        (Some(tool), Some(arguments)) => Some(Vec::from_iter(call(tool, arguments))),
        (Some(tool), None) if object.len() == 1 => Some(Vec::from_iter(call(tool, &json!({})))),
        (None, None) => None,
        _ => Some(Vec::new()),
    }
}
