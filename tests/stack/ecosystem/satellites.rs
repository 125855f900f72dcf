use std::fs;

use anyhow::Result;
use serde_json::json;
use steward_kit::{
    audio::{self, Sound},
    health::State,
};
use steward_testbed::{
    Acoustics, Peer, SoundServer, Stack, Voice, eventually, free_port, installed, joined, repository,
    silence, steward,
};
use tokio::process::Command;

use super::until_logged;

const KEY: &str = "c3Rld2FyZC1zdGV3YXJkLXN0ZXdhcmQtc3Rld2FyZC0=";
const WRONG_KEY: &str = "d3Jvbmctd3Jvbmctd3Jvbmctd3Jvbmctd3Jvbmctd3I=";

/// Puts `sound` where a device's microphone finds it, all at once.
fn recorded(stack: &Stack, sound: &Sound) -> Result<String> {
    fs::write(stack.path("partial"), audio::to_pcm(&sound.samples))?;
    fs::rename(stack.path("partial"), stack.path("said"))?;
    Ok(stack.path("said").display().to_string())
}

async fn played(stack: &Stack) -> Result<String> {
    Ok(stack
        .transcribe(&audio::read(&stack.path("said.wav"), steward_testbed::PATIENCE)?)
        .await?
        .to_lowercase())
}

#[tokio::test]
async fn an_encrypted_esphome_device_converses_shows_timers_announces_and_comes_back() -> Result<()> {
    let (port, voice) = (free_port()?.to_string(), Voice::english().await?);
    let impostor = Peer::script("esphome.py", &[&port, WRONG_KEY, "player"])?;
    let yaml = format!(
        "satellites: {{desk: {{esphome: '127.0.0.1:{port}', key: '{KEY}', area: office}}}}\ngateway: {{satellites: '127.0.0.1:0'}}"
    );
    let stack = Stack::start(&yaml).await?;
    until_logged(&stack, "it refused the key", 1).await?;
    drop(impostor);
    let mut device = Peer::script("esphome.py", &[&port, KEY, "player"])?;
    device.until("subscribed").await?;
    device.tell(recorded(&stack, &voice.say("Turn on the fan.").await?)?).await?;
    device.until("played").await?;
    assert_eq!(stack.state_of("fan.office").await?, "on");
    crate::assert_resembles(&played(&stack).await?, "fan is on");

    device.tell(recorded(&stack, &voice.say("Set a timer for ten minutes.").await?)?).await?;
    assert_eq!(device.until("timer").await?, json!([0, 600]));
    device.until("played").await?;
    stack.ask(&["announce that dinner is ready"]).await?;
    assert!(device.until("announced").await?.to_string().to_lowercase().contains("dinner is ready"));
    device.until("played").await?;

    stack.until("gateway", State::Ready).await?;
    steward_testbed::signal(device.process.id().unwrap(), steward_testbed::Signal::STOP)?;
    until_logged(&stack, "it has stopped answering", 1).await?;
    drop(device);
    let _device = Peer::script("esphome.py", &[&port, KEY, "player"])?;
    stack.until("gateway", State::Ready).await?;
    assert!(!stack.log().contains(KEY));
    Ok(())
}

#[tokio::test]
async fn a_plain_esphome_device_with_a_speaker_is_asked_which_and_outlives_an_announcement() -> Result<()> {
    let (port, voice) = (free_port()?.to_string(), Voice::english().await?);
    let mut device = Peer::script("esphome.py", &[&port, "-", "speaker"])?;
    let stack = Stack::start(&format!(
        "satellites: {{hall: {{esphome: '127.0.0.1:{port}'}}}}\ngateway: {{satellites: '127.0.0.1:0'}}"
    ))
    .await?;
    device.until("subscribed").await?;
    stack.until("gateway", State::Ready).await?;
    stack.ask(&["announce that dinner is ready"]).await?;
    until_logged(&stack, "media_player", 1).await?;
    device.tell(recorded(&stack, &voice.say("Turn on the fan.").await?)?).await?;
    assert_eq!(device.until("INTENT_END").await?["continue_conversation"], "1");
    device.until("played").await?;
    crate::assert_resembles(&played(&stack).await?, "bedroom");
    device.tell(recorded(&stack, &voice.say("The bedroom fan.").await?)?).await?;
    stack.until_state("fan.bedroom", Some("on")).await
}

