//! Filling in what a clause leaves to its neighbours, and taking corrections.

use super::{Class, Clause, Flag, Mention};

/// The clauses, each able to stand alone. `None` if one is no request.
pub fn completed<'a>(said: &[Clause<'a>]) -> Option<Vec<Clause<'a>>> {
    (1..said.len()).all(|at| may_run_on(&said[at - 1], &said[at..])).then_some(())?;
    let mut clauses = Vec::<Clause<'a>>::new();
    for clause in said {
        if clause.only_excepts() && !clauses.is_empty() {
            except_from_last(&mut clauses, clause)?;
            continue;
        }
        // "Close the garage and lock the door, actually just the door."
        let is_recalled =
            clauses.len() > 1 && clause.has(Flag::Fix) && !clause.has_deed() && clause.mention.is_named();
        if let Some(at) =
            clauses.iter().position(|it| is_recalled && it.has_deed() && names_the_same(it, clause))
        {
            clauses = vec![clauses.swap_remove(at)];
            continue;
        }
        match clauses.last_mut() {
            _ if clause.has(Flag::Contrast) && !clause.has_deed() && !clause.has(Flag::Not) => return None,
            Some(last) if clause.has(Flag::Fix) => *last = corrected(last, clause),
            // "I don't need the lamp, turn it off", and 割草机别割了，回去充电.
            Some(last) if gives_up(last, clause) => {
                *last = Clause::pointing(clause, last.mention.clone());
                last.forget(Class::Refer);
            }
            // In "don't turn on the lamp and turn on the fan", the negation may hold for both.
            Some(last) if repeats_negated_verb(last, clause) => return None,
            // "The hall and all" is no order for all.
            Some(_)
                if clause.has(Flag::And)
                    && !clause.has_deed()
                    && !clause.has_target()
                    && clause.has(Flag::All) =>
            {
                return None;
            }
            // "Turn on the lamp. No, don't."
            Some(last) if clause.has(Flag::Not) && !clause.has_target() => {
                // 别太亮 limits the order, and takes nothing back.
                (!clause.has_value() && !clause.has(Flag::Wholly)).then_some(())?;
                last.mark(Flag::Not)
            }
            // 台灯和落地灯以外的灯 leaves out both.
            _ if clause.excepted.first().is_some_and(|it| it.flags.has(Flag::Besides)) => {
                let mut clause = clause.clone();
                while let Some(listed) = clauses.pop_if(|it| !it.has_deed() && !it.has(Flag::Not)) {
                    clause.flags = clause.flags.with(listed.flags.only(&[Flag::Please]));
                    clause.mention.place = clause.mention.place.or(listed.mention.surroundings());
                    clause.excepted.push(listed.mention);
                }
                // Or else the first of the list has the verb.
                let is_cut = clause.has(Flag::And) && !clause.has_deed() && clause.excepted.len() == 1;
                (!is_cut).then(|| clauses.push(clause))?
            }
            _ => clauses.push(clause.clone()),
        }
    }
    // "The lamp and the fan off" shares a verb forwards or backwards.
    for index in 1..clauses.len() {
        let (earlier, later) = clauses.split_at_mut(index);
        let (last, clause) = (&earlier[index - 1], &mut later[0]);
        if clause.extends_negated_list(last) {
            clause.mark(Flag::Not);
        }
        // The 把 of 把厨房和卧室的灯都关了 holds for both.
        let goes_on = clause.has(Flag::Too) && last.has(Flag::Order) && !last.has(Flag::Done);
        if goes_on || (!last.has_deed() && last.has(Flag::Please)) {
            clause.mark(Flag::Please);
        }
        if last.has_deed() && clause.has_target() && !clause.has(Flag::Order) && !clause.has(Flag::Wish) {
            match last.get(Class::Verb) {
                // The 继续 of 音箱暂停，电视继续 is no further pause.
                Some(_)
                    if clause.is(Class::Refer, "again")
                        && clause.mention.is_named()
                        && !clause.has_deed()
                        && !clause.has(Flag::And) =>
                {
                    return None;
                }
                _ if clause.has_deed() || !clause.mention.is_errand() || last.mention.is_errand() => {
                    clause.borrow_deed(last)
                }
                _ if last.is_question() || last.has(Flag::Not) => return None,
                // "Turn off the lamp and party mode" may start the party or end it.
                Some("off" | "shut" | "stop") => return None,
                // "Dim the lamp to 5 and water the plants."
                _ => {}
            }
        }
        // "All the blinds and shades."
        let is_bare_plural = clause.mention.flags.has(Flag::Plural) && !clause.mention.flags.has(Flag::Det);
        if last.has(Flag::Every)
            && clause.has(Flag::Borrowed)
            && is_bare_plural
            && clause.mention.names.is_empty()
        {
            clause.mark(Flag::All);
        }
        if clause.has_deed()
            && !clause.mention.is_named()
            && clause.mention.is_placed()
            && (clause.has(Flag::Borrowed)
                || (clause.mention.flags.has(Flag::One) && clause.get(Class::Prop).is_none()))
        {
            clause.mention.borrow_kind(&last.mention);
        }
    }
    for index in (1..clauses.len()).rev() {
        let (earlier, later) = clauses.split_at_mut(index);
        let (clause, next) = (&mut earlier[index - 1], &later[0]);
        // A scene or a script is an order in itself.
        let stands_alone = clause.mention.is_errand() && (!next.lends_verb_back() || next.has_value());
        if !clause.has_deed() && clause.has_target() && !stands_alone {
            // 饭做好了 is over, and waits for no verb.
            (next.lends_verb_back() && !clause.has(Flag::Done)).then_some(())?;
            // The 朵朵 of 朵朵，去把电视关了 is called, and is not her room.
            let is_listed = next.has(Flag::And) || next.mention.is_placed() || !next.mention.is_named();
            (is_listed || clause.mention.is_named()).then_some(())?;
            clause.borrow_deed(next);
        }
        // "The kitchen and the bedroom lights."
        if !clause.mention.is_named()
            && clause.mention.is_placed()
            && next.mention.is_placed()
            && (clause.has(Flag::Borrowed) || next.has(Flag::Borrowed))
        {
            clause.mention.borrow_kind(&next.mention);
        }
    }
    for clause in &mut clauses {
        // 厨房灯留着，调暗一点 and 客厅大灯不用开了 are not about the other lights.
        let is_set_aside = clause.excepted.iter().any(|it| it.flags.has(Flag::Besides));
        let names_no_rest = clause.mention.is_empty() || (is_set_aside && !clause.mention.is_named());
        if !clause.excepted.is_empty() && names_no_rest && !clause.has(Flag::All) {
            return None;
        }
        // 除了卧室的灯都关掉 names its kind only in the exception.
        if let Some(first) = clause.excepted.first().filter(|_| !clause.mention.is_named()).cloned() {
            clause.mention.borrow_kind(&Mention { names: Vec::new(), ..first });
        }
    }
    // "TV off, door locked and lamp on" is a list of orders.
    if clauses.iter().any(|it| it.has_deed() && it.is_request() && !it.is_question() && !it.has(Flag::Not)) {
        let is_terse = |it: &&mut Clause<'_>| {
            it.has_only_participle()
                && !it.mention.flags.has(Flag::Det)
                && matches!(it.get(Class::Verb), Some("close" | "lock"))
        };
        clauses.iter_mut().filter(is_terse).for_each(|it| it.mark(Flag::Please));
    }
    // "Office temperature" asks.
    if let [only] = &mut clauses[..]
        && only.get(Class::Prop).is_some()
        && only.has_target()
        && !only.has_deed()
        && !only.mention.is_errand()
        && !only.flags.has_any(&[Flag::Order, Flag::Fix, Flag::Too, Flag::And])
        && only.get(Class::Size).is_none()
    {
        only.mark(Flag::Query);
    }
    clauses.iter().all(Clause::is_request).then_some(clauses)
}

