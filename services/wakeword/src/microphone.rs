//! Sound from a card or from a channel, as mono at 16 kHz.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use anyhow::Result;
use cpal::{Device, FromSample, SizedSample, Stream, StreamConfig, traits::DeviceTrait};
use steward_kit::{
    audio::{self, Resampler, SPEECH_RATE},
    sound_card::{self, CardState, Direction, Pulse},
    with_sample_type,
};
use tokio::sync::{Notify, mpsc, watch};

use crate::pacer::Pacer;

/// What the callback can hold for a reader that is late. Past it, new samples are dropped.
const RING_SECONDS: usize = 2;
/// In a quiet room sound is handed on this seldom: waking a thread costs more than what it then does.
const QUIET_BATCH: Duration = Duration::from_millis(200);

pub struct Microphone {
    source: Source,
    pub(crate) state: watch::Receiver<CardState>,
}

enum Source {
    Card { opened: mpsc::Receiver<Capture>, capture: Option<Box<Capture>>, bell: Arc<Bell> },
    Channel(mpsc::Receiver<Vec<f32>>),
}

#[derive(Default)]
struct Bell {
    news: Notify,
    is_quiet: AtomicBool,
}

struct Capture {
    ring: rtrb::Consumer<f32>,
    resampler: Resampler,
}

impl Microphone {
    pub fn sound_card(device: Option<String>) -> Result<Self> {
        let (captures, opened) = mpsc::channel(1);
        let bell = Arc::<Bell>::default();
        let its_bell = bell.clone();
        let state =
            sound_card::keep_open(Direction::Capture, device, move |device, config, format, pulse| {
                let (producer, ring) = rtrb::RingBuffer::new(config.sample_rate as usize * RING_SECONDS);
                let resampler = Resampler::new(config.sample_rate, SPEECH_RATE)?;
                let stream =
                    with_sample_type!(format, capture(device, config, producer, its_bell.clone(), pulse))?;
                captures
                    .blocking_send(Capture { ring, resampler })
                    .map_err(|_| anyhow::anyhow!("the room has closed"))?;
                Ok(stream)
            })?;
        Ok(Self { source: Source::Card { opened, capture: None, bell }, state })
    }

    /// A microphone that hears whatever is sent to it, at 16 kHz and in real time.
    pub fn channel(name: &str) -> (mpsc::Sender<Vec<f32>>, Self) {
        let (sender, receiver) = mpsc::channel(64);
        (
            sender,
            Self { source: Source::Channel(receiver), state: watch::channel(CardState::Open(name.into())).1 },
        )
    }

    /// While it is quiet, sound may come late, though none is lost.
    pub(crate) fn set_quiet(&self, is_quiet: bool) {
        if let Source::Card { bell, .. } = &self.source {
            bell.is_quiet.store(is_quiet, Relaxed);
        }
    }

    /// The next samples, whenever they come. Safe to cancel.
    pub(crate) async fn next(&mut self) -> Vec<f32> {
        match &mut self.source {
            Source::Channel(receiver) => match receiver.recv().await {
                Some(samples) => samples,
                None => std::future::pending().await,
            },
            Source::Card { opened, capture, bell } => loop {
                bell.news.notified().await;
                if let Ok(newer) = opened.try_recv() {
                    *capture = Some(Box::new(newer));
                }
                let Some(capture) = capture else { continue };
                let captured: Vec<f32> = std::iter::from_fn(|| capture.ring.pop().ok()).collect();
                let samples = capture.resampler.push(&captured);
                if !samples.is_empty() {
                    break samples;
                }
            },
        }
    }
}

fn capture<T: SizedSample>(
    device: &Device,
    config: StreamConfig,
    mut ring: rtrb::Producer<f32>,
    bell: Arc<Bell>,
    pulse: Pulse,
) -> Result<Stream>
where
    f32: FromSample<T>,
{
    let channels = usize::from(config.channels).max(1);
    let (mut pacer, mut unannounced) = (Pacer::default(), Duration::ZERO);
    let on_data = move |data: &[T], _: &_| {
        pulse.beat();
        for frame in data.chunks_exact(channels) {
            let sum: f32 = frame.iter().map(|sample| sample.to_sample::<f32>()).sum();
            let _ = ring.push(if sum.is_finite() { sum / channels as f32 } else { 0.0 });
        }
        let (period, is_quiet) =
            (audio::duration_of(data.len() / channels, config.sample_rate), bell.is_quiet.load(Relaxed));
        unannounced += period;
        if !is_quiet || unannounced >= QUIET_BATCH {
            unannounced = Duration::ZERO;
            bell.news.notify_one();
        }
        pacer.rest(period, is_quiet);
    };
    Ok(device.build_input_stream(config, on_data, sound_card::pause_on_error, None)?)
}
