//! A room's loudspeaker: one reply at a time, cues, volume and interruption.

mod cues;
mod loudspeaker;
mod mixer;
mod player;
mod unanswered;

use anyhow::Result;
pub use loudspeaker::Loudspeaker;
pub use mixer::Feed;
use player::Player;
use steward_kit::service::Service;

/// Plays through the configured sound card.
pub async fn serve(service: Service) -> Result<()> {
    let loudspeaker = Loudspeaker::sound_card(service.config.player.device.clone())?;
    serve_with(service, loudspeaker).await
}

pub async fn serve_with(service: Service, loudspeaker: Loudspeaker) -> Result<()> {
    Player::new(service)?.run(loudspeaker).await
}
