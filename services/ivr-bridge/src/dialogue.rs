//! The course of a call, whichever way it came in. No I/O and no clock: an event goes in, and a move comes out.

use steward_kit::config::ivr::Line;
use steward_proto::v1::{CallMessage, call_record::Outcome};

use crate::phrases::Phrases;

/// Three tries at a number, each with its confirmation. After that the message is kept without one.
const NUMBER_QUESTIONS: u32 = 6;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Began,
    Said(String),
    Keyed(String),
    Silence,
    /// The agent has had its turn.
    Answered(Wish),
    /// asr, the agent or tts did not do its part.
    Trouble,
    TransferFailed,
    TimeUp,
}

/// What the agent's turn asks of the call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wish {
    GoOn,
    /// It ended without a word.
    Speechless,
    Transfer,
    HangUp,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub say: Vec<Line>,
    pub then: Then,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Then {
    Listen,
    Ask { text: String, keypad: bool },
    Transfer,
    HangUp(Outcome),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Staff {
    There,
    Closed,
    /// There is nowhere to transfer to.
    Nobody,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Stage {
    #[default]
    Serving,
    AnythingElse,
    Message,
    Number,
    Confirming,
}

/// Why the last transfer was tried.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Cause {
    #[default]
    Wish,
    Silence,
    Trouble,
}

#[derive(Default)]
pub struct Dialogue {
    stage: Stage,
    cause: Cause,
    silences: u32,
    tries: u32,
    pub message: Option<CallMessage>,
    /// The number that is being read back, and whether it was keyed.
    pub number: (String, bool),
}

pub struct Setting<'a> {
    pub phrases: &'a Phrases,
    pub staff: Staff,
    /// This many in a row end the waiting.
    pub silences: u32,
    pub caller: &'a str,
}

fn listen(say: &[Line]) -> Move {
    Move { say: say.into(), then: Then::Listen }
}

fn hang_up(say: &[Line], outcome: Outcome) -> Move {
    Move { say: say.into(), then: Then::HangUp(outcome) }
}

impl Dialogue {
    /// Whether a bare yes means something now.
    pub fn awaits_yes(&self) -> bool {
        self.stage == Stage::Confirming
    }

    pub fn next(&mut self, event: Event, setting: &Setting<'_>) -> Move {
        let phrases = setting.phrases;
        self.silences = if event == Event::Silence { self.silences + 1 } else { 0 };
        match (self.stage, event) {
            (_, Event::Began) => listen(&[Line::Greeting]),
            (_, Event::TimeUp) => hang_up(&[Line::TooLong], Outcome::TooLong),
            (_, Event::Trouble) if setting.staff == Staff::Nobody => {
                hang_up(&[Line::Apology, Line::CallLater], Outcome::Failed)
            }
            (_, Event::Trouble) => self.transfer(Cause::Trouble, &[Line::Apology, Line::Transferring]),
            (_, Event::TransferFailed) if self.cause == Cause::Trouble => {
                hang_up(&[Line::CallLater], Outcome::Failed)
            }
            (_, Event::TransferFailed) => self.offer_message(Line::TransferFailed),
            (Stage::Message, Event::Silence) if self.cause == Cause::Silence => {
                hang_up(&[Line::Goodbye], Outcome::Silent)
            }
            (Stage::Serving | Stage::AnythingElse, Event::Silence) if self.silences >= setting.silences => {
                self.seek_person(Cause::Silence, setting)
            }
            (_, Event::Silence) if self.silences >= setting.silences => {
                hang_up(&[Line::Goodbye], Outcome::Silent)
            }
            (Stage::Serving | Stage::AnythingElse, Event::Silence) => listen(&[Line::Silence]),
            (Stage::Message, Event::Silence) => listen(&[Line::AskMessage]),
            (Stage::Number, Event::Silence) => listen(&[Line::AskNumber]),
            (Stage::Confirming, Event::Silence) => listen(&[Line::ConfirmNumber]),
            (_, Event::Answered(Wish::GoOn)) => listen(&[]),
            (_, Event::Answered(Wish::Speechless)) => listen(&[Line::NoAnswer]),
            (_, Event::Answered(Wish::Transfer)) => self.seek_person(Cause::Wish, setting),
            (_, Event::Answered(Wish::HangUp)) => hang_up(&[Line::Goodbye], Outcome::Finished),
            (_, Event::Said(words)) if phrases.goodbye.is(&words) => {
                hang_up(&[Line::Goodbye], Outcome::Finished)
            }
            (Stage::AnythingElse, Event::Said(words)) if phrases.refusal.is(&words) => {
                hang_up(&[Line::Goodbye], Outcome::Finished)
            }
            (Stage::Serving | Stage::AnythingElse, Event::Said(words)) if phrases.wants_person(&words) => {
                self.seek_person(Cause::Wish, setting)
            }
            (Stage::Serving | Stage::AnythingElse | Stage::Message, Event::Keyed(keys))
                if keys.trim_end_matches('#') == "0" =>
            {
                self.seek_person(Cause::Wish, setting)
            }
            (Stage::Serving | Stage::AnythingElse, Event::Said(text)) => self.ask(text, false),
            (Stage::Serving | Stage::AnythingElse, Event::Keyed(text)) => self.ask(text, true),
            (Stage::Message, Event::Said(words)) => self.take_message(&words, setting),
            (Stage::Message, Event::Keyed(_)) => listen(&[Line::AskMessage]),
            (Stage::Confirming, Event::Said(words)) if phrases.agreement.is(&words) => {
                self.finish_message(true)
            }
            (Stage::Confirming, Event::Keyed(keys)) if keys.trim_end_matches('#') == "1" => {
                self.finish_message(true)
            }
            (Stage::Number, Event::Said(words)) if phrases.refusal.is(&words) => self.finish_message(false),
            (_, Event::Said(words)) => self.take_number(phrases.number_in(&words), false),
            (_, Event::Keyed(keys)) => self.take_number(phrases.number_in(&keys), true),
        }
    }

