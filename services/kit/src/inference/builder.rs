//! Writing an ONNX graph in memory, for a model that is published only as weights.

use anyhow::Result;
use prost::Message;

use super::{
    Network, Tensor,
    graph::{GraphProto, ModelProto, Node, ValueInfo, Weights},
    prelude::*,
};

const IR_VERSION: i64 = 10;
const OPSET: i64 = 23;

/// `onnx.proto`'s numbers for the types of elements.
pub const FLOAT: i64 = 1;
pub(super) const INT8: i64 = 3;

/// The value of an operator's attribute.
pub enum Setting<'a> {
    Float(f32),
    Int(i64),
    Ints(&'a [i64]),
}

#[derive(Message)]
struct AttributeProto {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(float, optional, tag = "2")]
    float: Option<f32>,
    #[prost(int64, optional, tag = "3")]
    int: Option<i64>,
    #[prost(int64, repeated, packed = "false", tag = "8")]
    ints: Vec<i64>,
    #[prost(int32, tag = "20")]
    kind: i32,
}

#[derive(Message)]
struct OpsetProto {
    #[prost(int64, tag = "2")]
    version: i64,
}

/// Each method adds values to the graph and returns their names.
#[derive(Default)]
pub struct Builder {
    graph: GraphProto,
    named: usize,
}

impl Builder {
    pub fn input(&mut self, name: &str) -> String {
        self.graph.input.push(ValueInfo { name: name.into() });
        name.into()
    }

    pub fn floats(&mut self, values: &Tensor<f32>) -> String {
        self.constant(values.shape(), FLOAT, values.iter().flat_map(|value| value.to_le_bytes()).collect())
    }

    pub fn int8(&mut self, shape: &[usize], values: &[i8]) -> String {
        self.constant(shape, INT8, values.iter().map(|value| value.cast_unsigned()).collect())
    }

    pub fn op(&mut self, op_type: &str, inputs: &[&str], settings: &[(&str, Setting)]) -> String {
        let [output] = self.op_with_outputs(op_type, inputs, settings);
        output
    }

    pub fn op_with_outputs<const N: usize>(
        &mut self,
        op_type: &str,
        inputs: &[&str],
        settings: &[(&str, Setting)],
    ) -> [String; N] {
        let attribute = |(name, setting): &(&str, Setting)| {
            let named = AttributeProto { name: name.to_string(), ..AttributeProto::default() };
            let attribute = match *setting {
                Setting::Float(value) => AttributeProto { float: Some(value), kind: 1, ..named },
                Setting::Int(value) => AttributeProto { int: Some(value), kind: 2, ..named },
                Setting::Ints(values) => AttributeProto { ints: values.into(), kind: 7, ..named },
            };
            attribute.encode_to_vec().into()
        };
        let outputs = std::array::from_fn(|_| self.new_name());
        self.graph.node.push(Node {
            output: outputs.to_vec(),
            attribute: settings.iter().map(attribute).collect(),
            ..Node::new(op_type, inputs, "")
        });
        outputs
    }

    pub fn finish(mut self, output: &str) -> Result<Network> {
        self.graph.output.push(ValueInfo { name: output.into() });
        let opset_import = vec![OpsetProto { version: OPSET }.encode_to_vec().into()];
        let onnx =
            ModelProto { ir_version: IR_VERSION, graph: Some(self.graph), opset_import }.encode_to_vec();
        Network::from_onnx(onnx)
    }

    fn constant(&mut self, shape: &[usize], data_type: i64, raw_data: Vec<u8>) -> String {
        let (name, dims) = (self.new_name(), shape.iter().map(|&size| size as i64).collect());
        let tensor =
            Weights { dims, data_type, name: name.clone(), raw_data: raw_data.into(), ..Weights::default() };
        self.graph.initializer.push(tensor.encode_to_vec().into());
        name
    }

    fn new_name(&mut self) -> String {
        self.named += 1;
        format!("#{}", self.named)
    }
}
