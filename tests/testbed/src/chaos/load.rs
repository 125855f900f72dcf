//! The turns that run through the faults: typed, spoken, played in the room, and timers.

use std::{
    cell::{Cell, RefCell},
    time::{Duration, Instant},
};

use anyhow::Result;
use steward_kit::{
    audio::Sound,
    bus::{Bus, Turn},
    config::Config,
    exchange::{Event, Exchange},
    recognition::{self, Feed},
    store::Store,
};
use steward_proto::{
    SiteId, subjects,
    v1::{Ask, OpenRecognition, Playback, TurnRecord, action_result::Outcome, playback},
};
use tokio::time::{sleep, timeout};

use crate::{Fleet, Mosquitto, MqttClient, eventually};

/// A turn that has been neither answered nor refused by then has been left hanging.
const LONGEST_TURN: Duration = Duration::from_secs(40);
const LONGEST_REPLY: Duration = Duration::from_secs(15);
const TIMERS_AT_ONCE: usize = 8;

pub struct Asked {
    /// No two turns have the same, and the device and the reply repeat it.
    pub number: u32,
    pub thread: String,
    pub began: Instant,
    pub ended: Instant,
    /// `None` if it was left hanging.
    pub outcome: Option<Result<TurnRecord>>,
}

#[derive(Default)]
pub struct Ledger {
    pub turns: Vec<Asked>,
    pub commands: Vec<(u32, Instant)>,
    pub played: Vec<(u32, Instant)>,
    pub timers_kept: usize,
    pub timers_lost: usize,
}

pub struct Load {
    bus: Bus,
    config: Config,
    device: MqttClient,
    has_assistant: bool,
    question: Sound,
    count: Cell<u32>,
    ledger: RefCell<Ledger>,
}

impl Asked {
    pub fn record(&self) -> Option<&TurnRecord> {
        self.outcome.as_ref()?.as_ref().ok().filter(|record| record.failure.is_empty())
    }
}

impl Load {
    pub async fn new(
        fleet: &Fleet,
        broker: &Mosquitto,
        has_assistant: bool,
        question: Sound,
    ) -> Result<Self> {
        let (bus, config, device) =
            (fleet.bus.clone(), fleet.config.clone(), broker.client("dial/set").await?);
        let (count, ledger) = (Cell::new(1_000), RefCell::default());
        Ok(Self { bus, config, device, has_assistant, question, count, ledger })
    }

    pub fn into_ledger(self) -> Ledger {
        self.ledger.into_inner()
    }

    /// Waits for a command that was asked for after `since` to be carried out.
    pub async fn until_flowing(&self, since: Instant) -> Result<()> {
        let has_acted = |asked: &Asked| {
            let mut actions = asked.record().into_iter().flat_map(|record| &record.actions);
            actions.any(|action| action.outcome() == Outcome::Done)
        };
        let flows = async || {
            let ledger = self.ledger.borrow();
            let mut later = ledger.turns.iter().rev().take_while(|asked| asked.ended > since);
            later.any(|asked| asked.began > since && has_acted(asked))
        };
        eventually("turns to flow again", flows).await
    }

    /// Waits for the room to play a true reply. Its turns are long, so each may have met a fault.
    pub async fn until_played(&self, since: Instant) -> Result<()> {
        // Home Assistant's replies hold no number to know them by.
        let has_played = async || {
            self.has_assistant || self.ledger.borrow().played.last().is_some_and(|(_, at)| *at > since)
        };
        eventually("the room to play a reply", has_played).await
    }

    pub async fn run(&self, is_over: &Cell<bool>) -> Result<()> {
        let typist = async |name| {
            while !is_over.get() {
                self.command(SiteId::named(name)?, false).await;
                sleep(Duration::from_millis(300)).await;
            }
            anyhow::Ok(())
        };
        let in_room = async {
            while !is_over.get() {
                self.command(self.config.room.site()?, true).await;
                sleep(Duration::from_millis(1_500)).await;
            }
            Ok(())
        };
        let speaker = async {
            while !is_over.get() {
                self.speak().await?;
                sleep(Duration::from_millis(1_500)).await;
            }
            Ok(())
        };
        let work = async {
            tokio::try_join!(
                typist("a"),
                typist("b"),
                typist("c"),
                in_room,
                speaker,
                self.set_timers(is_over)
            )?;
            // For anything that is late to show itself.
            sleep(Duration::from_secs(4)).await;
            Ok(())
        };
        tokio::select! {
            outcome = work => outcome,
            outcome = self.observe() => outcome,
        }
    }

