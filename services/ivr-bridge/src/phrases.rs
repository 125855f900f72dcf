//! What Steward says on the telephone by itself, and the few things that it understands there with no agent.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use regex::Regex;
use serde::Deserialize;
use steward_kit::{
    config::ivr::{AllTexts, Line},
    text,
};
use steward_proto::v1::Language;

const FILES: [&str; 2] = [include_str!("../languages/en.yaml"), include_str!("../languages/zh.yaml")];
const NUMBER_LENGTHS: std::ops::RangeInclusive<usize> = 3..=20;
const MAX_LINE_BYTES: usize = 2_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    lines: BTreeMap<Line, String>,
    parts: BTreeMap<String, String>,
    person: Vec<String>,
    negation: Vec<String>,
    clause_break: Vec<String>,
    goodbye: Vec<String>,
    agreement: Vec<String>,
    refusal: Vec<String>,
    murmur: Vec<String>,
    assent: Vec<String>,
    digits: BTreeMap<String, u8>,
    repeats: BTreeMap<String, usize>,
}

/// Each pattern holds both languages.
pub struct Phrases {
    /// English, then Mandarin.
    lines: [BTreeMap<Line, String>; 2],
    person: Regex,
    negation: Regex,
    clause_break: Regex,
    pub goodbye: Whole,
    pub agreement: Whole,
    pub refusal: Whole,
    pub murmur: Whole,
    pub assent: Whole,
    digits: BTreeMap<String, u8>,
    repeats: BTreeMap<String, usize>,
}

/// A pattern for the whole of what was said.
pub struct Whole(Regex);

impl Whole {
    pub fn is(&self, words: &str) -> bool {
        self.0.is_match(&plain(words))
    }
}

/// In lower case and Simplified characters, with one space between words and none in Mandarin.
fn plain(words: &str) -> String {
    let words = text::simplified(&words.to_lowercase().replace('’', "'"));
    let is_gap = |character: char| !character.is_alphanumeric() && character != '\'';
    let gap = if words.chars().any(text::is_han) { "" } else { " " };
    Vec::from_iter(words.split(is_gap).filter(|word| !word.is_empty())).join(gap)
}

impl Phrases {
    pub fn load(own: &AllTexts) -> Result<Self> {
        let [english, mandarin] = FILES.map(serde_saphyr::from_str::<File>);
        let files = [english?, mandarin?];
        let pattern = |of: fn(&File) -> &Vec<String>| {
            let filled = |file: &File, pattern: &String| {
                file.parts
                    .iter()
                    .fold(pattern.clone(), |it, (name, part)| it.replace(&format!("<{name}>"), part))
            };
            let all = files.iter().flat_map(|file| of(file).iter().map(move |pattern| filled(file, pattern)));
            Regex::new(&Vec::from_iter(all).join("|"))
        };
        for (line, words) in own.en.iter().chain(&own.zh) {
            let is_speakable = words.contains(char::is_alphanumeric) && words.len() <= MAX_LINE_BYTES;
            ensure!(
                is_speakable,
                "each of `ivr.texts` needs words, and at most {MAX_LINE_BYTES} bytes of them"
            );
            ensure!(
                *line != Line::ConfirmNumber || words.contains("{number}"),
                "`confirm_number` in `ivr.texts` must hold {{number}}"
            );
        }
        let lines =
            |file: &File, own: &BTreeMap<_, _>| file.lines.clone().into_iter().chain(own.clone()).collect();
        Ok(Self {
            lines: [lines(&files[0], &own.en), lines(&files[1], &own.zh)],
            person: pattern(|file| &file.person)?,
            negation: pattern(|file| &file.negation)?,
            clause_break: pattern(|file| &file.clause_break)?,
            goodbye: Whole(pattern(|file| &file.goodbye)?),
            agreement: Whole(pattern(|file| &file.agreement)?),
            refusal: Whole(pattern(|file| &file.refusal)?),
            murmur: Whole(pattern(|file| &file.murmur)?),
            assent: Whole(pattern(|file| &file.assent)?),
            digits: files.iter().flat_map(|file| file.digits.clone()).collect(),
            repeats: files.iter().flat_map(|file| file.repeats.clone()).collect(),
        })
    }

