//! From words to clauses. Every word has to be accounted for, so what is only partly understood is not acted on.

mod clause;
mod completion;
mod mention;
mod neighbours;
mod pieces;
mod respelling;
mod vocabulary;

pub use clause::Clause;
use clause::Piece;
pub use completion::{completed, corrected};
pub use mention::Mention;
use pieces::Edge;
pub use respelling::skeleton;
pub use vocabulary::{Class, Flag, Flags, Kinds, LONGEST_PHRASE, Vocabulary, runs};

use super::{Situation, words::Word};

/// How many readings of a sentence's beginning are followed up.
const BEAM: usize = 64;
pub const MAX_CLAUSES: usize = 8;
/// A break with no word for it, at a comma and elsewhere.
const AT_PAUSE: u32 = 4;
const UNMARKED: u32 = 25;
/// For a whole order that goes on after a comma, with a name or a verb.
const OVER_PAUSE: u32 = 8;

#[derive(Clone, Debug, Default)]
pub struct Parse<'a> {
    /// Least for the reading with the longest and most exact phrases.
    pub cost: u32,
    pub clauses: Vec<Clause<'a>>,
}

#[derive(Clone, Default)]
struct Path<'a> {
    before: Parse<'a>,
    open: Clause<'a>,
}

impl<'a> Path<'a> {
    fn costing(&self, cost: u32) -> Self {
        let mut path = self.clone();
        path.before.cost += cost;
        path
    }

    /// Ends the clause, and starts one that `joint` leads in.
    fn broken(mut self, joint: Flags) -> Option<Self> {
        (!self.open.lacks_noun() && self.before.clauses.len() < MAX_CLAUSES).then_some(())?;
        if !self.open.is_blank() {
            self.before.clauses.push(std::mem::take(&mut self.open));
        } else if self.open.has(Flag::RunOn) {
            // Its words would be dropped.
            return None;
        }
        self.open.flags = self.open.flags.with(joint);
        Some(self)
    }

    /// The ways to end the clause here with no word for it. `edges` are what may come next.
    fn breaks(&self, is_paused: bool, is_possessed: bool, edges: &[Edge<'a>]) -> Vec<Self> {
        let open = &self.open;
        let comes = |is_it: &dyn Fn(&Piece<'a>) -> bool| edges.iter().any(|edge| is_it(&edge.piece));
        let is_name = |piece: &Piece<'_>| matches!(piece, Piece::Name { .. });
        let is_order = |piece: &Piece<'_>| matches!(piece, Piece::Word(it) if it.flags.has_any(&[Flag::Order, Flag::Not]));
        let is_noun = |piece: &Piece<'_>| match piece {
            Piece::Word(meaning) => meaning.get(Class::Kind).is_some() || meaning.flags.has(Flag::Det),
            piece => is_name(piece) || matches!(piece, Piece::Place(_) | Piece::PartOfName(_)),
        };
        // 纱帘布帘一起拉上.
        let is_listed = |piece: &Piece<'_>| match piece {
            Piece::Word(it) => {
                !it.flags.has(Flag::Broad)
                    && it.get(Class::Kind).is_some_and(|kind| open.mention.kind() == Some(kind))
            }
            piece => is_name(piece),
        };
        let mut paths = Vec::new();
        // A negation reaches on, unless a pause follows all that it negates.
        if open.is_blank() || (open.has(Flag::Not) && !(is_paused && open.has_target())) {
            return paths;
        } else if is_paused {
            paths.extend(self.costing(AT_PAUSE).broken(Flags::default()));
            if open.is_excepting {
                let mut path = self.costing(1);
                path.open.is_excepting = false;
                paths.push(path);
            }
            return paths;
        }
        let only_repeats = open.mention.is_empty() && open.is(Class::Refer, "again");
        if open.has_deed() && open.has_target() && !only_repeats && comes(&is_order) {
            paths.extend(self.costing(UNMARKED).broken(Flags::of(&[Flag::RunOn])));
        }
        let lists_places = open.mention.place.is_some() && !open.has_deed() && !open.is_pending;
        let is_noun_next = match open.mention.is_named() {
            true => comes(if open.has_deed() { &is_noun } else { &is_listed }),
            false => lists_places && comes(&|piece| matches!(piece, Piece::Place(_))),
        };
        if is_noun_next && !is_possessed {
            paths.extend(self.costing(UNMARKED + 1).broken(Flags::of(&[Flag::RunOn, Flag::Abutting])));
        }
        paths
    }

