//! The questions with their vectors, which arrive one batch at a time.

use std::{
    collections::{BTreeMap, HashMap},
    path::Path,
    sync::{Arc, OnceLock},
};

use anyhow::{Context, Result};
use steward_kit::inference::embedder::Embedder;
use tracing::warn;

use crate::{
    Answer,
    pairs::Pairs,
    reading::Reading,
    vectors::{Vector, VectorFile},
};

const BATCH: usize = 48;
const FINGERPRINT_SENTENCE: &str = "which model is this 这是哪个模型";

pub struct Question {
    pub reading: Reading,
    pub answer: Answer,
    /// Shared with every question that has the same gist, in this index and the one before.
    pub vector: Arc<OnceLock<Vector>>,
}

pub struct Index {
    pub questions: Vec<Question>,
}

impl Index {
    pub fn of(pairs: &Pairs, previous: Option<&Index>) -> Self {
        let known = previous.into_iter().flat_map(|index| &index.questions);
        let mut vectors: HashMap<_, _> =
            known.map(|old| (old.reading.gist.clone(), old.vector.clone())).collect();
        let questions = pairs.all.iter().map(|pair| {
            let reading = Reading::of(&pair.question);
            let vector = vectors.entry(reading.gist.clone()).or_default().clone();
            Question { reading, answer: pair.answer.clone(), vector }
        });
        Self { questions: questions.collect() }
    }

    /// The gists that have no vector yet.
    pub fn missing(&self) -> BTreeMap<&str, &OnceLock<Vector>> {
        let lacking = self.questions.iter().filter(|question| question.vector.get().is_none());
        lacking.map(|question| (question.reading.gist.as_str(), &*question.vector)).collect()
    }

    /// Takes vectors from the file at `cache`, and makes the rest while they are `wanted`. Returns how many it made.
    pub fn fill(&self, embedder: &Embedder, cache: &Path, wanted: impl Fn() -> bool) -> Result<usize> {
        let mut missing = self.missing();
        if missing.is_empty() {
            return Ok(0);
        }
        let fingerprint =
            embed(embedder, &[FINGERPRINT_SENTENCE])?.pop().context("the model gave no vector")?;
        let unkept = |error: &anyhow::Error| {
            warn!(
                "the questions are embedded anew at each start, since {} cannot be written: {error:#}",
                cache.display()
            );
        };
        let mut file = VectorFile::open(cache, &fingerprint).inspect_err(unkept).ok();
        if let Some(file) = &file {
            file.find(missing.keys().copied(), |gist, vector| drop(missing[gist].set(vector)));
        }
        missing.retain(|_, vector| vector.get().is_none());
        let (gists, mut made) = (Vec::from_iter(missing.keys().copied()), 0);
        for gists in gists.chunks(BATCH).take_while(|_| wanted()) {
            let vectors = embed(embedder, gists)?;
            file.take_if(|file| file.keep(gists, &vectors).inspect_err(unkept).is_err());
            gists.iter().zip(vectors).for_each(|(gist, vector)| drop(missing[gist].set(vector)));
            made += gists.len();
        }
        Ok(made)
    }
}

pub fn embed(embedder: &Embedder, sentences: &[&str]) -> Result<Vec<Vector>> {
    embedder.embed(sentences)?.iter().map(|exact| Vector::new(exact)).collect()
}
