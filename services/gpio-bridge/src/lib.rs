//! The board: pins, the owner's commands, camera and screen, as tools on the bus.

mod commands;
mod names;
mod pins;
mod process;
mod sight;
mod status;

use std::cell::RefCell;

use anyhow::{Context, Result};
pub use commands::check_file;
use commands::{Command, CommandFile, Shell};
use pins::Pins;
use sight::Sight;
use status::Status;
use steward_kit::{service::Service, tools};
use steward_proto::v1::{CallTool, Tool};
use tokio::sync::watch;

const NO_PARAMETERS: &str = r#"{"type":"object","properties":{}}"#;

/// What a tool does.
#[derive(Clone)]
enum Job {
    Command(Command),
    Pin(pins::Job),
    Vision,
    Screen,
}

pub async fn serve(Service { config, bus, health }: Service) -> Result<()> {
    let settings = &config.gpio;
    if !(settings.has_devices() || settings.camera || settings.screen) {
        health.ready("no pins, commands, camera or screen are configured");
        return std::future::pending().await;
    }
    let status = Status::new(health);
    // Nothing below is spawned, so that dropping this future puts the outputs at their safe levels.
    let pins = Pins::new(settings, &status);
    let sight = Sight::new(&config, &status).await?;
    let file = CommandFile::new(settings, &status);
    let shell = Shell::new(settings);

    let (offered, jobs) = (watch::Sender::new(Vec::new()), RefCell::new(Vec::new()));
    let offer_with = |commands: Vec<Command>| {
        let commands = commands.into_iter().map(|command| (shell.tool(&command), Job::Command(command)));
        let of_pins = pins.tools().into_iter().map(|(tool, job)| (tool, Job::Pin(job)));
        let (mut tools, new_jobs): (Vec<Tool>, _) = commands.chain(of_pins).chain(sight.tools()).unzip();
        names::settle(&mut tools);
        jobs.replace(new_jobs);
        offered.send_replace(tools);
    };
    let run = async |_, call: CallTool| {
        let place = offered.borrow().iter().position(|tool| tool.name == call.name);
        let job = jobs.borrow().get(place.unwrap_or(usize::MAX)).cloned();
        match job.context("the tool has been removed")? {
            Job::Command(command) => shell.run(&command).await,
            Job::Pin(job) => pins.run(job, &call).await,
            Job::Vision => sight.vision(&call).await,
            Job::Screen => sight.screen(&call).await,
        }
    };
    // The first toolbox is whole, or a command's token would briefly go to a pin.
    offer_with(file.read().await.unwrap_or_default());
    // Each board on a bus has its own toolbox.
    let provider = format!("gpio-bridge-{}", config.room.site()?);
    let tend = async { tokio::join!(pins.tend(&bus), file.follow(&offer_with), sight.load_classifier()) };
    tokio::select! {
        biased;
        outcome = tools::offer(&bus, &provider, offered.subscribe(), run) => outcome,
        never = async { tend.await; std::future::pending().await } => never,
    }
}
