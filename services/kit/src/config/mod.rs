//! The one configuration: every key, its default and its range.

macro_rules! section {
    ($name:ident { $($(#[$meta:meta])* $key:ident: $type:ty = $default:expr),* $(,)? }) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $name {
            $($(#[$meta])* pub $key: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)* }
            }
        }
    };
}

pub mod engines;
pub mod gpio;
pub mod ivr;
pub mod llms;
mod load;
pub mod mqtt;
mod nats;
pub mod outside;
pub mod rules;
mod values;

use std::{
    collections::BTreeMap,
    net::SocketAddr,
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
pub use nats::Nats;
use steward_proto::SiteId;
pub use values::{CueSound, FollowUp, Locale, LogFormat, LogLevel, OtlpProtocol, Secret, Units};

use crate::{models::catalog, text};

section!(Config {
    language: Locale = Locale::English,
    #[serde(deserialize_with = "values::may_be_empty")]
    room: Room = Room::default(),
    #[serde(deserialize_with = "values::may_be_empty")]
    wakeword: Wakeword = Wakeword::default(),
    #[serde(deserialize_with = "values::may_be_empty")]
    asr: Asr = Asr::default(),
    #[serde(deserialize_with = "values::may_be_empty")]
    agent: Agent = Agent::default(),
    #[serde(deserialize_with = "values::may_be_empty")]
    llms: BTreeMap<String, llms::Llm> = BTreeMap::new(),
    #[serde(deserialize_with = "values::may_be_empty")]
    engines: BTreeMap<String, engines::Engine> = BTreeMap::new(),
    #[serde(deserialize_with = "values::may_be_empty")]
    satellites: BTreeMap<String, engines::Satellite> = BTreeMap::new(),
    #[serde(deserialize_with = "values::may_be_empty")]
    sites: BTreeMap<String, Profile> = BTreeMap::new(),
    #[serde(deserialize_with = "values::may_be_empty")]
    location: Location = Location::default(),
    #[serde(deserialize_with = "values::may_be_empty")]
    tools: outside::Tools = outside::Tools::default(),
    #[serde(deserialize_with = "values::may_be_empty")]
    gpio: gpio::Gpio = gpio::Gpio::default(),
    #[serde(deserialize_with = "values::may_be_empty")]
    tts: Tts = Tts::default(),
    #[serde(deserialize_with = "values::may_be_empty")]
    player: Player = Player::default(),
    #[serde(deserialize_with = "values::may_be_empty")]
    home_assistant: HomeAssistant = HomeAssistant::default(),
    #[serde(deserialize_with = "values::may_be_empty")]
    home: Home = Home::default(),
    #[serde(deserialize_with = "values::may_be_empty")]
    mqtt: mqtt::Mqtt = mqtt::Mqtt::default(),
    #[serde(deserialize_with = "values::may_be_empty")]
    rules: Vec<rules::Rule> = Vec::new(),
    quiet_hours: Option<rules::QuietHours> = None,
    #[serde(deserialize_with = "values::may_be_empty")]
    models: Models = Models::default(),
    #[serde(deserialize_with = "values::may_be_empty")]
    nats: Nats = Nats::default(),
    #[serde(deserialize_with = "values::may_be_empty")]
    gateway: Gateway = Gateway::default(),
    #[serde(deserialize_with = "values::may_be_empty")]
    ivr: ivr::Ivr = ivr::Ivr::default(),
    #[serde(deserialize_with = "values::may_be_empty")]
    telemetry: Telemetry = Telemetry::default(),
    #[serde(deserialize_with = "values::may_be_empty")]
    log: Log = Log::default(),
});

section!(Room {
    name: String = "room".into(),
    area: Option<String> = None,
});

section!(Wakeword {
    #[serde(deserialize_with = "values::one_or_many")]
    phrases: Vec<String> = vec!["hey steward".into(), "你好管家".into()],
    sensitivity: f32 = 0.5,
    device: Option<String> = None,
    echo_cancellation: bool = true,
    talk_over: bool = false,
    engine: Option<String> = None,
    table: Option<PathBuf> = None,
    library: Option<PathBuf> = None,
    model: String = "whisper-base".into(),
});

section!(Asr {
    model: String = "whisper-base".into(),
    #[serde(alias = "engine", deserialize_with = "values::one_or_many")]
    engines: Vec<String> = Vec::new(),
    end_silence_ms: u64 = 700,
    end_early: bool = true,
    no_speech_s: f32 = 6.0,
    max_speech_s: f32 = 15.0,
});

section!(Agent {
    follow_up: FollowUp = FollowUp::Questions,
    wake_window_ms: u64 = 500,
    history_days: u64 = 30,
    history_turns: usize = 50,
    #[serde(deserialize_with = "values::one_or_many")]
    llm: Vec<String> = Vec::new(),
    prompt: Option<PathBuf> = None,
    #[serde(deserialize_with = "values::one_or_many")]
    tools: Vec<String> = vec!["all".into()],
    #[serde(deserialize_with = "values::one_or_many")]
    ask_first: Vec<String> = Vec::new(),
    review_minutes: f32 = 60.0,
    head_start: bool = true,
    max_rounds: usize = 5,
    turn_s: f32 = 45.0,
    #[serde(deserialize_with = "values::paths")]
    sentences: Vec<PathBuf> = Vec::new(),
    answers: Option<PathBuf> = None,
    answers_threshold: f32 = 0.7,
});

section!(Profile {
    #[serde(deserialize_with = "values::one_or_many_if_any")]
    llm: Option<Vec<String>> = None,
    prompt: Option<PathBuf> = None,
    #[serde(deserialize_with = "values::one_or_many_if_any")]
    tools: Option<Vec<String>> = None,
    answers: Option<PathBuf> = None,
    language: Option<Locale> = None,
    #[serde(deserialize_with = "values::may_be_empty")]
    voices: SiteVoices = SiteVoices::default(),
});

section!(SiteVoices {
    #[serde(deserialize_with = "values::one_or_many")]
    en: Vec<String> = Vec::new(),
    #[serde(alias = "zh-CN", deserialize_with = "values::one_or_many")]
    zh: Vec<String> = Vec::new(),
});

section!(Location {
    name: Option<String> = None,
    latitude: Option<f64> = None,
    longitude: Option<f64> = None,
    time_zone: Option<String> = None,
    units: Option<Units> = None,
});

section!(Tts {
    #[serde(deserialize_with = "values::may_be_empty")]
    voices: Voices = Voices::default(),
    speed: f32 = 1.0,
});

section!(Voices {
    #[serde(deserialize_with = "values::one_or_many")]
    en: Vec<String> = vec!["piper/en_US-ljspeech-medium".into(), "espeak".into()],
    #[serde(alias = "zh-CN", deserialize_with = "values::one_or_many")]
    zh: Vec<String> = vec!["kokoro/zf_xiaoxiao".into(), "espeak".into()],
});

section!(Player {
    device: Option<String> = None,
    volume: f32 = 0.8,
    #[serde(deserialize_with = "values::may_be_empty")]
    cues: Cues = Cues::default(),
});

section!(Cues {
    woke: CueSound = CueSound::Generated,
    understood: CueSound = CueSound::Generated,
    error: CueSound = CueSound::Generated,
    ring: CueSound = CueSound::Generated,
});

section!(HomeAssistant {
    url: Option<String> = None,
    token: Option<Secret> = None,
    #[serde(deserialize_with = "values::may_be_empty")]
    names: BTreeMap<String, String> = BTreeMap::new(),
});

section!(Home {
    file: Option<PathBuf> = None,
});

section!(Models {
    hub: String = "https://huggingface.co".into(),
    proxy: Option<Secret> = None,
    folder: Option<PathBuf> = None,
    cache: PathBuf = dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("steward/models"),
    download: bool = true,
    threads: usize = 0,
});

section!(Gateway {
    http: SocketAddr = SocketAddr::from(([127, 0, 0, 1], 8470)),
    token: Option<Secret> = None,
    certificate: Option<PathBuf> = None,
    private_key: Option<PathBuf> = None,
    wyoming: Option<SocketAddr> = None,
    #[serde(deserialize_with = "values::one_or_many")]
    wyoming_peers: Vec<String> = Vec::new(),
    satellites: SocketAddr = SocketAddr::from(([0, 0, 0, 0], 8471)),
    satellites_url: Option<String> = None,
});

section!(Telemetry {
    otlp: Option<String> = None,
    protocol: Option<OtlpProtocol> = None,
    words: bool = false,
    listen: Option<SocketAddr> = None,
});

section!(Log { level: LogLevel = LogLevel::Info, format: LogFormat = LogFormat::Text });

const MAX_WAKE_PHRASES: usize = 8;

impl Asr {
    /// With its margins, that fills the model's window.
    pub const LONGEST_SPEECH_S: f32 = 28.0;
}

impl Gateway {
    pub fn scheme(&self) -> &'static str {
        if self.certificate.is_some() { "https" } else { "http" }
    }
}

impl Room {
    pub fn site(&self) -> Result<SiteId> {
        SiteId::named(&self.name).context("`room.name` is invalid")
    }

    /// The area that "here" means: the room's own name, unless another is given.
    pub fn area(&self) -> &str {
        self.area.as_deref().unwrap_or(&self.name)
    }
}

impl Config {
    /// Whoever has anything of their own is not shown a home that they do not have.
    pub fn uses_sample_home(&self) -> bool {
        let has_home =
            self.home_assistant.url.is_some() || self.home.file.is_some() || self.mqtt.url.is_some();
        !has_home && self.agent.answers.is_none() && !self.gpio.has_devices()
    }

    /// The entry of `sites` for `site` itself, or else for its kind, with its name.
    pub fn profile_of(&self, site: &SiteId) -> Option<(&String, &Profile)> {
        let called = |wanted: &str| {
            let is_it =
                |name: &str| SiteId::named(name).is_ok_and(|it| it.to_string().eq_ignore_ascii_case(wanted));
            self.sites.iter().find(|(name, _)| is_it(name))
        };
        called(&site.to_string()).or_else(|| called(site.kind()?))
    }

    /// The language that settles doubt at `site`.
    pub fn language_at(&self, site: &SiteId) -> Locale {
        self.profile_of(site).and_then(|(_, profile)| profile.language).unwrap_or(self.language)
    }

    /// The home's language, and those that sites have of their own.
    pub fn usual_languages(&self) -> impl Iterator<Item = Locale> {
        self.sites.values().filter_map(|site| site.language).chain([self.language])
    }

    /// Every file of questions and answers, with the site that has it for itself.
    pub fn answer_files(&self) -> impl Iterator<Item = (Option<&String>, &PathBuf)> {
        let of_sites =
            self.sites.iter().filter_map(|(name, site)| Some((Some(name), site.answers.as_ref()?)));
        self.agent.answers.iter().map(|path| (None, path)).chain(of_sites)
    }

    fn check(&self) -> Result<()> {
        within("wakeword.sensitivity", self.wakeword.sensitivity, 0.0..=1.0)?;
        within("asr.end_silence_ms", self.asr.end_silence_ms, 200..=5_000)?;
        within("asr.no_speech_s", self.asr.no_speech_s, 1.0..=60.0)?;
        within("asr.max_speech_s", self.asr.max_speech_s, 1.0..=Asr::LONGEST_SPEECH_S)?;
        within("agent.wake_window_ms", self.agent.wake_window_ms, 0..=2_000)?;
        within("agent.history_days", self.agent.history_days, 1..=36_500)?;
        within("tts.speed", self.tts.speed, 0.5..=2.0)?;
        within("player.volume", self.player.volume, 0.0..=1.0)?;
        within("models.threads", self.models.threads, 0..=64)?;
        let phrases = &self.wakeword.phrases;
        ensure!(
            (1..=MAX_WAKE_PHRASES).contains(&phrases.len()),
            "`wakeword.phrases` must list 1 to {MAX_WAKE_PHRASES} phrases"
        );
        for phrase in phrases {
            let speakable = (3..=40).contains(&text::sound_of(phrase).len());
            ensure!(
                speakable,
                "the wake phrase {phrase:?} is too short or too long; use two to six syllables"
            );
        }
        ensure!(
            !self.room.site()?.is_call(),
            "names that begin with call- are for calls; change `room.name`"
        );
        ensure!(
            self.gateway.certificate.is_some() == self.gateway.private_key.is_some(),
            "set both `gateway.certificate` and `gateway.private_key`"
        );
        for (key, token) in [("gateway.token", &self.gateway.token), ("ivr.token", &self.ivr.token)] {
            let is_usable = |token: &Secret| {
                !token.reveal().is_empty() && token.reveal().bytes().all(|byte| byte.is_ascii_graphic())
            };
            ensure!(
                token.as_ref().is_none_or(is_usable),
                "`{key}` must be ASCII letters, digits or marks, with no space"
            );
        }
        self.ivr.check()?;
        self.check_engines()?;
        self.check_agent()?;
        self.llms.iter().try_for_each(|(name, llm)| llm.check(name))?;
        self.tools.check()?;
        self.gpio.check()?;
        self.mqtt.check()?;
        self.nats.check()?;
        rules::check(self)?;
        catalog::wanted_by(self)?;
        let home_assistant = &self.home_assistant;
        ensure!(
            home_assistant.url.is_none() || self.home.file.is_none(),
            "both `home_assistant.url` and a home file are set; Steward serves one home, so remove one"
        );
        ensure!(
            self.mqtt.devices.is_empty() || (home_assistant.url.is_none() && self.home.file.is_none()),
            "`mqtt.devices` is set beside another home; Steward serves one, so add the devices to that one"
        );
        ensure!(
            home_assistant.token.is_none() || home_assistant.url.is_some(),
            "`home_assistant.token` is set without `home_assistant.url`; add the address"
        );
        if let Some(url) = &home_assistant.url {
            let is_web = reqwest::Url::parse(url)
                .is_ok_and(|url| ["http", "https", "ws", "wss"].contains(&url.scheme()));
            ensure!(is_web, "`home_assistant.url` must look like http://homeassistant.local:8123");
        }
        Ok(())
    }

    fn check_agent(&self) -> Result<()> {
        within("agent.review_minutes", self.agent.review_minutes, 0.01..=43_200.0)?;
        within("agent.history_turns", self.agent.history_turns, 1..=1_000)?;
        within("agent.max_rounds", self.agent.max_rounds, 1..=50)?;
        within("agent.answers_threshold", self.agent.answers_threshold, 0.0..=1.0)?;
        within("agent.turn_s", self.agent.turn_s, 1.0..=600.0)?;
        for name in self.sites.values().flat_map(|site| site.llm.iter().flatten()).chain(&self.agent.llm) {
            let known = Vec::from_iter(self.llms.keys().map(String::as_str)).join(", ");
            ensure!(
                self.llms.contains_key(name),
                "the model `{name}` is not among `llms`, which has [{known}]"
            );
        }
        self.sites.keys().try_for_each(|name| SiteId::named(name).map(drop)).context("a name in `sites`")?;
        let Location { latitude, longitude, time_zone, .. } = &self.location;
        ensure!(
            latitude.is_some() == longitude.is_some(),
            "set both `location.latitude` and `location.longitude`"
        );
        within("location.latitude", latitude.unwrap_or_default(), -90.0..=90.0)?;
        within("location.longitude", longitude.unwrap_or_default(), -180.0..=180.0)?;
        ensure!(
            time_zone.as_ref().is_none_or(|name| jiff::tz::TimeZone::get(name).is_ok()),
            "`location.time_zone` is unknown; write it like Europe/London or Asia/Shanghai"
        );
        Ok(())
    }

    fn anchor_paths(&mut self, folder: &Path) {
        self.tools.anchor_paths(folder);
        self.gpio.anchor_paths(folder);
        // A bare name is looked for on the path.
        for command in
            self.engines.values_mut().flat_map(|it| &mut it.command).filter(|it| it.iter().count() > 1)
        {
            *command = values::anchored(command, folder);
        }
        let prompts = self.sites.values_mut().flat_map(|site| [&mut site.prompt, &mut site.answers]);
        let agents = prompts
            .chain([&mut self.agent.prompt, &mut self.agent.answers])
            .flatten()
            .chain(&mut self.agent.sentences);
        let Cues { woke, understood, error, ring } = &mut self.player.cues;
        let cues = [woke, understood, error, ring].into_iter().filter_map(CueSound::path_mut);
        let others =
            [&mut self.home.file, &mut self.models.folder, &mut self.nats.server, &mut self.mqtt.ca_file]
                .into_iter()
                .chain([&mut self.nats.certificate, &mut self.nats.private_key, &mut self.nats.ca_file])
                .chain([&mut self.gateway.certificate, &mut self.gateway.private_key])
                .chain([&mut self.wakeword.table, &mut self.wakeword.library])
                .flatten();
        for path in cues.chain(others).chain(agents).chain([&mut self.models.cache]) {
            *path = values::anchored(path, folder);
        }
    }
}

fn within<T: PartialOrd + std::fmt::Display>(key: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    ensure!(
        range.contains(&value),
        "`{key}` is {value}; set it between {} and {}",
        range.start(),
        range.end()
    );
    Ok(())
}
