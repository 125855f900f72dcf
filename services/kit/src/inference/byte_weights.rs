//! Keeping a model's large weights in a quarter of the memory. Each is widened again for the moment in which it is
//! used, so the arithmetic stays in floats.

use anyhow::Result;
use prost::Message;

use super::{
    builder::{FLOAT, INT8},
    graph::{Graph, Node, Weights},
};

/// A further input of the graph, which must be 1. Without it the runtime would widen the weights once, and keep them.
pub const ONE: &str = "one";
/// Smaller weights save little, and a model's last layers are among them.
const FROM_BYTES: usize = 100_000;
/// A shorter last dimension is a convolution's kernel.
const SHORTEST_ROW: i64 = 64;

impl Graph {
    pub fn keep_weights_in_bytes(&mut self) -> Result<()> {
        let mut widening = Vec::new();
        for (name, encoded) in std::mem::take(&mut self.initializers) {
            let weights = Weights::decode(encoded.clone())?;
            if weights.data_type != FLOAT || weights.dims.len() < 2 || weights.raw_data.len() < FROM_BYTES {
                self.initializers.push((name, encoded));
                continue;
            }
            let ([bytes, scales], unscaled) = (narrowed(&weights), format!("{name}.unscaled"));
            widening.push(Node::new("DequantizeLinear", &[&bytes.name, ONE], &unscaled));
            widening.push(Node::new("Mul", &[&unscaled, &scales.name], &name));
            self.initializers.extend([bytes, scales].map(|it| (it.name.clone(), it.encode_to_vec().into())));
        }
        self.nodes.splice(..0, widening);
        Ok(())
    }
}

/// The bytes, and a scale for each row of them.
fn narrowed(weights: &Weights) -> [Weights; 2] {
    let mut rows = weights.dims.clone();
    let row_begins = if rows.last() >= Some(&SHORTEST_ROW) { rows.len() - 1 } else { 1 };
    let length: i64 = rows[row_begins..].iter().product();
    rows[row_begins..].fill(1);
    let (mut bytes, mut scales) = (Vec::with_capacity(weights.raw_data.len() / 4), Vec::new());
    for row in weights.raw_data.as_chunks().0.chunks(length.max(1) as usize) {
        scales.extend(narrow_row(row, &mut bytes).to_le_bytes());
    }
    let named = |suffix, dims, data_type, data: Vec<u8>| Weights {
        name: format!("{}.{suffix}", weights.name),
        dims,
        data_type,
        raw_data: data.into(),
        ..Weights::default()
    };
    [named("bytes", weights.dims.clone(), INT8, bytes), named("scales", rows, FLOAT, scales)]
}

/// Gives the row's scale. Written so that the compiler uses vector instructions: it runs at every start.
fn narrow_row(row: &[[u8; 4]], bytes: &mut Vec<u8>) -> f32 {
    /// Adding it rounds a small float, and leaves that integer in the lowest bits.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    let values = || row.iter().map(|value| f32::from_le_bytes(*value));
    let peak = values().map(|value| value.abs().to_bits()).max().unwrap_or_default();
    let scale = (f32::from_bits(peak) / 127.0).max(f32::MIN_POSITIVE);
    bytes.extend(values().map(|value| (value / scale + ROUNDER).to_bits() as u8));
    scale
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_weight_comes_back_to_within_half_a_step_of_its_own_row() {
        for (dims, row) in [(vec![3, 40, 5], 200), (vec![2, 3, 100], 100)] {
            let value = |index: usize| (index as f32).sin() * 1e3f32.powi(-((index / row) as i32));
            let raw_data = (0..600).flat_map(|index| value(index).to_le_bytes()).collect();
            let [bytes, scales] = narrowed(&Weights { dims, raw_data, ..Weights::default() });
            assert_eq!(scales.dims.iter().product::<i64>(), 600 / row as i64);
            for (index, byte) in bytes.raw_data.iter().enumerate() {
                let scale = scales.floats()[index / row];
                assert!((f32::from(byte.cast_signed()) * scale - value(index)).abs() <= 0.501 * scale);
            }
        }
    }
}
