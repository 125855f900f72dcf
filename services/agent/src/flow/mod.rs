//! One turn's work, from its words to its reply: the nodes of `graph`, and what they share.

mod brief;
mod evidence;
mod focus;
mod graph;
mod head_start;
mod jobs;
mod lines;
mod local;
mod model;
mod mouth;
mod own_tools;
mod plan;
mod relay;
mod review;
mod telling;
mod tools;

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, ensure};
use futures_util::future::OptionFuture;
use graph::{Exit, Node};
pub use graph::{graph, mermaid};
pub use head_start::HeadStart;
use jiff::Timestamp;
pub use lines::Lines;
pub use mouth::{Mouth, Piece};
pub use own_tools::definitions as own_tools;
use plan::Planned;
use steward_kit::{bus::Turn, clock, exchange::AGENT_STOPPED, store::Stored, text};
use steward_proto::{
    SiteId,
    v1::{
        self, Action, ActionResult, Decision, Focus, Image, OpenQuestion, Origin, Review, ToolResult,
        TurnRecord, checkpoint::Step,
    },
};
use tokio::{
    sync::{Mutex, OwnedMutexGuard, watch},
    time::{Instant, timeout_at},
};

use crate::{
    commands,
    keypad::{self, Keyed},
    mind::Mind,
    profile::Profile,
    thread::{Superseded, Thread},
    toolbox::Tools,
};

/// What a turn begins with.
#[derive(Clone)]
pub enum Input {
    Words(String),
    Keys(String),
    /// Recognition failed.
    Unheard,
    Decision(Decision),
    /// The thread's unfinished turn goes on.
    Replay,
}

pub struct Request {
    pub turn: Turn,
    pub origin: Origin,
    pub input: Input,
    pub thread: Arc<Mutex<Thread>>,
    pub mouth: Mouth,
    /// Its sender is dropped when the turn is interrupted.
    pub wanted: watch::Receiver<()>,
    pub head_start: Option<HeadStart>,
}

#[derive(Default)]
pub struct Answer {
    pub record: TurnRecord,
    pub question: Option<OpenQuestion>,
    pub focus: Option<Focus>,
    pub origin: Origin,
    pub keyed: Keyed,
    /// Held until the turn's ending, with what was really heard, has been written.
    pub thread: Option<OwnedMutexGuard<Thread>>,
}

impl Answer {
    /// Whether the reply ends in a question, Steward's own or a model's.
    pub fn asks(&self) -> bool {
        self.question.is_some() || self.record.reply.trim_end().ends_with(['?', '？'])
    }
}

struct Work<'a> {
    mind: &'a Arc<Mind>,
    turn: Turn,
    origin: Origin,
    input: Input,
    thread: OwnedMutexGuard<Thread>,
    mouth: Mouth,
    wanted: watch::Receiver<()>,
    deadline: Instant,
    tools: Tools,
    record: TurnRecord,
    notes: Notes,
}

/// What one node leaves for another.
#[derive(Default)]
struct Notes {
    /// The question that the last turn asked, and then the one that this turn asks.
    heard_question: Option<OpenQuestion>,
    question: Option<OpenQuestion>,
    decided: Option<(Stored<Review>, Decision)>,
    /// The review to ask about next.
    waiting: Option<Review>,
    /// What the local commands would say, if nothing does better.
    fallback: Option<commands::Decision>,
    answer: Option<steward_answers::Answer>,
    planned: Vec<Planned>,
    /// The request that later ones may lean on, if it is not this turn's own.
    base_request: Option<String>,
    /// Each action, with what would take it back.
    inverses: Vec<(Action, Action)>,
    /// Of the last calls, in their order.
    outputs: Vec<ToolResult>,
    /// Actions whose outcome Steward has not yet put into words itself, with their tool's own words.
    untold: Vec<(ActionResult, Option<String>)>,
    images: Vec<Image>,
    rounds: usize,
    /// How many of the site's models have failed in this turn.
    failed_models: usize,
    prompt: Option<(usize, String)>,
    /// The prompt's time. It is the head start's, or the clock's ticking would waste that.
    asked_at: Timestamp,
    head_start: Option<HeadStart>,
    apology: Option<String>,
}

