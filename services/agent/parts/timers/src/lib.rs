//! Timers, alarms and reminders: tools on the bus, one record in JetStream, and a ringer.

mod alarms;
mod cancelling;
mod choice;
mod countdowns;
mod delivery;
mod desk;
mod phrasebook;
mod request;
mod ringer;
mod schedule;
mod store;
#[cfg(test)]
mod tests;
mod tools;
mod wall_clock;

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use desk::Desk;
use phrasebook::Phrasebooks;
use request::Request;
use steward_kit::{
    bus::{Bus, Received, Turn},
    clock,
    config::Config,
    home::Home,
    location,
    service::Service,
    tools::{done, failed, offer, unknown},
};
use steward_proto::{
    TurnId, subjects,
    v1::{CallTool, GetHomeChanges, LoadTimers, Timer, ToolResult},
};
use store::{Store, StoreError};
use tokio::sync::watch;

/// In microseconds, as all times here are.
const SECOND: i64 = 1_000_000;
const AREAS_TIMEOUT: Duration = Duration::from_millis(500);

struct Timers {
    bus: Bus,
    config: Config,
    store: Store,
    books: Arc<Phrasebooks>,
}

pub async fn serve(Service { config, bus, .. }: Service) -> Result<()> {
    let timers = Timers {
        store: Store::new(&bus, config.nats.replicas),
        books: Arc::new(Phrasebooks::load()?),
        bus,
        config,
    };
    let (_unchanging, tools) = watch::channel(tools::all());
    let calls = offer(&timers.bus, "timers", tools, async |turn, call| Ok(timers.call(turn, call).await));
    tokio::try_join!(calls, timers.take_loads(), ringer::run(&timers.bus, &timers.store, &timers.books))
        .map(drop)
}

impl Timers {
    async fn call(&self, turn: Turn, call: CallTool) -> ToolResult {
        let language = self.config.language.unless(call.language());
        let book = self.books.of(language);
        let saying = |result, spoken: &String| ToolResult { spoken: Some(spoken.clone()), ..result };
        let request = match Request::of(&call) {
            Ok(request) => request,
            Err(error) => return saying(failed(error), &book.phrases.not_understood),
        };
        let home = if request.is_new() { Home::default() } else { self.areas().await };
        let location =
            call.location.unwrap_or_else(|| location::resolve(&self.config.location, &home.location));
        let zone = location::time_zone(&location);
        let blank = Timer {
            id: TurnId::generate().to_string(),
            site: turn.site.to_string(),
            area: call.area,
            language: language.into(),
            ..Timer::default()
        };
        let answer = self.store.update(|stored| {
            Desk { book, home: &home, zone: &zone, blank: &blank, now: clock::now() }.answer(&request, stored)
        });
        match answer.await {
            Ok(Ok(reply)) => saying(done(&reply), &reply),
            Ok(Err(reply)) => saying(failed(&reply), &reply),
            Err(error @ StoreError::Unchanged(_)) => saying(failed(error), &book.phrases.not_stored),
            Err(error @ StoreError::MaybeChanged(_)) => saying(unknown(error), &book.phrases.maybe_stored),
        }
    }

    /// The home's first page, which holds all its areas. Without it, areas are compared as they are spelled.
    async fn areas(&self) -> Home {
        let page = self.bus.request(subjects::home_changes(), GetHomeChanges::default(), AREAS_TIMEOUT).await;
        let mut home = Home::default();
        home.areas = page.unwrap_or_default().areas;
        home
    }

    async fn take_loads(&self) -> Result<()> {
        let mut loads = self.bus.share(subjects::load_timers(), "agent").await?;
        loop {
            let Received { message, responder, .. } = loads.next().await;
            match self.load(message).await {
                Ok(()) => responder.accept().await,
                Err(error) => responder.refuse(error).await,
            }
        }
    }

    async fn load(&self, load: LoadTimers) -> Result<()> {
        let blank = Timer {
            id: TurnId::generate().to_string(),
            site: self.config.room.site()?.to_string(),
            language: self.config.language.unless(Default::default()).into(),
            ..Timer::default()
        };
        self.store.update(|stored| countdowns::load(&load, &blank, clock::now(), stored)).await?
    }
}
