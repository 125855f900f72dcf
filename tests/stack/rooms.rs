//! Rooms whose microphone is a recording, through `steward listen`.

use anyhow::Result;
use futures_util::{FutureExt, StreamExt};
use steward_kit::audio::Sound;
use steward_proto::subjects;
use steward_testbed::{Stack, Voice, joined, silence};

use crate::{actions, assert_heard};

#[tokio::test]
async fn the_request_may_come_in_one_breath_after_the_cue_or_with_a_pause_in_it() -> Result<()> {
    let (stack, voice) = (Stack::start("").await?, Voice::english().await?);
    let (wake, gap) = (voice.say("Hey Steward.").await?, silence(7.0));
    let one_breath = voice.say("Hey Steward turn on the kitchen light.").await?;
    let after_cue = joined(&[&wake, &silence(1.2), &voice.say("Turn on the fan.").await?]);
    let thinking = joined(&[
        &wake,
        &silence(0.3),
        &voice.say("Set a timer for").await?,
        &silence(0.5),
        &voice.say("ten minutes.").await?,
    ]);
    let turns = stack.listen("office", &joined(&[&one_breath, &gap, &after_cue, &gap, &thinking])).await?;
    assert_eq!(turns.len(), 3, "{turns:?}");
    assert_heard(&turns[0], "turn on the kitchen light");
    assert_eq!(actions(&turns[0]), ["turn_on light.kitchen done"]);
    assert_eq!(actions(&turns[1]), ["turn_on fan.office done"], "{turns:?}");
    let both_halves = turns[2]["transcript"].as_str().unwrap().to_lowercase();
    assert!(both_halves.starts_with("set a timer") && both_halves.contains("minutes"), "{both_halves}");
    Ok(())
}

#[tokio::test]
async fn only_the_typed_phrase_wakes_and_no_audio_leaves_before_it() -> Result<()> {
    let (stack, voice) = (
        Stack::start("wakeword: {phrases: [OK Pumpkin]}\nasr: {no_speech_s: 2}").await?,
        Voice::english().await?,
    );
    let mut audio = stack.bus.client().subscribe(subjects::recognition_audio().name()).await?;
    let mut chatter = silence(0.2);
    for words in [
        "Turn on the kitchen light.",
        "Hey Steward, turn on the kitchen light.",
        "Okay, thank you.",
        "I bought a pumpkin.",
    ] {
        chatter = joined(&[&chatter, &voice.say(words).await?, &silence(0.8)]);
    }
    assert!(stack.listen("kitchen", &chatter).await?.is_empty());
    assert!(audio.next().now_or_never().is_none());

    let mut random = fastrand::Rng::with_seed(1);
    let hiss = Sound { samples: (0..64_000).map(|_| (random.f32() - 0.5) * 0.02).collect(), ..silence(0.0) };
    let request = voice.say("Okay pumpkin, turn on the light.").await?;
    let turns =
        stack.listen("kitchen", &joined(&[&voice.say("Okay pumpkin.").await?, &hiss, &request])).await?;
    assert_eq!([&turns[0]["transcript"], &turns[0]["reply"], &turns[0]["end"]], ["", "", "nothing_said"]);
    assert_eq!(actions(&turns[1]), ["turn_on light.kitchen done"]);
    Ok(())
}

#[tokio::test]
async fn the_nearest_room_answers_though_the_farther_reports_first() -> Result<()> {
    // The two rooms load their models on one machine, so they start further apart than real ones hear.
    let (stack, voice) = (Stack::start("agent: {wake_window_ms: 2000}").await?, Voice::english().await?);
    let request = voice.say("Hey Steward, turn on the fan.").await?;
    let faint =
        Sound { samples: request.samples.iter().map(|sample| sample * 0.2).collect(), ..silence(0.0) };
    let (far, near) = (joined(&[&silence(2.0), &faint]), joined(&[&silence(2.4), &request]));
    let (far, near) = tokio::try_join!(stack.listen("bedroom", &far), stack.listen("office", &near))?;
    assert_eq!(Vec::from_iter(near.iter().flat_map(actions)), ["turn_on fan.office done"]);
    assert!(far.is_empty(), "{far:?}");
    assert_eq!(stack.state_of("fan.bedroom").await?, "off");
    Ok(())
}
