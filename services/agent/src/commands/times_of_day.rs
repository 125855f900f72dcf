//! Times of day as people say them: "7:30 pm", "quarter to eight", 七点半.

use super::{
    numbers,
    words::{Word, words_of},
};

pub const DAY: i64 = 24 * 60;
pub const NOON: i64 = 12 * 60;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeOfDay {
    /// Minutes from the day's beginning. Midnight is at its end.
    Exact(i64),
    /// Minutes from 12 o'clock, with no word of which one.
    OnDial(i64),
}

/// The time that all of `words` make up.
pub fn parse(words: &[Word]) -> Option<TimeOfDay> {
    let words = numbers::apart_from_units(words);
    let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
    let (length, half) = match texts[..] {
        ["noon" | "midday"] | ["12" | "twelve", "noon"] => return Some(TimeOfDay::Exact(NOON)),
        ["midnight"] | ["12" | "twelve", "midnight"] => return Some(TimeOfDay::Exact(DAY)),
        [.., half @ ("am" | "pm")] => (texts.len() - 1, Some(half)),
        [.., half @ ("a" | "p"), "m"] => (texts.len() - 2, Some(half)),
        _ => (texts.len(), None),
    };
    let (hour, minute) =
        hour_and_minute(&texts[..length]).filter(|(hour, minute)| *hour <= 24 && *minute < 60)?;
    let (as_said, on_dial) = (60 * hour + minute, (60 * hour + minute).rem_euclid(NOON));
    Some(match half {
        Some(half) if half.starts_with('p') && (1..24).contains(&hour) => TimeOfDay::Exact(NOON + on_dial),
        Some(half) => TimeOfDay::Exact(Some(on_dial).filter(|_| hour <= 12 && half.starts_with('a'))?),
        None if hour == 0 || hour > 12 || texts[0].starts_with('0') => TimeOfDay::Exact(as_said),
        None => TimeOfDay::OnDial(on_dial),
    })
}

/// The minutes of "ten to eight" are negative.
fn hour_and_minute(texts: &[&str]) -> Option<(i64, i64)> {
    if let Some(at) = texts.iter().position(|text| ["点", "时"].contains(text)) {
        let minute = match &texts[at + 1..] {
            [] | ["钟" | "整"] => 0,
            ["半"] | ["半", "钟"] => 30,
            [quarters, "刻"] => 15 * whole(&[quarters])?,
            ["零", unit] | ["零" | "过", unit, "分"] => whole(&[unit])?,
            [minutes @ .., "分"] => whole(minutes)?,
            minutes => two_digits(minutes)?,
        };
        return Some((whole(&texts[..at])?, minute));
    }
    match texts {
        [hour, "oclock"] | [hour, "o", "clock"] => Some((whole(&[hour])?, 0)),
        [minutes @ .., side @ ("past" | "after" | "to"), hour] => {
            let minutes = match minutes {
                ["half"] if *side != "to" => 30,
                ["quarter"] | ["a", "quarter"] => 15,
                [count @ .., "minutes"] | count => whole(count).filter(|count| *count < 30)?,
            };
            Some((whole(&[hour]).filter(|hour| *hour > 0)?, if *side == "to" { -minutes } else { minutes }))
        }
        // Recognisers write "7.30" and "730" too.
        [digits] if digits.len() > 2 && digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') => {
            let (hour, minutes) = digits.split_at(digits.len() - 2);
            Some((hour.trim_end_matches('.').parse().ok()?, minutes.parse().ok()?))
        }
        // Mandarin says 点 or writes a colon: a bare numeral belongs to something else.
        _ if texts.iter().any(|text| !text.is_ascii()) => None,
        [hour] => Some((whole(&[hour])?, 0)),
        [hour, "oh" | "o", unit] => Some((whole(&[hour])?, whole(&[unit]).filter(|unit| *unit < 10)?)),
        [hour, minutes @ ..] => Some((whole(&[hour])?, two_digits(minutes)?)),
        [] => None,
    }
}

fn two_digits(texts: &[&str]) -> Option<i64> {
    whole(texts).filter(|minutes| *minutes >= 10 || texts[0].starts_with('0'))
}

fn whole(texts: &[&str]) -> Option<i64> {
    let number = numbers::parse(&words_of(&texts.join(" ")))?;
    (number.fract() == 0.0 && (0.0..100.0).contains(&number)).then_some(number as i64)
}

#[cfg(test)]
mod tests {
    use super::{TimeOfDay::*, *};

    #[test]
    fn times_are_read_however_they_are_said() {
        let parse = |text| parse(&words_of(text));
        for (texts, time) in [
            ("seven thirty/7:30/7.30/730/half past seven/七点半/7点30/七点三十分", OnDial(450)),
            ("7:30pm/seven thirty p.m./19:30/十九点半", Exact(1170)),
            ("seven oh five/7:05/five past seven/七点零五/七点五分", OnDial(425)),
            ("quarter to one/twelve forty-five/十二点三刻", OnDial(45)),
            ("07:00/7 AM/7am/seven o'clock a.m.", Exact(420)),
            ("12 am/零点", Exact(0)),
            ("12 pm/noon", Exact(NOON)),
        ] {
            texts.split('/').for_each(|text| assert_eq!(parse(text), Some(time), "{text}"));
        }
        for text in ["", "am", "25", "7:60", "19 am", "7.5", "seven five", "七", "七点一", "点"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
