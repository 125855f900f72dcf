//! What people say around a request: "I'm off to bed, …" before it, and "… so I can cook" after it.
//! An aside is not understood. It is dropped only if it tells something, and has no word that could change the request.

use super::{
    Decision, Situation,
    context::Context,
    home::Understood,
    inventory::{Spot, ThingId},
    numbers,
    parsing::{Class, Flag, LONGEST_PHRASE, runs},
    targets::{Hints, Targets},
    words::{self, Word},
};

const MOST_CUTS: usize = 4;
/// Words that begin a further request, or change the one beside them.
const MEDDLING: [Flag; 10] = {
    use Flag::*;
    [Order, And, Not, Fix, Except, Besides, Instead, Too, Prep, To]
};

struct Cut<'w> {
    before: &'w [Word],
    request: &'w [Word],
    after: &'w [Word],
}

impl<'a> Situation<'a> {
    /// For the longest part of the sentence that is plainly a request. An order comes before a complaint.
    pub(super) fn decide_without_asides(
        &self,
        sentence: &str,
        words: &[Word],
        context: &Context<'_>,
    ) -> Option<Decision> {
        let inside = || 1..words.len();
        let starts =
            [0].into_iter().chain(inside().filter(|at| self.may_start_at(words, *at)).take(MOST_CUTS));
        let may_end = |at: &usize| self.is_marked_end(&words[*at..]) || self.may_end_unmarked(words, *at);
        let ends = Vec::from_iter([words.len()].into_iter().chain(inside().filter(may_end).take(MOST_CUTS)));
        let mut spans = Vec::from_iter(starts.flat_map(|start| ends.iter().map(move |end| start..*end)));
        spans.retain(|span| (1..words.len()).contains(&span.len()));
        spans.sort_by_key(|span| std::cmp::Reverse(span.len()));
        let decided = spans.into_iter().filter_map(|span| {
            let cut = Cut { before: &words[..span.start], after: &words[span.end..], request: &words[span] };
            self.decide_cut(sentence, &cut, context)
        });
        decided.min_by_key(|(_, is_complaint)| *is_complaint).map(|(decision, _)| decision)
    }

    fn may_start_at(&self, words: &[Word], at: usize) -> bool {
        let (before, after) = words.split_at(at);
        let vocabulary = &self.grammar.vocabulary;
        // "Light" and "lock" may be nouns.
        let is_verb = vocabulary.value(Class::Kind, &after[..1]).is_none()
            || after.get(1..2).is_some_and(|next| vocabulary.is(Flag::Det, next));
        let orders = !after[0].is_han()
            && vocabulary.is(Flag::Order, &after[..1])
            && is_verb
            && !after.iter().any(|it| it.follows_pause);
        let is_apart = after[0].follows_pause
            || self.opening("opener", after).is_some()
            || (self.ending("particle", before).is_some() && self.ending("unfinished", before).is_none())
            || (orders && self.is_whole_statement(before));
        is_apart && self.opening("consequence", after).is_none()
    }

    /// "We're heading out" is over, but "I'm going to" and "we're letting the kids" lead into the verb after them.
    fn is_whole_statement(&self, remark: &[Word]) -> bool {
        let start = &remark[..remark.len() - 1];
        (self.holds("copula", start) || start.iter().take(2).any(Word::is_possessive))
            && !self.holds("embedding", remark)
            && self.ending("dangling", remark).is_none()
            && self.ending("copula", remark).is_none()
    }

    fn is_marked_end(&self, after: &[Word]) -> bool {
        after.first().is_none_or(|it| it.follows_pause) || self.opening("reason", after).is_some()
    }

