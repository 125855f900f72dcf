//! Looking for the phrases of a language's `reserved` groups among free words.

use super::{Situation, parsing::Flag, words::Word};

const LONGEST_RESERVED: usize = 3;

impl Situation<'_> {
    pub(super) fn holds(&self, group: &str, words: &[Word]) -> bool {
        (1..=words.len()).any(|end| self.ending(group, &words[..end]).is_some())
    }

    /// The length of the longest phrase of that reserved group with which `words` begin.
    pub(super) fn opening(&self, group: &str, words: &[Word]) -> Option<usize> {
        (1..=LONGEST_RESERVED.min(words.len()))
            .rfind(|length| self.grammar.is_reserved(group, &words[..*length]))
    }

    /// Whether `words` end in "and" or the like, so that what follows is another request.
    pub(super) fn ends_in_joint(&self, words: &[Word]) -> bool {
        self.ends_in_flagged(Flag::And, words)
    }

    pub(super) fn ends_in_flagged(&self, flag: Flag, words: &[Word]) -> bool {
        (1..=LONGEST_RESERVED.min(words.len()))
            .any(|length| self.grammar.vocabulary.is(flag, &words[words.len() - length..]))
    }

    /// The length of the phrase of that reserved group with which `words` end.
    pub(super) fn ending(&self, group: &str, words: &[Word]) -> Option<usize> {
        (1..=LONGEST_RESERVED.min(words.len()))
            .find(|length| self.grammar.is_reserved(group, &words[words.len() - length..]))
    }
}
