//! The `timers` of a home file.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use steward_kit::{
    bus::{Bus, RequestError},
    text,
};
use steward_proto::{
    subjects,
    v1::{LoadTimers, load_timers::Countdown},
};

use crate::output;

const TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
struct File {
    timers: Option<Vec<Timer>>,
}

/// As Home Assistant describes one. Its `rounded_…` keys only repeat `total_seconds_left`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Timer {
    name: Option<String>,
    area: Option<String>,
    is_active: Option<bool>,
    start_hours: Option<f64>,
    start_minutes: Option<f64>,
    start_seconds: Option<f64>,
    total_seconds_left: Option<f64>,
    rounded_hours_left: Option<f64>,
    rounded_minutes_left: Option<f64>,
    rounded_seconds_left: Option<f64>,
}

pub fn parse(json: &str) -> Result<Vec<Countdown>> {
    let file: File = steward_kit::json::parse(json).context("not a home file")?;
    Ok(file.timers.into_iter().flatten().map(countdown).collect())
}

fn countdown(timer: Timer) -> Countdown {
    let seconds = |parts: [Option<f64>; 3]| {
        parts
            .into_iter()
            .zip([3600.0, 60.0, 1.0])
            .filter_map(|(count, unit)| Some(count? * unit))
            .reduce(|a, b| a + b)
    };
    let length = seconds([timer.start_hours, timer.start_minutes, timer.start_seconds]);
    let rounded = seconds([timer.rounded_hours_left, timer.rounded_minutes_left, timer.rounded_seconds_left]);
    let left = timer.total_seconds_left.or(rounded);
    Countdown {
        name: text::one_line(&timer.name.unwrap_or_default()),
        area: text::one_line(&timer.area.unwrap_or_default()),
        length_s: length.or(left).unwrap_or_default().ceil() as u32,
        left_s: left.or(length).unwrap_or_default().ceil() as u32,
        paused: timer.is_active == Some(false),
    }
}

pub async fn load(bus: &Bus, countdowns: &[Countdown], only_check: bool) -> Result<()> {
    let load = LoadTimers { countdowns: countdowns.to_vec(), only_check };
    match bus.request(subjects::load_timers(), load, TIMEOUT).await {
        Err(RequestError::NoResponder) if countdowns.is_empty() => {
            (!only_check).then(|| output::note("The agent is not running, so its timers stay as they were."));
        }
        answer => {
            let refusal = answer.context("cannot give the timers to the agent")?.refusal;
            ensure!(refusal.is_empty(), refusal);
        }
    }
    Ok(())
}
