//! From a YAML file and the environment to a checked [`Config`].

use std::{collections::HashMap, path::Path};

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;

use super::{Config, values};
use crate::text;

const MAX_FILE_MIB: u64 = 1;
const VARIABLE_PREFIX: &str = "STEWARD_";
const VARIABLE_SEPARATOR: &str = "__";

type Environment = HashMap<String, String>;

impl Config {
    /// The defaults, then `file`, then the environment.
    pub fn load(file: Option<&Path>) -> Result<Self> {
        let environment = environment();
        let base = file.map(|path| from_file(path, &environment)).transpose()?;
        base.unwrap_or_default().overridden(&environment)
    }

    /// Whether `yaml` would load.
    pub fn check_text(yaml: &str) -> Result<()> {
        from_yaml(yaml, Path::new("."), &environment())?.check()
    }

    /// This configuration with the environment's overrides.
    pub fn with_environment(self) -> Result<Self> {
        self.overridden(&environment())
    }

    /// The variable that overrides `key`, such as `STEWARD_ASR__MODEL` for `asr.model`.
    pub fn variable_for(key: &str) -> String {
        format!("{VARIABLE_PREFIX}{}", key.replace('.', VARIABLE_SEPARATOR).to_uppercase())
    }

    /// Whether `variable` is meant to override a key. Other programs set `STEWARD_…` variables too.
    pub fn is_override(variable: &str) -> bool {
        variable.strip_prefix(VARIABLE_PREFIX).is_some_and(|key| {
            ["LANGUAGE", "LLMS", "TOOLS", "ENGINES", "SATELLITES"].contains(&key)
                || key.contains(VARIABLE_SEPARATOR)
        })
    }

    fn overridden(mut self, environment: &Environment) -> Result<Self> {
        for (variable, text) in
            environment.iter().filter(|(name, text)| Self::is_override(name) && !text.is_empty())
        {
            let key = variable[VARIABLE_PREFIX.len()..].to_lowercase();
            // Containers get their secrets as files. Any other value is taken as it is.
            let is_file = text.starts_with("${file:") && text.ends_with('}');
            let value = if is_file { expand(text, Path::new("."), environment) } else { Ok(text.clone()) };
            self = value
                .and_then(|value| self.with_value(&key, &value))
                .with_context(|| format!("cannot use the variable {variable}"))?;
        }
        self.anchor_paths(&std::env::current_dir().unwrap_or_default());
        self.check()?;
        Ok(self)
    }

    fn with_value(&self, key: &str, text: &str) -> Result<Self> {
        let mut tree = serde_json::to_value(self)?;
        let mut slot = &mut tree;
        for part in key.split(VARIABLE_SEPARATOR) {
            if slot.is_null() {
                *slot = Value::Object(Default::default());
            }
            let Value::Object(section) = slot else { bail!("there is no key `{part}` there") };
            // Names that the owner chooses, as under `llms`, may be new, and have any letter case.
            let name = section.keys().find(|name| name.eq_ignore_ascii_case(part)).cloned();
            slot = section.entry(name.unwrap_or_else(|| part.to_owned())).or_insert(Value::Null);
        }
        *slot = match slot {
            Value::Null | Value::String(_) => text.into(),
            Value::Array(_) if !text.starts_with('[') => text.split(',').map(str::trim).collect(),
            _ => serde_saphyr::from_str(text).map_err(|error| anyhow!(describe(&error)))?,
        };
        // The YAML reader takes a number from a text, which a key that was unset may need.
        serde_saphyr::from_str(&tree.to_string())
            .map_err(|error| anyhow!(describe(&error).replace("line 1: ", "")))
    }
}

fn environment() -> Environment {
    std::env::vars_os()
        .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
        .collect()
}

fn from_file(path: &Path, environment: &Environment) -> Result<Config> {
    let yaml = text::read_file(path, MAX_FILE_MIB)?;
    let absolute = std::path::absolute(path)?;
    from_yaml(&yaml, absolute.parent().unwrap_or(&absolute), environment)
        .with_context(|| path.display().to_string())
}

fn from_yaml(yaml: &str, folder: &Path, environment: &Environment) -> Result<Config> {
    let written: Option<Config> = serde_saphyr::from_str(yaml).map_err(|error| anyhow!(describe(&error)))?;
    let mut tree = serde_json::to_value(written.unwrap_or_default())?;
    expand_all(&mut tree, folder, environment)?;
    let mut config: Config = serde_json::from_value(tree)?;
    config.anchor_paths(folder);
    Ok(config)
}

/// One line, without the library's excerpt of the file, which may hold a token.
fn describe(error: &serde_saphyr::Error) -> String {
    match error.without_snippet() {
        serde_saphyr::Error::SerdeUnknownField { field, expected, location } => {
            format!("line {}: {}", location.line(), unknown_key(field, expected.iter().copied()))
        }
        other => text::one_line(&other.to_string()),
    }
}

fn unknown_key<'a>(key: &str, known: impl Iterator<Item = &'a str>) -> String {
    // A missing space, as in `token:abc`, makes the value part of the key.
    let key = key.split([':', '=']).next().unwrap_or_default();
    let likeness = |known: &str| strsim::jaro_winkler(&key.to_lowercase(), known);
    let nearest = known.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or_default();
    format!("unknown key `{key}`; the nearest known key is `{nearest}`")
}

fn expand_all(value: &mut Value, folder: &Path, environment: &Environment) -> Result<()> {
    match value {
        Value::String(text) => *text = expand(text, folder, environment)?,
        Value::Array(items) => items.iter_mut().try_for_each(|item| expand_all(item, folder, environment))?,
        Value::Object(keys) => {
            keys.values_mut().try_for_each(|item| expand_all(item, folder, environment))?
        }
        _ => {}
    }
    Ok(())
}

