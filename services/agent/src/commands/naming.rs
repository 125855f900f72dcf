//! What a reply calls a device.

use steward_kit::text;
use steward_proto::{
    domain_of,
    v1::{Entity, Language},
};

use super::{
    Situation,
    phrasebook::{Called, MAX_NAMED},
    words,
};

impl Situation<'_> {
    /// The names by which a reply calls `entities`.
    pub(super) fn called(&self, entities: &[&Entity]) -> Vec<Called> {
        let names: Vec<_> =
            entities.iter().map(|entity| in_language(&entity.name, &entity.aliases, self.language)).collect();
        let called = |(entity, name): (&&Entity, &&str)| {
            let is_shared =
                entities.len() <= MAX_NAMED && names.iter().filter(|other| *other == name).count() > 1;
            let area = is_shared.then(|| self.area_name(entity)).flatten();
            Called { name: name.to_string(), area, is_person: domain_of(&entity.entity_id) == "person" }
        };
        entities.iter().zip(&names).map(called).collect()
    }

    /// The same, with the room of each that has a namesake in another.
    pub(super) fn called_apart(&self, entities: &[&Entity]) -> Vec<Called> {
        let mut called = self.called(entities);
        for (called, entity) in called.iter_mut().zip(entities).take(MAX_NAMED) {
            let namesakes = self.lexicon.inventory.called(&words::words_of(&entity.name), "");
            if namesakes.is_some_and(|(ids, _)| ids.iter().any(|id| self.entity(*id).area != entity.area)) {
                called.area = self.area_name(entity);
            }
        }
        called
    }

    pub(super) fn area_name(&self, entity: &Entity) -> Option<String> {
        self.home
            .area(&entity.area)
            .map(|area| in_language(&area.name, &area.aliases, self.language).to_owned())
    }
}

fn in_language<'a>(name: &'a String, aliases: &'a [String], language: Language) -> &'a str {
    [name]
        .into_iter()
        .chain(aliases)
        .find(|name| text::language_of(name, language) == language)
        .unwrap_or(name)
}
