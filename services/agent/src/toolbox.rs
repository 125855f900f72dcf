//! The tools that are on offer, as their providers announce them.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Result;
use serde_json::Value;
use steward_kit::{bus::Bus, text, tools::ANNOUNCEMENT_INTERVAL};
use steward_proto::{
    ToolName, subjects,
    v1::{GetTools, Tool, Toolbox, tool::Risk},
};
use tokio::sync::watch;
use tracing::warn;

/// Through a provider's restart its tools stay, so that a call is reported as failed and not as unknown to Steward.
const FORGOTTEN_AFTER: Duration = Duration::from_secs(600);
const MAX_PROVIDERS: usize = 256;
const MAX_TOOLS: usize = 2_048;
/// What a provider's chat template puts around a tool, in tokens.
const TOOL_OVERHEAD: usize = 20;

pub struct Offered {
    /// `None` for the agent's own.
    pub provider: Option<String>,
    pub tool: Tool,
    pub required: Vec<String>,
    pub tokens: usize,
}

/// In the order in which they are shown to a model, and kept when not all fit.
pub type Tools = Arc<Vec<Arc<Offered>>>;

impl Offered {
    fn new(provider: Option<&String>, mut tool: Tool) -> Option<Self> {
        if tool.parameters_json.is_empty() {
            tool.parameters_json = r#"{"type":"object","properties":{}}"#.into();
        }
        let schema = serde_json::from_str(&tool.parameters_json).ok().filter(Value::is_object)?;
        tool.name.parse::<ToolName>().ok()?;
        let texts = [&tool.name, &tool.description, &tool.parameters_json];
        Some(Self {
            provider: provider.cloned(),
            required: serde_json::from_value(schema["required"].clone()).unwrap_or_default(),
            tokens: TOOL_OVERHEAD + texts.map(|it| text::tokens(it)).iter().sum::<usize>(),
            tool,
        })
    }

    pub fn acts(&self) -> bool {
        self.tool.risk() != Risk::Reads
    }
}

/// Keeps `tools` up to date for as long as it is polled.
pub async fn follow(bus: &Bus, own: Vec<Tool>, tools: &watch::Sender<Tools>) -> Result<()> {
    let mut announcements = bus.subscribe(subjects::toolbox()).await?;
    bus.publish(subjects::get_tools(), GetTools {}).await;
    let mut boxes = BTreeMap::new();
    loop {
        tools.send_replace(merged(&own, &boxes));
        let mut has_changed = false;
        while !has_changed {
            let count = boxes.len();
            boxes.retain(|_, (seen, _): &mut (Instant, _)| seen.elapsed() < FORGOTTEN_AFTER);
            has_changed = boxes.len() != count;
            let Ok(heard) = tokio::time::timeout(ANNOUNCEMENT_INTERVAL, announcements.next()).await else {
                continue;
            };
            let Toolbox { provider, tools } = heard.message;
            if !provider.is_empty() && (boxes.len() < MAX_PROVIDERS || boxes.contains_key(&provider)) {
                let before = boxes.insert(provider, (Instant::now(), tools.clone()));
                has_changed |= before.is_none_or(|(_, before)| before != tools);
            }
        }
    }
}

fn merged(own: &[Tool], boxes: &BTreeMap<String, (Instant, Vec<Tool>)>) -> Tools {
    let announced =
        boxes.iter().flat_map(|(provider, (_, tools))| tools.iter().map(move |tool| (Some(provider), tool)));
    let mut all = Vec::from_iter(own.iter().map(|tool| (None, tool)).chain(announced).take(MAX_TOOLS));
    // Of two with one name the first counts: the owner's own commands come before all but the home.
    let order = [
        "call",
        "home",
        "commands",
        "pins",
        "timers",
        "weather",
        "web",
        "sight",
        "people",
        "memory",
        "clock",
        "state",
        "broadcast",
    ];
    all.sort_by_key(|(_, tool)| order.iter().position(|group| *group == tool.group).unwrap_or(order.len()));
    let mut names = HashSet::new();
    let usable = |(provider, tool): (Option<&String>, &Tool)| {
        let offered = Offered::new(provider, tool.clone());
        if offered.is_none() {
            warn!(
                "the tool {:?} is left out; its name must be a token, and its schema a JSON object",
                tool.name
            );
        }
        offered.filter(|_| names.insert(tool.name.clone())).map(Arc::new)
    };
    Arc::new(all.into_iter().filter_map(usable).collect())
}
