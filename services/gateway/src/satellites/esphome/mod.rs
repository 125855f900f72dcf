//! An ESPHome voice device, to which Steward connects over the native API.

mod connection;
mod messages;
mod speech;

use std::{net::SocketAddr, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use connection::{Connection, Frame};
use messages::*;
use prost::Message;
pub use speech::Speech;
use steward_kit::{
    audio::{self, SPEECH_RATE},
    config::{FollowUp, Secret, engines::host_and_port},
    web,
};
use tokio::time::{interval, timeout};

use super::{
    CONNECT_TIMEOUT, HEARTBEAT, Order, Report,
    playing::Loudspeaker,
    room::{Link, Room},
    timers::Change,
};
use crate::Gateway;

const PORT: u16 = 6_053;
const SERVER_DETECTS: u32 = 2;
const STOP: u32 = 2;
/// The largest piece of sound that a device's speaker takes.
const CHUNK_BYTES: usize = 1_024;

pub fn secret_of(key: &Secret) -> Option<[u8; 32]> {
    BASE64_STANDARD.decode(key.reveal().trim()).ok()?.try_into().ok()
}

/// Returns when the device is lost.
pub async fn attend(
    gateway: &Gateway,
    name: &str,
    address: &str,
    speech: &Speech,
    port: u16,
    is_back: impl Fn(),
) -> Result<()> {
    let stream =
        web::connect(&host_and_port(address, Some(PORT)).unwrap_or_default(), CONNECT_TIMEOUT).await?;
    let secret = gateway.config.satellites.get(name).and_then(|it| secret_of(it.key.as_ref()?));
    let greet = async {
        let mut connection = Connection::open(stream, secret).await?;
        anyhow::Ok((introduce(&mut connection).await?, connection))
    };
    let ((features, player), connection) =
        timeout(2 * CONNECT_TIMEOUT, greet).await.ok().context("it does not introduce itself")??;
    ensure!(
        features & feature::VOICE != 0 && features & feature::API_AUDIO != 0,
        "it has no `voice_assistant`, or one from before 2024.4"
    );
    let formats = player
        .iter()
        .flat_map(|player| &player.formats)
        .filter(|it| ["flac", "wav"].contains(&it.name.as_str()));
    let wanted = formats.max_by_key(|it| it.is_for_announcements).cloned().unwrap_or_default();
    let has_speaker = features & feature::SPEAKER != 0;
    let rate =
        if has_speaker || !(8_000..=96_000).contains(&wanted.rate) { SPEECH_RATE } else { wanted.rate };
    let format =
        speech::Format { is_flac: wanted.name == "flac", rate, channels: wanted.channels.clamp(1, 2) as u8 };
    let own = SocketAddr::new(connection.own_address()?.ip(), port);
    let base = gateway.config.gateway.satellites_url.clone().unwrap_or_else(|| format!("http://{own}"));
    // A media player has a buffer to fill, and can be stopped.
    let lead = Duration::from_millis(if has_speaker { 300 } else { 2_000 });
    let (room, link) = Room::new(gateway, name, Loudspeaker { rate, lead, reports: true })?;
    let (player, follow_up) = (player.map(|it| it.key), gateway.config.agent.follow_up);
    let device = Device {
        connection,
        link,
        features,
        player,
        speech,
        format,
        base,
        follow_up,
        file: None,
        is_running: false,
    };
    room.beside(device.converse(is_back)).await
}

/// Gives the device's features, and its media player.
async fn introduce(connection: &mut Connection) -> Result<(u32, Option<MediaPlayer>)> {
    connection.send(Hello { client: "Steward".into(), major: 1, minor: 15 }).await?;
    let (mut features, mut player) = (0, None);
    loop {
        match connection.next().await? {
            (HelloBack::NUMBER, bytes) => {
                let HelloBack { major, minor } = HelloBack::decode(&*bytes)?;
                // Older devices want an empty password, and newer ones list their features apart.
                let questions = if (major, minor) < (1, 15) {
                    [AUTHENTICATE, GET_DEVICE_INFO]
                } else {
                    [GET_DEVICE_INFO, GET_CAPABILITIES]
                };
                for number in questions.into_iter().chain([LIST_ENTITIES]) {
                    connection.send_bytes(number, &[]).await?;
                }
            }
            (DeviceInfo::NUMBER, bytes) => features |= DeviceInfo::decode(&*bytes)?.features,
            (Capabilities::NUMBER, bytes) => {
                features |= Capabilities::decode(&*bytes)?.voice.unwrap_or_default().features
            }
            (MediaPlayer::NUMBER, bytes) => player = player.or(Some(MediaPlayer::decode(&*bytes)?)),
            (ENTITIES_LISTED, _) => break,
            _ => {}
        }
    }
    connection.send(Subscribe { subscribe: true, flags: 1 }).await?;
    Ok((features, player))
}

struct Device<'a> {
    connection: Connection,
    link: Link,
    features: u32,
    /// Its media player's key.
    player: Option<u32>,
    speech: &'a Speech,
    format: speech::Format,
    /// Where it reaches Steward.
    base: String,
    follow_up: FollowUp,
    file: Option<speech::File>,
    /// It has asked for a run, which has not been ended.
    is_running: bool,
}

