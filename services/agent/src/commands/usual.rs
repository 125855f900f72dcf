//! The replies that a home hears most.

use std::collections::HashSet;

use steward_proto::{
    domain_of,
    v1::{Action, ActionResult, action_result::Outcome},
};

use super::Situation;

const MAX_REPLIES: usize = 400;
const SWITCHED: &[(&str, &str)] = &[("turn_on", "on"), ("turn_off", "off")];
/// The most used first, each with its services and the states that they lead to.
const DOMAINS: [(&str, &[(&str, &str)]); 7] = [
    ("light", SWITCHED),
    ("cover", &[("open_cover", "open"), ("close_cover", "closed")]),
    ("fan", SWITCHED),
    ("climate", &[("turn_off", "off")]),
    ("lock", &[("lock", "locked")]),
    ("scene", &[("turn_on", "")]),
    ("switch", SWITCHED),
];

impl Situation<'_> {
    pub fn usual_replies(&self) -> Vec<String> {
        let mut replies = vec![self.book().replies.not_understood.clone(), self.book().date(&self.now)];
        for (domain, changes) in DOMAINS {
            for entity in self.home.entities.keys().filter(|id| domain_of(id) == domain).take(MAX_REPLIES) {
                replies.extend(changes.iter().map(|(service, state)| {
                    let action =
                        Action { entity_id: entity.clone(), service: (*service).into(), ..Action::default() };
                    let (action, outcome, state) = (Some(action), Outcome::Done.into(), (*state).into());
                    self.tell_results(&[ActionResult { action, outcome, state, ..ActionResult::default() }])
                }));
            }
        }
        let mut seen = HashSet::new();
        replies.into_iter().filter(|reply| seen.insert(reply.clone())).take(MAX_REPLIES).collect()
    }
}
