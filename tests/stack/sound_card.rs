//! A virtual microphone and loudspeaker, through cpal.

use anyhow::{Result, bail};
use steward_kit::{audio, bus::Turn, health::State, store::Store, text::sound_of};
use steward_proto::{
    SiteId, ThreadName, subjects,
    v1::{Cue, SetVolume, TurnRecord, checkpoint::Step, cue, turn_record::End},
};
use steward_testbed::{Acoustics, HomeAssistant, NOTICE, Outcome, PATIENCE, Room, Signal, Voice, within};
use tokio::process::Command;

/// Over an echo as loud as the speaker, words get lost now and then. The benchmark counts how often.
const TRIES: usize = 4;

#[tokio::test]
async fn a_spoken_request_switches_a_real_light_and_the_answer_is_heard() -> Result<()> {
    let (home, voice) = (HomeAssistant::start()?, Voice::english().await?);
    let mut room = Room::start(&home.section(&home.token), Acoustics::OpenSpeaker).await?;
    assert_eq!(home.entity("light.bed_light").await?["state"], "off");

    let (turn, played) = room.converse(&voice.say("Hey Steward, turn on the bed light.").await?).await?;
    assert_eq!(home.entity("light.bed_light").await?["state"], "on", "{turn:?}");
    assert_eq!(
        (turn.reply.as_str(), turn.end(), turn.simulated),
        ("The bed light is on.", End::Finished, false)
    );
    crate::assert_resembles(&room.stack.transcribe(&played).await?, "the bed light is on");
    Ok(())
}

#[tokio::test]
async fn it_neither_wakes_on_its_own_voice_nor_stops_for_a_murmur() -> Result<()> {
    let (mut room, voice) = (Room::start("", Acoustics::OpenSpeaker).await?, Voice::english().await?);
    room.start_long_reply(&voice).await?;
    let mut wakes = room.stack.bus.follow(subjects::wake()).await?;
    room.sound.speak(&voice.say("Uh-huh.").await?).await?;
    let turn = room.next_turn().await?;
    assert_eq!((turn.end(), turn.reply), (End::Finished, format!("The notice is {NOTICE}.")));
    tokio::select! {
        _ = wakes.next() => panic!("it woke on its own voice"),
        passed = room.let_pass(1.5) => passed?,
    }
    assert_eq!(room.stack.state_of("light.kitchen").await?, "off");
    Ok(())
}

#[tokio::test]
async fn stop_or_the_wake_phrase_cuts_a_reply_and_history_keeps_what_was_played() -> Result<()> {
    let (mut room, voice) = (Room::start("", Acoustics::OpenSpeaker).await?, Voice::english().await?);
    let cut = interrupt(&mut room, &voice, "Stop!").await?;
    assert!(
        cut.reply.starts_with("The notice is as follows.") && !cut.reply.contains("bins"),
        "{}",
        cut.reply
    );
    room.let_pass(0.5).await?;
    let quiet_from = room.sound.position();
    room.let_pass(2.0).await?;
    assert!(
        audio::level_db(&room.sound.played_since(quiet_from).samples) < -80.0,
        "queued speech was played"
    );

    let store = Store::new(&room.stack.bus, &room.stack.config);
    let (_, last) = store.last(subjects::checkpoint().id(&cut.thread.parse::<ThreadName>()?)).await?.unwrap();
    assert!(matches!(last.step, Some(Step::Ending(ending)) if ending.record == Some(cut)));

    for _ in 0..TRIES {
        interrupt(&mut room, &voice, "Hey Steward.").await?;
        if room.converse(&voice.say("Turn on the kitchen light.").await?).await?.0.reply
            == "The kitchen light is on."
        {
            return Ok(());
        }
    }
    bail!("the request after the wake phrase was never understood")
}

async fn interrupt(room: &mut Room, voice: &Voice, words: &str) -> Result<TurnRecord> {
    for _ in 0..TRIES {
        room.start_long_reply(voice).await?;
        room.sound.speak(&voice.say(words).await?).await?;
        let turn = room.next_turn().await?;
        if turn.end() == End::Interrupted {
            return Ok(turn);
        }
    }
    bail!("{words:?} was never heard")
}

