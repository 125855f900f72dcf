//! The recipes of docs/recipes.md as they are written, with only the addresses pointed at stand-ins.

use std::{fs, process::Stdio};

use anyhow::{Context, Result};
use steward_testbed::{
    Board, Peer, Script, ScriptedModel, SipCaller, SpeechServices, Stack, Voice, eventually, repository,
};
use tokio::process::Command;

use crate::actions;

type Environment = Vec<(&'static str, String)>;

fn recipe(title: &str) -> Result<String> {
    let page = fs::read_to_string(repository("docs/recipes.md"))?;
    let section = page.split_once(&format!("## {title}")).context("there is no such recipe")?.1;
    Ok(section.split("```").nth(1).context("it has no configuration")?.trim_start_matches("yaml").into())
}

/// Gives the recipe's engines the stand-ins' addresses.
fn stand_ins(services: &SpeechServices, keys: &[&'static str]) -> Environment {
    let engines = ("STEWARD_ENGINES", services.section.replacen("engines:\n", "", 1));
    keys.iter().map(|key| (*key, "right-key".into())).chain([engines]).collect()
}

#[tokio::test]
async fn the_mandarin_butler_hears_by_azure_thinks_on_azure_and_speaks_by_edge() -> Result<()> {
    let (mut services, model) = (SpeechServices::start().await?, ScriptedModel::start().await?);
    let mut environment = stand_ins(&services, &["AZURE_SPEECH_KEY", "AZURE_OPENAI_KEY"]);
    environment.push(("STEWARD_LLMS__AZURE__ENDPOINT", model.url().replace("/v1", "")));
    let stack = Stack::start_with(&recipe("A Mandarin butler")?, &environment).await?;
    let turn = stack.ask_aloud(&Voice::english().await?.say("Good morning.").await?).await?;
    assert_eq!(actions(&turn), ["turn_on light.kitchen done"]);
    services.show("none").await?;
    model.push(Script::text("从前有座山。"));
    assert_eq!(stack.ask(&["讲个故事", "--out", "story.wav"]).await?["reply"], "从前有座山。");
    let said = services.peer.until("said").await?;
    assert!(said["voice"].as_str().is_some_and(|voice| voice.contains("Xiaoxiao")), "{said}");
    Ok(())
}

#[tokio::test]
async fn the_desktop_assistant_shows_its_model_the_screen() -> Result<()> {
    let (mut services, model) = (SpeechServices::start().await?, ScriptedModel::start().await?);
    let mut xvfb = Peer::start(
        Command::new("Xvfb").args(["-displayfd", "1", "-nolisten", "tcp"]).stderr(Stdio::null()),
    )?;
    let mut environment = stand_ins(&services, &["OPENAI_API_KEY", "GEMINI_API_KEY"]);
    environment.extend([("DISPLAY", format!(":{}", xvfb.line().await?)), ("WAYLAND_DISPLAY", String::new())]);
    environment.push(("STEWARD_LLMS__GEMINI__BASE_URL", model.url()));
    let stack = Stack::start_with(&recipe("A desktop assistant")?, &environment).await?;
    model.push(Script::calls(&[("screen", "{}")]));
    model.push(Script::text("Your screen looks black."));
    let turn = stack.ask(&["what's on my screen?", "--out", "reply.wav"]).await?;
    assert_eq!(turn["reply"], "Your screen looks black.");
    assert!(model.requests()[1].to_string().contains("data:image/jpeg;base64,"));
    assert_eq!(services.peer.until("said").await?["voice"], "nova");
    steward_testbed::signal(xvfb.process.id().unwrap(), steward_testbed::Signal::TERM)
}

#[tokio::test]
async fn the_offline_board_lights_its_led() -> Result<()> {
    let board = Board::new()?;
    let pairs = board.path("qa_pairs.json");
    fs::write(&pairs, r#"[{"question": "Turn on the LED", "answer": "It is on.{led_on}"}]"#)?;
    let yaml = recipe("An offline board")?.replace("qa_pairs.json", &pairs.to_string_lossy());
    let stack = Stack::start_with(&yaml, &board.environment()).await?;
    let request = Voice::english().await?.say("Hey Steward, turn on the L.E.D.").await?;
    steward_kit::audio::write_wav(&stack.path("request.wav"), &request)?;
    assert_eq!(
        stack.run(&["listen", "--json", "--wav", "request.wav"]).await?.json()?[0]["reply"],
        "It is on."
    );
    assert_eq!(board.history("gpiochip0.17"), "output low high");
    Ok(())
}

#[tokio::test]
async fn the_phone_line_greets_its_caller() -> Result<()> {
    let registrar = tokio::net::UdpSocket::bind("127.0.0.1:0").await?;
    let model = ScriptedModel::start().await?;
    let environment = [
        ("SIP_PASSWORD", "marmalade".into()),
        ("STEWARD_IVR__SIP", "127.0.0.1:0".into()),
        ("STEWARD_IVR__REGISTER__SERVER", registrar.local_addr()?.to_string()),
        ("STEWARD_LLMS__LOCAL__BASE_URL", model.url()),
    ];
    let stack = Stack::start_with(&recipe("A phone line")?, &environment).await?;
    let mut packet = [0; 2_000];
    let length = steward_testbed::within("REGISTER", registrar.recv(&mut packet)).await??;
    assert!(str::from_utf8(&packet[..length])?.contains("sip:9000@"));
    let _caller = SipCaller::call(stack.config.ivr.sip.context("SIP is off")?).await?;
    eventually("the greeting", async || {
        stack.run(&["calls", "--json"]).await.is_ok_and(|calls| calls.stdout.contains("Bell's Bikes"))
    })
    .await
}
