//! The one place that knows the inference runtime.

pub mod builder;
pub mod byte_weights;
pub mod embedder;
pub mod graph;
pub mod safetensors;
pub mod unigram;

use std::{
    cell::{Cell, OnceCell},
    path::Path,
    sync::{Arc, OnceLock},
};

use anyhow::{Context, Result};
use rayon::prelude::*;
use rten::{ModelOptions, NodeId, RunOptions, ThreadPool, ValueOrView};
pub use rten_tensor::{NdTensor, NdTensorView, Tensor, prelude};

/// More threads than this slow the small models that Steward runs.
const MAX_DEFAULT_THREADS: usize = 4;

static THREADS: OnceLock<Arc<ThreadPool>> = OnceLock::new();

thread_local! {
    static OWN_THREADS: OnceCell<Arc<ThreadPool>> = const { OnceCell::new() };
    static SAVES_MEMORY: Cell<bool> = const { Cell::new(false) };
}

/// From now on the calling thread runs its networks alone, so that long work holds up no other thread's.
pub fn keep_to_one_thread() {
    OWN_THREADS.with(|own| {
        own.get_or_init(|| Arc::new(ThreadPool::with_num_threads(1)));
    });
}

/// The networks that the calling thread loads from now on keep one copy of their weights, and are a little slower.
pub fn save_memory() {
    SAVES_MEMORY.set(true);
}

/// Sets how many threads this process's networks use; 0 chooses. Only the first call counts.
pub fn use_threads(count: usize) -> Arc<ThreadPool> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let count = if count == 0 { cores.min(MAX_DEFAULT_THREADS) } else { count };
    THREADS.get_or_init(|| Arc::new(ThreadPool::with_num_threads(count))).clone()
}

fn threads() -> Arc<ThreadPool> {
    OWN_THREADS.with(|own| own.get().cloned()).unwrap_or_else(|| use_threads(0))
}

/// Applies `work` to `items`, `chunk` at a time, on the networks' threads.
pub fn in_parallel<T: Sync, U: Send>(
    items: &[T],
    chunk: usize,
    work: impl Fn(&[T]) -> Vec<U> + Send + Sync,
) -> Vec<U> {
    threads().run(|| items.par_chunks(chunk).flat_map_iter(work).collect())
}

pub type Input<'a> = (&'a str, ValueOrView<'a>);

pub struct Network(rten::Model);

impl Network {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self(ModelOptions::with_all_ops().load_file(path)?))
    }

    /// From an ONNX model in memory. Its weights are rearranged for speed, at some cost in memory.
    pub fn from_onnx(bytes: Vec<u8>) -> Result<Self> {
        Ok(Self(ModelOptions::with_all_ops().prepack_weights(!SAVES_MEMORY.get()).load(bytes)?))
    }

    pub fn takes(&self, input: &str) -> bool {
        self.0.find_node(input).is_some_and(|node| self.0.input_ids().contains(&node))
    }

    pub fn has_value(&self, name: &str) -> bool {
        self.0.find_node(name).is_some()
    }

    /// All outputs, in the order that the model declares them.
    pub fn run(&self, inputs: Vec<Input<'_>>) -> Result<Vec<Tensor<f32>>> {
        self.compute(inputs, self.0.output_ids())
    }

    /// Stops at values inside the model. A later run may take them as inputs, and go on from there.
    pub fn run_until(&self, inputs: Vec<Input<'_>>, values: &[&str]) -> Result<Vec<Tensor<f32>>> {
        self.compute(inputs, &values.iter().map(|name| self.0.node_id(name)).collect::<Result<Vec<_>, _>>()?)
    }

    fn compute(&self, inputs: Vec<Input<'_>>, outputs: &[NodeId]) -> Result<Vec<Tensor<f32>>> {
        let inputs = inputs
            .into_iter()
            .map(|(name, value)| Ok((self.0.node_id(name)?, value)))
            .collect::<Result<_>>()?;
        let threads = threads();
        let options = RunOptions::default().with_thread_pool(Some(threads.clone()));
        let outputs = threads.run(|| {
            // The voices draw their noise from here. With a seed, a sentence sounds the same each time.
            fastrand::seed(1);
            self.0.run(inputs, outputs, Some(options))
        })?;
        outputs.into_iter().map(|output| Ok(output.try_into()?)).collect()
    }

    pub fn run_for_first(&self, inputs: Vec<Input<'_>>) -> Result<Tensor<f32>> {
        self.run(inputs)?.into_iter().next().context("the model has no output")
    }
}
