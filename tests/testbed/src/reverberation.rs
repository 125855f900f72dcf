//! Rooms that are only computed, so that hundreds of replies can be talked over in a minute.

use anyhow::Result;
use fastrand::Rng;
use steward_kit::audio::{SPEECH_RATE, level_db};

use crate::Voice;

const SECOND: usize = SPEECH_RATE as usize;

const REPLIES: [&str; 5] = [
    "Tomorrow will be mostly cloudy, with a high of eleven degrees and some rain in the evening.",
    "Three lights are on: the kitchen light, the desk lamp and the one above the front door.",
    "Your shopping list has milk, eggs, brown bread, six apples and a bag of rice on it.",
    "The boiler will be serviced on Monday morning, and the water will be off until noon.",
    "It is about four hundred kilometres by road, so the journey should take five hours.",
];

pub async fn long_replies(voice: &Voice) -> Result<Vec<Vec<f32>>> {
    let mut replies = Vec::new();
    for words in REPLIES {
        replies.push(voice.say(words).await?.samples);
    }
    Ok(replies)
}

/// The loudspeaker is as loud at the microphone as the speaker.
pub struct SimulatedRoom {
    loudspeaker: Paths,
    speaker: Paths,
}

impl SimulatedRoom {
    /// With 10 to 150 ms of delay, and 0.2 to 0.6 s of reverberation.
    pub fn new(random: &mut Rng) -> Self {
        let (delay, ring) =
            (random.usize(SECOND / 100..SECOND * 15 / 100), random.usize(SECOND / 5..SECOND * 6 / 10));
        Self { loudspeaker: Paths::new(random, delay, ring), speaker: Paths::new(random, 0, ring) }
    }

    /// What the microphone hears during `reply` and the second after it, in whole frames of 20 ms.
    pub fn echo_of(&self, reply: &[f32], random: &mut Rng) -> Vec<f32> {
        let mut microphone =
            Vec::from_iter((0..(reply.len() + SECOND) / 320 * 320).map(|_| (random.f32() - 0.5) * 0.003));
        self.loudspeaker.carry(reply, &mut microphone);
        microphone
    }

    pub fn speak(&self, sound: &[f32], microphone: &mut [f32]) {
        self.speaker.carry(sound, microphone);
    }
}

/// The paths from a source to the microphone: a direct one, and reflections that die away.
struct Paths(Vec<(usize, f32)>);

impl Paths {
    fn new(random: &mut Rng, delay: usize, ring: usize) -> Self {
        let mut reflection = |_| {
            let later = random.usize(40..ring);
            (delay + later, (random.f32() - 0.5) * 0.8 * 1e-3f32.powf(later as f32 / ring as f32))
        };
        Self((0..120).map(&mut reflection).chain([(delay, 1.0)]).collect())
    }

    /// Adds what arrives of `sound` to `microphone`, at the level of ordinary speech.
    fn carry(&self, sound: &[f32], microphone: &mut [f32]) {
        let power: f32 = self.0.iter().map(|(_, gain)| gain * gain).sum();
        let scale = 10f32.powf((-26.0 - level_db(sound)) / 20.0) / power.sqrt();
        for (delay, gain) in &self.0 {
            let (heard, gain, mut index) = (&mut microphone[*delay..], gain * scale, 0);
            let length = sound.len().min(heard.len());
            // An iterator would take minutes without optimisation.
            while index < length {
                heard[index] += sound[index] * gain;
                index += 1;
            }
        }
    }
}
