//! The room's loop. Audio leaves it only between a wake (or a follow-up) and the transcript.

use std::{collections::VecDeque, ops::Range, pin::Pin};

use anyhow::Result;
use futures_util::future::OptionFuture;
use steward_kit::{
    audio::{self, SPEECH_RATE, Timeline},
    bus::Turn,
    clock, recognition,
    rooms::PRESENCE_INTERVAL,
    service::Service,
    sound_card::CardState,
    wake_engine::WakeEngine,
    worker::Worker,
};
use steward_proto::{
    SiteId, subjects,
    v1::{Audio, Echo, Hush, OpenRecognition, Presence, Transcript, Wake, transcript::End},
};
use tokio::sync::mpsc;
use tracing::{debug, warn};

use crate::{
    Detection, Microphone, Spotter,
    ear::Ear,
    echo::OwnVoice,
    meter::{self, Meter},
    onsets::Candidate,
};

/// If the model falls behind, the oldest candidates are dropped.
const MAX_WAITING: usize = 3;
const LONGEST_FRAME: u64 = SPEECH_RATE as u64 / 10;
const USUAL_PHRASE: u64 = SPEECH_RATE as u64 * 3 / 2;
/// The canceller swallows the first sound of talk over a reply.
const BEFORE_TALK: u64 = SPEECH_RATE as u64 * 4 / 10;
const WAIT_FOR_PAUSE: u64 = SPEECH_RATE as u64 * 4 / 10;
const FRAMES_IN_FLIGHT: usize = 256;

type Pending<T> = Pin<Box<dyn Future<Output = T>>>;

/// With the sensitivity that it needed, while the meter is watched.
type Spotted = (Option<Detection>, Option<f32>);

pub struct Room {
    service: Service,
    site: SiteId,
    spotter: Option<Worker<Spotter>>,
    /// While it works, it listens in place of the typed phrases.
    engine: Option<WakeEngine>,
    /// The phrase that the engine has just heard, and when.
    reported: Option<(String, Range<u64>)>,
    captured: u64,
    timeline: Timeline,
    ear: Ear,
    meter: Meter,
    waiting: VecDeque<Candidate>,
    /// Speech that began before this belongs to a turn that has been heard already.
    heard_until: u64,
    spotting: Option<Pending<(Candidate, Result<Spotted>)>>,
    stream: Option<Stream>,
}

/// The audio of the turn that is being listened to.
struct Stream {
    turn: Turn,
    start: u64,
    sent: u64,
    frames: mpsc::Sender<Audio>,
    recognition: Pending<Transcript>,
}

impl Room {
    pub fn new(
        service: Service,
        spotter: Option<Worker<Spotter>>,
        engine: Option<WakeEngine>,
    ) -> Result<Self> {
        Ok(Self {
            site: service.config.room.site()?,
            ear: Ear::new(
                OwnVoice::new(service.config.wakeword.echo_cancellation)
                    .with_talk_over(service.config.wakeword.talk_over),
            ),
            meter: Meter::new(service.config.wakeword.sensitivity),
            service,
            spotter,
            engine,
            reported: None,
            captured: 0,
            timeline: Timeline::default(),
            waiting: VecDeque::new(),
            heard_until: 0,
            spotting: None,
            stream: None,
        })
    }

