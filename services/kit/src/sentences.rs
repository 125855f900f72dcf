//! Cutting streamed Markdown into pieces that can each be spoken alone. A cut is decided one character
//! after its mark, so how the text was chunked makes no difference.

use crate::text::is_han;

const ABBREVIATIONS: [&str; 11] = ["mr", "mrs", "ms", "dr", "prof", "st", "vs", "jr", "sr", "approx", "fig"];
/// In bytes, of which a Chinese character takes three and about as long to say as three letters.
const CLAUSE_FROM: usize = 80;
const MANDARIN_CLAUSE_FROM: usize = 15;
const WORD_FROM: usize = 240;
const MANDARIN_WORD_FROM: usize = 120;
const ANYWHERE_FROM: usize = 2_000;

#[derive(Default)]
pub struct Splitter {
    piece: String,
    in_code_block: bool,
}

impl Splitter {
    pub fn push(&mut self, text: &str) -> Vec<String> {
        self.cut(text, Self::finish)
    }

    /// As [`Self::push`], but the pieces join up to the text again.
    pub fn push_verbatim(&mut self, text: &str) -> Vec<String> {
        self.cut(text, |splitter| Some(splitter.finish_verbatim()))
    }

    fn cut(&mut self, text: &str, take: impl Fn(&mut Self) -> Option<String>) -> Vec<String> {
        let mut pieces = Vec::new();
        for next in text.chars() {
            if self.ends_before(next) {
                pieces.extend(take(self));
            }
            self.piece.push(next);
        }
        pieces
    }

    /// Whatever is left. Code blocks are not read aloud.
    pub fn finish(&mut self) -> Option<String> {
        let piece = self.finish_verbatim().trim().to_owned();
        Some(piece).filter(|piece| !piece.is_empty() && !piece.starts_with("```") && !self.in_code_block)
    }

    pub fn finish_verbatim(&mut self) -> String {
        let piece = std::mem::take(&mut self.piece);
        self.in_code_block ^= piece.trim_start().starts_with("```") && piece.matches("```").count() == 1;
        piece
    }

    /// Whether what is left is a whole sentence, whatever follows. "21." may become "21.5".
    pub fn seems_whole(&self) -> bool {
        let words = self.piece.strip_suffix(['.', '!', '?', '。', '！', '？']);
        self.ends_before(' ')
            && words.is_some_and(|words| !words.ends_with(|last: char| last.is_ascii_digit()))
    }

    fn ends_before(&self, next: char) -> bool {
        let length = self.piece.len();
        if next == '\n' || length >= ANYWHERE_FROM {
            return true;
        }
        if self.in_code_block || (self.in_link() && length < WORD_FROM) {
            return false;
        }
        let words = self.piece.trim_end_matches(is_closing);
        match words.chars().next_back() {
            Some('。' | '！' | '？' | '；') => !is_closing(next) && !"。！？".contains(next),
            Some('，') => length >= MANDARIN_CLAUSE_FROM && !next.is_ascii_digit(),
            Some('!' | '?') => next.is_whitespace() || is_han(next),
            Some('.') if next.is_whitespace() => !dot_belongs_to_word(words),
            Some(',' | ';' | ':') if next.is_whitespace() => length >= CLAUSE_FROM,
            Some(last) if is_han(last) || last == '、' => length >= MANDARIN_WORD_FROM && is_han(next),
            _ => length >= WORD_FROM && next.is_whitespace(),
        }
    }

    fn in_link(&self) -> bool {
        self.piece.rfind('[') > self.piece.rfind(']') || self.piece.rfind("](") > self.piece.rfind(')')
    }
}

fn is_closing(character: char) -> bool {
    "*_`\"'”’)）」』".contains(character)
}

/// An initial, an abbreviation, or the number of a list item.
fn dot_belongs_to_word(text: &str) -> bool {
    let text = text.trim_start().trim_end_matches('.');
    let word = text.rsplit(char::is_whitespace).next().unwrap_or_default().trim_start_matches(is_closing);
    let is_initial = |part: &str| part.len() == 1 && part.chars().all(char::is_alphabetic);
    word.split('.').all(is_initial)
        || ABBREVIATIONS.contains(&word.to_lowercase().as_str())
        || (text.len() <= 3 && text.chars().all(|character| character.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn split(chunks: &[&str]) -> Vec<String> {
        let mut splitter = Splitter::default();
        let mut pieces: Vec<_> = chunks.iter().flat_map(|chunk| splitter.push(chunk)).collect();
        pieces.extend(splitter.finish());
        pieces
    }

    #[test]
    fn a_dot_is_not_always_an_ending() {
        assert_eq!(split(&["It is 21.", "5 degrees. Good."]), ["It is 21.5 degrees.", "Good."]);
        assert_eq!(split(&["现在21.", "5度。很舒服。"]), ["现在21.5度。", "很舒服。"]);
        assert_eq!(
            split(&["Dr. J.", " R. Smith rang at 5 p.m. today. Call back?"]),
            ["Dr. J. R. Smith rang at 5 p.m. today.", "Call back?"]
        );
        assert_eq!(split(&["1. Eggs\n2. Milk"]), ["1. Eggs", "2. Milk"]);
    }

    #[test]
    fn a_sentence_is_given_as_soon_as_it_is_certain() {
        assert_eq!(Splitter::default().push("The light is on. Any"), ["The light is on."]);
    }

    #[test]
    fn links_stay_whole_and_code_is_skipped() {
        assert_eq!(
            split(&["See [this. Now](http://a.b/c). Then:\n``", "`sh\nrm. x\n```\nDone."]),
            ["See [this. Now](http://a.b/c).", "Then:", "Done."]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn chunking_changes_nothing_and_no_word_is_lost(chunks in prop::collection::vec("[ab1 .,?*\\[\\]()\n灯。，]{0,12}", 0..60)) {
            let whole = chunks.concat();
            let pieces = split(&chunks.iter().map(String::as_str).collect::<Vec<_>>());
            prop_assert_eq!(&pieces, &split(&[&whole]));
            let ink = |text: &str| text.split_whitespace().collect::<String>();
            prop_assert_eq!(ink(&pieces.concat()), ink(&whole));
        }
    }
}
