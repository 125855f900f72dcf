//! Speech engines elsewhere, and voice satellites.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use reqwest::Url;
use serde::{Deserialize, Serialize};

use super::{Config, Secret, values, within};
use crate::models::catalog::Model;

const LOCAL_VOICES: [&str; 3] = ["piper", "kokoro", "espeak"];

section!(Engine {
    provider: Option<Provider> = None,
    #[serde(alias = "base_url")]
    url: Option<String> = None,
    region: Option<String> = None,
    api_key: Option<Secret> = None,
    asr_model: Option<String> = None,
    tts_model: Option<String> = None,
    command: Option<PathBuf> = None,
    timeout_s: f32 = 5.0,
});

section!(Satellite {
    esphome: Option<String> = None,
    wyoming: Option<String> = None,
    xiaozhi: Option<String> = None,
    key: Option<Secret> = None,
    area: Option<String> = None,
});

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Provider {
    Azure,
    OpenAi,
    Wyoming,
    Edge,
}

impl TryFrom<String> for Provider {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        values::choice(
            &text,
            &[
                ("azure", Self::Azure),
                ("openai", Self::OpenAi),
                ("wyoming", Self::Wyoming),
                ("edge", Self::Edge),
            ],
        )
    }
}

/// `HOST:PORT`, from that or from a `tcp://` address.
pub fn host_and_port(address: &str, usual_port: Option<u16>) -> Option<String> {
    let url = Url::parse(&format!("tcp://{}", address.trim().trim_start_matches("tcp://"))).ok()?;
    Some(format!("{}:{}", url.host_str()?, url.port().or(usual_port)?))
}

impl Config {
    /// The entry of `engines`, with its provider, which is its name unless it says otherwise. Edge needs no entry.
    pub fn engine(&self, name: &str) -> Result<(Provider, Engine)> {
        let by_name = Provider::try_from(name.to_owned()).ok();
        let engine =
            self.engines.get(name).cloned().or((by_name == Some(Provider::Edge)).then(Engine::default));
        let engine =
            engine.with_context(|| format!("the engine `{name}` is not among `engines`; add it there"))?;
        Ok((engine.provider.or(by_name).with_context(|| format!("set `engines.{name}.provider`"))?, engine))
    }

    /// The engine and its voice, if `voice` is not one of Steward's own.
    pub fn remote_voice<'a>(&self, voice: &'a str) -> Option<(&'a str, &'a str)> {
        let (engine, voice) = voice.split_once('/').unwrap_or((voice, ""));
        (self.engines.contains_key(engine) || engine == "edge").then_some((engine, voice))
    }

    /// The voices that are tried for English and for Mandarin. Each list ends in a local one, unless it is empty.
    pub fn voices(&self, of_site: Option<&super::SiteVoices>) -> [Vec<String>; 2] {
        let (own, usual, local) =
            (of_site.cloned().unwrap_or_default(), &self.tts.voices, super::Voices::default());
        [(own.en, &usual.en, local.en), (own.zh, &usual.zh, local.zh)].map(|(mut voices, usual, local)| {
            voices.extend_from_slice(usual);
            if !voices.is_empty() && voices.iter().all(|voice| self.remote_voice(voice).is_some()) {
                voices.extend(local);
            }
            voices
        })
    }

    /// Every site's lists of [`Self::voices`].
    pub fn all_voices(&self) -> impl Iterator<Item = [Vec<String>; 2]> {
        [None]
            .into_iter()
            .chain(self.sites.values().map(|site| Some(&site.voices)))
            .map(|own| self.voices(own))
    }

    pub(super) fn check_engines(&self) -> Result<()> {
        for name in self.engines.keys() {
            ensure!(
                !LOCAL_VOICES.contains(&name.as_str()) && !name.contains('/'),
                "an engine cannot be called `{name}`"
            );
            let (provider, Engine { url, region, timeout_s, .. }) = self.engine(name)?;
            within(&format!("engines.{name}.timeout_s"), timeout_s, 0.1..=60.0)?;
            let is_web = |url: &String| super::values::is_web(&url.replace("{service}", "x"));
            match provider {
                Provider::Wyoming => ensure!(
                    url.is_some_and(|url| host_and_port(&url, None).is_some()),
                    "`engines.{name}.url` must look like tcp://localhost:10300"
                ),
                Provider::Azure if url.is_none() => ensure!(
                    region.is_some_and(
                        |it| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_alphanumeric())
                    ),
                    "`engines.{name}.region` must look like westeurope"
                ),
                _ => ensure!(
                    url.as_ref().is_none_or(is_web),
                    "`engines.{name}.url` must look like http://localhost:8000/v1"
                ),
            }
        }
        for name in &self.asr.engines {
            ensure!(
                self.engine(name)?.0 != Provider::Edge,
                "Edge recognises no speech; remove it from `asr.engines`"
            );
        }
        for voice in self.all_voices().flatten().flatten() {
            match self.remote_voice(&voice) {
                Some((name, "")) if self.engine(name)?.0 != Provider::Wyoming => {
                    bail!("name a voice after the engine, as in {name}/VOICE")
                }
                Some(_) => {}
                None => drop(Model::voice(&voice)?),
            }
        }
        if let Some((name, _)) = self.wakeword.wake_engine() {
            ensure!(self.engine(name)?.0 == Provider::Wyoming, "`wakeword.engine` must be a Wyoming server");
            ensure!(
                self.wakeword.table.is_none(),
                "both `wakeword.engine` and `wakeword.table` are set; remove one"
            );
        }
        self.satellites.iter().try_for_each(|(name, satellite)| {
            let is_room = steward_proto::SiteId::named(name).is_ok_and(|site| site.kind().is_none());
            ensure!(
                is_room && *name != self.room.name,
                "a satellite cannot be called `{name}`; give it a room's name of its own"
            );
            let Satellite { esphome, wyoming, xiaozhi, .. } = satellite;
            ensure!(
                [esphome, wyoming, xiaozhi].into_iter().flatten().count() == 1,
                "`satellites.{name}` needs one of `esphome`, `wyoming` and `xiaozhi`"
            );
            let address = esphome.as_ref().or(wyoming.as_ref());
            ensure!(
                address.is_none_or(|it| host_and_port(it, Some(1)).is_some()),
                "the address of `satellites.{name}` must look like HOST or HOST:PORT"
            );
            Ok(())
        })
    }
}

impl super::Wakeword {
    /// The engine's name, and the wake words that it is to listen for.
    pub fn wake_engine(&self) -> Option<(&str, Vec<String>)> {
        let (name, words) = self.engine.as_deref().map(|it| it.split_once('/').unwrap_or((it, "")))?;
        Some((name, words.split('+').filter(|word| !word.is_empty()).map(str::to_owned).collect()))
    }
}