    pub async fn run(mut self, mut microphone: Microphone) -> Result<()> {
        let bus = self.service.bus.clone();
        let mut echoes = bus.subscribe(subjects::echo().at(&self.site)).await?;
        let mut listens = bus.follow(subjects::listen().at(&self.site)).await?;
        let mut cancels = bus.follow(subjects::cancel().at(&self.site)).await?;
        let mut presence = tokio::time::interval(PRESENCE_INTERVAL);
        let mut watchers = bus.subscribe(subjects::watch_meters()).await?;
        let mut readings = tokio::time::interval(meter::INTERVAL);
        readings.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        let mut card = microphone.state.clone();
        let state = card.borrow_and_update().clone();
        self.report(state).await;
        loop {
            tokio::select! {
                biased;
                cancel = cancels.next() => {
                    if self.stream.as_ref().is_some_and(|stream| stream.turn.id == cancel.from.id) {
                        self.close_stream();
                    }
                }
                Ok(()) = card.changed() => {
                    let state = card.borrow().clone();
                    self.report(state).await;
                }
                listen = listens.next() => self.open_stream(listen.from.working("listen"), self.ear.history.end(), ""),
                echo = echoes.next() => self.note_echo(echo.message),
                _ = until(self.stream.as_mut().map(|stream| &mut stream.recognition)) => self.close_stream(),
                (candidate, outcome) = until(self.spotting.as_mut()) => {
                    self.spotting = None;
                    match outcome {
                        Ok((detection, needed_sensitivity)) => {
                            self.meter.rate(needed_sensitivity);
                            if let Some(detection) = detection {
                                self.detected(candidate, detection).await;
                            }
                        }
                        Err(error) => warn!("could not check for the wake phrase: {error:#}"),
                    }
                }
                _ = presence.tick(), if matches!(*microphone.state.borrow(), CardState::Open(_)) => {
                    let area = self.service.config.room.area().to_owned();
                    bus.publish(subjects::presence().at(&self.site), Presence { area }).await;
                }
                _ = watchers.next() => self.meter.watch(),
                _ = readings.tick(), if self.meter.is_watched() => bus.publish(subjects::meter().at(&self.site), self.meter.read()).await,
                Some(phrase) = OptionFuture::from(self.engine.as_mut().map(WakeEngine::next)) => {
                    let end = self.ear.history.end();
                    let speech = end.saturating_sub(USUAL_PHRASE)..end;
                    if self.stream.is_none() && !self.ear.own_voice.said_during(&phrase, &speech) {
                        self.reported = Some((phrase, speech));
                    }
                }
                samples = microphone.next() => self.hear(&samples),
            }
            self.wake_as_reported().await;
            if let Some(began) = self.ear.own_voice.interruption().filter(|_| self.stream.is_none()) {
                let wake = Wake { still_speaking: true, ..Wake::default() };
                self.wake(wake, began..self.ear.history.end(), began.saturating_sub(BEFORE_TALK), false)
                    .await;
            }
            self.send_audio();
            self.spot_next();
            microphone.set_quiet(self.is_quiet());
        }
    }

    fn is_quiet(&self) -> bool {
        let is_in_turn = self.stream.is_some() || self.spotting.is_some();
        !is_in_turn && !self.ear.is_speaking() && !self.ear.own_voice.is_ringing() && !self.meter.is_watched()
    }

    async fn report(&mut self, state: CardState) {
        match state {
            CardState::Opening => {}
            CardState::Open(name) => self.service.health.ready(name),
            CardState::Missing(cause) => {
                let failure = format!("no microphone ({cause}); plug one in, or set `wakeword.device`");
                self.service.health.degraded(&failure);
                if let Some(stream) = self.stream.take() {
                    let failed = Transcript { end: End::Failed.into(), failure, ..Transcript::default() };
                    self.service.bus.send(subjects::transcript(), &stream.turn, failed).await;
                }
            }
        }
    }

    fn note_echo(&mut self, echo: Echo) {
        if let Some(audio) = echo.audio.filter(|audio| audio.sample_rate == SPEECH_RATE) {
            let position = self.timeline.index_at(audio.starts_at);
            self.ear.own_voice.played(&audio::samples_of(&audio), audio.offset, position, &echo.words);
        }
    }

    fn hear(&mut self, samples: &[f32]) {
        self.captured += samples.len() as u64;
        self.timeline.observe(self.captured, clock::now());
        self.meter.hear(samples);
        let (cleaned, candidates) = self.ear.hear(samples);
        self.engine.iter().for_each(|engine| engine.hear(&cleaned));
        self.waiting.extend(candidates);
        self.waiting.retain(|candidate| self.stream.is_none() && candidate.speech.start >= self.heard_until);
        self.waiting.drain(..self.waiting.len().saturating_sub(MAX_WAITING));
    }

    /// An engine does not say whether a request follows at once, and a cue would spoil its first word.
    /// So the wake waits for a pause, unless it has a reply to interrupt.
    async fn wake_as_reported(&mut self) {
        let (still_speaking, now) = (self.ear.is_speaking(), self.ear.history.end());
        let is_due = |(_, speech): &mut (String, Range<u64>)| {
            !still_speaking || now >= speech.end + WAIT_FOR_PAUSE || self.ear.own_voice.spoke_during(speech)
        };
        if let Some((phrase, speech)) = self.reported.take_if(is_due).filter(|_| self.stream.is_none()) {
            // The engine tells of it a little after the phrase has ended, so asr gets the phrase too.
            self.wake(Wake { phrase, still_speaking, ..Wake::default() }, speech.clone(), speech.start, true)
                .await;
        }
    }

