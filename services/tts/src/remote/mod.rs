//! Speech from Azure, from a server with OpenAI's route, from a Wyoming server or from Edge, as it arrives.

mod edge;

use std::time::Duration;

use anyhow::{Result, ensure};
use reqwest::RequestBuilder;
use serde_json::json;
use steward_kit::{
    audio::{self, Converter, Sound, samples_in},
    config::engines::Provider,
    engines::Remote,
    wyoming::Event,
};
use tokio::time::timeout;

use crate::SPEECH_RATE;

/// The rate that Azure is asked for, and that OpenAI's `pcm` has.
const PCM_RATE: u32 = 24_000;
const MAX_SAMPLES: usize = samples_in(Duration::from_secs(180), SPEECH_RATE);

#[derive(Clone)]
pub struct RemoteVoice {
    pub remote: Remote,
    pub voice: String,
    pub speed: f32,
    spare: edge::Spare,
}

type Take<'a> = &'a mut (dyn FnMut(Sound) -> Result<()> + Send);

impl RemoteVoice {
    pub fn new(remote: Remote, voice: &str, speed: f32) -> Self {
        let this = Self { remote, voice: voice.into(), speed, spare: edge::Spare::default() };
        (this.remote.provider == Provider::Edge).then(|| this.spare.renew(&this));
        this
    }

    /// Gives `take` each piece, at [`SPEECH_RATE`].
    pub async fn say(&self, words: &str, mut take: impl FnMut(Vec<f32>) + Send) -> Result<()> {
        let (mut converter, mut length) = (Converter::to(SPEECH_RATE), 0);
        let mut convert = |sound: Sound| {
            let samples = converter.push(&sound.samples, sound.rate)?;
            length += samples.len();
            ensure!(length <= MAX_SAMPLES, "its sound does not end");
            take(samples);
            Ok(())
        };
        match self.remote.provider {
            Provider::Azure => self.fetch(self.to_azure(words), &mut convert).await?,
            Provider::OpenAi => self.fetch(self.to_openai(words), &mut convert).await?,
            Provider::Wyoming => self.wyoming(words, &mut convert).await?,
            Provider::Edge => edge::say(self, words, &mut convert).await?,
        }
        ensure!(length > 0, "it sent no sound; check the voice `{}`", self.voice);
        take(converter.finish());
        Ok(())
    }

    /// Has it say one word.
    pub async fn try_out(&self) -> Result<()> {
        self.say(if self.voice.starts_with("zh") { "好" } else { "OK" }, drop).await
    }

    fn rate_in_percent(&self) -> String {
        format!("{:+.0}%", (self.speed - 1.0) * 100.0)
    }

    fn to_azure(&self, words: &str) -> RequestBuilder {
        let locale = Vec::from_iter(self.voice.split('-').take(2)).join("-");
        let ssml = format!(
            r#"<speak version="1.0" xmlns="http://www.w3.org/2001/10/synthesis" xml:lang="{}"><voice name="{}"><prosody rate="{}">{}</prosody></voice></speak>"#,
            as_xml_text(&locale),
            as_xml_text(&self.voice),
            self.rate_in_percent(),
            as_xml_text(words)
        );
        let request =
            self.remote.post("tts", "/cognitiveservices/v1").header("Content-Type", "application/ssml+xml");
        request.header("X-Microsoft-OutputFormat", "raw-24khz-16bit-mono-pcm").body(ssml)
    }

    fn to_openai(&self, words: &str) -> RequestBuilder {
        let model = self.remote.settings.tts_model.as_deref().unwrap_or("tts-1");
        let body = json!({"model": model, "input": words, "voice": self.voice, "response_format": "pcm", "speed": self.speed});
        self.remote.post("tts", "/audio/speech").json(&body)
    }

    async fn fetch(&self, request: RequestBuilder, take: Take<'_>) -> Result<()> {
        let (mut response, mut pcm) = (self.remote.send(request).await?, Vec::new());
        let kind =
            response.headers().get("content-type").and_then(|kind| kind.to_str().ok()).unwrap_or_default();
        ensure!(
            !["text/", "json", "mpeg"].iter().any(|it| kind.contains(it)),
            "its answer is no PCM; check its address"
        );
        while let Some(chunk) = response.chunk().await.map_err(|error| self.remote.explain(error))? {
            // A chunk may end within a sample.
            pcm.extend(chunk);
            take(Sound { rate: PCM_RATE, samples: audio::from_pcm(&pcm) })?;
            pcm.drain(..pcm.len() / 2 * 2);
        }
        Ok(())
    }

    async fn wyoming(&self, words: &str, take: Take<'_>) -> Result<()> {
        let (mut server, mut request) = (self.remote.wyoming().await?, json!({"text": words}));
        if !self.voice.is_empty() {
            request["voice"] = json!({"name": self.voice});
        }
        server.send(Event::new("synthesize", request)).await?;
        loop {
            let event = timeout(self.remote.patience(), server.next())
                .await
                .map_err(|_| self.remote.too_slow())??
                .checked()?;
            match event.kind.as_str() {
                "audio-chunk" => take(event.sound()?)?,
                "audio-stop" => return Ok(()),
                _ => {}
            }
        }
    }
}

fn as_xml_text(text: &str) -> String {
    let escaped = |character: char| match character {
        '&' | '<' | '>' | '"' | '\'' => format!("&#{};", character as u32),
        '\u{fffe}' | '\u{ffff}' => String::new(),
        _ if character.is_control() => " ".into(),
        _ => character.into(),
    };
    text.chars().map(escaped).collect()
}
