//! The connection to the broker. Each attempt has a client of its own, so nothing waits to be sent late.

use std::{fs, sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow};
use rumqttc::{
    AsyncClient, ConnectReturnCode, ConnectionError, Event, EventLoop, LastWill, MqttOptions, Packet,
    Publish, QoS, SubscribeFilter, Transport,
    tokio_rustls::rustls::{
        ClientConfig, RootCertStore,
        crypto::CryptoProvider,
        pki_types::{CertificateDer, pem::PemObject},
    },
};
use steward_kit::config::mqtt::Mqtt;
use steward_proto::StreamId;
use tokio::sync::watch;

/// Zigbee2MQTT's list of devices takes about 3.5 kB for each.
const MAX_PACKET_BYTES: usize = 32 << 20;
const KEEP_ALIVE: Duration = Duration::from_secs(10);
const QUEUE: usize = 4_096;
const FILTERS_PER_PACKET: usize = 200;

/// The way to the broker, while there is one.
#[derive(Clone, Default)]
pub struct Outlet(watch::Sender<Option<AsyncClient>>);

impl Outlet {
    /// Says whether it was sent. It is sent at most once, so that no command is repeated.
    pub fn publish(&self, topic: &str, payload: impl Into<Vec<u8>>, retain: bool) -> bool {
        let client = self.0.borrow();
        is_usable(topic)
            && client
                .as_ref()
                .is_some_and(|it| it.try_publish(topic, QoS::AtMostOnce, retain, payload).is_ok())
    }

    /// The broker answers with whatever is retained there.
    pub fn subscribe<'a>(&self, filters: impl IntoIterator<Item = &'a String>) {
        let valid = filters.into_iter().filter(|filter| is_usable(filter) && rumqttc::valid_filter(filter));
        let filters =
            Vec::from_iter(valid.map(|filter| SubscribeFilter::new(filter.clone(), QoS::AtMostOnce)));
        for (client, some) in self
            .0
            .borrow()
            .iter()
            .flat_map(|it| filters.chunks(FILTERS_PER_PACKET).map(move |some| (it, some)))
        {
            drop(client.try_subscribe_many(some.to_vec()));
        }
    }
}

/// A broker drops the connection for any other, and devices name their own topics.
fn is_usable(topic: &str) -> bool {
    (1..=usize::from(u16::MAX)).contains(&topic.len()) && !topic.contains(char::is_control)
}

pub struct Broker {
    options: MqttOptions,
}

pub struct Session {
    events: EventLoop,
    outlet: Outlet,
}

impl Broker {
    pub fn new(settings: &Mqtt) -> Result<Self> {
        let (host, port, is_tls) = settings.address()?.context("`mqtt.url` is not set")?;
        let mut options = MqttOptions::new(format!("steward-{}", StreamId::generate()), host, port);
        options.set_keep_alive(KEEP_ALIVE).set_max_packet_size(MAX_PACKET_BYTES, MAX_PACKET_BYTES);
        if let Some(user) = &settings.user {
            options
                .set_credentials(user, settings.password.as_ref().map_or("", |password| password.reveal()));
        }
        if is_tls {
            let mut roots = RootCertStore::empty();
            match &settings.ca_file {
                Some(path) => {
                    let pem = fs::read(path)
                        .with_context(|| format!("cannot read `mqtt.ca_file`, {}", path.display()))?;
                    let (added, _) =
                        roots.add_parsable_certificates(CertificateDer::pem_slice_iter(&pem).flatten());
                    anyhow::ensure!(added > 0, "`mqtt.ca_file` holds no PEM certificate");
                }
                None => drop(roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs)),
            }
            steward_kit::install_tls();
            let provider = CryptoProvider::get_default().context("TLS is not set up")?;
            let config = ClientConfig::builder_with_provider(provider.clone())
                .with_safe_default_protocol_versions()?
                .with_root_certificates(roots)
                .with_no_client_auth();
            options.set_transport(Transport::Tls(rumqttc::TlsConfiguration::Rustls(Arc::new(config))));
        }
        Ok(Self { options })
    }

    /// Has the broker say that Steward is offline once the connection is lost.
    pub fn with_will(mut self, settings: &Mqtt) -> Self {
        self.options.set_last_will(LastWill::new(
            format!("{}/status", settings.topic),
            "offline",
            QoS::AtLeastOnce,
            true,
        ));
        self
    }

    /// The error names the cause and the cure.
    pub async fn connect(&self, outlet: &Outlet) -> Result<Session> {
        let (client, mut events) = AsyncClient::new(self.options.clone(), QUEUE);
        let mut network = events.network_options();
        network.set_tcp_nodelay(true);
        events.set_network_options(network);
        events.poll().await.map_err(explain)?;
        outlet.0.send_replace(Some(client));
        Ok(Session { events, outlet: outlet.clone() })
    }
}

impl Session {
    /// It also does the sending, and must not be dropped half-way.
    pub async fn next(&mut self) -> Result<Publish> {
        loop {
            if let Event::Incoming(Packet::Publish(message)) = self.events.poll().await.map_err(explain)? {
                return Ok(message);
            }
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.outlet.0.send_replace(None);
    }
}

fn explain(error: ConnectionError) -> anyhow::Error {
    match error {
        ConnectionError::ConnectionRefused(
            ConnectReturnCode::BadUserNamePassword | ConnectReturnCode::NotAuthorized,
        ) => {
            anyhow!("the MQTT broker refused Steward; check `mqtt.user` and `mqtt.password`")
        }
        ConnectionError::Tls(cause) => {
            anyhow!("TLS with the MQTT broker failed ({cause}); check `mqtt.url` and `mqtt.ca_file`")
        }
        other => anyhow!("the MQTT broker is unreachable ({other}); check that it runs, and `mqtt.url`"),
    }
}
