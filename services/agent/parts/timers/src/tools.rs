//! The tools as a model sees them, in few words because small models see them all.

use serde_json::{Value, json};
use steward_proto::v1::{Tool, tool::Risk};

pub fn all() -> Vec<Tool> {
    const LENGTH: &[&str] = &["hours", "minutes", "seconds"];
    const WHICH: &[&str] = &["name", "area", "start_hours", "start_minutes", "start_seconds"];
    let start = [LENGTH, &["name", "message", "conversation_command"]].concat();
    let change = [LENGTH, WHICH].concat();
    vec![
        tool("HassStartTimer", "Start a timer, or a reminder after a delay", &start),
        tool("HassCancelTimer", "Cancel a timer", WHICH),
        tool("HassCancelAllTimers", "Cancel all timers", &["area"]),
        tool("HassIncreaseTimer", "Add time to a timer", &change),
        tool("HassDecreaseTimer", "Take time off a timer", &change),
        tool("HassPauseTimer", "Pause a timer", WHICH),
        tool("HassUnpauseTimer", "Resume a timer", WHICH),
        tool("HassTimerStatus", "Time left on timers", WHICH),
        tool("SetAlarm", "Set an alarm or reminder at a local time", &["time", "date", "repeat", "message"]),
        tool("ListAlarms", "List alarms and reminders", &["kind"]),
        tool("CancelAlarm", "Cancel an alarm or reminder", &["time", "date", "message", "kind", "all"]),
    ]
}

fn tool(name: &str, description: &str, slots: &[&str]) -> Tool {
    let properties: Value = slots.iter().map(|slot| (*slot, schema(slot))).collect();
    let mut parameters = json!({"type": "object", "properties": properties});
    if name == "SetAlarm" {
        parameters["required"] = json!(["time"]);
    }
    let only_reads = matches!(name, "HassTimerStatus" | "ListAlarms");
    Tool {
        name: name.into(),
        description: description.into(),
        parameters_json: parameters.to_string(),
        risk: if only_reads { Risk::Reads } else { Risk::Acts }.into(),
        group: "timers".into(),
        ..Tool::default()
    }
}

fn schema(slot: &str) -> Value {
    let text = |description| json!({"type": "string", "description": description});
    match slot {
        "name" | "area" => json!({"type": "string"}),
        "message" => text("reminder's words"),
        "conversation_command" => text("request to run at the end"),
        "time" => text("24-hour HH:MM"),
        "date" => text("YYYY-MM-DD"),
        "repeat" => json!({"type": "array", "items": text("mon..sun")}),
        "kind" => json!({"type": "string", "enum": ["alarm", "reminder"]}),
        "all" => json!({"type": "boolean"}),
        _ => json!({"type": "number"}),
    }
}
