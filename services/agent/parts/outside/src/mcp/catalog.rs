//! Which tools the servers have, and the names under which they are offered.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    time::Duration,
};

use rmcp::model;
use serde_json::{Value, json};
use steward_kit::config::outside::McpServer;
use steward_proto::{
    ToolName,
    v1::{Tool, tool::Risk},
};

use crate::text::cut;

/// How long other providers get to say which names they hold.
pub const TIME_TO_HEAR_OTHERS: Duration = Duration::from_millis(200);
const MAX_TOOLS: usize = 128;
const MAX_NAME_BYTES: usize = 64;
const MAX_OWN_NAME_BYTES: usize = 512;
const MAX_DESCRIPTION_BYTES: usize = 2 << 10;
const MAX_SCHEMA_BYTES: usize = 32 << 10;
/// Half of NATS's usual limit on a message.
const MAX_TOOLBOX_BYTES: usize = 512 << 10;
const MAX_TAKEN_NAMES: usize = 10_000;

#[derive(Default)]
pub struct Catalog {
    /// By server, under their own names. One that is down keeps its tools, so no name moves to another.
    listed: BTreeMap<String, Vec<Tool>>,
    /// The names of tools that are not from MCP.
    taken: HashSet<String>,
}

#[derive(Clone, PartialEq)]
pub struct Offer {
    pub own_name: String,
    pub tool: Tool,
}

/// The tools of a server that are wanted and within the limits, and how many are past the limits.
pub fn select(server: &str, settings: &McpServer, listed: Vec<model::Tool>) -> (Vec<Tool>, usize) {
    let (mut tools, mut left_out, mut room) = (Vec::<Tool>::new(), 0, MAX_TOOLBOX_BYTES);
    for tool in listed.into_iter().filter(|tool| settings.offers(&tool.name)) {
        let tool = describe(server, settings, tool);
        let bytes = MAX_NAME_BYTES + tool.group.len() + tool.description.len() + tool.parameters_json.len();
        let is_small =
            tool.name.len() <= MAX_OWN_NAME_BYTES && tool.parameters_json.len() <= MAX_SCHEMA_BYTES;
        if !is_small || bytes > room || tools.len() == MAX_TOOLS {
            left_out += 1;
        } else if tools.iter().all(|other| other.name != tool.name) {
            room -= bytes;
            tools.push(tool);
        }
    }
    // Whatever the server's order, the prompt and the replicas' names stay the same.
    tools.sort_by(|a, b| a.name.cmp(&b.name));
    (tools, left_out)
}

fn describe(server: &str, settings: &McpServer, tool: model::Tool) -> Tool {
    let mut schema = (*tool.input_schema).clone();
    // Model providers refuse a schema that lacks these.
    schema.entry("type").or_insert(json!("object"));
    schema.entry("properties").or_insert(json!({}));
    let only_reads = tool.annotations.is_some_and(|hints| hints.read_only_hint == Some(true));
    let description = tool.description.as_deref().or(tool.title.as_deref()).unwrap_or_default();
    Tool {
        name: tool.name.to_string(),
        description: cut(description.trim(), MAX_DESCRIPTION_BYTES, "…"),
        parameters_json: Value::Object(schema).to_string(),
        risk: if only_reads { Risk::Reads } else { Risk::Acts }.into(),
        group: server.into(),
        timeout_ms: (settings.timeout_s * 1000.0) as u32,
        ..Tool::default()
    }
}

impl Catalog {
    pub fn knows(&self, server: &str) -> bool {
        self.listed.contains_key(server)
    }

    /// Whether that is a change.
    pub fn set(&mut self, server: &str, tools: Vec<Tool>) -> bool {
        self.listed.insert(server.into(), tools.clone()) != Some(tools)
    }

    /// Whether any is new.
    pub fn note_taken(&mut self, names: impl Iterator<Item = String>) -> bool {
        let before = self.taken.len();
        self.taken.extend(names.filter(|name| name.len() <= MAX_NAME_BYTES).take(MAX_TAKEN_NAMES - before));
        self.taken.len() > before
    }

