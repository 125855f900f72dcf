//! What is known about a turn while it runs, and the record that is made of it.

use futures_util::future::{BoxFuture, Shared};
use steward_kit::{
    bus::{Responder, Turn},
    clock,
};
use steward_proto::{
    ThreadName,
    v1::{
        Ack, Announce, Ending, Language, Origin, Playback, Timings, Transcript, TurnRecord,
        action_result::Outcome, turn_record::End,
    },
};
use tokio::{sync::watch, task::AbortHandle};

use crate::{
    flow::{Answer, HeadStart, Input},
    machine::Output,
};

pub struct LiveTurn {
    pub turn: Turn,
    pub output: Output,
    /// In a room it is looked up once the words are known.
    pub thread: Option<ThreadName>,
    pub area: String,
    /// Settles doubt until the words are known; then, theirs.
    pub language: Language,
    pub occasion: Occasion,
    pub transcript: Option<Transcript>,
    pub head_start: Option<HeadStart>,
    /// Dropping it tells the turn's work that nobody waits for it any more.
    pub wanted: Option<watch::Sender<()>>,
    /// The reply so far, a line for each piece. It is dropped when the reply is whole.
    pub text: Option<watch::Sender<String>>,
    pub filler: Option<(Turn, Shared<BoxFuture<'static, ()>>)>,
    pub answer: Option<Answer>,
    pub playback: Option<Playback>,
    pub speaking: Option<AbortHandle>,
    pub failure: String,
    pub heard_at: i64,
    pub answered_at: i64,
    pub synthesised_at: i64,
}

pub enum Occasion {
    Request,
    /// The request is keys of a telephone.
    Keypad,
    /// The owner takes up a thread. With the origin of the turn that is run again, if any.
    Resumed(Input, Option<Origin>),
    Announcement {
        announce: Announce,
        responder: Responder<Ack>,
    },
}

impl LiveTurn {
    pub fn new(turn: Turn, output: Output, area: String, language: Language) -> Self {
        let (thread, transcript, wanted, filler, answer, playback, speaking, failure) = Default::default();
        Self {
            turn,
            output,
            thread,
            area,
            language,
            occasion: Occasion::Request,
            transcript,
            head_start: None,
            wanted,
            text: Some(watch::Sender::default()),
            filler,
            answer,
            playback,
            speaking,
            failure,
            heard_at: 0,
            answered_at: 0,
            synthesised_at: 0,
        }
    }

    pub fn origin(&self) -> Origin {
        let (site, turn) = (self.turn.site.to_string(), self.turn.id.to_string());
        Origin { site, turn, area: self.area.clone(), language: self.language.into(), ..Origin::default() }
    }

    /// Whether something that was asked for did not happen.
    pub fn went_wrong(&self) -> bool {
        let mut actions = self.answer.iter().flat_map(|answer| &answer.record.actions);
        !self.failure.is_empty()
            || actions.any(|action| matches!(action.outcome(), Outcome::Failed | Outcome::Unknown))
    }

    pub fn ending(&self, end: End) -> Ending {
        let answer = self.answer.as_ref().map(|answer| (answer.record.clone(), answer.question.clone()));
        let (mut record, mut question) = answer.unwrap_or_default();
        if end == End::Interrupted && self.output.is_played() {
            record.reply = self.playback.as_ref().map(|playback| playback.heard.clone()).unwrap_or_default();
        }
        // A question that nobody heard cannot be answered.
        question.take_if(|_| record.reply.is_empty() || end == End::Failed);
        let failure = [&record.failure, &self.failure].into_iter().find(|failure| !failure.is_empty());
        let unanswered =
            || (end == End::Failed).then(|| "the room's microphone or loudspeaker did not answer".into());
        let failure = failure.cloned().or_else(unanswered).unwrap_or_default();
        if record.transcript.is_empty() && !matches!(self.occasion, Occasion::Keypad) {
            record.transcript.extend(self.transcript.as_ref().map(|transcript| transcript.text.as_str()));
        }
        let record = TurnRecord {
            thread: self.thread.as_ref().map(ThreadName::to_string).unwrap_or_default(),
            language: self.language.into(),
            end: if failure.is_empty() { end } else { End::Failed }.into(),
            failure,
            asks: end == End::Finished && self.answer.as_ref().is_some_and(Answer::asks),
            site: self.turn.site.to_string(),
            timings: Some(self.timings()),
            ..record
        };
        let site = question.as_ref().map(|_| self.turn.site.to_string()).unwrap_or_default();
        let focus = self.answer.as_ref().and_then(|answer| answer.focus.clone());
        Ending { record: Some(record), question, site, focus }
    }

    fn timings(&self) -> Timings {
        let spoken = self.transcript.as_ref().filter(|transcript| transcript.decided_at > 0);
        let speech_ended_at = spoken.map_or(0, |transcript| transcript.speech_ended_at);
        let audible_at = match &self.playback {
            Some(playback) if playback.started_at > 0 || playback.heard.is_empty() => playback.started_at,
            _ => self.synthesised_at,
        };
        Timings {
            endpoint: spoken
                .and_then(|transcript| clock::millis_between(speech_ended_at, transcript.decided_at)),
            asr: spoken.map(|transcript| transcript.recognition_ms),
            agent: clock::millis_between(self.heard_at, self.answered_at),
            tts: clock::millis_between(self.answered_at, self.synthesised_at),
            first_audio: clock::millis_between(speech_ended_at, audible_at),
        }
    }
}
