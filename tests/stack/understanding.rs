//! Local commands, with no language model.

use std::fs;

use anyhow::Result;
use serde_json::json;
use steward_testbed::{HARD_CASES, Stack, eventually};

use crate::actions;

#[tokio::test]
async fn the_hard_requests_are_understood() -> Result<()> {
    let stack = Stack::start_for_text("").await?;
    let mut mistakes = Vec::new();
    for (_, home, table) in HARD_CASES {
        let tally = stack.try_hard_cases(home, table).await?;
        mistakes.extend([tally.passed_on, tally.wrong].concat());
    }
    assert!(mistakes.is_empty(), "\n{}", mistakes.join("\n"));
    Ok(())
}

#[tokio::test]
async fn what_is_on_for_a_while_goes_off_again_even_if_another_has_its_name() -> Result<()> {
    let stack = Stack::start_for_text("").await?;
    for (area, request, fan) in [
        ("office", "turn on the fan for two seconds", "fan.office"),
        ("bedroom", "风扇开两秒", "fan.bedroom"),
    ] {
        let turn = stack.ask(&["--area", area, request]).await?;
        assert_eq!(actions(&turn)[..1], [format!("turn_on {fan} done")], "{turn}");
        eventually("the fan to stop", async || stack.state_of(fan).await.is_ok_and(|state| state == "off"))
            .await?;
    }
    Ok(())
}

#[tokio::test]
async fn the_owner_adds_sentences_and_a_language_in_files() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [own, german] = ["own.yaml", "de.yaml"].map(|name| folder.path().join(name));
    let sentences = "\u{feff}words: {kind=light: glim}\r\nintents:\r\n\
        - {sentences: [good night, 晚安], means: turn off the living room light and lock the front door}\r\n\
        - {sentences: ['cosy [at] {number}'], means: 'set the thermostat to {number} degrees'}\r\n\
        - {sentences: ['who is a good {message}'], says: 'You are a good {message}.'}\r\n\
        - {sentences: ['eggs {number}'], calls: HassStartTimer, with: {minutes: '{number}', name: egg}}\r\n";
    fs::write(&own, sentences)?;
    fs::copy(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/de.yaml"), &german)?;
    let stack = Stack::start_for_text(&format!(
        "agent: {{sentences: ['{}', '{}']}}",
        own.display(),
        german.display()
    ))
    .await?;
    let ask = async |request| stack.ask(&[request]).await;
    assert_eq!(
        actions(&ask("Good night, please!").await?),
        ["turn_off light.living_room done", "lock lock.front_door done"]
    );
    assert_eq!(ask("cosy at twenty three").await?["actions"][0]["data"], json!({"temperature": 23}));
    assert_eq!(ask("who is a good dog").await?["reply"], "You are a good dog.");
    assert_eq!(ask("eggs six").await?["calls"][0]["arguments"], json!({"minutes": 6, "name": "egg"}));
    assert_eq!(ask("turn on the kitchen glim").await?["reply"], "The kitchen light is on.");

    assert_eq!(ask("Mach bitte das Licht im Schlafzimmer an").await?["reply"], "Bedroom light ist an.");
    assert_eq!(
        ask("stell das Licht in der Küche auf fünfzig Prozent").await?["actions"][0]["data"],
        json!({"brightness_pct": 50})
    );
    assert!(actions(&ask("mach das Licht im Schlafzimmer nicht aus").await?).is_empty());

    for (mistake, cause) in [
        ("intents:\n- {sentences: [a], meens: b}", "line 2"),
        ("words: {verb=on ordr: an}", "ordr"),
        ("intents: [{sentences: ['(a'], says: b}]", "never closed"),
    ] {
        fs::write(&own, mistake)?;
        stack.run(&["up", "--data", "other"]).await?.refused(cause)?;
    }
    Ok(())
}
