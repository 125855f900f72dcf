//! The home's names, indexed by spelling and by sound.

use std::collections::{BTreeSet, HashMap};

use steward_kit::home::Home;

use super::{
    Grammar,
    inventory::Inventory,
    words::{self, Word, words_of},
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Area(String),
    Floor(String),
}

#[derive(Default)]
pub struct Lexicon {
    pub entities: Index<String>,
    pub places: Index<Place>,
    pub inventory: Inventory,
}

impl Lexicon {
    pub fn of(home: &Home, grammar: &Grammar) -> Self {
        let mut lexicon = Self { inventory: Inventory::of(home, &grammar.vocabulary), ..Self::default() };
        for entity in home.entities.values() {
            lexicon.entities.add(&entity.name, &entity.aliases, &entity.entity_id);
        }
        for area in &home.areas {
            lexicon.places.add(&area.name, &area.aliases, &Place::Area(area.id.clone()));
        }
        for floor in &home.floors {
            lexicon.places.add(&floor.name, &floor.aliases, &Place::Floor(floor.id.clone()));
        }
        lexicon
    }
}

pub struct Index<T> {
    by_spelling: HashMap<String, BTreeSet<T>>,
    by_sound: HashMap<String, BTreeSet<T>>,
}

impl<T> Default for Index<T> {
    fn default() -> Self {
        Self { by_spelling: HashMap::new(), by_sound: HashMap::new() }
    }
}

impl<T: Clone + Ord> Index<T> {
    fn add(&mut self, name: &String, aliases: &[String], item: &T) {
        for words in aliases.iter().chain([name]).map(|name| words_of(name)) {
            self.by_spelling.entry(words::spelling(&words)).or_default().insert(item.clone());
            self.by_sound.entry(words::sound(&words)).or_default().insert(item.clone());
        }
    }

    pub fn spelled(&self, words: &[Word]) -> Option<&BTreeSet<T>> {
        self.by_spelling.get(&words::spelling(words))
    }

    pub fn sounding(&self, words: &[Word]) -> Option<&BTreeSet<T>> {
        self.by_sound.get(&words::sound(words))
    }

    pub fn find(&self, words: &[Word]) -> Option<&BTreeSet<T>> {
        self.spelled(words).or_else(|| self.sounding(words))
    }

    /// Whether `words` are the beginning of a longer name.
    pub fn begins(&self, words: &[Word]) -> bool {
        let beginning = words::spelling(words);
        let goes_on = |rest: &str| !["", "s"].contains(&rest);
        self.by_spelling.keys().any(|name| name.strip_prefix(&beginning).is_some_and(goes_on))
    }

    /// Those with a name that holds each of the English words, singular or plural, and each run of Chinese.
    pub fn containing(&self, words: &[Word]) -> BTreeSet<&T> {
        let runs = words.chunk_by(|left, right| left.is_han() && right.is_han()).map(words::spelling);
        let parts: Vec<String> = runs.map(|run| words::singular(&run).to_owned()).collect();
        let holds_all = |name: &str| !parts.is_empty() && parts.iter().all(|part| name.contains(part));
        self.by_spelling.iter().filter(|(name, _)| holds_all(name)).flat_map(|(_, items)| items).collect()
    }

    /// The `count` items whose names are most like `words`, the likeliest first.
    pub fn nearest(&self, words: &[Word], count: usize) -> Vec<&T> {
        let (wanted, holding) = (words::spelling(words), self.containing(words));
        let mut ranked = Vec::new();
        for (name, items) in &self.by_spelling {
            let distance = ((1.0 - strsim::jaro(&wanted, name)) * 1_000.0) as u32;
            let is_part = wanted.contains(name.as_str());
            ranked.extend(items.iter().map(|item| (!is_part && !holding.contains(item), distance, item)));
        }
        ranked.sort_unstable();
        let mut seen = BTreeSet::new();
        ranked.into_iter().map(|(.., item)| item).filter(|item| seen.insert(*item)).take(count).collect()
    }
}
