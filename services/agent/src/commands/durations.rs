//! Lengths of time as people say them: "two and a half hours", "1 hour 8", 两个半小时, 一分半.

use super::{numbers, words::Word};

/// Hours, minutes and seconds. "90 minutes" stays in minutes, and a fraction goes to the next unit.
pub type Duration = [u64; 3];

const MINUTE: u64 = 60;
const HOUR: u64 = 3600;

/// The duration that all of `words` make up.
pub fn parse(words: &[Word]) -> Option<Duration> {
    let words = numbers::apart_from_units(words);
    let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
    // "A second timer" is another one, and "a sec" is a while.
    if matches!(texts[..], ["a", "second" | "sec"]) {
        return None;
    }
    let (mut duration, mut start, mut last_unit) = ([0; 3], 0, u64::MAX);
    while let Some((at, (unit, length))) = (start..texts.len()).find_map(|at| Some((at, unit(&texts[at..])?)))
    {
        let from = start + usize::from(start > 0 && matches!(texts[start], "and" | "零" | "又"));
        let count = count(words.get(from..at)?, &texts[from..at]).filter(|_| unit < last_unit)?;
        add(&mut duration, count, unit)?;
        (start, last_unit) = (at + length, unit);
    }
    match texts[start..] {
        _ if start == 0 => return None,
        [] => {}
        ["and", "a", "half"] | ["半"] => add(&mut duration, 0.5, last_unit)?,
        // "1 hour 30". A single digit there is likelier to begin the next word, as in 三文鱼.
        _ => {
            let count = numbers::parse(&words[start..]).filter(|count| (10.0..60.0).contains(count))?;
            add(&mut duration, count, [MINUTE, HOUR].contains(&last_unit).then_some(last_unit / 60)?)?;
        }
    }
    Some(duration)
}

/// The seconds in the unit that `texts` begin with, and how many words it takes.
fn unit(texts: &[&str]) -> Option<(u64, usize)> {
    Some(match texts {
        ["星", "期", ..] | ["礼", "拜", ..] => (7 * 24 * HOUR, 2),
        ["week" | "weeks" | "周", ..] => (7 * 24 * HOUR, 1),
        ["day" | "days" | "天", ..] => (24 * HOUR, 1),
        ["小", "时", ..] | ["钟", "头", ..] | ["个", "钟"] => (HOUR, 2),
        ["hour" | "hours" | "hr" | "hrs" | "h", ..] => (HOUR, 1),
        ["刻", "钟", ..] => (15 * MINUTE, 2),
        ["分", "钟", ..] => (MINUTE, 2),
        ["minute" | "minutes" | "min" | "mins" | "分", ..] => (MINUTE, 1),
        ["秒", "钟", ..] => (1, 2),
        ["second" | "seconds" | "sec" | "secs" | "秒", ..] => (1, 1),
        _ => return None,
    })
}

fn count(words: &[Word], texts: &[&str]) -> Option<f64> {
    let without_last = |length: usize| numbers::parse(&words[..words.len() - length]);
    let count = match texts {
        ["a" | "an"] | ["a" | "an", "extra"] => Some(1.0),
        ["half"] | ["half", "a" | "an"] | ["a", "half"] | ["a", "half", "an"] | ["半"] | ["半", "个"] => {
            Some(0.5)
        }
        ["quarter"] | ["a", "quarter"] | ["quarter", "of", "an"] | ["a", "quarter", "of", "an"] => Some(0.25),
        ["three" | "3", "quarters", "of", "an"] => Some(0.75),
        ["a", "couple"] | ["a", "couple", "of"] | ["俩"] => Some(2.0),
        [.., "个", "半"] => without_last(2).map(|whole| whole + 0.5),
        [.., "个" | "more" | "extra"] => without_last(1),
        _ => numbers::parse(words),
    };
    count.filter(|count| *count >= 0.0)
}

fn add(duration: &mut Duration, count: f64, unit: u64) -> Option<()> {
    let mut seconds = (count * unit as f64).round() as u64;
    for (total, size) in duration.iter_mut().zip([HOUR, MINUTE, 1]).filter(|(_, size)| *size <= unit) {
        *total = total.checked_add(seconds / size)?;
        seconds %= size;
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::super::words::words_of;

    #[test]
    fn durations_are_read_however_they_are_said() {
        let parse = |text| super::parse(&words_of(text));
        for (texts, duration) in [
            (
                "two and a half hours/2.5 hours/2 hours and a half/2h 30min/两个半小时/两小时三十/2小时半",
                [2, 30, 0],
            ),
            ("half an hour/a half hour/thirty-minute/半小时/半个钟头/两刻钟", [0, 30, 0]),
            ("1 hour and 8 minutes/an hour eight minutes/一小时零八分钟/1个小时8分", [1, 8, 0]),
            ("a minute and a half/1 minute 30/一分半/一分三十秒/1.5分钟", [0, 1, 30]),
            ("three quarters of an hour/45 more minutes/四十五分钟", [0, 45, 0]),
            ("a hundred and twenty seconds/一百二十秒钟", [0, 0, 120]),
            ("2 days/两天", [48, 0, 0]),
        ] {
            texts.split('/').for_each(|text| assert_eq!(parse(text), Some(duration), "{text}"));
        }
        for text in [
            "",
            "5",
            "minutes",
            "-5 minutes",
            "5 minutes 1 hour",
            "1 hour and",
            "10分钟三",
            "个半小时",
            "a second",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
