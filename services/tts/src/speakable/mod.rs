//! Making text speakable: first its plain words, then its figures spelled out.

mod english;
mod mandarin;

use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser};
use regex::{Captures, Regex};
use steward_kit::sentences::Splitter;
use steward_proto::v1::Language;

/// Each unit's symbol, its English singular and plural, and its Mandarin name. Longer symbols come first.
const UNITS: [(&str, &str, &str, &str); 30] = [
    ("°C", "degree Celsius", "degrees Celsius", "摄氏度"),
    ("℃", "degree Celsius", "degrees Celsius", "摄氏度"),
    ("°F", "degree Fahrenheit", "degrees Fahrenheit", "华氏度"),
    ("°", "degree", "degrees", "度"),
    ("µg/m³", "microgram per cubic metre", "micrograms per cubic metre", "微克每立方米"),
    ("μg/m³", "microgram per cubic metre", "micrograms per cubic metre", "微克每立方米"),
    ("m³", "cubic metre", "cubic metres", "立方米"),
    ("km/h", "kilometre per hour", "kilometres per hour", "公里每小时"),
    ("m/s", "metre per second", "metres per second", "米每秒"),
    ("mph", "mile per hour", "miles per hour", "英里每小时"),
    ("kWh", "kilowatt hour", "kilowatt hours", "千瓦时"),
    ("kW", "kilowatt", "kilowatts", "千瓦"),
    ("Wh", "watt hour", "watt hours", "瓦时"),
    ("W", "watt", "watts", "瓦"),
    ("V", "volt", "volts", "伏"),
    ("hPa", "hectopascal", "hectopascals", "百帕"),
    ("ppm", "part per million", "parts per million", "ppm"),
    ("dB", "decibel", "decibels", "分贝"),
    ("lx", "lux", "lux", "勒克斯"),
    ("km", "kilometre", "kilometres", "公里"),
    ("cm", "centimetre", "centimetres", "厘米"),
    ("mm", "millimetre", "millimetres", "毫米"),
    ("min", "minute", "minutes", "分钟"),
    ("ml", "millilitre", "millilitres", "毫升"),
    ("ms", "millisecond", "milliseconds", "毫秒"),
    ("kg", "kilogram", "kilograms", "公斤"),
    ("m", "metre", "metres", "米"),
    ("g", "gram", "grams", "克"),
    ("h", "hour", "hours", "小时"),
    ("L", "litre", "litres", "升"),
];

const NUMBER: &str = r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)*";

