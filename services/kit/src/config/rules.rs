//! The `rules` section, and quiet hours.

use anyhow::{Context, Result, ensure};
use jiff::civil::Time;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use steward_proto::SiteId;

use super::{Config, values, within};

const MAX_RULES: usize = 256;

section!(Rule {
    when: Trigger = Trigger::default(),
    say: Option<String> = None,
    ask: Option<String> = None,
    #[serde(rename = "do")]
    command: Option<String> = None,
    #[serde(alias = "room", deserialize_with = "values::one_or_many")]
    rooms: Vec<String> = Vec::new(),
    priority: Priority = Priority::Normal,
    cooldown_s: f32 = 0.0,
    quiet_hours: Option<QuietHours> = None,
});

section!(Trigger {
    topic: Option<String> = None,
    field: Option<String> = None,
    entity: Option<String> = None,
    pin: Option<String> = None,
    is: Option<Value> = None,
    above: Option<f64> = None,
    below: Option<f64> = None,
    repeats: bool = false,
});

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Priority {
    Normal,
    Urgent,
}

impl TryFrom<String> for Priority {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        values::choice(&text, &[("normal", Self::Normal), ("urgent", Self::Urgent)])
    }
}

/// From the first time to the second, past midnight if need be.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct QuietHours(Time, Time);

impl QuietHours {
    pub fn hold(self, now: Time) -> bool {
        let Self(from, to) = self;
        if from <= to { from <= now && now < to } else { from <= now || now < to }
    }
}

impl TryFrom<String> for QuietHours {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let time = |text: &str| Time::strptime("%H:%M", text.trim()).ok();
        let both = text.split_once(['-', '–']).and_then(|(from, to)| Some(Self(time(from)?, time(to)?)));
        both.ok_or_else(|| format!("`{text}` must look like 22:00-07:00"))
    }
}

impl From<QuietHours> for String {
    fn from(QuietHours(from, to): QuietHours) -> Self {
        format!("{}-{}", from.strftime("%H:%M"), to.strftime("%H:%M"))
    }
}

pub(super) fn check(config: &Config) -> Result<()> {
    ensure!(config.rules.len() <= MAX_RULES, "there are more than the limit of {MAX_RULES} `rules`");
    config
        .rules
        .iter()
        .zip(1..)
        .try_for_each(|(rule, number)| rule.check(config).with_context(|| format!("rule {number}")))
}

impl Rule {
    fn check(&self, config: &Config) -> Result<()> {
        let Trigger { topic, entity, pin, field, .. } = &self.when;
        ensure!(
            [topic, entity, pin].into_iter().flatten().count() == 1,
            "`when` needs one of `topic`, `entity` and `pin`"
        );
        ensure!(topic.is_none() || config.mqtt.url.is_some(), "its `topic` needs `mqtt.url`");
        let is_filter = |topic: &String| {
            let levels = topic.strip_suffix('#').unwrap_or(topic).split('/');
            !topic.is_empty()
                && !topic.contains('\0')
                && (!topic.ends_with('#') || topic == "#" || topic.ends_with("/#"))
                && levels.into_iter().all(|level| level == "+" || !level.contains(['+', '#']))
        };
        ensure!(topic.as_ref().is_none_or(is_filter), "in `topic`, + must be a whole level, and # the last");
        ensure!(
            entity.as_ref().is_none_or(|id| id.contains('.')),
            "`entity` must look like binary_sensor.door"
        );
        ensure!(pin.is_none() || field.is_none(), "a `pin` has no `field`");
        ensure!(self.say.is_none() || self.ask.is_none(), "it has both `say` and `ask`; remove one");
        ensure!(
            [&self.say, &self.ask, &self.command].into_iter().flatten().any(|text| !text.trim().is_empty()),
            "it needs `say`, `ask` or `do`"
        );
        self.rooms.iter().try_for_each(|room| SiteId::named(room).map(drop)).context("a name in `rooms`")?;
        within("cooldown_s", self.cooldown_s, 0.0..=31_536_000.0)
    }
}
