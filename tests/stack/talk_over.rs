//! Interrupting by simply talking, where the loudspeaker is as loud at the microphone as the speaker.

use anyhow::Result;
use fastrand::Rng;
use steward_kit::audio::level_db;
use steward_proto::v1::turn_record::End;
use steward_testbed::{Acoustics, Room, Voice};
use steward_wakeword::OwnVoice;

const SECOND: usize = 16_000;
const REPLIES: [&str; 5] = [
    "Tomorrow will be mostly cloudy, with a high of eleven degrees and some rain in the evening.",
    "Three lights are on: the kitchen light, the desk lamp and the one above the front door.",
    "Your shopping list has milk, eggs, brown bread, six apples and a bag of rice on it.",
    "The boiler will be serviced on Monday morning, and the water will be off until noon.",
    "It is about four hundred kilometres by road, so the journey should take five hours.",
];
const INTERRUPTIONS: [&str; 4] = [
    "No, I meant the bedroom.",
    "What about tomorrow?",
    "Turn on the kitchen light.",
    "Wait, that is not right.",
];

/// The paths from a source to the microphone: a direct one, and reflections that die away.
struct Paths(Vec<(usize, f32)>);

impl Paths {
    fn new(random: &mut Rng, delay: usize, ring: usize) -> Self {
        let mut reflection = |_| {
            let later = random.usize(40..ring);
            (delay + later, (random.f32() - 0.5) * 0.8 * 1e-3f32.powf(later as f32 / ring as f32))
        };
        Self((0..120).map(&mut reflection).chain([(delay, 1.0)]).collect())
    }

    /// Adds what arrives of `sound` to `microphone`, at the level of ordinary speech.
    fn carry(&self, sound: &[f32], microphone: &mut [f32]) {
        let power: f32 = self.0.iter().map(|(_, gain)| gain * gain).sum();
        let scale = 10f32.powf((-26.0 - level_db(sound)) / 20.0) / power.sqrt();
        for (delay, gain) in &self.0 {
            let (heard, gain, mut index) = (&mut microphone[*delay..], gain * scale, 0);
            let length = sound.len().min(heard.len());
            // An iterator would take minutes without optimisation.
            while index < length {
                heard[index] += sound[index] * gain;
                index += 1;
            }
        }
    }
}

#[tokio::test]
async fn steward_never_interrupts_itself_and_hears_nine_in_ten_who_do() -> Result<()> {
    let (voice, mut replies, mut interruptions) = (Voice::english().await?, Vec::new(), Vec::new());
    for words in REPLIES {
        replies.push(voice.say(words).await?.samples);
    }
    // Played slower or faster, it is somebody else's voice.
    for (words, rate) in INTERRUPTIONS.into_iter().zip([13_000, 14_500, 17_500, 12_000]) {
        let sound = steward_kit::audio::Sound { rate, ..voice.say(words).await? };
        interruptions.push(sound.resampled(SECOND as u32)?.samples);
    }
    let (mut random, mut by_itself, mut heard) = (Rng::with_seed(8), 0, 0);
    for _room in 0..20 {
        let (delay, ring) =
            (random.usize(SECOND / 100..SECOND * 15 / 100), random.usize(SECOND / 5..SECOND * 6 / 10));
        let (loudspeaker, speaker) = (Paths::new(&mut random, delay, ring), Paths::new(&mut random, 0, ring));
        let (mut own, mut position) = (OwnVoice::new(true).with_talk_over(true), 0);
        for is_interrupted in [false, false, true, false, false, true, false, true] {
            let reply = random.choice(&replies).unwrap();
            let mut microphone =
                Vec::from_iter((0..(reply.len() + SECOND) / 320 * 320).map(|_| (random.f32() - 0.5) * 0.003));
            loudspeaker.carry(reply, &mut microphone);
            let begins = random.usize(SECOND / 2..2 * SECOND);
            if is_interrupted {
                speaker.carry(random.choice(&interruptions).unwrap(), &mut microphone[begins..]);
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
