//! One health for many parts, each of which can fail alone.

use std::{cell::RefCell, rc::Rc};

use anyhow::Result;
use steward_kit::{health::Health, text};

/// What a part offers or has lost, once it has started.
type Report = Option<Result<String, String>>;

#[derive(Clone)]
pub struct Status {
    health: Health,
    parts: Rc<RefCell<Vec<Report>>>,
}

pub struct Part {
    status: Status,
    place: usize,
}

impl Status {
    pub fn new(health: Health) -> Self {
        Self { health, parts: Rc::default() }
    }

    /// The service is starting until every part has reported.
    pub fn part(&self) -> Part {
        let mut parts = self.parts.borrow_mut();
        parts.push(None);
        Part { status: self.clone(), place: parts.len() - 1 }
    }
}

impl Part {
    pub fn works(&self, offers: impl Into<String>) {
        self.report(Ok(offers.into()));
    }

    pub fn fails(&self, lost: &str, cause: &anyhow::Error) {
        self.report(Err(text::one_line(&format!("{lost}: {cause:#}"))));
    }

    /// Why it cannot be used now.
    pub fn fault(&self) -> String {
        let report = self.status.parts.borrow()[self.place].clone();
        report.and_then(Result::err).unwrap_or_else(|| "it is still starting".into())
    }

    fn report(&self, report: Result<String, String>) {
        let mut parts = self.status.parts.borrow_mut();
        parts[self.place] = Some(report);
        if parts.contains(&None) {
            return;
        }
        let faults: Vec<_> = parts.iter().flatten().filter_map(|part| part.as_ref().err().cloned()).collect();
        if faults.is_empty() {
            self.status.health.ready(Vec::from_iter(parts.iter().flatten().flatten().cloned()).join(", "));
        } else {
            self.status.health.degraded(faults.join(". "));
        }
    }
}
