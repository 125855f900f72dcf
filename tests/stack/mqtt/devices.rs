//! The tests play the devices, with messages in the forms of Zigbee2MQTT and of Home Assistant's discovery.

use anyhow::Result;
use serde_json::{Value, json};
use steward_kit::health::State;
use steward_testbed::{Mosquitto, MqttClient, Stack};

use crate::actions;

const PLAIN: &str = "devices: {
    switch.pump: {name: Pond Pump, state_topic: pond/state, command_topic: pond/set},
    fan.attic: {name: Attic Fan, command_topic: attic/set}}";

fn zigbee_devices() -> Value {
    let switched = |name, on, off| json!({"type": "binary", "name": name, "property": name, "access": 7, "value_on": on, "value_off": off});
    let number = |name, access, min, max| json!({"type": "numeric", "name": name, "property": name, "access": access, "value_min": min, "value_max": max});
    let device = |address, name, exposes: Value| json!({"ieee_address": address, "friendly_name": name, "definition": {"exposes": exposes}});
    let lamp =
        [switched("state", "ON", "OFF"), number("brightness", 7, 0, 254), number("color_temp", 7, 250, 454)];
    let thermostat = [number("current_heating_setpoint", 7, 5, 30), number("local_temperature", 5, 0, 50)];
    json!([
        {"ieee_address": "0x0", "friendly_name": "Coordinator", "definition": null},
        device("0x1", "study/desk_lamp", json!([{"type": "light", "features": lamp}])),
        device("0x2", "Back door", json!([{"type": "binary", "name": "contact", "property": "contact", "access": 1, "value_on": false, "value_off": true}])),
        device("0x3", "study/radiator", json!([{"type": "climate", "features": thermostat}])),
        device("0x4", "客厅/窗帘", json!([{"type": "cover", "features": [
            {"type": "enum", "name": "state", "property": "state", "access": 3, "values": ["OPEN", "CLOSE", "STOP"]}, number("position", 7, 0, 100)]}])),
    ])
}

/// Asks, checks the command that reaches the device, and has the device report `state`.
async fn exchange(
    stack: &Stack,
    client: &MqttClient,
    request: &str,
    topic: &str,
    command: Value,
    state: Value,
) -> Result<()> {
    let device = async {
        let sent = client.take(&format!("{topic}/set")).await?;
        client.retain(topic, state).await?;
        anyhow::Ok(sent)
    };
    let arguments = [request];
    let (turn, sent) = tokio::try_join!(stack.ask(&arguments), device)?;
    assert_eq!(serde_json::from_str::<Value>(&sent)?, command, "{request}");
    assert!(matches!(&actions(&turn)[..], [action] if action.ends_with(" done")), "{turn}");
    Ok(())
}

