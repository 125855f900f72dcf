//! `steward threads fork`.

use anyhow::Result;
use clap::Args;
use serde_json::json;
use steward_kit::{
    config::Config,
    store::{Fork, Store},
};
use steward_proto::{ThreadName, v1::resume::By};

use super::{Assignment, values_of};
use crate::{output, terminal::Terminal};

#[derive(Args)]
pub struct Options {
    thread: ThreadName,
    /// The checkpoint's number, from `threads show` [default: the last]
    #[arg(long, visible_alias = "checkpoint", value_name = "N")]
    at: Option<u64>,
    /// The new thread's name [default: a new ULID]
    #[arg(long = "as", value_name = "NAME")]
    name: Option<ThreadName>,
    /// Ask this instead of that turn's request, or next if the turn had ended
    #[arg(long)]
    text: Option<String>,
    /// Change one of the thread's values
    #[arg(long = "set", value_name = "NAME=VALUE")]
    values: Vec<Assignment>,
    /// Only make the copy
    #[arg(long, conflicts_with = "text")]
    no_run: bool,
    /// Print the turn as JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(config: &Config, store: &Store, options: Options) -> Result<()> {
    let Options { thread, at, name, text, values, no_run, .. } = options;
    let (name, replay) =
        store.fork(&thread, Fork { at, name, text, values: values_of(&values), no_run }).await?;
    if !options.json {
        output::line(&name)?;
    }
    match replay {
        Some(replay) => {
            output::turn(&Terminal::resume(config, name, By::Replay(replay)).await?, options.json)
        }
        None if options.json => output::line(json!({"thread": name.to_string()})),
        None => Ok(()),
    }
}