    fn may_end_unmarked(&self, words: &[Word], at: usize) -> bool {
        let (before, after) = words.split_at(at);
        // In 关灯我害怕, the first words are the subject.
        let is_order = || {
            let ends_in_verb =
                (1..=at.min(3)).any(|length| self.grammar.vocabulary.is(Flag::Order, &before[at - length..]));
            (ends_in_verb || self.holds("imperative", before))
                && !self.grammar.vocabulary.is(Flag::Please, &before[at - 1..])
        };
        self.ending("closer", before).is_some()
            || (at > 1
                && (!after[0].is_han() || is_order())
                && self.ending("dangling", before).is_none()
                && (self.opening("subject", after).is_some() || after[0].is_possessive()))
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
        remarks().all(|remark| !self.may_meddle(remark)).then_some(())?;
        // "We don't need it" is a reason before an order, and may take one back after it.
        (!self.holds("refusal", cut.after) && self.ending("refusal", cut.before).is_none()).then_some(())?;

        let orders =
            |remark| self.understand_whole(remark, context).is_some_and(|it| it.is_clear() && it.is_order());
        (!remarks().any(orders)).then_some(())?;

        let context = self.context_after(cut.before, context);
        let decision = self.decide_words(sentence, cut.request, &context, 0).filter(|it| !it.unsure)?;
        let is_timer = decision.call.as_ref().is_some_and(|call| call.name == "HassStartTimer");
        let understood = self.understand(cut.request, &context).filter(Understood::is_clear);
        let clauses = || understood.iter().flat_map(|it| &it.parts).map(|(clause, _)| clause);
        let is_complaint = clauses().any(|it| it.has(Flag::Wish));
        let is_request = match understood {
            Some(_) => clauses().all(|it| !it.has(Flag::Not)),
            None => is_timer || decision.is_open() || !decision.actions().is_empty(),
        };
        let tells = |remark: &[Word]| {
            self.is_statement(remark)
                || (reason.is_some() && cut.before.is_empty())
                || (is_timer && remark[0].is_han())
        };
        // "So dark, how can I read" expects no answer.
        let asks = |remark| !is_complaint && self.holds("asking", remark);
        (is_request && remarks().all(|remark| tells(remark) && !asks(remark))).then_some(())?;
        understood.as_ref().is_none_or(|it| self.stands_without(it, cut, &context)).then_some(())?;
        Some((Decision { request: Some(words::shown(cut.request)), ..decision }, is_complaint))
    }

    /// Whether it may give a time, a condition, a quotation or a request of its own.
    fn may_meddle(&self, remark: &[Word]) -> bool {
        let vocabulary = &self.grammar.vocabulary;
        let is_amount = |at: usize| {
            let is_counted = !remark[at].is_han() || self.opening("measure", &remark[at + 1..]).is_some();
            is_counted && numbers::parse(&remark[at..=at]).is_some()
        };
        let is_for_later = self.holds("future", remark) && !self.holds("intention", remark);
        let length = (1..=LONGEST_PHRASE.min(remark.len()))
            .rfind(|end| !vocabulary.spelled(&remark[..*end]).is_empty());
        let first = vocabulary.spelled(&remark[..length.unwrap_or(0)]);
        // The 外 of 外卖 and the 开 of 开饭 are only halves of words.
        let is_half = length == Some(1)
            && remark[0].is_han()
            && !first.iter().any(|it| it.flags.has_any(&[Flag::And, Flag::Not, Flag::Too]))
            && !runs(remark).any(|run| {
                vocabulary.value(Class::Kind, run).is_some() || self.lexicon.entities.spelled(run).is_some()
            });
        let opens_with = |flags: &[Flag]| first.iter().any(|it| it.flags.has_any(flags));
        let is_plain =
            opens_with(&[Flag::Filler, Flag::Felt, Flag::Link]) && !opens_with(&[Flag::Fix, Flag::Prep]);
        // "I want to read" is a reason, and "I want to open it" a request.
        let wants = opens_with(&[Flag::Please])
            && (self.opening("speaker", remark).is_none() || self.holds_order(remark));
        (0..remark.len()).any(is_amount)
            || is_for_later
            || wants
            || (opens_with(&MEDDLING) && !is_plain && !is_half)
            || self.holds("condition", remark)
            || self.ending("unfinished", remark).is_some()
    }

    fn holds_order(&self, words: &[Word]) -> bool {
        let mut meanings = runs(words).flat_map(|run| self.grammar.vocabulary.spelled(run));
        meanings.any(|it| it.flags.has(Flag::Order) && it.get(Class::Verb).or(it.get(Class::Dir)).is_some())
    }

    /// A name that is called, or one more device of a list, tells nothing.
    fn is_statement(&self, remark: &[Word]) -> bool {
        let has_verb = remark[..remark.len() - 1].iter().any(Word::is_possessive);
        let is_filler = self.grammar.vocabulary.is(Flag::Filler, remark);
        has_verb || is_filler || self.holds("statement", remark)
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
        let is_there = |id: &ThingId| {
            place.is_none_or(|it| self.thing(*id).area.is_some_and(|area| it.areas.contains(&area)))
        };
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
                && !mention.is_empty()
                && (ids.len() > 1 || (!mention.has_whole_name() && self.pool(mention, false).len() > 1));
            is_pinned && !may_narrow && !(is_guessed && needs_target) && !may_except && !is_elsewhere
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
