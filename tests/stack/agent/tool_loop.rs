//! Model, tools, model.

use std::sync::Arc;

use steward_proto::{subjects, v1::checkpoint::Step};
use steward_testbed::{HomeAssistant, within};
use tokio::sync::Notify;

use super::*;

#[tokio::test]
async fn a_model_reads_and_changes_a_real_home() -> Result<()> {
    let home = HomeAssistant::start()?;
    let setup = Setup::start(&home.section(&home.token)).await?;
    for (tool, arguments, entity_id, pointer, value) in [
        ("HassTurnOn", json!({"name": "Bed Light"}), "light.bed_light", "/state", json!("on")),
        (
            "HassLightSet",
            json!({"name": "床头灯", "brightness": 20}),
            "light.bed_light",
            "/attributes/brightness",
            json!(51),
        ),
        (
            "HassLightSet",
            json!({"name": "Bed Light", "color": "red"}),
            "light.bed_light",
            "/attributes/rgb_color",
            json!([255, 0, 0]),
        ),
        (
            "HassTurnOff",
            json!({"area": "Kitchen", "domain": "light"}),
            "light.kitchen_lights",
            "/state",
            json!("off"),
        ),
        (
            "HassClimateSetTemperature",
            json!({"name": "Hvac", "temperature": 24}),
            "climate.hvac",
            "/attributes/temperature",
            json!(24.0),
        ),
        (
            "HassFanSetSpeed",
            json!({"name": "Living Room Fan", "percentage": 100}),
            "fan.living_room_fan",
            "/attributes/percentage",
            json!(100),
        ),
    ] {
        let turn = setup.say("home", "surprise me", [call(tool, arguments), text("Enjoy.")]).await?;
        assert_eq!(
            (&turn["route"], &turn["actions"][0]["outcome"]),
            (&json!("model"), &json!("done")),
            "{turn}"
        );
        assert_eq!(home.entity(entity_id).await?.pointer(pointer), Some(&value), "{turn}");
    }
    let look = call("HassGetState", json!({"name": "bed light"}));
    let turn = setup.say("home", "how bright did that end up", [look, text("It is at 20%.")]).await?;
    assert_eq!((&turn["read"], &turn["reply"]), (&json!(["light.bed_light"]), &json!("It is at 20%.")));
    assert!(setup.model_saw("brightness 20%") && setup.model_saw("Bed Light/床头灯"));
    Ok(())
}

#[tokio::test]
async fn the_user_is_told_only_what_happened() -> Result<()> {
    let setup = Setup::start("").await?;
    let wish = "I'd love it if the kitchen light could come on, get that done";
    let idle = setup.say("a", wish, [text("Done! I've turned on the kitchen light.")]).await?;
    assert_eq!(idle["reply"], "I couldn't do that, so nothing has changed.");
    let idle = setup.say("b", "麻烦你想办法把厨房灯给我打开呗", [text("好的，厨房灯已经打开了。")]).await?;
    assert!(!idle["reply"].as_str().unwrap().contains("打开了"), "{idle}");

    let failed = setup.say("c", "feed the cat", [noted("jam", "cat"), text("I've fed the cat.")]).await?;
    assert_eq!(
        (actions(&failed), &failed["reply"]),
        (vec!["call tool.jam failed".into()], &json!("Sorry, jam failed."))
    );

    let on = || call("HassTurnOn", json!({"name": "kitchen light"}));
    let done = setup.say("d", wish, [on(), text("I've turned on the kitchen light.")]).await?;
    assert_eq!(done["reply"], "I've turned on the kitchen light.");
    let boast =
        setup.say("e", wish, [on(), text("I've turned on the kitchen light and the desk lamp.")]).await?;
    assert_eq!(boast["reply"], "The kitchen light is on. I did nothing else.");

    let thinking = text("<think>They want a fact.</think>Honey keeps for ever.");
    assert_eq!(setup.say("f", "tell me a fact", [thinking]).await?["reply"], "Honey keeps for ever.");
    Ok(())
}

#[tokio::test]
async fn bad_calls_go_back_to_the_model_and_the_rounds_end_honestly() -> Result<()> {
    let setup = Setup::start("agent: {max_rounds: 3}").await?;
    let bad = Script::calls(&[("teleport", "{}"), ("feed", "{\"note\": "), ("feed", "{}"), ("feed", "[1]")]);
    let turn = setup.say("a", "feed the cat", [bad, noted("feed", "cat"), text("I've fed the cat.")]).await?;
    assert_eq!(turn["reply"], "I've fed the cat.");
    for error in ["unknown tool \"teleport\"", "not valid JSON", "`note` is missing", "must be a JSON object"]
    {
        assert!(setup.model_saw(error), "{error}: {:?}", setup.model.last_messages());
    }
    assert_eq!(setup.workshop.calls(), ["feed cat"]);

    let before = setup.model.requests().len();
    setup.model.respond_with(|_| noted("feed", "dog"));
    let turn = setup.say("b", "feed the dog", []).await?;
    assert_eq!(setup.model.requests().len() - before, 4);
    assert!(turn["reply"].as_str().unwrap().starts_with("I ran feed. Sorry"), "{turn}");
    assert_eq!(setup.workshop.calls(), ["feed cat", "feed dog"]);
    Ok(())
}

