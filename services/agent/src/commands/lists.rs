//! Requests that put an item on a list, tick it off or remove it.

use serde_json::json;
use steward_proto::v1::{Call, turn_record::Route};

use super::{
    Decision, Situation,
    attributes::attribute,
    context::Context,
    intent::Intent,
    inventory::ThingId,
    orders::Change,
    parsing::{Class, Clause, Flag},
    reading::Reading,
    said,
    settings::items_of,
    targets::{Hints, Targets},
    template::Slot,
    words::{self, Word, words_of},
};

/// Of an item that no verb leads in to, in English words and in Chinese characters.
const LONGEST_FURTHER_ITEM: [usize; 2] = [4, 10];

/// Likewise. A longer item may be a task.
const LONGEST_GOODS: [usize; 2] = [2, 4];

impl Situation<'_> {
    pub(super) fn list_errand(
        &self,
        sentence: &str,
        reading: &Reading<'_>,
        context: &Context<'_>,
    ) -> Option<Decision> {
        let (item, target) = (reading.words(Slot::Item)?, reading.words(Slot::Target).unwrap_or_default());
        self.grammar.vocabulary.value(Class::Refer, item).is_none().then_some(())?;
        (reading.intent() != Intent::AddItem || !self.tells_of_adding(sentence, item, target))
            .then_some(())?;
        let item = self.without_trimmings(self.as_corrected(item));
        (!target.is_empty()
            || reading.intent() != Intent::AddItem
            || self.may_be_further_item(item, context))
        .then_some(())?;
        (!self.holds("question", item)).then_some(())?;
        (!reading.begins_with(Slot::Item) || !self.hides_remark(sentence, item)).then_some(())?;
        let (intent, kinds) = (reading.intent(), Some(self.grammar.vocabulary.kind("list")));
        let is_on = |id| self.is_listed(item, id);
        let hints = Hints { kinds, chosen: context.chosen, ..Hints::default() };
        let mut pointers = self.pointers(reading);
        // The "to" of "my to do list" leads in to no "do list".
        pointers.retain(|it| !it.has(Flag::Order) || target.iter().any(Word::is_han));
        let resolve = |clause: &Clause<'_>| match self
            .targets(clause, target, &hints, |id| intent != Intent::AddItem && is_on(id))
        {
            Targets::These(ids) if ids.len() == 1 => Targets::These(ids),
            // "Add carrots too."
            _ if target.is_empty() && intent == Intent::AddItem => match context.things[..] {
                [id] if self.is_a(id, "list") => Targets::These(vec![id]),
                _ => Targets::None,
            },
            _ if target.is_empty() => Targets::None,
            _ => self.targets(clause, target, &hints, |_| true),
        };
        let found = pointers
            .iter()
            .filter(|it| it.mention.is_named() || target.is_empty())
            .map(|clause| (clause, resolve(clause)));
        let found =
            found.into_iter().find(|(_, targets)| !matches!(targets, Targets::None | Targets::Unable(_)));
        let shown = words::shown(item);
        let Some((clause, targets)) = found else {
            pointers.iter().find(|it| {
                (target.is_empty() && intent != Intent::AddItem)
                    || matches!(it.mention.kind(), Some("list" | "shopping"))
            })?;
            let name = if intent == Intent::AddItem {
                "HassShoppingListAddItem"
            } else {
                "HassShoppingListCompleteItem"
            };
            let call = Some(Call { name: name.into(), arguments_json: json!({"item": shown}).to_string() });
            let reply = self.home_trouble().unwrap_or(&self.book().replies.no_list);
            return Some(Decision { call, unsure: true, ..said(Route::Home, reply) });
        };
        let id = match targets {
            Targets::These(ids) if ids.len() == 1 => ids[0],
            Targets::These(ids) | Targets::OneOf(ids) => {
                return Some(self.which(sentence, clause, target, &ids, context));
            }
            _ => return None,
        };
        let entity = self.entity(id);
        let goods = self.goods_in(item);
        let is_request = |it: &&[Word]| {
            (!it[0].is_han() && self.opening("again", it).is_some())
                || self.understand(it, &Context::default()).is_some_and(|it| it.is_clear() && it.is_order())
        };
        (!goods[1..].iter().any(is_request)).then_some(())?;
        // On another list, "wash and dry the car" is one.
        let is_noun = |it: &&[Word]| {
            it.len() <= LONGEST_GOODS[usize::from(it[0].is_han())]
                && !self.grammar.vocabulary.holds(&[Flag::Det], it)
        };
        let are_nouns = goods.iter().all(is_noun) && !self.is_glossed(id, "list/tasks");
        let are_several = self.is_a(id, "shopping")
            || are_nouns
            || (goods.len() > 2 && goods.iter().all(|it| it.len() <= 2));
        let items = if are_several && !is_on(id) { goods } else { vec![item] };
        let is_known = intent != Intent::AddItem && attribute(entity, "todo_items").is_array();
        if let Some(missing) = items.iter().find(|item| is_known && !self.is_listed(item, id)) {
            let reply = self.book().about(
                &self.book().replies.not_on_list,
                &self.called(&[entity]),
                &[("value", &words::shown(missing))],
            );
            return Some(Decision { unsure: true, ..said(Route::Home, &self.book().join([reply])) });
        }
        let change = match intent {
            Intent::AddItem => Change::new("HassListAddItem", "add_item"),
            Intent::RemoveItem => Change::new("HassListRemoveItem", "remove_item"),
            _ => {
                Change::new("HassListCompleteItem", "update_item").with("status", "completed", entity).ok()?
            }
        };
        let action =
            |item: &&[Word]| Some(change.clone().with("item", words::shown(item), entity).ok()?.on(entity));
        let actions = items.iter().map(action).collect::<Option<_>>()?;
        let arguments_json = json!({"item": shown, "name": entity.name}).to_string();
        Some(Decision {
            call: Some(Call { name: change.tool.into(), arguments_json }),
            ..self.acting(actions)
        })
    }

    /// "And bin bags" adds them only just after something else was added, and if the words could be nothing else.
    fn may_be_further_item(&self, item: &[Word], context: &Context<'_>) -> bool {
        use Flag::*;
        let is_long = item.len() > LONGEST_FURTHER_ITEM[usize::from(item[0].is_han())];
        !context.undo.is_empty()
            && context.undo.iter().all(|action| action.service == "remove_item")
            && !is_long
            && !self.holds("no_item", item)
            && !self.grammar.vocabulary.holds(&[Not, Please, Felt, Query], item)
            && (item[0].is_han() || !self.grammar.vocabulary.holds(&[Order, Foreign, Link, Prep], &item[..1]))
    }

    /// 清单里加了鸡蛋, 鸡蛋加到清单了 and 鸡蛋已经加到清单.
    fn tells_of_adding(&self, sentence: &str, item: &[Word], target: &[Word]) -> bool {
        let is_done = |words| self.opening("done", words).or(self.ending("done", words)).is_some();
        // The 鸡 of 鸡蛋已经加到 sounds like a 记 that leads in to the item.
        let holds_verb = item[0].is_han() && self.ending("again", item).is_some();
        (is_done(item) || is_done(target) || holds_verb) && !self.holds("imperative", &words_of(sentence))
    }

    /// Without the 一条 before it, and the 都 after it.
    fn without_trimmings<'w>(&self, item: &'w [Word]) -> &'w [Word] {
        let start = self
            .opening("before_item", item)
            .filter(|length| length + usize::from(item[0].is_han()) < item.len())
            .unwrap_or(0);
        let end = self.ending("after_item", item).filter(|length| start + length < item.len()).unwrap_or(0);
        &item[start..item.len() - end]
    }

    /// Where no 把 or verb leads in to it, 别把牛奶 or 我已经把牛奶 could be taken for the item.
    fn hides_remark(&self, sentence: &str, item: &[Word]) -> bool {
        let vocabulary = &self.grammar.vocabulary;
        let is_verb = |word: &[Word]| vocabulary.is(Flag::Order, word) && !vocabulary.is(Flag::Sends, word);
        let is_led_in = |run: &[Word]| run[1..] == *item && is_verb(&run[..1]);
        item.first().is_some_and(Word::is_han)
            && (vocabulary.holds(&[Flag::Not, Flag::Please], item)
                || self.holds("speaker", item)
                || self.holds("asking", item))
            && !words_of(sentence).windows(item.len() + 1).any(is_led_in)
    }

    fn is_listed(&self, item: &[Word], list: ThingId) -> bool {
        items_of(self.entity(list)).iter().any(|it| words::sound(&words_of(it)) == words::sound(item))
    }

    /// "Rice, sorry, pasta" is pasta.
    fn as_corrected<'w>(&self, item: &'w [Word]) -> &'w [Word] {
        // A "no" is a slip only between two pauses: "milk, no, oat milk".
        let follows_lone_fix = |end: usize| {
            let start = item[..end].iter().rposition(|word| word.follows_pause).filter(|start| *start > 0);
            item[end].follows_pause
                && start.is_some_and(|start| self.grammar.vocabulary.is(Flag::Fix, &item[start..end]))
        };
        let after_slip = |end: &usize| {
            follows_lone_fix(*end) || self.ending("slip", &item[..*end]).is_some_and(|length| length < *end)
        };
        let Some(start) = (1..item.len()).rfind(after_slip) else { return item };
        let verb = self.opening("again", &item[start..]).filter(|length| start + length < item.len());
        &item[start + verb.unwrap_or(0)..]
    }

    /// "Eggs, milk and mac and cheese" are three.
    fn goods_in<'w>(&self, mut rest: &'w [Word]) -> Vec<&'w [Word]> {
        let (mut goods, mut at) = (Vec::new(), 1);
        while at < rest.len() {
            let is_joint = |end: &usize| self.grammar.is_reserved("joint", &rest[at..*end]);
            let joint = (at + 1..rest.len().min(at + 3)).find(is_joint);
            let joint = joint.filter(|end| !self.grammar.is_reserved("pair", &rest[at - 1..=*end]));
            match joint.or(rest[at].follows_pause.then_some(at)) {
                Some(end) => {
                    goods.push(&rest[..at]);
                    (rest, at) = (&rest[end..], 1);
                }
                None => at += 1,
            }
        }
        goods.push(rest);
        goods
    }
}
