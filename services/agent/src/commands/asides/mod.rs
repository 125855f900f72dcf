//! What people say around a request: "I'm off to bed, …" before it, and "… so I can cook" after it.
//! An aside is not understood. It is dropped only if it tells something, and has no word that could change the request.

mod cuts;
mod remarks;

use cuts::Cut;

use super::{
    Decision, Situation,
    context::Context,
    home::Understood,
    inventory::{Spot, ThingId},
    parsing::{Class, Flag, runs},
    targets::{Hints, Targets},
    words::{self, Word},
};

impl<'a> Situation<'a> {
    /// For the longest part of the sentence that is plainly a request. An order comes before a complaint.
    pub(super) fn decide_without_asides(
        &self,
        sentence: &str,
        words: &[Word],
        context: &Context<'_>,
    ) -> Option<Decision> {
        (!self.waits_for_an_end(words)).then_some(())?;
        let decide = |cut: Cut<'_>| {
            self.decide_for_empty_room(sentence, &cut, context)
                .or_else(|| self.decide_cut(sentence, &cut, context))
        };
        let decided = self.cuts(words).filter_map(decide);
        decided.min_by_key(|(_, is_complaint)| *is_complaint).map(|(decision, _)| decision)
    }

    /// 厨房没人了，把灯关上 is about the kitchen's.
    fn decide_for_empty_room(
        &self,
        sentence: &str,
        cut: &Cut<'_>,
        context: &Context<'_>,
    ) -> Option<(Decision, bool)> {
        let at = (1..cut.before.len()).find(|at| self.opening("vacant", &cut.before[*at..]).is_some())?;
        let (room, remark) = cut.before.split_at(at);
        self.lexicon.places.find(room)?;
        let request = &[room, cut.request].concat();
        self.decide_cut(sentence, &Cut { before: remark, request, after: cut.after }, context)
    }

    /// With whether the request is only a complaint.
    fn decide_cut(&self, sentence: &str, cut: &Cut<'_>, context: &Context<'_>) -> Option<(Decision, bool)> {
        let reason = self.opening("reason", cut.after);
        let asides = [cut.before, &cut.after[reason.unwrap_or(0)..]];
        let goes_on = |word: &Word, next: &Word| {
            let is_particle = |word| self.grammar.is_reserved("particle", std::slice::from_ref(word));
            !next.follows_pause && (!is_particle(word) || is_particle(next))
        };
        let remarks = || asides.iter().flat_map(|aside| aside.chunk_by(goes_on));
        let gives_up = |remark| remark == cut.before && self.gives_up_a_pastime(remark);
        remarks().all(|remark| gives_up(remark) || !self.may_meddle(remark)).then_some(())?;
        // "We don't need it" is a reason before an order, and may take one back after it.
        (!self.may_take_back(cut.after) && self.ending("refusal", cut.before).is_none()).then_some(())?;
        // "All I hear is, …" quotes.
        self.ending("copula", cut.before).is_none().then_some(())?;
        (!context.sounds_asked || cut.after.is_empty()).then_some(())?;

        let orders =
            |remark| self.understand_whole(remark, context).is_some_and(|it| it.is_clear() && it.is_order());
        (!remarks().any(orders)).then_some(())?;
        (!self.holds_order(cut.after)
            || !runs(cut.after).any(|run| self.lexicon.entities.spelled(run).is_some()))
        .then_some(())?;

        let context = self.context_after(cut.before, context);
        let decision = self.decide_words(sentence, cut.request, &context, 0).filter(|it| !it.unsure)?;
        let is_timer = decision.call.as_ref().is_some_and(|call| call.name == "HassStartTimer");
        let understood = self.understand(cut.request, &context).filter(Understood::is_clear);
        let clauses = || understood.iter().flat_map(|it| &it.parts).map(|(clause, _)| clause);
        let is_complaint = clauses().any(|it| it.has(Flag::Wish));
        // "Their TV is always so loud" is one remark.
        let is_torn = is_complaint
            && !cut.before.is_empty()
            && !cut.request[0].follows_pause
            && !cut.request[0].is_han();
        // A scene's name alone orders in "we're home, movie night", and not in 我加了个观影模式.
        let stands_last = cut.after.is_empty() && cut.request[0].follows_pause;
        let is_request = match understood {
            _ if is_torn => false,
            Some(_) => clauses().all(|it| !it.has(Flag::Not) && (it.has_deed() || stands_last)),
            None => is_timer || decision.is_open() || !decision.actions().is_empty(),
        };
        let tells = |remark: &[Word]| {
            self.is_statement(remark)
                || (reason.is_some() && cut.before.is_empty())
                || (is_timer && remark[0].is_han())
                || (cuts::is_purpose(remark) && cut.before.is_empty())
        };
        // "So dark, how can I read" expects no answer.
        let asks = |remark| !is_complaint && self.holds("asking", remark);
        (is_request && remarks().all(|remark| tells(remark) && !asks(remark))).then_some(())?;
        understood.as_ref().is_none_or(|it| self.stands_without(it, cut, &context)).then_some(())?;
        Some((Decision { request: Some(words::shown(cut.request)), ..decision }, is_complaint))
    }

    /// "It" is what the remark before it names. After "that'll do", it is still what the last request was about.
    fn context_after<'c>(&self, remark: &[Word], context: &Context<'c>) -> Context<'c> {
        let (things, vocabulary) = (self.named_in(remark), &self.grammar.vocabulary);
        let has_noun =
            remark.chunks(1).any(|word| vocabulary.is(Flag::Det, word) && !vocabulary.is(Flag::Felt, word));
        match remark.is_empty() || (things.is_empty() && !has_noun && self.holds("verdict", remark)) {
            true => context.clone(),
            false => Context { things, request: "", undo: &[], ..context.clone() },
        }
    }

    /// Whether the asides leave no doubt about which devices are meant.
    fn stands_without(&self, understood: &Understood<'_>, cut: &Cut<'_>, context: &Context<'_>) -> bool {
        let place = self.place_in(cut.before).or_else(|| self.place_in(cut.after));
        let is_there = |id: &ThingId| place.is_none_or(|it| self.thing(*id).is_in(&it.areas));
        understood.parts.iter().all(|(clause, targets)| {
            let (mention, Targets::These(ids)) = (&clause.mention, targets) else { return true };
            // "The oven is loud, turn it down" is not about the music.
            let is_guessed = mention.is_empty() && context.things.is_empty() && !cut.before.is_empty();
            let needs_target = clause.get(Class::Refer).is_some() || clause.get(Class::Verb).is_none();
            // In "I'm going to the office, turn on the light", it may be the office's.
            let is_pinned = mention.has_whole_name()
                || mention.is_placed()
                || ids.iter().all(is_there)
                || (mention.is_named() && self.pool(mention, false).len() == 1);
            // "All lights off, the kids are in the hall" may leave some out.
            let may_except = ids.len() > 1
                && (self.place_in(cut.after).is_some()
                    || self.named_in(cut.after).iter().any(|id| ids.contains(id)));
            let is_elsewhere = match () {
                () if clause.has(Flag::Wish) => {
                    self.holds("elsewhere", cut.after) || self.holds_order(cut.after)
                }
                // "I'm off to Oslo, what's the weather?"
                () => clause.is_question() && (mention.is_empty() || mention.kind() == Some("weather")),
            };
            // In "the lights we're not using", the rest says which.
            let may_narrow = !self.is_marked_end(cut.after)
                && !cut.after[0].is_han()
                && match mention.is_empty() {
                    true => !clause.has_target() && !clause.has(Flag::Wish),
                    false => {
                        ids.len() > 1 || (!mention.has_whole_name() && self.pool(mention, false).len() > 1)
                    }
                };
            // In "the den needs vacuuming, have the robot clean it", "it" is the room.
            let may_be_place = place.is_some() && mention.is_named() && clause.is(Class::Refer, "it");
            is_pinned
                && ![may_be_place, may_narrow, is_guessed && needs_target, may_except, is_elsewhere]
                    .contains(&true)
        })
    }

    fn place_in(&self, words: &[Word]) -> Option<&'a Spot> {
        let spelled = |run| self.lexicon.inventory.spot(run, "").map(|(spot, _)| spot);
        let usual = |run| {
            self.grammar.vocabulary.value(Class::Room, run).map(|room| self.lexicon.inventory.room(room))
        };
        runs(words).find_map(|run| spelled(run).or_else(|| usual(run)))
    }

    /// What the longest run of words that names a device stands for.
    fn named_in(&self, words: &[Word]) -> Vec<ThingId> {
        let named = |run| {
            let clause = self
                .mentions(run)
                .into_iter()
                .find(|it| it.mention.kind.is_some() || it.mention.has_whole_name())?;
            Some(self.targets(&clause, run, &Hints::default(), |_| true))
        };
        match runs(words).filter_map(named).find(|it| !matches!(it, Targets::None)) {
            Some(Targets::These(ids)) => ids,
            _ => Vec::new(),
        }
    }
}
