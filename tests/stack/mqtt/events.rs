//! What Steward publishes and takes by topic, and how it shows in a real Home Assistant.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use steward_testbed::{
    Acoustics, HomeAssistant, Mosquitto, MqttClient, Room, Signal, Stack, Voice, eventually,
};

async fn take_json(client: &MqttClient, topic: &str) -> Result<Value> {
    Ok(serde_json::from_str(&client.take(topic).await?)?)
}

#[tokio::test]
async fn a_request_by_topic_is_answered_and_a_retained_one_is_not() -> Result<()> {
    let broker = Mosquitto::start().await?;
    let client = broker.client("#").await?;
    client.retain("steward/ask", "turn off the attic fan").await?;
    let devices = "devices: {fan.attic: {name: Attic Fan, command_topic: attic/set}}";
    let stack = Stack::start_for_text(&broker.section(devices)).await?;
    assert_eq!(client.take("steward/status").await?, "online");

    client.send("steward/ask", json!({"text": "turn on the attic fan", "id": 7})).await?;
    let answer = take_json(&client, "steward/answer").await?;
    assert_eq!((&answer["id"], &answer["route"]), (&json!(7), &json!("home")));
    assert_eq!(take_json(&client, "steward/mqtt/transcript").await?["text"], "turn on the attic fan");
    assert_eq!(take_json(&client, "steward/mqtt/action").await?["outcome"], "sent");
    assert_eq!(take_json(&client, "steward/mqtt/reply").await?["reply"], answer["reply"]);
    assert_eq!(client.heard("attic/set"), ["ON"]);

    for (topic, payload, cause) in [
        ("steward/ask", "{\"txet\": 1}", "txet"),
        ("steward/say", "", "no text"),
        ("steward/say", &"a".repeat(40_000), "limit"),
        ("steward/hall/volume/set", "loud", "0 to 100"),
    ] {
        client.send(topic, payload).await?;
        let answer = take_json(&client, "steward/answer").await?;
        assert!(answer["error"].as_str().is_some_and(|error| error.contains(cause)), "{answer}");
    }
    stack.signal_service("ha-bridge", Signal::KILL)?;
    assert_eq!(client.take("steward/status").await?, "offline");
    assert_eq!(client.take("steward/status").await?, "online");
    Ok(())
}

#[tokio::test]
async fn a_room_appears_in_home_assistant_and_takes_its_volume_from_there() -> Result<()> {
    let (broker, real) = (Mosquitto::start().await?, HomeAssistant::start()?);
    let client = broker.client("steward/#").await?;
    let flow = real.post("/api/config/config_entries/flow", json!({"handler": "mqtt"})).await?;
    let step = format!("/api/config/config_entries/flow/{}", flow["flow_id"].as_str().context("no flow")?);
    let login = json!({"broker": "127.0.0.1", "port": broker.port, "username": Mosquitto::USER, "password": Mosquitto::PASSWORD,
        "other_settings": {"set_client_cert": false, "set_ca_cert": "off"}});
    let added = real.post(&step, login).await?;
    assert_eq!(added["type"], "create_entry", "{added}");
    let yaml = format!("{}\n{}\nroom: {{name: den}}", broker.section(""), real.section(&real.token));
    let mut room = Room::start(&yaml, Acoustics::Headset).await?;

    let entity = async |name: &str| {
        let mut found = None;
        eventually(name, async || {
            found = real.entity_ending(name).await.ok();
            found.is_some()
        })
        .await?;
        found.context("it was just found")
    };
    let (volume, mute, say) = (
        entity("steward_den_volume").await?,
        entity("steward_den_mute").await?,
        entity("steward_den_say").await?,
    );
    let until = async |id: &str, state: &str| {
        eventually(id, async || real.entity(id).await.is_ok_and(|it| it["state"] == state)).await
    };
    until(&mute, "off").await?;
    real.post("/api/services/number/set_value", json!({"entity_id": volume, "value": 40})).await?;
    until(&volume, "40").await?;

    for (service, state, is_audible) in [("turn_on", "on", false), ("turn_off", "off", true)] {
        real.post(&format!("/api/services/switch/{service}"), json!({"entity_id": mute})).await?;
        until(&mute, state).await?;
        let start = room.sound.position();
        real.post(
            "/api/services/notify/send_message",
            json!({"entity_id": say, "message": "The washer has finished."}),
        )
        .await?;
        assert_eq!(room.next_turn().await?.reply, "The washer has finished.");
        assert_eq!(
            room.sound.played_since(start).samples.iter().any(|sample| sample.abs() > 0.01),
            is_audible
        );
    }

    room.converse(&Voice::english().await?.say("Hey Steward, turn on the bed light.").await?).await?;
    assert_eq!(take_json(&client, "steward/den/wake").await?["phrase"], "hey steward");
    assert_eq!(take_json(&client, "steward/den/action").await?["entity_id"], "light.bed_light");
    let states = || client.heard("steward/den/state").join(" ");
    eventually("the states", async || states().ends_with("listening thinking speaking idle"))
        .await
        .with_context(states)?;
    room.stop().await?;
    until(&volume, "unavailable").await
}
