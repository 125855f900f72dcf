//! Keeping a microphone or a loudspeaker open, through unplugging and plugging in again.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use anyhow::{Context, Result};
use cpal::{
    BufferSize, Device, SampleFormat, Stream, StreamConfig, SupportedStreamConfig,
    traits::{DeviceTrait, HostTrait, StreamTrait},
};
use tokio::sync::watch;

const CHECK_INTERVAL: Duration = Duration::from_secs(1);
/// A sound server may take this long to wake a suspended device.
const FIRST_CALLBACK_CHECKS: u32 = 4;
const PERIODS_PER_SECOND: u32 = 40;

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Capture,
    Playback,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CardState {
    Opening,
    /// With the device's name.
    Open(String),
    /// With the cause.
    Missing(String),
}

/// A stream's callback beats this. Errors alone say little, as busy machines report many that pass.
#[derive(Clone, Default)]
pub struct Pulse(Arc<AtomicU64>);

impl Pulse {
    pub fn beat(&self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

/// A stream's error callback. A device that is gone fails without pause, which would take a whole core.
pub fn pause_on_error(_: cpal::Error) {
    std::thread::sleep(Duration::from_millis(2));
}

/// Calls `$build::<T>(…)` with the sample type of `$format`.
#[macro_export]
macro_rules! with_sample_type {
    ($format:expr, $build:ident $arguments:tt) => {
        match $format {
            cpal::SampleFormat::U8 => $build::<u8> $arguments,
            cpal::SampleFormat::I16 => $build::<i16> $arguments,
            cpal::SampleFormat::I24 => $build::<cpal::I24> $arguments,
            cpal::SampleFormat::I32 => $build::<i32> $arguments,
            cpal::SampleFormat::F32 => $build::<f32> $arguments,
            other => Err(anyhow::anyhow!("it only offers {other} samples; choose its `plughw` device")),
        }
    };
}

/// Opens the device whose id or name contains `wanted`, or the default one, with `build`, and does so
/// again whenever its callbacks stop. The device is closed when the returned receiver is dropped.
pub fn keep_open(
    direction: Direction,
    wanted: Option<String>,
    mut build: impl FnMut(&Device, StreamConfig, SampleFormat, Pulse) -> Result<Stream> + Send + 'static,
) -> Result<watch::Receiver<CardState>> {
    let (state, receiver) = watch::channel(CardState::Opening);
    std::thread::Builder::new().name("sound-card".into()).spawn(move || {
        while !state.is_closed() {
            // ALSA would print a screenful for every attempt on a machine with no card.
            #[cfg(target_os = "linux")]
            let _captured = alsa::Output::local_error_handler();
            let pulse = Pulse::default();
            match open(direction, wanted.as_deref(), |device, config, format| {
                build(device, config, format, pulse.clone())
            }) {
                Ok((stream, name)) => {
                    watch_over(&pulse, &state, name);
                    state.send_replace(CardState::Missing("it stopped working".into()));
                    drop(stream);
                }
                // The first cause of an outage is kept, so that it is logged once.
                Err(_) if matches!(*state.borrow(), CardState::Missing(_)) => {}
                Err(error) => drop(state.send_replace(CardState::Missing(format!("{error:#}")))),
            }
            std::thread::sleep(CHECK_INTERVAL);
        }
    })?;
    Ok(receiver)
}

/// Returns when the callbacks have stopped, or nobody is interested.
fn watch_over(pulse: &Pulse, state: &watch::Sender<CardState>, name: String) {
    const POLLS_PER_CHECK: u32 = 20;
    let beats = || pulse.0.swap(0, Ordering::Relaxed) > 0;
    let started = (0..FIRST_CALLBACK_CHECKS * POLLS_PER_CHECK).any(|_| {
        std::thread::sleep(CHECK_INTERVAL / POLLS_PER_CHECK);
        beats()
    });
    if started {
        state.send_replace(CardState::Open(name));
        std::thread::sleep(CHECK_INTERVAL);
        while beats() && !state.is_closed() {
            std::thread::sleep(CHECK_INTERVAL);
        }
    }
}

fn open(
    direction: Direction,
    wanted: Option<&str>,
    mut build: impl FnMut(&Device, StreamConfig, SampleFormat) -> Result<Stream>,
) -> Result<(Stream, String)> {
    let device = find(direction, wanted)?;
    let supported = usual_config(direction, &device)?;
    let short_periods = BufferSize::Fixed(supported.sample_rate() / PERIODS_PER_SECOND);
    let mut with = |buffer_size| {
        build(&device, StreamConfig { buffer_size, ..supported.config() }, supported.sample_format())
    };
    let stream = with(short_periods).or_else(|_| with(BufferSize::Default))?;
    stream.play()?;
    Ok((stream, label(&device)))
}

/// The names by which `wakeword.device` or `player.device` can choose.
pub fn choices(direction: Direction) -> Result<Vec<String>> {
    #[cfg(target_os = "linux")]
    let _captured = alsa::Output::local_error_handler();
    Ok(devices(direction)?.iter().map(label).collect())
}

/// The name of the device that would be opened, if it can be.
pub fn probe(direction: Direction, wanted: Option<&str>) -> Result<String> {
    #[cfg(target_os = "linux")]
    let _captured = alsa::Output::local_error_handler();
    let device = find(direction, wanted)?;
    usual_config(direction, &device).map(|_| label(&device))
}

fn usual_config(direction: Direction, device: &Device) -> Result<SupportedStreamConfig> {
    let supported = match direction {
        Direction::Capture => device.default_input_config(),
        Direction::Playback => device.default_output_config(),
    };
    supported.ok().context("none was found, or another program holds it")
}

fn devices(direction: Direction) -> Result<Vec<Device>> {
    let fits = |device: &Device| {
        if direction == Direction::Capture { device.supports_input() } else { device.supports_output() }
    };
    Ok(cpal::default_host().devices()?.filter(fits).collect())
}

fn find(direction: Direction, wanted: Option<&str>) -> Result<Device> {
    let host = cpal::default_host();
    let Some(wanted) = wanted else {
        let default = if direction == Direction::Capture {
            host.default_input_device()
        } else {
            host.default_output_device()
        };
        return default.context("none was found");
    };
    let mut devices = devices(direction)?;
    let is_exactly = |device: &Device| device.id().is_ok_and(|id| id.id() == wanted);
    let mentions = |device: &Device| label(device).to_lowercase().contains(&wanted.to_lowercase());
    let index = devices.iter().position(is_exactly).or_else(|| devices.iter().position(mentions));
    let labels = || devices.iter().map(label).collect::<Vec<_>>().join("; ");
    let index =
        index.with_context(|| format!("no device is called `{wanted}`; the choices are [{}]", labels()))?;
    Ok(devices.swap_remove(index))
}

fn label(device: &Device) -> String {
    let name = device.description().map(|description| description.name().to_owned()).unwrap_or_default();
    let id = device.id().map(|id| id.id().to_owned()).unwrap_or_default();
    format!("{id}: {name}")
}
