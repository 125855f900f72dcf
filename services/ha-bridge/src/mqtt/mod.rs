//! MQTT: a home of its own, Steward's events and requests, and messages for the rules.

mod broker;
mod channel;
mod commands;
mod description;
mod devices;
mod discovery;
mod events;
mod requests;
mod zigbee;

use std::{cell::RefCell, time::Duration};

use anyhow::Result;
use broker::Broker;
pub use broker::Outlet;
pub use devices::{Devices, Remote};
use events::Events;
use requests::Requests;
use steward_kit::{
    config::{Config, mqtt::Mqtt},
    rooms::Rooms,
    service::Service,
};
use steward_proto::v1::home_changes::Status;
use tokio::{sync::watch, time::sleep};
use tracing::{info, warn};

use crate::{home_log::HomeLog, rules::Rules};

const RETRY: Duration = Duration::from_secs(1);
/// Devices are announced in bursts, and each new layout costs the agent a fresh index.
const SETTLE: Duration = Duration::from_millis(150);

/// Whether ha-bridge could start with the `mqtt` section.
pub fn check(config: &Config) -> Result<()> {
    if config.mqtt.url.is_some() {
        Broker::new(&config.mqtt)?;
        Devices::new(&config.mqtt, Outlet::default())?;
    }
    Ok(())
}

pub struct Link<'a> {
    pub service: &'a Service,
    pub log: &'a watch::Sender<HomeLog>,
    pub outlet: Outlet,
    /// Present if the home is the broker's.
    pub devices: Option<Remote>,
    pub rules: &'a Rules,
    pub rooms: &'a Rooms,
}

impl Link<'_> {
    pub async fn run(&self) -> Result<()> {
        let events = Events::new(self.service, &self.outlet);
        let requests = RefCell::new(Requests::new(self.service, &self.outlet, self.rooms));
        tokio::try_join!(self.stay_connected(&events, &requests), events.follow(), self.follow_layout())
            .map(drop)
    }

    async fn stay_connected(&self, events: &Events, requests: &RefCell<Requests>) -> Result<()> {
        let Service { config, health, .. } = self.service;
        let (broker, mut is_down) = (Broker::new(&config.mqtt)?.with_will(&config.mqtt), false);
        loop {
            let error = match broker.connect(&self.outlet).await {
                Err(error) => error,
                Ok(mut session) => {
                    (std::mem::take(&mut is_down) && self.devices.is_none())
                        .then(|| info!("the MQTT broker is back"));
                    self.outlet.subscribe(
                        requests
                            .borrow()
                            .filters()
                            .iter()
                            .chain(&events.filters())
                            .chain(self.rules.topics()),
                    );
                    events.introduce();
                    self.devices.iter().for_each(|remote| remote.lock().connected());
                    loop {
                        let message = match session.next().await {
                            Ok(message) => message,
                            Err(error) => break error,
                        };
                        self.devices.iter().for_each(|remote| {
                            remote.lock().receive(&message.topic, &message.payload, self.log)
                        });
                        self.rules.on_message(&message.topic, &message.payload, message.retain);
                        // A retained command is one from the past.
                        if !message.retain {
                            events.receive(&message.topic, &message.payload);
                            requests.borrow_mut().receive(&message.topic, &message.payload);
                        }
                    }
                }
            };
            if let Some(remote) = &self.devices {
                remote.lock().is_connected = false;
                self.log.send_modify(|log| log.status = Status::BrokerUnreachable);
            }
            match std::mem::replace(&mut is_down, true) {
                true => {}
                false if self.devices.is_some() => health.degraded(error.to_string()),
                false => warn!("{error}"),
            }
            sleep(RETRY).await;
        }
    }

    async fn follow_layout(&self) -> Result<()> {
        let Some(remote) = &self.devices else { return Ok(()) };
        let changed = remote.lock().changed.clone();
        loop {
            changed.notified().await;
            sleep(SETTLE).await;
            let mut devices = remote.lock();
            if devices.is_connected {
                let layout = devices.layout();
                self.service.health.ready(format!("MQTT, {} entities", layout.entities.len()));
                self.log.send_modify(|log| log.replace(layout));
            }
        }
    }
}

/// Connects once.
pub async fn examine(settings: &Mqtt) -> Result<String> {
    Broker::new(settings)?.connect(&Outlet::default()).await.map(|_| "the broker lets Steward in".into())
}