    fn follow(
        &self,
        edge: &Edge<'a>,
        start: usize,
        is_paused: bool,
        is_possessed: bool,
        paths: &mut Vec<Self>,
    ) {
        let joint = match edge.piece {
            Piece::Word(meaning) if meaning.flags.has(Flag::First) && !self.open.is_blank() => {
                Flags::default()
            }
            Piece::Word(meaning) => meaning.flags,
            _ => Flags::default(),
        };
        if joint.has(Flag::Nor) && !self.open.is_excepting {
            return;
        }
        // The "and" of "don't go and turn it on" opens no new order.
        if joint.has(Flag::And) && self.open.negates_what_follows() && !is_paused {
            return;
        }
        // In 开灯，不要，开风扇, the negation may be of either.
        if is_paused
            && self.open.has(Flag::Not)
            && !self.open.has_target()
            && !self.open.has_deed()
            && !joint.has(Flag::Fix)
            && matches!(edge.piece, Piece::Word(it) if it.flags.has(Flag::Order))
        {
            return;
        }
        // 不打了，挂灯关掉 negates nothing that follows.
        if is_paused && self.open.has(Flag::Not) && self.open.has(Flag::Done) && !self.open.has_target() {
            return;
        }
        // "I want to read, turn on the lamp" asks nothing.
        if is_paused && self.open.is(Class::Ask, "what") && joint.has(Flag::Order) {
            return;
        }
        // The "no" of "gonnae no put it off" and the 改成 of 别把台灯改成红色 have nothing to correct.
        let has_only_begun = (self.open.has(Flag::Please) && self.open.is_blank())
            || (self.open.has(Flag::Not) && !self.open.has_deed());
        if joint.has(Flag::Fix) && has_only_begun && !is_paused {
            return;
        }
        // In "turn off, I mean on, the lamp", all that there is to correct is the verb.
        let follows_bare_verb =
            self.before.clauses.last().is_some_and(|it| it.has_deed() && !it.has_target());
        if joint.has(Flag::Prep) && self.open.has(Flag::Fix) && self.open.is_blank() && follows_bare_verb {
            return;
        }
        if !joint.has_any(&[Flag::And, Flag::Fix]) {
            let mut open = self.open.clone();
            // The 's of "the telly's on" and "the pool's full" is "is".
            let is_state = matches!(edge.piece, Piece::Word(it) if it.get(Class::Verb).is_some());
            let is_level = matches!(edge.piece, Piece::Word(it) if it.get(Class::Level).or(it.get(Class::Dir)).is_some());
            if is_possessed
                && (is_state || is_level)
                && open.has_target()
                && !open.flags.has_any(&[Flag::Order, Flag::And])
            {
                open.mark_copula();
            }
            let starts_anew = match edge.piece {
                Piece::Word(it) => joint.has(Flag::Order) || it.get(Class::Kind).is_some(),
                _ => matches!(edge.piece, Piece::Name { .. } | Piece::PartOfName(_)),
            };
            // "I don't need the lamp" is whole without a verb.
            let is_whole = open.has_deed() || (open.has(Flag::Not) && open.mention.flags.has(Flag::Det));
            let runs_over = is_paused && starts_anew && is_whole && open.has_target();
            // The second 关 of 关水阀关厨房灯 opens a clause, if it can.
            let says_verb_again = is_state
                && joint.has(Flag::Order)
                && open.get(Class::Verb).is_some()
                && open.mention.is_named();
            if open.take(&edge.piece, start..edge.end).is_some() {
                let doubts = OVER_PAUSE * u32::from(runs_over) + UNMARKED * u32::from(says_verb_again);
                let cost = self.before.cost + edge.cost + doubts;
                let before = Parse { cost, clauses: self.before.clauses.clone() };
                paths.push(Self { before, open });
            }
        } else if self.open.is_excepting && joint.has(Flag::And) {
            let mut path = self.costing(edge.cost);
            let flags =
                path.open.excepted.last().map(|last| last.flags.only(&[Flag::Keep])).unwrap_or_default();
            path.open.excepted.push(Mention { flags, ..Mention::default() });
            paths.push(path);
            paths.extend(self.costing(edge.cost + AT_PAUSE).broken(joint).filter(|_| !joint.has(Flag::Nor)));
        } else {
            paths.extend(self.costing(edge.cost).broken(joint));
        }
    }
}

impl<'a> Situation<'a> {
    /// The ways to read all of `words`, the likeliest first.
    pub(super) fn parses(&self, words: &[Word]) -> Vec<Parse<'a>> {
        let mut paths = vec![Vec::new(); words.len() + 1];
        paths[0].push(Path::default());
        let nouns = self.nouns_in(words);
        for start in 0..words.len() {
            let mut here = std::mem::take(&mut paths[start]);
            if here.is_empty() {
                continue;
            }
            let edges = self.edges(words, start, &nouns);
            let is_paused = words[start].follows_pause;
            let is_possessed = words[..start].last().is_some_and(Word::is_possessive);
            let mut more =
                Vec::from_iter(here.iter().flat_map(|path| path.breaks(is_paused, is_possessed, &edges)));
            here.append(&mut more);
            here.sort_by_key(|path| path.before.cost);
            for path in here.iter().take(BEAM) {
                edges
                    .iter()
                    .for_each(|edge| path.follow(edge, start, is_paused, is_possessed, &mut paths[edge.end]));
            }
        }
        let is_whole = |parse: &Parse<'_>| {
            !parse.clauses.is_empty()
                && parse.clauses.iter().flat_map(|it| &it.excepted).all(|it| !it.is_empty())
        };
        let ended = paths
            .pop()
            .into_iter()
            .flatten()
            .filter(|path| !path.open.is_blank() || !path.open.has(Flag::Fix));
        let mut parses = Vec::from_iter(
            ended.filter_map(|path| Some(path.broken(Flags::default())?.before)).filter(is_whole),
        );
        parses.sort_by_key(|parse| parse.cost);
        parses.truncate(BEAM);
        parses
    }

    /// The ways to read `words` as nothing but a pointer to devices.
    pub(super) fn mentions(&self, words: &[Word]) -> Vec<Clause<'a>> {
        let single = |mut parse: Parse<'a>| {
            parse
                .clauses
                .pop()
                .filter(|last| parse.clauses.is_empty() || (last.has(Flag::Fix) && last.has_target()))
        };
        let only_points =
            |it: &Clause<'_>| !it.has_deed() && it.get(Class::Prop).is_none() && !it.has(Flag::Not);
        self.parses(words).into_iter().filter_map(single).filter(only_points).collect()
    }
}
