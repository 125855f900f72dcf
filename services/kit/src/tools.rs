//! Offering tools on the bus.

use std::{collections::HashMap, time::Duration};

use anyhow::Result;
use futures_util::{
    StreamExt,
    stream::{AbortHandle, FuturesUnordered, SelectAll, abortable, unfold},
};
use prost::Message;
use serde::de::DeserializeOwned;
use steward_proto::{
    ToolName, subjects,
    v1::{CallTool, Tool, ToolResult, Toolbox, tool_result::Outcome},
};
use tokio::{sync::watch, time::timeout};
use tracing::{Instrument, warn};

use crate::bus::{Bus, Received, Turn, TurnSubscription};

pub const ANNOUNCEMENT_INTERVAL: Duration = Duration::from_secs(10);
const USUAL_TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(60);
const CONNECTION_CHECK: Duration = Duration::from_millis(50);
const MAX_RUNNING: usize = 256;

pub fn done(content: impl Into<String>) -> ToolResult {
    ToolResult { outcome: Outcome::Done.into(), content: content.into(), ..ToolResult::default() }
}

pub fn failed(cause: impl std::fmt::Display) -> ToolResult {
    ToolResult { outcome: Outcome::Failed.into(), ..done(format!("{cause:#}")) }
}

pub fn unknown(cause: impl std::fmt::Display) -> ToolResult {
    ToolResult { outcome: Outcome::Unknown.into(), ..failed(cause) }
}

pub fn arguments<T: DeserializeOwned>(call: &CallTool) -> Result<T> {
    serde_json::from_str(&call.arguments_json).map_err(|error| anyhow::anyhow!("bad arguments: {error}"))
}

pub fn timeout_of(tool: &Tool) -> Duration {
    match tool.timeout_ms {
        0 => USUAL_TIMEOUT,
        milliseconds => LONGEST_TIMEOUT.min(Duration::from_millis(milliseconds.into())),
    }
}

/// Announces `tools` for as long as it is polled, and has `run` answer their calls, several at a time.
/// An error from `run` is a failed call; a call that outlasts its tool's time-out is dropped.
pub async fn offer(
    bus: &Bus,
    provider: &str,
    mut tools: watch::Receiver<Vec<Tool>>,
    run: impl AsyncFn(Turn, CallTool) -> Result<ToolResult>,
) -> Result<()> {
    let mut inquiries = bus.subscribe(subjects::get_tools()).await?;
    let mut ticks = tokio::time::interval(ANNOUNCEMENT_INTERVAL);
    ticks.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    let mut running = FuturesUnordered::new();
    let answer = async |Received { from: turn, message, responder }: Received<Turn, _, _>, limit| {
        let span = turn.span.clone();
        let outcome = timeout(limit, run(turn, message)).instrument(span).await;
        let result = outcome.map_or_else(|_| unknown("it ran out of time"), |ran| ran.unwrap_or_else(failed));
        responder.answer(fitted(result, bus.client().server_info().max_payload)).await;
    };
    let mut calls = SelectAll::new();
    let mut listening = HashMap::<String, (AbortHandle, Duration)>::new();
    loop {
        let mut toolbox = Toolbox { provider: provider.into(), tools: tools.borrow_and_update().clone() };
        let wanted = toolbox.tools.clone();
        toolbox.tools.retain(|tool| {
            let name = tool.name.parse::<ToolName>();
            name.inspect_err(|error| warn!("the tool {:?} is not offered: {error}", tool.name)).is_ok()
        });
        // A tool that stays keeps its subscription, and so the calls that wait in it.
        let mut gone = std::mem::take(&mut listening);
        for tool in toolbox.tools.iter().filter(|tool| tool.home.is_none()) {
            let handle = match gone.remove(&tool.name).or_else(|| listening.remove(&tool.name)) {
                Some((handle, _)) => handle,
                None => {
                    let name: ToolName = tool.name.parse()?;
                    let subscription = bus
                        .share(subjects::call_tool().within(&toolbox.provider).id(&name), "tools")
                        .await?
                        .in_turns();
                    let next = |(name, mut calls): (String, TurnSubscription<CallTool, ToolResult>)| async move {
                        Some(((name.clone(), calls.next().await), (name, calls)))
                    };
                    let (stream, handle) = abortable(unfold((tool.name.clone(), subscription), next));
                    calls.push(Box::pin(stream));
                    handle
                }
            };
            listening.insert(tool.name.clone(), (handle, timeout_of(tool)));
        }
        gone.into_values().for_each(|(handle, _)| handle.abort());
        ticks.reset_immediately();
        loop {
            tokio::select! {
                Ok(()) = tools.changed() => if *tools.borrow() != wanted { break },
                _ = ticks.tick() => if bus.is_connected() {
                    bus.publish(subjects::toolbox(), toolbox.clone()).await;
                } else {
                    ticks.reset_after(CONNECTION_CHECK);
                },
                _ = inquiries.next() => ticks.reset_immediately(),
                Some((name, mut call)) = calls.next() => if running.len() < MAX_RUNNING {
                    let limit = listening.get(&name).map_or(USUAL_TIMEOUT, |(_, limit)| *limit);
                    // Permissions fence the subject, so the subject says which tool runs.
                    call.message.name = name;
                    running.push(answer(call, limit));
                } else {
                    call.responder.answer(failed("too many calls are under way")).await;
                },
                Some(()) = running.next() => {}
            }
        }
    }
}

/// The bus drops a message that is too large, and the caller would learn nothing.
fn fitted(mut result: ToolResult, max_bytes: usize) -> ToolResult {
    if result.encoded_len() > max_bytes && result.image.take().is_some() {
        result.content.push_str("\n(Its picture is too large to show.)");
    }
    if result.encoded_len() > max_bytes {
        return ToolResult { outcome: result.outcome, ..done("(Its result is too large to show.)") };
    }
    result
}

/// The group of the tools that read and control the home.
pub const HOME: &str = "home";

/// Whether `list` has `all`, the tool or its group, and does not take it back with a `-` in front.
pub fn lists(list: &[String], tool: &str, group: &str) -> bool {
    let names = |entry: &str| ["all", tool, group].iter().any(|name| name.eq_ignore_ascii_case(entry));
    list.iter().any(|entry| names(entry))
        && !list.iter().filter_map(|entry| entry.strip_prefix('-')).any(names)
}
