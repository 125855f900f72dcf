//! The terminal as a site.

use anyhow::Result;
use clap::Args;
use steward_kit::{
    audio::{self, SPEECH_RATE, Sound},
    bus::{Bus, Turn},
    clock,
    config::{Config, Locale},
    exchange::{Event, Exchange},
    recognition,
};
use steward_proto::{
    SiteId, ThreadName,
    v1::{Ask, Language, OpenRecognition, Reply, Resume, TurnRecord, resume::By},
};
use tokio::sync::mpsc;

use crate::home;

const FRAME: usize = SPEECH_RATE as usize / 10;

#[derive(Args, Default)]
pub struct Speaker {
    /// Continue the thread of this name [default: a new one]
    #[arg(long, value_name = "ID")]
    thread: Option<ThreadName>,
    /// The area where you are, which is what "the light" means
    #[arg(long, value_name = "NAME")]
    area: Option<String>,
    /// en or zh-CN; it only settles doubt
    #[arg(long, value_name = "L")]
    language: Option<Locale>,
}

pub enum Request {
    Typed(String),
    Recorded(Sound),
    Resumed(By),
}

pub struct Terminal {
    pub bus: Bus,
    pub site: SiteId,
    ask: Ask,
    config: Config,
}

impl Terminal {
    /// Takes up `thread` as its owner.
    pub async fn resume(config: &Config, thread: ThreadName, by: By) -> Result<TurnRecord> {
        let terminal = Self::connect(config, Speaker { thread: Some(thread), ..Speaker::default() }).await?;
        Ok(terminal.take_turn(Request::Resumed(by), false, |_| Ok(())).await?.0)
    }

    pub async fn connect(config: &Config, speaker: Speaker) -> Result<Self> {
        let thread = speaker.thread.unwrap_or_else(ThreadName::generate);
        let site = SiteId::terminal(&thread);
        let bus = Bus::connect(&config.nats, Some(&site)).await?;
        if let Some(area) = &speaker.area {
            home::check_area(&bus, area).await?;
        }
        let language = speaker.language.map_or(Language::Unspecified, Language::from).into();
        let ask = Ask {
            thread: thread.to_string(),
            area: speaker.area.unwrap_or_default(),
            language,
            ..Ask::default()
        };
        Ok(Self { bus, site, ask, config: config.clone() })
    }

    /// `on_reply` gets the reply's text as it comes.
    pub async fn take_turn(
        &self,
        request: Request,
        speak: bool,
        on_reply: impl Fn(&Reply) -> Result<()>,
    ) -> Result<(TurnRecord, Sound)> {
        let (bus, turn) = (&self.bus, Turn::begin(self.site.clone()));
        let ask =
            |text| Exchange::ask(bus, &self.config, turn.clone(), Ask { text, speak, ..self.ask.clone() });
        let (mut exchange, recording) = match request {
            Request::Typed(text) => (ask(Some(text)).await?, None),
            Request::Recorded(sound) => (ask(None).await?, Some(sound)),
            Request::Resumed(by) => {
                let resume = Resume { context: None, thread: self.ask.thread.clone(), by: Some(by) };
                (Exchange::resume(bus, &self.config, turn.clone(), resume).await?, None)
            }
        };
        let send = async {
            if let Some(sound) = recording {
                self.send_recording(&turn, &sound).await;
            }
            std::future::pending().await
        };
        let receive = async {
            let mut sound = Sound { rate: SPEECH_RATE, samples: Vec::new() };
            loop {
                match exchange.next().await? {
                    Event::Reply(reply) => on_reply(&reply)?,
                    Event::Speech(speech) => {
                        if let Some(audio) = speech.audio {
                            sound.rate = audio.sample_rate;
                            sound.samples.extend(audio::samples_of(&audio));
                        }
                    }
                    Event::Report(record) => return Ok((record, sound)),
                }
            }
        };
        tokio::select! {
            outcome = receive => outcome,
            never = send => never,
        }
    }

    /// Sends it all at once, as if it had just been spoken.
    async fn send_recording(&self, turn: &Turn, sound: &Sound) {
        let (frames, audio) = mpsc::channel(sound.samples.len() / FRAME + 1);
        for (index, samples) in sound.samples.chunks(FRAME).enumerate() {
            drop(frames.try_send(audio::frame(samples, SPEECH_RATE, (index * FRAME) as u64, clock::now())));
        }
        drop(frames);
        let request = OpenRecognition {
            language: self.ask.language,
            whole_recording: true,
            ..OpenRecognition::default()
        };
        recognition::recognise(&self.bus, turn, request, audio).await;
    }
}
