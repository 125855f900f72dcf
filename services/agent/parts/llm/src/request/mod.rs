//! Writing the body of a request.

mod chat;
mod history;
mod responses;
mod schema;

use serde_json::{Map, Value, json};
use steward_kit::config::llms::{Api, Llm};

use crate::{
    Request,
    habits::{Habits, Thinking},
    place::Place,
    preset::{Family, thinking_switch},
};

/// The model that a request is written for.
pub(crate) struct Recipient<'a> {
    pub name: &'a str,
    pub origin: &'a str,
    pub settings: &'a Llm,
    pub place: &'a Place,
    pub family: &'a Family,
    pub habits: Habits,
    pub sees: bool,
}

pub(crate) fn body(request: &Request<'_>, recipient: &Recipient<'_>) -> Value {
    let Recipient { settings, place, habits, .. } = recipient;
    let history = history::acceptable(&request.messages, recipient);
    let offered = request.tools.iter().filter(|_| request.may_call || habits.obeys_tool_choice);
    let functions = offered.map(|tool| schema::function(tool, habits.wants_plain_schemas));
    let mut body = json!({"model": place.model, "stream": true});
    let (tools, limit_key, (switch, off)): (Vec<_>, _, _) = match habits.api {
        Api::Chat => {
            body["messages"] = history.into_iter().map(|entry| chat::message(entry, habits)).collect();
            (functions.map(chat::tool).collect(), habits.limit_key, thinking_switch(place.preset.provider))
        }
        Api::Responses => {
            body["input"] = history.into_iter().flat_map(responses::items).collect();
            // The provider keeps nothing, so its reasoning travels with the thread.
            body["store"] = false.into();
            if recipient.family.reasons() || habits.thinking != Thinking::Unsaid {
                body["include"] = json!(["reasoning.encrypted_content"]);
            }
            let effort = if recipient.family.takes_no_effort() { "none" } else { "low" };
            (
                functions.map(responses::tool).collect(),
                "max_output_tokens",
                ("reasoning", json!({"effort": effort})),
            )
        }
    };
    if !tools.is_empty() {
        body["tools"] = tools.into();
        if !request.may_call {
            body["tool_choice"] = "none".into();
        }
    }
    if habits.thinking == Thinking::Least {
        body[switch] = off;
    }
    if let Some(limit) = settings.max_tokens {
        body[limit_key] = limit.into();
    }
    if let Some(temperature) = settings.temperature.filter(|_| habits.takes_temperature) {
        body["temperature"] = temperature.into();
    }
    if let Value::Object(body) = &mut body {
        overlay(body, &settings.extra_body);
    }
    body
}

/// Objects are merged, and null removes a key.
pub(crate) fn overlay(base: &mut Map<String, Value>, changes: &Map<String, Value>) {
    for (key, change) in changes {
        match (base.get_mut(key), change) {
            (_, Value::Null) => drop(base.shift_remove(key)),
            (Some(Value::Object(inner)), Value::Object(changes)) => overlay(inner, changes),
            _ => drop(base.insert(key.clone(), change.clone())),
        }
    }
}
