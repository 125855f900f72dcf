//! Whisper's decoder, taken apart so that audio is prepared once and many texts can be tried on it.
//!
//! The published graph keeps its token table as floats twice over (210 MB for `whisper-base`), scores
//! every token of a prompt, and takes only one token at a time after the first call. Here the table
//! stays in bytes, only wanted positions are scored, and a mask lets any call take several tokens.

use std::{cell::OnceCell, path::Path, rc::Rc};

use anyhow::{Context, Result, ensure};

use super::{
    vocabulary::{Token, Vocabulary},
    window::{self, Step},
};
use crate::inference::{self, Input, NdTensor, Network, Tensor, graph::Graph, prelude::*};

const AUDIO: &str = "encoder_hidden_states";
const MASK: &str = "causal_mask";
const AUDIO_WEIGHTS: &str = "step_weights";
const ROWS_AT_ONCE: usize = 4_096;
const HEAD_WIDTH: usize = 64;
/// The largest activation whose products with a row of bytes still sum within an `i32`.
const ACTIVATION_RANGE: f32 = 8_000.0;

pub struct Decoder {
    audio_projection: Network,
    step: Network,
    /// The step's inputs: embeddings, mask, the audio's weights, then each layer's text keys and values, then its audio's.
    step_inputs: Vec<String>,
    width: usize,
    token_table: Vec<u8>,
    token_scale: f32,
    token_zero: f32,
    position_table: Vec<f32>,
}

/// Keys and values of some audio, for each layer, as `[1, heads, positions, 64]`.
pub type Attended = Vec<Tensor<f32>>;

impl Decoder {
    pub fn open(path: &Path) -> Result<Self> {
        const TOKENS: &str = "model.decoder.embed_tokens.weight";
        let merged = Graph::open(path)?;
        let mut step = merged.branch("then_branch")?;
        let layers = step.bias_attention("self_attn", MASK);
        step.bias_attention("encoder_attn", AUDIO_WEIGHTS);
        let caches = |tense: &str, of: &str| -> Vec<String> {
            (0..layers)
                .flat_map(|layer| ["key", "value"].map(|part| format!("{tense}.{layer}.{of}.{part}")))
                .collect()
        };
        let embeddings = step.reader_of("embed_positions/Slice_output")?.output.clone();
        let scorer =
            step.nodes.iter().find(|node| node.output == ["logits"]).and_then(|node| node.input.first());
        let step_outputs =
            [vec![scorer.context("the decoder has no logits")?.clone()], caches("present", "decoder")]
                .concat();
        let past = |of| caches("past_key_values", of);
        // The audio comes in past the graph's first reshaping of it, which would copy 20 MB for each token.
        let reshaped = |name: &String| {
            let reader =
                step.nodes.iter().find(|node| node.op_type == "Reshape" && node.input.first() == Some(name));
            reader
                .map(|node| node.output.concat())
                .with_context(|| format!("the decoder does not reshape {name}"))
        };
        let audio = past("encoder").iter().map(reshaped).collect::<Result<_>>()?;
        let step_inputs =
            [embeddings, vec![MASK.into(), AUDIO_WEIGHTS.into()], past("decoder"), audio].concat();

        let mut first_call = merged.branch("else_branch")?;
        // The audio's projections read the batch size off the text. The audio has the same.
        for node in first_call.nodes.iter_mut().filter(|node| node.op_type == "Shape") {
            node.input = vec![AUDIO.into()];
        }

        let table = merged.weights(TOKENS, "_quantized")?;
        let width = table.dims.get(1).map_or(0, |width| *width as usize);
        ensure!(
            width > 0 && table.raw_data.len() / width >= Vocabulary::SIZE,
            "the token table is too small"
        );
        Ok(Self {
            audio_projection: first_call.part(&[AUDIO.into()], &caches("present", "encoder"))?,
            step: step.part(&step_inputs, &step_outputs)?,
            step_inputs,
            width,
            token_table: table.raw_data.to_vec(),
            token_scale: *merged
                .weights(TOKENS, "_scale")?
                .floats()
                .first()
                .context("the token table has no scale")?,
            token_zero: *merged.weights(TOKENS, "_zero_point")?.int32_data.first().unwrap_or(&0) as f32,
            position_table: merged.weights("model.decoder.embed_positions", "")?.floats(),
        })
    }

    pub fn attend_to(&self, encoded: &Tensor<f32>) -> Result<Attended> {
        self.audio_projection.run(vec![(AUDIO, encoded.view().into())])
    }

    pub fn begin<'a>(&'a self, audio: Attended, steps: &[Step], vocabulary: &'a Vocabulary) -> Decoding<'a> {
        let empty = Tensor::zeros(&[1, self.width / HEAD_WIDTH, 0, HEAD_WIDTH]);
        let text = Rc::new(vec![empty; audio.len()]);
        Decoding {
            decoder: self,
            vocabulary,
            audio: Rc::new(audio),
            audio_weights: Rc::new(window::weights(steps)),
            text,
            length: 0,
            states: Vec::new(),
            next: Rc::default(),
        }
    }

    fn row(&self, token: Token) -> &[u8] {
        &self.token_table[token as usize * self.width..][..self.width]
    }

