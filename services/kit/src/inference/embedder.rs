//! Sentence vectors from a BERT encoder's weights, which are cut to 8 bits as they load.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::{
    Network, Tensor,
    builder::{Builder, FLOAT, Setting},
    prelude::*,
    safetensors::Safetensors,
    unigram::Unigram,
};
use crate::text;

const SENTENCE_START: u32 = 0;
const SENTENCE_END: u32 = 2;
/// The model was trained on no more.
const MAX_TOKENS: usize = 128;
/// Sentences share a run up to this length. Attention costs its square.
const TOKENS_PER_RUN: usize = 160;
/// Larger weights overflow the 16-bit sums of x86 processors that lack VNNI.
const LARGEST_WEIGHT: f32 = 64.0;
const UNSEEN: f32 = -1e9;

#[derive(Deserialize)]
struct Shape {
    hidden_size: usize,
    num_attention_heads: i64,
    num_hidden_layers: usize,
    layer_norm_eps: f32,
}

pub struct Embedder {
    pub tokenizer: Unigram,
    /// The table of tokens is four fifths of the model, so its rows stay on disk.
    weights: Safetensors,
    encoder: Network,
    width: usize,
}

impl Embedder {
    /// From the files that the catalog lists, in its order.
    pub fn open(files: &[PathBuf]) -> Result<Self> {
        let [shape, tokenizer, weights] = files else { bail!("a sentence model has three files") };
        let shape: Shape = serde_json::from_str(&text::read_file(shape, 1)?)?;
        let (tokenizer, weights) = (Unigram::open(tokenizer)?, Safetensors::open(weights)?);
        let encoder = Encoder { graph: Builder::default(), weights: &weights, shape: &shape }.build()?;
        Ok(Self { tokenizer, weights, encoder, width: shape.hidden_size })
    }

    /// A vector of length 1 for each sentence.
    pub fn embed(&self, sentences: &[&str]) -> Result<Vec<Vec<f32>>> {
        let (mut vectors, mut waiting) = (Vec::new(), Vec::<Vec<u32>>::new());
        for sentence in sentences {
            let pieces = self.tokenizer.split(sentence).into_iter().map(|(id, _)| id).take(MAX_TOKENS - 2);
            let tokens = Vec::from_iter([SENTENCE_START].into_iter().chain(pieces).chain([SENTENCE_END]));
            if waiting.iter().map(Vec::len).sum::<usize>() + tokens.len() > TOKENS_PER_RUN {
                vectors.extend(self.run(&std::mem::take(&mut waiting))?);
            }
            waiting.push(tokens);
        }
        if !waiting.is_empty() {
            vectors.extend(self.run(&waiting)?);
        }
        Ok(vectors)
    }

    /// Lays the sentences end to end, each hidden from the others, so that nothing is spent on padding.
    fn run(&self, sentences: &[Vec<u32>]) -> Result<Vec<Vec<f32>>> {
        let length: usize = sentences.iter().map(Vec::len).sum();
        let (mut rows, mut positions, mut mask) = (Vec::new(), Vec::new(), vec![UNSEEN; length * length]);
        for sentence in sentences {
            let start = positions.len();
            for (position, &token) in (0..).zip(sentence) {
                rows.extend(self.weights.row("embeddings.word_embeddings.weight", token as usize)?);
                mask[positions.len() * length + start..][..sentence.len()].fill(0.0);
                positions.push(position);
            }
        }
        ensure!(rows.len() == length * self.width, "the weights do not have the stated width");
        let states = self.encoder.run_for_first(vec![
            ("tokens", Tensor::from_data(&[1, length, self.width], rows).into()),
            ("positions", Tensor::<i32>::from_data(&[length], positions).into()),
            ("mask", Tensor::from_data(&[1, 1, length, length], mask).into()),
        ])?;
        let mut states = states.data().context("the model's output is scattered")?.chunks(self.width);
        let pooled = |sentence: &Vec<u32>| {
            let mut sum = vec![0.0; self.width];
            for state in states.by_ref().take(sentence.len()) {
                sum.iter_mut().zip(state).for_each(|(sum, value)| *sum += value);
            }
            let norm = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
            sum.iter().map(|value| value / norm).collect()
        };
        Ok(sentences.iter().map(pooled).collect())
    }
}

struct Encoder<'a> {
    graph: Builder,
    weights: &'a Safetensors,
    shape: &'a Shape,
}