    fn engine_listens(&self) -> bool {
        self.engine.as_ref().is_some_and(WakeEngine::is_working)
    }

    fn spot_next(&mut self) {
        if self.engine_listens() {
            self.waiting.retain(|candidate| self.ear.own_voice.spoke_during(&candidate.speech));
        }
        if self.spotting.is_none()
            && let Some((candidate, spotter)) = self.waiting.pop_front().zip(self.spotter.as_ref())
        {
            let sounds = self.ear.sounds_of(&candidate);
            let while_playing = self.ear.own_voice.spoke_during(&candidate.speech);
            let is_watched = self.meter.is_watched();
            let outcome = spotter.run(move |spotter, _| match &sounds[..] {
                [only] if is_watched => spotter.spot_and_rate(only, while_playing),
                sounds => Ok((spotter.spot_any(sounds, while_playing)?, None)),
            });
            self.spotting = Some(Box::pin(async { (candidate, outcome.await) }));
        }
    }

    async fn detected(&mut self, candidate: Candidate, detection: Detection) {
        debug!("heard {:?} with a score of {:.1}", detection.phrase, detection.score);
        if self.ear.own_voice.said_during(&detection.phrase, &candidate.speech) {
            return;
        }
        if detection.is_stop_word {
            return self
                .service
                .bus
                .send(subjects::hush(), &Turn::begin(self.site.clone()), Hush::default())
                .await;
        }
        if !self.engine_listens() {
            let alone = detection.alone && candidate.paused;
            let still_speaking = !alone || self.ear.is_speaking();
            let wake =
                Wake { phrase: detection.phrase, score: detection.score, still_speaking, ..Wake::default() };
            // Nobody knows where the phrase ends, so asr gets it too, and no word is cut.
            self.wake(
                wake,
                candidate.speech,
                if alone { candidate.audio.end } else { candidate.audio.start },
                !alone,
            )
            .await;
        }
    }

    /// Begins a turn whose audio starts at `start`.
    async fn wake(&mut self, wake: Wake, speech: Range<u64>, start: u64, holds_phrase: bool) {
        let (turn, phrase) =
            (Turn::begin(self.site.clone()), if holds_phrase { wake.phrase.clone() } else { String::new() });
        let (level_db, area) =
            (audio::level_db(&self.ear.history.get(speech)), self.service.config.room.area().to_owned());
        self.service.bus.send(subjects::wake(), &turn, Wake { level_db, area, ..wake }).await;
        self.open_stream(turn, start, &phrase);
    }

    fn open_stream(&mut self, turn: Turn, start: u64, wake_phrase: &str) {
        let (frames, audio) = mpsc::channel(FRAMES_IN_FLIGHT);
        let request = OpenRecognition { wake_phrase: wake_phrase.to_owned(), ..OpenRecognition::default() };
        let (bus, its_turn) = (self.service.bus.clone(), turn.clone());
        let recognition =
            Box::pin(async move { recognition::recognise(&bus, &its_turn, request, audio).await });
        let start = start.max(self.ear.history.start());
        self.stream = Some(Stream { turn, start, sent: start, frames, recognition });
        self.waiting.clear();
        self.spotting = None;
    }

    fn close_stream(&mut self) {
        self.stream = None;
        self.heard_until = self.ear.history.end().saturating_sub(u64::from(SPEECH_RATE) / 2);
    }

    fn send_audio(&mut self) {
        let Some(stream) = &mut self.stream else { return };
        while stream.sent < self.ear.history.end()
            && let Ok(slot) = stream.frames.try_reserve()
        {
            let end = self.ear.history.end().min(stream.sent + LONGEST_FRAME);
            let samples = self.ear.history.get(stream.sent..end);
            slot.send(audio::frame(
                &samples,
                SPEECH_RATE,
                stream.sent - stream.start,
                self.timeline.time_of(stream.sent),
            ));
            stream.sent = end;
        }
    }
}

/// Waits for the work if there is any, and otherwise for ever.
async fn until<T>(work: Option<&mut Pending<T>>) -> T {
    match work {
        Some(work) => work.await,
        None => std::future::pending().await,
    }
}
