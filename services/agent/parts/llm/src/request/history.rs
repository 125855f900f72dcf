//! Makes a thread's messages acceptable to a model, whichever models wrote them.

use std::collections::{HashMap, HashSet};

use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Map, Value, json};
use steward_proto::v1::{Image, ModelCall, ModelMessage};

use super::Recipient;
use crate::Message;

const MAX_ID_LENGTH: usize = 40;
const MAX_NAME_LENGTH: usize = 64;

pub(super) enum Entry<'a> {
    System(String),
    User { text: String, image_urls: Vec<String> },
    Assistant { text: &'a str, reasoning: &'a str, calls: Vec<Call>, sealed_thoughts: Vec<Value> },
    Result { call_id: String, content: &'a str },
}

pub(super) struct Call {
    pub id: String,
    pub name: String,
    pub arguments: String,
    /// What the recipient itself sent with it, or null.
    pub attached: Value,
}

pub(super) fn acceptable<'a>(messages: &[Message<'a>], recipient: &Recipient<'_>) -> Vec<Entry<'a>> {
    let mut entries = Vec::new();
    let mut ids = Ids::default();
    // Nothing may come between calls and their results, so results go here and the rest waits.
    let mut results_end = 0;
    for message in messages {
        match *message {
            Message::System(text) if text.trim().is_empty() => {}
            Message::System(text) => match entries.as_mut_slice() {
                [Entry::System(first)] => *first += &format!("\n\n{text}"),
                [_, ..] if !recipient.habits.takes_late_system => {
                    push_user(&mut entries, format!("[System note: {text}]"), &[], recipient);
                }
                _ => entries.push(Entry::System(text.into())),
            },
            Message::User { text, images } => push_user(&mut entries, text.into(), images, recipient),
            Message::Assistant(message) if message.text.trim().is_empty() && message.calls.is_empty() => {}
            Message::Assistant(message) => {
                entries.push(assistant(message, &mut ids, recipient));
                results_end = entries.len();
            }
            Message::Tool { call_id, content } => {
                let call_id = ids.latest.get(call_id).map_or(call_id, String::as_str).to_owned();
                let content = if content.trim().is_empty() { "(no output)" } else { content };
                entries.insert(results_end, Entry::Result { call_id, content });
                results_end += 1;
            }
        }
    }
    entries
}

fn push_user(entries: &mut Vec<Entry<'_>>, mut text: String, images: &[Image], recipient: &Recipient<'_>) {
    let url =
        |image: &Image| format!("data:{};base64,{}", image.media_type, BASE64_STANDARD.encode(&image.data));
    let image_urls: Vec<_> = images.iter().filter(|_| recipient.sees).map(url).collect();
    if image_urls.len() < images.len() {
        text += "\n[A picture was left out, because you cannot see pictures.]";
    }
    match entries.last_mut() {
        // The templates that refuse a late system message also want the roles to alternate.
        Some(Entry::User { text: earlier, image_urls: earlier_urls })
            if !recipient.habits.takes_late_system =>
        {
            *earlier += &format!("\n\n{text}");
            earlier_urls.extend(image_urls);
        }
        _ => entries.push(Entry::User { text, image_urls }),
    }
}

fn assistant<'a>(message: &'a ModelMessage, ids: &mut Ids<'a>, recipient: &Recipient<'_>) -> Entry<'a> {
    let read =
        |json: &str| serde_json::from_str::<Map<String, Value>>(json).map(Value::from).unwrap_or_default();
    let kept = read(&message.provider_json);
    let is_from_here = kept["origin"] == recipient.origin;
    let is_own = message.model == recipient.name;
    let call = |call: &'a ModelCall| Call {
        id: ids.assign(&call.id, is_own),
        name: legal_name(&call.name),
        arguments: legal_arguments(&call.arguments_json),
        attached: if is_from_here { read(&call.provider_json) } else { Value::Null },
    };
    Entry::Assistant {
        text: &message.text,
        reasoning: if is_own { &message.reasoning } else { "" },
        calls: message.calls.iter().map(call).collect(),
        sealed_thoughts: kept["thoughts"].as_array().filter(|_| is_from_here).cloned().unwrap_or_default(),
    }
}

#[derive(Default)]
struct Ids<'a> {
    used: HashSet<String>,
    /// From the id in the thread to the id in the request.
    latest: HashMap<&'a str, String>,
}

impl<'a> Ids<'a> {
    /// A model gets its own ids back. Another's may be too long for it, odd, or used twice.
    fn assign(&mut self, id: &'a str, is_own: bool) -> String {
        let is_fit =
            (1..=MAX_ID_LENGTH).contains(&id.len()) && id.chars().all(is_legal) && !self.used.contains(id);
        let assigned =
            if is_own || is_fit { id.to_owned() } else { format!("call_renamed_{}", self.used.len()) };
        self.used.insert(assigned.clone());
        self.latest.insert(id, assigned.clone());
        assigned
    }
}

fn is_legal(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-".contains(character)
}

fn legal_name(name: &str) -> String {
    let characters = name.chars().map(|character| if is_legal(character) { character } else { '_' });
    if name.is_empty() { "unnamed".into() } else { characters.take(MAX_NAME_LENGTH).collect() }
}

/// Servers parse old arguments. Wrapping bad ones lets the model still see its mistake.
fn legal_arguments(arguments: &str) -> String {
    match serde_json::from_str::<Map<String, Value>>(arguments) {
        Ok(_) => arguments.into(),
        Err(_) if arguments.trim().is_empty() => "{}".into(),
        Err(_) => json!({"malformed_arguments": arguments}).to_string(),
    }
}
