//! `steward home`.

use std::{path::Path, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use steward_kit::{bus::Bus, config::Config, home::Home, text};
use steward_proto::{
    subjects,
    v1::{LoadHome, home_changes::Status},
};

use crate::{home_timers, output};

/// The payload limit of the NATS server that `steward up` starts.
const MAX_LOADED_MIB: u64 = 8;
const LOAD_TIMEOUT: Duration = Duration::from_secs(10);

pub async fn fetch(bus: &Bus) -> Result<Home> {
    let mut home = Home::default();
    home.refresh(bus).await.context("cannot ask ha-bridge for the home")?;
    match home.status {
        Status::Connected => Ok(home),
        Status::TokenRefused => bail!(
            "Home Assistant did not accept `home_assistant.token`; create a new long-lived access token"
        ),
        Status::BrokerUnreachable => {
            bail!("the MQTT broker is unreachable; check that it runs, and the `mqtt` section")
        }
        Status::Unreachable | Status::Unspecified => {
            bail!("Home Assistant is unreachable; check that it runs, and `home_assistant.url`")
        }
    }
}

/// A mistyped area would silently mean "nowhere". If the home is away, the reply will say so.
pub async fn check_area(bus: &Bus, area: &str) -> Result<()> {
    if let Ok(home) = fetch(bus).await
        && home.area_called(area).is_none()
    {
        let known: Vec<_> = home.areas.iter().take(30).map(|area| area.name.as_str()).collect();
        bail!("the home has no area {area:?}; its areas are [{}]", known.join(", "));
    }
    Ok(())
}

pub async fn list(config: &Config, as_json: bool) -> Result<()> {
    let home = fetch(&Bus::connect(&config.nats, None).await?).await?;
    if as_json {
        home.simulated.then(|| output::note(output::SIMULATED));
        return output::line(Value::from_iter(home.entities.values().map(output::entity_json)));
    }
    home.simulated.then(|| output::line(output::SIMULATED)).transpose()?;
    let width = home.entities.keys().map(String::len).max().unwrap_or_default().min(60);
    for entity in home.entities.values() {
        let names = [&entity.name]
            .into_iter()
            .chain(&entity.aliases)
            .map(String::as_str)
            .collect::<Vec<_>>()
            .join(", ");
        let area = home.area(&entity.area).map(|area| format!(" ({})", area.name)).unwrap_or_default();
        output::line(text::one_line(&format!(
            "{:width$}  {:11}  {names}{area}",
            entity.entity_id, entity.state
        )))?;
    }
    Ok(())
}

pub async fn load(config: &Config, file: &Path) -> Result<()> {
    let json = text::read_file(file, MAX_LOADED_MIB)?;
    let timers = home_timers::parse(&json).with_context(|| file.display().to_string())?;
    let bus = Bus::connect(&config.nats, None).await?;
    // A file with a mistake in either part changes neither.
    home_timers::load(&bus, &timers, true).await.with_context(|| file.display().to_string())?;
    let answer = bus
        .request(subjects::load_home(), LoadHome { json }, LOAD_TIMEOUT)
        .await
        .context("cannot give the home to ha-bridge")?;
    ensure!(answer.refusal.is_empty(), "{}: {}", file.display(), answer.refusal);
    home_timers::load(&bus, &timers, false).await.context("the home was loaded, but not its timers")?;
    output::line(format_args!("The simulated home now has {} entities.", fetch(&bus).await?.entities.len()))
}
