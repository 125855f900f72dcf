//! Finding the configuration, and the stack that runs from a data folder.

use std::{
    ffi::OsString,
    fs,
    io::{ErrorKind, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use clap::Args;
use steward_kit::{
    config::{Config, Secret},
    text,
};

pub const CONFIG_NAME: &str = "steward.yaml";
pub const STACK_NAME: &str = "stack.json";

#[derive(Args)]
pub struct Settings {
    /// The configuration [default: ./steward.yaml or ~/.config/steward/steward.yaml, if there]
    #[arg(long, global = true, env = "STEWARD_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    /// The stack's data folder [default: ~/.local/share/steward]
    #[arg(long, global = true, env = "STEWARD_DATA", value_name = "DIR")]
    data: Option<PathBuf>,
}

impl Settings {
    pub fn data(&self) -> Result<PathBuf> {
        let folder = self.data.clone().or_else(|| Some(dirs::data_dir()?.join("steward")));
        Ok(std::path::absolute(folder.context("there is no home folder; name a data folder with --data")?)?)
    }

    /// While `steward up` runs, this holds its configuration, with the bus's address and password.
    pub fn stack_file(&self) -> Result<PathBuf> {
        Ok(self.data()?.join(STACK_NAME))
    }

    /// A gateway that other machines can reach gets a token, if it has none. Gives the file that then holds it.
    pub fn guard_gateway(&self, config: &mut Config) -> Result<Option<PathBuf>> {
        if config.gateway.token.is_some() || config.gateway.http.ip().is_loopback() {
            return Ok(None);
        }
        let file = self.data()?.join("gateway-token");
        fs::create_dir_all(self.data()?)
            .context("cannot keep a token in the data folder; set `gateway.token`")?;
        config.gateway.token = Some(stored_secret(&file)?);
        Ok(Some(file))
    }

    pub fn own_config(&self) -> Result<Config> {
        Config::load(self.config_file().as_deref())
    }

    pub fn config_file(&self) -> Option<PathBuf> {
        let usual = [
            Some(CONFIG_NAME.into()),
            dirs::config_dir().map(|folder| folder.join("steward").join(CONFIG_NAME)),
        ];
        self.config.clone().or_else(|| usual.into_iter().flatten().find(|path: &PathBuf| path.is_file()))
    }

    /// The running stack's configuration. One that is named with `--config` borrows only its bus.
    pub fn config_of_running_stack(&self) -> Result<Config> {
        let path = self.stack_file()?;
        let stack: Config = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return self.own_config(),
            bytes => bytes
                .and_then(|bytes| Ok(serde_json::from_slice(&bytes)?))
                .with_context(|| format!("cannot read {}", path.display()))?,
        };
        if self.config.is_none() {
            return stack.with_environment();
        }
        let own = self.own_config()?;
        Ok(if own.nats.url.is_some() { own } else { Config { nats: stack.nats, ..own } })
    }
}

/// The variables of this process's environment that override keys of the configuration.
pub fn overriding_variables() -> impl Iterator<Item = OsString> {
    std::env::vars_os().map(|(name, _)| name).filter(|name| name.to_str().is_some_and(Config::is_override))
}

pub fn make_private_folder(data: &Path) -> Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(data).with_context(|| unusable(data))
}

pub fn unusable(data: &Path) -> String {
    format!("cannot use {} as the data folder; name another with --data", data.display())
}

/// Writes a file that only its owner can read, whole or not at all.
pub fn write_private(path: &Path, text: &str) -> Result<()> {
    let draft = path.with_added_extension("new");
    let write = || {
        let mut file =
            fs::OpenOptions::new().write(true).create(true).truncate(true).mode(0o600).open(&draft)?;
        file.write_all(text.as_bytes())?;
        file.sync_all()?;
        fs::rename(&draft, path)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// The secret in the file at `path`, which is made if it is not there.
pub fn stored_secret(path: &Path) -> Result<Secret> {
    if !path.exists() {
        // Each has 80 bits from a cryptographic generator.
        let [first, second] = [(); 2].map(|()| ulid::Ulid::generate().random());
        write_private(path, &format!("{first:020x}{second:020x}\n"))?;
    }
    let secret = text::read_file(path, 1)?.trim().to_owned();
    ensure!(!secret.is_empty(), "{} is empty; remove it, and a new one is made", path.display());
    Ok(secret.into())
}
