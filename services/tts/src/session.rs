//! One reply: its text is read, synthesised and sent at the same time.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use steward_kit::{
    audio,
    bus::{Bus, REPLICA_HEARTBEAT, Received, Turn, TurnSubscription},
    clock,
    sentences::Splitter,
};
use steward_proto::{
    StreamId, subjects,
    v1::{Ack, OpenSynthesis, Speech, SynthesisProgress, SynthesisText},
};
use tokio::{
    sync::{mpsc, watch},
    time::{Instant, sleep, sleep_until, timeout},
};
use tracing::warn;

use crate::{SPEECH_RATE, Speaker, speakable, speaker::Piece};

const FRAME: usize = SPEECH_RATE as usize / 25;
/// How far a paced stream runs ahead of the loudspeaker.
const LEAD: Duration = Duration::from_secs(1);
const TEXT_TIMEOUT: Duration = Duration::from_secs(60);
const SENTENCE_TIMEOUT: Duration = Duration::from_secs(60);
/// Of one sentence. At 24 ms each, as in an MP3, that is above the longest.
const MAX_PIECES: usize = 16_384;
const MAX_TEXT_BYTES: usize = 32 << 10;

/// A sentence's words, and its sound as that arrives.
type Spoken = (String, mpsc::Receiver<Piece>);

pub async fn run(bus: Bus, speaker: Speaker, request: Received<Turn, OpenSynthesis, Ack>) {
    let Received { from: turn, message: request, responder } = request;
    let subscribe = async {
        let stream: StreamId = request.stream.parse()?;
        let texts = bus.follow(subjects::synthesis_text().at(&turn.site).id(&stream)).await?;
        anyhow::Ok((stream, texts, bus.follow(subjects::cancel().at(&turn.site)).await?))
    };
    let (stream, texts, mut cancels) = match subscribe.await {
        Ok(subscribed) => subscribed,
        Err(error) => return responder.refuse(error).await,
    };
    responder.accept().await;

    let progress =
        watch::Sender::new(SynthesisProgress { sentences: request.skip_sentences, ..Default::default() });
    let report = async || {
        let now = progress.borrow().clone();
        bus.send(subjects::synthesis_progress().id(&stream), &turn, now).await;
    };
    let heartbeat = async {
        loop {
            report().await;
            sleep(REPLICA_HEARTBEAT).await;
        }
    };
    let (spoken, to_send) = mpsc::channel(1);
    let work = async {
        let synthesis = synthesise(&speaker, &turn, &request, texts, spoken);
        tokio::join!(synthesis, send(&bus, &turn, request.paced, to_send, &progress)).0?;
        bus.send(subjects::speech(), &turn, Speech { last: true, ..Speech::default() }).await;
        anyhow::Ok(())
    };
    let outcome = tokio::select! {
        biased;
        _ = cancels.next_of(&turn) => return,
        () = heartbeat => return,
        outcome = work => outcome,
    };
    progress.send_modify(|progress| {
        progress.finished = true;
        if let Err(error) = outcome {
            progress.failure = format!("{error:#}");
            warn!("speech synthesis failed: {error:#}");
        }
    });
    report().await;
}

async fn synthesise(
    speaker: &Speaker,
    turn: &Turn,
    request: &OpenSynthesis,
    mut texts: TurnSubscription<SynthesisText>,
    spoken: mpsc::Sender<Spoken>,
) -> Result<()> {
    let mut splitter = Splitter::default();
    let (mut bytes, mut count) = (0, 0);
    loop {
        let piece =
            timeout(TEXT_TIMEOUT, texts.next_of(turn)).await.context("the reply's text stopped coming")?;
        bytes += piece.text.len();
        ensure!(bytes <= MAX_TEXT_BYTES, "the reply is longer than the limit of {MAX_TEXT_BYTES} bytes");
        let mut sentences = splitter.push(&piece.text);
        sentences.extend(piece.last.then(|| splitter.finish()).flatten());
        for words in sentences.iter().filter_map(|markdown| speakable::words_of(markdown)) {
            count += 1;
            if count > request.skip_sentences {
                let (pieces, sound) = mpsc::channel(MAX_PIECES);
                spoken.send((words.clone(), sound)).await?;
                let pass_on = |piece| drop(pieces.try_send(piece));
                timeout(SENTENCE_TIMEOUT, speaker.stream(&words, request.language(), pass_on)).await??;
            }
        }
        if piece.last {
            return Ok(());
        }
    }
}

async fn send(
    bus: &Bus,
    turn: &Turn,
    paced: bool,
    mut spoken: mpsc::Receiver<Spoken>,
    progress: &watch::Sender<SynthesisProgress>,
) {
    let (mut offset, mut plays_until) = (0, Instant::now());
    while let Some((words, mut pieces)) = spoken.recv().await {
        while let Some(mut piece) = pieces.recv().await {
            if offset == 0 {
                progress.send_modify(|progress| progress.first_audio_at = clock::now());
            }
            for samples in piece.samples.chunks(FRAME) {
                if paced && plays_until > Instant::now() + LEAD {
                    sleep_until(plays_until - LEAD).await;
                }
                let (sentence, sentence_samples) = piece
                    .sentence_samples
                    .take()
                    .map(|length| (words.clone(), length as u32))
                    .unwrap_or_default();
                let audio = Some(audio::frame(samples, SPEECH_RATE, offset, 0));
                bus.send(
                    subjects::speech(),
                    turn,
                    Speech { audio, sentence, sentence_samples, ..Speech::default() },
                )
                .await;
                offset += samples.len() as u64;
                plays_until =
                    plays_until.max(Instant::now()) + audio::duration_of(samples.len(), SPEECH_RATE);
            }
        }
        progress.send_modify(|progress| progress.sentences = progress.sentences.saturating_add(1));
    }
}
