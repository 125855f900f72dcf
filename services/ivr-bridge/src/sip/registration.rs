//! Being an extension of a PBX or a provider.

use std::time::Duration;

use anyhow::{Result, bail};
use rsipstack::{
    dialog::{authenticate::Credential, registration::Registration},
    sip::{StatusCode, Uri},
    transaction::endpoint::EndpointInnerRef,
};
use steward_kit::{config::ivr::Register, health::Health};
use tokio::time::{sleep, timeout};

const EXPIRES_S: u32 = 120;
/// Often enough to keep a NAT's mapping open.
const LONGEST_PAUSE: Duration = Duration::from_secs(45);
const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);
const RETRY: Duration = Duration::from_secs(5);
/// Providers ban an address for failed logins.
const RETRY_AFTER_REFUSAL: Duration = Duration::from_secs(120);

pub fn credential(settings: &Register) -> Option<Credential> {
    let password = settings.password.as_ref()?.reveal().to_owned();
    Some(Credential {
        username: settings.user.clone(),
        password,
        realm: None,
        auth_username: settings.auth_user.clone(),
    })
}

pub async fn keep(
    endpoint: EndpointInnerRef,
    server: Uri,
    settings: &Register,
    health: &Health,
    detail: &str,
) -> Result<()> {
    let anonymous = || Credential {
        username: settings.user.clone(),
        password: String::new(),
        realm: None,
        auth_username: None,
    };
    let mut registration = Registration::new(endpoint, Some(credential(settings).unwrap_or_else(anonymous)));
    let (host, mut expires) = (server.host_with_port.to_string(), EXPIRES_S);
    loop {
        let answer = timeout(ANSWER_TIMEOUT, registration.register(server.clone(), Some(expires))).await;
        let lost = |cause: &str| health.degraded(format!("no calls come from {host}, since {cause}"));
        let pause = match answer.ok().and_then(Result::ok).map(|response| response.status_code) {
            Some(StatusCode::OK) => {
                health.ready(format!("{detail}, registered as {} at {host}", settings.user));
                Duration::from_secs(u64::from(registration.expires()) / 2).clamp(RETRY, LONGEST_PAUSE)
            }
            Some(StatusCode::IntervalTooBrief) if expires < 3_600 => {
                expires = 3_600;
                Duration::ZERO
            }
            None | Some(StatusCode::RequestTimeout) => {
                lost("it does not answer; check `ivr.register.server`");
                RETRY
            }
            Some(status) if status.code() >= 500 => {
                lost(&format!("it answers {status}"));
                RETRY
            }
            Some(status) => {
                lost(&format!("it answers {status}; check `ivr.register.user` and `ivr.register.password`"));
                RETRY_AFTER_REFUSAL
            }
        };
        sleep(pause).await;
    }
}

/// `text` as a SIP address. A setting never becomes more than one header's value.
pub fn uri(key: &str, text: &str) -> Result<Uri> {
    let text = text.trim();
    let is_plain = text.bytes().all(|byte| byte.is_ascii_graphic() && !b"<>\",".contains(&byte));
    match Uri::try_from(if text.starts_with("sip:") { text.into() } else { format!("sip:{text}") }.as_str()) {
        Ok(uri) if is_plain && !text.is_empty() => Ok(uri),
        _ => bail!("`{key}` is {text:?}, which is no SIP address"),
    }
}
