//! What Steward publishes about itself, and how its rooms appear in Home Assistant.

use std::{cell::RefCell, collections::BTreeMap};

use anyhow::Result;
use serde_json::{Value, json};
use steward_kit::{bus::Bus, output, service::Service};
use steward_proto::{
    SiteId, subjects,
    v1::{Loudspeaker, turn_record::End},
};

use super::Outlet;

const MAX_ROOMS: usize = 256;

pub struct Events {
    bus: Bus,
    outlet: Outlet,
    topic: String,
    discovery: String,
    rooms: RefCell<BTreeMap<SiteId, Loudspeaker>>,
}

/// Its level in a topic. Sites that come and go share that of their kind.
fn level_of(site: &SiteId) -> String {
    site.kind().map_or_else(|| site.to_string(), str::to_owned)
}

impl Events {
    pub fn new(Service { config, bus, .. }: &Service, outlet: &Outlet) -> Self {
        let (topic, discovery) = (config.mqtt.topic.clone(), config.mqtt.discovery.clone());
        Self { bus: bus.clone(), outlet: outlet.clone(), topic, discovery, rooms: RefCell::default() }
    }

    pub fn filters(&self) -> [String; 1] {
        [format!("{}/status", self.discovery)]
    }

    /// Home Assistant asks for everything again when it has started.
    pub fn receive(&self, topic: &str, payload: &[u8]) {
        if payload == b"online" && self.filters()[0] == topic {
            self.introduce();
        }
    }

    pub fn introduce(&self) {
        self.outlet.publish(&format!("{}/status", self.topic), "online", true);
        for (site, loudspeaker) in self.rooms.borrow().iter() {
            self.describe(site, loudspeaker);
            self.show(site, loudspeaker);
        }
    }

    fn describe(&self, site: &SiteId, loudspeaker: &Loudspeaker) {
        let id =
            format!("{}_{site}", self.topic.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_"));
        let topic = |leaf: &str| format!("{}/{site}/{leaf}", self.topic);
        let config = json!({
            "device": {"identifiers": [id], "name": format!("Steward {}", loudspeaker.room), "suggested_area": loudspeaker.area},
            "origin": {"name": "Steward", "sw_version": env!("CARGO_PKG_VERSION")},
            "availability_topic": format!("{}/status", self.topic),
            "components": {
                "volume": {
                    "platform": "number", "name": "Volume", "unique_id": format!("{id}_volume"), "min": 0, "max": 100,
                    "unit_of_measurement": "%", "state_topic": topic("volume"), "command_topic": topic("volume/set"),
                },
                "mute": {
                    "platform": "switch", "name": "Mute", "unique_id": format!("{id}_mute"),
                    "state_topic": topic("mute"), "command_topic": topic("mute/set"),
                },
                "state": {"platform": "sensor", "name": "State", "unique_id": format!("{id}_state"), "state_topic": topic("state")},
                "say": {"platform": "notify", "name": "Say", "unique_id": format!("{id}_say"), "command_topic": topic("say")},
            },
        });
        self.outlet.publish(&format!("{}/device/{id}/config", self.discovery), config.to_string(), true);
        self.state(site, "idle");
    }

    fn show(&self, site: &SiteId, loudspeaker: &Loudspeaker) {
        let values = [
            ("volume", format!("{:.0}", loudspeaker.volume * 100.0)),
            ("mute", if loudspeaker.muted { "ON" } else { "OFF" }.into()),
        ];
        for (leaf, value) in values {
            self.outlet.publish(&format!("{}/{site}/{leaf}", self.topic), value, true);
        }
    }

    /// Sites that come and go leave nothing retained.
    fn state(&self, site: &SiteId, state: &str) {
        let level = level_of(site);
        self.outlet.publish(&format!("{}/{level}/state", self.topic), state, site.kind().is_none());
    }

    fn event(&self, site: &SiteId, name: &str, turn: impl ToString, mut fields: Value) {
        (fields["site"], fields["turn"]) = (site.to_string().into(), turn.to_string().into());
        let level = level_of(site);
        self.outlet.publish(&format!("{}/{level}/{name}", self.topic), fields.to_string(), false);
    }

    pub async fn follow(&self) -> Result<()> {
        let bus = &self.bus;
        let mut loudspeakers = bus.subscribe(subjects::loudspeaker()).await?;
        let (mut wakes, mut listens) =
            (bus.follow(subjects::wake()).await?, bus.follow(subjects::listen()).await?);
        let (mut transcripts, mut asks) =
            (bus.follow(subjects::transcript()).await?, bus.follow(subjects::ask()).await?);
        let (mut replies, mut reports) =
            (bus.follow(subjects::reply()).await?, bus.follow(subjects::report()).await?);
        let mut calls = bus.subscribe(subjects::call()).await?;
        loop {
            tokio::select! {
                biased;
                call = calls.next() => {
                    let record = output::call_record_json(&call.message);
                    self.outlet.publish(&format!("{}/calls", self.topic), record.to_string(), false);
                }
                wake = wakes.overhear() => {
                    self.event(&wake.from.site, "wake", &wake.from.id, json!({"phrase": wake.message.phrase}));
                    self.state(&wake.from.site, "listening");
                }
                ask = asks.overhear() => if let Some(text) = ask.message.text.filter(|_| !ask.message.keypad && ask.message.heard.is_none()) {
                    self.event(&ask.from.site, "transcript", &ask.from.id, json!({"text": text}));
                    self.state(&ask.from.site, "thinking");
                },
                heard = transcripts.next() => if !heard.message.text.is_empty() {
                    self.event(&heard.from.site, "transcript", &heard.from.id, json!({"text": heard.message.text}));
                    self.state(&heard.from.site, "thinking");
                },
                reply = replies.next() => self.state(&reply.from.site, "speaking"),
                report = reports.next() => {
                    let (site, turn, record) = (&report.from.site, &report.from.id, report.message.record.unwrap_or_default());
                    record.actions.iter().for_each(|action| self.event(site, "action", turn, output::action_json(action)));
                    if ![End::NothingSaid, End::OtherRoom].contains(&record.end()) {
                        self.event(site, "reply", turn, output::turn_json(&record));
                    }
                    self.state(site, "idle");
                }
                listen = listens.next() => self.state(&listen.from.site, "listening"),
                status = loudspeakers.next() => {
                    let Some(site) = status.from.filter(|site| site.kind().is_none()) else { continue };
                    let mut rooms = self.rooms.borrow_mut();
                    if rooms.get(&site) != Some(&status.message) && (rooms.len() < MAX_ROOMS || rooms.contains_key(&site)) {
                        (!rooms.contains_key(&site)).then(|| self.describe(&site, &status.message));
                        self.show(&site, &status.message);
                        rooms.insert(site, status.message);
                    }
                }
            }
        }
    }
}