#[tokio::test]
async fn zigbee2mqtt_alone_makes_a_home() -> Result<()> {
    let broker = Mosquitto::start().await?;
    let client = broker.client("#").await?;
    client.retain("zigbee2mqtt/bridge/devices", zigbee_devices()).await?;
    client.retain("zigbee2mqtt/Back door", json!({"contact": false})).await?;
    let stack = Stack::start_for_text(&broker.section("")).await?;
    let lamp = "zigbee2mqtt/study/desk_lamp";
    assert_eq!(client.take(&format!("{lamp}/get")).await?, r#"{"state":"","brightness":""}"#);
    client.send(lamp, json!({"state": "OFF", "brightness": 254, "color_temp": 300})).await?;
    stack.until_state("light.desk_lamp", Some("off")).await?;

    for (request, topic, command, state) in [
        ("turn on the study lights", lamp, json!({"state": "ON"}), json!({"state": "ON"})),
        (
            "dim the desk lamp to half",
            lamp,
            json!({"state": "ON", "brightness": 127}),
            json!({"state": "ON", "brightness": 127}),
        ),
        (
            "set the desk lamp to 2500 kelvin",
            lamp,
            json!({"state": "ON", "color_temp": 400}),
            json!({"state": "ON", "color_temp": 400}),
        ),
        (
            "set the radiator to 21 degrees",
            "zigbee2mqtt/study/radiator",
            json!({"current_heating_setpoint": 21}),
            json!({"current_heating_setpoint": 21, "local_temperature": 18.5}),
        ),
        (
            "把客厅窗帘开一半",
            "zigbee2mqtt/客厅/窗帘",
            json!({"position": 50}),
            json!({"state": "OPEN", "position": 50}),
        ),
    ] {
        exchange(&stack, &client, request, topic, command, state).await?;
    }
    assert_eq!(stack.ask(&["how warm is the study"]).await?["reply"], "It's 18.5 degrees.");
    assert_eq!(stack.ask(&["is the back door open"]).await?["reply"], "Yes, the back door is open.");

    assert_eq!(actions(&stack.ask(&["turn off the desk lamp"]).await?), ["turn_off light.desk_lamp unknown"]);
    assert_eq!(client.heard(&format!("{lamp}/set")).len(), 1, "a command is never repeated");
    for _ in 0..3 {
        client.send(lamp, "<html>").await?;
    }
    client.send(&format!("{lamp}/availability"), json!({"state": "offline"})).await?;
    stack.until_state("light.desk_lamp", Some("unavailable")).await?;
    assert_eq!(stack.ask(&["turn off the desk lamp"]).await?["reply"], "The desk lamp is unavailable.");
    assert_eq!(stack.log().matches("WARN  ha-bridge").count(), 1);
    assert!(stack.log().contains(&format!("ignored a message on {lamp}")));

    let renamed = zigbee_devices().to_string().replace("Back door", "Garden door");
    client.retain("zigbee2mqtt/bridge/devices", renamed).await?;
    stack.until_state("binary_sensor.back_door", None).await?;
    stack.until_state("binary_sensor.garden_door", Some("unknown")).await
}

#[tokio::test]
async fn discovered_and_configured_devices_outlast_a_restart_of_the_broker() -> Result<()> {
    let mut broker = Mosquitto::start().await?;
    let stack = Stack::start_for_text(&broker.tls_section(Mosquitto::PASSWORD, true, PLAIN)).await?;
    let client = broker.client("#").await?;
    let config = json!({"~": "porch", "name": "Porch Light", "schema": "json", "stat_t": "~", "cmd_t": "~/set", "brightness": true});
    client.retain("porch", json!({"state": "OFF"})).await?;
    client.retain("homeassistant/light/node/porch/config", config).await?;
    stack.until_state("light.porch_light", Some("off")).await?;
    let dimmed = json!({"state": "ON", "brightness": 51});
    exchange(&stack, &client, "porch light to 20%", "porch", dimmed.clone(), dimmed).await?;
    assert_eq!(actions(&stack.ask(&["turn on the attic fan"]).await?), ["turn_on fan.attic sent"]);
    assert_eq!(client.take("attic/set").await?, "ON");

    broker.stop().await?;
    stack.until("ha-bridge", State::Degraded).await?;
    let turn = stack.ask(&["turn on the pond pump"]).await?;
    assert_eq!(actions(&turn), ["turn_on switch.pump failed"]);
    assert_eq!(turn["reply"], "I can't reach the home right now.");

    broker.resume().await?;
    let client = broker.client("#").await?;
    stack.until("ha-bridge", State::Ready).await?;
    client.retain("pond/state", "OFF").await?;
    stack.until_state("switch.pump", Some("off")).await?;
    assert!(client.heard("pond/set").is_empty(), "the failed command ran late");
    exchange(&stack, &client, "porch light off", "porch", json!({"state": "OFF"}), json!({"state": "OFF"}))
        .await?;
    client.retain("homeassistant/light/node/porch/config", "").await?;
    stack.until_state("light.porch_light", None).await?;
    assert_eq!(stack.log().matches("WARN  ha-bridge").count(), 1);
    assert!(!stack.log().contains(Mosquitto::PASSWORD));
    Ok(())
}

#[tokio::test]
async fn a_wrong_password_or_an_unknown_certificate_is_named() -> Result<()> {
    let broker = Mosquitto::start().await?;
    for (password, trusts, key) in
        [("wrong", true, "mqtt.password"), (Mosquitto::PASSWORD, false, "mqtt.ca_file")]
    {
        let stack = Stack::start_for_text(&broker.tls_section(password, trusts, PLAIN)).await?;
        stack.until("ha-bridge", State::Degraded).await?;
        assert_eq!(stack.log().lines().filter(|line| line.contains("WARN") && line.contains(key)).count(), 1);
    }
    Ok(())
}
