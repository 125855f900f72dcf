//! The spoken commands that Steward and its peer are both given, and what each should lead to.

use anyhow::{Context, Result};
use serde_json::json;
use steward_kit::{
    audio::{Sound, level_db},
    text::is_han,
};
use steward_testbed::{HomeAssistant, Voice, fan_noise, joined, over, silence};

use crate::accuracy::Clip;

const ENGLISH_VOICES: [&str; 4] =
    ["kokoro/af_heart", "kokoro/am_michael", "kokoro/bf_emma", "kokoro/bm_george"];
const FRAME: usize = 480;
const ABOVE_NOISE_DB: f32 = 6.0;
const NOISE_BELOW_DB: f32 = 10.0;
const MANDARIN_VOICES: [&str; 2] = ["kokoro/zf_xiaoxiao", "kokoro/zm_yunxi"];

pub struct Request {
    pub text: String,
    /// With its wake phrase, and without.
    pub in_room: Sound,
    pub bare: Sound,
    wanted: Option<(&'static str, &'static str)>,
}

pub struct Set {
    pub name: &'static str,
    pub language: &'static str,
    pub requests: Vec<Request>,
}

/// Half have the wake phrase in the same breath.
pub async fn synthetic(is_mandarin: bool) -> Result<Set> {
    let (name, language, phrase, names) = match is_mandarin {
        true => ("Mandarin", "zh-CN", "你好管家", &MANDARIN_VOICES[..]),
        false => ("English", "en", "Hey Steward", &ENGLISH_VOICES[..]),
    };
    let mut voices = Vec::new();
    for name in names {
        voices.push(Voice::named(name, 1.0).await.context("set STEWARD_MODELS__FOLDER to Kokoro's voices")?);
    }
    let lines =
        include_str!("commands.txt").lines().skip(1).filter(|line| line.starts_with(is_han) == is_mandarin);
    let mut requests = Vec::new();
    for (index, line) in lines.enumerate() {
        let (voice, fields) = (&voices[index / 2 % voices.len()], Vec::from_iter(line.split(" | ")));
        let bare = voice.say(fields[0]).await?;
        let in_room = match index % 2 {
            0 => voice.say(&format!("{phrase}, {}", fields[0])).await?,
            _ => joined(&[&voice.say(phrase).await?, &silence(1.0), &bare]),
        };
        requests.push(Request {
            text: fields[0].into(),
            in_room,
            bare,
            wanted: Some((fields[1], fields[2])),
        });
    }
    Ok(Set { name, language, requests })
}

/// Each after a synthetic wake phrase.
pub async fn human(clips: &[Clip]) -> Result<Set> {
    let wake = Voice::english().await?.say("Hey Steward.").await?;
    let request = |clip: &Clip| {
        let mut bare = clip.sound.clone();
        // The noise of the recording room goes on after the last word.
        let levels = Vec::from_iter(bare.samples.chunks(FRAME).map(level_db));
        let noise = level_db(&bare.samples[bare.samples.len().saturating_sub(10 * FRAME)..]);
        let last_word = levels.iter().rposition(|level| *level > noise.max(-60.0) + ABOVE_NOISE_DB);
        bare.samples.truncate(last_word.map_or(usize::MAX, |at| (at + 1) * FRAME));
        Request {
            text: clip.text.clone(),
            in_room: joined(&[&wake, &silence(1.0), &bare]),
            bare,
            wanted: None,
        }
    };
    let requests = clips.iter().filter(|clip| clip.set == "commands-en").map(request).collect();
    Ok(Set { name: "English, human", language: "en", requests })
}

pub fn clean_and_noisy(speech: &Sound) -> [Sound; 2] {
    let clean = joined(&[&silence(0.3), speech, &silence(1.0)]);
    let noisy = over(&clean, &fan_noise(), NOISE_BELOW_DB);
    [clean, noisy]
}

impl Request {
    /// Has the home show something else than what is wanted.
    pub async fn upset(&self, home: &HomeAssistant) -> Result<()> {
        let Some((id, wanted)) = self.wanted.filter(|(id, _)| *id != "says") else { return Ok(()) };
        let mut entity = home.entity(id).await?;
        match wanted.split_once('=') {
            Some((attribute, _)) => entity["attributes"][attribute] = json!(7),
            None => entity["state"] = json!(if wanted == "on" { "off" } else { "on" }),
        }
        home.post(&format!("/api/states/{id}"), entity).await.map(drop)
    }

    pub async fn is_done(&self, home: &HomeAssistant, reply: &str) -> Result<bool> {
        Ok(match self.wanted {
            None => true,
            Some(("says", part)) => reply.to_lowercase().contains(part) && !reply.contains("Sorry"),
            Some((id, wanted)) => match (home.entity(id).await?, wanted.split_once('=')) {
                (entity, Some((attribute, value))) => {
                    (entity["attributes"][attribute].as_f64().unwrap_or_default() - value.parse::<f64>()?)
                        .abs()
                        <= 1.0
                }
                (entity, None) => entity["state"] == wanted,
            },
        })
    }
}
