//! The whole stack from outside: real processes, NATS, models, sound server and Home Assistant.

mod agent;
mod answers;
mod backup;
mod bus;
mod commands;
mod deploy;
mod doctor;
mod ecosystem;
mod examples;
mod faults;
mod gateway;
mod home_assistant;
mod lifecycle;
mod mandarin_voice;
mod mcp;
mod models;
mod mqtt;
mod owner_commands;
mod permissions;
mod pins;
mod providers;
mod recognition;
mod rooms;
mod sight;
mod sound_card;
mod talk_over;
mod telemetry;
mod telephone;
mod timers;
mod understanding;
mod waking;
mod weather;
mod web_search;

use serde_json::Value;
use steward_kit::text::sound_of;

/// Each action of a turn as "service entity outcome".
fn actions(turn: &Value) -> Vec<String> {
    let line = |action: &Value| {
        ["service", "entity_id", "outcome"].map(|key| action[key].as_str().unwrap_or_default()).join(" ")
    };
    turn["actions"].as_array().into_iter().flatten().map(line).collect()
}

/// Compares a transcript with what was said, ignoring case and punctuation.
#[track_caller]
fn assert_heard(turn: &Value, said: &str) {
    assert_eq!(sound_of(turn["transcript"].as_str().unwrap_or("?")), sound_of(said), "{turn}");
}

/// Steward's voice differs a little each time, and so does what is read back from it.
#[track_caller]
fn assert_resembles(words: &str, phrase: &str) {
    let (heard, wanted) = (Vec::from_iter(sound_of(words).chars()), sound_of(phrase));
    let likeness = |part: &[char]| strsim::normalized_levenshtein(&String::from_iter(part), &wanted);
    let mut parts = heard.windows(wanted.chars().count().min(heard.len()).max(1));
    assert!(parts.any(|part| likeness(part) > 0.55), "wanted {phrase:?} in {words:?}");
}
