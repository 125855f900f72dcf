//! Bringing a local voice's sound to one rate and loudness, with no wait before the first word and a breath after the last.

use std::time::Duration;

use anyhow::{Result, ensure};
use steward_kit::audio::{Converter, samples_in};

use crate::{SPEECH_RATE, speaker::Piece, voices::Voice};

const LOUDEST_SAMPLE: f32 = 0.8;
const AUDIBLE: f32 = 0.016;
const BEFORE_SOUND: usize = samples_in(Duration::from_millis(20), SPEECH_RATE);
const AFTER_SOUND: usize = samples_in(Duration::from_millis(180), SPEECH_RATE);

pub fn say(voice: &mut dyn Voice, sentence: &str, mut take: impl FnMut(Piece) -> Result<()>) -> Result<()> {
    // Quiet is held back, since it may be the end.
    let (mut converter, mut held, mut has_begun) = (Converter::to(SPEECH_RATE), Vec::new(), false);
    let is_audible = |sample: &f32| sample.abs() > AUDIBLE;
    voice.say(sentence, &mut |part| {
        ensure!(
            part.sound.samples.iter().all(|sample| sample.is_finite()),
            "the voice produced no usable sound"
        );
        let samples = converter.push(&part.sound.samples, part.sound.rate)?;
        held.extend(samples.iter().map(|sample| softly_limited(sample * LOUDEST_SAMPLE / part.peak)));
        let Some((first, last)) = held.iter().position(is_audible).zip(held.iter().rposition(is_audible))
        else {
            return Ok(());
        };
        let start = if has_begun { 0 } else { first.saturating_sub(BEFORE_SOUND) };
        let samples: Vec<f32> = held.drain(..=last).skip(start).collect();
        let length = match part.length * SPEECH_RATE as usize / part.sound.rate as usize {
            _ if part.length == part.sound.samples.len() => samples.len() + AFTER_SOUND,
            length => length.saturating_sub(start),
        };
        take(Piece {
            samples,
            sentence_samples: (!std::mem::replace(&mut has_begun, true)).then_some(length),
        })
    })?;
    held.resize(AFTER_SOUND, 0.0);
    take(Piece { samples: held, sentence_samples: (!has_begun).then_some(AFTER_SOUND) })
}

/// For a sentence that turns out louder than was guessed.
fn softly_limited(sample: f32) -> f32 {
    let (over, room) = (sample.abs() - LOUDEST_SAMPLE, 1.0 - LOUDEST_SAMPLE);
    if over > 0.0 { (LOUDEST_SAMPLE + room * (over / room).tanh()).copysign(sample) } else { sample }
}

#[cfg(test)]
mod tests {
    use steward_kit::audio::Sound;

    use super::*;
    use crate::voices::Part;

    /// Silence, a word, a gap, a louder word and silence, in parts of this many samples.
    struct InParts(usize);

    impl Voice for InParts {
        fn say(&mut self, _: &str, take: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
            let all = [0.0, 0.4, 0.0, 0.9, 0.0].map(|level| vec![level; 6_000]).concat();
            let sound = |samples: &[f32]| Sound { rate: SPEECH_RATE, samples: samples.into() };
            all.chunks(self.0)
                .try_for_each(|part| take(Part { sound: sound(part), length: all.len(), peak: 0.4 }))
        }
    }

    #[test]
    fn a_sentence_sounds_the_same_however_it_is_cut() {
        let said = |size| {
            let (mut samples, mut beginnings) = (Vec::new(), 0);
            let take = |piece: Piece| {
                beginnings += usize::from(piece.sentence_samples.is_some());
                samples.extend(piece.samples);
                Ok(())
            };
            say(&mut InParts(size), "", take).unwrap();
            assert_eq!(beginnings, 1);
            samples
        };
        let whole = said(30_000);
        assert_eq!(whole.len(), BEFORE_SOUND + 18_000 + AFTER_SOUND);
        assert!(whole.iter().all(|sample| *sample <= 1.0));
        assert!([1_000, 6_000, 7_001].iter().all(|size| said(*size) == whole));
    }
}
