//! The sender's side of a synthesis: it keeps the text, and has the rest spoken if the replica dies.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use steward_proto::{
    StreamId, subjects,
    v1::{Language, OpenSynthesis, SynthesisProgress, SynthesisText},
};
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};

use crate::{
    audio::{self, Converter},
    bus::{Bus, REPLICA_SILENCE, Turn},
};

const LONGEST_SENTENCE: Duration = Duration::from_secs(60);
const ATTEMPTS: usize = 3;
const RETRY_DELAY: Duration = Duration::from_millis(700);
/// tts gives up on a reply whose text stops coming.
const KEEP_ALIVE: Duration = Duration::from_secs(20);

/// Follows `text` until its sender is dropped. Returns when all of it has been sent to the site, with the
/// time of its first audio.
pub async fn speak(
    bus: &Bus,
    turn: &Turn,
    text: watch::Receiver<String>,
    request: OpenSynthesis,
) -> Result<i64> {
    let mut so_far = SynthesisProgress::default();
    for attempt in 1.. {
        let request = OpenSynthesis { skip_sentences: so_far.sentences, ..request.clone() };
        match stream_to_replica(bus, turn, request, text.clone(), &mut so_far).await {
            Ok(()) => break,
            Err(error) if attempt == ATTEMPTS => return Err(error.context("tts")),
            Err(_) => sleep(RETRY_DELAY).await,
        }
    }
    ensure!(so_far.failure.is_empty(), so_far.failure);
    Ok(so_far.first_audio_at)
}

async fn stream_to_replica(
    bus: &Bus,
    turn: &Turn,
    request: OpenSynthesis,
    mut text: watch::Receiver<String>,
    so_far: &mut SynthesisProgress,
) -> Result<()> {
    let stream = StreamId::generate();
    let mut progress = bus.follow(subjects::synthesis_progress().at(&turn.site).id(&stream)).await?;
    bus.open(subjects::open_synthesis(), turn, OpenSynthesis { stream: stream.to_string(), ..request })
        .await?;
    let send = async {
        let (mut sent, mut last) = (0, false);
        while !last {
            last = text.has_changed().is_err();
            let more = text.borrow_and_update()[sent..].to_owned();
            sent += more.len();
            bus.send(
                subjects::synthesis_text().id(&stream),
                turn,
                SynthesisText { context: None, text: more, last },
            )
            .await;
            drop(timeout(KEEP_ALIVE, text.changed()).await);
        }
        std::future::pending().await
    };
    let follow = async {
        while !so_far.finished {
            let update =
                timeout(REPLICA_SILENCE, progress.next()).await.ok().context("it stopped answering")?.message;
            let first_audio_at =
                if so_far.first_audio_at > 0 { so_far.first_audio_at } else { update.first_audio_at };
            *so_far = SynthesisProgress { first_audio_at, ..update };
        }
        Ok(())
    };
    tokio::select! {
        never = send => never,
        outcome = follow => outcome,
    }
}

/// The sound of `text` in the voice of `turn`'s site, at `rate`.
pub async fn record(bus: &Bus, turn: &Turn, text: &str, language: Language, rate: u32) -> Result<Vec<f32>> {
    let mut frames = bus.follow(subjects::speech().at(&turn.site)).await?;
    let request = OpenSynthesis { language: language.into(), ..OpenSynthesis::default() };
    let gather = async {
        let (mut samples, mut converter) = (Vec::new(), Converter::to(rate));
        loop {
            let speech =
                timeout(LONGEST_SENTENCE, frames.next_of(turn)).await.context("tts sent no sound")?;
            if let Some(audio) = &speech.audio {
                samples.extend(converter.push(&audio::samples_of(audio), audio.sample_rate)?);
            }
            if speech.last {
                samples.extend(converter.finish());
                return Ok(samples);
            }
        }
    };
    let (_, whole) = watch::channel(text.to_owned());
    Ok(tokio::try_join!(gather, speak(bus, turn, whole, request))?.0)
}
