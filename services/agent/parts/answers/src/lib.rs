//! The owner's questions and answers.

mod answer;
mod index;
mod lexicon;
mod matching;
mod numbers;
mod pairs;
mod reading;
mod upkeep;
mod vectors;
mod words;

use std::{path::Path, time::Duration};

pub use answer::Answer;
use anyhow::{Context, Result};
use pairs::{MAX_QUESTION_CHARS, Pairs};
use steward_kit::config::Config;
use tokio::{sync::watch, task::JoinSet, time::timeout};
use tracing::warn;
use upkeep::{Follower, State};

const DEADLINE: Duration = Duration::from_secs(3);

pub struct Answers {
    state: watch::Receiver<State>,
    threshold: f32,
    _upkeep: JoinSet<()>,
}

impl Answers {
    /// Reads the file at `path`. The model loads in the background.
    pub async fn open_file(config: &Config, path: &Path) -> Self {
        let (state, seen) = watch::channel(State::default());
        let (reloads, reloaded) = watch::channel(());
        let follower = Follower { path: path.into(), state: state.clone(), reloads };
        let (stamp, mut upkeep) = (follower.load().await, JoinSet::new());
        upkeep.spawn(follower.follow(stamp));
        upkeep.spawn(upkeep::keep_indexed(config.models.clone(), state, reloaded));
        Self { state: seen, threshold: config.agent.answers_threshold, _upkeep: upkeep }
    }

    pub fn word_for_word(&self, request: &str) -> Option<Answer> {
        self.state.borrow().pairs.word_for_word(within_limit(request)?).cloned()
    }

    /// `None` when it is unsure, has no model, or runs out of time.
    pub async fn by_meaning(&self, request: &str) -> Option<Answer> {
        let outcome = timeout(DEADLINE, self.search(within_limit(request)?.to_owned())).await;
        let outcome = outcome.context("the model took too long").flatten();
        outcome.inspect_err(|error| warn!("a request was not matched by meaning: {error:#}")).ok()?
    }

    async fn search(&self, request: String) -> Result<Option<Answer>> {
        let is_usable = |state: &State| state.model.is_none() || state.index.is_some() || state.settled;
        let state = self.state.clone().wait_for(is_usable).await?.clone();
        let Some((model, index)) = state.model.zip(state.index) else { return Ok(None) };
        let threshold = self.threshold;
        model.run(move |embedder, _| matching::best(embedder, &index, &request, threshold)).await
    }

    /// Waits until every question can be matched by meaning, or until that has failed.
    pub async fn settled(&self) {
        drop(self.state.clone().wait_for(|state| state.settled).await);
    }
}

/// Whether `path` is a sound file of questions and answers. The error names the line.
pub fn check_file(path: &Path) -> Result<()> {
    Pairs::read(path).map(drop)
}

fn within_limit(request: &str) -> Option<&str> {
    request.chars().nth(MAX_QUESTION_CHARS).is_none().then_some(request)
}