#[tokio::test]
async fn calls_run_side_by_side_and_the_first_sentence_does_not_wait_for_the_rest() -> Result<()> {
    let setup = Setup::start("").await?;
    let mut replies = setup.stack.bus.follow(subjects::reply()).await?;
    let rest = Arc::new(Notify::new());
    let both = Script::calls(&[("slow_read", r#"{"note": "a"}"#), ("slow_feed", r#"{"note": "b"}"#)]);
    let answer =
        text("The meter reads five. Also").then(Script::wait_for(rest.clone())).then(text(" it is warm."));
    let listen = async {
        setup.workshop.until_calls(2).await?;
        let filler = within("the filler", replies.next()).await?.message;
        assert_eq!((&filler.text[..], filler.filler), ("One moment.", true));
        setup.workshop.release();
        assert_eq!(
            within("the first sentence", replies.next()).await?.message.text.trim(),
            "The meter reads five."
        );
        rest.notify_one();
        anyhow::Ok(())
    };
    let (turn, ()) = tokio::try_join!(setup.say("a", "what does the meter say", [both, answer]), listen)?;
    assert_eq!(turn["reply"], "The meter reads five. Also it is warm.");
    Ok(())
}

#[tokio::test]
async fn an_interrupted_call_gets_exactly_one_result() -> Result<()> {
    let setup = Setup::start("").await?;
    let both = Script::calls(&[("slow_read", r#"{"note": "a"}"#), ("slow_feed", r#"{"note": "b"}"#)]);
    let interrupt = async {
        setup.workshop.until_calls(2).await?;
        setup.say("t", "forget that, tell me a fact", [text("Honey keeps for ever.")]).await
    };
    let (first, second) = tokio::try_join!(setup.say("t", "feed the cat", [both]), interrupt)?;
    assert_eq!(
        (&first["end"], actions(&first)),
        (&json!("interrupted"), vec!["call tool.slow_feed unknown".into()])
    );
    assert_eq!(second["reply"], "Honey keeps for ever.");

    setup.workshop.release();
    setup.say("t", "and another", [text("So does salt.")]).await?;
    let is_result = |step: &Option<Step>| matches!(step, Some(Step::Result(_)));
    assert_eq!(setup.stack.checkpoints("t").await?.iter().filter(|it| is_result(&it.step)).count(), 2);
    Ok(())
}

#[tokio::test]
async fn two_hundred_turns_and_a_huge_result_fit_a_small_model() -> Result<()> {
    let setup = Setup::start_with("agent: {tools: workshop}", "context_tokens: 2000").await?;
    setup.model.call_then_say("read_meter", "It reads as you say.");
    for number in 0..200 {
        if number == 150 {
            setup.model.push(noted("dump", "all"));
        }
        let request = format!("read meter number {number}");
        assert_eq!(setup.stack.turn("long", &request).await?.reply, "It reads as you say.");
        let messages = setup.model.last_messages();
        assert!(
            messages[0].starts_with("system: You are Steward")
                && messages.contains(&format!("user: {request}"))
        );
        assert!(
            number < 2 || (150..153).contains(&number) || setup.model_saw(&format!("number {}", number - 2))
        );
    }
    // No tokenizer makes fewer than one token of four bytes of this.
    assert!(setup.model.requests().iter().all(|request| request.to_string().len() < 4 * 2_000));
    Ok(())
}

#[tokio::test]
async fn a_site_may_use_only_its_own_tools_whatever_the_model_calls() -> Result<()> {
    let setup = Setup::start("sites: {porch: {tools: [workshop, -feed]}}").await?;
    let porch = || steward_proto::SiteId::named("porch");
    let both = Script::calls(&[("feed", r#"{"note": "cat"}"#), ("HassTurnOn", r#"{"name": "desk lamp"}"#)]);
    [both, text("That is not possible here.")].into_iter().for_each(|script| setup.model.push(script));
    assert!(setup.stack.turn_at(porch()?, "a", "surprise me").await?.actions.is_empty());
    assert!(!setup.model.requests()[0].to_string().contains("Desk Lamp"));
    let local = setup.stack.turn_at(porch()?, "a", "turn on the desk lamp").await?;
    assert_eq!(local.reply, "Sorry, I'm not allowed to do that from here.");
    assert_eq!(
        (setup.workshop.calls().len(), setup.stack.state_of("light.desk_lamp").await?),
        (0, json!("off"))
    );
    Ok(())
}
