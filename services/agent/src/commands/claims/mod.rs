//! Whether a model's sentence tells of a change that the record does not back. No I/O.
//!
//! Words become `tokens`, which are cut into `pieces`. Patterns find a `statement` in a piece, the more
//! readily the more the `request` asks for a change. `backing` weighs it against the `record` and `states`.

mod backing;
mod mention;
mod patterns;
mod pieces;
mod record;
mod request;
mod statement;
mod states;
#[cfg(test)]
mod tests;
mod tokens;
mod vocabulary;

use anyhow::Result;
use backing::Judge;
use patterns::{Mood, Patterns};
use request::Request;
use steward_proto::v1::{ActionResult, action_result, tool_result};
use vocabulary::Vocabulary;

use super::Situation;

/// Something that was tried in order to change the world.
#[derive(Clone, Debug)]
pub enum Deed {
    Home(ActionResult),
    Tool { name: String, group: String, outcome: tool_result::Outcome },
}

pub struct Evidence<'a> {
    pub request: &'a str,
    /// Of this turn, in order.
    pub deeds: &'a [Deed],
    /// Of the thread's recent turns.
    pub earlier: &'a [Deed],
    /// The entities that were looked up in this turn.
    pub read: &'a [String],
    /// The groups of the reading tools that answered in this turn.
    pub consulted: &'a [String],
}

/// The claims files, loaded. Both languages apply to every sentence.
pub struct Claims {
    vocabulary: Vocabulary,
    patterns: Patterns,
}

impl Claims {
    pub fn load() -> Result<Self> {
        let files = vocabulary::files()?;
        let vocabulary = Vocabulary::of(&files);
        Ok(Self { patterns: Patterns::compile(&files, &vocabulary)?, vocabulary })
    }

    /// Whether `sentence` may be spoken.
    pub fn allows(&self, sentence: &str, situation: &Situation<'_>, evidence: &Evidence<'_>) -> bool {
        let request = Request::read(self, evidence.request, situation.lexicon);
        let claims = self.claims_in(sentence, &request, situation.lexicon);
        claims.is_empty() || {
            let judge = Judge::new(&self.vocabulary, situation, evidence, &request);
            claims.iter().all(|claim| judge.accepts(claim))
        }
    }

    /// Whether all of `reply` only agrees to a change, when none was made.
    pub fn is_mere_assent(&self, reply: &str, situation: &Situation<'_>, evidence: &Evidence<'_>) -> bool {
        let request = Request::read(self, evidence.request, situation.lexicon);
        request.mood == Mood::Change
            && !request.asks.iter().all(|ask| ask.is_conversational())
            && !evidence.deeds.iter().any(Deed::went_out)
            && self.patterns.assent.fits(&self.vocabulary.tokens(reply, situation.lexicon))
    }
}

impl Deed {
    fn went_out(&self) -> bool {
        use action_result::Outcome::{Done, Sent};
        match self {
            Self::Home(result) => !result.earlier && [Done, Sent].contains(&result.outcome()),
            Self::Tool { outcome, .. } => *outcome == tool_result::Outcome::Done,
        }
    }
}

fn overlap(these: &[impl AsRef<str>], those: &[impl AsRef<str>]) -> bool {
    these.iter().any(|this| those.iter().any(|that| this.as_ref() == that.as_ref()))
}
