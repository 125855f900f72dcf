//! A line under `/sys/class/gpio`, for older kernels. It stays exported, so that it holds its last level.

use std::{
    fs,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, ensure};
use tokio::time::{Instant, sleep};

/// Inputs are sampled, because many lines of older boards have no interrupt.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// udev opens a new line's files to the `gpio` group a moment after they appear.
const UDEV_DELAY: Duration = Duration::from_secs(2);

pub struct Line {
    value: PathBuf,
}

impl Line {
    /// An output if it has a `first_level`, which it has from the moment that it is one.
    pub async fn open(root: &Path, number: u32, first_level: Option<bool>) -> Result<Self> {
        ensure!(root.is_dir(), "there is no {}; give the pin a `line` instead", root.display());
        let folder = root.join(format!("gpio{number}"));
        let mut patience = Instant::now();
        if !folder.exists() {
            let cure = "a sysfs number is the chip's base plus the line's offset, and the line must be free";
            write(&root.join("export"), &number.to_string())
                .map_err(|error| explained(&error, &format!("cannot export {number}"), cure))?;
            patience += UDEV_DELAY;
        }
        let direction = first_level.map_or("in", |high| if high { "high" } else { "low" });
        // Another program may have left the line inverted.
        let set_up = || {
            write(&folder.join("active_low"), "0").and_then(|()| write(&folder.join("direction"), direction))
        };
        while let Err(error) = set_up() {
            if Instant::now() >= patience {
                return Err(explained(
                    &error,
                    &format!("cannot set up {}", folder.display()),
                    "try another line",
                ));
            }
            sleep(SAMPLE_INTERVAL).await;
        }
        Ok(Self { value: folder.join("value") })
    }

    pub fn set(&self, high: bool) -> Result<()> {
        write(&self.value, if high { "1" } else { "0" })
            .with_context(|| format!("cannot write {}", self.value.display()))
    }

    pub fn read(&self) -> Result<bool> {
        let value = fs::read(&self.value).with_context(|| format!("cannot read {}", self.value.display()))?;
        Ok(value.starts_with(b"1"))
    }

    pub async fn edge(&self, high: bool) -> Result<bool> {
        while self.read()? == high {
            sleep(SAMPLE_INTERVAL).await;
        }
        Ok(!high)
    }
}

fn write(path: &Path, text: &str) -> io::Result<()> {
    fs::OpenOptions::new().write(true).truncate(true).open(path)?.write_all(text.as_bytes())
}

fn explained(error: &io::Error, what: &str, cure: &str) -> anyhow::Error {
    let cure =
        if error.kind() == ErrorKind::PermissionDenied { "add this user to the gpio group" } else { cure };
    anyhow!("{what} ({error}); {cure}")
}
