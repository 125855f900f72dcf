//! Figures as they are said in Mandarin.

use std::sync::LazyLock;

use chinese_number::{ChineseCase, ChineseCountMethod, ChineseVariant, NumberToChinese};

use super::{Rule, rule, unit};

const DIGITS: [char; 10] = ['零', '一', '二', '三', '四', '五', '六', '七', '八', '九'];
/// A longer run of digits is a code, not an amount.
const MAX_AMOUNT_DIGITS: usize = 8;

pub static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    vec![
        rule(r"([0-9]{4})-0?([0-9]{1,2})-0?([0-9]{1,2})", |found| {
            format!("{}年{}月{}日", &found[1], &found[2], &found[3])
        }),
        rule(r"([0-9]{4})年", |found| format!("{}年", one_by_one(&found[1]))),
        rule(r"0?([0-9]{1,2})[:：]([0-5][0-9])(?::[0-5][0-9])?", |found| match &found[2] {
            "00" => format!("{}点整", &found[1]),
            minutes => format!("{}点{minutes}分", &found[1]),
        }),
        rule(r"(^|[^-0-9])(NUMBER)[-–~～](NUMBER)($|[^-0-9])", |found| {
            format!("{}{}到{}{}", &found[1], &found[2], &found[3], &found[4])
        }),
        rule(r"(NUMBER) ?(UNIT)", |found| format!("{}{}", &found[1], unit(&found[2]).2)),
        rule(r"(^|[^0-9A-Za-z])[-−](NUMBER)(度|摄氏度|华氏度)?", |found| match found.get(3) {
            Some(degrees) => format!("{}零下{}{}", &found[1], &found[2], degrees.as_str()),
            None => format!("{}负{}", &found[1], &found[2]),
        }),
        rule(r"(NUMBER) ?[%％]", |found| format!("百分之{}", &found[1])),
        rule(r"([$¥￥€])(NUMBER)", |found| {
            let currency = match &found[1] {
                "$" => "美元",
                "€" => "欧元",
                _ => "元",
            };
            format!("{}{currency}", &found[2])
        }),
        // Two of something is 两; the second of them is 二.
        rule(
            r"(^|[^第0-9.])2(个|点|盏|台|扇|次|天|年|小时|分钟|秒|份|位|把|只|件|度|公里|公斤|米)",
            |found| format!("{}两{}", &found[1], &found[2]),
        ),
        rule(r"NUMBER", |found| number(&found[0])),
        rule(r"([A-Za-z]{2})\.([a-z]{2})", |found| format!("{}点{}", &found[1], &found[2])),
        rule(r"&", |_| "和".into()),
        rule(r"\+", |_| "加".into()),
        rule(r"=", |_| "等于".into()),
    ]
});

fn one_by_one(digits: &str) -> String {
    digits.chars().filter_map(|digit| digit.to_digit(10)).map(|digit| DIGITS[digit as usize]).collect()
}

fn number(written: &str) -> String {
    let mut parts = written.split('.');
    let whole = parts.next().unwrap_or_default();
    let is_code = whole.starts_with('0') || (whole.len() > MAX_AMOUNT_DIGITS && !whole.contains(','));
    let amount = whole.replace(',', "").parse::<u64>().ok().filter(|_| !is_code);
    let said = amount.and_then(|amount| {
        amount.to_chinese(ChineseVariant::Simple, ChineseCase::Lower, ChineseCountMethod::TenThousand).ok()
    });
    [said.unwrap_or_else(|| one_by_one(whole))]
        .into_iter()
        .chain(parts.map(one_by_one))
        .collect::<Vec<_>>()
        .join("点")
}
