//! The `mqtt` section.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Context, Result, ensure};
use reqwest::Url;
use serde_json::{Map, Value};

use super::{Secret, values};

section!(Mqtt {
    url: Option<String> = None,
    #[serde(alias = "username")]
    user: Option<String> = None,
    password: Option<Secret> = None,
    ca_file: Option<PathBuf> = None,
    topic: String = "steward".into(),
    zigbee2mqtt: String = "zigbee2mqtt".into(),
    discovery: String = "homeassistant".into(),
    #[serde(deserialize_with = "values::may_be_empty")]
    areas: BTreeMap<String, Vec<String>> = BTreeMap::new(),
    #[serde(deserialize_with = "values::may_be_empty")]
    devices: BTreeMap<String, Map<String, Value>> = BTreeMap::new(),
});

impl Mqtt {
    /// The broker's host and port, and whether it speaks TLS.
    pub fn address(&self) -> Result<Option<(String, u16, bool)>> {
        let Some(url) = &self.url else { return Ok(None) };
        let cure = "`mqtt.url` must look like mqtt://localhost:1883 or mqtts://broker.example";
        let url = Url::parse(url.trim())
            .ok()
            .filter(|url| ["mqtt", "mqtts"].contains(&url.scheme()))
            .context(cure)?;
        ensure!(
            url.username().is_empty() && url.password().is_none(),
            "`mqtt.url` holds a user or a password; move them to `mqtt.user` and `mqtt.password`"
        );
        let (host, is_tls) =
            (url.host_str().context(cure)?.trim_matches(['[', ']']), url.scheme() == "mqtts");
        Ok(Some((host.into(), url.port().unwrap_or(if is_tls { 8883 } else { 1883 }), is_tls)))
    }

    pub(super) fn check(&self) -> Result<()> {
        let is_tls = self.address()?.is_some_and(|(.., is_tls)| is_tls);
        ensure!(
            self.url.is_some() || self.devices.is_empty(),
            "`mqtt.devices` is set without `mqtt.url`; add the address"
        );
        ensure!(
            self.ca_file.is_none() || is_tls,
            "`mqtt.ca_file` is for TLS; start `mqtt.url` with mqtts://"
        );
        ensure!(self.password.is_none() || self.user.is_some(), "`mqtt.password` needs `mqtt.user`");
        for (key, topic) in
            [("topic", &self.topic), ("zigbee2mqtt", &self.zigbee2mqtt), ("discovery", &self.discovery)]
        {
            ensure!(
                !topic.is_empty() && !topic.contains(['+', '#', '\0']) && !topic.ends_with('/'),
                "`mqtt.{key}` must be a topic with no wildcard and no slash at its end"
            );
        }
        Ok(())
    }
}
