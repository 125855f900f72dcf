//! `POST /chat`.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;
use steward_kit::health::State;
use steward_testbed::{Mosquitto, Outcome, Script, ScriptedModel, Signal, WebService, Workshop};
use tokio::process::Command;

use super::*;

const HTTP: &str = "http: '127.0.0.1:0'";

fn url(stack: &Stack) -> Result<String> {
    Ok(format!("http://{}/chat", stack.config.ivr.http.context("HTTP is off")?))
}

/// The status, and the reply and the action as a Lua pattern picks them out.
async fn post(stack: &Stack, body: impl ToString) -> Result<(u16, String, String)> {
    let response = steward_testbed::http()?.post(url(stack)?).body(body.to_string()).send().await?;
    let (status, answer) = (response.status().as_u16(), response.text().await?);
    ensure!(!answer.contains('\\'), answer);
    let field = |name| Some(answer.split(&format!("\"{name}\":\"")).nth(1)?.split('"').next()?.to_owned());
    Ok((status, field("reply").context("no reply")?, field("action").context("no action")?))
}

async fn say(stack: &Stack, session: &str, text: &str) -> Result<(String, String)> {
    let (_, reply, action) = post(stack, json!({"session_id": session, "text": text})).await?;
    Ok((reply, action))
}

#[tokio::test]
async fn the_shipped_lua_script_carries_any_words_and_survives_a_dead_gateway() -> Result<()> {
    let model = ScriptedModel::start().await?;
    model.respond_with(|_| Script::text("We say \"no\" to C:\\files.\nAsk me more."));
    let stack =
        Stack::start_for_text(&format!("llms: {{{}}}\nivr: {{{HTTP}, token: sesame}}", model.section("m")))
            .await?;
    let run = async |url: &str, words: &[&str]| {
        let mut lua = Command::new("lua5.2");
        lua.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."));
        Outcome::of(
            lua.args([
                "tests/stack/telephone/freeswitch.lua",
                "deploy/freeswitch/steward.lua",
                url,
                "sesame",
            ])
            .args(words),
        )
        .await
    };
    let words =
        ["what's \"50% discount\" at c:\\x & 你好?", "a person, please", "Ring me back.", "yes", "bye"];
    let printed = run(&url(&stack)?, &words).await?;
    let wanted = [
        "say Hello, this is an automated assistant.",
        "say We say no to C: files. Ask me more.",
        "say I'll put you through",
        "bridge",
        "say Sorry, I couldn't put you through. I can take a message.",
        "say I have your number as 5 5 5 0 1 3 4.",
        "say Thank you, I have your message.",
        "say Thank you for calling.",
        "hangup",
    ];
    assert!(
        printed.stdout.lines().count() == wanted.len()
            && printed.stdout.lines().zip(wanted).all(|(line, it)| line.starts_with(it)),
        "{printed:?}"
    );
    assert_eq!(model.last_messages()[1], format!("user: {}", words[0]));
    assert_eq!(record(&stack, "finished").await?["message"]["text"], "Ring me back.");
    assert_eq!(post(&stack, json!({"session_id": "a", "text": "hi"})).await?.0, 401);
    assert!(
        !stack.log().contains("sesame")
            && !std::fs::read_to_string(stack.path("data/stack.json"))?.contains("sesame")
    );

    let dead = run(&format!("http://127.0.0.1:{}/chat", steward_testbed::free_port()?), &[]).await?;
    assert!(dead.stdout.starts_with("say Sorry") && dead.stdout.ends_with("bridge\nhangup\n"), "{dead:?}");
    Ok(())
}

