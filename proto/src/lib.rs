//! The contract between Steward's services: messages, ids and the one table of subjects.

mod ids;
mod payload;
pub mod permissions;
pub mod subjects;

pub use ids::{ActionId, Id, InvalidId, ReviewId, SiteId, StreamId, ThreadName, ToolName, TurnId};
pub use payload::{InTurn, Payload};

/// The messages of `steward/v1/*.proto`.
pub mod v1 {
    include!(concat!(env!("OUT_DIR"), "/steward.v1.rs"));
}

impl v1::TurnRecord {
    /// Whether it had actions, and all of them went out.
    pub fn has_acted(&self) -> bool {
        use v1::action_result::Outcome;
        !self.actions.is_empty()
            && self.actions.iter().all(|action| matches!(action.outcome(), Outcome::Done | Outcome::Sent))
    }
}

/// The format version that stored records are written with.
pub const STORE_FORMAT_VERSION: u32 = 1;

/// The part of an entity id before the dot, such as `light`.
pub fn domain_of(entity_id: &str) -> &str {
    entity_id.split_once('.').map_or(entity_id, |(domain, _)| domain)
}

/// The tools with which a model ends its part in a call. ivr-bridge finds them among a turn's calls.
pub const TRANSFER_TOOL: &str = "transfer_to_person";
pub const HANG_UP_TOOL: &str = "end_call";

#[cfg(test)]
mod released;
