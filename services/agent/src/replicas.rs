//! Which of several agents serves the rooms: the oldest that is alive. No I/O.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use steward_kit::bus::REPLICA_SILENCE;

pub const HEARTBEAT: Duration = Duration::from_millis(500);

pub struct Replicas {
    /// A ULID, so older ones sort first.
    pub own: String,
    others: BTreeMap<String, Instant>,
}

impl Replicas {
    pub fn new(own: String) -> Self {
        Self { own, others: BTreeMap::new() }
    }

    /// Says whether it is a newcomer.
    pub fn note(&mut self, id: String, now: Instant) -> bool {
        self.others.retain(|_, seen| now < *seen + REPLICA_SILENCE);
        id != self.own && self.others.insert(id, now).is_none()
    }

    pub fn serves_rooms(&self, now: Instant) -> bool {
        self.others.iter().all(|(id, seen)| *id > self.own || now >= *seen + REPLICA_SILENCE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rooms_pass_to_the_next_oldest_when_one_falls_silent() {
        let (mut replicas, now) = (Replicas::new("b".into()), Instant::now());
        assert!(
            !replicas.note("b".into(), now) && replicas.note("c".into(), now) && replicas.serves_rooms(now)
        );
        assert!(replicas.note("a".into(), now) && !replicas.serves_rooms(now + HEARTBEAT));
        assert!(replicas.serves_rooms(now + REPLICA_SILENCE));
    }
}
