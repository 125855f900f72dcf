//! The things that a statement is about, and whether an entity is one of them.

use std::collections::BTreeSet;

use steward_kit::{home::Home, text::is_han};
use steward_proto::{domain_of, v1::Entity};

use super::{patterns::Mood, tokens::Token, vocabulary::Vocabulary};
use crate::commands::lexicon::Place;

#[derive(Clone, Debug, Default)]
pub struct Mention<'a> {
    /// The entities of that very name.
    pub ids: Option<&'a BTreeSet<String>>,
    pub kinds: &'a [String],
    pub noun: String,
    /// Unlisted words of the request: "aquarium" in "the aquarium light", or all of "disco ball".
    pub words: Vec<String>,
    pub place: Option<Token<'a>>,
    pub count: Option<f64>,
    pub means_all: bool,
    /// It is no device.
    pub is_errand: bool,
}

/// One for each item of a list.
pub fn all<'a>(
    vocabulary: &Vocabulary,
    tokens: &[Token<'a>],
    verb: Option<usize>,
    mood: Mood,
) -> Vec<Mention<'a>> {
    let end = tokens.iter().position(|token| token.is("EXCEPT")).unwrap_or(tokens.len());
    let mut start = 0;
    let mention = |item: &[Token<'a>]| {
        let verb = verb.and_then(|verb| verb.checked_sub(start));
        start += item.len();
        one(vocabulary, item, verb, mood)
    };
    tokens[..end].split_inclusive(|token| token.is("JOINT")).filter_map(mention).collect()
}

fn one<'a>(
    vocabulary: &Vocabulary,
    item: &[Token<'a>],
    verb: Option<usize>,
    mood: Mood,
) -> Option<Mention<'a>> {
    let is_next = |index: usize, classes: &[&str]| {
        Some(index + 1) != verb && item.get(index + 1).is_some_and(|next| next.is_any(classes))
    };
    let is_errand =
        |index: &usize| item[*index].entry.kinds.iter().any(|kind| vocabulary.errand(kind).is_some());
    // Away from commands, "a light salad" and "the music festival" are no devices.
    let nouns = || {
        (0..item.len()).filter(|&index| match item[index].is_any(&["THING", "DEVICE"]) {
            true if Some(index) == verb => is_errand(&index),
            is_thing => is_thing && (mood == Mood::Change || !is_next(index, &["WORD"])),
        })
    };
    let ends_compound = |index: &usize| item[*index].is("DEVICE") || !is_next(*index, &["THING", "DEVICE"]);
    let head = nouns().find(is_errand).or_else(|| nouns().find(ends_compound));
    let is_echo = |index: &usize| item[*index].is_echo && Some(*index) != verb;
    let mut mention = Mention {
        place: item.iter().find(|token| token.is("PLACE")).cloned(),
        means_all: item.iter().any(|token| token.is("ALL")),
        ..Mention::default()
    };
    let Some(head) = head else {
        let object =
            (0..item.len()).take_while(|index| !item[*index].is_any(&["PREP", "OF"]) || Some(*index) == verb);
        if mention.place.is_none() {
            mention.words = object.filter(is_echo).map(|index| item[index].text.clone()).collect();
        }
        return (mention.place.is_some() || !mention.words.is_empty()).then_some(mention);
    };
    (mention.ids, mention.kinds) = (item[head].ids, &item[head].entry.kinds);
    (mention.noun, mention.is_errand) = (item[head].text.clone(), is_errand(&head));
    if mention.is_errand {
        mention.place = None;
    } else if !item[head].is("DEVICE") {
        mention.words = (0..head).rev().take_while(is_echo).map(|index| item[index].text.clone()).collect();
        let mut before = item[..head].iter().rev().skip_while(|token| token.is_any(&["PLACE", "DET"]));
        mention.count = before.next().and_then(|token| token.number);
    }
    Some(mention)
}

