//! Cutting an ONNX model into parts before the runtime loads it.
//!
//! The messages below name only the fields of `onnx.proto` that cutting needs or must carry over.

use std::{collections::HashSet, fs::File, path::Path};

use anyhow::{Context, Result, bail, ensure};
use memmap2::Mmap;
use prost::{Message, bytes::Bytes};

use super::Network;

#[derive(Message)]
pub(super) struct ModelProto {
    #[prost(int64, tag = "1")]
    pub ir_version: i64,
    #[prost(message, optional, tag = "7")]
    pub graph: Option<GraphProto>,
    #[prost(bytes = "bytes", repeated, tag = "8")]
    pub opset_import: Vec<Bytes>,
}

#[derive(Message)]
pub(super) struct GraphProto {
    #[prost(message, repeated, tag = "1")]
    pub node: Vec<Node>,
    /// Encoded [`Weights`].
    #[prost(bytes = "bytes", repeated, tag = "5")]
    pub initializer: Vec<Bytes>,
    #[prost(message, repeated, tag = "11")]
    pub input: Vec<ValueInfo>,
    #[prost(message, repeated, tag = "12")]
    pub output: Vec<ValueInfo>,
}

#[derive(Message)]
pub(super) struct ValueInfo {
    #[prost(string, tag = "1")]
    pub name: String,
}

#[derive(Clone, Message)]
pub struct Node {
    #[prost(string, repeated, tag = "1")]
    pub input: Vec<String>,
    #[prost(string, repeated, tag = "2")]
    pub output: Vec<String>,
    #[prost(string, tag = "3")]
    pub name: String,
    #[prost(string, tag = "4")]
    pub op_type: String,
    /// Encoded [`Attribute`]s.
    #[prost(bytes = "bytes", repeated, tag = "5")]
    pub attribute: Vec<Bytes>,
    #[prost(string, tag = "7")]
    pub domain: String,
}

impl Node {
    pub fn new(op_type: &str, inputs: &[&str], output: &str) -> Self {
        let input = inputs.iter().map(|name| name.to_string()).collect();
        Self { input, output: vec![output.into()], op_type: op_type.into(), ..Self::default() }
    }
}

#[derive(Message)]
struct Attribute {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(message, optional, tag = "6")]
    graph: Option<GraphProto>,
}

#[derive(Message)]
pub struct Weights {
    #[prost(int64, repeated, packed = "false", tag = "1")]
    pub dims: Vec<i64>,
    #[prost(int64, tag = "2")]
    pub(super) data_type: i64,
    #[prost(float, repeated, tag = "4")]
    pub float_data: Vec<f32>,
    #[prost(int32, repeated, tag = "5")]
    pub int32_data: Vec<i32>,
    #[prost(string, tag = "8")]
    pub name: String,
    #[prost(bytes = "bytes", tag = "9")]
    pub raw_data: Bytes,
}

impl Weights {
    pub fn floats(&self) -> Vec<f32> {
        let raw = self.raw_data.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes));
        raw.chain(self.float_data.iter().copied()).collect()
    }
}

#[derive(Clone)]
pub struct Graph {
    /// Each after the nodes that it reads from.
    pub nodes: Vec<Node>,
    pub(super) initializers: Vec<(String, Bytes)>,
    ir_version: i64,
    opset_import: Vec<Bytes>,
}

impl Graph {
    /// The file is mapped while the graph lives, which spares a start from copying hundreds of megabytes.
    pub fn open(path: &Path) -> Result<Self> {
        #[allow(unsafe_code, reason = "downloads replace a model file and never write into it")]
        let file = unsafe { Mmap::map(&File::open(path)?)? };
        let model = ModelProto::decode(Bytes::from_owner(file))?;
        let graph = model.graph.context("the file holds no graph")?;
        let named =
            graph.initializer.into_iter().map(|bytes| Ok((Weights::decode(bytes.clone())?.name, bytes)));
        let initializers = named.collect::<Result<_>>()?;
        Ok(Self {
            nodes: graph.node,
            initializers,
            ir_version: model.ir_version,
            opset_import: model.opset_import,
        })
    }