    fn ask(&mut self, text: String, keypad: bool) -> Move {
        self.stage = Stage::Serving;
        Move { say: Vec::new(), then: Then::Ask { text, keypad } }
    }

    fn transfer(&mut self, cause: Cause, say: &[Line]) -> Move {
        (self.cause, self.stage, self.silences) = (cause, Stage::Serving, 0);
        Move { say: say.into(), then: Then::Transfer }
    }

    fn seek_person(&mut self, cause: Cause, setting: &Setting<'_>) -> Move {
        self.cause = cause;
        match setting.staff {
            Staff::There => self.transfer(cause, &[Line::Transferring]),
            Staff::Closed => self.offer_message(Line::Closed),
            Staff::Nobody => self.offer_message(Line::NobodyHere),
        }
    }

    fn offer_message(&mut self, why: Line) -> Move {
        (self.stage, self.silences, self.tries) = (Stage::Message, 0, 0);
        listen(&[why, Line::AskMessage])
    }

    fn take_message(&mut self, words: &str, setting: &Setting<'_>) -> Move {
        if setting.phrases.refusal.is(words) {
            self.stage = Stage::AnythingElse;
            return listen(&[Line::AnythingElse]);
        }
        if setting.phrases.agreement.is(words) {
            return listen(&[Line::AskMessage]);
        }
        let message = self.message.get_or_insert_default();
        message.text = [&message.text, words].join(" ").trim().into();
        message.delivered = false;
        let digits = setting.caller.trim_start_matches('+');
        if digits.len() >= 3 && digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return self.take_number(Some(setting.caller.into()), false);
        }
        self.stage = Stage::Number;
        listen(&[Line::AskNumber])
    }

    /// The message has the number at once, in case the caller hangs up before confirming it.
    fn take_number(&mut self, number: Option<String>, was_keyed: bool) -> Move {
        self.tries += 1;
        let was = std::mem::replace(
            &mut self.stage,
            if number.is_some() { Stage::Confirming } else { Stage::Number },
        );
        self.message.get_or_insert_default().number = number.clone().unwrap_or_default();
        match number {
            _ if self.tries > NUMBER_QUESTIONS => self.finish_message(false),
            Some(number) => {
                self.number = (number, was_keyed);
                listen(&[Line::ConfirmNumber])
            }
            None => listen(&[if was == Stage::Confirming { Line::AskNumber } else { Line::NoNumber }]),
        }
    }

    fn finish_message(&mut self, is_confirmed: bool) -> Move {
        if !is_confirmed {
            self.message.get_or_insert_default().number.clear();
        }
        self.stage = Stage::AnythingElse;
        listen(&[Line::MessageTaken, Line::AnythingElse])
    }
}

