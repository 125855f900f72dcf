//! `steward ask`: one turn, typed or recorded.

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use clap::Args;
use steward_kit::{
    audio::{self, SPEECH_RATE},
    config::Config,
    text,
};
use steward_proto::v1::turn_record::End;

use crate::{
    output,
    terminal::{Request, Speaker, Terminal},
};

const LONGEST_RECORDING: Duration = Duration::from_secs(120);

#[derive(Args)]
pub struct Options {
    /// What to ask
    #[arg(required_unless_present = "wav", conflicts_with = "wav")]
    text: Vec<String>,
    /// Ask with a recording (WAV or MP3) instead
    #[arg(long, value_name = "IN")]
    wav: Option<PathBuf>,
    /// Write the spoken reply as 16-bit PCM
    #[arg(long, value_name = "OUT.wav")]
    out: Option<PathBuf>,
    /// Print the whole turn as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    speaker: Speaker,
}

pub async fn run(config: &Config, options: Options) -> Result<()> {
    let request = match &options.wav {
        Some(path) => Request::Recorded(audio::read(path, LONGEST_RECORDING)?.resampled(SPEECH_RATE)?),
        None => Request::Typed(options.text.join(" ")),
    };
    ensure!(
        !matches!(&request, Request::Typed(text) if text.trim().is_empty()),
        "the request is empty; say what you want"
    );
    let terminal = Terminal::connect(config, options.speaker).await?;
    options.out.as_deref().map(audio::check_writable).transpose()?;
    let speak = options.out.is_some() || options.wav.is_some();
    let (record, sound) = terminal.take_turn(request, speak, |_| Ok(())).await?;

    if options.wav.is_some() && !options.json && record.end() != End::NothingSaid {
        output::note(format_args!("heard: {}", text::one_line(&record.transcript)));
    }
    options.out.map(|path| audio::write_wav(&path, &sound)).transpose()?;
    output::turn(&record, options.json)
}
