//! Asking the model while the speaker may yet go on. Nothing is said, done or stored here, and the
//! turn takes the answer only if it would have asked the very same.

use std::{sync::Arc, time::Duration};

use jiff::Timestamp;
use steward_kit::{bus::Turn, clock, sentences::Splitter};
use steward_llm::Error;
use steward_proto::{
    ThreadName,
    v1::{Checkpoint, ModelMessage, Origin, Request, checkpoint::Step, judgement::Finish},
};
use tokio::{
    sync::{Mutex, mpsc, oneshot, watch},
    task::JoinSet,
    time::Instant,
};

use super::{Input, Mouth, Notes, Work, brief::Brief};
use crate::{foresight, mind::Mind, thread::History};

/// Dropping it withdraws the request.
pub struct HeadStart {
    pub(super) began_at: Timestamp,
    asked: oneshot::Receiver<Asked>,
    _task: JoinSet<Option<()>>,
}

struct Asked {
    brief: Brief,
    history: History,
    progress: watch::Receiver<Progress>,
}

#[derive(Default)]
struct Progress {
    text: String,
    outcome: Option<Result<ModelMessage, Error>>,
}

impl Progress {
    fn has_first_sentence(&self) -> bool {
        self.outcome.is_some() || !Splitter::default().push(&self.text).is_empty()
    }
}

/// A model's answer that is under way.
pub(super) struct Underway {
    progress: watch::Receiver<Progress>,
    _head_start: HeadStart,
}

impl HeadStart {
    /// With no `thread`, it is the room's.
    pub fn begin(
        mind: Arc<Mind>,
        turn: Turn,
        thread: Option<ThreadName>,
        origin: Origin,
        words: String,
    ) -> Self {
        let ((tell, asked), mut task) = (oneshot::channel(), JoinSet::new());
        let began_at = Timestamp::now();
        task.spawn(async move {
            let name = match thread {
                Some(name) => name,
                None => mind.recent_room_thread(&turn.site).await.ok()?.unwrap_or_else(ThreadName::generate),
            };
            let draft = mind.thread(&name).lock().await.draft().await.ok()?;
            mind.refresh_home().await;
            let work = Work {
                mind: &mind,
                mouth: Mouth::new(turn.id.clone(), mpsc::channel(1).0),
                turn,
                origin,
                input: Input::Words(words.clone()),
                thread: Arc::new(Mutex::new(draft)).lock_owned().await,
                wanted: watch::channel(()).1,
                deadline: Instant::now() + Duration::from_secs_f32(mind.config.agent.turn_s),
                tools: mind.tools.borrow().clone(),
                record: Default::default(),
                notes: Notes { asked_at: began_at, ..Notes::default() },
            };
            work.ask_early(words, tell).await
        });
        Self { began_at, asked, _task: task }
    }

    pub(super) fn if_it_asked(mut self, brief: &Brief, history: &History) -> Option<Underway> {
        let asked = self.asked.try_recv().ok()?;
        let is_same = asked.brief == *brief
            && brief.window(&asked.history).messages("", &[]) == brief.window(history).messages("", &[]);
        is_same.then_some(Underway { progress: asked.progress, _head_start: self })
    }
}

impl Underway {
    /// As [`steward_llm::Model::complete`], from the first word. `None` if its task has died.
    pub async fn follow(
        mut self,
        on_text: &mut (dyn FnMut(&str) + Send),
    ) -> Option<Result<ModelMessage, Error>> {
        let mut passed = 0;
        loop {
            {
                let progress = self.progress.borrow_and_update();
                on_text(&progress.text[passed..]);
                passed = progress.text.len();
                if progress.outcome.is_some() {
                    return progress.outcome.clone();
                }
            }
            self.progress.changed().await.ok()?;
        }
    }
}

impl Work<'_> {
    async fn ask_early(mut self, words: String, tell: oneshot::Sender<Asked>) -> Option<()> {
        let model = self.profile().models.first()?;
        self.origin.phrasebook = self.mind.grammar.phrasebook_for(&words).into();
        self.record.transcript.clone_from(&words);
        if !self.is_for_the_model().await {
            return None;
        }
        let step = Some(Step::Request(Request { text: words, origin: None }));
        self.thread
            .history
            .apply(Checkpoint { step, ..Checkpoint::default() }, self.mind.config.agent.history_turns);
        let brief = self.brief(model.budget()).await.ok()?;
        let (writer, progress) = watch::channel(Progress::default());
        tell.send(Asked { brief: brief.clone(), history: self.thread.history.clone(), progress }).ok()?;

        let window = brief.window(&self.thread.history);
        let mut on_text = |more: &str| writer.send_modify(|progress| progress.text.push_str(more));
        let answer = async {
            let outcome = model.complete(&brief.request(&window, &[]), self.deadline, &mut on_text).await;
            writer.send_modify(|progress| progress.outcome = Some(outcome));
        };
        let rehearse = async {
            let text = writer.subscribe().wait_for(Progress::has_first_sentence).await.ok()?.text.clone();
            foresight::rehearse(self.mind, &self.turn, &self.origin, text).await;
            Some(())
        };
        tokio::join!(answer, rehearse).1
    }

    /// Whether these words, if they are all, would pass every route before the model's.
    async fn is_for_the_model(&self) -> bool {
        let (history, answers) = (&self.thread.history, self.mind.answers_at(&self.site()));
        if history.unfinished().is_some()
            || history.open_question(&self.origin.site, clock::now()).is_some()
            || self.mind.look(&self.origin, |it| it.finish_of(self.words())).await == Finish::Unfinished
            || !self.passes_on(&self.decide().await)
        {
            return false;
        }
        let Some(answers) = answers else { return true };
        answers.word_for_word(self.words()).is_none() && answers.by_meaning(self.words()).await.is_none()
    }
}
