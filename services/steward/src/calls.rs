//! `steward calls`.

use anyhow::Result;
use clap::Args;
use steward_kit::{bus::Bus, config::Config, output::call_record_json, store::Store, text};
use steward_proto::{subjects, v1::CallRecord};

use crate::output;

#[derive(Args)]
pub struct Options {
    /// How many to show
    #[arg(long, default_value_t = 20, value_name = "N")]
    last: usize,
    /// Print each as a line of JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(config: &Config, Options { last, json }: Options) -> Result<()> {
    let store = Store::new(&Bus::connect(&config.nats, None).await?, config);
    let (mut calls, mut next) = (Vec::new(), Some(u64::MAX));
    while next.is_some() && calls.len() < last {
        let page =
            store.recent(subjects::stored_call(), next, last - calls.len(), |_, call| Some(call)).await?;
        calls.extend(page.items);
        next = page.next;
    }
    calls.is_empty().then(|| output::note("there have been no calls"));
    calls
        .iter()
        .rev()
        .try_for_each(|call| if json { output::line(call_record_json(call)) } else { show(call) })
}

fn show(call: &CallRecord) -> Result<()> {
    let caller = if call.caller.is_empty() { "an unknown number" } else { &call.caller };
    let outcome = output::plain(call.outcome().as_str_name());
    let heading = format!("{}  {} from {caller}: {outcome}", output::time(call.began_at), call.id);
    let said = call
        .transcript
        .iter()
        .map(|it| format!("  {:8} {}", if it.by_caller { "caller" } else { "steward" }, it.text));
    let message = call.message.iter().map(|it| format!("  message  {} ({})", it.text, it.number));
    [heading].into_iter().chain(said).chain(message).try_for_each(|line| output::line(text::one_line(&line)))
}
