//! What stays the same about the home's entities and places, worked out once so that a sentence costs little.

use std::{
    collections::{HashMap, HashSet},
    hash::Hash,
};

use serde_json::{Map, Value};
use steward_kit::{home::Home, text::is_han};
use steward_proto::{domain_of, v1::Entity};

use super::{
    parsing::{Class, Flag, Kinds, LONGEST_PHRASE, Vocabulary, skeleton},
    settings::CHOICE_LISTS,
    words::{self, Word, words_of},
};

/// In words, of a name and of a part that stands for it.
pub const LONGEST_NAME: usize = 24;
const LONGEST_PART: usize = 6;
/// In letters, before the digits of a model number.
const LONGEST_PREFIX: usize = 4;
const MAX_CHOICES: usize = 256;
/// These may switch anything, so their names say what they are.
const RELAYS: [&str; 2] = ["switch", "input_boolean"];

pub type ThingId = usize;

pub struct Thing {
    pub entity_id: String,
    /// Its position among the home's areas. Of two that are one room in two languages, the first.
    pub area: Option<usize>,
    pub kinds: Kinds,
    /// The kind that its name ends in, and all that its name holds.
    pub head: Kinds,
    pub mentions: Kinds,
    /// Its device class, or else the quantity that its name or its unit tells of.
    pub class: String,
    pub is_outside: bool,
    /// Its name and aliases, as `words::spelling` has them.
    pub names: Vec<String>,
    /// The first thing that has its name, which may be itself.
    pub first_namesake: ThingId,
}

impl Thing {
    pub fn is_in(&self, areas: &[usize]) -> bool {
        self.area.is_some_and(|area| areas.contains(&area))
    }
}

/// What a place's name stands for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spot {
    pub name: String,
    pub areas: Vec<usize>,
    pub is_floor: bool,
    /// It fits several areas, as "bedroom" does Bedroom 1 and Bedroom 2.
    pub is_vague: bool,
}

#[derive(Default)]
pub struct Inventory {
    /// In the order of their entity ids.
    pub things: Vec<Thing>,
    /// For each area, the one that stands for it.
    pub same_area: Vec<usize>,
    /// The Latin words of all names, each with its skeleton.
    pub spellings: HashMap<String, String>,
    /// The Latin names of several words, each by its skeleton.
    pub names_by_skeleton: HashMap<String, Vec<Word>>,
    /// For the object in a Chinese script's or button's name, its verb and the whole: 多肉 gives 浇 and 浇多肉.
    pub errands_by_object: HashMap<String, (Vec<Word>, Vec<Word>)>,
    first_by_name: HashMap<String, ThingId>,
    by_spelling: HashMap<String, Vec<ThingId>>,
    by_sound: HashMap<String, Vec<ThingId>>,
    by_part: HashMap<(String, bool), Vec<ThingId>>,
    by_gloss: HashMap<String, Vec<ThingId>>,
    by_whole_gloss: HashMap<String, Vec<ThingId>>,
    spots_by_spelling: HashMap<String, Spot>,
    spots_by_sound: HashMap<String, Spot>,
    spots_by_part: HashMap<String, Spot>,
    rooms: HashMap<String, Spot>,
    nowhere: Spot,
    choices: HashSet<String>,
    attributes: HashMap<String, String>,
}

fn parts(words: &[Word], longest: usize) -> impl Iterator<Item = &[Word]> {
    (1..=longest.min(words.len())).flat_map(|length| words.windows(length))
}

/// With its script, since "you" does not sound like 右.
fn part_key(words: &[Word], sound: String) -> (String, bool) {
    (sound, words.iter().any(Word::is_han))
}

fn note<K: Hash + Eq>(index: &mut HashMap<K, Vec<ThingId>>, key: K, id: ThingId) {
    let ids = index.entry(key).or_default();
    ids.extend((ids.last() != Some(&id)).then_some(id));
}

fn note_spot(index: &mut HashMap<String, Spot>, key: String, spot: &Spot) {
    let known = index.entry(key).or_insert_with(|| spot.clone());
    // An area comes before a floor of its name.
    if known.is_floor == spot.is_floor && known.areas != spot.areas {
        known.areas.extend(&spot.areas);
        known.is_vague = true;
    }
}

impl Inventory {
    pub fn of(home: &Home, vocabulary: &Vocabulary) -> Self {
        let mut inventory = Self::default();
        inventory.spellings.extend(vocabulary.nouns.iter().map(|noun| (noun.clone(), skeleton(noun))));
        inventory.add_places(home, vocabulary);
        let areas = HashMap::<_, _>::from_iter(
            home.areas.iter().map(|area| &area.id).zip(inventory.same_area.clone()),
        );
        for entity in home.entities.values() {
            inventory.add(entity, areas.get(&entity.area).copied(), vocabulary);
        }
        inventory
    }

