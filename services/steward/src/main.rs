//! The command line: one executable for every service and for the commands that talk to them.

mod approvals;
mod ask;
mod backup;
#[cfg(feature = "tts")]
mod bench;
mod bus;
mod calls;
mod chat;
mod doctor;
mod home;
mod home_timers;
mod import;
mod init;
#[cfg(feature = "room")]
mod listen;
mod models;
mod output;
mod services;
mod settings;
mod terminal;
mod threads;
mod up;
mod watch;

use std::{path::PathBuf, process::ExitCode};

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};
use services::ServiceName;
use settings::Settings;
use steward_kit::{config::Config, telemetry, text};

/// Steward (管家): a voice assistant for the home and the telephone, in English and Mandarin.
#[derive(Parser)]
#[command(name = "steward", version)]
struct Cli {
    #[command(flatten)]
    settings: Settings,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Start NATS and every service, and keep them running
    Up(up::Options),
    /// Run one service against the configured NATS
    Run { service: ServiceName },
    /// Run NATS alone, or see its users
    #[command(subcommand)]
    Bus(bus::Command),
    /// Take one turn, typed or recorded, with no wake phrase
    Ask(ask::Options),
    /// Play a recording as a room's microphone, in real time; it needs the wake phrase
    #[cfg(feature = "room")]
    Listen(listen::Options),
    /// Have a conversation in the terminal
    Chat(terminal::Speaker),
    /// See or replace the home
    #[command(subcommand)]
    Home(HomeCommand),
    /// See, change, fork or delete conversations
    #[command(subcommand)]
    Threads(threads::Command),
    /// See and decide what waits for a person
    #[command(subcommand)]
    Approvals(approvals::Command),
    /// Show the latest telephone calls, with what was said
    Calls(calls::Options),
    /// Write everything that the running stack has stored to a file
    Backup { file: PathBuf },
    /// Fill an empty store from a backup, while Steward is stopped
    Restore { file: PathBuf },
    /// Print the way from a request to its reply, as Mermaid
    #[cfg(feature = "agent")]
    Graph,
    /// Print what happens on the bus
    Watch(watch::Options),
    /// Check everything that Steward needs, and say how to mend each fault
    Doctor,
    /// Time spoken commands on this machine, with the sample home
    #[cfg(feature = "tts")]
    Bench(bench::Options),
    /// List the microphones and loudspeakers
    #[cfg(feature = "room")]
    Devices,
    /// Write a commented configuration
    Init {
        #[arg(default_value = settings::CONFIG_NAME)]
        file: PathBuf,
    },
    /// Make a configuration from moss's config.yml or .env, or from a YAML list of LangChain's models
    Import {
        file: PathBuf,
        /// The file to write, or - for standard output
        #[arg(long, default_value = settings::CONFIG_NAME, value_name = "FILE")]
        out: PathBuf,
    },
    /// Print the completions for a shell
    Completions { shell: clap_complete::Shell },
    /// See or fetch model files
    #[command(subcommand)]
    Models(ModelsCommand),
}

#[derive(Subcommand)]
enum HomeCommand {
    /// Show the entities as they are now
    List {
        /// Print them as a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Replace the simulated home with the one in a file
    Load { file: PathBuf },
}

#[derive(Subcommand)]
enum ModelsCommand {
    /// Show the configured models, and whether their files are here
    List,
    /// Fetch the named models, or all the configured ones
    Pull {
        names: Vec<String>,
        /// Fetch them even if they are in the cache
        #[arg(long)]
        force: bool,
    },
}

async fn run(Cli { settings, command }: Cli) -> Result<()> {
    let config: Config = match &command {
        // These work whatever state the configuration is in.
        Command::Doctor => return doctor::run(&settings).await,
        Command::Init { file } => return init::run(file),
        Command::Import { file, out } => return import::run(file, out),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "steward", &mut script);
            return output::line(String::from_utf8(script)?.trim_end());
        }
        #[cfg(feature = "room")]
        Command::Devices => return doctor::list_devices(),
        #[cfg(feature = "gateway")]
        Command::Run { service: ServiceName::Gateway } => {
            let mut config = settings.config_of_running_stack()?;
            settings.guard_gateway(&mut config)?;
            config
        }
        #[cfg(feature = "tts")]
        Command::Bench(_) => settings.own_config()?,
        Command::Up(_) | Command::Bus(bus::Command::Serve { .. }) | Command::Restore { .. } => {
            settings.own_config()?
        }
        _ => settings.config_of_running_stack()?,
    };
    let name = if let Command::Run { service } = &command { service.as_str() } else { "steward" };
    let traces = telemetry::init(name, &config)?;
    let outcome = carry_out(command, &settings, config).await;
    traces.flush().await;
    outcome
}

async fn carry_out(command: Command, settings: &Settings, config: Config) -> Result<()> {
    match command {
        Command::Up(options) => up::run(settings, config, options).await,
        Command::Run { service } => service.run(config).await,
        Command::Bus(command) => bus::run(settings, config, command).await,
        #[cfg(feature = "tts")]
        Command::Bench(options) => bench::run(config, options).await,
        Command::Ask(options) => ask::run(&config, options).await,
        #[cfg(feature = "room")]
        Command::Listen(options) => listen::run(config, options).await,
        Command::Chat(speaker) => chat::run(&config, speaker).await,
        Command::Home(HomeCommand::List { json }) => home::list(&config, json).await,
        Command::Home(HomeCommand::Load { file }) => home::load(&config, &file).await,
        Command::Threads(command) => threads::run(&config, command).await,
        Command::Backup { file } => backup::back_up(&config, &file).await,
        Command::Restore { file } => backup::restore(settings, config, &file).await,
        Command::Watch(options) => watch::run(&config, options).await,
        Command::Calls(options) => calls::run(&config, options).await,
        Command::Approvals(command) => approvals::run(&config, command).await,
        #[cfg(feature = "agent")]
        Command::Graph => output::line(steward_agent::mermaid()),
        Command::Models(ModelsCommand::List) => models::list(&config),
        Command::Models(ModelsCommand::Pull { names, force }) => models::pull(&config, &names, force).await,
        // `run` has dealt with those that need no configuration.
        _ => Ok(()),
    }
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    steward_kit::install_tls();
    // One thread is enough: models and sound cards have their own.
    let outcome =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(Into::into).and_then(
            |runtime| {
                let outcome = runtime.block_on(run(cli));
                // A read of the terminal may never return.
                runtime.shutdown_background();
                outcome
            },
        );
    match outcome {
        Err(error) if !output::is_closed(&error) => {
            output::note(format_args!("steward: {}", text::one_line(&format!("{error:#}"))));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
