use anyhow::Result;
use steward_testbed::{Acoustics, KeywordLibrary, Peer, Room, Voice, free_port, installed, joined, silence};

use super::until_logged;

#[tokio::test]
async fn a_real_openwakeword_wakes_a_room_and_the_typed_phrase_stands_in() -> Result<()> {
    let (port, voice) = (free_port()?, Voice::english().await?);
    let yaml = format!(
        "engines: {{wyoming: {{url: 'tcp://127.0.0.1:{port}'}}}}\nwakeword: {{engine: wyoming/hey_jarvis}}"
    );
    let mut room = Room::start(&yaml, Acoustics::Headset).await?;
    until_logged(&room.stack, "the wake engine `wyoming` failed", 1).await?;
    assert_eq!(
        room.converse(&voice.say("Hey Steward, turn on the bedroom fan.").await?).await?.0.reply,
        "The fan is on."
    );

    let _server = Peer::open_wake_word(port).await?;
    until_logged(&room.stack, "`wyoming` works again", 1).await?;
    let request = joined(&[
        &silence(3.0),
        &voice.say("Hey Jarvis.").await?,
        &silence(1.0),
        &voice.say("Turn off the bedroom fan.").await?,
    ]);
    assert_eq!(room.converse(&request).await?.0.reply, "The fan is off.");
    Ok(())
}

#[tokio::test]
async fn microsofts_library_is_loaded_and_a_table_that_it_refuses_leaves_the_typed_phrase() -> Result<()> {
    let (table, voice) = (tempfile::NamedTempFile::new()?, Voice::english().await?);
    std::fs::write(&table, "no keyword")?;
    let python = installed("peers/lib").read_dir()?.next().unwrap()?.path();
    let library = python.join("site-packages/azure/cognitiveservices/speech");
    let mut room = Room::start(
        &format!("wakeword: {{table: {:?}, library: {library:?}}}", table.path()),
        Acoustics::Headset,
    )
    .await?;
    until_logged(&room.stack, "Microsoft's library could not use the file", 1).await?;
    assert_eq!(
        room.converse(&voice.say("Hey Steward, turn on the bedroom fan.").await?).await?.0.reply,
        "The fan is on."
    );
    Ok(())
}

#[tokio::test]
async fn a_keyword_from_a_stand_in_library_wakes_the_room_each_time_and_nothing_else_does() -> Result<()> {
    let voice = Voice::english().await?;
    let keyword = voice.say("Computer.").await?;
    let library = KeywordLibrary::new("Computer", &keyword)?;
    let mut room = Room::start(&library.section(), Acoustics::Headset).await?;
    let unheeded = voice.say("Hey Steward, turn on the kitchen light.").await?;
    room.sound.speak(&joined(&[&unheeded, &silence(1.5)])).await?;
    for (pause, state) in [(1.0, "on"), (0.1, "off"), (0.4, "on")] {
        let request = voice.say(&format!("Turn {state} the bedroom fan.")).await?;
        let turn = room.converse(&joined(&[&silence(1.0), &keyword, &silence(pause), &request])).await?.0;
        assert_eq!(turn.reply, format!("The fan is {state}."), "{}", turn.transcript);
    }
    room.stop().await
}
