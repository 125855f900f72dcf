//! The command line, against a simulated home.

use std::fs;

use anyhow::Result;
use serde_json::json;
use steward_testbed::{Outcome, Stack};

use crate::actions;

#[tokio::test]
async fn a_turn_is_printed_whole_and_labelled_as_simulated() -> Result<()> {
    let stack = Stack::start("").await?;
    let mut turn = stack.ask(&["--thread", "first", "set the kitchen light to 40%"]).await?;
    assert!(turn["timings_ms"].take()["agent"].is_u64());
    let expected = json!({
        "thread": "first", "transcript": "set the kitchen light to 40%", "reply": "The kitchen light is at 40%.",
        "route": "home", "read": [], "calls": [{"name": "HassLightSet", "arguments": {"name": "kitchen light", "brightness": 40}}],
        "actions": [{"entity_id": "light.kitchen", "service": "turn_on", "data": {"brightness_pct": 40}, "outcome": "done"}],
        "timings_ms": null, "end": "finished", "simulated": true, "reviews": [], "troubles": [], "asks": false,
    });
    assert_eq!(turn, expected);

    let question = stack.ask(&["--area", "卧室", "现在多少度"]).await?;
    assert_eq!(
        (&question["reply"], &question["read"]),
        (&json!("现在19.5度。"), &json!(["sensor.bedroom_temperature"]))
    );
    assert_eq!(stack.ask(&["what time is it"]).await?["route"], "builtin");
    assert_eq!(stack.ask(&["write me a sonnet"]).await?["route"], "none");
    assert!(stack.run(&["ask", "is the desk lamp on"]).await?.stderr.contains("simulated"));
    assert!(stack.run(&["home", "list"]).await?.stdout.contains("simulated"));
    stack.run(&["ask", "--area", "attic", "turn on the light"]).await?.refused("no area \"attic\"")?;
    stack.run(&["ask", &"x".repeat(20_000)]).await?.refused("longer than the limit")?;
    stack
        .run(&["ask", "turn on the floor lamp", "--out", "no/such/folder.wav"])
        .await?
        .refused("cannot write")?;
    assert_eq!(stack.state_of("light.floor_lamp").await?, "off");
    Ok(())
}

#[tokio::test]
async fn a_chat_is_one_thread() -> Result<()> {
    let stack = Stack::start("").await?;
    fs::write(stack.path("typed"), "打开风扇\r\n\r\n书房的\r\nis the office fan on")?;
    let chat = Outcome::of(stack.command(&["chat"]).stdin(fs::File::open(stack.path("typed"))?)).await?;
    assert_eq!(chat.stdout, "卧室的风扇还是书房的风扇？\n风扇已打开。\nYes, the fan in the office is on.\n");
    Ok(())
}

#[tokio::test]
async fn a_yes_unlocks_once_and_only_in_its_own_thread() -> Result<()> {
    let stack = Stack::start("").await?;
    let say = async |thread, text| anyhow::Ok(actions(&stack.ask(&["--thread", thread, text]).await?));
    assert_eq!(say("door", "unlock the front door").await?, ["unlock lock.front_door awaiting_approval"]);
    assert!(say("other", "yes").await?.is_empty());
    assert_eq!(stack.state_of("lock.front_door").await?, "locked");
    assert_eq!(say("door", "yes").await?, ["unlock lock.front_door done"]);
    assert!(say("door", "yes").await?.is_empty());
    Ok(())
}

#[tokio::test]
async fn a_loaded_home_is_used_at_once_and_a_bad_one_changes_nothing() -> Result<()> {
    let stack = Stack::start("").await?;
    let socket = |index| json!({"entity_id": format!("switch.s{index}"), "name": format!("Socket {index}"), "state": "off"});
    let porch = json!({"entity_id": "light.porch", "name": "Porch {name} Light", "state": "unavailable"});
    stack.load_home(&json!({"entities": Vec::from_iter((0..20_000).map(socket).chain([porch]))})).await?;
    assert_eq!(actions(&stack.ask(&["turn on socket 19999"]).await?), ["turn_on switch.s19999 done"]);
    let refused = stack.ask(&["turn on the porch name light"]).await?;
    assert_eq!(actions(&refused), ["turn_on light.porch failed"]);
    assert_eq!(refused["reply"], "The porch {name} light is unavailable.");

    fs::write(stack.path("bad.json"), "{\"entities\": [\n{\"entity_id\": 5}]}")?;
    stack.run(&["home", "load", "bad.json"]).await?.refused("line 2")?;
    stack.run(&["up", "--data", "other", "--home", "bad.json"]).await?.refused("line 2")?;
    assert_eq!(stack.state_of("switch.s19999").await?, "on");
    Ok(())
}
