//! From a recording to its transcript.

use std::{f32::consts::TAU, fs};

use anyhow::Result;
use serde_json::json;
use steward_kit::{
    audio::{self, SPEECH_RATE, Sound},
    bus::Turn,
    health::{self, State},
    recognition,
};
use steward_proto::{SiteId, subjects, v1::OpenRecognition};
use steward_testbed::{Outcome, Signal, Stack, Voice, eventually, silence, within};
use tokio::{process::Command, sync::mpsc};

use crate::{actions, assert_heard};

#[tokio::test]
async fn every_ordinary_wav_gives_the_same_transcript() -> Result<()> {
    let (stack, voice) = (Stack::start("").await?, Voice::english().await?);
    audio::write_wav(&stack.path("plain.wav"), &voice.say("Turn on the kitchen light.").await?)?;
    for format in [
        "-r 8000",
        "-r 8000 -e u-law",
        "-r 11025 -b 8",
        "-r 22050 -c 2",
        "-r 44100 -c 2 -b 24",
        "-r 48000 -e float -b 32",
        "-r 48000 -c 6 -b 32",
    ] {
        let mut sox = Command::new("sox");
        assert!(
            Outcome::of(
                sox.current_dir(stack.folder.path())
                    .args(["-R", "plain.wav"])
                    .args(format.split(' '))
                    .arg("other.WAV")
            )
            .await?
            .succeeded
        );
        let turn = stack.ask(&["--wav", "other.WAV"]).await?;
        assert_heard(&turn, "turn on the kitchen light");
        assert_eq!(actions(&turn), ["turn_on light.kitchen done"], "{format}");
    }

    let whole = fs::read(stack.path("plain.wav"))?;
    for (bytes, cause) in [
        (&b""[..], "empty"),
        (&whole[..whole.len() / 2], "cut off"),
        (b"<html>Not found</html>", "not audio"),
    ] {
        fs::write(stack.path("bad.wav"), bytes)?;
        stack.run(&["ask", "--wav", "bad.wav"]).await?.refused(cause)?;
        stack.run(&["listen", "--wav", "bad.wav"]).await?.refused(cause)?;
    }
    stack.run(&["ask", "--wav", "absent.wav"]).await?.refused("absent.wav")
}

#[tokio::test]
async fn silence_noise_and_music_give_no_transcript_but_a_real_thank_you_does() -> Result<()> {
    let (stack, voice) = (Stack::start("").await?, Voice::english().await?);
    let sound = |at: &mut dyn FnMut(f32) -> f32| Sound {
        rate: SPEECH_RATE,
        samples: (0..64_000).map(|index| at(index as f32 / 16e3)).collect(),
    };
    let (mut random, mut rumble) = (fastrand::Rng::with_seed(1), 0.0);
    let melody = |beat: f32, root: f32, decay: f32| {
        move |time: f32| {
            let hertz = root * [1.0, 1.26, 1.5, 1.33, 2.0, 1.68, 1.12][(time / beat) as usize % 7];
            let overtones: f32 =
                (1..9).map(|n| (TAU * hertz * n as f32 * (time % beat)).sin() / n as f32).sum();
            0.2 * overtones * (-decay * (time % beat)).exp()
        }
    };
    let hiss = sound(&mut |_| (random.f32() - 0.5) * 0.2);
    let fan = sound(&mut |time| {
        rumble = 0.96 * rumble + (random.f32() - 0.5) * 0.1;
        rumble * (1.0 + 0.3 * (TAU * 17.0 * time).sin()) + 0.1 * (TAU * 120.0 * time).sin()
    });
    let music = [melody(0.3, 220.0, 5.0), melody(0.5, 165.0, 0.5), melody(0.15, 110.0, 9.0)]
        .map(|mut melody| sound(&mut melody));
    for sound in [silence(3.0), hiss, fan].iter().chain(&music) {
        let turn = stack.ask_aloud(sound).await?;
        assert_eq!([&turn["transcript"], &turn["reply"], &turn["end"]], ["", "", "nothing_said"]);
    }
    assert_heard(&stack.ask_aloud(&voice.say("Thank you.").await?).await?, "thank you");
    Ok(())
}

#[tokio::test]
async fn the_homes_names_are_heard_as_they_are_spelled() -> Result<()> {
    let (stack, voice) = (Stack::start("").await?, Voice::english().await?);
    let request = voice.say("Turn on the flower lamp.").await?;
    let unaided = stack.ask_aloud(&request).await?;
    assert!(!unaided["transcript"].to_string().to_lowercase().contains("flour"), "{unaided}");
    stack
        .load_home(&json!({"entities": [{"entity_id": "light.stall", "name": "Flour Lamp", "state": "off"}]}))
        .await?;
    let aided = stack.ask_aloud(&request).await?;
    assert!(aided["transcript"].to_string().to_lowercase().contains("flour"), "{aided}");
    assert_eq!(actions(&aided), ["turn_on light.stall done"]);
    Ok(())
}

#[tokio::test]
async fn an_utterance_is_replayed_when_its_replica_dies() -> Result<()> {
    let (stack, voice) = (Stack::start("").await?, Voice::english().await?);
    let (bus, turn) = (&stack.bus, Turn::begin(SiteId::named("test")?));
    let speech = voice.say("Turn off the living room light.").await?.samples;
    let mut alive = bus.follow(subjects::recognition_alive().at(&turn.site)).await?;
    let mut transcripts = bus.follow(subjects::transcript().at(&turn.site)).await?;
    let (frames, audio) = mpsc::channel(2);
    let speak = async {
        frames.send(audio::frame(&speech[..8_000], SPEECH_RATE, 0, 0)).await?;
        within("the first replica", alive.next()).await?;
        let spare = stack.command(&["run", "asr"]).spawn()?;
        let ready = async || {
            health::discover(bus)
                .await
                .unwrap()
                .iter()
                .filter(|it| it.service == "asr" && it.state == State::Ready)
                .count()
        };
        stack.signal_service("asr", Signal::KILL)?;
        eventually("another replica", async || ready().await > 0).await?;
        frames.send(audio::frame(&speech[8_000..], SPEECH_RATE, 8_000, 0)).await?;
        drop(frames);
        anyhow::Ok(spare)
    };
    let (_spare, ()) = tokio::try_join!(speak, async {
        recognition::recognise(bus, &turn, OpenRecognition::default(), audio).await;
        Ok(())
    })?;
    let transcript = within("the transcript", transcripts.next_of(&turn)).await?;
    assert_heard(
        &json!({"transcript": transcript.text, "failure": transcript.failure}),
        "turn off the living room light",
    );
    Ok(())
}
