//! Rules, from what fires them to what a room says or a device does.

use anyhow::Result;
use serde_json::json;
use steward_kit::health::State;
use steward_proto::{subjects, v1::PinEdge};
use steward_testbed::{Acoustics, Mosquitto, Room, Signal, Stack, Voice, eventually, within};

const DEVICES: &str = "devices: {
    switch.pump: {name: Pump, command_topic: pump/set},
    binary_sensor.leak: {name: Leak, state_topic: leak}}";
const RULES: &str = "rules:
  - {when: {topic: washer, field: cycle.state, is: done}, say: The washer has finished.}
  - {when: {topic: bell, is: ring, repeats: true}, say: Ding dong., cooldown_s: 600}
  - {when: {entity: binary_sensor.leak, is: 'on'}, say: Water on the floor., priority: urgent, do: turn on the pump, quiet_hours: 00:00-23:59}
  - {when: {topic: post}, say: The post is here., quiet_hours: 00:00-23:59}
  - {when: {pin: button, is: 'on'}, do: turn off the pump}
  - {when: {topic: 'note/+'}, say: 'Note: {value}'}";

#[tokio::test]
async fn a_rule_fires_once_for_each_change() -> Result<()> {
    let broker = Mosquitto::start().await?;
    let client = broker.client("#").await?;
    let washer = |state| json!({"cycle": {"state": state}});
    client.retain("washer", washer("done")).await?;
    client.retain("leak", "OFF").await?;
    let stack = Stack::start_for_text(&format!("{}\n{RULES}", broker.section(DEVICES))).await?;
    stack.until_state("binary_sensor.leak", Some("off")).await?;
    let mut announcements = stack.bus.follow(subjects::announce()).await?;
    let mut notes = 0..;
    // A note goes last, so whatever was going to be said has been.
    let mut said_after = async |messages: &[(&str, String)]| {
        let note = format!("{:?}", notes.next());
        for (topic, payload) in messages.iter().chain([&("note/a", note.clone())]) {
            client.send(topic, payload).await?;
        }
        let mut said = Vec::new();
        loop {
            let announce = within("an announcement", announcements.next()).await?.message;
            if announce.text == format!("Note: {note}") {
                return anyhow::Ok(said);
            }
            said.push(announce.text);
        }
    };
    let [done, running] = ["done", "running"].map(|state| ("washer", washer(state).to_string()));
    assert!(said_after(&[done.clone(), ("washer", "oops".into()), ("post", "2".into())]).await?.is_empty());
    assert_eq!(said_after(&[running, done.clone(), done.clone()]).await?, ["The washer has finished."]);
    assert_eq!(said_after(&[("bell", "ring".into()), ("bell", "ring".into())]).await?, ["Ding dong."]);

    client.send("leak", "ON").await?;
    assert_eq!(client.take("pump/set").await?, "ON");
    assert_eq!(said_after(&[]).await?, ["Water on the floor."]);
    stack
        .bus
        .publish(subjects::pin_edge(), PinEdge { pin: "button".into(), on: true, ..PinEdge::default() })
        .await;
    assert_eq!(client.take("pump/set").await?, "OFF");

    client.retain("washer", "").await?;
    let store = steward_kit::store::Store::new(&stack.bus, &stack.config);
    let is_saved = async || {
        store
            .last(subjects::rule_marks())
            .await
            .is_ok_and(|last| format!("{last:?}").contains("bell\\\":\\\"held"))
    };
    eventually("the marks to be stored", is_saved).await?;
    stack.signal_service("ha-bridge", Signal::KILL)?;
    while client.take("steward/status").await? != "offline" {}
    stack.until("ha-bridge", State::Ready).await?;
    assert!(said_after(&[done]).await?.is_empty());
    assert_eq!(stack.log().matches("that are not JSON").count(), 1);
    Ok(())
}

#[tokio::test]
async fn a_room_asks_a_rules_question_and_says_a_broadcast() -> Result<()> {
    let (broker, voice) = (Mosquitto::start().await?, Voice::english().await?);
    let client = broker.client("#").await?;
    let rule =
        "rules: [{when: {topic: soil, below: 20}, ask: 'Shall I water the garden?', do: turn on the pump}]";
    let mut room = Room::start(&format!("{}\n{rule}", broker.section(DEVICES)), Acoustics::Headset).await?;
    for (answer, commands) in [("No, thank you.", 0), ("Yes, please.", 1)] {
        let mut listens = room.stack.bus.follow(subjects::listen()).await?;
        client.send("soil", 50).await?;
        client.send("soil", 12).await?;
        assert_eq!(room.next_turn().await?.reply, "Shall I water the garden?");
        within("the room to listen", listens.next()).await?;
        assert_eq!(room.converse(&voice.say(answer).await?).await?.0.actions.len(), commands);
    }
    assert_eq!(client.heard("pump/set"), ["ON"]);

    let turn = room.stack.ask(&["announce that dinner is ready"]).await?;
    assert_eq!(turn["calls"][0]["name"], "HassBroadcast", "{turn}");
    assert_eq!(room.next_turn().await?.reply.to_lowercase(), "dinner is ready");
    room.stop().await
}
