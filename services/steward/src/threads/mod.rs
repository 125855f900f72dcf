//! `steward threads`: reading, changing and forking conversations.

mod fork;

use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use clap::Subcommand;
use serde_json::{Value, json};
use steward_kit::{
    bus::Bus,
    config::Config,
    store::{NO_SUCH_THREAD, Store, Values, view},
    text,
};
use steward_proto::{
    ThreadName,
    v1::{Checkpoint, OwnerEdit},
};

use crate::output;

#[derive(Subcommand)]
pub enum Command {
    /// Show every thread, the latest last
    List {
        /// Print them as a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Show a thread's checkpoints, with their numbers
    Show {
        thread: ThreadName,
        /// Print it as `export` does
        #[arg(long)]
        json: bool,
    },
    /// Print the named threads, or all, as a line of JSON each
    Export { threads: Vec<ThreadName> },
    /// Set values that the prompt can read; NAME= removes one
    Set {
        thread: ThreadName,
        #[arg(required = true, value_name = "NAME=VALUE")]
        values: Vec<Assignment>,
    },
    /// Go on from any checkpoint in a new thread; no action is repeated
    Fork(fork::Options),
    /// Remove threads, with their reviews and their actions' records
    Delete {
        #[arg(required = true)]
        threads: Vec<ThreadName>,
    },
}

/// `NAME=VALUE`. A value that is not JSON is a text.
#[derive(Clone)]
pub struct Assignment(pub String, pub Value);

impl FromStr for Assignment {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, value) = text.split_once('=').context("write it as NAME=VALUE")?;
        let as_text = |_| if value.is_empty() { Value::Null } else { value.into() };
        Ok(Self(name.trim().into(), serde_json::from_str(value).unwrap_or_else(as_text)))
    }
}

fn values_of(assignments: &[Assignment]) -> Values {
    assignments.iter().map(|Assignment(name, value)| (name.clone(), value.to_string())).collect()
}

pub async fn run(config: &Config, command: Command) -> Result<()> {
    let store = Store::new(&Bus::connect(&config.nats, None).await?, config);
    match command {
        Command::List { json } => list(&store, json).await,
        Command::Show { thread, json: true } => {
            output::line(view::json(&thread, &store.whole(&thread).await?))
        }
        Command::Show { thread, .. } => {
            store.whole(&thread).await?.iter().map(view::line).try_for_each(output::line)
        }
        Command::Export { mut threads } => {
            if threads.is_empty() {
                threads.extend(store.threads().await?.into_iter().map(|(thread, _)| thread));
            }
            for thread in &threads {
                output::line(view::json(thread, &store.whole(thread).await?))?;
            }
            Ok(())
        }
        Command::Set { thread, values } => {
            output::line(view::values(&store.edit(&thread, &values_of(&values), OwnerEdit::default()).await?))
        }
        Command::Fork(options) => fork::run(config, &store, options).await,
        Command::Delete { threads } => {
            for thread in &threads {
                ensure!(store.delete(thread).await?, "{thread}: {NO_SUCH_THREAD}");
            }
            Ok(())
        }
    }
}

async fn list(store: &Store, json: bool) -> Result<()> {
    let threads = store.threads().await?;
    if json {
        let entry = |(thread, last): &(ThreadName, Checkpoint)| json!({"thread": thread.to_string(), "checkpoints": last.number, "changed": output::time(last.at)});
        return output::line(Value::from_iter(threads.iter().map(entry)));
    }
    threads.is_empty().then(|| output::note("there are no threads"));
    threads.iter().try_for_each(|(thread, last)| {
        let (name, time) = (text::one_line(&thread.to_string()), output::time(last.at));
        output::line(format_args!("{name:26}  {time}  {} checkpoints", last.number))
    })
}
