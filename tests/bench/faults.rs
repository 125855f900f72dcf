//! `make chaos`: many faults under load, and then a soak.

use std::{collections::BTreeMap, fs};

use anyhow::{Result, ensure};
use steward_testbed::{Chaos, Fault, HomeAssistant, Recovery, ScriptedModel, Stack, Workshop};

use crate::{percentiles, resources::megabytes, setting};

const SOAK_TURNS: usize = 10_000;
const RECOVERY_TARGET_MS: u32 = 3_000;

pub async fn inflict() -> Result<()> {
    let (count, seed) = (setting("FAULTS", 500), setting("SEED", 1) as u64);
    let mut breaches = Vec::new();
    let restarts = count.div_ceil(100);
    for (name, servers, has_assistant, count) in [
        ("One server", 1, false, count - count / 3 - restarts),
        ("Three servers", 3, false, count / 3),
        ("Home Assistant", 1, true, restarts),
    ] {
        let mut chaos =
            Chaos::start(servers, has_assistant.then(HomeAssistant::start).transpose()?, seed).await?;
        let faults = if has_assistant { vec![Fault::RestartHome; count] } else { chaos.faults(count) };
        let verdict = chaos.suffer(&faults).await?;
        println!(
            "\n{name}, seed {seed}: {count} faults; {} turns, {} apologised for; {} commands; {} timers; {} breaches",
            verdict.turns,
            verdict.apologies,
            verdict.commands,
            verdict.timers,
            verdict.breaches.len()
        );
        let mut by_kind = BTreeMap::<_, Vec<_>>::new();
        for Recovery { fault, away, took } in &verdict.recoveries {
            let kind = match fault {
                Fault::Kill(names) if names[0].starts_with("nats") => format!("kill {} of NATS", names.len()),
                Fault::Pause(name) if name.starts_with("nats") => "pause NATS".into(),
                Fault::Lose(_) => "lose a server".into(),
                Fault::Kill(_) => "kill a service".into(),
                Fault::Pause(_) => "pause a service".into(),
                Fault::CutOff(_) => "cut a service off".into(),
                Fault::Replace(_) => "replace replicas".into(),
                Fault::RestartHome => "restart the home".into(),
            };
            by_kind.entry(kind).or_default().push((away.as_millis() as u32, took.as_millis() as u32));
        }
        println!("| fault | times | ms away | ms until turns flow | over 3 s |\n|---|---|---|---|---|");
        for (kind, pairs) in by_kind {
            let (away, times): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
            let slow = times.iter().filter(|took| **took > RECOVERY_TARGET_MS).count();
            println!(
                "| {kind} | {} | {} | {} | {slow} |",
                times.len(),
                percentiles(away),
                percentiles(times)
            );
        }
        verdict.breaches.iter().for_each(|breach| println!("BREACH: {breach}"));
        breaches.extend(verdict.breaches);
    }
    ensure!(breaches.is_empty(), "{} promises were broken", breaches.len());
    Ok(())
}

/// Commands and model turns, in threads and at sites that come and go.
pub async fn soak() -> Result<()> {
    let model = ScriptedModel::start().await?;
    model.call_then_say("feed", "There you are.");
    let mut stack = Stack::start(&format!("llms: {{{}}}", model.section("instant"))).await?;
    let _workshop = Workshop::start(&stack).await?;
    println!("\n| turns | resident MB | descriptors | threads |\n|---|---|---|---|");
    for number in 1..=SOAK_TURNS {
        let text = match number % 4 {
            0 => format!("feed cat number {number}"),
            1 => "is the kitchen light on?".into(),
            _ => format!("set the kitchen light to {} percent", 1 + number % 100),
        };
        let thread = format!("t{}", number % 20);
        let is_well = match number % 50 {
            2 => stack.ask(&[&text, "--thread", &thread, "--out", "reply.wav"]).await?["end"] == "finished",
            _ => stack.turn(&thread, &text).await?.failure.is_empty(),
        };
        ensure!(is_well, "turn {number} failed");
        if number % (SOAK_TURNS / 5) == 0 {
            let (mut memory, mut counts) = (0.0, [0, 0]);
            for (_, pid) in stack.children()?.iter().filter(|(name, _)| name != "nats-server") {
                memory += megabytes(*pid, "VmRSS:")?;
                for (count, folder) in counts.iter_mut().zip(["fd", "task"]) {
                    *count += fs::read_dir(format!("/proc/{pid}/{folder}"))?.count();
                }
            }
            println!("| {number} | {memory:.0} | {} | {} |", counts[0], counts[1]);
        }
    }
    stack.stop(steward_testbed::Signal::TERM).await.map(drop)
}
