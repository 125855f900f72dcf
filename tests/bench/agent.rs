//! The agent's own cost: a turn with one tool call, and a match among many questions.

use std::{fs, time::Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use steward_answers::Answers;
use steward_kit::config::Config;
use steward_proto::{subjects, v1::Facts};
use steward_testbed::{ScriptedModel, Signal, Stack, Workshop};

use crate::percentiles;

/// The turns around the 10th and the 1,000th. The first is timed in several threads, to have as many.
const EARLY: std::ops::Range<usize> = 5..15;
const LATE: std::ops::Range<usize> = 975..1_025;
const APPENDS_PER_TURN: u32 = 7;
const QUESTIONS: usize = 10_000;

pub fn microseconds(since: Instant) -> u32 {
    since.elapsed().as_micros() as u32
}

pub fn in_milliseconds(microseconds: Vec<u32>) -> String {
    let figures = percentiles(microseconds);
    let figures = figures.split(" / ").flat_map(str::parse::<f32>).map(|it| format!("{:.1}", it / 1e3));
    Vec::from_iter(figures).join(" / ")
}

pub async fn measure_turns() -> Result<()> {
    let model = ScriptedModel::start().await?;
    model.call_then_say("feed", "There you are.");
    let mut stack = Stack::start_for_text(&format!("llms: {{{}}}", model.section("instant"))).await?;
    let _workshop = Workshop::start(&stack).await?;
    let converse = async |thread: &str, timed: std::ops::Range<usize>| {
        let mut times = Vec::new();
        for number in 1..timed.end {
            let start = Instant::now();
            let record = stack.turn(thread, &format!("feed cat number {number}")).await?;
            times.extend(timed.contains(&number).then(|| microseconds(start)));
            ensure!(record.actions.len() == 1 && record.failure.is_empty(), "{record:?}");
        }
        anyhow::Ok(times)
    };
    let mut early = Vec::new();
    for thread in 0..LATE.len() / EARLY.len() {
        early.extend(converse(&format!("short{thread}"), EARLY).await?);
    }
    let server =
        stack.children()?.into_iter().find(|(name, _)| name == "nats-server").context("no server")?.1;
    let before = written_by(server)?;
    let late = converse("long", LATE).await?;
    let to_disk = (written_by(server)? - before) / LATE.end as u64;
    let stored = folder_size(&stack.path("data/jetstream"))?
        / (LATE.end + LATE.len() / EARLY.len() * EARLY.end) as u64;

    let store = steward_kit::store::Store::new(&stack.bus, &stack.config);
    let (mut baseline, mut sequence) = (Vec::new(), 0);
    for _ in LATE {
        let start = Instant::now();
        for _ in 0..APPENDS_PER_TURN {
            sequence =
                store.append(subjects::facts(), sequence, Facts::default()).await?.context("it clashed")?;
        }
        baseline.push(microseconds(start));
    }
    let syncs = fs::read_to_string(stack.path("data/nats.conf"))?.contains("always");
    println!(
        "\nA turn with one tool call, from the request to the report, with a model and a tool that answer at once."
    );
    println!("nats-server {}, which syncs every write: {syncs}.\n", stack.bus.client().server_info().version);
    println!(
        "| turn 10 | turn 1,000 | baseline: {APPENDS_PER_TURN} bare appends | bytes stored | bytes written |\n|---|---|---|---|---|"
    );
    let times = [early, late, baseline].map(in_milliseconds).join(" | ");
    println!("| {times} | {stored} | {to_disk} |");
    stack.stop(Signal::TERM).await.map(drop)
}

/// The bytes that the process has sent towards the disk, in whole pages.
fn written_by(pid: u32) -> Result<u64> {
    let counters = fs::read_to_string(format!("/proc/{pid}/io"))?;
    Ok(counters
        .split_whitespace()
        .skip_while(|word| *word != "write_bytes:")
        .nth(1)
        .context("no such figure")?
        .parse()?)
}

fn folder_size(path: &std::path::Path) -> Result<u64> {
    if path.is_file() {
        return Ok(path.metadata()?.len());
    }
    fs::read_dir(path)?.map(|entry| folder_size(&entry?.path())).sum()
}

pub async fn measure_answers() -> Result<()> {
    const THINGS: &str = "key torch passport ladder kettle blanket charger umbrella hammer diary wallet pillow \
        camera basket helmet candle bucket mirror violin compass";
    const COLOURS: &str = "red green blue yellow black white brown purple orange grey";
    let question = |opening: &str, index: usize| {
        let word = |words: &'static str, at| words.split_whitespace().cycle().nth(at).unwrap_or_default();
        format!(
            "{opening} the {} {} of flat {}",
            word(COLOURS, index / 20),
            word(THINGS, index),
            index / 200 + 1
        )
    };
    println!("\n| questions | found | by meaning, ms |\n|---|---|---|");
    for count in [100, QUESTIONS] {
        let (folder, mut config) = (tempfile::tempdir()?, Config::load(None)?);
        let pair = |index| json!({"question": question("Where is", index), "answer": index.to_string()});
        let file = config.agent.answers.insert(folder.path().join("qa_pairs.json"));
        fs::write(file, Value::from_iter((0..count).map(pair)).to_string())?;
        let answers =
            Answers::open_file(&config, config.agent.answers.as_ref().context("it is set above")?).await;
        answers.settled().await;
        let (mut times, mut found) = (Vec::new(), 0);
        for index in (0..count).step_by(count / 100) {
            let start = Instant::now();
            let answer = answers.by_meaning(&question("where can I find", index)).await;
            times.push(microseconds(start));
            found += usize::from(answer.is_some_and(|answer| answer.text() == index.to_string()));
        }
        println!("| {count} | {found} of {} | {} |", times.len(), in_milliseconds(times.clone()));
    }
    Ok(())
}
