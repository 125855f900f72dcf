//! A xiaozhi ESP32 device. It learns Steward's address from its version check, and connects for each conversation.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow, bail};
use axum::{
    Json, Router,
    extract::{
        Path, State, WebSocketUpgrade,
        ws::{Message, WebSocket},
    },
    http::{HeaderMap, StatusCode},
    response::Response,
    routing::{any, get},
};
use ropus::{Application, Channels, DecodeMode, Decoder, Encoder};
use serde_json::{Value, json};
use steward_kit::{audio::SPEECH_RATE, clock, location, text, web};
use steward_proto::StreamId;
use tokio::time::timeout;
use tracing::warn;

use super::{
    CONNECT_TIMEOUT, Order, Report,
    playing::{FRAME, Loudspeaker},
    room::{Link, Room},
};
use crate::Gateway;

const LOUDSPEAKER: Loudspeaker =
    Loudspeaker { rate: 24_000, lead: Duration::from_millis(300), reports: false };
const MAX_MESSAGE_BYTES: usize = 64 << 10;
/// As long as the device itself waits.
const IDLE: Duration = Duration::from_secs(120);
/// In samples. An Opus packet holds at most 120 ms.
const LONGEST_PACKET: usize = SPEECH_RATE as usize * 120 / 1_000;