    pub fn offers_of(&self, wanted: &str) -> Vec<Offer> {
        let all = || self.listed.iter().flat_map(|(server, tools)| tools.iter().map(move |it| (server, it)));
        let mut holders = HashMap::<&str, usize>::new();
        for name in all().map(|(_, tool)| &tool.name).chain(&self.taken) {
            *holders.entry(name).or_default() += 1;
        }
        let (mut made, mut offers) = (HashSet::new(), Vec::new());
        for (server, tool) in all() {
            let mut name = tool.name.clone();
            if name.parse::<ToolName>().is_err() || holders[name.as_str()] > 1 {
                let is_free = |name: &String| !holders.contains_key(name.as_str()) && !made.contains(name);
                let mut names = (1..).map(|attempt| made_name(server, &tool.name, attempt));
                name = names.find(is_free).unwrap_or_default();
                made.insert(name.clone());
            }
            if server == wanted {
                offers.push(Offer { own_name: tool.name.clone(), tool: Tool { name, ..tool.clone() } });
            }
        }
        offers
    }
}

/// `SERVER_TOOL` in legal characters, with a number from the second attempt on.
fn made_name(server: &str, tool: &str, attempt: usize) -> String {
    let legal = |text: &str| -> String {
        let spell = |it: char| match it {
            _ if it.is_ascii_alphanumeric() || it == '-' => it.to_string(),
            _ => steward_kit::text::han_sound(it).unwrap_or_else(|| "_".into()),
        };
        text.chars().map(spell).collect()
    };
    let name = format!("{}_{}", cut(&legal(server), MAX_NAME_BYTES / 3, ""), legal(tool));
    let number = if attempt > 1 { format!("_{attempt}") } else { String::new() };
    cut(&name, MAX_NAME_BYTES - number.len(), "") + &number
}

#[cfg(test)]
mod tests {
    use proptest::{collection, prelude::*, test_runner::RngSeed};

    use super::*;

    fn listed(name: &str, schema: &Value) -> model::Tool {
        serde_json::from_value(json!({"name": name, "inputSchema": schema})).unwrap()
    }

    fn set(catalog: &mut Catalog, server: &str, names: &[impl AsRef<str>]) {
        let tools = names.iter().map(|name| listed(name.as_ref(), &json!({}))).collect();
        catalog.set(server, select(server, &McpServer::default(), tools).0);
    }

    fn names(catalog: &Catalog, server: &str) -> Vec<String> {
        catalog.offers_of(server).into_iter().map(|offer| offer.tool.name).collect()
    }

    #[test]
    fn only_names_that_clash_or_are_illegal_change() {
        let mut catalog = Catalog::default();
        catalog.note_taken(["weather".into()].into_iter());
        set(&mut catalog, "a", &["add", "files.read", "search", "weather", "天气"]);
        set(&mut catalog, "b", &["b_search", "search"]);
        assert_eq!(names(&catalog, "a"), ["add", "a_files_read", "a_search", "a_weather", "a_tianqi"]);
        assert_eq!(names(&catalog, "b"), ["b_search", "b_search_2"]);
    }

    #[test]
    fn tools_past_the_limits_are_counted_and_left_out() {
        let select = |count: usize, bytes: usize| {
            let schema = json!({"title": "x".repeat(bytes)});
            let tools = (0..count).map(|number| listed(&number.to_string(), &schema)).collect();
            let (tools, left_out) = select("a", &McpServer::default(), tools);
            (tools.len(), left_out)
        };
        assert_eq!([select(130, 1), select(1, 40_000), select(20, 30_000)], [(128, 2), (0, 1), (17, 3)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn every_name_is_legal_and_unique(
            servers in collection::btree_map("[a_.家]{0,2}", collection::vec("[a_.2é]{0,4}|a{63,70}", 0..8), 1..4)
        ) {
            let mut catalog = Catalog::default();
            servers.iter().for_each(|(server, tools)| set(&mut catalog, server, tools));
            let all = Vec::from_iter(servers.keys().flat_map(|server| names(&catalog, server)));
            prop_assert!(all.iter().all(|name| name.parse::<ToolName>().is_ok()), "{all:?}");
            prop_assert_eq!(all.iter().collect::<HashSet<_>>().len(), all.len());
        }
    }
}
