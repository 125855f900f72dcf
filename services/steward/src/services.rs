//! The services that this executable can be.

use anyhow::Result;
use clap::ValueEnum;
use steward_kit::{config::Config, service};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum ServiceName {
    #[cfg(feature = "room")]
    Wakeword,
    #[cfg(feature = "asr")]
    Asr,
    #[cfg(feature = "agent")]
    Agent,
    #[cfg(feature = "tts")]
    Tts,
    #[cfg(feature = "room")]
    Player,
    #[cfg(feature = "ha-bridge")]
    HaBridge,
    #[cfg(feature = "gpio-bridge")]
    GpioBridge,
    #[cfg(feature = "ivr-bridge")]
    IvrBridge,
    #[cfg(feature = "gateway")]
    Gateway,
}

impl ServiceName {
    pub fn as_str(self) -> &'static str {
        match self {
            #[cfg(feature = "room")]
            Self::Wakeword => "wakeword",
            #[cfg(feature = "asr")]
            Self::Asr => "asr",
            #[cfg(feature = "agent")]
            Self::Agent => "agent",
            #[cfg(feature = "tts")]
            Self::Tts => "tts",
            #[cfg(feature = "room")]
            Self::Player => "player",
            #[cfg(feature = "ha-bridge")]
            Self::HaBridge => "ha-bridge",
            #[cfg(feature = "gpio-bridge")]
            Self::GpioBridge => "gpio-bridge",
            #[cfg(feature = "ivr-bridge")]
            Self::IvrBridge => "ivr-bridge",
            #[cfg(feature = "gateway")]
            Self::Gateway => "gateway",
        }
    }

    pub async fn run(self, config: Config) -> Result<()> {
        let name = self.as_str();
        match self {
            #[cfg(feature = "room")]
            Self::Wakeword => {
                service::run(name, Some(config.room.site()?), config, steward_wakeword::serve).await
            }
            #[cfg(feature = "asr")]
            Self::Asr => service::run(name, None, config, steward_asr::serve).await,
            #[cfg(feature = "agent")]
            Self::Agent => service::run(name, None, config, steward_agent::serve).await,
            #[cfg(feature = "tts")]
            Self::Tts => service::run(name, None, config, steward_tts::serve).await,
            #[cfg(feature = "room")]
            Self::Player => {
                service::run(name, Some(config.room.site()?), config, steward_player::serve).await
            }
            #[cfg(feature = "ha-bridge")]
            Self::HaBridge => service::run(name, None, config, steward_ha_bridge::serve).await,
            #[cfg(feature = "gpio-bridge")]
            Self::GpioBridge => service::run(name, None, config, steward_gpio_bridge::serve).await,
            #[cfg(feature = "ivr-bridge")]
            Self::IvrBridge => service::run(name, None, config, steward_ivr_bridge::serve).await,
            #[cfg(feature = "gateway")]
            Self::Gateway => service::run(name, None, config, steward_gateway::serve).await,
        }
    }
}

/// Whether each service could start with this configuration and the files that it names.
pub fn check(config: &Config) -> Result<()> {
    let checks: &[fn(&Config) -> Result<()>] = &[
        #[cfg(feature = "ha-bridge")]
        steward_ha_bridge::check,
        #[cfg(feature = "agent")]
        steward_agent::check,
        #[cfg(feature = "gpio-bridge")]
        |config| {
            config
                .gpio
                .commands
                .as_deref()
                .map_or(Ok(()), |file| steward_gpio_bridge::check_file(file).map(drop))
        },
        #[cfg(feature = "ivr-bridge")]
        steward_ivr_bridge::check,
        #[cfg(feature = "gateway")]
        steward_gateway::check,
    ];
    checks.iter().try_for_each(|check| check(config))
}
