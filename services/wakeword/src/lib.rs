//! A room's microphone: capture, echo cancellation, the wake phrase and pre-roll.

mod ear;
mod echo;
mod foreground;
mod history;
mod keyword_table;
mod meter;
mod microphone;
mod onsets;
mod pacer;
mod rises;
mod room;
mod spotter;
mod subtraction;
mod talk_over;

use anyhow::Result;
pub use ear::Ear;
pub use echo::OwnVoice;
pub use microphone::Microphone;
pub use onsets::{Candidate, Onsets};
use room::Room;
pub use spotter::{Detection, Spotter};
use steward_kit::{
    inference,
    models::{self, catalog::Model},
    service::Service,
    wake_engine::WakeEngine,
};
use tracing::warn;

/// Listens through the configured sound card.
pub async fn serve(service: Service) -> Result<()> {
    let microphone = Microphone::sound_card(service.config.wakeword.device.clone())?;
    serve_with(service, microphone).await
}

pub async fn serve_with(service: Service, microphone: Microphone) -> Result<()> {
    let config = &service.config;
    inference::use_threads(config.models.threads);
    let model = Model::recogniser(&config.wakeword.model)?;
    let load = async || {
        let settings = config.wakeword.clone();
        models::load(&config.models, &model, move |files| {
            inference::save_memory();
            Spotter::open(&files, &settings)
        })
        .await
    };
    let table = config
        .wakeword
        .table
        .as_ref()
        .map(|table| keyword_table::start(table, config.wakeword.library.as_deref()));
    let engine = WakeEngine::wyoming(config)?.or(table);
    let spotter = match engine {
        Some(_) => load()
            .await
            .inspect_err(|error| {
                warn!("nothing stands in for the wake engine, and \"stop\" is not heard: {error:#}")
            })
            .ok(),
        None => Some(models::keep_trying(&service.health, "the wake phrase is not heard", load).await),
    };
    Room::new(service, spotter, engine)?.run(microphone).await
}
