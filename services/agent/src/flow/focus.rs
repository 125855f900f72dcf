//! What a turn leaves for the next to call "it", and to undo.

use steward_kit::clock;
use steward_proto::v1::{Focus, action_result::Outcome};

use super::{
    Work,
    plan::{Job, Planned},
};
use crate::actions;

/// Nobody says "it" of more.
const MAX_ENTITIES: usize = 1_000;

impl Work<'_> {
    pub(super) fn focus(&self) -> Option<&Focus> {
        self.thread.history.focus(clock::now())
    }

    /// Before the actions run, while the home still shows what they will change.
    pub(super) async fn note_inverses(&mut self, planned: &[Planned]) {
        let at_home = planned.iter().filter(|it| matches!(it.job, Job::Home(_))).flat_map(Planned::actions);
        let inverses: Vec<_> = self
            .mind
            .look(&self.origin, |situation| {
                at_home.filter_map(|action| Some((action.clone(), situation.inverse(&action)?))).collect()
            })
            .await;
        self.notes.inverses.extend(inverses);
    }

    /// A turn that used another tool leaves an empty one, so that "undo that" does not reach past it.
    pub(super) fn next_focus(&self) -> Option<Focus> {
        let at_home = self.record.actions.iter().filter(|result| actions::tool_of(result).is_none());
        let acted_on = at_home.clone().filter_map(|result| Some(result.action.as_ref()?.entity_id.clone()));
        let mut entities =
            Vec::from_iter(acted_on.chain(self.record.read.iter().cloned()).take(MAX_ENTITIES));
        entities.dedup();
        let took_effect = at_home.filter(|result| matches!(result.outcome(), Outcome::Done | Outcome::Sent));
        let inverse =
            |action| self.notes.inverses.iter().find(|(known, _)| known == action).map(|(_, it)| it.clone());
        let undo = took_effect.rev().filter_map(|result| inverse(result.action.as_ref()?)).collect();
        let request = self.notes.base_request.clone().unwrap_or_else(|| self.record.transcript.clone());
        (!entities.is_empty() || !self.record.actions.is_empty()).then_some(Focus { request, entities, undo })
    }
}
