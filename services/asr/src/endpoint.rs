//! Deciding when the speaker has finished. Time is counted in samples.

use std::{ops::Range, time::Duration};

use steward_kit::{
    audio::{SPEECH_RATE, samples_in},
    config::Asr,
    hearing::VOICE_FRAME,
};
use steward_proto::v1::judgement::Finish;

/// Shorter sounds are clicks and taps.
const FRAMES_TO_START: usize = 5;
const FRAMES_TO_GO_ON: usize = 3;
/// After this much silence recognition starts, in case nothing more comes.
const PAUSE: usize = samples_in(Duration::from_millis(64), SPEECH_RATE);
/// Any shorter gap lies within a sentence, however whole its words are.
const AFTER_WHOLE: usize = samples_in(Duration::from_millis(208), SPEECH_RATE);
/// On top of the usual wait.
const AFTER_UNFINISHED: usize = samples_in(Duration::from_millis(600), SPEECH_RATE);
/// The voice detector goes on for about this long after the sound has ended.
const HANGOVER: usize = samples_in(Duration::from_millis(48), SPEECH_RATE);
/// And it may take this long to notice a soft beginning.
const ONSET: usize = samples_in(Duration::from_millis(80), SPEECH_RATE);
/// Sound this far below the speech's loudest frame is no part of a word. A noisy room is never so quiet.
const QUIET_BELOW_DB: f32 = 30.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Speech has paused, and may go on.
    Paused(Range<usize>),
    Finished(Range<usize>),
    TooLong(Range<usize>),
    NoSpeech,
}

pub struct Endpointer {
    end_silence: usize,
    no_speech: usize,
    max_speech: usize,
    position: usize,
    voiced_run: usize,
    speech: Option<Range<usize>>,
    loudest_db: f32,
    /// Where the last frame ended that was quiet, that was not, and that went on with the speech.
    quiet_until: usize,
    loud_until: usize,
    voiced_until: usize,
    pause_reported: bool,
    /// Of the words before the present pause.
    finish: Finish,
}

impl Endpointer {
    pub fn new(settings: &Asr, whole_recording: bool) -> Self {
        let samples = |duration| samples_in(duration, SPEECH_RATE);
        let unless_recorded = |duration| if whole_recording { usize::MAX } else { samples(duration) };
        Self {
            end_silence: unless_recorded(Duration::from_millis(settings.end_silence_ms)),
            no_speech: unless_recorded(Duration::from_secs_f32(settings.no_speech_s)),
            max_speech: samples(Duration::from_secs_f32(settings.max_speech_s)),
            position: 0,
            voiced_run: 0,
            speech: None,
            loudest_db: f32::MIN,
            quiet_until: 0,
            loud_until: 0,
            voiced_until: 0,
            pause_reported: whole_recording,
            finish: Finish::Unknown,
        }
    }

    /// After `Finished` it listens afresh, in case that sound turns out to hold no words.
    pub fn push(&mut self, voiced: bool, level_db: f32) -> Option<Event> {
        self.position += VOICE_FRAME;
        if voiced {
            self.loudest_db = self.loudest_db.max(level_db);
        }
        if level_db > self.loudest_db - QUIET_BELOW_DB {
            self.loud_until = self.position;
        } else {
            self.quiet_until = self.position;
        }
        self.voiced_run = if voiced { self.voiced_run + 1 } else { 0 };
        let Some(speech) = &mut self.speech else {
            if self.voiced_run >= FRAMES_TO_START {
                self.speech = Some(self.position - self.voiced_run * VOICE_FRAME..self.position);
                (self.loudest_db, self.voiced_until) = (level_db, self.position);
            }
            return (!voiced && self.position >= self.no_speech).then_some(Event::NoSpeech);
        };
        if self.voiced_run >= FRAMES_TO_GO_ON {
            if self.position - speech.start > self.max_speech {
                return self.speech.take().map(Event::TooLong);
            }
            speech.end = speech.end.max(self.loud_until).max(self.position - HANGOVER);
            self.voiced_until = self.position;
            (self.pause_reported, self.finish) = (self.end_silence == usize::MAX, Finish::Unknown);
        }
        self.decide()
    }

    /// Shortens or lengthens the wait, unless more has been said since `speech`.
    pub fn judged(&mut self, speech: &Range<usize>, finish: Finish) -> Option<Event> {
        self.speech.as_ref().filter(|now| *now == speech)?;
        self.finish = finish;
        self.decide()
    }

    pub fn speech(&self) -> Option<&Range<usize>> {
        self.speech.as_ref()
    }

    fn decide(&mut self) -> Option<Event> {
        // A voiced frame may be the start of more, so nothing is decided on one.
        let speech = self.speech.clone().filter(|_| self.voiced_run == 0)?;
        let unvoiced = self.position - self.voiced_until;
        let silent = if self.loud_until < self.position { self.position - speech.end } else { unvoiced };
        let is_over = match self.finish {
            Finish::Whole => silent >= AFTER_WHOLE.min(self.end_silence),
            Finish::Unknown => unvoiced >= self.end_silence,
            Finish::Unfinished => unvoiced >= self.end_silence.saturating_add(AFTER_UNFINISHED),
        };
        let may_be_a_word = (1..=ONSET).contains(&(self.position - self.quiet_until));
        if is_over && !may_be_a_word {
            self.speech.take().map(Event::Finished)
        } else if silent >= PAUSE && !self.pause_reported {
            self.pause_reported = true;
            Some(Event::Paused(speech))
        } else {
            None
        }
    }

