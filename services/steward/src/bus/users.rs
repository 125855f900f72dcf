//! The bus's users. Every password is worked out from the owner's, so there is one secret to keep.

use anyhow::{Result, ensure};
use ring::digest::{SHA256, digest};
use serde_json::{Value, json};
use steward_kit::config::{Config, Secret};
use steward_proto::permissions::{self, Permissions, SERVICES};

/// The Helm chart does the same, with `sha256sum`.
pub fn password_of(user: &str, owners: &Secret) -> String {
    let hash = digest(&SHA256, format!("{}:{user}", owners.reveal()).as_bytes());
    hash.as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Everyone but the owner.
pub fn limited(config: &Config) -> Result<Vec<(String, Permissions)>> {
    let (own_room, mut rooms) = (config.room.site()?, config.nats.rooms()?);
    rooms.sort_by_key(ToString::to_string);
    rooms.dedup();
    let services = SERVICES.map(|service| (service.to_owned(), Permissions::of_service(service, &own_room)));
    let rooms = rooms.iter().map(|room| (permissions::room_user(room), Permissions::of_room(room)));
    Ok(services.into_iter().chain(rooms).collect())
}

/// The `authorization` block of the server's configuration.
pub fn authorization(config: &Config, owners: &Secret) -> Result<Value> {
    let mut users = vec![json!({"user": config.nats.user, "password": owners.reveal()})];
    for (user, Permissions { publish, subscribe, is_fenced }) in limited(config)? {
        ensure!(user != config.nats.user, "`nats.user` is {user}, which a service has; choose another");
        let mut permissions = json!({"publish": {"allow": publish}, "subscribe": {"allow": subscribe}});
        if is_fenced {
            permissions["allow_responses"] = true.into();
        }
        users.push(json!({"user": user, "password": password_of(&user, owners), "permissions": permissions}));
    }
    Ok(json!({"users": users}))
}
