//! The engines in their order: those of `asr.engines`, and last the local model.

use std::{
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use futures_util::future::try_join_all;
use steward_kit::{audio::SPEECH_RATE, config::Config, engines::Remote, worker::Worker};
use steward_proto::v1::Language;
use tracing::warn;

use crate::{Recognised, Recogniser, Utterance, remote};

pub struct Engines {
    pub remotes: Vec<Remote>,
    /// Empty until its files are there.
    pub local: OnceLock<Worker<Box<dyn Recogniser>>>,
}

impl Engines {
    pub fn new(config: &Config) -> Result<Self> {
        let remotes =
            config.asr.engines.iter().map(|name| Remote::new(config, name)).collect::<Result<_>>()?;
        Ok(Self { remotes, local: OnceLock::new() })
    }

    /// With the time that the engines took.
    pub async fn recognise(self: Arc<Self>, utterance: Utterance) -> Result<(Recognised, Duration)> {
        let (began, mut deaf) = (Instant::now(), None);
        for remote in self.remotes.iter().filter(|remote| remote.is_working()) {
            match remote::recognise(remote, &utterance).await {
                Ok(recognised) if recognised.language != Language::Unspecified => {
                    return Ok((recognised, began.elapsed()));
                }
                Ok(_) => {
                    deaf = Some(remote);
                    break;
                }
                Err(error) => remote.failed(&error),
            }
        }
        if deaf.is_some() && self.local.get().is_none() {
            return Ok((Recognised::default(), began.elapsed()));
        }
        let (local, waited) = (self.local.get().context("no engine works")?, began.elapsed());
        let recognition = local.run(move |recogniser, is_wanted| {
            let began = Instant::now();
            Ok((recogniser.recognise(&utterance, is_wanted)?, waited + began.elapsed()))
        });
        let (recognised, took) = recognition.await?;
        if let Some(remote) = deaf.filter(|_| !recognised.text.is_empty()) {
            warn!(
                "the engine `{}` heard nothing in some speech, so the local model's words are used",
                remote.name
            );
        }
        Ok((recognised, took))
    }

    pub async fn restore(&self) -> Result<()> {
        try_join_all(self.remotes.iter().map(|remote| remote.restore(async || try_out(remote).await)))
            .await
            .map(drop)
    }
}

/// Has it recognise a moment of silence.
pub async fn try_out(remote: &Remote) -> Result<()> {
    let (samples, hints) = (vec![0.0; SPEECH_RATE as usize / 4], Arc::default());
    remote::recognise(remote, &Utterance { samples, language: Language::English, wake_phrase: None, hints })
        .await
        .map(drop)
}
