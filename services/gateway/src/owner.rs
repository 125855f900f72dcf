//! What an owner can have done, by the console and by gRPC alike.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use steward_kit::{bus::Turn, exchange::Exchange, rooms, store::Fork};
use steward_proto::{
    SiteId, ThreadName, subjects,
    v1::{Announce, Ask, Checkpoint, Decision, Resume, TurnRecord, checkpoint::Step, resume::By},
};

use crate::{
    Gateway,
    api::{
        AnnounceRequest, AskRequest, ForkRequest, ForkResponse, ListThreadsResponse,
        list_threads_response::Entry,
    },
};

/// A page of threads is made of this many checkpoints.
const CHECKPOINTS_PER_PAGE: usize = 400;

/// The thread of this name, or a new one.
pub fn thread_called(name: &str) -> Result<ThreadName> {
    if name.is_empty() { Ok(ThreadName::generate()) } else { name.parse().context("the thread's name") }
}

impl Gateway {
    /// `kind` is the kind of site that it comes from.
    pub async fn ask(&self, kind: &str, request: AskRequest) -> Result<Exchange> {
        let AskRequest { text, thread, area, language } = request;
        ensure!(!text.trim().is_empty(), "the request is empty; say what you want");
        let thread = thread_called(&thread)?;
        let ask = Ask { text: Some(text), thread: thread.to_string(), area, language, ..Ask::default() };
        Exchange::ask(&self.bus, &self.config, Turn::begin(SiteId::made_up(kind, &thread)), ask).await
    }

    async fn resume(&self, kind: &str, thread: &ThreadName, by: By) -> Result<TurnRecord> {
        let (turn, resume) = (
            Turn::begin(SiteId::made_up(kind, thread)),
            Resume { context: None, thread: thread.to_string(), by: Some(by) },
        );
        Exchange::resume(&self.bus, &self.config, turn, resume).await?.record().await
    }

    pub async fn decide(&self, kind: &str, decision: Decision) -> Result<TurnRecord> {
        let (_, review) =
            self.store.waiting_review(&decision.review.parse().context("the review's id")?).await?;
        let record = self.resume(kind, &review.thread.parse()?, By::Decision(decision)).await?;
        ensure!(record.failure.is_empty(), record.failure);
        Ok(record)
    }

    pub async fn fork(&self, kind: &str, request: ForkRequest) -> Result<ForkResponse> {
        let ForkRequest { thread, at, name, text, values, no_run } = request;
        let fork = Fork {
            at: Some(at).filter(|at| *at > 0),
            name: Some(thread_called(&name)?),
            text,
            values,
            no_run,
        };
        let (name, replay) = self.store.fork(&thread.parse().context("the thread's name")?, fork).await?;
        let turn = match replay {
            Some(replay) => Some(self.resume(kind, &name, By::Replay(replay)).await?),
            None => None,
        };
        Ok(ForkResponse { thread: name.to_string(), turn })
    }

    pub async fn threads(&self, page: u64) -> Result<ListThreadsResponse> {
        let named = |token: &str, checkpoint: Checkpoint| Some((ThreadName::from_token(token)?, checkpoint));
        let before = Some(page).filter(|page| *page > 0);
        let page = self.store.recent(subjects::checkpoint(), before, CHECKPOINTS_PER_PAGE, named).await?;
        let (mut threads, mut places) = (Vec::new(), HashMap::new());
        for (name, checkpoint) in page.items {
            let place = *places.entry(name).or_insert_with_key(|name| {
                threads.push(Entry {
                    thread: name.to_string(),
                    checkpoints: checkpoint.number,
                    changed_at: checkpoint.at,
                    ..Entry::default()
                });
                threads.len() - 1
            });
            let entry = &mut threads[place];
            match checkpoint.step {
                Some(Step::Request(request)) if entry.last_request.is_empty() => {
                    entry.last_request = request.text
                }
                Some(Step::Edit(edit)) if entry.forked_from.is_empty() => {
                    (entry.forked_from, entry.forked_at) = (edit.forked_from, edit.forked_at)
                }
                _ => {}
            }
        }
        Ok(ListThreadsResponse { threads, next_page: page.next.unwrap_or_default() })
    }

    /// Gives the rooms that heard it, and fails if none did.
    pub async fn announce(
        &self,
        AnnounceRequest { text, rooms, urgent }: AnnounceRequest,
    ) -> Result<Vec<String>> {
        ensure!(!text.trim().is_empty(), "the text is empty");
        let sites = self.rooms.called(&rooms, &self.config.room.name);
        let outcomes =
            rooms::announce(&self.bus, &sites, &Announce { text, urgent, ..Announce::default() }).await;
        let heard = Vec::from_iter(
            sites.iter().zip(&outcomes).filter(|(_, it)| it.is_ok()).map(|(site, _)| site.to_string()),
        );
        let cause = outcomes
            .into_iter()
            .find_map(Result::err)
            .map_or("there is no such room".into(), |it| it.to_string());
        ensure!(!heard.is_empty(), "nobody heard it: {cause}");
        Ok(heard)
    }
}
