//! One configured model: sending a request, reading its stream, and trying again.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use anyhow::{Context, Result};
use reqwest::{Client, Response, redirect};
use serde_json::Value;
use steward_kit::{config::llms::Llm, web::root_cause};
use steward_proto::v1::ModelMessage;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use crate::{
    Request,
    error::{Error, ErrorKind, Failure},
    habits::Habits,
    place::Place,
    preset::Family,
    reply::Reader,
    request::{self, Recipient},
    retry,
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// How long to wait for what is left when the answer is already known.
const TAIL_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_ERROR_BYTES: usize = 64 << 10;
const MAX_CORRECTIONS: usize = 5;

pub struct Model {
    name: String,
    settings: Llm,
    place: Place,
    family: Family,
    /// Marks what only this model of this server can take back.
    origin: String,
    client: Client,
    habits: Mutex<Habits>,
}

type OnText<'a> = &'a mut (dyn FnMut(&str) + Send);

impl Model {
    /// Uses no network.
    pub fn new(name: &str, settings: &Llm) -> Result<Self> {
        let place = Place::new(settings, |variable| std::env::var(variable).ok())
            .with_context(|| format!("cannot use `llms.{name}`"))?;
        let family = Family::of(if settings.model.is_empty() { &place.model } else { &settings.model });
        steward_kit::install_tls();
        let builder = Client::builder()
            .user_agent(concat!("steward/", env!("CARGO_PKG_VERSION")))
            .default_headers(place.headers.clone())
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT);
        let model = Self {
            name: name.into(),
            settings: settings.clone(),
            origin: format!("{} {}", place.server(), place.model),
            client: if place.is_this_machine() { builder.no_proxy() } else { builder }.build()?,
            habits: Mutex::new(Habits::expected(settings, &place, &family)),
            place,
            family,
        };
        if let Err(failure) = model.check_key() {
            tracing::warn!("{}", failure.into_error(name, &[]));
        }
        Ok(model)
    }

    /// Asks for one word, which tries the address, the key and the model's name.
    pub async fn examine(&self) -> Result<String> {
        let messages = vec![crate::Message::User { text: "Answer with the word OK.", images: &[] }];
        let (request, began) = (Request { messages, tools: &[], may_call: false }, Instant::now());
        self.complete(&request, began + std::time::Duration::from_secs(30), &mut |_| {}).await?;
        Ok(format!("it answered in {} ms", began.elapsed().as_millis()))
    }

    pub fn settings(&self) -> &Llm {
        &self.settings
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The tokens that the prompt, the tools and the history may take together.
    pub fn budget(&self) -> usize {
        let context = self.settings.context_tokens.unwrap_or(self.place.preset.context_tokens);
        context - self.settings.max_tokens.unwrap_or((context / 8).min(1_024)).min(context / 2)
    }

    pub fn sees(&self) -> bool {
        self.settings.vision.unwrap_or_else(|| self.family.sees())
    }

    /// Gives `on_text` the words as they come. After the first of them, nothing is tried again.
    pub async fn complete(
        &self,
        request: &Request<'_>,
        deadline: Instant,
        on_text: &mut (dyn FnMut(&str) + Send),
    ) -> Result<ModelMessage, Error> {
        let late = || {
            Failure::new(ErrorKind::Timeout, "ran out of time", "raise `agent.turn_s`, or use a faster one")
        };
        let outcome = timeout_at(deadline, self.persist(request, deadline, on_text)).await;
        outcome
            .unwrap_or_else(|_| Err(late()))
            .map_err(|failure| failure.into_error(&self.name, &self.place.secrets))
    }

    fn habits(&self) -> MutexGuard<'_, Habits> {
        self.habits.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn check_key(&self) -> Result<(), Failure> {
        let Some(variable) = self.place.missing_key() else { return Ok(()) };
        let cure = format!("set `llms.{}.api_key`, or the variable {variable}", self.name);
        Err(Failure::new(ErrorKind::Denied, "has no key", cure))
    }

    async fn persist(
        &self,
        request: &Request<'_>,
        deadline: Instant,
        on_text: OnText<'_>,
    ) -> Result<ModelMessage, Failure> {
        self.check_key()?;
        let mut tried = vec![*self.habits()];
        let mut retries = 0;
        loop {
            let habits = tried[tried.len() - 1];
            let mut has_spoken = false;
            let mut speak = |text: &str| {
                has_spoken = true;
                on_text(text);
            };
            let failure = match self.attempt(request, habits, &mut speak).await {
                Err(failure) if !has_spoken => failure,
                outcome => return outcome,
            };
            let corrected = habits.corrected(&failure, &self.settings);
            if let Some(next) =
                corrected.filter(|next| !tried.contains(next) && tried.len() <= MAX_CORRECTIONS)
            {
                tried.push(next);
            } else if let Some(wait) = retry::wait(&failure, retries, deadline - Instant::now()) {
                retries += 1;
                sleep(wait).await;
            } else {
                return Err(failure);
            }
            tracing::debug!("trying again: {}", failure.into_error(&self.name, &self.place.secrets));
        }
    }

    async fn attempt(
        &self,
        request: &Request<'_>,
        habits: Habits,
        on_text: OnText<'_>,
    ) -> Result<ModelMessage, Failure> {
        let Self { name, settings, place, family, origin, .. } = self;
        let recipient = Recipient { name, origin, settings, place, family, habits, sees: self.sees() };
        let sending =
            self.client.post(place.url(habits.api).clone()).json(&request::body(request, &recipient));
        let seconds = settings.timeout_s.unwrap_or(place.preset.silence_s);
        let silence = Duration::try_from_secs_f32(seconds).unwrap_or_default();
        let silent = || {
            Failure::new(
                ErrorKind::Timeout,
                format!("was silent for {seconds} s"),
                "if it is slow, raise `timeout_s`",
            )
        };
        let mut until = Instant::now() + silence;
        let sent = timeout_at(until, sending.send()).await.map_err(|_| silent())?;
        let mut response = sent.map_err(|error| self.failure_of(error))?;
        if !response.status().is_success() {
            return Err(refusal(response).await);
        }

        let mut reader = Reader::new(request, habits.starts_in_thought);
        while !reader.is_over() {
            match timeout_at(until, response.chunk()).await {
                // Comments do not count: an overloaded server sends them for minutes.
                Ok(Ok(Some(bytes))) => {
                    if reader.read(&bytes, on_text)? {
                        until = Instant::now()
                            + if reader.has_finished() { TAIL_TIMEOUT.min(silence) } else { silence };
                    }
                }
                Ok(Ok(None)) => break,
                _ if reader.has_finished() => break,
                Ok(Err(error)) => return Err(self.failure_of(error)),
                Err(_) => return Err(silent()),
            }
        }
        // The connection can be used again only if its last bytes are read.
        tokio::spawn(timeout(TAIL_TIMEOUT, async move { while let Ok(Some(_)) = response.chunk().await {} }));
        let reply = reader.finish(origin, on_text)?;
        *self.habits() = Habits { starts_in_thought: reply.started_in_thought, ..habits };
        Ok(ModelMessage { model: name.clone(), ..reply.message })
    }

    fn failure_of(&self, error: reqwest::Error) -> Failure {
        let failure = if error.is_connect() {
            let cause = format!("cannot be reached at {}", self.place.server());
            Failure::new(ErrorKind::Unreachable, cause, "check that it runs, the network and `base_url`")
        } else {
            Failure::broke_off()
        };
        failure.quoting(root_cause(error))
    }
}

async fn refusal(mut response: Response) -> Failure {
    let mut bytes = Vec::new();
    let read = async {
        while bytes.len() < MAX_ERROR_BYTES
            && let Ok(Some(chunk)) = response.chunk().await
        {
            bytes.extend(chunk);
        }
    };
    // The status is enough, if the body never ends.
    timeout(TAIL_TIMEOUT, read).await.unwrap_or(());
    let text = String::from_utf8_lossy(&bytes);
    let body =
        serde_json::from_str(text.trim_start_matches("data:")).unwrap_or_else(|_| Value::from(text.as_ref()));
    let failure = Failure::reported(Some(response.status().as_u16()), &body);
    retry::advised(failure, response.headers(), jiff::Timestamp::now())
}
