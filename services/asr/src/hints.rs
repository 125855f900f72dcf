//! The home's names, which the recogniser is told to expect.

use steward_kit::home::Home;

const MAX_NAME_CHARS: usize = 60;

#[derive(Default)]
pub struct Hints {
    pub names: Vec<String>,
}

impl Hints {
    /// People also say the wake phrase where none is needed.
    pub fn of(home: &Home, wake_phrases: &[String]) -> Self {
        let areas = home.areas.iter().map(|area| (&area.name, &area.aliases));
        let floors = home.floors.iter().map(|floor| (&floor.name, &floor.aliases));
        let entities = home.entities.values().map(|entity| (&entity.name, &entity.aliases));
        let names =
            areas.chain(floors).chain(entities).flat_map(|(name, aliases)| aliases.iter().chain([name]));
        Self {
            names: names
                .chain(wake_phrases)
                .filter(|name| name.chars().count() <= MAX_NAME_CHARS)
                .cloned()
                .collect(),
        }
    }
}
