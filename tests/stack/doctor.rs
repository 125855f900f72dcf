//! `steward doctor`, and the other commands that help to set up.

use anyhow::Result;
use steward_testbed::{
    Acoustics, HomeAssistant, Mosquitto, Outcome, Peer, Script, ScriptedModel, SoundServer, Stack,
    eventually, steward,
};

#[tokio::test]
async fn the_doctor_names_each_fault_with_its_cure_and_then_finds_all_well() -> Result<()> {
    let (folder, home, broker) = (tempfile::tempdir()?, HomeAssistant::start()?, Mosquitto::start().await?);
    let (model, sound) = (ScriptedModel::start().await?, SoundServer::start(Acoustics::Headset).await?);
    let examine = async |yaml: String, environment: &[(&str, String)]| {
        std::fs::write(
            folder.path().join("steward.yaml"),
            format!("{yaml}\ntts: {{voices: {{zh: espeak}}}}"),
        )?;
        Outcome::of(steward(folder.path()).arg("doctor").envs(environment.iter().cloned())).await
    };
    let (llms, will) = (
        format!("llms: {{{}}}", model.section_with("m", "api_key: sk-hidden")),
        broker.client("steward/#").await?,
    );
    model.push(Script::status(401));
    let sick = [
        home.section("wrong"),
        broker.section("").replace(Mosquitto::PASSWORD, "wrong"),
        llms.clone(),
        "asr: {model: whisper-small}".into(),
    ];
    let report = examine(sick.join("\n") + "\nnats: {server: nowhere}\nmodels: {cache: empty}", &[]).await?;
    for cure in [
        "`nats.server`",
        "steward models pull",
        "`wakeword.device`",
        "`player.device`",
        "`home_assistant.token`",
        "`mqtt.password`",
        "`api_key`",
    ] {
        assert!(
            report.stdout.lines().any(|line| line.starts_with("FAULT") && line.contains(cure)),
            "{cure}: {report:?}"
        );
    }
    assert!(!report.succeeded && !report.stdout.contains("sk-hidden"));
    assert!(examine("lenguage: en".into(), &[]).await?.stdout.starts_with("FAULT  configuration"));

    model.push(Script::text("OK"));
    let report =
        examine([home.section(&home.token), broker.section(""), llms].join("\n"), &sound.environment())
            .await?;
    assert!(report.succeeded && report.stdout.contains("exposed entities"), "{report:?}");
    assert_eq!(will.heard("steward/status"), [""; 0]);
    assert!(
        Outcome::of(steward(folder.path()).arg("devices").envs(sound.environment()))
            .await?
            .stdout
            .contains("Desk Microphone")
    );
    Ok(())
}

#[tokio::test]
async fn init_writes_what_loads_and_watch_follows_a_turn() -> Result<()> {
    let stack = Stack::start_for_text("").await?;
    stack.run(&["init"]).await?.refused("is there already")?;
    assert!(stack.run(&["init", "new.yaml"]).await?.succeeded);
    let uncommented =
        std::fs::read_to_string(stack.path("new.yaml"))?.replace("\n# ", "\n").replace("${", "{");
    std::fs::write(stack.path("all.yaml"), uncommented.replace(" {HA_TOKEN}", " a"))?;
    for file in ["new.yaml", "all.yaml"] {
        let listed = stack.run(&["models", "list", "--config", file]).await?;
        assert!(listed.succeeded, "{listed:?}");
    }
    assert!(stack.run(&["completions", "bash"]).await?.stdout.contains("approvals"));

    let mut watch =
        Peer::start(stack.command(&["watch"]).stderr(std::fs::File::create(stack.path("watch"))?))?;
    eventually("the watch", async || {
        std::fs::read_to_string(stack.path("watch")).is_ok_and(|it| it.contains("watching"))
    })
    .await?;
    stack.ask(&["turn on the kitchen light"]).await?;
    for wanted in [
        "turn on the kitchen light",
        "The kitchen light is on.",
        "finished by way of home; turn_on light.kitchen done",
    ] {
        assert!(watch.line().await?.ends_with(wanted), "{wanted}");
    }
    Ok(())
}
