//! What a piece of a sentence says was done, and finding the pieces that are claims.

use super::{
    Claims,
    mention::{self, Mention},
    patterns::{ClaimRule, Form, Mood, Pattern, Symbols},
    pieces,
    request::Request,
    tokens::Token,
    vocabulary::Vocabulary,
};
use crate::commands::Lexicon;

/// The act of a verb that says nothing of services, such as "feed".
pub const OTHER: &str = "other";

#[derive(Debug)]
pub struct Statement<'a> {
    pub form: Form,
    /// Any one of these: 打开 is to turn on, to open or to unlock.
    pub acts: Vec<&'a str>,
    pub mentions: Vec<Mention<'a>>,
    /// What something is set to.
    pub amounts: Vec<f64>,
    pub colour: Option<&'a str>,
    /// In seconds.
    pub durations: Vec<f64>,
    /// The numbers that are no duration, as in a time of day.
    pub figures: Vec<f64>,
    /// "Earlier", "already".
    pub looks_back: bool,
    /// "The others", "all but".
    pub is_partial: bool,
}

impl<'a> Statement<'a> {
    pub fn read(
        vocabulary: &'a Vocabulary,
        form: Form,
        tokens: &[Token<'a>],
        verb: Option<usize>,
        mood: Mood,
    ) -> Self {
        let has = |class| tokens.iter().any(|token| token.is(class));
        let acts = verb.map_or(vec![OTHER], |verb| acts(&tokens[verb..]));
        let mut statement = Self {
            form,
            mentions: mention::all(vocabulary, tokens, verb, mood),
            amounts: Vec::new(),
            colour: tokens.iter().rev().find_map(|token| token.entry.colour.as_deref()),
            durations: Vec::new(),
            figures: Vec::new(),
            looks_back: has("EARLIER"),
            is_partial: has("SOME") || has("EXCEPT"),
            acts,
        };
        if !has("FRACTION") {
            statement.read_numbers(tokens);
        }
        statement
    }

    fn read_numbers(&mut self, tokens: &[Token<'_>]) {
        let is_relative = super::overlap(&self.acts, &["up", "down"]);
        for (index, token) in tokens.iter().enumerate() {
            let Some(number) = token.number else { continue };
            let unit = tokens.get(index + 1).filter(|next| next.is("UNIT"));
            let mut before = tokens[..index].iter().rev().peekable();
            let has_unit = before.next_if(|token| token.is("UNIT")).is_some() || unit.is_some();
            let before = before.next();
            let follows = |class| before.is_some_and(|before| before.is(class));
            if let Some(seconds) = unit.and_then(|unit| unit.entry.seconds) {
                self.durations.push(number * f64::from(seconds));
                continue;
            }
            self.figures.push(number);
            let is_count = tokens.get(index + 1).is_some_and(|next| next.is("THING"));
            if !is_count && (follows("TO") || (has_unit && !is_relative && !follows("FROM"))) {
                self.amounts.push(number);
            }
        }
    }

    /// The thread's history does it, with no tool.
    pub fn is_conversational(&self) -> bool {
        self.acts.contains(&"remember")
    }
}

/// `tokens` begin with the verb. "Turn" takes its meaning from an "on" that is no preposition.
pub fn acts<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let is_particle = |index: &usize| {
        let leads_noun = tokens.get(index + 1).is_some_and(|next| next.is_any(&["DET", "PLACE", "WORD"]));
        tokens[*index].is("PARTICLE") && (*index == 1 || !leads_noun)
    };
    let particle = (1..tokens.len()).find(is_particle).filter(|_| tokens[0].is("TURN"));
    let acts = &tokens[particle.unwrap_or(0)].entry.acts;
    if acts.is_empty() { vec![OTHER] } else { acts.iter().map(String::as_str).collect() }
}

impl Claims {
    pub(super) fn claims_in<'a>(
        &'a self,
        sentence: &str,
        request: &Request<'a>,
        lexicon: &'a Lexicon,
    ) -> Vec<Statement<'a>> {
        let mut tokens = self.vocabulary.tokens(sentence, lexicon);
        let quotes_someone = request.mood >= Mood::Question || tokens.iter().any(|token| token.is("REPORT"));
        pieces::unquote(&mut tokens, !quotes_someone);
        for token in &mut tokens {
            token.is_echo = token.is("WORD") && request.words.contains(&token.text);
        }
        let mut claims = Vec::new();
        for sentence in tokens.split_inclusive(|token| token.is("STOP")) {
            let first_condition = sentence.iter().position(|token| token.is_any(&["IF", "BIDS"]));
            let last_condition = sentence.iter().rposition(|token| token.is("IF"));
            let mut previous = None;
            for piece in self.patterns.pieces(sentence).into_iter().filter(|piece| !piece.is_question) {
                let is_hedged = |claim: &Statement<'_>| match claim.form {
                    Form::Did | Form::Became => false,
                    Form::Will if last_condition.is_some() => true,
                    _ => first_condition.is_some_and(|at| at < piece.tokens.start),
                };
                let tokens = &sentence[piece.tokens.clone()];
                let symbols = Symbols::of(tokens);
                let mut rules = self.patterns.claims.iter().filter(|rule| {
                    rule.after.is_empty() || previous.is_some_and(|form| rule.after.contains(&form))
                });
                let claim = rules.find_map(|rule| self.claim(rule, tokens, &symbols, request));
                let claim = claim.filter(|claim| !is_hedged(claim));
                previous = claim.as_ref().map(|claim| claim.form);
                claims.extend(claim);
            }
        }
        claims
    }

    fn claim<'a>(
        &'a self,
        rule: &ClaimRule<Pattern>,
        tokens: &[Token<'a>],
        symbols: &Symbols,
        request: &Request<'a>,
    ) -> Option<Statement<'a>> {
        let found = rule.says.find(symbols)?;
        let (start, verb) = (found.tokens.start, found.verb);
        let cancels = |token: &Token<'_>| {
            token.is_any(&["NOT", "IF", "BIDS", "REPORT"])
                || (token.is("SUPPOSE") && !matches!(rule.form, Form::Did | Form::Doing))
        };
        if tokens[..verb.unwrap_or(start)].iter().any(cancels) {
            return None;
        }
        let (tokens, verb) = (&tokens[start..], verb.map(|verb| verb - start));
        let claim = Statement::read(&self.vocabulary, rule.form, tokens, verb, request.mood);
        let is_other = |(index, token): (usize, &Token<'_>)| token.is("WORD") && Some(index) != verb;
        let about = match &claim.mentions[..] {
            mentions if mentions.iter().any(Mention::is_particular) => 0,
            [_, ..] => 1,
            [] if !tokens[..found.tokens.len()].iter().enumerate().any(is_other) => 2,
            [] => 3,
        };
        match rule.until[about] {
            Mood::Asked => request.asks_to(&claim.acts),
            last => request.mood <= last,
        }
        .then_some(claim)
    }
}
