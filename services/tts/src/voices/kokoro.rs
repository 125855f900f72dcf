//! Kokoro voices: larger and slower than Piper's, and able to say English names inside Mandarin.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use steward_kit::{
    audio::Sound,
    inference::{NdTensor, Network, Tensor, byte_weights::ONE, graph::Graph, prelude::*},
};

use super::{
    Part, Voice, espeak,
    pronunciation::{self, Run},
};

const RATE: u32 = 24_000;
/// A voice file holds one style for each length of sentence.
const STYLES: usize = 510;
const STYLE_WIDTH: usize = 256;
const BOUNDARY: i32 = 0;
/// The two values inside the model that its vocoder starts from.
const SOURCE_SPECTRUM: &str = "/decoder/decoder/generator/STFT_output_0";
const FEATURES: &str = "/decoder/decoder/generator/LeakyRelu_output_0";
/// Kokoro writes these pairs of IPA letters as one.
const LIGATURES: [(&str, &str); 9] = [
    ("eɪ", "A"),
    ("aɪ", "I"),
    ("aʊ", "W"),
    ("oʊ", "O"),
    ("ɔɪ", "Y"),
    ("dʒ", "ʤ"),
    ("tʃ", "ʧ"),
    ("ɚ", "əɹ"),
    ("ː", ""),
];

#[derive(Deserialize)]
struct TokenizerFile {
    model: Alphabet,
}

#[derive(Deserialize)]
struct Alphabet {
    vocab: HashMap<char, i32>,
}

pub struct Kokoro {
    /// It takes 100 MB, so a voice that is seldom used is loaded when it is needed.
    network: Option<Network>,
    path: PathBuf,
    is_usual: bool,
    was_used: bool,
    alphabet: HashMap<char, i32>,
    styles: Vec<f32>,
    speed: f32,
}

impl Kokoro {
    pub fn open(files: &[PathBuf], speed: f32, is_usual: bool) -> Result<Self> {
        let [styles, tokenizer, network] = files else { bail!("a Kokoro voice has three files") };
        let styles: Vec<f32> =
            std::fs::read(styles)?.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect();
        ensure!(styles.len() >= STYLES * STYLE_WIDTH, "the voice file is too short");
        let TokenizerFile { model } = serde_json::from_slice(&std::fs::read(tokenizer)?)?;
        let (path, network) = (network.clone(), is_usual.then(|| load(network)).transpose()?);
        Ok(Self { network, path, is_usual, was_used: false, alphabet: model.vocab, styles, speed })
    }

    fn say_ids(&mut self, ids: &[i32]) -> Result<Vec<f32>> {
        let cure = "the Kokoro model is damaged; fetch it again with `steward models pull --force`";
        let network = match &mut self.network {
            Some(network) => network,
            unloaded => unloaded.insert(load(&self.path).context(cure)?),
        };
        self.was_used = true;
        let style = NdTensor::from_data(
            [1, STYLE_WIDTH],
            self.styles[ids.len() * STYLE_WIDTH..][..STYLE_WIDTH].to_vec(),
        );
        let ids = NdTensor::from_data([1, ids.len() + 2], [&[BOUNDARY], ids, &[BOUNDARY]].concat());
        let (speed, one) = (NdTensor::from([self.speed]), Tensor::from(1f32));
        let inputs = vec![
            ("input_ids", ids.view().into()),
            ("style", style.view().into()),
            (ONE, one.view().into()),
            ("speed", speed.view().into()),
        ];
        let mut halfway = network.run_until(inputs, &[SOURCE_SPECTRUM, FEATURES])?;
        // The model goes on to divide the spectrum's parts. In a pause both are exactly 0, which
        // would turn the whole sentence into NaN.
        halfway[0].apply(|part| if *part == 0.0 { 1e-12 } else { *part });
        let inputs = vec![
            (SOURCE_SPECTRUM, halfway[0].view().into()),
            (FEATURES, halfway[1].view().into()),
            ("style", style.view().into()),
            (ONE, one.view().into()),
        ];
        Ok(network.run_for_first(inputs)?.into_data())
    }
}

fn load(path: &Path) -> Result<Network> {
    let mut graph = Graph::open(path)?;
    graph.keep_weights_in_bytes()?;
    graph.part(&["input_ids", "style", "speed", ONE].map(String::from), &["waveform".into()])
}

impl Voice for Kokoro {
    fn say(&mut self, sentence: &str, take: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
        let mut phonemes = String::new();
        for run in pronunciation::runs(sentence) {
            let spoken = match run {
                Run::Word(syllables) => {
                    syllables.iter().map(|syllable| pronunciation::ipa(syllable)).collect()
                }
                Run::Other(text) => {
                    let ipa = espeak::Phonemiser::new("en-us").phonemes(&text)?;
                    LIGATURES.iter().fold(ipa, |ipa, (pair, one)| ipa.replace(pair, one))
                }
            };
            if !phonemes.is_empty() && !spoken.starts_with(|first: char| first.is_ascii_punctuation()) {
                phonemes.push(' ');
            }
            phonemes.push_str(&spoken);
        }
        let ids: Vec<i32> =
            phonemes.chars().filter_map(|phoneme| self.alphabet.get(&phoneme).copied()).collect();
        let parts: Vec<_> = ids.chunks(STYLES - 1).map(|ids| self.say_ids(ids)).collect::<Result<_>>()?;
        take(Sound { rate: RATE, samples: parts.concat() }.into())
    }

    fn rest(&mut self) {
        if !std::mem::take(&mut self.was_used) && !self.is_usual {
            self.network = None;
        }
    }
}
