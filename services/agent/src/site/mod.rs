//! One task for each site: the thin shell that does its state machine's I/O.

mod effects;
mod live_turn;
mod speech;

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use futures_util::FutureExt;
use live_turn::{LiveTurn, Occasion};
use steward_kit::{
    bus::{Responder, Turn},
    clock,
    config::{FollowUp, Locale},
    text,
};
use steward_proto::{
    ThreadName, TurnId, subjects,
    v1::{
        Ack, Announce, Ask, Origin, Playback, Reply, Transcript, Wake, playback, transcript,
        turn_record::{End, Route},
    },
};
use tokio::{
    sync::{Mutex, OwnedMutexGuard, mpsc},
    task::JoinSet,
};

use crate::{
    flow::{self, Answer, Piece},
    machine::{Effect, Effects, Event, Heard, Machine, Output},
    mind::{Mind, ROOM_MEMORY},
    thread::Thread,
};

/// On top of the configured limits of listening, and of a turn's work.
const ALLOWANCE: Duration = Duration::from_secs(30);
const PIECES: usize = 64;
const MAX_WAITING: usize = 64;
/// An announcement's sender is promised an answer within a minute.
const PATIENCE: Duration = Duration::from_secs(30);

pub const NO_SUCH_TURN: &str = "this agent has no such turn";

pub enum Input {
    /// With the contest's verdict, if it is known already.
    Wake(Turn, Wake, Option<bool>),
    Verdict(TurnId, bool),
    Hush,
    /// Ends this turn, and no other.
    Stop(TurnId),
    Ask(Turn, Box<Ask>, ThreadName),
    Resume(Turn, ThreadName, flow::Input, Option<Origin>),
    Announce(Turn, Announce, Responder<Ack>),
    /// The words before a pause.
    Partial(TurnId, String),
    Transcript(TurnId, Transcript),
    Playback(TurnId, Playback),
    Inquiry(TurnId, Responder<Ack>),
}

enum Done {
    Thinking(TurnId, Option<ThreadName>, Box<Answer>),
    Synthesis(TurnId, Result<i64>),
    Errand,
}

struct Site {
    mind: Arc<Mind>,
    locale: Locale,
    machine: Machine,
    /// The last turn's, kept so that the next need not read it again.
    thread: Option<Arc<Mutex<Thread>>>,
    turns: HashMap<TurnId, LiveTurn>,
    /// Announcements and decisions, each with the end of its patience.
    waiting: VecDeque<(Instant, LiveTurn)>,
    pieces: mpsc::Sender<(TurnId, Piece)>,
    tasks: JoinSet<Done>,
    effects: VecDeque<(TurnId, Effect)>,
}

/// Returns when the site has long been idle.
pub async fn run(mind: Arc<Mind>, locale: Locale, mut inputs: mpsc::Receiver<Input>) {
    let (asr, agent) = (&mind.config.asr, &mind.config.agent);
    let allowed = |seconds| Duration::from_secs_f32(seconds) + ALLOWANCE;
    let machine = Machine::new(allowed(asr.no_speech_s + asr.max_speech_s), allowed(agent.turn_s));
    let (pieces, mut said) = mpsc::channel(PIECES);
    let (thread, turns, waiting, tasks, effects) = Default::default();
    let mut site = Site { mind, locale, machine, thread, turns, waiting, pieces, tasks, effects };
    loop {
        let gives_up_at = site.waiting.front().map(|(at, _)| *at);
        let deadline = site.machine.deadline().into_iter().chain(gives_up_at).min();
        tokio::select! {
            // All of a turn's words are taken before its answer.
            biased;
            Some(input) = inputs.recv() => site.receive(input),
            Some((id, piece)) = said.recv() => site.say(id, piece).await,
            Some(Ok(done)) = site.tasks.join_next() => site.complete(done),
            () = tokio::time::sleep_until(deadline.unwrap_or_else(|| Instant::now() + ROOM_MEMORY).into()) => match deadline {
                Some(_) => site.queue(Machine::tick),
                None => return,
            },
        }
        site.carry_out_effects().await;
        site.take_up_waiting().await;
        site.carry_out_effects().await;
    }
}

impl Site {
    fn queue(&mut self, step: impl FnOnce(&mut Machine, Instant) -> Effects) {
        self.effects.extend(step(&mut self.machine, Instant::now()));
    }

