//! Requests with their right outcomes, put to a stack that has a simulated home and no language model.

use std::fmt;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use steward_proto::{
    ThreadName, subjects,
    v1::{LoadHome, LoadTimers, TurnRecord, action_result::Outcome},
};

use crate::{PATIENCE, Stack};

pub const HARD_HOME: &str = include_str!("../../cases/home.json");
/// Each with its title, its home and its table.
pub const HARD_CASES: [(&str, &str, &str); 6] = [
    ("English", HARD_HOME, include_str!("../../cases/hard-en.txt")),
    ("Mandarin", HARD_HOME, include_str!("../../cases/hard-zh.txt")),
    ("English, the house", include_str!("../../cases/house.json"), include_str!("../../cases/house.txt")),
    (
        "English, the cottage",
        include_str!("../../cases/cottage.json"),
        include_str!("../../cases/cottage.txt"),
    ),
    ("Mandarin, the flat", include_str!("../../cases/flat.json"), include_str!("../../cases/flat.txt")),
    ("Mandarin, the duplex", include_str!("../../cases/duplex.json"), include_str!("../../cases/duplex.txt")),
];

pub struct HardCase<'a> {
    request: &'a str,
    area: &'a str,
    pub turns: Vec<&'a str>,
    outcome: &'a str,
    in_reply: &'a str,
}

impl<'a> HardCase<'a> {
    /// `table` is laid out as tests/cases/hard-en.txt describes.
    pub fn all_in(table: &'a str) -> Result<Vec<Self>> {
        let mut cases = Vec::new();
        for line in table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let (requests, outcome) = line.split_once(" => ").context(line.to_owned())?;
            let (outcome, in_reply) = outcome.split_once(" ~ ").unwrap_or((outcome, ""));
            cases.extend(requests.split(" | ").map(|request| {
                let (area, turns) =
                    request.strip_prefix('@').and_then(|it| it.split_once(' ')).unwrap_or(("", request));
                Self { request, area, turns: turns.split(" / ").collect(), outcome, in_reply }
            }));
        }
        Ok(cases)
    }

    /// Whether something is to be done or told.
    pub fn is_request(&self) -> bool {
        !["-", "?"].contains(&self.outcome) || !self.in_reply.is_empty()
    }
}

#[derive(Default)]
pub struct Tally {
    pub right: usize,
    /// Not understood, or asked about. Nothing was changed.
    pub passed_on: Vec<String>,
    pub wrong: Vec<String>,
}

impl Tally {
    pub fn count(&mut self, is_right: bool, request: &str, record: &TurnRecord) {
        let calls =
            Vec::from_iter(record.calls.iter().map(|call| format!("{}{}", call.name, call.arguments_json)));
        let line = format!("{request} => {:?} {calls:?} {:?}", deeds(record), record.reply);
        match (is_right, record.actions.is_empty()) {
            (true, _) => self.right += 1,
            (false, true) => self.passed_on.push(line),
            (false, false) => self.wrong.push(line),
        }
    }
}

impl fmt::Display for Tally {
    /// Cells of a table: all, right, passed on, wrong action.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [self.right, self.passed_on.len(), self.wrong.len()];
        let all: usize = counts.iter().sum();
        let cells = counts.map(|count| format!("{count} ({:.1}%)", 100.0 * count as f64 / all as f64));
        write!(formatter, "{all} | {}", cells.join(" | "))
    }
}

/// Each action as `service entity data`, or a tool's as `name arguments`, in order of their spelling.
fn deeds(record: &TurnRecord) -> Vec<String> {
    let deed = |action: &steward_proto::v1::Action| {
        let mut data: Value = serde_json::from_str(&action.data_json).unwrap_or_default();
        data.as_object_mut().map(|data| data.remove("conversation_command"));
        data.sort_all_objects();
        let what = action
            .entity_id
            .strip_prefix("tool.")
            .map_or_else(|| format!("{} {}", action.service, action.entity_id), str::to_owned);
        format!("{what} {data}").replace(" {}", "")
    };
    let went_out =
        record.actions.iter().filter(|result| matches!(result.outcome(), Outcome::Done | Outcome::Sent));
    let mut deeds = Vec::from_iter(went_out.filter_map(|result| result.action.as_ref()).map(deed));
    deeds.sort();
    deeds
}

impl Stack {
    /// `home` is a home file's text. The timers are cleared too.
    pub async fn start_afresh(&self, home: &str) -> Result<()> {
        let refusal =
            self.bus.request(subjects::load_home(), LoadHome { json: home.into() }, PATIENCE).await?.refusal;
        ensure!(refusal.is_empty(), refusal);
        self.bus.request(subjects::load_timers(), LoadTimers::default(), PATIENCE).await?;
        Ok(())
    }

    /// Loads `home` afresh, says each of `turns` in a new thread, and gives the last.
    pub async fn converse(&self, home: &str, area: &str, turns: &[&str]) -> Result<TurnRecord> {
        self.start_afresh(home).await?;
        let (thread, mut last) = (ThreadName::generate(), None);
        for text in turns {
            last = Some(self.turn_in(area, &thread.to_string(), text).await?);
        }
        last.context("there is no turn")
    }

    pub async fn try_hard_cases(&self, home: &str, table: &str) -> Result<Tally> {
        let mut tally = Tally::default();
        for HardCase { request, area, turns, outcome, in_reply } in HardCase::all_in(table)? {
            let mut wanted = Vec::from_iter(outcome.split(", ").filter(|deed| !["-", "?"].contains(deed)));
            wanted.sort_unstable();
            let record = self.converse(home, area, &turns).await?;
            let is_right = deeds(&record) == wanted
                && record.actions.len() == wanted.len()
                && record.reply.to_lowercase().contains(&in_reply.to_lowercase())
                && (outcome != "?" || record.reply.ends_with(['?', '？']));
            tally.count(is_right, request, &record);
        }
        Ok(tally)
    }
}
