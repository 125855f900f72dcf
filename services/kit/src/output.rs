//! Records as JSON, for the command line, MQTT and the console.

use serde_json::{Value, json};
use steward_proto::v1::{
    ActionResult, Call, CallMessage, CallRecord, Entity, Review, TurnRecord, call_record,
};

pub fn object(json: &str) -> Value {
    serde_json::from_str(json).unwrap_or_else(|_| json!({}))
}

/// `ROUTE_HOME` becomes `home`.
pub fn plain(name: &str) -> String {
    name.split_once('_').map_or(name, |(_, rest)| rest).to_lowercase()
}

pub fn call_json(name: &str, arguments_json: &str) -> Value {
    json!({"name": name, "arguments": object(arguments_json)})
}

pub fn action_json(result: &ActionResult) -> Value {
    let action = result.action.clone().unwrap_or_default();
    let outcome = plain(result.outcome().as_str_name());
    let mut json = json!({"entity_id": action.entity_id, "service": action.service, "data": object(&action.data_json), "outcome": outcome});
    if !result.detail.is_empty() {
        json["detail"] = result.detail.as_str().into();
    }
    json
}

pub fn turn_json(record: &TurnRecord) -> Value {
    let call = |call: &Call| call_json(&call.name, &call.arguments_json);
    let timings = record.timings.unwrap_or_default();
    json!({
        "thread": record.thread,
        "transcript": record.transcript,
        "reply": record.reply,
        "route": plain(record.route().as_str_name()),
        "read": record.read,
        "calls": Vec::from_iter(record.calls.iter().map(call)),
        "actions": Vec::from_iter(record.actions.iter().map(action_json)),
        "timings_ms": {
            "endpoint": timings.endpoint,
            "asr": timings.asr,
            "agent": timings.agent,
            "tts": timings.tts,
            "first_audio": timings.first_audio,
        },
        "end": plain(record.end().as_str_name()),
        "simulated": record.simulated,
        "reviews": record.reviews,
        "troubles": record.troubles,
        "asks": record.asks,
    })
}

/// A time on the bus, by this host's clock and to the second.
pub fn time(micros: i64) -> String {
    let time = jiff::Timestamp::from_microsecond(micros).unwrap_or_default();
    time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
}

pub fn call_record_json(record: &CallRecord) -> Value {
    let line = |line: &call_record::Line| json!({"by": if line.by_caller { "caller" } else { "steward" }, "text": line.text, "at": time(line.at)});
    let message = |it: &CallMessage| json!({"text": it.text, "number": it.number, "delivered": it.delivered});
    json!({
        "id": record.id,
        "way": record.way,
        "caller": record.caller,
        "began": time(record.began_at),
        "ended": (record.ended_at > 0).then(|| time(record.ended_at)),
        "outcome": plain(record.outcome().as_str_name()),
        "transcript": Vec::from_iter(record.transcript.iter().map(line)),
        "message": record.message.as_ref().map(message),
    })
}

pub fn entity_json(entity: &Entity) -> Value {
    json!({
        "entity_id": entity.entity_id,
        "name": entity.name,
        "aliases": entity.aliases,
        "area": Some(&entity.area).filter(|area| !area.is_empty()),
        "state": entity.state,
        "attributes": object(&entity.attributes_json),
    })
}

pub fn review_json(review: &Review) -> Value {
    let call = review.call.clone().unwrap_or_default();
    json!({
        "id": review.id,
        "kind": if review.actions.is_empty() { "question" } else { "approval" },
        "thread": review.thread,
        "site": review.origin.as_ref().map(|origin| &origin.site),
        "question": review.question,
        "call": call_json(&call.name, &call.arguments_json),
        "asked": time(review.asked_at),
        "expires": time(review.expires_at),
    })
}

/// "p50 / p95", by nearest rank.
pub fn percentiles(values: impl IntoIterator<Item = u32>) -> String {
    let mut values = Vec::from_iter(values);
    values.sort_unstable();
    let rank = |percent: usize| values.get((values.len() * percent).div_ceil(100).saturating_sub(1));
    rank(50).zip(rank(95)).map_or("none".into(), |(p50, p95)| format!("{p50} / {p95}"))
}
