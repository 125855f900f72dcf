//! Carrying out an action and finding out what really happened. Home Assistant reports success for
//! entities that are unknown, unavailable or jammed, so only the entity's own state counts.

use std::time::Duration;

use serde_json::{Map, Value};
use steward_proto::{
    domain_of,
    v1::{
        Action, ActionResult,
        action_result::{Fault, Outcome},
        home_changes::Status,
    },
};
use tokio::{
    sync::watch,
    time::{Instant, timeout_at},
};

use crate::{
    expectation,
    home_assistant::{CallError, Client},
    home_log::{HomeLog, State},
    mqtt::Remote,
    simulated,
};

/// For the call and its confirmation together.
const DEADLINE: Duration = Duration::from_secs(9);
/// Locks get until the deadline: their motors are slow.
const CONFIRMATION: Duration = Duration::from_secs(3);
const UNREACHABLE: &str = "the home is unreachable";
/// In the data, these would widen the action to entities that were never checked.
const TARGET_KEYS: [&str; 5] = ["entity_id", "device_id", "area_id", "floor_id", "label_id"];

#[derive(Clone)]
pub enum Backend {
    HomeAssistant(Client),
    Mqtt(Remote),
    Simulated,
}

pub fn failed(action: Action, fault: Fault, detail: &str) -> ActionResult {
    ActionResult { fault: fault.into(), detail: detail.into(), ..ended(action, Outcome::Failed) }
}

fn ended(action: Action, outcome: Outcome) -> ActionResult {
    ActionResult { action: Some(action), outcome: outcome.into(), ..ActionResult::default() }
}

pub async fn carry_out(backend: &Backend, log: &watch::Sender<HomeLog>, action: Action) -> ActionResult {
    let deadline = Instant::now() + DEADLINE;
    let checked = check(&log.borrow(), &action);
    let (before, data) = match checked {
        Ok(checked) => checked,
        Err((fault, detail)) => return failed(action, fault, detail),
    };
    let call = async {
        match backend {
            Backend::HomeAssistant(client) => client.call_service(&action, &data).await,
            Backend::Mqtt(remote) => remote.lock().command(&action, &data, log),
            Backend::Simulated => {
                let after = simulated::apply(&action, &data, before.clone()).map_err(CallError::Refused)?;
                log.send_modify(|log| log.set_state(&action.entity_id, after));
                Ok(())
            }
        }
    };
    match timeout_at(deadline, call).await.unwrap_or(Err(CallError::NoAnswer)) {
        Ok(()) => confirm(log, action, &data, &before, deadline).await,
        Err(CallError::NotSent) => failed(action, Fault::HomeUnreachable, UNREACHABLE),
        Err(CallError::NothingFound) => failed(action, Fault::NothingFound, "the search found nothing"),
        Err(CallError::Refused(reason)) => failed(action, Fault::Refused, &reason),
        Err(CallError::NoAnswer) => {
            ActionResult { detail: "the home did not answer".into(), ..ended(action, Outcome::Unknown) }
        }
    }
}

type Refusal = (Fault, &'static str);

fn check(log: &HomeLog, action: &Action) -> Result<(State, Map<String, Value>), Refusal> {
    if log.status != Status::Connected {
        return Err((Fault::HomeUnreachable, UNREACHABLE));
    }
    let entity =
        log.get(&action.entity_id).ok_or((Fault::NoSuchEntity, "no such entity is exposed to assistants"))?;
    if entity.state.value == "unavailable" {
        return Err((Fault::Unavailable, "the device is unavailable"));
    }
    let data = if action.data_json.is_empty() {
        Some(Map::new())
    } else {
        serde_json::from_str(&action.data_json).ok()
    };
    let data = data.filter(|data| !TARGET_KEYS.iter().any(|key| data.contains_key(*key)));
    Ok((
        entity.state.clone(),
        data.ok_or((Fault::Refused, "the data must be a JSON object that names no target"))?,
    ))
}

async fn confirm(
    log: &watch::Sender<HomeLog>,
    action: Action,
    data: &Map<String, Value>,
    before: &State,
    deadline: Instant,
) -> ActionResult {
    if expectation::gives_no_feedback(before) {
        return ended(action, Outcome::Sent);
    }
    let is_met = |now: &State| expectation::is_met(&action, data, before, now);
    let has_failed = |now: &State| now != before && ["jammed", "unavailable"].contains(&now.value.as_str());
    let state_in = |log: &HomeLog| log.get(&action.entity_id).map(|entity| entity.state.clone());
    let is_settled =
        |log: &HomeLog| state_in(log).is_none_or(|now| is_met(&now) != Some(false) || has_failed(&now));
    let deadline = if domain_of(&action.entity_id) == "lock" {
        deadline
    } else {
        deadline.min(Instant::now() + CONFIRMATION)
    };
    drop(timeout_at(deadline, log.subscribe().wait_for(is_settled)).await);

    let Some(now) = state_in(&log.borrow()) else {
        return failed(action, Fault::NoSuchEntity, "the entity has gone");
    };
    let result = match (now.value.as_str(), is_met(&now)) {
        ("jammed", _) => failed(action, Fault::Jammed, "the lock is jammed"),
        ("unavailable", _) => failed(action, Fault::Unavailable, "the device is unavailable"),
        (_, Some(true)) => ended(action, Outcome::Done),
        (_, None) => ended(action, Outcome::Sent),
        (_, Some(false)) => {
            ActionResult { detail: "the device did not confirm".into(), ..ended(action, Outcome::Unknown) }
        }
    };
    ActionResult { state: now.value, ..result }
}
