//! Sentence vectors in a byte for each dimension, and the file that keeps them from one start to the next.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::{BufReader, Read, Write},
    path::Path,
};

use anyhow::{Context, Result};
use ring::digest::{SHA256, digest};

const WIDTH: usize = 384;
const HASH_BYTES: usize = 12;
/// The hash of the sentence, its vector, and the hash of both.
const RECORD_BYTES: usize = HASH_BYTES + WIDTH + HASH_BYTES;
/// Past this the file starts afresh, since nothing else removes the questions of long ago.
const MAX_FILE_BYTES: u64 = 64 << 20;

type Hash = [u8; HASH_BYTES];

#[derive(Clone, Debug, PartialEq)]
pub struct Vector {
    values: [i8; WIDTH],
    length: f32,
}

impl Vector {
    pub fn new(exact: &[f32]) -> Result<Self> {
        let exact: &[f32; WIDTH] = exact.try_into().ok().context("the model's vectors have another size")?;
        let largest = exact.iter().fold(f32::EPSILON, |largest, value| largest.max(value.abs()));
        Ok(Self::of(exact.map(|value| (value / largest * 127.0).round() as i8)))
    }

    fn of(values: [i8; WIDTH]) -> Self {
        Self { values, length: (dot(&values, &values) as f32).sqrt().max(1.0) }
    }

    pub fn cosine(&self, other: &Self) -> f32 {
        dot(&self.values, &other.values) as f32 / (self.length * other.length)
    }
}

fn dot(first: &[i8; WIDTH], second: &[i8; WIDTH]) -> i32 {
    first.iter().zip(second).map(|(&first, &second)| i32::from(first) * i32::from(second)).sum()
}

/// Only ever appended to, which spares an SD card and lets all of a user's stacks share it.
pub struct VectorFile {
    file: File,
    /// Part of every sentence's hash, so that another model's vectors are never taken.
    model: [u8; WIDTH],
}

impl VectorFile {
    /// `fingerprint` is the model's vector for some fixed sentence.
    pub fn open(path: &Path, fingerprint: &Vector) -> Result<Self> {
        path.parent().map(fs::create_dir_all).transpose()?;
        let file = File::options().create(true).read(true).append(true).open(path)?;
        // A record that a power cut left unfinished would put all later ones out of step.
        let length = file.metadata()?.len();
        let whole = if length > MAX_FILE_BYTES { 0 } else { length - length % RECORD_BYTES as u64 };
        if whole < length {
            file.set_len(whole)?;
        }
        Ok(Self { file, model: fingerprint.values.map(i8::cast_unsigned) })
    }

    /// Calls `found` with each of `sentences` that the file has. Call it once.
    pub fn find<'a>(&self, sentences: impl Iterator<Item = &'a str>, mut found: impl FnMut(&'a str, Vector)) {
        let mut wanted: HashMap<Hash, &str> =
            sentences.map(|sentence| (self.key(sentence), sentence)).collect();
        let (mut reader, mut record) = (BufReader::new(&self.file), [0; RECORD_BYTES]);
        while !wanted.is_empty() && reader.read_exact(&mut record).is_ok() {
            let (body, check) = record.split_at(HASH_BYTES + WIDTH);
            let (key, values) = body.split_at(HASH_BYTES);
            if wanted.contains_key(key)
                && hash(body) == check
                && let Some(sentence) = wanted.remove(key)
            {
                found(sentence, Vector::of(std::array::from_fn(|index| values[index].cast_signed())));
            }
        }
    }

    pub fn keep(&self, sentences: &[&str], vectors: &[Vector]) -> Result<()> {
        let mut records = Vec::new();
        for (sentence, vector) in sentences.iter().zip(vectors) {
            let body = [&self.key(sentence)[..], &vector.values.map(i8::cast_unsigned)].concat();
            records.extend(body.iter().chain(&hash(&body)));
        }
        Ok((&self.file).write_all(&records)?)
    }

    fn key(&self, sentence: &str) -> Hash {
        hash(&[&self.model, sentence.as_bytes()].concat())
    }
}

fn hash(bytes: &[u8]) -> Hash {
    let digest = digest(&SHA256, bytes);
    std::array::from_fn(|index| digest.as_ref()[index])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_vectors_of_the_same_model_come_back() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("new/vectors");
        let [a, b, c] = [1, 2, 3].map(|value| Vector::of([value; WIDTH]));
        let found = |model: &Vector| {
            let (file, mut all) = (VectorFile::open(&path, model).unwrap(), Vec::new());
            file.find(["a", "b", "c"].into_iter(), |sentence, vector| all.push((sentence, vector)));
            all
        };
        VectorFile::open(&path, &a).unwrap().keep(&["a", "b"], &[a.clone(), b.clone()]).unwrap();
        let mut bytes = fs::read(&path).unwrap();
        bytes[100] ^= 1;
        fs::write(&path, [&bytes[..], b"torn"].concat()).unwrap();
        VectorFile::open(&path, &a).unwrap().keep(&["c"], std::slice::from_ref(&c)).unwrap();
        assert_eq!(found(&a), [("b", b.clone()), ("c", c)]);
        assert_eq!(found(&b), []);
    }
}
