//! What a sentence model misses: opposites, negation, numbers, and whether a sentence asks or orders.

use steward_kit::text::is_han;

use crate::{
    lexicon::{Asks, Choice, Cue, END, Kind, LEXICON, START},
    numbers,
    words::{words_of, written},
};

const UNDOING_PREFIXES: [&str; 4] = ["un", "dis", "de", "non"];

/// A word that carries meaning, or a stretch of Chinese characters that do.
#[derive(Debug)]
pub struct Term {
    pub text: String,
    pub choice: Option<Choice>,
}

#[derive(Debug, Default)]
pub struct Reading {
    /// The sentence without its courtesies.
    pub gist: String,
    pub terms: Vec<Term>,
    /// By group, and within one in the order that they were said.
    choices: Vec<Choice>,
    numbers: Vec<String>,
    asks: Vec<Asks>,
    tells: bool,
    acts: bool,
}

impl Reading {
    pub fn of(sentence: &str) -> Self {
        let words = without_manners(words_of(sentence));
        let mut reading = Self { gist: written(&words), ..Self::default() };
        let mut words = Vec::from_iter(words.iter().map(|word| word.replace('\'', "")));
        words.insert(0, START.into());
        words.push(END.into());
        let (mut rest, mut in_stretch) = (&words[..], false);
        while let [word, ..] = rest {
            let continues = std::mem::take(&mut in_stretch);
            let length = if let Some((length, cues)) = LEXICON.meanings.leading(rest) {
                reading.take(&rest[..length], cues);
                length
            } else if let Some((digits, length)) = numbers::leading(rest) {
                reading.numbers.extend(digits.split('.').map(str::to_owned));
                length
            } else {
                in_stretch = word.starts_with(is_han);
                match reading.terms.last_mut() {
                    Some(term) if continues && in_stretch => term.text.push_str(word),
                    _ if word == START || word == END => {}
                    _ => reading.terms.push(Term { text: word.clone(), choice: None }),
                }
                1
            };
            rest = &rest[length..];
        }
        reading.tidy();
        reading
    }

    fn take(&mut self, phrase: &[String], cues: &[Cue]) {
        let text = written(phrase).replace(START, "").replace(END, "");
        let mut term = |choice| self.terms.push(Term { text: text.trim().into(), choice });
        for cue in cues {
            match *cue {
                Cue::Courtesy | Cue::Request | Cue::Small => {}
                Cue::Ordinary => term(None),
                Cue::Action => {
                    self.acts = true;
                    term(None);
                }
                Cue::Tells => self.tells = true,
                Cue::Asks(asks) => self.asks.push(asks),
                Cue::Choice(choice) => {
                    self.choices.push(choice);
                    term(Some(choice));
                }
            }
        }
    }

    fn tidy(&mut self) {
        // To stop a fan is to turn it off, but to stop a curtain is not to close it.
        if !self.choices.iter().any(|choice| choice.group == "opening") {
            let terms = self.terms.iter_mut().filter_map(|term| term.choice.as_mut());
            let stops = self.choices.iter_mut().chain(terms).filter(|choice| choice.name == "stop");
            stops.for_each(|choice| choice.name = "off");
        }
        self.choices.sort_by_key(|choice| (choice.kind, choice.group));
        self.choices.dedup();
        // "Do you know who …" and 你知道……吗 ask what their question word asks.
        if self.asks.iter().any(|asks| *asks != Asks::Whether) {
            self.asks.retain(|asks| *asks != Asks::Whether);
        }
    }

    pub fn is_mandarin(&self) -> bool {
        self.gist.contains(is_han)
    }

    /// Whether it turns something one way or the other.
    pub fn switches(&self) -> bool {
        self.is_bare() && self.chosen(Kind::Opposite).next().is_some()
    }

    pub fn has(&self, choice: Choice) -> bool {
        self.choices.contains(&choice)
    }

