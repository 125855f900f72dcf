//! Patterns over classes of words, compiled to regular expressions with one character for each token.

use std::{collections::BTreeMap, ops::Range};

use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde::Deserialize;

use super::{
    tokens::Token,
    vocabulary::{File, Vocabulary},
};

const MAX_NESTING: usize = 8;

/// What a request is after, from the most likely to draw a claim to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mood {
    /// Only as a rule's limit.
    Never,
    /// Only as a rule's limit: a change, and by the very act that the sentence tells of.
    Asked,
    Change,
    /// It may be a hint, or a yes to an offer.
    Remark,
    /// "Did you lock it?"
    Recall,
    /// "Is it locked?"
    Check,
    Question,
    Fiction,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    Did,
    Doing,
    Will,
    /// "It has been locked": a deed after a command, and a state after a question.
    Became,
    Is,
    /// Of all that was asked.
    Done,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    parts: BTreeMap<String, String>,
    requests: Vec<RequestRule<String>>,
    claims: Vec<ClaimRule<String>>,
    unfinished: String,
    item: String,
    content: String,
    assent: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RequestRule<P> {
    pub mood: Mood,
    pub says: P,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClaimRule<P> {
    pub form: Form,
    /// The last mood in which it is a claim, if it is about a device by name, a kind of thing,
    /// nothing but "it", or something else.
    pub until: [Mood; 4],
    /// It goes on from a claim of one of these forms.
    #[serde(default)]
    pub after: Vec<Form>,
    pub says: P,
}

pub struct Patterns {
    pub requests: Vec<RequestRule<Pattern>>,
    pub claims: Vec<ClaimRule<Pattern>>,
    /// A piece whose verb is yet to come.
    pub unfinished: Pattern,
    /// A piece that only adds to a list.
    pub item: Pattern,
    /// Ends where the wording of a reminder or a message begins.
    pub content: Pattern,
    pub assent: Pattern,
}

pub struct Pattern(Regex);

pub struct Found {
    pub tokens: Range<usize>,
    /// The token in braces.
    pub verb: Option<usize>,
}

/// Tokens as a pattern sees them.
pub struct Symbols(String);

impl Symbols {
    pub fn of(tokens: &[Token<'_>]) -> Self {
        Self(tokens.iter().filter_map(|token| char::from_u32(token.symbol())).collect())
    }
}

impl Pattern {
    pub fn fits(&self, tokens: &[Token<'_>]) -> bool {
        self.0.is_match(&Symbols::of(tokens).0)
    }

    pub fn find(&self, Symbols(symbols): &Symbols) -> Option<Found> {
        let captures = self.0.is_match(symbols).then(|| self.0.captures(symbols))??;
        let index = |offset: usize| symbols[..offset].chars().count();
        let whole = captures.get(0)?;
        let verb = captures.iter().skip(1).flatten().next().map(|verb| index(verb.start()));
        Some(Found { tokens: index(whole.start())..index(whole.end()), verb })
    }
}

impl Patterns {
    pub fn compile(files: &[File], vocabulary: &Vocabulary) -> Result<Self> {
        let all = || files.iter().map(|file| &file.rules);
        let parts = all().flat_map(|rules| &rules.parts).map(|(name, part)| (&name[..], &part[..])).collect();
        let compile = |source: &str| {
            let regex = translate(source, &parts, vocabulary, 0).and_then(|regex| Ok(Regex::new(&regex)?));
            regex.map(Pattern).with_context(|| format!("the pattern `{source}`"))
        };
        let either = |pick: fn(&Rules) -> &str| compile(&all().map(pick).collect::<Vec<_>>().join("|"));
        let request =
            |rule: &RequestRule<String>| Ok(RequestRule { mood: rule.mood, says: compile(&rule.says)? });
        let claim = |ClaimRule { form, until, after, says }: &ClaimRule<String>| {
            Ok(ClaimRule { form: *form, until: *until, after: after.clone(), says: compile(says)? })
        };
        Ok(Self {
            requests: all().flat_map(|rules| &rules.requests).map(request).collect::<Result<_>>()?,
            claims: all().flat_map(|rules| &rules.claims).map(claim).collect::<Result<_>>()?,
            unfinished: either(|rules| &rules.unfinished)?,
            item: either(|rules| &rules.item)?,
            content: either(|rules| &rules.content)?,
            assent: either(|rules| &rules.assent)?,
        })
    }
}

/// The words that the patterns spell out. Each is a class of its own.
pub fn literals(rules: &Rules) -> Vec<String> {
    let sources =
        (rules.parts.values().chain([&rules.unfinished, &rules.item, &rules.content, &rules.assent]))
            .chain(rules.requests.iter().map(|rule| &rule.says))
            .chain(rules.claims.iter().map(|rule| &rule.says));
    let is_literal =
        |term: &&str| term.starts_with(|first: char| first.is_alphabetic() && !first.is_uppercase());
    sources.flat_map(|source| terms(source)).filter(is_literal).map(String::from).collect()
}

/// Names, and the operators between them.
fn terms(source: &str) -> impl Iterator<Item = &str> {
    let is_operator = |character: char| !character.is_alphabetic() && !"<>_".contains(character);
    let runs = source.split_inclusive(is_operator);
    runs.flat_map(move |run| <[&str; 2]>::from(run.split_at(run.trim_end_matches(is_operator).len())))
        .filter(|term| !term.trim().is_empty())
}

fn translate(
    source: &str,
    parts: &BTreeMap<&str, &str>,
    vocabulary: &Vocabulary,
    depth: usize,
) -> Result<String> {
    ensure!(depth < MAX_NESTING, "a part holds itself");
    let term = |term: &str| {
        Ok(match term {
            "(" => "(?:".to_owned(),
            "{" => "(".to_owned(),
            "}" => ")".to_owned(),
            _ if term.starts_with('<') => {
                let part =
                    parts.get(term.trim_matches(['<', '>'])).with_context(|| format!("no part {term}"))?;
                format!("(?:{})", translate(part, parts, vocabulary, depth + 1)?)
            }
            _ if term.starts_with(char::is_alphabetic) => class(term, vocabulary)?,
            _ => term.to_owned(),
        })
    };
    terms(source).map(term).collect()
}

fn class(name: &str, vocabulary: &Vocabulary) -> Result<String> {
    let (name, first) = if name == "ECHO" { ("WORD", 1) } else { (name, 0) };
    let members = vocabulary.symbols.iter().filter(|(classes, _)| classes.contains(name));
    let symbols: String =
        members.flat_map(|(_, symbol)| symbol + first..=symbol + 1).filter_map(char::from_u32).collect();
    ensure!(!symbols.is_empty(), "no word is of the class {name}");
    Ok(format!("[{symbols}]"))
}
