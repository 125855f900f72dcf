//! The language files, loaded: Steward's own, and then the owner's.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    path::PathBuf,
};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};
use steward_kit::text;
use steward_proto::v1::Language;

use super::{
    intent::Intent,
    parsing::Vocabulary,
    phrasebook::Phrasebook,
    template::{Slot, Template},
    words::{self, Word, words_of},
};

const ENGLISH: &str = "en.yaml";
const MANDARIN: &str = "zh.yaml";
const FILES: [(&str, &str); 5] = [
    ("kinds.yaml", include_str!("../../languages/kinds.yaml")),
    ("words-en.yaml", include_str!("../../languages/words-en.yaml")),
    ("words-zh.yaml", include_str!("../../languages/words-zh.yaml")),
    (ENGLISH, include_str!("../../languages/en.yaml")),
    (MANDARIN, include_str!("../../languages/zh.yaml")),
];
const MAX_FILE_MIB: u64 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    kinds: BTreeMap<String, Vec<String>>,
    words: BTreeMap<String, String>,
    before: Option<String>,
    after: Option<String>,
    rules: HashMap<String, String>,
    intents: Vec<Entry>,
    lists: HashMap<Slot, BTreeMap<String, Vec<String>>>,
    /// A [`Phrasebook`]. What it lacks is said in English.
    says: Map<String, Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    #[serde(default)]
    pub does: Intent,
    sentences: Vec<String>,
    /// Another sentence, which is understood in their place.
    pub means: Option<String>,
    pub says: Option<String>,
    /// A tool, and its arguments.
    pub calls: Option<String>,
    #[serde(default)]
    pub with: Map<String, Value>,
}

pub struct Pattern {
    pub entry: Entry,
    pub template: Template,
}

/// All languages at once, since a sentence in one may name a device in another.
#[derive(Default)]
pub struct Grammar {
    pub patterns: Vec<Pattern>,
    pub vocabulary: Vocabulary,
    /// From a list and the sound of a phrase to the value that it stands for.
    lists: HashMap<(Slot, String), String>,
    /// By their spelling, since a harmless word may sound like one of them.
    reserved: HashMap<String, HashSet<String>>,
    /// By their files' names, English first. With each, the words that its language has.
    books: Vec<(String, Phrasebook, HashSet<String>)>,
}

impl Grammar {
    pub fn load(own: &[PathBuf]) -> Result<Self> {
        let mut loader = Loader::default();
        FILES.iter().try_for_each(|(name, yaml)| loader.add(name, yaml).context(*name))?;
        for path in own {
            let (name, yaml) = (path.display().to_string(), text::read_file(path, MAX_FILE_MIB)?);
            loader.add(&name, &yaml).with_context(|| format!("correct {name}"))?;
        }
        Ok(loader.grammar)
    }

    /// What `words` stand for in the list of `slot`.
    pub fn value(&self, slot: Slot, words: &[Word]) -> Option<&str> {
        self.lists.get(&(slot, words::sound(words))).map(String::as_str)
    }

    /// Whether `words` are a phrase in that group of the list `reserved`.
    pub fn is_reserved(&self, group: &str, words: &[Word]) -> bool {
        self.reserved.get(group).is_some_and(|phrases| phrases.contains(&words::spelling(words)))
    }

    pub fn phrasebook(&self, language: Language, own: &str) -> &Phrasebook {
        let usual = usize::from(language == Language::Mandarin);
        &self.books.iter().find(|(name, ..)| name == own).unwrap_or(&self.books[usual]).1
    }

    /// The owner's language file that has more of the sentence's words than English and Mandarin do, or nothing.
    pub fn phrasebook_for(&self, sentence: &str) -> &str {
        let words = if self.books.len() > 2 { words_of(sentence) } else { Vec::new() };
        let count = |known: &HashSet<String>| words.iter().filter(|word| known.contains(&word.text)).count();
        let best = self.books.iter().enumerate().rev().max_by_key(|(_, (.., known))| count(known));
        best.filter(|(position, _)| *position >= 2).map_or("", |(_, (name, ..))| name)
    }
}

#[derive(Default)]
struct Loader {
    grammar: Grammar,
    english: Map<String, Value>,
    /// The polite words of every file so far, which an owner's sentence may have around it.
    manners: [Vec<String>; 2],
    /// The words of Steward's files, and of the owner's since the last that had a phrasebook.
    seen: HashMap<bool, HashSet<String>>,
}

impl Loader {
    fn add(&mut self, name: &str, yaml: &str) -> Result<()> {
        let file: Option<File> = serde_saphyr::from_str(yaml).map_err(|error| {
            let line = error.location().map(|it| format!("line {}: ", it.line())).unwrap_or_default();
            anyhow!("{line}{}", text::one_line(&error.without_snippet().to_string()))
        })?;
        let File { kinds, words, before, after, rules, intents, mut lists, says } = file.unwrap_or_default();
        let grammar = &mut self.grammar;
        grammar.vocabulary.add_kinds(kinds)?;
        grammar.vocabulary.add_words(&words)?;
        let sources = words.values().chain(intents.iter().flat_map(|entry| &entry.sentences));
        let is_stewards = FILES.iter().any(|(known, _)| *known == name);
        let seen = self.seen.entry(is_stewards).or_default();
        seen.extend(sources.flat_map(|source| words_of(source)).map(|word| word.text));

        for (group, phrases) in lists.remove(&Slot::Reserved).unwrap_or_default() {
            let spellings = phrases.iter().map(|phrase| words::spelling(&words_of(phrase)));
            grammar.reserved.entry(group).or_default().extend(spellings);
        }
        for (slot, (value, phrases)) in
            lists.into_iter().flat_map(|(slot, list)| list.into_iter().map(move |it| (slot, it)))
        {
            grammar.lists.extend(
                phrases.iter().map(|phrase| ((slot, words::sound(&words_of(phrase))), value.clone())),
            );
        }
        let [before, after] = [(0, before), (1, after)].map(|(side, own)| {
            self.manners[side].extend(own.clone());
            own.unwrap_or_else(|| format!("[{}]", self.manners[side].join("|")))
        });
        for entry in intents {
            let deeds = [&entry.means, &entry.says, &entry.calls].into_iter().flatten().count();
            let needs_deed = matches!(entry.does, Intent::Own | Intent::Respond);
            ensure!(
                deeds == usize::from(needs_deed),
                "{:?} needs one of `does`, `means`, `says` and `calls`",
                entry.sentences
            );
            let template =
                Template::parse(&format!("{before} ({}) {after}", entry.sentences.join("|")), &rules)?;
            grammar.patterns.push(Pattern { entry, template });
        }
        if !says.is_empty() {
            if name == ENGLISH {
                self.english.clone_from(&says);
            }
            let mut book = self.english.clone();
            for (key, value) in says {
                match (book.get_mut(&key), value) {
                    (Some(Value::Object(known)), Value::Object(own)) if !is_stewards => known.extend(own),
                    (_, value) => drop(book.insert(key, value)),
                }
            }
            let seen = if is_stewards { seen.clone() } else { std::mem::take(seen) };
            grammar.books.push((
                name.into(),
                serde_json::from_value(book.into()).context("in `says`")?,
                seen,
            ));
        }
        Ok(())
    }
}
