//! A wake word detector other than Steward's own. Sound goes in, and detections come out.

use std::time::Duration;

use anyhow::Result;
use serde_json::json;
use tokio::{
    sync::{mpsc, watch},
    task::JoinSet,
    time::{interval, sleep, timeout},
};
use tracing::{info, warn};

use crate::{audio::SPEECH_RATE, config::Config, engines::Remote, wyoming::Event};

const QUEUE: usize = 256;
const RETRY: Duration = Duration::from_secs(2);
const HEARTBEAT: Duration = Duration::from_secs(5);

pub struct WakeEngine {
    sound: mpsc::Sender<Vec<f32>>,
    detections: mpsc::Receiver<String>,
    is_working: watch::Receiver<bool>,
    _task: JoinSet<()>,
}

/// The engine's own end.
pub struct Detector {
    /// At 16 kHz.
    pub sound: mpsc::Receiver<Vec<f32>>,
    pub detections: mpsc::Sender<String>,
    pub is_working: watch::Sender<bool>,
}

impl WakeEngine {
    pub fn start<Work: Future<Output = ()> + Send + 'static>(run: impl FnOnce(Detector) -> Work) -> Self {
        let ((sound, to_hear), (found, detections)) = (mpsc::channel(QUEUE), mpsc::channel(1));
        let ((works, is_working), mut task) = (watch::channel(false), JoinSet::new());
        task.spawn(run(Detector { sound: to_hear, detections: found, is_working: works }));
        Self { sound, detections, is_working, _task: task }
    }

    /// The Wyoming server of `wakeword.engine`, if there is one.
    pub fn wyoming(config: &Config) -> Result<Option<Self>> {
        let Some((name, words)) = config.wakeword.wake_engine() else { return Ok(None) };
        let remote = Remote::new(config, name)?;
        Ok(Some(Self::start(async move |mut detector| {
            let mut has_failed = false;
            while let Err(error) = ask_server(&remote, &words, &mut detector, has_failed).await {
                if detector.is_working.send_replace(false) || !has_failed {
                    warn!("the wake engine `{}` failed, and is tried until it works: {error:#}", remote.name);
                }
                has_failed = true;
                sleep(RETRY).await;
            }
        })))
    }

    pub fn is_working(&self) -> bool {
        *self.is_working.borrow()
    }

    /// What finds the engine behind is dropped.
    pub fn hear(&self, samples: &[f32]) {
        if self.is_working() && !samples.is_empty() {
            drop(self.sound.try_send(samples.into()));
        }
    }

    /// The next wake word, in plain words. Safe to cancel.
    pub async fn next(&mut self) -> String {
        let Some(name) = self.detections.recv().await else { return std::future::pending().await };
        // Models have names such as `hey_jarvis_v0.1`.
        let name = name
            .rsplit_once("_v")
            .filter(|(_, it)| it.starts_with(|it: char| it.is_ascii_digit()))
            .map_or(&*name, |it| it.0);
        name.replace('_', " ")
    }
}

async fn ask_server(
    remote: &Remote,
    words: &[String],
    detector: &mut Detector,
    has_failed: bool,
) -> Result<()> {
    let mut server = remote.wyoming().await?;
    server.send(Event::bare("describe")).await?;
    timeout(remote.patience(), server.next()).await.map_err(|_| remote.too_slow())??;
    server
        .send(Event::new("detect", json!({"names": Some(words).filter(|words| !words.is_empty())})))
        .await?;
    server.send(Event::audio("audio-start", SPEECH_RATE, &[])).await?;
    while detector.sound.try_recv().is_ok() {}
    detector.is_working.send_replace(true);
    has_failed.then(|| info!("the wake engine `{}` works again", remote.name));
    let (mut beats, mut has_answered) = (interval(HEARTBEAT.max(remote.patience())), true);
    loop {
        tokio::select! {
            samples = detector.sound.recv() => {
                let Some(samples) = samples else { return Ok(()) };
                server.send(Event::audio("audio-chunk", SPEECH_RATE, &samples)).await?;
            }
            event = server.next() => {
                let event = event?.checked()?;
                has_answered = true;
                (event.kind == "detection").then(|| detector.detections.try_send(event.text("name").into()));
            }
            _ = beats.tick() => {
                anyhow::ensure!(std::mem::take(&mut has_answered), remote.too_slow());
                server.send(Event::bare("describe")).await?;
            }
        }
    }
}
