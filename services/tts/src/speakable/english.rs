//! Figures as they are said in English.

use std::sync::LazyLock;

use num2words::Num2Words;
use regex::Captures;

use super::{Rule, rule, unit};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
/// A longer run of digits is a code, not an amount.
const MAX_AMOUNT_DIGITS: usize = 9;

pub static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    vec![
        rule(r"\b([0-9]{4})-(0[1-9]|1[0-2])-([0-3][0-9])\b", |found| {
            format!("{} {}, {}", MONTHS[value(&found[2]) as usize - 1], value(&found[3]), &found[1])
        }),
        rule(
            &format!(r"\b({}) ([0-9]{{1,2}})(?:st|nd|rd|th)?\b(?:,? ([0-9]{{4}})\b)?", MONTHS.join("|")),
            date,
        ),
        rule(r"\b([01]?[0-9]|2[0-3]):([0-5][0-9])(?::[0-5][0-9])?(?: ?(?i:([ap])(?:m\b|\.m\.)))?", time),
        rule(r"\b([0-9]{1,2}) ?(?i:([ap])(?:m\b|\.m\.))", |found| {
            format!("{} {} M", &found[1], found[2].to_uppercase())
        }),
        rule(r"\b([0-9]{1,9})(?:st|nd|rd|th)\b", |found| ordinal(&found[1])),
        rule(r"(^| )(NUMBER)[-–~](NUMBER)($|[^-0-9])", |found| {
            format!("{}{} to {}{}", &found[1], &found[2], &found[3], &found[4])
        }),
        rule(r"(^|[ (])[-−]([0-9$€£])", |found| format!("{}minus {}", &found[1], &found[2])),
        rule(r"([$€£¥])(NUMBER)", money),
        rule(r"(NUMBER) ?(UNIT)", |found| {
            let (one, many, _) = unit(&found[2]);
            format!("{} {}", &found[1], if &found[1] == "1" { one } else { many })
        }),
        rule(r"%", |_| " percent".into()),
        rule(r"([A-Za-z]?)(NUMBER)([A-Za-z]?)", |found| {
            [&found[1], &number(&found[2]), &found[3]]
                .into_iter()
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join(" ")
        }),
        rule(r"([A-Za-z0-9-]{2})\.([a-z]{2})", |found| format!("{} dot {}", &found[1], &found[2])),
        rule(r"&", |_| " and ".into()),
        rule(r"\+", |_| " plus ".into()),
        rule(r"=", |_| " equals ".into()),
        rule(r"@", |_| " at ".into()),
    ]
});

fn value(digits: &str) -> i64 {
    digits.parse().unwrap_or_default()
}

fn cardinal(value: i64) -> String {
    Num2Words::new(value).to_words().unwrap_or_default()
}

fn ordinal(digits: &str) -> String {
    Num2Words::new(value(digits)).ordinal().to_words().unwrap_or_default()
}

fn one_by_one(digits: &str) -> String {
    digits
        .chars()
        .filter_map(|digit| digit.to_digit(10))
        .map(|digit| cardinal(digit.into()))
        .collect::<Vec<_>>()
        .join(" ")
}

fn number(written: &str) -> String {
    let mut parts = written.split('.');
    let whole = parts.next().unwrap_or_default();
    let is_code = whole.starts_with('0') || (whole.len() > MAX_AMOUNT_DIGITS && !whole.contains(','));
    let amount = whole.replace(',', "").parse().ok().filter(|_| !is_code);
    let whole = amount.map_or_else(|| one_by_one(whole), cardinal);
    [whole].into_iter().chain(parts.map(one_by_one)).collect::<Vec<_>>().join(" point ")
}

fn date(found: &Captures<'_>) -> String {
    let year = found.get(3).and_then(|year| Num2Words::new(value(year.as_str())).year().to_words().ok());
    format!(
        "{} {}{}",
        &found[1],
        ordinal(&found[2]),
        year.map(|year| format!(", {year}")).unwrap_or_default()
    )
}

fn time(found: &Captures<'_>) -> String {
    let half = found.get(3).map(|letter| format!(" {} M", letter.as_str().to_uppercase()));
    let minutes = match value(&found[2]) {
        0 if half.is_some() => String::new(),
        0 if value(&found[1]) > 12 => " hundred".into(),
        0 => " o'clock".into(),
        minutes @ 1..10 => format!(" oh {minutes}"),
        minutes => format!(" {minutes}"),
    };
    format!("{}{minutes}{}", value(&found[1]), half.unwrap_or_default())
}

fn money(found: &Captures<'_>) -> String {
    let (one, many, small) = match &found[1] {
        "$" => ("dollar", "dollars", "cents"),
        "€" => ("euro", "euros", "cents"),
        "£" => ("pound", "pounds", "pence"),
        _ => ("yuan", "yuan", "fen"),
    };
    let (amount, cents) =
        found[2].split_once('.').filter(|(_, cents)| cents.len() == 2).unwrap_or((&found[2], "00"));
    let cents = if cents == "00" { String::new() } else { format!(" and {} {small}", value(cents)) };
    format!(" {amount} {}{cents}", if amount == "1" { one } else { many })
}
