//! Names that are safe as one token of a subject, by construction.

use std::{fmt, str::FromStr};

const MAX_ID_BYTES: usize = 64;
const MAX_NAME_BYTES: usize = 200;
/// An escaped byte takes three.
const MAX_SITE_BYTES: usize = 3 * MAX_NAME_BYTES + MAX_ID_BYTES;

const SITE_KINDS: [&str; 8] = ["terminal", "listen", "mqtt", "rule", "call", "console", "api", "wyoming"];

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum InvalidId {
    #[error("an id must be 1 to {0} letters, digits, `-` or `_`")]
    Token(usize),
    #[error("a name must be 1 to {MAX_NAME_BYTES} bytes long")]
    Name,
}

/// Something that can fill the `{id}` of a subject.
pub trait Id {
    fn token(&self) -> String;
}

macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $max_bytes:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(String);

        impl $name {
            pub fn generate() -> Self {
                Self(ulid::Ulid::generate().to_string())
            }
        }

        impl FromStr for $name {
            type Err = InvalidId;

            fn from_str(text: &str) -> Result<Self, InvalidId> {
                let safe = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
                if safe && (1..=$max_bytes).contains(&text.len()) {
                    Ok(Self(text.to_owned()))
                } else {
                    Err(InvalidId::Token($max_bytes))
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str(&self.0)
            }
        }

        impl Id for $name {
            fn token(&self) -> String {
                self.0.clone()
            }
        }
    };
}

id!(
    /// A place where someone speaks: a room, a terminal, a call.
    SiteId,
    MAX_SITE_BYTES
);
id!(
    /// One request and its reply.
    TurnId,
    MAX_ID_BYTES
);
id!(
    /// One attempt at a recognition or a synthesis.
    StreamId,
    MAX_ID_BYTES
);
id!(
    /// A tool's name, which every model provider accepts too.
    ToolName,
    MAX_ID_BYTES
);
id!(
    /// A call that waits for a person.
    ReviewId,
    MAX_ID_BYTES
);
id!(
    /// An entry in the ledger, among those of its thread.
    ActionId,
    2 * MAX_ID_BYTES
);

impl ReviewId {
    /// Short enough to type.
    pub fn short() -> Self {
        Self(format!("{:010x}", ulid::Ulid::generate().random() & 0xff_ffff_ffff))
    }
}

impl SiteId {
    /// The site for a name in any script. Different names give different sites.
    pub fn named(name: &str) -> Result<Self, InvalidId> {
        check_name(name)?;
        Ok(Self(escape(name)))
    }

    /// The site of the terminals that talk in `thread`.
    pub fn terminal(thread: &ThreadName) -> Self {
        Self::made_up("terminal", thread)
    }

    /// The site of one of the kinds that [`Self::kind`] knows, for `thread`.
    pub fn made_up(kind: &str, thread: &ThreadName) -> Self {
        Self(format!("{kind}-{}", thread.token()))
    }

    /// What sort of site it is, such as `terminal` or `call`, unless it is a room.
    pub fn kind(&self) -> Option<&str> {
        self.0.split_once('-').map(|(kind, _)| kind).filter(|kind| SITE_KINDS.contains(kind))
    }

    pub fn is_call(&self) -> bool {
        self.kind() == Some("call")
    }
}

/// A conversation's name, as its user gave it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ThreadName(String);

impl ThreadName {
    pub fn generate() -> Self {
        Self(ulid::Ulid::generate().to_string())
    }

    /// The name that [`Id::token`] made this token of.
    pub fn from_token(token: &str) -> Option<Self> {
        let mut parts = token.split('_');
        let mut bytes = Vec::from(parts.next()?);
        for part in parts {
            let (hex, rest) = part.split_at_checked(2)?;
            bytes.push(u8::from_str_radix(hex, 16).ok()?);
            bytes.extend(rest.bytes());
        }
        String::from_utf8(bytes).ok()?.parse().ok()
    }
}

impl FromStr for ThreadName {
    type Err = InvalidId;

    fn from_str(name: &str) -> Result<Self, InvalidId> {
        check_name(name)?;
        Ok(Self(name.to_owned()))
    }
}

impl fmt::Display for ThreadName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl Id for ThreadName {
    fn token(&self) -> String {
        escape(&self.0)
    }
}

/// Any other text, such as a provider's name.
impl Id for String {
    fn token(&self) -> String {
        escape(self)
    }
}

fn check_name(name: &str) -> Result<(), InvalidId> {
    if (1..=MAX_NAME_BYTES).contains(&name.len()) { Ok(()) } else { Err(InvalidId::Name) }
}

fn escape(name: &str) -> String {
    name.bytes()
        .map(|byte| match byte {
            b'-' | b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' => char::from(byte).to_string(),
            _ => format!("_{byte:02x}"),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn wildcards_and_separators_are_not_ids() {
        for text in ["", "a.b", "*", ">", "a b", "a\r\nPUB x", "客厅"] {
            assert!(text.parse::<TurnId>().is_err(), "{text:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_name_becomes_its_own_valid_site(a in "[._2e*> 客a]{1,4}|.{1,50}", b in "[._2e*> 客a]{1,4}") {
            let site = SiteId::named(&a).unwrap();
            prop_assert_eq!(site.to_string().parse(), Ok(site.clone()));
            prop_assert_eq!(site == SiteId::named(&b).unwrap(), a == b);
            prop_assert_eq!(ThreadName::from_token(&a.token()), a.parse().ok());
        }
    }
}
