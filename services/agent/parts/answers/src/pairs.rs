//! The file of questions and answers.

use std::{collections::HashMap, fmt, path::Path};

use anyhow::{Context, Result, ensure};
use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, Visitor};
use steward_kit::{json, text};

use crate::{Answer, words};

const MAX_FILE_MIB: u64 = 32;
const MAX_PAIRS: usize = 50_000;
pub const MAX_QUESTION_CHARS: usize = 500;

#[derive(Debug, PartialEq)]
pub struct Pair {
    pub question: String,
    pub answer: Answer,
}

#[derive(Default)]
pub struct Pairs {
    /// Of a question that is listed twice, only the first.
    pub all: Vec<Pair>,
    by_spelling: HashMap<String, usize>,
    /// What the file holds in vain, for the log.
    pub ignored: Vec<String>,
}

struct Entry {
    pair: Pair,
    spelling: String,
    other_keys: Vec<String>,
}

impl Pairs {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&text::read_file(path, MAX_FILE_MIB)?)
            .with_context(|| format!("correct {}", path.display()))
    }

    fn parse(json: &str) -> Result<Self> {
        let entries: Vec<Entry> = json::parse(json)?;
        ensure!(entries.len() <= MAX_PAIRS, "it has more than the limit of {MAX_PAIRS} questions");
        let mut pairs = Self::default();
        for Entry { pair, spelling, other_keys } in entries {
            let first = *pairs.by_spelling.entry(spelling).or_insert(pairs.all.len());
            match pairs.all.get(first) {
                None => pairs.all.push(pair),
                Some(first) if first.answer == pair.answer => {}
                Some(_) => pairs.ignore(format!("a second answer to {:?}", pair.question)),
            }
            other_keys.iter().for_each(|key| pairs.ignore(format!("the key {key:?}")));
        }
        Ok(pairs)
    }

    fn ignore(&mut self, what: String) {
        const MOST_LISTED: usize = 8;
        if self.ignored.len() < MOST_LISTED && !self.ignored.contains(&what) {
            self.ignored.push(what);
        }
    }

    pub fn word_for_word(&self, request: &str) -> Option<&Answer> {
        let index = self.by_spelling.get(&words::spelling(&words::words_of(request)))?;
        Some(&self.all[*index].answer)
    }
}

impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EntryVisitor)
    }
}

/// Its errors arise while the parser is at the entry, and so get the entry's line.
struct EntryVisitor;

impl<'de> Visitor<'de> for EntryVisitor {
    type Value = Entry;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(r#"{"question": "…", "answer": "…"}"#)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Entry, A::Error> {
        let (mut question, mut answer, mut other_keys) = (None::<String>, None::<String>, Vec::new());
        while let Some(key) = map.next_key::<String>()? {
            let slot = match key.trim().to_lowercase().as_str() {
                "question" => &mut question,
                "answer" => &mut answer,
                _ => {
                    map.next_value::<IgnoredAny>()?;
                    other_keys.push(key);
                    continue;
                }
            };
            if slot.replace(map.next_value()?).is_some() {
                return Err(Error::custom(format_args!("{key:?} is given twice in the entry")));
            }
        }
        let lacks = |key: &str| A::Error::custom(format_args!("no \"{key}\" in the entry"));
        let (question, answer) =
            (question.ok_or_else(|| lacks("question"))?, answer.ok_or_else(|| lacks("answer"))?);
        if question.chars().count() > MAX_QUESTION_CHARS {
            return Err(Error::custom(format_args!(
                "a question over the limit of {MAX_QUESTION_CHARS} characters"
            )));
        }
        let spelling = words::spelling(&words::words_of(&question));
        if spelling.is_empty() {
            return Err(Error::custom("a question with no words"));
        }
        Ok(Entry { pair: Pair { question, answer: Answer::new(&answer) }, spelling, other_keys })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_as_people_type_it() {
        let typed = "[\r\n // it's mine\r\n {\"Question\": \"Hi?\", \"ANSWER\": \"a, ]\", \"id\": [1],},\r\n\
                     {question: 'hi', answer: 'second'},\r\n]";
        let pairs = Pairs::parse(typed).unwrap();
        assert_eq!(pairs.all, [Pair { question: "Hi?".into(), answer: Answer::new("a, ]") }]);
        assert_eq!(pairs.ignored, ["the key \"id\"", "a second answer to \"hi\""]);
        let frowns = format!("[{}]", r#"{"question": "a", "answer": "\" :-[ {"},"#.repeat(100));
        assert!(Pairs::parse(&frowns).is_ok());
    }

    #[test]
    fn each_mistake_is_named_with_its_line() {
        for (entry, cause) in [
            (r#"{"question": "a" "answer": "b"}]"#, "expected comma"),
            (r#"{"question": "a", "anwser": "b"}]"#, "no \"answer\""),
            (r#"{"question": "a", "answer": null}]"#, "expected string"),
            (r#"{"question": "a", "answer": "b", "question": "c"}]"#, "given twice"),
            (r#"{"question": " ?", "answer": "b"}]"#, "no words"),
            (r#"{"question": "a", "answer": "b"#, "EOF"),
            (r#""a"]"#, "expected {\"question\""),
            (&format!(r#"{{"question": "{}", "answer": "b"}}]"#, "a".repeat(501)), "limit of 500"),
            (&format!("{{/* ' */ a: {}", "[']',".repeat(100_000)), "nested deeper"),
        ] {
            let json = format!("[\n{{\"question\": \"q\", \"answer\": \"a\"}},\n{entry}");
            let message = format!("{:#}", Pairs::parse(&json).err().unwrap());
            assert!(message.contains(cause) && message.contains("line 3"), "{message}");
        }
    }
}
