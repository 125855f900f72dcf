//! One stream of audio, from its opening to its transcript.

use std::{ops::Range, pin::Pin, sync::Arc, time::Duration};

use anyhow::{Result, ensure};
use futures_util::future::{FutureExt, MaybeDone, maybe_done};
use steward_kit::{
    audio::{self, SPEECH_RATE, samples_in},
    bus::{Bus, REPLICA_HEARTBEAT, Received, Turn, TurnSubscription},
    clock,
    config::{Asr, Config},
    hearing::VoiceActivity,
    home::Home,
    tools,
};
use steward_proto::{
    SiteId, StreamId, subjects,
    v1::{
        Ack, Judge, Language, OpenRecognition, PartialTranscript, RecognitionAlive, RecognitionAudio,
        Transcript, judgement::Finish, transcript::End,
    },
};
use tokio::{sync::Mutex, task::JoinSet, time::timeout};
use tracing::{debug, warn};

use crate::{
    Hints, Recognised, Utterance,
    endpoint::{Endpointer, Event},
    engines::Engines,
};

/// Soft beginnings and endings fall outside what the voice detector marks.
const BEFORE_SPEECH: usize = samples_in(Duration::from_millis(400), SPEECH_RATE);
const AFTER_SPEECH: usize = samples_in(Duration::from_millis(160), SPEECH_RATE);
const AUDIO_TIMEOUT: Duration = Duration::from_secs(3);
const JUDGE_TIMEOUT: Duration = Duration::from_millis(500);
const RECOGNITION_TIMEOUT: Duration = Duration::from_secs(60);
/// The site heard speech begin, so it comes at once or not at all.
const ONE_UTTERANCE_BEGINS_S: f32 = 1.2;
const MAX_SAMPLES: usize = samples_in(Duration::from_secs(150), SPEECH_RATE);

/// What all of a replica's streams share.
pub struct Sessions {
    bus: Bus,
    config: Config,
    engines: Arc<Engines>,
    home: Mutex<(Home, Arc<Hints>)>,
    no_hints: Arc<Hints>,
}

impl Sessions {
    pub fn new(bus: Bus, config: Config, engines: Arc<Engines>) -> Self {
        Self { bus, config, engines, home: Mutex::default(), no_hints: Arc::default() }
    }

    pub async fn run(self: Arc<Self>, request: Received<Turn, OpenRecognition, Ack>) {
        let Received { from: turn, message: request, responder } = request;
        let subscribe = async {
            let stream: StreamId = request.stream.parse()?;
            let frames = self.bus.follow(subjects::recognition_audio().at(&turn.site).id(&stream)).await?;
            anyhow::Ok((stream, frames, self.bus.follow(subjects::cancel().at(&turn.site)).await?))
        };
        let (stream, frames, mut cancels) = match subscribe.await {
            Ok(subscribed) => subscribed,
            Err(error) => return responder.refuse(error).await,
        };
        responder.accept().await;

        let heartbeat = async {
            loop {
                self.bus
                    .send(subjects::recognition_alive().id(&stream), &turn, RecognitionAlive::default())
                    .await;
                tokio::time::sleep(REPLICA_HEARTBEAT).await;
            }
        };
        tokio::select! {
            () = heartbeat => {}
            _ = cancels.next_of(&turn) => {}
            outcome = self.listen(&turn, &request, frames) => {
                let transcript = outcome.unwrap_or_else(|error| {
                    let failure = format!("speech recognition failed: {error:#}");
                    warn!("{failure}");
                    Some(Transcript { end: End::Failed.into(), failure, ..Transcript::default() })
                });
                if let Some(transcript) = transcript {
                    self.bus.send(subjects::transcript(), &turn, transcript).await;
                }
            }
        }
    }

    fn callers_have_the_home(&self, site: &SiteId) -> bool {
        let granted = self.config.profile_of(site).and_then(|(_, profile)| profile.tools.as_ref());
        granted.is_some_and(|list| tools::lists(list, "HassGetState", tools::HOME))
    }

