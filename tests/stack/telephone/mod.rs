//! Calls, by each of the three ways in.

mod chat;
pub mod clients;
mod sip;

use std::net::SocketAddr;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use steward_kit::audio::Sound;
use steward_testbed::{Stack, eventually};

const SIP: &str = "sip: '127.0.0.1:0'";

fn sip(stack: &Stack) -> Result<SocketAddr> {
    stack.config.ivr.sip.context("SIP is off")
}

/// Waits for the latest call to have ended with `outcome`.
async fn record(stack: &Stack, outcome: &str) -> Result<Value> {
    let mut latest = Value::Null;
    let has_ended = async || {
        let calls = stack.run(&["calls", "--json", "--last", "1"]).await.and_then(|printed| printed.json());
        latest = calls.ok().and_then(|mut calls| calls.pop()).unwrap_or_default();
        latest["outcome"] == outcome
    };
    let waited = eventually(outcome, has_ended).await;
    waited.with_context(|| latest.to_string()).map(|()| latest)
}

fn said_by(record: &Value, who: &str) -> Vec<String> {
    let lines = record["transcript"].as_array().into_iter().flatten().filter(|line| line["by"] == who);
    lines.filter_map(|line| line["text"].as_str()).map(str::to_owned).collect()
}

async fn assert_says(stack: &Stack, sound: &Sound, phrases: &[&str]) -> Result<()> {
    let words = stack.transcribe(sound).await?;
    phrases.iter().for_each(|phrase| crate::assert_resembles(&words, phrase));
    Ok(())
}
