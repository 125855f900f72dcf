//! A stack whose microphone and loudspeaker are in a virtual room.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::json;
use steward_kit::{audio::Sound, bus::TurnSubscription, health::State};
use steward_proto::{
    subjects,
    v1::{TurnRecord, TurnReport},
};

use crate::{Acoustics, Signal, SoundServer, Stack, Voice, eventually, within};

/// What the long reply reads out.
pub const NOTICE: &str = "as follows. The boiler will be serviced on Monday morning, and the water will be off until noon. \
    Hey Steward. Turn on the kitchen light. Stop. The bins go out on Thursday this week, because of the holiday. \
    Somebody has left a blue umbrella in the hall. That is all for today";

pub struct Room {
    pub stack: Stack,
    pub sound: SoundServer,
    /// From the start of `steward up` to its `ready`.
    pub start_took: Duration,
    reports: TurnSubscription<TurnReport>,
}

impl Room {
    pub async fn start(yaml: &str, acoustics: Acoustics) -> Result<Self> {
        let sound = SoundServer::start(acoustics).await?;
        let began = Instant::now();
        let stack = Stack::start_with(yaml, &sound.environment()).await?;
        let start_took = began.elapsed();
        stack.until("wakeword", State::Ready).await?;
        stack.until("player", State::Ready).await?;
        Ok(Self { reports: stack.bus.follow(subjects::report()).await?, stack, sound, start_took })
    }

    pub async fn stop(mut self) -> Result<()> {
        self.stack.stop(Signal::TERM).await.map(drop)
    }

    pub async fn next_turn(&mut self) -> Result<TurnRecord> {
        loop {
            let report =
                within("a turn to end", self.reports.next()).await.with_context(|| self.stack.log())?;
            if report.from.site == self.stack.config.room.site()? {
                return report.message.record.context("the report is empty");
            }
        }
    }

    /// Says `request`, and returns the turn with what the loudspeaker played after it.
    pub async fn converse(&mut self, request: &Sound) -> Result<(TurnRecord, Sound)> {
        self.sound.speak(request).await?;
        let start = self.sound.position();
        let turn = self.next_turn().await?;
        self.let_pass(0.3).await?;
        Ok((turn, self.sound.played_since(start)))
    }

    pub async fn let_pass(&self, seconds: f32) -> Result<()> {
        let end = self.sound.position() + (seconds * 16e3) as usize;
        eventually("time to pass", async || self.sound.position() >= end).await
    }

    /// Has Steward begin a reply of some twenty seconds, which holds the wake phrase and "stop".
    pub async fn start_long_reply(&self, voice: &Voice) -> Result<()> {
        let notice = json!({"entity_id": "sensor.notice", "name": "Notice", "state": NOTICE});
        let light = json!({"entity_id": "light.kitchen", "name": "Kitchen Light", "state": "off"});
        self.stack.load_home(&json!({"entities": [notice, light]})).await?;
        let mut speech = self.stack.bus.follow(subjects::speech()).await?;
        self.sound.speak(&voice.say("Hey Steward, what is the notice?").await?).await?;
        within("the reply", speech.next()).await.with_context(|| self.stack.log())?;
        self.let_pass(3.0).await
    }
}
