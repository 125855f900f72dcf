//! Sentence templates: words, `(one|other)`, `[optional]`, `<rule>` and `{slot}`.

use std::{collections::HashMap, ops::Range};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::words::{Word, words_of};

const MAX_DEPTH: usize = 16;
const LONGEST_SLOT: usize = 16;
const LONGEST_MESSAGE: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Slot {
    /// An entity's name or alias.
    Name,
    /// An area or a floor.
    Place,
    Number,
    /// Any words, taken as a name that the home does not have.
    Unknown,
    Duration,
    /// The duration that a timer was first set for.
    Length,
    /// A time of day.
    Clock,
    /// A timer's name.
    Label,
    /// A reminder's words.
    Message,
    /// A request for later, and its second part if the time stands in its middle.
    Command,
    Rest,
    /// What goes on a list, or is to be played.
    Item,
    /// Words that point at a device.
    Target,
    // The rest are the lists of the language files.
    Media,
    Day,
    Period,
    Repeat,
    Alarm,
    /// Fills no slot: words that limit what a label or a message can be.
    Reserved,
    /// Stands in no template: a word that matched only by its sound.
    #[serde(skip)]
    Misheard,
}

/// Which words filled which slot.
pub type Captures = Vec<(Slot, Range<usize>)>;

#[derive(Debug)]
pub enum Template {
    Word(Word),
    Slot(Slot),
    Sequence(Vec<Template>),
    Choice(Vec<Template>),
}

impl Template {
    pub fn parse(source: &str, rules: &HashMap<String, String>) -> Result<Self> {
        Self::parse_whole(source, rules, 0).with_context(|| format!("in {source:?}"))
    }

    fn parse_whole(mut source: &str, rules: &HashMap<String, String>, depth: usize) -> Result<Self> {
        let template = Self::parse_choice(&mut source, rules, depth)?;
        ensure!(source.is_empty(), "a bracket closes that was never opened");
        Ok(template)
    }

    /// Reads up to a closing bracket, or the end.
    fn parse_choice(source: &mut &str, rules: &HashMap<String, String>, depth: usize) -> Result<Self> {
        ensure!(depth < MAX_DEPTH, "rules and brackets are nested too deeply");
        let (mut choices, mut sequence) = (Vec::new(), Vec::new());
        loop {
            let (literal, rest) =
                source.split_at(source.find(['(', '[', '<', '{', '|', ')', ']']).unwrap_or(source.len()));
            sequence.extend(words_of(literal).into_iter().map(Self::Word));
            *source = rest;
            let Some(mark) = rest.chars().next().filter(|mark| !")]".contains(*mark)) else { break };
            *source = &rest[1..];
            match mark {
                '|' => choices.push(Self::Sequence(std::mem::take(&mut sequence))),
                '(' | '[' => {
                    let inner = Self::parse_choice(source, rules, depth + 1)?;
                    *source = source
                        .strip_prefix(if mark == '(' { ')' } else { ']' })
                        .context("a bracket is never closed")?;
                    sequence.push(if mark == '(' {
                        inner
                    } else {
                        Self::Choice(vec![inner, Self::Sequence(Vec::new())])
                    });
                }
                _ => {
                    let (name, rest) = source
                        .split_once(if mark == '<' { '>' } else { '}' })
                        .context("a bracket is never closed")?;
                    *source = rest;
                    sequence.push(match (mark, rules.get(name)) {
                        ('{', _) => Self::Slot(serde_json::from_value(name.into())?),
                        (_, Some(rule)) => Self::parse_whole(rule, rules, depth + 1)?,
                        (_, None) => bail!("there is no rule <{name}>"),
                    });
                }
            }
        }
        choices.push(Self::Sequence(sequence));
        Ok(Self::Choice(choices))
    }

    /// Every way in which the template covers all of `words`. `fits` says whether some words can fill a slot.
    pub fn matches(
        &self,
        words: &[Word],
        fits: &mut impl FnMut(Slot, Range<usize>) -> bool,
    ) -> Vec<Captures> {
        let ends = self.advance(vec![(0, Vec::new())], words, fits);
        ends.into_iter().filter(|(at, _)| *at == words.len()).map(|(_, captures)| captures).collect()
    }

