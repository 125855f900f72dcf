//! Local commands: from a sentence and the state of the home to what to do and say. No I/O.
//!
//! A sentence about the home is cut into clauses by `parsing`. `targets` finds their entities, and `orders` and
//! `questions` say what those do or tell. All other sentences are matched whole against a `template`.

mod asides;
mod attributes;
mod changes;
mod claims;
mod coherence;
mod complaints;
mod context;
mod decision;
mod durations;
mod finish;
mod grammar;
mod home;
mod home_decision;
mod intent;
mod intents;
mod inventory;
mod landmarks;
mod later;
mod lexicon;
mod lists;
mod look_up;
mod lookalikes;
mod naming;
mod numbers;
mod orders;
mod parsing;
mod phrasebook;
mod preferences;
mod questions;
mod reading;
mod readouts;
mod reserved;
mod selection;
mod settings;
mod targets;
mod template;
#[cfg(test)]
mod tests;
mod timers;
mod times_of_day;
mod titles;
#[cfg(test)]
mod tool_tests;
mod twins;
mod undo;
mod usual;
mod words;

pub use claims::{Claims, Deed, Evidence};
use context::Context;
use decision::said;
pub use decision::{Decision, Step};
pub use grammar::Grammar;
use intent::Intent;
use jiff::ZonedDateTime;
pub use lexicon::Lexicon;
pub use look_up::look_up_tool;
use parsing::Flag;
use phrasebook::Phrasebook;
pub use phrasebook::fill;
use reading::Reading;
use steward_kit::home::Home;
use steward_proto::v1::{
    Area, Call, Focus, Language, OpenQuestion, home_changes::Status, turn_record::Route,
};
use template::Slot;
use words::{Word, words_of};

/// How often a sentence is cut in two, or an owner's sentence stands for another.
const MAX_DEPTH: usize = 2;

/// All that a sentence is understood against.
pub struct Situation<'a> {
    pub grammar: &'a Grammar,
    pub home: &'a Home,
    pub lexicon: &'a Lexicon,
    pub bridge_answers: bool,
    /// Where the speaker is.
    pub here: Option<&'a Area>,
    pub language: Language,
    /// The owner's file whose replies are used instead of the language's, or empty.
    pub phrasebook: &'a str,
    pub wake_phrases: &'a [String],
    pub now: ZonedDateTime,
}

impl<'a> Situation<'a> {
    /// `question` is what Steward has just asked, and `focus` what the last request was about.
    pub fn decide(&self, sentence: &str, question: Option<&OpenQuestion>, focus: Option<&Focus>) -> Decision {
        let context = self.context(focus);
        let answer = question.and_then(|question| self.take_as_answer(sentence, question, &context));
        answer.or_else(|| self.decide_text(sentence, &context, 0)).unwrap_or_else(|| Decision {
            unsure: true,
            ..said(Route::None, &self.book().replies.not_understood)
        })
    }

    fn decide_text(&self, sentence: &str, context: &Context<'_>, depth: usize) -> Option<Decision> {
        let context =
            Context { sounds_asked: sentence.trim_end().ends_with(['?', '？']), ..context.clone() };
        let all_words = words_of(sentence);
        let words = self.request_in(&all_words)?;
        match self.decide_words(sentence, words, &context, depth) {
            Some(decision) if !decision.unsure => Some(decision),
            unsure if depth > 0 => unsure,
            unsure => self.decide_without_asides(sentence, words, &context).or(unsure),
        }
    }

