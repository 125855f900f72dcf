//! Getting a picture from the camera or the screen. Neither is open between calls.

use std::{io::ErrorKind, path::Path, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use steward_kit::{config::gpio::Gpio, worker::Worker};
use tokio::{io::AsyncReadExt, process::Command, sync::Mutex, time::timeout};

use super::{picture::Picture, x11};
use crate::process;

const CAPTURE_LIMIT: Duration = Duration::from_secs(15);
const MAX_MIB: usize = 32;
/// A webcam's first frames are dark, until its exposure has settled.
const SKIPPED_FRAMES: &str = "15";

pub struct Camera {
    settings: Gpio,
    /// A device streams to one program at a time.
    turn: Mutex<()>,
}

impl Camera {
    pub fn new(settings: &Gpio) -> Self {
        Self { settings: settings.clone(), turn: Mutex::new(()) }
    }

    pub async fn frame(&self) -> Result<Picture> {
        let _turn = self.turn.lock().await;
        match (&self.settings.camera_file, &self.settings.camera_command) {
            (Some(path), _) => {
                from_file(path).await.with_context(|| format!("cannot read {}", path.display()))
            }
            (_, Some(script)) => from_program(process::shell(script)).await.context("`gpio.camera_command`"),
            _ => from_webcam(&self.settings.camera_device).await,
        }
    }
}

pub struct Screen {
    script: Option<String>,
    /// A thread of its own, since an X server can hang.
    x11: Worker<()>,
}

impl Screen {
    pub async fn new(settings: &Gpio) -> Result<Self> {
        Ok(Self { script: settings.screen_command.clone(), x11: Worker::start(|| Ok(())).await? })
    }

    pub async fn shot(&self) -> Result<Picture> {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        if let Some(script) = &self.script {
            from_program(process::shell(script)).await.context("`gpio.screen_command`")
        } else if is_set("WAYLAND_DISPLAY") {
            // DISPLAY is set here too, but XWayland's root window is blank.
            let mut grim = Command::new("grim");
            grim.args(["-l", "1", "-"]);
            from_program(grim)
                .await
                .context("no screenshot from grim; on GNOME or KDE, set `gpio.screen_command`")
        } else {
            ensure!(is_set("DISPLAY"), "there is no desktop; start Steward within one, or set DISPLAY");
            let shot = timeout(CAPTURE_LIMIT, self.x11.run(|(), _| x11::screenshot())).await;
            Ok(Picture::Pixels(shot.ok().context("the X server does not answer")??))
        }
    }
}

async fn from_webcam(device: &Path) -> Result<Picture> {
    if let Err(error) = tokio::fs::OpenOptions::new().read(true).write(true).open(device).await {
        let cure = match error.kind() {
            ErrorKind::PermissionDenied => "add this user to the video group",
            _ => "plug the camera in, or set `gpio.camera_device`",
        };
        bail!("cannot open {} ({error}); {cure}", device.display());
    }
    let mut command = Command::new("fswebcam");
    command.args([
        "--quiet",
        "--no-banner",
        "--resolution",
        "1280x720",
        "--skip",
        SKIPPED_FRAMES,
        "--jpeg",
        "92",
    ]);
    command.arg("--device").arg(format!("v4l2:{}", device.display())).arg("-");
    from_program(command).await.with_context(|| format!("no picture from {}", device.display()))
}

async fn from_program(command: Command) -> Result<Picture> {
    let program = command.as_std().get_program().display().to_string();
    let ran = process::run(command, CAPTURE_LIMIT, MAX_MIB << 20).await;
    let finished = ran.with_context(|| format!("cannot start {program}; install it"))?;
    let finished = finished.with_context(|| format!("it took more than {} s", CAPTURE_LIMIT.as_secs()))?;
    finished.check()?;
    ensure!(!finished.is_cut, "the picture is larger than the limit of {MAX_MIB} MiB");
    ensure!(!finished.stdout.is_empty(), "it printed no picture{}", finished.complaint());
    Ok(Picture::Encoded(finished.stdout))
}

async fn from_file(path: &Path) -> Result<Picture> {
    let mut bytes = Vec::new();
    tokio::fs::File::open(path).await?.take((MAX_MIB << 20) as u64 + 1).read_to_end(&mut bytes).await?;
    ensure!(bytes.len() <= MAX_MIB << 20, "it is larger than the limit of {MAX_MIB} MiB");
    Ok(Picture::Encoded(bytes))
}
