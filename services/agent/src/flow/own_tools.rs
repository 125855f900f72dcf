//! The tools that need the turn itself: its view of the home, its clock, its thread and its listener.

use serde_json::{Map, Value, json};
use steward_kit::{store, tools};
use steward_proto::{
    HANG_UP_TOOL, TRANSFER_TOOL,
    v1::{Tool, ToolResult, tool::Risk},
};

use super::{Work, plan::Job};
use crate::{commands::look_up_tool, profile::CALL};

const TIME: &str = "HassGetCurrentTime";
const DATE: &str = "HassGetCurrentDate";
const ASK_HUMAN: &str = "ask_human";
const SET_VALUE: &str = "set_thread_value";

pub fn definitions() -> Vec<Tool> {
    let tool = |name: &str, group: &str, description: &str, texts: &[&str]| {
        let properties = Map::from_iter(texts.iter().map(|key| (key.to_string(), json!({"type": "string"}))));
        Tool {
            name: name.into(),
            description: description.into(),
            parameters_json: json!({"type": "object", "properties": properties, "required": texts})
                .to_string(),
            risk: Risk::Reads.into(),
            group: group.into(),
            ..Tool::default()
        }
    };
    let set_value = "Keep a named value for this conversation. An empty one removes it.";
    vec![
        look_up_tool(),
        Tool { token: "time".into(), ..tool(TIME, "clock", "The local time.", &[]) },
        Tool { token: "date".into(), ..tool(DATE, "clock", "Today's date.", &[]) },
        tool(ASK_HUMAN, "people", "Hand a question to a person, and wait for the answer.", &["question"]),
        Tool {
            token: "transfer".into(),
            ..tool(TRANSFER_TOOL, CALL, "Put the caller through to a person.", &[])
        },
        Tool {
            token: "hangup".into(),
            ..tool(HANG_UP_TOOL, CALL, "Hang up, once the caller needs nothing more.", &[])
        },
        Tool { risk: Risk::Acts.into(), ..tool(SET_VALUE, "state", set_value, &["name", "value"]) },
    ]
}

impl Work<'_> {
    pub(super) async fn plan_own(&self, name: &str, arguments: &Map<String, Value>) -> Result<Job, String> {
        let text =
            |key| arguments.get(key).and_then(Value::as_str).map(str::trim).filter(|text| !text.is_empty());
        let (mut output, mut read) = (ToolResult::default(), Vec::new());
        let content = match name {
            ASK_HUMAN => {
                return Ok(Job::AskPerson(text("question").ok_or("`question` must be a text")?.into()));
            }
            TIME | DATE => {
                let (spoken, now) =
                    self.mind.look(&self.origin, |it| (it.clock(name == DATE), it.now.clone())).await;
                output.spoken = Some(spoken);
                now.strftime("%A %Y-%m-%d %H:%M:%S %Z").to_string()
            }
            TRANSFER_TOOL | HANG_UP_TOOL => {
                output.spoken = Some(String::new());
                "The telephone system takes it from here.".into()
            }
            SET_VALUE => {
                let value = arguments.get("value").filter(|value| **value != "").unwrap_or(&Value::Null);
                output
                    .state_json
                    .insert(text("name").ok_or("`name` must be a text")?.into(), value.to_string());
                store::changed(&self.thread.history.values, &output.state_json)
                    .map_err(|error| error.to_string())?;
                "Set.".into()
            }
            _ => {
                let content;
                (content, read) =
                    self.mind.look(&self.origin, |situation| situation.look_up(arguments)).await?;
                content
            }
        };
        Ok(Job::Settled(
            ToolResult { spoken: output.spoken, state_json: output.state_json, ..tools::done(content) },
            read,
        ))
    }
}