    fn handle(&mut self, id: &TurnId, event: Event) {
        self.queue(|machine, now| machine.handle(id, event, now));
    }

    fn begin(&mut self, live: LiveTurn, event: Event) {
        let id = live.turn.id.clone();
        self.turns.entry(id.clone()).or_insert(live);
        self.handle(&id, event);
    }

    fn resume(&mut self, live: LiveTurn) {
        let id = live.turn.id.clone();
        self.begin(live, Event::Opened(Output::TextOnly));
        self.handle(&id, Event::Heard(Heard::Words(String::new())));
    }

    fn has_turn(&self, id: &TurnId) -> bool {
        self.turns.contains_key(id) || self.waiting.iter().any(|(_, live)| live.turn.id == *id)
    }

    fn receive(&mut self, input: Input) {
        let locale = self.locale;
        match input {
            Input::Wake(turn, wake, verdict) => {
                let id = turn.id.clone();
                let live = LiveTurn::new(turn, Output::Loudspeaker, wake.area, locale.into());
                self.begin(live, Event::Woke { cue: !wake.still_speaking, contested: verdict != Some(true) });
                verdict.inspect(|won| self.handle(&id, Event::Verdict { won: *won }));
            }
            Input::Verdict(id, won) => self.handle(&id, Event::Verdict { won }),
            Input::Hush => self.queue(Machine::interrupt),
            Input::Stop(id) if self.machine.is_current(&id) => self.queue(Machine::interrupt),
            Input::Stop(_) => {}
            Input::Inquiry(id, responder) if self.has_turn(&id) => {
                self.tasks.spawn(responder.accept().map(|()| Done::Errand));
            }
            Input::Inquiry(_, responder) => {
                self.tasks.spawn(responder.refuse(NO_SUCH_TURN).map(|()| Done::Errand));
            }
            Input::Ask(turn, ask, _) if self.turns.contains_key(&turn.id) => {
                if let Some(text) = ask.text {
                    self.receive(Input::Transcript(
                        turn.id,
                        Transcript { text, ..ask.heard.unwrap_or_default() },
                    ));
                }
            }
            Input::Ask(turn, ask, thread) => {
                let (id, language) = (turn.id.clone(), locale.unless(ask.language()));
                let output = match (ask.plays, ask.speak) {
                    (true, _) => Output::Stream,
                    (_, true) => Output::Recording,
                    _ => Output::TextOnly,
                };
                let occasion = if ask.keypad { Occasion::Keypad } else { Occasion::Request };
                let live = LiveTurn {
                    thread: Some(thread),
                    occasion,
                    ..LiveTurn::new(turn, output, ask.area, language)
                };
                self.begin(live, Event::Opened(output));
                if let Some(text) = ask.text {
                    self.receive(Input::Transcript(id, Transcript { text, ..ask.heard.unwrap_or_default() }));
                }
            }
            Input::Resume(turn, thread, input, origin) => {
                let live = LiveTurn::new(turn, Output::TextOnly, String::new(), locale.into());
                let live =
                    LiveTurn { thread: Some(thread), occasion: Occasion::Resumed(input, origin), ..live };
                // One decision must not interrupt another, which may be recorded but not yet carried out.
                let is_deciding =
                    self.turns.values().any(|live| matches!(live.occasion, Occasion::Resumed(..)));
                if is_deciding && self.waiting.len() < MAX_WAITING {
                    self.waiting.push_back((Instant::now() + PATIENCE, live));
                } else {
                    self.resume(live);
                }
            }
            Input::Announce(turn, announce, responder) if self.waiting.len() < MAX_WAITING => {
                let language = text::language_of(&announce.text, locale.unless(announce.language()));
                let (area, is_urgent) = (announce.area.clone(), announce.urgent);
                let occasion = Occasion::Announcement { announce, responder };
                let live = LiveTurn { occasion, ..LiveTurn::new(turn, Output::Loudspeaker, area, language) };
                let is_ahead = |live: &LiveTurn| matches!(&live.occasion, Occasion::Announcement { announce, .. } if announce.urgent);
                if is_urgent && !self.turns.values().any(is_ahead) {
                    self.queue(Machine::interrupt);
                }
                let place =
                    self.waiting.iter().take_while(|(_, waiting)| !is_urgent || is_ahead(waiting)).count();
                self.waiting.insert(place, (Instant::now() + PATIENCE, live));
            }
            Input::Announce(.., responder) => {
                self.tasks.spawn(responder.refuse("too many announcements wait").map(|()| Done::Errand));
            }
            Input::Partial(id, words) => self.think_ahead(&id, &words),
            Input::Transcript(id, transcript) => {
                let Some(live) = self.turns.get_mut(&id).filter(|live| live.transcript.is_none()) else {
                    return;
                };
                let heard = match transcript.text.trim() {
                    _ if transcript.end() == transcript::End::Failed => Heard::Failed,
                    "" => Heard::Nothing,
                    words => Heard::Words(words.to_owned()),
                };
                live.failure.clone_from(&transcript.failure);
                live.transcript = Some(transcript);
                self.handle(&id, Event::Heard(heard));
            }
            Input::Playback(id, playback) => {
                let Some(live) = self.turns.get_mut(&id) else { return };
                let end = match playback.end() {
                    playback::End::Finished => End::Finished,
                    playback::End::Interrupted => End::Interrupted,
                    playback::End::Failed | playback::End::Unspecified => End::Failed,
                };
                live.playback = Some(playback);
                self.handle(&id, Event::PlaybackEnded(end));
            }
        }
    }

