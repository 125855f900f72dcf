//! Text in, audio out, sentence by sentence.

mod finishing;
mod prepared;
mod remote;
mod session;
mod speakable;
mod speaker;
mod underway;
mod voices;

use std::{collections::BTreeSet, time::Duration};

use anyhow::Result;
use futures_util::FutureExt;
pub use remote::RemoteVoice;
pub use speaker::{SPEECH_RATE, Speaker};
use steward_kit::{config::engines::Provider, inference, models, service::Service};
use steward_proto::subjects;
use tokio::task::JoinSet;
use tracing::{Instrument, warn};
pub use voices::check_phonemiser;

const MAX_STREAMS: usize = 32;
const REST_INTERVAL: Duration = Duration::from_secs(600);

pub async fn serve(Service { config, bus, health }: Service) -> Result<()> {
    inference::use_threads(config.models.threads);
    models::keep_trying(&health, "replies are not spoken", async || voices::check_phonemiser()).await;
    let (speaker, losses) = Speaker::load(&config).await?;
    let mut requests = bus.share(subjects::open_synthesis(), "tts").await?.in_turns();
    // Every replica hears them, as any may get the reply.
    let mut guesses = bus.follow(subjects::rehearse()).await?;
    if losses.is_empty() {
        health.ready(speaker.describe());
    } else {
        health.degraded(losses.join("; "));
    }

    for name in config
        .all_voices()
        .flatten()
        .flatten()
        .filter_map(|voice| Some(config.remote_voice(&voice)?.0.to_owned()))
        .collect::<BTreeSet<_>>()
    {
        if matches!(config.engine(&name)?, (Provider::OpenAi, engine) if engine.url.as_ref().is_none_or(|url| url.contains("api.openai.com")))
        {
            warn!(
                "OpenAI ends its speech route on 2027-01-06; after that, the voice that follows `{name}` is used"
            );
        }
    }
    let (mut running, mut restoring) = (JoinSet::new(), std::pin::pin!(speaker.restore().fuse()));
    let rest = async {
        loop {
            tokio::time::sleep(REST_INTERVAL).await;
            speaker.rest().await;
        }
    };
    let mut upkeep = std::pin::pin!(async { tokio::join!(prepared::keep_up(&bus, &config, &speaker), rest) });
    loop {
        let mut request = tokio::select! {
            biased;
            _ = &mut upkeep => return Ok(()),
            guess = guesses.next() => {
                while running.try_join_next().is_some() {}
                if running.is_empty() && let Some(words) = speakable::sentences_of(&guess.message.text).next() {
                    speaker.at(&config, &guess.from.site).rehearse(&words, guess.message.language());
                }
                continue;
            }
            request = requests.next() => request,
            Err(error) = &mut restoring => return Err(error),
        };
        while running.try_join_next().is_some() {}
        if running.len() >= MAX_STREAMS {
            request
                .responder
                .refuse(format!("tts serves {MAX_STREAMS} replies at most; run another replica"))
                .await;
        } else {
            request
                .message
                .set_language(config.language_at(&request.from.site).unless(request.message.language()));
            let span = request.from.span.clone();
            running.spawn(
                session::run(bus.clone(), speaker.at(&config, &request.from.site), request).instrument(span),
            );
        }
    }
}
