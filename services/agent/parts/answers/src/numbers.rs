//! Numbers in digits, English words or Chinese numerals, brought to one spelling.

use chinese_number::{ChineseCountMethod, ChineseToNumber};

const NUMERALS: &str = "零〇一二两三四五六七八九十百千万";
const UNITS: &str = "zero one two three four five six seven eight nine ten \
    eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const ORDINALS: &str = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth \
    eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

/// The number that `words` start with, in digits, and how many words it takes.
pub fn leading(words: &[String]) -> Option<(String, usize)> {
    let first = words.first()?;
    if first.starts_with(|character: char| character.is_ascii_digit()) {
        let ordinal = ["st", "nd", "rd", "th"].iter().find_map(|ending| first.strip_suffix(ending));
        return Some((ordinal.unwrap_or(first).to_owned(), 1));
    }
    mandarin(words).or_else(|| english(words))
}

fn mandarin(words: &[String]) -> Option<(String, usize)> {
    let length = words.iter().take_while(|word| NUMERALS.contains(word.as_str())).count();
    let numerals = words[..length].concat().replace('两', "二");
    let value: Option<u64> = match length {
        0 => return None,
        _ if numerals.contains(['十', '百', '千', '万']) => {
            numerals.to_number(ChineseCountMethod::TenThousand).ok()
        }
        _ => numerals.to_number_naive().ok(),
    };
    Some((value.map_or(numerals, |value| value.to_string()), length))
}

fn english(words: &[String]) -> Option<(String, usize)> {
    let (mut thousands, mut rest, mut length) = (0, 0, 0);
    for (index, word) in words.iter().enumerate() {
        let place = |list: &str| list.split(' ').position(|known| known == word);
        let small = place(UNITS).or_else(|| place(ORDINALS)).or_else(|| Some(20 + 10 * place(TENS)?));
        let is_round = length > 0 && rest % 100 == 0 && thousands + rest > 0;
        match (word.as_str(), small) {
            ("hundred", _) if rest < 20 => rest = rest.max(1) * 100,
            ("thousand", _) if thousands == 0 => (thousands, rest) = (rest.max(1) * 1000, 0),
            ("and", _) if is_round => continue,
            (_, Some(small)) if length == 0 || is_round => rest += small,
            (_, Some(unit @ 1..10)) if rest % 10 == 0 && rest % 100 >= 20 => rest += unit,
            _ => break,
        }
        length = index + 1;
    }
    (length > 0).then(|| ((thousands + rest).to_string(), length))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_is_the_same_however_it_is_said() {
        let leading = |text| super::leading(&crate::words::words_of(text));
        for (text, digits, length) in [
            ("35 degrees", "35", 1),
            ("2nd floor", "2", 1),
            ("second floor", "2", 1),
            ("thirty-five", "35", 2),
            ("seven thirty", "7", 1),
            ("two thousand one hundred and five", "2105", 6),
            ("hundred and go", "100", 1),
            ("三十五度", "35", 3),
            ("两百", "200", 2),
            ("三零二", "302", 3),
        ] {
            assert_eq!(leading(text), Some((digits.into(), length)), "{text}");
        }
        assert_eq!([leading(""), leading("and one"), leading("灯")], [None, None, None]);
    }
}
