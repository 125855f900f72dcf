//! A satellite's side of the bus. It does for the device what wakeword and player do for a room.

use std::{collections::VecDeque, time::Duration};

use anyhow::{Context, Result};
use futures_util::future::{BoxFuture, FutureExt, OptionFuture};
use steward_kit::{
    audio::SPEECH_RATE,
    bus::Turn,
    recognition::{self, Feed},
    rooms::PRESENCE_INTERVAL,
    wake_engine::WakeEngine,
};
use steward_proto::{
    SiteId, TurnId, subjects,
    v1::{Hush, OpenRecognition, Playback, Presence, Speech, Transcript, Wake, playback::End, transcript},
};
use tokio::{
    sync::mpsc,
    time::{Instant, interval, sleep_until},
};
use tracing::warn;

use super::{
    Order, Report,
    playing::{Loudspeaker, Playing},
    timers::Timers,
};
use crate::Gateway;

const QUEUE: usize = 256;
/// A device that sends no sound for this long has not opened its microphone.
const SOUND_TIMEOUT: Duration = Duration::from_secs(2);
/// A device sends nothing of its wake word, so against another room it counts as speech at a usual distance.
const USUAL_LEVEL_DB: f32 = -26.0;
const PHRASE_SAMPLES: usize = SPEECH_RATE as usize * 3 / 2;
const REMEMBERED_TURNS: usize = 16;

/// The device's end of its room.
pub struct Link {
    reports: mpsc::Sender<Report>,
    pub orders: mpsc::Receiver<Order>,
}

impl Link {
    pub fn report(&self, report: Report) -> Result<()> {
        self.reports.try_send(report).ok().context("it sends far faster than anyone speaks")
    }
}

enum Microphone {
    Closed,
    /// A turn wants its sound. With the wake phrase, if the sound will open with it.
    Awaited(Instant, String),
    Open(Option<Feed>, BoxFuture<'static, Transcript>),
}

pub struct Room<'a> {
    gateway: &'a Gateway,
    site: SiteId,
    area: String,
    loudspeaker: Loudspeaker,
    reports: mpsc::Receiver<Report>,
    orders: mpsc::Sender<Order>,
    turn: Option<Turn>,
    microphone: Microphone,
    playing: Option<Playing>,
    /// Late speech of these is dropped.
    ended: VecDeque<TurnId>,
    /// For a device that leaves the wake word to the server: the engine, and the last of the sound.
    detector: Option<(WakeEngine, VecDeque<f32>)>,
}

impl<'a> Room<'a> {
    pub fn new(gateway: &'a Gateway, name: &str, loudspeaker: Loudspeaker) -> Result<(Self, Link)> {
        let area =
            gateway.config.satellites.get(name).and_then(|it| it.area.clone()).unwrap_or_else(|| name.into());
        let ((reporter, reports), (orders, to_do)) = (mpsc::channel(QUEUE), mpsc::channel(QUEUE));
        let (site, microphone, (turn, playing, ended, detector)) =
            (SiteId::named(name)?, Microphone::Closed, Default::default());
        let room = Self {
            gateway,
            site,
            area,
            loudspeaker,
            reports,
            orders,
            turn,
            microphone,
            playing,
            ended,
            detector,
        };
        Ok((room, Link { reports: reporter, orders: to_do }))
    }

    /// Serves the room for as long as `device` runs, and then ends whatever was under way.
    pub async fn beside(mut self, device: impl Future<Output = Result<()>>) -> Result<()> {
        let outcome = tokio::select! {
            outcome = device => outcome,
            outcome = self.serve() => outcome,
        };
        self.end_playing(End::Failed).await;
        if let Some(turn) = &self.turn {
            self.gateway.bus.send(subjects::hush(), turn, Hush::default()).await;
        }
        outcome
    }

