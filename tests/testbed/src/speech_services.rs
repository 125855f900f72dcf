//! The speech engines of `tests/peers/speech.py`, and a real openWakeWord server.

use std::{fs, os::unix::fs::PermissionsExt, path::PathBuf};

use anyhow::Result;
use tempfile::TempDir;
use tokio::{net::TcpStream, process::Command};

use crate::{Peer, eventually, installed, repository};

pub struct SpeechServices {
    pub peer: Peer,
    /// Steward's `engines`: `azure`, `openai`, `wyoming` and `edge`.
    pub section: String,
    /// The real `edge-tts`, pointed at the stand-in.
    pub edge: PathBuf,
    _folder: TempDir,
}

impl SpeechServices {
    pub async fn start() -> Result<Self> {
        let (mut peer, folder) = (Peer::script("speech.py", &[])?, tempfile::tempdir()?);
        let (ports, edge) = (peer.json().await?, folder.path().join("edge-tts"));
        let (http, wyoming) = (&ports["http"], &ports["wyoming"]);
        let (python, script) = (installed("peers/bin/python"), repository("tests/peers/speech.py"));
        fs::write(&edge, format!("#!/bin/sh\nno_proxy='*' exec {python:?} {script:?} {http} \"$@\"\n"))?;
        fs::set_permissions(&edge, fs::Permissions::from_mode(0o755))?;
        let section = format!(
            "engines:
  azure: {{url: 'http://127.0.0.1:{http}/{{service}}', api_key: right-key, timeout_s: 2}}
  openai: {{url: 'http://127.0.0.1:{http}/v1', api_key: right-key}}
  wyoming: {{url: 'tcp://127.0.0.1:{wyoming}'}}
  edge: {{command: {edge:?}, timeout_s: 30}}\n"
        );
        Ok(Self { peer, section, edge, _folder: folder })
    }

    /// `none`, `key`, `quota`, `slow`, `half` or `empty`. Earlier requests are forgotten.
    pub async fn show(&mut self, fault: &str) -> Result<()> {
        self.peer.tell(fault).await?;
        self.peer.until("fault").await.map(drop)
    }
}

impl Peer {
    pub async fn open_wake_word(port: u16) -> Result<Self> {
        let mut command = Command::new(installed("openwakeword/bin/python"));
        command.args(["-m", "wyoming_openwakeword", "--preload-model", "hey_jarvis"]);
        let server = Self::start(command.arg(format!("--uri=tcp://127.0.0.1:{port}")))?;
        eventually("openWakeWord", async || TcpStream::connect(("127.0.0.1", port)).await.is_ok()).await?;
        Ok(server)
    }
}