#[tokio::test]
async fn a_question_that_starts_late_opens_the_microphone_only_after_its_last_word() -> Result<()> {
    let (mut room, voice) =
        (Room::start("asr: {no_speech_s: 3}", Acoustics::OpenSpeaker).await?, Voice::english().await?);
    let request = voice.say("Hey Steward, turn on the fan.").await?;
    room.stack.signal_service("tts", Signal::STOP)?;
    let mut replies = room.stack.bus.follow(subjects::reply()).await?;
    room.sound.speak(&request).await?;
    within("the reply's text", replies.next()).await?;
    room.let_pass(3.0).await?;
    room.stack.signal_service("tts", Signal::CONT)?;
    let question = room.next_turn().await?;
    assert_eq!(
        (question.end(), sound_of(&question.reply).starts_with("whichone")),
        (End::Finished, true),
        "{question:?}"
    );
    assert_eq!(room.next_turn().await?.end(), End::NothingSaid, "the echo became a turn");

    room.converse(&request).await?;
    let (answer, _) = room.converse(&voice.say("The one in the office.").await?).await?;
    assert_eq!(room.stack.state_of("fan.office").await?, "on", "{answer:?}");
    Ok(())
}

#[tokio::test]
async fn an_unplugged_microphone_comes_back_under_another_index() -> Result<()> {
    let (mut room, voice) = (
        Room::start("wakeword: {device: desk microphone}", Acoustics::Headset).await?,
        Voice::english().await?,
    );
    let before = room.stack.until("wakeword", State::Ready).await?;
    room.sound.unplug().await?;
    assert!(room.stack.until("wakeword", State::Degraded).await?.detail.contains("no microphone"));
    room.sound.plug_in(1).await?;
    let after = room.stack.until("wakeword", State::Ready).await?;
    room.stack.until("player", State::Ready).await?;
    assert_eq!((after.pid, &before.detail[..5], &after.detail[..5]), (before.pid, "card0", "card1"));

    let (turn, played) = room.converse(&voice.say("Hey Steward, turn on the desk lamp.").await?).await?;
    assert_eq!((turn.reply.as_str(), turn.end()), ("The desk lamp is on.", End::Finished));
    assert!(audio::level_db(&played.samples) > -40.0);
    assert_eq!(room.stack.log().matches("no microphone").count(), 1);
    Ok(())
}

#[tokio::test]
async fn a_cue_can_be_the_users_mp3_and_follows_the_volume() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mp3 = folder.path().join("ding.mp3");
    let mut sox = Command::new("sox");
    assert!(
        Outcome::of(
            sox.args(["-n", "-r", "44100", "-c", "2"])
                .arg(&mp3)
                .args(["synth", "1", "sine", "500", "vol", "0.5"])
        )
        .await?
        .succeeded
    );
    let yaml = format!("player: {{volume: 1, cues: {{woke: '{}', error: absent.wav}}}}", mp3.display());
    let room = Room::start(&yaml, Acoustics::Headset).await?;
    assert_eq!(room.stack.log().matches("absent.wav").count(), 1);

    let (bus, site) = (&room.stack.bus, SiteId::named("room")?);
    for (volume, peak) in [(1.0, 0.5), (0.5, 0.125)] {
        assert_eq!(
            bus.request(subjects::volume().at(&site), SetVolume { volume }, PATIENCE).await?.refusal,
            ""
        );
        let start = room.sound.position();
        bus.send(
            subjects::cue(),
            &Turn::begin(site.clone()),
            Cue { context: None, kind: cue::Kind::Woke.into() },
        )
        .await;
        room.let_pass(2.0).await?;
        let near_peak = room
            .sound
            .played_since(start)
            .samples
            .iter()
            .filter(|sample| (sample.abs() / peak - 1.0).abs() < 0.2)
            .count();
        assert!((4_000..9_000).contains(&near_peak), "{near_peak} samples near {peak}");
    }
    Ok(())
}
