//! What wakeword and asr share: voice activity detection and the Whisper model.

mod decoder;
mod encoder;
mod spectrogram;
mod vocabulary;
mod whisper;
mod window;

pub use decoder::{Decoding, Scores};
pub use vocabulary::{Token, Vocabulary};
pub use whisper::{Spelling, Whisper};

pub use crate::voice_activity::{VOICE_FRAME, VoiceActivity};
