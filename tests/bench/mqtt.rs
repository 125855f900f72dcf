//! A command to an MQTT device, with the broker quiet and then flooded.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::json;
use steward_proto::v1::action_result::Outcome;
use steward_testbed::{Mosquitto, Signal, Stack, eventually};
use tokio::time::{interval, sleep};

use crate::agent::{in_milliseconds, microseconds};

const SENSORS: usize = 500;
const TURNS: usize = 200;
const BURSTS_PER_SECOND: u32 = 100;

pub async fn measure() -> Result<()> {
    let broker = Mosquitto::start().await?;
    let client = broker.client("nothing").await?;
    for number in 0..SENSORS {
        let sensor = json!({"name": format!("Meter {number}"), "state_topic": format!("meters/{number}"), "value_template": "{{ value_json.power }}"});
        client.retain(&format!("homeassistant/sensor/meter{number}/config"), sensor).await?;
    }
    // Its command is its state, so it confirms as fast as the broker can.
    let mut stack = Stack::start_for_text(
        &broker.section("devices: {light.porch: {command_topic: porch, state_topic: porch}}"),
    )
    .await?;
    eventually("the sensors", async || {
        stack.state_of("sensor.meter_499").await.is_ok_and(|state| !state.is_null())
    })
    .await?;

    println!("\n| messages a second | a confirmed command, ms |\n|---|---|");
    for rate in [0, 5_000] {
        let (start, mut sent, mut times) = (Instant::now(), 0, Vec::new());
        let flood = async {
            let mut ticks = interval(Duration::from_secs(1) / BURSTS_PER_SECOND);
            loop {
                ticks.tick().await;
                for _ in 0..rate / BURSTS_PER_SECOND {
                    sent += 1;
                    client
                        .send(&format!("meters/{}", sent % SENSORS), json!({"power": sent, "voltage": 230.1}))
                        .await?;
                }
            }
        };
        let converse = async {
            for number in 0..TURNS {
                sleep(Duration::from_millis(23)).await;
                let start = Instant::now();
                let record = stack.turn("t", ["turn on the porch", "turn off the porch"][number % 2]).await?;
                times.push(microseconds(start));
                ensure!(record.actions.first().is_some_and(|it| it.outcome() == Outcome::Done), "{record:?}");
            }
            Ok(())
        };
        tokio::select! {
            failed = flood => return failed,
            done = converse => done?,
        }
        println!("| {:.0} | {} |", sent as f64 / start.elapsed().as_secs_f64(), in_milliseconds(times));
    }
    stack.stop(Signal::TERM).await.map(drop)
}
