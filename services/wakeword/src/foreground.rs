//! Bringing out the loudest voice in a short sound, so that the model does not write down a fainter one.

use steward_kit::audio::level_db;

/// 20 ms.
const BLOCK: usize = 320;
/// Sound within this of the loudest block is left alone. Below that, each decibel becomes two.
const KEPT_DB: f32 = 8.0;
/// The voice begins a few blocks before the first that is within this of the loudest.
const BEGUN_DB: f32 = 6.0;
const SOFT_BEGINNING: usize = 3;
/// The model takes a word at the very start for the tail of another.
const LEAD_IN: usize = 10 * BLOCK;
/// Noise this far below the loudest block covers what is left of the fainter voice.
const NOISE_DB: f32 = 28.0;

/// Two ways of doing it, which fail on different sounds: the model has learnt to pass over silence and noise, but not speech.
pub fn foregrounds(samples: &[f32]) -> [Vec<f32>; 2] {
    let levels = Vec::from_iter(samples.chunks(BLOCK).map(level_db));
    let (faded, top) = (faded(samples, &levels), loudest(&levels));
    let begun = levels.iter().position(|level| *level > top - BEGUN_DB).unwrap_or_default();
    let after_silence = |block: usize| [&[0.0; LEAD_IN], &faded[block * BLOCK..]].concat();
    [after_silence(begun.saturating_sub(SOFT_BEGINNING)), with_noise(after_silence(0), top - NOISE_DB)]
}

fn loudest(levels: &[f32]) -> f32 {
    levels.iter().copied().fold(f32::MIN, f32::max)
}

fn gain(decibels: f32) -> f32 {
    10f32.powf(decibels / 20.0)
}

fn faded(samples: &[f32], levels: &[f32]) -> Vec<f32> {
    let knee = loudest(levels) - KEPT_DB;
    // A block shares its neighbours' level, which spares the consonants beside a vowel.
    let gain_at = |block: usize| {
        let level = loudest(&levels[block.saturating_sub(1)..levels.len().min(block + 2)]);
        gain((level - knee).min(0.0))
    };
    let faded = samples.chunks(BLOCK).enumerate().flat_map(|(block, samples)| {
        let (from, to) = (gain_at(block), gain_at(block + 1));
        let gains = (0..BLOCK).map(move |index| from + (to - from) * index as f32 / BLOCK as f32);
        samples.iter().zip(gains).map(|(sample, gain)| sample * gain)
    });
    faded.collect()
}

/// Its highs are rolled off, as those of speech are. It is seeded, so that one sound has one score.
fn with_noise(mut samples: Vec<f32>, noise_db: f32) -> Vec<f32> {
    let (mut random, mut latest) = (fastrand::Rng::with_seed(1), 0.0);
    let noise = Vec::from_iter(samples.iter().map(|_| {
        latest = 0.8 * latest + random.f32() - 0.5;
        latest
    }));
    let gain = gain(noise_db - level_db(&noise));
    samples.iter_mut().zip(noise).for_each(|(sample, noise)| *sample += gain * noise);
    samples
}

#[cfg(test)]
mod tests {
    use super::*;

    const PART: usize = 10 * BLOCK;

    fn between_faint_sounds() -> Vec<f32> {
        [0.05, 0.5, 0.3, 0.05].map(|level| vec![level; PART]).concat()
    }

    #[test]
    fn what_comes_before_the_loudest_sound_is_cut_and_what_follows_fades() {
        let sound = between_faint_sounds();
        let [cut, _] = foregrounds(&sound);
        let (kept, after) = cut[LEAD_IN + SOFT_BEGINNING * BLOCK..].split_at(2 * PART);
        assert_eq!(kept, &sound[PART..3 * PART]);
        assert!((level_db(&sound[..PART]) - level_db(&after[PART / 2..]) - 12.0).abs() < 0.1);
    }

    #[test]
    fn the_noise_follows_the_loudest_sound_and_nothing_is_cut() {
        let [_, covered] = foregrounds(&between_faint_sounds());
        assert_eq!(covered.len(), LEAD_IN + 4 * PART);
        assert!((level_db(&[0.5]) - level_db(&covered[..LEAD_IN]) - NOISE_DB).abs() < 1.0);
    }

    #[test]
    fn silence_of_any_length_stays_inaudible() {
        for length in [0, 1, BLOCK, BLOCK + 1] {
            assert!(foregrounds(&vec![0.0; length]).concat().iter().all(|sample| sample.abs() < 1e-5));
        }
    }
}
