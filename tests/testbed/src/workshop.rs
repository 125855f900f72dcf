//! Somebody else's tool provider on the bus, which notes every call.
//!
//! `feed` acts, `order` needs approval, `jam` fails, `read_meter` answers with its note, `dump` with half
//! a megabyte, and `slow_feed` and `slow_read` wait for [`Workshop::release`].

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use serde_json::{Value, json};
use steward_kit::tools;
use steward_proto::v1::{CallTool, Tool, tool::Risk};
use tokio::{sync::watch, task::JoinSet};

use crate::{Stack, eventually};

const TOOLS: [(&str, Risk); 7] = [
    ("feed", Risk::Acts),
    ("order", Risk::Guarded),
    ("jam", Risk::Acts),
    ("read_meter", Risk::Reads),
    ("dump", Risk::Reads),
    ("slow_feed", Risk::Acts),
    ("slow_read", Risk::Reads),
];

#[derive(Default)]
pub struct Workshop {
    calls: Arc<Mutex<Vec<String>>>,
    released: watch::Sender<bool>,
    provider: JoinSet<Result<()>>,
}

impl Workshop {
    pub async fn start(stack: &Stack) -> Result<Self> {
        let mut workshop = Self::default();
        workshop.join(stack).await?;
        Ok(workshop)
    }

    /// Offers the tools on this stack's bus, and no longer on the last.
    pub async fn join(&mut self, stack: &Stack) -> Result<()> {
        let tool = |(name, risk): (&str, Risk)| Tool {
            name: name.into(),
            parameters_json:
                json!({"type": "object", "properties": {"note": {"type": "string"}}, "required": ["note"]})
                    .to_string(),
            risk: risk.into(),
            group: "workshop".into(),
            timeout_ms: 60_000,
            ..Tool::default()
        };
        let (bus, calls, released) = (stack.bus.clone(), self.calls.clone(), self.released.subscribe());
        self.provider = JoinSet::new();
        self.provider.spawn(async move {
            let run = move |_, call: CallTool| {
                let (calls, mut released) = (calls.clone(), released.clone());
                async move {
                    let arguments: Value = tools::arguments(&call)?;
                    let note = arguments["note"].as_str().unwrap_or_default();
                    calls
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .push(format!("{} {note}", call.name));
                    if call.name.starts_with("slow") {
                        released.wait_for(|released| *released).await?;
                    }
                    Ok(match call.name.as_str() {
                        "jam" => tools::failed("the hopper is stuck"),
                        "dump" => tools::done("row 17 of the table; ".repeat(25_000)),
                        _ => tools::done(note),
                    })
                }
            };
            let (_unchanging, offered) = watch::channel(TOOLS.map(tool).into());
            tools::offer(&bus, "workshop", offered, run).await
        });
        stack.tool("feed").await.map(drop)
    }

    /// Each as `tool note`, in order.
    pub fn calls(&self) -> Vec<String> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub async fn until_calls(&self, count: usize) -> Result<()> {
        eventually("the tools to be called", async || self.calls().len() >= count).await
    }

    pub fn release(&self) {
        self.released.send_replace(true);
    }
}
