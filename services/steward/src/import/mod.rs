//! `steward import`: another product's settings as Steward's. Whatever is not carried over is named.

mod models;
mod moss;

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Map, Value};
use steward_kit::{config::Config, text};

use crate::{init::write_new, output};

/// The source, from which each value is removed as it is used, and the configuration that grows from it.
pub struct Import {
    source: Value,
    config: Value,
    notes: Vec<String>,
}

impl Import {
    /// The text or number at the dotted `path`, in any letter case, unless it is blank or a placeholder.
    fn take(&mut self, path: &str) -> Option<String> {
        let text = text_of(self.slot(path).filter(|value| !value.is_object() && !value.is_array())?.take())?;
        let is_placeholder = text.bytes().all(|byte| byte == b'a' || byte == b'x') && text.len() > 2;
        is_placeholder.then(|| self.notes.push(format!("{path} was never filled in")));
        Some(text).filter(|_| !is_placeholder)
    }

    fn slot(&mut self, path: &str) -> Option<&mut Value> {
        path.split('.').try_fold(&mut self.source, |value, key| {
            value
                .as_object_mut()?
                .iter_mut()
                .find(|(name, _)| name.eq_ignore_ascii_case(key))
                .map(|(_, value)| value)
        })
    }

    /// A section that has no switch is on.
    fn is_on(&mut self, switch: &str) -> bool {
        self.take(switch)
            .is_none_or(|value| ["1", "true", "yes", "on"].contains(&value.to_lowercase().as_str()))
    }

    fn set(&mut self, path: &str, value: impl Into<Value>) {
        let value = value.into();
        if !value.is_null() {
            *path.split('.').fold(&mut self.config, |section, key| &mut section[key]) = value;
        }
    }

    fn carry(&mut self, from: &str, to: &str) {
        let value = self.take(from);
        self.set(to, value);
    }
}

fn text_of(value: Value) -> Option<String> {
    let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().into());
    Some(text).filter(|text| !text.is_empty() && !value.is_null())
}

fn leftovers(value: &Value, path: &str) -> Vec<String> {
    let under = |key: &str| if path.is_empty() { key.into() } else { format!("{path}.{key}") };
    match value {
        Value::Null => Vec::new(),
        Value::Object(keys) => keys.iter().flat_map(|(key, value)| leftovers(value, &under(key))).collect(),
        _ => vec![path.into()],
    }
}

/// No error quotes the file, which holds secrets.
fn read(file: &Path) -> Result<Value> {
    let source = text::read_file(file, 1)?.replace("\r\n", "\n");
    let is_assignment = |line: &str| line.split_once('=').is_some_and(|(name, _)| !name.contains(':'));
    let first = source.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    if !is_assignment(first.context("it is empty")?) {
        let place = |error: serde_saphyr::Error| {
            error.location().map(|it| format!(" at line {}", it.line())).unwrap_or_default()
        };
        return serde_saphyr::from_str(&source)
            .map_err(|error| anyhow!("it is neither YAML nor a .env file{}", place(error)));
    }
    let pair = |(index, pair): (usize, Result<(String, String), _>)| {
        pair.map(|(name, value)| (name, value.into())).map_err(|_| {
            anyhow!("its setting number {} is no NAME=VALUE; quote a value that has spaces", index + 1)
        })
    };
    Ok(dotenvy::from_read_iter(source.as_bytes())
        .enumerate()
        .map(pair)
        .collect::<Result<Map<_, _>>>()?
        .into())
}

pub fn run(file: &Path, out: &Path) -> Result<()> {
    let source = read(file).with_context(|| format!("cannot import {}", file.display()))?;
    let mut import = Import { source, config: Value::Null, notes: Vec::new() };
    if ["agent_config", "llm.provider", "tts.provider", "asr.provider", "keyword"]
        .iter()
        .any(|key| import.slot(key).is_some())
    {
        moss::config(&mut import, &std::path::absolute(file)?);
    } else if ["LLM_MODEL", "HASS_URL", "LLM_URL", "TAVILY_API_KEY", "OPENWEATHERMAP_API_KEY"]
        .iter()
        .any(|key| import.slot(key).is_some())
    {
        moss::environment(&mut import);
    } else {
        models::list(&mut import);
    }
    ensure!(
        !import.config.is_null(),
        "{} has nothing to carry over; it must be moss's config.yml or .env, or a list of models",
        file.display()
    );
    let yaml = serde_saphyr::to_string(&import.config)?;
    let left = leftovers(&import.source, "").into_iter().map(|key| format!("not carried over: {key}"));
    let unfinished =
        Config::check_text(&yaml).err().map(|error| format!("mend this before you start: {error:#}"));
    let notes = Vec::from_iter(import.notes.into_iter().chain(left).chain(unfinished));
    if out == Path::new("-") {
        output::line(yaml.trim_end())?;
    } else {
        write_new(out, &yaml)?;
        output::line(format_args!(
            "Wrote {}, with the keys in it. Check it with `steward doctor`.",
            out.display()
        ))?;
    }
    notes.iter().for_each(|note| output::note(text::one_line(note)));
    Ok(())
}
