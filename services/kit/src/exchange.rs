//! A site's side of a turn that needs no wake phrase. If its agent is lost, another is asked.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use futures_util::future::OptionFuture;
use steward_proto::{
    InTurn, StreamId, ThreadName, subjects,
    subjects::Subject,
    v1::{Ack, Ask, Hush, Inquire, Playback, Reply, Resume, Speech, Transcript, TurnRecord, TurnReport},
};
use tokio::{
    task::JoinSet,
    time::{Instant, sleep_until},
};

use crate::{
    bus::{Bus, OPEN_TIMEOUT, RequestError, Turn, TurnSubscription, accepted},
    config::Config,
};

pub const AGENT_STOPPED: &str = "the agent stopped during the turn; check the device before you ask again";
/// For recognition, synthesis and playing, on top of `agent.turn_s`.
const ALLOWANCE: Duration = Duration::from_secs(600);
/// Most turns are over by then, and need never ask after their agent.
const INQUIRY_INTERVAL: Duration = Duration::from_secs(1);
const INQUIRY_TIMEOUT: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_millis(250);
const AGENT_SILENCE: Duration = Duration::from_secs(4);

pub enum Event {
    Reply(Reply),
    Speech(Speech),
    /// The last.
    Report(TurnRecord),
}

pub struct Exchange {
    pub turn: Turn,
    bus: Bus,
    replies: TurnSubscription<Reply>,
    speech: Option<TurnSubscription<Speech>>,
    reports: TurnSubscription<TurnReport>,
    /// Until a spoken request has its words.
    transcripts: Option<TurnSubscription<Transcript>>,
    /// What to ask again, as long as nothing has been said.
    again: Option<Ask>,
    /// Told again at each inquiry: the agent waits for it, and the bus may have lost it.
    playback: Option<Playback>,
    /// Somebody else's agent may not say who it is.
    replica: Option<StreamId>,
    inquiry: JoinSet<Result<Option<StreamId>, RequestError>>,
    inquire_at: Instant,
    lost_since: Option<Instant>,
    deadline: Instant,
}

impl Exchange {
    pub async fn ask(bus: &Bus, config: &Config, turn: Turn, mut ask: Ask) -> Result<Self> {
        if ask.thread.is_empty() {
            ask.thread = ThreadName::generate().to_string();
        }
        let mut exchange = Self::new(bus, config, turn).await?;
        let site = &exchange.turn.site;
        if ask.speak || ask.plays {
            exchange.speech = Some(bus.follow(subjects::speech().at(site)).await?);
        }
        if ask.text.is_none() {
            exchange.transcripts = Some(bus.follow(subjects::transcript().at(site)).await?);
            exchange.inquire_at += Duration::from_secs_f32(config.asr.no_speech_s + config.asr.max_speech_s);
        }
        exchange.again = Some(ask.clone());
        exchange.open(subjects::ask(), ask).await
    }

    pub async fn resume(bus: &Bus, config: &Config, turn: Turn, resume: Resume) -> Result<Self> {
        Self::new(bus, config, turn).await?.open(subjects::resume(), resume).await
    }

    async fn new(bus: &Bus, config: &Config, turn: Turn) -> Result<Self> {
        Ok(Self {
            bus: bus.clone(),
            replies: bus.follow(subjects::reply().at(&turn.site)).await?,
            reports: bus.follow(subjects::report().at(&turn.site)).await?,
            speech: None,
            transcripts: None,
            again: None,
            playback: None,
            replica: None,
            inquiry: JoinSet::new(),
            inquire_at: Instant::now() + INQUIRY_INTERVAL,
            lost_since: None,
            deadline: Instant::now() + Duration::from_secs_f32(config.agent.turn_s) + ALLOWANCE,
            turn,
        })
    }

    async fn open<M: InTurn>(mut self, subject: Subject<M, Ack>, request: M) -> Result<Self> {
        let taken = hand_over(&self.bus, &self.turn, subject, request).await;
        if taken.as_ref().is_err_and(RequestError::may_have_arrived) {
            self.interrupt().await;
        }
        self.replica = taken.context("the agent did not take the request")?;
        Ok(self)
    }

