//! The two ends of an open output. [`Feed`] runs in the audio callback: it never allocates, locks or blocks.

use std::{
    sync::{
        Arc,
        atomic::{AtomicI64, AtomicU32, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use rtrb::{Consumer, Producer, RingBuffer};
use steward_kit::clock;

/// Well above what tts sends ahead, and above the longest cue.
const LANE_SECONDS: usize = 8;

#[derive(Default)]
struct LaneState {
    consumed: AtomicU64,
    skip_to: AtomicU64,
    /// When the lane last went from silence to sound, at the loudspeaker.
    resumed_at: AtomicI64,
}

#[derive(Default)]
struct Controls {
    volume: AtomicU32,
    latency_micros: AtomicI64,
}

/// A queue of samples. Positions count every sample ever written.
pub struct Lane {
    ring: Producer<f32>,
    state: Arc<LaneState>,
    written: u64,
}

impl Lane {
    /// False if they did not all fit.
    pub fn write(&mut self, samples: &[f32]) -> bool {
        let fitted = samples.iter().take_while(|sample| self.ring.push(**sample).is_ok()).count();
        self.written += fitted as u64;
        fitted == samples.len()
    }

    /// The next callback drops all that is queued.
    pub fn clear(&self) {
        self.state.skip_to.store(self.written, Relaxed);
    }

    pub fn written(&self) -> u64 {
        self.written
    }

    pub fn consumed(&self) -> u64 {
        self.state.consumed.load(Relaxed)
    }

    pub fn resumed_at(&self) -> i64 {
        self.state.resumed_at.load(Relaxed)
    }
}

struct LaneEnd {
    ring: Consumer<f32>,
    state: Arc<LaneState>,
    consumed: u64,
    was_silent: bool,
}

impl LaneEnd {
    fn skip_cleared(&mut self) {
        let cleared = self.state.skip_to.load(Relaxed).saturating_sub(self.consumed) as usize;
        if let Ok(chunk) = self.ring.read_chunk(cleared.min(self.ring.slots())) {
            self.consumed += chunk.len() as u64;
            self.was_silent |= !chunk.is_empty();
            chunk.commit_all();
        }
    }

    fn next(&mut self, heard_at: i64) -> f32 {
        let sample = self.ring.pop().ok();
        if sample.is_some() && self.was_silent {
            self.state.resumed_at.store(heard_at, Relaxed);
        }
        self.was_silent = sample.is_none();
        self.consumed += u64::from(sample.is_some());
        sample.unwrap_or_default()
    }
}

/// Cues have their own lane, so that a reply never waits for one.
pub struct Mixer {
    pub rate: u32,
    pub speech: Lane,
    pub cues: Lane,
    played: Consumer<f32>,
    controls: Arc<Controls>,
}

pub struct Feed {
    lanes: [LaneEnd; 2],
    played: Producer<f32>,
    controls: Arc<Controls>,
}

pub fn connect(rate: u32) -> (Mixer, Feed) {
    let lane = || {
        let (producer, consumer) = RingBuffer::new(rate as usize * LANE_SECONDS);
        let state = Arc::<LaneState>::default();
        (
            Lane { ring: producer, state: state.clone(), written: 0 },
            LaneEnd { ring: consumer, state, consumed: 0, was_silent: true },
        )
    };
    let ((speech, speech_end), (cues, cues_end)) = (lane(), lane());
    let (producer, played) = RingBuffer::new(rate as usize);
    let controls = Arc::<Controls>::default();
    let feed = Feed { lanes: [speech_end, cues_end], played: producer, controls: controls.clone() };
    (Mixer { rate, speech, cues, played, controls }, feed)
}

impl Mixer {
    /// Squared, because that is closer to how loudness is heard.
    pub fn set_volume(&self, volume: f32) {
        self.controls.volume.store((volume * volume).to_bits(), Relaxed);
    }

    /// From the callback to the loudspeaker.
    pub fn latency_micros(&self) -> i64 {
        self.controls.latency_micros.load(Relaxed)
    }

    /// What has gone out since the last call, silence included.
    pub fn take_played(&mut self) -> Vec<f32> {
        std::iter::from_fn(|| self.played.pop().ok()).collect()
    }
}

impl Feed {
    /// Gives `write` one sample for each of `frames`. They will be heard after `latency`.
    pub fn fill<Frame>(
        &mut self,
        frames: impl Iterator<Item = Frame>,
        latency: Duration,
        write: impl Fn(Frame, f32),
    ) {
        let gain = f32::from_bits(self.controls.volume.load(Relaxed));
        self.controls.latency_micros.store(clock::micros(latency), Relaxed);
        let heard_at = clock::now() + clock::micros(latency);
        self.lanes.iter_mut().for_each(LaneEnd::skip_cleared);
        for frame in frames {
            let mixed: f32 = self.lanes.iter_mut().map(|lane| lane.next(heard_at)).sum();
            let sample = (mixed * gain).clamp(-1.0, 1.0);
            write(frame, sample);
            let _ = self.played.push(sample);
        }
        for lane in &self.lanes {
            lane.state.consumed.store(lane.consumed, Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn callback(feed: &mut Feed) -> [f32; 3] {
        let mut buffer = [9.0; 3];
        feed.fill(buffer.iter_mut(), Duration::ZERO, |slot, sample| *slot = sample);
        buffer
    }

    #[test]
    fn clearing_silences_the_very_next_callback_and_spares_what_comes_after() {
        let (mut mixer, mut feed) = connect(8_000);
        mixer.set_volume(1.0);
        mixer.speech.write(&[0.5; 40_000]);
        assert_eq!(callback(&mut feed), [0.5; 3]);
        mixer.speech.clear();
        mixer.speech.write(&[0.25]);
        assert_eq!(callback(&mut feed), [0.25, 0.0, 0.0]);
        assert_eq!(mixer.speech.consumed(), mixer.speech.written());
    }

    #[test]
    fn a_cue_is_mixed_over_speech_and_the_echo_gets_what_went_out() {
        let (mut mixer, mut feed) = connect(8_000);
        mixer.set_volume(0.5);
        mixer.speech.write(&[0.5, 0.5]);
        mixer.cues.write(&[0.5]);
        assert_eq!(callback(&mut feed), [0.25, 0.125, 0.0]);
        assert_eq!(mixer.take_played(), [0.25, 0.125, 0.0]);
    }
}