pub async fn answer(mind: &Arc<Mind>, request: Request) -> Answer {
    let Request { turn, origin, input, thread, mouth, wanted, head_start } = request;
    let deadline = Instant::now() + Duration::from_secs_f32(mind.config.agent.turn_s);
    let Ok(thread) = timeout_at(deadline, thread.lock_owned()).await else {
        let failure = "another turn still holds this thread; ask again".into();
        return Answer {
            record: TurnRecord { failure, ..TurnRecord::default() },
            origin,
            ..Answer::default()
        };
    };
    let (tools, record) = (mind.tools.borrow().clone(), TurnRecord::default());
    let asked_at = head_start.as_ref().map_or_else(Timestamp::now, |it| it.began_at);
    let notes = Notes { asked_at, head_start, ..Notes::default() };
    let mut work = Work { mind, turn, origin, input, thread, mouth, wanted, deadline, tools, record, notes };
    let outcome = work.run().await;
    if let Err(error) = &outcome {
        work.record.failure = format!("{error:#}");
        work.tell_outcomes().await;
        if !error.is::<Superseded>() && !error.is::<review::Refused>() {
            work.mouth.say(&work.lines().went_wrong).await;
        }
    }
    let focus = work.next_focus();
    let Work { record, notes, origin, thread, mouth, .. } = work;
    let (keyed, thread) = (thread.keyed.clone(), outcome.is_ok().then_some(thread));
    Answer {
        record: TurnRecord { reply: mouth.said, ..record },
        question: notes.question,
        focus,
        origin,
        keyed,
        thread,
    }
}

impl<'a> Work<'a> {
    async fn run(&mut self) -> Result<()> {
        let mut node = Node::Request;
        let answers = |work: &Self| work.mind.answers_at(&work.site());
        loop {
            let began = Instant::now();
            let exit = match node {
                Node::Request => self.take_request().await?,
                // It runs even in an interrupted turn, to give each call a result.
                Node::Tools => self.run_calls().await?,
                _ if self.is_interrupted() => return Ok(()),
                Node::Review => self.take_decision().await?,
                Node::ExactAnswer => {
                    self.take_answer(answers(self).and_then(|it| it.word_for_word(self.words()))).await?
                }
                Node::Command => self.take_command().await?,
                Node::SimilarAnswer => {
                    let found = OptionFuture::from(answers(self).map(|it| it.by_meaning(self.words()))).await;
                    self.take_answer(found.flatten()).await?
                }
                Node::Model => self.consult_model().await?,
                Node::Pause => self.ask_person().await,
                Node::Tell => self.tell().await,
                Node::Reply => return Ok(()),
            };
            let (next, why) =
                graph::next(node, exit).with_context(|| format!("the flow has no way on from {node:?}"))?;
            let took_us = began.elapsed().as_micros() as u32;
            self.record.stages.push(v1::Stage { node: format!("{node:?}"), exit: why.into(), took_us });
            node = next;
        }
    }

    async fn take_request(&mut self) -> Result<Exit> {
        tokio::join!(self.thread.catch_up(), self.mind.refresh_home()).0?;
        if let Input::Replay = self.input {
            let open = self.thread.history.unfinished().context("the thread has no turn to go on with")?;
            self.record.transcript.clone_from(&open.request);
            self.record.set_route(v1::turn_record::Route::Model);
            self.notes.planned = self.plan_all(open.open_calls()).await;
            return Ok(Exit::Replay);
        }
        self.thread.close_unfinished().await?;
        // Another agent began this turn, and may have acted.
        let id = self.turn.id.to_string();
        ensure!(self.thread.history.exchanges.iter().all(|earlier| earlier.turn != id), AGENT_STOPPED);
        let question = self.thread.history.open_question(&self.turn.site.to_string(), clock::now());
        self.notes.heard_question = question.cloned();
        if let Input::Words(words) = &self.input {
            self.record.transcript.clone_from(words);
            self.origin.phrasebook = self.mind.grammar.phrasebook_for(words).into();
        }
        if let Input::Keys(keys) = &self.input {
            self.thread.keyed.note(keys);
            self.record.transcript = keypad::request(keys);
        }
        self.find_decision().await?;
        let request = v1::Request { text: self.words().to_owned(), origin: Some(self.origin.clone()) };
        let text = if request.text.is_empty() { "[not heard]".into() } else { request.text };
        self.thread.write(Step::Request(v1::Request { text, ..request })).await?;
        Ok(match self.input {
            _ if self.notes.decided.is_some() => Exit::Decision,
            Input::Unheard => {
                let apology =
                    self.mind.look(&self.origin, |situation| situation.apologise_for_not_hearing()).await;
                self.mouth.say(&apology).await;
                Exit::Said
            }
            _ => Exit::Words,
        })
    }

    fn words(&self) -> &str {
        &self.record.transcript
    }

    fn is_interrupted(&self) -> bool {
        self.wanted.has_changed().is_err()
    }

    fn profile(&self) -> &'a Profile {
        self.mind.profiles.of(&self.mind.config, &self.site())
    }

    /// The site that the turn acts for.
    fn site(&self) -> SiteId {
        self.origin.site.parse().unwrap_or_else(|_| self.turn.site.clone())
    }

    fn lines(&self) -> &'a Lines {
        &self.mind.lines[usize::from(self.origin.language() == v1::Language::Mandarin)]
    }

    /// Something that the owner should mend, though the turn goes on.
    fn note_trouble(&mut self, trouble: impl std::fmt::Display) {
        let mut trouble = text::one_line(&format!("{trouble:#}"));
        self.thread.keyed.mask(&mut trouble);
        tracing::warn!("{trouble}");
        self.record.troubles.push(trouble);
    }
}
