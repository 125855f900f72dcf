//! Taking Steward's own voice out of what the microphone hears.

use std::{collections::VecDeque, ops::Range};

use sonora::{AudioProcessing, Config, StreamConfig, config::EchoCanceller};
use steward_kit::{audio::SPEECH_RATE, text};

use crate::{subtraction::Subtraction, talk_over::TalkOver};

const RATE: u64 = SPEECH_RATE as u64;
/// The library works on 10 ms at a time.
const FRAME: usize = SPEECH_RATE as usize / 100;
/// How long a room rings, with the sound card's delay, after the last sample was played.
const TAIL: u64 = RATE * 6 / 10;
/// How long captured sound waits for the played sound that belongs with it.
const PATIENCE: u64 = RATE / 10;
/// The canceller has to learn the delay again whenever the two streams are realigned.
const REALIGN_BEYOND: u64 = RATE / 25;
const MAX_AHEAD: u64 = 2 * RATE;
const REMEMBERED_SENTENCES: usize = 16;

/// Positions are counted in captured samples.
pub struct OwnVoice {
    canceller: Option<AudioProcessing>,
    subtraction: Option<Subtraction>,
    /// Both start at `position`.
    captured: VecDeque<f32>,
    played: VecDeque<f32>,
    position: u64,
    /// From the player's offsets to positions.
    shift: i64,
    played_until: Option<u64>,
    sentences: VecDeque<(String, Range<u64>)>,
    talk_over: Option<TalkOver>,
    /// Where talk began that has not been asked about yet.
    talk_began: Option<u64>,
}

impl OwnVoice {
    pub fn new(cancel_echo: bool) -> Self {
        let canceller = cancel_echo.then(|| {
            let config = Config { echo_canceller: Some(EchoCanceller::default()), ..Config::default() };
            let stream = StreamConfig::new(SPEECH_RATE, 1);
            AudioProcessing::builder().config(config).capture_config(stream).render_config(stream).build()
        });
        let (captured, played, sentences) = Default::default();
        Self {
            canceller,
            subtraction: cancel_echo.then(Subtraction::default),
            captured,
            played,
            position: 0,
            shift: 0,
            played_until: None,
            sentences,
            talk_over: None,
            talk_began: None,
        }
    }

    /// It also listens for somebody who talks while Steward does.
    pub fn with_talk_over(self, is_on: bool) -> Self {
        Self { talk_over: is_on.then(TalkOver::default), ..self }
    }

    /// Where somebody began to talk over Steward, if that has happened since the last call.
    pub fn interruption(&mut self) -> Option<u64> {
        self.talk_began.take()
    }

    /// The player's samples from its `offset` on were handed to the sound card at about `position`.
    pub fn played(&mut self, samples: &[f32], offset: u64, position: i64, words: &str) {
        let shift = position.saturating_sub_unsigned(offset);
        if shift.abs_diff(self.shift) > REALIGN_BEYOND {
            self.shift = shift;
        }
        let Ok(start) = u64::try_from(self.shift.saturating_add_unsigned(offset)) else { return };
        let end = start + samples.len() as u64;
        if end > self.position + MAX_AHEAD {
            return;
        }
        self.played.resize(self.played.len().max(end.saturating_sub(self.position) as usize), 0.0);
        for (index, sample) in (start..).zip(samples).filter(|(index, _)| *index >= self.position) {
            self.played[(index - self.position) as usize] = *sample;
        }
        self.played_until = self.played_until.max(Some(end));
        self.remember(text::sound_of(words), start..end + TAIL);
    }

    fn remember(&mut self, sound: String, during: Range<u64>) {
        match self.sentences.back_mut() {
            _ if sound.is_empty() => {}
            Some((last, span)) if *last == sound && during.start <= span.end => span.end = during.end,
            _ => {
                self.sentences.push_back((sound, during));
                self.sentences.drain(..self.sentences.len().saturating_sub(REMEMBERED_SENTENCES));
            }
        }
    }

