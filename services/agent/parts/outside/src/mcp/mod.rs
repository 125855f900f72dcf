//! The tools of MCP servers. Each server is a provider of its own on the bus.

mod catalog;
mod child;
mod connection;
mod result;
mod secrets;
mod server;

use anyhow::{Context, Result};
use catalog::Catalog;
use futures_util::future::join_all;
use server::Server;
use steward_kit::{bus::Bus, config::outside::Tools, tools};
use steward_proto::{
    subjects,
    v1::{GetTools, Toolbox},
};
use tokio::sync::watch;
use tracing::info;

const PROVIDER_PREFIX: &str = "mcp:";

pub async fn offer(bus: &Bus, settings: &Tools) -> Result<()> {
    let servers = Vec::from_iter(settings.mcp_servers().map(|(name, settings)| Server::new(name, settings)));
    if servers.is_empty() {
        return Ok(());
    }
    let catalog = watch::Sender::new(Catalog::default());
    let each = servers.iter().map(|server| async {
        let offering = crate::contained(server.name, offer_one(bus, server, &catalog));
        tokio::join!(server.stay_connected(&catalog), offering)
    });
    tokio::select! {
        outcome = note_taken_names(bus, &catalog) => outcome,
        _ = join_all(each) => Ok(()),
    }
}

/// Two tools of one name would share a subject, and each get some of the other's calls.
async fn note_taken_names(bus: &Bus, catalog: &watch::Sender<Catalog>) -> Result<()> {
    let mut toolboxes = bus.subscribe(subjects::toolbox()).await?;
    loop {
        let Toolbox { provider, tools } = toolboxes.next().await.message;
        if !provider.starts_with(PROVIDER_PREFIX) {
            catalog.send_if_modified(|catalog| catalog.note_taken(tools.into_iter().map(|tool| tool.name)));
        }
    }
}

async fn offer_one(bus: &Bus, server: &Server<'_>, catalog: &watch::Sender<Catalog>) -> Result<()> {
    let mut changes = catalog.subscribe();
    // An empty toolbox would replace that of a replica which can reach the server.
    changes.wait_for(|catalog| catalog.knows(server.name)).await?;
    bus.publish(subjects::get_tools(), GetTools {}).await;
    tokio::time::sleep(catalog::TIME_TO_HEAR_OTHERS).await;

    let offers = watch::Sender::new(Vec::new());
    let announced = watch::Sender::new(Vec::new());
    let follow = async {
        loop {
            let new = changes.borrow_and_update().offers_of(server.name);
            for offer in new.iter().filter(|it| it.own_name != it.tool.name && !offers.borrow().contains(*it))
            {
                info!(
                    "the tool {} of the MCP server {} is offered as {}",
                    offer.own_name, server.name, offer.tool.name
                );
            }
            announced.send_replace(new.iter().map(|offer| offer.tool.clone()).collect());
            offers.send_replace(new);
            changes.changed().await?;
        }
    };
    let provider = format!("{PROVIDER_PREFIX}{}", server.name);
    let answer = tools::offer(bus, &provider, announced.subscribe(), async |_, call| {
        let offer = offers.borrow().iter().find(|offer| offer.tool.name == call.name).cloned();
        server.call(offer.context("the server no longer has this tool")?.own_name, &call).await
    });
    tokio::select! {
        // The first announcement must already hold the tools.
        biased;
        outcome = follow => outcome,
        outcome = answer => outcome,
    }
}
