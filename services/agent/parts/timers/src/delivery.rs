//! Ringing one timer at its site, or carrying out its command there.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, bail};
use steward_kit::{
    bus::{Bus, RequestError, Turn},
    clock,
};
use steward_proto::{
    subjects,
    v1::{Ack, Announce, Ask, Ringing, Timer, TurnRecord},
};
use tokio::{
    sync::Mutex,
    time::{Instant, sleep, timeout},
};

use crate::{
    SECOND,
    phrasebook::{Phrasebook, Phrasebooks, sentence},
    wall_clock,
};

/// Long enough for a small board to load its voice after a power cut.
const TRY_FOR: Duration = Duration::from_secs(180);
const FIRST_RETRY: Duration = Duration::from_millis(250);
const LONGEST_RETRY: Duration = Duration::from_secs(5);
/// The agent answers within 60 s.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(65);
const LATE: i64 = 2 * SECOND;
/// Nobody expects the heating to come on an hour after it was due.
const TOO_LATE_FOR_A_COMMAND: i64 = 60 * SECOND;

pub struct Delivery {
    bus: Bus,
    books: Arc<Phrasebooks>,
    /// A new turn interrupts its site's last, so commands go one by one.
    commanding: Mutex<()>,
}

impl Delivery {
    pub fn new(bus: &Bus, books: &Arc<Phrasebooks>) -> Self {
        Self { bus: bus.clone(), books: books.clone(), commanding: Mutex::default() }
    }

    pub async fn deliver(&self, ringing: &Ringing) -> Result<()> {
        let timer = ringing.timer.as_ref().context("its record is incomplete")?;
        let turn = Turn::with_id(timer.site.parse()?, ringing.id.parse()?);
        let book = self.books.of(timer.language());
        if timer.command.is_empty() {
            return self.announce(&turn, timer, || words(book, timer, clock::now())).await;
        }
        let about = |template| sentence(template, &[("message", &timer.command)]);
        let trouble = if ringing.taken_over {
            about(&book.phrases.command_unsure)
        } else {
            match self.command(timer, &Turn::begin(turn.site.clone())).await {
                Ok(record) if record.has_acted() => return Ok(()),
                Ok(record) => book.join([about(&book.phrases.command_trouble), record.reply]),
                Err(error) if error.may_have_arrived() => about(&book.phrases.command_unsure),
                Err(_) => about(&book.phrases.command_missed),
            }
        };
        self.announce(&turn, timer, || trouble.clone()).await
    }

    async fn announce(&self, turn: &Turn, timer: &Timer, text: impl Fn() -> String) -> Result<()> {
        let (mut give_up_at, mut pause) = (Instant::now() + TRY_FOR, FIRST_RETRY);
        loop {
            let announce = Announce {
                text: text(),
                language: timer.language,
                area: timer.area.clone(),
                ring: timer.command.is_empty(),
                ..Announce::default()
            };
            let cause = match self.bus.request_in(subjects::announce(), turn, announce, ANSWER_TIMEOUT).await
            {
                Ok(Ack { refusal, .. }) if refusal.is_empty() => return Ok(()),
                Ok(Ack { refusal, .. }) => RequestError::Refused(refusal),
                Err(error) => error,
            };
            // An outage of the bus must lose no more than one of the agent does.
            if matches!(cause, RequestError::BusDown) {
                give_up_at = Instant::now() + TRY_FOR;
            }
            if Instant::now() >= give_up_at {
                bail!("nobody heard it at {}: {cause}", turn.site);
            }
            sleep(pause).await;
            pause = LONGEST_RETRY.min(2 * pause);
        }
    }

    /// Asks at the timer's own site, so that it may do no more than that site may.
    async fn command(&self, timer: &Timer, turn: &Turn) -> Result<TurnRecord, RequestError> {
        let _commanding = self.commanding.lock().await;
        let reports = self.bus.follow(subjects::report().at(&turn.site)).await;
        let mut reports = reports.map_err(|_| RequestError::BusDown)?;
        while clock::now().saturating_sub(timer.due_at) < TOO_LATE_FOR_A_COMMAND {
            let (text, area) = (Some(timer.command.clone()), timer.area.clone());
            let ask = Ask { text, area, language: timer.language, ..Ask::default() };
            match self.bus.open(subjects::ask(), turn, ask).await {
                Err(error) if !error.may_have_arrived() => sleep(FIRST_RETRY).await,
                _ => {
                    let report = timeout(ANSWER_TIMEOUT, reports.next_of(turn)).await;
                    return report.ok().and_then(|report| report.record).ok_or(RequestError::NoAnswer);
                }
            }
        }
        Err(RequestError::NoResponder)
    }
}

/// What is said when `timer` rings at `now`.
pub fn words(book: &Phrasebook, timer: &Timer, now: i64) -> String {
    let (phrases, delay) = (&book.phrases, now.saturating_sub(timer.due_at));
    let is_late = delay >= LATE;
    let template = match &timer.alarm {
        _ if !timer.message.is_empty() => &phrases.ring_reminder,
        Some(_) if is_late => &phrases.ring_late_alarm,
        Some(_) => &phrases.ring_alarm,
        None => &phrases.ring_timer,
    };
    let shown = |alarm| book.time(wall_clock::at(timer.due_at, &wall_clock::zone_of(alarm)).time());
    let time = timer.alarm.as_ref().map(shown).unwrap_or_default();
    let ring =
        sentence(template, &[("name", &book.name(timer)), ("message", &timer.message), ("time", &time)]);
    let apology = is_late.then(|| sentence(&phrases.late, &[("length", &book.rough_length(delay))]));
    book.join([ring].into_iter().chain(apology))
}
