//! An OpenAI-compatible server on loopback that says what a test tells it to.

mod rules;
mod script;

use std::{
    collections::VecDeque,
    io,
    net::SocketAddr,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use anyhow::Result;
use axum::{
    Router,
    body::{Body, Bytes},
    extract::{DefaultBodyLimit, State},
    http::{HeaderMap, Uri},
    response::Response,
    serve::ListenerExt,
};
use futures_util::{StreamExt, stream};
pub use script::Script;
use script::Step;
use serde_json::Value;
use tokio::{net::TcpListener, sync::oneshot};

pub struct ScriptedModel {
    address: SocketAddr,
    shared: Shared,
    /// Dropping it closes the port, and the connections that are idle.
    _running: oneshot::Sender<()>,
}

/// A request, but for its body.
#[derive(Clone, Debug)]
pub struct Envelope {
    /// The path and the query.
    pub target: String,
    pub headers: HeaderMap,
}

type Responder = Arc<dyn Fn(&Value) -> Script + Send + Sync>;

#[derive(Default)]
struct Stage {
    port: u16,
    queue: VecDeque<Script>,
    responder: Option<Responder>,
    requests: Vec<(Envelope, Bytes)>,
    connections: usize,
}

#[derive(Clone)]
struct Shared(Arc<Mutex<Stage>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Stage> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ScriptedModel {
    pub async fn start() -> Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let address = listener.local_addr()?;
        let shared = Shared(Arc::new(Mutex::new(Stage { port: address.port(), ..Stage::default() })));
        let counter = shared.clone();
        let listener = listener.tap_io(move |connection| {
            counter.lock().connections += 1;
            drop(connection.set_nodelay(true));
        });
        let router =
            Router::new().fallback(answer).layer(DefaultBodyLimit::disable()).with_state(shared.clone());
        let (running, dropped) = oneshot::channel::<()>();
        let server =
            axum::serve(listener, router).with_graceful_shutdown(async { dropped.await.unwrap_or(()) });
        tokio::spawn(server.into_future());
        Ok(Self { address, shared, _running: running })
    }

    /// Without a path.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// An entry for `llms` that points here.
    pub fn section(&self, name: &str) -> String {
        self.section_with(name, "")
    }

    /// With more `keys`, such as `vision: true, context_tokens: 2000`.
    pub fn section_with(&self, name: &str, keys: &str) -> String {
        format!("{name}: {{provider: openai, base_url: '{}/v1', model: scripted, {keys}}}", self.url())
    }

    /// Answers whenever the queue is empty.
    pub fn respond_with(&self, responder: impl Fn(&Value) -> Script + Send + Sync + 'static) {
        self.shared.lock().responder = Some(Arc::new(responder));
    }

    /// Calls `tool` with the user's words as `note`, and then says `reply`.
    pub fn call_then_say(&self, tool: &'static str, reply: &'static str) {
        self.respond_with(move |request| Script::call_then_say(request, tool, reply));
    }

    pub fn push(&self, script: Script) {
        self.shared.lock().queue.push_back(script);
    }

    /// Every body so far, the refused ones too.
    pub fn requests(&self) -> Vec<Value> {
        self.shared
            .lock()
            .requests
            .iter()
            .map(|(_, body)| serde_json::from_slice(body).unwrap_or_default())
            .collect()
    }

    /// The messages of the latest request, each as `role: text`.
    pub fn last_messages(&self) -> Vec<String> {
        let body = self.shared.lock().requests.last().map(|(_, body)| body.clone()).unwrap_or_default();
        let body: Value = serde_json::from_slice(&body).unwrap_or_default();
        let line = |message: &Value| {
            let [role, text] = ["role", "content"].map(|key| message[key].as_str().unwrap_or_default());
            format!("{role}: {text}")
        };
        body["messages"].as_array().into_iter().flatten().map(line).collect()
    }

    pub fn envelopes(&self) -> Vec<Envelope> {
        self.shared.lock().requests.iter().map(|(envelope, _)| envelope.clone()).collect()
    }

    pub fn connections(&self) -> usize {
        self.shared.lock().connections
    }
}

fn refusal(cause: &str) -> Script {
    eprintln!("the scripted model refuses a request: {cause}");
    Script::status(400).then(Script::raw(script::error(cause)))
}

fn script_for(shared: &Shared, body: &Value) -> Script {
    if let Err(cause) = rules::check(body) {
        return refusal(&format!("{cause:#}"));
    }
    let (queued, responder) = {
        let mut stage = shared.lock();
        (stage.queue.pop_front(), stage.responder.clone())
    };
    queued.or_else(|| Some(responder?(body))).unwrap_or_else(|| refusal("no script is left"))
}

async fn answer(State(shared): State<Shared>, uri: Uri, headers: HeaderMap, bytes: Bytes) -> Response {
    let body = serde_json::from_slice(&bytes).unwrap_or_default();
    let id_prefix = {
        let mut stage = shared.lock();
        stage.requests.push((Envelope { target: uri.to_string(), headers }, bytes));
        format!("call_{}_{}", stage.port, stage.requests.len())
    };
    let script = script_for(&shared, &body);
    let kind = if script.status.is_some() { "application/json" } else { "text/event-stream" };
    let mut response = Response::builder().status(script.status.unwrap_or(200)).header("content-type", kind);
    for (name, value) in &script.headers {
        response = response.header(name, value);
    }
    let body = stream::iter(script.steps(&id_prefix)).filter_map(|step| async move {
        match step {
            Step::Send(bytes) => Some(Ok(bytes)),
            Step::Wait(signal) => {
                signal.notified().await;
                None
            }
            Step::Pause(length) => {
                tokio::time::sleep(length).await;
                None
            }
            Step::BreakOff => {
                // Lets the server write out what came before.
                tokio::task::yield_now().await;
                Some(Err(io::Error::other("scripted break")))
            }
        }
    });
    response.body(Body::from_stream(body)).expect("a script has a valid status and headers")
}
