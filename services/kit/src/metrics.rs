//! What this process counts, for Prometheus.

use std::{
    collections::BTreeMap,
    sync::{LazyLock, OnceLock},
    time::Duration,
};

use anyhow::Result;
use axum::{http::header, response::IntoResponse};
use prometheus_client::{
    metrics::{counter::Counter, family::Family, gauge::Gauge, histogram::Histogram},
    registry::{Registry, Unit},
};
use prost::Message;
use steward_proto::{StreamId, subjects, v1};

use crate::{bus::Bus, health::DISCOVERY_WINDOW};

const SECONDS: [f64; 11] = [0.005, 0.02, 0.05, 0.1, 0.25, 0.5, 0.75, 1.0, 2.0, 5.0, 15.0];
const END: &str = "# EOF\n";

type Labels = Vec<(&'static str, String)>;

pub struct Metrics {
    pub turns: Family<Labels, Counter>,
    pub actions: Family<Labels, Counter>,
    pub calls: Family<Labels, Counter>,
    pub late_frames: Family<Labels, Counter>,
    pub engine_failures: Family<Labels, Counter>,
    stages: Family<Labels, Histogram, fn() -> Histogram>,
}

pub static METRICS: LazyLock<Metrics> = LazyLock::new(|| {
    let (turns, actions, calls, late_frames, engine_failures) = Default::default();
    let stages = Family::new_with_constructor((|| Histogram::new(SECONDS)) as fn() -> Histogram);
    Metrics { turns, actions, calls, late_frames, engine_failures, stages }
});

/// The service's name, and what tells this replica from the others.
static OWNER: OnceLock<[(&str, String); 2]> = OnceLock::new();

pub fn count<const N: usize>(family: &Family<Labels, Counter>, labels: [(&'static str, &str); N]) {
    family.get_or_create(&labels.map(|(name, value)| (name, value.to_owned())).into()).inc();
}

pub fn time(stage: &str, took: Duration) {
    METRICS.stages.get_or_create(&vec![("stage", stage.to_owned())]).observe(took.as_secs_f64());
}

pub(crate) fn belong_to(service: &str) {
    OWNER.get_or_init(|| [("service", service.to_owned()), ("replica", StreamId::generate().to_string())]);
}

/// This process's metrics, as OpenMetrics.
pub fn text() -> String {
    let owner = OWNER.get().into_iter().flatten().map(|(name, value)| ((*name).into(), value.clone().into()));
    let mut registry = Registry::with_labels(owner);
    for (name, help, family) in [
        ("steward_turns", "Turns that have ended", &METRICS.turns),
        ("steward_actions", "Actions, by their outcome", &METRICS.actions),
        ("steward_calls", "Telephone calls that have ended", &METRICS.calls),
        ("steward_late_frames", "Frames that went to a caller over 20 ms late", &METRICS.late_frames),
        (
            "steward_engine_failures",
            "Requests that a model or a speech engine failed",
            &METRICS.engine_failures,
        ),
    ] {
        registry.register(name, help, family.clone());
    }
    registry.register_with_unit(
        "steward_stage",
        "The time that a stage took",
        Unit::Seconds,
        METRICS.stages.clone(),
    );
    let tasks = tokio::runtime::Handle::try_current().map(|runtime| runtime.metrics().num_alive_tasks()).ok();
    for (name, help, value) in [
        ("steward_tasks", "Asynchronous tasks", tasks),
        (
            "process_open_fds",
            "Open descriptors",
            std::fs::read_dir("/proc/self/fd").map(Iterator::count).ok(),
        ),
        ("process_resident_memory_bytes", "Resident memory", resident_bytes()),
    ] {
        if let Some(value) = value {
            let gauge = Gauge::<i64>::default();
            gauge.set(value as i64);
            registry.register(name, help, gauge);
        }
    }
    let mut text = String::new();
    // Writing to a String cannot fail.
    let _ = prometheus_client::encoding::text::encode(&mut text, &registry);
    text
}

fn resident_bytes() -> Option<usize> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_whitespace().skip_while(|word| *word != "VmRSS:").nth(1)?.parse::<usize>().ok()? << 10)
}

pub fn page(text: String) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
}

pub(crate) async fn answer(bus: &Bus) -> Result<()> {
    let mut requests = bus.subscribe(subjects::metrics()).await?;
    loop {
        requests.next().await.responder.answer(v1::Metrics { text: text() }).await;
    }
}

/// The metrics of every replica on the bus, as one page.
pub async fn gather(bus: &Bus) -> Result<String> {
    let answers = bus.gather(subjects::metrics().name(), DISCOVERY_WINDOW).await?;
    let pages = answers.into_iter().filter_map(|answer| v1::Metrics::decode(answer.payload).ok());
    Ok(merged(&Vec::from_iter(pages.map(|metrics| metrics.text))))
}

/// The format wants each family described once, with all its samples together.
fn merged(pages: &[String]) -> String {
    let mut families = BTreeMap::<&str, String>::new();
    for block in pages.iter().flat_map(|page| page.trim_end_matches(END).split("# HELP ").skip(1)) {
        families
            .entry(block.split(' ').next().unwrap_or_default())
            .and_modify(|all| {
                all.extend(block.split_inclusive('\n').skip(1).filter(|line| !line.starts_with('#')))
            })
            .or_insert_with(|| format!("# HELP {block}"));
    }
    families.into_values().collect::<String>() + END
}
