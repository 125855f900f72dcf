//! The HTTP gateway: turns in text for a switch that does its own speech, and a call's outcome for a dialplan.

mod body;

use std::{collections::HashMap, sync::Arc, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use axum::{
    Json, Router,
    body::to_bytes,
    extract::{Path, Query, Request, State},
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
    routing::{get, post},
};
use body::Body;
use serde_json::json;
use steward_kit::{bus::Turn, config::ivr::Line, web};
use steward_proto::v1::{Ask, Language, call_record::Outcome};
use tokio::time::timeout;

use crate::{
    Desk,
    call::{self, Call},
    dialogue::{Event, Then},
};

const MAX_BODY_BYTES: usize = 64 << 10;
const MAX_TEXT_BYTES: usize = 16 << 10;
const BODY_TIMEOUT: Duration = Duration::from_secs(5);
/// How long a dialplan waits for a call to let go of its session.
const OUTCOME_TIMEOUT: Duration = Duration::from_secs(5);

pub fn routes(desk: &Arc<Desk>) -> Router {
    Router::new()
        .route("/chat", post(chat))
        .route("/calls/{id}/caller", get(name_caller))
        .route("/calls/{id}/action", get(action))
        .with_state(desk.clone())
}

/// A switch sends no Origin, and a web page cannot leave it out.
fn admit(desk: &Desk, headers: &HeaderMap) -> Result<()> {
    ensure!(
        !headers.contains_key(header::ORIGIN),
        "a request came from a web page; only a switch may use `ivr.http`"
    );
    match &desk.config.ivr.token {
        Some(token) => ensure!(
            web::bearer(headers).is_some_and(|offered| web::is_secret(offered, token)),
            "a request lacked `ivr.token`; send it as `Authorization: Bearer TOKEN`"
        ),
        None => ensure!(
            headers
                .get(header::HOST)
                .is_none_or(|host| host.to_str().is_ok_and(web::is_addressed_to_loopback)),
            "a request was addressed to another name than localhost; set `ivr.token` to allow that"
        ),
    }
    Ok(())
}

async fn chat(State(desk): State<Arc<Desk>>, request: Request) -> Response {
    let answer = async {
        admit(&desk, request.headers()).map_err(|error| (StatusCode::UNAUTHORIZED, error))?;
        let bytes = timeout(BODY_TIMEOUT, to_bytes(request.into_body(), MAX_BODY_BYTES)).await;
        let bytes =
            bytes.context("a body stopped coming").map_err(|error| (StatusCode::REQUEST_TIMEOUT, error))?;
        let bytes =
            bytes.ok().with_context(|| format!("a body was larger than the limit of {MAX_BODY_BYTES} bytes"));
        let bytes = bytes.map_err(|error| (StatusCode::PAYLOAD_TOO_LARGE, error))?;
        let turn = async { take_turn(&desk, body::parse(&bytes)?).await };
        turn.await.map_err(|error| (StatusCode::BAD_REQUEST, error))
    };
    match answer.await {
        Ok((reply, action)) => Json(json!({"reply": reply, "action": action})).into_response(),
        Err((status, error)) => {
            desk.complaints.once(format!("`ivr.http`: {error}"));
            let language = call::site_of("unknown")
                .map_or(Language::English, |site| desk.config.language_at(&site).into());
            let reply = [Line::Apology, Line::Transferring]
                .map(|line| desk.phrases.line(line, language, ""))
                .join(" ");
            let answer = json!({"reply": body::speakable(&reply), "action": "transfer", "error": body::speakable(&error.to_string())});
            (status, Json(answer)).into_response()
        }
    }
}

async fn take_turn(desk: &Arc<Desk>, body: Body) -> Result<(String, &'static str)> {
    let site = call::site_of(&body.session_id)
        .ok()
        .with_context(|| format!("`session_id` must be 1 to {} bytes long", call::MAX_ID_BYTES))?;
    ensure!(body.text.len() <= MAX_TEXT_BYTES, "`text` is longer than the limit of {MAX_TEXT_BYTES} bytes");
    let is_keys = !body.text.is_empty() && body.text.chars().all(|key| "0123456789*#ABCD".contains(key));
    let event = match body.event.to_lowercase().as_str() {
        "start" => Some(Event::Began),
        "end" => None,
        "transfer_failed" => Some(Event::TransferFailed),
        "keys" if is_keys => Some(Event::Keyed(body.text)),
        "" if body.text.is_empty() => Some(Event::Silence),
        // Such scripts pass a key on as if it had been said.
        "" if body.text == "0" => Some(Event::Keyed(body.text)),
        "" => Some(Event::Said(body.text)),
        _ => bail!("`event` must be start, end, transfer_failed, or keys with the keys as `text`"),
    };
    let (session, patience) =
        (desk.sessions.open(desk, site.clone(), "http"), Duration::from_secs_f32(desk.config.ivr.reply_s));
    let mut call =
        timeout(patience, session.lock()).await.ok().context("the call's last turn has not ended")?;
    if !body.caller.is_empty() {
        call.set_caller(&body.caller);
    }
    let Some(mut event) = event else {
        call.end(Outcome::CallerLeft);
        return Ok((body::speakable(&desk.phrases.line(Line::Goodbye, call.language, "")), "hangup"));
    };
    if call.outcome() != Outcome::Ongoing && event != Event::TransferFailed {
        call.reopen();
    }
    if call.time_left().is_zero() {
        event = Event::TimeUp;
    }
    let mut reply = Vec::new();
    let action = loop {
        let (lines, then) = call.advance(event);
        reply.extend(lines.into_iter().map(|(_, words)| words));
        match then {
            Then::Listen => break "continue",
            Then::Transfer => {
                call.end(Outcome::Transferred);
                break "transfer";
            }
            Then::HangUp(outcome) => {
                call.end(outcome);
                break "hangup";
            }
            Then::Ask { text, keypad } => {
                let outcome =
                    answer(&call, Ask { text: Some(text), keypad, ..Ask::default() }, patience, &mut reply)
                        .await;
                event = call.answered(outcome);
            }
        }
    };
    let reply = Some(body::speakable(&reply.join(" "))).filter(|reply| reply.contains(char::is_alphanumeric));
    Ok((
        reply.unwrap_or_else(|| body::speakable(&desk.phrases.line(Line::NoAnswer, call.language, ""))),
        action,
    ))
}

/// Adds the agent's words to `reply`. The record would have the caller's keys masked.
async fn answer(
    call: &Call,
    ask: Ask,
    patience: Duration,
    reply: &mut Vec<String>,
) -> Result<steward_proto::v1::TurnRecord> {
    use steward_kit::exchange::Event;
    let (mut exchange, mut words) = (call.ask(Turn::begin(call.site.clone()), ask).await?, String::new());
    let follow = async {
        loop {
            match exchange.next().await? {
                Event::Reply(piece) if !piece.filler => words.push_str(&piece.text),
                Event::Report(record) => return Ok(record),
                _ => {}
            }
        }
    };
    let Ok(outcome) = timeout(patience, follow).await else {
        exchange.interrupt().await;
        bail!("the agent took longer than `ivr.reply_s`");
    };
    reply.push(words);
    outcome
}

/// A dialplan gets only a status, so the reason goes to the log.
fn admit_dialplan(desk: &Desk, headers: &HeaderMap) -> Result<(), StatusCode> {
    admit(desk, headers)
        .inspect_err(|error| desk.complaints.once(format!("`ivr.http`: {error}")))
        .or(Err(StatusCode::UNAUTHORIZED))
}

/// AudioSocket carries no caller id, so the dialplan gives it beforehand.
async fn name_caller(
    State(desk): State<Arc<Desk>>,
    Path(id): Path<String>,
    Query(query): Query<HashMap<String, String>>,
    headers: HeaderMap,
) -> Result<&'static str, StatusCode> {
    admit_dialplan(&desk, &headers)?;
    let site = call::site_of(&id.to_lowercase()).or(Err(StatusCode::BAD_REQUEST))?;
    let session = desk.sessions.open(&desk, site, "audiosocket");
    session
        .try_lock()
        .or(Err(StatusCode::CONFLICT))?
        .set_caller(query.get("number").map_or("", String::as_str));
    Ok("ok")
}

/// What the dialplan should do now that AudioSocket has returned. When in doubt, a person is best.
async fn action(
    State(desk): State<Arc<Desk>>,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Result<&'static str, StatusCode> {
    admit_dialplan(&desk, &headers)?;
    let Some(session) = call::site_of(&id.to_lowercase()).ok().and_then(|site| desk.sessions.find(&site))
    else {
        return Ok("transfer");
    };
    Ok(match timeout(OUTCOME_TIMEOUT, session.lock()).await.map(|call| call.outcome()) {
        Ok(Outcome::Transferred | Outcome::Ongoing) | Err(_) => "transfer",
        Ok(Outcome::Busy) => "busy",
        Ok(_) => "hangup",
    })
}