/// Replaces `${NAME}` by that variable and `${file:PATH}` by that file's text.
fn expand(mut text: &str, folder: &Path, environment: &Environment) -> Result<String> {
    let mut expanded = String::new();
    while let Some((before, (name, after))) =
        text.split_once("${").and_then(|(a, b)| Some((a, b.split_once('}')?)))
    {
        expanded.push_str(before);
        if let Some(path) = name.strip_prefix("file:") {
            expanded
                .push_str(text::read_file(&values::anchored(Path::new(path), folder), MAX_FILE_MIB)?.trim());
        } else {
            let unset =
                || format!("the variable {name} is not set; export it, or write the value in the file");
            expanded.push_str(environment.get(name).with_context(unset)?);
        }
        text = after;
    }
    Ok(expanded + text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::{CueSound, Locale};

    fn load(yaml: &str, variables: &[(&str, &str)]) -> Result<Config> {
        let environment =
            variables.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        from_yaml(yaml, Path::new("/etc/steward"), &environment)?.overridden(&environment)
    }

    fn refusal(yaml: &str, variables: &[(&str, &str)]) -> String {
        format!("{:#}", load(yaml, variables).unwrap_err())
    }

    #[test]
    fn empty_files_and_sections_give_the_defaults() {
        for yaml in ["", "# nothing yet\n", "asr:\n  # model: whisper-small\nplayer:\n"] {
            assert_eq!(load(yaml, &[]).unwrap(), Config::default(), "{yaml:?}");
        }
    }

    #[test]
    fn an_unknown_key_names_its_line_and_the_nearest_key() {
        let message = refusal("language: en\nwakeword:\n  sensitivty: 0.4\n", &[]);
        assert_eq!(message, "line 3: unknown key `sensitivty`; the nearest known key is `sensitivity`");
        assert!(refusal("", &[("STEWARD_ASR__MODLE", "x")]).contains("nearest known key is `model`"));
    }

    #[test]
    fn values_are_taken_as_people_type_them() {
        let yaml = "language: ZH_cn\r\nwakeword: {phrases: jarvis,}\r\nplayer:\r\n  cues: {woke: ding.mp3, error: off}\r\n";
        let config = load(yaml, &[]).unwrap();
        assert_eq!(config.language, Locale::Mandarin);
        assert_eq!(config.wakeword.phrases, ["jarvis"]);
        assert_eq!(config.player.cues.woke, CueSound::File("/etc/steward/ding.mp3".into()));
        assert_eq!(config.player.cues.error, CueSound::Off);
    }

    #[test]
    fn the_environment_overrides_the_file() {
        let variables = [
            ("STEWARD_ASR__NO_SPEECH_S", "3"),
            ("STEWARD_WAKEWORD__PHRASES", "jarvis, 小爱同学"),
            ("STEWARD_NATS__PASSWORD", "0123"),
            ("STEWARD_SERVICE_HOST", "set by Kubernetes"),
        ];
        let config = load("asr: {no_speech_s: 9, max_speech_s: 20}", &variables).unwrap();
        assert_eq!((config.asr.no_speech_s, config.asr.max_speech_s), (3.0, 20.0));
        assert_eq!(config.wakeword.phrases, ["jarvis", "小爱同学"]);
        assert_eq!(config.nats.password.unwrap().reveal(), "0123");
    }

    #[test]
    fn secrets_come_from_variables_and_files_and_are_never_shown() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), "\u{feff}from-a-file\r\n").unwrap();
        let yaml = format!(
            "home_assistant: {{url: 'http://ha', token: '${{HA_TOKEN}}'}}\nnats: {{password: '${{file:{}}}'}}",
            file.path().display()
        );
        let config = load(&yaml, &[("HA_TOKEN", "from-a-variable")]).unwrap();
        assert!(!format!("{config:?}").contains("from-a"));
        assert_eq!(config.home_assistant.token.unwrap().reveal(), "from-a-variable");
        assert_eq!(config.nats.password.unwrap().reveal(), "from-a-file");
        assert!(refusal(&yaml, &[]).contains("HA_TOKEN is not set"));
        let named = format!("${{file:{}}}", file.path().display());
        let config = load("", &[("STEWARD_NATS__PASSWORD", &named)]).unwrap();
        assert_eq!(config.nats.password.unwrap().reveal(), "from-a-file");
        for broken in ["home_assistant: {token: hunter2, url: [}", "home_assistant: {token:hunter2}"] {
            assert!(!refusal(broken, &[]).contains("hunter2"), "{broken}");
        }
    }

    #[test]
    fn a_value_out_of_range_names_the_range() {
        assert_eq!(refusal("player: {volume: 80}", &[]), "`player.volume` is 80; set it between 0 and 1");
    }

    #[test]
    fn the_manual_describes_every_key() {
        fn keys(value: &Value, path: &str) -> Vec<String> {
            let Value::Object(section) = value else { return vec![path[1..].to_owned()] };
            section.iter().flat_map(|(key, value)| keys(value, &format!("{path}.{key}"))).collect()
        }
        let pages = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs")).unwrap();
        let manual: String = pages.flat_map(|page| std::fs::read_to_string(page.unwrap().path())).collect();
        for key in keys(&serde_json::to_value(Config::default()).unwrap(), "") {
            assert!(manual.contains(&format!("`{key}`")), "no page in docs/ has `{key}`");
        }
    }
}
