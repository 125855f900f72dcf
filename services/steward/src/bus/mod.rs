//! `steward bus`: the NATS server on its own, and its users.

pub mod server;
pub mod users;

use std::{
    fs,
    net::{Ipv4Addr, SocketAddr},
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use clap::Subcommand;
use steward_kit::config::Config;
use steward_proto::{SiteId, permissions};

use crate::{
    output,
    settings::{self, Settings},
    up,
};

const USUAL_ADDRESS: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 4222);

#[derive(Subcommand)]
pub enum Command {
    /// Run NATS alone, with a user for each service
    Serve {
        /// Write each service's password to DIR/SERVICE/password
        #[arg(long, value_name = "DIR")]
        share: Option<PathBuf>,
    },
    /// Print the users and their permissions, for the configuration of a NATS server of your own
    Users,
    /// Print the user and the password of a service, or of a room in `nats.rooms`
    Credentials { name: String },
}

pub async fn run(settings: &Settings, config: Config, command: Command) -> Result<()> {
    let data = settings.data()?;
    settings::make_private_folder(&data)?;
    let owners = server::owners_password(&config.nats, &data)?;
    match command {
        Command::Serve { share } => serve(settings, config, share.as_deref()).await,
        Command::Users => {
            output::line(format!("authorization: {:#}", users::authorization(&config, &owners)?))
        }
        Command::Credentials { name } => {
            let is_service = permissions::SERVICES.contains(&name.as_str());
            let user = if is_service { name.clone() } else { permissions::room_user(&SiteId::named(&name)?) };
            ensure!(
                users::limited(&config)?.iter().any(|(known, _)| *known == user),
                "{name} is no service, and not in `nats.rooms`; add it there, and restart Steward"
            );
            let password = users::password_of(&user, &owners);
            output::line(format!("user: {user}\npassword: \"{password}\""))
        }
    }
}

/// Returns only on failure, for this process becomes the server.
async fn serve(settings: &Settings, mut config: Config, share: Option<&Path>) -> Result<()> {
    let data = settings.data()?;
    let claim = up::claim(&data)?;
    rustix::io::fcntl_setfd(&claim, rustix::io::FdFlags::empty())?;
    let mut command = server::prepare(&mut config, &data, USUAL_ADDRESS).await?;
    if let Some(probes) = config.telemetry.listen.take() {
        command.args(["--http_port", &probes.port().to_string()]);
    }
    if let (Some(share), Some(owners)) = (share, &config.nats.password) {
        for service in permissions::SERVICES {
            let folder = share.join(service);
            fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
            settings::write_private(&folder.join("password"), &users::password_of(service, owners))?;
        }
    }
    up::take_secrets(&mut config)?;
    settings::write_private(&settings.stack_file()?, &serde_json::to_string_pretty(&config)?)?;
    Err(command.as_std_mut().exec()).context("cannot start nats-server")
}
