//! Piper voices: small and quick.

use std::{collections::HashMap, ops::Range, path::PathBuf, time::Instant};

use anyhow::{Result, bail};
use serde::Deserialize;
use steward_kit::{
    audio::Sound,
    inference::{Input, NdTensor, Network, Tensor, prelude::*},
};

use super::{Part, Voice, espeak::Phonemiser};

const PAD: i32 = 0;
const BEGIN: i32 = 1;
const END: i32 = 2;
/// The value inside the model that its vocoder starts from, and the vocoder's first.
const FRAMES: &str = "/Mul_7_output_0";
const VOCODER: &str = "/dec/conv_pre/Conv_output_0";
/// How many frames on either side shape the sound of one.
const REACH: usize = 12;
/// A quarter of a second. Each further part is three times the last, and is made while that one plays.
const FIRST_FRAMES: usize = 22;
const KEEPS_UP_BELOW: f32 = 0.2;
const TRIAL: &str = "ˈɔːl ðə lˈaɪts ɑːɹ ˈɑːn.";

#[derive(Deserialize)]
struct Description {
    audio: Audio,
    espeak: Pronunciation,
    inference: Scales,
    phoneme_id_map: HashMap<String, Vec<i32>>,
}

#[derive(Deserialize)]
struct Audio {
    sample_rate: u32,
}

#[derive(Deserialize)]
struct Pronunciation {
    voice: String,
}

#[derive(Deserialize)]
struct Scales {
    noise_scale: f32,
    length_scale: f32,
    noise_w: f32,
}

pub struct Piper {
    network: Network,
    description: Description,
    phonemiser: Phonemiser,
    speed: f32,
    /// The loudest sample of a trial sentence. `None` for a voice that can only say a sentence whole.
    usual_peak: Option<f32>,
    /// The time that the vocoder last took for a second of sound, in seconds.
    pace: f32,
}

impl Piper {
    pub fn open(files: &[PathBuf], speed: f32) -> Result<Self> {
        let [description, network] = files else { bail!("a Piper voice has two files") };
        let description: Description = serde_json::from_slice(&std::fs::read(description)?)?;
        let mut phonemiser = Phonemiser::new(&description.espeak.voice);
        phonemiser.get_ready();
        let mut piper = Self {
            network: Network::open(network)?,
            description,
            phonemiser,
            speed,
            usual_peak: None,
            pace: 0.0,
        };
        if piper.network.has_value(FRAMES) && piper.network.has_value(VOCODER) && !piper.network.takes("sid")
        {
            let frames = piper.run(TRIAL, FRAMES)?;
            piper.usual_peak = Some(Part::from(piper.vocode(&frames, 0..frames.size(2))?).peak);
        }
        Ok(piper)
    }

    fn run(&self, phonemes: &str, until: &str) -> Result<Tensor<f32>> {
        let Description { inference, phoneme_id_map, .. } = &self.description;
        let known = phonemes
            .chars()
            .filter_map(|phoneme| phoneme_id_map.get(&phoneme.to_string()))
            .flatten()
            .copied();
        let ids: Vec<i32> = [BEGIN].into_iter().chain(known).flat_map(|id| [id, PAD]).chain([END]).collect();

        let length = NdTensor::from([ids.len() as i32]);
        let ids = NdTensor::from_data([1, ids.len()], ids);
        let scales =
            NdTensor::from([inference.noise_scale, inference.length_scale / self.speed, inference.noise_w]);
        let first_speaker = NdTensor::from([0i32]);
        let mut inputs: Vec<Input<'_>> = vec![
            ("input", ids.view().into()),
            ("input_lengths", length.view().into()),
            ("scales", scales.view().into()),
        ];
        inputs.extend(self.network.takes("sid").then(|| ("sid", first_speaker.view().into())));
        Ok(self.network.run_until(inputs, &[until])?.remove(0))
    }

    /// The sound of the `wanted` frames, as it would be if all were vocoded at once.
    fn vocode(&mut self, frames: &Tensor<f32>, wanted: Range<usize>) -> Result<Sound> {
        let (rate, began) = (self.description.audio.sample_rate, Instant::now());
        let seen = wanted.start.saturating_sub(REACH)..(wanted.end + REACH).min(frames.size(2));
        let window = frames.slice((.., .., seen.clone()));
        let samples = self.network.run_for_first(vec![(FRAMES, window.into())])?.into_data();
        self.pace = began.elapsed().as_secs_f32() * rate as f32 / samples.len().max(1) as f32;
        let hop = samples.len() / seen.len().max(1);
        Ok(Sound { rate, samples: samples[(wanted.start - seen.start) * hop..][..wanted.len() * hop].into() })
    }
}

impl Voice for Piper {
    fn say(&mut self, sentence: &str, take: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
        let phonemes = self.phonemiser.phonemes(sentence)?;
        let Some(peak) = self.usual_peak else {
            let samples = self.run(&phonemes, "output")?.into_data();
            return take(Sound { rate: self.description.audio.sample_rate, samples }.into());
        };
        let frames = self.run(&phonemes, FRAMES)?;
        let (mut done, all) = (0, frames.size(2));
        while done < all {
            let more = if self.pace > KEEPS_UP_BELOW { all } else { FIRST_FRAMES + 2 * done };
            let wanted = done..all.min(done + more);
            done = wanted.end;
            let sound = self.vocode(&frames, wanted.clone())?;
            take(Part { length: sound.samples.len() / wanted.len() * all, peak, sound })?;
        }
        self.phonemiser.get_ready();
        Ok(())
    }
}
