//! The words of the claims files, and what each means.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::patterns::{self, Rules};
use crate::commands::words::{self, words_of};

const FILES: [(&str, &str); 2] = [
    ("claims-en.yaml", include_str!("../../../languages/claims-en.yaml")),
    ("claims-zh.yaml", include_str!("../../../languages/claims-zh.yaml")),
];

/// From a name to its phrases, which commas separate.
type Lists = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct File {
    classes: Lists,
    #[serde(default)]
    endings: Lists,
    verbs: Lists,
    states: Lists,
    things: Lists,
    rooms: Lists,
    colours: Lists,
    seconds: BTreeMap<u32, String>,
    pub rules: Rules,
    meanings: Option<Meanings>,
}

/// What acts and kinds have to do with services, states and tools.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Meanings {
    pub kinds: BTreeMap<String, Kind>,
    pub groups: HashMap<String, Vec<String>>,
    pub implies: HashMap<String, Vec<String>>,
    pub opposites: Vec<[String; 2]>,
    pub entity_states: HashMap<String, Vec<String>>,
    pub open_domains: Vec<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Kind {
    pub domains: Vec<String>,
    /// Kinds that share those domains.
    pub unless: Vec<String>,
    /// Set for what is no device, such as a timer: all that its tools can do.
    pub errand: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Entry {
    pub classes: BTreeSet<String>,
    /// Stands for these classes in a pattern. The next number does when the request has the word too.
    pub symbol: u32,
    pub acts: Vec<String>,
    pub kinds: Vec<String>,
    pub room: Option<String>,
    pub colour: Option<String>,
    pub seconds: Option<u32>,
}

#[derive(Default)]
pub struct Vocabulary {
    /// The beginning of a longer phrase has an entry with no classes.
    pub phrases: HashMap<String, Entry>,
    /// For the words that no list has, by ending.
    pub endings: Vec<(String, Entry)>,
    pub word: Entry,
    pub device: Entry,
    pub place: Entry,
    pub number: Entry,
    pub pause: Entry,
    pub stop: Entry,
    pub query: Entry,
    pub quote: Entry,
    pub symbols: BTreeMap<BTreeSet<String>, u32>,
    /// The phrases of each kind and room.
    pub synonyms: HashMap<String, Vec<String>>,
    pub meanings: Meanings,
}

pub fn files() -> Result<Vec<File>> {
    FILES.iter().map(|(name, yaml)| serde_saphyr::from_str(yaml).context(*name)).collect()
}

fn each(lists: &Lists) -> impl Iterator<Item = (&String, &str)> {
    lists.iter().flat_map(|(name, phrases)| phrases.split(',').map(move |phrase| (name, phrase.trim())))
}

impl Vocabulary {
    pub fn of(files: &[File]) -> Self {
        let mut all = Self::default();
        files.iter().for_each(|file| all.add_file(file));
        let mut entries: Vec<&mut Entry> = all.phrases.values_mut().collect();
        entries.extend(all.endings.iter_mut().map(|(_, entry)| entry));
        for (entry, classes) in [
            (&mut all.word, &["WORD"][..]),
            (&mut all.device, &["DEVICE"]),
            (&mut all.place, &["PLACE"]),
            (&mut all.number, &["NUMBER"]),
            (&mut all.pause, &["JOINT", "PAUSE"]),
            (&mut all.stop, &["BREAK", "STOP"]),
            (&mut all.query, &["BREAK", "STOP", "QUERY"]),
            (&mut all.quote, &["QUOTE"]),
        ] {
            entry.classes.extend(classes.iter().map(|class| class.to_string()));
            entries.push(entry);
        }
        for entry in entries {
            let next = 0x100 + 2 * all.symbols.len() as u32;
            entry.symbol = *all.symbols.entry(entry.classes.clone()).or_insert(next);
        }
        all
    }

    fn add_file(&mut self, file: &File) {
        for (class, phrase) in each(&file.classes) {
            self.add(phrase, class);
        }
        for literal in patterns::literals(&file.rules) {
            self.add(&literal, &literal);
        }
        for (act, forms) in each(&file.verbs) {
            let forms: Vec<&str> = forms.split('/').collect();
            for (index, form) in forms.iter().enumerate() {
                let class = match index {
                    0 => "VERB",
                    _ if index + 1 == forms.len() => "DOING",
                    _ => "PAST",
                };
                self.add(form, class).acts.push(act.clone());
            }
        }
        for (act, phrase) in each(&file.states) {
            self.add(phrase, "STATE").acts.push(act.clone());
        }
        for (kind, phrase) in each(&file.things) {
            self.add(phrase, "THING").kinds.push(kind.clone());
        }
        for (room, phrase) in each(&file.rooms) {
            self.add(phrase, "PLACE").room = Some(room.clone());
        }
        for (name, phrase) in each(&file.things).chain(each(&file.rooms)) {
            self.synonyms.entry(name.clone()).or_default().push(words::written(&words_of(phrase)));
        }
        for (colour, phrase) in each(&file.colours) {
            self.add(phrase, "COLOUR").colour = Some(colour.clone());
        }
        for (seconds, phrases) in &file.seconds {
            phrases.split(',').for_each(|phrase| self.add(phrase, "UNIT").seconds = Some(*seconds));
        }
        for (class, ending) in each(&file.endings) {
            let classes = BTreeSet::from(["WORD".to_owned(), class.clone()]);
            self.endings.push((ending.to_owned(), Entry { classes, ..Entry::default() }));
        }
        if let Some(meanings) = &file.meanings {
            self.meanings = meanings.clone();
        }
    }

    fn add(&mut self, phrase: &str, class: &str) -> &mut Entry {
        let mut key = String::new();
        for word in words_of(phrase) {
            key.extend([&word.text, " "]);
            self.phrases.entry(key.clone()).or_default();
        }
        let entry = self.phrases.entry(key).or_default();
        entry.classes.insert(class.to_owned());
        entry
    }

    /// What tools for this kind can do, if it is no device.
    pub fn errand(&self, kind: &str) -> Option<&[String]> {
        self.meanings.kinds.get(kind).map(|kind| &kind.errand[..]).filter(|acts| !acts.is_empty())
    }

    pub fn are_opposed(&self, these: &[impl AsRef<str>], those: &[impl AsRef<str>]) -> bool {
        let has = |a: &String, b: &String| super::overlap(these, &[a]) && super::overlap(those, &[b]);
        self.meanings.opposites.iter().any(|[a, b]| has(a, b) || has(b, a))
    }
}
