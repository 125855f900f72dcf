//! The one table of subjects. `{site}`, `{scope}` and `{id}` each stand for one token.

use std::marker::PhantomData;

use crate::{Id, SiteId, v1::*};

/// A site's own subjects begin so. A call's have their own beginning, which permissions can fence.
const OF_SITE: &str = "steward.v1.site.";
const OF_CALL: &str = "steward.v1.call.";

/// A subject that carries `M`. A request's answer is `A`.
pub struct Subject<M, A = ()> {
    pattern: String,
    carries: PhantomData<fn(M) -> A>,
}

impl<M, A> Subject<M, A> {
    pub fn at(self, site: &SiteId) -> Self {
        let pattern = if site.is_call() { at_calls(&self.pattern) } else { None };
        Self { pattern: pattern.unwrap_or(self.pattern).replace("{site}", &site.token()), ..self }
    }

    pub fn id(self, id: &impl Id) -> Self {
        Self { pattern: self.pattern.replace("{id}", &id.token()), ..self }
    }

    pub fn within(self, scope: &impl Id) -> Self {
        Self { pattern: self.pattern.replace("{scope}", &scope.token()), ..self }
    }

    /// The name for NATS, with a wildcard for whatever has not been filled in.
    pub fn name(&self) -> String {
        wild(&self.pattern)
    }

    /// What to subscribe to: with no site filled in, that takes in the calls too.
    pub fn names(&self) -> Vec<String> {
        [self.name()].into_iter().chain(at_calls(&self.pattern).as_deref().map(wild)).collect()
    }
}

/// `pattern` with a wildcard for each placeholder.
pub fn wild(pattern: &str) -> String {
    pattern.replace("{site}", "*").replace("{scope}", "*").replace("{id}", "*")
}

/// The calls' form of `pattern`, if it is one of a site's own.
pub fn at_calls(pattern: &str) -> Option<String> {
    pattern
        .strip_prefix(OF_SITE)
        .filter(|rest| rest.starts_with("{site}"))
        .map(|rest| [OF_CALL, rest].concat())
}

/// The site that a concrete subject belongs to.
pub fn site_of(subject: &str) -> Option<SiteId> {
    match subject.strip_prefix(OF_CALL) {
        Some(rest) => rest.split('.').next()?.parse().ok().filter(SiteId::is_call),
        None => subject.split('.').skip_while(|token| *token != "site").nth(1)?.parse().ok(),
    }
}

/// Where a site's connections receive the answers to their requests.
pub fn inbox_prefix(site: &SiteId) -> String {
    format!("{OF_SITE}{site}.inbox")
}

/// A subject's description, for documents and permissions.
pub struct Row {
    pub pattern: &'static str,
    pub message: &'static str,
    pub answer: Option<&'static str>,
    pub senders: &'static [&'static str],
    pub receivers: &'static [&'static str],
}

macro_rules! table {
    ($($name:ident: $pattern:literal, $message:ident $(=> $answer:ident)?, $from:tt -> $to:tt;)*) => {
        $(pub fn $name() -> Subject<$message $(, $answer)?> {
            Subject { pattern: concat!("steward.v1.", $pattern).to_owned(), carries: PhantomData }
        })*

        pub const TABLE: &[Row] = &[$(Row {
            pattern: concat!("steward.v1.", $pattern),
            message: stringify!($message),
            answer: table!(@answer $($answer)?),
            senders: &$from,
            receivers: &$to,
        }),*];
    };
    (@answer) => { None };
    (@answer $answer:ident) => { Some(stringify!($answer)) };
}

