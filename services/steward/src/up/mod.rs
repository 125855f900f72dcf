//! `steward up`: NATS and every service, each in its own process.

mod supervisor;

use std::{
    fs::{self, TryLockError},
    net::{Ipv4Addr, SocketAddr},
    path::{Path, PathBuf},
    process::Stdio,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use steward_kit::{
    bus::Bus,
    config::Config,
    health::{self, Instance, State},
    service::StopSignal,
    store::Store,
};
use supervisor::Supervisor;
use tokio::{
    process::Command,
    time::{sleep, timeout},
};

use crate::{
    bus::{server, users},
    models, output,
    services::{self, ServiceName},
    settings::{self, Settings},
};

const BUS_TIMEOUT: Duration = Duration::from_secs(30);
const START_TIMEOUT: Duration = Duration::from_secs(180);

#[derive(Args)]
pub struct Options {
    /// The console's port [default: 8470]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Simulate the home in this file
    #[arg(long, value_name = "FILE")]
    home: Option<PathBuf>,
}

pub async fn run(settings: &Settings, mut config: Config, options: Options) -> Result<()> {
    let mut stop = StopSignal::listen()?;
    if let Some(file) = options.home {
        ensure!(
            config.home_assistant.url.is_none(),
            "--home simulates a home, but `home_assistant.url` names a real one; drop one of them"
        );
        config.home.file = Some(std::path::absolute(file)?);
    }
    services::check(&config)?;
    let data = settings.data()?;
    let _claim = claim(&data)?;
    let (mut bus, mut services) = (Supervisor::default(), Supervisor::default());
    config.gateway.http.set_port(options.port.unwrap_or(config.gateway.http.port()));
    config.gateway.http = services.reserve(config.gateway.http, "--port")?;

    let ivr = &mut config.ivr;
    for (address, key) in [
        (&mut config.gateway.wyoming, "`gateway.wyoming`"),
        (&mut ivr.http, "`ivr.http`"),
        (&mut ivr.audiosocket, "`ivr.audiosocket`"),
    ] {
        if let Some(address) = address {
            *address = services.reserve(*address, key)?;
        }
    }
    if config.satellites.values().any(|satellite| satellite.wyoming.is_none()) {
        config.gateway.satellites = services.reserve(config.gateway.satellites, "`gateway.satellites`")?;
    }
    if let Some(address) = &mut ivr.sip {
        *address = steward_kit::service::bind_udp(*address, "`ivr.sip`")?.local_addr()?;
    }
    let outcome = tokio::select! {
        () = stop.received() => Ok(()),
        Err(error) = start(settings, config, &mut bus, &mut services) => Err(error),
    };
    services.stop().await;
    bus.stop().await;
    drop(fs::remove_file(settings.stack_file()?));
    outcome
}

/// Does `work` on the store while no service runs.
pub async fn with_store_alone<T>(
    settings: &Settings,
    mut config: Config,
    work: impl AsyncFnOnce(Store) -> Result<T>,
) -> Result<T> {
    let (data, mut bus) = (settings.data()?, Supervisor::default());
    let _claim = claim(&data)?;
    let outcome = async {
        if config.nats.url.is_none() {
            start_bus(&mut config, &data, &mut bus).await?;
        }
        work(Store::new(&Bus::connect(&config.nats, None).await?, &config)).await
    };
    let outcome = outcome.await;
    bus.stop().await;
    outcome
}

async fn start_bus(config: &mut Config, data: &Path, supervisor: &mut Supervisor) -> Result<()> {
    let usual = supervisor.reserve((Ipv4Addr::LOCALHOST, 0).into(), "`nats.listen`")?;
    let mut command = server::prepare(config, data, usual).await?;
    let log_file = data.join("nats.log");
    command.arg("--log").arg(&log_file).stdout(Stdio::null());
    supervisor.keep_running("nats-server", command)?;
    let deadline = Instant::now() + BUS_TIMEOUT;
    while let Err(error) = Bus::connect(&config.nats, None).await {
        if error.to_string().contains("not trusted") {
            return Err(error);
        }
        ensure!(Instant::now() < deadline, "nats-server did not start; see {}", log_file.display());
        sleep(Duration::from_millis(20)).await;
    }
    Ok(())
}

/// Makes the folder, and holds it against a second stack for as long as the file is open.
pub fn claim(data: &Path) -> Result<fs::File> {
    settings::make_private_folder(data)?;
    let file = fs::File::create(data.join("lock")).with_context(|| settings::unusable(data))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => bail!(
            "Steward already runs from {}; stop it, or give this one its own --data and --port",
            data.display()
        ),
        outcome => outcome?,
    }
    Ok(file)
}

