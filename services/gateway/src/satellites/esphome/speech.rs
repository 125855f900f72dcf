//! Speech for a device's media player, which fetches it over HTTP while it is still being made.

use std::{
    collections::HashMap,
    convert::Infallible,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use axum::{
    Router,
    body::Body,
    extract::Path,
    http::{StatusCode, header},
    routing::get,
};
use crc::{CRC_8_SMBUS, CRC_16_UMTS, Crc};
use futures_util::{StreamExt, stream};
use steward_kit::audio;
use steward_proto::StreamId;
use tokio::sync::mpsc;

/// A minute of frames, for a device that is slow to ask.
const QUEUE: usize = 1_024;
const FETCHED_WITHIN: Duration = Duration::from_secs(30);

type Waiting = HashMap<String, (Instant, mpsc::Receiver<Vec<u8>>)>;

/// Each file has a name that nobody can guess, and can be fetched once.
#[derive(Clone, Default)]
pub struct Speech(Arc<Mutex<Waiting>>);

#[derive(Clone, Copy)]
pub struct Format {
    pub is_flac: bool,
    pub rate: u32,
    pub channels: u8,
}

/// Dropping it ends the file.
pub struct File {
    pub path: String,
    format: Format,
    frames: u32,
    bytes: mpsc::Sender<Vec<u8>>,
}

impl Speech {
    fn waiting(&self) -> MutexGuard<'_, Waiting> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn routes(&self) -> Router {
        let speech = self.clone();
        let fetch = async move |Path(name): Path<String>| {
            let (_, mut bytes) = speech.waiting().remove(&name).ok_or(StatusCode::NOT_FOUND)?;
            let body = Body::from_stream(
                stream::poll_fn(move |context| bytes.poll_recv(context)).map(Ok::<_, Infallible>),
            );
            Ok::<_, StatusCode>((
                [(header::CONTENT_TYPE, if name.ends_with("flac") { "audio/flac" } else { "audio/wav" })],
                body,
            ))
        };
        Router::new().route("/speech/{name}", get(fetch))
    }

    pub fn begin(&self, format: Format) -> File {
        let name = format!("{}.{}", StreamId::generate(), if format.is_flac { "flac" } else { "wav" });
        let ((bytes, to_send), mut waiting) = (mpsc::channel(QUEUE), self.waiting());
        waiting.retain(|_, (at, _)| at.elapsed() < FETCHED_WITHIN);
        waiting.insert(name.clone(), (Instant::now(), to_send));
        File { path: format!("/speech/{name}"), format, frames: 0, bytes }
    }
}

impl File {
    /// Every frame has the same length.
    pub fn write(&mut self, samples: &[f32]) {
        let Format { is_flac, rate, channels } = self.format;
        let (header, frame) = if is_flac {
            (flac_header(self.format, samples.len() as u16), flac_frame(self.frames, channels, samples))
        } else {
            let doubled = Vec::from_iter(
                samples.iter().flat_map(|sample| std::iter::repeat_n(*sample, channels.into())),
            );
            (audio::endless_wav_header(rate, channels.into()), audio::to_pcm(&doubled))
        };
        drop(self.bytes.try_send(if self.frames == 0 { [header, frame].concat() } else { frame }));
        self.frames += 1;
    }
}

/// 16 bits a sample, and a length that is not known.
fn flac_header(format: Format, block: u16) -> Vec<u8> {
    let layout = u64::from(format.rate) << 44 | u64::from(format.channels - 1) << 41 | 15 << 36;
    [
        &b"fLaC\x80\0\0\x22"[..],
        &block.to_be_bytes(),
        &block.to_be_bytes(),
        &[0; 6],
        &layout.to_be_bytes(),
        &[0; 16],
    ]
    .concat()
}

/// Not compressed: it only crosses the house, and so no encoder has to wait for more.
fn flac_frame(number: u32, channels: u8, samples: &[f32]) -> Vec<u8> {
    let mut frame = vec![0xff, 0xf8, 0x70, (channels - 1) << 4 | 0x08];
    // FLAC writes the number as UTF-8 would. No reply is long enough to reach the surrogates.
    frame.extend(char::from_u32(number).unwrap_or_default().encode_utf8(&mut [0; 4]).bytes());
    frame.extend((samples.len() as u16 - 1).to_be_bytes());
    frame.push(Crc::<u8>::new(&CRC_8_SMBUS).checksum(&frame));
    for _ in 0..channels {
        frame.push(0x02);
        frame.extend(samples.iter().flat_map(|sample| audio::to_i16(*sample).to_be_bytes()));
    }
    frame.extend(Crc::<u16>::new(&CRC_16_UMTS).checksum(&frame).to_be_bytes());
    frame
}
