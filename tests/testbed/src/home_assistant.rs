//! A real Home Assistant with its demo devices, run by `tests/home-assistant`.

use std::{fs::File, path::PathBuf, process::Command};

use anyhow::{Context, Result, ensure};
use futures_util::{SinkExt, StreamExt};
use reqwest::RequestBuilder;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

use crate::{free_port, within};

pub struct HomeAssistant {
    pub url: String,
    pub token: String,
    client: reqwest::Client,
    /// A user's checkouts share one installation, so their tests take turns.
    _claim: File,
}

fn folder() -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("there is no cache folder")?.join("steward-tests/home-assistant"))
}

fn script(action: &str, arguments: &[&str]) -> Result<String> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../home-assistant");
    let output = Command::new("python3").args([script, action]).arg(folder()?).args(arguments).output()?;
    ensure!(
        output.status.success(),
        "Home Assistant did not {action}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}

impl HomeAssistant {
    /// A fresh home.
    pub fn start() -> Result<Self> {
        let claim = File::create(folder()?.with_extension("lock")).context("run `make test-tools` first")?;
        claim.lock()?;
        // A run that was interrupted leaves one behind.
        script("stop", &[])?;
        let printed = script("start", &[&free_port()?.to_string()])?;
        let value = |key| {
            printed.split_whitespace().find_map(|pair| pair.strip_prefix(key)).map(String::from).context(key)
        };
        let client = crate::http()?;
        Ok(Self { url: value("HA_URL=")?, token: value("HA_TOKEN=")?, client, _claim: claim })
    }

    pub fn stop(&self) -> Result<()> {
        script("stop", &[]).map(drop)
    }

    pub fn resume(&self) -> Result<()> {
        script("resume", &[]).map(drop)
    }

    /// The section of Steward's configuration that points here.
    pub fn section(&self, token: &str) -> String {
        format!("home_assistant: {{url: '{}', token: '{token}'}}", self.url)
    }

    async fn send(&self, request: RequestBuilder) -> Result<Value> {
        Ok(request.bearer_auth(&self.token).send().await?.error_for_status()?.json().await?)
    }

    pub async fn entity(&self, entity_id: &str) -> Result<Value> {
        self.send(self.client.get(format!("{}/api/states/{entity_id}", self.url))).await
    }

    /// The id of the entity whose id ends so.
    pub async fn entity_ending(&self, ending: &str) -> Result<String> {
        let all = self.send(self.client.get(format!("{}/api/states", self.url))).await?;
        let mut ids = all.as_array().into_iter().flatten().filter_map(|entity| entity["entity_id"].as_str());
        Ok(ids.find(|id| id.ends_with(ending)).context("there is none")?.to_owned())
    }

    pub async fn post(&self, path: &str, body: Value) -> Result<Value> {
        self.send(self.client.post(format!("{}{path}", self.url)).json(&body)).await
    }

    /// Adds the Wyoming server at `port` as an integration.
    pub async fn add_wyoming(&self, port: u16) -> Result<()> {
        let flow = self.post("/api/config/config_entries/flow", json!({"handler": "wyoming"})).await?;
        let step =
            format!("/api/config/config_entries/flow/{}", flow["flow_id"].as_str().unwrap_or_default());
        let outcome = self.post(&step, json!({"host": "127.0.0.1", "port": port})).await?;
        ensure!(outcome["type"] == "create_entry", "{outcome}");
        Ok(())
    }

    /// One WebSocket command, as the administrator.
    pub async fn command(&self, mut command: Value) -> Result<Value> {
        let (mut socket, _) =
            tokio_tungstenite::connect_async(format!("{}/api/websocket", self.url.replacen("http", "ws", 1)))
                .await?;
        command["id"] = 1.into();
        for message in [json!({"type": "auth", "access_token": self.token}), command] {
            within("Home Assistant", socket.next()).await?;
            socket.send(Message::text(message.to_string())).await?;
        }
        let answer: Value = serde_json::from_str(
            within("Home Assistant", socket.next()).await?.context("it hung up")??.to_text()?,
        )?;
        ensure!(answer["success"] == true, "{answer}");
        Ok(answer["result"].clone())
    }

    pub async fn expose(&self, entity_id: &str, exposed: bool) -> Result<()> {
        let kind = "homeassistant/expose_entity";
        self.command(json!({"type": kind, "assistants": ["conversation"], "entity_ids": [entity_id], "should_expose": exposed})).await.map(drop)
    }

    /// The token of a new user who is no administrator.
    pub async fn ordinary_token(&self) -> Result<String> {
        let user = self
            .command(json!({"type": "config/auth/create", "name": "Guest", "group_ids": ["system-users"]}))
            .await?;
        let (client, kind) = (format!("{}/", self.url), "config/auth_provider/homeassistant/create");
        self.command(
            json!({"type": kind, "user_id": user["user"]["id"], "username": "guest", "password": "guest"}),
        )
        .await?;
        let flow = self
            .post(
                "/auth/login_flow",
                json!({"client_id": client, "redirect_uri": client, "handler": ["homeassistant", null]}),
            )
            .await?;
        let step = format!("/auth/login_flow/{}", flow["flow_id"].as_str().unwrap_or_default());
        let code =
            self.post(&step, json!({"client_id": client, "username": "guest", "password": "guest"})).await?;
        let form = format!(
            "grant_type=authorization_code&client_id={client}&code={}",
            code["result"].as_str().unwrap_or_default()
        );
        let request = self
            .client
            .post(format!("{}/auth/token", self.url))
            .header("content-type", "application/x-www-form-urlencoded");
        Ok(self.send(request.body(form)).await?["access_token"]
            .as_str()
            .context("no token was given")?
            .to_owned())
    }
}

impl Drop for HomeAssistant {
    fn drop(&mut self) {
        drop(self.stop());
    }
}
