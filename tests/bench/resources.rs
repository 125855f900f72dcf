//! Memory after the turns, and processor time while only listening.

use std::{fmt::Write, fs, time::Instant};

use anyhow::{Context, Result};
use steward_kit::audio::Sound;
use steward_testbed::{Peer, Room, joined, silence};
use tokio::process::Command;

const QUIET_SECONDS: f32 = 60.0;
/// The detector is still at work on the last sentence when that ends.
const SETTLING_SECONDS: f32 = 3.0;
const TALK_SENTENCES: usize = 10;
/// Linux reports processor time in hundredths of a second.
const TICKS_PER_SECOND: f32 = 100.0;

/// A table with a row for each process. `talk` is speech that holds no wake phrase.
pub async fn measure(room: &Room, talk: &[&Sound]) -> Result<String> {
    let mut processes = room.stack.children()?;
    processes.push(("steward up".into(), room.stack.process.id().context("the stack has ended")?));
    let mut random = fastrand::Rng::with_seed(1);
    let mut hiss = silence(QUIET_SECONDS);
    hiss.samples.fill_with(|| (random.f32() - 0.5) * 0.004);
    let gap = silence(0.6);
    let talk =
        joined(&Vec::from_iter(talk.iter().take(TALK_SENTENCES).flat_map(|sentence| [*sentence, &gap])));
    let talking = load_during(room, &processes, &talk).await?;
    room.let_pass(SETTLING_SECONDS).await?;
    let quiet = load_during(room, &processes, &hiss).await?;
    let bare = bare_sound_load(room, &hiss).await?;

    let mut table = "\n| process | MB, proportional | peak resident MB | % of a core, quiet room | % of a core, people talking |\n|---|---|---|---|---|\n".to_owned();
    let mut totals = [0.0; 4];
    let mut row = |name: &str, [resident, peak, quiet, talking]: [f32; 4]| {
        writeln!(table, "| {name} | {resident:.0} | {peak:.0} | {quiet:.1} | {talking:.1} |")
    };
    for (index, (name, pid)) in processes.iter().enumerate() {
        let figures = [megabytes(*pid, "Pss:")?, megabytes(*pid, "VmHWM:")?, quiet[index], talking[index]];
        totals.iter_mut().zip(figures).for_each(|(total, figure)| *total += figure);
        row(name, figures)?;
    }
    row("all", totals)?;
    writeln!(table, "| baseline: arecord and aplay | | | {bare:.1} | |")?;
    Ok(table)
}

/// What it costs to keep a microphone and a loudspeaker open with Steward's periods, and do nothing.
async fn bare_sound_load(room: &Room, sound: &Sound) -> Result<f32> {
    let (mut programs, mut processes) = (Vec::new(), Vec::new());
    for (name, file) in [("arecord", "/dev/null"), ("aplay", "/dev/zero")] {
        let mut command = Command::new(name);
        command.args("-q -t raw -f FLOAT_LE -r 48000 -c 2 -F 25000 -B 50000".split(' ')).arg(file);
        let program = Peer::start(command.envs(room.sound.environment()))?;
        processes.push((name.to_owned(), program.process.id().context(name)?));
        programs.push(program);
    }
    Ok(load_during(room, &processes, sound).await?.iter().sum())
}

async fn load_during(room: &Room, processes: &[(String, u32)], sound: &Sound) -> Result<Vec<f32>> {
    let seconds_used =
        || processes.iter().map(|(_, pid)| processor_seconds(*pid)).collect::<Result<Vec<_>>>();
    let (start, before) = (Instant::now(), seconds_used()?);
    room.sound.speak(sound).await?;
    Ok(seconds_used()?
        .iter()
        .zip(before)
        .map(|(after, before)| 100.0 * (after - before) / start.elapsed().as_secs_f32())
        .collect())
}

pub fn processor_seconds(pid: u32) -> Result<f32> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat"))?;
    let user_and_system = stat.rsplit(')').next().unwrap_or_default().split_whitespace().skip(11).take(2);
    Ok(user_and_system.map(str::parse::<f32>).sum::<Result<f32, _>>()? / TICKS_PER_SECOND)
}

pub fn megabytes(pid: u32, key: &str) -> Result<f32> {
    let file = if key == "Pss:" { "smaps_rollup" } else { "status" };
    let status = fs::read_to_string(format!("/proc/{pid}/{file}"))?;
    let kibibytes =
        status.split_whitespace().skip_while(|word| *word != key).nth(1).context("no such figure")?;
    Ok(kibibytes.parse::<f32>()? * 1024.0 / 1e6)
}
