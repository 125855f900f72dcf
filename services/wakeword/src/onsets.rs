//! Picking the stretches of sound that could open with a wake phrase, so that the costly model
//! runs about once for each thing that is said, and never in a quiet room.

use std::{collections::VecDeque, ops::Range, time::Duration};

use steward_kit::{
    audio::{SPEECH_RATE, samples_in},
    hearing::{VOICE_FRAME, VoiceActivity},
};

use crate::rises::{self, Rises};

const fn milliseconds(count: u64) -> u64 {
    samples_in(Duration::from_millis(count), SPEECH_RATE) as u64
}

const FRAMES_TO_START: u64 = 3;
const PRE_ROLL: u64 = milliseconds(300);
const PAUSE: u64 = milliseconds(190);
const SHORTEST_WORD: u64 = milliseconds(120);
/// Speech that goes on is checked after this long...
const FIRST_LOOK: u64 = milliseconds(1_500);
/// ...and again when it pauses, if a slow speaker's phrase could be that long.
const LONGEST_PHRASE: u64 = milliseconds(3_000);
/// "Hey ... steward": a short word, then a short gap, may be the phrase's first half.
const LONGEST_HALF: u64 = milliseconds(1_000);
const LONGEST_GAP: u64 = milliseconds(700);

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// With pre-roll before the speech.
    pub audio: Range<u64>,
    pub speech: Range<u64>,
    /// The speech had stopped by the end of `audio`.
    pub paused: bool,
    /// It began within other speech.
    pub has_risen: bool,
}

#[derive(Default)]
pub struct Onsets {
    position: u64,
    voiced_run: u64,
    speech: Option<Range<u64>>,
    looked: bool,
    previous: Range<u64>,
    voice: VoiceActivity,
    rises: Rises,
    /// Where a louder voice began within the speech.
    risen: VecDeque<u64>,
}

impl Onsets {
    pub fn hear(&mut self, samples: &[f32]) -> Vec<Candidate> {
        self.voice
            .frames(samples)
            .into_iter()
            .flat_map(|(voiced, level_db)| self.push(voiced, level_db))
            .collect()
    }

    fn push(&mut self, voiced: bool, level_db: f32) -> Vec<Candidate> {
        let mut candidates = self.follow_speech(voiced);
        let start = self.position.saturating_sub((rises::ATTACK * VOICE_FRAME) as u64);
        if self.rises.push(level_db) && self.speech.as_ref().is_some_and(|it| start > it.start + PRE_ROLL) {
            self.risen.push_back(start);
        }
        let paused = self.speech.is_none();
        while let Some(start) =
            self.risen.pop_front_if(|start| paused || self.position >= *start + FIRST_LOOK)
        {
            // With no pre-roll, which would open with the other voice's word.
            candidates.push(Candidate {
                audio: start..self.position,
                speech: start..self.position,
                paused,
                has_risen: true,
            });
        }
        candidates
    }

    fn follow_speech(&mut self, voiced: bool) -> Vec<Candidate> {
        self.position += VOICE_FRAME as u64;
        self.voiced_run = if voiced { self.voiced_run + 1 } else { 0 };
        if self.voiced_run >= FRAMES_TO_START {
            let start = self.position - self.voiced_run * VOICE_FRAME as u64;
            self.speech.get_or_insert(start..start).end = self.position;
        }
        let Some(speech) = self.speech.clone() else { return Vec::new() };
        let length = speech.end - speech.start;
        if !voiced && self.position - speech.end >= PAUSE {
            let worth_a_look = (SHORTEST_WORD..=LONGEST_PHRASE).contains(&length);
            let candidates = if worth_a_look { self.candidates(&speech, true) } else { Vec::new() };
            (self.previous, self.speech, self.looked) = (speech, None, false);
            candidates
        } else if length >= FIRST_LOOK && !self.looked {
            self.looked = true;
            self.candidates(&speech, false)
        } else {
            Vec::new()
        }
    }

    pub fn is_speaking(&self) -> bool {
        self.speech.is_some()
    }

    fn candidates(&self, speech: &Range<u64>, paused: bool) -> Vec<Candidate> {
        let Range { start, end } = self.previous;
        let may_be_first_half =
            (SHORTEST_WORD..=LONGEST_HALF).contains(&(end - start)) && speech.start - end <= LONGEST_GAP;
        let from = |start: u64| Candidate {
            audio: start.saturating_sub(PRE_ROLL)..self.position,
            speech: start..speech.end,
            paused,
            has_risen: false,
        };
        [from(speech.start)].into_iter().chain(may_be_first_half.then(|| from(start))).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    /// Plays silence and voice in turn. Gives each candidate's speech in ms, and whether it had paused.
    fn looks(milliseconds: &[usize]) -> Vec<(u64, u64, bool)> {
        let mut onsets = Onsets::default();
        let frames = milliseconds.iter().enumerate().flat_map(|(index, ms)| vec![index % 2 == 1; ms / 16]);
        let candidates = frames.flat_map(|voiced| onsets.push(voiced, -30.0));
        candidates
            .map(|candidate| (candidate.speech.start / 16, candidate.speech.end / 16, candidate.paused))
            .collect()
    }

    #[test]
    fn silence_and_clicks_cost_nothing() {
        assert_eq!(looks(&[60_000, 64, 1_600, 32, 1_600]), []);
    }

    #[test]
    fn a_phrase_is_checked_at_its_pause_and_long_speech_once() {
        assert_eq!(looks(&[800, 800, 800]), [(800, 1_600, true)]);
        assert_eq!(looks(&[800, 20_000, 800]), [(800, 2_304, false)]);
    }

    #[test]
    fn a_louder_voice_within_long_speech_is_checked_too() {
        let (mut onsets, level) =
            (Onsets::default(), |frame| if (300..400).contains(&frame) { -20.0 } else { -30.0 });
        let starts =
            (0..600).flat_map(|frame| onsets.push(true, level(frame))).map(|it| it.audio.start / 256);
        assert_eq!(Vec::from_iter(starts), [0, 293]);
    }

    #[test]
    fn a_phrase_with_a_gap_in_it_is_also_checked_whole() {
        assert_eq!(looks(&[0, 320, 320, 480, 800]), [(0, 320, true), (640, 1_120, true), (0, 1_120, true)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_candidate_is_short(milliseconds in prop::collection::vec(0..4_000usize, 0..40)) {
            for (start, end, _) in looks(&milliseconds) {
                prop_assert!(start < end && end - start <= 4_700);
            }
        }
    }
}
