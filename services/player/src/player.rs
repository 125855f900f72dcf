//! The player's loop.

use std::{collections::VecDeque, time::Duration};

use anyhow::{Context, Result, ensure};
use steward_kit::{
    audio::{self, Converter, Resampler, SPEECH_RATE, Timeline},
    bus::Turn,
    clock,
    heard::Sentences,
    service::Service,
    sound_card::CardState,
};
use steward_proto::{
    SiteId, TurnId, subjects,
    v1::{Echo, Playback, Speech, cue, playback::End},
};
use tracing::warn;

use crate::{Loudspeaker, cues::Cues, mixer::Mixer, unanswered::Unanswered};

const POLL_INTERVAL: Duration = Duration::from_millis(10);
const IDLE_POLL_INTERVAL: Duration = Duration::from_millis(500);
/// Late speech of these turns is dropped. Anything older has passed its deadline.
const REMEMBERED_TURNS: usize = 256;
/// A process that was frozen for this long does not go on with its reply.
const STALE_AFTER: Duration = Duration::from_secs(1);
const SILENT_BELOW: f32 = 1e-5;
const STATUS_INTERVAL: Duration = Duration::from_secs(5);

pub struct Player {
    service: Service,
    site: SiteId,
    cues: Cues,
    volume: f32,
    muted: bool,
    output: Option<Output>,
    playing: Option<Playing>,
    cue_turn: Option<TurnId>,
    ended: VecDeque<TurnId>,
}

struct Output {
    mixer: Mixer,
    to_echo_rate: Resampler,
    echoed: u64,
    /// What went out last was silence.
    is_quiet: bool,
    timeline: Timeline,
}

struct Playing {
    turn: Turn,
    start: u64,
    sentences: Sentences,
    converter: Converter,
    is_complete: bool,
    started_at: i64,
    ends_at: Option<i64>,
}

impl Player {
    pub fn new(service: Service) -> Result<Self> {
        let settings = &service.config.player;
        let (site, cues, volume) = (service.config.room.site()?, Cues::load(&settings.cues), settings.volume);
        Ok(Self {
            service,
            site,
            cues,
            volume,
            muted: false,
            output: None,
            playing: None,
            cue_turn: None,
            ended: VecDeque::new(),
        })
    }

