//! Telling English from Mandarin, and comparing words as they sound.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use pinyin::ToPinyin;
use steward_proto::v1::Language;

pub fn is_han(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{9fff}' | '〇')
}

/// The language of `text` by its script, or `in_doubt` when it has no letters.
pub fn language_of(text: &str, in_doubt: Language) -> Language {
    if text.chars().any(is_han) {
        Language::Mandarin
    } else if text.chars().any(char::is_alphabetic) {
        Language::English
    } else {
        in_doubt
    }
}

/// Replaces each `{key}` once, so braces in a value stay as they are.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = template.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for (key, rest) in pieces.filter_map(|piece| piece.split_once('}')) {
        filled.extend(values.iter().find(|(known, _)| *known == key).map(|(_, value)| *value));
        filled.push_str(rest);
    }
    filled
}

/// `text` with Traditional characters made Simplified.
pub fn simplified(text: &str) -> String {
    if text.chars().any(is_han) { fast2s::convert(text) } else { text.to_owned() }
}

/// A character's toneless pinyin, with the sounds that southern accents merge made equal.
pub fn han_sound(character: char) -> Option<String> {
    let syllable = character.to_pinyin()?.plain();
    let merges = [("zh", "z"), ("ch", "c"), ("sh", "s"), ("ing", "in"), ("eng", "en")];
    Some(merges.iter().fold(syllable.to_owned(), |sound, (from, to)| sound.replace(from, to)))
}

/// `text` without case, spaces or punctuation, and with Chinese characters as their sounds.
pub fn sound_of(text: &str) -> String {
    let letters = text.chars().filter(|character| character.is_alphanumeric());
    letters.map(|letter| han_sound(letter).unwrap_or_else(|| letter.to_lowercase().collect())).collect()
}

/// About how many tokens a language model makes of `text`, erring high.
pub fn tokens(text: &str) -> usize {
    let twelfths = |character: char| match character {
        'a'..='z' | ' ' => 3,
        'A'..='Z' => 6,
        _ if character.is_ascii() => 12,
        _ => 15,
    };
    text.chars().map(twelfths).sum::<usize>().div_ceil(12)
}

/// Reads a UTF-8 file of at most `max_mib` MiB, without its byte order mark.
pub fn read_file(path: &Path, max_mib: u64) -> Result<String> {
    let read = || {
        let file = std::fs::File::open(path)?;
        let limit = max_mib << 20;
        let mut bytes = Vec::new();
        std::io::Read::read_to_end(&mut std::io::Read::take(file, limit + 1), &mut bytes)?;
        ensure!(bytes.len() as u64 <= limit, "it is larger than the limit of {max_mib} MiB");
        let text = String::from_utf8(bytes).ok().context("it is not UTF-8 text; save it as UTF-8")?;
        Ok(text.trim_start_matches('\u{feff}').to_owned())
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// `text` on one line and with no control characters, for a log or a terminal.
pub fn one_line(text: &str) -> String {
    text.chars().map(|character| if character.is_control() { ' ' } else { character }).collect()
}
