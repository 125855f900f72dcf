//! Keeping child processes running, and leaving none behind.

use std::{
    net::SocketAddr,
    process::Stdio,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal};
use steward_kit::child::end_with_parent;
use tokio::{
    net::TcpSocket,
    process::{Child, Command},
    sync::watch,
    task::JoinSet,
    time::{sleep, timeout},
};
use tracing::warn;

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// A process that lived this long is restarted with no pause carried over.
const STABLE_AFTER: Duration = Duration::from_secs(5);
const STOP_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Supervisor {
    stopping: watch::Sender<()>,
    children: JoinSet<()>,
    ports: Vec<TcpSocket>,
}

impl Supervisor {
    /// Keeps a port for a child, or any outgoing connection might take it while the child starts or restarts.
    pub fn reserve(&mut self, address: SocketAddr, setting: &str) -> Result<SocketAddr> {
        let socket = steward_kit::service::reserve(address, setting)?;
        let address = socket.local_addr()?;
        self.ports.push(socket);
        Ok(address)
    }

    pub fn keep_running(&mut self, name: &'static str, mut command: Command) -> Result<()> {
        // In a group of its own, Ctrl-C reaches only this process, which then stops the rest in order.
        command.stdin(Stdio::null()).process_group(0).kill_on_drop(true);
        end_with_parent(&mut command);
        let program = command.as_std().get_program().display().to_string();
        let child = command.spawn().with_context(|| format!("cannot start {program}"))?;
        self.children.spawn(supervise(name, command, child, self.stopping.subscribe()));
        Ok(())
    }

    pub async fn stop(self) {
        self.stopping.send_replace(());
        self.children.join_all().await;
    }
}

async fn supervise(name: &str, mut command: Command, first: Child, mut stopping: watch::Receiver<()>) {
    let (mut started, mut pause) = (Ok(first), FIRST_PAUSE);
    loop {
        let since = Instant::now();
        match started {
            Ok(mut child) => tokio::select! {
                biased;
                _ = stopping.changed() => return terminate(child).await,
                status = child.wait() => warn!("{name} ended ({}); restarting it", status.map_or_else(|error| error.to_string(), |status| status.to_string())),
            },
            Err(error) => warn!("cannot restart {name}: {error}"),
        }
        pause = if since.elapsed() > STABLE_AFTER { FIRST_PAUSE } else { LONGEST_PAUSE.min(pause * 2) };
        tokio::select! {
            _ = stopping.changed() => return,
            () = sleep(pause) => started = command.spawn(),
        }
    }
}

async fn terminate(mut child: Child) {
    let pid = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
    let was_asked = pid.is_some_and(|pid| rustix::process::kill_process(pid, Signal::TERM).is_ok());
    if !was_asked || timeout(STOP_TIMEOUT, child.wait()).await.is_err() {
        drop(child.kill().await);
    }
}