    fn limits_for(&self, request: &OpenRecognition) -> Asr {
        let mut limits = self.config.asr.clone();
        if request.one_utterance {
            limits.no_speech_s = ONE_UTTERANCE_BEGINS_S;
        }
        if request.max_speech_ms > 0 {
            limits.max_speech_s = (request.max_speech_ms as f32 / 1e3).min(Asr::LONGEST_SPEECH_S);
        }
        limits
    }

    async fn hints(&self) -> Arc<Hints> {
        let (home, hints) = &mut *self.home.lock().await;
        let epoch = home.epoch.clone();
        // Without the bridge, the names of last time are still the best guess.
        if home.refresh(&self.bus).await.is_ok() && home.epoch != epoch {
            *hints = Arc::new(Hints::of(home, &self.config.wakeword.phrases));
        }
        hints.clone()
    }

    fn judge(&self, turn: &Turn, text: String) -> impl Future<Output = Finish> + use<> {
        let (bus, turn, ends_early) = (self.bus.clone(), turn.clone(), self.config.asr.end_early);
        async move {
            let answer =
                bus.request_in(subjects::judge(), &turn, Judge { context: None, text }, JUDGE_TIMEOUT);
            match answer.await.unwrap_or_default().finish() {
                Finish::Whole if !ends_early => Finish::Unknown,
                finish => finish,
            }
        }
    }

    /// `None` if audio went missing. Falling silent makes the sender start over with all of it.
    async fn listen(
        &self,
        turn: &Turn,
        request: &OpenRecognition,
        mut frames: TurnSubscription<RecognitionAudio>,
    ) -> Result<Option<Transcript>> {
        let mut session = Session {
            shared: self,
            request,
            // A caller is not talking about the home, and should not learn its names from mishearings.
            hints: if turn.site.is_call() && !self.callers_have_the_home(&turn.site) {
                self.no_hints.clone()
            } else {
                self.hints().await
            },
            wake_phrase: Some(request.wake_phrase.clone()).filter(|phrase| !phrase.is_empty()),
            samples: Vec::new(),
            latest_frame: (0, 0),
            early: None,
            language: self.config.language_at(&turn.site).unless(request.language()),
        };
        let mut voice = VoiceActivity::default();
        let mut endpointer = Endpointer::new(&self.limits_for(request), request.whole_recording);
        let mut judging = JoinSet::new();
        loop {
            let mut events = Vec::new();
            let frame = tokio::select! {
                // Sound that has come in meanwhile may show that the speaker has gone on.
                biased;
                frame = timeout(AUDIO_TIMEOUT, frames.next_of(turn)) => frame,
                Some(Ok((speech, finish))) = judging.join_next() => {
                    events.extend(endpointer.judged(&speech, finish));
                    Ok(RecognitionAudio::default())
                }
                (speech, text) = session.words_so_far() => {
                    let partial = PartialTranscript { context: None, text: text.clone() };
                    self.bus.send(subjects::partial_transcript(), turn, partial).await;
                    judging.spawn(self.judge(turn, text).map(|finish| (speech, finish)));
                    continue;
                }
            };
            let Ok(frame) = frame else { break };
            if let Some(audio) = frame.audio {
                ensure!(
                    audio.sample_rate == SPEECH_RATE,
                    "the audio is at {} Hz; send it at 16000 Hz",
                    audio.sample_rate
                );
                if audio.offset != session.samples.len() as u64 {
                    break;
                }
                let samples = audio::samples_of(&audio);
                session.latest_frame = (session.samples.len(), audio.starts_at);
                session.samples.extend(&samples);
                ensure!(session.samples.len() <= MAX_SAMPLES, "the audio is longer than the limit of 150 s");
                events.extend(
                    voice.frames(&samples).into_iter().filter_map(|(voiced, db)| endpointer.push(voiced, db)),
                );
            }
            if frame.last {
                events.extend([endpointer.finish(), Event::NoSpeech]);
            }
            for event in events {
                if let Some(transcript) = session.handle(event).await? {
                    return Ok(Some(transcript));
                }
            }
            // The model has better things to do than words that have been added to.
            session.early.take_if(|early| endpointer.speech() != Some(&early.speech));
        }
        debug!("audio went missing");
        Ok(None)
    }
}

