//! The sites that have had a turn lately, each with its own task.

use std::{collections::HashMap, sync::Arc};

use anyhow::{Context, Result, bail, ensure};
use steward_kit::bus::Turn;
use steward_proto::{
    SiteId, ThreadName,
    v1::{Ask, Resume, resume::By},
};
use tokio::{sync::mpsc, task::JoinSet};

use crate::{
    flow,
    mind::Mind,
    site::{self, Input},
};

const MAX_SITES: usize = 20_000;
const SITE_QUEUE: usize = 128;
const MAX_REQUEST_BYTES: usize = 16 << 10;

pub struct Sites {
    mind: Arc<Mind>,
    queues: HashMap<SiteId, mpsc::Sender<Input>>,
    tasks: JoinSet<SiteId>,
}

impl Sites {
    pub fn new(mind: &Arc<Mind>) -> Self {
        Self { mind: mind.clone(), queues: HashMap::new(), tasks: JoinSet::new() }
    }

    pub fn ask(&mut self, turn: Turn, ask: Ask) -> Result<()> {
        check_length(ask.text.as_deref().unwrap_or_default())?;
        // A caller must not be able to name one of the household's threads.
        let thread = if turn.site.is_call() {
            turn.site.to_string().parse().context("the call's name")?
        } else if ask.thread.is_empty() {
            ThreadName::generate()
        } else {
            ask.thread.parse().context("the thread's name")?
        };
        self.open(&turn.site.clone(), Input::Ask(turn, Box::new(ask), thread))
    }

    pub fn resume(&mut self, turn: Turn, resume: Resume) -> Result<()> {
        let (input, origin) = match resume.by {
            Some(By::Decision(decision)) => {
                check_length(&decision.text).and(check_length(&decision.arguments_json))?;
                (flow::Input::Decision(decision), None)
            }
            Some(By::Replay(replay)) => {
                check_length(replay.text.as_deref().unwrap_or_default())?;
                (replay.text.map_or(flow::Input::Replay, flow::Input::Words), replay.origin)
            }
            None => bail!("it has neither a decision nor a replay"),
        };
        let thread = resume.thread.parse().context("the thread's name")?;
        self.open(&turn.site.clone(), Input::Resume(turn, thread, input, origin))
    }

    /// Delivers the beginning of a turn, starting the site's task if need be.
    pub fn open(&mut self, site: &SiteId, input: Input) -> Result<()> {
        while let Some(Ok(idle)) = self.tasks.try_join_next() {
            self.forget(&idle);
        }
        self.forget(site);
        if !self.queues.contains_key(site) {
            ensure!(self.queues.len() < MAX_SITES, "the agent serves {MAX_SITES} sites at most");
            let (queue, inputs) = mpsc::channel(SITE_QUEUE);
            self.queues.insert(site.clone(), queue);
            let (mind, site) = (self.mind.clone(), site.clone());
            self.tasks.spawn(async move {
                let locale = mind.config.language_at(&site);
                site::run(mind, locale, inputs).await;
                site
            });
        }
        self.pass(site, input)
    }

    pub fn pass(&self, site: &SiteId, input: Input) -> Result<()> {
        let Some(queue) = self.queues.get(site).filter(|queue| !queue.is_closed()) else { return Ok(()) };
        queue.try_send(input).ok().with_context(|| format!("{site} sends faster than its turns are taken"))
    }

    pub fn has(&self, site: &SiteId) -> bool {
        self.queues.get(site).is_some_and(|queue| !queue.is_closed())
    }

    /// Removes the site if its task has ended.
    fn forget(&mut self, site: &SiteId) {
        if self.queues.get(site).is_some_and(mpsc::Sender::is_closed) {
            self.queues.remove(site);
        }
    }
}

pub fn check_length(text: &str) -> Result<()> {
    ensure!(
        text.len() <= MAX_REQUEST_BYTES,
        "the request is longer than the limit of {MAX_REQUEST_BYTES} bytes"
    );
    Ok(())
}
