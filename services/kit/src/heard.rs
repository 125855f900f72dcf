//! Which words of a reply lie where in its audio, to tell how much of it was heard.

use std::{ops::Range, time::Duration};

use steward_proto::v1::{Playback, Speech, playback::End};

use crate::{audio, clock, text::is_han};

const MAX_SENTENCES: usize = 4_096;

#[derive(Default)]
pub struct Sentences(Vec<(String, Range<u64>)>);

impl Sentences {
    pub fn add(&mut self, words: String, span: Range<u64>) {
        // A sentence that starts again after a lost replica replaces its broken beginning.
        self.0.pop_if(|(last, last_span)| {
            *last == words && span.start + (span.end - span.start) / 10 < last_span.end
        });
        if self.0.len() < MAX_SENTENCES {
            self.0.push((words, span));
        }
    }

    /// Notes the sentence that `speech` begins, if any. It goes at `position` in a stream of this `rate`.
    pub fn note(&mut self, speech: &Speech, position: u64, rate: u32) {
        if let Some(audio) = speech.audio.as_ref().filter(|_| !speech.sentence.is_empty()) {
            let length =
                u64::from(speech.sentence_samples) * u64::from(rate) / u64::from(audio.sample_rate.max(1));
            self.add(speech.sentence.clone(), position..position + length);
        }
    }

    /// The whole sentences before `position`, and the share of the current one's words that fits.
    pub fn heard(&self, position: u64) -> String {
        let mut heard = String::new();
        for (words, span) in self.0.iter().filter(|(_, span)| span.start < position) {
            let played = (position.min(span.end) - span.start) as f64 / (span.end - span.start).max(1) as f64;
            let limit = (words.len() as f64 * played) as usize;
            let pieces = words.split_inclusive(|character| character == ' ' || is_han(character));
            let ends = pieces.scan(0, |end, piece| {
                *end += piece.len();
                Some(*end)
            });
            if !heard.is_empty() && !words.starts_with(is_han) {
                heard.push(' ');
            }
            heard.push_str(&words[..ends.take_while(|end| *end <= limit).last().unwrap_or(0)]);
        }
        heard.trim_end().to_owned()
    }

    /// The sentence at `position` and the one before, as a phrase may span the two.
    pub fn around(&self, position: u64) -> String {
        let begun = self.0.partition_point(|(_, span)| span.start < position);
        self.0[begun.saturating_sub(2)..begun]
            .iter()
            .map(|(words, _)| words.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    }
}

/// Follows a reply at a site that plays each frame as it comes, and does not say how far it has got.
#[derive(Default)]
pub struct Playhead {
    sentences: Sentences,
    /// Microseconds of sound.
    queued: u64,
    ends_at: i64,
    started_at: i64,
}

impl Playhead {
    pub fn add(&mut self, speech: &Speech) {
        let Some(audio) = &speech.audio else { return };
        let length = clock::micros(audio::duration_of(audio.pcm.len() / 2, audio.sample_rate));
        self.sentences.note(speech, self.queued, 1_000_000);
        self.started_at = if self.queued == 0 { clock::now() } else { self.started_at };
        (self.queued, self.ends_at) = (self.queued + length as u64, self.ends_at.max(clock::now()) + length);
    }

    pub fn left(&self) -> Duration {
        Duration::from_micros((self.ends_at - clock::now()).max(0) as u64)
    }

    pub fn playback(&self, end: End) -> Playback {
        let position = if end == End::Finished {
            u64::MAX
        } else {
            self.queued.saturating_sub(self.left().as_micros() as u64)
        };
        Playback {
            context: None,
            end: end.into(),
            heard: self.sentences.heard(position),
            started_at: self.started_at,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_played_words_count_as_heard() {
        let mut sentences = Sentences::default();
        sentences.add("The light is on.".into(), 100..200);
        sentences.add("The door is still open.".into(), 200..300);
        sentences.add("厨房灯已打开。".into(), 300..400);
        assert_eq!(sentences.heard(100), "");
        assert_eq!(sentences.heard(255), "The light is on. The door is");
        assert_eq!(sentences.heard(345), "The light is on. The door is still open.厨房灯");
        assert_eq!(sentences.heard(9_999), "The light is on. The door is still open.厨房灯已打开。");
        assert_eq!(sentences.around(250), "The light is on. The door is still open.");
    }
}
