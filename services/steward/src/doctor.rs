//! `steward doctor`: each thing that Steward needs is tried, and each fault comes with its cure.

use anyhow::{Context, Result, ensure};
use steward_kit::{
    bus::Bus,
    config::Config,
    health::{self, Instance, State},
    models::{self, catalog},
    text,
};

use crate::{bus, output, services, settings::Settings};

#[derive(Default)]
struct Report {
    faults: usize,
}

impl Report {
    fn add(&mut self, subject: &str, finding: Result<String>) -> Result<()> {
        self.faults += usize::from(finding.is_err());
        let (mark, words) =
            finding.map_or_else(|error| ("FAULT", format!("{error:#}")), |words| ("ok", words));
        output::line(format_args!("{mark:6} {subject}: {}", text::one_line(&words)))
    }
}

pub async fn run(settings: &Settings) -> Result<()> {
    let mut report = Report::default();
    let name = match settings.config_file() {
        Some(file) => file.display().to_string(),
        None if settings.stack_file()?.exists() => {
            "none here, so the defaults are examined; if the running stack has one, name it with --config"
                .into()
        }
        None => "none, so the defaults hold".into(),
    };
    let config = settings.own_config();
    let checked = config.as_ref().map_err(|error| anyhow::anyhow!("{error:#}")).and_then(services::check);
    report.add("configuration", checked.map(|()| name))?;
    if let Ok(config) = config {
        examine(settings, &config, &mut report).await?;
    }
    ensure!(
        report.faults == 0,
        "{} to mend",
        if report.faults == 1 { "1 fault".into() } else { format!("{} faults", report.faults) }
    );
    output::line("All is well.")
}

async fn examine(settings: &Settings, config: &Config, report: &mut Report) -> Result<()> {
    let running = services_on(&settings.config_of_running_stack()?).await;
    let is_expected = config.nats.url.is_some() || settings.stack_file()?.exists();
    let nats = match &running {
        Ok(running) => Ok(format!("{} services answer", running.len())),
        Err(error) if is_expected => Err(anyhow::anyhow!("{error:#}")),
        Err(_) => installed_nats(config),
    };
    report.add("NATS", nats)?;
    for (model, purpose) in catalog::wanted_by(config)? {
        let found = models::locate(&config.models, &model).map(|_| format!("here, for {purpose}"));
        report.add(
            &model.name,
            found.with_context(|| format!("missing, for {purpose}; run `steward models pull`")),
        )?;
    }
    #[cfg(feature = "tts")]
    report.add("espeak-ng", steward_tts::check_phonemiser().map(|()| "it runs".into()))?;
    let running = running.unwrap_or_default();
    #[cfg(feature = "room")]
    sound::examine(config, &running, report)?;
    #[cfg(feature = "ha-bridge")]
    for (subject, finding) in steward_ha_bridge::examine(config).await {
        report.add(subject, finding)?;
    }
    #[cfg(feature = "agent")]
    for (name, settings) in &config.llms {
        report.add(
            &format!("model {name}"),
            async { steward_llm::Model::new(name, settings)?.examine().await }.await,
        )?;
    }
    #[cfg(feature = "asr")]
    for name in &config.asr.engines {
        let tried = steward_asr::try_out(&steward_kit::engines::Remote::new(config, name)?).await;
        report.add(&format!("engine {name}"), tried.map(|()| "it recognises".into()))?;
    }
    #[cfg(feature = "tts")]
    for name in std::collections::BTreeSet::from_iter(config.all_voices().flatten().flatten()) {
        let Some((engine, voice)) = config.remote_voice(&name) else { continue };
        let voice =
            steward_tts::RemoteVoice::new(steward_kit::engines::Remote::new(config, engine)?, voice, 1.0);
        report.add(&format!("voice {name}"), voice.try_out().await.map(|()| "it speaks".into()))?;
    }
    for instance in running.iter().filter(|it| {
        it.state == State::Degraded && !["wakeword", "player", "ha-bridge"].contains(&&*it.service)
    }) {
        report.add(&instance.service, Err(anyhow::anyhow!("{}", instance.detail)))?;
    }
    Ok(())
}

async fn services_on(config: &Config) -> Result<Vec<Instance>> {
    let bus = Bus::connect(&config.nats, None).await?;
    ensure!(bus.client().server_info().jetstream, "the server has no JetStream; start it with -js");
    health::discover(&bus).await
}

fn installed_nats(config: &Config) -> Result<String> {
    let server = config.nats.server.clone().map_or_else(bus::server::find, Ok)?;
    ensure!(server.is_file(), "there is no {}; check `nats.server`", server.display());
    Ok(format!("not running; `steward up` will start {}", server.display()))
}

#[cfg(feature = "room")]
pub use sound::list_devices;

#[cfg(feature = "room")]
mod sound {
    use steward_kit::sound_card::{self, Direction};

    use super::*;

    const SIDES: [(Direction, &str, &str); 2] =
        [(Direction::Capture, "microphone", "wakeword"), (Direction::Playback, "loudspeaker", "player")];

    /// A device that a running service holds cannot be opened again, so that service is asked.
    pub fn examine(config: &Config, running: &[Instance], report: &mut Report) -> Result<()> {
        for ((direction, subject, service), wanted) in
            SIDES.into_iter().zip([&config.wakeword.device, &config.player.device])
        {
            let cure = |error| {
                anyhow::anyhow!(
                    "{error:#}; plug one in, or set `{service}.device` to one of `steward devices`"
                )
            };
            let finding = match running.iter().find(|it| it.service == service && it.state == State::Ready) {
                Some(instance) => Ok(instance.detail.clone()),
                None => sound_card::probe(direction, wanted.as_deref()).map_err(cure),
            };
            report.add(subject, finding)?;
        }
        Ok(())
    }

    pub fn list_devices() -> Result<()> {
        for (direction, subject, service) in SIDES {
            output::line(format_args!(
                "Each {subject}. Any part of its name will do for `{service}.device`."
            ))?;
            let names = sound_card::choices(direction)?;
            names.is_empty().then(|| output::line("  none")).transpose()?;
            names.iter().try_for_each(|name| output::line(format_args!("  {}", text::one_line(name))))?;
        }
        Ok(())
    }
}
