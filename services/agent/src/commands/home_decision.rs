//! What to do and say about a sentence that is understood. If one clause is unclear, none is carried out.

use serde_json::{Map, Value};
use steward_proto::v1::{Call, OpenQuestion, turn_record::Route};

use super::{
    Decision, Situation, Step,
    changes::MAX_ACTIONS,
    context::Context,
    home::Understood,
    inventory::ThingId,
    orders::Refusal,
    parsing::{Class, Clause, Flag},
    phrasebook::{MAX_NAMED, fill},
    said,
    targets::Targets,
    words::{self, Word},
};

impl Situation<'_> {
    pub(super) fn home_decision(
        &self,
        sentence: &str,
        understood: &Understood<'_>,
        context: &Context<'_>,
    ) -> Decision {
        let (words, replies) = (&understood.words, &self.book().replies);
        let mut decisions = Vec::new();
        decisions.extend((!understood.undoes.is_empty()).then(|| self.undoing(&understood.undoes)));
        for (clause, targets) in &understood.parts {
            let decision = match targets {
                _ if clause.has(Flag::Not) && understood.parts.len() > 1 => continue,
                _ if clause.has(Flag::Not) => said(Route::Builtin, &replies.left_alone),
                _ if clause.is(Class::Verb, "undo") => self.undoing(context.undo),
                Targets::These(ids) if !clause.is_question() => self.order(clause, words, ids),
                _ if let Some(trouble) = self.home_trouble() => {
                    return self.trouble(clause, words, trouble, !understood.is_clear());
                }
                Targets::These(ids) => {
                    let (call, read) = (self.question_call(clause, words, ids), self.entity_ids(ids));
                    Decision { call: Some(call), read, ..said(Route::Home, &self.answer(clause, ids)) }
                }
                Targets::OneOf(ids) => return self.which(sentence, clause, words, ids, context),
                Targets::Unable(ids) => {
                    let reply = self.book().about(&replies.cannot, &self.called(&self.entities(ids)), &[]);
                    return self.trouble(clause, words, &reply, true);
                }
                Targets::None if clause.mention.kind() == Some("weather") && !clause.mention.is_placed() => {
                    let call = Some(Call { name: "weather".into(), arguments_json: "{}".into() });
                    return Decision { call, step: Step::CallTool, ..said(Route::Builtin, "") };
                }
                // "Who…?" names nothing that could be missing.
                Targets::None if clause.mention.kind() == Some("person") => {
                    return Decision {
                        unsure: true,
                        ..said(Route::None, &self.book().replies.not_understood)
                    };
                }
                Targets::None => return self.trouble(clause, words, &self.not_found(clause, words), true),
            };
            if !clause.is_question()
                && !matches!(decision.step, Step::Act(_))
                && decision.route == Route::Home
            {
                let stops_all = !matches!(&decision.step, Step::Ask(_, asked) if !asked.awaiting.is_empty());
                if stops_all {
                    return decision.asking_about(sentence);
                }
            }
            decisions.push(decision);
        }
        let joined = Decision::joined(decisions).unwrap_or_else(|| said(Route::Builtin, &replies.left_alone));
        Decision { is_sequel: understood.is_sequel, ..joined }
    }

    fn entity_ids(&self, ids: &[ThingId]) -> Vec<String> {
        ids.iter().map(|id| self.thing(*id).entity_id.clone()).collect()
    }

    fn order(&self, clause: &Clause<'_>, words: &[Word], ids: &[ThingId]) -> Decision {
        let (book, replies) = (self.book(), &self.book().replies);
        if ids.len() > MAX_ACTIONS {
            return self.trouble(clause, words, &replies.too_many, false);
        }
        let changes = match self.changes_of(clause, ids) {
            Ok(changes) => changes,
            Err((id, refusal)) => {
                let about = |template| book.about(template, &self.called(&[self.entity(id)]), &[]);
                let reply = match refusal {
                    Refusal::Range(low, high) => {
                        fill(&replies.out_of_range, &[("low", &low.to_string()), ("high", &high.to_string())])
                    }
                    _ if self.entity(id).state == "unavailable" => about(&replies.unavailable),
                    Refusal::NoLevel => about(&replies.no_level),
                    Refusal::Unable => about(&replies.cannot),
                    Refusal::HowMany => {
                        let asked = OpenQuestion { wants_number: true, ..OpenQuestion::default() };
                        return Decision {
                            step: Step::Ask(replies.how_many.clone(), asked),
                            ..self.trouble(clause, words, "", false)
                        };
                    }
                };
                return self.trouble(clause, words, &reply, false);
            }
        };
        let call = changes
            .last()
            .map(|(_, change)| self.call(change.tool, clause, words, ids, change.slots.clone()));
        Decision {
            call,
            ..self.acting(changes.iter().map(|(id, change)| change.on(self.entity(*id))).collect())
        }
    }

    /// A reply that does nothing, with the call that was meant as far as that is known.
    fn trouble(&self, clause: &Clause<'_>, words: &[Word], reply: &str, unsure: bool) -> Decision {
        let tool = match clause.get(Class::Verb) {
            _ if clause.is_question() => Some("HassGetState"),
            Some("on" | "ajar" | "open" | "lock") if !clause.has_value() => Some("HassTurnOn"),
            Some("off" | "shut" | "close" | "unlock") if !clause.has_value() => Some("HassTurnOff"),
            _ => None,
        };
        let call = tool.map(|tool| self.call(tool, clause, words, &[], Map::new()));
        Decision { call, unsure, ..said(Route::Home, reply) }
    }

    pub(super) fn which(
        &self,
        sentence: &str,
        clause: &Clause<'_>,
        words: &[Word],
        ids: &[ThingId],
        context: &Context<'_>,
    ) -> Decision {
        let (book, replies, entities) = (self.book(), &self.book().replies, self.entities(ids));
        let question = if ids.len() <= MAX_NAMED {
            fill(&replies.which, &[("choices", &book.alternatives(&self.called(&entities)))])
        } else if entities.iter().any(|entity| entity.area != entities[0].area) {
            replies.which_room.clone()
        } else {
            replies.which_of_many.clone()
        };
        let asked = OpenQuestion {
            candidates: self.entity_ids(ids),
            chosen: self.entity_ids(context.chosen),
            ..OpenQuestion::default()
        };
        Decision { step: Step::Ask(question, asked), ..self.trouble(clause, words, "", false) }
            .asking_about(sentence)
    }

    fn not_found(&self, clause: &Clause<'_>, words: &[Word]) -> String {
        let (book, replies, mention) = (self.book(), &self.book().replies, &clause.mention);
        match mention.kind.as_ref().and_then(|(_, span)| words.get(span.clone())) {
            _ if clause.is_question() && clause.is(Class::Prop, "temperature") => {
                replies.no_temperature.clone()
            }
            Some(name) if !mention.is_placed() && mention.names.is_empty() && clause.excepted.is_empty() => {
                book.about_name(&replies.not_found, &words::written(name))
            }
            _ => replies.not_found_there.clone(),
        }
    }

    /// The clause as a tool call, in Home Assistant's terms.
    pub(super) fn call(
        &self,
        tool: &str,
        clause: &Clause<'_>,
        words: &[Word],
        ids: &[ThingId],
        slots: Map<String, Value>,
    ) -> Call {
        let (mention, mut arguments) = (&clause.mention, Map::new());
        let said = |span: &std::ops::Range<usize>| words.get(span.clone()).unwrap_or_default();
        let as_said = mention
            .names
            .first()
            .map(|name| said(&name.said))
            .or(mention.kind.as_ref().map(|(_, span)| said(span)));
        let is_its_name =
            |id: ThingId| as_said.is_some_and(|said| self.thing(id).names.contains(&words::spelling(said)));
        match (ids, as_said) {
            ([id], Some(name)) if is_its_name(*id) => {
                drop(arguments.insert("name".into(), words::written(name).into()))
            }
            ([id], _) if !mention.names.is_empty() || clause.get(Class::Refer).is_some() => {
                arguments.insert("name".into(), self.entity(*id).name.clone().into());
            }
            (_, Some(name)) if !mention.names.is_empty() => {
                drop(arguments.insert("name".into(), words::written(name).into()))
            }
            _ if ["HassTurnOn", "HassTurnOff", "HassGetState", "HassSetPosition"].contains(&tool) => {
                let kinds = &self.grammar.vocabulary.kinds;
                let members = kinds
                    .iter()
                    .find(|(kind, _)| Some(&kind[..]) == mention.kind())
                    .map(|(_, members)| &members[..]);
                let is_theirs = |member: &&String| {
                    ids.iter().all(|id| member.split('/').next() == Some(self.domain(*id)))
                };
                let member = members.into_iter().flatten().find(is_theirs).map(String::as_str);
                let member = member.or(ids.first().map(|id| self.domain(*id))).unwrap_or_default();
                let parts = ["domain", "device_class"].into_iter().zip(member.split_terminator('/'));
                arguments.extend(parts.map(|(key, value)| (key.into(), value.into())));
            }
            _ => {}
        }
        if let Some(spot) = mention.place.filter(|spot| !spot.name.is_empty()) {
            arguments.insert(if spot.is_floor { "floor" } else { "area" }.into(), spot.name.clone().into());
        }
        arguments.extend(slots);
        Call { name: tool.into(), arguments_json: Value::Object(arguments).to_string() }
    }
}
