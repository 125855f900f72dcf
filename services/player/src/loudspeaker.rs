//! Where the sound goes: a card, or a caller that takes it.

use std::time::Duration;

use anyhow::{Result, anyhow};
use cpal::{Device, FromSample, OutputCallbackInfo, SizedSample, Stream, StreamConfig, traits::DeviceTrait};
use steward_kit::{
    sound_card::{self, CardState, Direction, Pulse},
    with_sample_type,
};
use tokio::sync::{mpsc, watch};

use crate::mixer::{self, Feed, Mixer};

/// Some drivers report nonsense.
const MAX_LATENCY: Duration = Duration::from_millis(500);

pub struct Loudspeaker {
    /// A new one each time that the card is opened.
    pub(crate) mixers: mpsc::Receiver<Mixer>,
    pub(crate) state: watch::Receiver<CardState>,
}

impl Loudspeaker {
    pub fn sound_card(device: Option<String>) -> Result<Self> {
        let (opened, mixers) = mpsc::channel(1);
        let state =
            sound_card::keep_open(Direction::Playback, device, move |device, config, format, pulse| {
                let (mixer, feed) = mixer::connect(config.sample_rate);
                let stream = with_sample_type!(format, play(device, config, feed, pulse))?;
                opened.blocking_send(mixer).map_err(|_| anyhow!("the player has closed"))?;
                Ok(stream)
            })?;
        Ok(Self { mixers, state })
    }

    /// A loudspeaker whose sound the caller draws from the [`Feed`], in real time.
    pub fn drawn(name: &str, rate: u32) -> (Feed, Self) {
        let (opened, mixers) = mpsc::channel(1);
        let (mixer, feed) = mixer::connect(rate);
        drop(opened.try_send(mixer));
        (feed, Self { mixers, state: watch::channel(CardState::Open(name.into())).1 })
    }
}

fn play<T: SizedSample + FromSample<f32>>(
    device: &Device,
    config: StreamConfig,
    mut feed: Feed,
    pulse: Pulse,
) -> Result<Stream> {
    let channels = usize::from(config.channels).max(1);
    let on_data = move |data: &mut [T], info: &OutputCallbackInfo| {
        pulse.beat();
        let latency =
            info.timestamp().playback.saturating_duration_since(info.timestamp().callback).min(MAX_LATENCY);
        feed.fill(data.chunks_mut(channels), latency, |frame, sample| frame.fill(T::from_sample(sample)));
    };
    Ok(device.build_output_stream(config, on_data, sound_card::pause_on_error, None)?)
}
