//! Neural voice activity detection, one short frame at a time.

use crate::audio;

/// Samples that are judged together: 16 ms.
pub const VOICE_FRAME: usize = 256;

const STARTS_ABOVE: f32 = 0.6;
const ENDS_BELOW: f32 = 0.45;

pub struct VoiceActivity {
    detector: Box<earshot::Detector>,
    waiting: Vec<f32>,
    voiced: bool,
}

impl Default for VoiceActivity {
    fn default() -> Self {
        Self { detector: earshot::Detector::default_boxed(), waiting: Vec::new(), voiced: false }
    }
}

impl VoiceActivity {
    /// For each frame that `samples` completes, whether it holds a voice.
    pub fn push(&mut self, samples: &[f32]) -> Vec<bool> {
        self.frames(samples).into_iter().map(|(voiced, _)| voiced).collect()
    }

    /// The same, with each frame's level in dBFS.
    pub fn frames(&mut self, samples: &[f32]) -> Vec<(bool, f32)> {
        self.waiting.extend(samples.iter().map(|sample| sample.clamp(-1.0, 1.0)));
        let judge = |frame| {
            let threshold = if self.voiced { ENDS_BELOW } else { STARTS_ABOVE };
            self.voiced = self.detector.predict_f32(frame) > threshold;
            (self.voiced, audio::level_db(frame))
        };
        let verdicts: Vec<_> = self.waiting.chunks_exact(VOICE_FRAME).map(judge).collect();
        self.waiting.drain(..verdicts.len() * VOICE_FRAME);
        verdicts
    }
}
