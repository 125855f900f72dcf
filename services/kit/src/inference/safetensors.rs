//! Weights in a safetensors file, read when they are asked for. The `safetensors` crate wants the whole file in memory.

use std::{collections::HashMap, fs::File, os::unix::fs::FileExt, path::Path};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::Tensor;

const MAX_HEADER_BYTES: u64 = 4 << 20;
const FLOAT_BYTES: usize = size_of::<f32>();

/// With defaults, since the header also has an entry of remarks.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: [u64; 2],
}

pub struct Safetensors {
    file: File,
    entries: HashMap<String, Entry>,
    data_start: u64,
}

impl Safetensors {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path)?;
        let mut length = [0; 8];
        file.read_exact_at(&mut length, 0)?;
        let length = u64::from_le_bytes(length);
        ensure!(length <= MAX_HEADER_BYTES, "it is not a safetensors file");
        let mut header = vec![0; length as usize];
        file.read_exact_at(&mut header, 8)?;
        let entries: HashMap<String, Entry> = serde_json::from_slice(&header)?;
        let data_start = 8 + length;
        let data_length = file.metadata()?.len().saturating_sub(data_start);
        ensure!(entries.values().all(|entry| entry.data_offsets[1] <= data_length), "the file is cut short");
        Ok(Self { file, entries, data_start })
    }

    pub fn has(&self, name: &str) -> bool {
        self.entries.contains_key(name)
    }

    pub fn tensor(&self, name: &str) -> Result<Tensor<f32>> {
        let entry = self.entry(name)?;
        Ok(Tensor::from_data(&entry.shape, self.floats(entry, 0, entry.shape.iter().product())?))
    }

    /// One row of a table, which is itself never loaded.
    pub fn row(&self, name: &str, row: usize) -> Result<Vec<f32>> {
        let entry = self.entry(name)?;
        match entry.shape[..] {
            [rows, width] if row < rows => self.floats(entry, row * width, width),
            _ => anyhow::bail!("{name} has no row {row}"),
        }
    }

    fn entry(&self, name: &str) -> Result<&Entry> {
        let entry = self.entries.get(name).with_context(|| format!("the file has no {name}"))?;
        let [start, end] = entry.data_offsets;
        let bytes =
            entry.shape.iter().try_fold(FLOAT_BYTES as u64, |all, &size| all.checked_mul(size as u64));
        let fits = bytes.is_some() && bytes == end.checked_sub(start);
        ensure!(entry.dtype == "F32" && fits, "{name} does not hold 32-bit floats");
        Ok(entry)
    }

    fn floats(&self, entry: &Entry, first: usize, count: usize) -> Result<Vec<f32>> {
        let mut bytes = vec![0; count * FLOAT_BYTES];
        let offset = self.data_start + entry.data_offsets[0] + (first * FLOAT_BYTES) as u64;
        self.file.read_exact_at(&mut bytes, offset)?;
        Ok(bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::{super::prelude::*, *};

    #[test]
    fn weights_are_read_whole_or_by_the_row_and_a_damaged_file_is_refused() {
        let header =
            br#"{"__metadata__":{"format":"pt"},"t":{"dtype":"F32","shape":[2,2],"data_offsets":[0,16]},
            "vast":{"dtype":"F32","shape":[4294967296,4294967296],"data_offsets":[0,16]}}"#;
        let data = [1f32, 2.0, 3.0, 4.0].map(f32::to_le_bytes).concat();
        let bytes = [&(header.len() as u64).to_le_bytes()[..], header, &data].concat();
        let file = tempfile::NamedTempFile::new().unwrap();
        let open = |bytes: &[u8]| {
            std::fs::write(&file, bytes).unwrap();
            Safetensors::open(file.path())
        };
        let weights = open(&bytes).unwrap();
        assert_eq!(weights.tensor("t").unwrap().to_vec(), [1.0, 2.0, 3.0, 4.0]);
        assert_eq!(weights.row("t", 1).unwrap(), [3.0, 4.0]);
        assert!(
            weights.row("t", 2).is_err() && weights.tensor("vast").is_err() && weights.tensor("u").is_err()
        );
        assert!((0..bytes.len()).all(|length| open(&bytes[..length]).is_err()));
    }
}
