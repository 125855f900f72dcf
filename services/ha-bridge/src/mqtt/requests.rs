//! What others ask of Steward by topic: to say something, to take a request, or to set a room's volume.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};
use steward_kit::{bus::Bus, config::Config, output, rooms::Rooms, service::Service, text};
use steward_proto::{
    SiteId, ThreadName, subjects,
    v1::{Announce, SetMute, SetVolume},
};
use tokio::task::JoinSet;
use tracing::warn;

use super::Outlet;
use crate::voice::Voice;

const MAX_RUNNING: usize = 64;
const MAX_PAYLOAD_BYTES: usize = 32 << 10;
const PLAYER_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Request {
    #[serde(alias = "message")]
    text: String,
    room: Option<String>,
    urgent: bool,
    area: String,
    thread: Option<String>,
    /// Comes back in the answer.
    id: Value,
}

pub struct Requests {
    handler: Handler,
    running: JoinSet<()>,
    is_overrun: bool,
}

#[derive(Clone)]
struct Handler {
    bus: Bus,
    voice: Voice,
    outlet: Outlet,
    topic: String,
}

impl Requests {
    pub fn new(service: &Service, outlet: &Outlet, rooms: &Rooms) -> Self {
        let (Config { mqtt, .. }, bus) = (&service.config, service.bus.clone());
        let handler = Handler {
            bus,
            voice: Voice::new(service, rooms),
            outlet: outlet.clone(),
            topic: mqtt.topic.clone(),
        };
        Self { handler, running: JoinSet::new(), is_overrun: false }
    }

    pub fn filters(&self) -> [String; 5] {
        ["say", "ask", "+/say", "+/volume/set", "+/mute/set"]
            .map(|leaf| format!("{}/{leaf}", self.handler.topic))
    }

    pub fn receive(&mut self, topic: &str, payload: &[u8]) {
        let Some(leaf) = topic.strip_prefix(&self.handler.topic).and_then(|rest| rest.strip_prefix('/'))
        else {
            return;
        };
        if !self.filters().iter().any(|filter| rumqttc::matches(topic, filter)) {
            return;
        }
        while self.running.try_join_next().is_some() {}
        let was_overrun = std::mem::replace(&mut self.is_overrun, self.running.len() >= MAX_RUNNING);
        if self.is_overrun {
            (!was_overrun).then(|| warn!("MQTT requests are being dropped: {MAX_RUNNING} are under way"));
            return;
        }
        let (handler, leaf, payload) = (
            self.handler.clone(),
            leaf.to_owned(),
            payload[..payload.len().min(MAX_PAYLOAD_BYTES + 1)].to_vec(),
        );
        self.running.spawn(async move {
            let mut id = Value::Null;
            if let Err(error) = handler.take(&leaf, &payload, &mut id).await {
                let error = text::one_line(&format!("{}/{leaf}: {error:#}", handler.topic));
                warn!("{error}");
                handler.answer(json!({"error": error}), id);
            }
        });
    }
}

impl Handler {
    fn answer(&self, mut answer: Value, id: Value) {
        answer["id"] = id;
        self.outlet.publish(&format!("{}/answer", self.topic), answer.to_string(), false);
    }

    async fn take(&self, leaf: &str, payload: &[u8], id: &mut Value) -> Result<()> {
        ensure!(
            payload.len() <= MAX_PAYLOAD_BYTES,
            "it is longer than the limit of {MAX_PAYLOAD_BYTES} bytes"
        );
        let payload = str::from_utf8(payload).ok().context("it is not UTF-8 text")?.trim();
        let refusal = match leaf.split_once('/') {
            Some((room, "volume/set")) => {
                let volume = payload.parse::<f32>().ok().context("send a number from 0 to 100")? / 100.0;
                self.bus
                    .request(subjects::volume().at(&room.parse()?), SetVolume { volume }, PLAYER_TIMEOUT)
                    .await?
                    .refusal
            }
            Some((room, "mute/set")) => {
                let muted = match payload.to_lowercase().as_str() {
                    "on" | "true" | "1" => true,
                    "off" | "false" | "0" => false,
                    _ => bail!("send ON or OFF"),
                };
                self.bus
                    .request(subjects::mute().at(&room.parse()?), SetMute { muted }, PLAYER_TIMEOUT)
                    .await?
                    .refusal
            }
            room => return self.take_words(leaf, room.map(|(room, _)| room), payload, id).await,
        };
        ensure!(refusal.is_empty(), refusal);
        Ok(())
    }

    async fn take_words(&self, leaf: &str, room: Option<&str>, payload: &str, id: &mut Value) -> Result<()> {
        let request = match payload.starts_with('{') {
            true => {
                serde_json::from_str(payload).context(r#"send plain text, or JSON like {"text": "…"}"#)?
            }
            false => Request { text: payload.into(), ..Request::default() },
        };
        *id = request.id;
        ensure!(!request.text.trim().is_empty(), "it has no text");
        if leaf == "ask" {
            let thread = request.thread.map_or_else(|| Ok(ThreadName::generate()), |name| name.parse())?;
            let record =
                self.voice.ask(SiteId::made_up("mqtt", &thread), &thread, request.text, request.area).await?;
            self.answer(output::turn_json(&record), id.take());
            return Ok(());
        }
        let sites = match room {
            Some(token) => vec![token.parse()?],
            None => self.voice.sites(request.room.as_slice()),
        };
        self.voice
            .say(&sites, Announce { text: request.text, urgent: request.urgent, ..Announce::default() })
            .await
    }
}
