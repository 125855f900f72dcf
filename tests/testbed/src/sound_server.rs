//! A virtual room in PulseAudio, which Steward reaches through cpal and ALSA as it would a sound card.
//!
//! The room is one stereo sink: people speak into the left channel and the loudspeaker plays into the
//! right. One recording of it therefore holds both on the same clock.

use std::{
    fs,
    process::Stdio,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use anyhow::{Context, Result, ensure};
use steward_kit::{
    audio::{self, SPEECH_RATE, Sound, Timeline},
    clock,
};
use tempfile::TempDir;
use tokio::{
    io::AsyncReadExt,
    process::{Child, Command},
};

use crate::{eventually, within};

#[derive(Clone, Copy, PartialEq)]
pub enum Acoustics {
    /// The microphone does not hear the loudspeaker.
    Headset,
    /// It hears the loudspeaker as loudly as the person.
    OpenSpeaker,
}

#[derive(Default)]
pub struct Recording {
    pub people: Vec<f32>,
    pub loudspeaker: Vec<f32>,
    pub timeline: Timeline,
}

pub struct SoundServer {
    processes: Vec<Child>,
    folder: TempDir,
    acoustics: Acoustics,
    recording: Arc<Mutex<Recording>>,
}

impl SoundServer {
    pub async fn start(acoustics: Acoustics) -> Result<Self> {
        let mut server = Self {
            processes: Vec::new(),
            folder: tempfile::tempdir()?,
            acoustics,
            recording: Arc::default(),
        };
        server.plug_in(0).await?;
        Ok(server)
    }

    /// What a process needs to find the room.
    pub fn environment(&self) -> Vec<(&'static str, String)> {
        let path = |name| self.folder.path().join(name).display().to_string();
        vec![("PULSE_SERVER", format!("unix:{}", path("socket"))), ("ALSA_CONFIG_PATH", path("alsa.conf"))]
    }

    pub async fn unplug(&mut self) -> Result<()> {
        for mut process in self.processes.drain(..) {
            process.kill().await?;
        }
        Ok(fs::remove_file(self.folder.path().join("socket"))?)
    }

    /// The microphone, "Desk Microphone", becomes ALSA's device `card<index>`.
    pub async fn plug_in(&mut self, index: u8) -> Result<()> {
        let folder = self.folder.path();
        let alsa = format!(
            "pcm.!default {{ type asym; playback.pcm {{ type pulse; device loudspeaker }} capture.pcm {{ type pulse; device microphone }} }}\n\
             pcm.card{index} {{ type pulse; device microphone; hint {{ show on; description \"Desk Microphone\" }} }}\n"
        );
        fs::write(folder.join("alsa.conf"), alsa)?;
        let one_side = |side| format!("channels=1 channel_map=mono master_channel_map={side} remix=no");
        let hears = if self.acoustics == Acoustics::Headset {
            one_side("front-left")
        } else {
            "channels=1 channel_map=mono".into()
        };
        let modules = [
            format!(
                "module-native-protocol-unix socket={} auth-anonymous=1",
                folder.join("socket").display()
            ),
            "module-null-sink sink_name=room rate=48000 channels=2 format=s16le norewinds=1".into(),
            format!("module-remap-sink sink_name=people master=room {}", one_side("front-left")),
            format!("module-remap-sink sink_name=loudspeaker master=room {}", one_side("front-right")),
            format!("module-remap-source source_name=microphone master=room.monitor {hears}"),
        ];
        let mut daemon = self.command("pulseaudio");
        daemon.args([
            "-n",
            "--daemonize=no",
            "--exit-idle-time=-1",
            "--use-pid-file=no",
            "--realtime=no",
            "--disable-shm=yes",
        ]);
        daemon
            .args(modules.iter().flat_map(|module| ["-L", module]))
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        self.processes.push(daemon.spawn().context("cannot start pulseaudio")?);
        let is_up = async || {
            self.command("pactl")
                .args(["get-source-mute", "microphone"])
                .output()
                .await
                .is_ok_and(|it| it.status.success())
        };
        eventually("PulseAudio", is_up).await?;
        for (what, name) in [("set-default-sink", "loudspeaker"), ("set-default-source", "microphone")] {
            crate::output_of(self.command("pactl").args([what, name])).await?;
        }
        self.record().await
    }

    pub fn socket(&self) -> std::path::PathBuf {
        self.folder.path().join("socket")
    }

    async fn record(&mut self) -> Result<()> {
        let mut parec = self.command("parec");
        parec.args([
            "-d",
            "room.monitor",
            "--latency-msec=10",
            "--rate=16000",
            "--channels=2",
            "--format=s16le",
            "--raw",
        ]);
        let mut parec = parec.stdout(Stdio::piped()).spawn()?;
        let mut output = parec.stdout.take().context("parec has no output")?;
        self.processes.push(parec);
        self.recording = Arc::default();
        let recording = self.recording.clone();
        tokio::spawn(async move {
            let mut block = [0; 640];
            while output.read_exact(&mut block).await.is_ok() {
                let mut recording = recording.lock().unwrap_or_else(PoisonError::into_inner);
                for [a, b, c, d] in block.as_chunks().0 {
                    recording.people.push(f32::from(i16::from_le_bytes([*a, *b])) / 32768.0);
                    recording.loudspeaker.push(f32::from(i16::from_le_bytes([*c, *d])) / 32768.0);
                }
                let count = recording.people.len() as u64;
                recording.timeline.observe(count, clock::now());
            }
        });
        eventually("the room's first sound", async || self.position() > 0).await
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .envs(self.environment())
            .env("HOME", self.folder.path())
            .env("XDG_RUNTIME_DIR", self.folder.path());
        command.stdin(Stdio::null()).stderr(Stdio::null()).kill_on_drop(true);
        command
    }

    /// Returns when it has been said.
    pub async fn speak(&self, sound: &Sound) -> Result<()> {
        let path = self.folder.path().join("speech.wav");
        audio::write_wav(&path, sound)?;
        let mut paplay = self.command("paplay");
        ensure!(
            within("paplay", paplay.args(["-d", "people", "--latency-msec=300"]).arg(path).status())
                .await??
                .success()
        );
        Ok(())
    }

    pub fn recording(&self) -> MutexGuard<'_, Recording> {
        self.recording.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many samples have been recorded.
    pub fn position(&self) -> usize {
        self.recording().people.len()
    }

    pub fn played_since(&self, position: usize) -> Sound {
        Sound { rate: SPEECH_RATE, samples: self.recording().loudspeaker[position..].to_vec() }
    }
}
