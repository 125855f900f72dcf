use anyhow::Context;
use serde_json::Value;
use steward_kit::audio;
use steward_testbed::{Acoustics, MqttClient, SoundServer, Voice, eventually, free_port, http, installed};

use super::*;

const CONFIG: &str = "
mqtt:
  url: mqtt://mosquitto
  user: steward
  devices: {switch.pump: {name: Garden Pump, command_topic: pump/set, state_topic: pump/state}}
gateway: {http: '0.0.0.0:8470'}
tts: {voices: {zh: espeak}}
ivr: {sip: '0.0.0.0:5060', peers: [127.0.0.1]}
gpio: {commands: tools.json}
agent: {answers: qa_pairs.json}
";
const FILES: [(&str, &str); 3] = [
    ("steward.yaml", CONFIG),
    ("tools.json", r#"[{"token": "{user}", "command": "id -un"}]"#),
    ("qa_pairs.json", r#"[{"question": "Who runs the pins?", "answer": "It is {user}."}]"#),
];

struct Compose {
    environment: Vec<(&'static str, String)>,
}

impl Compose {
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(installed("deploy/bin/docker-compose"));
        command.current_dir(repository("")).envs(self.environment.clone()).args(arguments.split(' '));
        command
    }

    async fn run(&self, arguments: &str) -> Result<String> {
        output_of(&mut self.command(arguments)).await
    }

    async fn ask(&self, arguments: &[&str]) -> Result<Value> {
        let mut command = self.command("exec -T nats steward ask --json");
        Ok(serde_json::from_str(&output_of(command.args(arguments)).await?)?)
    }
}

#[tokio::test]
async fn speech_goes_in_a_device_changes_over_mqtt_and_the_reply_is_heard() -> Result<()> {
    build_image().await?;
    let (folder, room) = (open_folder()?, SoundServer::start(Acoustics::Headset).await?);
    FILES.iter().try_for_each(|(name, text)| fs::write(folder.path().join(name), text))?;
    copy_models(&folder.path().join("models")).await?;
    let (console, broker, project) =
        (free_port()?, free_port()?, format!("steward-test-{}", std::process::id()));
    let compose = Compose {
        environment: vec![
            ("COMPOSE_PROJECT_NAME", project.clone()),
            ("COMPOSE_PROFILES", "pulse,telephone,gpio".into()),
            ("STEWARD_IMAGE", IMAGE.into()),
            ("STEWARD_FOLDER", folder.path().display().to_string()),
            ("MODELS_FOLDER", folder.path().join("models").display().to_string()),
            ("PULSE_SOCKET", room.socket().display().to_string()),
            // Any device lets the container start. The owner's commands need no pins.
            ("GPIO_CHIP", "/dev/null".into()),
            ("CONSOLE_PORT", format!("127.0.0.1:{console}")),
            ("MQTT_PORT", format!("127.0.0.1:{broker}")),
            ("SATELLITES_PORT", format!("127.0.0.1:{}", free_port()?)),
            ("SIP_PORT", format!("127.0.0.1:{}", free_port()?)),
            ("RTP_PORTS", free_port()?.to_string()),
        ],
    };
    let _clean_up = CleanUp(compose.command("down --volumes --timeout 1").into_std());
    let outcome = async {
        compose.run("up --detach --no-build --scale asr=2").await?;
        let is_healthy = async || {
            let states = compose.run("ps --format {{.Health}}").await.unwrap_or_default();
            states.lines().filter(|state| *state == "healthy").count() == 12
        };
        eventually("twelve healthy containers", is_healthy).await?;

        let token = compose.run("exec -T gateway cat /data/gateway-token").await?;
        let system = http()?.get(format!("http://127.0.0.1:{console}/v1/models"));
        assert_eq!(system.try_clone().context("it has a body")?.send().await?.status(), 401);
        assert_eq!(system.bearer_auth(token.trim()).send().await?.status(), 200);
        assert_eq!(compose.run("exec -T agent id -u").await?.trim(), "1000");
        assert!(compose.run("exec -T agent touch /data/x").await.is_err(), "its root is writable");
        assert_eq!(compose.ask(&["Who runs the pins?"]).await?["reply"], "It is steward.");

        let password = compose.run("exec -T mosquitto cat /run/mqtt/password").await?;
        let pump = MqttClient::connect(broker, "steward", &password, "#").await?;
        room.speak(&Voice::english().await?.say("Hey Steward, turn on the garden pump.").await?).await?;
        let start = room.position();
        assert_eq!(pump.take("pump/set").await?, "ON");
        pump.send("pump/state", "ON").await?;
        assert!(pump.take("steward/room/reply").await?.contains("The garden pump is on."));
        audio::write_wav(&folder.path().join("heard.wav"), &room.played_since(start))?;
        let heard = compose.ask(&["--wav", "/etc/steward/heard.wav"]).await?;
        crate::assert_resembles(heard["transcript"].as_str().unwrap_or_default(), "the garden pump is on");

        let (network, bridge) = (format!("{project}_default"), format!("{project}-ha-bridge-1"));
        docker(&["network", "disconnect", &network, &bridge]).await?;
        let cut_off = compose.ask(&["turn off the garden pump"]).await.map(|turn| crate::actions(&turn));
        assert!(!cut_off.unwrap_or_default().concat().contains("done"));
        docker(&["network", "connect", &network, &bridge]).await?;
        let is_back = async || {
            drop(pump.send("pump/state", "ON").await);
            compose
                .ask(&["is the garden pump on?"])
                .await
                .is_ok_and(|turn| turn["reply"] == "Yes, the garden pump is on.")
        };
        eventually("ha-bridge to be back", is_back).await?;
        assert!(pump.heard("pump/set").is_empty(), "a command was carried out late");
        anyhow::Ok(())
    };
    let outcome = outcome.await;
    let logs = compose.run("logs").await?;
    assert!(!logs.contains("Violation"), "{logs}");
    outcome.context(logs)
}

#[tokio::test]
async fn a_full_disk_is_named_and_corrupts_nothing() -> Result<()> {
    build_image().await?;
    let script = r#"
        start() { steward up >/tmp/log 2>&1 & until grep -q ^ready /tmp/log; do sleep 0.2; done; }
        start
        steward ask --thread kept "what time is it?" >/dev/null
        cat /dev/zero >/data/filler 2>/dev/null
        for turn in $(seq 40); do steward ask --thread kept "what is the date?" 2>&1 >/dev/null || break; done
        rm /data/filler
        kill $!; wait; rm /tmp/log; start
        steward ask --thread kept "turn on the kitchen light"
        steward threads show kept"#;
    let settings =
        ["--tmpfs=/data:size=4m,uid=1000", "--env=STEWARD_MODELS__DOWNLOAD=false", "--network=none"];
    let printed =
        docker(&[&["run", "--rm"], &settings[..], &[IMAGE, "timeout", "90", "bash", "-c", script]].concat())
            .await?;
    for wanted in ["is full", "what time is it?", "The kitchen light is on."] {
        assert!(printed.contains(wanted), "{printed}");
    }
    Ok(())
}
