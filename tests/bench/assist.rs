//! The peer: Home Assistant's own pipeline, with its Wyoming servers for Whisper and Piper.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use steward_kit::{
    audio::{self, SPEECH_RATE, Sound},
    config::Config,
    models::{self, catalog::Model},
};
use steward_testbed::{HomeAssistant, Peer, eventually, free_port, http, installed, within};
use tokio::{
    net::TcpStream,
    process::Command,
    time::{Instant, sleep_until},
};
use tokio_tungstenite::tungstenite::Message;

const FRAME: usize = 320;
/// Without a prompt in Simplified characters its Whisper writes Traditional ones, which Assist does not match.
const MANDARIN_PROMPT: &str = "--initial-prompt=以下是普通话的句子。";
/// The entities of the plain Whisper and of the prompted one.
const RECOGNISERS: [&str; 2] = ["stt.faster_whisper", "stt.faster_whisper_2"];

pub struct Assist<'a> {
    home: &'a HomeAssistant,
    /// Of its Whisper, its Piper, and its Whisper for Mandarin.
    pub ports: Vec<u16>,
    _servers: Vec<Peer>,
    _folder: tempfile::TempDir,
}

#[derive(Default)]
pub struct Answer {
    pub transcript: String,
    pub reply: String,
    pub is_understood: bool,
    /// From the last word to the ends of the endpointing, the recognition and the intent, and to the first sound.
    pub marks: [u32; 4],
}

impl<'a> Assist<'a> {
    pub async fn start(home: &'a HomeAssistant) -> Result<Self> {
        let (config, folder) = (Config::load(None)?, tempfile::tempdir()?);
        // Under a name of its own, or the server would want to fetch it.
        let files = models::obtain(&config.models, &Model::voice(&config.tts.voices.en[0])?).await?;
        for (file, name) in files.iter().zip(["same.onnx.json", "same.onnx"]) {
            std::os::unix::fs::symlink(file, folder.path().join(name))?;
        }
        let threads = std::thread::available_parallelism()?;
        let whisper = format!(
            "--model={} --compute-type=int8 --cpu-threads={threads}",
            installed("whisper-base").display()
        );
        let (mut servers, mut ports) = (Vec::new(), Vec::new());
        for (module, arguments, entity) in [
            ("wyoming_faster_whisper", whisper.clone(), RECOGNISERS[0]),
            ("wyoming_piper", "--voice=same".into(), "tts.piper"),
            ("wyoming_faster_whisper", format!("{whisper} {MANDARIN_PROMPT}"), RECOGNISERS[1]),
        ] {
            let (mut command, port) = (Command::new(installed("assist/bin/python")), free_port()?);
            command
                .args(["-m", module, &format!("--uri=tcp://127.0.0.1:{port}"), "--data-dir"])
                .arg(folder.path());
            command.args(arguments.split(' ')).env("HF_HUB_OFFLINE", "1").stderr(std::process::Stdio::null());
            servers.push(Peer::start(&mut command)?);
            eventually(module, async || TcpStream::connect(("127.0.0.1", port)).await.is_ok()).await?;
            home.add_wyoming(port).await?;
            eventually(entity, async || home.entity(entity).await.is_ok()).await?;
            ports.push(port);
        }
        Ok(Self { home, ports, _servers: servers, _folder: folder })
    }

    pub async fn pipeline(&self, language: &str) -> Result<Value> {
        let create = json!({
            "type": "assist_pipeline/pipeline/create", "name": language, "language": language,
            "conversation_engine": "conversation.home_assistant", "conversation_language": language,
            "stt_engine": RECOGNISERS[usize::from(language != "en")], "stt_language": language[..2],
            "tts_engine": null, "tts_language": null, "tts_voice": null, "wake_word_entity": null, "wake_word_id": null,
        });
        Ok(self.home.command(create).await?["id"].take())
    }

    /// Unless `is_live`, the sound is sent all at once.
    pub async fn hear(&self, pipeline: &Value, sound: &Sound, is_live: bool) -> Result<Answer> {
        let url = format!("{}/api/websocket", self.home.url.replacen("http", "ws", 1));
        let (mut sink, mut events) =
            tokio_tungstenite::connect_async_with_config(url, None, true).await?.0.split();
        let run = json!({"id": 1, "type": "assist_pipeline/run", "pipeline": pipeline, "start_stage": "stt",
            "end_stage": "intent", "input": {"sample_rate": SPEECH_RATE}});
        for message in [json!({"type": "auth", "access_token": self.home.token}), run] {
            within("Home Assistant", events.next()).await?;
            sink.send(Message::text(message.to_string())).await?;
        }
        let mut next = async || {
            let message = within("the pipeline", events.next()).await?.context("it hung up")??;
            anyhow::Ok(serde_json::from_str::<Value>(message.to_text()?)?)
        };
        let handler = loop {
            match next().await? {
                message if message["success"] == false => bail!("{message}"),
                message => match message["event"]["data"]["runner_data"]["stt_binary_handler_id"].as_u64() {
                    Some(handler) => break handler as u8,
                    None => continue,
                },
            }
        };
        let samples = [&[0.0; 4_800][..], &sound.samples, &[0.0; 48_000]].concat();
        let start = Instant::now();
        let last_word = start + Duration::from_millis(300) + sound.duration();
        let talk = async {
            for (index, frame) in samples.chunks(FRAME).enumerate() {
                if is_live {
                    sleep_until(start + audio::duration_of((index + 1) * FRAME, SPEECH_RATE)).await;
                }
                sink.send(Message::binary([vec![handler], audio::to_pcm(frame)].concat())).await?;
            }
            sink.send(Message::binary(vec![handler])).await?;
            std::future::pending().await
        };
        let listen = async {
            let mut answer = Answer::default();
            loop {
                let event = next().await?["event"].take();
                let stage =
                    ["stt-vad-end", "stt-end", "intent-end"].iter().position(|name| event["type"] == *name);
                stage.inspect(|stage| answer.marks[*stage..].fill(last_word.elapsed().as_millis() as u32));
                answer.transcript.extend(event["data"]["stt_output"]["text"].as_str());
                if event["type"] == "intent-end" || event["type"] == "error" {
                    let response = &event["data"]["intent_output"]["response"];
                    answer.reply = response["speech"]["plain"]["speech"].as_str().unwrap_or_default().into();
                    answer.is_understood =
                        response["response_type"].as_str().is_some_and(|kind| kind != "error");
                    return anyhow::Ok(answer);
                }
            }
        };
        let mut answer = tokio::select! {
            answer = listen => answer?,
            failure = talk => return failure,
        };
        if is_live
            && answer.is_understood
            && !answer.reply.is_empty()
            && !answer.reply.contains(steward_kit::text::is_han)
        {
            self.speak(&answer.reply).await?;
            answer.marks[3] = last_word.elapsed().as_millis() as u32;
        }
        Ok(answer)
    }

    /// Returns at the first bytes of sound. Home Assistant's cache is on, as it is for its users.
    async fn speak(&self, reply: &str) -> Result<()> {
        let wanted =
            json!({"engine_id": "tts.piper", "message": reply, "options": {"preferred_format": "wav"}});
        let path = self.home.post("/api/tts_get_url", wanted).await?["path"].take();
        let url = format!("{}{}", self.home.url, path.as_str().unwrap_or_default());
        http()?.get(url).send().await?.error_for_status()?.chunk().await?.context("it said nothing").map(drop)
    }
}
