//! The tool that has the other rooms say something.

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::json;
use steward_kit::{
    bus::Turn,
    rooms::{self, Rooms},
    tools,
};
use steward_proto::v1::{Announce, CallTool, Language, Tool, ToolResult, tool::Risk};
use tokio::sync::watch;

use crate::mind::Mind;

#[derive(Deserialize)]
struct Arguments {
    message: String,
}

pub async fn serve(mind: &Mind, rooms: &Rooms) -> Result<()> {
    let tool = Tool {
        name: "HassBroadcast".into(),
        description: "Say a message in the other rooms".into(),
        parameters_json:
            json!({"type": "object", "properties": {"message": {"type": "string"}}, "required": ["message"]})
                .to_string(),
        risk: Risk::Acts.into(),
        group: "broadcast".into(),
        timeout_ms: 40_000,
        ..Tool::default()
    };
    let (_unchanging, offered) = watch::channel(vec![tool]);
    tools::offer(&mind.bus, "broadcast", offered, async |turn: Turn, call: CallTool| {
        let Arguments { message } = tools::arguments(&call)?;
        ensure!(!message.trim().is_empty(), "the message is empty");
        let others = Vec::from_iter(
            rooms.present().into_iter().map(|(site, _)| site).filter(|site| *site != turn.site),
        );
        let announce = Announce { text: message, language: call.language, ring: true, ..Announce::default() };
        let heard = rooms::announce(&mind.bus, &others, &announce).await.iter().flatten().count();
        let lines = &mind.lines[usize::from(call.language() == Language::Mandarin)];
        let (result, spoken) = match heard {
            0 => (tools::failed("No other room heard it."), &lines.broadcast_unheard),
            _ if heard < others.len() => {
                (tools::done(format!("{heard} of {} rooms heard it.", others.len())), &lines.broadcast_partly)
            }
            _ => (tools::done("Every other room heard it."), &lines.broadcast_heard),
        };
        Ok(ToolResult { spoken: Some(spoken.clone()), ..result })
    })
    .await
}