    pub async fn run(mut self, mut loudspeaker: Loudspeaker) -> Result<()> {
        let bus = self.service.bus.clone();
        let mut cancels = bus.follow(subjects::cancel().at(&self.site)).await?;
        let mut cues = bus.follow(subjects::cue().at(&self.site)).await?;
        let mut speech = bus.follow(subjects::speech().at(&self.site)).await?;
        let mut volumes = bus.subscribe(subjects::volume().at(&self.site)).await?;
        let mut mutes = bus.subscribe(subjects::mute().at(&self.site)).await?;
        let mut unanswered = Unanswered::watch(&bus, &self.site).await?;
        let mut statuses = tokio::time::interval(STATUS_INTERVAL);
        let mut poll = tokio::time::interval(POLL_INTERVAL);
        poll.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Skip);
        let state = loudspeaker.state.borrow_and_update().clone();
        self.report(state).await;
        loop {
            tokio::select! {
                biased;
                turn = unanswered.next() => {
                    warn!("no agent answered what was said here");
                    self.play_cue(turn, cue::Kind::Error);
                    poll.reset();
                }
                cancel = cancels.next() => {
                    unanswered.settle(&cancel.from.id);
                    self.cancel(cancel.from).await;
                }
                Ok(()) = loudspeaker.state.changed() => {
                    let state = loudspeaker.state.borrow().clone();
                    self.report(state).await;
                }
                Some(mixer) = loudspeaker.mixers.recv() => {
                    self.end(End::Failed).await;
                    mixer.set_volume(self.gain());
                    let to_echo_rate = Resampler::new(mixer.rate, SPEECH_RATE)?;
                    self.output = Some(Output { mixer, to_echo_rate, echoed: 0, is_quiet: false, timeline: Timeline::default() });
                }
                due = poll.tick(), if self.output.is_some() => {
                    if due.elapsed() > STALE_AFTER {
                        self.end(End::Failed).await;
                    }
                    self.publish_echo().await;
                    self.follow_progress().await;
                    if self.is_silent() {
                        poll.reset_after(IDLE_POLL_INTERVAL);
                    }
                }
                cue = cues.next() => {
                    if cue.message.kind() != cue::Kind::Woke {
                        unanswered.settle(&cue.from.id);
                    }
                    self.play_cue(cue.from.id, cue.message.kind());
                    poll.reset();
                }
                frame = speech.next() => {
                    unanswered.settle(&frame.from.id);
                    if self.playing.is_none() {
                        poll.reset();
                    }
                    self.play(frame.from, frame.message).await;
                }
                request = volumes.next() => match self.set_volume(request.message.volume) {
                    Ok(()) => {
                        statuses.reset_immediately();
                        request.responder.accept().await;
                    }
                    Err(error) => request.responder.refuse(error).await,
                },
                request = mutes.next() => {
                    self.muted = request.message.muted;
                    self.set_volume(self.volume)?;
                    statuses.reset_immediately();
                    request.responder.accept().await;
                }
                _ = statuses.tick() => {
                    let (room, area) = (self.service.config.room.name.clone(), self.service.config.room.area().into());
                    let status = steward_proto::v1::Loudspeaker { volume: self.volume, muted: self.muted, room, area };
                    bus.publish(subjects::loudspeaker().at(&self.site), status).await;
                }
            }
        }
    }

    async fn report(&mut self, state: CardState) {
        match state {
            CardState::Opening => {}
            CardState::Open(name) => self.service.health.ready(name),
            CardState::Missing(cause) => {
                self.service
                    .health
                    .degraded(format!("no loudspeaker ({cause}); plug one in, or set `player.device`"));
                self.end(End::Failed).await;
                self.output = None;
            }
        }
    }

    fn is_silent(&self) -> bool {
        let is_quiet =
            |output: &Output| output.is_quiet && output.mixer.cues.consumed() >= output.mixer.cues.written();
        self.playing.is_none() && self.output.as_ref().is_some_and(is_quiet)
    }

    fn gain(&self) -> f32 {
        if self.muted { 0.0 } else { self.volume }
    }

    fn set_volume(&mut self, volume: f32) -> Result<()> {
        ensure!((0.0..=1.0).contains(&volume), "the volume must be between 0 and 1");
        self.volume = volume;
        self.output.iter().for_each(|output| output.mixer.set_volume(self.gain()));
        Ok(())
    }

    fn play_cue(&mut self, turn: TurnId, kind: cue::Kind) {
        if let Some(Output { mixer, .. }) = &mut self.output
            && let Some(samples) = self.cues.samples(kind, mixer.rate)
        {
            mixer.cues.clear();
            mixer.cues.write(&samples);
            self.cue_turn = (kind != cue::Kind::Error).then_some(turn);
        }
    }

    async fn cancel(&mut self, turn: Turn) {
        if let Some(output) = self.output.as_ref().filter(|_| self.cue_turn.as_ref() == Some(&turn.id)) {
            output.mixer.cues.clear();
        }
        if self.playing.as_ref().is_some_and(|playing| playing.turn.id == turn.id) {
            self.end(End::Interrupted).await;
        } else if !self.ended.contains(&turn.id) {
            self.tell_ended(&turn, Playback { end: End::Interrupted.into(), ..Playback::default() }).await;
        }
    }

    async fn play(&mut self, turn: Turn, speech: Speech) {
        if self.ended.contains(&turn.id) {
            return;
        }
        if self.playing.as_ref().is_none_or(|playing| playing.turn.id != turn.id) {
            self.end(End::Interrupted).await;
            let start = self.output.as_ref().map_or(0, |output| output.mixer.speech.written());
            let sentences = Sentences::default();
            self.playing = Some(Playing {
                turn: turn.working("play"),
                start,
                sentences,
                converter: Converter::to(
                    self.output.as_ref().map_or(SPEECH_RATE, |output| output.mixer.rate),
                ),
                is_complete: false,
                started_at: 0,
                ends_at: None,
            });
        }
        if let Err(error) = self.queue(speech) {
            warn!("a reply was not played: {error:#}");
            self.end(End::Failed).await;
        }
    }

    fn queue(&mut self, speech: Speech) -> Result<()> {
        let (Output { mixer, .. }, playing) =
            self.output.as_mut().zip(self.playing.as_mut()).context("there is no loudspeaker")?;
        let mut samples = Vec::new();
        if let Some(audio) = &speech.audio {
            samples = playing.converter.push(&audio::samples_of(audio), audio.sample_rate)?;
            playing.sentences.note(&speech, mixer.speech.written(), mixer.rate);
        }
        if speech.last {
            samples.extend(playing.converter.finish());
            playing.is_complete = true;
        }
        ensure!(
            mixer.speech.write(&samples),
            "its audio came far faster than it can be played; ask tts for a paced stream"
        );
        Ok(())
    }

    async fn follow_progress(&mut self) {
        let Some((Output { mixer, .. }, playing)) = self.output.as_ref().zip(self.playing.as_mut()) else {
            return;
        };
        if playing.started_at == 0 && mixer.speech.consumed() > playing.start {
            playing.started_at = mixer.speech.resumed_at();
        }
        let is_handed_over = playing.is_complete && mixer.speech.consumed() >= mixer.speech.written();
        if is_handed_over
            && *playing.ends_at.get_or_insert(clock::now() + mixer.latency_micros()) <= clock::now()
        {
            self.end(End::Finished).await;
        }
    }

    async fn publish_echo(&mut self) {
        let Some(output) = &mut self.output else { return };
        let samples = output.to_echo_rate.push(&output.mixer.take_played());
        if samples.is_empty() {
            return;
        }
        let offset = output.echoed;
        output.echoed += samples.len() as u64;
        output.timeline.observe(output.echoed, clock::now());
        // While idle it looks seldom, so much of what it finds may be the silence before a sound.
        let Some(first) = samples.iter().position(|sample| sample.abs() > SILENT_BELOW) else {
            output.is_quiet = true;
            return;
        };
        let skipped = if std::mem::take(&mut output.is_quiet) { first } else { 0 };
        let (samples, offset) = (&samples[skipped..], offset + skipped as u64);
        let words =
            self.playing.as_ref().map(|playing| playing.sentences.around(output.mixer.speech.consumed()));
        let audio = Some(audio::frame(samples, SPEECH_RATE, offset, output.timeline.time_of(offset)));
        let echo = Echo { audio, words: words.unwrap_or_default() };
        self.service.bus.publish(subjects::echo().at(&self.site), echo).await;
    }

    async fn end(&mut self, end: End) {
        let Some(playing) = self.playing.take() else { return };
        let lane = self.output.as_ref().map(|output| &output.mixer.speech);
        let position = if end == End::Finished { u64::MAX } else { lane.map_or(0, |lane| lane.consumed()) };
        lane.inspect(|lane| lane.clear());
        let heard = playing.sentences.heard(position);
        self.tell_ended(
            &playing.turn,
            Playback { context: None, end: end.into(), heard, started_at: playing.started_at },
        )
        .await;
    }

    async fn tell_ended(&mut self, turn: &Turn, playback: Playback) {
        self.ended.push_back(turn.id.clone());
        self.ended.drain(..self.ended.len().saturating_sub(REMEMBERED_TURNS));
        self.service.bus.send(subjects::playback(), turn, playback).await;
    }
}
