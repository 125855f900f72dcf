//! A real Home Assistant that has Steward as its agent, its recogniser and its voice.

use anyhow::Result;
use serde_json::{Value, json};
use steward_kit::audio;
use steward_testbed::{HomeAssistant, Stack, Voice, eventually, free_port, http};

#[tokio::test]
async fn home_assistant_hears_converses_and_speaks_through_steward() -> Result<()> {
    let (home, port, voice) = (HomeAssistant::start()?, free_port()?, Voice::english().await?);
    let stack =
        Stack::start(&format!("{}\ngateway: {{wyoming: '127.0.0.1:{port}'}}", home.section(&home.token)))
            .await?;
    home.add_wyoming(port).await?;
    for entity in ["stt.steward", "conversation.steward", "tts.steward"] {
        eventually(entity, async || home.entity(entity).await.is_ok()).await?;
    }

    let request = http()?.post(format!("{}/api/stt/stt.steward", home.url)).bearer_auth(&home.token);
    let request = request.header(
        "X-Speech-Content",
        "format=wav; codec=pcm; sample_rate=16000; bit_rate=16; channel=1; language=en",
    );
    let heard: Value = request
        .body(audio::to_pcm(&voice.say("Turn off the kitchen lights.").await?.samples))
        .send()
        .await?
        .json()
        .await?;
    let answer = home
        .post("/api/conversation/process", json!({"text": heard["text"], "agent_id": "conversation.steward"}))
        .await?;
    assert_eq!(home.entity("light.kitchen_lights").await?["state"], "off", "{heard} {answer}");
    let more = json!({"text": "turn them on", "agent_id": "conversation.steward", "conversation_id": answer["conversation_id"]});
    home.post("/api/conversation/process", more).await?;
    assert_eq!(home.entity("light.kitchen_lights").await?["state"], "on");

    let reply = answer["response"]["speech"]["plain"]["speech"].as_str().unwrap();
    let wanted = json!({"engine_id": "tts.steward", "message": reply, "language": "en", "options": {"preferred_format": "wav"}});
    let path = home.post("/api/tts_get_url", wanted).await?["path"].as_str().unwrap().to_owned();
    std::fs::write(
        stack.path("reply.wav"),
        http()?.get(format!("{}{path}", home.url)).send().await?.error_for_status()?.bytes().await?,
    )?;
    let played = audio::read(&stack.path("reply.wav"), steward_testbed::PATIENCE)?;
    crate::assert_resembles(&stack.transcribe(&played).await?, reply);
    Ok(())
}
