//! Whether a reading of a sentence holds together, within itself and with the state of the home.

use super::{
    Situation,
    inventory::ThingId,
    parsing::{Class, Clause, Flag},
    targets::Targets,
    words::{self, Word, words_of},
};

pub(super) type Part<'a> = (Clause<'a>, Targets);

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
        (!self.swaps_its_target(words)).then_some(())?;
        parts.windows(2).all(|pair| !self.may_share_accessory(&pair[0], &pair[1])).then_some(())?;
        parts.windows(2).all(|pair| !self.is_owner_alone(&pair[0].0, &pair[1].0, words)).then_some(())?;
        parts
            .iter()
            .all(|part| !self.is_report(part, words) && !self.is_done_by_hand(part, words))
            .then_some(())?;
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

    /// "The kettle, not the kettle, the radio" is no list.
    fn swaps_its_target(&self, words: &[Word]) -> bool {
        let is = |flag, at: usize| self.grammar.vocabulary.is(flag, &words[at..=at]);
        let mut denials = (1..words.len()).filter(|at| is(Flag::Except, *at));
        denials.any(|at| {
            (at + 2..words.len().min(2 * at + 2)).any(|next| {
                let denied = &words[at + 1..next];
                (words[next].follows_pause || is(Flag::Det, next))
                    && words::spelling(denied) == words::spelling(&words[at - denied.len()..at])
            })
        })
    }

    /// Whether it takes the 糖糖 of 糖糖和果果的台灯 for all that is hers.
    fn is_owner_alone(&self, first: &Clause<'_>, second: &Clause<'_>, words: &[Word]) -> bool {
        let (mention, inventory) = (&first.mention, &self.lexicon.inventory);
        let is_owner = match &mention.names[..] {
            [] => mention.place.is_some() && mention.like.is_empty(),
            [name] if !name.is_whole => words.get(name.said.clone()).is_some_and(|said| {
                let owns = |name: &String| {
                    let rest = name.strip_prefix(&words::spelling(said)).map(words_of).unwrap_or_default();
                    self.opening("owning", &rest).is_some()
                };
                inventory.spot_holding(&words::sound(said)).is_some()
                    || name.things.iter().any(|id| self.thing(*id).names.iter().any(owns))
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
}

/// For the same device: two levels or colours, a level with "off", or two verbs with no "and" between them.
fn contradict((one, its): &Part<'_>, (other, theirs): &Part<'_>) -> bool {
    let agree = |class| one.get(class).zip(other.get(class)).is_none_or(|(a, b)| a == b);
    let are_levels = one.number.and(other.number).is_some()
        && one.get(Class::Prop) == other.get(Class::Prop)
        && agree(Class::Unit);
    let is_torn = !other.has(Flag::And)
        && !other.has_value()
        && !agree(Class::Verb)
        && (other.has(Flag::RunOn) || !(one.has(Flag::Not) || one.is_question() || other.is_question()));
    let switches_off =
        |it: &Clause<'_>| matches!(it.get(Class::Verb), Some("off" | "shut")) && !it.has_value();
    let is_moot = (switches_off(one) && other.has_value()) || (switches_off(other) && one.has_value());
    // "The string lights on and the lamp off" are two.
    let is_named_twice = other.mention.is_named()
        && matches!(one.get(Class::Verb), Some("on" | "ajar"))
        && !one.is_question()
        && !one.has(Flag::Not)
        && switches_off(other);
    (are_levels || is_torn || is_moot || is_named_twice || !agree(Class::Colour))
        && matches!((its, theirs), (Targets::These(a), Targets::These(b)) if a == b && !a.is_empty())
}

/// "Leave the lamp on" spares it whatever is done, and "don't dim the lamp" only from being dimmed.
fn spares_from(negation: &Clause<'_>, clause: &Clause<'_>) -> bool {
    let is_same = [Class::Verb, Class::Dir].into_iter().all(|class| negation.get(class) == clause.get(class));
    !clause.is_question() && (!negation.has(Flag::Order) || is_same)
}
