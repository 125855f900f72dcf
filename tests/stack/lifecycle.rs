//! Starting, stopping and surviving.

use std::{path::Path, process::Stdio};

use anyhow::Result;
use steward_kit::{
    bus::Bus,
    config::Nats,
    health::{self, State},
};
use steward_testbed::{Outcome, Signal, Stack, eventually, free_port, signal, steward, within};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpSocket, TcpStream},
    process::Command,
};

use crate::actions;

const SERVICES: [&str; 9] =
    ["agent", "asr", "gateway", "gpio-bridge", "ha-bridge", "ivr-bridge", "player", "tts", "wakeword"];

fn is_alive(pid: u32) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "))
}

#[tokio::test]
async fn without_a_sound_card_it_says_so_and_serves_text() -> Result<()> {
    let stack = Stack::start("").await?;
    let log = stack.log();
    for said in ["no microphone", "no loudspeaker", "simulated sample home", "still answers text and files"] {
        assert_eq!(log.matches(said).count(), 1, "{said}");
    }
    assert!(!log.contains("ALSA lib"));
    assert!(log.contains(&format!("ready: the console is at http://{}", stack.config.gateway.http)));
    assert_eq!(actions(&stack.ask(&["turn on the kitchen light"]).await?), ["turn_on light.kitchen done"]);

    let mut console = TcpStream::connect(stack.config.gateway.http).await?;
    console.write_all(b"GET /status HTTP/1.0\r\n\r\n").await?;
    let mut page = String::new();
    within("the console", console.read_to_string(&mut page)).await??;
    assert!(SERVICES.iter().all(|service| page.contains(service)) && page.contains("simulated"), "{page}");
    Ok(())
}

#[tokio::test]
async fn no_process_is_left_however_it_is_stopped() -> Result<()> {
    for how in [Signal::INT, Signal::TERM, Signal::KILL] {
        let mut stack = Stack::start("").await?;
        let children = stack.children()?;
        assert_eq!(children.len(), SERVICES.len() + 1);
        assert_eq!(stack.stop(how).await?.success(), how != Signal::KILL);
        let all_ended = || !children.iter().any(|(_, pid)| is_alive(*pid));
        assert!(all_ended() || how == Signal::KILL);
        eventually("every child to end", async || all_ended()).await?;
        stack.run(&["ask", "what time is it"]).await?.refused("steward up")?;
    }
    Ok(())
}

#[tokio::test]
async fn a_killed_service_is_restarted_and_its_question_outlives_it() -> Result<()> {
    let stack = Stack::start("").await?;
    stack.ask(&["--thread", "我的 thread.*", "turn on the fan"]).await?;
    for service in ["agent", "ha-bridge"] {
        let before = stack.until(service, State::Ready).await?;
        stack.signal_service(service, Signal::KILL)?;
        assert_ne!(stack.until(service, State::Ready).await?.pid, before.pid);
    }
    let answer = stack.ask(&["--thread", "我的 thread.*", "the one in the office"]).await?;
    assert_eq!(actions(&answer), ["turn_on fan.office done"]);
    Ok(())
}

#[tokio::test]
async fn every_service_reconnects_after_nats_is_killed() -> Result<()> {
    let stack = Stack::start("").await?;
    let before = stack.children()?;
    stack.signal_service("nats-server", Signal::KILL)?;
    eventually("all to be back", async || {
        stack.log().matches("connected to the bus").count() >= SERVICES.len()
    })
    .await?;
    assert_eq!(
        actions(&stack.ask(&["turn on the desk lamp", "--out", "reply.wav"]).await?),
        ["turn_on light.desk_lamp done"]
    );
    assert_eq!(stack.children()?.iter().filter(|child| before.contains(child)).count(), SERVICES.len());
    assert!(stack.log().matches("the bus is unreachable").count() <= SERVICES.len() + 1);
    Ok(())
}

#[tokio::test]
async fn services_start_before_nats_and_each_stops_cleanly() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let port = free_port()?.to_string();
    let url = format!("nats://127.0.0.1:{port}");
    let yaml = format!(
        "nats: {{url: '{url}', password: sesame}}\ngateway: {{http: '127.0.0.1:0'}}\ntts: {{voices: {{zh: espeak}}}}"
    );
    std::fs::write(folder.path().join("steward.yaml"), yaml)?;
    let log = |service| folder.path().join(service);
    let mut services = Vec::new();
    for service in SERVICES {
        services.push(
            steward(folder.path())
                .args(["run", service])
                .stderr(std::fs::File::create(log(service))?)
                .spawn()?,
        );
    }
    let has_tried = |service| {
        std::fs::read_to_string(log(service)).is_ok_and(|log| log.contains("the bus is unreachable"))
    };
    eventually("each to miss the bus", async || SERVICES.into_iter().all(has_tried)).await?;

    let mut nats = Command::new(if Path::new("/usr/sbin/nats-server").exists() {
        "/usr/sbin/nats-server"
    } else {
        "nats-server"
    });
    nats.args(["-a", "127.0.0.1", "-p", &port, "--user", "steward", "--pass", "sesame", "-js", "-sd"])
        .arg(folder.path());
    let _nats = nats.stderr(Stdio::null()).kill_on_drop(true).spawn()?;
    let bus = Bus::join(
        &Nats { url: Some(url), password: Some("sesame".to_owned().into()), ..Nats::default() },
        None,
    )
    .await?;
    let started = async || {
        health::discover(&bus)
            .await
            .unwrap_or_default()
            .iter()
            .filter(|it| it.state != State::Starting)
            .count()
    };
    eventually("each to start", async || started().await == SERVICES.len()).await?;
    let turn = Outcome::of(steward(folder.path()).args(["ask", "--json", "turn on the floor lamp"]))
        .await?
        .json()?;
    assert_eq!(actions(&turn[0]), ["turn_on light.floor_lamp done"]);

    for (mut service, how) in services.into_iter().zip([Signal::INT, Signal::TERM].into_iter().cycle()) {
        signal(service.id().unwrap(), how)?;
        assert!(within("a service to stop", service.wait()).await??.success());
    }
    Ok(())
}

#[tokio::test]
async fn two_stacks_run_side_by_side_but_share_neither_port_nor_folder() -> Result<()> {
    let (first, second) = (Stack::start("").await?, Stack::start("").await?);
    first.ask(&["turn on the kitchen light"]).await?;
    let port = first.config.gateway.http.port().to_string();
    first
        .run(&["up", "--data", "other", "--port", &port])
        .await?
        .refused(&format!("cannot use port {port}"))?;
    first.run(&["up", "--port", "0"]).await?.refused("already runs")?;
    assert_eq!(
        (first.state_of("light.kitchen").await?, second.state_of("light.kitchen").await?),
        ("on".into(), "off".into())
    );
    Ok(())
}

#[tokio::test]
async fn a_services_port_is_kept_for_it_while_it_is_down() -> Result<()> {
    let stack = Stack::start_for_text("").await?;
    let (address, supervisor) = (stack.config.gateway.http, stack.process.id().unwrap());
    let (_, gateway) = stack.children()?.into_iter().find(|(name, _)| name == "gateway").unwrap();
    signal(supervisor, Signal::STOP)?;
    signal(gateway, Signal::KILL)?;
    eventually("the gateway to end", async || TcpStream::connect(address).await.is_err()).await?;
    assert!(TcpSocket::new_v4()?.bind(address).is_err());
    signal(supervisor, Signal::CONT)?;
    eventually("the gateway to be back", async || TcpStream::connect(address).await.is_ok()).await
}
