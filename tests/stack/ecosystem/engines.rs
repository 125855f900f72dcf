use anyhow::Result;
use serde_json::json;
use steward_kit::audio;
use steward_testbed::{SpeechServices, Stack, Voice};

use super::until_logged;
use crate::{actions, assert_heard};

/// How long the reply to `request` lasts. The stand-ins answer each sentence with one second.
async fn seconds_of(stack: &Stack, request: &str) -> Result<f32> {
    assert_eq!(stack.ask(&[request, "--out", "reply.wav"]).await?["end"], "finished");
    let sound = audio::read(&stack.path("reply.wav"), steward_testbed::PATIENCE)?;
    Ok(sound.samples.len() as f32 / sound.rate as f32)
}

#[tokio::test]
async fn each_engine_hears_and_speaks_and_text_stays_text() -> Result<()> {
    let (mut services, request) =
        (SpeechServices::start().await?, Voice::english().await?.say("Good morning.").await?);
    for (asr, voice) in [
        ("azure", "azure/en-US-AvaNeural"),
        ("openai", "openai/nova"),
        ("wyoming", "wyoming/amy"),
        ("azure", "edge/en-US-AvaNeural"),
    ] {
        let yaml = format!(
            "{}asr: {{engines: [{asr}]}}\ntts: {{voices: {{en: {voice}, zh: espeak}}}}",
            services.section
        );
        let stack = Stack::start(&yaml).await?;
        assert_eq!(actions(&stack.ask_aloud(&request).await?), ["turn_on light.kitchen done"], "{asr}");
        let heard = services.peer.until("heard").await?;
        assert!(heard["rate"] == 16_000 && heard["samples"].as_u64() > Some(8_000), "{heard}");

        stack.load_home(&json!({"entities": [{"entity_id": "sensor.notice", "name": "Notice", "state": "Tom's \"x\" </voice"}]})).await?;
        services.show("none").await?;
        assert!((0.9..1.3).contains(&seconds_of(&stack, "what is the notice?").await?), "{voice}");
        let said = services.peer.until("said").await?;
        assert!(
            said["text"].as_str().is_some_and(|text| text.contains("Tom's") && text.contains("voice")),
            "{said}"
        );
        assert!(
            said["voice"]
                .as_str()
                .is_some_and(|name| name.contains(voice.rsplit(['/', '-']).next().unwrap())),
            "{said}"
        );
    }
    Ok(())
}

#[tokio::test]
async fn a_fault_costs_one_line_and_no_turn_and_mends_itself() -> Result<()> {
    let (mut services, request) =
        (SpeechServices::start().await?, Voice::english().await?.say("Turn on the bedroom fan.").await?);
    let yaml = "asr: {engines: [azure]}\ntts: {voices: {en: azure/en-US-AvaNeural, zh: espeak}}";
    let stack = Stack::start(&format!("{}{yaml}", services.section)).await?;
    let faults =
        [("key", "engines.azure.api_key"), ("quota", "quota"), ("slow", "timeout_s"), ("half", "broke off")];
    for (round, (fault, cause)) in (1..).zip(faults) {
        services.show(fault).await?;
        for _ in 0..2 {
            assert_heard(&stack.ask_aloud(&request).await?, "turn on the bedroom fan");
        }
        assert!(seconds_of(&stack, &format!("set a timer for {round} hours and 25 minutes")).await? > 1.6);
        assert_eq!(stack.log().matches(cause).count(), 2, "one line from asr and one from tts for {fault}");
        services.show("none").await?;
        until_logged(&stack, "`azure` works again", 2 * round).await?;
        assert_heard(&stack.ask_aloud(&request).await?, "turn on the kitchen light");
    }
    services.show("empty").await?;
    assert_heard(&stack.ask_aloud(&request).await?, "turn on the bedroom fan");
    assert!(seconds_of(&stack, "set a timer for 9 hours and 25 minutes").await? > 1.6);
    assert!(["heard nothing", "sent no sound"].iter().all(|cause| stack.log().contains(cause)));
    assert!(!stack.log().contains("right-key"));
    Ok(())
}

#[tokio::test]
async fn engines_are_tried_in_order_and_a_site_has_its_own_voice() -> Result<()> {
    let mut services = SpeechServices::start().await?;
    let yaml = "tts: {voices: {en: espeak, zh: espeak}}\nsites: {terminal: {voices: {zh: [edge/zh-CN-XiaoxiaoNeural, wyoming/huayan]}}}";
    let stack = Stack::start(&format!("{}{yaml}", services.section)).await?;
    for (fault, request, voice) in
        [("none", "打开厨房灯", "XiaoxiaoNeural"), ("quota", "关闭厨房灯", "huayan")]
    {
        services.show(fault).await?;
        seconds_of(&stack, request).await?;
        let said = services.peer.until("said").await?;
        assert!(
            said["voice"].to_string().contains(voice) && said["text"].to_string().contains("厨房灯"),
            "{said}"
        );
    }
    assert_eq!(stack.log().matches("edge-tts failed").count(), 1);
    Ok(())
}
