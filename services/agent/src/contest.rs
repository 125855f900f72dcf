//! When several rooms hear one wake phrase, the one that heard it loudest answers. No I/O.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use steward_kit::rooms::PRESENT_FOR;
use steward_proto::{SiteId, TurnId};

/// Another room's report within this time is of the same utterance, and too late to win.
const SAME_UTTERANCE: Duration = Duration::from_millis(1_500);

pub type Verdict = (SiteId, TurnId, bool);

struct Round {
    began: Instant,
    entrants: Vec<(SiteId, TurnId, f32)>,
    winner: Option<SiteId>,
}

pub struct Contest {
    window: Duration,
    rooms: HashMap<SiteId, Instant>,
    /// By wake phrase.
    rounds: HashMap<String, Round>,
}

impl Contest {
    pub fn new(window: Duration) -> Self {
        Self { window, rooms: HashMap::new(), rounds: HashMap::new() }
    }

    pub fn note_presence(&mut self, site: SiteId, now: Instant) {
        if self.rooms.insert(site, now).is_none() {
            self.rooms.retain(|_, seen| now < *seen + PRESENT_FOR);
        }
    }

    /// Whether the room has won, if that is known already. Otherwise [`Self::decide`] tells.
    pub fn enter(
        &mut self,
        site: &SiteId,
        turn: &TurnId,
        phrase: &str,
        level_db: f32,
        now: Instant,
    ) -> Option<bool> {
        self.rounds.retain(|_, round| {
            round.winner.as_ref().is_none_or(|winner| winner != site && now < round.began + SAME_UTTERANCE)
        });
        let round = self.rounds.entry(phrase.to_lowercase()).or_insert(Round {
            began: now,
            entrants: Vec::new(),
            winner: None,
        });
        if round.winner.is_some() {
            return Some(false);
        }
        let is_alone = round.entrants.is_empty()
            && self.rooms.iter().all(|(other, seen)| other == site || now >= *seen + PRESENT_FOR);
        if is_alone {
            round.winner = Some(site.clone());
            return Some(true);
        }
        round.entrants.push((site.clone(), turn.clone(), level_db));
        None
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.rounds
            .values()
            .filter(|round| round.winner.is_none())
            .map(|round| round.began + self.window)
            .min()
    }

    pub fn decide(&mut self, now: Instant) -> Vec<Verdict> {
        let mut verdicts = Vec::new();
        for round in self
            .rounds
            .values_mut()
            .filter(|round| round.winner.is_none() && round.began + self.window <= now)
        {
            round.entrants.sort_by(|a, b| b.2.total_cmp(&a.2));
            round.winner = round.entrants.first().map(|(site, ..)| site.clone());
            verdicts.extend(
                round.entrants.drain(..).enumerate().map(|(rank, (site, turn, _))| (site, turn, rank == 0)),
            );
        }
        verdicts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_loudest_room_wins_even_if_it_reports_last_and_stragglers_lose() {
        let start = Instant::now();
        let at = |milliseconds| start + Duration::from_millis(milliseconds);
        let [far, near, slow] = ["far", "near", "slow"].map(|name| SiteId::named(name).unwrap());
        let turn = TurnId::generate();
        let mut contest = Contest::new(Duration::from_millis(500));
        contest.note_presence(near.clone(), at(0));

        assert_eq!(contest.enter(&far, &turn, "hey steward", -40.0, at(0)), None);
        assert_eq!(contest.enter(&near, &turn, "hey steward", -20.0, at(300)), None);
        assert_eq!(contest.decide(at(499)), []);
        assert_eq!(contest.decide(at(500)), [(near.clone(), turn.clone(), true), (far, turn.clone(), false)]);
        assert_eq!(contest.enter(&slow, &turn, "hey steward", -10.0, at(900)), Some(false));
        assert_eq!(contest.deadline(), None);
        assert_eq!(
            contest.enter(&near, &turn, "hey steward", -20.0, at(1_200)),
            Some(true),
            "a room on its own never waits"
        );
    }
}
