//! Messages and tools in the form of the Responses API.

use serde_json::{Value, json};

use super::history::{Call, Entry};

pub(super) fn tool(mut function: Value) -> Value {
    function["type"] = "function".into();
    // It is strict unless told otherwise, and then every argument is required.
    function["strict"] = false.into();
    function
}

pub(super) fn items(entry: Entry<'_>) -> Vec<Value> {
    match entry {
        Entry::System(text) => vec![json!({"role": "system", "content": text})],
        Entry::User { text, image_urls } if image_urls.is_empty() => {
            vec![json!({"role": "user", "content": text})]
        }
        Entry::User { text, image_urls } => {
            let words = (!text.is_empty()).then(|| json!({"type": "input_text", "text": text}));
            let images = image_urls
                .iter()
                .map(|url| json!({"type": "input_image", "image_url": url, "detail": "auto"}));
            vec![json!({"role": "user", "content": Vec::from_iter(words.into_iter().chain(images))})]
        }
        Entry::Result { call_id, content } => {
            vec![json!({"type": "function_call_output", "call_id": call_id, "output": content})]
        }
        Entry::Assistant { text, calls, sealed_thoughts, .. } => {
            let words =
                (!text.is_empty()).then(|| json!({"type": "message", "role": "assistant", "content": text}));
            // Reasoning and the calls that it led to are taken only together, and next to each other.
            let is_paired = !sealed_thoughts.is_empty() && !calls.is_empty();
            let thoughts = sealed_thoughts.into_iter().filter(|_| is_paired);
            words.into_iter().chain(thoughts).chain(calls.iter().map(|made| call(made, is_paired))).collect()
        }
    }
}

fn call(Call { id, name, arguments, attached }: &Call, is_paired: bool) -> Value {
    let mut call = json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments});
    if let Some(item_id) = attached.get("item_id").filter(|_| is_paired) {
        call["id"] = item_id.clone();
    }
    call
}
