//! JSON as people write it, with comments and trailing commas.

use anyhow::{Result, anyhow, ensure};
use serde::de::DeserializeOwned;

use crate::text;

const MAX_NESTING: usize = 32;

/// The error is one line, and names the line of `json`.
pub fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    check_nesting(json)?;
    json5::from_str(json).map_err(|error| {
        let place = match error.position() {
            Some(_) => String::new(),
            None => format!(" at line {}", json.lines().count().max(1)),
        };
        anyhow!("{}{place}", text::one_line(&error.to_string()))
    })
}

/// The parser recurses, so the depth is checked first. Brackets in strings and comments do not count.
fn check_nesting(json: &str) -> Result<()> {
    let (mut depth, mut quote, mut escaped) = (0usize, None, false);
    let (mut previous, mut comment_end) = (' ', None);
    let mut line = 1;
    for character in json.chars() {
        let mut consumed = false;
        match (comment_end, quote, character) {
            (Some('\n'), _, '\n' | '\r' | '\u{2028}' | '\u{2029}') => comment_end = None,
            (Some('/'), _, '/') if previous == '*' => (comment_end, consumed) = (None, true),
            (Some(_), ..) => {}
            (_, Some(_), _) if escaped => escaped = false,
            (_, Some(_), '\\') => escaped = true,
            (_, Some(open), _) => quote = quote.filter(|_| character != open),
            (.., '"' | '\'') => quote = Some(character),
            (.., '/') if previous == '/' => comment_end = Some('\n'),
            (.., '*') if previous == '/' => (comment_end, consumed) = (Some('/'), true),
            (.., '[' | '{') => depth += 1,
            (.., ']' | '}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        ensure!(depth <= MAX_NESTING, "it is nested deeper than the limit of {MAX_NESTING} at line {line}");
        line += usize::from(character == '\n');
        previous = if consumed { ' ' } else { character };
    }
    Ok(())
}
