//! Talking over a reply, where the loudspeaker is as loud at the microphone as the speaker.

use anyhow::Result;
use fastrand::Rng;
use steward_proto::v1::turn_record::End;
use steward_testbed::{Acoustics, Listener, Room, SimulatedRoom, Voice, long_replies};
use steward_wakeword::{Ear, OwnVoice};

const SECOND: usize = 16_000;
const INTERRUPTIONS: [&str; 4] = [
    "No, I meant the bedroom.",
    "What about tomorrow?",
    "Turn on the kitchen light.",
    "Wait, that is not right.",
];

#[tokio::test]
async fn steward_never_interrupts_itself_and_hears_nine_in_ten_who_do() -> Result<()> {
    let voice = Voice::english().await?;
    let (replies, mut interruptions) = (long_replies(&voice).await?, Vec::new());
    // Played slower or faster, it is somebody else's voice.
    for (words, rate) in INTERRUPTIONS.into_iter().zip([13_000, 14_500, 17_500, 12_000]) {
        let sound = steward_kit::audio::Sound { rate, ..voice.say(words).await? };
        interruptions.push(sound.resampled(SECOND as u32)?.samples);
    }
    let (mut random, mut by_itself, mut heard) = (Rng::with_seed(8), 0, 0);
    for _room in 0..20 {
        let room = SimulatedRoom::new(&mut random);
        let (mut own, mut position) = (OwnVoice::new(true).with_talk_over(true), 0);
        for is_interrupted in [false, false, true, false, false, true, false, true] {
            let reply = random.choice(&replies).unwrap();
            let mut microphone = room.echo_of(reply, &mut random);
            let begins = random.usize(SECOND / 2..2 * SECOND);
            if is_interrupted {
                room.speak(random.choice(&interruptions).unwrap(), &mut microphone[begins..]);
            }
            let (mut played, mut noticed) = (reply.chunks(320), None);
            for (index, captured) in microphone.chunks(320).enumerate() {
                played
                    .next()
                    .into_iter()
                    .for_each(|samples| own.played(samples, position, position as i64, "words"));
                own.clean(captured);
                position += 320;
                noticed = noticed.or(own.interruption().map(|_| index * 320));
            }
            match noticed {
                Some(at) if is_interrupted && at > begins => heard += 1,
                Some(_) => by_itself += 1,
                None => {}
            }
        }
    }
    println!("interrupted itself in {by_itself} of 160 replies, and heard {heard} of 60 interruptions");
    assert!(by_itself == 0 && heard >= 54);
    Ok(())
}

#[tokio::test]
async fn talking_over_a_reply_ends_it_and_is_the_next_request() -> Result<()> {
    let (mut room, voice) =
        (Room::start("wakeword: {talk_over: true}", Acoustics::OpenSpeaker).await?, Voice::english().await?);
    let request = voice.say("Hang on a moment, please. Turn on the kitchen light.").await?;
    room.start_long_reply(&voice).await?;
    room.sound.speak(&request).await?;
    assert_eq!(room.next_turn().await?.end(), End::Interrupted);
    let next = room.next_turn().await?;
    assert!(next.transcript.to_lowercase().contains("kitchen light"), "{next:?}");
    Ok(())
}

#[tokio::test]
async fn in_ringing_rooms_stop_and_the_wake_phrase_are_heard_and_no_murmur_is_taken_for_them() -> Result<()> {
    let (voice, mut listener) = (Voice::english().await?, Listener::new(3).await?);
    let (mut heard, mut mistaken) = (0, Vec::new());
    for rate in [13_000, 14_000, 15_000, 17_000, 18_000] {
        for (words, meant) in [
            ("Uh-huh.", None),
            ("Stop!", Some("stop")),
            ("Mm-hm.", None),
            ("Hey Steward.", Some("hey steward")),
        ] {
            let sound = steward_kit::audio::Sound { rate, ..voice.say(words).await? };
            let phrases = listener.hear(&sound.resampled(SECOND as u32)?.samples, Ear::sounds_of)?;
            match meant {
                Some(meant) => heard += usize::from(phrases.iter().any(|it| it.phrase == meant)),
                None => mistaken.extend(phrases),
            }
        }
    }
    assert!(heard >= 9 && mistaken.is_empty(), "{heard} of 10, and {mistaken:?}");
    Ok(())
}
