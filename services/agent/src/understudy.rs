//! What an agent that does not serve the rooms remembers of their turns, so that it can take them over. No I/O.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use steward_kit::bus::Turn;
use steward_proto::{
    SiteId,
    v1::{Transcript, Wake},
};

/// Above the longest listening. A room's area is kept this long, for the turn that follows a question.
const REMEMBERED: Duration = Duration::from_secs(150);
/// Whoever has waited longer has given up, and would not want it done now.
const PATIENCE: Duration = Duration::from_secs(3);

pub struct OpenTurn {
    pub turn: Turn,
    /// A turn that follows a question has no phrase.
    pub wake: Wake,
    pub transcript: Option<Transcript>,
}

struct Room {
    area: String,
    open: Option<OpenTurn>,
    expires: Instant,
    seen: Instant,
}

#[derive(Default)]
pub struct Understudy(HashMap<SiteId, Room>);

impl Understudy {
    /// With no `wake`, the turn follows a question.
    pub fn began(&mut self, turn: Turn, wake: Option<Wake>, now: Instant) {
        if !self.0.contains_key(&turn.site) {
            self.0.retain(|_, room| now < room.seen + REMEMBERED);
        }
        let area = self.0.remove(&turn.site).map(|room| room.area).unwrap_or_default();
        let wake = Wake { still_speaking: true, ..wake.unwrap_or(Wake { area, ..Wake::default() }) };
        let (site, area) = (turn.site.clone(), wake.area.clone());
        let open = Some(OpenTurn { turn, wake, transcript: None });
        self.0.insert(site, Room { area, open, expires: now + REMEMBERED, seen: now });
    }

    pub fn heard(&mut self, turn: &Turn, transcript: Transcript, now: Instant) {
        if let Some(Room { open: Some(open), expires, .. }) = self.room_in(turn) {
            (open.transcript, *expires) = (Some(transcript), now + PATIENCE);
        }
    }

    /// The other agent has replied, or ended the turn.
    pub fn answered(&mut self, turn: &Turn) {
        if let Some(room) = self.room_in(turn) {
            room.open = None;
        }
    }

    pub fn take_over(&mut self, now: Instant) -> Vec<OpenTurn> {
        self.0.drain().filter(|(_, room)| now < room.expires).filter_map(|(_, room)| room.open).collect()
    }

    fn room_in(&mut self, turn: &Turn) -> Option<&mut Room> {
        self.0.get_mut(&turn.site).filter(|room| room.open.as_ref().is_some_and(|it| it.turn.id == turn.id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_turns_that_someone_still_waits_for_are_taken_over() {
        let (mut understudy, now) = (Understudy::default(), Instant::now());
        let [speaking, waiting, answered, old] =
            ["a", "b", "c", "d"].map(|name| Turn::begin(SiteId::named(name).unwrap()));
        for turn in [&speaking, &waiting, &answered, &old] {
            understudy.began(turn.clone(), Some(Wake { area: "hall".into(), ..Wake::default() }), now);
        }
        understudy.heard(&old, Transcript::default(), now);
        understudy.heard(&waiting, Transcript::default(), now + PATIENCE);
        understudy.answered(&answered);
        let follow_up = Turn::begin(speaking.site);
        understudy.began(follow_up.clone(), None, now);

        let mut taken = understudy.take_over(now + PATIENCE);
        taken.sort_by_key(|open| open.turn.site.to_string());
        let seen =
            taken.iter().map(|open| (&open.turn.id, open.wake.area.as_str(), open.transcript.is_some()));
        assert_eq!(Vec::from_iter(seen), [(&follow_up.id, "hall", false), (&waiting.id, "hall", true)]);
        assert!(understudy.take_over(now).is_empty());
    }
}
