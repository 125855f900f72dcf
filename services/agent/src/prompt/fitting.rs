//! Keeping what has no bound of its own within a budget of tokens.

use std::collections::BTreeMap;

use steward_kit::text::{one_line, tokens};

const MARKER: &str = "\n[Part of this prompt was cut to fit.]\n";
const FACTS: &str = "The user asked you to remember:";
const VALUES: &str = "Values set for this conversation:";
const MORE: &str = "- (more, with no room to show)";
/// No token is longer, by `tokens`.
const MAX_TOKEN_BYTES: usize = 16;

/// Cuts out of the middle, since templates put their instructions before and after their lists.
pub fn cut(text: &str, budget: usize) -> String {
    if text.len() <= budget.saturating_mul(MAX_TOKEN_BYTES) && tokens(text) <= budget {
        return text.to_owned();
    }
    let Some(room) = budget.checked_sub(tokens(MARKER)) else { return String::new() };
    let end = longest(room / 4, |bytes| &text[text.ceil_char_boundary(text.len().saturating_sub(bytes))..]);
    let end = end.split_once('\n').map_or(end, |(_, whole_lines)| whole_lines);
    let start = longest(room - tokens(end), |bytes| &text[..text.floor_char_boundary(bytes)]);
    let whole_lines =
        start.rsplit_once('\n').map(|(lines, _)| lines).filter(|lines| lines.len() > start.len() / 2);
    format!("{}{MARKER}{end}", whole_lines.unwrap_or(start))
}

/// The longest of the pieces, by their size in bytes, that fits.
fn longest<'a>(budget: usize, piece: impl Fn(usize) -> &'a str) -> &'a str {
    let (mut fits, mut too_long) = (0, budget.saturating_mul(MAX_TOKEN_BYTES).saturating_add(1));
    while too_long - fits > 1 {
        let middle = fits.midpoint(too_long);
        *(if tokens(piece(middle)) <= budget { &mut fits } else { &mut too_long }) = middle;
    }
    piece(fits)
}

/// The facts and the thread's values. If there are too many, the newest facts stay.
pub fn notes(facts: &[String], state: &BTreeMap<String, String>, budget: usize) -> String {
    let share = if facts.is_empty() { budget } else { budget / 2 };
    let values = section(VALUES, state.iter().map(|(name, json)| format!("{name} = {json}")), share);
    let spent: usize = values.iter().map(|line| tokens(line) + 1).sum();
    let mut facts = section(FACTS, facts.iter().rev().cloned(), budget.saturating_sub(spent));
    if let Some(items) = facts.get_mut(1..) {
        items.reverse();
    }
    [facts, values].concat().join("\n")
}

fn section(heading: &str, items: impl Iterator<Item = String>, budget: usize) -> Vec<String> {
    let mut items = items.peekable();
    let room = budget.checked_sub(tokens(heading) + tokens(MORE) + 2).filter(|_| items.peek().is_some());
    let Some(mut left) = room else { return Vec::new() };
    let (mut lines, mut is_whole) = (vec![heading.to_owned()], true);
    for item in items {
        let line = format!("- {}", one_line(&item).replace(['\u{2028}', '\u{2029}'], " "));
        match left.checked_sub(tokens(&line) + 1) {
            Some(rest) => {
                left = rest;
                lines.push(line);
            }
            None => is_whole = false,
        }
    }
    lines.extend((!is_whole).then(|| MORE.to_owned()));
    lines
}