    async fn observe(&self) -> Result<()> {
        let mut echoes = self.bus.subscribe(subjects::echo()).await?;
        let mut looks = tokio::time::interval(Duration::from_millis(20));
        let number = |text: &str| {
            let digits = text.replace(',', "");
            let mut numbers = digits.split(|it: char| !it.is_ascii_digit()).flat_map(str::parse::<u32>);
            numbers.next().map(|number| (number, Instant::now()))
        };
        loop {
            tokio::select! {
                echo = echoes.next() => self.ledger.borrow_mut().played.extend(number(&echo.message.words)),
                _ = looks.tick() => for command in self.device.drain() {
                    self.ledger.borrow_mut().commands.extend(number(&command));
                    self.device.send("dial/state", command).await?;
                },
            }
        }
    }

    async fn command(&self, site: SiteId, plays: bool) {
        let text = |number: u32| match self.has_assistant {
            true => format!("turn {} the bed light", ["on", "off"][number as usize % 2]),
            false => format!("set the dial to {number}"),
        };
        self.take_turn(Turn::begin(site), |number| Ask { text: Some(text(number)), plays, ..Ask::default() })
            .await;
    }

    async fn speak(&self) -> Result<()> {
        let (turn, (mut feed, audio)) = (Turn::begin(SiteId::named("speaker")?), Feed::channel());
        let talk = async move {
            for frame in self.question.samples.chunks(1_600) {
                feed.push(frame);
                sleep(Duration::from_millis(100)).await;
            }
        };
        tokio::join!(
            self.take_turn(turn.clone(), |_| Ask { speak: true, ..Ask::default() }),
            recognition::recognise(&self.bus, &turn, OpenRecognition::default(), audio),
            talk,
        );
        Ok(())
    }

    /// Sets a few, and sees that each that was confirmed is in the store.
    async fn set_timers(&self, is_over: &Cell<bool>) -> Result<()> {
        let (site, store) = (SiteId::named("timers")?, Store::new(&self.bus, &self.config));
        let say = async |text: String| {
            self.take_turn(Turn::begin(site.clone()), |_| Ask { text: Some(text), ..Ask::default() }).await
        };
        while !is_over.get() {
            let mut confirmed = 0;
            for hours in 1..=TIMERS_AT_ONCE {
                let reply = say(format!("set a timer for {hours} hours")).await;
                confirmed += usize::from(
                    reply.is_some_and(|reply| !reply.contains("Sorry") && reply.contains("hour")),
                );
                sleep(Duration::from_millis(300)).await;
            }
            let mut stored = 0;
            let read = async || {
                let last = store.last(subjects::stored_timers()).await;
                last.map(|last| stored = last.map_or(0, |(_, all)| all.timers.len())).is_ok()
            };
            eventually("the timers", read).await?;
            self.ledger.borrow_mut().timers_kept += confirmed.min(stored);
            self.ledger.borrow_mut().timers_lost += confirmed.saturating_sub(stored);
            let cancel =
                async || say("cancel all timers".into()).await.is_some_and(|it| !it.contains("Sorry"));
            eventually("the timers to be cancelled", cancel).await?;
        }
        Ok(())
    }

    /// Gives the reply of a turn that went well.
    async fn take_turn(&self, turn: Turn, ask: impl FnOnce(u32) -> Ask) -> Option<String> {
        let (number, began) = (self.count.replace(self.count.get() + 1), Instant::now());
        let thread = format!("{}-{}", turn.site, number / 500);
        let ask = Ask { thread: thread.clone(), ..ask(number) };
        let exchange = async {
            let mut exchange = Exchange::ask(&self.bus, &self.config, turn, ask).await?;
            if let Event::Report(record) = exchange.next().await? {
                return Ok(record);
            }
            // A site that plays a reply says when it is over. The room's player does that here, but only once.
            if let Ok(record) = timeout(LONGEST_REPLY, exchange.record()).await {
                return record;
            }
            exchange.played(Playback { end: playback::End::Failed.into(), ..Playback::default() }).await;
            exchange.record().await
        };
        let outcome = timeout(LONGEST_TURN, exchange).await.ok();
        let asked = Asked { number, thread, began, ended: Instant::now(), outcome };
        let reply = asked.record().map(|record| record.reply.clone());
        self.ledger.borrow_mut().turns.push(asked);
        reply
    }
}
