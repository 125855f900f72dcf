//! The room's detector: wake phrases that it misses, also over a television, and speech that wakes it wrongly.

use std::{collections::BTreeSet, fs};

use anyhow::Result;
use steward_kit::{
    audio::Sound,
    config::{Config, Wakeword},
    models::{self, catalog::Model},
    text::is_han,
};
use steward_testbed::{Voice, joined, over, repository, silence};
use steward_wakeword::{Onsets, Spotter};

use crate::accuracy::Clip;

pub const ENGLISH_VOICES: &str = "af_bella af_heart af_nicole af_sarah am_adam am_fenrir am_michael am_puck bf_alice bf_emma bm_george bm_lewis";
pub const MANDARIN_VOICES: &str =
    "zf_xiaobei zf_xiaoni zf_xiaoxiao zf_xiaoyi zm_yunjian zm_yunxi zm_yunxia zm_yunyang";
const TELEVISION_BELOW_DB: f32 = 10.0;
/// Each phrase is said over this many stretches of it.
const PROGRAMMES: usize = 4;
const READERS: [&str; 2] = ["piper/en_US-ljspeech-medium", "piper/en_US-john-medium"];
const OTHER_SPEECH_SECONDS: usize = 3_600;

pub async fn measure(clips: &[Clip]) -> Result<()> {
    let config = Config::load(None)?;
    let files = models::obtain(&config.models, &Model::recogniser(&config.wakeword.model)?).await?;
    let speech = other_speech(&config).await?;
    let television = joined(&Vec::from_iter(speech.iter().take(100))).samples;
    let missed = |spotter: &Spotter, name: &str, sounds: &[&Sound]| {
        let (mut in_quiet, mut over_it) = (0, 0);
        for (index, sound) in sounds.iter().enumerate() {
            let quiet = joined(&[&silence(3.0), sound, &silence(2.0)]);
            in_quiet += usize::from(wakes(spotter, &quiet)? == 0);
            for programme in index * PROGRAMMES..(index + 1) * PROGRAMMES {
                let from = programme * 70_001 % (television.len() / 2);
                over_it += usize::from(
                    wakes(spotter, &over(&quiet, &television[from..], TELEVISION_BELOW_DB))? == 0,
                );
            }
        }
        println!("| {name} | {in_quiet} of {} | {over_it} of {} |", sounds.len(), sounds.len() * PROGRAMMES);
        anyhow::Ok(())
    };
    println!("\n| wake phrase | missed | missed over a television |\n|---|---|---|");
    let spotter = Spotter::open(&files, &config.wakeword)?;
    for (phrase, voices, request) in
        [("Hey Steward", ENGLISH_VOICES, "turn on the light"), ("你好管家", MANDARIN_VOICES, "打开灯")]
    {
        let mut sounds = Vec::new();
        for (name, speed) in voices.split(' ').flat_map(|name| [(name, 0.9), (name, 1.1)]) {
            let voice = Voice::named(&format!("kokoro/{name}"), speed).await?;
            sounds.extend([
                voice.say(&format!("{phrase}.")).await?,
                voice.say(&format!("{phrase}, {request}.")).await?,
            ]);
        }
        missed(&spotter, &format!("{phrase}, synthetic"), &Vec::from_iter(&sounds))?;
    }
    let (recorded, others): (Vec<_>, Vec<_>) = clips.iter().partition(|clip| clip.set.starts_with("wake"));
    for phrase in BTreeSet::from_iter(recorded.iter().map(|clip| &clip.text)) {
        let spotter =
            Spotter::open(&files, &Wakeword { phrases: vec![phrase.clone()], ..config.wakeword.clone() })?;
        let own = recorded.iter().filter(|clip| clip.text == *phrase).map(|clip| &clip.sound);
        missed(&spotter, &format!("{phrase}, human"), &Vec::from_iter(own))?;
    }
    let human = Vec::from_iter(others.iter().chain(&recorded).map(|clip| &clip.sound));
    for (name, sounds) in [("synthetic speech", Vec::from_iter(&speech)), ("recordings", human)] {
        let gap = silence(0.4);
        let all = joined(&Vec::from_iter(sounds.into_iter().flat_map(|sound| [sound, &gap])));
        println!(
            "\nFalse wakes in {:.0} minutes of {name}: {}.",
            all.duration().as_secs_f32() / 60.0,
            wakes(&spotter, &all)?
        );
    }
    near_twins(&spotter, "English", ENGLISH_VOICES).await?;
    near_twins(&spotter, "Mandarin", MANDARIN_VOICES).await
}

/// Sentences that begin much as the phrase does, each in every fourth voice.
async fn near_twins(spotter: &Spotter, language: &str, voices: &str) -> Result<()> {
    let (mut said, mut woke) = (0, 0);
    for (index, name) in voices.split(' ').enumerate() {
        let voice = Voice::named(&format!("kokoro/{name}"), 1.0).await?;
        let lines = include_str!("near_twins.txt").lines();
        for sentence in
            lines.filter(|line| line.contains(is_han) == (language == "Mandarin")).skip(index % 4).step_by(4)
        {
            let sound = joined(&[&silence(1.0), &voice.say(sentence).await?, &silence(1.0)]);
            (said, woke) = (said + 1, woke + wakes(spotter, &sound)?);
        }
    }
    println!("\nFalse wakes on {said} {language} sentences that sound like the phrase: {woke}.");
    Ok(())
}

/// The manual, but for the sentences that hold the wake phrase. The readers take turns, and swap parts when it ends.
async fn other_speech(config: &Config) -> Result<Vec<Sound>> {
    let pages = BTreeSet::from_iter(fs::read_dir(repository("docs"))?.flatten().map(|page| page.path()));
    let manual: String = pages.iter().flat_map(fs::read_to_string).collect();
    let sentences = manual
        .split(['.', '|', '\n'])
        .map(|it| it.replace(|it: char| !it.is_ascii_alphabetic() && it != ',', " "));
    let is_fit = |it: &String| it.split_whitespace().count() > 3 && !it.to_lowercase().contains("hey");
    let sentences = Vec::from_iter(sentences.filter(is_fit));
    let (mut readers, mut sounds, mut seconds) = (Vec::new(), Vec::new(), 0.0);
    for (speed, name) in [1.0, 1.15].into_iter().flat_map(|speed| READERS.map(|name| (speed, name))) {
        models::obtain(&config.models, &Model::voice(name)?).await?;
        readers.push(Voice::named(name, speed).await?);
    }
    let turns = (0..readers.len()).flat_map(|first| readers.iter().cycle().skip(first).zip(&sentences));
    for (reader, sentence) in turns {
        let sound = reader.say(sentence).await?;
        seconds += sound.duration().as_secs_f32() + 0.4;
        sounds.push(sound);
        if seconds as usize >= crate::setting("SPEECH_S", OTHER_SPEECH_SECONDS) {
            break;
        }
    }
    Ok(sounds)
}

fn wakes(spotter: &Spotter, sound: &Sound) -> Result<usize> {
    let (mut count, mut heard_until) = (0, 0);
    for candidate in Onsets::default().hear(&sound.samples) {
        let samples = &sound.samples[candidate.audio.start as usize..candidate.audio.end as usize];
        if candidate.speech.start >= heard_until && spotter.spot(samples, false)?.is_some() {
            (count, heard_until) = (count + 1, candidate.audio.end);
        }
    }
    Ok(count)
}
