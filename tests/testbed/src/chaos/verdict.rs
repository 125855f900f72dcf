//! What the faults did.

use std::{
    collections::{BTreeMap, HashMap},
    time::Duration,
};

use anyhow::Result;
use steward_kit::store::Store;
use steward_proto::v1::checkpoint::Step;

use super::{Fault, load::Ledger};
use crate::{Fleet, eventually};

/// The lifetime of a message: what is on its way when a turn is given up may still arrive within it.
const LATE: Duration = Duration::from_secs(3);

#[derive(Debug)]
pub struct Recovery {
    pub fault: Fault,
    pub away: Duration,
    /// From the part's return to the first command that was carried out.
    pub took: Duration,
}

#[derive(Debug, Default)]
pub struct Verdict {
    pub turns: usize,
    /// They ended in an apology or an error.
    pub apologies: usize,
    pub commands: usize,
    pub sounds: usize,
    pub timers: usize,
    pub recoveries: Vec<Recovery>,
    pub breaches: Vec<String>,
}

impl Verdict {
    pub(super) async fn of(fleet: &Fleet, ledger: Ledger, recoveries: Vec<Recovery>) -> Result<Self> {
        let Ledger { turns, commands, played, timers_kept, timers_lost } = ledger;
        let mut breaches =
            Vec::from_iter((timers_lost > 0).then(|| format!("{timers_lost} timers were lost")));
        let hanging = turns.iter().filter(|asked| asked.outcome.is_none());
        breaches.extend(
            hanging.map(|asked| format!("turn {} of {} was left hanging", asked.number, asked.thread)),
        );
        breaches.extend(fleet.log().lines().filter(|line| line.contains("Violation")).map(str::to_owned));

        let ends: HashMap<_, _> = turns.iter().map(|asked| (asked.number, asked.ended)).collect();
        for (what, events) in [("carried out", &commands), ("played", &played)] {
            let late =
                events.iter().filter(|(number, at)| ends.get(number).is_some_and(|end| *at > *end + LATE));
            breaches.extend(late.map(|(number, _)| format!("turn {number} was {what} late")));
        }
        let mut numbers = Vec::from_iter(commands.iter().map(|(number, _)| *number));
        numbers.sort_unstable();
        let twice = numbers.windows(2).filter(|pair| pair[0] == pair[1]);
        breaches.extend(twice.map(|pair| format!("turn {} was carried out twice", pair[0])));

        let mut reported = BTreeMap::<_, Vec<_>>::new();
        for asked in &turns {
            reported.entry(&asked.thread).or_default().extend(asked.record());
        }
        let store = Store::new(&fleet.bus, &fleet.config);
        for (thread, records) in reported.iter().filter(|(_, records)| !records.is_empty()) {
            let (name, mut stored) = (thread.parse()?, Vec::new());
            eventually(thread, async || store.whole(&name).await.map(|all| stored = all).is_ok()).await?;
            let mut endings = stored.into_iter().filter_map(|checkpoint| match checkpoint.step {
                Some(Step::Ending(ending)) => ending.record,
                _ => None,
            });
            let mut told = records.iter().filter(|record| !record.reply.is_empty());
            let lost = told.find(|record| !endings.any(|ending| ending == ***record));
            breaches.extend(lost.map(|record| format!("{thread} has lost {:?}", record.transcript)));
        }
        breaches.dedup();
        let is_sorry = |reply: &str| reply.contains("Sorry") || reply.contains("n't");
        Ok(Self {
            turns: turns.len(),
            apologies: turns
                .iter()
                .filter(|asked| asked.record().is_none_or(|it| is_sorry(&it.reply)))
                .count(),
            commands: commands.len(),
            sounds: played.len(),
            timers: timers_kept,
            recoveries,
            breaches,
        })
    }
}
