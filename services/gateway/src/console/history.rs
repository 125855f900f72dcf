//! Turns, threads, calls and approvals.

use axum::{
    Json,
    extract::{Query, State},
    http::header,
    response::IntoResponse,
};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use steward_kit::{
    output,
    store::{Page, Values, view},
};
use steward_proto::{
    ThreadName, subjects,
    v1::{Checkpoint, Decision, OwnerEdit, TurnRecord, checkpoint::Step},
};

use super::{Answer, KIND, Refusal, Shared};
use crate::api::ForkRequest;

const PAGE: usize = 30;
/// The export has all of a longer thread.
const SHOWN_CHECKPOINTS: usize = 400;

#[derive(Deserialize)]
pub struct Paging {
    before: Option<u64>,
}

#[derive(Deserialize)]
pub struct Named {
    name: String,
}

fn paged(page: Page<Value>) -> Answer {
    Ok(Json(json!({"items": page.items, "next": page.next})))
}

pub fn turn_json(record: &TurnRecord) -> Value {
    let mut json = output::turn_json(record);
    json["stages"] = record
        .stages
        .iter()
        .map(|it| json!({"node": it.node, "exit": it.exit, "ms": f64::from(it.took_us) / 1e3}))
        .collect();
    (json["site"], json["failure"]) = (record.site.as_str().into(), record.failure.as_str().into());
    json
}

pub async fn turns(State(gateway): Shared, Query(Paging { before }): Query<Paging>) -> Answer {
    let ended = |token: &str, checkpoint: Checkpoint| {
        let Some(Step::Ending(ending)) = checkpoint.step else { return None };
        // A fork has copies of its original's turns.
        let record = ending.record.filter(|record| {
            ThreadName::from_token(token).is_some_and(|it| it.to_string() == record.thread)
        })?;
        let mut json = turn_json(&record);
        (json["at"], json["number"]) = (output::time(checkpoint.at).into(), checkpoint.number.into());
        Some(json)
    };
    paged(gateway.store.recent(subjects::checkpoint(), before, PAGE, ended).await?)
}

pub async fn calls(State(gateway): Shared, Query(Paging { before }): Query<Paging>) -> Answer {
    paged(
        gateway
            .store
            .recent(subjects::stored_call(), before, PAGE, |_, call| Some(output::call_record_json(&call)))
            .await?,
    )
}

pub async fn threads(State(gateway): Shared, Query(Paging { before }): Query<Paging>) -> Answer {
    let page = gateway.threads(before.unwrap_or_default()).await?;
    let items = page.threads.iter().map(|it| {
        json!({"thread": it.thread, "at": output::time(it.changed_at), "request": it.last_request, "forked_from": it.forked_from, "forked_at": it.forked_at})
    });
    paged(Page { items: items.collect(), next: Some(page.next_page).filter(|next| *next > 0) })
}

pub async fn thread(State(gateway): Shared, Query(Named { name }): Query<Named>) -> Answer {
    let (thread, mut count) = (name.parse()?, 0);
    let far_enough = |(_, checkpoint): &(u64, Checkpoint)| {
        count += 1;
        count >= SHOWN_CHECKPOINTS && checkpoint.state.is_some()
    };
    let checkpoints = gateway.store.checkpoints(&thread, far_enough).await?;
    Ok(Json(view::json(&thread, &Vec::from_iter(checkpoints.into_iter().map(|(_, checkpoint)| checkpoint)))))
}

pub async fn export(
    State(gateway): Shared,
    Query(Named { name }): Query<Named>,
) -> Result<impl IntoResponse, Refusal> {
    let thread = name.parse()?;
    let json = view::json(&thread, &gateway.store.whole(&thread).await?);
    Ok(([(header::CONTENT_DISPOSITION, "attachment; filename=thread.json")], Json(json)))
}

pub async fn delete(State(gateway): Shared, Query(Named { name }): Query<Named>) -> Answer {
    Ok(Json(gateway.store.delete(&name.parse()?).await?.into()))
}

fn values_of(values: Map<String, Value>) -> Values {
    values.into_iter().map(|(name, value)| (name, value.to_string())).collect()
}

pub async fn set_values(
    State(gateway): Shared,
    Query(Named { name }): Query<Named>,
    Json(values): Json<Map<String, Value>>,
) -> Answer {
    Ok(Json(view::values(
        &gateway.store.edit(&name.parse()?, &values_of(values), OwnerEdit::default()).await?,
    )))
}

#[derive(Deserialize)]
pub struct Fork {
    thread: String,
    at: u64,
    text: Option<String>,
}

pub async fn fork(State(gateway): Shared, Json(Fork { thread, at, text }): Json<Fork>) -> Answer {
    Ok(Json(
        gateway.fork(KIND, ForkRequest { thread, at, text, ..ForkRequest::default() }).await?.thread.into(),
    ))
}

pub async fn approvals(State(gateway): Shared) -> Answer {
    Ok(Json(gateway.store.waiting_reviews().await?.iter().map(output::review_json).collect()))
}

#[derive(Deserialize)]
pub struct Verdict {
    id: String,
    approved: bool,
    #[serde(default)]
    text: String,
    arguments: Option<Map<String, Value>>,
}

pub async fn decide(
    State(gateway): Shared,
    Json(Verdict { id, approved, text, arguments }): Json<Verdict>,
) -> Answer {
    let arguments_json = arguments.map(|it| Value::Object(it).to_string()).unwrap_or_default();
    Ok(Json(turn_json(&gateway.decide(KIND, Decision { review: id, approved, text, arguments_json }).await?)))
}