fn gives_up(last: &Clause<'_>, clause: &Clause<'_>) -> bool {
    let ends = |it: &Clause<'_>| matches!(it.get(Class::Verb), Some("off" | "shut" | "dock"));
    (last.has(Flag::Not) && !ends(last) && last.mention.is_named())
        && (ends(clause) && clause.mention.is_empty() && !clause.flags.has_any(&[Flag::Not, Flag::All]))
        && clause.get(Class::Refer).is_none_or(|it| it == "it")
}

fn repeats_negated_verb(last: &Clause<'_>, clause: &Clause<'_>) -> bool {
    [Flag::Not, Flag::Order].iter().all(|flag| last.has(*flag))
        && [Flag::And, Flag::Order].iter().all(|flag| clause.has(*flag))
        && !clause.flags.has_any(&[Flag::Contrast, Flag::Not, Flag::Instead])
        && last.get(Class::Verb) == clause.get(Class::Verb)
}

fn names_the_same(one: &Clause<'_>, other: &Clause<'_>) -> bool {
    let (one, other) = (&one.mention, &other.mention);
    one.names.iter().map(|it| it.things).eq(other.names.iter().map(|it| it.things))
        && (one.kind(), one.place) == (other.kind(), other.place)
}

/// Whether the first of `rest` can follow `last` with nothing between them.
fn may_run_on(last: &Clause<'_>, rest: &[Clause<'_>]) -> bool {
    let clause = &rest[0];
    let ends_list =
        |it: &Clause<'_>| it.only_excepts() || (it.flags.has_any(&[Flag::All, Flag::Too]) && it.has_deed());
    let is_bare_place = |it: &Clause<'_>| it.mention.place.is_some() && !it.mention.is_named();
    let goes_on_with_place =
        |it: &Clause<'_>| it.mention.place.is_some() && it.flags.has_any(&[Flag::And, Flag::Abutting]);
    match () {
        () if !clause.has(Flag::RunOn) => true,
        () if last.has_deed() && last.is_question() != clause.is_question() => false,
        () if clause.only_excepts() => true,
        // The 吸 of 打开主卧吸顶灯 could begin a further order, but has not been read as one.
        () if !clause.has(Flag::Abutting) => clause.flags.has_any(&[Flag::Order, Flag::Not]),
        // Two places in a row may be one, as in 主卧卫生间, but three are a list.
        () if is_bare_place(last) && !last.has_deed() => {
            (last.has(Flag::Abutting) && clause.mention.is_placed())
                || (is_bare_place(clause) && rest.get(1).is_some_and(goes_on_with_place))
        }
        () if last.has_deed() && is_bare_place(clause) && !clause.has_deed() && last.mention.is_placed() => {
            rest.get(1).is_some_and(|next| goes_on_with_place(next) && !next.has_deed())
        }
        () if last.has_deed() && clause.has_deed() => {
            let mention = &clause.mention;
            mention.kind.is_some()
                || mention.has_whole_name()
                || (mention.is_placed() && mention.flags.has(Flag::One))
        }
        // "Turn on the lamp the fan and the TV."
        () if last.has_deed()
            && rest
                .get(1)
                .is_some_and(|next| next.has(Flag::And) && !next.has_deed() && next.mention.is_named()) =>
        {
            clause.mention.flags.has(Flag::Det)
                || (last.mention.has_whole_name() && clause.mention.has_whole_name())
        }
        // Two names in a row may be one device's, but for 风扇加湿器都打开.
        () => rest
            .iter()
            .find(|it| it.has_deed() || it.only_excepts())
            .is_some_and(|end| ends_list(end) && end.only_excepts() == last.has_deed()),
    }
}

