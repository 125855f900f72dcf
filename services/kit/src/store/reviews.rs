//! Calls that wait for a person. Each is decided once.

use anyhow::{Context, Result, ensure};
use steward_proto::{
    ReviewId, ThreadName, subjects,
    v1::{Decision, Review},
};

use super::{Store, Stored};
use crate::clock;

const DECIDED: &str = "it has been decided already";

impl Store {
    pub async fn open_review(&self, review: Review) -> Result<()> {
        self.write_review(0, review).await?.context("its id is taken").map(drop)
    }

    /// The review, or the reason why it can no longer be decided.
    pub async fn waiting_review(&self, id: &ReviewId) -> Result<Stored<Review>> {
        let found = self.last(subjects::review().id(id)).await?;
        let (sequence, review) = found.context("there is no such review; see `steward approvals list`")?;
        ensure!(review.decision.is_none(), DECIDED);
        ensure!(clock::now() < review.expires_at, "it has expired; ask again");
        Ok((sequence, review))
    }

    /// Oldest first.
    pub async fn waiting_reviews(&self) -> Result<Vec<Review>> {
        let all = self.last_of_each(subjects::review()).await?.into_iter().map(|(_, (_, review))| review);
        Ok(all.filter(|review| review.decision.is_none() && clock::now() < review.expires_at).collect())
    }

    pub async fn decide(&self, (sequence, review): Stored<Review>, decision: Decision) -> Result<()> {
        self.write_review(sequence, Review { decision: Some(decision), ..review })
            .await?
            .context(DECIDED)
            .map(drop)
    }

    async fn write_review(&self, follows: u64, review: Review) -> Result<Option<u64>> {
        let (thread, id): (ThreadName, ReviewId) = (review.thread.parse()?, review.id.parse()?);
        self.append(subjects::review().within(&thread).id(&id), follows, review).await
    }
}
