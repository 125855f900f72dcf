//! A real Chromium, driven over its DevTools protocol.

use std::{path::Path, process::Stdio};

use anyhow::{Context, Result, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::{
    net::TcpStream,
    process::{Child, Command},
};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, tungstenite::Message};

use crate::{eventually, http, within};

pub struct Browser {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    commands: u64,
    /// Exceptions, and whatever broke the page's security policy.
    pub errors: Vec<String>,
    _process: Child,
    _profile: TempDir,
}

impl Browser {
    /// Its microphone plays the WAV file at `microphone`, once.
    pub async fn start(microphone: Option<&Path>) -> Result<Self> {
        let (profile, mut command) = (tempfile::tempdir()?, Command::new("chromium"));
        command.args([
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--remote-debugging-port=0",
            "--no-first-run",
        ]);
        command.args([
            "--disable-background-networking",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]);
        command.args([
            "--ignore-certificate-errors",
            "--use-fake-ui-for-media-stream",
            "--use-fake-device-for-media-stream",
        ]);
        command.args(
            microphone.map(|file| format!("--use-file-for-fake-audio-capture={}%noloop", file.display())),
        );
        command.arg(format!("--user-data-dir={}", profile.path().display())).arg("about:blank");
        let process = command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .kill_on_drop(true)
            .spawn()
            .context("run `make test-tools`")?;
        let mut address = None;
        let page = async || {
            let port = std::fs::read_to_string(profile.path().join("DevToolsActivePort")).ok()?;
            let targets: Vec<Value> = http()
                .ok()?
                .get(format!("http://127.0.0.1:{}/json", port.lines().next()?))
                .send()
                .await
                .ok()?
                .json()
                .await
                .ok()?;
            Some(
                targets.iter().find(|target| target["type"] == "page")?["webSocketDebuggerUrl"]
                    .as_str()?
                    .to_owned(),
            )
        };
        eventually("Chromium", async || {
            address = page().await;
            address.is_some()
        })
        .await?;
        let (socket, _) = tokio_tungstenite::connect_async(address.unwrap_or_default()).await?;
        let mut browser =
            Self { socket, commands: 0, errors: Vec::new(), _process: process, _profile: profile };
        browser.send("Runtime.enable", json!({})).await?;
        browser.send("Log.enable", json!({})).await?;
        browser.resize(1_280, 800).await?;
        Ok(browser)
    }

    pub async fn send(&mut self, method: &str, params: Value) -> Result<Value> {
        self.commands += 1;
        self.socket
            .send(Message::text(json!({"id": self.commands, "method": method, "params": params}).to_string()))
            .await?;
        loop {
            let message: Value = serde_json::from_str(
                within(method, self.socket.next()).await?.context("Chromium has gone")??.to_text()?,
            )?;
            if message["method"] == "Runtime.exceptionThrown"
                || message["params"]["entry"]["source"] == "security"
            {
                self.errors.push(message["params"].to_string());
            }
            if message["id"] == self.commands {
                ensure!(message["error"].is_null(), "{method}: {message}");
                return Ok(message["result"].clone());
            }
        }
    }

    pub async fn resize(&mut self, width: u32, height: u32) -> Result<()> {
        let metrics = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.send("Emulation.setDeviceMetricsOverride", metrics).await.map(drop)
    }

    pub async fn open(&mut self, url: &str) -> Result<()> {
        self.send("Page.navigate", json!({"url": url})).await?;
        self.until("document.querySelector('nav a')").await
    }

    pub async fn evaluate(&mut self, script: &str) -> Result<Value> {
        let request =
            json!({"expression": script, "returnByValue": true, "awaitPromise": true, "userGesture": true});
        let answer = self.send("Runtime.evaluate", request).await?;
        ensure!(answer["exceptionDetails"].is_null(), "{script}: {}", answer["result"]["description"]);
        Ok(answer["result"]["value"].clone())
    }

    pub async fn until(&mut self, condition: &str) -> Result<()> {
        let waited = eventually(condition, async || {
            self.evaluate(&format!("!!({condition})")).await.is_ok_and(|it| it == true)
        })
        .await;
        let shown = self.evaluate("document.body.innerText").await.unwrap_or_default();
        waited.with_context(|| format!("the page shows {shown}, with the errors {:?}", self.errors))
    }

    pub async fn shows(&mut self, text: &str) -> Result<()> {
        self.until(&format!("document.body.innerText.includes({})", json!(text))).await
    }

    /// Clicks the first visible `selector` that has exactly this `text`, or any if that is empty.
    pub async fn click(&mut self, selector: &str, text: &str) -> Result<()> {
        let (selector, text) = (json!(selector), json!(text));
        let found = format!(
            "[...document.querySelectorAll({selector})].find(it => it.checkVisibility() && (!{text} || it.textContent === {text}))"
        );
        self.until(&format!("(it => it && !it.disabled && (it.click(), true))({found})")).await
    }

    /// Types over what `selector` holds. A line's end is the Enter key.
    pub async fn write(&mut self, selector: &str, text: &str) -> Result<()> {
        let found =
            format!("[...document.querySelectorAll({})].find(it => it.checkVisibility())", json!(selector));
        self.until(&format!("(it => it && (it.focus(), it.select(), true))({found})")).await?;
        self.send("Input.insertText", json!({"text": text.trim_end()})).await?;
        if text.ends_with('\n') {
            self.send(
                "Input.dispatchKeyEvent",
                json!({"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 13}),
            )
            .await?;
        }
        Ok(())
    }

    /// Into the folder that `SCREENSHOTS` names, if it names one.
    pub async fn screenshot(&mut self, name: &str) -> Result<()> {
        let Some(folder) = std::env::var_os("SCREENSHOTS") else { return Ok(()) };
        let picture = self.send("Page.captureScreenshot", json!({})).await?;
        Ok(std::fs::write(
            Path::new(&folder).join(format!("{name}.png")),
            BASE64_STANDARD.decode(picture["data"].as_str().unwrap_or_default())?,
        )?)
    }
}
