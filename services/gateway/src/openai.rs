//! `/v1/chat/completions`, so that a chat client can talk to the house.

use std::{
    collections::{HashMap, VecDeque},
    convert::Infallible,
    sync::{Arc, Mutex, PoisonError},
};

use anyhow::{Context, Result};
use axum::{
    Json, Router,
    body::Bytes,
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response, Sse, sse},
    routing::{get, post},
};
use futures_util::{StreamExt, stream};
use ring::digest::{self, SHA256};
use serde::Deserialize;
use serde_json::{Value, json};
use steward_kit::{
    bus::RequestError,
    clock,
    exchange::{Event, Exchange},
};
use steward_proto::{ThreadName, v1::TurnRecord};

use crate::{Gateway, api::AskRequest};

const MODEL: &str = "steward";
const MAX_CHATS: usize = 10_000;

#[derive(Deserialize)]
struct Request {
    messages: Vec<Message>,
    stream: Option<bool>,
    user: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    role: String,
    #[serde(default)]
    content: Value,
}

impl Message {
    fn text(&self) -> String {
        let parts = self.content.as_array().into_iter().flatten().map(|part| &part["text"]);
        Vec::from_iter(parts.chain([&self.content]).filter_map(Value::as_str)).join("\n")
    }
}

/// A client sends its whole chat each time and names none, so a thread is found by what has been said in it.
#[derive(Default)]
struct Chats {
    threads: HashMap<Vec<u8>, ThreadName>,
    oldest_first: VecDeque<Vec<u8>>,
}

#[derive(Clone)]
struct Said(digest::Context);

impl Said {
    fn and(mut self, text: &str) -> Self {
        self.0.update(text.trim().as_bytes());
        self.0.update(&[0]);
        self
    }

    fn key(&self) -> Vec<u8> {
        self.0.clone().finish().as_ref().into()
    }
}

struct Completion {
    exchange: Exchange,
    chats: Arc<Mutex<Chats>>,
    thread: ThreadName,
    said: Said,
}

pub fn routes(gateway: &Arc<Gateway>) -> Router {
    let models = json!({"object": "list", "data": [{"id": MODEL, "object": "model", "created": 0, "owned_by": MODEL}]});
    Router::new()
        .route("/v1/models", get(Json(models)))
        .route("/v1/chat/completions", post(complete))
        .with_state((gateway.clone(), Arc::default()))
}

fn failure(error: &anyhow::Error, kind: &str) -> Value {
    json!({"error": {"message": format!("{error:#}"), "type": kind, "param": null, "code": null}})
}

async fn complete(
    State((gateway, chats)): State<(Arc<Gateway>, Arc<Mutex<Chats>>)>,
    body: Bytes,
) -> Response {
    let begin = async {
        let Request { mut messages, stream, user } =
            serde_json::from_slice(&body).context("the body is no chat request")?;
        messages.retain(|message| ["user", "assistant"].contains(&message.role.as_str()));
        let text = messages
            .pop()
            .filter(|last| last.role == "user")
            .context("the last message must be the user's")?
            .text();
        let said = Said(digest::Context::new(&SHA256)).and(&user.unwrap_or_default());
        let said = messages.iter().fold(said, |said, message| said.and(&message.text()));
        let known = chats.lock().unwrap_or_else(PoisonError::into_inner).threads.remove(&said.key());
        let (thread, said) = (known.unwrap_or_else(ThreadName::generate), said.and(&text));
        let exchange = gateway
            .ask("api", AskRequest { text, thread: thread.to_string(), ..AskRequest::default() })
            .await?;
        anyhow::Ok((Completion { exchange, chats, thread, said }, stream == Some(true)))
    };
    let outcome = match begin.await {
        Ok((completion, true)) => return completion.stream().into_response(),
        Ok((completion, false)) => completion.whole().await,
        Err(error)
            if matches!(
                error.downcast_ref(),
                None | Some(RequestError::Refused(_) | RequestError::TooLarge(_))
            ) =>
        {
            return (StatusCode::BAD_REQUEST, Json(failure(&error, "invalid_request_error"))).into_response();
        }
        Err(error) => Err(error),
    };
    match outcome {
        Ok(answer) => Json(answer).into_response(),
        // Clients retry a 5xx by themselves, and the turn may have acted.
        Err(error) => (
            StatusCode::SERVICE_UNAVAILABLE,
            [("x-should-retry", "false")],
            Json(failure(&error, "server_error")),
        )
            .into_response(),
    }
}

impl Completion {
    fn object(&self, kind: &str, mut choice: Value, finish_reason: Option<&str>) -> Value {
        (choice["index"], choice["finish_reason"]) = (0.into(), finish_reason.into());
        let id = format!("chatcmpl-{}", self.exchange.turn.id);
        json!({"id": id, "object": kind, "created": clock::now() / 1_000_000, "model": MODEL, "choices": [choice]})
    }

    fn remember(&self, record: &TurnRecord) {
        let (key, mut chats) = (
            self.said.clone().and(&record.reply).key(),
            self.chats.lock().unwrap_or_else(PoisonError::into_inner),
        );
        chats.threads.insert(key.clone(), self.thread.clone());
        chats.oldest_first.push_back(key);
        if chats.oldest_first.len() > MAX_CHATS
            && let Some(oldest) = chats.oldest_first.pop_front()
        {
            chats.threads.remove(&oldest);
        }
    }

    async fn whole(mut self) -> Result<Value> {
        let record = self.exchange.record().await?;
        anyhow::ensure!(record.failure.is_empty() || !record.reply.is_empty(), record.failure);
        self.remember(&record);
        let mut answer = self.object(
            "chat.completion",
            json!({"message": {"role": "assistant", "content": record.reply}}),
            Some("stop"),
        );
        answer["usage"] = json!({"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0});
        Ok(answer)
    }

    fn stream(self) -> impl IntoResponse {
        let chunks = stream::unfold(Some(self), async |completion| {
            let mut it = completion?;
            let chunk = |it: &Self, delta, reason| {
                it.object("chat.completion.chunk", json!({"delta": delta}), reason)
            };
            loop {
                match it.exchange.next().await {
                    Ok(Event::Reply(reply)) if !reply.filler => {
                        return Some((
                            chunk(&it, json!({"role": "assistant", "content": reply.text}), None),
                            Some(it),
                        ));
                    }
                    Ok(Event::Report(record)) if !record.failure.is_empty() && record.reply.is_empty() => {
                        return Some((failure(&anyhow::anyhow!(record.failure), "server_error"), None));
                    }
                    Ok(Event::Report(record)) => {
                        it.remember(&record);
                        return Some((chunk(&it, json!({}), Some("stop")), None));
                    }
                    Ok(_) => {}
                    Err(error) => return Some((failure(&error, "server_error"), None)),
                }
            }
        });
        let lines = chunks.map(|chunk| chunk.to_string()).chain(stream::iter(["[DONE]".into()]));
        Sse::new(lines.map(|data| Ok::<_, Infallible>(sse::Event::default().data(data))))
    }
}
