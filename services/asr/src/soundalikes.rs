//! Mending Mandarin in which a name or a usual word came out as other characters of much the same sound.
//!
//! Leaning harder while decoding would put such words where nothing like them was said. Here the sound
//! proposes a word, and the model has the last say on the whole sentence.

use std::ops::Range;

use anyhow::Result;
use steward_kit::text::{han_sound, is_han};

const USUAL_WORDS: &str = include_str!("usual_words.txt");
const NUMERALS: &str = "零一二两三四五六七八九十百千半";
/// In letters of pinyin. A whole word may be off by one for each syllable.
const MOST_PER_SYLLABLE: usize = 2;
/// Each try is a pass of the decoder over the sentence, so longer ones are left as they are.
const TRIES: usize = 6;
const LONGEST_SENTENCE: usize = 32;
/// In log-probability: how much less likely the sentence may become, for each character of the word.
const ALLOWANCE: f32 = 3.0;

struct Word {
    characters: Vec<char>,
    sounds: Vec<String>,
}

struct Proposal<'a> {
    span: Range<usize>,
    word: &'a [char],
    distance: usize,
}

#[derive(Default)]
pub struct Soundalikes(Vec<Word>);

impl Soundalikes {
    pub fn new(names: &[String]) -> Self {
        let mandarin = |word: &str| {
            let sounds = word.chars().map(han_sound).collect::<Option<Vec<_>>>()?;
            (sounds.len() > 1).then(|| Word { characters: word.chars().collect(), sounds })
        };
        let words = names.iter().map(String::as_str).chain(USUAL_WORDS.split_whitespace());
        Self(words.filter_map(mandarin).collect())
    }

    /// `likelihood` gives the model's log-probability of a sentence.
    pub fn mend(&self, heard: String, likelihood: impl Fn(&str) -> Result<f32>) -> Result<String> {
        let mut characters = Vec::from_iter(heard.chars());
        if characters.len() > LONGEST_SENTENCE || !heard.contains(is_han) {
            return Ok(heard);
        }
        let (mut settled, mut so_far, mut tries) = (vec![false; characters.len()], None, 0);
        let (known, proposals): (Vec<_>, Vec<_>) =
            self.proposals(&characters).into_iter().partition(|it| characters[it.span.clone()] == *it.word);
        known.into_iter().for_each(|it| settled[it.span].fill(true));
        for Proposal { span, word, distance } in proposals {
            let changed = Vec::from_iter(span.clone().filter(|at| characters[*at] != word[at - span.start]));
            if tries == TRIES || changed.is_empty() || changed.iter().any(|at| settled[*at]) {
                continue;
            }
            tries += 1;
            let before = *so_far.insert(so_far.map_or_else(|| likelihood(&heard), Ok)?);
            let mended = [&characters[..span.start], word, &characters[span.end..]].concat();
            let after = likelihood(&String::from_iter(&mended))?;
            let is_taken = after > before - ALLOWANCE * word.len() as f32;
            // What sounds just like 再减 must not become 再加.
            if is_taken || distance == 0 {
                settled[span].fill(true);
            }
            if is_taken {
                (characters, so_far) = (mended, Some(after));
            }
        }
        Ok(String::from_iter(characters))
    }

    /// The longest and closest come first.
    fn proposals(&self, characters: &[char]) -> Vec<Proposal<'_>> {
        let (sounds, mut proposals) = (Vec::from_iter(characters.iter().copied().map(han_sound)), Vec::new());
        for Word { characters: word, sounds: wanted } in &self.0 {
            for (at, heard) in sounds.windows(word.len()).enumerate() {
                let span = at..at + word.len();
                if let Some(distance) = distance(heard, wanted).filter(|distance| *distance <= word.len())
                    && !changes_a_number(&characters[span.clone()], word)
                {
                    proposals.push(Proposal { span, word, distance });
                }
            }
        }
        proposals.sort_by_key(|it| 2 * it.distance.cast_signed() - it.word.len().cast_signed());
        proposals
    }
}

fn distance(heard: &[Option<String>], wanted: &[String]) -> Option<usize> {
    let of_syllable = |(heard, wanted): (&Option<String>, &String)| {
        Some(strsim::levenshtein(heard.as_ref()?, wanted)).filter(|distance| *distance <= MOST_PER_SYLLABLE)
    };
    heard.iter().zip(wanted).map(of_syllable).sum()
}

/// Only a longer word may take in a numeral, as 计时器 does that of 一时气. None turns it into another.
fn changes_a_number(heard: &[char], word: &[char]) -> bool {
    let mut changes = heard.iter().zip(word).filter(|(heard, wanted)| heard != wanted);
    changes.any(|(heard, wanted)| NUMERALS.contains(*heard) && (word.len() < 3 || NUMERALS.contains(*wanted)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With a model that holds every other sentence to be less likely by `doubt`.
    fn mended(heard: &str, doubt: f32) -> String {
        let likelihood = |words: &str| Ok(if words == heard { 0.0 } else { -doubt });
        Soundalikes::new(&["床头灯".into()]).mend(heard.into(), likelihood).unwrap()
    }

    #[test]
    fn a_word_of_like_sound_is_taken_unless_the_model_objects() {
        assert_eq!(mended("大概常投灯。", 1.0), "打开床头灯。");
        assert_eq!(mended("单停技术器", 1.0), "暂停计时器");
        assert_eq!(mended("大概常投灯。", 20.0), "大概常投灯。");
    }

    #[test]
    fn a_homophone_of_one_word_does_not_become_its_opposite() {
        let dislikes_less = |words: &str| Ok(if words == "再减" { -20.0 } else { 0.0 });
        assert_eq!(Soundalikes::new(&[]).mend("再剪".into(), dislikes_less).unwrap(), "再剪");
    }

    #[test]
    fn known_words_numbers_and_english_stay_even_if_the_model_does_not_mind() {
        for heard in ["声音调大", "声音调到50", "四分钟", "七小时", "半小时", "Turn it on.", ""]
        {
            assert_eq!(mended(heard, 0.0), heard);
        }
    }
}
