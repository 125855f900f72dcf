//! What a recognition engine has to do.

use std::sync::Arc;

use anyhow::Result;
use steward_proto::v1::Language;

use crate::Hints;

pub struct Utterance {
    /// At 16 kHz, and no longer than 30 s.
    pub samples: Vec<f32>,
    /// Settles doubt.
    pub language: Language,
    /// The audio opens with this phrase, which is to be left out.
    pub wake_phrase: Option<String>,
    pub hints: Arc<Hints>,
}

#[derive(Debug, Default)]
pub struct Recognised {
    /// Empty if nobody spoke.
    pub text: String,
    pub language: Language,
}

pub trait Recogniser {
    /// May give up, with any result, once `is_wanted` turns false.
    fn recognise(&mut self, utterance: &Utterance, is_wanted: &dyn Fn() -> bool) -> Result<Recognised>;
}
