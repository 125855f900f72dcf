//! Taking out what a recogniser writes but nobody said.

use steward_kit::text;

/// If `tokens` end in a loop, keeps its first round and returns true.
pub fn cut_loop<T: PartialEq>(tokens: &mut Vec<T>) -> bool {
    for period in 1..=tokens.len() / 3 {
        // People do say "no, no, no", and numbers repeat digits.
        let rounds = if period < 3 { 6 } else { 3 };
        let Some(start) = tokens.len().checked_sub(period * rounds) else { continue };
        if tokens[start..].chunks(period).all(|round| round == &tokens[start..start + period]) {
            tokens.truncate(start + period);
            return true;
        }
    }
    false
}

/// Without descriptions of sounds, such as "[Music]", or a sentence said over, and in Simplified characters.
pub fn transcript(raw: &str) -> String {
    let spoken = without_descriptions(raw);
    let mut sentences: Vec<&str> = spoken.split_inclusive(['.', '?', '!', '。', '？', '！']).collect();
    sentences.dedup_by(|later, earlier| {
        later.chars().any(char::is_alphabetic) && text::sound_of(later) == text::sound_of(earlier)
    });
    let joined = sentences.concat().split_whitespace().collect::<Vec<_>>().join(" ");
    text::simplified(joined.trim_start_matches(|character: char| !character.is_alphanumeric()))
}

/// `words` without their beginning, if that sounds much like `phrase`.
pub fn without_phrase<'a>(words: &'a str, phrase: &str) -> &'a str {
    let wanted = text::sound_of(phrase);
    let pieces =
        words.split_inclusive(|character: char| !character.is_alphanumeric() || text::is_han(character));
    let ends = pieces.take(phrase.len()).scan(0, |end, piece| {
        *end += piece.len();
        Some(*end)
    });
    let best = ends.map(|end| (strsim::levenshtein(&text::sound_of(&words[..end]), &wanted), end)).min();
    let end = best.filter(|(distance, _)| 5 * distance <= 2 * wanted.len()).map_or(0, |(_, end)| end);
    words[end..].trim_start_matches(|character: char| !character.is_alphanumeric())
}

/// 把 is said lightly, and gets written as 法, 白, 8 or a lone letter. Before one of the home's names, it is what was meant.
pub fn with_misheard_ba_mended(words: String, names: &[String]) -> String {
    let opens_with_name = |words: &str| {
        let (sound, mut names) = (text::sound_of(words), names.iter().map(|name| text::sound_of(name)));
        names.any(|name| !name.is_empty() && sound.starts_with(&name))
    };
    let (first, rest) = words.split_at(words.chars().next().map_or(0, char::len_utf8));
    let is_sign = first.starts_with(|it: char| it == '8' || it.is_ascii_alphabetic());
    let is_like_ba = is_sign && rest.starts_with(text::is_han)
        || ["ba", "bai", "ban", "bang", "bao", "fa", "pa"].contains(&&*text::sound_of(first));
    if is_like_ba && opens_with_name(rest) && !opens_with_name(&words) { format!("把{rest}") } else { words }
}

fn without_descriptions(raw: &str) -> String {
    const BRACKETS: [(char, char); 6] =
        [('[', ']'), ('(', ')'), ('（', '）'), ('【', '】'), ('*', '*'), ('♪', '♪')];
    let mut awaited = None;
    let is_spoken = |character: &char| {
        if awaited.is_some() {
            awaited.take_if(|closing| closing == character);
            return false;
        }
        awaited = BRACKETS.iter().find(|(opening, _)| opening == character).map(|(_, closing)| *closing);
        awaited.is_none()
    };
    raw.chars().filter(is_spoken).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wake_phrase_is_taken_off_however_it_was_spelled() {
        for (words, phrase, rest) in [
            ("Hey, Stuart, turn on the light.", "hey steward", "turn on the light."),
            ("你好，管家打开灯", "你好管家", "打开灯"),
            ("Hey Steward.", "hey steward", ""),
            ("Turn on the light.", "hey steward", "Turn on the light."),
        ] {
            assert_eq!(without_phrase(words, phrase), rest);
        }
    }

    #[test]
    fn only_what_was_said_is_kept() {
        for (raw, said) in [
            (" [Music]", ""),
            (" (fan whirring) Thank you.", "Thank you."),
            ("♪ la la la ♪", ""),
            (" ...", ""),
            (", turn on the light.", "turn on the light."),
            (" Lock the door. Lock the door. lock the door", "Lock the door."),
            (" Set it to 5.5.", "Set it to 5.5."),
            ("打開廚房燈。打開廚房燈。", "打开厨房灯。"),
        ] {
            assert_eq!(transcript(raw), said);
        }
    }

    #[test]
    fn a_sound_like_ba_before_a_name_is_ba_unless_it_begins_a_name() {
        let names = ["台灯", "空调", "吧台"].map(String::from);
        for (heard, meant) in [
            ("法台灯关掉", "把台灯关掉"),
            ("半空调调到二十六度", "把空调调到二十六度"),
            ("白空调调到26度", "把空调调到26度"),
            ("帮胎灯关掉", "把胎灯关掉"),
            ("8空调关掉", "把空调关掉"),
            ("R空调关掉", "把空调关掉"),
            ("8点开空调", "8点开空调"),
            ("", ""),
            ("吧台灯打开", "吧台灯打开"),
            ("半小时后关空调", "半小时后关空调"),
            ("开空调", "开空调"),
            ("ban空调", "ban空调"),
        ] {
            assert_eq!(with_misheard_ba_mended(heard.into(), &names), meant);
        }
    }

    #[test]
    fn a_loop_is_cut_to_one_round_and_real_repetition_stays() {
        let mut looping = vec![9, 1, 2, 3, 1, 2, 3, 1, 2, 3];
        assert!(cut_loop(&mut looping));
        assert_eq!(looping, [9, 1, 2, 3]);
        assert!(!cut_loop(&mut vec![7, 0, 7, 0, 7, 0]));
    }
}
