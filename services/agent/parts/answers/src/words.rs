//! Cutting a sentence into words, of which each Chinese character is one.

use steward_kit::text::{self, is_han};
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// Marks that change what a sentence asks, unlike punctuation.
const SIGNS: &str = "+*/=%#×÷°";

/// In lower case, ordinary width and Simplified characters, without punctuation.
pub fn words_of(sentence: &str) -> Vec<String> {
    let narrow: String = sentence.nfkc().flat_map(char::to_lowercase).collect();
    let characters = Vec::from_iter(text::simplified(&narrow).chars());
    let is_digit = |index: usize| characters.get(index).is_some_and(char::is_ascii_digit);
    let mut spaced = String::new();
    for (index, &character) in characters.iter().enumerate() {
        let previous = index.checked_sub(1).map_or(' ', |index| characters[index]);
        let in_number = previous.is_ascii_digit() && is_digit(index + 1);
        let in_word = previous.is_ascii_alphabetic();
        match character {
            '\'' | '’' if in_word && characters.get(index + 1).is_some_and(char::is_ascii_alphabetic) => {
                spaced.push('\'');
            }
            '.' if in_number => spaced.push('.'),
            ',' if in_number && is_digit(index + 3) && !is_digit(index + 4) => {}
            '-' if is_digit(index + 1) && !in_word => spaced.push_str(" minus "),
            _ if is_han(character) || SIGNS.contains(character) => spaced.extend([' ', character, ' ']),
            _ if in_word && character.is_ascii_digit() => spaced.extend([' ', character]),
            _ if character.is_alphanumeric() || is_combining_mark(character) => spaced.push(character),
            _ => spaced.push(' '),
        }
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// Equal for sentences that are the same word for word, however they are spaced.
pub fn spelling(words: &[String]) -> String {
    let is_digit = |character: char| character.is_ascii_digit();
    joined(words, |before, word| before.ends_with(is_digit) && word.starts_with(is_digit)).replace('\'', "")
}

pub fn written(words: &[String]) -> String {
    joined(words, |before, word| !before.ends_with(is_han) && !word.starts_with(is_han))
}

fn joined(words: &[String], apart: impl Fn(&str, &str) -> bool) -> String {
    let mut text = String::new();
    for word in words {
        if !text.is_empty() && apart(&text, word) {
            text.push(' ');
        }
        text.push_str(word);
    }
    text
}

#[cfg(test)]
mod tests {
    fn same(first: &str, second: &str) -> bool {
        super::spelling(&super::words_of(first)) == super::spelling(&super::words_of(second))
    }

    #[test]
    fn only_what_changes_the_meaning_is_kept() {
        for (first, second) in [
            ("What’s the Wi-Fi password?", "whats the wifi password"),
            ("打開ＬＥＤ燈！", "打开 led 灯"),
            ("add 1,000 to pin-4.", "Add 1000 to pin 4"),
        ] {
            assert!(same(first, second), "{first}");
        }
        for (first, second) in
            [("1.5", "15"), ("-5", "5"), ("1 5", "15"), ("2+3", "2*3"), ("C#", "C++"), ("开灯", "开登")]
        {
            assert!(!same(first, second), "{first}");
        }
    }
}
