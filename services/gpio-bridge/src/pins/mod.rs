//! Named pins, as tools.

mod chardev;
mod line;
mod pin;
mod sysfs;

use anyhow::Result;
use futures_util::future::join_all;
use pin::{Pin, state_name};
use serde::Deserialize;
use serde_json::json;
use steward_kit::{
    bus::Bus,
    config::gpio::{Gpio, Mode},
    tools,
};
use steward_proto::v1::{CallTool, Language, Tool, ToolResult, tool::Risk};

use crate::{NO_PARAMETERS, status::Status};

/// The number is the pin's place among all pins.
#[derive(Clone, Copy)]
pub enum Job {
    Set(usize, bool),
    Pulse(usize),
    Read(usize),
    ReadAll,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pulse {
    milliseconds: Option<f64>,
}

pub struct Pins(Vec<Pin>);

impl Pins {
    pub fn new(settings: &Gpio, status: &Status) -> Self {
        let pin = |(name, pin): (&String, _)| Pin::new(name, pin, &settings.sysfs_folder, status.part());
        Self(settings.pins.iter().map(pin).collect())
    }

    /// Opens the pins, ends their pulses and publishes their edges, for as long as it is polled.
    pub async fn tend(&self, bus: &Bus) {
        join_all(self.0.iter().map(|pin| pin.tend(bus))).await;
    }

    /// Each action has its own tool, because an answer's token and an approval rule name only a tool.
    pub fn tools(&self) -> Vec<(Tool, Job)> {
        let mut tools = Vec::new();
        for (place, Pin { name, settings, .. }) in self.0.iter().enumerate() {
            let about = settings.description.as_ref().map(|about| format!(" ({about})")).unwrap_or_default();
            let it = format!("\"{name}\"{about}");
            let of_pin = |action: &str, risk, description| Tool {
                token: format!("{name}_{action}"),
                ..tool(format!("pin_{name}_{action}"), risk, description)
            };
            if settings.is_input() {
                let read = of_pin("state", Risk::Reads, format!("Reads whether {it} is on or off."));
                tools.push((Tool { token: name.clone(), ..read }, Job::Read(place)));
                continue;
            }
            for on in [true, false].into_iter().filter(|_| settings.mode == Some(Mode::Output)) {
                let state = state_name(on);
                tools.push((of_pin(state, Risk::Acts, format!("Turns {it} {state}.")), Job::Set(place, on)));
            }
            let (during, after) = (state_name(!settings.safe), state_name(settings.safe));
            let length = json!({
                "type": "integer", "minimum": 1, "maximum": settings.max_pulse_ms,
                "description": format!("{} if left out", settings.pulse_ms),
            });
            let pulse = Tool {
                parameters_json: json!({"type": "object", "properties": {"milliseconds": length}})
                    .to_string(),
                ..of_pin("pulse", Risk::Acts, format!("Turns {it} {during} for a set time, then {after}."))
            };
            tools.push((pulse, Job::Pulse(place)));
        }
        if self.0.iter().any(|pin| !pin.settings.is_input()) {
            let description = "Reads whether each pin of the board is on or off.".into();
            tools.push((tool("read_pins".into(), Risk::Reads, description), Job::ReadAll));
        }
        tools
    }

    pub async fn run(&self, job: Job, call: &CallTool) -> Result<ToolResult> {
        // An answer's own words say what was done.
        let silent = |content| ToolResult { spoken: Some(String::new()), ..tools::done(content) };
        match job {
            Job::Set(place, on) => {
                self.0[place].set(on)?;
                Ok(silent(stated(&self.0[place], on)))
            }
            Job::Pulse(place) => {
                let (pin, Pulse { milliseconds }) = (&self.0[place], tools::arguments(call)?);
                let length = milliseconds.map_or(pin.settings.pulse_ms, |length| length.round() as u64);
                let state = state_name(!pin.settings.safe);
                Ok(match pin.pulse(length).await? {
                    pin::Pulse::Over => silent(format!("{} was {state} for {length} ms", pin.name)),
                    pin::Pulse::Running => {
                        silent(format!("{} is {state} for the next {length} ms", pin.name))
                    }
                    pin::Pulse::Overruled => {
                        silent(format!("{} was {state} until it was set again", pin.name))
                    }
                    pin::Pulse::Stuck(fault) => tools::unknown(format!("it may still be {state}: {fault}")),
                })
            }
            Job::Read(place) => {
                let on = self.0[place].read()?;
                let spoken = match (call.language(), on) {
                    (Language::Mandarin, true) => "开",
                    (Language::Mandarin, false) => "关",
                    _ => state_name(on),
                };
                Ok(ToolResult { spoken: Some(spoken.into()), ..tools::done(stated(&self.0[place], on)) })
            }
            Job::ReadAll => {
                let line =
                    |pin: &Pin| pin.read().map_or_else(|error| format!("{error:#}"), |on| stated(pin, on));
                Ok(tools::done(Vec::from_iter(self.0.iter().map(line)).join("\n")))
            }
        }
    }
}

fn stated(pin: &Pin, on: bool) -> String {
    format!("{} is {}", pin.name, state_name(on))
}

fn tool(name: String, risk: Risk, description: String) -> Tool {
    let (parameters_json, group) = (NO_PARAMETERS.into(), "pins".into());
    Tool { name, description, parameters_json, risk: risk.into(), group, ..Tool::default() }
}
