//! Messages and tools in the form of chat completions.

use serde_json::{Value, json};

use super::history::{Call, Entry};
use crate::habits::Habits;

/// What Gemini takes in place of a signature, for a call that it did not make itself.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";

pub(super) fn tool(function: Value) -> Value {
    let mut tool = json!({"type": "function"});
    tool["function"] = function;
    tool
}

pub(super) fn message(entry: Entry<'_>, habits: &Habits) -> Value {
    match entry {
        Entry::System(text) => json!({"role": "system", "content": text}),
        Entry::User { text, image_urls } if image_urls.is_empty() => json!({"role": "user", "content": text}),
        Entry::User { text, image_urls } => {
            let words = (!text.is_empty()).then(|| json!({"type": "text", "text": text}));
            let images = image_urls.iter().map(|url| json!({"type": "image_url", "image_url": {"url": url}}));
            json!({"role": "user", "content": Vec::from_iter(words.into_iter().chain(images))})
        }
        Entry::Result { call_id, content } => {
            json!({"role": "tool", "tool_call_id": call_id, "content": content})
        }
        Entry::Assistant { text, reasoning, calls, .. } => {
            let mut message = json!({"role": "assistant", "content": (!text.is_empty()).then_some(text)});
            if habits.wants_reasoning_back {
                message["reasoning_content"] = reasoning.into();
            }
            if !calls.is_empty() {
                message["tool_calls"] = calls.iter().map(call).collect();
                if habits.wants_signatures
                    && calls.iter().all(|call| call.attached["extra_content"].is_null())
                {
                    message["tool_calls"][0]["extra_content"] =
                        json!({"google": {"thought_signature": NO_SIGNATURE}});
                }
            }
            message
        }
    }
}

fn call(Call { id, name, arguments, attached }: &Call) -> Value {
    let mut call = json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments}});
    if let Some(extra) = attached.get("extra_content") {
        call["extra_content"] = extra.clone();
    }
    call
}
