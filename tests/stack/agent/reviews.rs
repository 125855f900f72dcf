//! Calls that wait for a person.

use steward_testbed::eventually;

use super::*;

async fn waiting(setup: &Setup) -> Result<Vec<String>> {
    let listed = setup.run(&["approvals", "list"]).await?;
    Ok(listed.as_array().into_iter().flatten().filter_map(|it| Some(it["id"].as_str()?.to_owned())).collect())
}

#[tokio::test]
async fn of_two_that_wait_through_a_crash_only_the_approved_one_runs_and_only_once() -> Result<()> {
    let mut setup = Setup::start("").await?;
    let both = Script::calls(&[("order", r#"{"note": "pizza"}"#), ("order", r#"{"note": "piano"}"#)]);
    let asked = setup.say("t", "get us a pizza and a piano", [both]).await?;
    assert_eq!(actions(&asked), ["call tool.order awaiting_approval"; 2]);
    assert_eq!(asked["reply"], "Do you want me to run order, with note pizza?");

    setup.restart().await?;
    setup.model.respond_with(|_| text("Anything else?"));
    let [pizza, piano] = &waiting(&setup).await?[..] else { panic!("two should wait") };
    assert!(actions(&setup.run(&["approvals", "reject", piano, "--reason", "no room"]).await?).is_empty());
    let approve = ["approvals", "approve", pizza];
    let (first, second) = tokio::try_join!(setup.stack.run(&approve), setup.stack.run(&approve))?;
    assert!(first.succeeded || second.succeeded);
    for id in [pizza, piano] {
        setup.stack.run(&["approvals", "approve", id]).await?.refused("decided already")?;
    }
    assert_eq!(setup.workshop.calls(), ["order pizza"]);
    assert!(waiting(&setup).await?.is_empty());
    Ok(())
}

#[tokio::test]
async fn a_yes_or_no_in_the_thread_decides_and_the_owner_may_edit() -> Result<()> {
    let mut setup = Setup::start("agent: {ask_first: [HassTurnOn]}").await?;
    setup.model.respond_with(|_| text("Anything else?"));
    setup.say("t", "get us a pizza", [noted("order", "pizza")]).await?;
    setup.restart().await?;
    setup.say("other", "yes", []).await?;
    assert!(setup.workshop.calls().is_empty());
    assert_eq!(actions(&setup.say("t", "yes", []).await?), ["call tool.order done"]);
    setup.say("t", "订一份饺子", [noted("order", "饺子")]).await?;
    assert!(actions(&setup.say("t", "不要", []).await?).is_empty());

    setup.say("t", "get us a piano", [noted("order", "piano")]).await?;
    setup.stack.run(&["approvals", "approve", "--set", "note="]).await?.refused("`note` is missing")?;
    setup.run(&["approvals", "approve", "--set", "note=kazoo"]).await?;
    assert_eq!(setup.workshop.calls(), ["order pizza", "order kazoo"]);

    let unlock = call("HassTurnOff", json!({"name": "Front Door"}));
    let asked = setup.say("t", "my friend is outside", [unlock]).await?;
    assert_eq!(actions(&asked), ["unlock lock.front_door awaiting_approval"]);
    assert_eq!(
        actions(&setup.say("t", "turn on the desk lamp", []).await?),
        ["turn_on light.desk_lamp awaiting_approval"]
    );
    assert_eq!(actions(&setup.say("t", "yes", []).await?), ["turn_on light.desk_lamp done"]);
    assert_eq!(setup.stack.state_of("lock.front_door").await?, "locked");
    Ok(())
}

#[tokio::test]
async fn a_models_question_is_answered_by_the_owner_or_aloud() -> Result<()> {
    let mut setup = Setup::start("").await?;
    let ask = || call("ask_human", json!({"question": "What is the gate code?"}));
    assert_eq!(setup.say("t", "help the courier", [ask()]).await?["reply"], "What is the gate code?");
    setup.restart().await?;
    setup.stack.run(&["approvals", "approve"]).await?.refused("approvals answer")?;
    setup.model.push(text("The code is 42."));
    let id = waiting(&setup).await?.remove(0);
    assert_eq!(setup.run(&["approvals", "answer", &id, "forty-two"]).await?["reply"], "The code is 42.");
    assert!(setup.model_saw("tool: The person answered: forty-two"));

    setup.say("u", "help the courier", [ask()]).await?;
    setup.say("u", "seven seven one", [text("Thank you.")]).await?;
    assert!(
        setup.model_saw("tool: The person answered: seven seven one") && waiting(&setup).await?.is_empty()
    );
    Ok(())
}

#[tokio::test]
async fn what_nobody_decides_expires() -> Result<()> {
    let setup = Setup::start("agent: {review_minutes: 0.02}").await?;
    let asked = setup.say("t", "get us a pizza", [noted("order", "pizza")]).await?;
    eventually("it to expire", async || waiting(&setup).await.is_ok_and(|ids| ids.is_empty())).await?;
    setup
        .stack
        .run(&["approvals", "approve", asked["reviews"][0].as_str().unwrap()])
        .await?
        .refused("expired")?;
    setup.say("t", "yes", [text("That has lapsed.")]).await?;
    assert!(setup.workshop.calls().is_empty());
    Ok(())
}
