//! Telephone calls: over HTTP for a switch that does its own speech, over SIP, and over Asterisk's AudioSocket.

mod audiosocket;
mod call;
mod chat;
mod dialogue;
mod hours;
mod lines;
mod phrases;
mod records;
mod sessions;
mod sip;
mod voice;

use std::sync::Arc;

use anyhow::{Result, ensure};
use futures_util::future::{FutureExt, try_join_all};
use hours::Hours;
use jiff::{Timestamp, tz::TimeZone};
use lines::Lines;
use phrases::Phrases;
use records::Records;
use sessions::Sessions;
#[doc(hidden)]
pub use sip::JitterBuffer;
use steward_kit::{
    bus::Bus, complaints::Complaints, config::Config, health::Health, location, peers::Peers,
    service::Service, web,
};
use tokio::sync::Semaphore;

/// The telephone's sample rate.
const RATE: u32 = 8_000;

/// What all calls share.
pub struct Desk {
    config: Config,
    bus: Bus,
    phrases: Phrases,
    hours: Hours,
    zone: TimeZone,
    lines: Lines,
    records: Records,
    sessions: Sessions,
    peers: Peers,
    complaints: Complaints,
    /// One permit for each call whose sound Steward carries.
    capacity: Arc<Semaphore>,
}

impl Desk {
    fn is_open(&self) -> bool {
        self.hours.is_open(self.zone.to_datetime(Timestamp::now()))
    }
}

/// Whether ivr-bridge could start with this configuration.
pub fn check(config: &Config) -> Result<()> {
    let ivr = &config.ivr;
    if !ivr.is_on() {
        return Ok(());
    }
    ensure!(
        ivr.http.is_none_or(|address| address.ip().is_loopback()) || ivr.token.is_some(),
        "`ivr.http` is open to other machines; set `ivr.token`, or use 127.0.0.1"
    );
    Phrases::load(&ivr.texts)?;
    Hours::parse(&ivr.hours)?;
    sip::check(ivr)?;
    peers(config).map(drop)
}

/// The provider that Steward registers with may call too.
fn peers(config: &Config) -> Result<Peers> {
    let registrar = sip::registrar(&config.ivr)?.map(|uri| uri.host_with_port.host.to_string());
    Peers::new("ivr.peers", &Vec::from_iter(config.ivr.peers.iter().cloned().chain(registrar)))
}

pub async fn serve(Service { config, bus, health }: Service) -> Result<()> {
    check(&config)?;
    if !config.ivr.is_on() {
        health.ready("off; set `ivr.sip`, `ivr.audiosocket` or `ivr.http` to take calls");
        return std::future::pending().await;
    }
    let desk = Arc::new(Desk {
        phrases: Phrases::load(&config.ivr.texts)?,
        hours: Hours::parse(&config.ivr.hours)?,
        zone: location::time_zone(&location::resolve(&config.location, &Default::default())),
        lines: Lines::default(),
        records: Records::new(&config),
        sessions: Sessions::default(),
        peers: peers(&config)?,
        complaints: Complaints::default(),
        capacity: Arc::new(Semaphore::new(config.ivr.max_calls)),
        config,
        bus,
    });
    desk.peers.look_up().await;
    take_calls(&desk, &health).await
}

async fn take_calls(desk: &Arc<Desk>, health: &Health) -> Result<()> {
    let (ivr, mut ways) = (&desk.config.ivr, Vec::new());
    let mut work = vec![
        desk.records.run(&desk.bus, &desk.config).boxed_local(),
        desk.sessions.expire().boxed_local(),
        desk.peers.follow().boxed_local(),
    ];
    if let Some(address) = ivr.http {
        ways.push(format!("http://{address}/chat"));
        work.push(web::serve(web::listen(address, "`ivr.http`")?, None, chat::routes(desk)).boxed_local());
    }
    if let Some(address) = ivr.audiosocket {
        ways.push(format!("AudioSocket on {address}"));
        work.push(audiosocket::serve(desk, web::listen(address, "`ivr.audiosocket`")?).boxed_local());
    }
    ways.extend(ivr.sip.map(|address| format!("SIP on {address}")));
    let detail = ways.join(", ");
    if let Some(address) = ivr.sip {
        work.push(sip::Phone::open(desk, address).await?.serve(health, detail.clone()).boxed_local());
    }
    if ivr.sip.or(ivr.audiosocket).is_some() {
        desk.lines.recall(desk);
        work.push(desk.lines.prepare(desk).boxed_local());
    }
    health.ready(&detail);
    try_join_all(work).await.map(drop)
}

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