/// Returns only on failure.
async fn start(
    settings: &Settings,
    mut config: Config,
    bus: &mut Supervisor,
    services: &mut Supervisor,
) -> Result<std::convert::Infallible> {
    let data = settings.data()?;
    let has_own_bus = config.nats.url.is_none();
    if has_own_bus {
        start_bus(&mut config, &data, bus).await?;
    }
    let client = Bus::connect(&config.nats, None).await?;
    models::fetch_wanted(&config).await?;

    config.models.download = false;
    let token_file = settings.guard_gateway(&mut config)?;
    let secrets = take_secrets(&mut config)?;
    let probes = config.telemetry.listen.replace((Ipv4Addr::LOCALHOST, 0).into());
    settings::write_private(&settings.stack_file()?, &serde_json::to_string_pretty(&config)?)?;
    let executable = std::env::current_exe()?;
    for (index, service) in (0..).zip(ServiceName::value_variants()) {
        let mut command = Command::new(&executable);
        command.args(["run", service.as_str(), "--data"]).arg(&data).env_remove("STEWARD_CONFIG");
        for variable in settings::overriding_variables() {
            command.env_remove(variable);
        }
        for (_, key, value) in secrets.iter().filter(|(owner, ..)| *owner == service.as_str()) {
            command.env(Config::variable_for(key), value);
        }
        if let Some(owners) = config.nats.password.as_ref().filter(|_| has_own_bus) {
            command.env(Config::variable_for("nats.user"), service.as_str());
            command.env(Config::variable_for("nats.password"), users::password_of(service.as_str(), owners));
        }
        if let Some(first) = probes.filter(|first| first.port() > 0) {
            let own = SocketAddr::new(first.ip(), first.port().saturating_add(index));
            command.env(Config::variable_for("telemetry.listen"), own.to_string());
        }
        services.keep_running(service.as_str(), command)?;
    }

    let instances = timeout(START_TIMEOUT, until_started(&client))
        .await
        .context("the services did not start; see their messages above")?;
    // The stack is of use even if nobody reads this.
    drop(output::line(welcome(&config, &instances, token_file)));
    std::future::pending().await
}

/// They stay off the disk: each goes, with its key, to the one service that needs it.
pub fn take_secrets(config: &mut Config) -> Result<Vec<(&'static str, &'static str, String)>> {
    let mut secrets = vec![
        ("agent", "llms", serde_json::to_string(&config.llms)?),
        ("agent", "tools", serde_json::to_string(&std::mem::take(&mut config.tools))?),
    ];
    secrets.push(("gateway", "satellites", serde_json::to_string(&config.satellites)?));
    for service in ["asr", "tts"] {
        secrets.push((service, "engines", serde_json::to_string(&config.engines)?));
    }
    config.llms.values_mut().for_each(|llm| llm.api_key = None);
    config.engines.values_mut().for_each(|engine| engine.api_key = None);
    config.satellites.values_mut().for_each(|satellite| satellite.key = None);
    for (service, key, secret) in [
        ("ha-bridge", "home_assistant.token", &mut config.home_assistant.token),
        ("ha-bridge", "mqtt.password", &mut config.mqtt.password),
        ("ivr-bridge", "ivr.token", &mut config.ivr.token),
        ("ivr-bridge", "ivr.webhook", &mut config.ivr.webhook),
        ("ivr-bridge", "ivr.register.password", &mut config.ivr.register.password),
        ("gateway", "gateway.token", &mut config.gateway.token),
    ] {
        secrets.extend(secret.take().map(|secret| (service, key, secret.reveal().to_owned())));
    }
    Ok(secrets)
}

async fn until_started(bus: &Bus) -> Vec<Instance> {
    loop {
        let instances = health::discover(bus).await.unwrap_or_default();
        let has_started = |name: &ServiceName| {
            instances.iter().any(|it| it.service == name.as_str() && it.state != State::Starting)
        };
        if ServiceName::value_variants().iter().all(has_started) {
            return instances;
        }
    }
}

fn welcome(config: &Config, instances: &[Instance], token_file: Option<PathBuf>) -> String {
    let service = |name: &str| instances.iter().find(|instance| instance.service == name);
    let is_ready = |name| service(name).is_some_and(|instance| instance.state == State::Ready);
    let mut lines =
        vec![format!("ready: the console is at {}://{}", config.gateway.scheme(), config.gateway.http)];
    lines.extend(token_file.map(|file| format!("  It asks for the token in {}.", file.display())));
    lines.extend(service("ha-bridge").map(|bridge| format!("  Home: {}.", bridge.detail)));

    if config.ivr.is_on() {
        lines.extend(service("ivr-bridge").map(|bridge| format!("  Telephone: {}.", bridge.detail)));
    }
    let is_sample = config.uses_sample_home();
    let examples = if is_sample {
        ["turn on the kitchen light", "打开厨房灯"]
    } else {
        ["what time is it?", "现在几点了？"]
    };
    if is_ready("wakeword") {
        for phrase in &config.wakeword.phrases {
            let is_mandarin = phrase.chars().any(steward_kit::text::is_han);
            lines.push(format!("  Say: \"{phrase}, {}\"", examples[usize::from(is_mandarin)]));
        }
    } else {
        lines.push("  Steward is not listening (see above), but it still answers text and files.".into());
    }
    let program = std::env::args_os().next().unwrap_or_default();
    lines.push(format!("  In another terminal: {} ask \"{}\"", program.display(), examples[0]));
    lines.push("  Ctrl-C stops everything.".into());
    lines.join("\n")
}
