//! One call: its dialogue, and the record that is kept of it.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result};
use steward_kit::{
    bus::Turn,
    clock,
    config::ivr::Line,
    exchange::Exchange,
    metrics::{self, METRICS},
    output, text,
};
use steward_proto::{
    HANG_UP_TOOL, SiteId, TRANSFER_TOOL, ThreadName,
    v1::{
        Ask, CallRecord, Language, TurnRecord,
        call_record::{self, Outcome},
        turn_record::End,
    },
};
use tracing::warn;

use crate::{
    Desk,
    dialogue::{Dialogue, Event, Setting, Staff, Then, Wish},
};

pub const MAX_ID_BYTES: usize = 64;
const MAX_CALLER_CHARS: usize = 64;
/// Far above what is said in the longest call. The thread keeps the rest.
const MAX_TRANSCRIPT_BYTES: usize = 256 << 10;

pub struct Call {
    pub desk: Arc<Desk>,
    pub site: SiteId,
    pub language: Language,
    pub dialogue: Dialogue,
    /// The switch chooses where a transfer goes, or else Steward must know.
    can_transfer: bool,
    record: CallRecord,
    transcript_bytes: usize,
}

/// The site of the call that its switch knows by `id`.
pub fn site_of(id: &str) -> Result<SiteId> {
    let name = id.parse::<ThreadName>().ok().filter(|_| id.len() <= MAX_ID_BYTES);
    Ok(SiteId::made_up(
        "call",
        &name.with_context(|| format!("a call's id must be 1 to {MAX_ID_BYTES} bytes long"))?,
    ))
}

impl Call {
    pub fn new(desk: &Arc<Desk>, site: SiteId, way: &str) -> Self {
        Self {
            record: CallRecord {
                id: site.to_string(),
                way: way.into(),
                began_at: clock::now(),
                ..CallRecord::default()
            },
            language: desk.config.language_at(&site).into(),
            can_transfer: way != "sip" || desk.config.ivr.transfer.is_some(),
            desk: desk.clone(),
            site,
            dialogue: Dialogue::default(),
            transcript_bytes: 0,
        }
    }

    pub fn set_caller(&mut self, caller: &str) {
        self.record.caller = text::one_line(caller.trim()).chars().take(MAX_CALLER_CHARS).collect();
    }

    pub fn outcome(&self) -> Outcome {
        self.record.outcome()
    }

    pub fn time_left(&self) -> Duration {
        let taken = Duration::from_micros((clock::now() - self.record.began_at).max(0) as u64);
        Duration::from_secs_f32(self.desk.config.ivr.max_call_s).saturating_sub(taken)
    }

    /// What to say, and what to do then. Both sides' words go into the record.
    pub fn advance(&mut self, event: Event) -> (Vec<(Line, String)>, Then) {
        match &event {
            Event::Said(words) => {
                self.language = text::language_of(words, self.language);
                self.note(true, words);
            }
            Event::Keyed(keys) => self.note(true, &format!("[keys: {}]", masked(keys))),
            Event::TransferFailed => self.reopen(),
            _ => {}
        }
        let desk = self.desk.clone();
        let staff = match desk.is_open() {
            _ if !self.can_transfer && desk.is_open() => Staff::Nobody,
            _ if !self.can_transfer && event == Event::Trouble => Staff::Nobody,
            true => Staff::There,
            false => Staff::Closed,
        };
        let setting = Setting {
            phrases: &desk.phrases,
            staff,
            silences: desk.config.ivr.silences,
            caller: &self.record.caller,
        };
        let next = self.dialogue.next(event, &setting);
        let (number, was_keyed) = self.dialogue.number.clone();
        let mut say = Vec::new();
        for line in next.say {
            self.note(
                false,
                &desk.phrases.line(
                    line,
                    self.language,
                    &if was_keyed { masked(&number) } else { number.clone() },
                ),
            );
            say.push((line, desk.phrases.line(line, self.language, &number)));
        }
        let has_new_message = self.record.message != self.dialogue.message;
        self.record.message.clone_from(&self.dialogue.message);
        // A message is stored before the caller is thanked for it.
        desk.records.keep(&self.record, has_new_message);
        (say, next.then)
    }

    pub async fn ask(&self, turn: Turn, ask: Ask) -> Result<Exchange> {
        Exchange::ask(&self.desk.bus, &self.desk.config, turn, Ask { language: self.language.into(), ..ask })
            .await
    }

    /// What the agent's turn means for the call.
    pub fn answered(&mut self, outcome: Result<TurnRecord>) -> Event {
        let Ok(record) = outcome.inspect_err(|error| warn!("a caller got no answer: {error:#}")) else {
            return Event::Trouble;
        };
        if !record.reply.is_empty() {
            self.note(false, &record.reply);
        }
        let called = |tool| record.calls.iter().any(|call| call.name == tool);
        // The agent has apologised by then, but a caller needs more than that.
        let has_no_model = record.stages.iter().any(|it| it.node == "Tell")
            && !record.troubles.is_empty()
            && record.calls.is_empty();
        match record.end() {
            End::Failed => Event::Trouble,
            _ if called(TRANSFER_TOOL) || has_no_model => Event::Answered(Wish::Transfer),
            _ if called(HANG_UP_TOOL) => Event::Answered(Wish::HangUp),
            End::Finished if record.reply.is_empty() => Event::Answered(Wish::Speechless),
            _ => Event::Answered(Wish::GoOn),
        }
    }

    fn note(&mut self, by_caller: bool, text: &str) {
        self.transcript_bytes += text.len() + size_of::<call_record::Line>();
        if self.transcript_bytes <= MAX_TRANSCRIPT_BYTES {
            self.record.transcript.push(call_record::Line { by_caller, text: text.into(), at: clock::now() });
        }
    }

    /// Publishes the record as it stands, so that whoever takes the call over has it when their telephone rings.
    pub fn hand_over(&self) {
        self.desk.records.publish(&self.record);
    }

    /// A switch may go on under the same id after Steward has ended the call.
    pub fn reopen(&mut self) {
        (self.record.outcome, self.record.ended_at) = (Outcome::Ongoing.into(), 0);
    }

    /// Only the first ending counts.
    pub fn end(&mut self, outcome: Outcome) {
        if self.outcome() == Outcome::Ongoing {
            (self.record.outcome, self.record.ended_at) = (outcome.into(), clock::now());
            metrics::count(
                &METRICS.calls,
                [("way", &self.record.way), ("outcome", &output::plain(outcome.as_str_name()))],
            );
            self.desk.records.keep(&self.record, true);
            self.desk.records.publish(&self.record);
        }
    }
}

fn masked(keys: &str) -> String {
    keys.replace(|key: char| key.is_ascii_digit(), "*")
}
