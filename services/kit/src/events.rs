//! What happens on the bus, for whoever watches.

use anyhow::Result;
use futures_util::{
    StreamExt,
    stream::{self, BoxStream, PollNext},
};
use steward_proto::{
    InTurn,
    subjects::{self, Subject},
    v1::{CallRecord, TurnRecord},
};

use crate::{bus::Bus, clock, output::plain};

#[derive(Default)]
pub struct Event {
    pub at: i64,
    pub site: String,
    pub turn: String,
    /// `wake`, `ask`, `transcript`, `announce`, `reply`, `turn` or `call`.
    pub kind: &'static str,
    pub text: String,
    pub record: Option<TurnRecord>,
    pub call: Option<CallRecord>,
}

/// A watcher who falls behind loses events, and holds up nobody.
pub async fn watch(bus: &Bus) -> Result<BoxStream<'static, Event>> {
    let calls = stream::unfold(bus.subscribe(subjects::call()).await?, async |mut calls| {
        let call = calls.next().await.message;
        let (site, text) = (call.id.clone(), plain(call.outcome().as_str_name()));
        Some((
            Event { at: clock::now(), site, kind: "call", text, call: Some(call), ..Event::default() },
            calls,
        ))
    });
    let said = |text: String| (!text.is_empty()).then_some((text, None));
    let in_order = [
        of(bus, "wake", subjects::wake(), move |wake| said(wake.phrase)).await?,
        of(bus, "ask", subjects::ask(), move |ask| {
            said(ask.text.filter(|_| !ask.keypad && ask.heard.is_none())?)
        })
        .await?,
        of(bus, "transcript", subjects::transcript(), move |transcript| said(transcript.text)).await?,
        of(bus, "announce", subjects::announce(), move |announce| said(announce.text)).await?,
        of(bus, "reply", subjects::reply(), move |reply| said(reply.text)).await?,
        of(bus, "turn", subjects::report(), |report| {
            report.record.map(|record| (record.reply.clone(), Some(record)))
        })
        .await?,
    ];
    // Of events that wait together, a turn's earlier kind goes first.
    let prefer =
        |later, earlier| stream::select_with_strategy(earlier, later, |(): &mut ()| PollNext::Left).boxed();
    Ok(in_order.into_iter().rev().fold(calls.boxed(), prefer))
}

async fn of<M: InTurn, A: Send + 'static>(
    bus: &Bus,
    kind: &'static str,
    subject: Subject<M, A>,
    describe: impl Fn(M) -> Option<(String, Option<TurnRecord>)> + Copy + Send + 'static,
) -> Result<BoxStream<'static, Event>> {
    let events = stream::unfold(bus.follow(subject).await?, move |mut messages| async move {
        loop {
            let received = messages.overhear().await;
            // A model may read a caller's keys back. The turn's record has them masked.
            let is_private = kind == "reply" && received.from.site.is_call();
            if let Some((text, record)) = describe(received.message).filter(|_| !is_private) {
                let (site, turn) = (received.from.site.to_string(), received.from.id.to_string());
                return Some((
                    Event { at: clock::now(), site, turn, kind, text, record, call: None },
                    messages,
                ));
            }
        }
    });
    Ok(events.boxed())
}
