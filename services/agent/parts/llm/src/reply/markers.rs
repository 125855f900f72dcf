//! Recognising where a model's reasoning or tool syntax starts, from as few characters as can be.

use steward_proto::v1::Tool;

/// No marker is longer, so no more text than this is held back on suspicion.
const WINDOW: usize = 160;
pub(super) const FIRST_CHARACTERS: [char; 4] = ['<', '[', '{', '`'];
pub(super) const FENCE: &str = "```";
const BARS: [char; 3] = ['|', '｜', '‖'];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Marker {
    /// It is ordinary text.
    None,
    /// More text will tell.
    Undecided,
    /// Reasoning follows, up to this closer.
    Thought(&'static str),
    /// The end of reasoning that nothing opened.
    ThoughtEnd,
    /// A token that means nothing to a listener.
    Noise,
    Syntax(Syntax),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Syntax {
    /// Calls, up to this closer or else to the end.
    Block(Option<&'static str>),
    /// Calls among special tokens, such as DeepSeek's.
    Tokens,
    /// It may turn out to be ordinary text, and so may a fence.
    Json,
    Fence,
}

const fn block(closer: &'static str) -> Marker {
    Marker::Syntax(Syntax::Block(Some(closer)))
}

/// In lower case. None is the beginning of another.
const MARKERS: &[(&str, Marker)] = &[
    ("<think>", Marker::Thought("</think>")),
    ("<thinking>", Marker::Thought("</thinking>")),
    ("<thought>", Marker::Thought("</thought>")),
    ("<reasoning>", Marker::Thought("</reasoning>")),
    ("<seed:think>", Marker::Thought("</seed:think>")),
    ("[think]", Marker::Thought("[/think]")),
    ("<|channel>thought", Marker::Thought("<channel|>")),
    ("<|channel|>analysis", Marker::Thought("<|end|>")),
    ("<|channel|>commentary", Marker::Syntax(Syntax::Block(None))),
    ("<|channel|>final", Marker::Noise),
    ("<|start|>assistant", Marker::Noise),
    ("</think>", Marker::ThoughtEnd),
    ("</tool_call>", Marker::Noise),
    ("<tool_call>", block("</tool_call>")),
    ("<tool_call ", block("</tool_call>")),
    ("<tool_calls>", block("</tool_calls>")),
    ("<tool_use>", block("</tool_use>")),
    ("<tool_code>", block("</tool_code>")),
    ("<tool_response>", block("</tool_response>")),
    ("<tools>", block("</tools>")),
    ("<toolcall>", block("</toolcall>")),
    ("<seed:tool_call>", block("</seed:tool_call>")),
    ("<minimax:tool_call>", block("</minimax:tool_call>")),
    ("<function_call>", block("</function_call>")),
    ("<function_calls>", block("</function_calls>")),
    ("<function=", block("</function>")),
    ("<invoke name", block("</invoke>")),
    ("[tool_call]", block("[/tool_call]")),
    ("[tool_calls]", Marker::Syntax(Syntax::Block(None))),
];

/// The marker that `text` starts with, and its length. Once `is_all`, nothing is undecided.
pub(super) fn at(text: &str, is_all: bool, tools: &[Tool]) -> (Marker, usize) {
    let window = &text[..text.floor_char_boundary(WINDOW)];
    let found = match spelled(window) {
        (Marker::None, _) => (shaped(window, tools), 0),
        found => found,
    };
    match found {
        (Marker::Undecided, _) if is_all || text.len() > WINDOW => {
            // A marker that the limit on tokens cut in two is still not for speaking.
            let is_half = window.len() > 3
                && window.starts_with(['<', '['])
                && !window[1..].starts_with(char::is_whitespace);
            (if is_half { Marker::Syntax(Syntax::Block(None)) } else { Marker::None }, 0)
        }
        found => found,
    }
}

/// `Some(true)` if `text` starts with `word`, and `None` if it is too short to tell.
fn starts(text: &str, word: &str) -> Option<bool> {
    let shared = text.len().min(word.len());
    let agrees = text.as_bytes()[..shared].eq_ignore_ascii_case(&word.as_bytes()[..shared]);
    (!agrees || shared == word.len()).then_some(agrees)
}

fn spelled(text: &str) -> (Marker, usize) {
    for (spelling, marker) in MARKERS {
        match starts(text, spelling) {
            Some(true) => return (*marker, spelling.len()),
            Some(false) => {}
            None => return (Marker::Undecided, 0),
        }
    }
    let Some(inside) = text.strip_prefix("</").or(text.strip_prefix('<')) else { return (Marker::None, 0) };
    // Decoding may have put spaces in: `< | DSML | invoke>`.
    let inside = inside.strip_prefix(' ').unwrap_or(inside);
    match text.find('>') {
        Some(end) if inside.starts_with(BARS) => (
            if is_about_tools(&text[..end]) { Marker::Syntax(Syntax::Tokens) } else { Marker::Noise },
            end + 1,
        ),
        None if inside.is_empty() || inside.starts_with(BARS) => (Marker::Undecided, 0),
        _ => (Marker::None, 0),
    }
}

pub(super) fn is_about_tools(token: &str) -> bool {
    crate::error::mentions(&token.to_lowercase(), &["tool", "dsml", "function", "python"])
}

/// Syntax that is known by its shape.
fn shaped(text: &str, tools: &[Tool]) -> Marker {
    let followed = |rest: &str, by: &[char], syntax| match rest.trim_start().chars().next() {
        None => Marker::Undecided,
        Some(next) if by.contains(&next) => Marker::Syntax(syntax),
        Some(_) => Marker::None,
    };
    if let Some(rest) = text.strip_prefix('{') {
        followed(rest, &['"', '\''], Syntax::Json)
    } else if let Some(rest) = text.strip_prefix('[') {
        // Some models call in Python: `[get_weather(city="Paris")]`.
        let calls: Vec<_> = tools.iter().map(|tool| starts(rest, &format!("{}(", tool.name))).collect();
        match () {
            () if calls.contains(&Some(true)) => block(")]"),
            () if calls.contains(&None) => Marker::Undecided,
            () => followed(rest, &['{'], Syntax::Json),
        }
    } else if let Some(rest) = text.strip_prefix(FENCE) {
        match starts(rest, "tool") {
            Some(true) => Marker::Syntax(Syntax::Fence),
            _ => followed(after_label(rest), &['{', '[', '<'], Syntax::Fence),
        }
    } else if FENCE.starts_with(text) {
        Marker::Undecided
    } else {
        Marker::None
    }
}

/// What follows the name of a fence's language.
pub(super) fn after_label(fenced: &str) -> &str {
    fenced.trim_start_matches(|character: char| character.is_ascii_alphabetic() || character == '_')
}
