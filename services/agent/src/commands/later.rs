//! "In ten minutes" and "for five minutes": a timer that carries a command.

use serde_json::Value;
use steward_proto::v1::{Action, Call, turn_record::Route};

use super::{
    Decision, Situation, Step,
    changes::data_of,
    context::Context,
    home::Understood,
    intent::Intent,
    parsing::{Class, Clause, Flag, MAX_CLAUSES},
    phrasebook::fill,
    reading::{MAX_WORDS, Reading},
    said,
    targets::Targets,
    template::Slot,
    undo::opposite,
    words::{self, Word, words_of},
};

impl Situation<'_> {
    pub(super) fn delayed(
        &self,
        sentence: &str,
        said_words: &[Word],
        reading: &Reading<'_>,
        context: &Context<'_>,
    ) -> Option<Decision> {
        // Such a command runs now, and is taken back later.
        let lasts = reading.intent() == Intent::During;
        let command = [reading.words(Slot::Command)?, reading.words(Slot::Rest).unwrap_or_default()].concat();
        // In "…, dinner's in ten minutes" and 打开电饭煲再定个计时器, the time is not the order's.
        let last = command.last_chunk::<1>()?;
        let vocabulary = &self.grammar.vocabulary;
        let is_courtesy = |length: &usize| vocabulary.is(Flag::Please, &command[command.len() - length..]);
        let end = command.len() - (1..command.len().min(4)).rfind(is_courtesy).unwrap_or(0);
        (!last[0].is_possessive() && !self.ends_in_joint(&command[..end])).then_some(())?;
        // In 电视再二十分钟就关掉, the verb after the time is for later.
        (!lasts || !self.holds("ending_it", reading.words(Slot::Rest).unwrap_or_default())).then_some(())?;
        // "Every ten minutes" repeats, and the 十分 of 十分亮 is "very".
        let repeats = !last[0].is_han() && vocabulary.is(Flag::All, last);
        (!repeats && !vocabulary.is(Flag::Excess, reading.words(Slot::Duration)?)).then_some(())?;
        // A delay in the middle of a command comes before its verb: 开个十分钟就好 has none.
        let rest = reading.words(Slot::Rest).filter(|_| !lasts);
        rest.is_none_or(|rest| vocabulary.holds(&[Flag::Order], rest)).then_some(())?;
        // And the 开开 of 电褥子开开，一小时后关掉 is for now.
        let is_whole = |words| self.understand(words, context).is_some_and(|it| it.is_clear());
        (rest.is_none() || !is_whole(reading.words(Slot::Command)?)).then_some(())?;
        let understood = self.understand(&command, context).filter(Understood::is_order)?;
        let own_verbs = understood.parts.iter().filter(|(clause, _)| !clause.has(Flag::Borrowed)).count();
        // In "turn it on, and off in an hour", only the last is for later.
        if own_verbs > 1 && reading.begins_with(Slot::Command) {
            return None;
        }
        // Nor is what is wanted "now".
        (lasts || understood.parts.len() == 1 || !self.holds("present", &command)).then_some(())?;
        // In 关掉台灯，电视十分钟后关, the 关 does not end what the first one began.
        let duration_end = reading.words(Slot::Duration)?.last();
        let tail = said_words.rsplit(|word| Some(word) == duration_end).next()?;
        let ends =
            |(clause, _): &(Clause<'_>, _)| matches!(clause.get(Class::Verb), Some("off" | "shut" | "close"));
        (!lasts || !self.holds("ending_it", tail) || !understood.parts.iter().any(ends)).then_some(())?;
        let now = self.home_decision(sentence, &understood, context);
        let is_unknown_home = self.home.entities.is_empty() && !lasts;
        let is_elsewhere = understood.parts.iter().any(|(_, targets)| !matches!(targets, Targets::These(_)));
        let actions = now.actions();
        // What would be refused now is not promised for later.
        if (is_elsewhere || actions.is_empty()) && !is_unknown_home {
            return Some(now);
        }
        let stands_alone = context.chosen.is_empty()
            && !understood.is_sequel
            && understood
                .parts
                .iter()
                .all(|(clause, _)| clause.get(Class::Refer).is_none() && clause.has_target());
        let text = match lasts {
            true => self.command_for(
                &actions.iter().map(|action| self.ending_of(action)).collect::<Option<Vec<_>>>()?,
            )?,
            false if stands_alone => words::written(&command),
            false => self.command_for(&actions)?,
        };
        let mut arguments = self.tool_arguments(reading)?;
        arguments.insert("conversation_command".into(), text.into());
        let call = Some(Call {
            name: "HassStartTimer".into(),
            arguments_json: Value::Object(arguments).to_string(),
        });
        let timer = Decision { call, step: Step::CallTool, ..said(Route::Builtin, "") };
        if lasts { Decision::joined(vec![now, timer]) } else { Some(timer) }
    }

    /// What is on for five minutes is off afterwards, even if it was on before.
    fn ending_of(&self, action: &Action) -> Option<Action> {
        let has_data = data_of(action).as_object().is_some_and(|data| !data.is_empty());
        let is_run = action.entity_id.starts_with("scene.") || action.entity_id.starts_with("script.");
        match opposite(&action.service).filter(|_| !has_data && !is_run) {
            Some((service, _)) => Some(Action { service: service.into(), ..action.clone() }),
            None => self.inverse(action),
        }
    }

    /// A sentence that is understood as just these actions, with their devices' names if those will do.
    fn command_for(&self, actions: &[Action]) -> Option<String> {
        let commands = &self.book().commands;
        let sentence = |action: &Action| {
            let (entity, data) = (self.home.entities.get(&action.entity_id)?, data_of(action));
            let (key, value) = data
                .as_object()?
                .iter()
                .next()
                .map_or((&action.service, &Value::Null), |(key, value)| (key, value));
            let value = match value.as_f64() {
                Some(level) if key == "volume_level" => (level * 100.0).round().to_string(),
                _ => value.as_str().map_or_else(|| value.to_string(), str::to_owned),
            };
            let template = commands.get(&format!("{key} {value}")).or_else(|| commands.get(key))?;
            let name = self.called(&[entity]).pop()?.name;
            let placed = format!("{} {name}", self.area_name(entity).unwrap_or_default());
            let is_same =
                |other: &Action| (&other.entity_id, &other.service) == (&action.entity_id, &action.service);
            [name, placed, entity.entity_id.clone()].into_iter().map(|name| fill(template, &[("name", &name), ("value", &value)])).find(|text| {
                let understood = self.understand(&words_of(text), &Context::default());
                understood.is_some_and(|it| matches!(&self.home_decision(text, &it, &Context::default()).actions()[..], [only] if is_same(only)))
            })
        };
        let sentences: Vec<String> = actions.iter().map(sentence).collect::<Option<_>>()?;
        Some(sentences.join(&commands.get("and")?[..]))
            .filter(|text| (1..=MAX_CLAUSES).contains(&actions.len()) && words_of(text).len() <= MAX_WORDS)
    }
}
