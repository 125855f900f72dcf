//! The examples, which know only `proto/` and NATS.

use anyhow::{Result, ensure};
use steward_kit::health::State;
use steward_testbed::{Outcome, Peer, Script, ScriptedModel, Signal, Stack, eventually, python, repository};

async fn example(stack: &Stack, name: &str) -> Result<Peer> {
    let files = std::fs::read_dir(repository("proto/steward/v1"))?
        .flatten()
        .map(|file| format!("steward/v1/{}", file.file_name().display()));
    let mut protoc = python();
    protoc
        .args(["-m", "grpc_tools.protoc", "-I", ".", "--python_out"])
        .arg(stack.path(""))
        .args(files)
        .current_dir(repository("proto"));
    let compiled = Outcome::of(&mut protoc).await?;
    ensure!(compiled.succeeded, compiled.stderr);
    let nats = &stack.config.nats;
    let credentials = format!("//{}:{}@", nats.user, nats.password.as_ref().map_or("", |it| it.reveal()));
    let url = nats.url.clone().unwrap_or_default().replace("//", &credentials);
    let mut peer = Peer::start(
        python()
            .arg(repository("examples").join(name))
            .env("PYTHONPATH", stack.path(""))
            .env("NATS_URL", url),
    )?;
    ensure!(peer.line().await? == "ready");
    Ok(peer)
}

#[tokio::test]
async fn a_python_program_adds_a_tool_and_another_replaces_the_agent() -> Result<()> {
    let model = ScriptedModel::start().await?;
    let stack = Stack::start_for_text(&format!("llms: {{{}}}", model.section("m"))).await?;
    let _dice = example(&stack, "dice.py").await?;
    stack.tool("roll_die").await?;
    [Script::calls(&[("roll_die", r#"{"sides": 1}"#)]), Script::text("One.")]
        .into_iter()
        .for_each(|it| model.push(it));
    stack.ask(&["roll a die"]).await?;
    assert_eq!(model.last_messages().pop().unwrap(), "tool: 1");

    // Without its prompt the agent cannot start again.
    let mut config = stack.config.clone();
    config.agent.prompt = Some("missing".into());
    std::fs::write(stack.path("data/stack.json"), serde_json::to_string(&config)?)?;
    stack.until("agent", State::Ready).await?;
    stack.signal_service("agent", Signal::KILL)?;
    eventually("the agent to be gone", async || stack.ask(&["hello"]).await.is_err()).await?;
    let _shout = example(&stack, "shout.py").await?;
    assert_eq!(stack.ask(&["hello"]).await?["reply"], "HELLO!");
    Ok(())
}
