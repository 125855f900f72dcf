//! The `tools` section.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use reqwest::header::{HeaderName, HeaderValue};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Secret, values, within};

const MAX_MCP_SERVERS: usize = 32;

section!(Tools {
    #[serde(deserialize_with = "values::may_be_empty")]
    weather: Weather = Weather::default(),
    #[serde(deserialize_with = "values::may_be_empty")]
    search: Search = Search::default(),
    #[serde(alias = "mcpServers", deserialize_with = "values::may_be_empty")]
    mcp: BTreeMap<String, McpServer> = BTreeMap::new(),
});

section!(Weather {
    provider: Option<WeatherProvider> = None,
    api_key: Option<Secret> = None,
    #[serde(alias = "url")]
    base_url: Option<String> = None,
    geocoding_url: Option<String> = None,
});

section!(Search {
    provider: Option<SearchProvider> = None,
    api_key: Option<Secret> = None,
    #[serde(alias = "url")]
    base_url: Option<String> = None,
    max_results: usize = 5,
    cse_id: Option<Secret> = None,
});

// The aliases, and the keys after `disabled`, are what other programs' `mcpServers` files hold.
section!(McpServer {
    command: Option<String> = None,
    #[serde(deserialize_with = "values::may_be_empty")]
    args: Vec<Secret> = Vec::new(),
    #[serde(deserialize_with = "values::may_be_empty")]
    env: BTreeMap<String, Secret> = BTreeMap::new(),
    cwd: Option<PathBuf> = None,
    #[serde(alias = "serverUrl", alias = "httpUrl")]
    url: Option<Secret> = None,
    token: Option<Secret> = None,
    #[serde(deserialize_with = "values::may_be_empty")]
    headers: BTreeMap<String, Secret> = BTreeMap::new(),
    #[serde(alias = "includeTools", deserialize_with = "values::one_or_many_if_any")]
    tools: Option<Vec<String>> = None,
    #[serde(alias = "excludeTools", alias = "disabledTools", deserialize_with = "values::one_or_many")]
    exclude: Vec<String> = Vec::new(),
    timeout_s: f32 = 30.0,
    disabled: bool = false,
    #[serde(alias = "type", alias = "transportType")]
    transport: Option<String> = None,
    #[serde(rename = "autoApprove", alias = "alwaysAllow", alias = "trust")]
    auto_approve: Value = Value::Null,
    timeout: Value = Value::Null,
    description: Value = Value::Null,
});

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum WeatherProvider {
    #[serde(rename = "open-meteo")]
    OpenMeteo,
    OpenWeatherMap,
    Off,
}

impl TryFrom<String> for WeatherProvider {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let choices =
            [("open-meteo", Self::OpenMeteo), ("openweathermap", Self::OpenWeatherMap), ("off", Self::Off)];
        values::choice(&text.replace('_', "-"), &choices)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum SearchProvider {
    Tavily,
    Searxng,
    Serper,
    Off,
}

const GOOGLE_HAS_CLOSED: &str = "Google's Custom Search has closed, so Steward does not use its keys; \
    set `tools.search.provider` to serper (Google's results), tavily or searxng";

impl TryFrom<String> for SearchProvider {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.to_lowercase().starts_with("google") {
            return Err(GOOGLE_HAS_CLOSED.into());
        }
        let choices = [
            ("tavily", Self::Tavily),
            ("searxng", Self::Searxng),
            ("serper", Self::Serper),
            ("off", Self::Off),
        ];
        values::choice(&text, &choices)
    }
}

impl Weather {
    pub fn key(&self) -> Option<&str> {
        filled(&self.api_key)
    }

    pub fn provider(&self) -> WeatherProvider {
        let implied = self.key().map_or(WeatherProvider::OpenMeteo, |_| WeatherProvider::OpenWeatherMap);
        self.provider.unwrap_or(implied)
    }

    fn check(&self) -> Result<()> {
        ensure!(
            self.provider() != WeatherProvider::OpenWeatherMap || self.key().is_some(),
            "OpenWeatherMap needs `tools.weather.api_key`; set it, or use open-meteo, which needs no key"
        );
        check_url("tools.weather.base_url", self.base_url.as_deref())?;
        check_url("tools.weather.geocoding_url", self.geocoding_url.as_deref())
    }
}

impl Search {
    pub fn key(&self) -> Option<&str> {
        filled(&self.api_key)
    }

    pub fn provider(&self) -> SearchProvider {
        self.provider.unwrap_or(match (self.key(), &self.base_url) {
            (Some(key), _) if key.starts_with("tvly-") => SearchProvider::Tavily,
            (None, Some(_)) => SearchProvider::Searxng,
            _ => SearchProvider::Off,
        })
    }

