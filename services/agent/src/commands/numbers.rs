//! Numbers in digits, English words or Chinese numerals.

use chinese_number::{ChineseCountMethod, ChineseToNumber};

use super::words::{self, Word};

const BELOW_TWENTY: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

pub fn below_twenty(word: &str) -> Option<usize> {
    BELOW_TWENTY.iter().position(|known| *known == word)
}

/// The number that all of `words` make up.
pub fn parse(words: &[Word]) -> Option<f64> {
    let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
    match texts[..] {
        ["minus" | "负", ..] => Some(-parse(&words[1..])?),
        [digits] if digits.len() < 10 && digits.chars().all(|c| c.is_ascii_digit() || c == '.') => {
            digits.parse().ok()
        }
        [.., "and", "a", "half"] => Some(parse(&words[..words.len() - 3])? + 0.5),
        [.., "point" | "点", _] => {
            let tenths = parse(&words[words.len() - 1..]).filter(|tenths| *tenths < 10.0)?;
            Some(parse(&words[..words.len() - 2])? + tenths / 10.0)
        }
        _ if words.first()?.is_han() => mandarin(&words::spelling(words)),
        _ => english(&texts).map(|number| number as f64),
    }
}

/// "One eighty" and "one oh three", which elsewhere are a time or two numbers.
pub fn without_hundred(words: &[Word]) -> Option<f64> {
    let (hundreds, rest) = words.split_first()?;
    let rest = match rest {
        [oh, unit] if oh.text == "oh" => below_twenty(&unit.text).filter(|it| *it < 10)? as f64,
        rest => parse(rest).filter(|it| (10.0..100.0).contains(it))?,
    };
    Some(100.0 * below_twenty(&hundreds.text).filter(|it| (1..10).contains(it))? as f64 + rest)
}

/// Whether `at` falls inside a number: 四|十, 两|三, 八点|十, "twenty|five".
pub fn is_cut_at(words: &[Word], at: usize) -> bool {
    let is_numeral = |word: &Word| word.is_han() && parse(std::slice::from_ref(word)).is_some();
    match words.split_at(at) {
        (_, [first, ..]) if first.follows_pause => false,
        ([.., whole, point], [first, ..]) if point.text == "点" => is_numeral(whole) && is_numeral(first),
        ([.., last], [first, ..]) => {
            (is_numeral(last) && is_numeral(first)) || parse(&words[at - 1..=at]).is_some()
        }
        _ => false,
    }
}

/// The same words with "7pm" and "5min" cut after their digits.
pub fn apart_from_units(words: &[Word]) -> Vec<Word> {
    let pieces = words.iter().flat_map(|whole| {
        let digits = whole.text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(0);
        let (number, unit) = whole.text.split_at(digits);
        let number = (digits > 0).then(|| Word { follows_pause: whole.follows_pause, ..Word::new(number) });
        let unit = if number.is_some() { Word::new(unit) } else { whole.clone() };
        number.into_iter().chain([unit])
    });
    pieces.collect()
}

fn mandarin(numerals: &str) -> Option<f64> {
    let numerals = match numerals {
        "百" => "一百".to_owned(),
        other => other.replace('两', "二"),
    };
    let number: u32 = numerals.to_number(ChineseCountMethod::TenThousand).ok()?;
    Some(number.into())
}

/// What follows "hundred" or "thousand", which may be nothing.
fn remainder(words: &[&str]) -> Option<usize> {
    if words.is_empty() { Some(0) } else { english(words.strip_prefix(&["and"]).unwrap_or(words)) }
}

fn english(words: &[&str]) -> Option<usize> {
    let tens = |word: &str| TENS.iter().position(|known| *known == word).map(|index| 20 + 10 * index);
    let unit = |word: &str| below_twenty(word).filter(|unit| (1..10).contains(unit));
    match words {
        ["hundred"] => Some(100),
        [word] => below_twenty(word).or_else(|| tens(word)),
        [count, "thousand", rest @ ..] => {
            Some(1_000 * if *count == "a" { 1 } else { unit(count)? } + remainder(rest)?)
        }
        [first, second, "hundred"] => Some(100 * (tens(first)? + unit(second)?)),
        [count, "hundred", rest @ ..] => {
            Some(100 * if *count == "a" { 1 } else { unit(count)? } + remainder(rest)?)
        }
        [first, second] => Some(tens(first)? + unit(second)?),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::words;
    #[test]
    fn numbers_are_read_however_they_are_said() {
        let parse = |text| super::parse(&words::words_of(text));
        for (text, number) in [
            ("35", 35.0),
            ("21.5", 21.5),
            ("-3", -3.0),
            ("５０", 50.0),
            ("thirty-five", 35.0),
            ("a hundred", 100.0),
            ("one hundred and five", 105.0),
            ("twenty one point five", 21.5),
            ("20 and a half", 20.5),
            ("三十五", 35.0),
            ("十八", 18.0),
            ("一百", 100.0),
            ("两", 2.0),
            ("二十六点五", 26.5),
        ] {
            assert_eq!(parse(text), Some(number), "{text}");
        }
        for text in ["", "nan", "inf", "1e5", "five thirty", "1.2.3", "灯", "point five"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
