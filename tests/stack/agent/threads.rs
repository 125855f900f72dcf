//! Threads: what they remember, their values, and forks.

use std::fs;

use futures_util::future::try_join_all;
use steward_proto::v1::checkpoint::Step;

use super::*;

#[tokio::test]
async fn a_thread_and_the_facts_outlive_a_crash_and_another_thread_knows_only_the_facts() -> Result<()> {
    let mut setup = Setup::start("").await?;
    setup.model.push(text("Hello, Will."));
    let thread = setup.stack.ask(&["My name is Will"]).await?["thread"].as_str().unwrap().to_owned();
    assert!(ulid::Ulid::from_string(&thread).is_ok(), "{thread}");
    let fact = || json!({"fact": "The bins go out on Monday"});
    setup.say("bins", "remember when the bins go out", [call("remember", fact()), text("Noted.")]).await?;

    setup.restart().await?;
    setup.say(&thread, "Remember my name?", [text("You are Will.")]).await?;
    assert_eq!(
        setup.model.last_messages()[1..],
        ["user: My name is Will", "assistant: Hello, Will.", "user: Remember my name?"]
    );
    setup.say("other", "Remember my name?", [text("No.")]).await?;
    assert!(!setup.model_saw("Will") && setup.model_saw("bins go out on Monday"));
    setup.say("bins", "forget the bins", [call("forget", fact()), text("Forgotten.")]).await?;
    setup.say("third", "when do the bins go out", [text("No idea.")]).await?;
    assert!(!setup.model_saw("bins go out on Monday"));

    assert_eq!(setup.run(&["threads", "list"]).await?.as_array().unwrap().len(), 4);
    assert!(setup.stack.run(&["threads", "show", &thread]).await?.stdout.contains("You are Will."));
    assert!(setup.stack.run(&["threads", "delete", &thread]).await?.succeeded);
    setup.stack.run(&["threads", "show", &thread]).await?.refused("no such thread")?;
    assert_eq!(setup.stack.run(&["threads", "export"]).await?.json()?.len(), 3);
    setup.say(&thread, "Remember my name?", [text("No.")]).await?;
    assert!(!setup.model_saw("Will"));
    Ok(())
}

#[tokio::test]
async fn the_owner_and_tools_set_values_that_the_owners_prompt_reads() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let template = folder.path().join("prompt.jinja");
    fs::write(
        &template,
        "\u{feff}Guest: {{ state.guest }}\r\nMood: {{ state.mood }}, {{ location.time_zone }}",
    )?;
    let yaml = format!("agent: {{prompt: '{}'}}\nlocation: {{time_zone: Asia/Shanghai}}", template.display());
    let setup = Setup::start(&yaml).await?;
    assert!(setup.stack.run(&["threads", "set", "t", "guest=Ann {{ 7 }}"]).await?.succeeded);
    let set = call("set_thread_value", json!({"name": "mood", "value": "merry"}));
    setup.say("t", "I feel merry", [set, text("Good.")]).await?;
    setup.say("t", "how do I feel", [text("Merry.")]).await?;
    assert_eq!(setup.model.last_messages()[0], "system: Guest: Ann {{ 7 }}\nMood: merry, Asia/Shanghai");

    fs::write(&template, "Hello\n{{ no_such_function() }}")?;
    setup.stack.run(&["up", "--data", "other"]).await?.refused("line 2")
}

#[tokio::test]
async fn a_fork_from_any_checkpoint_leaves_the_original_and_repeats_no_action() -> Result<()> {
    let setup = Setup::start("").await?;
    setup.model.call_then_say("feed", "Enjoy.");
    setup.say("t", "feed the cat", []).await?;
    setup.say("t", "turn on the desk lamp", []).await?;
    setup.say("elsewhere", "turn off the desk lamp", []).await?;
    let original = setup.stack.checkpoints("t").await?;
    for checkpoint in &original {
        let fork = setup.run(&["threads", "fork", "t", "--at", &checkpoint.number.to_string()]).await?;
        assert!(actions(&fork).is_empty() && fork["thread"] != "t", "{fork}");
    }
    assert_eq!(setup.workshop.calls(), ["feed feed the cat"]);
    assert_eq!(setup.stack.state_of("light.desk_lamp").await?, "off");

    let changed =
        ["threads", "fork", "t", "--at", "1", "--as", "dog", "--text", "feed the dog", "--set", "pet=Rex"];
    assert_eq!(actions(&setup.run(&changed).await?), ["call tool.feed done"]);
    assert!(setup.model_saw("pet = \"Rex\"") && !setup.model_saw("feed the cat"));
    setup.stack.run(&changed).await?.refused("already")?;
    setup.stack.run(&["threads", "fork", "t", "--at", "99"]).await?.refused("no checkpoint")?;
    assert_eq!(setup.stack.checkpoints("t").await?, original);
    Ok(())
}

#[tokio::test]
async fn two_replicas_share_two_hundred_threads_with_no_mixing() -> Result<()> {
    const TURNS: usize = 4;
    let setup = Setup::start("").await?;
    let _second = setup.stack.add_agent(&[("STEWARD_LOCATION__NAME", "Elsewhere")]).await?;
    setup.model.call_then_say("feed", "Enjoy.");
    let converse = async |thread: usize| {
        for turn in 0..TURNS {
            let record = setup.stack.turn(&format!("t{thread}"), &format!("{thread}/{turn}")).await?;
            assert_eq!((&record.reply[..], record.actions.len()), ("Enjoy.", 1), "{record:?}");
        }
        let steps =
            setup.stack.checkpoints(&format!("t{thread}")).await?.into_iter().filter_map(|it| it.step);
        let results =
            steps.filter_map(|step| if let Step::Result(it) = step { Some(it.content) } else { None });
        assert!(results.eq((0..TURNS).map(|turn| format!("{thread}/{turn}"))));
        anyhow::Ok(())
    };
    try_join_all((0..200).map(converse)).await?;

    assert_eq!(setup.workshop.calls().len(), 200 * TURNS);
    for request in setup.model.requests() {
        let asked = request["messages"].as_array().unwrap().iter().filter(|it| it["role"] == "user");
        let asked = Vec::from_iter(asked.map(|it| it["content"].as_str().unwrap().split_once('/').unwrap()));
        assert!(
            asked.iter().enumerate().all(|(turn, it)| *it == (asked[0].0, &turn.to_string()[..])),
            "{asked:?}"
        );
    }
    let by_second = setup.model.requests().iter().filter(|it| it.to_string().contains("Elsewhere")).count();
    assert!((400..1_200).contains(&by_second), "the second replica made {by_second} of 1,600 requests");
    Ok(())
}
