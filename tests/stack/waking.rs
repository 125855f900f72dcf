//! The wake phrase, while somebody else talks in the background.

use anyhow::Result;
use steward_kit::{
    audio::{SPEECH_RATE, Sound},
    config::Config,
    models::{self, catalog::Model},
};
use steward_testbed::{Voice, joined, long_replies, over, silence};
use steward_wakeword::Spotter;

const TRIES: usize = 80;
const FAINTER_DB: f32 = 8.0;

#[tokio::test]
async fn the_phrase_is_heard_over_a_fainter_voice_and_other_words_are_not_taken_for_it() -> Result<()> {
    let (config, voice) = (Config::load(None)?, Voice::english().await?);
    let files = models::obtain(&config.models, &Model::recogniser(&config.wakeword.model)?).await?;
    let (spotter, background) =
        (Spotter::open(&files, &config.wakeword)?, long_replies(&voice).await?.concat());
    let wakes = async |words| {
        // Played slower, it is somebody else's voice.
        let said = Sound { rate: 14_000, ..voice.say(words).await? }.resampled(SPEECH_RATE)?;
        let (said, mut count) = (joined(&[&silence(0.1), &said, &silence(0.5)]), 0);
        for from in (0..TRIES).map(|index| index * background.len() / TRIES) {
            let mixed = over(&said, &background[from..], FAINTER_DB);
            count += usize::from(spotter.spot(&mixed.samples, false)?.is_some());
        }
        anyhow::Ok(count)
    };
    let (heard, wrongly) = (wakes("Hey Steward.").await?, wakes("Hey there.").await?);
    assert!(heard > TRIES * 3 / 4 && wrongly == 0, "{heard} and {wrongly} of {TRIES}");
    Ok(())
}
