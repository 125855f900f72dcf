//! What the words beside a phrase say that it cannot mean.

use std::ops::Range;

use super::{Class, Flag, LONGEST_PHRASE, Vocabulary, vocabulary::Meaning};
use crate::commands::{
    numbers,
    words::{self, Word},
};

/// A phrase in its sentence.
pub struct Phrase<'a> {
    vocabulary: &'a Vocabulary,
    before: &'a [Word],
    said: &'a [Word],
    after: &'a [Word],
    meanings: &'a [Meaning],
}

fn has(meanings: &[Meaning], flag: Flag) -> bool {
    meanings.iter().any(|it| it.flags.has(flag))
}

fn is_a(meanings: &[Meaning], class: Class) -> bool {
    meanings.iter().any(|it| it.get(class).is_some())
}

/// Whether it can be a word of grammar with that tag and nothing more.
fn is_only(meanings: &[Meaning], flag: Flag) -> bool {
    meanings.iter().any(|it| it.flags.has(flag) && it.values.is_empty())
}

impl<'a> Phrase<'a> {
    pub fn new(
        vocabulary: &'a Vocabulary,
        words: &'a [Word],
        span: Range<usize>,
        meanings: &'a [Meaning],
    ) -> Self {
        Self {
            vocabulary,
            before: &words[..span.start],
            after: &words[span.end..],
            said: &words[span],
            meanings,
        }
    }

    /// Whether its place leaves it this one of its meanings.
    pub fn can_mean(&self, meaning: &Meaning) -> bool {
        let is_future = matches!(self.said, [only] if only.is_future());
        !self.hides_what_was_said(meaning)
            && !is_future
            && self.fits_next(meaning).unwrap_or_else(|| self.fits_previous(meaning))
    }

    /// 是几 is no misheard 实际, 十成 no 四成, 桐桐 no 统统, and 灯灯 no 等等, which would take back what came before.
    fn hides_what_was_said(&self, meaning: &Meaning) -> bool {
        let holds_grammar = || self.vocabulary.holds(&[Flag::Link, Flag::Not, Flag::Query], self.said);
        let holds_device =
            || self.said.chunks(1).any(|word| is_a(self.vocabulary.spelled(word), Class::Kind));
        let is_other_number = || {
            meaning.get(Class::Level).is_some() && numbers::parse(&self.said[..1]).is_some_and(|it| it > 1.0)
        };
        let is_deed = meaning.get(Class::Verb).or(meaning.get(Class::Dir)).is_some();
        // 婷婷 between two pauses is called, and is no misheard 听听.
        let stands_apart = self.opens_remark() && self.after.first().is_none_or(|it| it.follows_pause);
        // 宝宝 is no 报报, nor 水位 a 谁.
        let asks_briefly = meaning.get(Class::Ask).is_some() && self.said.len() == 2;
        // The 凉 of 再凉点 is no 亮.
        let is_other_dial = || {
            let mut own = self.said.chunks(1).flat_map(|word| self.vocabulary.spelled(word));
            let is_other =
                |it: &Meaning| it.get(Class::Prop).is_some_and(|it| Some(it) != meaning.get(Class::Prop));
            meaning.get(Class::Dir).is_some() && meaning.get(Class::Prop).is_some() && own.any(is_other)
        };
        self.vocabulary.spelled(self.said).is_empty()
            && match meaning.values.is_empty() {
                true => {
                    holds_grammar()
                        || meaning.flags.has(Flag::All)
                        || (stands_apart && meaning.flags.has(Flag::Filler))
                        || (meaning.flags.has(Flag::Fix) && holds_device())
                }
                false => {
                    asks_briefly
                        || is_other_number()
                        || is_other_dial()
                        || (is_deed && self.is_plain_as_spelled())
                }
            }
    }

    fn opens_remark(&self) -> bool {
        self.before.is_empty() || self.said[0].follows_pause
    }

    /// 换个, 开门 and 真大 say something as they stand, and are no misheard 换歌, 开猛 and 增大.
    fn is_plain_as_spelled(&self) -> bool {
        let (first, rest) = self.said.split_at(1);
        [Flag::Order, Flag::Felt].iter().any(|flag| self.vocabulary.is(*flag, first))
            && !self.vocabulary.spelled(rest).is_empty()
    }

    /// The "one" of "the back one" is no number, nor is the 一 of 压一压.
    pub fn counts_nothing(&self) -> bool {
        let is_pronoun = has(self.meanings, Flag::One)
            && has(self.previous(2), Flag::Det)
            && !is_a(self.next(), Class::Unit);
        let around = self.before.last().zip(self.after.first());
        // Nor is that of 一下.
        let softens = self.after.first().is_some_and(|next| {
            next.is_han()
                && self.vocabulary.is(Flag::Filler, &[self.said, std::slice::from_ref(next)].concat())
        });
        is_pronoun
            || softens
            || matches!((around, self.said), (Some((a, b)), [only]) if words::is_doubled(a, only, b))
    }

