//! Short words over a reply: those that should end it, and those that should not.

use anyhow::Result;
use fastrand::Rng;
use steward_kit::bus::Turn;
use steward_proto::{subjects, v1::Hush};
use steward_testbed::{Acoustics, Listener, Room, Voice};
use steward_wakeword::Ear;

use crate::{
    accuracy::Clip,
    setting,
    wake::{ENGLISH_VOICES, MANDARIN_VOICES},
};

const SPOKEN: [(&str, &str, &[&str]); 6] = [
    ("hey steward", ENGLISH_VOICES, &["Hey Steward.", "Hey Steward!"]),
    ("你好管家", MANDARIN_VOICES, &["你好管家。", "你好管家！"]),
    ("stop, be quiet", ENGLISH_VOICES, &["Stop!", "Stop.", "Be quiet."]),
    ("停, 停止, 别说了, 安静", MANDARIN_VOICES, &["停。", "停止。", "别说了。", "安静。"]),
    ("uh-huh, mm-hm, yeah, oh", ENGLISH_VOICES, &["Uh-huh.", "Mm-hm.", "Yeah.", "Oh."]),
    ("嗯, 嗯嗯, 哦", MANDARIN_VOICES, &["嗯。", "嗯嗯。", "哦。"]),
];
const COUGHS: usize = 24;
const LIVE_REPLIES: usize = 20;

pub async fn measure(clips: &[Clip]) -> Result<()> {
    in_the_virtual_room().await?;
    in_simulated_rooms(clips).await
}

/// Through the sound card and the whole stack: a murmur, and then "stop".
async fn in_the_virtual_room() -> Result<()> {
    let (mut room, voice) = (Room::start("", Acoustics::OpenSpeaker).await?, Voice::english().await?);
    let (words, mut ended) = ([voice.say("Uh-huh.").await?, voice.say("Stop!").await?], [0, 0]);
    for _ in 0..LIVE_REPLIES {
        room.start_long_reply(&voice).await?;
        let mut hushes = room.stack.bus.follow(subjects::hush()).await?;
        for (sound, ended) in words.iter().zip(&mut ended) {
            room.sound.speak(sound).await?;
            tokio::select! {
                _ = hushes.next() => { *ended += 1; break }
                passed = room.let_pass(1.2) => passed?,
            }
        }
        let turn = Turn::begin(room.stack.config.room.site()?);
        room.stack.bus.send(subjects::hush(), &turn, Hush::default()).await;
        room.next_turn().await?;
        room.let_pass(1.0).await?;
    }
    println!("\nOf {LIVE_REPLIES} replies, a murmur ended {}, and \"stop\" ended {}.", ended[0], ended[1]);
    room.stop().await
}

async fn in_simulated_rooms(clips: &[Clip]) -> Result<()> {
    let seed = setting("SEED", 1) as u64;
    let (mut own, mut baseline) = (Listener::new(seed).await?, Listener::new(seed).await?);
    let mut row = |name: &str, sounds: Vec<Vec<f32>>| {
        let mut ended = [0, 0];
        for sound in &sounds {
            ended[0] += usize::from(!own.hear(sound, Ear::sounds_of)?.is_empty());
            ended[1] += usize::from(!baseline.hear(sound, |ear, it| vec![ear.cleaned(it)])?.is_empty());
        }
        println!("| {name} | {} | {} | {} |", sounds.len(), ended[0], ended[1]);
        anyhow::Ok(())
    };
    println!("\n| over a reply | said | ended it | baseline: the canceller's output |\n|---|---|---|---|");
    for (name, voices, phrases) in SPOKEN {
        let mut sounds = Vec::new();
        for voice in voices.split(' ') {
            let voice = Voice::named(&format!("kokoro/{voice}"), 1.0).await?;
            for words in phrases {
                sounds.push(voice.say(words).await?.samples);
            }
        }
        row(name, sounds)?;
    }
    let mut random = Rng::with_seed(seed);
    row("coughs", (0..COUGHS).map(|_| cough(&mut random)).collect())?;
    let digits = clips.iter().filter(|clip| clip.set.starts_with("digits"));
    row("digits, human", digits.map(|clip| clip.sound.samples.clone()).collect())
}

/// One to three bursts of muffled noise, each of which dies away.
fn cough(random: &mut Rng) -> Vec<f32> {
    let (mut samples, mut muffled, muffling) = (Vec::new(), 0.0, 0.5 + 0.4 * random.f32());
    for _ in 0..random.usize(1..=3) {
        let length = random.usize(3_000..6_000);
        samples.extend((0..length).map(|index| {
            muffled = muffling * muffled + random.f32() - 0.5;
            muffled * (-4.0 * index as f32 / length as f32).exp()
        }));
    }
    samples
}