    async fn take_up_waiting(&mut self) {
        let is_idle = self.machine.is_idle();
        let next = self.waiting.pop_front_if(|(gives_up_at, _)| is_idle || *gives_up_at <= Instant::now());
        let Some((_, live)) = next else { return };
        match live.occasion {
            Occasion::Announcement { announce: Announce { ring, .. }, .. } if is_idle => {
                self.begin(live, Event::Announced { ring })
            }
            Occasion::Announcement { responder, .. } => responder.refuse("the room is busy").await,
            _ => self.resume(live),
        }
    }

    async fn say(&mut self, id: TurnId, piece: Piece) {
        let Some(live) = self.turns.get_mut(&id).filter(|live| live.wanted.is_some()) else { return };
        let (bus, filler) = (self.mind.bus.clone(), matches!(piece, Piece::Filler(_)));
        let (Piece::Words(text) | Piece::Filler(text)) = piece;
        bus.send(subjects::reply(), &live.turn, Reply { context: None, text: text.clone(), filler }).await;
        if !filler {
            // Without the line's end, tts would wait to see whether the sentence goes on.
            live.text.iter().for_each(|so_far| so_far.send_modify(|so_far| so_far.extend([&text, "\n"])));
            live.answered_at = if live.answered_at == 0 { clock::now() } else { live.answered_at };
            self.handle(&id, Event::Began);
        } else if live.output == Output::Loudspeaker {
            let (turn, language) = (Turn::begin(live.turn.site.clone()), live.language);
            let own = turn.clone();
            let played = async move { speech::fill(&bus, &own, text, language).await }.boxed().shared();
            self.tasks.spawn(played.clone().map(|()| Done::Errand));
            live.filler = Some((turn, played));
        }
    }

    fn complete(&mut self, done: Done) {
        match done {
            Done::Thinking(id, thread, answer) => {
                let Some(live) = self.turns.get_mut(&id) else { return };
                let follow_up = match self.mind.config.agent.follow_up {
                    _ if matches!(live.occasion, Occasion::Announcement { .. }) => answer.question.is_some(),
                    FollowUp::Questions => answer.asks(),
                    // Or a television could keep the microphone open for ever.
                    FollowUp::Always => answer.record.route() != Route::None,
                    FollowUp::Never => false,
                };
                if let Some(held) = &answer.thread {
                    self.thread = Some(OwnedMutexGuard::mutex(held).clone());
                }
                live.language = answer.origin.language();
                live.answered_at = if live.answered_at == 0 { clock::now() } else { live.answered_at };
                (live.answer, live.thread, live.text) = (Some(*answer), thread, None);
                let event = Event::Answered { follow_up, failed: live.went_wrong() };
                self.handle(&id, event);
            }
            Done::Synthesis(id, outcome) => {
                let Some(live) = self.turns.get_mut(&id) else { return };
                match &outcome {
                    Ok(first_audio_at) => live.synthesised_at = *first_audio_at,
                    Err(error) => live.failure = format!("the reply was not spoken: {error:#}"),
                }
                self.handle(&id, Event::SynthesisEnded { failed: outcome.is_err() });
            }
            Done::Errand => {}
        }
    }
}
