//! Steward as a Wyoming server, so that Home Assistant can have it converse, recognise and speak.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use futures_util::future::OptionFuture;
use serde_json::{Value, json};
use steward_kit::{
    audio::{self, Converter, SPEECH_RATE},
    bus::Turn,
    config::{self, Locale},
    home::Home,
    peers::Peers,
    recognition::{self, Feed},
    synthesis, web,
    wyoming::{Closed, Connection, Event},
};
use steward_proto::{
    SiteId, ThreadName, subjects,
    v1::{Cancel, Language, OpenRecognition, OpenSynthesis, transcript::End, turn_record::Route},
};
use tokio::{
    net::TcpListener,
    sync::{Mutex, watch},
    task::JoinSet,
    time::timeout,
};
use tracing::warn;

use crate::{Gateway, api::AskRequest};

const KIND: &str = "wyoming";
const IDLE: Duration = Duration::from_secs(120);
const MAX_TEXT_BYTES: usize = 32 << 10;

pub fn peers(settings: &config::Gateway) -> Result<Peers> {
    ensure!(
        settings.wyoming.is_none_or(|address| address.ip().is_loopback())
            || !settings.wyoming_peers.is_empty(),
        "Wyoming has no password, and `gateway.wyoming` is open to other machines; list Home Assistant in `gateway.wyoming_peers`"
    );
    Peers::new("gateway.wyoming_peers", &settings.wyoming_peers)
}

pub async fn serve(gateway: &Arc<Gateway>, listener: Option<TcpListener>) -> Result<()> {
    let Some(listener) = listener else { return Ok(()) };
    let (peers, home, mut clients) = (peers(&gateway.config.gateway)?, Arc::default(), JoinSet::new());
    peers.look_up().await;
    let accept = async {
        loop {
            let (stream, peer) = web::accept(&listener).await;
            while clients.try_join_next().is_some() {}
            let Some(place) = gateway.stream().ok().filter(|_| peers.admits(peer.ip())) else { continue };
            let (gateway, home, connection) = (gateway.clone(), Arc::clone(&home), Connection::new(stream));
            clients.spawn(async move {
                let (_place, mut client) = (place, Client { gateway, home, connection, turn: None });
                let Err(error) = client.serve().await;
                OptionFuture::from(
                    client
                        .turn
                        .as_ref()
                        .map(|turn| client.gateway.bus.send(subjects::cancel(), turn, Cancel::default())),
                )
                .await;
                if !error.is::<Closed>() {
                    warn!("a Wyoming request from {} failed: {error:#}", peer.ip());
                    drop(
                        client
                            .connection
                            .send(Event::new("error", json!({"text": format!("{error:#}")})))
                            .await,
                    );
                }
            });
        }
    };
    tokio::select! {
        never = accept => never,
        outcome = peers.follow() => outcome,
    }
}

fn description() -> Value {
    let with = |more: Value| {
        let mut item = json!({
            "name": "Steward", "description": "Steward", "version": env!("CARGO_PKG_VERSION"), "installed": true,
            "attribution": {"name": "Steward", "url": ""},
        });
        item.as_object_mut()
            .into_iter()
            .for_each(|item| item.extend(more.as_object().cloned().unwrap_or_default()));
        [item]
    };
    let models = with(json!({"languages": ["en", "zh", "zh-CN"]}));
    json!({
        "asr": with(json!({"models": models})),
        "tts": with(json!({"voices": models, "supports_synthesize_streaming": true})),
        "handle": with(json!({"models": models, "supports_home_control": true})),
    })
}

fn language_of(event: &Event) -> Language {
    event.text("language").parse::<Locale>().map_or(Language::Unspecified, Language::from)
}

struct Client {
    gateway: Arc<Gateway>,
    home: Arc<Mutex<Home>>,
    connection: Connection,
    /// The recognition or synthesis that is under way.
    turn: Option<Turn>,
}

impl Client {
    async fn serve(&mut self) -> Result<std::convert::Infallible> {
        let mut language = Language::Unspecified;
        loop {
            self.turn = None;
            let event = timeout(IDLE, self.connection.next()).await.unwrap_or(Err(Closed.into()))?;
            match event.kind.as_str() {
                "describe" => self.connection.send(Event::new("info", description())).await?,
                "ping" => self.connection.send(Event::new("pong", event.data.into())).await?,
                "transcribe" => language = language_of(&event),
                "audio-start" | "audio-chunk" => self.recognise(event, language).await?,
                "transcript" => self.handle(&event).await?,
                "synthesize" => self.speak(Some(event.text("text"))).await?,
                "synthesize-start" => {
                    self.speak(None).await?;
                    self.connection.send(Event::bare("synthesize-stopped")).await?;
                }
                _ => {}
            }
        }
    }