    /// Takes captured samples and gives cleaned ones. When nothing plays they pass untouched.
    pub fn clean(&mut self, samples: &[f32]) -> Vec<f32> {
        self.captured.extend(samples);
        let mut cleaned = Vec::new();
        while self.captured.len() >= FRAME {
            let ringing = self.is_ringing();
            let newest = self.position + self.captured.len() as u64;
            let more_is_due = self.played_until.is_some_and(|until| newest < until + PATIENCE);
            if self.played.len() < FRAME && more_is_due {
                break;
            }
            let captured: Vec<f32> = self.captured.drain(..FRAME).collect();
            let played: [f32; FRAME] = std::array::from_fn(|_| self.played.pop_front().unwrap_or_default());
            self.subtraction.iter_mut().for_each(|it| it.push(ringing.then_some(&played), &captured));
            let canceller = self.canceller.as_mut().filter(|_| ringing);
            let frame = canceller.and_then(|canceller| cancel(canceller, &played, &captured));
            self.position += FRAME as u64;
            let talk =
                frame.as_ref().zip(self.talk_over.as_mut()).and_then(|(frame, it)| it.push(&captured, frame));
            // After the last word of a reply there is nothing left to interrupt.
            let is_speaking =
                self.sentences.back().is_some_and(|(_, span)| self.position + TAIL <= span.end + PATIENCE);
            if let Some(frames) = talk.filter(|_| is_speaking) {
                self.talk_began = Some(self.position.saturating_sub((frames * FRAME) as u64));
            }
            cleaned.extend(frame.unwrap_or(captured));
        }
        cleaned
    }

    /// Whether the room may hold something that was played.
    pub(crate) fn is_ringing(&self) -> bool {
        self.played_until.is_some_and(|until| self.position < until + TAIL)
    }

    /// Recent sound with more of the echo than [`Self::clean`] leaves, and with people's words whole.
    pub(crate) fn subtracted(&self, range: Range<u64>) -> Option<Vec<f32>> {
        Some(self.subtraction.as_ref()?.get(range))
    }

    pub fn spoke_during(&self, range: &Range<u64>) -> bool {
        self.said_during("", range)
    }

    /// Whether Steward itself was saying `phrase`. No canceller is perfect, so this has the last word.
    pub fn said_during(&self, phrase: &str, range: &Range<u64>) -> bool {
        let phrase = text::sound_of(phrase);
        self.sentences
            .iter()
            .any(|(sound, span)| span.start < range.end && range.start < span.end && sound.contains(&phrase))
    }
}

fn cancel(canceller: &mut AudioProcessing, played: &[f32], captured: &[f32]) -> Option<Vec<f32>> {
    let mut cleaned = vec![0.0; FRAME];
    canceller.process_render_f32(&[played], &mut [&mut cleaned]).ok()?;
    canceller.process_capture_f32(&[captured], &mut [&mut cleaned]).ok()?;
    Some(cleaned)
}

#[cfg(test)]
mod tests {
    use steward_kit::audio::level_db;

    use super::*;

    /// Bursts of noise, like syllables.
    fn babble(seconds: usize) -> Vec<f32> {
        let mut random = fastrand::Rng::with_seed(1);
        (0..seconds * 16_000)
            .map(|index| (random.f32() - 0.5) * (index as f32 / 900.0).sin().abs() * 0.4)
            .collect()
    }

    #[test]
    fn a_delayed_echo_is_removed_despite_jittery_timestamps() {
        let played = babble(5);
        let tap = |index: usize, delay| index.checked_sub(delay).map_or(0.0, |at| played[at]);
        let echo: Vec<f32> =
            (0..played.len()).map(|index| 0.6 * tap(index, 1_500) + 0.2 * tap(index, 1_900)).collect();
        let (mut own_voice, mut cleaned) = (OwnVoice::new(true), Vec::new());
        for (index, (played, heard)) in played.chunks(400).zip(echo.chunks(400)).enumerate() {
            cleaned.extend(own_voice.clean(heard));
            own_voice.played(
                played,
                77_000 + index as u64 * 400,
                (index * 400 + index % 5 * 60) as i64,
                "Hello.",
            );
        }
        let removed = level_db(&echo[16_000..]) - level_db(&cleaned[16_000..]);
        assert!(removed > 25.0, "only {removed} dB");
    }

    #[test]
    fn with_nothing_playing_sound_passes_untouched() {
        assert_eq!(OwnVoice::new(true).clean(&babble(1)), babble(1));
    }

    #[test]
    fn it_knows_when_it_said_the_phrase_itself() {
        let mut own_voice = OwnVoice::new(false);
        own_voice.played(&[0.1; 8_000], 0, 0, "Just say “Hey, Steward”.");
        assert!(own_voice.said_during("hey steward", &(4_000..20_000)));
        assert!(!own_voice.said_during("stop", &(4_000..20_000)));
        assert!(!own_voice.said_during("hey steward", &(40_000..50_000)));
    }
}
