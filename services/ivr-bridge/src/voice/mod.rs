//! A call whose sound Steward carries itself: speaking, listening, and being interrupted.

mod ear;
mod playout;
mod reply;

use std::time::Duration;

use anyhow::Result;
pub use ear::Heard;
use ear::{Ear, Sensed};
pub use playout::{FRAME, Playout, Ticks};
use reply::Reply;
use steward_kit::{bus::Turn, config::ivr::Line};
use steward_proto::v1::{Ask, Transcript, call_record::Outcome};
use tokio::{
    sync::mpsc,
    time::{Instant, sleep_until, timeout},
};
use tracing::warn;

use crate::{
    call::Call,
    dialogue::{Event, Then},
    lines,
};

/// Five seconds of frames.
const HEARD_QUEUE: usize = 256;
/// With more of a reply than this to come, a "yes" only shows that the caller follows it.
const NEAR_THE_END: Duration = Duration::from_millis(700);
const LONGEST_FAREWELL: Duration = Duration::from_secs(180);

/// The call's end of a line.
pub struct Wire {
    heard: mpsc::Receiver<Heard>,
    playout: Playout,
}

/// With the line's end: where it sends what it hears, and takes what it plays.
pub fn wire() -> (Wire, mpsc::Sender<Heard>, Playout) {
    let ((sender, heard), playout) = (mpsc::channel(HEARD_QUEUE), Playout::default());
    (Wire { heard, playout: playout.clone() }, sender, playout)
}

impl Wire {
    /// Passes over what the caller says meanwhile. `None` if they hang up first.
    pub async fn unheard<T>(&mut self, work: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            outcome = work => Some(outcome),
            () = async { while self.heard.recv().await.is_some() {} } => None,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Transfer,
    HangUp(Outcome),
    /// The line has closed.
    Left,
}

/// What came of something that the caller could interrupt.
enum Attended<T> {
    Done(T),
    /// With what they said, unless they are still keying.
    Cut(Option<Event>),
    Left,
}

struct Conversation<'a> {
    call: &'a mut Call,
    ear: Ear<'a>,
    playout: Playout,
    /// The recognition that the next request came from.
    heard: Option<(Turn, Transcript)>,
    ends_at: Instant,
}

/// Talks from `first` on, until the line must do something. The last words have been played by then.
pub async fn converse(call: &mut Call, wire: &mut Wire, first: Event) -> Result<Ending> {
    let ear = Ear::new(&call.desk.bus, &call.site, &call.desk.config.ivr, &mut wire.heard)?;
    let ends_at = Instant::now() + call.time_left();
    let mut conversation = Conversation { call, ear, playout: wire.playout.clone(), heard: None, ends_at };
    let mut event = first;
    loop {
        let (lines, then) = conversation.call.advance(event);
        conversation.playout.clear();
        let next = match then {
            Then::Listen => conversation.say_and_listen(&lines).await,
            Then::Ask { text, keypad } => conversation.ask(text, keypad).await,
            Then::Transfer => return Ok(conversation.take_leave(&lines, Ending::Transfer).await),
            Then::HangUp(outcome) => {
                return Ok(conversation.take_leave(&lines, Ending::HangUp(outcome)).await);
            }
        };
        let Some(next) = next else { return Ok(Ending::Left) };
        event = next;
    }
}

