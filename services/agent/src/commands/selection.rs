//! From the arguments of a model's call to the entities that they speak of. Errors are for the model.

use std::collections::BTreeSet;

use serde_json::{Map, Value};
use steward_kit::home::label;
use steward_proto::{domain_of, v1::Entity};

use super::{
    Situation,
    attributes::attribute,
    lexicon::Place,
    parsing::{Class, Flag},
    words::{Word, words_of},
};

const KEYS: [&str; 6] = ["name", "entity_id", "area", "floor", "domain", "device_class"];
/// For one argument.
const MAX_ARGUMENT_BYTES: usize = 512;
const MAX_SUGGESTED: usize = 5;
const MAX_CHOICES: usize = 8;

pub struct Selection {
    pub name: Option<String>,
    /// The area and the floor, as far as they are given.
    pub places: Vec<Place>,
    pub domains: Vec<String>,
    pub classes: Vec<String>,
}

/// What a name turned out to stand for.
#[derive(Default)]
pub struct Named<'a> {
    pub entities: Vec<&'a Entity>,
    /// It was a kind of device, as in "lights", or only a place.
    pub is_group: bool,
    pub has_kind: bool,
    pub is_placed: bool,
    pub means_all: bool,
}

/// Models fill the arguments that they have no use for with these.
pub fn is_given(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::String(text) => !["", "null"].contains(&text.trim()),
        Value::Array(items) => items.iter().any(is_given),
        _ => true,
    }
}

/// The one text of an argument, if it is given.
pub fn text_of(arguments: &Map<String, Value>, key: &str) -> Result<Option<String>, String> {
    let mut texts = texts_of(arguments, key);
    if texts.len() > 1 {
        return Err(format!("`{key}` takes one value; call once for each"));
    }
    Ok(texts.pop())
}

fn texts_of(arguments: &Map<String, Value>, key: &str) -> Vec<String> {
    let items =
        arguments.get(key).map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    let text = |item: &Value| item.as_str().map_or_else(|| item.to_string(), |text| text.trim().to_owned());
    items.into_iter().flatten().filter(|item| is_given(item)).map(text).collect()
}

impl<'a> Situation<'a> {
    /// An argument that is neither a target nor among `others` is refused: to drop a `room` would widen the call.
    pub(super) fn selection(
        &self,
        arguments: &Map<String, Value>,
        others: &[&str],
    ) -> Result<Selection, String> {
        if let Some(trouble) = self.home_trouble() {
            return Err(trouble.clone());
        }
        for (key, value) in arguments.iter().filter(|(_, value)| is_given(value)) {
            if !KEYS.contains(&key.as_str()) && !others.contains(&key.as_str()) {
                let known =
                    [&["name", "area", "floor", "domain", "device_class"], others].concat().join(", ");
                return Err(format!("this tool has no argument `{}`; it takes {known}", label(key)));
            }
            if value.to_string().len() > MAX_ARGUMENT_BYTES {
                return Err(format!("`{key}` is longer than the limit of {MAX_ARGUMENT_BYTES} bytes"));
            }
        }
        let list = |key| {
            let joined = texts_of(arguments, key).join(",").to_lowercase();
            let items =
                joined.split(',').map(|item| item.trim_matches([' ', '[', ']', '"', '\'']).replace(' ', "_"));
            items.filter(|item| !item.is_empty()).collect()
        };
        let mut places = Vec::new();
        for key in ["area", "floor"] {
            places.extend(text_of(arguments, key)?.map(|name| self.place(key, &name)).transpose()?);
        }
        let name = text_of(arguments, "entity_id")?.or(text_of(arguments, "name")?);
        Ok(Selection { name, places, domains: list("domain"), classes: list("device_class") })
    }

    /// A floor given as an area is taken too, and the reverse.
    fn place(&self, key: &str, name: &str) -> Result<Place, String> {
        let index = &self.lexicon.places;
        let by_id = [
            self.home.area(name).map(|area| Place::Area(area.id.clone())),
            self.home
                .floors
                .iter()
                .find(|floor| floor.id == name)
                .map(|floor| Place::Floor(floor.id.clone())),
        ];
        let by_name = spellings(name).iter().find_map(|words| index.find(words)).cloned();
        let mut found = by_name.unwrap_or_else(|| by_id.into_iter().flatten().collect());
        let is_as_given = |place: &Place| matches!(place, Place::Area(_)) == (key == "area");
        if found.iter().any(is_as_given) {
            found.retain(is_as_given);
        }
        let names = |places: Vec<&Place>| {
            Vec::from_iter(places.into_iter().map(|place| self.name_of(place))).join(", ")
        };
        match Vec::from_iter(&found)[..] {
            [place] => Ok(place.clone()),
            [] => {
                let nearest = names(index.nearest(&words_of(name), MAX_CHOICES));
                Err(format!("there is no {key} \"{}\". The nearest: [{nearest}]", label(name)))
            }
            _ => Err(format!("several places sound so: {}. Ask which", names(found.iter().collect()))),
        }
    }

    fn name_of(&self, place: &Place) -> String {
        let name = match place {
            Place::Area(id) => self.home.area(id).map(|area| &area.name),
            Place::Floor(id) => {
                self.home.floors.iter().find(|floor| floor.id == *id).map(|floor| &floor.name)
            }
        };
        name.map(|name| label(name)).unwrap_or_default()
    }

