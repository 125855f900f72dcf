//! The home's names by floor, area and domain, within a budget. It has no states, so it seldom changes.

use std::collections::{BTreeMap, HashMap};

use steward_kit::{
    home::{Home, label},
    text::tokens,
};
use steward_proto::{domain_of, v1::Entity};

/// What people ask for most comes first. All else, sensors for the most part, follows.
const TIERS: [&[&str]; 2] = [
    &["light", "climate", "cover", "lock", "media_player", "fan", "vacuum", "scene"],
    &[
        "switch",
        "script",
        "alarm_control_panel",
        "valve",
        "humidifier",
        "water_heater",
        "input_boolean",
        "weather",
    ],
];
const THE_REST: &str =
    "There is more than is listed here. Find it with HassGetState, by area, domain or part of a name.";

/// One area.
struct Line<'a> {
    /// With the floor's own line before it, if it is the floor's first.
    heading: String,
    names: BTreeMap<&'a str, Vec<String>>,
}

/// Aliases are the first to go, then the least useful entities, then areas.
pub fn of(home: &Home, budget: usize) -> String {
    if home.entities.is_empty() {
        return String::new();
    }
    let whole = |with_aliases| Some(list(home, budget, with_aliases)).filter(|(_, is_whole)| *is_whole);
    match whole(true).or_else(|| whole(false)) {
        Some((text, _)) => text,
        None => {
            let (text, _) = list(home, budget.saturating_sub(tokens(THE_REST) + 1), false);
            format!("{text}\n{THE_REST}").trim_start().to_owned()
        }
    }
}

/// As much as fits, and whether that is all.
fn list(home: &Home, mut left: usize, with_aliases: bool) -> (String, bool) {
    let called = |name: &String, aliases: &[String]| {
        let aliases = aliases.iter().filter(|alias| with_aliases && *alias != name);
        Vec::from_iter([name].into_iter().chain(aliases).map(|name| label(name))).join("/")
    };
    let mut is_whole = true;
    let mut afford = |text: &str| {
        let rest = left.checked_sub(tokens(text));
        (left, is_whole) = (rest.unwrap_or(left), is_whole && rest.is_some());
        rest.is_some()
    };

    let (mut lines, mut positions) = (Vec::new(), HashMap::new());
    let mut open = |id, heading: String| {
        let fits = afford(&format!("{heading}:\n"));
        if fits {
            positions.insert(id, lines.len());
            lines.push(Line { heading, names: BTreeMap::new() });
        }
        fits
    };
    if home.entities.values().any(|entity| entity.area.is_empty()) {
        open("", "- No area".into());
    }
    let floor_of = |id: &str| home.floors.iter().position(|floor| floor.id == id);
    let mut areas: Vec<_> = home.areas.iter().map(|area| (floor_of(&area.floor), area)).collect();
    areas.sort_by_key(|(floor, _)| *floor);
    let mut current_floor = None;
    for (floor, area) in areas {
        let new_floor = floor.filter(|_| floor != current_floor).map(|position| &home.floors[position]);
        let above = new_floor.map(|floor| format!("Floor {}:\n", called(&floor.name, &floor.aliases)));
        if open(&area.id, format!("{}- {}", above.unwrap_or_default(), called(&area.name, &area.aliases))) {
            current_floor = floor;
        }
    }

    let mut has_strays = false;
    for entity in by_usefulness(home) {
        let Some(line) = positions.get(entity.area.as_str()).map(|position| &mut lines[*position]) else {
            has_strays = true;
            continue;
        };
        let (domain, name) = (domain_of(&entity.entity_id), called(&entity.name, &entity.aliases));
        let added =
            if line.names.contains_key(domain) { format!(", {name}") } else { format!("; {domain}: {name}") };
        if !afford(&added) {
            break;
        }
        line.names.entry(domain).or_default().push(name);
    }
    (Vec::from_iter(lines.iter().map(Line::text)).join("\n"), is_whole && !has_strays)
}

impl Line<'_> {
    fn text(&self) -> String {
        let groups =
            self.names.iter().map(|(domain, names)| format!("{}: {}", label(domain), names.join(", ")));
        let colon = if self.names.is_empty() { "" } else { ": " };
        format!("{}{colon}{}", self.heading, Vec::from_iter(groups).join("; "))
    }
}

/// Within a tier, every area's first of each domain comes before any area's second.
fn by_usefulness(home: &Home) -> Vec<&Entity> {
    let mut counts = HashMap::<_, usize>::new();
    let mut ranked = Vec::new();
    for entity in home.entities.values() {
        let domain = domain_of(&entity.entity_id);
        let place = |(tier, domains): (usize, &&[&str])| {
            Some((tier, domains.iter().position(|known| *known == domain)?))
        };
        let (tier, rank) = TIERS.iter().enumerate().find_map(place).unwrap_or((TIERS.len(), 0));
        let count = counts.entry((&entity.area, domain)).or_default();
        *count += 1;
        ranked.push(((tier, *count, rank), entity));
    }
    ranked.sort_by_key(|(order, _)| *order);
    ranked.into_iter().map(|(_, entity)| entity).collect()
}