impl Device<'_> {
    async fn converse(mut self, is_back: impl Fn()) -> Result<()> {
        let (mut beats, mut missed, mut count) = (interval(HEARTBEAT), 0, 0u64);
        loop {
            tokio::select! {
                Some(order) = self.link.orders.recv() => self.carry_out(order).await?,
                frame = self.connection.next() => {
                    missed = 0;
                    self.take(frame?).await?;
                }
                _ = beats.tick() => {
                    ensure!(missed < 2, "it has stopped answering");
                    (count == 1).then(&is_back);
                    (missed, count) = (missed + 1, count + 1);
                    self.connection.send_bytes(PING, &[]).await?;
                }
            }
        }
    }

    fn has(&self, feature: u32) -> bool {
        self.features & feature != 0
    }

    async fn take(&mut self, (number, bytes): Frame) -> Result<()> {
        match number {
            PING => self.connection.send_bytes(PONG, &[]).await,
            DISCONNECT => {
                self.connection.send_bytes(DISCONNECTED, &[]).await?;
                bail!("it is restarting")
            }
            ANNOUNCED => self.link.report(Report::Played),
            Audio::NUMBER => {
                let Audio { pcm, end } = Audio::decode(&*bytes)?;
                self.link.report(if end { Report::SoundEnded } else { Report::Sound(audio::from_pcm(&pcm)) })
            }
            RunRequest::NUMBER => self.run(RunRequest::decode(&*bytes)?).await,
            _ => Ok(()),
        }
    }

    async fn run(&mut self, request: RunRequest) -> Result<()> {
        if !request.start {
            return self.link.report(Report::Stopped);
        }
        (self.is_running, self.file) = (true, None);
        self.connection.send(RunResponse { port: 0 }).await?;
        self.tell(Stage::RunStart, &[]).await?;
        let server_detects = request.flags & SERVER_DETECTS != 0;
        self.tell(if server_detects { Stage::WakeWordStart } else { Stage::SttStart }, &[]).await?;
        self.link.report(if server_detects { Report::Streams } else { Report::Woke(request.phrase) })
    }

    /// Outside a run it has nobody to tell.
    async fn tell(&mut self, stage: Stage, data: &[(&str, &str)]) -> Result<()> {
        let data =
            data.iter().map(|(name, value)| Datum { name: (*name).into(), value: (*value).into() }).collect();
        if self.is_running { self.connection.send(Event { kind: stage as u32, data }).await } else { Ok(()) }
    }

    fn streams_speech(&self) -> bool {
        self.is_running && self.has(feature::SPEAKER)
    }

    async fn end_run(&mut self) -> Result<()> {
        self.tell(Stage::RunEnd, &[]).await?;
        (self.is_running, self.file) = (false, None);
        Ok(())
    }

    async fn carry_out(&mut self, order: Order) -> Result<()> {
        match order {
            Order::Woken(_) => {
                self.tell(Stage::WakeWordEnd, &[]).await?;
                self.tell(Stage::SttStart, &[]).await
            }
            Order::Heard(text) => {
                self.tell(Stage::VadEnd, &[]).await?;
                self.tell(Stage::SttEnd, &[("text", &text)]).await?;
                self.tell(Stage::IntentStart, &[]).await
            }
            Order::Speak(text) => self.speak(text).await,
            Order::Sound(samples) if self.file.is_none() && self.streams_speech() => {
                for pcm in audio::to_pcm(&samples).chunks(CHUNK_BYTES) {
                    self.connection.send(Audio { pcm: pcm.into(), end: false }).await?;
                }
                Ok(())
            }
            Order::Sound(samples) => {
                self.file.iter_mut().for_each(|file| file.write(&samples));
                Ok(())
            }
            Order::Spoken(asks) => {
                self.finish(self.follow_up == FollowUp::Always || (asks && self.follow_up != FollowUp::Never))
                    .await
            }
            Order::Silence => {
                if let Some(key) = self.player {
                    self.connection
                        .send(PlayerCommand {
                            key,
                            has_command: true,
                            command: STOP,
                            has_announcement: true,
                            announcement: true,
                        })
                        .await?;
                }
                self.finish(false).await
            }
            Order::End(false) => self.end_run().await,
            Order::Timer(Change { kind, id, name, length_s, left_s, is_running })
                if self.has(feature::TIMERS) =>
            {
                self.connection
                    .send(TimerEvent { kind: kind as u32, id, name, length_s, left_s, is_running })
                    .await
            }
            Order::Sentence(_) | Order::End(true) | Order::Timer(_) => Ok(()),
        }
    }

    async fn speak(&mut self, text: String) -> Result<()> {
        if !self.is_running && !self.has(feature::ANNOUNCE) {
            return self.link.report(Report::CannotPlay("it cannot announce; give it a `media_player`"));
        }
        let file = self.speech.begin(self.format);
        let url = format!("{}{}", self.base.trim_end_matches('/'), file.path);
        self.file = Some(file).filter(|_| !self.streams_speech());
        if !self.is_running {
            return self.connection.send(Announce { url, text }).await;
        }
        self.tell(Stage::TtsStart, &[("text", &text)]).await?;
        self.tell(Stage::TtsEnd, &[("url", &url)]).await?;
        if self.streams_speech() { self.tell(Stage::StreamStart, &[]).await } else { Ok(()) }
    }

    /// Whether the reply is a question is known only now, and the device needs to know only once it has played it.
    async fn finish(&mut self, listens_again: bool) -> Result<()> {
        self.tell(Stage::IntentEnd, &[("continue_conversation", if listens_again { "1" } else { "0" })])
            .await?;
        if self.streams_speech() {
            self.tell(Stage::StreamEnd, &[]).await?;
        }
        self.end_run().await
    }
}
