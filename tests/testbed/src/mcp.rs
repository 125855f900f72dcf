//! Real MCP servers, made with the official Python SDK.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tokio::{
    net::TcpStream,
    process::{Child, Command},
};

use crate::eventually;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum McpServer {
    /// Knows only the protocol's first generation, and crashes on a method that it does not know.
    Old,
    /// Knows both generations, and lists its tools in pages.
    Current,
    /// The same, but it refuses the first generation's handshake.
    NewOnly,
}

impl McpServer {
    pub const ALL: [Self; 3] = [Self::Old, Self::Current, Self::NewOnly];
    pub const TOKEN: &str = "open-sesame";

    pub fn python(self) -> Result<PathBuf> {
        let release = if self == Self::Old { "old" } else { "current" };
        let cache = dirs::cache_dir().context("there is no cache folder")?;
        let python = cache.join("steward-tests/mcp").join(release).join("bin/python");
        ensure!(python.exists(), "the MCP SDK is not installed; run `make test-tools`");
        Ok(python)
    }

    pub fn arguments(self) -> Vec<&'static str> {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../mcp/server.py");
        [script].into_iter().chain((self == Self::NewOnly).then_some("--new-only")).collect()
    }

    pub fn url(self, port: u16) -> String {
        // The old release would redirect to this.
        format!("http://127.0.0.1:{port}/mcp{}", if self == Self::Old { "/" } else { "" })
    }

    /// It notes some of its calls in `calls.txt` in `folder`.
    pub async fn serve_http(self, port: u16, folder: &Path) -> Result<Child> {
        let mut command = Command::new(self.python()?);
        command.args(self.arguments()).args(["--port", &port.to_string()]).env("ACCESS_TOKEN", Self::TOKEN);
        let child = command.current_dir(folder).kill_on_drop(true).spawn()?;
        eventually("the MCP server", async || TcpStream::connect(("127.0.0.1", port)).await.is_ok()).await?;
        Ok(child)
    }
}
