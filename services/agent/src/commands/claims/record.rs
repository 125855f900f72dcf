//! What deeds amount to. Names of services and tools are read with the same words as sentences are.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};
use steward_kit::home::Home;
use steward_proto::{
    domain_of,
    v1::{ActionResult, Entity, action_result::Outcome, tool_result},
};

use super::{
    Deed, overlap,
    statement::{self, OTHER},
    vocabulary::Vocabulary,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Done,
    Sent,
    Failed,
    /// It failed, and then worked.
    MadeUp,
}

pub struct Record<'a> {
    /// An entity's id or a tool's name.
    pub target: &'a str,
    pub entity: Option<&'a Entity>,
    pub standing: Standing,
    /// Empty if it could have done anything.
    pub acts: Vec<&'a str>,
    /// What a tool's name or group says that it is for.
    pub kinds: Vec<&'a str>,
    pub is_errand: bool,
    /// The entity's state afterwards.
    pub state: &'a str,
    data_json: &'a str,
}

impl Record<'_> {
    pub fn does(&self, acts: &[&str]) -> bool {
        self.acts.is_empty() || overlap(&self.acts, acts) || (acts.contains(&OTHER) && !self.is_errand)
    }

    pub fn data(&self) -> Map<String, Value> {
        serde_json::from_str(self.data_json).unwrap_or_default()
    }
}

impl Vocabulary {
    /// With `is_past`, an action that was sent earlier and not again stands as it did then.
    pub fn records<'a>(&'a self, deeds: &'a [Deed], home: &'a Home, is_past: bool) -> Vec<Record<'a>> {
        let (mut worked_later, mut services) = (HashSet::new(), HashMap::new());
        let mut records = Vec::new();
        for deed in deeds.iter().rev() {
            let mut record = match deed {
                Deed::Home(result) => self.action(result, home, is_past, &mut services),
                Deed::Tool { name, group, outcome } => self.tool(name, group, *outcome),
            };
            match record.standing {
                Standing::Done => drop(worked_later.insert(record.target)),
                _ if worked_later.contains(record.target) => record.standing = Standing::MadeUp,
                _ => {}
            }
            records.push(record);
        }
        records.reverse();
        records
    }

    fn action<'a>(
        &'a self,
        result: &'a ActionResult,
        home: &'a Home,
        is_past: bool,
        services: &mut HashMap<&'a str, Vec<&'a str>>,
    ) -> Record<'a> {
        let (target, service, data_json) = result.action.as_ref().map_or(("", "", ""), |action| {
            (&action.entity_id[..], &action.service[..], &action.data_json[..])
        });
        let mut acts = services.entry(service).or_insert_with(|| self.acts_of(service)).clone();
        if self.meanings.open_domains.iter().any(|domain| domain == domain_of(target)) {
            acts.clear();
        } else if acts.is_empty() || data_json.contains(':') || acts.contains(&"set") {
            // Such as a mode that is set to off, or a brightness of nought.
            let reached = self.acts_of_state(target, &result.state);
            acts.retain(|act| !self.are_opposed(&[act], reached));
            acts.extend(reached.iter().map(String::as_str).chain(["set", "up", "down"]));
        }
        let standing = match result.outcome() {
            _ if result.earlier && !is_past => Standing::Failed,
            Outcome::Done => Standing::Done,
            Outcome::Sent => Standing::Sent,
            _ => Standing::Failed,
        };
        let (entity, state) = (home.entities.get(target), &result.state);
        Record { target, entity, standing, acts, kinds: Vec::new(), is_errand: false, state, data_json }
    }

    fn tool<'a>(&'a self, name: &'a str, group: &'a str, outcome: tool_result::Outcome) -> Record<'a> {
        let named = || self.identifier(name).into_iter().flat_map(|token| &token.entry.kinds);
        let kinds: Vec<&str> = match self.meanings.groups.get(group) {
            Some(kinds) => kinds.iter().map(String::as_str).collect(),
            None => named().map(String::as_str).collect(),
        };
        let mut errands: Vec<&str> =
            kinds.iter().filter_map(|kind| self.errand(kind)).flatten().map(String::as_str).collect();
        let is_errand = !errands.is_empty();
        let mut acts = self.acts_of(name);
        if is_errand && acts.is_empty() {
            acts.append(&mut errands);
        } else if !is_errand && overlap(&acts, &["set", "run"]) {
            acts.clear();
        }
        let standing = if outcome == tool_result::Outcome::Done { Standing::Done } else { Standing::Failed };
        Record { target: name, entity: None, standing, acts, kinds, is_errand, state: "", data_json: "" }
    }

    /// The acts in the name of a service or a tool, with all that they imply.
    fn acts_of(&self, name: &str) -> Vec<&str> {
        let tokens = self.identifier(name);
        let verbs = || (0..tokens.len()).filter(|index| tokens[*index].is_any(&["VERB", "STATE"]));
        // "Light" in `light_off` is no verb.
        let verb = verbs().find(|index| !tokens[*index].is("THING")).or_else(|| verbs().next());
        let mut acts = verb.map_or(Vec::new(), |verb| statement::acts(&tokens[verb..]));
        acts.retain(|act| *act != OTHER);
        let implied = acts.iter().filter_map(|act| self.meanings.implies.get(*act)).flatten();
        let implied: Vec<&str> = implied.map(String::as_str).collect();
        [acts, implied].concat()
    }

    /// What can be said of an entity in this state.
    pub fn acts_of_state(&self, entity_id: &str, state: &str) -> &[String] {
        let states = &self.meanings.entity_states;
        let key = match domain_of(entity_id) {
            "binary_sensor" if state == "on" => "sensor_on",
            "binary_sensor" if state == "off" => "sensor_off",
            _ => state,
        };
        states.get(key).map_or(&[], Vec::as_slice)
    }
}
