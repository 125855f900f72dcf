//! What users ask Steward to remember, for every thread.

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use serde_json::json;
use steward_kit::{
    bus::Bus,
    store::{ATTEMPTS, Store},
    text, tools,
};
use steward_proto::{
    subjects,
    v1::{CallTool, Tool, tool::Risk},
};
use tokio::sync::watch;

pub const GROUP: &str = "memory";
const MAX_FACTS: usize = 200;
const MAX_FACT_BYTES: usize = 500;

#[derive(Deserialize)]
struct Arguments {
    fact: String,
}

pub async fn serve(bus: &Bus, store: &Store) -> Result<()> {
    let tool = |name: &str, description: &str| Tool {
        name: name.into(),
        description: description.into(),
        parameters_json:
            json!({"type": "object", "properties": {"fact": {"type": "string"}}, "required": ["fact"]})
                .to_string(),
        risk: Risk::Acts.into(),
        group: GROUP.into(),
        ..Tool::default()
    };
    let (_unchanging, offered) = watch::channel(vec![
        tool("remember", "Keep a fact for later conversations. Only when the user asks you to remember it."),
        tool("forget", "Drop a remembered fact, given in its own words."),
    ]);
    tools::offer(bus, GROUP, offered, async |_, call: CallTool| {
        let Arguments { fact } = tools::arguments(&call)?;
        let change = if call.name == "remember" { remember } else { forget };
        for _ in 0..ATTEMPTS {
            let (sequence, mut known) = store.last(subjects::facts()).await?.unwrap_or_default();
            let said = change(&mut known.facts, text::one_line(&fact).trim())?;
            if store.append(subjects::facts(), sequence, known).await?.is_some() {
                return Ok(tools::done(said));
            }
        }
        bail!("something else keeps changing the facts; try again")
    })
    .await
}

fn remember(facts: &mut Vec<String>, fact: &str) -> Result<String> {
    ensure!((1..=MAX_FACT_BYTES).contains(&fact.len()), "a fact must be 1 to {MAX_FACT_BYTES} bytes long");
    facts.retain(|known| known.to_lowercase() != fact.to_lowercase());
    ensure!(facts.len() < MAX_FACTS, "{MAX_FACTS} facts are the limit; one has to be forgotten first");
    facts.push(fact.to_owned());
    Ok("Remembered.".into())
}

/// The fact itself, or else the only one that holds those words.
fn forget(facts: &mut Vec<String>, words: &str) -> Result<String> {
    let wanted = text::sound_of(words);
    let holders =
        Vec::from_iter((0..facts.len()).filter(|index| text::sound_of(&facts[*index]).contains(&wanted)));
    let exact = holders.iter().find(|index| text::sound_of(&facts[**index]) == wanted);
    match (exact, &holders[..]) {
        (Some(index), _) | (None, [index]) if !wanted.is_empty() => {
            Ok(format!("Forgotten: {}", facts.remove(*index)))
        }
        _ => bail!("that is not one remembered fact, so nothing was forgotten; the facts are {facts:?}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_fact_that_is_clearly_meant_is_forgotten() {
        let mut facts = Vec::new();
        for fact in [
            "The bins go out on Monday",
            "The cat is called Bao",
            "the cat is called bao",
            "The cat hates rain",
        ] {
            remember(&mut facts, fact).unwrap();
        }
        assert!(["the cat", "", "the dog"].iter().all(|words| forget(&mut facts, words).is_err()));
        forget(&mut facts, "bins").unwrap();
        assert_eq!(facts, ["the cat is called bao", "The cat hates rain"]);
    }
}
