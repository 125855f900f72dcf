//! Sending spans to a collector by OTLP.

use std::time::Duration;

use anyhow::{Context, Result};
use opentelemetry::KeyValue;
use opentelemetry_otlp::{
    SpanExporter, WithExportConfig, WithTonicConfig, tonic_types::transport::ClientTlsConfig,
};
use opentelemetry_sdk::{Resource, trace::SdkTracerProvider};

use crate::config::{OtlpProtocol, Telemetry};

pub const TIMEOUT: Duration = Duration::from_secs(2);

pub fn provider(name: &str, settings: &Telemetry) -> Result<SdkTracerProvider> {
    let resource = Resource::builder()
        .with_service_name(if name == "steward" { name.into() } else { format!("steward-{name}") })
        .with_attribute(KeyValue::new("service.version", env!("CARGO_PKG_VERSION")));
    let builder = SdkTracerProvider::builder().with_resource(resource.build());
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let Some(url) = settings.otlp.clone().or_else(|| variable("OTEL_EXPORTER_OTLP_ENDPOINT")) else {
        return Ok(builder.build());
    };
    let is_grpc = match settings.protocol {
        Some(protocol) => protocol == OtlpProtocol::Grpc,
        None => variable("OTEL_EXPORTER_OTLP_PROTOCOL").map_or(url.contains(":4317"), |it| it == "grpc"),
    };
    let exporter = if is_grpc {
        let tls = url.starts_with("https").then(|| ClientTlsConfig::new().with_native_roots());
        tls.into_iter()
            .fold(SpanExporter::builder().with_tonic(), WithTonicConfig::with_tls_config)
            .with_endpoint(url)
            .with_timeout(TIMEOUT)
            .build()
    } else {
        let url = format!("{}/v1/traces", url.trim_end_matches('/').trim_end_matches("/v1/traces"));
        SpanExporter::builder().with_http().with_endpoint(url).with_timeout(TIMEOUT).build()
    };
    let exporter = exporter.ok().context("`telemetry.otlp` must look like http://localhost:4318")?;
    Ok(builder.with_batch_exporter(exporter).build())
}
