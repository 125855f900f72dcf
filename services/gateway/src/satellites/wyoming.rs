//! A Wyoming satellite, to which Steward connects.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use steward_kit::{
    audio::{Converter, SPEECH_RATE},
    config::engines::host_and_port,
    web,
    wyoming::{Connection, Event},
};
use tokio::time::{interval, timeout};

use super::{
    CONNECT_TIMEOUT, HEARTBEAT, Order, Report,
    playing::Loudspeaker,
    room::{Link, Room},
    timers::{Change, Kind},
};
use crate::Gateway;

const PORT: u16 = 10_700;
/// What satellites expect unless they are told otherwise. Older ones never say that they have played.
const LOUDSPEAKER: Loudspeaker =
    Loudspeaker { rate: 22_050, lead: Duration::from_millis(300), reports: false };

/// Returns when the satellite is lost.
pub async fn attend(gateway: &Gateway, name: &str, address: &str, is_back: impl Fn()) -> Result<()> {
    let mut satellite = Connection::new(
        web::connect(&host_and_port(address, Some(PORT)).unwrap_or_default(), CONNECT_TIMEOUT).await?,
    );
    satellite.send(Event::bare("describe")).await?;
    let info =
        timeout(CONNECT_TIMEOUT, satellite.next()).await.ok().context("it does not describe itself")??;
    ensure!(
        info.data.get("satellite").is_some_and(|it| it.is_object()),
        "it is no Wyoming satellite; check its port"
    );
    satellite.send(Event::bare("run-satellite")).await?;
    let (room, link) = Room::new(gateway, name, LOUDSPEAKER)?;
    room.beside(converse(satellite, link, is_back)).await
}

async fn converse(mut satellite: Connection, mut link: Link, is_back: impl Fn()) -> Result<()> {
    let (mut beats, mut missed, mut answered) = (interval(HEARTBEAT), 0, 0);
    let (mut converter, mut is_streaming) = (Converter::to(SPEECH_RATE), false);
    loop {
        tokio::select! {
            Some(order) = link.orders.recv() => {
                for event in events_for(order, &mut is_streaming) {
                    satellite.send(event).await?;
                }
            }
            event = satellite.next() => {
                let event = event.context("if Home Assistant has it too, remove it there")?;
                missed = 0;
                match event.kind.as_str() {
                    "run-pipeline" if event.text("start_stage") == "wake" => link.report(Report::Streams)?,
                    "run-pipeline" => {
                        is_streaming = true;
                        link.report(Report::Woke(event.text("wake_word_name").into()))?;
                    }
                    "audio-chunk" => link.report(Report::Sound(event.sound().and_then(|it| converter.push(&it.samples, it.rate))?))?,
                    "audio-stop" => link.report(Report::SoundEnded)?,
                    "ping" => satellite.send(Event::new("pong", event.data.into())).await?,
                    "info" => answered += 1,
                    _ => {}
                }
            }
            // Older satellites know no `ping`.
            _ = beats.tick() => {
                ensure!(missed < 2, "it has stopped answering");
                // One that is refused for its settings would come and go for ever.
                (answered == 1).then(&is_back);
                missed += 1;
                satellite.send(Event::bare("describe")).await?;
            }
        }
    }
}

/// A satellite `is_streaming` from its wake word until it gets a transcript.
fn events_for(order: Order, is_streaming: &mut bool) -> Vec<Event> {
    let transcript =
        |text: String| vec![Event::bare("voice-stopped"), Event::new("transcript", json!({"text": text}))];
    match order {
        Order::Woken(name) => vec![Event::new("detection", json!({"name": name}))],
        Order::Heard(text) => {
            *is_streaming = false;
            transcript(text)
        }
        Order::End(_) if std::mem::take(is_streaming) => transcript(String::new()),
        Order::Speak(text) => vec![
            Event::new("synthesize", json!({"text": text})),
            Event::audio("audio-start", LOUDSPEAKER.rate, &[]),
        ],
        Order::Sound(samples) => vec![Event::audio("audio-chunk", LOUDSPEAKER.rate, &samples)],
        Order::Spoken(_) | Order::Silence => vec![Event::bare("audio-stop")],
        Order::Timer(Change { kind, id, name, left_s, is_running, .. }) => {
            let kind = match kind {
                Kind::Started => "timer-started",
                Kind::Updated => "timer-updated",
                Kind::Cancelled => "timer-cancelled",
                Kind::Finished => "timer-finished",
            };
            vec![Event::new(
                kind,
                json!({"id": id, "name": name, "total_seconds": left_s, "is_active": is_running}),
            )]
        }
        Order::Sentence(_) | Order::End(_) => Vec::new(),
    }
}