    fn is_in(&self, entity: &Entity, place: &Place) -> bool {
        let same = |id: &str| {
            self.lexicon.inventory.same_area.get(self.home.areas.iter().position(|area| area.id == id)?)
        };
        match place {
            Place::Area(id) => {
                entity.area == *id || same(id).is_some_and(|area| same(&entity.area) == Some(area))
            }
            Place::Floor(id) => self.home.area(&entity.area).is_some_and(|area| area.floor == *id),
        }
    }

    /// Whether the entity fits all of `selection` but its name.
    pub(super) fn is_selected(&self, selection: &Selection, entity: &Entity) -> bool {
        let Selection { name, places, domains, classes } = selection;
        let id = || self.lexicon.inventory.id_of(&entity.entity_id);
        let is_a = |word: &String| {
            domain_of(&entity.entity_id) == word
                || self
                    .grammar
                    .vocabulary
                    .value(Class::Kind, &words_of(word))
                    .zip(id())
                    .is_some_and(|(kind, id)| self.is_a(id, kind))
        };
        let has_class = || match attribute(entity, "device_class").as_str() {
            Some(class) => {
                classes.iter().any(|wanted| wanted == class || wanted == domain_of(&entity.entity_id))
            }
            // Many devices have no class, so it cannot speak against their name.
            None => name.is_some() || classes.iter().any(is_a),
        };
        places.iter().all(|place| self.is_in(entity, place))
            && (domains.is_empty() || domains.iter().any(is_a))
            && (classes.is_empty() || has_class())
    }

    /// The selected entities: those with that id or spelling, or else what a spoken command would mean by the name.
    pub(super) fn named(&self, selection: &Selection) -> Named<'a> {
        let entities = &self.home.entities;
        let is_selected = |entity: &&Entity| self.is_selected(selection, entity);
        let is_placed = !selection.places.is_empty();
        let Some(name) = &selection.name else {
            let entities = entities.values().filter(is_selected).collect();
            return Named { entities, is_group: true, is_placed, ..Named::default() };
        };
        let exactly = |ids: &BTreeSet<String>| {
            let entities: Vec<_> = ids.iter().filter_map(|id| entities.get(id)).filter(is_selected).collect();
            (!entities.is_empty()).then_some(Named {
                entities,
                has_kind: true,
                is_placed,
                ..Named::default()
            })
        };
        let (index, spellings) = (&self.lexicon.entities, spellings(name));
        let as_spoken = || {
            let words = words_of(name);
            self.mentions(&words).iter().filter(|clause| !clause.mention.is_empty()).find_map(|clause| {
                let (mention, mut ids) = (&clause.mention, self.pool(&clause.mention, false));
                ids.retain(|id| is_selected(&self.entity(*id)));
                self.prefer_as_said(&mut ids, mention, &words);
                let are_lights = ids.iter().all(|id| self.is_a(*id, "light"));
                (!ids.is_empty()).then(|| Named {
                    is_group: !mention.is_named()
                        || mention.flags.has_any(&[Flag::Plural, Flag::Mass])
                        || (mention.names.is_empty() && are_lights),
                    has_kind: mention.is_named(),
                    is_placed: is_placed || mention.place.is_some(),
                    means_all: clause.has(Flag::All),
                    entities: self.entities(&ids),
                })
            })
        };
        exactly(&[name.to_lowercase()].into())
            .or_else(|| spellings.iter().filter_map(|words| index.spelled(words)).find_map(exactly))
            .or_else(as_spoken)
            .or_else(|| spellings.iter().filter_map(|words| index.sounding(words)).find_map(exactly))
            .unwrap_or_default()
    }

    pub(super) fn nothing_matches(&self, selection: &Selection) -> String {
        if let Some(name) = &selection.name {
            let ids = self.lexicon.entities.nearest(&words_of(name), MAX_SUGGESTED);
            let nearest: Vec<_> = ids.into_iter().filter_map(|id| self.home.entities.get(id)).collect();
            return format!(
                "no device \"{}\" matches. The nearest: [{}]",
                label(name),
                self.choices(&nearest)
            );
        }
        let is_there = |entity: &&Entity| selection.places.iter().all(|place| self.is_in(entity, place));
        format!(
            "no device matches. The domains there: [{}]",
            domains_of(self.home.entities.values().filter(is_there))
        )
    }

    /// With their ids, which a second call can give as the name.
    pub(super) fn choices(&self, entities: &[&Entity]) -> String {
        let mut choices: Vec<_> = entities
            .iter()
            .take(MAX_CHOICES)
            .map(|entity| self.introduce(entity, &entity.entity_id))
            .collect();
        choices
            .extend((entities.len() > MAX_CHOICES).then(|| format!("{} more", entities.len() - MAX_CHOICES)));
        choices.join("; ")
    }

    pub(super) fn introduce(&self, entity: &Entity, kind: &str) -> String {
        let area =
            self.home.area(&entity.area).map(|area| format!(", {}", label(&area.name))).unwrap_or_default();
        format!("{} ({}{area})", label(&entity.name), label(kind))
    }
}

pub fn domains_of<'e>(entities: impl Iterator<Item = &'e Entity>) -> String {
    let domains = BTreeSet::from_iter(entities.map(|entity| domain_of(&entity.entity_id)));
    label(&Vec::from_iter(domains).join(", "))
}

/// The name as it is, without an article, and without the aliases that the prompt shows after a slash.
fn spellings(name: &str) -> Vec<Vec<Word>> {
    let bare = name.get(..4).filter(|start| start.eq_ignore_ascii_case("the ")).map(|_| &name[4..]);
    let first = name.split_once('/').map(|(first, _)| first);
    [Some(name), bare, first].into_iter().flatten().map(words_of).filter(|words| !words.is_empty()).collect()
}
