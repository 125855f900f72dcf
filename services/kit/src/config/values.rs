//! The kinds of value that keys take.

use std::{
    fmt,
    path::{Path, PathBuf},
    str::FromStr,
};

use serde::{Deserialize, Deserializer, Serialize};
use steward_proto::v1::Language;

pub(super) fn is_web(address: &str) -> bool {
    reqwest::Url::parse(address).is_ok_and(|url| ["http", "https"].contains(&url.scheme()))
}

/// Text that `Debug` does not show.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Secret(String);

impl Secret {
    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl From<String> for Secret {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("<secret>")
    }
}

/// Lets a type be written as text, through its `FromStr`.
macro_rules! from_text {
    ($($name:ty),*) => {
        $(impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        })*
    };
}

from_text!(Locale, FollowUp, LogLevel, LogFormat, OtlpProtocol, CueSound, Units);

pub(super) fn choice<T: Copy>(text: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
    let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
    chosen.map(|(_, value)| *value).ok_or_else(|| format!("`{text}` is not one of {}", names.join(", ")))
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Locale {
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh-CN")]
    Mandarin,
}

impl FromStr for Locale {
    type Err = String;

    fn from_str(tag: &str) -> Result<Self, String> {
        let language = tag.split(['-', '_']).next().unwrap_or_default();
        choice(language, &[("en", Self::English), ("zh", Self::Mandarin)])
    }
}

impl Locale {
    /// `language` if it is specified, and otherwise this one.
    pub fn unless(self, language: Language) -> Language {
        if language == Language::Unspecified { self.into() } else { language }
    }
}

impl From<Locale> for Language {
    fn from(locale: Locale) -> Self {
        match locale {
            Locale::English => Self::English,
            Locale::Mandarin => Self::Mandarin,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Units {
    Metric,
    Imperial,
}

impl FromStr for Units {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        choice(text, &[("metric", Self::Metric), ("imperial", Self::Imperial)])
    }
}

/// After which replies the microphone opens with no wake phrase.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum FollowUp {
    Questions,
    Always,
    Never,
}

impl FromStr for FollowUp {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        choice(text, &[("questions", Self::Questions), ("always", Self::Always), ("never", Self::Never)])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LogLevel {
    Warn,
    Info,
    Debug,
}

impl FromStr for LogLevel {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        choice(text, &[("warn", Self::Warn), ("info", Self::Info), ("debug", Self::Debug)])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    Text,
    Json,
}

impl FromStr for LogFormat {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        choice(text, &[("text", Self::Text), ("json", Self::Json)])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum OtlpProtocol {
    Http,
    Grpc,
}

impl FromStr for OtlpProtocol {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        choice(text.trim_end_matches("/protobuf"), &[("http", Self::Http), ("grpc", Self::Grpc)])
    }
}

impl From<LogLevel> for tracing::Level {
    fn from(level: LogLevel) -> Self {
        match level {
            LogLevel::Warn => Self::WARN,
            LogLevel::Info => Self::INFO,
            LogLevel::Debug => Self::DEBUG,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CueSound {
    Generated,
    Off,
    #[serde(untagged)]
    File(PathBuf),
}

impl CueSound {
    pub(super) fn path_mut(&mut self) -> Option<&mut PathBuf> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

impl FromStr for CueSound {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Ok(match text.to_lowercase().as_str() {
            "generated" | "on" | "true" => Self::Generated,
            "off" | "false" | "none" => Self::Off,
            _ => Self::File(text.into()),
        })
    }
}

/// A list of one may be written without its brackets.
pub(super) fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(one_or_many_if_any(deserializer)?.unwrap_or_default())
}

pub(super) fn paths<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<PathBuf>, D::Error> {
    Ok(one_or_many(deserializer)?.into_iter().map(PathBuf::from).collect())
}

pub(super) fn one_or_many_if_any<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Vec<String>>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a text, or a list of texts")]
    enum Texts {
        One(String),
        Many(Vec<String>),
    }
    Ok(Option::deserialize(deserializer)?.map(|texts| match texts {
        Texts::One(text) => vec![text],
        Texts::Many(texts) => texts,
    }))
}

/// `path` as seen from `folder`, with `~` as the user's home.
pub(super) fn anchored(path: &Path, folder: &Path) -> PathBuf {
    match (path.strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(path),
    }
}

/// A section whose keys are all commented out reads as null.
pub(super) fn may_be_empty<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    deserializer: D,
) -> Result<T, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}
