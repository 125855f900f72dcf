//! `steward up` in a folder of its own, seen from outside.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::{ExitStatus, Stdio},
};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use steward_kit::{
    audio::{self, Sound},
    bus::Bus,
    config::Config,
    health::{self, Instance, State},
};
use tempfile::TempDir;
use tokio::process::{Child, Command};

use crate::{Signal, eventually, signal, within};

/// The executable, kept away from the user's sound cards, configuration and network.
pub fn steward(folder: &Path) -> Command {
    let this = std::env::current_exe().unwrap_or_default();
    let mut command = Command::new(this.ancestors().nth(2).unwrap_or(&this).join("steward"));
    command.current_dir(folder).stdin(Stdio::null()).kill_on_drop(true).env_remove("STEWARD_CONFIG");
    command
        .env("STEWARD_DATA", folder.join("data"))
        .env("XDG_CONFIG_HOME", folder)
        .env("ALSA_CONFIG_PATH", "/dev/null");
    command.env("STEWARD_MODELS__DOWNLOAD", "false");
    command
}

/// What a command did.
#[derive(Debug)]
pub struct Outcome {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub async fn of(command: &mut Command) -> Result<Self> {
        let output = tokio::time::timeout(3 * crate::PATIENCE, command.output()).await??;
        let text = |bytes| String::from_utf8(bytes);
        Ok(Self {
            succeeded: output.status.success(),
            stdout: text(output.stdout)?,
            stderr: text(output.stderr)?,
        })
    }

    /// One value for each line.
    pub fn json(&self) -> Result<Vec<Value>> {
        ensure!(self.succeeded, "the command failed: {}", self.stderr);
        self.stdout.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
    }

    /// Checks that it failed with one line, which holds `cause`.
    pub fn refused(&self, cause: &str) -> Result<()> {
        ensure!(
            !self.succeeded && self.stderr.lines().count() == 1 && self.stderr.contains(cause),
            "wanted one line with {cause:?}: {self:?}"
        );
        Ok(())
    }
}

pub struct Stack {
    // Declared first, so that it ends before its folder is removed.
    pub process: Child,
    pub bus: Bus,
    pub config: Config,
    pub folder: TempDir,
    environment: Vec<(String, String)>,
}

async fn launch(folder: &Path, environment: &[(String, String)]) -> Result<(Child, Bus, Config)> {
    let log_path = folder.join("up.log");
    let log = File::create(&log_path)?;
    let mut up = steward(folder);
    up.args(["up", "--port", "0"]).envs(environment.iter().cloned());
    let mut process = up.stdout(log.try_clone()?).stderr(log).spawn()?;
    let read_log = || fs::read_to_string(&log_path).unwrap_or_default();
    let is_ready = || read_log().lines().any(|line| line.starts_with("ready"));
    let waited = eventually("`ready`", async || is_ready() || !matches!(process.try_wait(), Ok(None))).await;
    ensure!(waited.is_ok() && is_ready(), "the stack did not start:\n{}", read_log());
    let config: Config = serde_json::from_slice(&fs::read(folder.join("data/stack.json"))?)?;
    Ok((process, Bus::connect(&config.nats, None).await?, config))
}

impl Stack {
    /// With no sound card, and with the quick Mandarin voice unless `yaml` has a `tts` section.
    pub async fn start(yaml: &str) -> Result<Self> {
        Self::start_with(yaml, &[]).await
    }

    /// Quick to start: it has no model files, so it takes only typed requests.
    pub async fn start_for_text(yaml: &str) -> Result<Self> {
        let nowhere =
            ["STEWARD_MODELS__CACHE", "STEWARD_MODELS__FOLDER"].map(|name| (name, "no-models".into()));
        Self::start_with(yaml, &nowhere).await
    }

