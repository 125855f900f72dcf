//! The public cases from speech: how many are still right after the recogniser, clean and in noise.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;
use steward_kit::text::is_han;
use steward_testbed::{Signal, Stack, Tally, Voice};

use crate::{
    requests::clean_and_noisy,
    understanding::{cases_in, home_of_case, try_case},
    wake::{ENGLISH_VOICES, MANDARIN_VOICES},
};

pub async fn measure(folder: &Path) -> Result<()> {
    let mut stack = Stack::start("tools: {weather: {provider: 'off'}}").await?;
    let mut cases = cases_in(folder)?;
    cases.sort_by_key(|case| case["id"].to_string());
    let (mandarin, english): (Vec<_>, Vec<_>) = cases.iter().partition(|it| words_of(it).contains(is_han));
    println!("\n| spoken cases | all | right | passed on | wrong action |\n|---|---|---|---|---|");
    for (language, cases, voices) in
        [("English", english, ENGLISH_VOICES), ("Mandarin", mandarin, MANDARIN_VOICES)]
    {
        let step = cases.len().div_ceil(crate::setting("SPOKEN", 100).max(1)).max(1);
        let sample = Vec::from_iter(cases.into_iter().step_by(step));
        let (voices, mut tallies) = (Vec::from_iter(voices.split(' ')), [Tally::default(), Tally::default()]);
        for (name, cases) in voices.iter().zip(sample.chunks(sample.len().div_ceil(voices.len()).max(1))) {
            let voice = Voice::named(&format!("kokoro/{name}"), 1.0).await?;
            for case in cases {
                let sounds = clean_and_noisy(&voice.say(words_of(case)).await?);
                for (tally, sound) in tallies.iter_mut().zip(sounds) {
                    stack.start_afresh(&home_of_case(folder, case)?.to_string()).await?;
                    let (mut heard, right) = ((*case).clone(), tally.right);
                    heard["text"] = stack.ask_aloud(&sound).await?["transcript"].take();
                    match words_of(&heard) {
                        "" => tally.passed_on.push(words_of(case).into()),
                        _ => try_case(&stack, folder, &heard, tally).await?,
                    }
                    if tally.right == right {
                        eprintln!("{name}: {} was heard as {}", case["text"], heard["text"]);
                    }
                }
            }
        }
        println!("| {language}, clean | {} |\n| {language}, in noise | {} |", tallies[0], tallies[1]);
    }
    stack.stop(Signal::TERM).await.map(drop)
}

fn words_of(case: &Value) -> &str {
    case["text"].as_str().unwrap_or_default()
}
