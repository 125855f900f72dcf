//! A turn as a service holds it, and the context that its messages carry.

use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use async_nats::HeaderMap;
use steward_proto::{InTurn, SiteId, TurnId, subjects, v1::Context};
use tracing::{Span, info_span};

use crate::{clock, telemetry};

/// Speech or a command that took longer than this to arrive is stale.
const MESSAGE_LIFETIME: Duration = Duration::from_secs(3);

#[derive(Clone, Debug)]
pub struct Turn {
    pub site: SiteId,
    pub id: TurnId,
    /// This service's part in the turn's trace. A message that begins no work has none.
    pub span: Span,
    /// The trace context that the turn came with.
    came_with: Option<HeaderMap>,
}

impl Turn {
    /// A new turn, with a trace of its own.
    pub fn begin(site: SiteId) -> Self {
        Self::with_id(site, TurnId::generate())
    }

    pub fn with_id(site: SiteId, id: TurnId) -> Self {
        Self { site, id, span: Span::none(), came_with: None }.working("turn")
    }

    /// The turn with a span for `work` that this service begins.
    pub fn working(self, work: &'static str) -> Self {
        let span = info_span!(parent: None, "turn", site = %self.site, turn = %self.id, otel.name = work);
        if let Some(headers) = &self.came_with {
            telemetry::continue_trace(&span, headers);
        }
        Self { span, ..self }
    }

    /// The same turn, acting for `site`.
    pub fn at(&self, site: SiteId) -> Self {
        Self { site, ..self.clone() }
    }

    pub(super) fn seal(&self, mut message: impl InTurn) -> (HeaderMap, Vec<u8>) {
        let deadline = clock::now() + clock::micros(MESSAGE_LIFETIME);
        *message.context() =
            Some(Context { site: self.site.to_string(), turn: self.id.to_string(), deadline });
        (telemetry::headers_for(&self.span, self.came_with.as_ref()), message.encode_to_vec())
    }

    pub(super) fn of<M: InTurn>(subject: &str, headers: Option<&HeaderMap>, message: &mut M) -> Result<Self> {
        let context = message.context().take().context("it has no context")?;
        let site = subjects::site_of(subject).context("its subject names no valid site")?;
        let id = context.turn.parse().context("its turn is invalid")?;
        ensure!(
            context.deadline > clock::now(),
            "its deadline has passed; if this repeats, set the hosts' clocks"
        );
        Ok(Self { site, id, span: Span::none(), came_with: headers.cloned() })
    }
}
