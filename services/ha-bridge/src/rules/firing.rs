//! Doing what a rule that has fired says.

use anyhow::{Result, ensure};
use jiff::Timestamp;
use steward_kit::{
    config::{
        self,
        rules::{Priority, QuietHours, Rule},
    },
    home::label,
    location,
    rooms::Rooms,
    service::Service,
    text,
};
use steward_proto::{SiteId, ThreadName, v1::Announce};
use tokio::{sync::watch, task::JoinSet};
use tracing::{info, warn};

use crate::{home_log::HomeLog, voice::Voice};

const MAX_RUNNING: usize = 64;

pub struct Firer {
    voice: Voice,
    log: watch::Receiver<HomeLog>,
    location: config::Location,
    quiet_hours: Option<QuietHours>,
    running: JoinSet<()>,
    is_overrun: bool,
}

impl Firer {
    pub fn new(service: &Service, rooms: &Rooms, log: watch::Receiver<HomeLog>) -> Self {
        let (location, quiet_hours) = (service.config.location.clone(), service.config.quiet_hours);
        Self {
            voice: Voice::new(service, rooms),
            log,
            location,
            quiet_hours,
            running: JoinSet::new(),
            is_overrun: false,
        }
    }

    pub fn fire(&mut self, number: usize, rule: &Rule, value: &str) {
        while self.running.try_join_next().is_some() {}
        let urgent = rule.priority == Priority::Urgent;
        let was_overrun = std::mem::replace(
            &mut self.is_overrun,
            self.running.len() >= MAX_RUNNING * if urgent { 2 } else { 1 },
        );
        if self.is_overrun {
            (!was_overrun)
                .then(|| warn!("rule {number} fires faster than it is carried out; give it a `cooldown_s`"));
            return;
        }
        let zone = location::time_zone(&location::resolve(&self.location, self.log.borrow().location()));
        let now = Timestamp::now().to_zoned_datetime(zone).time();
        let is_quiet = !urgent && rule.quiet_hours.or(self.quiet_hours).is_some_and(|hours| hours.hold(now));
        // A message's text is only ever spoken. In a command it could order anything.
        let words =
            rule.say.as_ref().or(rule.ask.as_ref()).map(|words| words.replace("{value}", &label(value)));
        (is_quiet && words.is_some())
            .then(|| info!("rule {number} says nothing, because these are quiet hours"));

        let mut sites = self.voice.sites(&rule.rooms);
        let (mut announce, mut command) =
            (Announce { urgent, ring: urgent, ..Announce::default() }, rule.command.clone());
        if rule.ask.is_some() {
            // In one room, so that there is one yes.
            sites.truncate(1);
            (announce.listens, announce.on_yes) = (true, command.take().unwrap_or_default());
        }
        let (voice, area) = (self.voice.clone(), rule.rooms.first().cloned().unwrap_or_default());
        self.running.spawn(async move {
            let say = async {
                let Some(text) = words.filter(|_| !is_quiet) else { return Ok(()) };
                voice.say(&sites, Announce { text, ..announce }).await
            };
            let (said, done) = tokio::join!(say, carry_out(&voice, command, area));
            for error in [said, done].into_iter().filter_map(Result::err) {
                warn!("rule {number}: {}", text::one_line(&format!("{error:#}")));
            }
        });
    }
}

async fn carry_out(voice: &Voice, command: Option<String>, area: String) -> Result<()> {
    let Some(command) = command else { return Ok(()) };
    let thread = ThreadName::generate();
    let record = voice.ask(SiteId::made_up("rule", &thread), &thread, command.clone(), area).await?;
    ensure!(record.has_acted(), "{command:?} was not carried out: {}{}", record.reply, record.failure);
    Ok(())
}