    /// Safe to cancel. After an error the turn is given up: an agent that was only slow must not act on it.
    pub async fn next(&mut self) -> Result<Event> {
        let event = self.wait().await;
        if event.is_err() {
            self.interrupt().await;
        }
        event
    }

    async fn wait(&mut self) -> Result<Event> {
        loop {
            let turn = &self.turn;
            let speech = OptionFuture::from(self.speech.as_mut().map(|speech| speech.next_of(turn)));
            let transcript = OptionFuture::from(self.transcripts.as_mut().map(|all| all.next_of(turn)));
            let may_inquire = self.replica.is_some() && self.inquiry.is_empty();
            tokio::select! {
                biased;
                reply = self.replies.next_of(turn) => {
                    self.again = None;
                    return Ok(Event::Reply(reply));
                }
                Some(speech) = speech => return Ok(Event::Speech(speech)),
                report = self.reports.next_of(turn) => return Ok(Event::Report(report.record.unwrap_or_default())),
                Some(heard) = transcript => {
                    (self.transcripts, self.inquire_at) = (None, Instant::now() + RETRY);
                    let (text, heard) = (Some(heard.text.clone()), Some(heard));
                    self.again = self.again.take().map(|ask| Ask { text, heard, ..ask });
                }
                Some(found) = self.inquiry.join_next() => self.note(found?)?,
                () = sleep_until(self.deadline) => bail!("the turn did not end in time"),
                () = sleep_until(self.inquire_at), if may_inquire => self.inquire(),
            }
        }
    }

    fn inquire(&mut self) {
        let (bus, turn, Some(replica)) = (self.bus.clone(), self.turn.clone(), self.replica.clone()) else {
            return;
        };
        let again = self.again.clone().filter(|ask| ask.text.is_some());
        let playback = self.playback.clone();
        self.inquiry.spawn(async move {
            if let Some(playback) = playback {
                bus.send(subjects::playback(), &turn, playback).await;
            }
            let subject = subjects::inquire().id(&replica);
            let answer = bus.request_in(subject, &turn, Inquire::default(), INQUIRY_TIMEOUT).await;
            match (answer.and_then(accepted), again) {
                (Ok(_), _) => Ok(Some(replica)),
                (Err(_), Some(ask)) => hand_over(&bus, &turn, subjects::ask(), ask).await,
                (Err(error), None) => Err(error),
            }
        });
    }

    fn note(&mut self, found: Result<Option<StreamId>, RequestError>) -> Result<()> {
        let now = Instant::now();
        match found {
            Ok(replica) => {
                (self.replica, self.lost_since, self.inquire_at) = (replica, None, now + INQUIRY_INTERVAL)
            }
            Err(RequestError::Refused(_)) => bail!(AGENT_STOPPED),
            Err(_) if now > *self.lost_since.get_or_insert(now) + AGENT_SILENCE => bail!(AGENT_STOPPED),
            Err(_) => self.inquire_at = now + RETRY,
        }
        Ok(())
    }

    /// Passes over all that comes before the report.
    pub async fn record(&mut self) -> Result<TurnRecord> {
        loop {
            if let Event::Report(record) = self.next().await? {
                return Ok(record);
            }
        }
    }

    /// Has the agent end the turn. A site that plays the reply then says how far it got.
    pub async fn interrupt(&self) {
        self.bus.send(subjects::hush(), &self.turn, Hush::default()).await;
    }

    pub async fn played(&mut self, playback: Playback) {
        self.playback = Some(playback.clone());
        self.bus.send(subjects::playback(), &self.turn, playback).await;
    }
}

/// Gives the replica that took the turn.
async fn hand_over<M: InTurn>(
    bus: &Bus,
    turn: &Turn,
    subject: Subject<M, Ack>,
    request: M,
) -> Result<Option<StreamId>, RequestError> {
    Ok(accepted(bus.request_in(subject, turn, request, OPEN_TIMEOUT).await?)?.replica.parse().ok())
}
