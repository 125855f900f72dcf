//! From captured sound to the stretches that the spotter should check.

use crate::{
    echo::OwnVoice,
    history::History,
    onsets::{Candidate, Onsets},
};

/// How much later the cleaned sound is than the subtracted, in samples.
const CLEANING_DELAY: usize = 128;
/// Enough to fill the holes that cleaning leaves in a word.
const SUBTRACTED_SHARE: f32 = 0.3;

pub struct Ear {
    pub own_voice: OwnVoice,
    /// Without the echo.
    pub(crate) history: History,
    onsets: Onsets,
}

impl Ear {
    pub fn new(own_voice: OwnVoice) -> Self {
        Self { own_voice, history: History::default(), onsets: Onsets::default() }
    }

    /// Gives the sound without the echo, and the candidates that it completes.
    pub fn hear(&mut self, captured: &[f32]) -> (Vec<f32>, Vec<Candidate>) {
        let cleaned = self.own_voice.clean(captured);
        self.history.push(&cleaned);
        let mut candidates = self.onsets.hear(&cleaned);
        // What the canceller leaves of a reply rises and falls all the time.
        candidates
            .retain(|candidate| !(candidate.has_risen && self.own_voice.spoke_during(&candidate.speech)));
        (cleaned, candidates)
    }

    pub fn cleaned(&self, candidate: &Candidate) -> Vec<f32> {
        self.history.get(candidate.audio.clone())
    }

    /// The sounds to look for a phrase in, one after the other. Over a reply the first has whole words, and the
    /// second has less echo.
    pub fn sounds_of(&self, candidate: &Candidate) -> Vec<Vec<f32>> {
        let cleaned = self.cleaned(candidate);
        let is_over_reply = self.own_voice.spoke_during(&candidate.speech);
        let subtracted = is_over_reply.then(|| self.own_voice.subtracted(candidate.audio.clone())).flatten();
        let Some(subtracted) = subtracted else { return vec![cleaned] };
        let pairs = cleaned.iter().skip(CLEANING_DELAY).zip(&subtracted);
        let blend = pairs.map(|(cleaned, subtracted)| cleaned + SUBTRACTED_SHARE * subtracted).collect();
        vec![subtracted, blend]
    }

    pub fn is_speaking(&self) -> bool {
        self.onsets.is_speaking()
    }
}
