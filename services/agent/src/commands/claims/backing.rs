//! Whether the deeds back a claim.

use std::collections::HashMap;

use steward_proto::domain_of;

use super::{
    Evidence,
    mention::{Mention, has_word},
    overlap,
    patterns::{Form, Mood},
    record::{Record, Standing},
    request::Request,
    statement::Statement,
    states,
    vocabulary::Vocabulary,
};
use crate::commands::Situation;

pub struct Judge<'a> {
    pub vocabulary: &'a Vocabulary,
    pub situation: &'a Situation<'a>,
    pub evidence: &'a Evidence<'a>,
    pub request: &'a Request<'a>,
    records: Vec<Record<'a>>,
    /// For each target, the last of `records` that reached it.
    latest: HashMap<&'a str, usize>,
}

/// A mention, and whether the sentence itself holds it rather than the request.
type Subject<'a> = (&'a Mention<'a>, bool);

impl<'a> Judge<'a> {
    pub fn new(
        vocabulary: &'a Vocabulary,
        situation: &'a Situation<'a>,
        evidence: &'a Evidence<'a>,
        request: &'a Request<'a>,
    ) -> Self {
        let records = vocabulary.records(evidence.deeds, situation.home, false);
        let reached = records.iter().zip(0..).filter(|(record, _)| record.standing != Standing::Failed);
        let latest = reached.map(|(record, index)| (record.target, index)).collect();
        Self { vocabulary, situation, evidence, request, records, latest }
    }

