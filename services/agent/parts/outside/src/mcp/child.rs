//! A server's process.

use std::{
    io::ErrorKind,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use anyhow::{Context, Result, anyhow};
use rustix::process::{Pid, Signal, kill_process_group};
use steward_kit::{
    child::end_with_parent,
    config::{Secret, outside::McpServer},
};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, BufReader},
    process::{self, ChildStderr, ChildStdin, ChildStdout, Command},
    sync::watch,
    time::timeout,
};

/// Besides `LC_…`. Any other variable may hold one of Steward's secrets.
const INHERITED: [&str; 9] = ["PATH", "HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "TZ", "LANG", "LANGUAGE"];
const TIME_TO_END: Duration = Duration::from_secs(1);
const MAX_LINE_BYTES: u64 = 16 << 10;

pub struct Child {
    process: process::Child,
    /// Launchers such as npx and uvx leave the work to processes of their own.
    group: Option<Pid>,
    last_words: watch::Receiver<String>,
}

impl Child {
    pub fn start(program: &str, settings: &McpServer) -> Result<(Self, (ChildStdout, ChildStdin))> {
        let is_inherited = |name: &str| INHERITED.contains(&name) || name.starts_with("LC_");
        let mut command = Command::new(program);
        command
            .args(settings.args.iter().map(Secret::reveal))
            .env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_inherited)))
            .envs(settings.env.iter().map(|(name, value)| (name, value.reveal())))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .process_group(0);
        if let Some(folder) = &settings.cwd {
            command.current_dir(folder);
        }
        end_with_parent(&mut command);
        let mut process = command.spawn().map_err(|error| {
            let program = program.split_whitespace().next().unwrap_or_default();
            let cure =
                "check `cwd`, and that `command` is only an installed program, with the rest in `args`";
            let cure = if error.kind() == ErrorKind::NotFound { cure } else { "check `command`" };
            anyhow!("cannot start {program}: {error}; {cure}")
        })?;
        let pipes = process.stdout.take().zip(process.stdin.take()).context("it has no pipes")?;
        let (words, last_words) = watch::channel(String::new());
        tokio::spawn(keep_last_line(process.stderr.take().context("it has no pipes")?, words));
        let group = process.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
        Ok((Self { process, group, last_words }, pipes))
    }

    pub async fn ended(&mut self) -> Option<ExitStatus> {
        self.process.wait().await.ok()
    }

    /// Call it after closing its input. Says how it ended, if it has failed by itself.
    pub async fn stop(mut self) -> Option<String> {
        let status = timeout(TIME_TO_END, self.ended()).await.ok().flatten();
        for signal in [Signal::TERM, Signal::KILL] {
            self.signal(signal);
            drop(timeout(TIME_TO_END, self.ended()).await);
        }
        self.group = None;
        drop(timeout(TIME_TO_END, self.last_words.wait_for(|_| false)).await);
        let words = self.last_words.borrow().clone();
        let words = if words.is_empty() { words } else { format!(" after saying: {words}") };
        status.filter(|status| !status.success()).map(|status| format!("it ended ({status}){words}"))
    }

    fn signal(&self, signal: Signal) {
        // The only error is that they have all ended.
        let _ = self.group.map(|group| kill_process_group(group, signal));
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.signal(Signal::TERM);
    }
}

/// Ends with the process. Python's last line is its error; Node and npm follow theirs with other lines.
async fn keep_last_line(errors: ChildStderr, kept: watch::Sender<String>) {
    let (mut errors, mut bytes) = (BufReader::new(errors), Vec::new());
    let is_error = |line: &str| line.contains("Error");
    while (&mut errors).take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).await.is_ok_and(|read| read > 0) {
        let line = String::from_utf8_lossy(&bytes).trim().to_owned();
        if !line.is_empty() && (is_error(&line) || !is_error(&kept.borrow())) {
            kept.send_replace(line);
        }
        bytes.clear();
    }
}
