//! The `ivr` section.

use std::{
    collections::BTreeMap,
    net::{IpAddr, SocketAddr},
    ops::RangeInclusive,
};

use anyhow::{Context, Result, ensure};

use super::{Asr, Secret, values, within};

section!(Ivr {
    http: Option<SocketAddr> = None,
    token: Option<Secret> = None,
    sip: Option<SocketAddr> = None,
    audiosocket: Option<SocketAddr> = None,
    #[serde(deserialize_with = "values::one_or_many")]
    peers: Vec<String> = Vec::new(),
    advertise: Option<IpAddr> = None,
    rtp_ports: String = "20000-20999".into(),
    #[serde(deserialize_with = "values::may_be_empty")]
    register: Register = Register::default(),
    transfer: Option<String> = None,
    #[serde(deserialize_with = "values::may_be_empty")]
    hours: BTreeMap<String, String> = BTreeMap::new(),
    webhook: Option<Secret> = None,
    max_calls: usize = 10,
    max_call_s: f32 = 900.0,
    ring_s: f32 = 0.2,
    silence_s: f32 = 6.0,
    silences: u32 = 3,
    max_speech_s: f32 = 15.0,
    keypad_s: f32 = 3.0,
    media_timeout_s: f32 = 30.0,
    transfer_s: f32 = 40.0,
    reply_s: f32 = 12.0,
    #[serde(deserialize_with = "values::may_be_empty")]
    texts: AllTexts = AllTexts::default(),
});

section!(Register {
    server: Option<String> = None,
    #[serde(alias = "username")]
    user: String = String::new(),
    auth_user: Option<String> = None,
    password: Option<Secret> = None,
});

section!(AllTexts {
    #[serde(deserialize_with = "values::may_be_empty")]
    en: BTreeMap<Line, String> = BTreeMap::new(),
    #[serde(alias = "zh-CN", deserialize_with = "values::may_be_empty")]
    zh: BTreeMap<Line, String> = BTreeMap::new(),
});

/// What Steward says on the telephone by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Line {
    Greeting,
    Silence,
    OneMoment,
    NoAnswer,
    Transferring,
    TransferFailed,
    Closed,
    NobodyHere,
    AskMessage,
    AskNumber,
    NoNumber,
    ConfirmNumber,
    MessageTaken,
    AnythingElse,
    Goodbye,
    Apology,
    CallLater,
    TooLong,
}

impl Ivr {
    pub fn is_on(&self) -> bool {
        self.http.or(self.sip).or(self.audiosocket).is_some()
    }

    pub fn rtp_ports(&self) -> Result<RangeInclusive<u16>> {
        let (first, last) = self.rtp_ports.split_once('-').unwrap_or_default();
        let ports = first.trim().parse().and_then(|first| Ok(first..=last.trim().parse()?)).ok();
        ports
            .filter(|ports: &RangeInclusive<u16>| *ports.start() > 0 && ports.len() >= 2)
            .context("`ivr.rtp_ports` must look like 20000-20999")
    }

    pub(super) fn check(&self) -> Result<()> {
        within("ivr.max_calls", self.max_calls, 1..=2_000)?;
        within("ivr.max_call_s", self.max_call_s, 1.0..=14_400.0)?;
        within("ivr.ring_s", self.ring_s, 0.0..=60.0)?;
        within("ivr.silence_s", self.silence_s, 1.0..=600.0)?;
        within("ivr.silences", self.silences, 1..=100)?;
        within("ivr.max_speech_s", self.max_speech_s, 1.0..=Asr::LONGEST_SPEECH_S)?;
        within("ivr.keypad_s", self.keypad_s, 0.5..=30.0)?;
        within("ivr.media_timeout_s", self.media_timeout_s, 1.0..=3_600.0)?;
        within("ivr.transfer_s", self.transfer_s, 1.0..=300.0)?;
        within("ivr.reply_s", self.reply_s, 1.0..=600.0)?;
        self.rtp_ports()?;
        let Register { server, user, .. } = &self.register;
        ensure!(
            server.is_some() != user.is_empty(),
            "set both `ivr.register.server` and `ivr.register.user`"
        );
        ensure!(
            server.is_none() || self.sip.is_some(),
            "`ivr.register` needs `ivr.sip`, such as 0.0.0.0:5060"
        );

        ensure!(
            self.webhook.as_ref().is_none_or(|url| super::values::is_web(url.reveal())),
            "`ivr.webhook` must look like https://example.org/messages"
        );
        Ok(())
    }
}
