//! Whisper's encoder, freed from its fixed window of 30 seconds.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{
    spectrogram::{BANDS, Spectrogram},
    window::{self, FRAMES_PER_POSITION, MAX_POSITIONS, Step},
};
use crate::inference::{NdTensor, Network, Tensor, graph::Graph, prelude::*};

const FEATURES: &str = "input_features";
const POSITIONS: &str = "positions";
const WEIGHTS: &str = "step_weights";

pub struct Encoder {
    network: Network,
    spectrogram: Spectrogram,
    position_table: Vec<f32>,
}

impl Encoder {
    pub fn open(path: &Path) -> Result<Self> {
        let mut graph = Graph::open(path)?;
        graph.convolve_in_floats()?;
        let table = graph.weights("embed_positions", "")?;
        // As a constant, the table of positions is what fixes the length. It becomes an input.
        let mut inputs = graph.nodes.iter_mut().flat_map(|node| &mut node.input);
        *inputs.find(|input| **input == table.name).context("the encoder adds no positions")? =
            POSITIONS.into();
        graph.bias_attention("self_attn", WEIGHTS);
        let network =
            graph.part(&[FEATURES, POSITIONS, WEIGHTS].map(String::from), &["last_hidden_state".into()])?;
        let position_table = table.floats();
        ensure!(position_table.len() >= MAX_POSITIONS, "the encoder's table of positions is too short");
        Ok(Self { network, spectrogram: Spectrogram::new(), position_table })
    }

    /// Encodes `samples`, then silence, with a row for each of `steps`.
    pub fn encode(&self, samples: &[f32], steps: &[Step]) -> Result<Tensor<f32>> {
        let (width, frames) = (self.position_table.len() / MAX_POSITIONS, FRAMES_PER_POSITION * steps.len());
        let rows = steps.iter().flat_map(|step| &self.position_table[step.position * width..][..width]);
        let rows = NdTensor::from_data([steps.len(), width], Vec::from_iter(rows.copied()));
        let features = NdTensor::from_data([1, BANDS, frames], self.spectrogram.of(samples, frames));
        let weights = window::weights(steps);
        self.network.run_for_first(vec![
            (FEATURES, features.view().into()),
            (POSITIONS, rows.view().into()),
            (WEIGHTS, weights.view().into()),
        ])
    }
}
