//! `steward bench`: this machine's timings, on a stack of its own with the sample home.

use std::{path::Path, process::Stdio, time::Instant};

use anyhow::{Context, Result, ensure};
use clap::Args;
use futures_util::future::try_join_all;
use steward_kit::{
    audio::SPEECH_RATE,
    bus::Bus,
    config::{Config, Locale},
    live,
    output::percentiles,
};
use steward_proto::{
    SiteId,
    v1::{Timings, turn_record::Route},
};
use steward_tts::Speaker;
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::{Child, Command},
};

use crate::{
    models, output,
    settings::{self, write_private},
};

const ENGLISH_LIGHTS: [&str; 4] = ["kitchen light", "bedroom light", "desk lamp", "living room light"];
const MANDARIN_LIGHTS: [&str; 4] = ["厨房灯", "卧室灯", "台灯", "客厅灯"];
const AUDIBLE: f32 = 0.01;

#[derive(Args)]
pub struct Options {
    /// How many people finish speaking at the same moment; several are tried in turn
    #[arg(long, default_value = "1", value_delimiter = ',', value_name = "N", value_parser = clap::value_parser!(u8).range(1..=16))]
    speakers: Vec<u8>,
    /// Commands for each number of speakers
    #[arg(long, default_value_t = 16, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=80))]
    turns: u8,
}

pub async fn run(own: Config, options: Options) -> Result<()> {
    let Config { language, asr, tts, models, engines, .. } = own;
    let config = Config { language, asr, tts, models, engines, ..Config::default() };
    models::fetch_wanted(&config).await?;
    output::note(format_args!("Speaking to the sample home. Nothing in yours is touched."));
    let count = usize::from(options.turns);
    let requests = requests(&config, count * options.speakers.len()).await?;

    let (folder, began) = (tempfile::tempdir()?, Instant::now());
    let (mut stack, config) = start(&config, folder.path()).await?;
    output::line(format!("Ready in {:.1} s. Milliseconds, p50 / p95:\n", began.elapsed().as_secs_f32()))?;
    output::line(
        "| speakers | understood | endpoint | asr | agent | tts | last word to first word |\n|---|---|---|---|---|---|---|",
    )?;
    let bus = Bus::connect(&config.nats, None).await?;
    for (speakers, requests) in options.speakers.iter().zip(requests.chunks(count)) {
        let mut turns = Vec::new();
        for together in requests.chunks(usize::from(*speakers)) {
            let longest = together.iter().map(Vec::len).max().unwrap_or_default();
            let say = async |(index, samples): (usize, &Vec<f32>)| {
                let padded =
                    [&vec![0.0; SPEECH_RATE as usize / 4 + longest - samples.len()], &samples[..]].concat();
                live::say(&bus, &config, SiteId::named(&format!("bench{index}"))?, &padded).await
            };
            turns.extend(try_join_all(together.iter().enumerate().map(say)).await?);
        }
        turns.retain(|(record, _)| record.route() == Route::Home);
        let stages: [fn(Timings) -> Option<u32>; 4] =
            [|it| it.endpoint, |it| it.asr, |it| it.agent, |it| it.tts];
        let stages =
            stages.map(|stage| percentiles(turns.iter().filter_map(|(record, _)| stage(record.timings?))));
        let waits = percentiles(turns.iter().filter_map(|(_, wait)| Some(wait.as_ref()?.as_millis() as u32)));
        output::line(format!(
            "| {speakers} | {} of {count} | {} | {waits} |",
            turns.len(),
            stages.join(" | ")
        ))?;
    }
    Ok(stack.kill().await?)
}

/// Each has a reply of its own, so none comes from the voice's memory.
async fn requests(config: &Config, count: usize) -> Result<Vec<Vec<f32>>> {
    let (speaker, mut requests) = (Speaker::load(config).await?.0, Vec::new());
    for index in 0..count {
        let (light, percent) = (index % ENGLISH_LIGHTS.len(), 21 + index % 79);
        let sentence = match config.language {
            Locale::Mandarin => format!("把{}的亮度调到百分之{percent}。", MANDARIN_LIGHTS[light]),
            _ => format!("Set the {} to {percent} percent.", ENGLISH_LIGHTS[light]),
        };
        let sound = (*speaker.say(&sentence, config.language.into()).await?).clone();
        let mut samples = sound.resampled(SPEECH_RATE)?.samples;
        samples.truncate(samples.iter().rposition(|sample| sample.abs() > AUDIBLE).unwrap_or_default());
        requests.push(samples);
    }
    Ok(requests)
}

async fn start(config: &Config, folder: &Path) -> Result<(Child, Config)> {
    let file = folder.join(settings::CONFIG_NAME);
    write_private(&file, &serde_json::to_string(config)?)?;
    let mut up = Command::new(std::env::current_exe()?);
    up.args(["up", "--port", "0", "--data"]).arg(folder).arg("--config").arg(&file);
    for variable in settings::overriding_variables() {
        up.env_remove(variable);
    }
    // It must neither listen to the room nor take the sound card.
    up.env("ALSA_CONFIG_PATH", "/dev/null").stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true);
    let mut stack = up.spawn()?;
    let first = BufReader::new(stack.stdout.take().context("it has no pipe")?).lines().next_line().await?;
    ensure!(first.is_some(), "the stack did not start; `steward doctor` may tell why");
    Ok((stack, serde_json::from_slice(&std::fs::read(folder.join(settings::STACK_NAME))?)?))
}
