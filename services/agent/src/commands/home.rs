//! A sentence about the home, from its words to clauses with their entities.

use steward_proto::v1::Action;

use super::{
    Situation,
    context::Context,
    inventory::ThingId,
    numbers,
    orders::{Change, Refusal},
    parsing::{Class, Clause, Flag, Parse, completed},
    targets::{Hints, Targets},
    words::{self, Word},
};

/// What is added to a reading's cost, so that one which works wins over a likelier one that does not.
const UNSETTLED: u32 = 3;
/// 卧室窗户有没有开着的 is about all the bedroom's windows, though one has that name.
const ONE_FOR_ANY: u32 = 15;
const UNABLE: u32 = 100;
const NOT_FOUND: u32 = 200;

/// A sentence, read and resolved.
pub struct Understood<'a> {
    pub words: Vec<Word>,
    /// Taken back first, as for "no, the other one".
    pub undoes: Vec<Action>,
    pub parts: Vec<(Clause<'a>, Targets)>,
    /// It leans on the request before it for what to do.
    pub is_sequel: bool,
    cost: u32,
}

impl Understood<'_> {
    pub fn is_clear(&self) -> bool {
        self.parts.iter().all(|(_, targets)| matches!(targets, Targets::These(_) | Targets::OneOf(_)))
    }

    pub fn is_order(&self) -> bool {
        self.parts
            .iter()
            .all(|(clause, _)| !clause.is_question() && !clause.has(Flag::Not) && !clause.has(Flag::Wish))
    }

    pub fn has_whole_name(&self) -> bool {
        self.parts.iter().flat_map(|(clause, _)| &clause.mention.names).any(|name| name.is_whole)
    }

    pub fn things(&self) -> Vec<ThingId> {
        let settled = |(_, targets): &(_, Targets)| {
            if let Targets::These(ids) = targets { ids.clone() } else { Vec::new() }
        };
        self.parts.iter().flat_map(settled).collect()
    }
}

