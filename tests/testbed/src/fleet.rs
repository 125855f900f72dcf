//! Services in processes of their own, some of them twice, on one NATS server or a cluster.

use std::{
    collections::BTreeMap,
    fs::{self, OpenOptions},
    process::Stdio,
};

use anyhow::{Context, Result};
use steward_kit::{
    bus::Bus,
    config::Config,
    health::{self, State},
};
use tempfile::TempDir;
use tokio::{net::TcpStream, process::Child};

use crate::{Outcome, Signal, cable::Cable, eventually, free_port, signal, steward, within};

type Environment = Vec<(String, String)>;

struct Member {
    arguments: Vec<String>,
    environment: Environment,
    port: Option<u16>,
    process: Option<Child>,
}

/// Members are named as `nats.0` and `agent.1`.
pub struct Fleet {
    members: BTreeMap<String, Member>,
    cables: BTreeMap<String, Cable>,
    pub bus: Bus,
    pub config: Config,
    pub folder: TempDir,
}

impl Fleet {
    pub async fn start(
        yaml: &str,
        servers: usize,
        services: &[&str],
        more: &[(&str, String)],
    ) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let ports = (0..servers).map(|_| Ok((free_port()?, free_port()?))).collect::<Result<Vec<_>>>()?;
        let url = Vec::from_iter(ports.iter().map(|(port, _)| format!("nats://127.0.0.1:{port}"))).join(",");
        let routes = Vec::from_iter(ports.iter().map(|(_, port)| format!("127.0.0.1:{port}"))).join(",");
        let nats = format!("nats: {{url: '{url}', password: for-the-fleet, replicas: {servers}}}");
        let file = folder.path().join("steward.yaml");
        fs::write(&file, format!("{yaml}\n{nats}\ngateway: {{http: '127.0.0.1:0'}}"))?;

        let (mut members, mut cables) = (BTreeMap::new(), BTreeMap::new());
        let mut add = |name: String, arguments: &[&str], port, own: Vec<(&str, String)>| {
            let arguments = arguments.iter().copied().chain(["--data", &name]).map(str::to_owned).collect();
            let environment =
                more.iter().cloned().chain(own).map(|(key, value)| (key.into(), value)).collect();
            members.insert(name, Member { arguments, environment, port, process: None });
        };
        for (index, (port, route)) in ports.iter().enumerate() {
            let mut own = vec![("STEWARD_NATS__LISTEN", format!("127.0.0.1:{port}"))];
            if servers > 1 {
                own.push(("STEWARD_NATS__CLUSTER", format!("127.0.0.1:{route}")));
                own.push(("STEWARD_NATS__ROUTES", routes.clone()));
            }
            add(format!("nats.{index}"), &["bus", "serve"], Some(*port), own);
        }
        for (index, service) in services.iter().enumerate() {
            let printed = Outcome::of(steward(folder.path()).args(["bus", "credentials", service])).await?;
            let password = printed.stdout.split('"').nth(1).context(printed.stderr)?.to_owned();
            let cable = Cable::to(ports.iter().map(|(port, _)| *port)).await?;
            let own = vec![
                ("STEWARD_NATS__URL", cable.url.clone()),
                ("STEWARD_NATS__USER", service.to_string()),
                ("STEWARD_NATS__PASSWORD", password),
            ];
            let number = services[..index].iter().filter(|earlier| *earlier == service).count();
            add(format!("{service}.{number}"), &["run", service], None, own);
            cables.insert(format!("{service}.{number}"), cable);
        }
        let config = Config::load(Some(&file))?;
        let mut fleet = Self { members, cables, bus: Bus::join(&config.nats, None).await?, config, folder };
        fleet.bring_back(&fleet.names("")).await?;
        Ok(fleet)
    }

    pub fn plug(&self, name: &str, is_in: bool) -> Result<()> {
        self.cables.get(name).map(|cable| cable.plug(is_in)).context("it has no cable")
    }

    pub fn services(&self) -> Vec<String> {
        self.cables.keys().cloned().collect()
    }

    pub fn names(&self, beginning: &str) -> Vec<String> {
        self.members.keys().filter(|name| name.starts_with(beginning)).cloned().collect()
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap_or_default()
    }

    pub fn pid(&self, name: &str) -> Result<u32> {
        self.members.get(name).and_then(|member| member.process.as_ref()?.id()).context("it is not running")
    }

    pub fn signal(&self, name: &str, which: Signal) -> Result<()> {
        signal(self.pid(name)?, which)
    }

    pub async fn end(&mut self, name: &str, which: Signal) -> Result<()> {
        self.signal(name, which)?;
        let mut process =
            self.members.get_mut(name).and_then(|it| it.process.take()).context("it is gone")?;
        within(name, process.wait()).await??;
        Ok(())
    }

    /// Returns once each server takes connections, and each service is ready.
    pub async fn bring_back(&mut self, names: &[String]) -> Result<()> {
        for name in names {
            let member = self.members.get_mut(name).context("there is no such member")?;
            let log = OpenOptions::new().create(true).append(true).open(self.folder.path().join("log"))?;
            let mut command = steward(self.folder.path());
            command.args(&member.arguments).envs(member.environment.clone());
            member.process = Some(command.stdout(Stdio::null()).stderr(log).spawn()?);
        }
        for name in names {
            let (port, pid) = (self.members[name].port, u64::from(self.pid(name)?));
            let is_back = async || match port {
                Some(port) => TcpStream::connect(("127.0.0.1", port)).await.is_ok(),
                None => health::discover(&self.bus).await.unwrap_or_default().iter().any(|it| {
                    // Only the agent is of no use while it is degraded.
                    let needs_more = it.service == "agent" && it.state == State::Degraded;
                    it.pid == pid && it.state != State::Starting && !needs_more
                }),
            };
            eventually(name, is_back).await.with_context(|| self.log())?;
        }
        Ok(())
    }
}
