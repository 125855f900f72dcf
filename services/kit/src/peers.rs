//! Who may connect to a listener whose protocol has no password.

use std::{
    net::IpAddr,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use anyhow::{Result, ensure};
use ipnet::IpNet;
use tokio::time::{sleep, timeout};

use crate::complaints::Complaints;

const LOOK_UP_INTERVAL: Duration = Duration::from_secs(60);
const LOOK_UP_TIMEOUT: Duration = Duration::from_secs(5);

/// Addresses, networks and host names. An empty list stands for this machine.
#[derive(Clone)]
pub struct Peers {
    setting: &'static str,
    networks: Vec<IpNet>,
    /// Each with the addresses that it had last.
    hosts: Vec<(String, Arc<Mutex<Vec<IpAddr>>>)>,
    complaints: Arc<Complaints>,
}

impl Peers {
    pub fn new(setting: &'static str, entries: &[String]) -> Result<Self> {
        let loopback = ["127.0.0.0/8".to_owned(), "::1".to_owned()];
        let (mut networks, mut hosts) = (Vec::new(), Vec::new());
        for entry in if entries.is_empty() { &loopback } else { entries }.iter().map(|entry| entry.trim()) {
            if let Ok(network) = entry.parse().or_else(|_| entry.parse::<IpAddr>().map(IpNet::from)) {
                networks.push(network);
                continue;
            }
            let is_name = entry.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte));
            ensure!(
                is_name && entry.contains(char::is_alphabetic),
                "`{setting}` has {entry:?}; write an address, a network such as 10.0.0.0/24, or a host's name"
            );
            hosts.push((entry.to_owned(), Arc::default()));
        }
        Ok(Self { setting, networks, hosts, complaints: Arc::default() })
    }

    /// A refusal is logged, now and then.
    pub fn admits(&self, peer: IpAddr) -> bool {
        let peer = peer.to_canonical();
        let is_host =
            |(_, known): &(_, Arc<Mutex<Vec<IpAddr>>>)| known.lock().is_ok_and(|it| it.contains(&peer));
        if self.networks.iter().any(|network| network.contains(&peer)) || self.hosts.iter().any(is_host) {
            return true;
        }
        self.complaints.once(format!("refused {peer}; if it is yours, add it to `{}`", self.setting));
        false
    }

    /// A name that cannot be looked up keeps the addresses that it had.
    pub async fn look_up(&self) {
        for (name, known) in &self.hosts {
            if let Ok(Ok(found)) = timeout(LOOK_UP_TIMEOUT, tokio::net::lookup_host((name.as_str(), 0))).await
            {
                *known.lock().unwrap_or_else(PoisonError::into_inner) = found.map(|it| it.ip()).collect();
            }
        }
    }

    /// Keeps the names' addresses up to date for as long as it is polled.
    pub async fn follow(&self) -> Result<()> {
        loop {
            sleep(LOOK_UP_INTERVAL).await;
            self.look_up().await;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn only_what_is_listed_is_admitted() {
        let admitted = async |entries: &[&str], peer: &str| {
            let peers =
                Peers::new("peers", &Vec::from_iter(entries.iter().map(|it| it.to_string()))).unwrap();
            peers.look_up().await;
            peers.admits(peer.parse().unwrap())
        };
        assert!(admitted(&[], "127.0.0.9").await && !admitted(&[], "192.0.2.1").await);
        assert!(admitted(&["192.0.2.0/28"], "::ffff:192.0.2.7").await);
        assert!(
            !admitted(&["192.0.2.0/28"], "192.0.2.16").await && !admitted(&["192.0.2.1"], "127.0.0.1").await
        );
        assert!(admitted(&["localhost"], "127.0.0.1").await);
        assert!(
            ["10.0.0.0/33", "10.0.0", "pbx:5060", ""]
                .iter()
                .all(|it| Peers::new("peers", &[it.to_string()]).is_err())
        );
    }
}