table! {
    presence: "site.{site}.presence", Presence, ["wakeword", "gateway"] -> ["agent", "ha-bridge", "gateway"];
    wake: "site.{site}.wake", Wake, ["wakeword", "gateway"] -> ["agent", "player", "ha-bridge", "gateway"];
    hush: "site.{site}.hush", Hush, ["wakeword", "ivr-bridge", "gateway"] -> ["agent"];
    listen: "site.{site}.listen", Listen, ["agent"] -> ["wakeword", "agent", "player", "ha-bridge", "gateway"];
    meter: "site.{site}.meter", Meter, ["wakeword"] -> ["gateway"];
    ask: "site.{site}.ask", Ask => Ack, ["agent", "ha-bridge", "ivr-bridge", "gateway"] -> ["agent", "ha-bridge", "gateway"];
    inquire: "site.{site}.inquire.{id}", Inquire => Ack, ["ha-bridge", "ivr-bridge", "gateway"] -> ["agent"];
    cancel: "site.{site}.cancel", Cancel, ["agent", "ivr-bridge", "gateway"] -> ["wakeword", "asr", "tts", "player", "gateway"];
    open_recognition: "site.{site}.asr.open", OpenRecognition => Ack, ["wakeword", "ivr-bridge", "gateway"] -> ["asr"];
    recognition_audio: "site.{site}.asr.audio.{id}", RecognitionAudio, ["wakeword", "ivr-bridge", "gateway"] -> ["asr"];
    recognition_alive: "site.{site}.asr.alive.{id}", RecognitionAlive, ["asr"] -> ["wakeword", "ivr-bridge", "gateway"];
    partial_transcript: "site.{site}.asr.partial", PartialTranscript, ["asr"] -> ["agent", "gateway"];
    judge: "site.{site}.asr.judge", Judge => Judgement, ["asr"] -> ["agent"];
    transcript: "site.{site}.transcript", Transcript, ["asr", "wakeword", "ivr-bridge", "gateway"] -> ["agent", "wakeword", "player", "ha-bridge", "ivr-bridge", "gateway"];
    reply: "site.{site}.reply", Reply, ["agent"] -> ["agent", "ha-bridge", "ivr-bridge", "gateway"];
    rehearse: "site.{site}.tts.rehearse", Rehearse, ["agent"] -> ["tts"];
    open_synthesis: "site.{site}.tts.open", OpenSynthesis => Ack, ["agent", "ivr-bridge", "gateway"] -> ["tts"];
    synthesis_text: "site.{site}.tts.text.{id}", SynthesisText, ["agent", "ivr-bridge", "gateway"] -> ["tts"];
    synthesis_progress: "site.{site}.tts.progress.{id}", SynthesisProgress, ["tts"] -> ["agent", "ivr-bridge", "gateway"];
    speech: "site.{site}.speech", Speech, ["tts"] -> ["player", "ivr-bridge", "gateway"];
    cue: "site.{site}.cue", Cue, ["agent"] -> ["player"];
    volume: "site.{site}.volume", SetVolume => Ack, ["ha-bridge", "gateway"] -> ["player"];
    mute: "site.{site}.mute", SetMute => Ack, ["ha-bridge", "gateway"] -> ["player"];
    loudspeaker: "site.{site}.loudspeaker", Loudspeaker, ["player"] -> ["ha-bridge", "gateway"];
    playback: "site.{site}.playback", Playback, ["player", "ivr-bridge", "gateway"] -> ["agent"];
    echo: "site.{site}.echo", Echo, ["player"] -> ["wakeword"];
    report: "site.{site}.report", TurnReport, ["agent"] -> ["agent", "ha-bridge", "ivr-bridge", "gateway"];
    announce: "announce.site.{site}", Announce => Ack, ["agent", "ha-bridge", "gateway"] -> ["agent", "gateway"];
    resume: "resume.site.{site}", Resume => Ack, ["gateway"] -> ["agent"];
    agent_alive: "agents", AgentAlive, ["agent"] -> ["agent"];
    usual_replies: "replies.usual", GetUsualReplies => UsualReplies, ["tts"] -> ["agent"];
    graph: "graph", GetGraph => Graph, ["gateway"] -> ["agent"];
    watch_meters: "meters.watch", WatchMeters, ["gateway"] -> ["wakeword"];
    call: "calls", CallRecord, ["ivr-bridge"] -> ["ha-bridge", "gateway"];
    get_tools: "tools.get", GetTools, ["agent"] -> ["providers"];
    toolbox: "tools.box", Toolbox, ["providers"] -> ["agent"];
    call_tool: "tools.site.{site}.call.{scope}.{id}", CallTool => ToolResult, ["agent"] -> ["providers"];
    home_changes: "home.changes", GetHomeChanges => HomeChanges, ["agent", "asr", "gateway"] -> ["ha-bridge"];
    act: "home.act.site.{site}", Act => ActionResult, ["agent"] -> ["ha-bridge"];
    load_home: "home.load", LoadHome => Ack, ["terminal"] -> ["ha-bridge"];
    pin_edge: "pins.edge", PinEdge, ["gpio-bridge"] -> ["ha-bridge"];
    load_timers: "timers.load", LoadTimers => Ack, ["terminal"] -> ["agent"];
    timers_changed: "timers.changed", StoredTimers, ["JetStream"] -> ["agent", "gateway"];
    stored_timers: "store.timers", StoredTimers, ["agent"] -> ["JetStream"];
    health: "health.{id}", GetHealth => Health, ["terminal"] -> ["every service"];
    metrics: "metrics", GetMetrics => Metrics, ["gateway"] -> ["every service"];
    checkpoint: "store.thread.{id}", Checkpoint, ["agent", "gateway"] -> ["JetStream"];
    review: "store.review.{scope}.{id}", Review, ["agent"] -> ["JetStream"];
    room_thread: "store.room.{site}", RoomThread, ["agent"] -> ["JetStream"];
    stored_action: "store.action.{scope}.{id}", StoredAction, ["agent"] -> ["JetStream"];
    stored_call: "store.call.{id}", CallRecord, ["ivr-bridge"] -> ["JetStream"];
    facts: "store.facts", Facts, ["agent"] -> ["JetStream"];
    rule_marks: "store.rules", RuleMarks, ["ha-bridge"] -> ["JetStream"];
}