    fn begin(&mut self) -> Turn {
        self.turn.insert(Turn::begin(SiteId::made_up(KIND, &ThreadName::generate()))).clone()
    }

    /// The client has found the end of speech, and says so with `audio-stop`.
    async fn recognise(&mut self, mut event: Event, language: Language) -> Result<()> {
        let (turn, (mut feed, frames), mut converter) =
            (self.begin(), Feed::channel(), Converter::to(SPEECH_RATE));
        let connection = &mut self.connection;
        let hear = async move {
            while event.kind != "audio-stop" {
                if event.kind == "audio-chunk" {
                    let sound = event.sound()?;
                    feed.push(&converter.push(&sound.samples, sound.rate)?);
                }
                event = timeout(IDLE, connection.next()).await.context("its audio stopped coming")??;
            }
            feed.push(&converter.finish());
            anyhow::Ok(())
        };
        let request = OpenRecognition {
            language: language.into(),
            whole_recording: true,
            ..OpenRecognition::default()
        };
        let ((), transcript) = tokio::try_join!(hear, async {
            Ok(recognition::recognise(&self.gateway.bus, &turn, request, frames).await)
        })?;
        ensure!(transcript.end() != End::Failed, transcript.failure);
        self.connection.send(Event::new("transcript", json!({"text": transcript.text}))).await
    }

    async fn handle(&mut self, event: &Event) -> Result<()> {
        let context = event.data.get("context").cloned().unwrap_or_default();
        let mut area = String::new();
        if let Some(id) = context["device_id"].as_str() {
            let mut home = self.home.lock().await;
            drop(home.refresh(&self.gateway.bus).await);
            area.extend(
                home.devices.iter().find(|device| device.id == id).map(|device| device.area.as_str()),
            );
        }
        // The prefix keeps a client out of the threads of others.
        let thread = context["conversation_id"].as_str().map(|id| format!("{KIND}-{id}")).unwrap_or_default();
        let request =
            AskRequest { text: event.text("text").into(), thread, area, language: language_of(event).into() };
        let record = self.gateway.ask(KIND, request).await?.record().await?;
        ensure!(record.failure.is_empty() || !record.reply.is_empty(), record.failure);
        let kind = if record.route() == Route::None { "not-handled" } else { "handled" };
        self.connection
            .send(Event::new(
                kind,
                json!({"text": record.reply, "continue_conversation": record.asks, "context": context}),
            ))
            .await
    }

    /// Without the `whole` text, it comes in chunks.
    async fn speak(&mut self, whole: Option<&str>) -> Result<()> {
        let (turn, bus) = (self.begin(), self.gateway.bus.clone());
        let (writer, text) = watch::channel(whole.unwrap_or_default().to_owned());
        let (mut writer, mut has_begun) = (Some(writer).filter(|_| whole.is_none()), false);
        let mut frames = bus.follow(subjects::speech().at(&turn.site)).await?;
        let pass_on = async {
            loop {
                tokio::select! {
                    speech = timeout(IDLE, frames.next_of(&turn)) => {
                        let speech = speech.context("neither text nor sound came")?;
                        let (rate, samples) = speech.audio.as_ref().map_or((SPEECH_RATE, Vec::new()), |it| (it.sample_rate, audio::samples_of(it)));
                        if !std::mem::replace(&mut has_begun, true) {
                            self.connection.send(Event::audio("audio-start", rate, &[])).await?;
                        }
                        if speech.last {
                            return self.connection.send(Event::bare("audio-stop")).await;
                        }
                        self.connection.send(Event::audio("audio-chunk", rate, &samples)).await?;
                    }
                    event = self.connection.next(), if writer.is_some() => match (event?, &writer) {
                        (event, _) if event.kind == "synthesize-stop" => writer = None,
                        (_, Some(writer)) if writer.borrow().len() > MAX_TEXT_BYTES => bail!("the text is longer than {MAX_TEXT_BYTES} bytes"),
                        // The `synthesize` that follows the chunks only repeats them.
                        (event, Some(writer)) if event.kind == "synthesize-chunk" => writer.send_modify(|text| text.push_str(event.text("text"))),
                        _ => {}
                    },
                }
            }
        };
        tokio::try_join!(pass_on, synthesis::speak(&bus, &turn, text, OpenSynthesis::default())).map(drop)
    }
}
