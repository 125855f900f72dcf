//! Changes to the home: which need a yes first, and what is said of their results.

use std::collections::BTreeMap;

use serde_json::Value;
use steward_proto::{
    domain_of,
    v1::{
        Action, ActionResult, Entity, OpenQuestion,
        action_result::{Fault, Outcome},
        turn_record::Route,
    },
};

use super::{Decision, Situation, Step, attributes::attribute, said, settings::CHOICE_LISTS};

pub const MAX_ACTIONS: usize = 1_000;

impl Situation<'_> {
    pub(super) fn acting(&self, actions: Vec<Action>) -> Decision {
        let step = match self.question_before(&actions) {
            Some(question) => {
                Step::Ask(question, OpenQuestion { awaiting: actions, ..OpenQuestion::default() })
            }
            None => Step::Act(actions),
        };
        Decision { step, ..said(Route::Home, "") }
    }

    /// What to ask first, if any of `actions` lets people in.
    pub(super) fn question_before(&self, actions: &[Action]) -> Option<String> {
        let mut guarded = BTreeMap::<&str, Vec<&Entity>>::new();
        for (entity, action) in
            actions.iter().filter_map(|it| Some((self.home.entities.get(&it.entity_id)?, it)))
        {
            if let Some(template) = self.guard(entity, action) {
                guarded.entry(template).or_default().push(entity);
            }
        }
        let ask = |(template, entities): (&&str, &Vec<&Entity>)| {
            self.book().about(template, &self.called(entities), &[])
        };
        (!guarded.is_empty()).then(|| self.book().join(guarded.iter().map(ask)))
    }

    fn guard(&self, entity: &Entity, action: &Action) -> Option<&str> {
        let replies = &self.book().replies;
        let thing = self.thing(self.lexicon.inventory.id_of(&entity.entity_id)?);
        let is_called = |kinds: &[&str], anywhere| {
            let named = if anywhere && thing.head == 0 { thing.mentions } else { thing.head };
            kinds.iter().any(|kind| named & self.grammar.vocabulary.kind(kind) != 0)
        };
        let opens = match (domain_of(&entity.entity_id), action.service.as_str()) {
            ("lock", "unlock" | "open") => return Some(&replies.confirm_unlock),
            (_, "alarm_disarm") => return Some(&replies.confirm_disarm),
            ("cover", "close_cover" | "stop_cover") => false,
            ("cover", _) if data_of(action)["position"] == 0 => false,
            ("cover", _) => {
                matches!(attribute(entity, "device_class").as_str(), Some("garage" | "gate" | "door"))
                    || is_called(&["garage", "gate", "door"], true)
            }
            // An opener is often only a relay. "Side Gate" is a gate, and "Gate Lamp" is not.
            ("switch" | "button" | "input_button" | "script", "turn_on" | "press") => {
                is_called(&["garage", "gate"], false)
            }
            _ => false,
        };
        opens.then_some(&replies.confirm_open)
    }

    /// Says what happened, from the recorded results alone.
    pub fn tell_results(&self, results: &[ActionResult]) -> String {
        let mut groups: Vec<((&str, String), Vec<Entity>)> = Vec::new();
        for result in results {
            let action = result.action.clone().unwrap_or_default();
            let wording = self.wording(&action, result);
            let gone = || Entity {
                name: action.entity_id.rsplit('.').next().unwrap_or_default().replace('_', " "),
                ..Entity::default()
            };
            let entity = self.home.entities.get(&action.entity_id).cloned().unwrap_or_else(gone);
            match groups.iter_mut().find(|(known, _)| *known == wording) {
                Some((_, entities)) => entities.push(entity),
                None => groups.push((wording, vec![entity])),
            }
        }
        self.book().join(groups.iter().map(|((template, value), entities)| {
            self.book().about(
                template,
                &self.called(&Vec::from_iter(entities)),
                &[("state", value), ("value", value)],
            )
        }))
    }

    /// The reply's template, and the state or the value that it mentions.
    fn wording(&self, action: &Action, result: &ActionResult) -> (&str, String) {
        let replies = &self.book().replies;
        let template = match (result.outcome(), result.fault()) {
            (Outcome::Done | Outcome::Sent, _) if result.earlier => &replies.sent_earlier,
            (Outcome::Failed, _) if result.earlier => &replies.failed_earlier,
            _ if result.earlier => &replies.tried_earlier,
            (Outcome::Done, _) => return self.wording_of_success(action, &result.state),
            (Outcome::Sent, _) => &replies.sent,
            (Outcome::Failed, Fault::HomeUnreachable) => {
                self.home_trouble().unwrap_or(&replies.home_unreachable)
            }
            (Outcome::Failed, Fault::NoSuchEntity) => &replies.not_found,
            (Outcome::Failed, Fault::Unavailable) => &replies.unavailable,
            (Outcome::Failed, Fault::NothingFound) => &replies.nothing_found,
            (Outcome::Failed, Fault::Jammed) => &replies.jammed,
            (Outcome::Failed, Fault::NotRecorded) => &replies.not_recorded,
            (Outcome::Failed, Fault::Refused | Fault::Unspecified) => &replies.refused,
            (Outcome::Unknown | Outcome::Unspecified | Outcome::AwaitingApproval, _) => &replies.unconfirmed,
        };
        (template, String::new())
    }

    fn wording_of_success(&self, action: &Action, state: &str) -> (&str, String) {
        let (book, replies, data) = (self.book(), &self.book().replies, data_of(action));
        let plainly = match action.service.as_str() {
            "turn_on" if ["scene", "script"].contains(&domain_of(&action.entity_id)) => {
                Some(&replies.activated)
            }
            "trigger" => Some(&replies.activated),
            "press" => Some(&replies.pressed),
            "volume_up" | "volume_down" | "stop_cover" | "stop" => Some(&replies.adjusted),
            "turn_on" if !data["brightness_step_pct"].is_null() => Some(&replies.adjusted),
            "volume_mute" if data["is_volume_muted"] == true => Some(&replies.muted),
            "volume_mute" => Some(&replies.unmuted),
            "oscillate" if data["oscillating"] == true => Some(&replies.swinging),
            "oscillate" => Some(&replies.not_swinging),
            "media_next_track" => Some(&replies.skipped_forward),
            "media_previous_track" => Some(&replies.skipped_back),
            _ => None,
        };
        let settings = [
            ("brightness_pct", &replies.now_at_brightness, 1.0),
            ("color_temp_kelvin", &replies.now_at_kelvin, 1.0),
            ("temperature", &replies.now_at_temperature, 1.0),
            ("position", &replies.now_at_percent, 1.0),
            ("percentage", &replies.now_at_percent, 1.0),
            ("humidity", &replies.now_at_percent, 1.0),
            ("value", &replies.now_set_to, 1.0),
            ("volume_level", &replies.now_at_volume, 100.0),
        ];
        let setting = settings.into_iter().find_map(|(key, template, scale)| {
            Some((template.as_str(), ((data[key].as_f64()? * scale * 100.0).round() / 100.0).to_string()))
        });
        let worded = match action.service.as_str() {
            "add_item" => Some(("item", &replies.item_added)),
            "update_item" if data["status"] == "completed" => Some(("item", &replies.item_completed)),
            "update_item" => Some(("item", &replies.item_added)),
            "remove_item" => Some(("item", &replies.item_removed)),
            "play_media" => Some(("search_query", &replies.now_playing)),
            "set_hvac_mode" => None,
            "set_fan_mode" => Some(("fan_mode", &replies.now_at_fan_mode)),
            _ => CHOICE_LISTS
                .iter()
                .find(|(.., key)| data[key].is_string())
                .map(|(.., key)| (*key, &replies.now_set_to)),
        };
        let worded = worded.map(|(key, template)| {
            (template.as_str(), data[key].as_str().unwrap_or_default().replace('_', " "))
        });
        let setting = setting.or(worded);
        let went_off = state == "off" && ["turn_on", "set_percentage"].contains(&action.service.as_str());
        match (plainly, setting, action.service.as_str()) {
            (Some(template), ..) => (template, String::new()),
            (.., "turn_off") => (&replies.now_in_state, book.changed_state("off")),
            _ if went_off => (&replies.now_in_state, book.changed_state("off")),
            (_, Some(setting), _) => setting,
            _ if data["rgb_color"].is_array() => (&replies.now_in_colour, String::new()),
            (.., "turn_on") => (&replies.now_in_state, book.changed_state("on")),
            _ => (&replies.now_in_state, book.changed_state(state)),
        }
    }
}

pub fn data_of(action: &Action) -> Value {
    serde_json::from_str(&action.data_json).unwrap_or_default()
}
