//! Sentences that have the words of an order, and yet order nothing.

use super::{
    Situation,
    coherence::Part,
    inventory::ThingId,
    parsing::{Class, Clause, Flag},
    questions::is_in_state,
    targets::Targets,
    words::Word,
};

/// The `name=` tags of appliances that have a door.
const WITH_DOOR: [&str; 6] = ["fridge", "freezer", "oven", "dishwasher", "washer", "dryer"];

/// In characters, of a verb with its result and 了吧.
const LONGEST_ASSUMPTION: usize = 5;
const LONGEST_OBJECT: usize = 2;

impl Situation<'_> {
    /// Whether it has the words of an order, and yet asks or tells.
    pub(super) fn only_sounds_like_order(
        &self,
        clause: &Clause<'_>,
        words: &[Word],
        sounds_asked: bool,
    ) -> bool {
        if clause.is_question() || clause.has(Flag::Wish) {
            return false;
        }
        // "Kitchen light on?" and 灯关了？ ask, and "can you turn it on?" does not.
        let is_bare = !clause.has(Flag::Please) && (!clause.has(Flag::Order) || clause.has_only_participle());
        let supposes = || self.ending("supposing", words).is_some() && !self.holds("ability", words);
        let after = clause.mention.end().and_then(|end| words.get(end..)).unwrap_or_default();
        // 台灯能调暗吗 asks what it can do, and 台灯能调暗一点吗 wants it done.
        let asks_ability = self.opening("ability", after).is_some()
            && clause.get(Class::Size).is_none()
            && clause.number.is_none()
            && !self.holds("softener", words);
        // "The TV shut off."
        let is_past = self.opening("past", after).is_some()
            && !after[0].follows_pause
            && self.grammar.vocabulary.is(Flag::Det, &words[..1])
            && !clause.has(Flag::Please);
        let is_for_later = self.waits_for_an_end(words) && !clause.mention.is_errand();
        (sounds_asked && (is_bare || supposes()))
            || asks_ability
            || is_past
            || is_for_later
            || self.is_own_chore(clause, words)
    }

    /// 看完了关电视 may mean once it is over. 看完了，关电视 and 看完了关掉吧 say that it is.
    pub(super) fn waits_for_an_end(&self, words: &[Word]) -> bool {
        let after_verb = words.get(1..).unwrap_or_default();
        let Some(length) = self.opening("finishing", after_verb) else { return false };
        let rest = &after_verb[length..];
        // 洗完澡了，关热水器.
        let is_over = |at: usize| rest[at].follows_pause && self.ending("particle", &rest[..at]).is_some();
        let rest = &rest[(1..rest.len().min(LONGEST_OBJECT + 2)).find(|at| is_over(*at)).unwrap_or(0)..];
        self.opening("consequence", rest).is_some()
            || (rest.first().is_some_and(|it| !it.follows_pause) && self.ending("closer", rest).is_none())
    }

    /// "I need to vacuum the kitchen" sends no robot.
    fn is_own_chore(&self, clause: &Clause<'_>, words: &[Word]) -> bool {
        let Some(start) = self.opening("resolve", words) else { return false };
        let mention = &clause.mention;
        let is_script = mention.names.iter().any(|name| {
            name.said.start == start
                && !words[0].is_han()
                && name.things.iter().all(|id| self.domain(*id) == "script")
        });
        let is_chore =
            matches!(clause.get(Class::Verb), Some("clean" | "feed")) || mention.kind() == Some("mower");
        is_script || (is_chore && mention.names.is_empty() && !clause.has(Flag::Sends))
    }

    /// 把台灯放下 and "shut the freezer" are about the thing, and not its power.
    pub(super) fn is_done_by_hand(&self, (clause, targets): &Part<'_>, words: &[Word]) -> bool {
        let (Targets::These(ids) | Targets::OneOf(ids)) = targets else { return false };
        let verb = clause.get(Class::Verb);
        let is_moved = |id: &ThingId| match verb {
            Some("open" | "close" | "furl" | "hoist") => {
                !["cover", "valve", "lock"].contains(&self.domain(*id))
            }
            _ => {
                clause.get(Class::Dir).is_some()
                    && clause.get(Class::Prop).is_none()
                    && self.is_a(*id, "light")
            }
        };
        let has_door = |id: &ThingId| {
            WITH_DOOR.iter().any(|name| self.is_glossed(*id, name)) && !self.is_child_lock(*id)
        };
        let shuts = matches!(verb, Some("off" | "shut"))
            && self.holds("shutting", words)
            && !self.holds("power", words);
        !clause.is_question()
            && ((self.holds("handling", words) && ids.iter().any(is_moved))
                || (shuts && ids.iter().any(has_door)))
    }

    /// Whether it may be telling what is so: an order in the same words would have something to change.
    pub(super) fn is_report(&self, (clause, targets): &Part<'_>, words: &[Word]) -> bool {
        let is_untrue = |id: &ThingId| {
            clause.get(Class::Verb).is_some_and(|verb| is_in_state(self.entity(*id), verb) == Some(false))
        };
        // 大门锁好了吧 wants to be reassured.
        let supposes = self.ending("assuming", words).is_some()
            && clause.mention.end().is_some_and(|end| end + LONGEST_ASSUMPTION >= words.len())
            && clause.says_verb_last()
            && !clause.is_question()
            && !self.holds("imperative", words);
        (clause.may_be_report() || supposes)
            && !matches!(targets, Targets::These(ids) | Targets::OneOf(ids) if ids.iter().any(is_untrue))
    }
}
