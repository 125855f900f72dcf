//! The few messages of ESPHome's native API that a voice device needs, with their numbers.

use prost::Message;

pub const AUTHENTICATE: u16 = 3;
pub const DISCONNECT: u16 = 5;
pub const DISCONNECTED: u16 = 6;
pub const PING: u16 = 7;
pub const PONG: u16 = 8;
pub const GET_DEVICE_INFO: u16 = 9;
pub const LIST_ENTITIES: u16 = 11;
pub const ENTITIES_LISTED: u16 = 19;
pub const ANNOUNCED: u16 = 120;
pub const GET_CAPABILITIES: u16 = 149;

pub trait Numbered: Message + Default {
    const NUMBER: u16;
}

macro_rules! messages {
    ($($name:ident $(= $number:literal)? { $($field:ident: $type:ty = ($($wire:tt)*)),* })*) => {$(
        #[derive(Clone, Message)]
        pub struct $name {
            $(#[prost($($wire)*)] pub $field: $type,)*
        }

        $(impl Numbered for $name {
            const NUMBER: u16 = $number;
        })?
    )*};
}

messages! {
    Hello = 1 { client: String = (string, tag = "1"), major: u32 = (uint32, tag = "2"), minor: u32 = (uint32, tag = "3") }
    HelloBack = 2 { major: u32 = (uint32, tag = "1"), minor: u32 = (uint32, tag = "2") }
    DeviceInfo = 10 { features: u32 = (uint32, tag = "17") }
    Capabilities = 150 { voice: Option<VoiceCapabilities> = (message, optional, tag = "2") }
    VoiceCapabilities { features: u32 = (uint32, tag = "1") }
    MediaPlayer = 63 { key: u32 = (fixed32, tag = "2"), formats: Vec<Format> = (message, repeated, tag = "9") }
    Format {
        name: String = (string, tag = "1"), rate: u32 = (uint32, tag = "2"), channels: u32 = (uint32, tag = "3"),
        is_for_announcements: bool = (bool, tag = "4")
    }
    PlayerCommand = 65 {
        key: u32 = (fixed32, tag = "1"), has_command: bool = (bool, tag = "2"), command: u32 = (uint32, tag = "3"),
        has_announcement: bool = (bool, tag = "8"), announcement: bool = (bool, tag = "9")
    }
    Subscribe = 89 { subscribe: bool = (bool, tag = "1"), flags: u32 = (uint32, tag = "2") }
    RunRequest = 90 { start: bool = (bool, tag = "1"), flags: u32 = (uint32, tag = "3"), phrase: String = (string, tag = "5") }
    RunResponse = 91 { port: u32 = (uint32, tag = "1") }
    Event = 92 { kind: u32 = (uint32, tag = "1"), data: Vec<Datum> = (message, repeated, tag = "2") }
    Datum { name: String = (string, tag = "1"), value: String = (string, tag = "2") }
    Audio = 106 { pcm: Vec<u8> = (bytes = "vec", tag = "1"), end: bool = (bool, tag = "2") }
    TimerEvent = 115 {
        kind: u32 = (uint32, tag = "1"), id: String = (string, tag = "2"), name: String = (string, tag = "3"),
        length_s: u32 = (uint32, tag = "4"), left_s: u32 = (uint32, tag = "5"), is_running: bool = (bool, tag = "6")
    }
    Announce = 119 { url: String = (string, tag = "1"), text: String = (string, tag = "2") }
}

/// The bits of `features`.
pub mod feature {
    pub const VOICE: u32 = 1;
    pub const SPEAKER: u32 = 2;
    pub const API_AUDIO: u32 = 4;
    pub const TIMERS: u32 = 8;
    pub const ANNOUNCE: u32 = 16;
}

#[derive(Clone, Copy)]
pub enum Stage {
    RunStart = 1,
    RunEnd = 2,
    SttStart = 3,
    SttEnd = 4,
    IntentStart = 5,
    IntentEnd = 6,
    TtsStart = 7,
    TtsEnd = 8,
    WakeWordStart = 9,
    WakeWordEnd = 10,
    VadEnd = 12,
    StreamStart = 98,
    StreamEnd = 99,
}
