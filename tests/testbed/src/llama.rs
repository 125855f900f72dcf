//! A real llama.cpp server with a very small model, both installed by `tests/llama-cpp`.

use std::{
    fs::{self, File},
    process::Stdio,
};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use tokio::process::{Child, Command};

use crate::{eventually, free_port};

pub struct LlamaServer {
    _process: Child,
    port: u16,
    folder: TempDir,
}

impl LlamaServer {
    pub const CONTEXT_TOKENS: usize = 8_192;

    pub async fn start() -> Result<Self> {
        let installed =
            dirs::cache_dir().context("there is no cache folder")?.join("steward-tests/llama-cpp");
        let (port, folder) = (free_port()?, tempfile::tempdir()?);
        let log = File::create(folder.path().join("log"))?;
        let mut process = Command::new(installed.join("llama/bin/llama-server"))
            .arg("--model")
            .arg(installed.join("model.gguf"))
            .args(["--host", "127.0.0.1", "--port", &port.to_string(), "--jinja", "--offline", "--no-warmup"])
            // Its threads spin while they wait for each other, which is very slow on a busy machine.
            .args(["--threads", "1", "--parallel", "1", "--ctx-size", &Self::CONTEXT_TOKENS.to_string()])
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log)
            .kill_on_drop(true)
            .spawn()
            .context("llama.cpp is not installed; run `make test-tools`")?;
        steward_kit::install_tls();
        let client = reqwest::Client::builder().no_proxy().build()?;
        let health = format!("http://127.0.0.1:{port}/health");
        let is_ready =
            async || client.get(&health).send().await.is_ok_and(|answer| answer.status().is_success());
        let waited =
            eventually("llama.cpp", async || is_ready().await || !matches!(process.try_wait(), Ok(None)))
                .await;
        let server = Self { _process: process, port, folder };
        ensure!(waited.is_ok() && is_ready().await, "llama.cpp did not start:\n{}", server.log());
        Ok(server)
    }

    /// An entry for `llms` that points here. Its answers are short, and always the same.
    pub fn section(&self, name: &str) -> String {
        self.section_with(name, "")
    }

    /// With more `keys`, such as `extra_body: {tool_choice: required}`.
    pub fn section_with(&self, name: &str, keys: &str) -> String {
        format!(
            "{name}: {{provider: llama.cpp, base_url: 'http://127.0.0.1:{}/v1', temperature: 0, max_tokens: 48, \
             timeout_s: 90, {keys}}}",
            self.port
        )
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap_or_default()
    }
}
