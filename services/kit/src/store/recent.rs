//! Reading a stream from its newest record back, at a cost that does not grow with the stream.

use anyhow::Result;
use futures_util::future::join_all;
use steward_proto::subjects::Subject;

use super::{Record, Store, decoded};

const AT_ONCE: u64 = 64;
/// A page ends early rather than search further than this.
const MOST_READ: u64 = 4_096;

pub struct Page<T> {
    /// The newest first.
    pub items: Vec<T>,
    /// Where the next page begins, if there is one.
    pub next: Option<u64>,
}

impl Store {
    /// Up to `limit` of what `pick` makes of the records on `subjects` that lie `before` a page's `next`.
    /// `pick` also gets the last token of each record's subject.
    pub async fn recent<R: Record, T>(
        &self,
        subjects: Subject<R>,
        before: Option<u64>,
        limit: usize,
        mut pick: impl FnMut(&str, R) -> Option<T>,
    ) -> Result<Page<T>> {
        anyhow::ensure!(self.bus.is_connected(), "the bus is down");
        let mut page = Page { items: Vec::new(), next: None };
        let Some(stream) = self.existing(R::STREAM).await? else { return Ok(page) };
        let (state, prefix) = (&stream.cached_info().state, subjects.name().replace('*', ""));
        let mut end = before.unwrap_or(u64::MAX).min(state.last_sequence + 1);
        let first = state.first_sequence.max(1);
        let farthest = first.max(end.saturating_sub(MOST_READ));
        while end > farthest && page.items.len() < limit {
            let batch = (farthest.max(end.saturating_sub(AT_ONCE))..end).rev();
            for message in join_all(batch.map(|sequence| stream.get_raw_message(sequence))).await {
                if page.items.len() == limit {
                    break;
                }
                end -= 1;
                let token = match &message {
                    Ok(message) => match message.subject.strip_prefix(&prefix) {
                        Some(token) => token.to_owned(),
                        None => continue,
                    },
                    Err(_) => String::new(),
                };
                page.items.extend(decoded::<R>(message)?.and_then(|(_, record)| pick(&token, record)));
            }
        }
        page.next = (end > first).then_some(end);
        Ok(page)
    }
}
