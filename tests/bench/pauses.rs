//! How often a speaker who pauses within a sentence is cut off.

use std::{fs, path::Path};

use anyhow::{Context, Result};
use serde_json::Value;
use steward_kit::{bus::Turn, live, text::is_han};
use steward_proto::{
    SiteId, subjects,
    v1::{Judge, judgement::Finish},
};
use steward_testbed::{PATIENCE, Signal, Stack, Voice, joined, silence};

struct Case {
    home: String,
    words: Vec<String>,
}

pub async fn measure(folder: &Path) -> Result<()> {
    let (mut stack, mut cases) = (Stack::start("").await?, Vec::new());
    for file in
        fs::read_dir(folder)?.flatten().filter(|file| file.path().extension().is_some_and(|it| it == "jsonl"))
    {
        for line in fs::read_to_string(file.path())?.lines() {
            let case: Value = serde_json::from_str(line)?;
            let (home, text) = case["home"].as_str().zip(case["text"].as_str()).context(line.to_owned())?;
            let words = text.split_inclusive(|it| it == ' ' || is_han(it)).map(str::to_owned);
            cases.push(Case { home: home.into(), words: words.collect() });
        }
    }
    cases.sort_by(|a, b| (&a.home, &a.words).cmp(&(&b.home, &b.words)));
    let (voice, mut random) = (Voice::english().await?, fastrand::Rng::with_seed(1));
    let is_mandarin = |case: &Case| case.words.concat().contains(is_han);
    let step =
        cases.iter().filter(|case| !is_mandarin(case)).count().div_ceil(crate::setting("SPOKEN", 100).max(1));
    // For each language: sentences, those that are whole, places to pause, and those that would be cut off.
    let (mut counts, mut spoken) = ([[0; 4]; 2], [0, 0]);
    for cases in cases.chunk_by(|one, next| one.home == next.home) {
        stack
            .load_home(&serde_json::from_slice(&fs::read(
                folder.join(format!("homes/{}.json", cases[0].home)),
            )?)?)
            .await?;
        let mut sounds = Vec::new();
        for case in cases {
            let count = &mut counts[usize::from(is_mandarin(case))];
            let length =
                case.words.iter().rposition(|word| word.contains(char::is_alphanumeric)).unwrap_or_default()
                    + 1;
            for end in 1..=length {
                let (turn, text) = (Turn::begin(SiteId::named("bench")?), case.words[..end].concat());
                let asked =
                    stack.bus.request_in(subjects::judge(), &turn, Judge { context: None, text }, PATIENCE);
                let (is_whole, at) =
                    (asked.await?.finish() == Finish::Whole, if end == length { 0 } else { 2 });
                (count[at], count[at + 1]) = (count[at] + 1, count[at + 1] + usize::from(is_whole));
                if is_whole && end < length {
                    eprintln!("cut off: {}| {}", case.words[..end].concat(), case.words[end..].concat());
                } else if !is_whole && end == length {
                    eprintln!("waits: {}", case.words.concat());
                }
            }
            if !is_mandarin(case) && length > 1 && count[0] % step == 0 {
                let (before, after) = case.words.split_at(random.usize(1..length));
                let (before, gap, after) =
                    (before.concat(), silence(0.3 + 0.4 * random.f32()), after.concat());
                let sound =
                    joined(&[&silence(0.3), &voice.say(&before).await?, &gap, &voice.say(&after).await?]);
                sounds.push((format!("{before}({:.0?}) {after}", gap.duration()), sound));
            }
        }
        for (text, sound) in sounds {
            let site = SiteId::named("speaker")?;
            let mut transcripts = stack.bus.follow(subjects::transcript().at(&site)).await?;
            let last_word = steward_kit::clock::now() + steward_kit::clock::micros(sound.duration());
            let heard = tokio::select! {
                heard = transcripts.next() => heard.message,
                Err(error) = live::say(&stack.bus, &stack.config, site, &sound.samples) => return Err(error),
            };
            let is_cut_off = heard.speech_ended_at < last_word - 400_000;
            if is_cut_off {
                eprintln!("cut off, spoken: {text} was heard as {:?}", heard.text);
            }
            spoken = [spoken[0] + 1, spoken[1] + usize::from(is_cut_off)];
        }
    }
    println!(
        "\n| text | sentences | that end early | places to pause | that would cut off |\n|---|---|---|---|---|"
    );
    for (language, [sentences, whole, places, cut]) in ["English", "Mandarin"].into_iter().zip(counts) {
        let share = |part, all| 100.0 * part as f32 / all as f32;
        println!(
            "| {language} | {sentences} | {:.0}% | {places} | {:.1}% |",
            share(whole, sentences),
            share(cut, places)
        );
    }
    println!(
        "\nSpoken in English with one pause of 300 to 700 ms: {} of {} were cut off.",
        spoken[1], spoken[0]
    );
    stack.stop(Signal::TERM).await.map(drop)
}
