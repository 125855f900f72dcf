//! Voice satellites. To the rest of Steward each is a room, whatever its protocol.

mod esphome;
mod playing;
mod room;
mod timers;
mod wyoming;
mod xiaozhi;

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use anyhow::{Result, ensure};
use futures_util::future::{FutureExt, try_join_all};
use steward_kit::{
    config::{Config, engines::Satellite},
    health::Health,
    web,
};
use tokio::{net::TcpListener, time::sleep};

use crate::Gateway;

const RETRY: Duration = Duration::from_secs(2);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// A device that has answered none of two in a row has dropped off the network.
const HEARTBEAT: Duration = Duration::from_secs(4);

/// What a device tells its room.
enum Report {
    /// It has heard this wake word, or opens its microphone for another reason.
    Woke(String),
    /// It leaves the wake word to the server.
    Streams,
    /// At 16 kHz.
    Sound(Vec<f32>),
    SoundEnded,
    /// Its user has stopped it.
    Stopped,
    Played,
    CannotPlay(&'static str),
}

/// What a room has its device do. A turn's orders come in this order.
enum Order {
    /// The server has heard this wake word.
    Woken(String),
    Heard(String),
    /// With the first sentence. It is an announcement unless a turn is open.
    Speak(String),
    Sentence(String),
    /// One frame, at the device's rate.
    Sound(Vec<f32>),
    /// With whether it ends in a question.
    Spoken(bool),
    Silence,
    /// The turn is over. With whether the microphone is wanted for a follow-up.
    End(bool),
    Timer(timers::Change),
}

pub fn check(config: &Config) -> Result<()> {
    for (name, Satellite { esphome, xiaozhi, key, .. }) in &config.satellites {
        if let Some(key) = key.as_ref().filter(|_| esphome.is_some()) {
            ensure!(
                esphome::secret_of(key).is_some(),
                "`satellites.{name}.key` must be the device's encryption key, 44 characters of base64"
            );
        }
        let is_token = key.as_ref().is_some_and(|key| {
            key.reveal().len() >= 8 && key.reveal().bytes().all(|byte| byte.is_ascii_alphanumeric())
        });
        ensure!(
            xiaozhi.is_none() || is_token,
            "`satellites.{name}.key` needs 8 or more letters and digits of your choice"
        );
    }
    Ok(())
}

/// The port from which ESPHome devices fetch speech, and to which xiaozhi devices connect.
pub fn listen(config: &Config) -> Result<Option<TcpListener>> {
    let is_needed = config.satellites.values().any(|satellite| satellite.wyoming.is_none());
    is_needed.then(|| web::listen(config.gateway.satellites, "`gateway.satellites`")).transpose()
}

/// Which satellites are away, as the gateway's health.
struct Absences<'a> {
    health: &'a Health,
    detail: &'a str,
    causes: Mutex<BTreeMap<&'a str, String>>,
}

impl<'a> Absences<'a> {
    /// Not finding a lost device again is no news, so that an absence takes one line.
    fn note(&self, name: &'a str, cause: Option<String>) {
        let mut causes = self.causes.lock().unwrap_or_else(PoisonError::into_inner);
        match cause {
            Some(cause) if cause.contains("cannot be reached") => drop(causes.entry(name).or_insert(cause)),
            Some(cause) => drop(causes.insert(name, cause)),
            None => drop(causes.remove(name)),
        }
        let lines = Vec::from_iter(causes.iter().map(|(name, cause)| {
            format!("the satellite `{name}` is away, and is tried until it is back: {cause}")
        }));
        if lines.is_empty() { self.health.ready(self.detail) } else { self.health.degraded(lines.join("; ")) }
    }
}

pub async fn serve(
    gateway: &Arc<Gateway>,
    listener: Option<TcpListener>,
    health: &Health,
    detail: &str,
) -> Result<()> {
    check(&gateway.config)?;
    let (speech, absences) =
        (esphome::Speech::default(), Absences { health, detail, causes: Mutex::default() });
    let port =
        listener.as_ref().map(TcpListener::local_addr).transpose()?.map_or(0, |address| address.port());
    let keep = async |(name, satellite): (&'_ String, &Satellite)| -> Result<()> {
        let name = gateway.config.satellites.get_key_value(name).map_or("", |(name, _)| name);
        loop {
            let is_back = || absences.note(name, None);
            let outcome = match (&satellite.esphome, &satellite.wyoming) {
                (Some(address), _) => esphome::attend(gateway, name, address, &speech, port, is_back).await,
                (_, Some(address)) => wyoming::attend(gateway, name, address, is_back).await,
                _ => return Ok(()),
            };
            absences.note(name, outcome.err().map(|error| format!("{error:#}")));
            sleep(RETRY).await;
        }
    };
    let mut work = Vec::from_iter(gateway.config.satellites.iter().map(|entry| keep(entry).boxed_local()));
    work.extend(listener.map(|listener| {
        web::serve(listener, None, speech.routes().merge(xiaozhi::routes(gateway))).boxed_local()
    }));
    try_join_all(work).await.map(drop)
}
