//! Whether a reading of a sentence holds together, within itself and with the state of the home.

use super::{
    Situation,
    inventory::ThingId,
    parsing::{Class, Clause, Flag},
    questions::is_in_state,
    targets::Targets,
    words::{self, Word},
};

type Part<'a> = (Clause<'a>, Targets);

/// The `name=` tags of appliances that have a door.
const WITH_DOOR: [&str; 6] = ["fridge", "freezer", "oven", "dishwasher", "washer", "dryer"];

impl<'a> Situation<'a> {
    /// Takes out of a group what another clause says to leave. `None` for a reading that nobody can have meant.
    pub(super) fn make_coherent(&self, parts: &mut [Part<'a>], words: &[Word]) -> Option<()> {
        // In "it's too bright, dim the lamp", the complaint only says why.
        let orders = |(it, _): &Part<'_>| !it.flags.has_any(&[Flag::Wish, Flag::Not]) && !it.is_question();
        if parts.iter().any(orders)
            && parts
                .iter()
                .all(|(it, _)| !it.has(Flag::And) || (it.mention.is_empty() && !it.has(Flag::Wish)))
        {
            for (clause, targets) in parts.iter_mut().filter(|(it, _)| it.has(Flag::Wish)) {
                (*clause, *targets) = (Clause::default(), Targets::These(Vec::new()));
                clause.mark(Flag::Not);
            }
        }
        for (at, part) in parts.iter().enumerate().skip(1) {
            // It would take back the request before, and not the clause before.
            let undoes = part.0.is(Class::Verb, "undo");
            (!undoes && !parts[..at].iter().any(|earlier| contradict(earlier, part))).then_some(())?;
        }
        parts.windows(2).all(|pair| !self.may_share_accessory(&pair[0], &pair[1])).then_some(())?;
        parts.windows(2).all(|pair| !self.is_owner_alone(&pair[0].0, &pair[1].0, words)).then_some(())?;
        parts.iter().all(|part| !self.is_report(part) && !self.is_done_by_hand(part, words)).then_some(())?;
        let clauses = parts.iter().map(|(clause, _)| clause.clone()).enumerate();
        for (after, negation) in
            Vec::from_iter(clauses.filter(|(_, it)| it.has(Flag::Not) && !it.mention.is_empty()))
        {
            let mut spared = self.pool(&negation.mention, false);
            self.prefer_as_said(&mut spared, &negation.mention, words);
            self.add_twins(&mut spared);
            let is_left = |id: &ThingId| spared.binary_search(id).is_err();
            for (at, (clause, targets)) in parts.iter_mut().enumerate() {
                match targets {
                    _ if !spares_from(&negation, clause) => {}
                    Targets::These(ids) if ids.is_empty() || ids.iter().any(is_left) => ids.retain(is_left),
                    // It takes back all that the clause asks.
                    Targets::These(_) if at < after || clause.has(Flag::All) => clause.mark(Flag::Not),
                    _ => {}
                }
            }
        }
        Some(())
    }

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
    fn is_done_by_hand(&self, (clause, targets): &Part<'_>, words: &[Word]) -> bool {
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
            WITH_DOOR.iter().any(|name| self.lexicon.inventory.glossed(name).contains(id))
                && !self.is_child_lock(*id)
        };
        let shuts = matches!(verb, Some("off" | "shut"))
            && self.holds("shutting", words)
            && !self.holds("power", words);
        !clause.is_question()
            && ((self.holds("handling", words) && ids.iter().any(is_moved))
                || (shuts && ids.iter().any(has_door)))
    }

    /// Whether it takes the 糖糖 of 糖糖和果果的台灯 for all that is hers.
    fn is_owner_alone(&self, first: &Clause<'_>, second: &Clause<'_>, words: &[Word]) -> bool {
        let (mention, inventory) = (&first.mention, &self.lexicon.inventory);
        let is_owner = match &mention.names[..] {
            [] => mention.place.is_some() && mention.like.is_empty(),
            [name] if !name.is_whole => words.get(name.said.clone()).is_some_and(|said| {
                let owning = words::spelling(said) + "的";
                inventory.spot_holding(&words::sound(said)).is_some()
                    || name
                        .things
                        .iter()
                        .any(|id| self.thing(*id).names.iter().any(|it| it.starts_with(&owning)))
            }),
            _ => false,
        };
        let span = second.mention.names.first().zip(second.mention.end());
        let named = span.and_then(|(name, end)| words.get(name.said.start..end)).unwrap_or_default();
        (first.has(Flag::Borrowed) || second.has(Flag::Borrowed))
            && is_owner
            && mention.kind.is_none()
            && self.holds("owning", named)
    }

    /// 落地扇和加湿器的童锁 may be the child locks of both.
    fn may_share_accessory(&self, (first, its): &Part<'_>, (second, theirs): &Part<'_>) -> bool {
        let is_accessory = |id: &ThingId| self.is_child_lock(*id) || self.is_a(*id, "indicator");
        let are_accessories =
            |targets: &Targets| matches!(targets, Targets::These(ids) if ids.iter().any(is_accessory));
        (first.has(Flag::Borrowed) || second.has(Flag::Borrowed))
            && !second.mention.has_whole_name()
            && are_accessories(theirs)
            && !are_accessories(its)
    }

    /// Whether it may be telling what is so: an order in the same words would have something to change.
    fn is_report(&self, (clause, targets): &Part<'_>) -> bool {
        let is_untrue = |id: &ThingId| {
            clause.get(Class::Verb).is_some_and(|verb| is_in_state(self.entity(*id), verb) == Some(false))
        };
        clause.may_be_report()
            && !matches!(targets, Targets::These(ids) | Targets::OneOf(ids) if ids.iter().any(is_untrue))
    }
}

/// For the same device: two levels or colours, a level with "off", or two verbs with no word between their clauses.
fn contradict((one, its): &Part<'_>, (other, theirs): &Part<'_>) -> bool {
    let agree = |class| one.get(class).zip(other.get(class)).is_none_or(|(a, b)| a == b);
    let are_levels = one.number.and(other.number).is_some()
        && one.get(Class::Prop) == other.get(Class::Prop)
        && agree(Class::Unit);
    let is_torn = other.has(Flag::RunOn) && !other.has_value() && !agree(Class::Verb);
    let switches_off =
        |it: &Clause<'_>| matches!(it.get(Class::Verb), Some("off" | "shut")) && !it.has_value();
    let is_moot = (switches_off(one) && other.has_value()) || (switches_off(other) && one.has_value());
    (are_levels || is_torn || is_moot || !agree(Class::Colour))
        && matches!((its, theirs), (Targets::These(a), Targets::These(b)) if a == b && !a.is_empty())
}

/// "Leave the lamp on" spares it whatever is done, and "don't dim the lamp" only from being dimmed.
fn spares_from(negation: &Clause<'_>, clause: &Clause<'_>) -> bool {
    let is_same = [Class::Verb, Class::Dir].into_iter().all(|class| negation.get(class) == clause.get(class));
    !clause.is_question() && (!negation.has(Flag::Order) || is_same)
}
