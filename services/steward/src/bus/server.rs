//! Steward's own NATS server, which has users and passwords from its first start.

use std::{
    fs,
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use steward_kit::{
    config::{Config, Nats, Secret},
    service,
};
use tokio::{process::Command, time::timeout};

use super::users;
use crate::settings::{stored_secret, write_private};

const VERSION_TIMEOUT: Duration = Duration::from_secs(30);
const ROUTE_USER: &str = "route";

pub fn owners_password(nats: &Nats, data: &Path) -> Result<Secret> {
    nats.password.clone().map_or_else(|| stored_secret(&data.join("nats-password")), Ok)
}

/// The command that runs the server. Fills in its address and the owner's password.
pub async fn prepare(config: &mut Config, data: &Path, usual: SocketAddr) -> Result<Command> {
    let address = service::bind(config.nats.listen.unwrap_or(usual), "`nats.listen`")?.local_addr()?;
    let (password, nats) = (owners_password(&config.nats, data)?, &config.nats);
    let server = nats.server.clone().map_or_else(find, Ok)?;
    let mut settings = json!({
        "listen": address.to_string(),
        "max_payload": 8 << 20,
        "logfile_size_limit": 8 << 20,
        // A client that has been cut off holds its place in a queue group until the server notices.
        "ping_interval": "2s",
        "authorization": users::authorization(config, &password)?,
    });
    if nats.sync && can_sync(&server).await? {
        settings["jetstream"] = json!({"sync_interval": "always"});
    }
    if let Some(tls) = tls(nats)? {
        settings["tls"] = tls;
    }
    if let Some(own) = nats.cluster {
        let host = rustix::system::uname().nodename().to_string_lossy().into_owned();
        settings["server_name"] = format!("{}-{}", host.replace('.', "-"), own.port()).into();
        settings["cluster"] = cluster(nats, own, &password)?;
    }
    let file = data.join("nats.conf");
    write_private(&file, &serde_json::to_string_pretty(&settings)?)?;

    let mut command = Command::new(server);
    command.arg("--config").arg(&file).args(["--jetstream", "--store_dir"]).arg(data);
    let host = if address.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { address.ip() };
    config.nats.url = Some(match nats.certificate {
        Some(_) if host.is_loopback() => format!("tls://localhost:{}", address.port()),
        _ => format!("nats://{}", SocketAddr::new(host, address.port())),
    });
    config.nats.password = Some(password);
    Ok(command)
}

fn tls(nats: &Nats) -> Result<Option<Value>> {
    let (Some(certificate), Some(key)) = (&nats.certificate, &nats.private_key) else { return Ok(None) };
    for (file, name) in [(certificate, "certificate"), (key, "private_key")] {
        fs::File::open(file)
            .with_context(|| format!("cannot read {}; check `nats.{name}`", file.display()))?;
    }
    let mut tls = json!({"cert_file": certificate, "key_file": key});
    if let Some(authority) = &nats.ca_file {
        tls["ca_file"] = json!(authority);
    }
    Ok(Some(tls))
}

fn cluster(nats: &Nats, own: SocketAddr, owners: &Secret) -> Result<Value> {
    let password = users::password_of(ROUTE_USER, owners);
    let routes = nats.routes.iter().map(|route| format!("nats-route://{ROUTE_USER}:{password}@{route}"));
    let mut cluster = json!({
        "name": "steward",
        "listen": own.to_string(),
        "no_advertise": true,
        "authorization": {"user": ROUTE_USER, "password": password},
        "routes": Vec::from_iter(routes),
    });
    if let Some(tls) = tls(nats)? {
        cluster["tls"] = tls;
    }
    Ok(cluster)
}

/// Before 2.10 the server refuses the setting, and writes to the disk when the kernel does.
async fn can_sync(server: &Path) -> Result<bool> {
    let asked =
        timeout(VERSION_TIMEOUT, Command::new(server).arg("--version").kill_on_drop(true).output()).await?;
    let version =
        asked.with_context(|| format!("cannot run {}; check `nats.server`", server.display()))?.stdout;
    let version = String::from_utf8_lossy(&version).into_owned();
    let numbers = version.split(|character: char| !character.is_ascii_digit()).flat_map(str::parse::<u32>);
    Ok(numbers.ge([2, 10]))
}

/// Debian puts it in /usr/sbin, which only root has on the path.
pub fn find() -> Result<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut candidates =
        std::env::split_paths(&path).chain(["/usr/sbin".into()]).map(|folder| folder.join("nats-server"));
    candidates
        .find(|candidate| candidate.is_file())
        .context("nats-server is not installed; run `sudo apt install nats-server`, or set `nats.server`")
}
