//! tts begins on a guess at the reply during a pause, and only the true reply is heard.

use steward_kit::{
    audio::{self, Sound},
    bus::Turn,
    exchange::{Event, Exchange},
};
use steward_proto::{
    SiteId, subjects,
    v1::{Ask, PartialTranscript, Transcript},
};
use steward_testbed::within;

use super::*;
use crate::assert_resembles;

/// Stands in for asr. Gives the guess at the pause, and the words in the reply's sound.
async fn guess_and_speech(stack: &Stack, before: &str, whole: &str) -> Result<(String, String)> {
    let (bus, turn) = (&stack.bus, Turn::begin(SiteId::named("hall")?));
    let mut guesses = bus.follow(subjects::rehearse()).await?;
    let ask = Ask { speak: true, ..Ask::default() };
    let mut exchange = Exchange::ask(bus, &stack.config, turn.clone(), ask).await?;
    let partial = PartialTranscript { context: None, text: before.into() };
    bus.send(subjects::partial_transcript(), &turn, partial).await;
    let guess = within("a guess", guesses.next()).await?.message.text;
    assert_eq!(stack.state_of("light.kitchen").await?, "off");
    bus.send(subjects::transcript(), &turn, Transcript { text: whole.into(), ..Transcript::default() }).await;

    let mut sound = Sound { rate: 0, samples: Vec::new() };
    loop {
        match exchange.next().await? {
            Event::Speech(speech) => speech.audio.iter().for_each(|frame| {
                sound.rate = frame.sample_rate;
                sound.samples.extend(audio::samples_of(frame));
            }),
            Event::Reply(_) => {}
            Event::Report(_) => return Ok((guess, stack.transcribe(&sound).await?)),
        }
    }
}

#[tokio::test]
async fn a_guessed_reply_is_heard_only_if_it_comes_true() -> Result<()> {
    let model = ScriptedModel::start().await?;
    let stack = Stack::start(&format!("llms: {{{}}}", model.section("m"))).await?;
    let (dim, question) = ("Set the kitchen light to 30%", "Why is the sky blue?");

    model.push(text("Perhaps tomorrow morning."));
    let (guess, words) = guess_and_speech(&stack, dim, &format!("{dim} if you think it wise")).await?;
    assert_eq!(guess, "The kitchen light is at 30%.");
    assert_resembles(&words, "perhaps tomorrow morning");
    assert!(!words.contains("kitchen"), "{words}");

    model.push(text("The air scatters blue light."));
    let (guess, words) = guess_and_speech(&stack, question, question).await?;
    assert_eq!(guess, "The air scatters blue light.");
    assert_resembles(&words, "the air scatters blue light");

    assert_resembles(&guess_and_speech(&stack, dim, dim).await?.1, "the kitchen light is at 30");
    Ok(())
}
