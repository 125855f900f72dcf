//! Audio in, transcript out.

mod endpoint;
mod engines;
mod hints;
mod names;
mod recogniser;
mod remote;
mod session;
mod soundalikes;
mod tidy;
mod whisper;

use std::sync::Arc;

use anyhow::Result;
use engines::Engines;
pub use engines::try_out;
use futures_util::future::OptionFuture;
pub use hints::Hints;
pub use recogniser::{Recognised, Recogniser, Utterance};
use session::Sessions;
use steward_kit::{
    bus::{Bus, Received},
    inference,
    models::{self, catalog::Model},
    service::Service,
};
use steward_proto::subjects;
use tokio::{sync::Notify, task::JoinSet};
use tracing::Instrument;
pub use whisper::WhisperRecogniser;

const MAX_STREAMS: usize = 32;

pub async fn serve(Service { config, bus, health }: Service) -> Result<()> {
    inference::use_threads(config.models.threads);
    let (model, engines) = (Model::recogniser(&config.asr.model)?, Arc::new(Engines::new(&config)?));
    let load = async || {
        let open = |files: Vec<_>| Ok(Box::new(WhisperRecogniser::open(&files)?) as Box<dyn Recogniser>);
        models::load(&config.models, &model, open).await
    };
    let is_all_local = engines.remotes.is_empty();
    let lost = if is_all_local {
        "speech is not understood, though typed requests are"
    } else {
        "no local model stands in for `asr.engines`"
    };
    let is_loaded = Notify::new();
    let load = async {
        let local = models::keep_trying(&health, lost, load).await;
        engines.local.get_or_init(|| local);
        is_loaded.notify_one();
        // So that the subscription is there before anyone is told.
        tokio::task::yield_now().await;
        health.ready(Vec::from_iter(config.asr.engines.iter().chain([&model.name]).cloned()).join(", then "));
        Ok(())
    };
    let serve = async {
        OptionFuture::from(is_all_local.then(|| is_loaded.notified())).await;
        take_streams(&bus, Sessions::new(bus.clone(), config.clone(), engines.clone())).await
    };
    tokio::try_join!(load, serve, engines.restore()).map(drop)
}

async fn take_streams(bus: &Bus, sessions: Sessions) -> Result<()> {
    let mut requests = bus.share(subjects::open_recognition(), "asr").await?.in_turns();
    let (sessions, mut running) = (Arc::new(sessions), JoinSet::new());
    loop {
        let request: Received<_, _, _> = requests.next().await;
        while running.try_join_next().is_some() {}
        if running.len() >= MAX_STREAMS {
            request
                .responder
                .refuse(format!("asr serves {MAX_STREAMS} speakers at most; run another replica"))
                .await;
        } else {
            let span = request.from.span.clone();
            running.spawn(sessions.clone().run(request).instrument(span));
        }
    }
}
