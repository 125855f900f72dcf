//! `tools.json`: reading it, and reading it again when it changes.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    fmt,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{
    Deserialize, Deserializer,
    de::{self, IgnoredAny, MapAccess, Visitor},
};
use steward_kit::{config::gpio::Gpio, json, text};
use tracing::warn;

use crate::status::{Part, Status};

const MAX_FILE_MIB: u64 = 1;
const MAX_COMMANDS: usize = 500;
const MAX_TOKEN_CHARACTERS: usize = 100;
const MAX_DESCRIPTION_CHARACTERS: usize = 500;
const LOOK_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    /// Without its braces.
    pub token: String,
    pub script: String,
    pub description: Option<String>,
}

/// How many commands the file at `path` holds, or what is wrong with it.
pub fn check_file(path: &Path) -> Result<usize> {
    Ok(parse(&text::read_file(path, MAX_FILE_MIB)?).with_context(|| path.display().to_string())?.len())
}

pub struct CommandFile {
    source: Option<(PathBuf, Part)>,
    last_text: RefCell<Option<String>>,
}

impl CommandFile {
    pub fn new(settings: &Gpio, status: &Status) -> Self {
        Self {
            source: settings.commands.clone().map(|path| (path, status.part())),
            last_text: RefCell::default(),
        }
    }

    /// The commands, if the file has changed and is sound.
    pub async fn read(&self) -> Option<Vec<Command>> {
        let (path, part) = self.source.as_ref()?;
        let (path, last_text) = (path.clone(), self.last_text.take());
        let read = move || match text::read_file(&path, MAX_FILE_MIB) {
            Err(error) => (None, Some(Err(error))),
            Ok(json) if Some(&json) == last_text.as_ref() => (last_text, None),
            Ok(json) => {
                let parsed = parse(&json).with_context(|| path.display().to_string());
                (Some(json), Some(parsed))
            }
        };
        let (json, parsed) = tokio::task::spawn_blocking(read).await.ok()?;
        self.last_text.replace(json);
        parsed?
            .inspect(|commands| part.works(format!("commands: {}", commands.len())))
            .inspect_err(|error| part.fails("the commands stay as they were", error))
            .ok()
    }

    pub async fn follow(&self, changed: impl Fn(Vec<Command>)) {
        while self.source.is_some() {
            tokio::time::sleep(LOOK_INTERVAL).await;
            if let Some(commands) = self.read().await {
                changed(commands);
            }
        }
    }
}

fn parse(json: &str) -> Result<Vec<Command>> {
    let cure = r#"write it like [{"token": "{uptime}", "command": "uptime -p"}]"#;
    let listed: Vec<Command> = json::parse(json).map_err(|error| anyhow!("{error}; {cure}"))?;
    ensure!(listed.len() <= MAX_COMMANDS, "it has more than the limit of {MAX_COMMANDS} commands");
    let mut commands = Vec::<Command>::new();
    for command in listed {
        if commands.iter().any(|earlier| earlier.token == command.token) {
            warn!("the token {{{}}} has two commands; the first is used", command.token);
        } else {
            commands.push(command);
        }
    }
    Ok(commands)
}

/// Written out so that keys have any letter case, and so that an error gets its entry's line.
impl<'de> Deserialize<'de> for Command {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entry)
    }
}

struct Entry;

impl<'de> Visitor<'de> for Entry {
    type Value = Command;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object with a token and a command")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entry: A) -> Result<Command, A::Error> {
        let mut texts = BTreeMap::new();
        while let Some(key) = entry.next_key::<String>()? {
            let key = key.trim().to_lowercase();
            if !["token", "command", "description"].contains(&key.as_str()) {
                warn!("a command's key `{}` is ignored", text::one_line(&key));
                entry.next_value::<IgnoredAny>()?;
            } else if texts.insert(key.clone(), entry.next_value::<Option<String>>()?).is_some() {
                return Err(de::Error::custom(format!("`{key}` is given twice")));
            }
        }
        let mut take = |key: &str| texts.remove(key).flatten().filter(|text| !text.trim().is_empty());
        let token = take("token").ok_or_else(|| de::Error::missing_field("token"))?;
        let token = token.trim().trim_start_matches('{').trim_end_matches('}').trim().to_owned();
        let is_odd = |letter: char| letter.is_control() || "{}".contains(letter);
        if !(1..=MAX_TOKEN_CHARACTERS).contains(&token.chars().count()) || token.contains(is_odd) {
            let rule =
                format!("a token must be 1 to {MAX_TOKEN_CHARACTERS} characters within one pair of braces");
            return Err(de::Error::custom(rule));
        }
        let script = take("command").ok_or_else(|| de::Error::missing_field("command"))?;
        let description =
            take("description").map(|text| text.chars().take(MAX_DESCRIPTION_CHARACTERS).collect());
        Ok(Command { token, script, description })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_taken_as_people_write_it() {
        let script = "echo 'a, ]' & true".to_owned();
        let wanted = [Command { token: "raise servo".into(), script, description: None }];
        for json in [
            r#"[{"token": "{raise servo}", "command": "echo 'a, ]' & true"}]"#,
            "[\r\n{\"token\": \"raise servo\",\r\n\"command\": \"echo 'a, ]' & true\",},\r\n]\r\n",
            r#"[{"Token": " { raise servo } ", "COMMAND": "echo 'a, ]' & true", "description": null, "id": [1]}]"#,
            r#"[{"token": "{raise servo}", "command": "echo 'a, ]' & true"}, {"token": "raise servo", "command": "b"}]"#,
        ] {
            assert_eq!(parse(json).unwrap(), wanted, "{json}");
        }
    }

    #[test]
    fn a_mistake_names_its_line() {
        for entry in [
            r#"{"token": "{b}" "command": "b"}"#,
            r#"{"token": "{b}"}"#,
            r#"{"token": "{}", "command": "b"}"#,
            r#"{"token": "{b}", "command": 7}"#,
            r#"{"token": "{b}", "command": "b", "command": "c"}"#,
            r#""b""#,
        ] {
            let error =
                parse(&format!("[\n{{\"token\": \"a\", \"command\": \"a\"}},\n{entry}\n]")).unwrap_err();
            assert!(error.to_string().contains("line 3"), "{entry}: {error}");
        }
    }

    #[test]
    fn deep_nesting_is_refused_without_a_crash() {
        for opening in ["[", "{a:", "['}]',"] {
            let error = parse(&format!("[{{other: {}", opening.repeat(100_000))).unwrap_err();
            assert!(error.to_string().contains("nested deeper"), "{error}");
        }
    }
}
