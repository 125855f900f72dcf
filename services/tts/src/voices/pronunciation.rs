//! From Chinese characters to pinyin, and from pinyin to the IPA that Kokoro was trained on.

use std::{collections::HashMap, sync::LazyLock};

use pinyin::ToPinyin;

const LONGEST_WORD: usize = 4;

/// Words whose characters do not have their most common reading.
static READINGS: LazyLock<HashMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let lines = include_str!("readings.txt").lines().filter(|line| !line.starts_with('#'));
    lines
        .filter_map(|line| line.split_once(' '))
        .map(|(word, reading)| (word, reading.split(' ').collect()))
        .collect()
});

#[rustfmt::skip]
const INITIALS: [(&str, &str); 21] = [
    ("zh", "ꭧ"), ("ch", "ꭧʰ"), ("sh", "ʂ"), ("b", "p"), ("p", "pʰ"), ("m", "m"), ("f", "f"), ("d", "t"), ("t", "tʰ"),
    ("n", "n"), ("l", "l"), ("g", "k"), ("k", "kʰ"), ("h", "x"), ("j", "ʨ"), ("q", "ʨʰ"), ("x", "ɕ"), ("r", "ɻ"),
    ("z", "ʦ"), ("c", "ʦʰ"), ("s", "s"),
];

/// The tone's mark goes in place of the `_`.
#[rustfmt::skip]
const FINALS: [(&str, &str); 39] = [
    ("a", "a_"), ("ai", "ai_"), ("an", "a_n"), ("ang", "a_ŋ"), ("ao", "au_"), ("e", "ɤ_"), ("ei", "ei_"), ("en", "ə_n"),
    ("eng", "ə_ŋ"), ("er", "ɚ_"), ("o", "wo_"), ("ong", "ʊ_ŋ"), ("ou", "ou_"), ("i", "i_"), ("ia", "ja_"),
    ("ian", "jɛ_n"), ("iang", "ja_ŋ"), ("iao", "jau_"), ("ie", "je_"), ("in", "i_n"), ("ing", "i_ŋ"), ("iong", "jʊ_ŋ"),
    ("iu", "jou_"), ("iou", "jou_"), ("u", "u_"), ("ua", "wa_"), ("uai", "wai_"), ("uan", "wa_n"), ("uang", "wa_ŋ"),
    ("ui", "wei_"), ("uei", "wei_"), ("un", "wə_n"), ("uen", "wə_n"), ("ueng", "wə_ŋ"), ("uo", "wo_"), ("ü", "y_"),
    ("üe", "ɥe_"), ("üan", "ɥɛ_n"), ("ün", "y_n"),
];

#[derive(Debug, PartialEq)]
pub enum Run {
    /// Syllables that are said together, such as `kong1` and `tiao2`.
    Word(Vec<&'static str>),
    /// Anything that is not Chinese, with its punctuation in ASCII.
    Other(String),
}

/// Characters that are in no listed word are paired up, as most Mandarin words have two.
pub fn runs(sentence: &str) -> Vec<Run> {
    let characters: Vec<char> = sentence.chars().collect();
    let (mut runs, mut rest, mut awaits_pair) = (Vec::new(), &characters[..], false);
    while let Some(first) = rest.first() {
        let lengths = (1..=LONGEST_WORD.min(rest.len())).rev();
        let listed =
            lengths.into_iter().find_map(|length| READINGS.get(String::from_iter(&rest[..length]).as_str()));
        let syllables = listed.cloned().or_else(|| Some(vec![first.to_pinyin()?.with_tone_num_end()]));
        rest = &rest[syllables.as_ref().map_or(1, Vec::len).min(rest.len())..];
        match (syllables, runs.last_mut()) {
            (Some(syllables), Some(Run::Word(word))) if awaits_pair && syllables.len() == 1 => {
                word.extend(syllables);
                awaits_pair = false;
            }
            (Some(syllables), _) => {
                awaits_pair = syllables.len() == 1;
                runs.push(Run::Word(syllables));
            }
            (None, Some(Run::Other(text))) => text.push(ascii_mark(*first)),
            (None, _) => runs.push(Run::Other(ascii_mark(*first).into())),
        }
    }
    runs
}

fn ascii_mark(character: char) -> char {
    match character {
        '，' | '、' | '；' | '：' => ',',
        '。' => '.',
        '！' => '!',
        '？' => '?',
        other => other,
    }
}

pub fn as_pinyin(sentence: &str) -> String {
    let numbered = |syllable: &&str| {
        format!("{}{} ", syllable.replace('ü', "v"), if split_tone(syllable).1 == '5' { "5" } else { "" })
    };
    let written = |run| match run {
        Run::Word(syllables) => syllables.iter().map(numbered).collect(),
        Run::Other(text) => text + " ",
    };
    runs(sentence).into_iter().map(written).collect()
}

fn split_tone(syllable: &str) -> (&str, char) {
    let sound = syllable.trim_end_matches(|last: char| last.is_ascii_digit());
    (sound, syllable[sound.len()..].chars().next().unwrap_or('5'))
}

pub fn ipa(syllable: &str) -> String {
    let (sound, tone) = split_tone(syllable);
    // Undo the spelling rules that hide a syllable's true final.
    let respellings = [
        ("yu", "ü"),
        ("yi", "i"),
        ("y", "i"),
        ("wu", "u"),
        ("w", "u"),
        ("ju", "jü"),
        ("qu", "qü"),
        ("xu", "xü"),
    ];
    let respelled =
        respellings.iter().find_map(|(from, to)| Some(format!("{to}{}", sound.strip_prefix(from)?)));
    let sound = respelled.as_deref().unwrap_or(sound);
    let (initial, initial_ipa) =
        INITIALS.into_iter().find(|(initial, _)| sound.starts_with(initial)).unwrap_or_default();
    let final_ipa = match &sound[initial.len()..] {
        "i" if initial.starts_with(['z', 'c', 's', 'r']) => "ɨ_",
        rest => FINALS.iter().find(|(known, _)| *known == rest).map_or("ə_n", |(_, ipa)| ipa),
    };
    let mark = match tone {
        '1' => "→",
        '2' => "↗",
        '3' => "↓",
        '4' => "↘",
        _ => "",
    };
    format!("{initial_ipa}{}", final_ipa.replace('_', mark))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_is_read_as_its_word_demands() {
        assert_eq!(as_pinyin("空调调到了，音调"), "kong1 tiao2 tiao2 dao4 le5 , yin1 diao4 ");
        assert!(READINGS.iter().all(|(word, reading)| word.chars().count() == reading.len() && reading.len() <= LONGEST_WORD));
    }

    #[test]
    fn spelling_rules_are_undone() {
        let syllables = ["shi4", "xi1", "yuan2", "qu4", "lü4", "you3", "wei2", "er4", "de", "zhuang4"];
        assert_eq!(
            syllables.map(ipa),
            ["ʂɨ↘", "ɕi→", "ɥɛ↗n", "ʨʰy↘", "ly↘", "jou↓", "wei↗", "ɚ↘", "tɤ", "ꭧwa↘ŋ"]
        );
    }
}
