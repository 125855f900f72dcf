//! An open line of either kind, in terms of on and off. An output goes to its safe level when dropped.

use std::path::Path;

use anyhow::Result;
use steward_kit::config::gpio::Pin;
use tracing::warn;

use super::{chardev, sysfs};

pub struct Line {
    driver: Driver,
    active_low: bool,
    /// For an output, whether it is on when it is safe.
    safe: Option<bool>,
}

/// These speak of the level on the wire: true is high.
enum Driver {
    Chardev(chardev::Line),
    Sysfs(sysfs::Line),
}

impl Line {
    pub async fn open(settings: &Pin, sysfs_folder: &Path) -> Result<Self> {
        let safe = (!settings.is_input()).then_some(settings.safe);
        let first_level = safe.map(|on| on != settings.active_low);
        let driver = match settings.sysfs {
            Some(number) => Driver::Sysfs(sysfs::Line::open(sysfs_folder, number, first_level).await?),
            None => Driver::Chardev(chardev::Line::open(settings, first_level)?),
        };
        Ok(Self { driver, active_low: settings.active_low, safe })
    }

    pub fn set(&self, on: bool) -> Result<()> {
        match &self.driver {
            Driver::Chardev(line) => line.set(on != self.active_low),
            Driver::Sysfs(line) => line.set(on != self.active_low),
        }
    }

    pub fn read(&self) -> Result<bool> {
        let high = match &self.driver {
            Driver::Chardev(line) => line.read()?,
            Driver::Sysfs(line) => line.read()?,
        };
        Ok(high != self.active_low)
    }

    /// An input's state after its next edge, given its state so far. Safe to cancel.
    pub async fn edge(&self, on: bool) -> Result<bool> {
        let high = match &self.driver {
            Driver::Chardev(line) => line.edge().await?,
            Driver::Sysfs(line) => line.edge(on != self.active_low).await?,
        };
        Ok(high != self.active_low)
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        if let Some(Err(error)) = self.safe.map(|on| self.set(on)) {
            warn!("an output may not be at its safe level: {error:#}");
        }
    }
}
