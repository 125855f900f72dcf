//! Choosing a model, and doing without one.

use std::fs;

use steward_proto::SiteId;
use steward_testbed::{LlamaServer, free_port};

use super::*;

#[tokio::test]
async fn it_retries_then_falls_back_then_apologises_and_the_home_works_throughout() -> Result<()> {
    let (first, second) = (ScriptedModel::start().await?, ScriptedModel::start().await?);
    let dead = format!("dead: {{base_url: 'http://127.0.0.1:{}/v1', model: x}}", free_port()?);
    let key = "sk-never-to-be-shown";
    let stack = Stack::start_for_text(&format!(
        "llms: {{{}, {}, {dead}}}\nagent: {{llm: [first, dead, second]}}\nsites: {{study: {{llm: second}}}}",
        first.section_with("first", &format!("api_key: {key}")),
        second.section("second"),
    ))
    .await?;
    [Script::status(429), Script::status(503), text("First.")]
        .into_iter()
        .for_each(|script| first.push(script));
    assert_eq!(stack.turn("t", "who are you").await?.reply, "First.");
    second.push(text("Second."));
    assert_eq!(stack.turn_at(SiteId::named("study")?, "s", "who are you").await?.reply, "Second.");
    assert_eq!(first.requests().len(), 3);

    first.respond_with(move |_| {
        Script::status(401).then(Script::raw(format!(r#"{{"error": "bad key {key}"}}"#)))
    });
    second.push(text("Second."));
    let fallen_back = stack.turn("t", "who are you").await?;
    assert_eq!((&fallen_back.reply[..], fallen_back.troubles.len()), ("Second.", 2));

    second.push(text("It began well. And").then(Script::break_off()));
    assert_eq!(
        stack.turn("t", "tell me more").await?.reply,
        "It began well. Sorry, my language model broke off there."
    );
    second.respond_with(|_| Script::status(500));
    assert_eq!(
        stack.turn("t", "who are you").await?.reply,
        "Sorry, I can't reach my language model right now."
    );
    assert!(stack.turn("t", "你是谁").await?.reply.starts_with("抱歉"));
    assert_eq!(stack.turn("t", "turn on the desk lamp").await?.reply, "The desk lamp is on.");

    let stored = format!("{:?}", stack.checkpoints("t").await?);
    for place in [stack.log(), stored, fs::read_to_string(stack.path("data/stack.json"))?] {
        assert!(!place.contains(key), "{place}");
    }
    Ok(())
}

#[tokio::test]
async fn a_real_llama_cpp_server_answers_and_is_shown_the_thread() -> Result<()> {
    let server = LlamaServer::start().await?;
    let yaml = format!("llms: {{{}}}\nagent: {{tools: [], turn_s: 90}}", server.section("local"));
    let stack = Stack::start_for_text(&yaml).await?;
    let first = stack.ask(&["--thread", "t", "What is the capital of France?"]).await?;
    assert!(first["route"] == "model" && first["reply"].as_str().unwrap().contains("Paris"), "{first}");
    let second = stack.ask(&["--thread", "t", "And of Italy?"]).await?;
    assert!(second["reply"].as_str().unwrap().contains("Rome"), "{second}");
    Ok(())
}

#[tokio::test]
async fn a_picture_goes_to_a_model_that_sees_and_into_no_checkpoint() -> Result<()> {
    let photograph =
        dirs::cache_dir().context("no cache folder")?.join("steward-tests/photographs/coffee.png");
    let path = photograph.display();
    let gpio =
        format!("gpio: {{camera: true, camera_file: '{path}', screen: true, screen_command: 'cat {path}'}}");
    let setup = Setup::start_with(&gpio, "vision: true").await?;
    for request in ["what do you see?", "what's on my screen?", "你看到了什么"] {
        assert_eq!(setup.say("t", request, [text("A cup of coffee.")]).await?["reply"], "A cup of coffee.");
        let sent = setup.model.requests().pop().unwrap_or_default().to_string();
        assert_eq!(sent.matches("data:image/jpeg;base64,").count(), 1, "{request}");
    }
    assert!(format!("{:?}", setup.stack.checkpoints("t").await?).len() < 20_000);

    let blind = Setup::start("").await?;
    let refusal = blind.say("t", "what do you see?", []).await?;
    assert_eq!(refusal["reply"], "I can't see anything, because the camera is turned off.");
    Ok(())
}
