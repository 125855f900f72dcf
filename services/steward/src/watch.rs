//! `steward watch`.

use anyhow::Result;
use clap::Args;
use futures_util::StreamExt;
use serde_json::json;
use steward_kit::{
    bus::Bus,
    config::Config,
    events::{self, Event},
    output::call_record_json,
    text,
};
use steward_proto::v1::TurnRecord;

use crate::output;

#[derive(Args)]
pub struct Options {
    /// Print the subject and the size of every message instead
    #[arg(long, conflicts_with = "json")]
    raw: bool,
    /// Print each event as a line of JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(config: &Config, Options { raw, json }: Options) -> Result<()> {
    let bus = Bus::connect(&config.nats, None).await?;
    let mut lines = if raw {
        let messages = bus.client().subscribe("steward.>").await?;
        messages
            .map(|it| {
                format!("{}  {}  {} bytes", clock(steward_kit::clock::now()), it.subject, it.payload.len())
            })
            .boxed()
    } else {
        events::watch(&bus).await?.map(if json { as_json } else { as_text }).boxed()
    };
    bus.flush().await;
    output::note("watching; Ctrl-C ends it");
    while let Some(line) = lines.next().await {
        output::line(text::one_line(&line))?;
    }
    Ok(())
}

fn clock(micros: i64) -> String {
    let time = jiff::Timestamp::from_microsecond(micros).unwrap_or_default();
    time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%H:%M:%S%.3f").to_string()
}

fn as_json(Event { at, site, turn, kind, text, record, call }: Event) -> String {
    let (record, call) = (record.as_ref().map(output::turn_json), call.as_ref().map(call_record_json));
    json!({"at": output::time(at), "site": site, "turn": turn, "kind": kind, "text": text, "record": record, "call": call}).to_string()
}

fn as_text(event: Event) -> String {
    format!(
        "{}  {:16.16}  {:10}  {}",
        clock(event.at),
        event.site,
        event.kind,
        event.record.as_ref().map_or(event.text, summary)
    )
}

fn summary(record: &TurnRecord) -> String {
    let ending = format!(
        "{} by way of {}",
        output::plain(record.end().as_str_name()),
        output::plain(record.route().as_str_name())
    );
    let actions = record.actions.iter().map(|result| {
        let action = result.action.clone().unwrap_or_default();
        format!("{} {} {}", action.service, action.entity_id, output::plain(result.outcome().as_str_name()))
    });
    let wait =
        record.timings.and_then(|timings| timings.first_audio).map(|ms| format!("first audio after {ms} ms"));
    let faults = record.troubles.iter().chain([&record.failure]).filter(|it| !it.is_empty()).cloned();
    Vec::from_iter([ending].into_iter().chain(actions).chain(wait).chain(faults)).join("; ")
}