/// The JetStream stream that keeps [`stored_call`].
pub const CALLS_STREAM: &str = "STEWARD_CALLS";
/// The JetStream stream that keeps [`stored_timers`].
pub const TIMERS_STREAM: &str = "STEWARD_TIMERS";
/// The JetStream stream that keeps [`checkpoint`], [`review`] and [`room_thread`].
pub const THREADS_STREAM: &str = "STEWARD_THREADS";
/// The JetStream stream that keeps [`stored_action`].
pub const ACTIONS_STREAM: &str = "STEWARD_ACTIONS";
/// The JetStream stream that keeps [`facts`] and [`rule_marks`].
pub const FACTS_STREAM: &str = "STEWARD_FACTS";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_site_is_read_back_from_its_subject() {
        for name in ["kitchen", "site", "客厅"] {
            let site = SiteId::named(name).unwrap();
            assert_eq!(site_of(&wake().at(&site).name()), Some(site.clone()));
            assert_eq!(site_of(&act().at(&site).name()), Some(site));
        }
        assert_eq!(site_of(&home_changes().name()), None);
        assert_eq!(recognition_audio().name(), "steward.v1.site.*.asr.audio.*");
    }

    #[test]
    fn a_call_has_subjects_of_its_own_and_cannot_pose_as_a_room_on_them() {
        let site: SiteId = "call-7".parse().unwrap();
        assert_eq!(ask().at(&site).names(), ["steward.v1.call.call-7.ask"]);
        assert_eq!(ask().names(), ["steward.v1.site.*.ask", "steward.v1.call.*.ask"]);
        assert_eq!(site_of("steward.v1.call.call-7.ask"), Some(site));
        assert_eq!(site_of("steward.v1.call.kitchen.ask"), None);
        assert_eq!(site_of("steward.v1.call.site.ask"), None);
    }

    #[test]
    fn the_manual_lists_every_subject() {
        let manual = include_str!("../../docs/bus.md");
        let rows = TABLE.iter().map(|row| {
            let answer = row.answer.map(|answer| format!(" → `{answer}`")).unwrap_or_default();
            let (from, to) = (row.senders.join(", "), row.receivers.join(", "));
            format!("| `{}` | `{}`{answer} | {from} | {to} |", row.pattern, row.message)
        });
        let missing: Vec<_> = rows.filter(|row| !manual.contains(row)).collect();
        assert!(missing.is_empty(), "docs/bus.md lacks:\n{}", missing.join("\n"));
    }
}
