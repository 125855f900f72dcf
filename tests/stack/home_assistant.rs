//! A real Home Assistant, and the ways in which it says "success" when nothing happened.

use anyhow::Result;
use serde_json::json;
use steward_kit::{bus::Turn, health::State, home::Home};
use steward_proto::{
    SiteId, subjects,
    v1::{Act, Action, action_result::Fault},
};
use steward_testbed::{HomeAssistant, PATIENCE, Stack, eventually};

use crate::actions;

#[tokio::test]
async fn the_home_is_mirrored_live_and_only_what_is_exposed() -> Result<()> {
    let real = HomeAssistant::start()?;
    let stack = Stack::start(&real.section(&real.token)).await?;
    let mut home = Home::default();
    home.refresh(&stack.bus).await?;
    let light = &home.entities["light.bed_light"];
    assert_eq!(
        (&light.name[..], &light.aliases[..], &light.area[..]),
        ("Bed Light", &["床头灯".to_owned()][..], "bedroom")
    );
    assert_eq!(home.area_called("卧室").unwrap().floor, "upstairs");
    assert!(!home.simulated && !home.entities.contains_key("lock.openable_lock"));
    assert!(!home.entities.values().any(|entity| entity.attributes_json.contains("token")));

    for (request, entity_id, pointer, value) in [
        ("把床头灯的亮度调到百分之三十五", "light.bed_light", "/attributes/brightness", json!(89)),
        ("把客厅空调调到二十六度", "climate.hvac", "/attributes/temperature", json!(26.0)),
        ("turn off the lights upstairs", "light.office_rgbw_lights", "/state", json!("off")),
        ("turn on the ceiling fan", "fan.ceiling_fan", "/state", json!("on")),
        ("open the kitchen window", "cover.kitchen_window", "/state", json!("open")),
        ("lock the kitchen door", "lock.kitchen_door", "/state", json!("locked")),
    ] {
        let turn = stack.ask(&[request]).await?;
        assert!(
            !actions(&turn).is_empty() && actions(&turn).iter().all(|action| action.ends_with(" done")),
            "{turn}"
        );
        assert_eq!(real.entity(entity_id).await?.pointer(pointer), Some(&value), "{request}");
    }
    assert_eq!(stack.ask(&["what's the temperature in the living room"]).await?["reply"], "It's 22 degrees.");

    real.post("/api/services/light/turn_off", json!({"entity_id": "light.kitchen_lights"})).await?;
    stack.until_state("light.kitchen_lights", Some("off")).await?;
    real.command(json!({"type": "config/entity_registry/update", "entity_id": "light.bed_light", "aliases": [null, "reading lamp"]})).await?;
    eventually("the new alias", async || {
        stack.ask(&["is the reading lamp on"]).await.is_ok_and(|turn| turn["route"] == "home")
    })
    .await?;
    real.expose("lock.front_door", false).await?;
    stack.until_state("lock.front_door", None).await?;
    let unlock =
        Action { entity_id: "lock.front_door".into(), service: "unlock".into(), ..Action::default() };
    let turn = Turn::begin(SiteId::named("test")?);
    let result = stack
        .bus
        .request_in(subjects::act(), &turn, Act { context: None, action: Some(unlock) }, PATIENCE)
        .await?;
    assert_eq!(result.fault(), Fault::NoSuchEntity);
    assert_eq!(real.entity("lock.front_door").await?["state"], "locked");
    assert!(stack.load_home(&json!({"entities": []})).await.is_err());
    assert!(
        !stack.log().contains(&real.token)
            && !std::fs::read_to_string(stack.path("data/stack.json"))?.contains(&real.token)
    );

    let ordinary = Stack::start(&real.section(&real.ordinary_token().await?)).await?;
    assert_eq!(actions(&ordinary.ask(&["turn on the bed light"]).await?), ["turn_on light.bed_light done"]);
    assert!(ordinary.state_of("lock.front_door").await?.is_null());
    Ok(())
}

#[tokio::test]
async fn every_kind_of_device_in_the_demo_home_obeys() -> Result<()> {
    let real = HomeAssistant::start()?;
    let flow = real.post("/api/config/config_entries/flow", json!({"handler": "shopping_list"})).await?;
    real.post(&format!("/api/config/config_entries/flow/{}", flow["flow_id"].as_str().unwrap()), json!({}))
        .await?;
    let mut rows = Vec::new();
    for line in include_str!("../cases/demo-home.txt").lines().filter(|line| !line.starts_with('#')) {
        let [request, entity_id, pointer, value] = line.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        real.expose(entity_id, true).await?;
        rows.push((request, entity_id, pointer, value));
    }
    real.expose("script.feed_cat", true).await?;
    real.expose("scene.movie_night", true).await?;
    let stack = Stack::start_for_text(&real.section(&real.token)).await?;
    let mut mistakes = Vec::new();
    for (request, entity_id, pointer, value) in rows {
        let turn = stack.ask(&[request]).await?;
        let found = match pointer {
            "reply" => turn["reply"].to_string(),
            _ => real.entity(entity_id).await?.pointer(pointer).map(ToString::to_string).unwrap_or_default(),
        };
        let went_out =
            actions(&turn).iter().all(|action| action.ends_with(" done") || action.ends_with(" sent"));
        if !(went_out && found.contains(value)) {
            mistakes.push(format!("{request}: {found} {:?} {}", actions(&turn), turn["reply"]));
        }
    }
    assert!(mistakes.is_empty(), "\n{}", mistakes.join("\n"));
    drop(stack);
    a_renamed_entity_and_a_revoked_token_need_no_restart(&real).await
}

