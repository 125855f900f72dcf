//! Whisper's encoder, freed from its fixed window of 30 seconds.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::spectrogram::{BANDS, HOP, Spectrogram};
use crate::inference::{NdTensor, Network, Tensor, graph::Graph, prelude::*};

/// Each position of the output stands for 20 ms.
pub const SAMPLES_PER_POSITION: usize = 2 * HOP;
pub const MAX_POSITIONS: usize = 1500;

const FEATURES: &str = "input_features";
const POSITIONS: &str = "positions";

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
        let network = graph.part(&[FEATURES.into(), POSITIONS.into()], &["last_hidden_state".into()])?;
        let position_table = table.floats();
        ensure!(position_table.len() >= MAX_POSITIONS, "the encoder's table of positions is too short");
        Ok(Self { network, spectrogram: Spectrogram::new(), position_table })
    }

    /// Encodes `samples`, then silence, as if its steps stood at `positions` in the full window.
    pub fn encode(&self, samples: &[f32], positions: impl Iterator<Item = usize>) -> Result<Tensor<f32>> {
        let width = self.position_table.len() / MAX_POSITIONS;
        let rows: Vec<f32> =
            positions.flat_map(|at| &self.position_table[at * width..][..width]).copied().collect();
        let steps = rows.len() / width;
        let features = NdTensor::from_data([1, BANDS, 2 * steps], self.spectrogram.of(samples, 2 * steps));
        let rows = NdTensor::from_data([steps, width], rows);
        self.network.run_for_first(vec![(FEATURES, features.view().into()), (POSITIONS, rows.view().into())])
    }
}