    fn words_in(&mut self, name: &String, aliases: &[String]) -> Vec<Vec<Word>> {
        let mut names = Vec::from_iter([name].into_iter().chain(aliases).map(|name| words_of(name)));
        names.retain(|words| !words.is_empty());
        names.iter_mut().for_each(|words| words.truncate(LONGEST_NAME));
        // "Ecobee3" is also called an ecobee.
        let stem =
            |word: &Word| Word::new(word.text.trim_end_matches(|letter: char| letter.is_ascii_digit()));
        let is_numbered = |word: &Word| {
            word.text.ends_with(|letter: char| letter.is_ascii_digit())
                && stem(word).text.len() > LONGEST_PREFIX
        };
        let plain = |words: &Vec<Word>| {
            Vec::from_iter(words.iter().map(|it| if is_numbered(it) { stem(it) } else { it.clone() }))
        };
        names.extend(Vec::from_iter(names.iter().filter(|words| words.iter().any(is_numbered)).map(plain)));
        names.iter().for_each(|words| self.note_spellings(words));
        names
    }

    fn note_spellings(&mut self, words: &[Word]) {
        for word in words.iter().filter(|word| word.text.bytes().all(|byte| byte.is_ascii_lowercase())) {
            self.spellings.entry(word.text.clone()).or_insert_with(|| skeleton(&word.text));
        }
    }

    fn add_places(&mut self, home: &Home, vocabulary: &Vocabulary) {
        let room_of = |names: &[Vec<Word>]| {
            names.iter().find_map(|words| vocabulary.value(Class::Room, words)).cloned()
        };
        let (mut places, mut firsts) = (Vec::new(), HashMap::new());
        for (position, area) in home.areas.iter().enumerate() {
            let names = self.words_in(&area.name, &area.aliases);
            // 客厅 beside Living Room is one room, which two integrations have named.
            let (room, is_chinese) = (room_of(&names), area.name.contains(is_han));
            let twin = room.clone().and_then(|room| firsts.get(&(room, !is_chinese)).copied());
            if let Some(room) = room {
                firsts.entry((room, is_chinese)).or_insert(position);
            }
            self.same_area.push(twin.unwrap_or(position));
            places.push((
                names,
                Spot { name: area.name.clone(), areas: vec![self.same_area[position]], ..Spot::default() },
            ));
        }
        for floor in &home.floors {
            let areas = home.areas.iter().zip(&self.same_area).filter(|(area, _)| area.floor == floor.id);
            let spot = Spot {
                name: floor.name.clone(),
                areas: areas.map(|(_, same)| *same).collect(),
                is_floor: true,
                is_vague: false,
            };
            places.push((self.words_in(&floor.name, &floor.aliases), spot));
        }
        for (names, spot) in places {
            room_of(&names).into_iter().for_each(|room| note_spot(&mut self.rooms, room, &spot));
            for words in &names {
                note_spot(&mut self.spots_by_spelling, words::spelling(words), &spot);
                note_spot(&mut self.spots_by_sound, words::sound(words), &spot);
                parts(words, LONGEST_PART)
                    .for_each(|part| note_spot(&mut self.spots_by_part, words::sound(part), &spot));
            }
        }
        // With two floors, 二楼 is upstairs.
        for (known, other) in [("upstairs", "floor2"), ("floor2", "upstairs")] {
            if let Some(spot) = self.rooms.get(known).filter(|_| home.floors.len() == 2).cloned() {
                self.rooms.entry(other.into()).or_insert(spot);
            }
        }
    }

