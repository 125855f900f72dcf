//! What a sentence takes from the turn before it: "it", "the other one", "the kitchen too", and answers to "which?".

use steward_kit::text::is_han;
use steward_proto::v1::{Action, Focus, OpenQuestion};

use super::{
    Situation,
    inventory::ThingId,
    parsing::{Class, Clause, Flag, Flags, Mention, completed, corrected},
    questions::is_in_state,
    targets::narrow,
    words::{Word, words_of},
};

#[derive(Clone, Default)]
pub struct Context<'a> {
    /// What the last request was about, and its words.
    pub things: Vec<ThingId>,
    pub request: &'a str,
    pub undo: &'a [Action],
    pub chosen: &'a [ThingId],
    /// The sentence ends in a question mark.
    pub sounds_asked: bool,
}

#[derive(Default)]
pub struct Sequel {
    pub is_sequel: bool,
    pub undoes: Vec<Action>,
}

impl<'a> Situation<'a> {
    pub(super) fn context<'c>(&self, focus: Option<&'c Focus>) -> Context<'c> {
        let Some(Focus { request, entities, undo }) = focus else { return Context::default() };
        Context { things: self.things_of(entities), request, undo, ..Context::default() }
    }

    /// The last clause of the request before.
    fn last_clause(&self, context: &Context<'_>) -> Option<(Clause<'a>, Vec<Word>)> {
        let words = self.without_wake_phrase(&words_of(context.request)).to_vec();
        let mut readings =
            self.parses(&words).into_iter().filter_map(|parse| completed(&parse.clauses)?.pop());
        let fits = |clause: &Clause<'_>, id| {
            if clause.is_question() { self.can_tell(clause, id) } else { self.changes(clause, id).is_ok() }
        };
        Some((readings.find(|it| it.has_deed() && context.things.iter().any(|id| fits(it, *id)))?, words))
    }

    /// After "which lights are on?", "them" is those that are.
    pub(super) fn spoken_of(&self, context: &Context<'_>) -> Vec<ThingId> {
        let mut things = context.things.clone();
        let survey = self
            .last_clause(context)
            .filter(|(last, _)| last.is_question() && !last.has(Flag::All))
            .filter(|(last, _)| self.is_survey(last) || last.is(Class::Ask, "what"));
        if let Some(asked) = survey.and_then(|(last, _)| last.get(Class::Verb)) {
            narrow(&mut things, |id| is_in_state(self.entity(id), asked) == Some(true));
        }
        things
    }

    /// Completes the clauses that lean on the request before. `None` if they cannot be.
    pub(super) fn sequel(&self, clauses: &mut [Clause<'a>], context: &Context<'_>) -> Option<Sequel> {
        let first = clauses.first()?;
        let is_other = first.is(Class::Refer, "other");
        let adds =
            first.flags.has_any(&[Flag::And, Flag::Too, Flag::About]) || first.is(Class::Refer, "again");
        let corrects = first.flags.has_any(&[Flag::Fix, Flag::Instead]) || (is_other && !adds);
        let is_step = first.get(Class::Size).is_some() && !first.has_deed();
        // "No, 30 percent" keeps the devices, and "and the hall to 30" keeps their sort.
        let is_bare_value = first.has_value()
            && first.get(Class::Verb).or(first.get(Class::Prop)).is_none()
            && !first.has(Flag::Order);
        if first.has(Flag::Not) || !(adds || corrects || is_step) || (first.has_deed() && !is_bare_value) {
            let is_done_instead = first.has(Flag::Instead)
                && first.has_target()
                && !first.has(Flag::Not)
                && !first.is_question();
            let is_same_deed = || {
                self.last_clause(context)
                    .is_some_and(|(last, _)| last.get(Class::Verb) == first.get(Class::Verb))
            };
            let undoes = if is_done_instead && first.get(Class::Refer) != Some("it") && is_same_deed() {
                context.undo.to_vec()
            } else {
                Vec::new()
            };
            // 那台也关掉 is not about what was just turned off.
            let means_another = first.has(Flag::Too)
                && first.mention.is_empty()
                && !(is_other || first.has_value() || first.flags.has_any(&[Flag::All, Flag::Not]));
            if means_another && !first.is_question() && !context.undo.is_empty() && is_same_deed() {
                return None;
            }
            // 主卧的也拉上 is about the same sort of device.
            let is_repeated = first.has(Flag::Too) && is_same_deed();
            let first = clauses.first_mut()?;
            let mention = &first.mention;
            if first.has(Flag::Too)
                && (mention.flags.has(Flag::One) || is_repeated)
                && mention.is_placed()
                && !mention.is_named()
                && first.get(Class::Prop).is_none()
            {
                first.mention.like.clone_from(&context.things);
                first.mention.flags = first.mention.flags.with(Flags::of(&[Flag::Mass]));
            }
            return Some(Sequel { undoes, ..Sequel::default() });
        }
        let Some((mut last, _)) = self.last_clause(context) else {
            return first.has_deed().then(Sequel::default);
        };
        let repeats = !first.has_deed() && first.mention.is_empty() && !is_other;
        // Only a step can be taken "more": nobody is fed twice for a stray word.
        let may_repeat = last.get(Class::Dir).is_some()
            || matches!(last.get(Class::Verb), Some("next" | "previous"))
            || last.is_question();
        if (repeats && !may_repeat)
            || (first.has(Flag::About) && !first.has(Flag::Too) && !last.is_question())
        {
            return None;
        }
        let undoes = if corrects && (is_other || !first.mention.is_empty()) && !last.is_question() {
            context.undo.to_vec()
        } else {
            Vec::new()
        };
        last.forget(Class::Refer);
        last.excepted.clear();
        last.unmark(Flag::All);
        let flags = last.mention.flags.only(&[Flag::Plural, Flag::Mass]);
        for clause in clauses.iter_mut().filter(|clause| !clause.has(Flag::Order) || !clause.has_deed()) {
            let is_elsewhere = clause.mention.is_placed() && !clause.mention.is_named();
            *clause = corrected(&Clause::pointing(&last, Mention::default()), clause);
            // "And the temperature?" is asked of the same room.
            if clause.is_question()
                && clause.mention.is_empty()
                && clause.get(Class::Prop) != last.get(Class::Prop)
            {
                clause.mention.place = last.mention.place;
            }
            if is_elsewhere && clause.get(Class::Prop).is_none_or(|_| !clause.is_question()) {
                (clause.mention.like, clause.mention.flags) =
                    (context.things.clone(), clause.mention.flags.with(flags));
                clause.mention.namesakes = last.mention.names.first().map_or(&[], |name| name.things);
            }
        }
        Some(Sequel { is_sequel: true, undoes })
    }

    /// What "the other one" can be: a namesake, or else one like it in the same room, or else anywhere.
    pub(super) fn others(
        &self,
        clause: &Clause<'_>,
        focus: &[ThingId],
        context: &Context<'_>,
    ) -> Option<Vec<ThingId>> {
        let model = *focus.first()?;
        let mut others = self.pool(&clause.mention, false);
        others.retain(|id| !focus.contains(id) && self.is_like(*id, model));
        narrow(&mut others, |id| self.thing(id).names.first() == self.thing(model).names.first());
        if let Some((last, words)) = self.last_clause(context).filter(|(last, _)| last.mention.is_named()) {
            let fitting = self.pool(&Mention { place: None, scope: None, ..last.mention.clone() }, false);
            narrow(&mut others, |id| fitting.contains(&id));
            self.prefer_as_said(&mut others, &last.mention, &words);
        }
        narrow(&mut others, |id| self.thing(id).area == self.thing(model).area);
        narrow(&mut others, |id| self.thing(id).head == self.thing(model).head);
        // The other one of 左壁灯 is 右壁灯, and not 主灯.
        let noun = |name: &String| Vec::from_iter(name.chars().rev().take(2).filter(|it| is_han(*it)));
        let nouns = Vec::from_iter(self.thing(model).names.iter().map(noun).filter(|it| it.len() == 2));
        if !clause.mention.flags.has(Flag::Plural) {
            narrow(&mut others, |id| self.thing(id).names.iter().any(|name| nouns.contains(&noun(name))));
        }
        Some(others).filter(|others| !others.is_empty())
    }

    /// Those of the question's candidates that `words` pick out, and whether all of them are meant.
    pub(super) fn choice(&self, words: &[Word], question: &OpenQuestion) -> Option<(Vec<ThingId>, bool)> {
        let candidates = self.things_of(&question.candidates);
        let chosen = |clause: &Clause<'_>| {
            let mut chosen = match clause.get(Class::Pick) {
                Some(position) => vec![
                    *position
                        .parse()
                        .map_or(candidates.last(), |at: usize| candidates.get(at.checked_sub(1)?))?,
                ],
                None if clause.mention.is_empty() && clause.excepted.is_empty() && !clause.has(Flag::All) => {
                    return None;
                }
                None => candidates.clone(),
            };
            let pool = self.pool(&clause.mention, false);
            chosen.retain(|id| pool.binary_search(id).is_ok());
            self.prefer_as_said(&mut chosen, &clause.mention, words);
            for exception in &clause.excepted {
                let excepted = self.pool(exception, false);
                chosen.retain(|id| excepted.binary_search(id).is_err());
            }
            let is_room_of_lights = clause.mention.is_placed()
                && clause.mention.names.is_empty()
                && chosen.iter().all(|id| self.is_a(*id, "light"));
            let means_all =
                clause.has(Flag::All) || clause.mention.flags.has(Flag::Plural) || is_room_of_lights;
            (!chosen.is_empty()).then_some((chosen.len() == 1 || means_all, chosen))
        };
        let asked = self.parses(&words_of(&question.request));
        let verb = asked.first().and_then(|parse| parse.clauses.last()?.get(Class::Verb));
        self.parses(words).iter().find_map(|parse| {
            // 两台都开 says the verb again.
            let repeats = |it: &Clause<'_>| {
                it.get(Class::Verb) == verb && !it.has_value() && !it.is_question() && it.mention.is_empty()
            };
            let only_points = |it: &&Clause<'_>| (!it.has_deed() || repeats(it)) && !it.has(Flag::Not);
            let each: Option<Vec<_>> =
                parse.clauses.iter().map(|it| chosen(Some(it).filter(only_points)?)).collect();
            let is_settled = each.as_ref()?.iter().all(|(is_settled, _)| *is_settled);
            Some((each?.into_iter().flat_map(|(_, ids)| ids).collect(), is_settled))
        })
    }
}
