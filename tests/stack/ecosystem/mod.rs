//! What people already own: speech engines, satellites, Home Assistant's pipeline and old settings.

mod engines;
mod import;
mod pipeline;
mod recipes;
mod satellites;
mod wake;

use anyhow::Result;
use steward_testbed::{Stack, eventually};

async fn until_logged(stack: &Stack, words: &str, times: usize) -> Result<()> {
    eventually(words, async || stack.log().matches(words).count() >= times).await
}
