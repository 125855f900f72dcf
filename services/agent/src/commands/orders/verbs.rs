//! Orders that have no value: on, off, open, pause and the like.

use serde_json::json;

use super::{Change, Outcome, Refusal, only_if};
use crate::commands::{
    Situation,
    attributes::attribute,
    inventory::ThingId,
    parsing::{Class, Clause, Flag},
    settings::{self, has_features},
};

const SWITCHED: [&str; 10] = [
    "light",
    "switch",
    "fan",
    "input_boolean",
    "media_player",
    "climate",
    "humidifier",
    "water_heater",
    "siren",
    "remote",
];
const CLEANS_AREAS: u64 = 16_384;

impl Situation<'_> {
    pub(in crate::commands) fn by_verb(&self, clause: &Clause<'_>, id: ThingId) -> Outcome<Change> {
        let (entity, domain) = (self.entity(id), self.domain(id));
        let is_idle = ["off", "closed", "standby"].contains(&entity.state.as_str());
        let is_whole_name = clause.mention.has_whole_name();
        let is_appliance = matches!(clause.mention.kind(), Some("light" | "fan" | "tv" | "climate"))
            || (is_whole_name && ["light", "fan", "climate"].contains(&domain));
        let verb = match (clause.get(Class::Verb), clause.get(Class::Prop)) {
            // "The bedroom light up a touch" is not "light up".
            (Some("on"), None) if clause.get(Class::Size).is_some() => return Err(Refusal::Unable),
            (Some("off" | "shut"), Some("volume")) => "mute",
            (Some("on" | "ajar" | "resume"), Some("volume")) => "unmute",
            (Some("on" | "ajar" | "start"), Some("swing")) => "swing",
            (Some("off" | "shut" | "stop"), Some("swing")) => "steady",
            (_, Some(prop)) if prop != "mode" || !["scene", "script"].contains(&domain) => {
                return Err(Refusal::Unable);
            }
            (Some("off"), _) if clause.has(Flag::Sends) && clause.has(Flag::Forth) => {
                only_if(["vacuum", "lawn_mower"].contains(&domain)).map(|()| "start")?
            }
            (Some("off"), _) if clause.has(Flag::Forth) && self.is_a(id, "awning") => "open",
            (Some("water"), _) => {
                let waters =
                    ["valve", "switch", "script", "button"].contains(&domain) && !self.is_a(id, "light");
                only_if(waters).map(|()| "on")?
            }
            (Some("furl"), _) if self.is_a(id, "awning") => "close",
            (Some("hoist"), _) if self.is_a(id, "curtain") => "close",
            (Some("furl" | "hoist"), _) => "open",
            // As people say whose first language is Chinese.
            (Some("open"), _) if is_appliance => "on",
            (Some("close"), _) if is_appliance => "off",
            (Some("toggle"), _) if is_idle => "ajar",
            (Some("toggle"), _) if domain != "lock" => "shut",
            (Some(verb), _) => verb,
            // "Movie night" is enough.
            (None, _) if is_whole_name && ["scene", "script"].contains(&domain) => "run",
            (None, _)
                if is_whole_name && domain.ends_with("button") && !clause.mention.flags.has(Flag::Det) =>
            {
                "press"
            }
            (None, _) => return Err(Refusal::Unable),
        };
        let needing = |features, tool, service| {
            only_if(has_features(entity, features)).map(|()| Change::new(tool, service))
        };
        let (on, off) = (
            |service| Ok(Change::new("HassTurnOn", service)),
            |service| Ok(Change::new("HassTurnOff", service)),
        );
        let is_about_playing = clause.mention.kind() == Some("media");
        let restarts = self.thing(id).class == "restart" || self.is_glossed(id, "restart");
        match (domain, verb) {
            ("media_player", "pause" | "stop") => needing(1, "HassMediaPause", "media_pause")
                .or_else(|_| needing(4_096, "HassMediaPause", "media_stop")),
            ("media_player", "off" | "shut") if is_about_playing => {
                needing(1, "HassMediaPause", "media_pause")
            }
            ("media_player", "resume") => needing(16_384, "HassMediaUnpause", "media_play"),
            ("media_player", "on" | "ajar" | "start") if is_about_playing => {
                needing(16_384, "HassMediaUnpause", "media_play")
            }
            ("media_player", "next") => needing(32, "HassMediaNext", "media_next_track"),
            ("media_player", "previous") => needing(16, "HassMediaPrevious", "media_previous_track"),
            ("media_player", "mute") => {
                needing(8, "HassMediaPlayerMute", "volume_mute")?.with("is_volume_muted", true, entity)
            }
            ("media_player", "unmute") => {
                needing(8, "HassMediaPlayerUnmute", "volume_mute")?.with("is_volume_muted", false, entity)
            }
            (_, "on" | "ajar" | "start") if SWITCHED.contains(&domain) => on("turn_on"),
            ("switch" | "fan" | "humidifier" | "climate", "run") if !self.is_a(id, "light") => on("turn_on"),
            (_, "off" | "shut" | "stop") if SWITCHED.contains(&domain) => off("turn_off"),
            ("fan", "swing" | "steady") => {
                needing(2, "HassFanOscillate", "oscillate")?.with("oscillating", verb == "swing", entity)
            }
            ("automation", "on" | "ajar") => on("turn_on"),
            ("automation", "start" | "run") => on("trigger"),
            // "Let the cat out."
            ("script", "off" | "shut") if !is_whole_name && clause.mention.kind() != Some("script") => {
                Err(Refusal::Unable)
            }
            ("automation" | "script", "off" | "shut" | "stop") => off("turn_off"),
            ("scene", "on" | "ajar" | "start" | "run") => on("turn_on"),
            ("script", "on" | "ajar" | "start" | "run") => self.run_script(id),
            ("script", "feed") if self.is_a(id, "feeder") => self.run_script(id),
            ("button" | "input_button", "press") => on("press"),
            ("button" | "input_button", "restart") if restarts => on("press"),
            // "Turn on the router" does not restart it.
            ("button" | "input_button", "on" | "ajar" | "start" | "run") if is_whole_name || !restarts => {
                on("press")
            }
            ("button" | "input_button", "feed") if self.is_a(id, "feeder") => on("press"),
            ("cover", "open" | "ajar") => on("open_cover"),
            ("cover", "close" | "shut") => off("close_cover"),
            ("cover", "stop" | "pause") => needing(8, "HassStopMoving", "stop_cover"),
            ("valve", "open" | "ajar" | "on" | "start" | "run") => on("open_valve"),
            ("valve", "close" | "shut" | "off" | "stop") => off("close_valve"),
            // An opener or a tap is often only a relay.
            ("switch", "open")
                if !self.is_a(id, "light")
                    && self.thing(id).kinds != self.grammar.vocabulary.kind("switch") =>
            {
                on("turn_on")
            }
            ("lock", "lock" | "shut") => on("lock"),
            ("lock", "unlock" | "ajar") => off("unlock"),
            ("lock", "open") if clause.has(Flag::Order) && clause.mention.has_whole_name() => off("unlock"),
            // "Clean the robot" is for somebody with a brush.
            ("vacuum", "clean")
                if (is_whole_name || clause.mention.kind() == Some("vacuum"))
                    && !clause.says_verb_last()
                    && !clause.has(Flag::Borrowed)
                    && !clause.has(Flag::Prep)
                    && !clause.mention.is_placed() =>
            {
                Err(Refusal::Unable)
            }
            ("vacuum", "start" | "on" | "ajar" | "run" | "resume" | "clean") => {
                needing(8_192, "HassVacuumStart", "start")
            }
            ("vacuum", "dock" | "stop" | "off" | "shut") => {
                needing(16, "HassVacuumReturnToBase", "return_to_base")
                    .or_else(|_| needing(8, "HassTurnOff", "stop"))
            }
            ("vacuum", "locate") => needing(512, "HassVacuumLocate", "locate"),
            ("vacuum", "pause") => needing(4, "HassVacuumPause", "pause"),
            ("lawn_mower", "start" | "on" | "ajar" | "run" | "resume") => {
                needing(1, "HassLawnMowerStartMowing", "start_mowing")
            }
            ("lawn_mower", "dock" | "stop" | "off" | "shut") => needing(4, "HassLawnMowerDock", "dock"),
            ("lawn_mower", "pause") => needing(2, "HassLawnMowerPause", "pause"),
            ("alarm_control_panel", "disarm" | "off" | "shut") => off("alarm_disarm"),
            ("alarm_control_panel", "arm" | "on" | "ajar") => match clause.get(Class::Mode) {
                Some("home") => on("alarm_arm_home"),
                Some("night") => on("alarm_arm_night"),
                Some("away") | None => on("alarm_arm_away"),
                Some(_) => Err(Refusal::Unable),
            },
            _ => Err(Refusal::Unable),
        }
    }

    /// A field that must be given is asked for, unless it has a default.
    fn run_script(&self, id: ThingId) -> Outcome<Change> {
        let (entity, change) = (self.entity(id), Change::new("HassTurnOn", "turn_on"));
        let fields = settings::fields_of(entity);
        let required = Vec::from_iter(fields.iter().filter(|(_, field)| field["required"] == true));
        match &required[..] {
            [] => Ok(change),
            [(_, field)] if field["default"].is_null() && settings::field_range(field).is_some() => {
                Err(Refusal::HowMany)
            }
            all => {
                only_if(all.iter().all(|(_, field)| !field["default"].is_null()))?;
                let defaults = all.iter().map(|(name, field)| (name.to_string(), field["default"].clone()));
                change.with("variables", serde_json::Value::from_iter(defaults), entity)
            }
        }
    }

    /// `None` if the vacuum can only clean everywhere.
    pub(in crate::commands) fn clean_areas(&self, id: ThingId, areas: &[usize]) -> Option<Change> {
        let entity = self.entity(id);
        attribute(entity, "supported_features").as_u64().filter(|features| features & CLEANS_AREAS != 0)?;
        let ids = Vec::from_iter(areas.iter().map(|area| &self.home.areas[*area].id));
        Change::new("HassVacuumCleanArea", "clean_area").with("cleaning_area_id", json!(ids), entity).ok()
    }
}
