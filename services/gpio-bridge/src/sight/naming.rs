//! The classifier's guesses in words, as sure as they are.

use steward_proto::v1::Language;

use super::classifier::{Guess, Seen};

const SURE: f32 = 0.7;
const WORTH_A_GUESS: f32 = 0.3;
/// The last words of ImageNet's labels that are plural or not counted.
const UNCOUNTED: &[&str] = &[
    "bars",
    "binoculars",
    "broccoli",
    "carbonara",
    "coral",
    "corn",
    "cream",
    "dough",
    "guacamole",
    "hay",
    "linen",
    "mail",
    "powder",
    "sauce",
    "spray",
    "sunglasses",
    "sunscreen",
    "tissue",
    "trunks",
    "velvet",
    "wine",
    "wool",
];

/// For a language model.
pub fn report(seen: &Seen) -> String {
    let Seen::Things(guesses) = seen else { return "The camera's picture is dark or blank.".into() };
    let shown = guesses.iter().enumerate().filter(|(rank, guess)| *rank == 0 || guess.confidence >= 0.01);
    let listed = shown.map(|(_, guess)| format!("{} {:.0}%", noun(&guess.label), guess.confidence * 100.0));
    let caution = "Rival guesses at the one main thing in view, by a classifier that knows no people or text";
    format!("{caution}: {}.", Vec::from_iter(listed).join(", "))
}

/// What follows "I see" or "我看到". The model's labels are only in English.
pub fn phrase(seen: &Seen, language: Language) -> String {
    let is_mandarin = language == Language::Mandarin;
    let Seen::Things(guesses) = seen else {
        return if is_mandarin { "一片空白" } else { "only a dark or blank picture" }.into();
    };
    match guesses.first().filter(|guess| guess.confidence >= WORTH_A_GUESS) {
        None => if is_mandarin { "一些认不出的东西" } else { "nothing that I recognise" }.into(),
        Some(Guess { label, confidence }) => match (is_mandarin, *confidence >= SURE) {
            (true, true) => noun(label).into(),
            (true, false) => format!("一个像是 {} 的东西", noun(label)),
            (false, true) => with_article(noun(label)),
            (false, false) => format!("what might be {}", with_article(noun(label))),
        },
    }
}

/// The first name, or a longer form of it: "tabby, tabby cat".
fn noun(label: &str) -> &str {
    let mut names = label.split(',').map(str::trim);
    let first = names.next().unwrap_or(label);
    names.find(|name| name.strip_prefix(first).is_some_and(|rest| rest.starts_with(' '))).unwrap_or(first)
}

fn with_article(noun: &str) -> String {
    let lower = noun.to_lowercase();
    if lower.rsplit(' ').next().is_some_and(|word| UNCOUNTED.contains(&word)) {
        return noun.into();
    }
    let has_vowel = lower.starts_with(['a', 'e', 'i', 'o', 'u']) || lower.starts_with("hour");
    let sounds_consonant = lower.starts_with("eu") || lower.starts_with("uni");
    format!("{} {noun}", if has_vowel && !sounds_consonant { "an" } else { "a" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guess_is_said_as_surely_as_it_is_held() {
        for (label, confidence, language, said) in [
            ("tabby, tabby cat", 0.9, Language::English, "a tabby cat"),
            ("tench, Tinca tinca", 0.9, Language::English, "a tench"),
            ("unicycle, monocycle", 0.9, Language::English, "a unicycle"),
            ("sunglasses, dark glasses, shades", 0.9, Language::English, "sunglasses"),
            ("espresso", 0.4, Language::English, "what might be an espresso"),
            ("espresso", 0.4, Language::Mandarin, "一个像是 espresso 的东西"),
            ("espresso", 0.1, Language::English, "nothing that I recognise"),
        ] {
            assert_eq!(
                phrase(&Seen::Things(vec![Guess { label: label.into(), confidence }]), language),
                said
            );
        }
    }
}