impl<'a> Situation<'a> {
    /// `None` if it is not about the home, or not wholly understood.
    pub(super) fn understand(&self, words: &[Word], context: &Context<'_>) -> Option<Understood<'a>> {
        self.understand_whole(words, context)
            .or_else(|| self.understand_complaint(words, context))
            .or_else(|| self.understand_without_landmark(words, context))
    }

    pub(super) fn understand_whole(&self, words: &[Word], context: &Context<'_>) -> Option<Understood<'a>> {
        let attempt = |words: Vec<Word>| {
            let mut best: Option<Understood<'a>> = None;
            for parse in self.parses(&words) {
                if best.as_ref().is_some_and(|best| best.cost <= parse.cost) {
                    break;
                }
                let resolved = self.resolve(&parse, &words, context);
                best = [best, resolved].into_iter().flatten().min_by_key(|it| it.cost);
            }
            best.map(|best| Understood { words, ..best })
        };
        let as_said = attempt(self.shared_out(words).unwrap_or_else(|| words.to_vec()));
        if as_said.as_ref().is_some_and(Understood::is_clear) {
            return as_said;
        }
        let undoubled = words::undoubled(words);
        let others: [&dyn Fn() -> Option<Vec<Word>>; 5] = [
            &|| Some(numbers::apart_from_units(words)).filter(|apart| apart != words),
            &|| undoubled.clone(),
            &|| self.rejoined(undoubled.as_deref().unwrap_or(words)),
            &|| self.renamed(words),
            &|| self.respelled(words),
        ];
        others.into_iter().filter_map(|other| attempt(other()?)).find(Understood::is_clear).or(as_said)
    }

    fn resolve(&self, parse: &Parse<'a>, words: &[Word], context: &Context<'_>) -> Option<Understood<'a>> {
        let mut clauses = completed(&parse.clauses)?;
        let sequel = self.sequel(&mut clauses, context)?;
        let mut understood = Understood {
            words: Vec::new(),
            undoes: sequel.undoes,
            parts: Vec::new(),
            is_sequel: sequel.is_sequel,
            cost: parse.cost,
        };
        let refers = clauses.iter().any(|it| it.get(Class::Refer).is_some() || !it.has_target());
        let mut focus = if refers { self.spoken_of(context) } else { context.things.clone() };
        for (index, clause) in clauses.iter().enumerate() {
            (!self.only_sounds_like_order(clause, words, context.sounds_asked)).then_some(())?;
            // "Leave it on for an hour" ends it then.
            (!clause.has(Flag::Not) || !clause.is(Class::Unit, "minutes")).then_some(())?;
            let earlier = clauses[..index].iter().rev().find_map(|other| other.mention.place);
            let later = || {
                clauses
                    .get(index + 1)
                    .filter(|next| next.has(Flag::Borrowed) || clause.has(Flag::Borrowed))?
                    .mention
                    .place
            };
            let beside = focus.first().filter(|_| index > 0).and_then(|id| self.thing(*id).area);
            let hints =
                Hints { near: earlier.or_else(later), beside, chosen: context.chosen, ..Hints::default() };
            let targets = match clause.has(Flag::Not) || clause.is(Class::Verb, "undo") {
                true => Targets::These(Vec::new()),
                false => self.clause_targets(clause, words, hints, &focus, context)?,
            };
            if clause.is(Class::Verb, "undo") {
                self.names_what_is_undone(&clause.mention, context.undo).then_some(())?;
                understood.cost += UNSETTLED * u32::from(context.undo.is_empty());
            }
            let is_whole_name = clause.mention.has_whole_name();
            understood.cost += match &targets {
                Targets::These(ids) => {
                    focus.clone_from(ids);
                    0
                }
                Targets::OneOf(_) => UNSETTLED,
                Targets::Unable(_)
                    if is_whole_name || clause.mention.kind.is_some() || clause.mention.names.is_empty() =>
                {
                    UNABLE
                }
                Targets::Unable(_) => NOT_FOUND + UNABLE,
                Targets::None => NOT_FOUND,
            };
            understood.cost +=
                ONE_FOR_ANY * u32::from(is_whole_name && clause.is_question() && clause.has(Flag::Any));
            understood.parts.push((clause.clone(), targets));
        }
        self.make_coherent(&mut understood.parts, words)?;
        Some(understood)
    }

    /// `None` if the clause does not say enough to be looked up at all.
    fn clause_targets(
        &self,
        clause: &Clause<'a>,
        words: &[Word],
        hints: Hints<'_>,
        focus: &[ThingId],
        context: &Context<'_>,
    ) -> Option<Targets> {
        let is_able = |id| match clause.is_question() {
            true => self.can_tell(clause, id),
            false => self.changes(clause, id).err() != Some(Refusal::Unable),
        };
        let (mention, vocabulary) = (&clause.mention, &self.grammar.vocabulary);
        if !clause.has_deed() && !mention.has_whole_name() {
            return None;
        } else if mention.kind() == Some("scene") && mention.names.is_empty() && !mention.is_placed() {
            // That the home has just one scene does not make it the one that is meant.
            return None;
        } else if clause.is(Class::Refer, "other") && !mention.is_placed() && !clause.has(Flag::All) {
            let others = self.others(clause, focus, context)?;
            let is_one = others.len() == 1 || mention.flags.has(Flag::Plural);
            return Some(
                match self.targets(clause, words, &Hints { among: Some(others), ..hints.clone() }, is_able) {
                    Targets::These(ids) if !is_one && ids.len() > 1 => self.one_of(ids, hints.chosen),
                    targets => targets,
                },
            );
        } else if self.is_cleaning_a_place(clause) {
            let mut anywhere = clause.clone();
            (anywhere.mention.place, anywhere.mention.scope) = (None, None);
            let hints =
                Hints { kinds: Some(vocabulary.kind("vacuum")), near: mention.place.or(hints.near), ..hints };
            return Some(self.targets(&anywhere, words, &hints, |id| self.cleaning(clause, id).is_some()));
        } else if mention.is_named() || !mention.like.is_empty() {
            let other_kind = self.with_kind_at_hand(clause);
            let targets = match self.targets(other_kind.as_ref().unwrap_or(clause), words, &hints, is_able) {
                Targets::Unable(ids) if clause.is_question() && clause.get(Class::Prop).is_some() => {
                    self.sensors_of(&ids, is_able).map_or(Targets::Unable(ids), Targets::These)
                }
                // After "open the hall curtain", "stop the curtain" is about that one.
                Targets::OneOf(ids)
                    if clause.is(Class::Verb, "stop") && matches!(focus, [last] if ids.contains(last)) =>
                {
                    Targets::These(focus.to_vec())
                }
                targets => targets,
            };
            // A name alone is an order only if it is a scene's or a script's.
            return Some(targets).filter(|targets| clause.has_deed() || matches!(targets, Targets::These(_)));
        }

        let implied = clause.get(Class::Implies).map(|kind| vec![kind]);
        let implied = implied.or_else(|| match clause.get(Class::Verb) {
            _ if !clause.is_question() => self.implied_kinds(clause).map(<[_]>::to_vec),
            Some("lock" | "unlock") if self.is_survey(clause) => Some(vec!["door"]),
            _ => None,
        });
        // 回家 and "go home" are for no robot that is not spoken of, though 拖一下厨房 is.
        let is_meant = !clause.has(Flag::Loose) || (mention.is_placed() && clause.is(Class::Verb, "clean"));
        let implied = implied.filter(|_| is_meant);
        let may_refer = !mention.is_placed()
            && clause.excepted.is_empty()
            && !clause.has(Flag::Wish)
            && !focus.is_empty();
        let is_about_heating =
            clause.is(Class::Prop, "temperature") && !focus.iter().any(|id| self.is_a(*id, "climate"));
        if may_refer
            && !is_about_heating
            && (clause.get(Class::Refer).is_some()
                || !clause.has(Flag::All)
                || focus.len() > 1
                // 全部打开 opens a curtain all the way.
                || self.is_a(focus[0], "cover")
                || hints.beside.is_some()
                || mention.flags.has(Flag::Plural))
        {
            let targets =
                self.targets(clause, words, &Hints { among: Some(focus.to_vec()), ..hints.clone() }, is_able);
            let is_open = implied.is_some() || (clause.is_question() && clause.get(Class::Prop).is_some());
            // The 它 of 扫地机在哪儿，让它响一点 is not the TV.
            let is_pointed_at =
                clause.is(Class::Refer, "it") && (hints.beside.is_some() || clause.has(Flag::Sends));
            if matches!(targets, Targets::These(_)) || !is_open || is_pointed_at {
                return Some(targets);
            }
        }
        if clause.is_question() && !(self.is_survey(clause) && implied.is_some()) {
            let is_specific = clause.get(Class::Prop).is_some() || clause.attribute.is_some();
            return is_specific.then(|| self.reading_targets(clause, words, &hints, is_able));
        }
        // With no fan spoken of, 快点 and 快打开 only hurry.
        let hurries = clause.is(Class::Prop, "speed")
            && mention.is_empty()
            && (!clause.has(Flag::Order) || clause.has(Flag::Valued) || clause.get(Class::Verb).is_some())
            && self.holds("pace", words)
            && !self.holds("airflow", words);
        (!hurries).then_some(())?;
        let each = |kind: &&str| {
            self.targets(
                clause,
                words,
                &Hints { kinds: Some(vocabulary.kind(kind)), ..hints.clone() },
                is_able,
            )
        };
        Some(
            implied?
                .iter()
                .map(each)
                .find(|targets| matches!(targets, Targets::These(_) | Targets::OneOf(_)))
                .unwrap_or(Targets::None),
        )
    }

    fn one_of(&self, mut ids: Vec<ThingId>, chosen: &[ThingId]) -> Targets {
        if super::targets::narrow(&mut ids, |id| chosen.contains(&id)) {
            Targets::These(ids)
        } else {
            Targets::OneOf(ids)
        }
    }

    /// In "vacuum the kitchen" the place is where to go, and in "start the vacuum in the hall" it may be either.
    fn is_cleaning_a_place(&self, clause: &Clause<'_>) -> bool {
        let mention = &clause.mention;
        let is_vacuum = mention.kind() == Some("vacuum")
            || mention.names.iter().flat_map(|it| it.things).any(|id| self.is_a(*id, "vacuum"));
        let cleans = clause.is(Class::Verb, "clean")
            || (is_vacuum && matches!(clause.get(Class::Verb), Some("start" | "run")));
        cleans
            && !clause.is_question()
            && !clause.has_value()
            && (mention.place.is_some() || mention.has_scope("here"))
    }

    fn cleaning(&self, clause: &Clause<'_>, id: ThingId) -> Option<Change> {
        let areas =
            clause.mention.place.map_or_else(|| Vec::from_iter(self.own_area()), |spot| spot.areas.clone());
        let is_there = self.thing(id).is_in(&areas);
        let is_where_it_stands = is_there && !clause.is(Class::Verb, "clean") && !clause.mention.is_named();
        let by_area = self.clean_areas(id, &areas).filter(|_| !areas.is_empty() && !is_where_it_stands);
        by_area.or_else(|| self.by_verb(clause, id).ok().filter(|_| is_there))
    }

    /// What `clause` has each of `ids` do.
    pub(super) fn changes_of(
        &self,
        clause: &Clause<'_>,
        ids: &[ThingId],
    ) -> Result<Vec<(ThingId, Change)>, (ThingId, Refusal)> {
        let mut all = Vec::new();
        for &id in ids {
            let cleaning = self.is_cleaning_a_place(clause).then(|| self.cleaning(clause, id)).flatten();
            let changes = cleaning.map_or_else(|| self.changes(clause, id), |change| Ok(vec![change]));
            all.extend(changes.map_err(|refusal| (id, refusal))?.into_iter().map(|change| (id, change)));
        }
        Ok(all)
    }
}
