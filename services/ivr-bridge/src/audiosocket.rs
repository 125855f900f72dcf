//! Asterisk's AudioSocket: frames of a type, a length and a payload, on TCP.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, ensure};
use steward_kit::{audio, web};
use steward_proto::v1::call_record::Outcome;
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream, tcp::OwnedWriteHalf},
    sync::mpsc,
    task::JoinSet,
    time::timeout,
};
use tracing::warn;

use crate::{
    Desk, call,
    dialogue::Event,
    voice::{self, Ending, Heard, Playout, Ticks},
};

const END: u8 = 0x00;
const ID: u8 = 0x01;
const KEY: u8 = 0x03;
const AUDIO: u8 = 0x10;
const ERROR: u8 = 0xff;
const ID_TIMEOUT: Duration = Duration::from_secs(5);
const WRITE_TIMEOUT: Duration = Duration::from_secs(2);
/// Connections that have not said who they are, on top of the calls.
const MAX_OPENING: usize = 64;

pub async fn serve(desk: &Arc<Desk>, listener: TcpListener) -> Result<()> {
    let mut calls = JoinSet::new();
    loop {
        let (stream, peer) = web::accept(&listener).await;
        while calls.try_join_next().is_some() {}
        if desk.peers.admits(peer.ip()) && calls.len() < desk.config.ivr.max_calls + MAX_OPENING {
            let desk = desk.clone();
            calls.spawn(async move {
                take_call(&desk, stream)
                    .await
                    .unwrap_or_else(|error| warn!("AudioSocket from {peer}: {error:#}"));
            });
        }
    }
}

/// `None` when the connection has closed.
async fn read_frame(reader: &mut (impl AsyncRead + Unpin)) -> Option<(u8, Vec<u8>)> {
    let kind = reader.read_u8().await.ok()?;
    let mut payload = vec![0; reader.read_u16().await.ok()?.into()];
    reader.read_exact(&mut payload).await.ok()?;
    Some((kind, payload))
}

/// In one write, because Asterisk drops the call when a frame is split.
async fn write_frame(writer: &mut OwnedWriteHalf, kind: u8, payload: &[u8]) -> Option<()> {
    let frame = [&[kind][..], &(payload.len() as u16).to_be_bytes(), payload].concat();
    timeout(WRITE_TIMEOUT, writer.write_all(&frame)).await.ok()?.ok()
}

async fn take_call(desk: &Arc<Desk>, stream: TcpStream) -> Result<()> {
    let (reader, mut writer) = stream.into_split();
    let mut reader = BufReader::new(reader);
    let outcome = async {
        // One that closes at once was a check of the port.
        let Some((kind, id)) = timeout(ID_TIMEOUT, read_frame(&mut reader)).await.context("it sent no id")?
        else {
            return Ok(());
        };
        let id =
            uuid::Uuid::from_slice(&id).ok().filter(|_| kind == ID).context("its first frame is no UUID")?;
        let session = desk.sessions.open(desk, call::site_of(&id.to_string())?, "audiosocket");
        let mut call = timeout(WRITE_TIMEOUT, session.lock()).await.context("another call has its UUID")?;
        // A dialplan comes back with the same id when nobody took the call.
        let first = if call.outcome() == Outcome::Transferred { Event::TransferFailed } else { Event::Began };
        ensure!(
            matches!(call.outcome(), Outcome::Ongoing | Outcome::Transferred),
            "its UUID is that of a call that has ended"
        );
        call.reopen();
        let Ok(_place) = desk.capacity.try_acquire() else {
            call.end(Outcome::Busy);
            return Ok(());
        };
        let ((mut wire, heard, playout), mut lost) = (voice::wire(), Outcome::CallerLeft);
        let line = async {
            tokio::select! {
                outcome = receive(desk, &mut reader, heard) => lost = outcome,
                _ = send(&mut writer, &playout) => {}
            }
            std::future::pending().await
        };
        let ending = tokio::select! {
            ending = voice::converse(&mut call, &mut wire, first) => ending?,
            never = line => never,
        };
        call.end(match ending {
            Ending::Transfer => Outcome::Transferred,
            Ending::HangUp(outcome) => outcome,
            Ending::Left => lost,
        });
        Ok(())
    };
    let outcome = outcome.await;
    write_frame(&mut writer, END, &[]).await;
    outcome
}

async fn receive(desk: &Desk, reader: &mut (impl AsyncRead + Unpin), heard: mpsc::Sender<Heard>) -> Outcome {
    loop {
        let message = match timeout(
            Duration::from_secs_f32(desk.config.ivr.media_timeout_s),
            read_frame(reader),
        )
        .await
        {
            Err(_) => return Outcome::MediaLost,
            Ok(None | Some((END | ERROR, _))) => return Outcome::CallerLeft,
            Ok(Some((AUDIO, pcm))) => Heard::Sound(audio::from_pcm(&pcm)),
            Ok(Some((KEY, key))) => match key[..] {
                [key @ (b'0'..=b'9' | b'*' | b'#' | b'A'..=b'D')] => Heard::Key(key.into()),
                _ => continue,
            },
            Ok(Some((0x11..=0x18, _))) => {
                warn!(
                    "AudioSocket sent sound at another rate than 8 kHz; use the AudioSocket() application, or c(slin)"
                );
                return Outcome::Failed;
            }
            Ok(Some(_)) => continue,
        };
        drop(heard.send(message).await);
    }
}

/// Silence goes out too, since Asterisk ends a call on which nothing comes.
async fn send(writer: &mut OwnedWriteHalf, playout: &Playout) -> Option<()> {
    let mut ticks = Ticks::new();
    loop {
        ticks.next().await;
        write_frame(writer, AUDIO, playout.frame().map(i16::to_le_bytes).as_flattened()).await?;
    }
}
