//! The Talk page's WebSocket. Text is JSON. Binary is a sample rate and an offset, as 32 bits each, and then PCM.

use anyhow::{Context, Result};
use axum::{
    extract::{
        State, WebSocketUpgrade,
        ws::{Message, WebSocket},
    },
    response::Response,
};
use futures_util::{SinkExt, StreamExt, TryStreamExt};
use serde::Deserialize;
use serde_json::json;
use steward_kit::config::Locale;
use steward_proto::v1::{Audio, Language};
use tokio::{sync::mpsc, time::timeout};

use super::{KIND, Refusal, Shared, history::turn_json};
use crate::{
    Gateway, MAX_MESSAGE_BYTES,
    api::{
        ConverseRequest,
        converse_request::{Input, Settings},
        converse_response::Output,
    },
    talk::{self, READER_TIMEOUT},
};

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Command {
    Settings { thread: String, area: String, language: Locale, speak: bool },
    Text(String),
    EndOfAudio,
    Interrupt,
}

pub async fn open(State(gateway): Shared, upgrade: WebSocketUpgrade) -> Result<Response, Refusal> {
    let place = gateway.stream()?;
    let upgrade = upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES);
    Ok(upgrade.on_upgrade(async move |socket| {
        let _place = place;
        converse(&gateway, socket).await;
    }))
}

async fn converse(gateway: &Gateway, socket: WebSocket) {
    let ((mut sink, messages), (sender, mut outputs)) = (socket.split(), mpsc::channel(talk::OUTPUT_QUEUE));
    let requests = messages.err_into().and_then(|message| std::future::ready(request_of(message)));
    let talk = async move { talk::run(gateway, KIND, requests, &sender).await };
    let deliver = async {
        while let Some(output) = outputs.recv().await {
            if !matches!(timeout(READER_TIMEOUT, sink.send(message_of(output))).await, Ok(Ok(()))) {
                break;
            }
        }
        outputs.close();
    };
    if let (Err(error), ()) = tokio::join!(talk, deliver) {
        drop(
            timeout(
                READER_TIMEOUT,
                sink.send(Message::text(json!({"error": format!("{error:#}")}).to_string())),
            )
            .await,
        );
    }
}

fn request_of(message: Message) -> Result<ConverseRequest> {
    let input = match message {
        Message::Text(json) => match serde_json::from_str(&json)? {
            Command::Settings { thread, area, language, speak } => {
                let settings =
                    Settings { thread, area, language: Language::from(language).into(), speak, live: speak };
                return Ok(ConverseRequest { settings: Some(settings), input: None });
            }
            Command::Text(text) => Input::Text(text),
            Command::EndOfAudio => Input::EndOfAudio(true),
            Command::Interrupt => Input::Interrupt(true),
        },
        Message::Binary(bytes) => {
            let (rate, (offset, pcm)) = bytes
                .split_first_chunk()
                .and_then(|(rate, rest)| Some((rate, rest.split_first_chunk()?)))
                .context("a frame is too short")?;
            Input::Audio(Audio {
                sample_rate: u32::from_le_bytes(*rate),
                offset: u32::from_le_bytes(*offset).into(),
                pcm: pcm.into(),
                starts_at: 0,
            })
        }
        Message::Close(_) => Input::Interrupt(true),
        Message::Ping(_) | Message::Pong(_) => return Ok(ConverseRequest::default()),
    };
    Ok(ConverseRequest { settings: None, input: Some(input) })
}

fn message_of(output: Output) -> Message {
    let json = match output {
        Output::Audio(audio) => {
            return Message::binary(
                [&audio.sample_rate.to_le_bytes()[..], &(audio.offset as u32).to_le_bytes(), &audio.pcm]
                    .concat(),
            );
        }
        Output::Partial(text) => json!({"partial": text}),
        Output::Transcript(text) => json!({"transcript": text}),
        Output::Reply(text) => json!({"reply": text}),
        Output::Announcement(text) => json!({"announcement": text}),
        Output::Turn(record) => json!({"turn": turn_json(&record)}),
    };
    Message::text(json.to_string())
}