    /// The audio has ended.
    pub fn finish(&mut self) -> Event {
        self.speech.take().map_or(Event::NoSpeech, Event::Finished)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    const FRAME_MS: usize = 16;
    const NOISY_DB: f32 = -20.0;

    /// Plays silence and voice in turn, then silence. Gives the first final event and its time in ms.
    fn listen(settings: &Asr, milliseconds: &[usize]) -> (Event, usize) {
        let mut endpointer = Endpointer::new(settings, false);
        let frames =
            milliseconds.iter().enumerate().flat_map(|(index, ms)| vec![index % 2 == 1; ms / FRAME_MS]);
        let events = frames.chain(std::iter::repeat(false)).map(|voiced| endpointer.push(voiced, NOISY_DB));
        let mut timed = events.zip(1..).filter_map(|(event, frame)| Some((event?, frame * FRAME_MS)));
        timed.find(|(event, _)| !matches!(event, Event::Paused(_))).unwrap()
    }

    #[test]
    fn a_thinking_pause_does_not_end_the_turn_unless_the_setting_says_so() {
        let speech = [0, 1_600, 496, 800];
        assert_eq!(listen(&Asr::default(), &speech), (Event::Finished(0..2_896 * 16), 3_600));
        let hasty = Asr { end_silence_ms: 300, ..Asr::default() };
        assert_eq!(listen(&hasty, &speech).0, Event::Finished(0..1_600 * 16));
    }

    #[test]
    fn the_wait_follows_the_judgement_of_the_latest_words() {
        let wait = |finish, judged: Range<usize>| {
            let mut endpointer = Endpointer::new(&Asr::default(), false);
            assert!((0..50).all(|_| endpointer.push(true, NOISY_DB).is_none()));
            assert_eq!(endpointer.judged(&judged, finish), None);
            (1..).find(|_| matches!(endpointer.push(false, NOISY_DB), Some(Event::Finished(_)))).unwrap()
                * FRAME_MS
        };
        let waits =
            [Finish::Whole, Finish::Unknown, Finish::Unfinished].map(|it| wait(it, 0..50 * VOICE_FRAME));
        assert_eq!(waits, [208, 704, 1_312]);
        assert_eq!(wait(Finish::Whole, 0..20 * VOICE_FRAME), 704);
    }

    #[test]
    fn only_the_short_wait_is_counted_from_the_last_sound() {
        let (word, hangover, quiet, noise) = ((true, -20.0), (true, -70.0), (false, -70.0), (false, -25.0));
        let wait = |finish, hangover_ms: usize, after| {
            let mut endpointer = Endpointer::new(&Asr::default(), false);
            for (voiced, level_db) in [vec![word; 50], vec![hangover; hangover_ms / FRAME_MS]].concat() {
                assert_eq!(endpointer.push(voiced, level_db), None);
            }
            endpointer.judged(&endpointer.speech().unwrap().clone(), finish);
            let (voiced, level_db) = after;
            (1..).find(|_| matches!(endpointer.push(voiced, level_db), Some(Event::Finished(_)))).unwrap()
                * FRAME_MS
        };
        assert_eq!(wait(Finish::Whole, 48, quiet), 208 - 48);
        // So much of it is soft speech.
        assert_eq!(wait(Finish::Whole, 320, quiet), 208 - 48);
        assert_eq!(wait(Finish::Whole, 48, noise), 208);
        assert_eq!(wait(Finish::Unknown, 48, quiet), 704);
    }

    #[test]
    fn a_sound_that_begins_at_the_last_moment_is_given_time_to_be_a_word() {
        let mut endpointer = Endpointer::new(&Asr::default(), false);
        let frames = [vec![(true, -20.0); 50], vec![(false, -70.0); 43], vec![(false, -25.0); 20]].concat();
        let mut events = frames.into_iter().map(|(voiced, level_db)| endpointer.push(voiced, level_db));
        assert_eq!(events.position(|event| matches!(event, Some(Event::Finished(_)))), Some(50 + 43 + 5));
    }

    #[test]
    fn six_seconds_of_silence_or_clicks_end_the_listening() {
        assert_eq!(listen(&Asr::default(), &[]), (Event::NoSpeech, 6_000));
        assert_eq!(listen(&Asr::default(), &[1_600, 32, 1_600, 48]), (Event::NoSpeech, 6_000));
    }

    #[test]
    fn fifteen_seconds_of_speech_end_the_listening() {
        assert_eq!(
            listen(&Asr::default(), &[4_000, 60_000]),
            (Event::TooLong(4_000 * 16..18_992 * 16), 19_008)
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn listening_always_ends_within_its_limits(milliseconds in prop::collection::vec(0..900usize, 0..120)) {
            let (event, at) = listen(&Asr::default(), &milliseconds);
            prop_assert!(at <= 6_000 + 15_000 + 900);
            if let Event::Finished(speech) | Event::TooLong(speech) = event {
                prop_assert!(!speech.is_empty() && speech.len() <= 15 * 16_000 && speech.end <= at * 16);
            }
        }
    }
}
