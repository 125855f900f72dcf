//! One answer of the scripted model.

use std::{sync::Arc, time::Duration};

use serde_json::{Value, json};
use tokio::sync::Notify;

#[derive(Clone, Default)]
pub struct Script {
    pub(super) status: Option<u16>,
    pub(super) headers: Vec<(String, String)>,
    parts: Vec<Part>,
}

#[derive(Clone)]
enum Part {
    Text(String),
    Calls(Vec<(String, String)>),
    Step(Step),
}

#[derive(Clone)]
pub(super) enum Step {
    Send(Vec<u8>),
    Wait(Arc<Notify>),
    Pause(Duration),
    BreakOff,
}

impl Script {
    fn of(part: Part) -> Self {
        Self { parts: vec![part], ..Self::default() }
    }

    /// Streamed word by word.
    pub fn text(text: &str) -> Self {
        Self::of(Part::Text(text.into()))
    }

    /// Each is a tool's name, and its arguments as text.
    pub fn calls(calls: &[(&str, &str)]) -> Self {
        Self::of(Part::Calls(
            calls.iter().map(|&(name, arguments)| (name.into(), arguments.into())).collect(),
        ))
    }

    /// For a `request` that ends in the user's words, a call with them as `note`. Otherwise `reply`.
    pub fn call_then_say(request: &Value, tool: &str, reply: &str) -> Self {
        match request["messages"].as_array().and_then(|messages| messages.last()) {
            Some(last) if last["role"] == "user" => {
                Self::calls(&[(tool, &json!({"note": last["content"]}).to_string())])
            }
            _ => Self::text(reply),
        }
    }

    /// An error in OpenAI's form, unless raw bytes follow to be its body.
    pub fn status(status: u16) -> Self {
        Self { status: Some(status), ..Self::default() }
    }

    /// Sent as they are, in one piece. A script that has any gets no ending added.
    pub fn raw(bytes: impl Into<Vec<u8>>) -> Self {
        Self::of(Part::Step(Step::Send(bytes.into())))
    }

    /// Raw server-sent events.
    pub fn events(events: &[Value]) -> Self {
        Self::raw(events.iter().flat_map(event).collect::<Vec<u8>>())
    }

    /// Holds the stream until `signal` is notified.
    pub fn wait_for(signal: Arc<Notify>) -> Self {
        Self::of(Part::Step(Step::Wait(signal)))
    }

    pub fn pause(length: Duration) -> Self {
        Self::of(Part::Step(Step::Pause(length)))
    }

    /// Drops the connection.
    pub fn break_off() -> Self {
        Self::of(Part::Step(Step::BreakOff))
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// Goes on in the same stream.
    pub fn then(mut self, next: Self) -> Self {
        self.status = self.status.or(next.status);
        self.headers.extend(next.headers);
        self.parts.extend(next.parts);
        self
    }

    /// The ids of its calls start with `id_prefix`.
    pub(super) fn steps(self, id_prefix: &str) -> Vec<Step> {
        let is_raw = self.parts.iter().any(|part| matches!(part, Part::Step(Step::Send(_))));
        let (mut steps, mut index) = (Vec::new(), 0);
        for part in self.parts {
            match part {
                Part::Step(step) => steps.push(step),
                Part::Text(text) => {
                    steps.extend(text.split_inclusive(' ').map(|word| chunk(json!({"content": word}), None)));
                }
                Part::Calls(calls) => {
                    for (name, arguments) in calls {
                        let (head, tail) =
                            arguments.split_at(arguments.floor_char_boundary(arguments.len() / 2));
                        let opening = json!({
                            "index": index, "id": format!("{id_prefix}_{index}"), "type": "function",
                            "function": {"name": name, "arguments": head},
                        });
                        let rest = json!({"index": index, "function": {"arguments": tail}});
                        steps.extend([opening, rest].map(|call| chunk(json!({"tool_calls": [call]}), None)));
                        index += 1;
                    }
                }
            }
        }
        match self.status {
            _ if is_raw => {}
            Some(status) => steps.push(Step::Send(error(&format!("scripted status {status}")).into())),
            None => steps.extend([
                chunk(json!({}), Some(if index == 0 { "stop" } else { "tool_calls" })),
                Step::Send("data: [DONE]\n\n".into()),
            ]),
        }
        steps
    }
}

pub(super) fn error(message: &str) -> String {
    json!({"error": {"message": message, "type": "scripted", "param": null, "code": null}}).to_string()
}

fn event(data: &Value) -> Vec<u8> {
    format!("data: {data}\n\n").into()
}

fn chunk(delta: Value, finish_reason: Option<&str>) -> Step {
    let choice = json!({"index": 0, "delta": delta, "finish_reason": finish_reason});
    Step::Send(event(&json!({"object": "chat.completion.chunk", "choices": [choice]})))
}
