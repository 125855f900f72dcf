//! The console's pages over a short history and over a long one.

use std::time::Instant;

use anyhow::Result;
use futures_util::future::try_join_all;
use steward_testbed::{Signal, Stack, http};

use crate::agent::{in_milliseconds, microseconds};

const THREADS: usize = 20;

pub async fn measure() -> Result<()> {
    let (mut stack, client, mut stored) = (Stack::start_for_text("nats: {sync: false}").await?, http()?, 0);
    println!(
        "\n| turns stored | turns a second | list of turns, ms | list of threads, ms |\n|---|---|---|---|"
    );
    for wanted in [100, 10_000] {
        let (each, start) = ((wanted - stored) / THREADS, Instant::now());
        let fill = async |thread| {
            for turn in 0..each {
                stack.turn(&format!("t{thread}-{}", turn / 25), "is the front door locked?").await?;
            }
            anyhow::Ok(())
        };
        try_join_all((0..THREADS).map(fill)).await?;
        print!("| {wanted} | {:.0} |", (wanted - stored) as f32 / start.elapsed().as_secs_f32());
        stored = wanted;
        for list in ["turns", "threads"] {
            let mut times = Vec::new();
            for _ in 0..20 {
                let (url, start) =
                    (format!("http://{}/api/{list}", stack.config.gateway.http), Instant::now());
                client.get(url).send().await?.error_for_status()?.bytes().await?;
                times.push(microseconds(start));
            }
            print!(" {} |", in_milliseconds(times));
        }
        println!();
    }
    stack.stop(Signal::TERM).await.map(drop)
}