    fn add(&mut self, entity: &Entity, area: Option<usize>, vocabulary: &Vocabulary) {
        let (id, domain) = (self.things.len(), domain_of(&entity.entity_id));
        let names = self.words_in(&entity.name, &entity.aliases);
        let (mut head, mut mentions, mut own_mentions) = (0, 0, 0);
        let (mut quantity, mut is_outside) = (None, false);
        // So that a command which Steward writes for later can tell two of one name apart.
        note(&mut self.by_spelling, words::spelling(&words_of(&entity.entity_id)), id);
        for words in &names {
            note(&mut self.by_spelling, words::spelling(words), id);
            note(&mut self.by_sound, words::sound(words), id);
            // 阳台灯 is no 台灯.
            let is_room =
                |end: &usize| words[0].is_han() && vocabulary.value(Class::Room, &words[..*end]).is_some();
            let straddling = (2..words.len()).find(is_room).map(|end| &words[end - 1..=end]);
            // Nor is 岛台灯, and 落地灯 is no 地灯.
            let is_torn = |run: &&[Word]| {
                run[0].is_han()
                    && vocabulary.gloss(&run[..2]).is_some()
                    && vocabulary.value(Class::Kind, &run[2..]).is_some()
            };
            let torn = words.windows(3).find(is_torn).map(|run| &run[1..]);
            for part in parts(words, LONGEST_PART) {
                if straddling.is_some_and(|it| part.starts_with(it)) || torn == Some(part) {
                    continue;
                }
                note(&mut self.by_part, part_key(part, words::sound(part)), id);
                if let Some(gloss) = vocabulary.gloss(part) {
                    note(&mut self.by_gloss, gloss.clone(), id);
                    (part.len() == words.len()).then(|| note(&mut self.by_whole_gloss, gloss.clone(), id));
                }
                for meaning in vocabulary.spelled(part) {
                    let is_feeding = meaning.get(Class::Verb).is_some_and(|verb| verb == "feed");
                    let kind =
                        meaning.get(Class::Kind).map(String::as_str).or(is_feeding.then_some("feeder"));
                    let kind = kind.map_or(0, |kind| vocabulary.kind(kind));
                    mentions |= kind;
                    // That a button is the cat's does not make it a feeder.
                    own_mentions |= if meaning.flags.has(Flag::Loose) { 0 } else { kind };
                    is_outside |= meaning.get(Class::Scope).is_some_and(|scope| scope == "outside");
                    quantity = meaning.get(Class::Prop).filter(|_| meaning.values.len() == 1).or(quantity);
                }
            }
            // A router's or a camera's LED comes as a switch.
            let is_led = RELAYS.contains(&domain)
                && vocabulary.gloss(&words[words.len() - 1..]).is_some_and(|it| it == "led");
            head |= if is_led { vocabulary.kind("indicator") } else { head_of(words, vocabulary) };
            self.note_other_forms(words, domain);
        }

        if head == 0 {
            head = head_before_hardware(&entity.name, vocabulary).unwrap_or(0);
        }

        let attributes: Map<String, Value> =
            serde_json::from_str(&entity.attributes_json).unwrap_or_default();
        self.add_attributes(&attributes);
        let text = |key| attributes.get(key).and_then(Value::as_str);
        let in_degrees = text("unit_of_measurement").is_some_and(|unit| ["°C", "°F"].contains(&unit));
        let quantity = quantity
            .map(String::as_str)
            .or(in_degrees.then_some("temperature"))
            .filter(|_| domain == "sensor");
        let class = text("device_class").or(quantity).unwrap_or_default().to_owned();
        let mut kinds = 0;
        for (position, (name, members)) in vocabulary.kinds.iter().enumerate() {
            let kind = 1 << position;
            // A feeder's or a list's name seldom ends in what it is.
            let is_named =
                if ["feeder", "shopping"].contains(&name.as_str()) { own_mentions } else { head } & kind != 0;
            let is_member = |member: &String| {
                let mut parts = member.split('/');
                parts.next() == Some(domain)
                    && (is_named || !member.contains('/') || parts.any(|it| it == class))
            };
            if members.iter().any(is_member) || (head & kind != 0 && RELAYS.contains(&domain)) {
                kinds |= kind;
            }
        }
        if head & vocabulary.kind("indicator") != 0 {
            kinds &= !(vocabulary.kind("light") | vocabulary.kind("everything"));
        } else if kinds & (vocabulary.kind("light") | vocabulary.kind("fan") | vocabulary.kind("tv")) != 0 {
            kinds |= vocabulary.kind("everything");
        }
        let names = Vec::from_iter(names.iter().map(|words| words::spelling(words)));
        let first_namesake =
            names.first().map_or(id, |name| *self.first_by_name.entry(name.clone()).or_insert(id));
        self.things.push(Thing {
            entity_id: entity.entity_id.clone(),
            area,
            kinds,
            head,
            mentions,
            class,
            is_outside,
            names,
            first_namesake,
        });
    }

    fn note_other_forms(&mut self, name: &[Word], domain: &str) {
        if name.len() > 1 && !name.iter().any(Word::is_han) {
            self.names_by_skeleton.entry(skeleton(&words::spelling(name))).or_insert_with(|| name.into());
        } else if name.len() > 1 && name.iter().all(Word::is_han) && ["script", "button"].contains(&domain) {
            let mut halves = vec![name.split_at(1)];
            if name.len() > 3 {
                let (object, verb) = name.split_at(name.len() - 2);
                halves.extend([name.split_at(2), (verb, object)]);
            }
            for (verb, object) in halves {
                self.errands_by_object.insert(words::spelling(object), (verb.into(), name.into()));
            }
        }
    }

