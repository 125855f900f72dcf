//! Answering a request: the stored timers and the time go in, the changed timers and a sentence come out.

use jiff::tz::TimeZone;
use steward_kit::home::Home;
use steward_proto::v1::{StoredTimers, Timer};

use crate::{
    phrasebook::{Phrasebook, sentence},
    request::{Request, Verb},
};

/// These keep the record under half of the 1 MiB that NATS takes by default.
pub const MAX_TIMERS: usize = 250;
pub const MAX_TEXT_BYTES: usize = 1000;
/// More timers than this are counted instead.
pub const MAX_NAMED: usize = 5;

/// What to say: that it was done, or why not. After an `Err` nothing has changed.
pub type Reply = Result<String, String>;

pub struct Desk<'a> {
    pub book: &'a Phrasebook,
    /// Only its areas are known.
    pub home: &'a Home,
    pub zone: &'a TimeZone,
    /// The id for a new timer, and the speaker's site, area and language.
    pub blank: &'a Timer,
    pub now: i64,
}

impl Desk<'_> {
    pub fn answer(&self, request: &Request, stored: &mut StoredTimers) -> Reply {
        match request.verb {
            Verb::Start => self.start(request, stored),
            Verb::Status => self.status(request, stored),
            Verb::Increase | Verb::Decrease | Verb::Pause | Verb::Unpause => self.change(request, stored),
            Verb::SetAlarm => self.set_alarm(request, stored),
            Verb::ListAlarms => self.list_alarms(request, stored),
            Verb::Cancel | Verb::CancelAll | Verb::CancelAlarm => self.cancel(request, stored),
        }
    }

    pub fn add(&self, timer: Timer, stored: &mut StoredTimers) -> Result<(), String> {
        let phrases = &self.book.phrases;
        if is_too_wordy(&timer) {
            return Err(phrases.too_wordy.clone());
        }
        if stored.timers.len() + stored.ringings.iter().filter(|ringing| !ringing.over).count() >= MAX_TIMERS
        {
            return Err(sentence(&phrases.too_many, &[("count", &MAX_TIMERS.to_string())]));
        }
        stored.timers.push(Timer { set_at: self.now, ..timer });
        Ok(())
    }

    /// The sentences about the first few timers, and how many there are if that is not all.
    pub fn tell_of(&self, timers: &[&Timer], tell: impl Fn(&Timer) -> String) -> String {
        let count = sentence(&self.book.phrases.more, &[("count", &timers.len().to_string())]);
        let told = timers.iter().take(MAX_NAMED).map(|timer| tell(timer));
        self.book.join(told.chain((timers.len() > MAX_NAMED).then_some(count)))
    }
}

pub fn is_too_wordy(timer: &Timer) -> bool {
    timer.name.len() + timer.area.len() + timer.message.len() + timer.command.len() > MAX_TEXT_BYTES
}