/// Each method that gives the next event gives `None` once the caller has left.
impl Conversation<'_> {
    async fn say_and_listen(&mut self, lines: &[(Line, String)]) -> Option<Event> {
        let (desk, playout, language) = (self.call.desk.clone(), self.playout.clone(), self.call.language);
        let say = async {
            for (line, words) in lines {
                playout.write(&desk.lines.sound(&desk, *line, words, language).await?);
            }
            playout.drained().await;
            anyhow::Ok(())
        };
        match self.attend(say).await {
            Attended::Done(Err(error)) => {
                warn!("a caller could not be spoken to: {error:#}");
                Some(Event::Trouble)
            }
            Attended::Cut(Some(event)) => Some(event),
            Attended::Done(Ok(())) | Attended::Cut(None) => self.listen().await,
            Attended::Left => None,
        }
    }

    async fn ask(&mut self, text: String, keypad: bool) -> Option<Event> {
        let (turn, heard) = self.heard.take().unzip();
        let ask = Ask { text: Some(text), keypad, plays: true, heard, ..Ask::default() };
        let exchange =
            match self.call.ask(turn.unwrap_or_else(|| Turn::begin(self.call.site.clone())), ask).await {
                Ok(exchange) => exchange,
                Err(error) => return Some(self.call.answered(Err(error))),
            };
        let (desk, mut reply) = (self.call.desk.clone(), Reply::new(exchange, &self.playout));
        let filler = desk.lines.stored(&desk, Line::OneMoment, self.call.language, false);
        let cause =
            match self.attend(reply.play(filler, Duration::from_secs_f32(desk.config.ivr.reply_s))).await {
                Attended::Done(outcome) => return Some(self.call.answered(outcome)),
                Attended::Cut(event) => Some(event),
                Attended::Left => None,
            };
        if let Some(record) = reply.cut().await {
            self.call.answered(Ok(record));
        }
        match cause? {
            Some(event) => Some(event),
            None => self.listen().await,
        }
    }

    /// Runs `work`, which plays something. A sound from the caller pauses the playing, and only words end it.
    async fn attend<T>(&mut self, work: impl Future<Output = T>) -> Attended<T> {
        let (mut work, mut is_near_end) = (std::pin::pin!(work), true);
        loop {
            self.playout.pause(self.ear.is_busy());
            let sensed = tokio::select! {
                biased;
                outcome = &mut work => return Attended::Done(outcome),
                () = sleep_until(self.ends_at) => return Attended::Cut(Some(Event::TimeUp)),
                sensed = self.ear.next() => sensed,
            };
            let phrases = &self.call.desk.phrases;
            let is_aside = |words| {
                phrases.murmur.is(words)
                    || (phrases.assent.is(words) && !is_near_end && !self.call.dialogue.awaits_yes())
            };
            match sensed {
                Sensed::Speaking => is_near_end = self.playout.left() < NEAR_THE_END,
                Sensed::Words(_, transcript) if is_aside(&transcript.text) => {}
                Sensed::Noise | Sensed::Hold => {}
                Sensed::Left => return Attended::Left,
                other => return Attended::Cut(self.event_of(other)),
            }
        }
    }

    async fn listen(&mut self) -> Option<Event> {
        self.playout.clear();
        let silence = Duration::from_secs_f32(self.call.desk.config.ivr.silence_s);
        let mut prompt_at = Instant::now() + silence;
        loop {
            let is_quiet = !self.ear.is_busy();
            let sensed = tokio::select! {
                sensed = self.ear.next() => sensed,
                () = sleep_until(prompt_at), if is_quiet => return Some(Event::Silence),
                () = sleep_until(self.ends_at) => return Some(Event::TimeUp),
            };
            let call = &self.call;
            match sensed {
                Sensed::Left => return None,
                Sensed::Hold => prompt_at = Instant::now() + silence,
                // A caller who says "um" is thinking, but 嗯 can be a yes.
                Sensed::Words(_, it)
                    if call.desk.phrases.murmur.is(&it.text) && !call.desk.phrases.agreement.is(&it.text) =>
                {
                    prompt_at = Instant::now() + silence;
                }
                other => {
                    if let Some(event) = self.event_of(other) {
                        return Some(event);
                    }
                }
            }
        }
    }

    fn event_of(&mut self, sensed: Sensed) -> Option<Event> {
        self.heard = None;
        match sensed {
            Sensed::Words(turn, transcript) => {
                Some(Event::Said(self.heard.insert((*turn, transcript)).1.text.clone()))
            }
            Sensed::Keys(keys) => Some(Event::Keyed(keys)),
            Sensed::Deaf => {
                warn!("a caller could not be heard, because asr does not answer");
                Some(Event::Trouble)
            }
            _ => None,
        }
    }

    /// The last words cannot be interrupted, and something is played whatever is down.
    async fn take_leave(&mut self, lines: &[(Line, String)], ending: Ending) -> Ending {
        let (desk, playout, language) = (self.call.desk.clone(), self.playout.clone(), self.call.language);
        let is_in_trouble = lines.iter().any(|(line, _)| [Line::Apology, Line::CallLater].contains(line));
        let say = async {
            for (line, words) in lines {
                let stored = desk.lines.stored(&desk, *line, language, true);
                let sound = match stored.clone().filter(|_| is_in_trouble) {
                    Some(sound) => Some(sound),
                    None => desk.lines.sound(&desk, *line, words, language).await.ok().or(stored),
                };
                let Some(sound) = sound else {
                    playout.write(&lines::fault_tones());
                    break;
                };
                playout.write(&sound);
            }
            playout.heard_to_the_end().await;
        };
        tokio::select! {
            _ = timeout(LONGEST_FAREWELL, say) => ending,
            () = self.ear.until_left() => if ending == Ending::Transfer { Ending::Left } else { ending },
        }
    }
}