    /// The graph with its `If` replaced by `then_branch` or `else_branch`.
    pub fn branch(&self, name: &str) -> Result<Self> {
        let mut graph = self.clone();
        let at =
            graph.nodes.iter().position(|node| node.op_type == "If").context("the graph has no branches")?;
        let mut attributes =
            graph.nodes[at].attribute.iter().filter_map(|bytes| Attribute::decode(bytes.clone()).ok());
        let branch =
            attributes.find(|attribute| attribute.name == name).and_then(|attribute| attribute.graph);
        graph.nodes.splice(at..=at, branch.with_context(|| format!("the graph has no {name}"))?.node);
        Ok(graph)
    }

    /// The first weights whose name starts with `prefix` and ends with `suffix`.
    pub fn weights(&self, prefix: &str, suffix: &str) -> Result<Weights> {
        let found =
            self.initializers.iter().find(|(name, _)| name.starts_with(prefix) && name.ends_with(suffix));
        Ok(Weights::decode(found.with_context(|| format!("the graph has no {prefix}…{suffix}"))?.1.clone())?)
    }

    /// The first node that reads a value whose name contains `name`.
    pub fn reader_of(&self, name: &str) -> Result<&Node> {
        let reads = |node: &&Node| node.input.iter().any(|input| input.contains(name));
        self.nodes.iter().find(reads).with_context(|| format!("nothing in the graph reads {name}"))
    }

    /// Adds `input` before the softmax of each attention whose name contains `kind`, and returns how many there are.
    pub fn bias_attention(&mut self, kind: &str, input: &str) -> usize {
        let mut count = 0;
        for mut node in std::mem::take(&mut self.nodes) {
            if node.op_type == "Softmax" && node.name.contains(kind) {
                let biased = format!("{input}.{count}");
                self.nodes.push(Node::new("Add", &[&node.input.concat(), input], &biased));
                node.input = vec![biased];
                count += 1;
            }
            self.nodes.push(node);
        }
        count
    }

    /// Has the quantised convolutions work on floats. In bytes, their sums overflow on x86 processors that lack VNNI.
    pub fn convolve_in_floats(&mut self) -> Result<()> {
        while let Some(at) = self.nodes.iter().position(|node| node.op_type == "ConvInteger") {
            let integer = self.nodes.remove(at);
            let [bytes, weights, _, zero] = &integer.input[..] else {
                bail!("a convolution has no zero points")
            };
            let quantiser = self.nodes.iter().find(|node| node.output.contains(bytes));
            let input =
                quantiser.and_then(|node| node.input.first()).context("a convolution has no input")?.clone();
            let reader = |values: &[String]| {
                self.nodes.iter().position(|node| node.input.iter().any(|it| values.contains(it)))
            };
            // Its sums are cast, and then scaled.
            let scaled = reader(&integer.output).and_then(|cast| reader(&self.nodes[cast].output));
            let scaled = scaled.context("a convolution is not scaled")?;
            let (scale, floats) = (weights.replace("_quantized", "_scale"), format!("{weights}_floats"));
            let (input, output) = (vec![input, floats.clone()], self.nodes[scaled].output.clone());
            let convolution = Node { op_type: "Conv".into(), input, output, ..integer.clone() };
            self.nodes.splice(
                scaled..=scaled,
                [Node::new("DequantizeLinear", &[weights, &scale, zero], &floats), convolution],
            );
        }
        Ok(())
    }

    /// The part that computes `outputs` from `inputs`, free of the shapes that the file declares.
    pub fn part(&self, inputs: &[String], outputs: &[String]) -> Result<Network> {
        let mut needed: HashSet<&String> = outputs.iter().collect();
        let mut nodes = Vec::new();
        for node in self.nodes.iter().rev() {
            if node.output.iter().any(|output| needed.contains(output) && !inputs.contains(output)) {
                needed.extend(&node.input);
                nodes.push(node.clone());
            }
        }
        nodes.reverse();
        ensure!(inputs.iter().all(|input| needed.contains(input)), "the graph is not laid out as expected");
        let used = self.initializers.iter().filter(|(name, _)| needed.contains(name));
        let declare = |names: &[String]| names.iter().map(|name| ValueInfo { name: name.clone() }).collect();
        let graph = GraphProto {
            node: nodes,
            initializer: used.map(|(_, bytes)| bytes.clone()).collect(),
            input: declare(inputs),
            output: declare(outputs),
        };
        let model = ModelProto {
            ir_version: self.ir_version,
            graph: Some(graph),
            opset_import: self.opset_import.clone(),
        };
        Network::from_onnx(model.encode_to_vec())
    }
}
