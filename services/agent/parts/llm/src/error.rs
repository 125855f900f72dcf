//! What went wrong, from the many ways in which providers say it.

use std::{fmt, time::Duration};

use serde_json::Value;
use steward_kit::text;

const MAX_QUOTE_CHARACTERS: usize = 300;
/// So many characters in a row from a secret give a word away as a part of it.
const TELLING_LENGTH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// No connection could be made.
    Unreachable,
    /// It was silent for too long, or the deadline passed.
    Timeout,
    /// A rate limit, or the server's own failure.
    Busy,
    /// The key or the account.
    Denied,
    /// The request does not fit the model's context.
    TooLong,
    /// The provider's moderation blocked the request or the reply.
    Filtered,
    /// Any other refusal of the request.
    Refused,
    /// The reply broke off, made no sense, or was too large.
    Broken,
    /// The reply had neither text nor a call.
    Empty,
}

/// Displays as one line with the model's name, the cause and the cure.
#[derive(Clone, Debug)]
pub struct Error {
    pub kind: ErrorKind,
    line: String,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.line)
    }
}

impl std::error::Error for Error {}

/// The failure of one attempt.
#[derive(Debug, PartialEq)]
pub(crate) struct Failure {
    pub kind: ErrorKind,
    cause: String,
    cure: String,
    /// The provider's own words, which may hold the key.
    quote: String,
    /// Its words and codes, in lower case.
    pub clues: String,
    pub is_transient: bool,
    pub asked_wait: Option<Duration>,
}

pub(crate) fn mentions(text: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| text.contains(phrase))
}

const OVERFLOW: &[&str] = &[
    "context_length",
    "context length",
    "context size",
    "context window",
    "prompt is too long",
    "input is too long",
    "maximum number of tokens",
    "range of input length",
    "max message tokens",
];
const MODERATION: &[&str] =
    &["content_filter", "content_policy", "data_inspection", "sensitivecontent", "content exists risk"];
const NO_CREDIT: &[&str] = &["insufficient_quota", "insufficient balance", "arrearage", "accountoverdue"];
const BAD_KEY: &[&str] = &["invalid_api_key", "api key not valid", "valid api key"];

impl Failure {
    pub fn new(kind: ErrorKind, cause: impl Into<String>, cure: impl Into<String>) -> Self {
        let (cause, cure, quote, clues) = (cause.into(), cure.into(), String::new(), String::new());
        Self { kind, cause, cure, quote, clues, is_transient: false, asked_wait: None }
    }

    pub fn quoting(self, quote: impl Into<String>) -> Self {
        Self { quote: quote.into(), ..self }
    }

    pub fn broke_off() -> Self {
        let cure = "check the server and the network";
        Self { is_transient: true, ..Self::new(ErrorKind::Broken, "broke off its reply", cure) }
    }

    pub fn too_large(what: &str) -> Self {
        Self::new(ErrorKind::Broken, format!("sent more than the limit of {what}"), "set `max_tokens`")
    }

    pub fn filtered() -> Self {
        Self::new(ErrorKind::Filtered, "was stopped by the provider's content filter", "ask in other words")
    }

    /// From an error's `body`, which comes with no `status` when it is an event of the stream.
    pub fn reported(status: Option<u16>, body: &Value) -> Self {
        let body = body.get(0).unwrap_or(body);
        let error = body.get("error").filter(|error| !error.is_null()).unwrap_or(body);
        let quote = [error, &error["message"], &error["detail"]].into_iter().find_map(Value::as_str);
        let quote = quote.unwrap_or_default();
        let clues = format!("{quote} {} {} {}", error["code"], error["type"], error["param"]).to_lowercase();
        let code = error["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        let usual = if clues.contains("invalid_") { 400 } else { 500 };
        let cause = status.map_or("failed during its reply".into(), |status| format!("answered {status}"));
        let status = status.or(code.filter(|code| (400..600).contains(code))).unwrap_or(usual);
        let (kind, cure) = match status {
            _ if status == 402 || mentions(&clues, NO_CREDIT) => {
                (ErrorKind::Denied, "add credit to the account")
            }
            429 => (ErrorKind::Busy, "wait, or raise the account's rate limit"),
            _ if status == 413 || mentions(&clues, OVERFLOW) => {
                (ErrorKind::TooLong, "set `context_tokens` to the size of its context")
            }
            _ if mentions(&clues, MODERATION) => (ErrorKind::Filtered, "ask in other words"),
            _ if matches!(status, 401 | 403) || mentions(&clues, BAD_KEY) => {
                (ErrorKind::Denied, "check `api_key`")
            }
            300..400 => {
                (ErrorKind::Refused, "redirects are not followed, so set `base_url` to the new address")
            }
            404 | 405 => (ErrorKind::Refused, "check `model`, and `base_url`, which usually ends in /v1"),
            _ if mentions(&clues, &["support tools", "--jinja"]) => {
                (ErrorKind::Refused, "choose a model that takes tools, and start llama.cpp with --jinja")
            }
            408 | 409 | 500.. => (ErrorKind::Busy, "try later, or name a fallback in `agent.llm`"),
            _ => (ErrorKind::Refused, "check `provider`, `model` and `extra_body`"),
        };
        Self { clues, is_transient: kind == ErrorKind::Busy, ..Self::new(kind, cause, cure).quoting(quote) }
    }

    pub fn into_error(self, model: &str, secrets: &[String]) -> Error {
        let quote: String = scrubbed(&self.quote, secrets).chars().take(MAX_QUOTE_CHARACTERS).collect();
        let quote = if quote.is_empty() { quote } else { format!(" ({quote})") };
        let line = format!("the model `{model}` {}{quote}; {}", self.cause, self.cure);
        Error { kind: self.kind, line: text::one_line(&line) }
    }
}

/// Providers echo a key whole, cut short, or with stars in its middle.
fn scrubbed(quote: &str, secrets: &[String]) -> String {
    let shows = |word: &str, secret: &String| {
        if secret.len() < TELLING_LENGTH {
            return word.match_indices(secret.as_str()).any(|(at, _)| {
                !word[..at].ends_with(char::is_alphanumeric)
                    && !word[at + secret.len()..].starts_with(char::is_alphanumeric)
            });
        }
        let is_part = |run: &[u8]| secret.as_bytes().windows(TELLING_LENGTH).any(|part| part == run);
        word.as_bytes().windows(TELLING_LENGTH).any(is_part)
    };
    let is_secret = |word: &str| word.contains("***") || secrets.iter().any(|secret| shows(word, secret));
    let head = &quote[..quote.floor_char_boundary(MAX_QUOTE_CHARACTERS * 8)];
    let words = head.split_whitespace().map(|word| if is_secret(word) { "<secret>" } else { word });
    Vec::from_iter(words).join(" ")
}