impl Encoder<'_> {
    fn build(mut self) -> Result<Network> {
        let [tokens, positions, mask] = ["tokens", "positions", "mask"].map(|name| self.graph.input(name));
        let table = self.constant("embeddings.position_embeddings.weight")?;
        let places = self.graph.op("Gather", &[&table, &positions], &[]);
        let segment = Tensor::from(self.weights.row("embeddings.token_type_embeddings.weight", 0)?);
        let segment = self.graph.floats(&segment);
        let places = self.graph.op("Add", &[&places, &segment], &[]);
        let mut state = self.add_and_norm(&tokens, &places, "embeddings")?;
        let heads =
            ["q_num_heads", "kv_num_heads"].map(|key| (key, Setting::Int(self.shape.num_attention_heads)));
        for layer in 0..self.shape.num_hidden_layers {
            let name = |part: &str| format!("encoder.layer.{layer}.{part}");
            let parts = ["query", "key", "value"].map(|part| name(&format!("attention.self.{part}")));
            let [query, key, value] = self.dense(&state, parts)?;
            let attended = self.graph.op("Attention", &[&query, &key, &value, &mask], &heads);
            let [attended] = self.dense(&attended, [name("attention.output.dense")])?;
            state = self.add_and_norm(&attended, &state, &name("attention.output"))?;
            let [wide] = self.dense(&state, [name("intermediate.dense")])?;
            let wide = self.graph.op("Gelu", &[&wide], &[]);
            let [narrow] = self.dense(&wide, [name("output.dense")])?;
            state = self.add_and_norm(&narrow, &state, &name("output"))?;
        }
        self.graph.finish(&state)
    }

    fn constant(&mut self, name: &str) -> Result<String> {
        Ok(self.graph.floats(&self.weights.tensor(name)?))
    }

    fn add_and_norm(&mut self, first: &str, second: &str, name: &str) -> Result<String> {
        let sum = self.graph.op("Add", &[first, second], &[]);
        let scale = self.constant(&format!("{name}.LayerNorm.weight"))?;
        let bias = self.constant(&format!("{name}.LayerNorm.bias"))?;
        let settings = [("epsilon", Setting::Float(self.shape.layer_norm_eps))];
        Ok(self.graph.op("LayerNormalization", &[&sum, &scale, &bias], &settings))
    }

    /// The outputs of the linear layers `names`, which all read `input`.
    fn dense<const N: usize>(&mut self, input: &str, names: [String; N]) -> Result<[String; N]> {
        let [input, input_scale, input_zero] =
            self.graph.op_with_outputs("DynamicQuantizeLinear", &[input], &[]);
        let mut outputs = names;
        for name in &mut outputs {
            let (weights, scales) = self.quantised(&format!("{name}.weight"))?;
            let (zero, bias) = (self.graph.int8(&[], &[0]), self.constant(&format!("{name}.bias"))?);
            let sums = self.graph.op("MatMulInteger", &[&input, &weights, &input_zero, &zero], &[]);
            let sums = self.graph.op("Cast", &[&sums], &[("to", Setting::Int(FLOAT))]);
            let scales = self.graph.op("Mul", &[&scales, &input_scale], &[]);
            let scaled = self.graph.op("Mul", &[&sums, &scales], &[]);
            *name = self.graph.op("Add", &[&scaled, &bias], &[]);
        }
        Ok(outputs)
    }

    /// A layer's weights as small integers, transposed, and the scale of each of its outputs.
    fn quantised(&mut self, name: &str) -> Result<(String, String)> {
        let weights = self.weights.tensor(name)?;
        let &[outputs, inputs @ (1..)] = weights.shape() else { bail!("{name} is not a matrix") };
        let (mut small, mut scales) = (vec![0; inputs * outputs], Vec::new());
        for (output, row) in weights.into_data().chunks(inputs).enumerate() {
            let scale = row.iter().fold(f32::EPSILON, |most, weight| most.max(weight.abs())) / LARGEST_WEIGHT;
            for (input, weight) in row.iter().enumerate() {
                small[input * outputs + output] = (weight / scale + 0.5f32.copysign(*weight)) as i8;
            }
            scales.push(scale);
        }
        Ok((self.graph.int8(&[inputs, outputs], &small), self.graph.floats(&Tensor::from(scales))))
    }
}