    fn embed(&self, tokens: &[Token], from: usize) -> Result<NdTensor<f32, 3>> {
        let positions = self.position_table.get(from * self.width..(from + tokens.len()) * self.width);
        let bytes = tokens.iter().flat_map(|token| self.row(*token));
        let summed = bytes.zip(positions.context("the text is longer than the model allows")?);
        let values: Vec<f32> =
            summed.map(|(byte, at)| (f32::from(*byte) - self.token_zero) * self.token_scale + at).collect();
        Ok(NdTensor::from_data([1, tokens.len(), self.width], values))
    }

    fn scores(&self, state: &[f32], candidates: &[Token]) -> Scores {
        let unit =
            state.iter().fold(f32::MIN_POSITIVE, |peak, value| peak.max(value.abs())) / ACTIVATION_RANGE;
        let state: Vec<i16> = state.iter().map(|value| (value / unit).round() as i16).collect();
        let offset = self.token_zero * state.iter().map(|value| f32::from(*value)).sum::<f32>();
        let mut logits = vec![f32::NEG_INFINITY; Vocabulary::SIZE];
        let table = &self.token_table;
        let all = inference::in_parallel(candidates, ROWS_AT_ONCE, |rows| products(table, rows, &state));
        for (token, product) in candidates.iter().zip(all) {
            logits[*token as usize] = (product as f32 - offset) * unit * self.token_scale;
        }
        Scores::from_logits(logits)
    }
}

/// Of `state` with each of the `rows` of `table`. In integers, which the compiler turns into vector instructions.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2"))]
fn products(table: &[u8], rows: &[Token], state: &[i16]) -> Vec<i32> {
    let mut products = Vec::with_capacity(rows.len());
    for row in rows {
        let mut sum = 0i32;
        for (byte, value) in table[*row as usize * state.len()..][..state.len()].iter().zip(state) {
            sum = sum.wrapping_add(i32::from(*byte) * i32::from(*value));
        }
        products.push(sum);
    }
    products
}

/// A text in progress over one piece of audio. Cheap to clone, to try several continuations.
#[derive(Clone)]
pub struct Decoding<'a> {
    decoder: &'a Decoder,
    vocabulary: &'a Vocabulary,
    audio: Rc<Attended>,
    audio_weights: Rc<NdTensor<f32, 1>>,
    text: Rc<Attended>,
    length: usize,
    /// The model's state after each token of the latest addition.
    states: Vec<f32>,
    next: Rc<OnceCell<Scores>>,
}

impl Decoding<'_> {
    /// This text followed by `tokens`, in one pass.
    pub fn then(&self, tokens: &[Token]) -> Result<Self> {
        let (decoder, length) = (self.decoder, self.length + tokens.len());
        let embeddings = decoder.embed(tokens, self.length)?;
        let hide_later =
            |[_, row, column]: [usize; 3]| if column > self.length + row { -1e9f32 } else { 0.0 };
        let mask = NdTensor::from_fn([1, tokens.len(), length], hide_later);
        let audio = self.audio.iter().map(|cache| cache.slice(0).into());
        let caches = self.text.iter().map(|cache| cache.view().into()).chain(audio);
        let values = [embeddings.view().into(), mask.view().into(), self.audio_weights.view().into()]
            .into_iter()
            .chain(caches);
        let inputs: Vec<Input<'_>> = decoder.step_inputs.iter().map(String::as_str).zip(values).collect();
        let mut outputs = decoder.step.run(inputs)?;
        let states = outputs.remove(0).into_data();
        Ok(Self {
            text: Rc::new(outputs),
            length,
            states,
            audio: self.audio.clone(),
            audio_weights: self.audio_weights.clone(),
            next: Rc::default(),
            ..*self
        })
    }

    /// What may follow the token at `index` of the latest addition.
    pub fn scores_after(&self, index: usize) -> Scores {
        let width = self.decoder.width;
        self.decoder.scores(&self.states[index * width..][..width], self.vocabulary.writable())
    }

    /// What may follow the whole text.
    pub fn next_scores(&self) -> &Scores {
        self.next.get_or_init(|| self.scores_after(self.states.len() / self.decoder.width - 1))
    }

    /// How the whole text goes on among `tokens` alone.
    pub fn next_among(&self, tokens: &[Token]) -> Scores {
        self.decoder.scores(&self.states[self.states.len() - self.decoder.width..], tokens)
    }
}

/// Log-probabilities of the next token.
pub struct Scores {
    logits: Vec<f32>,
    best: Token,
    log_total: f32,
}

impl Scores {
    fn from_logits(logits: Vec<f32>) -> Self {
        let best = (0..logits.len()).max_by(|a, b| logits[*a].total_cmp(&logits[*b])).unwrap_or_default();
        let peak = logits[best];
        let total: f32 =
            logits.iter().filter(|logit| **logit > peak - 20.0).map(|logit| (logit - peak).exp()).sum();
        Self { logits, best: best as Token, log_total: peak + total.ln() }
    }

    pub fn best(&self) -> Token {
        self.best
    }

    pub fn of(&self, token: Token) -> f32 {
        self.logits[token as usize] - self.log_total
    }

    /// How far `token` is behind the best one: 0 or less.
    pub fn margin(&self, token: Token) -> f32 {
        self.of(token) - self.of(self.best)
    }
}
