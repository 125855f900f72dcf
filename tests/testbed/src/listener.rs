//! wakeword's detector in simulated rooms, while Steward replies.

use anyhow::{Context, Result};
use fastrand::Rng;
use steward_kit::{
    audio::SPEECH_RATE,
    config::Config,
    models::{self, catalog::Model},
};
use steward_wakeword::{Candidate, Detection, Ear, OwnVoice, Spotter};

use crate::{SimulatedRoom, Voice, long_replies};

const SECOND: usize = SPEECH_RATE as usize;
const FRAME: usize = SECOND / 50;
/// The canceller knows nothing of a room during its first.
const REPLIES_IN_A_ROOM: usize = 4;

pub struct Listener {
    spotter: Spotter,
    replies: Vec<Vec<f32>>,
    random: Rng,
    room: SimulatedRoom,
    ear: Ear,
    position: u64,
    replied: usize,
}

impl Listener {
    pub async fn new(seed: u64) -> Result<Self> {
        let (config, mut random) = (Config::load(None)?, Rng::with_seed(seed));
        let files = models::obtain(&config.models, &Model::recogniser(&config.wakeword.model)?).await?;
        Ok(Self {
            spotter: Spotter::open(&files, &config.wakeword)?,
            replies: long_replies(&Voice::english().await?).await?,
            room: SimulatedRoom::new(&mut random),
            random,
            ear: Ear::new(OwnVoice::new(true)),
            position: 0,
            replied: 0,
        })
    }

    /// What is detected during a reply, when `said` comes 1 to 3 s into it.
    pub fn hear(
        &mut self,
        said: &[f32],
        sounds_of: fn(&Ear, &Candidate) -> Vec<Vec<f32>>,
    ) -> Result<Vec<Detection>> {
        if self.replied == REPLIES_IN_A_ROOM {
            self.room = SimulatedRoom::new(&mut self.random);
            (self.ear, self.position, self.replied) = (Ear::new(OwnVoice::new(true)), 0, 0);
        }
        self.replied += 1;
        let reply = self.random.choice(&self.replies).context("there is no reply")?;
        let mut microphone = self.room.echo_of(reply, &mut self.random);
        self.room.speak(said, &mut microphone[self.random.usize(SECOND..3 * SECOND)..]);
        let (mut played, mut detections) = (reply.chunks(FRAME), Vec::new());
        for captured in microphone.chunks(FRAME) {
            if let Some(samples) = played.next() {
                self.ear.own_voice.played(samples, self.position, self.position as i64, "words");
            }
            self.position += FRAME as u64;
            for candidate in self.ear.hear(captured).1 {
                detections.extend(self.spotter.spot_any(&sounds_of(&self.ear, &candidate), true)?);
            }
        }
        Ok(detections)
    }
}
