//! `steward listen`: a whole room in this process, with a file for its microphone and its loudspeaker.

use std::{collections::HashSet, path::PathBuf, time::Duration};

use anyhow::{Context, Result, ensure};
use clap::Args;
use steward_kit::{
    audio::{self, SPEECH_RATE, Sound},
    bus::Bus,
    config::Config,
    health::{self, Health, State},
    service::{Service, StopSignal},
    text,
};
use steward_player::{Feed, Loudspeaker};
use steward_proto::{
    SiteId, subjects,
    v1::{TurnRecord, turn_record::End},
};
use steward_wakeword::Microphone;
use tokio::{
    sync::mpsc,
    time::{Instant, sleep},
};

use crate::{home, output};

const LONGEST_RECORDING: Duration = Duration::from_secs(2 * 3_600);
const OUTPUT_RATE: u32 = 24_000;
const TICK: Duration = Duration::from_millis(20);
/// After the file's end, for a wake phrase in its last moment to be noticed.
const AFTERMATH: Duration = Duration::from_secs(2);
/// After the file's end, for open turns to finish.
const LAST_TURN_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Args)]
pub struct Options {
    /// The recording (WAV or MP3)
    #[arg(long, value_name = "IN")]
    wav: PathBuf,
    /// Write all that the loudspeaker played, on the recording's own time line, as 16-bit PCM
    #[arg(long, value_name = "OUT.wav")]
    out: Option<PathBuf>,
    /// The area that the room is in [default: `room.area`]
    #[arg(long, value_name = "NAME")]
    area: Option<String>,
    /// Print each turn as a line of JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(mut config: Config, options: Options) -> Result<()> {
    let recording = audio::read(&options.wav, LONGEST_RECORDING)?.resampled(SPEECH_RATE)?;
    config.room.area = Some(options.area.clone().unwrap_or_else(|| config.room.area().to_owned()));
    config.room.name = format!("listen-{}", SiteId::generate());
    let site = config.room.site()?;
    let bus = Bus::connect(&config.nats, Some(&site)).await?;
    ensure!(
        health::discover(&bus).await?.iter().any(|instance| instance.service == "agent"),
        "no agent is running; start one with `steward up`"
    );
    if let Some(area) = &options.area {
        home::check_area(&bus, area).await?;
    }
    options.out.as_deref().map(audio::check_writable).transpose()?;

    let service = || Service { config: config.clone(), bus: bus.clone(), health: Health::default() };
    let (wakeword, player) = (service(), service());
    let readiness = wakeword.health.clone();
    let (sound, microphone) = Microphone::channel("file");
    let (feed, loudspeaker) = Loudspeaker::drawn("file", OUTPUT_RATE);
    let mut room = Room { recording, sound, feed, played: Sound { rate: OUTPUT_RATE, samples: Vec::new() } };
    let mut stop = StopSignal::listen()?;
    let outcome = tokio::select! {
        outcome = steward_wakeword::serve_with(wakeword, microphone) => outcome,
        outcome = steward_player::serve_with(player, loudspeaker) => outcome,
        outcome = room.play(&bus, &site, &readiness, &options) => outcome,
        () = stop.received() => Ok(()),
    };
    options.out.map(|path| audio::write_wav(&path, &room.played)).transpose()?;
    outcome
}

struct Room {
    recording: Sound,
    sound: mpsc::Sender<Vec<f32>>,
    feed: Feed,
    played: Sound,
}

impl Room {
    /// Plays the recording, then silence until its last turn has ended.
    async fn play(&mut self, bus: &Bus, site: &SiteId, wakeword: &Health, options: &Options) -> Result<()> {
        let mut wakes = bus.follow(subjects::wake().at(site)).await?;
        let mut follow_ups = bus.follow(subjects::listen().at(site)).await?;
        let mut reports = bus.follow(subjects::report().at(site)).await?;
        while wakeword.now().state() == State::Starting {
            sleep(TICK).await;
        }
        ensure!(wakeword.now().state() == State::Ready, "cannot listen without the wake phrase's model");

        let ends_at = Instant::now() + self.recording.duration() + AFTERMATH;
        let mut ticks = tokio::time::interval_at(Instant::now() + TICK, TICK);
        let (mut position, mut open, mut woke) = (0, HashSet::new(), false);
        while Instant::now() < ends_at || !open.is_empty() {
            ensure!(
                Instant::now() < ends_at + LAST_TURN_TIMEOUT,
                "the last turn did not end; is the agent still running?"
            );
            tokio::select! {
                biased;
                wake = wakes.next() => woke |= open.insert(wake.from.id),
                follow_up = follow_ups.next() => drop(open.insert(follow_up.from.id)),
                report = reports.next() => {
                    open.remove(&report.from.id);
                    show(&report.message.record.unwrap_or_default(), options.json)?;
                }
                _ = ticks.tick() => position = self.advance(position, options.out.is_some()).await?,
            }
        }
        if !woke {
            output::note("the wake phrase was not heard");
        }
        Ok(())
    }

    async fn advance(&mut self, position: usize, keep_played: bool) -> Result<usize> {
        let mut played = [0.0; audio::samples_in(TICK, OUTPUT_RATE)];
        self.feed.fill(played.iter_mut(), Duration::ZERO, |slot, sample| *slot = sample);
        self.played.samples.extend(played.iter().filter(|_| keep_played));
        let end = position + audio::samples_in(TICK, SPEECH_RATE);
        let heard =
            (position..end).map(|index| self.recording.samples.get(index).copied().unwrap_or_default());
        self.sound.send(heard.collect()).await.context("the room has closed")?;
        Ok(end)
    }
}

fn show(record: &TurnRecord, json: bool) -> Result<()> {
    if !record.failure.is_empty() {
        output::note(&record.failure);
    }
    match record.end() {
        End::OtherRoom => output::note("another room heard the wake phrase better"),
        _ if json => output::line(output::turn_json(record))?,
        End::NothingSaid => output::note("listened, but nothing was said"),
        _ => {
            output::line(format_args!(
                "> {}\n{}",
                text::one_line(&record.transcript),
                text::one_line(&record.reply)
            ))?;
            record.simulated.then(|| output::note(output::SIMULATED));
        }
    }
    Ok(())
}
