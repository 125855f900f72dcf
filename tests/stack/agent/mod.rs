//! The agent with a scripted language model, real JetStream and tools on the bus.

mod crashes;
mod head_start;
mod models;
mod rehearsal;
mod reviews;
mod spoken;
mod threads;
mod tool_loop;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use steward_testbed::{Script, ScriptedModel, Stack, Workshop};

use crate::actions;

struct Setup {
    stack: Stack,
    model: ScriptedModel,
    workshop: Workshop,
}

impl Setup {
    async fn start(yaml: &str) -> Result<Self> {
        Self::start_with(yaml, "").await
    }

    /// With more keys for the model.
    async fn start_with(yaml: &str, keys: &str) -> Result<Self> {
        let model = ScriptedModel::start().await?;
        let stack =
            Stack::start_for_text(&format!("llms: {{{}}}\n{yaml}", model.section_with("m", keys))).await?;
        Ok(Self { workshop: Workshop::start(&stack).await?, stack, model })
    }

    /// One turn, in which the model answers with `scripts`.
    async fn say(
        &self,
        thread: &str,
        text: &str,
        scripts: impl IntoIterator<Item = Script>,
    ) -> Result<Value> {
        scripts.into_iter().for_each(|script| self.model.push(script));
        self.stack.ask(&["--thread", thread, text]).await
    }

    /// A command that prints one line of JSON.
    async fn run(&self, arguments: &[&str]) -> Result<Value> {
        self.stack.run(&[arguments, &["--json"]].concat()).await?.json()?.pop().context("it printed nothing")
    }

    async fn restart(&mut self) -> Result<()> {
        self.stack.crash_and_restart().await?;
        self.workshop.join(&self.stack).await
    }

    fn model_saw(&self, text: &str) -> bool {
        self.model.last_messages().iter().any(|message| message.contains(text))
    }
}

fn call(tool: &str, arguments: Value) -> Script {
    Script::calls(&[(tool, &arguments.to_string())])
}

/// A call to one of the workshop's tools.
fn noted(tool: &str, note: &str) -> Script {
    call(tool, json!({"note": note}))
}

fn text(words: &str) -> Script {
    Script::text(words)
}