    async fn serve(&mut self) -> Result<()> {
        let (bus, site) = (&self.gateway.bus, &self.site.clone());
        let (mut cancels, mut listens) =
            (bus.follow(subjects::cancel().at(site)).await?, bus.follow(subjects::listen().at(site)).await?);
        let (mut speech, mut ends) =
            (bus.follow(subjects::speech().at(site)).await?, bus.follow(subjects::report().at(site)).await?);
        let (mut timers, mut presence) =
            (Timers::follow(self.gateway, site).await?, interval(PRESENCE_INTERVAL));
        loop {
            let (transcript, gives_up_at) = match &mut self.microphone {
                Microphone::Open(_, transcript) => (Some(transcript), None),
                Microphone::Awaited(at, _) => (None, Some(sleep_until(*at))),
                Microphone::Closed => (None, None),
            };
            tokio::select! {
                biased;
                cancel = cancels.next() => self.cancel(cancel.from).await?,
                listen = listens.next() => if matches!(self.microphone, Microphone::Closed) {
                    self.await_sound(listen.from, String::new());
                    self.order(Order::End(true))?;
                },
                Some(transcript) = OptionFuture::from(transcript) => {
                    self.microphone = Microphone::Closed;
                    self.order(Order::Heard(transcript.text))?;
                }
                Some(()) = OptionFuture::from(gives_up_at) => if let Some(turn) = &self.turn {
                    self.microphone = Microphone::Closed;
                    bus.send(subjects::transcript(), turn, Transcript { end: transcript::End::NoSpeech.into(), ..Default::default() }).await;
                },
                Some(()) = OptionFuture::from(self.playing.as_ref().and_then(Playing::due_at).map(sleep_until)) => match &mut self.playing {
                    Some(playing) if !playing.is_sent => playing.orders().into_iter().try_for_each(|order| self.order(order))?,
                    _ => self.end_playing(End::Finished).await,
                },
                frame = speech.next() => self.play(frame.from, frame.message).await,
                end = ends.next() => if self.turn.take_if(|turn| turn.id == end.from.id).is_some() {
                    self.microphone = Microphone::Closed;
                    self.order(Order::End(false))?;
                },
                Some(phrase) = OptionFuture::from(self.detector.as_mut().map(|(engine, _)| engine.next())) => {
                    if matches!(self.microphone, Microphone::Closed) && self.playing.is_none() {
                        self.order(Order::Woken(phrase.clone()))?;
                        self.wake(phrase, true).await;
                    }
                }
                Some(report) = self.reports.recv() => self.take(report).await?,
                changes = timers.next() => changes.into_iter().try_for_each(|change| self.order(Order::Timer(change)))?,
                _ = presence.tick() => bus.publish(subjects::presence().at(site), Presence { area: self.area.clone() }).await,
            }
        }
    }

    fn order(&self, order: Order) -> Result<()> {
        self.orders.try_send(order).ok().context("it takes nothing that it is sent")
    }

    async fn take(&mut self, report: Report) -> Result<()> {
        match (report, &mut self.microphone) {
            // This is the follow-up that is awaited.
            (Report::Woke(phrase), Microphone::Awaited(..)) if phrase.is_empty() => {}
            (Report::Woke(phrase), _) => self.wake(phrase, false).await,
            (Report::Streams, _) if self.detector.is_none() => {
                let engine = WakeEngine::wyoming(&self.gateway.config)?;
                let engine = engine.context(
                    "it leaves the wake word to the server; give it one of its own, or set `wakeword.engine`",
                )?;
                self.detector = Some((engine, VecDeque::new()));
            }
            (Report::Sound(samples), _) => self.hear(&samples),
            (Report::SoundEnded, Microphone::Open(feed, _)) => *feed = None,
            (Report::Stopped, _) => {
                let turn = self.turn.clone().or_else(|| Some(self.playing.as_ref()?.turn.clone()));
                OptionFuture::from(
                    turn.as_ref().map(|turn| self.gateway.bus.send(subjects::hush(), turn, Hush::default())),
                )
                .await;
            }
            (Report::CannotPlay(cause), _) => {
                warn!("a reply was not played at {}: {cause}", self.site);
                self.end_playing(End::Failed).await;
            }
            (Report::Played, _) if self.playing.as_ref().is_some_and(|playing| playing.is_sent) => {
                self.end_playing(End::Finished).await
            }
            _ => {}
        }
        Ok(())
    }

