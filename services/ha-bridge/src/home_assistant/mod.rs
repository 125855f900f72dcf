//! Keeping the home's log in step with a Home Assistant, through its restarts.

mod extras;
mod registries;
mod socket;
mod states;

use std::{cell::RefCell, time::Duration};

use anyhow::{Context, Result, ensure};
use registries::Registries;
use serde_json::json;
pub use socket::{CallError, Client};
use socket::{Commands, TokenRefused};
use states::States;
use steward_kit::{config::HomeAssistant, health::Health};
use steward_proto::v1::home_changes::Status;
use tokio::{
    sync::{Notify, watch},
    time::{sleep, timeout},
};
use tracing::debug;

use crate::home_log::HomeLog;

const RETRY: Duration = Duration::from_secs(1);
/// Home Assistant can ban an address for failed logins, so these are rare.
const RETRY_AFTER_REFUSAL: Duration = Duration::from_secs(60);
/// Exposure has no event, so it is polled, which also shows that the other end is alive.
const POLL_INTERVAL: Duration = Duration::from_secs(3);
const LIST_INTERVAL: Duration = Duration::from_secs(60);
/// Registry events come in bursts.
const SETTLE: Duration = Duration::from_millis(100);

/// A client for service calls, and the work that keeps it connected.
pub fn link<'a>(
    url: &'a str,
    settings: &'a HomeAssistant,
    log: &'a watch::Sender<HomeLog>,
    health: &'a Health,
) -> (Client, impl Future<Output = Result<()>> + 'a) {
    let (client, mut commands) = socket::channel();
    let link = Link { client: client.clone(), settings, log, health };
    let work = async move {
        loop {
            let Err(error) = link.session(url, &mut commands).await else { continue };
            let is_refusal = error.is::<TokenRefused>();
            let status = if is_refusal { Status::TokenRefused } else { Status::Unreachable };
            let was = log.borrow().status;
            log.send_modify(|log| log.status = status);
            debug!("Home Assistant: {error:#}");
            if is_refusal {
                health.degraded(error.to_string());
            } else if was != status || health.now().detail.is_empty() {
                let cause = error.root_cause();
                health.degraded(format!(
                    "Home Assistant is unreachable ({cause}); check that it runs, and `home_assistant.url`"
                ));
            }
            drop(timeout(if is_refusal { RETRY_AFTER_REFUSAL } else { RETRY }, commands.turn_away()).await);
        }
    };
    (client, work)
}

/// Connects once, and says what it found.
pub async fn examine(url: &str, settings: &HomeAssistant) -> Result<String> {
    let (log, health) = (watch::Sender::new(HomeLog::default()), Health::default());
    let (client, mut commands) = socket::channel();
    let (link, mut changes) = (Link { client, settings, log: &log, health: &health }, log.subscribe());
    let error = tokio::select! {
        Err(error) = link.session(url, &mut commands) => error,
        _ = changes.wait_for(|log| log.status == Status::Connected) => return Ok(health.now().detail),
    };
    ensure!(!error.is::<TokenRefused>(), error);
    anyhow::bail!("it is unreachable ({}); check that it runs, and `home_assistant.url`", error.root_cause())
}

struct Link<'a> {
    client: Client,
    settings: &'a HomeAssistant,
    log: &'a watch::Sender<HomeLog>,
    health: &'a Health,
}

impl Link<'_> {
    async fn session(&self, url: &str, commands: &mut Commands) -> Result<()> {
        let socket = socket::open(url, self.settings.token.as_ref().ok_or(TokenRefused)?).await?;
        let (states, layout_changed) = (RefCell::new(States::default()), Notify::new());
        let lists_changed = Notify::new();
        let on_event = |event| {
            let mut states = states.borrow_mut();
            let changes = states.apply(event);
            if changes.layout {
                layout_changed.notify_one();
            }
            changes.entities.iter().any(|id| id.starts_with("todo.")).then(|| lists_changed.notify_one());
            self.log.send_modify(|log| {
                for (id, state) in changes.entities.iter().filter_map(|id| Some((id, states.shareable(id)?)))
                {
                    log.set_state(id, state);
                }
            });
        };
        tokio::select! {
            outcome = socket::run(socket, commands, on_event) => outcome,
            outcome = self.follow(&states, &layout_changed, &lists_changed) => outcome,
            outcome = self.follow_lists(&states, &lists_changed) => outcome,
        }
    }

    /// An item that is renamed changes no state, so the lists are also read now and then.
    async fn follow_lists(&self, states: &RefCell<States>, changed: &Notify) -> Result<()> {
        loop {
            drop(timeout(LIST_INTERVAL, changed.notified()).await);
            let lists = self.log.borrow().ids_in("todo");
            for id in lists {
                let Some(items) = extras::todo_items(&self.client, &id).await? else { continue };
                states.borrow_mut().add(&id, "todo_items", items);
                states
                    .borrow()
                    .shareable(&id)
                    .into_iter()
                    .for_each(|state| self.log.send_modify(|log| log.set_state(&id, state)));
            }
        }
    }

    async fn follow(
        &self,
        states: &RefCell<States>,
        layout_changed: &Notify,
        lists_changed: &Notify,
    ) -> Result<()> {
        let client = &self.client;
        let config = client.ask(json!({"type": "get_config"})).await?;
        // Until then, many entities are missing or unavailable.
        ensure!(config["state"] == "RUNNING", "it is still starting");
        for registry in ["entity", "device", "area", "floor"] {
            client
                .ask(
                    json!({"type": "subscribe_events", "event_type": format!("{registry}_registry_updated")}),
                )
                .await?;
        }
        client.ask(json!({"type": "subscribe_events", "event_type": "core_config_updated"})).await?;
        client.ask(json!({"type": "subscribe_entities"})).await?;
        timeout(socket::ANSWER_TIMEOUT, layout_changed.notified()).await.context("it sent no states")?;
        loop {
            let exposed = registries::exposed(client).await?;
            let registries = Registries::fetch(client, exposed.as_ref(), &self.settings.names).await?;
            for (id, fields) in extras::script_fields(client, registries.exposed.iter()).await? {
                states.borrow_mut().add(&id, "fields", fields);
            }
            let layout = registries.layout(&states.borrow());
            let version = config["version"].as_str().unwrap_or_default();
            let limit = if exposed.is_none() {
                "; with an administrator's token, those without a unique id would show too"
            } else {
                ""
            };
            self.health.ready(format!(
                "Home Assistant {version}, {} exposed entities{limit}",
                layout.entities.len()
            ));
            self.log.send_modify(|log| log.replace(layout));
            lists_changed.notify_one();
            while timeout(POLL_INTERVAL, layout_changed.notified()).await.is_err() {
                if exposed.is_none() {
                    client.ask(json!({"type": "ping"})).await?;
                } else if registries::exposed(client).await? != exposed {
                    break;
                }
            }
            sleep(SETTLE).await;
        }
    }
}