pub fn routes(gateway: &Arc<Gateway>) -> Router {
    let checks = Router::new()
        .route("/xiaozhi/ota/{key}", any(check_version))
        .route("/xiaozhi/ota/{key}/", any(check_version));
    checks.route("/xiaozhi/v1", get(connect)).with_state(gateway.clone())
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// The name of the satellite that has this device's address and `key`.
fn admit(gateway: &Gateway, headers: &HeaderMap, key: &str) -> Result<String, StatusCode> {
    let digits = |address: &str| address.to_lowercase().replace([':', '-'], "");
    let device = header(headers, "device-id");
    let found = gateway.config.satellites.iter().find(|(_, it)| {
        it.xiaozhi.as_deref().is_some_and(|known| digits(known) == digits(device))
            && it.key.as_ref().is_some_and(|it| web::is_secret(key, it))
    });
    found.map(|(name, _)| name.clone()).ok_or_else(|| {
        let device: String = text::one_line(device).chars().take(17).collect();
        gateway.complaints.once(format!(
            "refused the xiaozhi device {device:?}; check its address and its key in `satellites`"
        ));
        StatusCode::FORBIDDEN
    })
}

async fn check_version(
    State(gateway): State<Arc<Gateway>>,
    Path(key): Path<String>,
    headers: HeaderMap,
) -> Result<Json<Value>, StatusCode> {
    admit(&gateway, &headers, &key)?;
    let base = gateway
        .config
        .gateway
        .satellites_url
        .clone()
        .unwrap_or_else(|| format!("http://{}", header(&headers, "host")));
    let zone = location::time_zone(&location::resolve(&gateway.config.location, &Default::default()));
    Ok(Json(json!({
        "websocket": {"url": format!("{}/xiaozhi/v1", base.trim_end_matches('/').replacen("http", "ws", 1)), "token": key},
        "server_time": {"timestamp": clock::now() / 1_000, "timezone_offset": zone.to_offset(jiff::Timestamp::now()).seconds() / 60},
    })))
}

async fn connect(
    State(gateway): State<Arc<Gateway>>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Result<Response, StatusCode> {
    let name = admit(&gateway, &headers, web::bearer(&headers).unwrap_or_default())?;
    let (place, version) = (
        gateway.stream().or(Err(StatusCode::SERVICE_UNAVAILABLE))?,
        header(&headers, "protocol-version").parse().unwrap_or(1),
    );
    Ok(upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES).on_upgrade(
        async move |socket| {
            let _place = place;
            let attend = async {
                let (room, link) = Room::new(&gateway, &name, LOUDSPEAKER)?;
                room.beside(Device::new(socket, link, version)?.converse()).await
            };
            attend.await.unwrap_or_else(|error| warn!("the satellite `{name}` was lost: {error:#}"));
        },
    ))
}

struct Device {
    socket: WebSocket,
    link: Link,
    version: u16,
    session: String,
    decoder: Decoder,
    encoder: Encoder,
    /// A turn is open, so a `listen` only goes on with it.
    is_in_turn: bool,
    /// Its button decides when it listens, so the connection stays.
    is_manual: bool,
    is_listening: bool,
}

impl Device {
    fn new(socket: WebSocket, link: Link, version: u16) -> Result<Self> {
        let decoder = Decoder::new(SPEECH_RATE, Channels::Mono).map_err(|error| anyhow!("{error}"))?;
        let encoder = Encoder::builder(LOUDSPEAKER.rate, Channels::Mono, Application::Voip)
            .complexity(3)
            .build()
            .map_err(|error| anyhow!("{error}"))?;
        let session = StreamId::generate().to_string();
        Ok(Self {
            socket,
            link,
            version,
            session,
            decoder,
            encoder,
            is_in_turn: false,
            is_manual: false,
            is_listening: false,
        })
    }

    async fn converse(mut self) -> Result<()> {
        loop {
            tokio::select! {
                Some(order) = self.link.orders.recv() => match order {
                    // It would go on listening. Closing is how it is sent to sleep.
                    Order::End(false) if !self.is_manual => return self.send(Message::Close(None)).await,
                    order => self.carry_out(order).await?,
                },
                message = timeout(IDLE, self.socket.recv()) => match message.ok().flatten().transpose()? {
                    Some(Message::Text(json)) => self.take(serde_json::from_str(&json).context("it sent no JSON")?).await?,
                    Some(Message::Binary(frame)) if self.is_listening => self.hear(&frame)?,
                    None | Some(Message::Close(_)) => return Ok(()),
                    Some(_) => {}
                },
            }
        }
    }

    async fn send(&mut self, message: Message) -> Result<()> {
        Ok(timeout(CONNECT_TIMEOUT, self.socket.send(message)).await.ok().context("it does not read")??)
    }

    async fn tell(&mut self, mut message: Value) -> Result<()> {
        message["session_id"] = self.session.as_str().into();
        self.send(Message::text(message.to_string())).await
    }

    async fn take(&mut self, message: Value) -> Result<()> {
        let text = |key| message[key].as_str().unwrap_or_default();
        match (text("type"), text("state")) {
            ("hello", _) => {
                let audio = json!({"format": "opus", "sample_rate": LOUDSPEAKER.rate, "channels": 1, "frame_duration": FRAME.as_millis() as u64});
                self.tell(json!({"type": "hello", "transport": "websocket", "audio_params": audio})).await
            }
            ("listen", "detect") => {
                self.is_in_turn = true;
                self.link.report(Report::Woke(text("text").into()))
            }
            ("listen", "start") => {
                (self.is_listening, self.is_manual) = (true, text("mode") == "manual");
                if std::mem::replace(&mut self.is_in_turn, true) && !self.is_manual {
                    Ok(())
                } else {
                    self.link.report(Report::Woke(String::new()))
                }
            }
            ("listen", "stop") => self.link.report(Report::SoundEnded),
            ("abort", _) => {
                self.tell(json!({"type": "tts", "state": "stop"})).await?;
                self.link.report(if text("reason") == "wake_word_detected" {
                    Report::Woke(String::new())
                } else {
                    Report::Stopped
                })
            }
            _ => Ok(()),
        }
    }

    fn hear(&mut self, frame: &[u8]) -> Result<()> {
        let Some(packet) = frame.get(header_of(self.version, 0).len()..).filter(|packet| !packet.is_empty())
        else {
            return Ok(());
        };
        let mut samples = vec![0.0; LONGEST_PACKET];
        let Ok(length) = self.decoder.decode_float(packet, &mut samples, DecodeMode::Normal) else {
            bail!("it sent no Opus")
        };
        samples.truncate(length);
        self.link.report(Report::Sound(samples))
    }

    async fn carry_out(&mut self, order: Order) -> Result<()> {
        match order {
            Order::Heard(text) => self.tell(json!({"type": "stt", "text": text})).await,
            Order::Speak(_) => self.tell(json!({"type": "tts", "state": "start"})).await,
            Order::Sentence(text) => {
                self.tell(json!({"type": "tts", "state": "sentence_start", "text": text})).await
            }
            Order::Sound(samples) => {
                let mut packet = [0; 4_000];
                let length =
                    self.encoder.encode_float(&samples, &mut packet).map_err(|error| anyhow!("{error}"))?;
                self.send(Message::binary([&header_of(self.version, length), &packet[..length]].concat()))
                    .await
            }
            Order::Spoken(_) => {
                // It drops what it still holds when it is told to stop.
                tokio::time::sleep(LOUDSPEAKER.lead + FRAME).await;
                self.tell(json!({"type": "tts", "state": "stop"})).await
            }
            Order::Silence => self.tell(json!({"type": "tts", "state": "stop"})).await,
            Order::Woken(_) | Order::End(_) | Order::Timer(_) => Ok(()),
        }
    }
}

/// What goes before an Opus packet of this `length`.
fn header_of(version: u16, length: usize) -> Vec<u8> {
    match version {
        2 => [&2u16.to_be_bytes()[..], &[0; 10], &(length as u32).to_be_bytes()].concat(),
        3 => [[0, 0], (length as u16).to_be_bytes()].concat(),
        _ => Vec::new(),
    }
}
