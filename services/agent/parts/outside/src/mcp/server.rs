//! Keeping one server connected, and calling its tools.

use std::{sync::Arc, time::Duration};

use anyhow::{Result, anyhow};
use rmcp::{
    Peer, RoleClient, ServiceError,
    model::{CallToolRequestParams, CallToolResponse, ErrorCode},
};
use steward_kit::{config::outside::McpServer, tools};
use steward_proto::v1::{CallTool, ToolResult};
use tokio::{
    sync::{Notify, watch},
    time::{Instant, sleep, timeout},
};
use tracing::{info, warn};

use super::{
    catalog::{self, Catalog},
    connection::{self, Connection},
    result, secrets,
};
use crate::text::{Secrets, brief};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
/// After this long a connection counts as sound, and its loss is news again.
const STABLE_AFTER: Duration = Duration::from_secs(30);
/// Listing also finds out that a server has gone, or has changed without saying so.
const LIST_INTERVAL: Duration = Duration::from_secs(30);
const MAX_CAUSE_BYTES: usize = 500;
/// What gateways in front of another server answer when they lose it, or give up on it.
const LOST_BEHIND_GATEWAY: [ErrorCode; 2] = [ErrorCode(-32000), ErrorCode(-32001)];

enum Link {
    Connecting,
    Up(Peer<RoleClient>),
    Down(String),
}

pub struct Server<'a> {
    pub name: &'a str,
    settings: &'a McpServer,
    link: watch::Sender<Link>,
    /// Asks for the tools to be listed now, or for the next attempt to connect.
    look_again: Arc<Notify>,
    secrets: Secrets,
    credentials: Secrets,
}

impl<'a> Server<'a> {
    pub fn new(name: &'a str, settings: &'a McpServer) -> Self {
        Self {
            name,
            settings,
            link: watch::Sender::new(Link::Connecting),
            look_again: Arc::default(),
            secrets: secrets::all(settings),
            credentials: secrets::credentials(settings),
        }
    }

    pub async fn stay_connected(&self, catalog: &watch::Sender<Catalog>) {
        let (mut pause, mut has_complained) = (FIRST_PAUSE, false);
        loop {
            let error = match Connection::open(self.settings, &self.look_again).await {
                Ok(connection) => {
                    let (peer, since) = (connection.peer(), Instant::now());
                    let error = connection.run(self.follow_tools(peer, catalog)).await;
                    if since.elapsed() > STABLE_AFTER {
                        (pause, has_complained) = (FIRST_PAUSE, false);
                    }
                    self.link.send_replace(Link::Connecting);
                    error
                }
                Err(error) => {
                    self.link.send_replace(Link::Down(self.showable(&error)));
                    error
                }
            };
            if !std::mem::replace(&mut has_complained, true) {
                warn!(
                    "the MCP server {} is down and will be tried again: {}",
                    self.name,
                    self.showable(&error)
                );
            }
            self.pause(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    /// Returns when the server fails to list them.
    async fn follow_tools(&self, peer: Peer<RoleClient>, catalog: &watch::Sender<Catalog>) -> anyhow::Error {
        loop {
            let (tools, left_out) = match connection::list_tools(&peer).await {
                Ok(listed) => catalog::select(self.name, self.settings, listed),
                Err(error) => return error,
            };
            self.link.send_replace(Link::Up(peer.clone()));
            let is_missing =
                |name: &&String| *name != "*" && !tools.iter().any(|it| it.name.eq_ignore_ascii_case(name));
            let missing = Vec::from_iter(self.settings.tools.iter().flatten().filter(is_missing));
            let (name, count) = (self.name, tools.len());
            if catalog.send_if_modified(|catalog| catalog.set(name, tools)) {
                info!("the MCP server {name} offers {count} tools");
                if left_out > 0 {
                    warn!(
                        "{left_out} tools of {name} are past the limits of number or size; choose with `tools`"
                    );
                } else if !missing.is_empty() {
                    warn!("`tools.mcp.{name}.tools` names {missing:?}, which the server does not offer");
                }
            }
            self.pause(LIST_INTERVAL).await;
        }
    }

    /// A call or a notice cuts it short, but a flood of them cannot make a busy loop.
    async fn pause(&self, length: Duration) {
        sleep(FIRST_PAUSE).await;
        drop(timeout(length.saturating_sub(FIRST_PAUSE), self.look_again.notified()).await);
    }

    /// The call is sent once at most.
    pub async fn call(&self, own_name: String, call: &CallTool) -> Result<ToolResult> {
        let request = CallToolRequestParams::new(own_name).with_arguments(tools::arguments(call)?);
        let peer = self.peer().await.map_err(|cause| anyhow!("the server {} is down: {cause}", self.name))?;
        Ok(match peer.call_tool_once(request).await {
            Ok(CallToolResponse::Complete(answer)) => {
                let secrets = if answer.is_error == Some(true) { &self.secrets } else { &self.credentials };
                result::convert(answer, call.takes_image, secrets)
            }
            Ok(CallToolResponse::InputRequired(_)) => {
                tools::failed("it asks for input that Steward cannot give")
            }
            Ok(_) => tools::unknown("it began a task that Steward cannot follow"),
            Err(error) => {
                self.look_again.notify_one();
                self.result_of(error)
            }
        })
    }

    /// If the server is down, waits for one more attempt, within half of the call's time.
    async fn peer(&self) -> Result<Peer<RoleClient>, String> {
        let mut link = self.link.subscribe();
        let wait = async {
            loop {
                let is_news = link.has_changed().unwrap_or_default();
                match &*link.borrow_and_update() {
                    Link::Up(peer) if !peer.is_transport_closed() => return Ok(peer.clone()),
                    Link::Down(cause) if is_news => return Err(cause.clone()),
                    _ => self.look_again.notify_one(),
                }
                if link.changed().await.is_ok() {
                    link.mark_changed();
                }
            }
        };
        let patience = Duration::from_secs_f32(self.settings.timeout_s / 2.0);
        timeout(patience, wait).await.unwrap_or_else(|_| Err("it is still starting".into()))
    }

    fn result_of(&self, error: ServiceError) -> ToolResult {
        let (cause, may_have_run) = match error {
            ServiceError::McpError(error) => {
                let broke =
                    error.code == ErrorCode::INTERNAL_ERROR || LOST_BEHIND_GATEWAY.contains(&error.code);
                (error.message.into_owned(), broke)
            }
            ServiceError::TransportSend(error) => {
                let fault = connection::explain(&error);
                (fault.cause, fault.may_have_arrived)
            }
            ServiceError::TransportClosed => ("the connection was lost during the call".into(), true),
            ServiceError::ResponseTooLarge { .. } => ("its answer is too large to read".into(), true),
            other => (other.to_string(), true),
        };
        let cause = format!("the server {}: {}", self.name, self.showable(&cause));
        if may_have_run { tools::unknown(cause) } else { tools::failed(cause) }
    }

    fn showable(&self, cause: &impl std::fmt::Display) -> String {
        brief(&self.secrets.hide(&format!("{cause:#}")), MAX_CAUSE_BYTES)
    }
}
