use anyhow::Result;
use steward_testbed::{Acoustics, Peer, Room, Voice, free_port, installed, joined, silence};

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
