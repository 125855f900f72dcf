//! A thread's recent turns and its values, put together from its checkpoints. No I/O.

use std::{collections::VecDeque, time::Duration};

use steward_kit::{clock, store::Values, text};
use steward_proto::v1::{
    CallResult, Checkpoint, Ending, Focus, ModelCall, ModelMessage, OpenQuestion,
    checkpoint::Step,
    turn_record::{End, Route},
};

/// How long a question of Steward's can be answered aloud.
const QUESTION_LIFETIME: Duration = Duration::from_secs(60);
/// How long "it" keeps its meaning.
const FOCUS_LIFETIME: Duration = Duration::from_secs(300);
/// Of a finished turn's tool result, in bytes.
const KEPT_OF_RESULT: usize = 4 << 10;
/// What a provider's chat template puts around a message, in tokens.
pub const MESSAGE_OVERHEAD: usize = 8;
pub const CUT_SHORT: &str = "[cut short]";

#[derive(Clone, Debug, Default)]
pub struct Round {
    pub message: ModelMessage,
    /// In the order in which they came.
    pub results: Vec<CallResult>,
}

/// One turn. Once it has ended, its messages hold only what the listener heard.
#[derive(Clone, Debug, Default)]
pub struct Exchange {
    pub turn: String,
    pub request: String,
    pub rounds: Vec<Round>,
    pub ending: Option<Ended>,
}

#[derive(Clone, Debug)]
pub struct Ended {
    pub route: Route,
    pub tokens: usize,
    at: i64,
    site: String,
    question: Option<OpenQuestion>,
    focus: Option<Focus>,
}

#[derive(Clone, Debug, Default)]
pub struct History {
    pub exchanges: VecDeque<Exchange>,
    pub values: Values,
}

impl History {
    /// Keeps the last `turns` turns before the current one.
    pub fn apply(&mut self, checkpoint: Checkpoint, turns: usize) {
        if let Some(state) = checkpoint.state {
            self.values = state.values;
        }
        match (checkpoint.step, self.exchanges.back_mut().filter(|exchange| exchange.ending.is_none())) {
            (Some(Step::Request(request)), _) => {
                self.exchanges.drain(..self.exchanges.len().saturating_sub(turns));
                let turn = request.origin.unwrap_or_default().turn;
                self.exchanges.push_back(Exchange { turn, request: request.text, ..Exchange::default() });
            }
            (Some(Step::Message(message)), Some(open)) => {
                open.rounds.push(Round { message, results: Vec::new() })
            }
            (Some(Step::Result(result)), Some(open)) => {
                open.rounds.last_mut().into_iter().for_each(|round| round.results.push(result.clone()));
            }
            (Some(Step::Ending(ending)), Some(open)) => open.close(ending, checkpoint.at),
            // An owner's edit, or the rest of a turn whose beginning has passed the retention time.
            _ => {}
        }
    }

    pub fn unfinished(&self) -> Option<&Exchange> {
        self.exchanges.back().filter(|exchange| exchange.ending.is_none())
    }

    pub fn last_ending(&self) -> Option<&Ended> {
        self.exchanges.iter().rev().find_map(|exchange| exchange.ending.as_ref())
    }

    pub fn focus(&self, now: i64) -> Option<&Focus> {
        let endings = self.exchanges.iter().rev().filter_map(|exchange| exchange.ending.as_ref());
        endings
            .take_while(|ended| now - ended.at < clock::micros(FOCUS_LIFETIME))
            .find_map(|ended| ended.focus.as_ref())
    }

    /// What the last turn asked at `site` just now.
    pub fn open_question(&self, site: &str, now: i64) -> Option<&OpenQuestion> {
        let ended = self.last_ending()?;
        ended
            .question
            .as_ref()
            .filter(|_| ended.site == site && now - ended.at < clock::micros(QUESTION_LIFETIME))
    }
}

impl Exchange {
    /// The calls that have no result yet.
    pub fn open_calls(&self) -> Vec<ModelCall> {
        let Some(round) = self.rounds.last() else { return Vec::new() };
        round.message.calls.iter().filter(|call| round.result_of(call).is_none()).cloned().collect()
    }

    pub fn results(&self) -> impl Iterator<Item = (&ModelCall, &CallResult)> {
        self.rounds.iter().flat_map(|round| {
            round.message.calls.iter().filter_map(|call| Some((call, round.result_of(call)?)))
        })
    }

    pub fn tokens(&self) -> usize {
        let of_round = |Round { message, results }: &Round| {
            let calls = message.calls.iter().flat_map(|call| [&call.id, &call.name, &call.arguments_json]);
            let texts = calls.chain(results.iter().flat_map(|result| [&result.call_id, &result.content]));
            let overhead = MESSAGE_OVERHEAD * (1 + message.calls.len() + results.len());
            overhead
                + texts.chain([&message.text, &message.reasoning]).map(|it| text::tokens(it)).sum::<usize>()
        };
        MESSAGE_OVERHEAD + text::tokens(&self.request) + self.rounds.iter().map(of_round).sum::<usize>()
    }

    fn close(&mut self, Ending { record, question, site, focus }: Ending, at: i64) {
        let record = record.unwrap_or_default();
        let mut last = self.rounds.pop_if(|round| round.message.calls.is_empty()).unwrap_or_default();
        let mut rest = record.reply.as_str();
        for round in &mut self.rounds {
            match rest.trim_start().strip_prefix(round.message.text.trim()) {
                Some(after) => rest = after,
                None => round.message.text.clear(),
            }
            round.results.iter_mut().for_each(|result| shorten(&mut result.content, KEPT_OF_RESULT));
        }
        last.message.text = match (record.end(), rest.trim()) {
            (End::Finished, "") => "[no reply]".into(),
            (End::Finished, rest) => rest.into(),
            (_, rest) => format!("{rest} {CUT_SHORT}").trim_start().into(),
        };
        self.rounds.push(last);
        self.ending = Some(Ended { route: record.route(), tokens: self.tokens(), at, site, question, focus });
    }
}

impl Round {
    pub fn result_of(&self, call: &ModelCall) -> Option<&CallResult> {
        self.results.iter().find(|result| result.call_id == call.id)
    }
}

/// Cuts `text` to at most `bytes`, and marks the cut.
pub fn shorten(text: &mut String, bytes: usize) {
    if text.len() > bytes {
        text.truncate(text.floor_char_boundary(bytes.saturating_sub(CUT_SHORT.len())));
        text.push_str(CUT_SHORT);
    }
}