    async fn wake(&mut self, phrase: String, is_in_the_sound: bool) {
        self.end_playing(End::Interrupted).await;
        let (turn, area) = (Turn::begin(self.site.clone()), self.area.clone());
        let wake = Wake { phrase: phrase.clone(), level_db: USUAL_LEVEL_DB, area, ..Wake::default() };
        self.gateway.bus.send(subjects::wake(), &turn, wake).await;
        self.await_sound(turn, if is_in_the_sound { phrase } else { String::new() });
    }

    fn await_sound(&mut self, turn: Turn, wake_phrase: String) {
        (self.turn, self.microphone) =
            (Some(turn), Microphone::Awaited(Instant::now() + SOUND_TIMEOUT, wake_phrase));
    }

    fn hear(&mut self, samples: &[f32]) {
        if let (Microphone::Awaited(_, wake_phrase), Some(turn)) = (&self.microphone, self.turn.clone()) {
            let (bus, (mut feed, frames)) = (self.gateway.bus.clone(), Feed::channel());
            if let Some((_, recent)) = self.detector.as_mut().filter(|_| !wake_phrase.is_empty()) {
                feed.push(recent.make_contiguous());
            }
            let request = OpenRecognition { wake_phrase: wake_phrase.clone(), ..OpenRecognition::default() };
            self.microphone = Microphone::Open(
                Some(feed),
                async move { recognition::recognise(&bus, &turn, request, frames).await }.boxed(),
            );
        }
        if let Microphone::Open(Some(feed), _) = &mut self.microphone {
            feed.push(samples);
        }
        if let Some((engine, recent)) = &mut self.detector {
            engine.hear(samples);
            recent.extend(samples);
            recent.drain(..recent.len().saturating_sub(PHRASE_SAMPLES));
        }
    }

    async fn cancel(&mut self, turn: Turn) -> Result<()> {
        if self.playing.as_ref().is_some_and(|playing| playing.turn.id == turn.id) {
            self.end_playing(End::Interrupted).await;
            return self.order(Order::Silence);
        }
        if self.turn.as_ref().is_some_and(|own| own.id == turn.id) {
            self.microphone = Microphone::Closed;
        }
        self.remember(turn.id);
        Ok(())
    }

    async fn play(&mut self, turn: Turn, speech: Speech) {
        if self.ended.contains(&turn.id) {
            return;
        }
        // "One moment" would use up the one reply that a device's run has.
        if self.turn.as_ref().is_some_and(|own| own.id != turn.id) {
            self.gateway
                .bus
                .send(
                    subjects::playback(),
                    &turn,
                    Playback { end: End::Finished.into(), ..Playback::default() },
                )
                .await;
            return self.remember(turn.id);
        }
        if self.playing.as_ref().is_some_and(|playing| playing.turn.id != turn.id) {
            self.end_playing(End::Interrupted).await;
        }
        if let Err(error) = self
            .playing
            .get_or_insert_with(|| Playing::new(turn.working("play"), self.loudspeaker))
            .add(speech)
        {
            warn!("a reply was not played at {}: {error:#}", self.site);
            self.end_playing(End::Failed).await;
        }
    }

    async fn end_playing(&mut self, end: End) {
        if let Some(playing) = self.playing.take() {
            self.remember(playing.turn.id.clone());
            self.gateway.bus.send(subjects::playback(), &playing.turn, playing.playback(end)).await;
        }
    }

    fn remember(&mut self, ended: TurnId) {
        self.ended.push_back(ended);
        self.ended.drain(..self.ended.len().saturating_sub(REMEMBERED_TURNS));
    }
}