    fn advance(
        &self,
        paths: Vec<(usize, Captures)>,
        words: &[Word],
        fits: &mut impl FnMut(Slot, Range<usize>) -> bool,
    ) -> Vec<(usize, Captures)> {
        if paths.is_empty() {
            return paths;
        }
        match self {
            Self::Word(word) => {
                // The 芽 of 豆芽 is no 呀.
                let may_be_items = |at: usize, captures: &Captures| {
                    at + 1 == words.len()
                        && captures.last().is_some_and(|(slot, span)| *slot == Slot::Item && span.end == at)
                };
                let matching = paths.into_iter().filter(|(at, captures)| {
                    let is_it = |said: &Word| {
                        said.text == word.text || (said.sounds_like(word) && !may_be_items(*at, captures))
                    };
                    words.get(*at).is_some_and(is_it)
                });
                let step = |(at, mut captures): (usize, Captures)| {
                    captures.extend((words[at].text != word.text).then_some((Slot::Misheard, at..at + 1)));
                    (at + 1, captures)
                };
                matching.map(step).collect()
            }
            Self::Slot(slot) => {
                let longest = if matches!(slot, Slot::Message | Slot::Command) {
                    LONGEST_MESSAGE
                } else {
                    LONGEST_SLOT
                };
                let spans = paths.iter().flat_map(|(at, captures)| {
                    (at + 1..=words.len().min(at + longest)).map(move |end| (*at..end, captures))
                });
                let fitting = spans.filter(|(span, _)| fits(*slot, span.clone()));
                fitting
                    .map(|(span, captures)| (span.end, [captures.clone(), vec![(*slot, span)]].concat()))
                    .collect()
            }
            Self::Sequence(parts) => parts.iter().fold(paths, |paths, part| part.advance(paths, words, fits)),
            Self::Choice(choices) => {
                let mut ends = Vec::new();
                for choice in choices {
                    let open =
                        paths.iter().filter(|(at, _)| choice.may_begin(words.get(*at))).cloned().collect();
                    ends.extend(choice.advance(open, words, fits));
                }
                ends
            }
        }
    }

    /// Rules out most choices before anything is copied.
    fn may_begin(&self, said: Option<&Word>) -> bool {
        match self {
            Self::Word(word) => said.is_some_and(|said| said.sounds_like(word)),
            Self::Sequence(parts) => parts.first().is_none_or(|first| first.may_begin(said)),
            Self::Slot(_) | Self::Choice(_) => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn rules() -> HashMap<String, String> {
        [("a", "(turn|switch)"), ("b", "<b>")].map(|(name, rule)| (name.into(), rule.into())).into()
    }

    #[test]
    fn the_whole_sentence_has_to_match() {
        let template = Template::parse("<a> on [the] {name}", &rules()).unwrap();
        let matches = |sentence| template.matches(&words_of(sentence), &mut |_, span| span.len() == 1);
        assert_eq!(matches("Switch on the lamp!"), [[(Slot::Name, 3..4)]]);
        assert!(matches("don't turn on the lamp").is_empty());
        assert!(matches("turn on the lamp tomorrow").is_empty());
    }

    #[test]
    fn a_broken_template_is_named() {
        for (source, cause) in [
            ("(a", "never closed"),
            ("a]", "never opened"),
            ("<c>", "no rule"),
            ("<b>", "too deeply"),
            ("{x}", "unknown"),
        ] {
            let message = format!("{:#}", Template::parse(source, &rules()).unwrap_err());
            assert!(message.contains(cause), "{message}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn captures_are_in_order_and_inside_the_sentence(
            source in "([ab灯 |()\\[\\]<>]|\\{name\\}|\\[a\\]){0,8}",
            sentence in "[ab灯 ]{0,10}",
        ) {
            let words = words_of(&sentence);
            for captures in Template::parse(&source, &rules()).iter().flat_map(|template| template.matches(&words, &mut |_, _| true)) {
                prop_assert!(captures.is_sorted_by(|a, b| a.1.end <= b.1.start));
                prop_assert!(captures.iter().all(|(_, span)| !span.is_empty() && span.end <= words.len()));
            }
        }
    }
}