    /// Whether it stands where one who is told to act, or who acted, would: 叫朵朵…, 奶奶把…, 奶奶你….
    pub fn may_be_doer(&self) -> bool {
        let acts = has(self.next(), Flag::Hails) || has(self.next(), Flag::Order);
        let is_possessive = self.said.last().is_some_and(Word::is_possessive);
        !is_possessive && (has(self.previous(1), Flag::Sends) || (self.before.is_empty() && acts))
    }

    /// Whether it stands apart before a request, as the name of somebody who is called does.
    pub fn may_be_called(&self) -> bool {
        let rest = &self.after[usize::from(self.precedes(Flag::Hails))..];
        self.before.is_empty() && rest.first().is_some_and(|it| it.follows_pause)
    }

    /// Whether it comes after the last pause, with nothing but a filler after it: "…, good girl".
    pub fn is_afterthought(&self) -> bool {
        self.said[0].follows_pause && self.vocabulary.is(Flag::Filler, self.after)
    }

    /// Whether a phrase with that tag comes straight after it.
    fn precedes(&self, flag: Flag) -> bool {
        self.after.first().is_some_and(|it| !it.follows_pause)
            && (1..=self.after.len().min(2)).any(|end| self.vocabulary.is(flag, &self.after[..end]))
    }

    fn next(&self) -> &'a [Meaning] {
        self.after.get(..1).map_or(&[], |word| self.vocabulary.spelled(word))
    }

    fn previous(&self, back: usize) -> &'a [Meaning] {
        self.before.len().checked_sub(back).map_or(&[], |at| self.vocabulary.spelled(&self.before[at..=at]))
    }

    /// `None` if the next word does not settle it.
    fn fits_next(&self, meaning: &Meaning) -> Option<bool> {
        let (is, next) = (|flag| meaning.flags.has(flag), self.next());
        let precedes_pause = self.after.first().is_some_and(|word| word.follows_pause);
        let precedes_article =
            (is_only(next, Flag::Det) || is_only(next, Flag::All)) && !self.after[0].is_han();
        let precedes_pronoun = next.iter().any(|it| it.get(Class::Refer).is_some_and(|it| it == "it"));
        Some(match () {
            // "A degree".
            () if is(Flag::Det) && meaning.get(Class::Number).is_some() => is_a(next, Class::Unit),
            // 浇够了 and 看完了 are over, and order nothing.
            () if is(Flag::Order) && self.opens_remark() && self.precedes(Flag::Spent) => false,
            // The 没 of 没关严 and of 没啥好看的 asks nothing.
            () if is(Flag::Query) && !precedes_pause && is_a(next, Class::Verb) => false,
            () if is(Flag::Query) && self.before.is_empty() => false,
            // "The one on the porch", and "cut the light on the porch".
            () if meaning.get(Class::Verb).is_some()
                && has(self.meanings, Flag::Prep)
                && precedes_article
                && !precedes_pause
                && (has(self.previous(1), Flag::One) || self.links_device_and_room()) =>
            {
                false
            }
            // 调好了吗 asks.
            () if is(Flag::Valued) && is(Flag::Please) => !has(next, Flag::Query),
            // The 大 of 大门锁 describes, and turns nothing up.
            () if meaning.get(Class::Dir).or(meaning.get(Class::Level)).is_some()
                && !is(Flag::Order)
                && self.precedes_noun() =>
            {
                false
            }
            // "Right, close it", but "right curtain".
            () if is(Flag::First) && is(Flag::Filler) => {
                self.before.is_empty() && (precedes_pause || !is_a(next, Class::Kind))
            }
            // 不是，台灯.
            () if is(Flag::Except) && precedes_pause => !has(self.meanings, Flag::Fix),
            // 不是关灯 may deny as well as correct.
            () if is(Flag::Fix) && has(self.meanings, Flag::Except) && !precedes_pause => {
                !has(next, Flag::Order)
            }
            // "Uh" before an order only hesitates.
            () if is(Flag::Fix) && is(Flag::Filler) => {
                let orders = |it: &Meaning| {
                    it.flags.has_any(&[Flag::Order, Flag::Please]) && !it.flags.has(Flag::First)
                };
                !self.before.is_empty() && !next.iter().any(orders)
            }
            // 不 corrects only before a pause, and otherwise negates.
            () if is(Flag::Fix) => {
                self.said.len() > 1
                    || !has(self.meanings, Flag::Not)
                    || precedes_pause
                    || self.after.is_empty()
            }
            // The lock of "lock the door" and "lock it" is no noun.
            () if meaning.get(Class::Kind).is_some()
                && !is(Flag::Order)
                && has(self.meanings, Flag::Order)
                && (precedes_article || precedes_pronoun)
                && !precedes_pause
                && !has(self.previous(1), Flag::Det) =>
            {
                false
            }
            () => return None,
        })
    }

    /// Whether it is one Chinese character, with a device or an unknown word straight after it and no verb before.
    fn precedes_noun(&self) -> bool {
        let onwards = || (1..=self.after.len().min(LONGEST_PHRASE)).map(|end| &self.after[..end]);
        let is_grammar = |words: &[Word]| {
            let meanings = self.vocabulary.spelled(words);
            numbers::parse(words).is_some() || (!meanings.is_empty() && !is_a(meanings, Class::Kind))
        };
        matches!((self.said, self.after.first()), ([only], Some(next)) if only.is_han() && next.is_han() && !next.follows_pause)
            && !self.previous(1).iter().any(|it| it.flags.has_any(&[Flag::Order, Flag::To]))
            && !onwards().any(is_grammar)
    }

    fn links_device_and_room(&self) -> bool {
        let mut after_article = (2..=self.after.len().min(3)).map(|end| &self.after[1..end]);
        let is_noun = is_a(self.previous(1), Class::Kind);
        let follows_article = has(self.previous(2), Flag::Det);
        (is_noun || (self.previous(1).is_empty() && follows_article))
            && (follows_article || !has(self.previous(1), Flag::Order))
            && after_article.any(|words| is_a(self.vocabulary.spelled(words), Class::Room))
    }

    /// Whether an "on" comes before it that itself follows a noun.
    fn follows_second_on(&self) -> bool {
        let is_on = has(self.previous(1), Flag::Prep) && is_a(self.previous(1), Class::Verb);
        is_on
            && self.before.len() > 1
            && !has(self.previous(2), Flag::Order)
            && !has(self.previous(2), Flag::Please)
    }

    fn fits_previous(&self, meaning: &Meaning) -> bool {
        let (is, previous) = (|flag| meaning.flags.has(flag), self.previous(1));
        let follows = |flag| is_only(previous, flag);
        let may_be =
            |class| self.meanings.iter().any(|it| it.get(class).is_some() && !it.flags.has(Flag::Link));
        let opens_with_kind = || is_a(self.vocabulary.spelled(&self.said[..1]), Class::Kind);
        let describes = is(Flag::Adverb)
            && is(Flag::Filler)
            && (is_a(self.next(), Class::Kind) || is_a(self.next(), Class::Room));
        let lights = meaning.get(Class::Kind).or(meaning.get(Class::Implies)).is_some_and(|it| it == "light");
        match () {
            // The back of "the back porch" and of "front and back doors" says which.
            () if describes => {
                !self.before.is_empty()
                    && (previous.is_empty() || is_a(previous, Class::Room) || is_a(previous, Class::Pick))
            }
            // The last 中 of 中不中 is no level.
            () if follows(Flag::Not) && self.before.iter().nth_back(1) == self.said.first() => {
                meaning.values.is_empty()
            }
            // "Is it too cold" asks.
            () if self.opens_remark() => {
                !(is(Flag::Link) && meaning.values.is_empty() && is_a(self.meanings, Class::Ask))
            }
            // "Put the heat pump on cool" names a mode.
            () if self.follows_second_on()
                && self.meanings.iter().any(|it| it.get(Class::Mode).is_some()) =>
            {
                !is(Flag::Order) && meaning.get(Class::Kind).is_none()
            }
            // So does "to heat".
            () if follows(Flag::To) && may_be(Class::Mode) && meaning.get(Class::Kind).is_some() => false,
            // "Bring the ceiling light up" is not "light up".
            () if is(Flag::Order) && lights && opens_with_kind() => {
                let lead = &self.before[self.before.len().saturating_sub(2)..];
                self.vocabulary.holds(&[Flag::Please, Flag::And, Flag::Fix, Flag::Filler], lead)
            }
            // "The ceiling light blue" is blue, and "the lamp light blue" is not.
            () if meaning.get(Class::Colour).is_some() && opens_with_kind() => {
                follows(Flag::To) || follows(Flag::Link) || is_a(previous, Class::Kind)
            }
            () if is(Flag::Adverb) => true,
            // "Off the fan and on the light."
            () if is(Flag::Prep) && follows(Flag::And) && may_be(Class::Verb) => {
                let first = self.previous(self.before.len());
                !is_a(first, Class::Verb) || has(first, Flag::Order)
            }
            // "The inside lights".
            () if is(Flag::Prep) && follows(Flag::Det) && may_be(Class::Scope) => false,
            // "Turn on the lamp".
            () if is(Flag::Prep) && follows(Flag::Order) => !may_be(Class::Verb),
            // "How many are on upstairs", but "are on the list".
            () if is(Flag::Prep) => {
                !(follows(Flag::Link) && may_be(Class::Verb) && is_a(self.next(), Class::Room))
            }
            // "The light", and "to cool".
            () if is(Flag::Order) => {
                !(follows(Flag::Det) && may_be(Class::Kind) || follows(Flag::To) && may_be(Class::Mode))
            }
            () => true,
        }
    }
}

/// The fewest words that a phrase at the start of `words` can have: one that shows a remark is not taken apart.
pub fn shortest_phrase(vocabulary: &Vocabulary, words: &[Word]) -> usize {
    let is_whole = |length: &usize| {
        let phrase = &words[..*length];
        vocabulary.is(Flag::Foreign, phrase) && !phrase[1..].iter().any(|it| it.follows_pause)
    };
    (2..=LONGEST_PHRASE.min(words.len())).rfind(is_whole).unwrap_or(1)
}
