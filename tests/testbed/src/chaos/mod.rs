//! Seeded faults under a steady load of turns, and the check of what must hold through them.

mod load;
mod verdict;

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use load::Load;
use tokio::time::sleep;
pub use verdict::{Recovery, Verdict};

use crate::{Acoustics, Fleet, HomeAssistant, Mosquitto, Signal, SoundServer, Voice};

const SERVICES: [&str; 12] = [
    "agent",
    "agent",
    "asr",
    "asr",
    "tts",
    "tts",
    "ha-bridge",
    "gateway",
    "gpio-bridge",
    "ivr-bridge",
    "wakeword",
    "player",
];
const DIAL: &str = "devices: {number.dial: {name: Dial, command_topic: dial/set, state_topic: dial/state, min: 0, max: 1000000}}";

#[derive(Clone, Debug)]
pub enum Fault {
    /// They are started again at once.
    Kill(Vec<String>),
    /// One server of a cluster is killed, and stays away until turns flow without it.
    Lose(String),
    Pause(String),
    /// It runs on, but cannot reach NATS.
    CutOff(String),
    /// One by one, as an upgrade does.
    Replace(Vec<String>),
    RestartHome,
}

pub struct Chaos {
    pub fleet: Fleet,
    broker: Mosquitto,
    /// With it, the home is Home Assistant's and not the broker's.
    assistant: Option<HomeAssistant>,
    random: fastrand::Rng,
    _sound: SoundServer,
}

impl Chaos {
    pub async fn start(servers: usize, assistant: Option<HomeAssistant>, seed: u64) -> Result<Self> {
        let (broker, sound) = (Mosquitto::start().await?, SoundServer::start(Acoustics::Headset).await?);
        let home = assistant.as_ref().map_or(broker.section(DIAL), |home| home.section(&home.token));
        let yaml = format!("{home}\ntts: {{voices: {{zh: espeak}}}}");
        let fleet = Fleet::start(&yaml, servers, &SERVICES, &sound.environment()).await?;
        Ok(Self { fleet, broker, assistant, random: fastrand::Rng::with_seed(seed), _sound: sound })
    }

    /// Each fault that there is, again and again in a new order, until there are `count`.
    pub fn faults(&mut self, count: usize) -> Vec<Fault> {
        let (mut all, servers) = (vec![Fault::RestartHome], self.fleet.names("nats"));
        all.extend(
            self.fleet.names("").into_iter().flat_map(|it| [Fault::Kill(vec![it.clone()]), Fault::Pause(it)]),
        );
        all.extend(self.fleet.services().into_iter().map(Fault::CutOff));
        all.extend(["agent", "asr", "tts"].map(|service| Fault::Replace(self.fleet.names(service))));
        if servers.len() > 1 {
            all.extend(servers.iter().cloned().map(Fault::Lose));
            all.push(Fault::Kill(servers));
        }
        let shuffled = std::iter::repeat_with(|| {
            self.random.shuffle(&mut all);
            all.clone()
        });
        shuffled.flatten().take(count).collect()
    }

    pub async fn suffer(&mut self, faults: &[Fault]) -> Result<Verdict> {
        let question = Voice::english().await?.say("What time is it?").await?;
        let load = Load::new(&self.fleet, &self.broker, self.assistant.is_some(), question).await?;
        let (mut recoveries, is_over) = (Vec::new(), Cell::new(false));
        let inflict = async {
            load.until_flowing(Instant::now()).await?;
            for fault in faults {
                sleep(Duration::from_millis(self.random.u64(..200))).await;
                let began = Instant::now();
                self.inflict(fault, &load).await.with_context(|| format!("{fault:?}"))?;
                let back = Instant::now();
                load.until_flowing(back).await.with_context(|| format!("after {fault:?}"))?;
                recoveries.push(Recovery { fault: fault.clone(), away: back - began, took: back.elapsed() });
            }
            load.until_played(Instant::now()).await?;
            is_over.set(true);
            anyhow::Ok(())
        };
        let outcome = tokio::try_join!(inflict, load.run(&is_over));
        let log = self.fleet.log();
        outcome.with_context(|| Vec::from_iter(log.lines().rev().take(40)).join("\n"))?;
        Verdict::of(&self.fleet, load.into_ledger(), recoveries).await
    }

    /// Most absences are short. Some outlast the lifetime of a message, or the connection's pings.
    async fn stay_away(&mut self, longest_ms: u64) {
        let longest = if self.random.usize(..4) == 0 { longest_ms } else { 1_000 };
        sleep(Duration::from_millis(self.random.u64(100..longest))).await;
    }

    async fn inflict(&mut self, fault: &Fault, load: &Load) -> Result<()> {
        match fault {
            Fault::Kill(names) => {
                for name in names {
                    self.fleet.end(name, Signal::KILL).await?;
                }
                sleep(Duration::from_millis(self.random.u64(..500))).await;
                self.fleet.bring_back(names).await
            }
            Fault::Lose(name) => {
                self.fleet.end(name, Signal::KILL).await?;
                load.until_flowing(Instant::now()).await?;
                self.fleet.bring_back(std::slice::from_ref(name)).await
            }
            Fault::Pause(name) => {
                self.fleet.signal(name, Signal::STOP)?;
                self.stay_away(5_000).await;
                self.fleet.signal(name, Signal::CONT)
            }
            Fault::CutOff(name) => {
                self.fleet.plug(name, false)?;
                self.stay_away(9_000).await;
                self.fleet.plug(name, true)
            }
            Fault::Replace(names) => {
                for name in names {
                    self.fleet.end(name, Signal::TERM).await?;
                    self.fleet.bring_back(std::slice::from_ref(name)).await?;
                }
                Ok(())
            }
            Fault::RestartHome => match self.assistant.take() {
                Some(home) => {
                    let restart = move || home.stop().and_then(|()| home.resume()).map(|()| home);
                    self.assistant = Some(tokio::task::spawn_blocking(restart).await??);
                    Ok(())
                }
                None => {
                    self.broker.stop().await?;
                    self.broker.resume().await
                }
            },
        }
    }
}