#[cfg(test)]
mod tests {
    use std::sync::LazyLock;

    use proptest::prelude::*;
    use {
        Event::*,
        Line::{
            Apology, AskMessage, AskNumber, CallLater, Closed, ConfirmNumber, Goodbye, MessageTaken,
            Transferring,
        },
    };

    use super::*;

    static PHRASES: LazyLock<Phrases> = LazyLock::new(|| Phrases::load(&Default::default()).unwrap());

    fn run(staff: Staff, caller: &str, events: &[Event]) -> (Vec<Move>, Option<CallMessage>) {
        let (setting, mut dialogue) =
            (Setting { phrases: &PHRASES, staff, silences: 3, caller }, Dialogue::default());
        (events.iter().map(|event| dialogue.next(event.clone(), &setting)).collect(), dialogue.message)
    }

    fn said(words: &str) -> Event {
        Said(words.into())
    }

    #[test]
    fn only_the_third_silence_in_a_row_transfers() {
        let (moves, _) = run(
            Staff::There,
            "",
            &[Silence, Silence, said("hello"), Answered(Wish::GoOn), Silence, Silence, Silence],
        );
        assert_eq!(moves.iter().position(|it| it.then == Then::Transfer), Some(6));
        assert_eq!(moves[0], listen(&[Line::Silence]));
    }

    #[test]
    fn when_closed_it_takes_a_message_and_a_corrected_number() {
        let events = [
            Keyed("0".into()),
            said("The boiler leaks."),
            said("No."),
            Keyed("5550134#".into()),
            said("Yes."),
            said("No, thanks."),
        ];
        let (moves, message) = run(Staff::Closed, "+15550100", &events);
        let lines = Vec::from_iter(moves.iter().map(|it| it.say[0]));
        assert_eq!(lines, [Closed, ConfirmNumber, AskNumber, ConfirmNumber, MessageTaken, Goodbye]);
        assert_eq!(
            message.map(|it| (it.text, it.number)),
            Some(("The boiler leaks.".into(), "5550134".into()))
        );
    }

    #[test]
    fn after_a_failed_transfer_the_call_is_still_served() {
        let (moves, message) =
            run(Staff::There, "", &[said("转人工"), TransferFailed, said("不用了"), said("几点关门")]);
        assert_eq!(moves[1], listen(&[Line::TransferFailed, AskMessage]));
        assert_eq!((&moves[3].then, message), (&Then::Ask { text: "几点关门".into(), keypad: false }, None));
    }

    #[test]
    fn trouble_transfers_even_when_closed_and_then_gives_up() {
        let (moves, _) = run(Staff::Closed, "", &[Trouble, TransferFailed]);
        assert_eq!(
            moves,
            [
                Move { say: vec![Apology, Transferring], then: Then::Transfer },
                hang_up(&[CallLater], Outcome::Failed)
            ]
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn no_ending_is_silent_and_a_silent_caller_is_let_go(
            staff in prop::sample::select(vec![Staff::There, Staff::Closed, Staff::Nobody]),
            mut events in prop::collection::vec(prop::sample::select(vec![
                Silence, Trouble, TransferFailed, Keyed("0".into()), Keyed("1".into()), Keyed("5550134#".into()), said("yes"),
                said("no"), said("operator"), said("call me"), Answered(Wish::Transfer), Answered(Wish::Speechless),
            ]), 0..20),
        ) {
            let before = events.len();
            events.extend(vec![Silence; 4]);
            let (moves, _) = run(staff, "", &events);
            let asks = |it: &Move| matches!(it.then, Then::Ask { .. });
            prop_assert!(moves.iter().all(|it| asks(it) || !it.say.is_empty()));
            prop_assert!(moves[before..].iter().any(|it| it.then != Then::Listen));
            prop_assert!(staff != Staff::Nobody || moves.iter().all(|it| it.then != Then::Transfer));
        }
    }
}
