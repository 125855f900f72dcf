//! Cutting a sentence into words, of which each Chinese character is one.

use steward_kit::text::{self, is_han};

const DIGIT_SOUNDS: [&str; 10] = ["lin", "yi", "er", "san", "si", "wu", "liu", "qi", "ba", "jiu"];

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    /// Lower case, and Simplified.
    pub text: String,
    /// Pinyin for a Chinese character, and otherwise the text.
    pub sound: String,
    /// With its capitals, its apostrophes, and a hyphen that joins it to the next.
    pub shown: String,
    /// A comma or a full stop comes before it.
    pub follows_pause: bool,
}

impl Word {
    pub fn new(shown: &str) -> Self {
        let text = shown.to_lowercase().replace(['\'', '’', '-'], "");
        let sound = text.chars().next().and_then(text::han_sound).unwrap_or_else(|| text.clone());
        Self { text, sound, shown: shown.into(), follows_pause: false }
    }

    pub fn is_han(&self) -> bool {
        self.text.starts_with(is_han)
    }

    /// "We'll" is not "well", nor "he'll" a misheard "hall".
    pub fn is_future(&self) -> bool {
        self.shown.ends_with("'ll") || self.shown.ends_with("’ll")
    }

    pub fn is_possessive(&self) -> bool {
        self.shown.ends_with("'s") || self.shown.ends_with("’s")
    }

    pub fn sounds_like(&self, other: &Word) -> bool {
        self.sound == other.sound && self.is_han() == other.is_han()
    }
}

const AFTER_A_NUMBER: &str = "点时分秒小个天周月年号楼层度档份成次";

pub fn words_of(sentence: &str) -> Vec<Word> {
    let narrow = |character: char| match character {
        '！'..='～' => char::from_u32(character as u32 - 0xfee0).unwrap_or(character),
        other => other,
    };
    let characters: Vec<char> = text::simplified(sentence).chars().map(narrow).collect();
    let mut spaced = String::new();
    for (index, &character) in characters.iter().enumerate() {
        let previous = index.checked_sub(1).map_or(' ', |index| characters[index]);
        let before_digit = characters.get(index + 1).is_some_and(char::is_ascii_digit);
        match character {
            '\'' | '’' if previous.is_alphanumeric() && !is_han(previous) => spaced.push(character),
            // Recognisers write the digit for a 把 that opens a sentence.
            '8' if index == 0
                && characters.get(1).is_some_and(|next| is_han(*next) && !AFTER_A_NUMBER.contains(*next)) =>
            {
                spaced.push_str("把 ")
            }
            '%' => spaced.push_str(" percent "),
            '°' | '℃' | '℉' => spaced.push_str(" degrees "),
            '&' => spaced.push_str(" and "),
            '-' if before_digit && !previous.is_ascii_alphanumeric() => spaced.push_str(" minus "),
            '-' if previous.is_ascii_alphabetic()
                && characters.get(index + 1).is_some_and(char::is_ascii_alphabetic) =>
            {
                spaced.push_str("- ")
            }
            '.' if before_digit && previous.is_ascii_digit() => spaced.push('.'),
            ',' if before_digit && previous.is_ascii_digit() => {}
            ',' | ';' | '.' | '!' | '?' | '。' | '、' | '…' | '—' | '–' => spaced.push_str(" , "),
            _ if is_han(character) => spaced.extend([' ', character, ' ']),
            _ if character.is_alphanumeric() => spaced.push(character),
            _ => spaced.push(' '),
        }
    }
    let (mut words, mut follows_pause) = (Vec::new(), false);
    for piece in spaced.split_whitespace() {
        words.extend((piece != ",").then(|| Word { follows_pause, ..Word::new(piece) }));
        follows_pause = piece == ",";
    }
    words
}

/// Whether it is a verb that is said twice to soften it: 压一压.
pub fn is_doubled(first: &Word, between: &Word, second: &Word) -> bool {
    let is_numeral = || super::numbers::parse(std::slice::from_ref(first)).is_some();
    between.text == "一" && first.is_han() && first.text == second.text && first.text != "点" && !is_numeral()
}

/// With each such verb said once.
pub fn undoubled(words: &[Word]) -> Option<Vec<Word>> {
    let at = words.windows(3).position(|run| is_doubled(&run[0], &run[1], &run[2]))?;
    let shorter = [&words[..=at], &words[at + 3..]].concat();
    Some(undoubled(&shorter).unwrap_or(shorter))
}

/// Equal for names that differ only in case, spacing and punctuation.
pub fn spelling(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect()
}

/// Also equal for homophones, singular and plural, and a digit and its word.
pub fn sound(words: &[Word]) -> String {
    let is_mandarin = words.iter().any(Word::is_han);
    let sound = |word: &Word| match (word.text.parse::<usize>(), super::numbers::below_twenty(&word.text)) {
        (Ok(digit @ 0..10), _) if is_mandarin => DIGIT_SOUNDS[digit].to_owned(),
        (_, Some(number)) => number.to_string(),
        _ => singular(&word.sound).to_owned(),
    };
    words.iter().map(sound).collect()
}

/// Without the "s" of a plural. A word as short as "gas" keeps it.
pub fn singular(word: &str) -> &str {
    word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word)
}

/// In lower case, with spaces where they belong.
pub fn written(words: &[Word]) -> String {
    joined(words, |word| &word.text)
}

/// As they were said, for an item, a title or a message.
pub fn shown(words: &[Word]) -> String {
    joined(words, |word| &word.shown).trim_end_matches('-').into()
}

fn joined(words: &[Word], text_of: impl Fn(&Word) -> &String) -> String {
    let mut text = String::new();
    for word in words {
        if !text.is_empty() && !text.ends_with(is_han) && !text.ends_with('-') && !word.is_han() {
            text.push(' ');
        }
        text.push_str(text_of(word));
    }
    text
}