#[tokio::test]
async fn every_failure_is_speakable_and_transfers() -> Result<()> {
    let stack = Stack::start_for_text(&format!("ivr: {{{HTTP}}}")).await?;
    let huge = json!({"session_id": "a", "text": "a".repeat(70_000)}).to_string();
    for (body, wanted) in
        [("content-type", 400), ("content-type", 400), (r#"{"text": "hi"}"#, 400), (&huge, 413)]
    {
        let (status, reply, action) = post(&stack, body).await?;
        assert!(
            (status, &action[..]) == (wanted, "transfer") && reply.starts_with("Sorry"),
            "{status} {reply}"
        );
    }
    assert_eq!(stack.log().matches("put `content-type application/json` before `post`").count(), 1);
    let from_page =
        steward_testbed::http()?.post(url(&stack)?).header("origin", "http://elsewhere.example").body("{}");
    assert_eq!(from_page.send().await?.status(), 401);

    let (_, reply, action) = post(&stack, "{\"session_id\":7,\"text\":\"what time\\\nis it\"}").await?;
    assert!(reply.starts_with("It's") && action == "continue", "{reply}");
    assert_eq!(
        say(&stack, "zh", "请帮我转人工").await?,
        ("正在为您转接人工，请稍候。".into(), "transfer".into())
    );
    assert_eq!(say(&stack, "bye", "好的，再见").await?.1, "hangup");
    for wanted in ["continue", "continue", "transfer"] {
        assert_eq!(say(&stack, "quiet", "").await?.1, wanted);
    }
    stack.signal_service("agent", Signal::STOP)?;
    let outcome = say(&stack, "frozen", "what time is it").await;
    stack.signal_service("agent", Signal::CONT)?;
    assert!(matches!(&outcome?, (reply, action) if reply.starts_with("Sorry") && action == "transfer"));
    std::fs::write(stack.path("open.yaml"), "ivr: {http: '0.0.0.0:0'}")?;
    stack.run(&["up", "--data", "other", "--config", "open.yaml"]).await?.refused("set `ivr.token`")
}

#[tokio::test]
async fn a_caller_has_nothing_of_the_home_unless_it_is_granted() -> Result<()> {
    let (model, folder) = (ScriptedModel::start().await?, tempfile::tempdir()?);
    let answers = folder.path().join("shop.json");
    std::fs::write(&answers, json!([{"question": "Do you deliver?", "answer": "On Fridays."}, {"question": "Sales", "answer": "{transfer}"}]).to_string())?;
    let yaml = |tools| {
        format!(
            "llms: {{{}}}\nivr: {{{HTTP}}}\nsites: {{call: {{answers: '{}', {tools}}}}}",
            model.section("m"),
            answers.display()
        )
    };
    let stack = Stack::start_for_text(&yaml("")).await?;
    assert_eq!(stack.call_tool("remember", json!({"fact": "The key is under the mat."})).await?.outcome, 1);
    [
        Script::calls(&[("HassTurnOn", r#"{"name": "kitchen light"}"#)]),
        Script::text("I can't help with that."),
    ]
    .into_iter()
    .for_each(|it| model.push(it));
    assert_eq!(say(&stack, "a", "turn on the kitchen light").await?.0, "I can't help with that.");
    assert_eq!(stack.state_of("light.kitchen").await?, "off");
    let first = model.requests()[0].to_string();
    assert!(
        first.contains("transfer_to_person")
            && ["HassTurnOn", "mat.", "Desk Lamp", "remember"].iter().all(|it| !first.contains(it)),
        "{first}"
    );

    assert_eq!(say(&stack, "a", "do you deliver").await?.0, "On Fridays.");
    assert_eq!(say(&stack, "b", "sales").await?.1, "transfer");
    model.push(Script::calls(&[("end_call", "{}")]));
    assert_eq!(
        say(&stack, "a", "I shall leave you in peace").await?,
        ("Thank you for calling. Goodbye.".into(), "hangup".into())
    );
    model.push(Script::text("No idea."));
    assert_eq!(stack.ask(&["do you deliver"]).await?["reply"], "No idea.");
    assert!(!model.requests().pop().unwrap().to_string().contains("transfer_to_person"));
    model.push(Script::status(401));
    assert_eq!(say(&stack, "c", "tell me a story").await?.1, "transfer");

    let granted = Stack::start_for_text(&yaml("tools: home")).await?;
    assert_eq!(say(&granted, "a", "turn on the kitchen light").await?.0, "The kitchen light is on.");
    Ok(())
}

#[tokio::test]
async fn keys_reach_the_model_and_the_tool_but_no_record() -> Result<()> {
    let model = ScriptedModel::start().await?;
    let stack = Stack::start_for_text(&format!(
        "llms: {{{}}}\nivr: {{{HTTP}}}\nsites: {{call: {{tools: all}}}}",
        model.section("m")
    ))
    .await?;
    let workshop = Workshop::start(&stack).await?;
    [Script::calls(&[("feed", r#"{"note": "918273"}"#)]), Script::text("Your code was 918 273.")]
        .into_iter()
        .for_each(|it| model.push(it));
    let (_, reply, _) = post(&stack, json!({"session_id": "a", "event": "keys", "text": "918273#"})).await?;
    assert_eq!((&reply[..], workshop.calls()), ("Your code was 918 273.", vec!["feed 918273".into()]));
    assert!(model.last_messages()[1].contains("918273#"));
    post(&stack, json!({"session_id": "a", "event": "end"})).await?;
    assert_eq!(said_by(&record(&stack, "caller_left").await?, "caller"), ["[keys: ******#]"]);
    let stored = Command::new("grep")
        .args(["-rlE", "918 ?273"])
        .arg(stack.path("data/jetstream"))
        .arg(stack.path("up.log"))
        .output()
        .await?;
    assert_eq!(String::from_utf8(stored.stdout)?, "");
    Ok(())
}

#[tokio::test]
async fn when_closed_a_message_reaches_the_webhook_through_its_outage_and_a_crash() -> Result<()> {
    static IS_UP: AtomicBool = AtomicBool::new(false);
    let webhook =
        WebService::start(|_| (if IS_UP.load(Ordering::Relaxed) { 200 } else { 503 }, json!({}))).await?;
    let broker = Mosquitto::start().await?;
    let mqtt = broker.client("steward/#").await?;
    let ivr = format!(
        "ivr: {{{HTTP}, hours: {{daily: closed}}, webhook: '{}/secret-hook', texts: {{zh: {{closed: 下班了。}}}}}}",
        webhook.url
    );
    let stack = Stack::start_for_text(&format!("{ivr}\n{}", broker.section(""))).await?;
    mqtt.take("steward/status").await?;
    for (words, wanted) in [
        ("我要人工", "下班了。"),
        ("热水器坏了", "请说出"),
        ("幺三八 零零一二", "您的号码是1 3 8 0 0 1 2"),
        ("对的", "谢谢"),
        ("没有了", "感谢"),
    ] {
        let (reply, _) = say(&stack, "a", words).await?;
        assert!(reply.starts_with(wanted), "{words}: {reply}");
    }
    let published: Value = serde_json::from_str(&mqtt.take("steward/calls").await?)?;
    assert_eq!((&published["outcome"], said_by(&published, "caller").len()), (&json!("finished"), 5));
    eventually("the first try", async || stack.log().contains("did not take a message")).await?;
    stack.signal_service("ivr-bridge", Signal::KILL)?;
    IS_UP.store(true, Ordering::Relaxed);
    stack.until("ivr-bridge", State::Ready).await?;
    eventually("the delivery", async || {
        record(&stack, "finished").await.is_ok_and(|it| it["message"]["delivered"] == true)
    })
    .await?;
    let message = webhook.take_requests().pop().unwrap().body["message"].clone();
    assert_eq!([&message["text"], &message["number"]], ["热水器坏了", "1380012"]);
    assert!(!stack.log().contains("secret-hook"));
    Ok(())
}
