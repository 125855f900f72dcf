//! An answer, and the tokens in it.

use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Answer(Arc<str>);

impl Answer {
    pub fn new(text: &str) -> Self {
        Self(text.into())
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// Without their braces, each once, in order.
    pub fn tokens(&self) -> Vec<&str> {
        let mut seen = std::collections::HashSet::new();
        self.parts().filter_map(|(_, token)| token).filter(|token| seen.insert(*token)).collect()
    }

    /// Replaces tokens in one pass, so that an output never names another token. One with no output stays.
    pub fn fill(&self, output_of: impl Fn(&str) -> Option<String>) -> String {
        let filled = |(text, token): (&str, Option<&str>)| match token {
            Some(token) => text.to_owned() + &output_of(token).unwrap_or_else(|| format!("{{{token}}}")),
            None => text.to_owned(),
        };
        self.parts().map(filled).collect()
    }

    /// Stretches of text, each with the token that follows it.
    fn parts(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.0.split_inclusive('}').map(|part| {
            match part.strip_suffix('}').and_then(|open| open.rsplit_once('{')) {
                Some((text, token)) if !token.trim().is_empty() => (text, Some(token)),
                _ => (part, None),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Answer;

    #[test]
    fn tokens_are_filled_in_one_pass() {
        let answer = Answer::new("{a} {raise servo}, {时间}{a} {} {{b}} {unknown} }{");
        assert_eq!(answer.tokens(), ["a", "raise servo", "时间", "b", "unknown"]);
        let output = |token: &str| match token {
            "a" => Some("{b}".to_owned()),
            "unknown" => None,
            other => Some(other.to_uppercase()),
        };
        assert_eq!(answer.fill(output), "{b} RAISE SERVO, 时间{b} {} {B} {unknown} }{");
    }

    proptest::proptest! {
        #[test]
        fn with_no_outputs_an_answer_stays_as_written(text in "[{}a 灯]{0,12}") {
            assert_eq!(Answer::new(&text).fill(|_| None), text);
        }
    }
}
