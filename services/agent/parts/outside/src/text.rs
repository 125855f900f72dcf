//! Making text from outside fit to show.

/// `text` in at most `max_bytes`, with `mark` where it was cut.
pub fn cut(text: &str, max_bytes: usize, mark: &str) -> String {
    if text.len() <= max_bytes {
        return text.to_owned();
    }
    format!("{}{mark}", &text[..text.floor_char_boundary(max_bytes.saturating_sub(mark.len()))])
}

/// `text` as one short line.
pub fn brief(text: &str, max_bytes: usize) -> String {
    let words = text.split(|it: char| it.is_whitespace() || it.is_control()).filter(|word| !word.is_empty());
    cut(&Vec::from_iter(words.take(max_bytes)).join(" "), max_bytes, "…")
}

/// Texts that must not be shown, though the other side may echo them.
pub struct Secrets(Vec<String>);

impl Secrets {
    /// Hiding a shorter value, such as `true`, would garble ordinary words.
    const MIN_BYTES: usize = 6;

    pub fn new(secrets: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let mut secrets: Vec<String> = secrets.into_iter().map(Into::into).collect();
        secrets.retain(|secret| secret.len() >= Self::MIN_BYTES);
        // One may be part of another.
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Self(secrets)
    }

    pub fn hide(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "<secret>"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_becomes_one_line_within_its_limit(text in "(.|\n|\u{2028}|天){0,40}", limit in 3..60usize) {
            let line = brief(&text, limit);
            prop_assert!(line.len() <= limit);
            prop_assert!(line.chars().all(|it| it == ' ' || !(it.is_whitespace() || it.is_control())));
        }
    }
}
