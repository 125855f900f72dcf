//! Home Assistant's WebSocket: logging in, and matching answers to commands.

use std::{collections::HashMap, time::Duration};

use anyhow::{Context, Result, bail};
use futures_util::{SinkExt, StreamExt};
use serde_json::{Map, Value, json};
use steward_kit::config::Secret;
use steward_proto::{domain_of, v1::Action};
use tokio::{
    net::TcpStream,
    sync::{mpsc, oneshot},
    time::timeout,
};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream,
    tungstenite::{Message, protocol::WebSocketConfig},
};

pub const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);
const LOGIN_TIMEOUT: Duration = Duration::from_secs(5);
/// The first message holds every state of the home.
const MAX_MESSAGE_BYTES: usize = 128 << 20;
const QUEUE: usize = 1_024;

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;
type Answer = oneshot::Sender<Result<Value, CallError>>;

#[derive(Debug, thiserror::Error)]
#[error(
    "Home Assistant did not accept `home_assistant.token`; create a long-lived access token in your profile there, under Security"
)]
pub struct TokenRefused;

#[derive(Debug, thiserror::Error)]
pub enum CallError {
    #[error("not connected")]
    NotSent,
    #[error("{0}")]
    Refused(String),
    #[error("nothing found")]
    NothingFound,
    /// The command may have been carried out.
    #[error("no answer")]
    NoAnswer,
}

#[derive(Clone)]
pub struct Client(mpsc::Sender<(Value, Answer)>);

pub struct Commands(mpsc::Receiver<(Value, Answer)>);

pub fn channel() -> (Client, Commands) {
    let (sender, receiver) = mpsc::channel(QUEUE);
    (Client(sender), Commands(receiver))
}

impl Client {
    pub async fn ask(&self, command: Value) -> Result<Value, CallError> {
        let (answer, answered) = oneshot::channel();
        self.0.try_send((command, answer)).map_err(|_| CallError::NotSent)?;
        timeout(ANSWER_TIMEOUT, answered).await.ok().and_then(Result::ok).unwrap_or(Err(CallError::NoAnswer))
    }

    pub async fn call_service(&self, action: &Action, data: &Map<String, Value>) -> Result<(), CallError> {
        let Action { entity_id, service, .. } = action;
        let call = |service: &str, data: Value, wants_response: bool| {
            let (domain, target) = (domain_of(entity_id), json!({"entity_id": entity_id}));
            self.ask(json!({"type": "call_service", "domain": domain, "service": service, "target": target, "service_data": data, "return_response": wants_response}))
        };
        let Some(query) = data.get("search_query") else {
            return call(service, json!(data), false).await.map(drop);
        };
        let mut search = json!({"search_query": query});
        if let Some(class) = data.get("media_class") {
            search["media_filter_classes"] = json!([class]);
        }
        let found = call("search_media", search, true).await?;
        let results = found["response"][entity_id]["result"].as_array().into_iter().flatten();
        let first =
            results.into_iter().find(|result| result["can_play"] != false).ok_or(CallError::NothingFound)?;
        let media = json!({"media_content_id": first["media_content_id"], "media_content_type": first["media_content_type"]});
        call(service, media, false).await.map(drop)
    }
}

impl Commands {
    /// Fails every command, so that none waits to run late on the next connection.
    pub async fn turn_away(&mut self) {
        while let Some((_, answer)) = self.0.recv().await {
            drop(answer.send(Err(CallError::NotSent)));
        }
    }
}

fn websocket_url(url: &str) -> String {
    let (scheme, rest) = url.trim().split_once("://").unwrap_or(("http", url));
    let scheme = if scheme.to_lowercase().ends_with("ps") || scheme.eq_ignore_ascii_case("wss") {
        "wss"
    } else {
        "ws"
    };
    format!(
        "{scheme}://{}/api/websocket",
        rest.trim_end_matches('/').trim_end_matches("/websocket").trim_end_matches("/api")
    )
}

pub async fn open(url: &str, token: &Secret) -> Result<Socket> {
    steward_kit::install_tls();
    let limits = WebSocketConfig::default()
        .max_message_size(Some(MAX_MESSAGE_BYTES))
        .max_frame_size(Some(MAX_MESSAGE_BYTES));
    let log_in = async {
        let (mut socket, _) =
            tokio_tungstenite::connect_async_with_config(websocket_url(url), Some(limits), true).await?;
        loop {
            match receive(&mut socket).await?["type"].as_str() {
                Some("auth_required") => {
                    send(&mut socket, &json!({"type": "auth", "access_token": token.reveal().trim()})).await?
                }
                Some("auth_ok") => return Ok(socket),
                Some("auth_invalid") => bail!(TokenRefused),
                _ => bail!("something else answers at that address"),
            }
        }
    };
    timeout(LOGIN_TIMEOUT, log_in).await.ok().context("no answer")?
}

/// Sends commands and hands out answers and events, until the connection fails.
pub async fn run(mut socket: Socket, commands: &mut Commands, mut on_event: impl FnMut(Value)) -> Result<()> {
    let mut waiting = HashMap::<u64, Answer>::new();
    let mut id = 0;
    loop {
        tokio::select! {
            Some((mut command, answer)) = commands.0.recv() => {
                waiting.retain(|_, answer| !answer.is_closed());
                if !answer.is_closed() {
                    id += 1;
                    command["id"] = id.into();
                    waiting.insert(id, answer);
                    timeout(ANSWER_TIMEOUT, send(&mut socket, &command)).await??;
                }
            }
            message = receive(&mut socket) => {
                let mut message = message?;
                if message["type"] == "event" {
                    on_event(message["event"].take());
                } else if let Some(answer) = message["id"].as_u64().and_then(|id| waiting.remove(&id)) {
                    let reason = || message["error"]["message"].as_str().unwrap_or("no reason given").to_owned();
                    let refusal = (message["success"] == false).then(reason);
                    drop(answer.send(refusal.map_or_else(|| Ok(message["result"].take()), |reason| Err(CallError::Refused(reason)))));
                }
            }
        }
    }
}

async fn send(socket: &mut Socket, message: &Value) -> Result<()> {
    Ok(socket.send(Message::text(message.to_string())).await?)
}

/// The next JSON object.
async fn receive(socket: &mut Socket) -> Result<Value> {
    loop {
        if let Message::Text(text) = socket.next().await.context("it closed the connection")?? {
            return Ok(Value::Object(serde_json::from_str(&text)?));
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_address_may_be_written_in_any_usual_way() {
        for url in ["http://ha:8123", "http://ha:8123/", "HTTP://ha:8123/api/", "ws://ha:8123/api/websocket"]
        {
            assert_eq!(super::websocket_url(url), "ws://ha:8123/api/websocket");
        }
        assert_eq!(super::websocket_url("https://example.org/ha"), "wss://example.org/ha/api/websocket");
    }
}
