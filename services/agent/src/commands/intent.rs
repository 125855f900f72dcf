//! What a sentence template can stand for.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Intent {
    /// Whatever its entry `means`, `says` or `calls`.
    #[default]
    Own,
    /// Small talk.
    Respond,
    // These three are only for a device that the home does not have.
    TurnOn,
    TurnOff,
    GetState,
    TellTime,
    TellDate,
    Stop,
    Thank,
    Agree,
    Refuse,
    /// A command, after a while.
    Later,
    /// A command, for a while.
    During,
    AddItem,
    CompleteItem,
    RemoveItem,
    Play,
    Broadcast,
    StartTimer,
    CancelTimer,
    CancelAllTimers,
    IncreaseTimer,
    DecreaseTimer,
    PauseTimer,
    UnpauseTimer,
    TimerStatus,
    SetAlarm,
    /// An alarm whose "seven" is in the morning.
    Wake,
    ListAlarms,
    CancelAlarm,
    CancelAllAlarms,
    Look,
    LookAtScreen,
}

impl Intent {
    /// The tool's name, which is Home Assistant's where it has one.
    pub fn tool(self) -> Option<&'static str> {
        self.tool_on_the_bus().or(match self {
            Self::Respond => Some("HassRespond"),
            Self::TurnOn => Some("HassTurnOn"),
            Self::TurnOff => Some("HassTurnOff"),
            Self::GetState => Some("HassGetState"),
            Self::TellTime => Some("HassGetCurrentTime"),
            Self::TellDate => Some("HassGetCurrentDate"),
            Self::Stop => Some("HassNevermind"),
            _ => None,
        })
    }

    /// Its tool, if a provider carries it out with the sentence's own words as arguments.
    pub fn tool_on_the_bus(self) -> Option<&'static str> {
        Some(match self {
            Self::Broadcast => "HassBroadcast",
            Self::StartTimer => "HassStartTimer",
            Self::CancelTimer => "HassCancelTimer",
            Self::CancelAllTimers => "HassCancelAllTimers",
            Self::IncreaseTimer => "HassIncreaseTimer",
            Self::DecreaseTimer => "HassDecreaseTimer",
            Self::PauseTimer => "HassPauseTimer",
            Self::UnpauseTimer => "HassUnpauseTimer",
            Self::TimerStatus => "HassTimerStatus",
            Self::SetAlarm | Self::Wake => "SetAlarm",
            Self::ListAlarms => "ListAlarms",
            Self::CancelAlarm | Self::CancelAllAlarms => "CancelAlarm",
            Self::Look => "vision",
            Self::LookAtScreen => "screen",
            _ => return None,
        })
    }
}