    fn add_attributes(&mut self, attributes: &Map<String, Value>) {
        let lists = CHOICE_LISTS.iter().filter_map(|(list, ..)| attributes.get(*list)?.as_array());
        let choices = lists.flat_map(|list| list.iter().take(MAX_CHOICES)).filter_map(Value::as_str);
        for choice in choices.filter(|it| !["on", "off"].contains(it)).map(words_of) {
            if self.choices.insert(words::sound(&choice)) {
                self.note_spellings(&choice);
            }
        }
        for (key, _) in attributes.iter().filter(|(_, value)| value.is_number() || value.is_string()) {
            self.attributes.entry(words::sound(&words_of(key))).or_insert_with(|| key.clone());
        }
    }

    pub fn id_of(&self, entity_id: &str) -> Option<ThingId> {
        self.things.binary_search_by(|thing| thing.entity_id.as_str().cmp(entity_id)).ok()
    }

    /// Those with this whole name, and whether it is spelled so.
    pub fn called(&self, words: &[Word], sound: &str) -> Option<(&[ThingId], bool)> {
        let spelled = self.by_spelling.get(&words::spelling(words));
        spelled.or_else(|| self.by_sound.get(sound)).map(|ids| (&ids[..], spelled.is_some()))
    }

    pub fn spelled(&self, spelling: &str) -> &[ThingId] {
        self.by_spelling.get(spelling).map_or(&[], Vec::as_slice)
    }

    pub fn holding(&self, words: &[Word], sound: &str) -> Option<&[ThingId]> {
        self.by_part.get(&part_key(words, sound.into())).map(Vec::as_slice)
    }

    pub fn called_by_gloss(&self, gloss: &str) -> Option<&[ThingId]> {
        self.by_whole_gloss.get(gloss).map(Vec::as_slice)
    }

    /// Those with a word of that meaning in a name.
    pub fn glossed(&self, gloss: &str) -> &[ThingId] {
        self.by_gloss.get(gloss).map_or(&[], Vec::as_slice)
    }

    /// For `pet/cat`, those of each other meaning that begins with `pet/`.
    pub fn rivals_of(&self, gloss: &str) -> impl Iterator<Item = &[ThingId]> {
        let family = |gloss: &'_ str| gloss.split_once('/').map(|(family, _)| family.to_owned());
        let own = family(gloss);
        let rivals = self
            .by_gloss
            .iter()
            .filter(move |(other, _)| own.is_some() && *other != gloss && family(other) == own);
        rivals.map(|(_, things)| &things[..])
    }

    pub fn spot(&self, words: &[Word], sound: &str) -> Option<(&Spot, bool)> {
        let spelled = self.spots_by_spelling.get(&words::spelling(words));
        spelled.or_else(|| self.spots_by_sound.get(sound)).map(|spot| (spot, spelled.is_some()))
    }

    pub fn spot_holding(&self, sound: &str) -> Option<&Spot> {
        self.spots_by_part.get(sound)
    }

    /// The home's room of that sort, or else a place that holds nothing.
    pub fn room(&self, sort: &str) -> &Spot {
        self.rooms.get(sort).unwrap_or(&self.nowhere)
    }

    pub fn choice(&self, sound: &str) -> Option<&String> {
        self.choices.get(sound)
    }

    pub fn attribute(&self, sound: &str) -> Option<&String> {
        self.attributes.get(sound)
    }
}

/// The kind that a name ends in, before any number, model or "switch": "Porch Light Switch 2" is a light.
fn head_of(mut words: &[Word], vocabulary: &Vocabulary) -> Kinds {
    while let [rest @ .., last] = words {
        let mut endings =
            (words.len().saturating_sub(LONGEST_PHRASE)..words.len()).map(|start| (start, &words[start..]));
        // The Lite of a model's name is no light.
        let kind_of =
            |ending| vocabulary.value(Class::Kind, ending).filter(|_| !vocabulary.is(Flag::Loose, ending));
        match endings.find_map(|(start, ending)| Some((start, kind_of(ending)?))) {
            Some((start, kind)) if kind == "switch" || kind == "sensor" => words = &words[..start],
            Some((_, kind)) => return vocabulary.kind(kind),
            None if last.text.len() == 1 || is_model(last) => words = rest,
            None => break,
        }
    }
    0
}

/// A Chinese name may go on, after a space, with the hardware: 落地灯 公牛 GN-Y2011, 筒灯 Aqara D1 左键.
fn head_before_hardware(name: &str, vocabulary: &Vocabulary) -> Option<Kinds> {
    let (own, hardware) = name.split_once(' ').filter(|(own, _)| own.ends_with(is_han))?;
    let hardware = words_of(hardware);
    let is_switch =
        |start| vocabulary.value(Class::Kind, &hardware[start..]).is_some_and(|it| it == "switch");
    (hardware.last().is_some_and(is_model)
        || (hardware.iter().any(is_model) && (0..hardware.len()).any(is_switch)))
    .then(|| head_of(&words_of(own), vocabulary))
}

fn is_model(word: &Word) -> bool {
    word.text.contains(|letter: char| letter.is_ascii_digit())
}
