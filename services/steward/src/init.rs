//! `steward init`.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::{output, settings::write_private};

pub fn run(file: &Path) -> Result<()> {
    write_new(file, include_str!("../steward.yaml"))?;
    output::line(format_args!(
        "Wrote {}. Uncomment what you need, and check it with `steward doctor`.",
        file.display()
    ))
}

pub fn write_new(file: &Path, text: &str) -> Result<()> {
    ensure!(!file.exists(), "{} is there already; move it away, or name another file", file.display());
    write_private(file, text)
}
