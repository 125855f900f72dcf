//! Receiving: what is malformed or stale is dropped here, so no service sees it.

use std::{
    marker::PhantomData,
    time::{Duration, Instant},
};

use async_nats::{HeaderMap, Message, Subscriber};
use futures_util::{StreamExt, stream::SelectAll};
use steward_proto::{InTurn, Payload, SiteId, permissions, subjects, v1::Ack};
use tracing::warn;

use super::{Bus, Turn};

/// A flood of bad messages gets one line in this time.
const COMPLAINT_INTERVAL: Duration = Duration::from_secs(5);

/// A message, where it is from (a [`Turn`], or a site if its subject has one) and the way to answer it.
pub struct Received<From, M, A> {
    pub from: From,
    pub message: M,
    pub responder: Responder<A>,
}

pub struct Responder<A> {
    bus: Bus,
    inbox: Option<async_nats::Subject>,
    answer: PhantomData<fn(A)>,
}

impl<A: Payload> Responder<A> {
    pub async fn answer(self, answer: A) {
        if let Some(inbox) = self.inbox.filter(|inbox| permissions::may_be_inbox(inbox)) {
            self.bus.publish_bytes(inbox.to_string(), HeaderMap::new(), answer.encode_to_vec()).await;
        }
    }
}

impl Responder<Ack> {
    pub async fn accept(self) {
        self.answer(Ack::default()).await;
    }

    pub async fn refuse(self, reason: impl std::fmt::Display) {
        self.answer(Ack { refusal: format!("{reason:#}"), ..Ack::default() }).await;
    }
}

pub struct Subscription<M, A = ()> {
    bus: Bus,
    subscribers: SelectAll<Subscriber>,
    complained: Option<Instant>,
    carries: PhantomData<fn(M) -> A>,
}

impl<M: Payload, A> Subscription<M, A> {
    pub(super) fn new(bus: Bus, subscribers: SelectAll<Subscriber>) -> Self {
        Self { bus, subscribers, complained: None, carries: PhantomData }
    }

    /// The next well-formed message. Safe to cancel.
    pub async fn next(&mut self) -> Received<Option<SiteId>, M, A> {
        self.next_from(|raw, _| Ok(subjects::site_of(&raw.subject))).await
    }

    async fn next_from<From>(
        &mut self,
        origin: impl Fn(&Message, &mut M) -> anyhow::Result<From>,
    ) -> Received<From, M, A> {
        // The client never gives up, and `self.bus` keeps it alive, so the stream does not end.
        while let Some(raw) = self.subscribers.next().await {
            let decoded =
                M::decode(raw.payload.clone()).map_err(|error| anyhow::anyhow!("it is malformed ({error})"));
            match decoded.and_then(|mut message| Ok((origin(&raw, &mut message)?, message))) {
                Ok((from, message)) => {
                    let responder =
                        Responder { bus: self.bus.clone(), inbox: raw.reply, answer: PhantomData };
                    return Received { from, message, responder };
                }
                Err(_) if self.complained.is_some_and(|at| at.elapsed() < COMPLAINT_INTERVAL) => {}
                Err(error) => {
                    self.complained = Some(Instant::now());
                    warn!("dropped a message on {}: {error:#}", raw.subject);
                }
            }
        }
        std::future::pending().await
    }
}

impl<M: InTurn, A> Subscription<M, A> {
    pub fn in_turns(self) -> TurnSubscription<M, A> {
        TurnSubscription(self)
    }
}

pub struct TurnSubscription<M, A = ()>(Subscription<M, A>);

impl<M: InTurn, A> TurnSubscription<M, A> {
    /// The next message that is well formed and in time. Safe to cancel.
    pub async fn next(&mut self) -> Received<Turn, M, A> {
        let mut received = self.overhear().await;
        if let Some(work) = M::BEGINS {
            received.from = received.from.working(work);
        }
        received
    }

    /// The same for a bystander, who has no part in the trace.
    pub async fn overhear(&mut self) -> Received<Turn, M, A> {
        self.0.next_from(|raw, message| Turn::of(&raw.subject, raw.headers.as_ref(), message)).await
    }

    /// The same, passing over the messages of other turns.
    pub async fn next_of(&mut self, turn: &Turn) -> M {
        loop {
            let received = self.next().await;
            if received.from.id == turn.id {
                return received.message;
            }
        }
    }
}
