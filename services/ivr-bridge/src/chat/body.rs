//! The body of `POST /chat`: JSON, or what FreeSWITCH leaves of a text that Lua has quoted with `%q`.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail};
use regex::{Captures, Regex};
use serde_json::{Map, Value};

#[derive(Debug, Default, PartialEq)]
pub struct Body {
    pub session_id: String,
    pub text: String,
    pub event: String,
    pub caller: String,
}

pub fn parse(bytes: &[u8]) -> Result<Body> {
    let body = String::from_utf8_lossy(bytes);
    let body = body.trim_start_matches('\u{feff}').trim();
    if body.eq_ignore_ascii_case("content-type") {
        bail!(
            "the script posted only the word `content-type`, since mod_curl takes the word after `post` as the body; \
             put `content-type application/json` before `post`, or use deploy/freeswitch/steward.lua"
        );
    }
    let cure = r#"the body must be JSON like {"session_id": "1", "text": "hello"}; an apostrophe cuts it short unless it is percent-encoded, as deploy/freeswitch/steward.lua does"#;
    let keys: Map<String, Value> =
        serde_json::from_str(body).ok().or_else(|| repaired(body)).context(cure)?;
    let text = |key: &str| match keys.get(key) {
        Some(Value::String(text)) => Ok(text.trim().to_owned()),
        Some(Value::Number(number)) => Ok(number.to_string()),
        None | Some(Value::Null) => Ok(String::new()),
        Some(_) => bail!("`{key}` must be a text"),
    };
    Ok(Body {
        session_id: text("session_id")?,
        text: text("text")?,
        event: text("event")?,
        caller: text("caller")?,
    })
}

/// `text` may hold Lua's escapes, and quotes that have lost theirs. It ends at the last quote that leaves the rest valid.
fn repaired(body: &str) -> Option<Map<String, Value>> {
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [
            r#""text"\s*:\s*""#,
            r#""(\s*,\s*"(session_id|event|caller)"\s*:\s*("[^"]*"|[0-9]+))*\s*,?\s*\}$"#,
            r#"(?s)\\([0-9]{1,3}|["\\\n])"#,
        ]
        .map(|pattern| Regex::new(pattern).expect("the patterns are fixed, and tested"))
    });
    let [opening, closing, escape] = &*PATTERNS;
    let start = opening.find(body)?.end();
    let end = closing.find_at(body, start)?.start();
    let rest = [&body[..start], &body[end..]].concat();
    let mut keys: Map<String, Value> = steward_kit::json::parse(&rest).ok()?;
    let unescaped = |found: &Captures<'_>| {
        found[1].parse::<u8>().map_or(found[1].to_owned(), |code| char::from(code).into())
    };
    keys.insert("text".into(), escape.replace_all(&body[start..end], unescaped).into());
    Some(keys)
}

/// `reply` with nothing that JSON would escape, and nothing that FreeSWITCH would take for a parameter or say as a word.
pub fn speakable(reply: &str) -> String {
    let plain = |character: char| match character {
        '"' | '*' | '#' | '`' => None,
        '\\' | '{' | '}' | '|' | '\u{2028}' | '\u{2029}' => Some(' '),
        _ if character.is_control() => Some(' '),
        _ => Some(character),
    };
    Vec::from_iter(reply.chars().filter_map(plain).collect::<String>().split_whitespace()).join(" ")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// As Lua's `%q` writes it.
    fn quoted(text: &str) -> String {
        let escape = |character: char| match character {
            '"' | '\\' | '\n' => format!("\\{character}"),
            _ if character.is_ascii_control() => format!("\\{:03}", character as u8),
            _ => character.into(),
        };
        format!("\"{}\"", text.chars().map(escape).collect::<String>())
    }

    #[test]
    fn what_the_switch_mangles_is_mended_or_named() {
        for (body, text) in [
            (r#"{"session_id":"a","text":"say "hi" to c:\x"}"#, r#"say "hi" to c:\x"#),
            (r#"{"text":"say "hi"", "session_id":"a"}"#, r#"say "hi""#),
            ("{\"session_id\":\"a\",\"text\":\"50\riscount\\9你好\"}", "50\riscount\t你好"),
            ("\u{feff}{\"session_id\": \"a\", \"text\": \"hi\",}\r\n", "hi"),
        ] {
            assert_eq!(
                parse(body.as_bytes()).unwrap(),
                Body { session_id: "a".into(), text: text.into(), ..Body::default() }
            );
        }
        assert!(parse(b"content-type").unwrap_err().to_string().contains("before `post`"));
        assert!(parse(br#"{"session_id":"a","text":"whats"#).unwrap_err().to_string().contains("apostrophe"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn any_text_survives_lua_and_any_reply_needs_no_escape(text in "[\"\\\\\n\r\t0-9a-z%'{}, 你]{0,24}") {
            let body = format!(r#"{{"session_id":"a","text":{}}}"#, quoted(&text));
            prop_assert_eq!(parse(body.as_bytes()).unwrap().text, text.trim());
            prop_assert!(!Value::from(speakable(&text)).to_string().contains('\\'));
        }

        #[test]
        fn any_bytes_are_taken_or_refused(bytes in prop::collection::vec(any::<u8>(), 0..64)) {
            parse(&[br#"{"text":""#, &bytes[..], br#""}"#].concat()).ok();
        }
    }
}
