//! A thousand sites, each on a connection of its own, typing as fast as they are answered.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures_util::future::try_join_all;
use steward_kit::{
    bus::{Bus, Turn},
    exchange::Exchange,
};
use steward_proto::{
    SiteId, subjects,
    v1::{Ask, Presence},
};
use steward_testbed::{Signal, Stack};

use crate::{
    percentiles,
    resources::{megabytes, processor_seconds},
};

const SITES: usize = 1_000;
const AT_ONCE: usize = 20;
const TURNS_EACH: usize = 5;
const PRESENCE_INTERVAL: Duration = Duration::from_secs(5);

pub async fn measure() -> Result<()> {
    println!("\n{SITES} connected sites, of which {AT_ONCE} are in a turn at any time.\n");
    println!(
        "| agents | turns a second | ms a turn, p50 / p95 | processor ms a turn: agents, NATS | MB: agents, NATS |"
    );
    println!("|---|---|---|---|---|");
    for agents in [1, 2] {
        let mut stack = Stack::start_for_text("").await?;
        let second = if agents == 2 { Some(stack.add_agent(&[]).await?) } else { None };
        let mut sites = Vec::new();
        for number in 0..SITES {
            let site = SiteId::named(&format!("site{number}"))?;
            sites.push((Bus::connect(&stack.config.nats, Some(&site)).await?, site));
        }
        let children = stack.children()?;
        let called = |wanted| children.iter().filter(move |(name, _)| name == wanted).map(|(_, pid)| *pid);
        let parts: [Vec<_>; 2] = [
            called("agent").chain(second.as_ref().and_then(|it| it.id())).collect(),
            called("nats-server").collect(),
        ];
        let total =
            |of: fn(u32) -> Result<f32>| parts.clone().map(|pids| pids.into_iter().flat_map(of).sum::<f32>());

        let type_at = async |sites: &[(Bus, SiteId)]| {
            let mut times = Vec::new();
            for (bus, site) in sites.iter().cycle().take(sites.len() * TURNS_EACH) {
                let (text, start) = (Some("is the kitchen light on?".into()), Instant::now());
                let ask = Ask { text, thread: site.to_string(), ..Ask::default() };
                let record =
                    Exchange::ask(bus, &stack.config, Turn::begin(site.clone()), ask).await?.record().await?;
                ensure!(record.failure.is_empty() && !record.read.is_empty(), "{record:?}");
                times.push(start.elapsed().as_millis() as u32);
            }
            Ok(times)
        };
        let be_present = async {
            for (bus, site) in sites.iter().cycle() {
                bus.publish(subjects::presence().at(site), Presence::default()).await;
                tokio::time::sleep(PRESENCE_INTERVAL / SITES as u32).await;
            }
            std::future::pending().await
        };
        let (start, before) = (Instant::now(), total(processor_seconds));
        let times = tokio::select! {
            times = try_join_all(sites.chunks(SITES / AT_ONCE).map(type_at)) => times?.concat(),
            never = be_present => never,
        };
        let (rate, after) = (times.len() as f32 / start.elapsed().as_secs_f32(), total(processor_seconds));
        let [of_agents, of_bus] = [0, 1].map(|part| 1e3 * (after[part] - before[part]) / times.len() as f32);
        let [agent_memory, bus_memory] = total(|pid| megabytes(pid, "VmRSS:"));
        let times = percentiles(times);
        println!(
            "| {agents} | {rate:.0} | {times} | {of_agents:.2}, {of_bus:.2} | {agent_memory:.0}, {bus_memory:.0} |"
        );
        stack.stop(Signal::TERM).await?;
    }
    Ok(())
}