impl Mention<'_> {
    pub fn is_particular(&self) -> bool {
        match self.kinds {
            [] => self.ids.is_some(),
            _ => self.place.as_ref().is_some_and(|place| place.places.is_some()),
        }
    }

    pub fn is_unlisted(&self) -> bool {
        self.ids.is_none() && self.kinds.is_empty() && self.place.is_none()
    }

    /// "The light", which is whichever one the request is about.
    pub fn is_vague(&self) -> bool {
        !self.kinds.is_empty() && self.place.is_none() && self.words.is_empty() && self.count.is_none()
    }

    /// Whether the name or the kind fits, wherever the entity is.
    pub fn names(&self, entity: &Entity, vocabulary: &Vocabulary) -> bool {
        match self.ids {
            Some(ids) if ids.contains(&entity.entity_id) => true,
            // "The front door" is a sensor's name, and a way to say "Front Door Lock".
            Some(_) if self.kinds.is_empty() => is_called(entity, &self.noun),
            _ => self.kinds.is_empty() || self.kinds.iter().any(|kind| vocabulary.is_of_kind(entity, kind)),
        }
    }

    pub fn describes(&self, entity: &Entity) -> bool {
        self.words.is_empty() || self.words.iter().any(|word| is_called(entity, word))
    }

    /// The ids of the areas that the place stands for, and what it is called.
    pub fn site<'s>(&'s self, home: &'s Home, vocabulary: &'s Vocabulary) -> Option<Site<'s>> {
        let place = self.place.as_ref()?;
        let names = match place.entry.room.as_ref().and_then(|room| vocabulary.synonyms.get(room)) {
            Some(synonyms) => &synonyms[..],
            None => std::slice::from_ref(&place.text),
        };
        let areas = home.areas.iter().filter(|area| match place.places {
            Some(places) => places.iter().any(|place| match place {
                Place::Area(id) => area.id == *id,
                Place::Floor(id) => area.floor == *id,
            }),
            None => names.iter().any(|name| has_word(&area.name, name) || has_word(&area.id, name)),
        });
        Some(Site { areas: areas.map(|area| &area.id[..]).collect(), names })
    }
}

pub struct Site<'a> {
    areas: BTreeSet<&'a str>,
    names: &'a [String],
}

impl Site<'_> {
    pub fn holds(&self, entity: &Entity) -> bool {
        self.areas.contains(&entity.area[..])
    }

    pub fn is_in_name_of(&self, entity: &Entity) -> bool {
        self.names.iter().any(|name| is_called(entity, name))
    }
}

impl Vocabulary {
    pub fn is_of_kind(&self, entity: &Entity, kind: &str) -> bool {
        self.is_in_domain_of(entity, kind)
            || self.synonyms.get(kind).into_iter().flatten().any(|word| is_called(entity, word))
            || entity.attributes_json.contains(&format!("\"{kind}\""))
    }

    pub fn is_in_domain_of(&self, entity: &Entity, kind: &str) -> bool {
        self.meanings.kinds.get(kind).is_some_and(|kind| {
            kind.domains.iter().any(|domain| domain == domain_of(&entity.entity_id))
                && !kind.unless.iter().any(|other| entity.entity_id.contains(other))
        })
    }
}

pub fn is_called(entity: &Entity, word: &str) -> bool {
    [&entity.entity_id, &entity.name].into_iter().chain(&entity.aliases).any(|name| has_word(name, word))
}

/// A long word may begin one of the name's, as "feed" does "feeder"; a short one has to be all of it.
pub fn has_word(name: &str, word: &str) -> bool {
    if word.starts_with(is_han) {
        return name.contains(word);
    }
    let word = word.strip_suffix('s').filter(|stem| stem.len() > 3).unwrap_or(word).as_bytes();
    let name = name.as_bytes();
    let is_letter =
        |index: Option<usize>| index.and_then(|at| name.get(at)).is_some_and(u8::is_ascii_alphabetic);
    let same = |(a, b): (&u8, &u8)| a.eq_ignore_ascii_case(b) || (*a == b'_' && *b == b' ');
    name.windows(word.len().max(1)).enumerate().any(|(at, window)| {
        window.iter().zip(word).all(same)
            && !is_letter(at.checked_sub(1))
            && (word.len() > 3 || !is_letter(Some(at + word.len())))
    })
}
