//! `make bench`: the figures of docs/performance.md.

mod accuracy;
mod agent;
mod assist;
mod console;
mod engines;
mod faults;
mod interruptions;
mod latency;
mod mqtt;
mod pauses;
mod plot;
mod requests;
mod resources;
mod scale;
mod spoken;
mod telephone;
mod understanding;
mod wake;

use std::path::PathBuf;

use steward_kit::output::percentiles;
use steward_testbed::{output_of, steward};

#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let only = std::env::var("ONLY").unwrap_or_default();
    let wants = |part| only.is_empty() || only.split(',').any(|named| named == part);
    if wants("cases") {
        understanding::measure_cases(folder("CASES").as_deref()).await?;
    }
    if wants("understanding") {
        understanding::measure_speed()?;
    }
    if wants("mqtt") {
        mqtt::measure().await?;
    }
    if wants("agent") {
        agent::measure_turns().await?;
    }
    if wants("answers") {
        agent::measure_answers().await?;
    }
    if wants("console") {
        console::measure().await?;
    }
    if wants("engines") {
        engines::measure().await?;
    }
    if wants("telephone") {
        telephone::measure().await?;
    }
    if wants("scale") {
        scale::measure().await?;
    }
    // These two are `make chaos`.
    if !only.is_empty() && wants("chaos") {
        faults::inflict().await?;
    }
    if !only.is_empty() && wants("soak") {
        faults::soak().await?;
    }
    let clips = folder("AUDIO").map(|folder| accuracy::clips_in(&folder)).transpose()?.unwrap_or_default();
    if clips.is_empty() {
        println!("\nNOT MEASURED: anything with human voices. Name a folder of recordings with AUDIO=.");
    }
    if wants("latency") {
        latency::measure(&clips).await?;
    }
    if wants("crowd") {
        let folder = tempfile::tempdir()?;
        println!("\n{}", output_of(steward(folder.path()).args(["bench", "--speakers=1,2,4,8"])).await?);
    }
    if wants("pauses") {
        pauses::measure(folder("CASES").as_deref()).await?;
    }
    if let Some(cases) = folder("CASES").filter(|_| wants("spoken")) {
        spoken::measure(&cases).await?;
    }
    if wants("accuracy") {
        accuracy::measure(&clips).await?;
    }
    if wants("interruptions") {
        interruptions::measure(&clips).await?;
    }
    if wants("wake") {
        wake::measure(&clips).await?;
    }
    Ok(())
}

fn folder(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from)
}

fn setting(name: &str, usual: usize) -> usize {
    std::env::var(name).ok().and_then(|value| value.parse().ok()).unwrap_or(usual)
}
