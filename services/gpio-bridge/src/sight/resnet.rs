//! ResNet's graph, from weights in the layout of Hugging Face's `ResNetForImageClassification`.

use std::path::Path;

use anyhow::{Result, ensure};
use steward_kit::inference::{
    Network, Tensor,
    builder::{
        Builder,
        Setting::{Int, Ints},
    },
    prelude::*,
    safetensors::Safetensors,
};

/// One picture, as 1 × 3 × height × width.
pub const INPUT: &str = "pixels";
/// PyTorch's, for batch normalisation.
const EPSILON: f32 = 1e-5;

/// Its output is the probability of each class.
pub fn open(path: &Path) -> Result<Network> {
    let mut net = ResNet { graph: Builder::default(), weights: Safetensors::open(path)? };
    let pixels = net.graph.input(INPUT);
    let embedded = net.convolution("resnet.embedder.embedder", &pixels, 2)?;
    let embedded = net.graph.op("Relu", &[&embedded], &[]);
    let pooling = [("kernel_shape", Ints(&[3, 3])), ("strides", Ints(&[2, 2])), ("pads", Ints(&[1; 4]))];
    let mut features = net.graph.op("MaxPool", &[&embedded], &pooling);
    for stage in 0..4 {
        for layer in 0.. {
            let block = format!("resnet.encoder.stages.{stage}.layers.{layer}");
            if !net.has(&format!("{block}.layer.0")) {
                break;
            }
            features = net.block(&block, &features, if stage > 0 && layer == 0 { 2 } else { 1 })?;
        }
    }
    let ResNet { mut graph, weights } = net;
    let pooled = graph.op("GlobalAveragePool", &[&features], &[]);
    let pooled = graph.op("Flatten", &[&pooled], &[]);
    let weight = graph.floats(&weights.tensor("classifier.1.weight")?);
    let bias = graph.floats(&weights.tensor("classifier.1.bias")?);
    let scores = graph.op("Gemm", &[&pooled, &weight, &bias], &[("transB", Int(1))]);
    let probabilities = graph.op("Softmax", &[&scores], &[("axis", Int(1))]);
    graph.finish(&probabilities)
}

struct ResNet {
    graph: Builder,
    weights: Safetensors,
}

impl ResNet {
    fn has(&self, layer: &str) -> bool {
        self.weights.has(&format!("{layer}.convolution.weight"))
    }

    fn block(&mut self, block: &str, input: &str, stride: i64) -> Result<String> {
        let is_bottleneck = self.has(&format!("{block}.layer.2"));
        let strides: &[i64] = if is_bottleneck { &[1, stride, 1] } else { &[stride, 1] };
        let mut value = input.to_owned();
        for (layer, &stride) in strides.iter().enumerate() {
            if layer > 0 {
                value = self.graph.op("Relu", &[&value], &[]);
            }
            value = self.convolution(&format!("{block}.layer.{layer}"), &value, stride)?;
        }
        let shortcut = format!("{block}.shortcut");
        let residual =
            if self.has(&shortcut) { self.convolution(&shortcut, input, stride)? } else { input.into() };
        let sum = self.graph.op("Add", &[&value, &residual], &[]);
        Ok(self.graph.op("Relu", &[&sum], &[]))
    }

    /// With the normalisation that follows it folded into its weights.
    fn convolution(&mut self, layer: &str, input: &str, stride: i64) -> Result<String> {
        let kernels = self.weights.tensor(&format!("{layer}.convolution.weight"))?;
        let &[channels, _, size, _] = kernels.shape() else { anyhow::bail!("{layer} is not a convolution") };
        let norm = |name| {
            let values = self.weights.tensor(&format!("{layer}.normalization.{name}"))?.into_data();
            ensure!(values.len() == channels && !kernels.is_empty(), "{layer} has the wrong size");
            Ok(values)
        };
        let (gain, variance) = (norm("weight")?, norm("running_var")?);
        let (mut bias, mean) = (norm("bias")?, norm("running_mean")?);
        let (shape, per_channel) = (kernels.shape().to_vec(), kernels.len() / channels);
        let mut kernels = kernels.into_data();
        for (channel, kernel) in kernels.chunks_mut(per_channel).enumerate() {
            let scale = gain[channel] / (variance[channel] + EPSILON).sqrt();
            kernel.iter_mut().for_each(|weight| *weight *= scale);
            bias[channel] -= mean[channel] * scale;
        }
        let kernels = self.graph.floats(&Tensor::from_data(&shape, kernels));
        let bias = self.graph.floats(&Tensor::from_data(&[channels], bias));
        let size = size as i64;
        let settings = [
            ("kernel_shape", Ints(&[size; 2])),
            ("strides", Ints(&[stride; 2])),
            ("pads", Ints(&[size / 2; 4])),
        ];
        Ok(self.graph.op("Conv", &[input, &kernels, &bias], &settings))
    }
}