    fn decide_words(
        &self,
        sentence: &str,
        words: &[Word],
        context: &Context<'_>,
        depth: usize,
    ) -> Option<Decision> {
        if depth > MAX_DEPTH {
            return None;
        }
        let readings = self.readings(words);
        let fixed = |reading: &Reading<'_>| self.fixed(reading, context, depth);
        if let Some(decision) = readings.iter().find_map(fixed) {
            return Some(decision);
        }
        let understood = self.understand(words, context);
        let at_home = || understood.as_ref().map(|it| self.home_decision(sentence, it, context));
        // "Turn off the pool timer" is for the home, if it has a device of that name.
        let by_name =
            understood.as_ref().filter(|it| it.is_clear() && it.has_whole_name()).and_then(|_| at_home());
        let errand = |reading: &Reading<'_>| match reading.intent() {
            Intent::Later | Intent::During => self.delayed(sentence, words, reading, context),
            Intent::AddItem | Intent::CompleteItem | Intent::RemoveItem => {
                self.list_errand(sentence, reading, context)
            }
            Intent::Play => self.play_errand(sentence, reading, context),
            _ => None,
        };
        let mut errands = Vec::new();
        by_name
            .or_else(|| self.tool_command(&readings))
            .or_else(|| understood.as_ref().filter(|it| it.is_clear()).and_then(|_| at_home()))
            .or_else(|| {
                readings.iter().filter_map(errand).find_map(|it| {
                    if it.unsure {
                        errands.push(it);
                        None
                    } else {
                        Some(it)
                    }
                })
            })
            .or_else(|| self.in_two(sentence, words, context, depth))
            .or_else(|| errands.into_iter().next())
            .or_else(at_home)
            .or_else(|| readings.iter().find_map(|reading| self.about_unknown(reading)))
    }

    /// "Turn off the fan and set a timer for an hour": two requests of different sorts.
    fn in_two(
        &self,
        sentence: &str,
        words: &[Word],
        context: &Context<'_>,
        depth: usize,
    ) -> Option<Decision> {
        let is_joint = |words: &[Word]| {
            self.grammar.vocabulary.is(Flag::And, words) && !self.grammar.vocabulary.is(Flag::Nor, words)
        };
        // The 完了 of 浇完了，关上吧 joins nothing.
        let first = 1 + usize::from(self.opening("finishing", words.get(1..)?).is_some());
        let cuts = (first..words.len()).filter_map(|at| {
            let joint = (at + 1..words.len().min(at + 3)).rev().find(|end| is_joint(&words[at..*end]));
            joint.or(words[at].follows_pause.then_some(at)).map(|end| (at, end))
        });
        cuts.take(4).find_map(|(at, end)| {
            let is_request = |it: &Decision| {
                !it.unsure && (it.call.is_some() || it.is_open()) && it.step != Step::Say(String::new())
            };
            let first = self.decide_words(sentence, &words[..at], context, MAX_DEPTH).filter(is_request)?;
            let things = self
                .understand(&words[..at], context)
                .map_or_else(|| context.things.clone(), |it| it.things());
            let after = Context { things, request: "", undo: &[], ..context.clone() };
            match self.decide_words(sentence, &words[end..], &after, depth + 1).filter(is_request) {
                _ if first.is_open() => Some(first),
                Some(second) if second.is_open() => Some(second),
                second => Decision::joined(vec![first, second?]),
            }
        })
    }

    pub fn apologise_for_not_hearing(&self) -> String {
        self.book().replies.not_heard.clone()
    }

    /// The time or the date, as it stands within a sentence.
    pub fn clock(&self, date: bool) -> String {
        if date { self.book().day(&self.now) } else { self.book().time_of_day(&self.now) }
    }

    fn book(&self) -> &'a Phrasebook {
        self.grammar.phrasebook(self.language, self.phrasebook)
    }

    /// What to say while the home's states cannot be trusted.
    fn home_trouble(&self) -> Option<&'a String> {
        let replies = &self.book().replies;
        match self.home.status {
            _ if !self.bridge_answers => Some(&replies.bridge_down),
            Status::Connected => None,
            Status::TokenRefused => Some(&replies.token_refused),
            Status::BrokerUnreachable => Some(&replies.bridge_down),
            Status::Unreachable | Status::Unspecified => Some(&replies.home_unreachable),
        }
    }

    /// The sentences that need nothing from the home: the owner's own, and the built-in ones.
    fn fixed(&self, reading: &Reading<'_>, context: &Context<'_>, depth: usize) -> Option<Decision> {
        let (book, entry) = (self.book(), &reading.pattern.entry);
        let mut call =
            reading.intent().tool().map(|name| Call { name: name.into(), arguments_json: "{}".into() });
        let reply = match reading.intent() {
            Intent::Own if let Some(meaning) = &entry.means => {
                let meaning = reading.filled(meaning);
                return self.decide_text(&meaning, context, depth + 1);
            }
            Intent::Own if let Some(tool) = &entry.calls => {
                call = Some(Call { name: tool.clone(), arguments_json: reading.arguments().to_string() });
                return Some(Decision { call, step: Step::CallTool, ..said(Route::Builtin, "") });
            }
            Intent::Own | Intent::Respond => reading.filled(entry.says.as_deref()?),
            Intent::TellTime => book.time(&self.now),
            Intent::TellDate => book.date(&self.now),
            Intent::Stop | Intent::Refuse => String::new(),
            Intent::Thank => book.replies.welcome.clone(),
            Intent::Agree => book.replies.nothing_asked.clone(),
            _ => return None,
        };
        let unsure = [Intent::Agree, Intent::Refuse].contains(&reading.intent());
        Some(Decision { call, unsure, ..said(Route::Builtin, &reply) })
    }

    /// For a command whose device the home does not have, or cannot show just now.
    fn about_unknown(&self, reading: &Reading<'_>) -> Option<Decision> {
        let words = reading.words(Slot::Unknown)?;
        let holds_name = (0..words.len()).any(|end| self.lexicon.entities.spelled(&words[..=end]).is_some());
        let name = Some(words::written(words)).filter(|_| !holds_name)?;
        let reply = match self.home_trouble() {
            Some(trouble) => trouble.clone(),
            None if reading.intent() == Intent::GetState => return None,
            None => self.book().about_name(&self.book().replies.not_found, &name),
        };
        let arguments_json = serde_json::json!({"name": name}).to_string();
        let call = reading.intent().tool().map(|tool| Call { name: tool.into(), arguments_json });
        Some(Decision { call, unsure: true, ..said(Route::Home, &reply) })
    }

    fn take_as_answer(
        &self,
        sentence: &str,
        question: &OpenQuestion,
        context: &Context<'_>,
    ) -> Option<Decision> {
        let all_words = words_of(sentence);
        let words = self.request_in(&all_words)?;
        let readings = self.readings(words);
        let says = |intent| readings.iter().any(|reading| reading.intent() == intent);
        let declines = says(Intent::Refuse) || says(Intent::Stop);
        if !question.awaiting.is_empty() {
            let verdict = Decision { step: Step::Verdict(!declines), ..said(Route::Home, "") };
            return (declines || says(Intent::Agree)).then_some(verdict);
        } else if says(Intent::Refuse) && !question.request.is_empty() {
            return Some(said(Route::Builtin, &self.book().replies.left_alone));
        }
        if question.offers {
            let decision =
                says(Intent::Agree).then(|| self.decide_text(&question.request, context, 0)).flatten()?;
            return Some(Decision { request: Some(question.request.clone()), ..decision });
        }
        let mut chosen = self.things_of(&question.chosen);
        let mut request = question.request.clone();
        if question.wants_number {
            self.parses(words).iter().find(
                |it| matches!(&it.clauses[..], [only] if only.number.is_some() && only.mention.is_empty()),
            )?;
            request = format!(
                "{} {}",
                request.trim_end_matches(['.', '!', '?', '。', '！', '？']),
                words::written(words)
            );
        } else {
            let respelled = || self.choice(&self.respelled(words)?, question);
            let (choice, is_settled) = self.choice(words, question).or_else(respelled)?;
            if !is_settled {
                let context = Context { chosen: &chosen, ..context.clone() };
                return Some(self.which(&request, &Default::default(), &[], &choice, &context));
            }
            chosen.extend(choice);
        }
        let decision = self.decide_text(&request, &Context { chosen: &chosen, ..context.clone() }, 0)?;
        Some(Decision { request: Some(request), ..decision })
    }
}
