//! A real Mosquitto on loopback, with a password and TLS, and a client that keeps what it hears.

use std::{
    fs,
    process::Stdio,
    sync::{Arc, Mutex, PoisonError},
};

use anyhow::{Context, Result};
use rumqttc::{AsyncClient, Event, MqttOptions, Packet, QoS};
use tempfile::TempDir;
use tokio::{
    net::TcpStream,
    process::{Child, Command},
    task::JoinSet,
};

use crate::{eventually, free_port, make_certificates, output_of};

const USER: &str = "house";

pub struct Mosquitto {
    process: Option<Child>,
    pub port: u16,
    tls_port: u16,
    folder: TempDir,
}

impl Mosquitto {
    pub const USER: &str = USER;
    pub const PASSWORD: &str = "marmalade-9";

    pub async fn start() -> Result<Self> {
        let mut broker =
            Self { process: None, port: free_port()?, tls_port: free_port()?, folder: tempfile::tempdir()? };
        make_certificates(broker.folder.path()).await?;
        let passwords = ["-b", "-c", "passwords", USER, Self::PASSWORD];
        output_of(Command::new("mosquitto_passwd").args(passwords).current_dir(broker.folder.path())).await?;
        let settings = format!(
            "user root\npassword_file passwords\nset_tcp_nodelay true\nlistener {} 127.0.0.1\nlistener {} 127.0.0.1\ncertfile cert.pem\nkeyfile key.pem\n",
            broker.port, broker.tls_port
        );
        fs::write(broker.folder.path().join("conf"), settings)?;
        broker.resume().await?;
        Ok(broker)
    }

    /// It forgets what was retained.
    pub async fn stop(&mut self) -> Result<()> {
        Ok(self.process.take().context("it is not running")?.kill().await?)
    }

    pub async fn resume(&mut self) -> Result<()> {
        let mut command = Command::new("/usr/sbin/mosquitto");
        command.args(["-c", "conf"]).current_dir(self.folder.path()).stderr(Stdio::null()).kill_on_drop(true);
        self.process = Some(command.spawn()?);
        eventually("Mosquitto", async || TcpStream::connect(("127.0.0.1", self.tls_port)).await.is_ok()).await
    }

    /// The `mqtt` section that points here, with more `keys`.
    pub fn section(&self, keys: &str) -> String {
        format!(
            "mqtt: {{url: 'mqtt://127.0.0.1:{}', user: {USER}, password: {}, {keys}}}",
            self.port,
            Self::PASSWORD
        )
    }

    pub fn tls_section(&self, password: &str, trusts: bool, keys: &str) -> String {
        let trust = if trusts {
            format!("ca_file: '{}',", self.folder.path().join("ca.pem").display())
        } else {
            String::new()
        };
        format!(
            "mqtt: {{url: 'mqtts://localhost:{}', user: {USER}, password: {password}, {trust} {keys}}}",
            self.tls_port
        )
    }

    pub async fn client(&self, filter: &str) -> Result<MqttClient> {
        MqttClient::connect(self.port, USER, Self::PASSWORD, filter).await
    }
}

pub struct MqttClient {
    client: AsyncClient,
    heard: Arc<Mutex<Vec<(String, String)>>>,
    _task: JoinSet<()>,
}

impl MqttClient {
    /// Returns once it hears all of `filter`. It comes back when its broker does.
    pub async fn connect(port: u16, user: &str, password: &str, filter: &str) -> Result<Self> {
        let mut options =
            MqttOptions::new(steward_proto::StreamId::generate().to_string(), "127.0.0.1", port);
        options.set_credentials(user, password).set_max_packet_size(8 << 20, 8 << 20);
        let (client, mut events) = AsyncClient::new(options, 1_024);
        client.subscribe(filter, QoS::AtMostOnce).await?;
        while !matches!(events.poll().await?, Event::Incoming(Packet::SubAck(_))) {}
        let (heard, mut task) = (Arc::<Mutex<Vec<_>>>::default(), JoinSet::new());
        let (kept, again, filter) = (heard.clone(), client.clone(), filter.to_owned());
        task.spawn(async move {
            loop {
                match events.poll().await {
                    Ok(Event::Incoming(Packet::Publish(message))) => {
                        let payload = String::from_utf8_lossy(&message.payload).into_owned();
                        kept.lock().unwrap_or_else(PoisonError::into_inner).push((message.topic, payload));
                    }
                    Ok(Event::Incoming(Packet::ConnAck(_))) => {
                        drop(again.try_subscribe(&filter, QoS::AtMostOnce))
                    }
                    Ok(_) => {}
                    Err(_) => tokio::time::sleep(std::time::Duration::from_millis(20)).await,
                }
            }
        });
        Ok(Self { client, heard, _task: task })
    }

    /// Takes every payload that has come.
    pub fn drain(&self) -> Vec<String> {
        self.heard
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .drain(..)
            .map(|(_, payload)| payload)
            .collect()
    }

    pub async fn send(&self, topic: &str, payload: impl ToString) -> Result<()> {
        Ok(self.client.publish(topic, QoS::AtMostOnce, false, payload.to_string()).await?)
    }

    pub async fn retain(&self, topic: &str, payload: impl ToString) -> Result<()> {
        Ok(self.client.publish(topic, QoS::AtMostOnce, true, payload.to_string()).await?)
    }

    /// The payloads on `topic` that have not been taken yet.
    pub fn heard(&self, topic: &str) -> Vec<String> {
        let heard = self.heard.lock().unwrap_or_else(PoisonError::into_inner);
        heard.iter().filter(|(known, _)| known == topic).map(|(_, payload)| payload.clone()).collect()
    }

    /// Waits for the next payload on `topic`.
    pub async fn take(&self, topic: &str) -> Result<String> {
        eventually(topic, async || !self.heard(topic).is_empty()).await?;
        let mut heard = self.heard.lock().unwrap_or_else(PoisonError::into_inner);
        let at = heard.iter().position(|(known, _)| known == topic).context("it was just there")?;
        Ok(heard.remove(at).1)
    }
}
