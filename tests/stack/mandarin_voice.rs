//! Spoken Mandarin. These need the neural Mandarin voice, so `make test` runs them only when it has its files.

use anyhow::Result;
use serde_json::json;
use steward_kit::text::sound_of;
use steward_proto::v1::turn_record::End;
use steward_testbed::{Acoustics, HomeAssistant, Room, Stack, Voice, fan_noise, joined, over, silence};

use crate::{actions, assert_heard, assert_resembles};

#[tokio::test]
#[ignore = "needs the Mandarin voice"]
async fn a_spoken_request_switches_a_real_light_and_the_answer_is_heard() -> Result<()> {
    let (home, voice) = (HomeAssistant::start()?, Voice::mandarin().await?);
    let mut room =
        Room::start(&format!("{}\ntts: {{}}", home.section(&home.token)), Acoustics::OpenSpeaker).await?;
    assert_eq!(home.entity("light.kitchen_lights").await?["state"], "on");
    let (turn, played) = room.converse(&voice.say("你好管家，关闭厨房灯。").await?).await?;
    assert_eq!(home.entity("light.kitchen_lights").await?["state"], "off", "{turn:?}");
    assert_eq!(turn.reply, "厨房灯已关闭。");
    assert_heard(&room.stack.ask_aloud(&played).await?, "厨房灯已关闭");
    Ok(())
}

#[tokio::test]
#[ignore = "needs the Mandarin voice"]
async fn requests_are_heard_in_one_breath_after_the_cue_and_across_a_pause() -> Result<()> {
    let (stack, voice) = (Stack::start("").await?, Voice::mandarin().await?);
    let (wake, gap) = (voice.say("你好管家。").await?, silence(9.0));
    let one_breath = voice.say("你好管家打开厨房灯。").await?;
    let after_cue = joined(&[&wake, &silence(1.2), &voice.say("把空调调到二十六度。").await?]);
    let thinking = joined(&[
        &wake,
        &silence(1.2),
        &voice.say("把台灯的亮度调到").await?,
        &silence(0.5),
        &voice.say("百分之三十五。").await?,
    ]);
    let turns = stack.listen("kitchen", &joined(&[&one_breath, &gap, &after_cue, &gap, &thinking])).await?;
    assert_eq!(turns.len(), 3, "{turns:?}");
    assert_eq!(turns[0]["transcript"].as_str().unwrap().trim_end_matches('。'), "打开厨房灯");
    assert_eq!(actions(&turns[0]), ["turn_on light.kitchen done"]);
    assert_eq!(turns[1]["actions"][0]["data"], json!({"temperature": 26}), "{turns:?}");
    assert_eq!(turns[2]["actions"][0]["data"], json!({"brightness_pct": 35}), "{}", turns[2]);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the Mandarin voice"]
async fn a_request_in_noise_is_not_replaced_by_a_word_of_the_prompt() -> Result<()> {
    let (stack, voice) = (Stack::start("").await?, Voice::mandarin().await?);
    for (words, below_db) in [("音量调低十", 10.0), ("声音小一点", 6.0), ("恢复播放", 3.0)] {
        let said = joined(&[&silence(0.3), &voice.say(words).await?, &silence(1.0)]);
        assert_resembles(&stack.transcribe(&over(&said, &fan_noise(), below_db)).await?, words);
    }
    Ok(())
}

#[tokio::test]
#[ignore = "needs the Mandarin voice"]
async fn a_question_is_answered_with_no_wake_phrase() -> Result<()> {
    let (mut room, voice) = (Room::start("tts: {}", Acoustics::OpenSpeaker).await?, Voice::mandarin().await?);
    let (request, answer) = (voice.say("你好管家，打开风扇。").await?, voice.say("书房的风扇。").await?);
    assert_eq!(room.converse(&request).await?.0.reply, "卧室的风扇还是书房的风扇？");
    let (turn, _) = room.converse(&answer).await?;
    assert_eq!(room.stack.state_of("fan.office").await?, "on", "{turn:?}");
    Ok(())
}

#[tokio::test]
#[ignore = "needs the Mandarin voice"]
async fn a_murmur_lets_a_reply_go_on_and_a_stop_word_ends_it() -> Result<()> {
    let (mut room, voice) = (
        Room::start("wakeword: {echo_cancellation: false}", Acoustics::Headset).await?,
        Voice::mandarin().await?,
    );
    let (murmur, stop, english) =
        (voice.say("嗯。").await?, voice.say("别说了。").await?, Voice::english().await?);
    let mut hushes = room.stack.bus.follow(steward_proto::subjects::hush()).await?;
    room.start_long_reply(&english).await?;
    room.sound.speak(&murmur).await?;
    tokio::select! {
        _ = hushes.next() => panic!("a murmur stopped it"),
        passed = room.let_pass(1.0) => passed?,
    }
    room.sound.speak(&stop).await?;
    assert_eq!(room.next_turn().await?.end(), End::Interrupted);
    Ok(())
}

#[tokio::test]
#[ignore = "needs the Mandarin voice"]
async fn a_caller_on_baresip_is_greeted_and_switches_a_light_in_mandarin() -> Result<()> {
    let yaml = "tts: {}\nivr: {sip: '127.0.0.1:0', silence_s: 30, texts: {zh: {greeting: 您好。}}}\nsites: {call: {language: zh-CN, tools: home}}";
    let (stack, voice) = (Stack::start(yaml).await?, Voice::mandarin().await?);
    let (uri, request) =
        (format!("sip:9000@{}", stack.config.ivr.sip.unwrap()), voice.say("打开厨房灯。").await?);
    let heard = crate::telephone::clients::baresip(&uri, &request, 10.0, 20.0).await?;
    let (greeting, reply) = heard.samples.split_at(10 * 8_000);
    assert!(steward_kit::audio::level_db(greeting) > -50.0);
    let words = stack.transcribe(&steward_kit::audio::Sound { rate: 8_000, samples: reply.into() }).await?;
    assert_eq!(stack.state_of("light.kitchen").await?, "on", "{words}");
    // Over a telephone the recogniser often gets a tone wrong.
    assert!(sound_of(&words).contains(&sound_of("已打开")), "{words}");
    Ok(())
}
