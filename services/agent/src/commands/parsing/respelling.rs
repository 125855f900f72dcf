//! Words that were misheard or said apart, put right from the home's names. Chinese is matched by sound anyway.

use super::{Class, LONGEST_PHRASE};
use crate::commands::{
    Situation, numbers,
    words::{self, Word},
};

const SHORTEST: usize = 3;
/// Of the letters, between two words that sound alike.
const LEAST_LIKENESS: f64 = 0.35;
const LEAST_JOINED_LIKENESS: f64 = 0.55;
const LEAST_NAME_LIKENESS: f64 = 0.65;
const MOST_PIECES: usize = 3;
const LONGEST_OWNER: usize = 4;
/// From this length, one wrong letter leaves a word recognisable.
const LONG: usize = 6;

impl Situation<'_> {
    /// `None` if no word is both unknown and like exactly one known word.
    pub(in crate::commands) fn respelled(&self, words: &[Word]) -> Option<Vec<Word>> {
        let vocabulary = &self.grammar.vocabulary;
        let known = &self.lexicon.inventory.spellings;
        let is_in_phrase = |at: usize| {
            let mut starts = at.saturating_sub(LONGEST_PHRASE - 1)..=at;
            starts.any(|start| {
                (at + 1..=words.len().min(start + LONGEST_PHRASE))
                    .any(|end| !vocabulary.spelled(&words[start..end]).is_empty())
            })
        };
        // The "grand" of "grand, turn it off" is an exclamation, and no misheard "ground".
        let stands_apart = |at: usize| {
            (at == 0 || words[at].follows_pause) && words.get(at + 1).map_or(at > 0, |it| it.follows_pause)
        };
        let is_unknown = |at: usize| {
            is_plain(&words[at])
                && !stands_apart(at)
                && !known.contains_key(&words[at].text)
                && numbers::parse(&words[at..=at]).is_none()
                && vocabulary.gloss(&words[at..=at]).is_none()
                && !is_in_phrase(at)
        };
        if let Some(joined) =
            (0..words.len()).filter(|at| is_unknown(*at)).find_map(|at| self.joined(words, at))
        {
            return self.respelled(&joined).or(Some(joined));
        }
        let mut respelled = words.to_vec();
        for (at, word) in
            words.iter().enumerate().filter(|(at, it)| it.text.len() >= SHORTEST && is_unknown(*at))
        {
            let stem = Word::new(word.text.strip_suffix('s').unwrap_or(&word.text));
            if word.is_possessive() && vocabulary.value(Class::Kind, std::slice::from_ref(&stem)).is_some() {
                respelled[at] = Word { text: stem.text, sound: stem.sound, ..word.clone() };
                continue;
            }
            let sound = skeleton(&word.text);
            // "Tower rail" is the towel rail: the word beside it bears the guess out.
            let completes_name = |other: &str| {
                let pairs = [
                    words[..at].last().map(|it| [it.clone(), Word::new(other)]),
                    words.get(at + 1).map(|it| [Word::new(other), it.clone()]),
                ];
                pairs.iter().flatten().any(|pair| {
                    let (inventory, sound) = (&self.lexicon.inventory, words::sound(pair));
                    inventory.holding(pair, &sound).is_some() || inventory.spot_holding(&sound).is_some()
                })
            };
            let is_like = |(other, other_sound): &(&String, &String)| {
                let is_near = || {
                    other.len().abs_diff(word.text.len()) < 2
                        && strsim::damerau_levenshtein(other, &word.text) == 1
                };
                match **other_sound == sound {
                    true => {
                        strsim::normalized_levenshtein(other, &word.text) >= LEAST_LIKENESS
                            || spoken(other) == spoken(&word.text)
                    }
                    false => {
                        (other_sound.get(..1) == sound.get(..1) || other.get(..1) == word.text.get(..1))
                            && is_near()
                            && (other.len().max(word.text.len()) >= LONG || completes_name(other))
                    }
                }
            };
            let mut alike = Vec::from_iter(
                known.iter().filter(is_like).filter(|(other, _)| !self.is_only_verb(other)).map(
                    |(other, its)| {
                        (
                            (!completes_name(other), *its != sound, strsim::levenshtein(other, &word.text)),
                            other,
                        )
                    },
                ),
            );
            alike.sort();
            if let [(best, text), rest @ ..] = &alike[..]
                && rest
                    .first()
                    .is_none_or(|(next, other)| next > best || other.strip_suffix('s') == Some(text))
            {
                respelled[at] = Word { text: text.to_string(), sound: text.to_string(), ..word.clone() };
            }
        }
        (respelled != words).then_some(respelled)
    }

    /// With a run of words that sounds like a whole name put right, though each word is a known one: "hit pump".
    pub(in crate::commands) fn renamed(&self, words: &[Word]) -> Option<Vec<Word>> {
        let runs = (2..=MOST_PIECES + 1).rev().flat_map(|length| words.windows(length).enumerate());
        runs.filter(|(_, run)| run.iter().all(is_plain) && !run[1..].iter().any(|it| it.follows_pause))
            .find_map(|(at, run)| {
                let heard = words::spelling(run);
                let name = self.lexicon.inventory.names_by_skeleton.get(&skeleton(&heard))?;
                let likeness = strsim::normalized_levenshtein(&words::spelling(name), &heard);
                let is_guessed_verb =
                    name.first().is_some_and(|it| it.text != run[0].text && self.is_only_verb(&it.text));
                ((LEAST_NAME_LIKENESS..1.0).contains(&likeness) && !is_guessed_verb)
                    .then(|| [&words[..at], name, &words[at + run.len()..]].concat())
            })
    }

    /// With a script's name put together, of which the verb and the object were said apart: 浇一下多肉.
    pub(in crate::commands) fn rejoined(&self, words: &[Word]) -> Option<Vec<Word>> {
        let spans = (1..=LONGEST_PHRASE).rev().flat_map(|length| words.windows(length).enumerate());
        spans.filter(|(_, run)| run[0].is_han()).find_map(|(at, object)| {
            let (verb, name) = self.lexicon.inventory.errands_by_object.get(&words::spelling(object))?;
            let rest = [&words[..at], &words[at + object.len()..]].concat();
            let at =
                rest.windows(verb.len()).position(|run| words::spelling(run) == words::spelling(verb))?;
            // 给兰花浇六分钟水.
            let after = rest[at + verb.len()..]
                .iter()
                .filter(|it| !self.grammar.is_reserved("cognate", std::slice::from_ref(it)));
            Some(rest[..at].iter().chain(name).chain(after).cloned().collect())
                .filter(|joined| joined != words)
        })
    }

    /// With what two owners share said for each: 爸爸和妈妈的台灯 is 爸爸的台灯和妈妈的台灯.
    pub(in crate::commands) fn shared_out(&self, words: &[Word]) -> Option<Vec<Word>> {
        let is = |group, at: usize| self.grammar.is_reserved(group, &words[at..=at]);
        let is_name = |words: &[Word]| self.lexicon.entities.spelled(words).is_some();
        let mut owning = (2..words.len()).filter(|at| is("owning", *at));
        owning.find_map(|start| {
            let (second, end) = (start.saturating_sub(LONGEST_OWNER).max(1)..start).find_map(|from| {
                Some((from, (start + 2..=words.len()).rfind(|end| is_name(&words[from..*end]))?))
            })?;
            let (first_end, owned) = (second - usize::from(is("joint", second - 1)), &words[start..end]);
            (0..first_end)
                .any(|from| is_name(&[&words[from..first_end], owned].concat()))
                .then(|| [&words[..first_end], owned, &words[first_end..]].concat())
        })
    }

    /// What to do is never guessed, though a name or an option may hold such a word.
    fn is_only_verb(&self, word: &str) -> bool {
        let meanings = self.grammar.vocabulary.spelled(&[Word::new(word)]);
        let is_a = |class| meanings.iter().any(|it| it.get(class).is_some());
        is_a(Class::Verb) && !is_a(Class::Kind)
    }

    /// With the run of words around `at` that is one name's word in pieces put together: "humid a fire".
    fn joined(&self, words: &[Word], at: usize) -> Option<Vec<Word>> {
        let runs = (2..=MOST_PIECES)
            .flat_map(|length| (at.saturating_sub(length - 1)..=at).map(move |start| start..start + length));
        runs.into_iter().find_map(|run| {
            let (first, rest) = words.get(run.clone()).filter(|it| it.iter().all(is_plain))?.split_first()?;
            // The h of "make her" is not heard.
            let rest = rest.iter().map(|word| word.text.strip_prefix('h').unwrap_or(&word.text));
            let text: String = [first.text.as_str()].into_iter().chain(rest).collect();
            let sound = skeleton(&text);
            let is_it = |(other, other_sound): &(&String, &String)| {
                other.len() > SHORTEST + 1
                    && **other_sound == sound
                    && words[run.clone()].iter().all(|word| word.text != **other)
                    && strsim::normalized_levenshtein(other, &text) >= LEAST_JOINED_LIKENESS
            };
            let whole =
                self.lexicon.inventory.spellings.iter().filter(is_it).map(|(other, _)| other).min()?;
            let word = Word { text: whole.clone(), sound: whole.clone(), ..first.clone() };
            Some([&words[..run.start], &[word], &words[run.end..]].concat())
        })
    }
}

