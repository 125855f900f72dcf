//! The Wyoming protocol: a line of JSON, and then more JSON and bytes of the lengths that it states.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
    time::timeout,
};

use crate::{
    audio::{self, Sound},
    text,
};

const MAX_LINE_BYTES: usize = 64 << 10;
/// A server's list of voices takes some hundred kilobytes.
const MAX_PART_BYTES: u64 = 4 << 20;
const WRITE_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Event {
    pub kind: String,
    pub data: Map<String, Value>,
    pub payload: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
#[error("it closed the connection")]
pub struct Closed;

impl Event {
    pub fn new(kind: &str, data: Value) -> Self {
        Self { kind: kind.into(), data: data.as_object().cloned().unwrap_or_default(), payload: Vec::new() }
    }

    pub fn bare(kind: &str) -> Self {
        Self::new(kind, Value::Null)
    }

    /// `audio-start` or `audio-chunk`.
    pub fn audio(kind: &str, rate: u32, samples: &[f32]) -> Self {
        Self {
            payload: audio::to_pcm(samples),
            ..Self::new(kind, json!({"rate": rate, "width": 2, "channels": 1}))
        }
    }

    pub fn text(&self, key: &str) -> &str {
        self.data.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    /// A chunk's sound, with its channels mixed to one.
    pub fn sound(&self) -> Result<Sound> {
        let number = |key| {
            self.data
                .get(key)
                .and_then(Value::as_u64)
                .and_then(|it| u32::try_from(it).ok())
                .unwrap_or_default()
        };
        let (width, channels) = (number("width") as usize, number("channels") as usize);
        ensure!(
            (2..=4).contains(&width) && (1..=8).contains(&channels),
            "its audio is not 16 to 32 bits in 1 to 8 channels"
        );
        let sample = |bytes: &[u8]| audio::from_i16(i16::from_le_bytes([bytes[width - 2], bytes[width - 1]]));
        let mixed = |frame: &[u8]| frame.chunks(width).map(sample).sum::<f32>() / channels as f32;
        Ok(Sound {
            rate: number("rate"),
            samples: self.payload.chunks_exact(width * channels).map(mixed).collect(),
        })
    }

    /// An `error` event as an error.
    pub fn checked(self) -> Result<Self> {
        ensure!(
            self.kind != "error",
            "it reports: {}",
            text::one_line(self.text("text")).chars().take(200).collect::<String>()
        );
        Ok(self)
    }

    fn encode(&self) -> Vec<u8> {
        let data = Value::from(self.data.clone()).to_string();
        let mut header = json!({"type": self.kind, "data_length": data.len()});
        if !self.payload.is_empty() {
            header["payload_length"] = self.payload.len().into();
        }
        [format!("{header}\n{data}").as_bytes(), &self.payload].concat()
    }

    /// The event that `bytes` begin with and its length, once it is whole.
    fn decode(bytes: &[u8]) -> Result<Option<(Self, usize)>> {
        let Some(line_end) = bytes.iter().take(MAX_LINE_BYTES).position(|byte| *byte == b'\n') else {
            ensure!(bytes.len() < MAX_LINE_BYTES, "it sent a line of more than {MAX_LINE_BYTES} bytes");
            return Ok(None);
        };
        let header: Value =
            serde_json::from_slice(&bytes[..line_end]).ok().context("it does not speak Wyoming")?;
        let [data, payload] =
            ["data_length", "payload_length"].map(|key| header[key].as_u64().unwrap_or_default());
        ensure!(data.max(payload) <= MAX_PART_BYTES, "it sent a frame of more than {MAX_PART_BYTES} bytes");
        let (data_end, end) = (line_end + 1 + data as usize, line_end + 1 + (data + payload) as usize);
        let Some(payload) = bytes.get(data_end..end) else { return Ok(None) };
        let mut event = Self::new(
            header["type"].as_str().context("it sent an event of no type")?,
            header["data"].clone(),
        );
        if data > 0 {
            event.data.extend(
                serde_json::from_slice::<Map<_, _>>(&bytes[line_end + 1..data_end])
                    .ok()
                    .context("it sent data that is no JSON object")?,
            );
        }
        Ok(Some((Self { payload: payload.into(), ..event }, end)))
    }
}

pub struct Connection {
    stream: TcpStream,
    received: Vec<u8>,
}

impl Connection {
    pub fn new(stream: TcpStream) -> Self {
        Self { stream, received: Vec::new() }
    }

    /// Safe to cancel. It sets no deadline.
    pub async fn next(&mut self) -> Result<Event> {
        loop {
            if let Some((event, length)) = Event::decode(&self.received)? {
                self.received.drain(..length);
                return Ok(event);
            }
            self.received.reserve(16 << 10);
            if !matches!(self.stream.read_buf(&mut self.received).await, Ok(1..)) {
                bail!(Closed);
            }
        }
    }

    pub async fn send(&mut self, event: Event) -> Result<()> {
        timeout(WRITE_TIMEOUT, self.stream.write_all(&event.encode()))
            .await
            .ok()
            .context("it does not read")?
            .or(Err(Closed.into()))
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn data_in_both_places_is_merged_and_a_huge_frame_is_refused_at_its_header() {
        let (event, _) =
            Event::decode(b"{\"type\":\"a\",\"data\":{\"x\":1,\"y\":1},\"data_length\":7}\n{\"y\":2}")
                .unwrap()
                .unwrap();
        assert_eq!(Value::from(event.data), json!({"x": 1, "y": 2}));
        assert!(Event::decode(b"{\"type\":\"a\",\"payload_length\":18446744073709551615}\n").is_err());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn an_event_comes_whole_or_not_at_all(text in ".{0,9}", payload in prop::collection::vec(any::<u8>(), 0..20), cut in any::<prop::sample::Index>(), flip in any::<u8>()) {
            let event = Event { payload, ..Event::new("audio-chunk", json!({"text": text, "width": 3, "channels": 2})) };
            let mut bytes = event.encode();
            let cut = cut.index(bytes.len());
            prop_assert_eq!(Event::decode(&bytes[..cut]).unwrap(), None);
            prop_assert_eq!(Event::decode(&bytes).unwrap(), Some((event, bytes.len())));
            bytes[cut] ^= flip;
            Event::decode(&bytes).ok().flatten().map(|(event, _)| event.sound());
        }
    }
}
