//! Weather, web search and the tools of MCP servers.

mod mcp;
mod search;
mod text;
mod weather;
mod web;

use anyhow::Result;
use steward_kit::service::Service;
use tracing::error;

/// Offers the configured tools for as long as it is polled. A fault in one leaves the others running.
pub async fn serve(Service { config, bus, .. }: Service) -> Result<()> {
    tokio::join!(
        contained("the weather tool", weather::offer(&bus, &config.tools.weather)),
        contained("the search tool", search::offer(&bus, &config.tools.search)),
        contained("the MCP client", mcp::offer(&bus, &config.tools)),
    );
    std::future::pending().await
}

async fn contained(what: &str, work: impl Future<Output = Result<()>>) {
    if let Err(error) = work.await {
        error!("{what} has stopped: {error:#}");
    }
}
