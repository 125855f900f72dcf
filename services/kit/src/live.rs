//! Saying a recording to Steward in real time, as a satellite would, and timing the answer.

use std::time::Duration;

use anyhow::Result;
use steward_proto::{
    SiteId,
    v1::{Ask, OpenRecognition, TurnRecord},
};
use tokio::time::{Instant, sleep_until};

use crate::{
    audio::{self, SPEECH_RATE},
    bus::{Bus, Turn},
    config::Config,
    exchange::{Event, Exchange},
    recognition::{self, Feed},
};

const FRAME: usize = SPEECH_RATE as usize / 50;

/// Gives the turn, and the time from the last of `samples` to the first sound of the reply.
/// That is zero if the reply began before the speaker had finished.
pub async fn say(
    bus: &Bus,
    config: &Config,
    site: SiteId,
    samples: &[f32],
) -> Result<(TurnRecord, Option<Duration>)> {
    let (turn, (mut feed, audio)) = (Turn::begin(site), Feed::channel());
    let mut exchange =
        Exchange::ask(bus, config, turn.clone(), Ask { speak: true, ..Ask::default() }).await?;
    let start = Instant::now();
    let talk = async {
        let mut sent = 0;
        for frame in samples.chunks(FRAME).chain(std::iter::repeat(&[0.0; FRAME][..])) {
            sent += frame.len();
            sleep_until(start + audio::duration_of(sent, SPEECH_RATE)).await;
            feed.push(frame);
        }
    };
    let speak = async {
        tokio::join!(talk, recognition::recognise(bus, &turn, OpenRecognition::default(), audio));
        std::future::pending().await
    };
    let listen = async {
        let (last_word, mut wait) = (start + audio::duration_of(samples.len(), SPEECH_RATE), None);
        loop {
            match exchange.next().await? {
                Event::Speech(speech) if speech.audio.is_some() => wait = wait.or(Some(last_word.elapsed())),
                Event::Report(record) => return Ok((record, wait)),
                _ => {}
            }
        }
    };
    tokio::select! {
        outcome = listen => outcome,
        never = speak => never,
    }
}