#[tokio::test]
async fn a_xiaozhi_device_converses_in_each_framing_and_a_stranger_is_refused() -> Result<()> {
    let (port, voice) = (free_port()?, Voice::english().await?);
    let yaml = format!(
        "satellites: {{office: {{xiaozhi: 'AA:BB:CC:00:11:22', key: opensesame}}}}\ngateway: {{satellites: '127.0.0.1:{port}'}}"
    );
    let stack = Stack::start(&yaml).await?;
    let device = |key: &str, id, version, file: &str| {
        Peer::script(
            "xiaozhi.py",
            &[&format!("http://127.0.0.1:{port}/xiaozhi/ota/{key}/"), id, version, file],
        )
    };
    for (key, id) in [("opensesame", "aa:bb:cc:00:11:23"), ("opensesami", "aa:bb:cc:00:11:22")] {
        assert_eq!(device(key, id, "1", "")?.until("refused").await?, 403);
    }
    for (version, state) in [("1", "on"), ("2", "off"), ("3", "on")] {
        let file = recorded(&stack, &voice.say(&format!("Turn {state} the fan.")).await?)?;
        let told = device("opensesame", "aa:bb:cc:00:11:22", version, &file)?.until("told").await?;
        assert_eq!(stack.state_of("fan.office").await?, state, "{told}");
        assert_eq!(
            [&told[0]["type"], &told[1]["state"], &told[2]["state"], &told[3]["state"]],
            ["stt", "start", "sentence_start", "stop"]
        );
        crate::assert_resembles(&played(&stack).await?, &format!("fan is {state}"));
    }
    Ok(())
}

#[tokio::test]
async fn a_real_wyoming_satellite_wakes_by_itself_or_leaves_that_to_steward() -> Result<()> {
    let (wake_port, voice) = (free_port()?, Voice::english().await?);
    let (_wake, wake_uri) = (Peer::open_wake_word(wake_port).await?, format!("tcp://127.0.0.1:{wake_port}"));
    let request = joined(&[
        &silence(3.0),
        &voice.say("Hey Jarvis.").await?,
        &silence(1.0),
        &voice.say("Turn on the fan.").await?,
    ]);
    for own_wake in [&["--wake-uri", &wake_uri, "--wake-word-name", "hey_jarvis"][..], &[]] {
        let port = free_port()?;
        let engine =
            format!("engines: {{wyoming: {{url: '{wake_uri}'}}}}\nwakeword: {{engine: wyoming/hey_jarvis}}");
        let stack =
            Stack::start(&format!("satellites: {{office: {{wyoming: '127.0.0.1:{port}'}}}}\n{engine}"))
                .await?;
        let (python, microphone) = (installed("wyoming/bin/python"), repository("tests/peers/microphone.py"));
        let mut command = Command::new(&python);
        command
            .current_dir(stack.folder.path())
            .args(["-m", "wyoming_satellite", "--no-zeroconf", "--name=office"])
            .args(own_wake);
        command.args([
            format!("--uri=tcp://127.0.0.1:{port}"),
            format!("--mic-command={python:?} {microphone:?} said"),
        ]);
        command
            .arg("--snd-command=sh -c 'sox -t s16 -r 22050 -c 1 - partial.wav && mv partial.wav said.wav'");
        let _satellite = Peer::start(&mut command)?;
        stack.until("gateway", State::Ready).await?;
        recorded(&stack, &request)?;
        stack.until_state("fan.office", Some("on")).await?;
        eventually("the reply", async || stack.path("said.wav").exists()).await?;
        crate::assert_resembles(&played(&stack).await?, "fan is on");
    }
    Ok(())
}

#[tokio::test]
async fn a_second_machine_runs_only_wakeword_and_player() -> Result<()> {
    let (stack, voice, sound) =
        (Stack::start("").await?, Voice::english().await?, SoundServer::start(Acoustics::OpenSpeaker).await?);
    let folder = tempfile::tempdir()?;
    let nats = serde_json::to_value(&stack.config.nats)?;
    let settings =
        json!({"room": {"name": "office"}, "nats": {"url": nats["url"], "password": nats["password"]}});
    fs::write(folder.path().join("steward.yaml"), settings.to_string())?;
    let mut services = Vec::new();
    for service in ["wakeword", "player"] {
        services.push(Peer::start(steward(folder.path()).args(["run", service]).envs(sound.environment()))?);
        stack.until(service, State::Ready).await?;
    }
    let mut reports = stack.bus.follow(steward_proto::subjects::report()).await?;
    sound.speak(&joined(&[&silence(2.0), &voice.say("Hey Steward, turn on the fan.").await?])).await?;
    let start = sound.position();
    steward_testbed::within("the turn", reports.next()).await?;
    sound.speak(&silence(0.5)).await?;
    assert_eq!(stack.state_of("fan.office").await?, "on");
    let words = stack.transcribe(&sound.played_since(start)).await?;
    crate::assert_resembles(&words, "fan is on");
    Ok(())
}
