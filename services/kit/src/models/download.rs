//! Fetching one file. It gets its name only when it is whole, and a broken download resumes.

use std::{
    fs::{self, TryLockError},
    io::{IsTerminal, Write},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};
use reqwest::{StatusCode, header};

use super::catalog::File;
use crate::{config::Models, web::root_cause};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const STALL_TIMEOUT: Duration = Duration::from_secs(120);
const OTHER_DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(3600);
const MAX_BYTES: u64 = 4 << 30;

pub(super) async fn fetch(settings: &Models, file: &File) -> Result<PathBuf> {
    let target = settings.cache.join(&file.repository).join(&file.path);
    let folder = target.parent().unwrap_or(&settings.cache);
    let unwritable = || format!("cannot write to {}; set `models.cache` to another folder", folder.display());
    fs::create_dir_all(folder).with_context(unwritable)?;
    let lock = fs::File::create(settings.cache.join(".lock")).with_context(unwritable)?;
    tokio::time::timeout(OTHER_DOWNLOAD_TIMEOUT, wait_for(&lock))
        .await
        .context("another download has not ended")??;
    if !target.is_file() {
        download(settings, file, &target).await?;
    }
    Ok(target)
}

async fn wait_for(lock: &fs::File) -> Result<()> {
    loop {
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => tokio::time::sleep(Duration::from_millis(200)).await,
            outcome => return Ok(outcome?),
        }
    }
}

async fn download(settings: &Models, file: &File, target: &Path) -> Result<()> {
    let (partial, tag_file) = (target.with_added_extension("part"), target.with_added_extension("etag"));
    let url =
        format!("{}/{}/resolve/main/{}", settings.hub.trim_end_matches('/'), file.repository, file.path);
    let mut request = client(settings)?.get(url);
    // One byte is asked for again, so that the range is valid even if the part is complete.
    let kept = fs::metadata(&partial).map_or(0, |part| part.len().saturating_sub(1));
    if let Ok(tag) = fs::read_to_string(&tag_file) {
        request = request.header(header::RANGE, format!("bytes={kept}-")).header(header::IF_RANGE, tag);
    }
    let unreachable = "the model hub is unreachable; check the network, `models.hub` and `models.proxy`";
    let mut response =
        request.send().await.map_err(|error| anyhow!("{unreachable} ({})", root_cause(error)))?;
    let mut written = match response.status() {
        StatusCode::OK => 0,
        StatusCode::PARTIAL_CONTENT => kept,
        status => bail!(
            "the model hub answers {status} for {}; set `models.hub`, or put the file in `models.folder`",
            file.path
        ),
    };
    let is_page = response
        .headers()
        .get(header::CONTENT_TYPE)
        .is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
    ensure!(
        !is_page,
        "the model hub sent a web page for {}; check `models.hub` and the network's sign-in",
        file.path
    );

    let mut part = fs::OpenOptions::new().create(true).append(true).open(&partial)?;
    part.set_len(written)?;
    match response.headers().get(header::ETAG) {
        Some(tag) => fs::write(&tag_file, tag)?,
        None => drop(fs::remove_file(&tag_file)),
    }
    let progress = progress_bar(file, written, response.content_length());
    let broke_off =
        |error| anyhow!("the download broke off ({}); `steward models pull` resumes it", root_cause(error));
    while let Some(chunk) = response.chunk().await.map_err(broke_off)? {
        written += chunk.len() as u64;
        ensure!(written <= MAX_BYTES, "{} is larger than the limit of {}", file.path, HumanBytes(MAX_BYTES));
        part.write_all(&chunk).with_context(|| format!("cannot write {}", partial.display()))?;
        progress.set_position(written);
    }
    part.sync_all()?;
    fs::rename(&partial, target)?;
    drop(fs::remove_file(&tag_file));
    progress.finish();
    Ok(())
}

fn client(settings: &Models) -> Result<reqwest::Client> {
    crate::install_tls();
    let mut builder = reqwest::Client::builder().connect_timeout(CONNECT_TIMEOUT).read_timeout(STALL_TIMEOUT);
    if let Some(proxy) = &settings.proxy {
        let proxy = reqwest::Proxy::all(proxy.reveal())
            .ok()
            .context("`models.proxy` must look like http://host:3128")?;
        builder = builder.proxy(proxy);
    }
    Ok(builder.build()?)
}

fn progress_bar(file: &File, done: u64, remaining: Option<u64>) -> ProgressBar {
    let total = done + remaining.unwrap_or_default();
    let name = format!("{}/{}", file.repository, file.path);
    if !std::io::stderr().is_terminal() {
        tracing::info!("fetching {name} ({})", HumanBytes(total));
    }
    let style =
        ProgressStyle::with_template("{bar:24} {bytes:>10} of {total_bytes:<10} {eta:>3}  {wide_msg}");
    ProgressBar::new(total)
        .with_style(style.expect("a fixed template"))
        .with_message(name)
        .with_position(done)
}
