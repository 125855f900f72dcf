//! One site's turns, as a pure state machine: events and the time go in, effects come out.

use std::time::{Duration, Instant};

use steward_proto::{
    TurnId,
    v1::{cue, turn_record::End},
};

const SPEAKING: Duration = Duration::from_secs(600);
/// From the end of synthesis to the end of playback. tts runs one second ahead.
const PLAYING_OUT: Duration = Duration::from_secs(4);
/// A stream may have been paused while its listener spoke.
const STREAMING_OUT: Duration = Duration::from_secs(120);
/// For the player to say how far it got.
const STOPPING: Duration = Duration::from_millis(500);

/// Where a turn's reply goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output {
    Loudspeaker,
    /// A site that plays it as it comes, and begins its turns itself: a call, a browser.
    Stream,
    Recording,
    TextOnly,
}

impl Output {
    /// Whether the site says how far it has played.
    pub fn is_played(self) -> bool {
        matches!(self, Self::Loudspeaker | Self::Stream)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Heard {
    Words(String),
    Nothing,
    Failed,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// `contested` while another room may have heard it better.
    Woke {
        cue: bool,
        contested: bool,
    },
    /// Begun with no wake phrase.
    Opened(Output),
    Verdict {
        won: bool,
    },
    /// Steward has something to say unasked. The site must be idle.
    Announced {
        ring: bool,
    },
    Heard(Heard),
    /// The reply's first words are there, while the rest is still being worked out.
    Began,
    Answered {
        follow_up: bool,
        failed: bool,
    },
    SynthesisEnded {
        failed: bool,
    },
    PlaybackEnded(End),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Cue(cue::Kind),
    /// Tell every service to drop the turn.
    Cancel,
    Think(Heard),
    Announce,
    Speak(Output),
    /// Open a new turn after this one.
    FollowUp,
    /// Exactly once for every turn, and last.
    Finish(End),
}

#[derive(Debug)]
enum Phase {
    /// `held` is what was heard before the verdict.
    Contested {
        cue: bool,
        held: Option<Heard>,
    },
    Listening,
    Thinking(Speech),
    Speaking {
        follow_up: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Speech {
    NotBegun,
    Going,
    /// The work goes on, so that what was asked for still happens.
    Lost(End),
}

/// An interrupted turn that still awaits its actions' outcomes, the player's word, or both.
#[derive(Debug)]
struct Closing {
    id: TurnId,
    answer_by: Option<Instant>,
    playback_by: Option<Instant>,
}

#[derive(Debug)]
struct Active {
    id: TurnId,
    output: Output,
    phase: Phase,
    deadline: Instant,
}

pub struct Machine {
    listening: Duration,
    thinking: Duration,
    active: Option<Active>,
    closing: Vec<Closing>,
}

pub type Effects = Vec<(TurnId, Effect)>;

impl Machine {
    /// The longest that a transcript can take, and then an answer.
    pub fn new(listening: Duration, thinking: Duration) -> Self {
        Self { listening, thinking, active: None, closing: Vec::new() }
    }

    /// When [`Self::tick`] is next due. `None` while there is no turn.
    pub fn deadline(&self) -> Option<Instant> {
        let closing = self.closing.iter().filter_map(Closing::deadline);
        self.active.iter().map(|turn| turn.deadline).chain(closing).min()
    }

    pub fn is_current(&self, id: &TurnId) -> bool {
        self.active.as_ref().is_some_and(|turn| turn.id == *id)
    }

    pub fn is_idle(&self) -> bool {
        self.active.is_none()
    }

    pub fn handle(&mut self, id: &TurnId, event: Event, now: Instant) -> Effects {
        let mut effects = Vec::new();
        let own = if let Some(turn) = self.closing.iter_mut().find(|turn| turn.id == *id) {
            turn.answer_by.take_if(|_| matches!(event, Event::Answered { .. }));
            turn.playback_by.take_if(|_| matches!(event, Event::PlaybackEnded(_)));
            return self.close(now);
        } else if let Some(turn) = self.active.as_mut().filter(|turn| turn.id == *id) {
            let own = turn.advance(event, now, self.thinking);
            self.active.take_if(|_| matches!(own.last(), Some(Effect::Finish(_))));
            own
        } else {
            let (mut output, mut phase, mut time) = (Output::Loudspeaker, Phase::Listening, self.listening);
            let mut own = Vec::new();
            match event {
                Event::Woke { cue, contested: true } => phase = Phase::Contested { cue, held: None },
                Event::Woke { cue, contested: false } => {
                    own.extend(cue.then_some(Effect::Cue(cue::Kind::Woke)))
                }
                Event::Opened(to) => output = to,
                Event::Announced { ring } => {
                    (phase, time) = (Phase::Thinking(Speech::NotBegun), self.thinking);
                    own.extend(
                        ring.then_some(Effect::Cue(cue::Kind::Ring)).into_iter().chain([Effect::Announce]),
                    );
                }
                _ => return effects,
            }
            effects = self.interrupt(now);
            self.active = Some(Active { id: id.clone(), output, phase, deadline: now + time });
            own
        };
        effects.extend(own.into_iter().map(|effect| (id.clone(), effect)));
        effects
    }

    /// Ends the current turn, as "stop" or a new wake phrase does.
    pub fn interrupt(&mut self, now: Instant) -> Effects {
        let Some(turn) = self.active.take() else { return Vec::new() };
        let is_audible = matches!(turn.phase, Phase::Thinking(Speech::Going) | Phase::Speaking { .. });
        self.closing.push(Closing {
            id: turn.id.clone(),
            answer_by: matches!(turn.phase, Phase::Thinking(_)).then_some(turn.deadline),
            playback_by: (is_audible && turn.output.is_played()).then_some(now + STOPPING),
        });
        [(turn.id, Effect::Cancel)].into_iter().chain(self.close(now)).collect()
    }

    fn close(&mut self, now: Instant) -> Effects {
        let closed =
            self.closing.extract_if(.., |turn| turn.deadline().is_none_or(|deadline| deadline <= now));
        closed.map(|turn| (turn.id, Effect::Finish(End::Interrupted))).collect()
    }

    pub fn tick(&mut self, now: Instant) -> Effects {
        let mut effects = self.close(now);
        if let Some(turn) = self.active.take_if(|turn| turn.deadline <= now) {
            effects.extend(turn.fail().into_iter().map(|effect| (turn.id.clone(), effect)));
        }
        effects
    }
}

impl Closing {
    fn deadline(&self) -> Option<Instant> {
        self.answer_by.max(self.playback_by)
    }
}

impl Active {
    fn advance(&mut self, event: Event, now: Instant, thinking: Duration) -> Vec<Effect> {
        match (&mut self.phase, event) {
            (Phase::Contested { held, .. }, Event::Heard(heard)) => {
                held.get_or_insert(heard);
                Vec::new()
            }
            (Phase::Contested { .. }, Event::Verdict { won: false }) => {
                vec![Effect::Cancel, Effect::Finish(End::OtherRoom)]
            }
            (Phase::Contested { cue, held }, Event::Verdict { won: true }) => {
                let (cue, held) = (*cue, held.take());
                self.phase = Phase::Listening;
                match held {
                    Some(heard) => self.advance(Event::Heard(heard), now, thinking),
                    None => Vec::from_iter(cue.then_some(Effect::Cue(cue::Kind::Woke))),
                }
            }
            (Phase::Listening, Event::Heard(Heard::Nothing)) => vec![Effect::Finish(End::NothingSaid)],
            (Phase::Listening, Event::Heard(heard)) => {
                (self.phase, self.deadline) = (Phase::Thinking(Speech::NotBegun), now + thinking);
                let cue = self.cue(cue::Kind::Understood).filter(|_| heard != Heard::Failed);
                cue.into_iter().chain([Effect::Think(heard)]).collect()
            }
            (Phase::Thinking(speech @ Speech::NotBegun), Event::Began) if self.output != Output::TextOnly => {
                *speech = Speech::Going;
                vec![Effect::Speak(self.output)]
            }
            (Phase::Thinking(speech @ Speech::Going), Event::SynthesisEnded { failed: true }) => {
                *speech = Speech::Lost(End::Failed);
                Vec::new()
            }
            (Phase::Thinking(speech @ Speech::Going), Event::PlaybackEnded(end)) => {
                *speech = Speech::Lost(end);
                Vec::new()
            }
            (Phase::Thinking(Speech::Lost(End::Failed)), Event::Answered { .. }) => self.fail(),
            (Phase::Thinking(Speech::Lost(end)), Event::Answered { .. }) => {
                vec![Effect::Cancel, Effect::Finish(*end)]
            }
            (Phase::Thinking(speech), Event::Answered { follow_up, failed }) => {
                let finish = (*speech == Speech::NotBegun).then_some(Effect::Finish(End::Finished));
                (self.phase, self.deadline) = (Phase::Speaking { follow_up }, now + SPEAKING);
                self.cue(cue::Kind::Error).filter(|_| failed).into_iter().chain(finish).collect()
            }
            (Phase::Speaking { .. }, Event::SynthesisEnded { failed: true }) => self.fail(),
            (Phase::Speaking { .. }, Event::SynthesisEnded { .. }) if self.output == Output::Recording => {
                vec![Effect::Finish(End::Finished)]
            }
            (Phase::Speaking { .. }, Event::SynthesisEnded { .. }) => {
                self.deadline = now + if self.output == Output::Stream { STREAMING_OUT } else { PLAYING_OUT };
                Vec::new()
            }
            // The microphone opens only now, however late the speech began, so it cannot hear the question.
            (Phase::Speaking { follow_up }, Event::PlaybackEnded(End::Finished)) => (*follow_up
                && self.output == Output::Loudspeaker)
                .then_some(Effect::FollowUp)
                .into_iter()
                .chain([Effect::Finish(End::Finished)])
                .collect(),
            (Phase::Speaking { .. }, Event::PlaybackEnded(end)) => vec![Effect::Cancel, Effect::Finish(end)],
            _ => Vec::new(),
        }
    }

    fn fail(&self) -> Vec<Effect> {
        [Some(Effect::Cancel), self.cue(cue::Kind::Error), Some(Effect::Finish(End::Failed))]
            .into_iter()
            .flatten()
            .collect()
    }

    fn cue(&self, kind: cue::Kind) -> Option<Effect> {
        (self.output == Output::Loudspeaker).then_some(Effect::Cue(kind))
    }
}

#[cfg(test)]
mod tests;
