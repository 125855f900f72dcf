//! Taking an action back.

use serde_json::{Map, Value, json};
use steward_kit::home::BRIGHTNESS_PER_PERCENT;
use steward_proto::{
    domain_of,
    v1::{Action, Call, turn_record::Route},
};

use super::{
    Decision, Situation, attributes::attribute, changes::data_of, parsing::Mention, reading::json_number,
    said, settings::CHOICE_LISTS,
};

/// Pairs of services, each with the states that it leads to.
const OPPOSITES: [[(&str, &[&str]); 2]; 9] = [
    [
        (
            "turn_on",
            &["on", "heat", "cool", "auto", "heat_cool", "dry", "fan_only", "playing", "paused", "idle"],
        ),
        ("turn_off", &["off", "standby"]),
    ],
    [("open_cover", &["open", "opening"]), ("close_cover", &["closed", "closing"])],
    [("open_valve", &["open", "opening"]), ("close_valve", &["closed", "closing"])],
    [("lock", &["locked"]), ("unlock", &["unlocked"])],
    [("media_play", &["playing"]), ("media_pause", &["paused", "idle", "off"])],
    [("media_next_track", &[]), ("media_previous_track", &[])],
    [("volume_up", &[]), ("volume_down", &[])],
    [("start", &["cleaning"]), ("return_to_base", &["returning", "docked"])],
    [("start_mowing", &["mowing"]), ("dock", &["returning", "docked"])],
];

/// The service that does the opposite, and the states that `service` itself leads to.
pub fn opposite(service: &str) -> Option<(&'static str, &'static [&'static str])> {
    let both_ways = OPPOSITES.into_iter().flat_map(|[one, other]| [(one, other), (other, one)]);
    both_ways
        .into_iter()
        .find(|((known, _), _)| *known == service)
        .map(|((_, states), (other, _))| (other, states))
}

impl Situation<'_> {
    /// What would put the entity back as it is now. `None` if `action` changes nothing, or cannot be taken back.
    pub fn inverse(&self, action: &Action) -> Option<Action> {
        self.restoring(action)
            .filter(|back| back.service != action.service || data_of(back) != data_of(action))
    }

    /// An undo takes back all of the last request, so it may name no other device, and leave none out.
    pub(super) fn names_what_is_undone(&self, mention: &Mention<'_>, undo: &[Action]) -> bool {
        if mention.is_empty() {
            return true;
        }
        let named = self.pool(mention, false);
        let mut undone = undo.iter().map(|action| self.lexicon.inventory.id_of(&action.entity_id));
        undone.all(|id| id.is_some_and(|id| named.binary_search(&id).is_ok()))
    }

    fn restoring(&self, action: &Action) -> Option<Action> {
        let (entity, domain, data) =
            (self.home.entities.get(&action.entity_id)?, domain_of(&action.entity_id), data_of(action));
        let back = |service: &str, data: Value| {
            Some(Action { service: service.into(), data_json: data.to_string(), ..action.clone() })
        };
        let now = |name| Some(attribute(entity, name)).filter(|value| !value.is_null());
        let keys = Vec::from_iter(data.as_object().into_iter().flat_map(Map::keys).map(String::as_str));
        let position = now("current_position")
            .filter(|position| position.as_f64().is_some_and(|it| it > 0.0 && it < 100.0));
        match (domain, action.service.as_str(), &keys[..]) {
            ("scene" | "script", ..) => None,
            ("light" | "fan", "turn_on" | "set_percentage" | "set_preset_mode", _)
                if entity.state == "off" =>
            {
                back("turn_off", json!({}))
            }
            ("light", "turn_on", [_, ..]) => {
                let mut was = Map::new();
                if keys.iter().any(|key| key.starts_with("brightness")) {
                    was.insert(
                        "brightness_pct".into(),
                        json!((now("brightness")?.as_f64()? / BRIGHTNESS_PER_PERCENT).round().max(1.0) as u8),
                    );
                }
                if keys.iter().any(|key| key.contains("color")) {
                    was.extend(
                        ["color_temp_kelvin", "rgb_color"]
                            .into_iter()
                            .find_map(|key| Some((key.to_owned(), now(key)?))),
                    );
                }
                back("turn_on", Some(was).filter(|was| !was.is_empty())?.into())
            }
            ("cover" | "valve", ..) if position.is_some() => {
                back(&format!("set_{domain}_position"), json!({"position": position}))
            }
            ("cover" | "valve", _, ["position"]) => back(
                &format!("{}_{domain}", if entity.state == "closed" { "close" } else { "open" }),
                json!({}),
            ),
            ("climate", "turn_off" | "set_hvac_mode", _) if entity.state != "off" || !keys.is_empty() => {
                back("set_hvac_mode", json!({"hvac_mode": entity.state}))
            }
            ("todo", "add_item", _) => back("remove_item", data),
            ("todo", "remove_item", _) => back("add_item", data),
            ("todo", "update_item", _) => {
                back("update_item", json!({"item": data["item"], "status": "needs_action"}))
            }
            (_, "volume_mute", _) => back(
                "volume_mute",
                json!({"is_volume_muted": now("is_volume_muted").unwrap_or(false.into())}),
            ),
            (_, "oscillate", _) => back("oscillate", json!({"oscillating": now("oscillating")?})),
            (_, "clean_area", _) => back("return_to_base", json!({})),
            (_, service, ["value"]) => {
                back(service, json!({"value": json_number(entity.state.parse().ok()?)}))
            }
            (_, service, [key @ ("option" | "operation_mode")]) => back(service, json!({*key: entity.state})),
            (_, service, [key])
                if service.contains("set") || CHOICE_LISTS.iter().any(|(.., known)| known == key) =>
            {
                back(service, json!({*key: now(key)?}))
            }
            (_, service, []) => opposite(service)
                .filter(|(_, states)| !states.contains(&entity.state.as_str()))
                .and_then(|(other, _)| back(other, json!({}))),
            _ => None,
        }
    }

    pub(super) fn undoing(&self, actions: &[Action]) -> Decision {
        if actions.is_empty() {
            return said(Route::Builtin, &self.book().replies.nothing_to_undo);
        }
        let call = Some(Call { name: "Undo".into(), arguments_json: "{}".into() });
        Decision { call, ..self.acting(actions.to_vec()) }
    }
}
