//! Having the agent's words spoken.

use std::time::Duration;

use anyhow::Result;
use steward_kit::{
    bus::{Bus, Turn},
    synthesis,
};
use steward_proto::{
    subjects,
    v1::{Cancel, Language, OpenSynthesis},
};
use tokio::{sync::watch, time::timeout};

const LONGEST_FILLER: Duration = Duration::from_secs(3);

pub async fn speak(
    bus: &Bus,
    turn: &Turn,
    text: watch::Receiver<String>,
    language: Language,
    paced: bool,
) -> Result<i64> {
    synthesis::speak(
        bus,
        turn,
        text,
        OpenSynthesis { language: language.into(), paced, ..Default::default() },
    )
    .await
}

/// Says "one moment" as a turn of its own, so that it is no part of the reply. Returns once it has been played.
pub async fn fill(bus: &Bus, turn: &Turn, words: String, language: Language) {
    let play = async {
        let mut playbacks = bus.follow(subjects::playback().at(&turn.site)).await?;
        let (_, whole) = watch::channel(words);
        speak(bus, turn, whole, language, true).await?;
        anyhow::Ok(playbacks.next_of(turn).await)
    };
    if !matches!(timeout(LONGEST_FILLER, play).await, Ok(Ok(_))) {
        bus.send(subjects::cancel(), turn, Cancel::default()).await;
    }
}
