//! What words mean for the home: each phrase stands for one or more sets of tags.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::commands::words::{self, Word, words_of};

/// In words, of which each Chinese character is one.
pub const LONGEST_PHRASE: usize = 9;

/// The runs of words that could be phrases, the longest first.
pub fn runs(words: &[Word]) -> impl Iterator<Item = &[Word]> {
    (1..=words.len().min(LONGEST_PHRASE)).rev().flat_map(|length| words.windows(length))
}

/// A tag that has a value.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Class {
    Verb,
    Prop,
    Dir,
    Size,
    Unit,
    Level,
    Colour,
    White,
    Mode,
    Ask,
    Refer,
    Pick,
    /// The kind that is meant if none is named.
    Implies,
    Number,
    Kind,
    Room,
    Scope,
    /// What a word in a device's name means, in any language.
    Name,
}

/// A tag that has none. docs/sentences.md gives their meanings.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Flag {
    Filler,
    Wholly,
    Please,
    Order,
    Want,
    Doing,
    Sends,
    Det,
    Prep,
    To,
    At,
    By,
    Link,
    Done,
    Not,
    And,
    Contrast,
    First,
    About,
    Too,
    Fix,
    Instead,
    Except,
    Keep,
    Besides,
    All,
    Any,
    One,
    Plural,
    Mass,
    Broad,
    Felt,
    Wish,
    Indoors,
    Dated,
    Query,
    Foreign,
    Single,
    Plain,
    Excess,
    Forth,
    Adverb,
    Exact,
    /// Owners' files may have it. It changes nothing.
    Within,
    Valued,
    Two,
    Nor,
    Loose,
    Spent,
    Hails,
    /// In no file: its `all` was said, and does not come from a word such as 家里.
    #[serde(skip)]
    Every,
    /// In no file: the clause has its verb from another.
    #[serde(skip)]
    Borrowed,
    /// In no file: neither a word nor a pause parts the clause from the one before.
    #[serde(skip)]
    RunOn,
    /// In no file: it runs on, and begins with a noun.
    #[serde(skip)]
    Abutting,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flags(u64);

impl Flags {
    pub fn of(flags: &[Flag]) -> Self {
        Self(flags.iter().fold(0, |bits, flag| bits | 1 << *flag as u32))
    }

    pub fn has(self, flag: Flag) -> bool {
        self.0 & 1 << flag as u32 != 0
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, flag: Flag) -> Self {
        Self(self.0 & !Self::of(&[flag]).0)
    }

    pub fn only(self, flags: &[Flag]) -> Self {
        Self(self.0 & Self::of(flags).0)
    }

    pub fn has_any(self, flags: &[Flag]) -> bool {
        self.only(flags).0 != 0
    }
}

#[derive(Clone, Debug, Default)]
pub struct Meaning {
    pub flags: Flags,
    pub values: Vec<(Class, String)>,
}

impl Meaning {
    /// From `verb=on order`.
    fn parse(tags: &str) -> Result<Self> {
        let mut meaning = Self::default();
        for tag in tags.split_whitespace() {
            match tag.split_once('=') {
                Some((class, value)) => {
                    meaning.values.push((serde_json::from_value(class.into())?, value.into()))
                }
                None => meaning.flags = meaning.flags.with(Flags::of(&[serde_json::from_value(tag.into())?])),
            }
        }
        Ok(meaning)
    }

    pub fn get(&self, class: Class) -> Option<&String> {
        self.values.iter().find(|(known, _)| *known == class).map(|(_, value)| value)
    }
}

/// A set of kinds, by their positions in the vocabulary.
pub type Kinds = u128;

#[derive(Default)]
pub struct Vocabulary {
    by_spelling: HashMap<String, Vec<Meaning>>,
    by_sound: HashMap<String, Vec<Meaning>>,
    glosses: HashMap<String, String>,
    /// Each with its domains, and for each of those its device classes.
    pub kinds: Vec<(String, Vec<String>)>,
    /// The English words for kinds and rooms, which a misheard word may be.
    pub nouns: Vec<String>,
}

impl Vocabulary {
    pub fn add_kinds(&mut self, kinds: BTreeMap<String, Vec<String>>) -> Result<()> {
        self.kinds.extend(kinds);
        ensure!(self.kinds.len() <= Kinds::BITS as usize, "there are more than {} kinds", Kinds::BITS);
        Ok(())
    }

    pub fn add_words(&mut self, table: &BTreeMap<String, String>) -> Result<()> {
        for (tags, phrases) in table {
            let meaning = Meaning::parse(tags).with_context(|| format!("the tags `{tags}`"))?;
            let kind = meaning.get(Class::Kind).or(meaning.get(Class::Implies));
            ensure!(kind.is_none_or(|kind| self.kind(kind) != 0), "`{tags}` names a kind that `kinds` lacks");
            // "Truck" is no misheard "track": those words name no device.
            let is_noun = kind.or(meaning.get(Class::Room)).is_some_and(|it| it != "media");
            for words in phrases.split([',', '，', '、']).map(words_of).filter(|words| !words.is_empty()) {
                ensure!(
                    words.len() <= LONGEST_PHRASE,
                    "a phrase for `{tags}` has over {LONGEST_PHRASE} words"
                );
                if let Some(gloss) = meaning.get(Class::Name) {
                    self.glosses.insert(gloss_key(&words), gloss.clone());
                    continue;
                }
                self.by_spelling.entry(words::written(&words)).or_default().push(meaning.clone());
                if words.len() > 1 && words.iter().all(Word::is_han) {
                    self.by_sound.entry(words::sound(&words)).or_default().push(meaning.clone());
                } else if is_noun && meaning.values.len() == 1 {
                    self.nouns.extend(words.into_iter().map(|word| word.text));
                }
            }
        }
        Ok(())
    }

    pub fn spelled(&self, words: &[Word]) -> &[Meaning] {
        self.by_spelling.get(&words::written(words)).map_or(&[], Vec::as_slice)
    }

    /// `sound` is that of Chinese characters.
    pub fn sounding(&self, sound: &str) -> &[Meaning] {
        self.by_sound.get(sound).map_or(&[], Vec::as_slice)
    }

    /// The same for "ceiling" and 吸顶, and for "washer" and "washing machine".
    pub fn gloss(&self, words: &[Word]) -> Option<&String> {
        self.glosses.get(&gloss_key(words))
    }

    /// Whether one of the phrase's meanings has the tag.
    pub fn is(&self, flag: Flag, words: &[Word]) -> bool {
        self.spelled(words).iter().any(|meaning| meaning.flags.has(flag))
    }

    /// Whether any phrase within `words` has one of the tags.
    pub fn holds(&self, flags: &[Flag], words: &[Word]) -> bool {
        runs(words).any(|phrase| self.spelled(phrase).iter().any(|meaning| meaning.flags.has_any(flags)))
    }

    /// The value of that class for which `words` stand, if they stand for nothing more.
    pub fn value(&self, class: Class, words: &[Word]) -> Option<&String> {
        let plain = |meaning: &&Meaning| meaning.values.len() == 1 || class == Class::Mode;
        self.spelled(words).iter().filter(plain).find_map(|meaning| meaning.get(class))
    }

    pub fn kind(&self, name: &str) -> Kinds {
        self.kinds.iter().rposition(|(known, _)| known == name).map_or(0, |position| 1 << position)
    }
}

/// One character sounds like too many others.
fn gloss_key(words: &[Word]) -> String {
    match words {
        [only] if only.is_han() => only.text.clone(),
        _ => words::sound(words),
    }
}
