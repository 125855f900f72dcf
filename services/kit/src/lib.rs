//! What every Steward service needs: the bus, configuration, telemetry, audio and model files.

pub mod audio;
pub mod bus;
pub mod child;
pub mod clock;
pub mod complaints;
pub mod config;
pub mod engines;
pub mod events;
pub mod exchange;
pub mod health;
pub mod heard;
#[cfg(feature = "hearing")]
pub mod hearing;
pub mod home;
#[cfg(feature = "inference")]
pub mod inference;
#[cfg(feature = "jinja")]
pub mod jinja;
pub mod json;
pub mod live;
pub mod location;
pub mod metrics;
pub mod models;
pub mod output;
pub mod peers;
pub mod recognition;
pub mod rooms;
pub mod sentences;
pub mod service;
#[cfg(feature = "sound-card")]
pub mod sound_card;
pub mod store;
pub mod synthesis;
pub mod telemetry;
pub mod text;
pub mod tools;
#[cfg(feature = "voice-activity")]
pub mod voice_activity;
pub mod wake_engine;
pub mod web;
pub mod worker;
pub mod wyoming;

/// Chooses the TLS implementation for HTTPS, secure WebSockets and NATS. Call it before any of them.
#[allow(deprecated, reason = "the post-quantum provider would add a large C build to every board")]
pub fn install_tls() {
    // The only error is that it has been installed already.
    let _ = rustls::crypto::ring::default_provider().install_default();
}