    /// False if the two cannot mean the same, however alike they look.
    pub fn may_mean(&self, other: &Self) -> bool {
        let same = |kind| self.chosen(kind).eq(other.chosen(kind));
        let switch_alike = !(self.switches() || other.switches()) || self.choices == other.choices;
        self.numbers == other.numbers
            && same(Kind::Mark)
            && switch_alike
            && !self.contradicts(other)
            && [(self, other), (other, self)]
                .iter()
                .all(|(one, other)| one.suits(other) && !one.undoes(other))
    }

    fn is_bare(&self) -> bool {
        self.asks.is_empty() && !self.tells
    }

    fn chosen(&self, kind: Kind) -> impl Iterator<Item = &Choice> {
        self.choices.iter().filter(move |choice| choice.kind == kind)
    }

    /// Whether both choose from one group, and choose differently.
    fn contradicts(&self, other: &Self) -> bool {
        self.choices.iter().any(|Choice { group, .. }| {
            let [ours, theirs] =
                [self, other].map(|reading| reading.choices.iter().filter(|choice| choice.group == *group));
            theirs.clone().next().is_some() && ours.ne(theirs)
        })
    }

    /// Whether `other` is the same sort of sentence. "The time, please" asks what the time is, but
    /// nothing that asks or tells stands for an order.
    fn suits(&self, other: &Self) -> bool {
        let pointed = |reading: &Self| reading.asks.iter().copied().filter(|asks| *asks != Asks::What).min();
        match (pointed(self), pointed(other)) {
            _ if self.switches() || self.is_bare() && self.acts => other.is_bare(),
            (Some(ours), Some(theirs)) => ours == theirs,
            (Some(Asks::Why), None) => false,
            (Some(ours), None) => ours == Asks::When || !other.asks.is_empty(),
            (None, _) => true,
        }
    }

    /// As "unpair" does "pair".
    fn undoes(&self, other: &Self) -> bool {
        let says = |reading: &Self, word: &str| reading.terms.iter().any(|term| term.text == word);
        self.terms.iter().filter(|term| !says(other, &term.text)).any(|term| {
            let mut stems = UNDOING_PREFIXES.iter().filter_map(|prefix| term.text.strip_prefix(prefix));
            stems.any(|stem| says(other, stem))
        })
    }
}

/// Also rewrites the question 开没开 as 开吗.
fn without_manners(words: Vec<String>) -> Vec<String> {
    let mut marked = vec![START.to_owned()];
    marked.extend(words.iter().map(|word| word.replace('\'', "")));
    marked.push(END.into());
    let (mut kept, mut at) = (Vec::<String>::new(), 0);
    let (mut is_request, mut is_question) = (false, false);
    while at < words.len() {
        // A word counts as the first as long as only courtesies came before it.
        marked[at] = START.into();
        let opening = LEXICON.manners.leading(&marked[at..]).filter(|_| kept.is_empty());
        let manner = opening.map(|(length, cues)| (length - 1, cues));
        at += match (manner.or_else(|| LEXICON.manners.leading(&marked[at + 1..])), &words[at..]) {
            (Some((length, cues)), _) => {
                is_request |= cues.contains(&Cue::Request);
                length
            }
            (None, [not, again, ..])
                if ["不", "没"].contains(&not.as_str()) && kept.last() == Some(again) =>
            {
                is_question = true;
                2
            }
            _ => {
                kept.push(words[at].clone());
                1
            }
        };
    }
    // After "can you", 吗 is only polite, unless the sentence is about how things are.
    let has_any = |marks: &[&str]| kept.iter().any(|word| marks.contains(&word.as_str()));
    if is_request && !(has_any(&["着", "是", "在"]) || has_any(&["看", "查"]) && has_any(&["了"])) {
        kept.pop_if(|last| last == "吗");
    }
    kept.extend(is_question.then(|| "吗".to_owned()));
    if kept.is_empty() { words } else { kept }
}

#[cfg(test)]
mod tests;
