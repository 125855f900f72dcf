//! How often a speaker who pauses within a sentence is cut off.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, Result};
use steward_kit::{
    bus::Turn,
    clock, live,
    text::{self, is_han},
};
use steward_proto::{
    SiteId, subjects,
    v1::{Judge, judgement::Finish},
};
use steward_testbed::{HARD_CASES, HardCase, PATIENCE, Signal, Stack, Voice, joined, silence};

use crate::understanding::cases_in;

/// A turn that ended this long before the sound did was cut off.
const EARLY_MICROS: i64 = 400_000;

/// A home file's text, and what is said there.
type Household = (String, Vec<String>);

#[derive(Default)]
struct Count {
    sentences: usize,
    end_early: usize,
    gaps: usize,
    cut_off: usize,
}

pub async fn measure(folder: Option<&Path>) -> Result<()> {
    let mut stack = Stack::start("").await?;
    let public = folder.map(public_cases).transpose()?.unwrap_or_default();
    let mut counts = BTreeMap::<_, Count>::new();
    for (set, households) in [("CASES", &public), ("hard requests", &hard_cases()?)] {
        for (home, sentences) in households {
            stack.start_afresh(home).await?;
            for sentence in sentences {
                let language = if sentence.contains(is_han) { "Mandarin" } else { "English" };
                judge_each_gap(&stack, sentence, counts.entry((set, language)).or_default()).await?;
            }
        }
    }
    println!("\n| text | sentences | that end early | gaps | that would cut off |\n|---|---|---|---|---|");
    for ((set, language), Count { sentences, end_early, gaps, cut_off }) in counts {
        let share = |part, all| 100.0 * part as f32 / all as f32;
        let (early, cut) = (share(end_early, sentences), share(cut_off, gaps));
        println!("| {set}, {language} | {sentences} | {early:.0}% | {gaps} | {cut:.1}% |");
    }
    speak_with_pauses(&stack, &public).await?;
    stack.stop(Signal::TERM).await.map(drop)
}

fn public_cases(folder: &Path) -> Result<Vec<Household>> {
    let mut by_home = BTreeMap::<String, Vec<String>>::new();
    for case in cases_in(folder)? {
        let (home, text) = case["home"].as_str().zip(case["text"].as_str()).context(case.to_string())?;
        by_home.entry(home.into()).or_default().push(text.into());
    }
    let household = |(home, mut sentences): (String, Vec<String>)| {
        sentences.sort();
        Ok((text::read_file(&folder.join(format!("homes/{home}.json")), 32)?, sentences))
    };
    by_home.into_iter().map(household).collect()
}

fn hard_cases() -> Result<Vec<Household>> {
    let household = |(_, home, table): (_, &str, _)| {
        let alone = HardCase::all_in(table)?.into_iter().filter(|it| it.is_request() && it.turns.len() == 1);
        Ok((home.into(), alone.map(|case| case.turns.concat()).collect()))
    };
    HARD_CASES.into_iter().map(household).collect()
}

/// Each with the space after it. Closing punctuation is left out.
fn words_of(sentence: &str) -> Vec<&str> {
    let mut words = Vec::from_iter(sentence.split_inclusive(|it| it == ' ' || is_han(it)));
    words.pop_if(|last| !last.contains(char::is_alphanumeric));
    words
}

async fn judge_each_gap(stack: &Stack, sentence: &str, count: &mut Count) -> Result<()> {
    let is_whole = async |words: &[&str]| {
        let (turn, judge) =
            (Turn::begin(SiteId::named("bench")?), Judge { context: None, text: words.concat() });
        anyhow::Ok(
            stack.bus.request_in(subjects::judge(), &turn, judge, PATIENCE).await?.finish() == Finish::Whole,
        )
    };
    let words = words_of(sentence);
    for (before, after) in (1..words.len()).map(|at| words.split_at(at)) {
        count.gaps += 1;
        if is_whole(before).await? {
            eprintln!("cut off: {}| {}", before.concat(), after.concat());
            count.cut_off += 1;
        }
    }
    count.sentences += 1;
    if is_whole(&words).await? {
        count.end_early += 1;
    } else {
        eprintln!("waits: {sentence}");
    }
    Ok(())
}

/// An even sample of the English sentences, each with one pause.
async fn speak_with_pauses(stack: &Stack, households: &[Household]) -> Result<()> {
    let all = households.iter().flat_map(|(home, sentences)| sentences.iter().map(move |it| (home, it)));
    let english = Vec::from_iter(all.filter(|(_, it)| !it.contains(is_han) && words_of(it).len() > 1));
    let step = english.len().div_ceil(crate::setting("SPOKEN", 100).max(1)).max(1);
    let (voice, mut random) = (Voice::english().await?, fastrand::Rng::with_seed(1));
    let (mut spoken, mut cut_off) = (0, 0);
    for (home, sentence) in english.into_iter().step_by(step) {
        stack.start_afresh(home).await?;
        let words = words_of(sentence);
        let (before, after) = words.split_at(random.usize(1..words.len()));
        let (before, gap, after) = (before.concat(), silence(0.3 + 0.4 * random.f32()), after.concat());
        let sound = joined(&[&silence(0.3), &voice.say(&before).await?, &gap, &voice.say(&after).await?]);
        let site = SiteId::named("speaker")?;
        let mut transcripts = stack.bus.follow(subjects::transcript().at(&site)).await?;
        let last_word = clock::now() + clock::micros(sound.duration());
        let heard = tokio::select! {
            heard = transcripts.next() => heard.message,
            Err(error) = live::say(&stack.bus, &stack.config, site, &sound.samples) => return Err(error),
        };
        spoken += 1;
        if heard.speech_ended_at < last_word - EARLY_MICROS {
            eprintln!(
                "cut off, spoken: {before}({:.0?}) {after} was heard as {:?}",
                gap.duration(),
                heard.text
            );
            cut_off += 1;
        }
    }
    println!("\nSpoken in English with one pause of 300 to 700 ms: {cut_off} of {spoken} were cut off.");
    Ok(())
}
