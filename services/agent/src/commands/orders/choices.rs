//! Orders that pick one of a device's own options: a mode, a preset, a source.

use super::{Change, Outcome, Refusal, only_if};
use crate::commands::{
    Situation,
    attributes::attribute,
    inventory::ThingId,
    parsing::{Class, Clause},
    settings::{CHOICE_LISTS, choices_of},
    words::{self, words_of},
};

fn tool_for(key: &str) -> &'static str {
    match key {
        "hvac_mode" => "HassClimateSetMode",
        "fan_mode" => "HassClimateSetFanMode",
        "effect" => "HassLightSet",
        "option" => "HassSelectOption",
        _ => "HassSetMode",
    }
}

impl Situation<'_> {
    /// `None` if the clause names no option, or one that serves as a level: "high".
    pub(super) fn chosen_option(&self, clause: &Clause<'_>, id: ThingId) -> Outcome<Option<Change>> {
        let (entity, mode) = (self.entity(id), clause.get(Class::Mode));
        if mode.is_none() && clause.choice.is_none() {
            return Ok(None);
        }
        only_if(
            self.domain(id) != "sensor"
                && matches!(
                    clause.get(Class::Prop),
                    None | Some("mode" | "speed" | "brightness" | "volume" | "temperature")
                ),
        )?;
        let is_meant = |option: &String| {
            let words = words_of(option);
            let as_mode = || self.grammar.vocabulary.value(Class::Mode, &words).map(String::as_str);
            // Of two options that are said, neither is dropped.
            clause.choice.is_none_or(|choice| *choice == words::sound(&words))
                && (mode.is_none() || mode == Some(option) || mode == as_mode())
        };
        let is_speed = clause.is(Class::Prop, "speed") || clause.mention.kind() == Some("fan");
        let is_seen_or_heard = matches!(clause.get(Class::Prop), Some("brightness" | "volume"));
        let lists = CHOICE_LISTS.iter().filter(|(_, _, key)| match *key {
            "hvac_mode" => !is_speed && !is_seen_or_heard,
            "fan_mode" => !is_seen_or_heard,
            _ => true,
        });
        for (_, service, key) in lists {
            let options = choices_of(key, entity).unwrap_or_default();
            let fallback = || options.iter().find(|option| mode == Some("auto") && *option == "heat_cool");
            if let Some(option) = options.iter().find(|option| is_meant(option)).or_else(fallback) {
                return Ok(Some(
                    Change::new(tool_for(key), service)
                        .with(key, &option[..], entity)?
                        .slot(key, &option[..]),
                ));
            }
        }
        only_if(clause.get(Class::Level).is_some() && clause.choice.is_none()).map(|()| None)
    }

    /// The next fan mode up or down. An infrared remote has a key for that, and no levels.
    pub(super) fn step_fan_mode(&self, id: ThingId, is_up: bool) -> Outcome<Change> {
        let entity = self.entity(id);
        let modes = choices_of("fan_mode", entity).unwrap_or_default();
        let (latin, chinese) = if is_up { ("up", ['+', '加']) } else { ("down", ['-', '减']) };
        let is_key =
            |mode: &&String| words_of(mode).iter().any(|word| word.text == latin) || mode.ends_with(chinese);
        let next = || {
            let speeds = self.speeds(id);
            let now = attribute(entity, "fan_mode");
            let at = speeds.iter().position(|speed| now == speed[..]).ok_or(Refusal::NoLevel)?;
            Ok(speeds[if is_up { (at + 1).min(speeds.len() - 1) } else { at.saturating_sub(1) }].clone())
        };
        only_if(!modes.is_empty())?;
        self.set_fan_mode(id, modes.iter().find(is_key).cloned().map_or_else(next, Ok)?)
    }

    /// The fan mode that is `percent` of the way up.
    pub(super) fn fan_mode_at(&self, id: ThingId, percent: f64) -> Outcome<Change> {
        let speeds = self.speeds(id);
        let at = ((percent / 100.0 * speeds.len() as f64).ceil() as usize).saturating_sub(1);
        self.set_fan_mode(id, speeds.get(at).ok_or(Refusal::Unable)?.clone())
    }

    fn set_fan_mode(&self, id: ThingId, mode: String) -> Outcome<Change> {
        Ok(Change::new(tool_for("fan_mode"), "set_fan_mode")
            .with("fan_mode", &mode[..], self.entity(id))?
            .slot("fan_mode", mode))
    }

    /// The fan modes that are speeds, the slowest first.
    pub(super) fn speeds(&self, id: ThingId) -> Vec<String> {
        let rank = |mode: &String| {
            let words = words_of(mode);
            let level = |word| {
                self.grammar.vocabulary.spelled(word).iter().find_map(|it| it.get(Class::Level)?.parse().ok())
            };
            let digits = || {
                mode.matches(|letter: char| letter.is_ascii_digit()).collect::<String>().parse::<u32>().ok()
            };
            level(&words)
                .or_else(digits)
                .or_else(|| words.chunks(1).find_map(level))
                .filter(|_| !mode.starts_with("auto"))
        };
        let modes = choices_of("fan_mode", self.entity(id)).unwrap_or_default();
        let mut speeds = Vec::from_iter(modes.into_iter().filter_map(|mode| Some((rank(&mode)?, mode))));
        speeds.sort_by_key(|(rank, _)| *rank);
        speeds.into_iter().map(|(_, mode)| mode).collect()
    }
}
