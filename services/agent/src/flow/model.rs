//! One round with the site's language models, each in turn until one answers.

use anyhow::Result;
use steward_llm::{ErrorKind, Model};
use steward_proto::v1::{ModelMessage, checkpoint::Step, turn_record::Route};
use tokio::{
    sync::watch,
    time::{Instant, sleep_until},
};

use super::{
    Exit, Work,
    evidence::Record,
    relay::{Relay, Relayed},
    telling::is_bad_news,
};
use crate::observe;

enum Attempt {
    Answered(ModelMessage),
    Failed(Option<ErrorKind>, String),
    Interrupted,
}

impl Work<'_> {
    pub(super) async fn consult_model(&mut self) -> Result<Exit> {
        let (models, lines) = (&self.profile().models, self.lines());
        if self.notes.rounds > 0 {
            self.mind.refresh_home().await;
        }
        let (mut apology, mut shrink) = (&lines.no_model, 1);
        while let Some(model) = models.get(self.notes.failed_models) {
            if Instant::now() >= self.deadline {
                apology = &lines.gave_up;
                break;
            }
            if !self.notes.images.is_empty() && !model.sees() {
                self.notes.failed_models += 1;
                continue;
            }
            let (attempt, relayed) = self.attempt(model, model.budget() / shrink).await;
            match attempt {
                Attempt::Answered(message) => return self.take_message(message, relayed).await,
                Attempt::Interrupted => {
                    self.record.set_route(Route::Model);
                    return Ok(Exit::Said);
                }
                Attempt::Failed(Some(ErrorKind::TooLong), _) if shrink < 4 => shrink *= 2,
                Attempt::Failed(kind, cause) => {
                    self.note_trouble(cause);
                    (self.notes.failed_models, shrink) = (self.notes.failed_models + 1, 1);
                    // Another model would start the reply again.
                    if !relayed.spoken.is_empty() || kind == Some(ErrorKind::Filtered) {
                        apology =
                            if relayed.spoken.is_empty() { &lines.no_answer } else { &lines.model_broke_off };
                        self.notes.fallback = None;
                        break;
                    }
                }
            }
        }
        match self.notes.fallback.take() {
            Some(local) if models.is_empty() || local.route != Route::None => self.follow(local).await,
            _ => {
                self.record.set_route(Route::Model);
                self.notes.apology =
                    Some(apology.clone()).filter(|_| self.notes.untold.is_empty() || self.notes.rounds > 0);
                Ok(Exit::Unable)
            }
        }
    }

    async fn take_message(&mut self, mut message: ModelMessage, relayed: Relayed) -> Result<Exit> {
        let lines = self.lines();
        self.record.set_route(Route::Model);
        self.notes.fallback = None;
        let is_cut_off = !self.may_call() && (!message.calls.is_empty() || message.text.trim().is_empty());
        message.calls.retain(|_| !is_cut_off);
        message.text = relayed.spoken.trim().to_owned();
        self.thread.write(Step::Message(message.clone())).await?;
        if !message.calls.is_empty() {
            self.notes.rounds += 1;
            self.notes.planned = self.plan_all(message.calls).await;
            return Ok(Exit::Calls);
        }
        let (record, claims) = (Record::of(&self.thread.history), &self.mind.claims);
        let evidence = record.evidence();
        let is_hollow =
            self.mind.look(&self.origin, |it| claims.is_mere_assent(&message.text, it, &evidence)).await;
        let has_acted = !self.record.actions.is_empty() || !self.notes.untold.is_empty();
        let has_succeeded = self.notes.untold.iter().any(|it| !is_bad_news(it));
        let apology = match (relayed.withheld || is_hollow, message.text.is_empty()) {
            _ if is_cut_off => Some(&lines.gave_up),
            (true, _) if !has_acted => Some(&lines.not_done),
            (true, _) => has_succeeded.then_some(&lines.nothing_else),
            (false, true) => (!has_acted && self.mouth.said.is_empty()).then_some(&lines.no_answer),
            (false, false) => return Ok(Exit::Said),
        };
        self.notes.apology = apology.cloned();
        Ok(Exit::Unable)
    }

    async fn attempt(&mut self, model: &Model, budget: usize) -> (Attempt, Relayed) {
        let head_start = self.notes.head_start.take();
        let brief = match self.brief(budget).await {
            Ok(brief) => brief,
            Err(error) => {
                return (Attempt::Failed(None, format!("the prompt: {error:#}")), Relayed::default());
            }
        };
        let underway = head_start.and_then(|it| it.if_it_asked(&brief, &self.thread.history));
        let window = brief.window(&self.thread.history);
        let request = brief.request(&window, &self.notes.images);
        let bad_news = self.wording(self.notes.untold.iter().filter(|it| is_bad_news(it))).await;
        // A model that stays silent leaves the others their share of the time.
        let models_left = (self.profile().models.len() - self.notes.failed_models) as u32;
        let first_words_by =
            Instant::now() + self.deadline.saturating_duration_since(Instant::now()) / models_left;

        let mut relay = Relay {
            mind: self.mind,
            origin: &self.origin,
            mouth: &mut self.mouth,
            record: Record::of(&self.thread.history),
            bad_news: Some(bad_news),
            relayed: Relayed::default(),
        };
        let span = observe::model(&self.turn.span, model, &self.thread.name);
        let (writer, text) = watch::channel(String::new());
        let (deadline, wanted, written) = (self.deadline, &mut self.wanted, text.clone());
        let complete = async {
            let mut on_text = move |more: &str| writer.send_modify(|text| text.push_str(more));
            let answer = async {
                match underway {
                    Some(underway) => underway.follow(&mut on_text).await,
                    None => Some(model.complete(&request, deadline, &mut on_text).await),
                }
            };
            let stays_silent = async {
                sleep_until(first_words_by).await;
                models_left > 1 && written.borrow().is_empty()
            };
            tokio::select! {
                biased;
                Err(_) = wanted.changed() => Attempt::Interrupted,
                outcome = answer => match outcome {
                    Some(Ok(message)) => Attempt::Answered(message),
                    Some(Err(error)) => Attempt::Failed(Some(error.kind), error.to_string()),
                    None => Attempt::Failed(None, format!("the answer of the model {} was lost", model.name())),
                },
                true = stays_silent => Attempt::Failed(None, format!("the model {} took too long to begin", model.name())),
            }
        };
        let (attempt, ()) = tokio::join!(complete, relay.follow(text));
        if let Attempt::Failed(kind, _) = &attempt {
            observe::model_failed(&span, model, *kind);
        }
        if let Attempt::Answered(message) = &attempt {
            observe::model_answered(&span, message);
            relay.finish().await;
        }
        let Relay { relayed, bad_news, .. } = relay;
        self.notes.untold.retain(|it| bad_news.is_some() || !is_bad_news(it));
        (attempt, relayed)
    }
}