    pub async fn start_with(yaml: &str, environment: &[(&str, String)]) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let voices = if yaml.contains("tts:") { "" } else { "tts: {voices: {zh: espeak}}" };
        fs::write(folder.path().join("steward.yaml"), format!("{yaml}\n{voices}\n"))?;
        let environment =
            Vec::from_iter(environment.iter().map(|(name, value)| (name.to_string(), value.clone())));
        let (process, bus, config) = launch(folder.path(), &environment).await?;
        Ok(Self { process, bus, config, folder, environment })
    }

    /// `kill -9` of every process, and a new start from the same folder. The bus is a new one.
    pub async fn crash_and_restart(&mut self) -> Result<()> {
        signal(self.process.id().context("the stack has ended")?, Signal::STOP)?;
        let children = self.children()?;
        for (_, pid) in &children {
            signal(*pid, Signal::KILL)?;
        }
        self.stop(Signal::KILL).await?;
        self.start_again().await
    }

    pub async fn start_again(&mut self) -> Result<()> {
        (self.process, self.bus, self.config) = launch(self.folder.path(), &self.environment).await?;
        Ok(())
    }

    /// Starts one more agent, which ends when it is dropped.
    pub async fn add_agent(&self, environment: &[(&str, &str)]) -> Result<Child> {
        let mut command = self.command(&["run", "agent", "--config", "steward.yaml"]);
        let agent = command
            .envs(self.environment.clone())
            .envs(environment.iter().copied())
            .stdout(Stdio::null())
            .spawn()?;
        let is_ready = async || {
            let all = health::discover(&self.bus).await.unwrap_or_default();
            all.iter().any(|one| Some(one.pid) == agent.id().map(u64::from) && one.state == State::Ready)
        };
        eventually("the second agent", is_ready).await?;
        Ok(agent)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.path("up.log")).unwrap_or_default()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = steward(self.folder.path());
        command.args(arguments);
        command
    }

    pub async fn run(&self, arguments: &[&str]) -> Result<Outcome> {
        Outcome::of(&mut self.command(arguments)).await
    }

    /// `steward ask --json`.
    pub async fn ask(&self, arguments: &[&str]) -> Result<Value> {
        self.run(&[&["ask", "--json"], arguments].concat()).await?.json()?.pop().context("it printed no turn")
    }

    pub async fn ask_aloud(&self, sound: &Sound) -> Result<Value> {
        audio::write_wav(&self.path("asked.wav"), sound)?;
        self.ask(&["--wav", "asked.wav"]).await
    }

    /// `steward listen --json`, in a room that is in `area`.
    pub async fn listen(&self, area: &str, sound: &Sound) -> Result<Vec<Value>> {
        let name = format!("{area}.wav");
        audio::write_wav(&self.path(&name), sound)?;
        self.run(&["listen", "--json", "--area", area, "--wav", &name]).await?.json()
    }

    pub async fn load_home(&self, home: &Value) -> Result<()> {
        fs::write(self.path("home.json"), home.to_string())?;
        let outcome = self.run(&["home", "load", "home.json"]).await?;
        ensure!(outcome.succeeded, outcome.stderr);
        Ok(())
    }

    pub async fn state_of(&self, entity_id: &str) -> Result<Value> {
        let entities = self.run(&["home", "list", "--json"]).await?.json()?.pop().unwrap_or_default();
        let entity =
            entities.as_array().into_iter().flatten().find(|entity| entity["entity_id"] == entity_id);
        Ok(entity.map(|entity| entity["state"].clone()).unwrap_or_default())
    }

    /// `None` waits for the entity to be gone.
    pub async fn until_state(&self, entity_id: &str, state: Option<&str>) -> Result<()> {
        eventually(entity_id, async || self.state_of(entity_id).await.is_ok_and(|now| now.as_str() == state))
            .await
    }

    /// Waits until a replica of `service` is in `state`.
    pub async fn until(&self, service: &str, state: State) -> Result<Instance> {
        let mut found = None;
        let look = async || {
            let instances = health::discover(&self.bus).await.unwrap_or_default();
            found =
                instances.into_iter().find(|instance| instance.service == service && instance.state == state);
            found.is_some()
        };
        eventually(&format!("{service} to be {state:?}"), look).await.with_context(|| self.log())?;
        found.context("it was just found")
    }

    /// The processes that `up` has started, by service name.
    pub fn children(&self) -> Result<Vec<(String, u32)>> {
        let pid = self.process.id().context("the stack has ended")?;
        let named = |child: &str| {
            let command = fs::read_to_string(format!("/proc/{child}/cmdline")).ok()?;
            let service = command.split('\0').skip_while(|word| *word != "run").nth(1);
            Some((service.unwrap_or("nats-server").to_owned(), child.parse().ok()?))
        };
        Ok(fs::read_to_string(format!("/proc/{pid}/task/{pid}/children"))?
            .split_whitespace()
            .filter_map(named)
            .collect())
    }

    pub fn signal_service(&self, service: &str, which: Signal) -> Result<()> {
        signal(
            self.children()?.into_iter().find(|(name, _)| name == service).context("no such service")?.1,
            which,
        )
    }

    pub async fn stop(&mut self, which: Signal) -> Result<ExitStatus> {
        signal(self.process.id().context("the stack has ended")?, which)?;
        Ok(within("the stack to stop", self.process.wait()).await??)
    }
}

impl Drop for Stack {
    /// The test runner shows the log only for a test that fails.
    fn drop(&mut self) {
        if self.process.id().is_some() {
            eprintln!("the stack's log:\n{}", self.log());
        }
        let is_refused = self.log().to_lowercase().contains("permissions violation");
        assert!(!is_refused || std::thread::panicking(), "a service did what the table of subjects forbids");
    }
}
