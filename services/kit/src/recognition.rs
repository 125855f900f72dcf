//! A site's side of a recognition: it keeps the utterance, and sends it again if the replica dies.

use std::time::Duration;

use anyhow::{Result, bail};
use steward_proto::{
    StreamId, subjects,
    v1::{Audio, OpenRecognition, RecognitionAudio, Transcript, transcript::End},
};
use tokio::{
    sync::mpsc,
    time::{Instant, sleep, sleep_until},
};

use crate::{
    audio::{self, SPEECH_RATE},
    bus::{Bus, REPLICA_SILENCE, Turn},
    clock,
};

const ATTEMPTS: usize = 3;
const RETRY_DELAY: Duration = Duration::from_millis(500);
/// Samples kept for sending again: above the longest listening that can be configured.
const MAX_SAMPLES: u64 = 150 * SPEECH_RATE as u64;
const LONGEST_FRAME: usize = SPEECH_RATE as usize / 10;
const FRAMES_IN_FLIGHT: usize = 2_048;

/// Streams `audio` to asr until the turn has its transcript. Closing the channel ends the audio.
/// If no replica can do it, the agent gets a failed transcript, so that it can say so.
pub async fn recognise(
    bus: &Bus,
    turn: &Turn,
    request: OpenRecognition,
    audio: mpsc::Receiver<Audio>,
) -> Transcript {
    let mut utterance = Utterance { source: Some(audio), frames: Vec::new() };
    let mut failure = String::new();
    for attempt in 0..ATTEMPTS {
        if attempt > 0 {
            sleep(RETRY_DELAY).await;
        }
        match stream_to_replica(bus, turn, request.clone(), &mut utterance).await {
            Ok(transcript) => return transcript,
            Err(error) => failure = format!("speech recognition failed: {error:#}"),
        }
    }
    let failed = Transcript { end: End::Failed.into(), failure, ..Transcript::default() };
    bus.send(subjects::transcript(), turn, failed.clone()).await;
    failed
}

/// Numbers the frames of a live stream of speech.
pub struct Feed {
    frames: mpsc::Sender<Audio>,
    sent: u64,
}

impl Feed {
    pub fn channel() -> (Self, mpsc::Receiver<Audio>) {
        let (frames, audio) = mpsc::channel(FRAMES_IN_FLIGHT);
        (Self { frames, sent: 0 }, audio)
    }

    /// `samples` are at 16 kHz, and the last was captured just now. What finds the queue full is dropped.
    pub fn push(&mut self, samples: &[f32]) {
        let mut starts_at = clock::now() - clock::micros(audio::duration_of(samples.len(), SPEECH_RATE));
        for samples in samples.chunks(LONGEST_FRAME) {
            if self.frames.try_send(audio::frame(samples, SPEECH_RATE, self.sent, starts_at)).is_ok() {
                self.sent += samples.len() as u64;
            }
            starts_at += clock::micros(audio::duration_of(samples.len(), SPEECH_RATE));
        }
    }
}

struct Utterance {
    source: Option<mpsc::Receiver<Audio>>,
    frames: Vec<RecognitionAudio>,
}

impl Utterance {
    /// The frame at `index`, waiting for it if it is still to be spoken. Safe to cancel.
    async fn frame(&mut self, index: usize) -> RecognitionAudio {
        if index == self.frames.len() {
            let Some(source) = &mut self.source else { return std::future::pending().await };
            let audio = source.recv().await.filter(|audio| audio.offset < MAX_SAMPLES);
            if audio.is_none() {
                self.source = None;
            }
            self.frames.push(RecognitionAudio { context: None, last: audio.is_none(), audio });
        }
        self.frames[index].clone()
    }
}

async fn stream_to_replica(
    bus: &Bus,
    turn: &Turn,
    request: OpenRecognition,
    utterance: &mut Utterance,
) -> Result<Transcript> {
    let stream = StreamId::generate();
    let mut alive = bus.follow(subjects::recognition_alive().at(&turn.site).id(&stream)).await?;
    let mut transcripts = bus.follow(subjects::transcript().at(&turn.site)).await?;
    bus.open(subjects::open_recognition(), turn, OpenRecognition { stream: stream.to_string(), ..request })
        .await?;

    let mut sent = 0;
    let mut patience = Instant::now() + REPLICA_SILENCE;
    loop {
        tokio::select! {
            biased;
            transcript = transcripts.next_of(turn) => return Ok(transcript),
            _ = alive.next() => patience = Instant::now() + REPLICA_SILENCE,
            () = sleep_until(patience) => bail!("asr stopped answering"),
            frame = utterance.frame(sent) => {
                bus.send(subjects::recognition_audio().id(&stream), turn, frame).await;
                sent += 1;
            }
        }
    }
}
