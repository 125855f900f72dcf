//! Running another program, within limits of time and output.

use std::{
    process::{ExitStatus, Stdio},
    time::Duration,
};

use anyhow::{Context, Result, bail};
use rustix::process::{Pid, Signal};
use steward_kit::text;
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    process::Command,
    sync::Semaphore,
    time::{sleep, timeout},
};

/// In `echo done & program`, the words may come just after the shell has ended.
const LATE_OUTPUT: Duration = Duration::from_millis(300);
/// Between SIGTERM and SIGKILL, so that a script can stop its motor.
const CLEAN_UP: Duration = Duration::from_millis(500);
const KEPT_STDERR: usize = 4096;
const MAX_CAUSE_CHARACTERS: usize = 200;

/// Pipes that programs in the background still hold.
static LINGERING: Semaphore = Semaphore::const_new(128);

pub struct Finished {
    status: ExitStatus,
    pub stdout: Vec<u8>,
    /// There was more output than is kept.
    pub is_cut: bool,
    stderr: Vec<u8>,
}

impl Finished {
    pub fn check(&self) -> Result<()> {
        if !self.status.success() {
            bail!("it failed ({}){}", self.status, self.complaint());
        }
        Ok(())
    }

    /// A colon and its last line of errors, if there is one.
    pub fn complaint(&self) -> String {
        let said = String::from_utf8_lossy(if self.stderr.is_empty() { &self.stdout } else { &self.stderr });
        let said = without_colours(&said);
        let last = said.lines().map(str::trim).rfind(|line| !line.is_empty());
        let short = |line: &str| text::one_line(&String::from_iter(line.chars().take(MAX_CAUSE_CHARACTERS)));
        last.map(|line| format!(": {}", short(line))).unwrap_or_default()
    }
}

/// Some programs, fswebcam among them, colour their errors even in a pipe.
fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let first = pieces.next();
    let after_code = pieces.map(|piece| piece.split_once(char::is_alphabetic).map_or("", |(_, rest)| rest));
    first.into_iter().chain(after_code).collect()
}

/// `script` must be the owner's own text.
pub fn shell(script: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script]);
    command
}

/// Returns nothing if it outlasts `limit`. Then, or if this is dropped, its whole process group is ended.
/// What it leaves in the background when it ends by itself runs on.
pub async fn run(mut command: Command, limit: Duration, max_bytes: usize) -> Result<Option<Finished>> {
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"STEWARD_"))
    {
        command.env_remove(name);
    }
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
    let mut child = command.spawn()?;
    let mut group = Group(child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)));
    let (mut out, mut errors) = child.stdout.take().zip(child.stderr.take()).context("it has no pipes")?;

    let (mut stdout, mut stderr, mut is_cut) = (Vec::new(), Vec::new(), false);
    let keep_first = |bytes: &[u8]| {
        let room = max_bytes - stdout.len();
        is_cut |= bytes.len() > room;
        stdout.extend_from_slice(&bytes[..bytes.len().min(room)]);
    };
    let keep_last = |bytes: &[u8]| {
        stderr.extend_from_slice(bytes);
        stderr.drain(..stderr.len().saturating_sub(KEPT_STDERR));
    };
    let status = {
        let reading = async { tokio::join!(read(&mut out, keep_first), read(&mut errors, keep_last)) };
        let mut reading = std::pin::pin!(futures_util::future::maybe_done(reading));
        let mut waiting = std::pin::pin!(timeout(limit, child.wait()));
        let ended = tokio::select! {
            ended = &mut waiting => ended,
            () = &mut reading => waiting.await,
        };
        let Ok(status) = ended else {
            group.signal(Signal::TERM);
            sleep(CLEAN_UP).await;
            return Ok(None);
        };
        group.0 = None;
        if timeout(LATE_OUTPUT, reading).await.is_err() {
            tracing::debug!("a command left a program running in the background");
        }
        status?
    };
    // A closed pipe would end a program in the background with SIGPIPE.
    if let Ok(permit) = LINGERING.try_acquire() {
        tokio::spawn(async move {
            tokio::join!(read(&mut out, |_| {}), read(&mut errors, |_| {}));
            drop(permit);
        });
    }
    Ok(Some(Finished { status, stdout, is_cut, stderr }))
}

async fn read(pipe: &mut (impl AsyncRead + Unpin), mut keep: impl FnMut(&[u8])) {
    let mut buffer = vec![0; 16 << 10];
    while let Ok(count @ 1..) = pipe.read(&mut buffer).await {
        keep(&buffer[..count]);
    }
}

/// A process group whose leader has not been reaped, so its id cannot be another's.
struct Group(Option<Pid>);

impl Group {
    fn signal(&self, signal: Signal) {
        if let Some(leader) = self.0 {
            // The only error is that nothing is left to signal.
            let _ = rustix::process::kill_process_group(leader, signal);
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.signal(Signal::KILL);
    }
}