type Recognition = Pin<Box<dyn Future<Output = Result<(Recognised, Duration)>> + Send>>;

/// A recognition that was started during a pause.
struct Early {
    speech: Range<usize>,
    recognition: MaybeDone<Recognition>,
}

struct Session<'a> {
    shared: &'a Sessions,
    request: &'a OpenRecognition,
    hints: Arc<Hints>,
    wake_phrase: Option<String>,
    samples: Vec<f32>,
    /// Its offset and its time.
    latest_frame: (usize, i64),
    early: Option<Early>,
    language: Language,
}

impl Session<'_> {
    /// Returns once for each early recognition that finds words. Safe to cancel.
    async fn words_so_far(&mut self) -> (Range<usize>, String) {
        if let Some(Early { recognition: recognition @ MaybeDone::Future(_), speech }) = &mut self.early {
            (&mut *recognition).await;
            if let MaybeDone::Done(Ok((recognised, _))) = recognition
                && !recognised.text.is_empty()
            {
                return (speech.clone(), recognised.text.clone());
            }
        }
        std::future::pending().await
    }

    async fn handle(&mut self, event: Event) -> Result<Option<Transcript>> {
        let nothing = Transcript { end: End::NoSpeech.into(), ..Transcript::default() };
        let (speech, end) = match event {
            Event::Paused(speech) => {
                self.early = Some(Early { recognition: maybe_done(self.recognise(speech.clone())), speech });
                return Ok(None);
            }
            Event::NoSpeech => return Ok(Some(nothing)),
            Event::Finished(speech) => (speech, End::Finished),
            Event::TooLong(speech) => (speech, End::TooLong),
        };
        let decided_at = clock::now();
        let recognition =
            match self.early.take().filter(|early| early.speech == speech).map(|it| it.recognition) {
                Some(MaybeDone::Future(recognition)) => recognition,
                Some(MaybeDone::Done(outcome)) => Box::pin(std::future::ready(outcome)),
                _ => self.recognise(speech.clone()),
            };
        let (recognised, took) = timeout(RECOGNITION_TIMEOUT, recognition).await??;
        self.wake_phrase = None;
        if recognised.text.is_empty() {
            // It was a noise, or the wake phrase alone: the request may be yet to come.
            return Ok((end == End::TooLong || self.request.one_utterance).then_some(nothing));
        }
        Ok(Some(Transcript {
            end: end.into(),
            text: recognised.text,
            language: recognised.language.into(),
            speech_ended_at: self.time_of(speech.end),
            decided_at,
            recognition_ms: took.as_millis() as u32,
            ..Transcript::default()
        }))
    }

    /// A recording is not spoken in real time: all of it was there when it was sent.
    fn time_of(&self, offset: usize) -> i64 {
        match self.latest_frame {
            (_, time) if time <= 0 || self.request.whole_recording => time,
            (latest, time) => (time - micros_of(latest)).saturating_add(micros_of(offset)),
        }
    }

    fn recognise(&self, speech: Range<usize>) -> Recognition {
        let padded =
            speech.start.saturating_sub(BEFORE_SPEECH)..(speech.end + AFTER_SPEECH).min(self.samples.len());
        let utterance = Utterance {
            samples: self.samples[padded].to_vec(),
            language: self.language,
            wake_phrase: self.wake_phrase.clone(),
            hints: self.hints.clone(),
        };
        Box::pin(self.shared.engines.clone().recognise(utterance))
    }
}

fn micros_of(samples: usize) -> i64 {
    clock::micros(audio::duration_of(samples, SPEECH_RATE))
}