    pub fn latest(&self, target: &str) -> Option<&Record<'a>> {
        self.latest.get(target).map(|index| &self.records[*index])
    }

    pub fn accepts(&self, claim: &Statement<'_>) -> bool {
        let mood = self.request.mood;
        let may_be_past = mood > Mood::Remark || (mood == Mood::Remark && claim.looks_back);
        let past = [self.evidence.earlier, self.evidence.deeds].into_iter().filter(|_| mood != Mood::Change);
        let past: Vec<_> =
            past.flat_map(|deeds| self.vocabulary.records(deeds, self.situation.home, true)).collect();
        if claim.form == Form::Done {
            return self.is_all_done(&self.records)
                || (may_be_past && self.records.is_empty() && self.was_done(&past));
        }
        if claim.is_conversational() {
            return !self
                .records
                .iter()
                .any(|record| record.standing == Standing::Failed && record.does(&claim.acts));
        }
        let is_state = claim.form == Form::Is || (claim.form == Form::Became && mood > Mood::Remark);
        let holds = |subject: Option<Subject<'_>>| {
            let mention = subject.map(|(mention, _)| mention);
            let is_errand = mention.is_some_and(|mention| mention.is_errand);
            let recalled = || self.backs(&past, claim, subject, false);
            self.backs(&self.records, claim, subject, is_state)
                || match claim.form {
                    _ if is_state => self
                        .is_so(claim, mention)
                        .unwrap_or_else(|| recalled() || self.looked_up(claim, mention)),
                    Form::Did | Form::Became => {
                        may_be_past && (recalled() || (is_errand && self.looked_up(claim, mention)))
                    }
                    _ => may_be_past && is_errand && (recalled() || self.looked_up(claim, mention)),
                }
        };
        let subjects = self.subjects(claim);
        if subjects.is_empty() {
            holds(None)
        } else {
            subjects.into_iter().all(|subject| holds(Some(subject)))
        }
    }

    /// "It" and "the light" are what the request is about.
    fn subjects<'s>(&'s self, claim: &'s Statement<'s>) -> Vec<Subject<'s>> {
        let is_same_act = |ask: &Statement<'_>| overlap(&ask.acts, &claim.acts);
        let any_same_act = self.request.asks.iter().any(is_same_act);
        let asks =
            self.request.asks.iter().filter(|ask| !claim.is_partial && (!any_same_act || is_same_act(ask)));
        let asked: Vec<&Mention<'_>> = asks.flat_map(|ask| &ask.mentions).collect();
        let is_alike = |said: &Mention<'_>, asked: &Mention<'_>| {
            let entities =
                asked.ids.into_iter().flatten().filter_map(|id| self.situation.home.entities.get(id));
            overlap(said.kinds, asked.kinds)
                || (!said.means_all && entities.into_iter().any(|entity| said.names(entity, self.vocabulary)))
        };
        let mut subjects = Vec::new();
        for said in &claim.mentions {
            let before = subjects.len();
            let meant =
                asked.iter().filter(|asked| said.is_vague() && !asked.is_vague() && is_alike(said, asked));
            subjects.extend(meant.map(|asked| (*asked, false)));
            subjects.extend((subjects.len() == before).then_some((said, true)));
        }
        if claim.mentions.is_empty() {
            subjects.extend(asked.into_iter().map(|asked| (asked, false)));
        }
        subjects
    }

    fn is_all_done(&self, records: &[Record<'_>]) -> bool {
        // A change that was asked for later is done by a timer.
        let is_put_off = records.iter().any(|record| record.kinds.contains(&"timer"));
        let is_met = |ask: &Statement<'_>| {
            let is_later = is_put_off && !(ask.durations.is_empty() && ask.figures.is_empty());
            is_later || ask.is_conversational() || self.was_met(records, ask)
        };
        !records.is_empty()
            && records.iter().all(|record| matches!(record.standing, Standing::Done | Standing::MadeUp))
            && self.request.asks.iter().all(is_met)
    }

    fn was_done(&self, past: &[Record<'_>]) -> bool {
        past.iter().any(|record| record.standing == Standing::Done)
            && self.request.asks.iter().all(|ask| self.was_met(past, ask))
    }

    fn was_met(&self, records: &[Record<'_>], ask: &Statement<'_>) -> bool {
        match &ask.mentions[..] {
            [] => self.backs(records, ask, None, false),
            mentions => {
                mentions.iter().all(|mention| self.backs(records, ask, Some((mention, false)), false))
            }
        }
    }

    /// With `must_last`, a deed that a later one undid does not count.
    fn backs(
        &self,
        records: &[Record<'_>],
        claim: &Statement<'_>,
        subject: Option<Subject<'_>>,
        must_last: bool,
    ) -> bool {
        let only_sends =
            claim.acts.contains(&"send") && !subject.is_some_and(|(mention, _)| mention.is_errand);
        let is_about = self.is_about(claim, subject);
        let fitting = records.iter().filter(|record| {
            (record.does(&claim.acts) || (only_sends && record.entity.is_some())) && is_about(record)
        });
        let (mut worked, mut failed) = (0.0, false);
        for record in fitting {
            let is_undone = must_last
                && self.latest(record.target).is_some_and(|last| {
                    !last.does(&claim.acts) && self.vocabulary.are_opposed(&last.acts, &claim.acts)
                });
            match record.standing {
                Standing::MadeUp => {}
                Standing::Failed => failed = true,
                Standing::Sent if !only_sends => failed = true,
                _ if is_undone || !self.agrees(record, claim) => {}
                _ => {
                    worked +=
                        if record.entity.is_some() && !record.acts.is_empty() { 1.0 } else { f64::INFINITY }
                }
            }
        }
        let mention = subject.map(|(mention, _)| mention);
        if let Some(count) = mention.and_then(|mention| mention.count) {
            return worked > 0.0 && worked >= count;
        }
        let is_partial = claim.is_partial || self.request.asks.iter().any(|ask| ask.is_partial);
        let leaves_some = || {
            mention.is_some_and(|mention| mention.means_all && !mention.kinds.is_empty())
                && !is_partial
                && self.request.mood == Mood::Change
                && worked.is_finite()
                && !only_sends
                && self.is_so(claim, mention) == Some(false)
        };
        worked > 0.0 && (claim.is_partial || !failed) && !leaves_some()
    }

    fn is_about<'s>(
        &'s self,
        claim: &'s Statement<'_>,
        subject: Option<Subject<'s>>,
    ) -> impl Fn(&Record<'_>) -> bool + 's {
        let site = subject.and_then(|(mention, _)| mention.site(self.situation.home, self.vocabulary));
        // The model may know what the user's one odd word means.
        let is_sole = self.request.asks.iter().map(|ask| ask.mentions.len()).sum::<usize>() == 1;
        move |record| {
            let Some((mention, is_said)) = subject else { return true };
            let any_words = !is_said && is_sole;
            let Some(entity) = record.entity else { return self.is_for(record, claim, mention) };
            let is_described = any_words || mention.describes(entity);
            if mention.is_unlisted() {
                return is_described || record.acts.is_empty() || self.is_nondescript(record);
            }
            let is_there = site.as_ref().is_none_or(|site| site.holds(entity) || site.is_in_name_of(entity));
            (mention.names(entity, self.vocabulary) && is_there && is_described)
                || (record.acts.is_empty()
                    && !mention.is_errand
                    && self.is_so(claim, Some(mention)) != Some(false))
        }
    }

    /// Whether a tool, or an action on an entity that is gone, could have had to do with `mention`.
    fn is_for(&self, record: &Record<'_>, claim: &Statement<'_>, mention: &Mention<'_>) -> bool {
        let is_in_name = |word: &String| has_word(record.target, word);
        if mention.is_errand {
            overlap(&record.kinds, mention.kinds)
                || (record.kinds.is_empty() && self.may_run(record, mention))
        } else if mention.is_unlisted() {
            record.kinds.is_empty() || record.is_errand || mention.words.iter().any(is_in_name)
        } else if record.is_errand {
            false
        } else if mention.is_particular() {
            is_in_name(&mention.noun) && mention.kinds.is_empty()
                || self.is_so(claim, Some(mention)) != Some(false)
        } else {
            record.kinds.is_empty() || mention.kinds.is_empty() || overlap(&record.kinds, mention.kinds)
        }
    }

    /// A tool that does not say what it is for may send or book, but Steward's own tools keep timers and facts.
    fn may_run(&self, record: &Record<'_>, mention: &Mention<'_>) -> bool {
        !record.target.contains("pin")
            && !self.vocabulary.meanings.groups.values().any(|own| overlap(own, mention.kinds))
    }

    /// Nothing tells what the entity is, or it is a list that anything may be put on.
    fn is_nondescript(&self, record: &Record<'_>) -> bool {
        let Some(entity) = record.entity else { return false };
        let names =
            entity.aliases.iter().chain([&entity.name]).flat_map(|name| self.vocabulary.identifier(name));
        let mut kinds: Vec<&String> = names.flat_map(|token| &token.entry.kinds).collect();
        let of_domain = self.vocabulary.meanings.kinds.iter();
        kinds.extend(
            of_domain
                .filter(|(_, kind)| overlap(&kind.domains, &[domain_of(record.target)]))
                .map(|(name, _)| name),
        );
        kinds.iter().all(|kind| self.vocabulary.errand(kind).is_some())
    }

    /// No number or colour of the claim contradicts the deed. Of a timer, only the request tells the length.
    fn agrees(&self, record: &Record<'_>, claim: &Statement<'_>) -> bool {
        match record.entity {
            _ if record.kinds.contains(&"timer") => {
                self.request.mood != Mood::Change || self.is_time_asked(claim)
            }
            Some(entity)
                if !record.acts.is_empty() && (claim.colour.is_some() || !claim.amounts.is_empty()) =>
            {
                let data = record.data();
                (states::has_amount(&data, &claim.amounts).or_else(|| states::is_at(entity, &claim.amounts))
                    != Some(false))
                    && claim.colour.is_none_or(|colour| states::has_colour(&data, entity, colour))
            }
            _ => true,
        }
    }

    fn is_time_asked(&self, claim: &Statement<'_>) -> bool {
        let asks = || self.request.asks.iter();
        let durations: Vec<f64> = asks().flat_map(|ask| &ask.durations).copied().collect();
        let hours: Vec<f64> = asks().flat_map(|ask| &ask.figures).map(|hour| hour % 12.0).collect();
        let is_length_asked = durations.is_empty()
            || asks().any(|ask| overlap(&ask.acts, &["add", "up", "down", "remove"]))
            || claim.durations.iter().all(|duration| durations.contains(duration))
            || claim.durations.iter().sum::<f64>() == durations.iter().sum::<f64>();
        let is_hour_asked = hours.is_empty()
            || !durations.is_empty()
            || claim.figures.is_empty()
            || claim.figures.iter().any(|hour| hours.contains(&(hour % 12.0)));
        is_length_asked && is_hour_asked
    }
}
