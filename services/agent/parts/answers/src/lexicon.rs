//! The word lists of `words.yaml`.

use std::{
    collections::{BTreeMap, HashMap},
    sync::LazyLock,
};

use serde::Deserialize;

use crate::words::{spelling, words_of};

pub const START: &str = "^";
pub const END: &str = "$";

pub static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    Lexicon::of(serde_saphyr::from_str(include_str!("../words.yaml")).expect("every test reads this file"))
});

#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd)]
#[serde(rename_all = "snake_case")]
pub enum Asks {
    What,
    When,
    Who,
    Where,
    How,
    Why,
    Whether,
}

#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Kind {
    Opposite,
    Mark,
    Thing,
}

/// One of the choices in a group, such as `off` in `power`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    pub kind: Kind,
    pub group: &'static str,
    pub name: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cue {
    Courtesy,
    Request,
    Small,
    Ordinary,
    Action,
    Tells,
    Asks(Asks),
    Choice(Choice),
}

type Groups = BTreeMap<String, BTreeMap<String, String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Lists {
    courtesies: String,
    requests: String,
    small: String,
    ordinary: String,
    actions: String,
    tells: String,
    asks: BTreeMap<Asks, String>,
    opposites: Groups,
    marks: Groups,
    things: Groups,
}

pub struct Lexicon {
    pub manners: Phrases,
    pub meanings: Phrases,
}

#[derive(Default)]
pub struct Phrases {
    cues: HashMap<Vec<String>, Vec<Cue>>,
    longest: usize,
}

impl Lexicon {
    fn of(lists: Lists) -> Self {
        let (mut manners, mut meanings) = (Phrases::default(), Phrases::default());
        manners.add(&lists.courtesies, Cue::Courtesy);
        manners.add(&lists.requests, Cue::Request);
        meanings.add(&lists.small, Cue::Small);
        meanings.add(&lists.ordinary, Cue::Ordinary);
        meanings.add(&lists.actions, Cue::Action);
        meanings.add(&lists.tells, Cue::Tells);
        lists.asks.iter().for_each(|(asks, list)| meanings.add(list, Cue::Asks(*asks)));
        for (kind, groups) in
            [(Kind::Opposite, lists.opposites), (Kind::Mark, lists.marks), (Kind::Thing, lists.things)]
        {
            for (group, choices) in groups {
                let group = &*group.leak();
                for (name, list) in choices {
                    meanings.add(&list, Cue::Choice(Choice { kind, group, name: name.leak() }));
                }
            }
        }
        Self { manners, meanings }
    }
}

impl Phrases {
    fn add(&mut self, list: &str, cue: Cue) {
        for phrase in list.split(',').map(str::trim) {
            let mut words = Vec::from_iter(phrase.starts_with(START).then(|| START.to_owned()));
            words.extend(words_of(phrase).into_iter().map(|word| spelling(&[word])));
            words.extend(phrase.ends_with(END).then(|| END.to_owned()));
            self.longest = self.longest.max(words.len());
            self.cues.entry(words).or_default().push(cue);
        }
    }

    /// The length and the cues of the longest phrase that `words` start with.
    pub fn leading(&self, words: &[String]) -> Option<(usize, &[Cue])> {
        let mut lengths = (1..=self.longest.min(words.len())).rev();
        lengths.find_map(|length| Some((length, self.cues.get(&words[..length])?.as_slice())))
    }
}
