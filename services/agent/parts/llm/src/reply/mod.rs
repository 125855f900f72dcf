//! Reading a reply: bytes go in, and words to speak and a message come out. There is no I/O here.

mod calls;
mod events;
mod leaked;
mod markers;
mod pieces;
mod sieve;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use calls::{Call, MAX_CALLS};
use events::{Event, Events};
use pieces::Piece;
use serde_json::{Value, json};
use sieve::Sieve;
use steward_proto::v1::{ModelCall, ModelMessage};

use crate::{
    Request,
    error::{ErrorKind, Failure},
};

/// Text, reasoning and calls together. A checkpoint has to hold them.
const MAX_REPLY_KIB: usize = 256;

pub(crate) struct Reader<'a> {
    may_call: bool,
    events: Events,
    sieve: Sieve<'a>,
    calls: Vec<Call>,
    sealed_thoughts: Vec<Value>,
    /// Bytes of text, reasoning and sealed thoughts.
    written: usize,
    has_text: bool,
    has_finished: bool,
    is_cut_short: bool,
    is_over: bool,
}

pub(crate) struct Reply {
    pub message: ModelMessage,
    pub started_in_thought: bool,
}

type OnText<'a> = &'a mut (dyn FnMut(&str) + Send);

impl<'a> Reader<'a> {
    pub fn new(request: &Request<'a>, starts_in_thought: bool) -> Self {
        Self {
            may_call: request.may_call,
            events: Events::default(),
            sieve: Sieve::new(request.tools, starts_in_thought),
            calls: Vec::new(),
            sealed_thoughts: Vec::new(),
            written: 0,
            has_text: false,
            has_finished: false,
            is_cut_short: false,
            is_over: false,
        }
    }

    /// The model has said why it stopped, so the reply stands even if the stream breaks now.
    pub fn has_finished(&self) -> bool {
        self.has_finished
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Returns whether `bytes` completed an event.
    pub fn read(&mut self, mut bytes: &[u8], on_text: OnText<'_>) -> Result<bool, Failure> {
        let mut has_event = false;
        while !self.is_over
            && let Some(event) = self.events.next(&mut bytes)?
        {
            has_event = true;
            self.take(event)?;
        }
        self.sieve.give_out(on_text);
        Ok(has_event)
    }

    fn take(&mut self, event: Event) -> Result<(), Failure> {
        let Event::Data(data) = event else {
            self.is_over = true;
            return Ok(());
        };
        for piece in pieces::of(&data)? {
            match piece {
                Piece::Restated(_) if self.has_text => {}
                Piece::Text(text) | Piece::Restated(text) => {
                    self.has_text = true;
                    self.count(text.len())?;
                    self.sieve.push(text);
                }
                Piece::Reasoning(text) => {
                    self.count(text.len())?;
                    self.sieve.push_reasoning(text);
                }
                Piece::SealedThought(item)
                    if self.sealed_thoughts.iter().any(|it| it["id"] == item["id"]) => {}
                Piece::SealedThought(item) => {
                    self.count(item.to_string().len())?;
                    self.sealed_thoughts.push(item.clone());
                }
                Piece::WholeCall(call)
                    if self.calls.iter().any(|it| it.id == call.id && it.index == call.index) => {}
                Piece::WholeCall(call) | Piece::CallFragment(call) => {
                    self.count(call.arguments.len())?;
                    calls::join(&mut self.calls, call)?;
                }
                Piece::Finished => self.has_finished = true,
                Piece::CutShort => (self.has_finished, self.is_cut_short) = (true, true),
                Piece::Over => self.is_over = true,
            }
        }
        Ok(())
    }

    fn count(&mut self, bytes: usize) -> Result<(), Failure> {
        self.written += bytes;
        if self.written > MAX_REPLY_KIB << 10 {
            return Err(Failure::too_large(&format!("{MAX_REPLY_KIB} KiB in a reply")));
        }
        Ok(())
    }

    /// Takes what the stream left unfinished, and checks that the reply is whole.
    fn close(&mut self) -> Result<(), Failure> {
        if !self.is_over
            && let Some(event) = self.events.last()
        {
            self.take(event)?;
        }
        let plain = self.events.plain().trim().to_owned();
        if let Ok(whole) = serde_json::from_str(&plain) {
            self.take(Event::Data(whole))?;
        }
        if self.has_finished || self.is_over {
            Ok(())
        } else if plain.is_empty() || self.written > 0 {
            Err(Failure::broke_off())
        } else {
            Err(Failure::new(ErrorKind::Broken, "sent something that is no reply", "check `base_url`")
                .quoting(plain))
        }
    }

    pub fn finish(mut self, origin: &str, on_text: OnText<'_>) -> Result<Reply, Failure> {
        self.close()?;
        self.count(self.calls.iter().map(|call| call.size() - call.arguments.len()).sum())?;
        let mut calls = self.calls;
        calls.retain(|call| !call.name.is_empty() || !call.arguments.trim().is_empty());
        calls.pop_if(|last| self.is_cut_short && last.parsed().is_none());
        for call in calls.iter_mut().filter(|call| call.arguments.trim().is_empty()) {
            call.arguments = "{}".into();
        }
        let sifted = self.sieve.finish(on_text);
        // A server may leave the markup of a call in the text, and report the call too.
        for leaked in sifted.calls {
            if calls.len() == MAX_CALLS {
                return Err(Failure::too_large(&format!("{MAX_CALLS} calls")));
            }
            if !calls.iter().any(|call| call.name == leaked.name && call.parsed() == leaked.parsed()) {
                calls.push(leaked);
            }
        }
        if sifted.text.is_empty() && calls.is_empty() {
            let cure = if self.is_cut_short { "raise `max_tokens`" } else { "ask again, or use another" };
            return Err(Failure::new(ErrorKind::Empty, "gave no answer", cure));
        }
        calls.retain(|_| self.may_call);
        let thoughts = if calls.is_empty() { Vec::new() } else { self.sealed_thoughts };
        let keeps_nothing = thoughts.is_empty() && calls.iter().all(|call| call.attached.is_empty());
        let message = ModelMessage {
            text: sifted.text,
            reasoning: sifted.reasoning,
            calls: with_distinct_ids(calls),
            provider_json: if keeps_nothing {
                String::new()
            } else {
                json!({"origin": origin, "thoughts": thoughts}).to_string()
            },
            ..ModelMessage::default()
        };
        Ok(Reply { message, started_in_thought: sifted.started_in_thought })
    }
}

fn with_distinct_ids(calls: Vec<Call>) -> Vec<ModelCall> {
    let mut used = HashSet::from([String::new()]);
    let stored = |Call { id, name, arguments, attached, .. }| ModelCall {
        id: if used.insert(id.clone()) { id } else { format!("call_{}", ulid::Ulid::generate()) },
        name,
        arguments_json: arguments,
        provider_json: if attached.is_empty() { String::new() } else { Value::Object(attached).to_string() },
    };
    calls.into_iter().map(stored).collect()
}
