//! Calling a stack's tools over the bus, as the agent does.

use anyhow::{Context, Result};
use serde_json::Value;
use steward_kit::bus::Turn;
use steward_proto::{
    SiteId, ToolName, subjects,
    v1::{CallTool, GetTools, Tool, ToolResult},
};

use crate::{PATIENCE, Stack, within};

impl Stack {
    /// Waits until a tool of this name is announced.
    pub async fn tool(&self, name: &str) -> Result<Tool> {
        Ok(self.provider_of(name).await?.1)
    }

    async fn provider_of(&self, name: &str) -> Result<(String, Tool)> {
        let mut boxes = self.bus.subscribe(subjects::toolbox()).await?;
        self.bus.publish(subjects::get_tools(), GetTools {}).await;
        let find = async {
            loop {
                let toolbox = boxes.next().await.message;
                if let Some(tool) = toolbox.tools.into_iter().find(|tool| tool.name == name) {
                    return (toolbox.provider, tool);
                }
            }
        };
        within(&format!("the tool {name}"), find).await.with_context(|| self.log())
    }

    pub async fn call_tool(&self, name: &str, arguments: Value) -> Result<ToolResult> {
        let call =
            CallTool { name: name.into(), arguments_json: arguments.to_string(), ..CallTool::default() };
        self.call_tool_at(self.config.room.site()?, call).await
    }

    pub async fn call_tool_at(&self, site: SiteId, call: CallTool) -> Result<ToolResult> {
        let (provider, _) = self.provider_of(&call.name).await?;
        let subject = subjects::call_tool().within(&provider).id(&call.name.parse::<ToolName>()?);
        Ok(self.bus.request_in(subject, &Turn::begin(site), call, PATIENCE).await?)
    }
}
