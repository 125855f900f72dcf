//! `steward backup` and `steward restore`.

use std::{
    fs::{self, File},
    io::{BufReader, BufWriter},
    os::unix::fs::OpenOptionsExt,
    path::Path,
};

use anyhow::{Context, Result, ensure};
use steward_kit::{bus::Bus, config::Config, store::Store};

use crate::{output, settings::Settings, up};

pub async fn back_up(config: &Config, path: &Path) -> Result<()> {
    ensure!(!path.exists(), "{} is there already; move it away, or name another file", path.display());
    let (store, draft) =
        (Store::new(&Bus::connect(&config.nats, None).await?, config), path.with_added_extension("new"));
    let write = async {
        let file = File::options().write(true).create(true).truncate(true).mode(0o600).open(&draft)?;
        let count = store.back_up(BufWriter::new(&file)).await?;
        file.sync_all()?;
        fs::rename(&draft, path)?;
        anyhow::Ok(count)
    };
    let count = write.await.inspect_err(|_| drop(fs::remove_file(&draft)));
    let count = count.with_context(|| format!("cannot back up to {}", path.display()))?;
    output::line(format_args!("Wrote {count} records to {}.", path.display()))
}

pub async fn restore(settings: &Settings, config: Config, path: &Path) -> Result<()> {
    let restore = async |store: Store| store.restore(|| Ok(BufReader::new(File::open(path)?))).await;
    let count = up::with_store_alone(settings, config, restore).await;
    let count = count.with_context(|| format!("cannot restore {}", path.display()))?;
    output::line(format_args!("Restored {count} records. Start Steward with `steward up`."))
}
