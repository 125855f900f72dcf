//! Recognition, on a folder of recordings. docs/performance.md gives its layout.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use anyhow::{Context, Result};
use audio_codec_algorithms::{decode_alaw, encode_alaw};
use serde_json::{Value, json};
use steward_kit::{
    audio::{self, SPEECH_RATE, Sound},
    text::{self, is_han},
};
use steward_testbed::{PATIENCE, Signal, Stack, joined, silence};

const SMALL_NUMBERS: [&str; 11] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

pub struct Clip {
    pub set: String,
    pub text: String,
    pub sound: Sound,
}

pub fn clips_in(folder: &Path) -> Result<Vec<Clip>> {
    let mut clips = Vec::new();
    for line in
        text::read_file(&folder.join("manifest.jsonl"), 64)?.lines().filter(|line| !line.trim().is_empty())
    {
        let entry: Value = serde_json::from_str(line)?;
        let (file, text) = entry["file"]
            .as_str()
            .zip(entry["text"].as_str())
            .context("each line needs `file` and `text`")?;
        let sound = audio::read(&folder.join(file), PATIENCE)?.resampled(SPEECH_RATE)?;
        clips.push(Clip { set: file.split('/').next().unwrap_or_default().into(), text: text.into(), sound });
    }
    Ok(clips)
}

pub async fn measure(clips: &[Clip]) -> Result<()> {
    let clips: Vec<_> = clips.iter().filter(|clip| !clip.set.starts_with("wake")).collect();
    let mut stack = Stack::start("").await?;
    let mut errors = BTreeMap::<&str, [usize; 5]>::new();
    let names: BTreeSet<String> = clips.iter().flat_map(|clip| capitalised_names(&clip.text)).collect();
    let entities = names
        .iter()
        .enumerate()
        .map(|(index, name)| json!({"entity_id": format!("switch.s{index}"), "name": name}));
    let (named, mut random) = (Vec::from_iter(entities), fastrand::Rng::with_seed(1));
    for (column, entities, loss) in
        [(1, &named[..], None), (2, &[], None), (3, &named, Some(0.0)), (4, &named, Some(0.05))]
    {
        stack.load_home(&json!({"entities": entities})).await?;
        for clip in &clips {
            let sound = loss.map_or_else(
                || Ok(clip.sound.clone()),
                |loss| by_telephone(&clip.sound, || random.f32() < loss),
            )?;
            let (said, heard) = (units(&clip.text), units(&stack.transcribe(&sound).await?));
            let counts = errors.entry(&clip.set).or_default();
            counts[0] += if column == 1 { said.len() } else { 0 };
            counts[column] += strsim::generic_levenshtein(&said, &heard);
        }
    }
    println!(
        "\n| set | words or characters | errors | baseline: an empty home | G.711 | G.711, 5% lost |\n|---|---|---|---|---|---|"
    );
    for (set, [total, counts @ ..]) in errors {
        let share = |count| format!("{:.1}%", 100.0 * count as f32 / total as f32);
        println!("| {set} | {total} | {} |", counts.map(share).join(" | "));
    }
    stack.stop(Signal::TERM).await.map(drop)
}

/// As it leaves a call's jitter buffer.
fn by_telephone(sound: &Sound, mut is_lost: impl FnMut() -> bool) -> Result<Sound> {
    let (mut buffer, mut samples) = (steward_ivr_bridge::JitterBuffer::default(), Vec::new());
    let line = joined(&[sound, &silence(0.1)]).resampled(8_000)?;
    for (timestamp, packet) in (0..).step_by(160).zip(line.samples.chunks(160)) {
        let coded = |sample: &f32| audio::from_i16(decode_alaw(encode_alaw(audio::to_i16(*sample))));
        if !is_lost() {
            buffer.push(timestamp, &Vec::from_iter(packet.iter().map(coded)));
        }
        samples.extend(buffer.pop());
    }
    Ok(Sound { samples, ..line })
}

fn capitalised_names(sentence: &str) -> Vec<String> {
    let words: Vec<&str> = sentence.split(' ').collect();
    words
        .split(|word| !word.starts_with(char::is_uppercase))
        .filter(|name| !name.is_empty())
        .map(|name| name.join(" "))
        .collect()
}

/// Words, or characters for Mandarin. "5" and "five" are the same word, and "%" is "percent".
fn units(sentence: &str) -> Vec<String> {
    let spaced = |character: char| match character {
        '%' => " percent ".to_owned(),
        '\'' => String::new(),
        _ if is_han(character) => format!(" {character} "),
        _ if character.is_alphanumeric() => character.to_lowercase().to_string(),
        _ => " ".to_owned(),
    };
    let unit = |word: &str| {
        word.parse()
            .ok()
            .and_then(|number: usize| SMALL_NUMBERS.get(number).copied())
            .unwrap_or(word)
            .to_owned()
    };
    sentence.chars().map(spaced).collect::<String>().split_whitespace().map(unit).collect()
}
