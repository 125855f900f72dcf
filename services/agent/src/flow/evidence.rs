//! What the thread's record shows to have been done and read, for checking a model's words against.

use steward_proto::v1::tool_result::Outcome;

use crate::{
    actions,
    commands::{Deed, Evidence},
    thread::{Exchange, History},
};

/// How many earlier turns a model may speak of as done.
const EARLIER_TURNS: usize = 20;

#[derive(Default)]
pub struct Record {
    request: String,
    deeds: Vec<Deed>,
    earlier: Vec<Deed>,
    read: Vec<String>,
    consulted: Vec<String>,
}

impl Record {
    pub fn of(history: &History) -> Self {
        let Some(current) = history.unfinished() else { return Self::default() };
        let answered =
            || current.results().map(|(_, it)| it).filter(|it| !it.acts && it.outcome() == Outcome::Done);
        let recent = history.exchanges.iter().rev().skip(1).take(EARLIER_TURNS).rev();
        Self {
            request: current.request.clone(),
            deeds: deeds(current),
            earlier: recent.flat_map(deeds).collect(),
            read: answered().flat_map(|result| result.read.clone()).collect(),
            consulted: answered().map(|result| result.group.clone()).collect(),
        }
    }

    pub fn evidence(&self) -> Evidence<'_> {
        let Self { request, deeds, earlier, read, consulted } = self;
        Evidence { request, deeds, earlier, read, consulted }
    }
}

fn deeds(exchange: &Exchange) -> Vec<Deed> {
    let results = Vec::from_iter(exchange.results().filter(|(_, result)| result.acts));
    let mut deeds = Vec::new();
    for (index, (call, result)) in results.iter().enumerate() {
        let at_home =
            Vec::from_iter(result.actions.iter().filter(|action| actions::tool_of(action).is_none()));
        // A call that never ran counts for nothing once the model has got one right.
        let was_corrected = result.actions.is_empty()
            && results[index + 1..].iter().any(|(_, later)| later.outcome() == Outcome::Done);
        let is_repeat = result.actions.iter().any(|action| action.earlier);
        if !at_home.is_empty() {
            deeds.extend(at_home.into_iter().filter(|action| !action.earlier).cloned().map(Deed::Home));
        } else if !is_repeat && (result.outcome() == Outcome::Done || !was_corrected) {
            deeds.push(Deed::Tool {
                name: call.name.clone(),
                group: result.group.clone(),
                outcome: result.outcome(),
            });
        }
    }
    deeds
}
