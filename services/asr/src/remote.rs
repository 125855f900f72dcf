//! Recognition by Azure, by a server with OpenAI's route, or by a Wyoming server.

use anyhow::{Context, Result, bail, ensure};
use reqwest::{
    RequestBuilder,
    multipart::{Form, Part},
};
use serde_json::{Value, json};
use steward_kit::{
    audio::{self, SPEECH_RATE, Sound},
    config::engines::Provider,
    engines::Remote,
    text,
    wyoming::Event,
};
use steward_proto::v1::Language;
use tokio::time::timeout;

use crate::{Recognised, Utterance, tidy};

const MAX_ANSWER_BYTES: usize = 1 << 20;

pub async fn recognise(remote: &Remote, utterance: &Utterance) -> Result<Recognised> {
    let language = utterance
        .wake_phrase
        .as_ref()
        .map_or(utterance.language, |phrase| text::language_of(phrase, utterance.language));
    let words = async {
        match remote.provider {
            Provider::Azure => azure(remote, utterance, language).await,
            Provider::Wyoming => wyoming(remote, utterance).await,
            _ => openai(remote, utterance).await,
        }
    };
    let words = tidy::transcript(&timeout(remote.patience(), words).await.map_err(|_| remote.too_slow())??);
    let text = utterance
        .wake_phrase
        .as_ref()
        .map_or(&*words, |phrase| tidy::without_phrase(&words, phrase))
        .to_owned();
    // The wake phrase alone was heard well, though no request is left of it.
    Ok(Recognised {
        language: if words.is_empty() { Language::Unspecified } else { text::language_of(&words, language) },
        text,
    })
}

fn wav(utterance: &Utterance) -> Result<Vec<u8>> {
    audio::wav_bytes(&Sound { rate: SPEECH_RATE, samples: utterance.samples.clone() })
}

async fn answer_to(remote: &Remote, request: RequestBuilder) -> Result<Value> {
    let (mut response, mut body) = (remote.send(request).await?, Vec::new());
    while let Some(chunk) = response.chunk().await.map_err(|error| remote.explain(error))? {
        body.extend(chunk);
        ensure!(body.len() <= MAX_ANSWER_BYTES, "its answer is larger than {MAX_ANSWER_BYTES} bytes");
    }
    serde_json::from_slice(&body).ok().context("its answer is no JSON; check its address")
}

/// It takes one language at a time.
async fn azure(remote: &Remote, utterance: &Utterance, language: Language) -> Result<String> {
    let locale = if language == Language::Mandarin { "zh-CN" } else { "en-US" };
    let request = remote.post(
        "stt",
        &format!("/speech/recognition/conversation/cognitiveservices/v1?language={locale}&profanity=raw"),
    );
    let request = request
        .header("Accept", "application/json")
        .header("Content-Type", "audio/wav; codecs=audio/pcm; samplerate=16000");
    let answer = answer_to(remote, request.body(wav(utterance)?)).await?;
    match answer["RecognitionStatus"].as_str() {
        Some("Success" | "NoMatch" | "InitialSilenceTimeout" | "BabbleTimeout") => {
            Ok(answer["DisplayText"].as_str().unwrap_or_default().into())
        }
        _ => bail!("it reports an error of its own"),
    }
}

async fn openai(remote: &Remote, utterance: &Utterance) -> Result<String> {
    // Other servers know OpenAI's old name for whichever model they have.
    let usual = if remote.settings.url.is_some() { "whisper-1" } else { "gpt-transcribe" };
    let file = Part::bytes(wav(utterance)?).file_name("speech.wav").mime_str("audio/wav")?;
    let form = Form::new()
        .text("model", remote.settings.asr_model.clone().unwrap_or(usual.into()))
        .text("response_format", "json");
    let answer =
        answer_to(remote, remote.post("stt", "/audio/transcriptions").multipart(form.part("file", file)))
            .await?;
    Ok(answer["text"].as_str().context("its answer has no `text`; check its address")?.into())
}

async fn wyoming(remote: &Remote, utterance: &Utterance) -> Result<String> {
    let mut server = remote.wyoming().await?;
    server.send(Event::new("transcribe", json!({"name": remote.settings.asr_model}))).await?;
    server.send(Event::audio("audio-start", SPEECH_RATE, &[])).await?;
    for samples in utterance.samples.chunks(SPEECH_RATE as usize) {
        server.send(Event::audio("audio-chunk", SPEECH_RATE, samples)).await?;
    }
    server.send(Event::bare("audio-stop")).await?;
    loop {
        let event = server.next().await?.checked()?;
        if event.kind == "transcript" {
            return Ok(event.text("text").into());
        }
    }
}
