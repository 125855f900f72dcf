//! The image, compose, the Helm chart and the Debian package, on the real Docker engine.

mod compose;
mod kubernetes;
mod package;

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use anyhow::Result;
use steward_kit::config::Config;
use steward_testbed::{output_of, repository, steward};
use tempfile::TempDir;
use tokio::process::Command;

/// `make test-tools` makes it.
const BASE_IMAGE: &str = "steward-tests/debian:13";
const IMAGE: &str = "steward-tests/steward";

async fn docker(arguments: &[&str]) -> Result<String> {
    output_of(Command::new("docker").args(arguments)).await
}

/// From the real Dockerfile, with the executable that is being tested.
async fn build_image() -> Result<()> {
    let context = tempfile::tempdir()?;
    let mut copy = Command::new("cp");
    copy.args(["--parents", "-r", "Dockerfile", "deploy/docker", "services/ha-bridge/sample-home.json"]);
    output_of(copy.arg(context.path()).current_dir(repository(""))).await?;
    fs::create_dir(context.path().join("dist"))?;
    let executable = steward(context.path()).as_std().get_program().to_owned();
    output_of(Command::new("strip").arg(executable).arg("-o").arg(context.path().join("dist/steward")))
        .await?;
    let bases = ["BUILD_IMAGE", "BASE_IMAGE"].map(|name| format!("--build-arg={name}={BASE_IMAGE}"));
    docker(&["build", "-t", IMAGE, &bases[0], &bases[1], &context.path().to_string_lossy()]).await.map(drop)
}

/// A folder that a container's user can read.
fn open_folder() -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    fs::set_permissions(folder.path(), fs::Permissions::from_mode(0o755))?;
    Ok(folder)
}

/// A copy of the model cache, for containers reach no hub.
async fn copy_models(to: &Path) -> Result<()> {
    let cache = Config::load(None)?.models.cache;
    output_of(Command::new("cp").arg("-rL").arg(cache).arg(to)).await?;
    output_of(Command::new("chmod").args(["-R", "a+rwX"]).arg(to)).await.map(drop)
}

/// Runs its command when the test ends, however it does.
struct CleanUp(std::process::Command);

impl Drop for CleanUp {
    fn drop(&mut self) {
        drop(self.0.output());
    }
}
