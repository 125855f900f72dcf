//! Other people's programs, which `make test-tools` has installed.

use std::{path::PathBuf, process::Stdio};

use anyhow::{Context, Result};
use serde_json::Value;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdout, Command},
};

use crate::within;

pub fn installed(path: &str) -> PathBuf {
    dirs::cache_dir().unwrap_or_default().join("steward-tests").join(path)
}

pub fn repository(path: &str) -> PathBuf {
    PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).join(path)
}

pub fn python() -> Command {
    let mut command = Command::new(installed("peers/bin/python"));
    command.env("NO_PROXY", "*").env("no_proxy", "*").kill_on_drop(true);
    command
}

/// A program that runs beside a test, and is talked to in lines.
pub struct Peer {
    pub process: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Peer {
    pub fn start(command: &mut Command) -> Result<Self> {
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn();
        let mut process = spawned.context("run `make test-tools` first")?;
        Ok(Self { lines: BufReader::new(process.stdout.take().context("it has no pipe")?).lines(), process })
    }

    /// One of `tests/peers`.
    pub fn script(name: &str, arguments: &[&str]) -> Result<Self> {
        Self::start(python().arg(repository("tests/peers").join(name)).args(arguments))
    }

    pub async fn line(&mut self) -> Result<String> {
        within("a peer's next line", self.lines.next_line()).await??.context("the peer has ended")
    }

    pub async fn json(&mut self) -> Result<Value> {
        let line = self.line().await?;
        serde_json::from_str(&line).context(line)
    }

    /// The next line of JSON that has `key`.
    pub async fn until(&mut self, key: &str) -> Result<Value> {
        loop {
            if let Some(value) = self.json().await.with_context(|| format!("waiting for {key}"))?.get(key) {
                return Ok(value.clone());
            }
        }
    }

    pub async fn tell(&mut self, line: impl std::fmt::Display) -> Result<()> {
        Ok(self
            .process
            .stdin
            .as_mut()
            .context("it has no pipe")?
            .write_all(format!("{line}\n").as_bytes())
            .await?)
    }
}
