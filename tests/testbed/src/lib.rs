//! Real parts for the tests and benchmarks: the stack, a sound server, Home Assistant and voices.

mod board;
mod browser;
mod cable;
mod cases;
mod chaos;
mod fleet;
mod home_assistant;
mod keyword_library;
mod listener;
mod llama;
mod mcp;
mod mosquitto;
mod peer;
mod phone;
mod reverberation;
mod room;
mod scripted_model;
mod sound_server;
mod speech_services;
mod stack;
mod tools;
mod turns;
mod voice;
mod web_service;
mod workshop;

use std::{
    net::{Ipv4Addr, TcpListener},
    ops::Range,
    sync::atomic::{AtomicU32, Ordering},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
pub use board::Board;
pub use browser::Browser;
pub use cases::{HARD_CASES, HARD_HOME, HardCase, Tally};
pub use chaos::{Chaos, Fault, Recovery, Verdict};
pub use fleet::Fleet;
pub use home_assistant::HomeAssistant;
pub use keyword_library::KeywordLibrary;
pub use listener::Listener;
pub use llama::LlamaServer;
pub use mcp::McpServer;
pub use mosquitto::{Mosquitto, MqttClient};
pub use peer::{Peer, installed, python, repository};
pub use phone::{AudioSocket, Handset, SipCaller};
pub use reverberation::{SimulatedRoom, long_replies};
pub use room::{NOTICE, Room};
pub use rustix::process::Signal;
pub use scripted_model::{Envelope, Script, ScriptedModel};
pub use sound_server::{Acoustics, SoundServer};
pub use speech_services::SpeechServices;
pub use stack::{Outcome, Stack, steward};
use tokio::process::Command;
pub use voice::{Voice, fan_noise, joined, over, silence};
pub use web_service::{WebRequest, WebService};
pub use workshop::Workshop;

/// Only a broken product takes this long, however slow the machine.
pub const PATIENCE: Duration = Duration::from_secs(90);

/// Waits for `work`, and names `what` if it never comes.
pub async fn within<T>(what: &str, work: impl Future<Output = T>) -> Result<T> {
    tokio::time::timeout(PATIENCE, work).await.with_context(|| format!("gave up waiting for {what}"))
}

/// Repeats `check` until it holds.
pub async fn eventually(what: &str, mut check: impl AsyncFnMut() -> bool) -> Result<()> {
    let poll = async {
        while !check().await {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    within(what, poll).await
}

pub fn http() -> Result<reqwest::Client> {
    steward_kit::install_tls();
    Ok(reqwest::Client::builder().no_proxy().timeout(PATIENCE).build()?)
}

/// Writes `ca.pem` into `folder`, and `cert.pem` with `key.pem`, which it signs for localhost.
pub async fn make_certificates(folder: &std::path::Path) -> Result<()> {
    let key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -x509 -days 2";
    let script = format!(
        "openssl req {key} -subj /CN=ca -keyout ca.key -out ca.pem && \
         openssl req {key} -subj /CN=localhost -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE \
         -CA ca.pem -CAkey ca.key -keyout key.pem -out cert.pem"
    );
    output_of(Command::new("sh").args(["-c", &script]).current_dir(folder)).await.map(drop)
}

/// `source` is one of the C files beside this one.
fn compile_library(source: &str, library: &std::path::Path, flags: &[&str]) -> Result<()> {
    let source = format!("{}/src/{source}", env!("CARGO_MANIFEST_DIR"));
    let mut cc = std::process::Command::new("cc");
    let built = cc.args(["-Wall", "-Wextra", "-shared", "-fPIC", &source]).args(flags);
    let built = built.arg("-o").arg(library).output()?;
    ensure!(built.status.success(), String::from_utf8(built.stderr)?);
    Ok(())
}

/// What a program printed, unless it failed.
pub async fn output_of(command: &mut Command) -> Result<String> {
    let outcome = Outcome::of(command.kill_on_drop(true)).await.context("run `make test-tools` first")?;
    ensure!(outcome.succeeded, "{:?} failed: {}{}", command.as_std(), outcome.stdout, outcome.stderr);
    Ok(outcome.stdout)
}

/// From below the range that Linux gives to outgoing connections, so that none takes it while its server is down.
pub fn free_port() -> Result<u16> {
    const PORTS: Range<u32> = 21_000..32_000;
    static GIVEN: AtomicU32 = AtomicU32::new(0);
    // Test programs that run at once start far apart.
    let first = std::process::id().wrapping_mul(997);
    let next = || first.wrapping_add(GIVEN.fetch_add(1, Ordering::Relaxed)) % (PORTS.end - PORTS.start);
    PORTS
        .map(|_| (PORTS.start + next()) as u16)
        .find(|port| TcpListener::bind((Ipv4Addr::LOCALHOST, *port)).is_ok())
        .context("no port is free")
}

pub fn signal(pid: u32, signal: Signal) -> Result<()> {
    Ok(rustix::process::kill_process(
        rustix::process::Pid::from_raw(pid.try_into()?).context("no such process")?,
        signal,
    )?)
}
