//! Model files: in the user's own folder, or in a per-user cache that is filled from a model hub.

pub mod catalog;
mod download;

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result, ensure};
use catalog::{File, Model};

use crate::{config::Models, health::Health, worker::Worker};

const FOLDER_DEPTH: usize = 8;

/// Where each of `model`'s files is, if all are here.
pub fn locate(settings: &Models, model: &Model) -> Option<Vec<PathBuf>> {
    model.files.iter().map(|file| locate_file(settings, file)).collect()
}

fn locate_file(settings: &Models, file: &File) -> Option<PathBuf> {
    let in_hub_layout =
        |root: &PathBuf| Some(root.join(&file.repository).join(&file.path)).filter(|path| path.is_file());
    let by_name = |folder: &PathBuf| {
        let name = file.path.rsplit('/').next().filter(|_| file.unique_name)?;
        let entries =
            walkdir::WalkDir::new(folder).follow_links(true).max_depth(FOLDER_DEPTH).sort_by_file_name();
        entries
            .into_iter()
            .flatten()
            .find(|entry| entry.file_name() == name)
            .map(walkdir::DirEntry::into_path)
    };
    let own = settings.folder.as_ref().and_then(|folder| in_hub_layout(folder).or_else(|| by_name(folder)));
    own.or_else(|| in_hub_layout(&settings.cache))
}

/// Where each of `model`'s files is, after downloading those that are missing.
pub async fn obtain(settings: &Models, model: &Model) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for file in &model.files {
        paths.push(match locate_file(settings, file) {
            Some(path) => path,
            None => {
                let name = &model.name;
                ensure!(
                    settings.download,
                    "the model {name} is missing; run `steward models pull`, or put it in `models.folder`"
                );
                download::fetch(settings, file).await.with_context(|| format!("cannot fetch {name}"))?
            }
        });
    }
    Ok(paths)
}

/// What to do about files that are there but do not load.
pub fn damaged(model: &Model) -> String {
    format!("the model {0} is damaged; fetch it again with `steward models pull --force {0}`", model.name)
}

/// Removes `model` from the cache. The user's own folder is never touched.
pub fn evict(settings: &Models, model: &Model) -> Result<()> {
    let paths = model.files.iter().map(|file| settings.cache.join(&file.repository).join(&file.path));
    Ok(paths.filter(|path| path.exists()).try_for_each(std::fs::remove_file)?)
}

/// Obtains `model` and loads it on a thread of its own.
pub async fn load<E: 'static>(
    settings: &Models,
    model: &Model,
    load: impl FnOnce(Vec<PathBuf>) -> Result<E> + Send + 'static,
) -> Result<Worker<E>> {
    let paths = obtain(settings, model).await?;
    Worker::start(move || load(paths)).await.with_context(|| damaged(model))
}

/// Repeats `attempt` until it works, so that a model which arrives later needs no restart.
/// Meanwhile `health` says what is `lost`.
pub async fn keep_trying<T>(health: &Health, lost: &str, attempt: impl AsyncFn() -> Result<T>) -> T {
    let mut pause = Duration::from_secs(1);
    loop {
        match attempt().await {
            Ok(loaded) => return loaded,
            Err(error) => health.degraded(format!("{lost}: {error:#}")),
        }
        tokio::time::sleep(pause).await;
        pause = (pause * 2).min(Duration::from_secs(30));
    }
}