    fn check(&self) -> Result<()> {
        within("tools.search.max_results", self.max_results, 1..=20)?;
        check_url("tools.search.base_url", self.base_url.as_deref())?;
        let is_google = self.cse_id.is_some() || self.key().is_some_and(|key| key.starts_with("AIza"));
        ensure!(!is_google || self.provider == Some(SearchProvider::Off), GOOGLE_HAS_CLOSED);
        check_header("`tools.search.api_key`", self.key())?;
        match (self.provider(), self.key()) {
            (SearchProvider::Off, Some(_)) if self.provider.is_none() => {
                bail!(
                    "say whose key `tools.search.api_key` is: set `tools.search.provider` to tavily or serper"
                )
            }
            (SearchProvider::Tavily | SearchProvider::Serper, None) => {
                bail!("this search provider needs a key; set `tools.search.api_key`")
            }
            (SearchProvider::Searxng, _) if self.base_url.is_none() => {
                bail!("SearXNG needs `tools.search.base_url`, the address of your instance")
            }
            _ => Ok(()),
        }
    }
}

impl McpServer {
    pub fn token(&self) -> Option<&str> {
        filled(&self.token).map(|token| token.trim_start_matches("Bearer "))
    }

    /// Whether the tool that the server calls `name` is to be offered.
    pub fn offers(&self, name: &str) -> bool {
        let is_in = |names: &[String]| names.iter().any(|it| it == "*" || it.eq_ignore_ascii_case(name));
        self.tools.as_deref().is_none_or(is_in) && !is_in(&self.exclude)
    }

    fn check(&self) -> Result<()> {
        within("timeout_s", self.timeout_s, 0.1..=60.0)?;
        ensure!(self.command.is_some() != self.url.is_some(), "give it either a `command` or a `url`");
        ensure!(
            !self.transport.as_ref().is_some_and(|name| name.eq_ignore_ascii_case("sse")),
            "the old SSE transport is not supported; use the server's streamable HTTP address, often /mcp"
        );
        ensure!(
            self.url.is_some() || (self.token.is_none() && self.headers.is_empty()),
            "`token` and `headers` go with a `url`; give a `command` its keys in `env`"
        );
        check_url("url", self.url.as_ref().map(Secret::reveal))?;
        check_header("`token`", self.token())?;
        for (name, value) in &self.headers {
            // A name that lacks its space after the colon holds the value, so it is not shown.
            ensure!(
                name.parse::<HeaderName>().is_ok(),
                "a name in `headers` is invalid; write `Name: value`"
            );
            check_header(&format!("the header {name}"), Some(value.reveal().trim()))?;
        }
        Ok(())
    }
}

impl Tools {
    pub fn mcp_servers(&self) -> impl Iterator<Item = (&String, &McpServer)> {
        self.mcp.iter().filter(|(_, server)| !server.disabled)
    }

    pub(super) fn check(&self) -> Result<()> {
        self.weather.check()?;
        self.search.check()?;
        ensure!(
            self.mcp_servers().count() <= MAX_MCP_SERVERS,
            "`tools.mcp` has more than {MAX_MCP_SERVERS} servers; disable some"
        );
        self.mcp_servers()
            .try_for_each(|(name, server)| server.check().with_context(|| format!("`tools.mcp.{name}`")))
    }

    pub(super) fn anchor_paths(&mut self, folder: &Path) {
        for server in self.mcp.values_mut() {
            let cwd = server.cwd.as_ref().map_or_else(|| folder.into(), |cwd| values::anchored(cwd, folder));
            // A bare name is looked for on the PATH.
            if let Some(command) = server.command.as_mut().filter(|command| command.contains('/')) {
                *command = values::anchored(Path::new(command), &cwd).display().to_string();
            }
            server.cwd = Some(cwd);
        }
    }
}

/// A variable that is set but empty, as Compose files leave them, is no key.
fn filled(secret: &Option<Secret>) -> Option<&str> {
    secret.as_ref().map(|secret| secret.reveal().trim()).filter(|text| !text.is_empty())
}

fn check_url(key: &str, url: Option<&str>) -> Result<()> {
    ensure!(
        url.is_none_or(super::values::is_web),
        "`{key}` must be an address that starts with http:// or https://"
    );
    Ok(())
}

fn check_header(what: &str, value: Option<&str>) -> Result<()> {
    let is_valid = value.is_none_or(|value| HeaderValue::from_str(value).is_ok());
    ensure!(is_valid, "{what} holds a line break or another control character; copy it again");
    Ok(())
}

#[cfg(test)]
mod tests;
