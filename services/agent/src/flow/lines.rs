//! What Steward says about tools, models and reviews.

use std::collections::HashMap;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Map, Value};
use steward_proto::v1::ModelCall;

use crate::{commands::fill, thread::shorten};

const SPOKEN_ARGUMENT_BYTES: usize = 160;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lines {
    pub one_moment: String,
    pub not_done: String,
    pub nothing_else: String,
    pub no_model: String,
    pub model_broke_off: String,
    pub no_answer: String,
    pub gave_up: String,
    pub went_wrong: String,
    pub not_allowed: String,
    pub left_alone: String,
    pub tool_done: String,
    pub tool_failed: String,
    pub tool_unknown: String,
    pub tool_earlier: String,
    pub tool_missing: String,
    pub broadcast_heard: String,
    pub broadcast_partly: String,
    pub broadcast_unheard: String,
    confirm: String,
    confirm_with: String,
    /// By tool: the sentence around its output, and what to say when it is not on offer.
    pub outputs: HashMap<String, String>,
    pub missing: HashMap<String, String>,
}

impl Lines {
    /// English, then Mandarin.
    pub fn load() -> Result<[Self; 2]> {
        let [english, mandarin] =
            [include_str!("../../languages/turn-en.yaml"), include_str!("../../languages/turn-zh.yaml")];
        Ok([serde_saphyr::from_str(english)?, serde_saphyr::from_str(mandarin)?])
    }

    /// Asks whether `call` may run, reading out its arguments.
    pub fn confirm(&self, call: &ModelCall) -> String {
        let arguments: Map<String, Value> = serde_json::from_str(&call.arguments_json).unwrap_or_default();
        let spoken = |(key, value): (&String, &Value)| {
            let mut value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            shorten(&mut value, SPOKEN_ARGUMENT_BYTES);
            format!("{} {value}", key.replace('_', " "))
        };
        let arguments = Vec::from_iter(arguments.iter().map(spoken)).join(", ");
        let template = if arguments.is_empty() { &self.confirm } else { &self.confirm_with };
        fill(template, &[("tool", &in_words(&call.name)), ("arguments", &arguments)])
    }
}

pub fn about(template: &str, tool: &str) -> String {
    fill(template, &[("tool", &in_words(tool))])
}

/// `HassStartTimer` and `start_timer` both become "start timer".
fn in_words(tool: &str) -> String {
    let (mut words, mut after_lower) = (String::new(), false);
    for character in tool.trim_start_matches("Hass").replace(['_', '-'], " ").chars() {
        words.extend((after_lower && character.is_uppercase()).then_some(' '));
        words.extend(character.to_lowercase());
        after_lower = character.is_lowercase();
    }
    words
}