fn is_plain(word: &Word) -> bool {
    word.text.bytes().all(|byte| byte.is_ascii_lowercase()) && !word.is_future()
}

/// With one spelling for each consonant, and no silent last vowel.
fn spoken(word: &str) -> String {
    const SPELLINGS: [(&str, &str); 25] = [
        ("ght", "t"),
        ("isl", "il"),
        ("alt", "at"),
        ("alk", "ak"),
        ("sh", "j"),
        ("nts", "ns"),
        ("ge", "je"),
        ("dj", "j"),
        ("igh", "i"),
        ("ph", "f"),
        ("tch", "j"),
        ("ch", "j"),
        ("ck", "k"),
        ("wr", "r"),
        ("kn", "n"),
        ("wh", "w"),
        ("mb", "mp"),
        ("ce", "se"),
        ("ci", "si"),
        ("cy", "si"),
        ("c", "k"),
        ("q", "k"),
        ("x", "ks"),
        ("z", "s"),
        ("y", "i"),
    ];
    let spoken = SPELLINGS.iter().fold(word.to_owned(), |word, (from, to)| word.replace(from, to));
    spoken.strip_suffix('e').filter(|stem| stem.len() > 2).unwrap_or(&spoken).to_owned()
}

/// The consonants as they are spoken, with one mark for each run of vowels.
pub fn skeleton(word: &str) -> String {
    let sound = |letter| match letter {
        'e' | 'i' | 'o' | 'u' => 'a',
        'w' => 'v',
        other => other,
    };
    let spoken = Vec::from_iter(
        spoken(&word.strip_prefix('x').map_or(word.into(), |rest| format!("ex{rest}"))).chars(),
    );
    let is_vowel =
        |at: Option<usize>| at.and_then(|at| spoken.get(at)).is_some_and(|it| "aeiou".contains(*it));
    // These only colour the vowel before them, as in "larva" and "towl".
    let is_heard = |(at, letter): &(usize, &char)| {
        let follows_vowel = is_vowel(at.checked_sub(1));
        !(follows_vowel && (**letter == 'w' || ("rh".contains(**letter) && !is_vowel(Some(at + 1)))))
    };
    let mut letters =
        Vec::from_iter(spoken.iter().enumerate().filter(is_heard).map(|(_, letter)| sound(*letter)));
    letters.dedup();
    letters.into_iter().collect()
}
