//! From bytes to server-sent events, and to the plain JSON that some servers send in their place.

use serde_json::{Value, json};

use crate::error::{ErrorKind, Failure};

const MAX_EVENT_MIB: usize = 2;
const MAX_STREAM_MIB: usize = 32;

pub(super) enum Event {
    Data(Value),
    Done,
}

#[derive(Default)]
pub(super) struct Events {
    line: Vec<u8>,
    was_return: bool,
    /// An event that spans several lines.
    data: String,
    /// The lines that belong to no event.
    plain: String,
    received: usize,
}

impl Events {
    /// The next event that `bytes` complete. It takes from them only as much as it needs.
    pub fn next(&mut self, bytes: &mut &[u8]) -> Result<Option<Event>, Failure> {
        while let Some(&byte) = bytes.split_off_first() {
            self.received += 1;
            if self.received > MAX_STREAM_MIB << 20 {
                return Err(Failure::too_large(&format!("{MAX_STREAM_MIB} MiB in a stream")));
            }
            if self.line.len() + self.data.len() + self.plain.len() > MAX_EVENT_MIB << 20 {
                return Err(Failure::too_large(&format!("{MAX_EVENT_MIB} MiB in an event")));
            }
            match (std::mem::replace(&mut self.was_return, byte == b'\r'), byte) {
                (true, b'\n') => {}
                (_, b'\n' | b'\r') => {
                    if let Some(event) = self.end_line()? {
                        return Ok(Some(event));
                    }
                }
                _ => self.line.push(byte),
            }
        }
        Ok(None)
    }

    /// The last event, if the stream ended before its line did. Half of one is no event.
    pub fn last(&mut self) -> Option<Event> {
        self.end_line().ok()?.or_else(|| serde_json::from_str(&self.data).ok().map(Event::Data))
    }

    /// What was sent outside of events.
    pub fn plain(&self) -> &str {
        &self.plain
    }

    fn end_line(&mut self) -> Result<Option<Event>, Failure> {
        let bytes = std::mem::take(&mut self.line);
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{feff}');
        match line.split_once(':').map(|(field, value)| (field, value.trim())) {
            Some(("data", "[DONE]")) => return Ok(Some(Event::Done)),
            Some(("data", value)) => {
                // Some servers leave out the blank line, so a whole value does not wait for it.
                if self.data.is_empty()
                    && let Ok(whole) = serde_json::from_str(value)
                {
                    return Ok(Some(Event::Data(whole)));
                }
                self.data += value;
            }
            Some(("error", value)) => {
                let error = serde_json::from_str(value).unwrap_or_else(|_| Value::from(value));
                return Ok(Some(Event::Data(json!({"error": error}))));
            }
            Some(("" | "event" | "id" | "retry", _)) => {}
            _ if !line.is_empty() => self.plain += line,
            _ => {
                let data = std::mem::take(&mut self.data);
                // Skipping it could lose a word, or a part of a call's arguments.
                if data.starts_with('{') {
                    let garbled = |_| {
                        Failure::new(ErrorKind::Broken, "sent an event that is no JSON", "check the server")
                    };
                    return serde_json::from_str(&data).map(|data| Some(Event::Data(data))).map_err(garbled);
                }
            }
        }
        Ok(None)
    }
}
