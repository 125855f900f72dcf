//! A speech engine that runs elsewhere. Once it has failed, no turn waits for it until a trial has worked.

use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use reqwest::{RequestBuilder, Response};
use tokio::{sync::watch, time::sleep};
use tracing::{info, warn};

use crate::{
    config::{
        Config,
        engines::{Engine, Provider, host_and_port},
    },
    metrics::{self, METRICS},
    web,
    wyoming::Connection,
};

const FIRST_TRIAL: Duration = Duration::from_secs(2);
/// A trial may cost a little of a quota.
const RAREST_TRIAL: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Remote {
    pub name: String,
    pub provider: Provider,
    pub settings: Engine,
    client: reqwest::Client,
    is_working: watch::Sender<bool>,
}

impl Remote {
    pub fn new(config: &Config, name: &str) -> Result<Self> {
        let (provider, settings) = config.engine(name)?;
        let patience = Duration::from_secs_f32(settings.timeout_s);
        let client =
            reqwest::Client::builder().user_agent("Steward").connect_timeout(patience).read_timeout(patience);
        // A redirect would take the key along.
        let client = client.redirect(reqwest::redirect::Policy::none()).build()?;
        Ok(Self { name: name.into(), provider, settings, client, is_working: watch::Sender::new(true) })
    }

    pub fn patience(&self) -> Duration {
        Duration::from_secs_f32(self.settings.timeout_s)
    }

    pub fn is_working(&self) -> bool {
        *self.is_working.borrow()
    }

    pub fn failed(&self, error: &anyhow::Error) {
        metrics::count(&METRICS.engine_failures, [("engine", &self.name)]);
        if self.is_working.send_replace(false) {
            warn!(
                "the engine `{}` failed, and the next stands in until it works again: {error:#}",
                self.name
            );
        }
    }

    /// Runs `trial` whenever the engine has failed, until it works.
    pub async fn restore(&self, trial: impl AsyncFn() -> Result<()>) -> Result<()> {
        loop {
            self.is_working.subscribe().wait_for(|is_working| !is_working).await?;
            let mut pause = FIRST_TRIAL;
            sleep(pause).await;
            while trial().await.is_err() {
                pause = RAREST_TRIAL.min(2 * pause);
                sleep(pause).await;
            }
            self.is_working.send_replace(true);
            info!("the engine `{}` works again", self.name);
        }
    }

    /// `service` is `stt` or `tts`, which are different hosts at Azure.
    pub fn post(&self, service: &str, path: &str) -> RequestBuilder {
        let Engine { url, region, api_key, .. } = &self.settings;
        let usual = match self.provider {
            Provider::Azure => {
                format!("https://{}.{service}.speech.microsoft.com", region.as_deref().unwrap_or_default())
            }
            _ => "https://api.openai.com/v1".into(),
        };
        let base = url.as_ref().map_or(usual, |url| url.trim().replace("{service}", service));
        let request = self.client.post(format!("{}{path}", base.trim_end_matches('/')));
        match (api_key, self.provider) {
            (Some(key), Provider::Azure) => request.header("Ocp-Apim-Subscription-Key", key.reveal().trim()),
            (Some(key), _) => request.bearer_auth(key.reveal().trim()),
            (None, _) => request,
        }
    }

    /// The error names the cause and the cure. It quotes no answer, since some hold the key.
    pub async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let response = request.send().await.map_err(|error| self.explain(error))?;
        let (name, status) = (&self.name, response.status());
        match status.as_u16() {
            200..300 => Ok(response),
            401 | 403 => {
                bail!("it answered {status}; check `engines.{name}.api_key`, and its region or address")
            }
            429 => bail!("it answered {status}; its quota or its rate is spent"),
            400..500 => {
                bail!("it answered {status}; check its address, and the names of the model and the voice")
            }
            _ => bail!("it answered {status}"),
        }
    }

    pub fn explain(&self, error: reqwest::Error) -> anyhow::Error {
        match () {
            () if error.is_timeout() => self.too_slow(),
            () if error.is_connect() => {
                anyhow!("it cannot be reached ({}); check the network", web::root_cause(error))
            }
            () => anyhow!("its answer broke off ({})", web::root_cause(error)),
        }
    }

    pub fn too_slow(&self) -> anyhow::Error {
        anyhow!("it took longer than `engines.{}.timeout_s`", self.name)
    }

    pub async fn wyoming(&self) -> Result<Connection> {
        let address =
            self.settings.url.as_deref().and_then(|url| host_and_port(url, None)).unwrap_or_default();
        Ok(Connection::new(web::connect(&address, self.patience()).await?))
    }
}