    /// `number` is read out digit by digit.
    pub fn line(&self, line: Line, language: Language, number: &str) -> String {
        let words = self.lines[usize::from(language == Language::Mandarin)].get(&line);
        let digits = Vec::from_iter(number.chars().filter(|it| *it != '+').map(String::from)).join(" ");
        words.map(|words| words.replace("{number}", &digits)).unwrap_or_default()
    }

    pub fn wants_person(&self, words: &str) -> bool {
        let mut clauses = words.split(|mark| ",.;!?，。；！？".contains(mark)).map(plain);
        clauses.any(|clause| {
            self.person.find(&clause).is_some_and(|found| {
                let before = &clause[..found.start()];
                let breaks = self.clause_break.find_iter(&clause).map(|it| it.start());
                let start = breaks.take_while(|start| *start <= before.len()).last().unwrap_or_default();
                // A Mandarin negation shares its last character with the verb, as in 不要人工.
                let end = clause.ceil_char_boundary(found.start() + 1);
                !self.negation.is_match(&clause[start..end])
            })
        })
    }

    /// The telephone number in `words`, whether it is in figures or spelled out.
    pub fn number_in(&self, words: &str) -> Option<String> {
        let spaced = |it: char| if it.is_ascii_alphabetic() { it.to_string() } else { format!(" {it} ") };
        let spaced: String = text::simplified(&words.to_lowercase()).chars().map(spaced).collect();
        let (mut runs, mut times) = (vec![String::new()], 1);
        for word in spaced.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)) {
            match (word.parse().ok().or(self.digits.get(word).copied()), self.repeats.get(word)) {
                (Some(digit), _) => {
                    runs.last_mut()?.push_str(&digit.to_string().repeat(std::mem::replace(&mut times, 1)))
                }
                (_, Some(count)) => times = *count,
                _ => runs.push(String::new()),
            }
        }
        runs.into_iter().max_by_key(String::len).filter(|number| NUMBER_LENGTHS.contains(&number.len()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn phrases() -> Phrases {
        Phrases::load(&AllTexts::default()).unwrap()
    }

    fn check(is: impl Fn(&str) -> bool, yes: &str, no: &str) {
        yes.split('|').for_each(|words| assert!(is(words), "{words}"));
        no.split('|').for_each(|words| assert!(!is(words), "not {words}"));
    }

    #[test]
    fn a_wish_for_a_person_is_told_from_a_mention_of_one() {
        let phrases = phrases();
        check(
            |words| phrases.wants_person(words),
            "Operator.|A human, please|Can I speak to someone?|I'd like to talk to a real person about my bill.|\
             Put me through.|transfer me to the manager|I don't want a robot, I want a human|\
             I don't know but I need to speak with an agent|Is there anyone I can talk to?|customer service|\
             转人工|我要人工服务|请帮我转接人工客服。|找一下你们经理|我想跟真人说话|轉人工|不要机器人，我要人工|人工",
            "How much is it per person?|I don't want to talk to a person|Are you a real person?|No need to transfer me|\
             I want to transfer money|put me down for two|I need someone to fix my boiler|a table for one person|\
             不用转人工|不要人工|人工智能是什么|人工费多少钱|你是真人吗|我要转账",
        );
    }

    #[test]
    fn goodbye_is_the_whole_of_what_was_said() {
        let phrases = phrases();
        check(
            |words| phrases.goodbye.is(words),
            "Goodbye.|OK, thanks, bye!|No, that's all, thank you.|Bye-bye|再见|好的，谢谢，再见。|没事了|再見",
            "How do you say goodbye in French?|don't hang up|Thank you.|I want to buy|再见用英语怎么说|别挂断|",
        );
        check(
            |words| phrases.murmur.is(words),
            "Mm-hmm.|Uh-huh|Hmm|mhm|嗯|嗯嗯。",
            "mum's here|Hang on|嗯，等一下|",
        );
    }

    #[test]
    fn a_number_is_found_however_it_is_said() {
        let phrases = phrases();
        for (words, number) in [
            ("It's 555-0134.", Some("5550134")),
            ("one moment, it is oh seven double five, 21", Some("075521")),
            ("我的号码是幺三八，零零一二", Some("1380012")),
            ("I have no phone", None),
        ] {
            assert_eq!(phrases.number_in(words).as_deref(), number);
        }
    }

    #[test]
    fn both_languages_have_every_line() {
        let [english, mandarin] = phrases().lines;
        assert!(english.keys().eq(mandarin.keys()) && english.len() == Line::TooLong as usize + 1);
    }
}
