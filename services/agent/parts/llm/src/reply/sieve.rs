//! Parts a model's content into words to speak, reasoning and tool calls, as it streams.

use steward_proto::v1::Tool;

use super::{
    calls::Call,
    leaked,
    markers::{self, FIRST_CHARACTERS, Marker},
};

#[derive(Clone, Copy, PartialEq)]
enum State {
    Speaking,
    /// Until this closer.
    Thinking(&'static str),
    /// Tool syntax has begun. It mostly ends the reply, so the rest is read when it is all there.
    Holding,
}

pub(super) struct Sieve<'a> {
    tools: &'a [Tool],
    state: State,
    /// What looks like words may yet turn out to be thoughts, so it is not given out.
    is_wary: bool,
    unread: String,
    /// How much of the text has been given out.
    given: usize,
    sifted: Sifted,
}

#[derive(Default)]
pub(super) struct Sifted {
    pub text: String,
    pub reasoning: String,
    pub calls: Vec<Call>,
    pub started_in_thought: bool,
}

impl<'a> Sieve<'a> {
    pub fn new(tools: &'a [Tool], starts_in_thought: bool) -> Self {
        let (state, sifted) = (State::Speaking, Sifted::default());
        Self { tools, state, is_wary: starts_in_thought, unread: String::new(), given: 0, sifted }
    }

    pub fn push(&mut self, content: &str) {
        self.unread += content;
        self.sift(false);
    }

    /// Reasoning that the server has set apart itself.
    pub fn push_reasoning(&mut self, reasoning: &str) {
        self.is_wary = false;
        self.sifted.reasoning += reasoning;
    }

    pub fn give_out(&mut self, on_text: &mut dyn FnMut(&str)) {
        if !self.is_wary && self.given < self.sifted.text.len() {
            on_text(&self.sifted.text[self.given..]);
            self.given = self.sifted.text.len();
        }
    }

    pub fn finish(mut self, on_text: &mut dyn FnMut(&str)) -> Sifted {
        if self.state == State::Holding {
            self.state = State::Speaking;
        }
        self.sift(true);
        self.is_wary = false;
        self.give_out(on_text);
        self.sifted.text.truncate(self.sifted.text.trim_end().len());
        self.sifted
    }

    fn sift(&mut self, is_all: bool) {
        let mut unread = std::mem::take(&mut self.unread);
        let mut position = 0;
        while position < unread.len()
            && let Some(length) = self.step(&unread[position..], is_all)
        {
            position += length;
        }
        unread.drain(..position);
        self.unread = unread;
    }

    /// Deals with the beginning of `rest` and returns its length, unless more text is needed.
    fn step(&mut self, rest: &str, is_all: bool) -> Option<usize> {
        match self.state {
            State::Holding => None,
            State::Thinking(closer) => self.think(rest, closer, is_all),
            State::Speaking => match rest.find(FIRST_CHARACTERS).unwrap_or(rest.len()) {
                0 => self.mark(rest, is_all),
                length => Some(self.say(&rest[..length])),
            },
        }
    }

    fn say(&mut self, words: &str) -> usize {
        self.sifted.text += if self.sifted.text.is_empty() { words.trim_start() } else { words };
        words.len()
    }

    fn think(&mut self, rest: &str, closer: &str, is_all: bool) -> Option<usize> {
        if let Some(end) = leaked::find(rest, closer) {
            self.sifted.reasoning += &rest[..end];
            self.state = State::Speaking;
            return Some(end + closer.len());
        }
        let sure = if is_all {
            rest.len()
        } else {
            rest.floor_char_boundary(rest.len().saturating_sub(closer.len()))
        };
        self.sifted.reasoning += &rest[..sure];
        (sure > 0).then_some(sure)
    }

    fn mark(&mut self, rest: &str, is_all: bool) -> Option<usize> {
        let (marker, length) = markers::at(rest, is_all, self.tools);
        match marker {
            Marker::None => return Some(self.say(&rest[..1])),
            Marker::Undecided => return None,
            Marker::Noise => {}
            Marker::Thought(closer) => (self.state, self.is_wary) = (State::Thinking(closer), false),
            // Words after an earlier thought were an answer, and this tag is one too many.
            Marker::ThoughtEnd if !self.sifted.reasoning.is_empty() => {}
            Marker::ThoughtEnd => {
                self.sifted.started_in_thought = !self.sifted.text.is_empty();
                self.sifted.reasoning = std::mem::take(&mut self.sifted.text);
                self.sifted.calls.clear();
                (self.given, self.is_wary) = (0, false);
            }
            Marker::Syntax(_) if !is_all => {
                self.state = State::Holding;
                return None;
            }
            Marker::Syntax(syntax) => {
                let (length, calls) = leaked::read(rest, syntax, self.tools);
                match calls {
                    Some(calls) => self.sifted.calls.extend(calls),
                    None => return Some(self.say(&rest[..length])),
                }
                return Some(length);
            }
        }
        Some(length)
    }
}
