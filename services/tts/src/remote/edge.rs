//! Edge's voices, through the owner's own `edge-tts`. The service is unofficial, and only that program keeps up with it.

use std::{
    io::PipeReader,
    process::Stdio,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, ensure};
use steward_kit::{audio, text};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    process::{Child, Command},
    sync::mpsc,
    time::{sleep, timeout},
};

use super::{RemoteVoice, Take};

const MAX_COMPLAINT_BYTES: u64 = 64 << 10;
/// A program that starts keeps a core busy, so the one that speaks gets to send its request first.
const HEAD_START: Duration = Duration::from_millis(50);

/// The program, with its output. It takes half a second to start, so one always waits for its text.
#[derive(Clone, Default)]
pub struct Spare(Arc<Mutex<Option<(Child, PipeReader)>>>);

impl Spare {
    pub fn renew(&self, voice: &RemoteVoice) {
        self.replace(start(voice).ok());
    }

    fn replace(&self, new: Option<(Child, PipeReader)>) -> Option<(Child, PipeReader)> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), new)
    }
}

fn start(voice: &RemoteVoice) -> Result<(Child, PipeReader)> {
    let mut command = Command::new(voice.remote.settings.command.as_deref().unwrap_or("edge-tts".as_ref()));
    command.args([format!("--voice={}", voice.voice), format!("--rate={}", voice.rate_in_percent())]);
    command
        .args(["--file", "-", "--write-media", "-"])
        .envs([("PYTHONUTF8", "1"), ("PYTHONUNBUFFERED", "1")]);
    let (mp3, output) = std::io::pipe()?;
    let child =
        command.stdin(Stdio::piped()).stdout(output).stderr(Stdio::piped()).kill_on_drop(true).spawn();
    Ok((
        child.map_err(|error| {
            anyhow!("edge-tts cannot be run ({error}); install it with `pipx install edge-tts`")
        })?,
        mp3,
    ))
}

pub async fn say(voice: &RemoteVoice, words: &str, take: Take<'_>) -> Result<()> {
    let remote = &voice.remote;
    let (mut child, mp3) = voice.spare.replace(None).map_or_else(|| start(voice), Ok)?;
    let (mut input, complaints) =
        child.stdin.take().zip(child.stderr.take()).context("edge-tts has no pipes")?;
    let (decoded, mut sounds) = mpsc::channel(64);
    tokio::task::spawn_blocking(move || audio::decode_stream(mp3, |sound| Ok(decoded.blocking_send(sound)?)));
    let last_complaint = tokio::spawn(async move {
        let (mut lines, mut last) =
            (BufReader::new(complaints.take(MAX_COMPLAINT_BYTES)).lines(), String::new());
        while let Ok(Some(line)) = lines.next_line().await {
            last = line;
        }
        last
    });
    // If it has ended already, its complaint says why.
    drop(timeout(remote.patience(), input.write_all(words.as_bytes())).await);
    drop(input);
    let same_voice = voice.clone();
    tokio::spawn(async move {
        sleep(HEAD_START).await;
        same_voice.spare.renew(&same_voice);
    });
    while let Some(sound) = timeout(remote.patience(), sounds.recv()).await.map_err(|_| remote.too_slow())? {
        take(sound)?;
    }
    let ended =
        timeout(remote.patience(), async { (child.wait().await, last_complaint.await.unwrap_or_default()) });
    let (status, complaint) = ended.await.map_err(|_| remote.too_slow())?;
    // The rest of a line may hold the address, with its token.
    let cause = text::one_line(complaint.split([',', '\'']).next().unwrap_or_default());
    ensure!(status?.success(), "edge-tts failed ({cause}); check the network, or upgrade it");
    Ok(())
}
