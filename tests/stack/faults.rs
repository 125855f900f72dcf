//! Parts that die or freeze in the middle of a turn. `make chaos` does the same five hundred times.

use std::time::Duration;

use anyhow::Result;
use steward_kit::{audio, bus::Turn, exchange::Exchange, home::Home};
use steward_proto::{
    SiteId, subjects,
    v1::{Ask, turn_record::End},
};
use steward_testbed::{Acoustics, Chaos, Fault, Room, Signal, Stack, Voice, eventually, signal, within};

#[tokio::test]
async fn nothing_is_lost_doubled_or_late_through_a_few_faults_on_a_cluster() -> Result<()> {
    let mut chaos = Chaos::start(3, None, 1).await?;
    let kill = |name: &str| Fault::Kill(vec![name.into()]);
    let mut faults = vec![kill("agent.0"), Fault::Lose("nats.0".into()), kill("ha-bridge.0")];
    faults.extend([Fault::RestartHome, Fault::CutOff("ha-bridge.0".into())]);
    faults.extend(chaos.faults(3));
    let verdict = chaos.suffer(&faults).await?;
    assert!(verdict.breaches.is_empty(), "{verdict:?}");
    assert!(verdict.commands > 0 && verdict.sounds > 0 && verdict.timers > 0, "{verdict:?}");
    Ok(())
}

#[tokio::test]
async fn a_request_that_was_given_up_is_not_carried_out_when_the_agent_thaws() -> Result<()> {
    let stack = Stack::start_for_text("").await?;
    let ask = Ask { text: Some("turn on the kitchen light".into()), ..Ask::default() };
    stack.signal_service("agent", Signal::STOP)?;
    let asked = Exchange::ask(&stack.bus, &stack.config, Turn::begin(SiteId::named("desk")?), ask).await;
    assert!(asked.is_err());
    // The answer comes through the server, behind the word that gives the turn up.
    Home::default().refresh(&stack.bus).await?;
    stack.signal_service("agent", Signal::CONT)?;
    assert_eq!(stack.ask(&["turn on the bedroom light"]).await?["actions"][0]["outcome"], "done");
    assert_eq!(stack.state_of("light.kitchen").await?, "off");
    Ok(())
}

#[tokio::test]
async fn a_room_outlives_its_agent_and_a_frozen_player_does_not_speak_on() -> Result<()> {
    let (mut room, voice) = (Room::start("", Acoustics::Headset).await?, Voice::english().await?);
    let request = voice.say("Hey Steward, would you please turn on the kitchen light?").await?;
    let second = room.stack.add_agent(&[]).await?;
    // Or it would start the agent again.
    signal(room.stack.process.id().unwrap(), Signal::STOP)?;
    let mut wakes = room.stack.bus.follow(subjects::wake()).await?;
    let kill = async {
        within("the wake phrase", wakes.next()).await.and(room.stack.signal_service("agent", Signal::KILL))
    };
    tokio::try_join!(room.sound.speak(&request), kill)?;
    let turn = room.next_turn().await?;
    assert_eq!((turn.end(), turn.reply.as_str()), (End::Finished, "The kitchen light is on."));

    room.start_long_reply(&voice).await?;
    room.stack.signal_service("player", Signal::STOP)?;
    tokio::time::sleep(Duration::from_secs(2)).await;
    room.stack.signal_service("player", Signal::CONT)?;
    assert_eq!(room.next_turn().await?.end(), End::Failed);

    drop(second);
    room.let_pass(1.0).await?;
    room.sound.speak(&request).await?;
    let start = room.sound.position();
    eventually("the warning", async || room.stack.log().contains("no agent answered")).await?;
    eventually("the error cue", async || audio::level_db(&room.sound.played_since(start).samples) > -70.0)
        .await
}