async fn a_renamed_entity_and_a_revoked_token_need_no_restart(real: &HomeAssistant) -> Result<()> {
    real.post("/api/services/light/turn_off", json!({"entity_id": "light.bed_light"})).await?;
    let stack = Stack::start_for_text(&real.section(&real.ordinary_token().await?)).await?;
    let update = "config/entity_registry/update";
    real.command(json!({"type": update, "entity_id": "light.bed_light", "new_entity_id": "light.cot", "name": "Cot Lamp"})).await?;
    stack.until_state("light.cot", Some("off")).await?;
    assert_eq!(actions(&stack.ask(&["turn on the cot lamp"]).await?), ["turn_on light.cot done"]);
    real.command(json!({"type": "config/entity_registry/remove", "entity_id": "light.cot"})).await?;
    stack.until_state("light.cot", None).await?;
    assert!(actions(&stack.ask(&["turn off the cot lamp"]).await?).is_empty());

    let users = real.command(json!({"type": "config/auth/list"})).await?;
    let guest = users
        .as_array()
        .into_iter()
        .flatten()
        .find(|user| user["name"] == "Guest")
        .expect("the guest is a user");
    real.command(json!({"type": "config/auth/delete", "user_id": guest["id"]})).await?;
    let refusal = "Home Assistant didn't accept my access token.";
    eventually("the refusal", async || {
        stack.ask(&["is the ceiling fan on"]).await.is_ok_and(|turn| turn["reply"] == refusal)
    })
    .await?;
    assert_eq!(stack.log().matches("home_assistant.token").count(), 1);
    Ok(())
}

#[tokio::test]
async fn what_did_not_happen_is_never_called_done() -> Result<()> {
    let real = HomeAssistant::start()?;
    real.expose("lock.poorly_installed_door", true).await?;
    // A state with no device behind it: calls to it succeed, and nothing happens.
    real.post(
        "/api/states/light.ghost",
        json!({"state": "off", "attributes": {"friendly_name": "Ghost Light"}}),
    )
    .await?;
    real.expose("light.ghost", true).await?;
    real.post(
        "/api/states/fan.ceiling_fan",
        json!({"state": "unavailable", "attributes": {"friendly_name": "Ceiling Fan"}}),
    )
    .await?;
    let stack = Stack::start(&real.section(&real.token)).await?;
    let check = async |request, action: &[&str], reply: &str| {
        let turn = stack.ask(&[request]).await?;
        assert_eq!(actions(&turn), action);
        assert_eq!(turn["reply"], reply);
        anyhow::Ok(())
    };
    check(
        "lock the poorly installed door",
        &["lock lock.poorly_installed_door failed"],
        "The poorly installed door is jammed.",
    )
    .await?;
    check("turn on the ceiling fan", &["turn_on fan.ceiling_fan failed"], "The ceiling fan is unavailable.")
        .await?;
    check(
        "turn on the ghost light",
        &["turn_on light.ghost unknown"],
        "I sent the command, but the ghost light didn't confirm it.",
    )
    .await?;
    check(
        "set the ecobee to 20 degrees",
        &["set_temperature climate.ecobee failed"],
        "The ecobee didn't accept that.",
    )
    .await?;

    let refused = Stack::start(&real.section("not-the-token")).await?;
    assert_eq!(
        refused.ask(&["turn on the bed light"]).await?["reply"],
        "Home Assistant didn't accept my access token."
    );
    refused.run(&["home", "list"]).await?.refused("home_assistant.token")?;
    assert_eq!(refused.log().matches("WARN  ha-bridge").count(), 1);
    drop(refused);

    real.stop()?;
    stack.until("ha-bridge", State::Degraded).await?;
    check(
        "turn on the bed light",
        &["turn_on light.bed_light failed"],
        "I can't reach Home Assistant right now.",
    )
    .await?;
    check("床头灯开着吗", &[], "我现在连不上Home Assistant。").await?;
    real.resume()?;
    stack.until("ha-bridge", State::Ready).await?;
    assert_eq!(real.entity("light.bed_light").await?["state"], "off", "the failed command ran late");
    check("turn on the bed light", &["turn_on light.bed_light done"], "The bed light is on.").await?;
    assert_eq!(stack.log().matches("WARN  ha-bridge").count(), 1);
    Ok(())
}