/// 打开楼上的灯，卧室和书房的除外.
fn except_from_last<'a>(clauses: &mut Vec<Clause<'a>>, clause: &Clause<'a>) -> Option<()> {
    let order = clauses.iter().rposition(Clause::has_deed).unwrap_or(clauses.len() - 1);
    let listed = clauses.split_off(order + 1);
    let last = clauses.last_mut()?;
    // Or else the first of the list was taken for the order's own place.
    (!clause.has(Flag::And) || !listed.is_empty() || !last.excepted.is_empty()).then_some(())?;
    last.excepted.extend(listed.into_iter().map(|it| it.mention).chain(clause.excepted.iter().cloned()));
    Some(())
}

/// `first` as `fix` puts it right.
pub fn corrected<'a>(first: &Clause<'a>, fix: &Clause<'a>) -> Clause<'a> {
    let mut clause = fix.clone();
    clause.unmark(Flag::Fix);
    clause.flags = clause.flags.with(first.flags.only(&[Flag::Fix, Flag::Please]));
    if fix.get(Class::Refer) == Some("it") && first.has_target() {
        clause.forget(Class::Refer);
    }
    clause.borrow_deed(first);
    // The 改成 of 色温改成四千 corrects nothing.
    (!first.has_deed()).then(|| clause.borrow(Class::Prop, first));
    if !fix.has(Flag::Please) && !fix.has_target() {
        clause.borrow(Class::Ask, first);
    }
    if fix.mention.is_empty() && fix.excepted.is_empty() {
        (clause.mention, clause.excepted) = (first.mention.clone(), first.excepted.clone());
        clause.flags = clause.flags.with(first.flags.only(&[Flag::All]));
        clause.borrow(Class::Refer, first);
    } else if !fix.mention.is_named() {
        clause.mention.borrow_kind(&first.mention);
    } else if !fix.mention.is_placed() && fix.mention.names.is_empty() {
        (clause.mention.place, clause.mention.scope) = (first.mention.place, first.mention.scope);
    }
    clause
}