/// A pattern, and what is said in its place.
type Rule = (Regex, fn(&Captures<'_>) -> String);

/// In `pattern`, `NUMBER` and `UNIT` stand for those patterns.
fn rule(pattern: &str, say: fn(&Captures<'_>) -> String) -> Rule {
    let symbols = UNITS.map(|(symbol, ..)| {
        let ends_in_letter = symbol.ends_with(|last: char| last.is_ascii_alphabetic());
        regex::escape(symbol) + if ends_in_letter { r"(?-u:\b)" } else { "" }
    });
    let pattern = pattern.replace("NUMBER", NUMBER).replace("UNIT", &symbols.join("|"));
    (Regex::new(&pattern).expect("the patterns are fixed, and tested"), say)
}

fn apply(rules: &[Rule], text: &str) -> String {
    let replaced = rules
        .iter()
        .fold(text.to_owned(), |text, (pattern, say)| pattern.replace_all(&text, say).into_owned());
    replaced.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn unit(symbol: &str) -> (&'static str, &'static str, &'static str) {
    let known = UNITS.iter().find(|(known, ..)| *known == symbol);
    known.map_or(("", "", ""), |(_, one, many, mandarin)| (one, many, mandarin))
}

/// The plain words of each sentence of a whole text.
pub fn sentences_of(markdown: &str) -> impl Iterator<Item = String> {
    Splitter::default().push(&format!("{markdown}\n")).into_iter().filter_map(|it| words_of(&it))
}

/// The words of a piece of Markdown, with a web address as its host. `None` if it has no words.
pub fn words_of(markdown: &str) -> Option<String> {
    static RULES: LazyLock<[Rule; 5]> = LazyLock::new(|| {
        [
            rule(
                r"(?i)(?:https?://(?:[!-.0-~]*@)?(?:www\.)?|www\.)([a-z0-9-]+(?:\.[a-z0-9-]+)*)(?:[:/?#][!-~]*[a-z0-9/=_-]|/)?",
                |found| found[1].into(),
            ),
            rule(
                r"[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}\p{Cf}\u{fe0f}\u{20e3}*`]",
                |_| String::new(),
            ),
            rule(r"\|", |_| ", ".into()),
            rule(r"~~|[\p{Cc}_#•\[\]<>{}\\^]", |_| " ".into()),
            rule(r"^[ ,]+|[ ,]+$| +([,.!?])( |$)", |found| {
                found.iter().skip(1).flatten().map(|part| part.as_str()).collect()
            }),
        ]
    });
    let plain: String = Parser::new_ext(markdown, Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS)
        .filter_map(|event| match event {
            Event::Text(text) | Event::Code(text) => Some(text.into_string()),
            Event::Html(html) => Some(
                html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect(),
            ),
            _ => None,
        })
        .collect();
    Some(apply(&*RULES, &plain)).filter(|words| words.chars().any(char::is_alphanumeric))
}

/// `words` with numbers, units, times and dates as they are said in `language`.
pub fn spelled_out(words: &str, language: Language) -> String {
    match language {
        Language::Mandarin => apply(&mandarin::RULES, &steward_kit::text::simplified(words)),
        _ => apply(&english::RULES, words),
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use steward_kit::sentences::Splitter;

    fn heard(chunks: &[&str], language: Language) -> String {
        let mut splitter = Splitter::default();
        let mut pieces: Vec<_> = chunks.iter().flat_map(|chunk| splitter.push(chunk)).collect();
        pieces.extend(splitter.finish());
        let spoken: Vec<_> =
            pieces.iter().filter_map(|piece| Some(spelled_out(&words_of(piece)?, language))).collect();
        spoken.join(" | ")
    }

    #[test]
    fn only_words_are_heard_however_the_marks_are_chunked() {
        let english = [
            "## Wea",
            "ther ☀️\n- It is *",
            "*warm. Very** dry 👍🏽.\n* See [the fore",
            "cast](https://x.org/a?b=1)\n---\n",
        ];
        assert_eq!(
            heard(&english, Language::English),
            "Weather | It is warm. | Very dry. | See the forecast"
        );
        let mandarin = ["# 天", "气🌤\n1. 今天*", "*很热**。\n> 详见[预", "报](https://x.cn/a)"];
        assert_eq!(heard(&mandarin, Language::Mandarin), "天气 | 今天很热。 | 详见预报");
        assert_eq!(heard(&["| a | b |\n|---|---|\n🎉"], Language::English), "a, b");
    }

    #[test]
    fn english_figures_are_spelled_out() {
        for (written, said) in [
            (
                "It is 21.5°C, or -3 °F.",
                "It is twenty-one point five degrees Celsius, or minus three degrees Fahrenheit.",
            ),
            ("Set to 35%.", "Set to thirty-five percent."),
            (
                "It's 3:05 PM, not 14:00 or 9:00.",
                "It's three oh five P M, not fourteen hundred or nine o'clock.",
            ),
            (
                "1 kWh costs $1,200.50",
                "one kilowatt hour costs one thousand two hundred dollars and fifty cents",
            ),
            (
                "The 2nd of 5-10 on 2026-12-25",
                "The second of five to ten on December twenty-fifth, twenty twenty-six",
            ),
            ("December 25, 2026", "December twenty-fifth, twenty twenty-six"),
            ("Ring 007 at 5 minutes past", "Ring zero zero seven at five minutes past"),
            ("Go to https://www.example.com/a?b=1.", "Go to example dot com."),
            ("CO2 & light_2", "CO two and light two"),
        ] {
            assert_eq!(heard(&[written], Language::English), said);
        }
    }

    #[test]
    fn mandarin_figures_are_spelled_out() {
        for (written, said) in [
            ("现在21.5°C", "现在二十一点五摄氏度"),
            ("外面-3度", "外面零下三度"),
            ("亮度35%", "亮度百分之三十五"),
            ("14:05和2:00", "十四点零五分和两点整"),
            ("2026年12月2日有2个灯", "二零二六年十二月二日有两个灯"),
            ("第2个用了105 kWh", "第二个用了一百零五千瓦时"),
            ("电话13800138000", "电话一三八零零一三八零零零"),
            ("约5-10分钟", "约五到十分钟"),
        ] {
            assert_eq!(heard(&[written], Language::Mandarin), said);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn no_digit_or_mark_reaches_a_voice(text in "([0-9]{1,30}|[-.,:%$°*#_` ]|th|km|年|May |\\PC){0,30}") {
            for language in [Language::English, Language::Mandarin] {
                let spoken = heard(&[&text], language);
                prop_assert!(!spoken.contains(|c: char| c.is_ascii_digit() || "*#_`[]".contains(c)), "{}", spoken);
            }
        }
    }
}
