//! A service's way to NATS, which can be unplugged.

use anyhow::Result;
use tokio::{
    io::copy_bidirectional,
    net::{TcpListener, TcpStream},
    sync::watch,
    task::JoinSet,
};

/// While it is out, nothing is refused or closed: bytes wait and arrive late, as over a network that has gone away.
pub struct Cable {
    pub url: String,
    is_in: watch::Sender<bool>,
    _relays: JoinSet<()>,
}

impl Cable {
    pub async fn to(ports: impl Iterator<Item = u16>) -> Result<Self> {
        let (is_in, mut relays, mut urls) = (watch::Sender::new(true), JoinSet::new(), Vec::new());
        for port in ports {
            let (listener, is_in) = (TcpListener::bind("127.0.0.1:0").await?, is_in.subscribe());
            urls.push(format!("nats://{}", listener.local_addr()?));
            relays.spawn(async move {
                let mut connections = JoinSet::new();
                while let Ok((client, _)) = listener.accept().await {
                    while connections.try_join_next().is_some() {}
                    connections.spawn(relay(client, port, is_in.clone()));
                }
            });
        }
        Ok(Self { url: urls.join(","), is_in, _relays: relays })
    }

    pub fn plug(&self, is_in: bool) {
        self.is_in.send_replace(is_in);
    }
}

async fn relay(mut client: TcpStream, port: u16, mut is_in: watch::Receiver<bool>) -> Result<()> {
    let copy = async {
        let mut server = TcpStream::connect(("127.0.0.1", port)).await?;
        client.set_nodelay(true).and(server.set_nodelay(true))?;
        Ok(copy_bidirectional(&mut client, &mut server).await.map(drop)?)
    };
    tokio::pin!(copy);
    loop {
        is_in.wait_for(|is_in| *is_in).await?;
        tokio::select! {
            outcome = &mut copy => return outcome,
            changed = is_in.changed() => changed?,
        }
    }
}
