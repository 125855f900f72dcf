//! The agent in a room, with real recognition and speech.

use steward_kit::{audio, text::sound_of};
use steward_proto::{subjects, v1::turn_record::End};
use steward_testbed::{Acoustics, Room, Voice, within};

use super::*;

#[tokio::test]
async fn a_slow_tool_gets_one_moment_and_a_spoken_yes_approves() -> Result<()> {
    let (model, voice) = (ScriptedModel::start().await?, Voice::english().await?);
    let yaml = format!("llms: {{{}}}\nplayer: {{cues: {{understood: off, woke: off}}}}", model.section("m"));
    let mut room = Room::start(&yaml, Acoustics::Headset).await?;
    let workshop = Workshop::start(&room.stack).await?;
    let (request, yes) = (voice.say("Hey Steward, read the meter.").await?, voice.say("Yes, please.").await?);
    [noted("slow_read", "gas"), noted("order", "gas"), text("Thank you.")]
        .into_iter()
        .for_each(|it| model.push(it));

    room.sound.speak(&request).await?;
    workshop.until_calls(1).await?;
    let start = room.sound.position();
    let mut playbacks = room.stack.bus.follow(subjects::playback()).await?;
    let playback = within("the filler", playbacks.next()).await?.message;
    assert_eq!(playback.heard, "One moment.", "{playback:?}");
    room.let_pass(0.3).await?;
    let filler = room.sound.played_since(start);
    workshop.release();
    assert_eq!(room.next_turn().await?.reply, "Do you want me to run order, with note gas?");
    let (approved, _) = room.converse(&yes).await?;
    assert_eq!((&approved.reply[..], approved.end()), ("Thank you.", End::Finished));
    assert_eq!(workshop.calls(), ["slow_read gas", "order gas"]);
    assert!(audio::level_db(&filler.samples) > -45.0);
    Ok(())
}

#[tokio::test]
async fn a_timer_rings_in_its_room_after_the_agent_was_killed() -> Result<()> {
    let (mut room, voice) = (Room::start("", Acoustics::OpenSpeaker).await?, Voice::english().await?);
    let (set, _) = room.converse(&voice.say("Hey Steward, set a timer for six seconds.").await?).await?;
    assert_eq!(set.calls[0].name, "HassStartTimer", "{set:?}");
    room.stack.signal_service("agent", steward_testbed::Signal::KILL)?;
    let start = room.sound.position();
    let ring = room.next_turn().await?;
    assert!(ring.end() == End::Finished && sound_of(&ring.reply).contains("timerisdone"), "{ring:?}");
    assert!(audio::level_db(&room.sound.played_since(start).samples) > -45.0);
    Ok(())
}
