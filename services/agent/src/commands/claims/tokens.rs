//! From text to tokens: phrases of the claims files, the home's names, numbers and punctuation.

use std::collections::BTreeSet;

use super::vocabulary::{Entry, Vocabulary};
use crate::commands::{
    Lexicon,
    lexicon::Place,
    numbers,
    words::{self, Word, words_of},
};

const MAX_NAME_WORDS: usize = 10;
const MAX_NUMBER_WORDS: usize = 6;

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub entry: &'a Entry,
    pub text: String,
    pub number: Option<f64>,
    /// The entities of this name.
    pub ids: Option<&'a BTreeSet<String>>,
    pub places: Option<&'a BTreeSet<Place>>,
    /// An unlisted word for something that the request is about.
    pub is_echo: bool,
}

impl<'a> Token<'a> {
    fn new(entry: &'a Entry, words: &[Word]) -> Self {
        Self { entry, text: words::written(words), number: None, ids: None, places: None, is_echo: false }
    }

    pub fn is(&self, class: &str) -> bool {
        self.entry.classes.contains(class)
    }

    pub fn is_any(&self, classes: &[&str]) -> bool {
        classes.iter().any(|class| self.is(class))
    }

    pub fn symbol(&self) -> u32 {
        self.entry.symbol + u32::from(self.is_echo)
    }
}

impl Vocabulary {
    pub fn tokens<'a>(&'a self, text: &str, lexicon: &'a Lexicon) -> Vec<Token<'a>> {
        let (mut tokens, mut start) = (Vec::new(), 0);
        for (at, character) in text.char_indices() {
            let end = at + character.len_utf8();
            if let Some(mark) = self.mark(&text[..at], character, &text[end..]) {
                self.tag(&words_of(&text[start..at]), Some(lexicon), &mut tokens);
                tokens.push(Token::new(mark, &[]));
                start = end;
            }
        }
        self.tag(&words_of(&text[start..]), Some(lexicon), &mut tokens);
        tokens
    }

    /// The tokens of a name such as `HassStartTimer` or `send_email`.
    pub fn identifier(&self, name: &str) -> Vec<Token<'_>> {
        let mut spaced = String::new();
        for character in name.chars() {
            if character.is_uppercase() && spaced.ends_with(char::is_lowercase) {
                spaced.push(' ');
            }
            spaced.push(character);
        }
        let mut tokens = Vec::new();
        self.tag(&words_of(&spaced), None, &mut tokens);
        tokens
    }

    fn mark(&self, before: &str, character: char, after: &str) -> Option<&Entry> {
        let is_within = |class: fn(char) -> bool| before.ends_with(class) && after.starts_with(class);
        match character {
            '.' | ',' | ':' if is_within(|next| next.is_ascii_digit()) => None,
            '\'' | '’' if is_within(|next| next.is_ascii_alphanumeric()) => None,
            '\'' | '’' if before.ends_with('s') => None,
            '-' if !is_within(char::is_whitespace) => None,
            '?' | '？' => Some(&self.query),
            '.' | '!' | ';' | '\n' | '。' | '！' | '；' | '…' | '~' | '～' => Some(&self.stop),
            '"' | '\'' | '‘' | '’' | '“' | '”' | '「' | '」' | '『' | '』' | '《' | '》' => {
                Some(&self.quote)
            }
            ',' | ':' | '(' | ')' | '-' | '–' | '—' | '|' | '，' | '、' | '：' | '（' | '）' => {
                Some(&self.pause)
            }
            // Arrows and emoji.
            '\u{2190}'..='\u{2bff}' | '\u{1f000}'..='\u{1faff}' => Some(&self.pause),
            _ => None,
        }
    }

    fn tag<'a>(&'a self, mut words: &[Word], lexicon: Option<&'a Lexicon>, tokens: &mut Vec<Token<'a>>) {
        while !words.is_empty() {
            let (mut length, entry) = self.phrase(words).unwrap_or_else(|| (0, self.unlisted(&words[0])));
            let mut token = Token::new(entry, &words[..length.max(1)]);
            if let Some((longer, number)) = number(words).filter(|(found, _)| *found > length) {
                (length, token) = (longer, Token { number: Some(number), ..Token::new(&self.number, &[]) });
            }
            if let Some((found, name)) = lexicon.and_then(|lexicon| self.name(words, length, lexicon)) {
                if found > length {
                    (length, token) = (found, name);
                } else if token.is_any(&["THING", "PLACE"]) {
                    token = Token { entry: token.entry, ..name };
                }
            }
            tokens.push(token);
            words = &words[length.max(1)..];
        }
    }

    /// The longest listed phrase that `words` begin with.
    fn phrase(&self, words: &[Word]) -> Option<(usize, &Entry)> {
        let mut key = String::new();
        let entries = words.iter().map_while(|word| {
            key.extend([&word.text, " "]);
            self.phrases.get(&key)
        });
        (1..).zip(entries).filter(|(_, entry)| !entry.classes.is_empty()).last()
    }

    fn unlisted(&self, word: &Word) -> &Entry {
        let ending = self.endings.iter().find(|(ending, _)| word.text.ends_with(ending));
        ending.map_or(&self.word, |(_, entry)| entry)
    }

    fn name<'a>(
        &'a self,
        words: &[Word],
        at_least: usize,
        lexicon: &'a Lexicon,
    ) -> Option<(usize, Token<'a>)> {
        // Neither 前门锁 in 前门锁上了, nor a sensor called "Door Open", may swallow the verb.
        let takes_verb = |length: usize| {
            self.phrase(&words[length - 1..]).is_some_and(|(phrase, entry)| {
                entry.classes.contains("STATE") || (phrase > 1 && entry.classes.contains("VERB"))
            })
        };
        (at_least.max(1)..=words.len().min(MAX_NAME_WORDS)).rev().find_map(|length| {
            let name = &words[..length];
            let (ids, places) = (lexicon.entities.spelled(name), lexicon.places.spelled(name));
            let entry = if places.is_some() { &self.place } else { &self.device };
            ((ids.is_some() || places.is_some()) && !takes_verb(length))
                .then(|| (length, Token { ids, places, ..Token::new(entry, name) }))
        })
    }
}

fn number(words: &[Word]) -> Option<(usize, f64)> {
    let parse = |length: usize| Some((length, numbers::parse(words.get(..length)?)?));
    parse(1).or_else(|| parse(2).filter(|_| !words[0].is_han()))?;
    (1..=MAX_NUMBER_WORDS).rev().find_map(parse)
}
