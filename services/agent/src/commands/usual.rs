//! The replies that a home is likely to hear, for tts to begin on.

use std::collections::HashSet;

use steward_proto::{
    domain_of,
    v1::{Action, ActionResult, action_result::Outcome},
};

use super::{
    Situation, Step,
    changes::data_of,
    phrasebook::{Replies, fill},
};

const MAX_REPLIES: usize = 400;
const MAX_OPENINGS: usize = 200;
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
        let Replies { not_understood, which_room, which_of_many, left_alone, welcome, .. } =
            &self.book().replies;
        let mut replies =
            Vec::from([not_understood, which_room, which_of_many, left_alone, welcome].map(String::clone));
        replies.push(self.book().date(&self.now));
        for (domain, changes) in DOMAINS {
            for entity in self.home.entities.keys().filter(|id| domain_of(id) == domain).take(MAX_REPLIES) {
                replies.extend(changes.iter().map(|(service, state)| {
                    let action =
                        Action { entity_id: entity.clone(), service: (*service).into(), ..Action::default() };
                    self.tell_results(&[done(action, state)])
                }));
            }
        }
        distinct(replies, MAX_REPLIES)
    }

    /// What often follows a name, in a language whose replies are put together from prepared parts.
    pub fn usual_endings(&self) -> Vec<String> {
        let book = self.book();
        if book.openings.is_empty() {
            return Vec::new();
        }
        let percents = Vec::from_iter((1..=20u8).map(|step| f32::from(step * 5)));
        let degrees = Vec::from_iter((32..=60u8).map(|halves| f32::from(halves) / 2.0));
        let Replies { now_at_brightness, now_at_percent, now_at_temperature, temperature, .. } =
            &book.replies;
        let templates = [
            (now_at_brightness, &percents),
            (now_at_temperature, &degrees),
            (temperature, &degrees),
            (now_at_percent, &percents),
        ];
        let filled = templates.into_iter().flat_map(|(template, values)| {
            values.iter().map(move |value| fill(template, &[("value", &value.to_string())]))
        });
        filled.collect()
    }

    pub fn usual_openings(&self) -> Vec<String> {
        let entities = self.home.entities.values();
        let (devices, others): (Vec<_>, Vec<_>) =
            entities.partition(|it| DOMAINS.iter().any(|(domain, _)| *domain == domain_of(&it.entity_id)));
        let name_of = |entity| self.book().about("{name}", &self.called(&[entity]), &[]);
        let areas = self.home.entities.values().filter_map(|entity| self.area_name(entity));
        let names = areas.chain(devices.into_iter().chain(others).map(name_of));
        distinct(self.book().openings.iter().cloned().chain(names), MAX_OPENINGS)
    }

    /// What would be said to `sentence` if all went well, where that is plain.
    pub fn likely_reply(&self, sentence: &str) -> Option<String> {
        let decision = self.decide(sentence, None, None);
        match decision.step {
            _ if decision.unsure || !decision.more.is_empty() => None,
            Step::Say(reply) | Step::Ask(reply, _) => Some(reply),
            Step::Act(actions) => {
                let results: Option<Vec<_>> = actions.into_iter().map(likely_result).collect();
                Some(self.tell_results(&results?))
            }
            Step::Verdict(_) | Step::CallTool => None,
        }
    }
}

/// `None` if the reply would name a state that only the device knows.
fn likely_result(action: Action) -> Option<ActionResult> {
    let mut changes = DOMAINS.iter().flat_map(|(_, changes)| *changes);
    let (state, data) = (changes.find(|(service, _)| *service == action.service), data_of(&action));
    let sets_something = data.as_object().is_some_and(|data| !data.is_empty());
    let state = state.map(|(_, state)| *state).or(data["hvac_mode"].as_str());
    Some(done(action, state.or(sets_something.then_some(""))?))
}

fn done(action: Action, state: &str) -> ActionResult {
    let (action, outcome) = (Some(action), Outcome::Done.into());
    ActionResult { action, outcome, state: state.into(), ..ActionResult::default() }
}

fn distinct(texts: impl IntoIterator<Item = String>, most: usize) -> Vec<String> {
    let mut seen = HashSet::new();
    texts.into_iter().filter(|text| seen.insert(text.clone())).take(most).collect()
}
