//! The `nats` section: how to reach the bus, and how Steward's own server is set up.

use std::{net::SocketAddr, path::PathBuf};

use anyhow::{Context, Result, ensure};
use steward_proto::SiteId;

use super::{Secret, values, within};

section!(Nats {
    url: Option<String> = None,
    user: String = "steward".into(),
    password: Option<Secret> = None,
    ca_file: Option<PathBuf> = None,
    replicas: usize = 1,
    listen: Option<SocketAddr> = None,
    server: Option<PathBuf> = None,
    sync: bool = true,
    certificate: Option<PathBuf> = None,
    private_key: Option<PathBuf> = None,
    #[serde(deserialize_with = "values::one_or_many")]
    rooms: Vec<String> = Vec::new(),
    cluster: Option<SocketAddr> = None,
    #[serde(deserialize_with = "values::one_or_many")]
    routes: Vec<String> = Vec::new(),
});

impl Nats {
    pub fn rooms(&self) -> Result<Vec<SiteId>> {
        self.rooms.iter().map(|name| SiteId::named(name).context("a name in `nats.rooms`")).collect()
    }

    pub(super) fn check(&self) -> Result<()> {
        within("nats.replicas", self.replicas, 1..=5)?;
        ensure!(
            self.certificate.is_some() == self.private_key.is_some(),
            "set both `nats.certificate` and `nats.private_key`"
        );
        ensure!(
            self.cluster.is_some() != self.routes.is_empty(),
            "set both `nats.cluster` and `nats.routes`"
        );
        ensure!(
            !self.rooms()?.iter().any(SiteId::is_call),
            "names that begin with call- are for calls; change `nats.rooms`"
        );
        Ok(())
    }
}
