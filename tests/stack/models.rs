//! Fetching model files, and doing without them.

use std::{
    fs,
    sync::{Arc, Mutex},
};

use anyhow::Result;
use steward_kit::{
    audio,
    config::Config,
    health::State,
    models::{self, catalog::Model},
};
use steward_testbed::{Outcome, Stack, Voice, steward};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpListener,
};

use crate::assert_heard;

const VOICE: &str = "piper/en_US-test-low";

fn file_body() -> Vec<u8> {
    (0..200_000u32).map(|index| (index % 251) as u8).collect()
}

/// A hub, or a proxy for one, that has only [`VOICE`] and hangs up halfway through its first answer.
/// Returns its address and the requests that it gets.
async fn unreliable_hub() -> Result<(String, Arc<Mutex<Vec<String>>>)> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let (url, requests) =
        (format!("http://{}", listener.local_addr()?), Arc::<Mutex<Vec<String>>>::default());
    let seen = requests.clone();
    tokio::spawn(async move {
        while let Ok((mut socket, _)) = listener.accept().await {
            let mut request = Vec::new();
            while !request.ends_with(b"\r\n\r\n") {
                request.push(socket.read_u8().await?);
            }
            let request = String::from_utf8(request)?;
            let from = request
                .split_once("range: bytes=")
                .and_then(|(_, rest)| rest.split('-').next()?.parse::<usize>().ok());
            let (status, body) = match from {
                _ if !request.contains("/resolve/main/en/en_US/test/low/") => ("404 Not Found", Vec::new()),
                Some(from) => ("206 Partial Content", file_body().split_off(from)),
                None => ("200 OK", file_body()),
            };
            let count = seen.lock().map_or(0, |mut seen| {
                seen.push(request);
                seen.len()
            });
            let head = format!(
                "HTTP/1.1 {status}\r\ncontent-length: {}\r\netag: \"1\"\r\nconnection: close\r\n\r\n",
                body.len()
            );
            socket
                .write_all(
                    &[head.as_bytes(), &body[..if count == 1 { body.len() / 2 } else { body.len() }]]
                        .concat(),
                )
                .await?;
        }
        anyhow::Ok(())
    });
    Ok((url, requests))
}

#[tokio::test]
async fn an_interrupted_download_through_a_proxy_leaves_nothing_broken_and_resumes() -> Result<()> {
    let (folder, (proxy, requests)) = (tempfile::tempdir()?, unreliable_hub().await?);
    let hub = format!("http://127.0.0.1:{}", steward_testbed::free_port()?);
    let yaml = format!(
        "models: {{hub: '{hub}/', proxy: '{proxy}', cache: cache}}\ntts: {{voices: {{en: {VOICE}}}}}"
    );
    fs::write(folder.path().join("steward.yaml"), yaml)?;
    let run =
        async |arguments: &[&str]| Outcome::of(steward(folder.path()).arg("models").args(arguments)).await;
    let is_missing = async || {
        anyhow::Ok(
            run(&["list"]).await?.stdout.lines().any(|line| line.contains(VOICE) && line.contains("missing")),
        )
    };
    let files = folder.path().join("cache/rhasspy/piper-voices/en/en_US/test/low");

    let broken = run(&["pull", VOICE]).await?;
    assert!(!broken.succeeded && broken.stderr.contains("broke off"), "{broken:?}");
    assert!(is_missing().await? && !files.join("en_US-test-low.onnx.json").exists());

    assert!(run(&["pull", VOICE]).await?.succeeded && !is_missing().await?);
    assert!(
        fs::read_dir(files)?
            .map(|file| fs::read(file.unwrap().path()).unwrap())
            .eq([file_body(), file_body()])
    );
    let resumed = requests.lock().unwrap()[1].clone();
    assert!(
        resumed.starts_with(&format!("GET {hub}/rhasspy/")) && resumed.contains("range: bytes=99999-"),
        "{resumed}"
    );
    run(&["pull", "whisper-huge"]).await?.refused("use one of")
}

#[tokio::test]
async fn a_voice_that_cannot_be_fetched_is_replaced_and_the_loss_is_told() -> Result<()> {
    let (hub, _) = unreliable_hub().await?;
    let yaml = format!("models: {{hub: '{hub}'}}\ntts: {{voices: {{zh: [kokoro/zf_nobody, espeak]}}}}");
    let stack = Stack::start_with(&yaml, &[("STEWARD_MODELS__DOWNLOAD", "true".into())]).await?;
    assert_eq!(stack.log().matches("404 Not Found").count(), 1);
    assert_eq!(stack.log().matches("Mandarin replies fall back to espeak").count(), 1);
    assert_eq!(stack.ask(&["打开厨房灯", "--out", "reply.wav"]).await?["reply"], "厨房灯已打开。");
    assert!(audio::read(&stack.path("reply.wav"), steward_testbed::PATIENCE)?.duration().as_secs_f32() > 1.0);
    Ok(())
}

#[tokio::test]
async fn with_no_models_text_still_works_and_a_model_that_arrives_is_taken_up() -> Result<()> {
    let (stack, voice) = (Stack::start("models: {cache: empty}").await?, Voice::english().await?);
    assert_eq!(stack.log().matches("speech is not understood").count(), 1);
    assert_eq!(stack.ask(&["turn on the kitchen light"]).await?["reply"], "The kitchen light is on.");
    let request = voice.say("What time is it?").await?;
    let refusal = stack.ask_aloud(&request).await.unwrap_err().to_string();
    assert!(refusal.contains("speech recognition failed"), "{refusal}");

    let model = Model::recogniser("whisper-base")?;
    for (file, source) in model.files.iter().zip(models::locate(&Config::load(None)?.models, &model).unwrap())
    {
        let target = stack.path("empty").join(&file.repository).join(&file.path);
        fs::create_dir_all(target.parent().unwrap())?;
        std::os::unix::fs::symlink(source, target)?;
    }
    stack.until("asr", State::Ready).await?;
    assert_heard(&stack.ask_aloud(&request).await?, "what time is it");
    Ok(())
}
