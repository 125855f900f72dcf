//! What each user of the bus may send and receive, worked out from the table of subjects.

use std::collections::BTreeSet;

use crate::{
    Id, SiteId,
    subjects::{
        self, ACTIONS_STREAM, CALLS_STREAM, FACTS_STREAM, TABLE, THREADS_STREAM, TIMERS_STREAM, at_calls,
        wild,
    },
};

/// Each is a user, by its own name.
pub const SERVICES: [&str; 9] =
    ["wakeword", "asr", "agent", "tts", "player", "ha-bridge", "gpio-bridge", "ivr-bridge", "gateway"];
const ROOM_SERVICES: [&str; 2] = ["wakeword", "player"];
const PROVIDERS: [&str; 3] = ["agent", "ha-bridge", "gpio-bridge"];
const DISCOVERY: &str = "$SRV.>";

#[derive(Debug, Default)]
pub struct Permissions {
    pub publish: BTreeSet<String>,
    pub subscribe: BTreeSet<String>,
    /// It may write to an inbox only to answer a request that it was sent.
    pub is_fenced: bool,
}

/// The user of a room on another machine.
pub fn room_user(room: &SiteId) -> String {
    format!("room-{}", room.token())
}

/// Where the answers to a service's requests go. No other service can read them there.
pub fn inbox_prefix(user: &str) -> Option<String> {
    SERVICES.contains(&user).then(|| format!("_INBOX.{user}"))
}

/// Whether a request may have its answer sent to `subject`. Any other would borrow the answerer's rights.
pub fn may_be_inbox(subject: &str) -> bool {
    match subject.strip_prefix("steward.") {
        Some(own) => own.starts_with("v1.site.") && own.split('.').nth(3) == Some("inbox"),
        None => !subject.starts_with('$'),
    }
}

impl Permissions {
    /// wakeword and player are held to `room`.
    pub fn of_service(service: &str, room: &SiteId) -> Self {
        if ROOM_SERVICES.contains(&service) {
            return Self::in_room(&[service], room);
        }
        let is_fenced = service == "ivr-bridge";
        let mut permissions = Self::from_table(&[service], |pattern| match at_calls(pattern) {
            Some(of_calls) if is_fenced => vec![wild(&of_calls)],
            Some(of_calls) => vec![wild(pattern), wild(&of_calls)],
            None => vec![wild(pattern)],
        });
        permissions.is_fenced = is_fenced;
        permissions.subscribe.extend(inbox_prefix(service).map(|inbox| inbox + ".>"));
        permissions.publish.extend(beyond_table(service));
        if !is_fenced {
            permissions.publish.extend(["_INBOX.>".into(), "steward.v1.site.*.inbox.>".into()]);
        }
        permissions
    }

    pub fn of_room(room: &SiteId) -> Self {
        Self::in_room(&ROOM_SERVICES, room)
    }

    fn in_room(services: &[&str], room: &SiteId) -> Self {
        let mut permissions =
            Self::from_table(services, |pattern| vec![wild(&pattern.replace("{site}", &room.token()))]);
        permissions.subscribe.insert(subjects::inbox_prefix(room) + ".>");
        Self { is_fenced: true, ..permissions }
    }

    fn from_table(services: &[&str], names: impl Fn(&str) -> Vec<String>) -> Self {
        let is_meant = |party: &&str| match *party {
            "every service" => true,
            "providers" => services.iter().any(|service| PROVIDERS.contains(service)),
            party => services.contains(&party),
        };
        let mut permissions = Self { subscribe: [DISCOVERY.into()].into(), ..Self::default() };
        for row in TABLE {
            if row.senders.iter().any(is_meant) {
                permissions.publish.extend(names(row.pattern));
            }
            if row.receivers.iter().any(is_meant) {
                permissions.subscribe.extend(names(row.pattern));
            }
        }
        permissions
    }
}

/// The server's own interfaces: JetStream's and discovery.
fn beyond_table(service: &str) -> Vec<String> {
    let read = |streams: &[&str]| {
        let verbs = |stream| ["INFO", "MSG.GET"].map(|verb| format!("$JS.API.STREAM.{verb}.{stream}"));
        Vec::from_iter(streams.iter().flat_map(verbs))
    };
    let purge = |stream| format!("$JS.API.STREAM.PURGE.{stream}");
    match service {
        "agent" => vec!["$JS.API.>".into()],
        "ha-bridge" => read(&[FACTS_STREAM]),
        "ivr-bridge" => read(&[CALLS_STREAM]),
        "gateway" => [
            read(&[THREADS_STREAM, ACTIONS_STREAM, TIMERS_STREAM, CALLS_STREAM]),
            vec![purge(THREADS_STREAM), purge(ACTIONS_STREAM), purge(CALLS_STREAM), DISCOVERY.into()],
        ]
        .concat(),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_party_of_the_table_is_known() {
        let others = ["every service", "providers", "terminal", "JetStream"];
        for party in TABLE.iter().flat_map(|row| [row.senders, row.receivers].concat()) {
            assert!(SERVICES.contains(&party) || others.contains(&party), "{party}");
        }
    }

    #[test]
    fn an_answer_goes_only_to_an_inbox() {
        for inbox in ["_INBOX.abc.1", "_INBOX.asr.x", "steward.v1.site.hall.inbox.x.1", "my.inbox"] {
            assert!(may_be_inbox(inbox), "{inbox}");
        }
        for other in ["$JS.API.STREAM.DELETE.X", "steward.v1.site.inbox.wake", "steward.v1.store.facts"] {
            assert!(!may_be_inbox(other), "{other}");
        }
    }
}
