//! What Steward's client of each engine costs, against stand-ins that answer at once.

use std::{
    path::Path,
    process::Stdio,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use steward_testbed::{Signal, SpeechServices, Stack, Voice, within};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    process::Command,
};

use crate::percentiles;

pub async fn measure() -> Result<()> {
    let (services, request) =
        (SpeechServices::start().await?, Voice::english().await?.say("Turn on the kitchen light.").await?);
    println!("\n| engine | asr, ms | tts to first sound, ms |\n|---|---|---|");
    for engine in ["azure", "openai", "wyoming", "edge"] {
        let asr = if engine == "edge" { "" } else { engine };
        let yaml = format!(
            "asr: {{engines: [{asr}]}}\ntts: {{voices: {{en: {engine}/en-US-AvaNeural, zh: espeak}}}}"
        );
        let (mut stack, mut times) =
            (Stack::start(&format!("{}{yaml}", services.section)).await?, [vec![], vec![]]);
        for percent in 1..=20 {
            if !asr.is_empty() {
                times[0].extend(stack.ask_aloud(&request).await?["timings_ms"]["asr"].as_u64());
            }
            // As between turns, Edge's next process has time to start.
            tokio::time::sleep(Duration::from_secs(asr.is_empty().into())).await;
            let turn = stack.ask(&[&format!("desk lamp to {percent}%"), "--out", "reply.wav"]).await?;
            times[1].extend(turn["timings_ms"]["tts"].as_u64());
        }
        println!(
            "| {engine} | {} |",
            times.map(|times| percentiles(times.into_iter().map(|ms| ms as u32))).join(" | ")
        );
        stack.stop(Signal::TERM).await?;
    }
    let mut alone = Vec::new();
    for _ in 0..20 {
        alone.push(edge_alone(&services.edge).await?.as_millis() as u32);
    }
    println!("| baseline: edge-tts alone, from its text to its first byte | | {} |", percentiles(alone));
    Ok(())
}

async fn edge_alone(program: &Path) -> Result<Duration> {
    let mut command = Command::new(program);
    command.args(["--file", "-", "--write-media", "-"]).env("PYTHONUNBUFFERED", "1");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
    let (mut input, mut output) = child.stdin.take().zip(child.stdout.take()).context("it has no pipes")?;
    tokio::time::sleep(Duration::from_secs(1)).await;
    let start = Instant::now();
    input.write_all(b"The desk lamp is at 5 percent.").await?;
    drop(input);
    within("edge-tts", output.read_u8()).await??;
    Ok(start.elapsed())
}
