//! Logs and traces. W3C trace context is carried across NATS, so that one turn is one trace.

mod export;
mod log;

use std::collections::HashMap;

use anyhow::Result;
use async_nats::HeaderMap;
use opentelemetry::{propagation::TextMapPropagator, trace::TracerProvider};
use opentelemetry_sdk::{propagation::TraceContextPropagator, trace::SdkTracerProvider};
use tracing::Span;
use tracing_opentelemetry::OpenTelemetrySpanExt;
use tracing_subscriber::{
    filter::{Targets, filter_fn},
    prelude::*,
};

use crate::{config::Config, text};

const TRACE_HEADERS: [&str; 2] = ["traceparent", "tracestate"];
/// The target of spans that are for traces alone, and add nothing to a line of the log.
pub const TRACE_ONLY: &str = "trace";

/// Holds the spans that have not been exported yet.
pub struct Traces(SdkTracerProvider);

impl Traces {
    pub async fn flush(self) {
        drop(tokio::task::spawn_blocking(move || self.0.shutdown_with_timeout(export::TIMEOUT)).await);
    }
}

/// Logs to standard error under `name`. Libraries stay quiet: their debug output holds tokens.
pub fn init(name: &'static str, config: &Config) -> Result<Traces> {
    let provider = export::provider(name, &config.telemetry)?;
    // Lines of the log stay out of the traces, since they may quote what was said.
    let is_our_span = |it: &tracing::Metadata<'_>| {
        it.is_span() && (it.target().starts_with("steward") || it.target() == TRACE_ONLY)
    };
    let traces = tracing_opentelemetry::layer()
        .with_tracer(provider.tracer("steward"))
        .with_location(false)
        .with_threads(false)
        .with_tracked_inactivity(false)
        .with_filter(filter_fn(is_our_span));
    let ours = Targets::new().with_target("steward", tracing::Level::from(config.log.level));
    let logs = log::layer(name, config.log.format).with_filter(ours);
    // The only error is that this process has a subscriber already.
    let _ = tracing_subscriber::registry().with(traces).with(logs).try_init();
    Ok(Traces(provider))
}

/// Marks `span` as failed. `kind` is one of few values, and quotes nobody.
pub fn fail(span: &Span, kind: impl Into<String>) {
    span.set_attribute("error.type", kind.into());
    span.set_status(opentelemetry::trace::Status::error(""));
}

pub fn describe(span: &Span, key: &'static str, value: impl Into<String>) {
    span.set_attribute(key, value.into());
}

/// The context of `span`. With no span, that which the turn `came_with` is passed on.
pub(crate) fn headers_for(span: &Span, came_with: Option<&HeaderMap>) -> HeaderMap {
    let mut carrier = came_with.map(carrier_of).unwrap_or_default();
    TraceContextPropagator::new().inject_context(&span.context(), &mut carrier);
    let mut headers = HeaderMap::new();
    for name in TRACE_HEADERS {
        if let Some(value) = carrier.remove(name).filter(|value| !value.is_empty()) {
            headers.insert(name, text::one_line(&value));
        }
    }
    headers
}

pub(crate) fn continue_trace(span: &Span, headers: &HeaderMap) {
    // Fails only where tracing is off.
    let _ = span.set_parent(TraceContextPropagator::new().extract(&carrier_of(headers)));
}

fn carrier_of(headers: &HeaderMap) -> HashMap<String, String> {
    TRACE_HEADERS
        .iter()
        .filter_map(|name| Some((name.to_string(), headers.get(*name)?.to_string())))
        .collect()
}
