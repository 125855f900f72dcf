//! Bringing out the loudest voice in a short sound, so that the model does not write down a fainter one.

use steward_kit::audio::level_db;

/// 20 ms.
const BLOCK: usize = 320;
/// Sound within this of the loudest block is left alone. Below that, each decibel becomes two.
const KEPT_DB: f32 = 8.0;

pub fn foreground(samples: &[f32]) -> Vec<f32> {
    let levels = Vec::from_iter(samples.chunks(BLOCK).map(level_db));
    let loudest = |levels: &[f32]| levels.iter().copied().fold(f32::MIN, f32::max);
    let knee = loudest(&levels) - KEPT_DB;
    // A block shares its neighbours' level, which spares the consonants beside a vowel.
    let gain_at = |block: usize| {
        let level = loudest(&levels[block.saturating_sub(1)..levels.len().min(block + 2)]);
        10f32.powf((level - knee).min(0.0) / 20.0)
    };
    let faded = samples.chunks(BLOCK).enumerate().flat_map(|(block, samples)| {
        let (from, to) = (gain_at(block), gain_at(block + 1));
        let gains = (0..BLOCK).map(move |index| from + (to - from) * index as f32 / BLOCK as f32);
        samples.iter().zip(gains).map(|(sample, gain)| sample * gain)
    });
    faded.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_loudest_sound_is_kept_and_a_faint_one_fades() {
        let sound = [0.05, 0.5, 0.3, 0.05].map(|level| vec![level; 10 * BLOCK]).concat();
        let brought_out = foreground(&sound);
        assert_eq!(brought_out[10 * BLOCK..30 * BLOCK], sound[10 * BLOCK..30 * BLOCK]);
        assert!((level_db(&sound[..5 * BLOCK]) - level_db(&brought_out[..5 * BLOCK]) - 12.0).abs() < 0.1);
    }

    #[test]
    fn silence_of_any_length_stays_so() {
        for length in [0, 1, BLOCK, BLOCK + 1] {
            assert_eq!(foreground(&vec![0.0; length]), vec![0.0; length]);
        }
    }
}
