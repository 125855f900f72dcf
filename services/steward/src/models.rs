//! `steward models`.

use anyhow::{Result, ensure};
use steward_kit::{
    config::{Config, Models},
    models::{
        self,
        catalog::{self, Model},
    },
};

use crate::output;

pub fn list(config: &Config) -> Result<()> {
    for (model, purpose) in catalog::wanted_by(config)? {
        let bytes = |files: Vec<_>| {
            files.iter().filter_map(|path| std::fs::metadata(path).ok()).map(|file| file.len()).sum::<u64>()
        };
        let state = models::locate(&config.models, &model)
            .map_or("missing".into(), |files| format!("{} MB", bytes(files) / 1_000_000));
        output::line(format_args!("{:<30} {state:>8}  for {purpose}", model.name))?;
    }
    config
        .models
        .folder
        .as_ref()
        .map(|folder| output::line(format_args!("your folder: {}", folder.display())))
        .transpose()?;
    output::line(format_args!("cache: {}", config.models.cache.display()))
}

/// A voice that cannot be fetched fails the command only if it was asked for by name.
pub async fn pull(config: &Config, names: &[String], force: bool) -> Result<()> {
    let settings = Models { download: true, ..config.models.clone() };
    let named = names.iter().map(|name| Ok((Model::named(name)?, "it"))).collect::<Result<Vec<_>>>()?;
    let wanted = if named.is_empty() { catalog::wanted_by(config)? } else { named };
    if force {
        wanted.iter().try_for_each(|(model, _)| models::evict(&settings, model))?;
    }
    for (model, purpose) in wanted {
        match models::obtain(&settings, &model).await {
            Ok(_) => output::line(format_args!("{} is here", model.name))?,
            Err(error) => {
                ensure!(names.is_empty() && model.family != catalog::Family::Whisper, error);
                output::note(format_args!("going without {purpose}: {error:#}"));
            }
        }
    }
    Ok(())
}

/// Fetches what it can. The services say what is lost by the rest.
pub async fn fetch_wanted(config: &Config) -> Result<()> {
    if config.models.download {
        for (model, _) in catalog::wanted_by(config)? {
            if let Err(error) = models::obtain(&config.models, &model).await {
                tracing::warn!("{error:#}");
            }
        }
    }
    Ok(())
}
