//! The short sounds for woke, understood, error and a timer.

use std::{f32::consts::PI, time::Duration};

use steward_kit::{
    audio::{self, Sound},
    config::{self, CueSound},
};
use steward_proto::v1::cue::Kind;
use tracing::warn;

const RATE: u32 = 24_000;
const LONGEST: Duration = Duration::from_secs(5);

pub struct Cues([(Kind, Sound); 4]);

impl Cues {
    /// A file that cannot be used is reported, and the generated cue takes its place.
    pub fn load(settings: &config::Cues) -> Self {
        let cue = |kind, setting: &CueSound, notes: &[(f32, f32)]| {
            let sound = match setting {
                CueSound::Off => melody(&[]),
                CueSound::Generated => melody(notes),
                CueSound::File(path) => audio::read(path, LONGEST)
                    .and_then(|sound| sound.resampled(RATE))
                    .unwrap_or_else(|error| {
                        warn!("playing the generated cue instead: {error:#}");
                        melody(notes)
                    }),
            };
            (kind, sound)
        };
        Self([
            cue(Kind::Woke, &settings.woke, &[(880.0, 0.06), (1320.0, 0.08)]),
            cue(Kind::Understood, &settings.understood, &[(1760.0, 0.05)]),
            cue(Kind::Error, &settings.error, &[(440.0, 0.09), (330.0, 0.13)]),
            cue(Kind::Ring, &settings.ring, &[(1320.0, 0.12), (1760.0, 0.12), (0.0, 0.08)].repeat(3)),
        ])
    }

    pub fn samples(&self, kind: Kind, rate: u32) -> Option<Vec<f32>> {
        let (_, sound) = self.0.iter().find(|(known, _)| *known == kind)?;
        Some(sound.clone().resampled(rate).ok()?.samples)
    }
}

/// Notes as hertz and seconds, each faded in and out so that it does not click.
fn melody(notes: &[(f32, f32)]) -> Sound {
    let note = |&(hertz, seconds): &(f32, f32)| {
        let times = (0..(seconds * RATE as f32) as usize).map(|index| index as f32 / RATE as f32);
        times.map(move |time| 0.25 * (PI * time / seconds).sin() * (2.0 * PI * hertz * time).sin())
    };
    Sound { rate: RATE, samples: notes.iter().flat_map(note).collect() }
}
