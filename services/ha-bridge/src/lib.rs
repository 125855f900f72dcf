//! The home: a real Home Assistant, devices on MQTT, or a simulated home from a file. And the rules that watch it.

mod actions;
mod expectation;
mod home_assistant;
mod home_file;
mod home_log;
mod mqtt;
mod rules;
mod simulated;
mod tools;
mod voice;

use actions::Backend;
use anyhow::{Result, ensure};
pub use home_file::read as read_home;
use home_log::{HomeLog, Layout};
use rules::Rules;
use steward_kit::{bus::Received, config::Config, rooms::Rooms, service::Service};
use steward_proto::{subjects, v1::action_result::Fault};
use tokio::{sync::watch, task::JoinSet};
use tracing::Instrument;

const MAX_ACTIONS: usize = 1_024;

/// Whether ha-bridge could start with this configuration and the files that it names.
pub fn check(config: &Config) -> Result<()> {
    config.home.file.as_deref().map(read_home).transpose()?;
    mqtt::check(config)
}

/// Tries each of the home's servers that is configured.
pub async fn examine(config: &Config) -> Vec<(&'static str, Result<String>)> {
    let mut findings = Vec::new();
    if let Some(url) = &config.home_assistant.url {
        findings.push(("Home Assistant", home_assistant::examine(url, &config.home_assistant).await));
    }
    if config.mqtt.url.is_some() {
        findings.push(("MQTT", mqtt::examine(&config.mqtt).await));
    }
    findings
}

pub async fn serve(service: Service) -> Result<()> {
    let (Service { config, bus, .. }, log) = (&service, watch::Sender::new(HomeLog::default()));
    let (rooms, outlet) = (Rooms::default(), mqtt::Outlet::default());
    let is_on_mqtt =
        config.mqtt.url.is_some() && config.home_assistant.url.is_none() && config.home.file.is_none();
    let devices = is_on_mqtt
        .then(|| mqtt::Devices::new(&config.mqtt, outlet.clone()).map(mqtt::Remote::new))
        .transpose()?;
    let watch_events = async {
        let rules = Rules::recall(&service, &rooms, log.subscribe()).await;
        let link = mqtt::Link {
            service: &service,
            log: &log,
            outlet,
            devices: devices.clone(),
            rules: &rules,
            rooms: &rooms,
        };
        let on_mqtt = async { if config.mqtt.url.is_some() { link.run().await } else { Ok(()) } };
        tokio::try_join!(on_mqtt, rules.run(&service, log.subscribe()), rooms.follow(bus)).map(drop)
    };
    tokio::try_join!(
        present_home(&service, &log, devices.clone()),
        tools::announce(bus, log.subscribe()),
        watch_events
    )
    .map(drop)
}

async fn present_home(
    service: &Service,
    log: &watch::Sender<HomeLog>,
    on_mqtt: Option<mqtt::Remote>,
) -> Result<()> {
    let Service { config, health, .. } = service;
    if let Some(url) = &config.home_assistant.url {
        let (client, link) = home_assistant::link(url, &config.home_assistant, log, health);
        tokio::select! {
            outcome = link => outcome,
            outcome = answer(service, log, Backend::HomeAssistant(client)) => outcome,
        }
    } else if let Some(remote) = on_mqtt {
        log.send_modify(|log| log.status = steward_proto::v1::home_changes::Status::BrokerUnreachable);
        answer(service, log, Backend::Mqtt(remote)).await
    } else if config.home.file.is_none() && !config.uses_sample_home() {
        // Sample devices would take requests that are meant for the owner's own.
        log.send_modify(|log| log.replace(Layout::default()));
        health.ready("no home; set `home_assistant.url`, `mqtt.url` or `home.file` to have one");
        answer(service, log, Backend::Simulated).await
    } else {
        let (layout, name) = match &config.home.file {
            Some(path) => (home_file::read(path)?, format!("simulated home from {}", path.display())),
            None => (home_file::parse(home_file::SAMPLE)?, "simulated sample home".into()),
        };
        log.send_modify(|log| log.simulate(layout));
        health.ready(name);
        answer(service, log, Backend::Simulated).await
    }
}

async fn answer(
    Service { bus, health, .. }: &Service,
    log: &watch::Sender<HomeLog>,
    backend: Backend,
) -> Result<()> {
    let mut reads = bus.share(subjects::home_changes(), "ha-bridge").await?;
    let mut acts = bus.share(subjects::act(), "ha-bridge").await?.in_turns();
    let mut loads = bus.share(subjects::load_home(), "ha-bridge").await?;
    let load = |json: &str| {
        ensure!(
            matches!(backend, Backend::Simulated),
            "this stack serves a real home; only a simulated home can be replaced"
        );
        let layout = home_file::parse(json)?;
        log.send_modify(|log| log.simulate(layout));
        health.ready("simulated home, loaded from a file");
        Ok(())
    };
    let mut running = JoinSet::new();
    loop {
        tokio::select! {
            read = reads.next() => {
                let changes = log.borrow().changes_since(&read.message);
                read.responder.answer(changes).await;
            }
            request = loads.next() => match load(&request.message.json) {
                Ok(()) => request.responder.accept().await,
                Err(error) => request.responder.refuse(error).await,
            },
            Received { from: turn, message, responder } = acts.next() => {
                let action = message.action.unwrap_or_default();
                if running.len() >= MAX_ACTIONS {
                    responder.answer(actions::failed(action, Fault::Refused, "too many actions are under way")).await;
                } else {
                    let (backend, log) = (backend.clone(), log.clone());
                    let act = async move { responder.answer(actions::carry_out(&backend, &log, action).await).await };
                    running.spawn(act.instrument(turn.span));
                }
            }
            Some(_) = running.join_next() => {}
        }
    }
}
