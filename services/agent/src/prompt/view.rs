//! A template's variables. Each is worked out only if the template asks for it.

use std::{collections::BTreeMap, fmt, sync::Arc};

use jiff::ZonedDateTime;
use minijinja::{Value, context, value::Object};
use steward_kit::home::{Home, label};
use steward_proto::v1::{Entity, Language, Location, location::Units};

use super::{
    Scene,
    digest::{Digest, Index, Summary},
    fitting, functions, states,
};

/// The variable that holds the view itself. No template can spell it, or hide it.
pub const ITSELF: &str = "the view";
/// What the default template takes besides `home` and `notes`.
const FIXED_TOKENS: usize = 290;

pub struct View {
    pub home: Arc<Home>,
    pub now: ZonedDateTime,
    digest: Arc<Digest>,
    location: Location,
    language: Language,
    area: String,
    site: String,
    state: BTreeMap<String, String>,
    facts: Vec<String>,
    /// For `home` and `notes` together.
    budget: usize,
}

impl View {
    pub fn new(scene: &Scene<'_>, digest: Arc<Digest>) -> Self {
        Self {
            home: scene.home.clone(),
            now: scene.now.clone(),
            digest,
            location: scene.location.clone(),
            language: scene.language,
            area: scene.area.into(),
            site: scene.site.into(),
            state: scene.state.clone(),
            facts: scene.facts.into(),
            budget: scene.budget.saturating_sub(FIXED_TOKENS),
        }
    }

    pub fn index(&self) -> &Index {
        self.digest.index(&self.home)
    }

    /// Its share is fixed, so that a new fact does not change it.
    fn summary(&self) -> Summary {
        self.digest.summary(&self.home, self.budget - self.budget / 4)
    }

    fn location(&self) -> Value {
        let Location { name, latitude, longitude, time_zone, .. } = &self.location;
        let units = match self.location.units() {
            Units::Metric => "metric",
            Units::Imperial => "imperial",
            Units::Unspecified => "",
        };
        context! { name => label(name), latitude => *latitude, longitude => *longitude, time_zone => label(time_zone), units }
    }

    fn exposed(&self, entity: &Entity) -> Value {
        context! {
            entity_id => label(&entity.entity_id),
            name => label(&entity.name),
            state => states::state_of(&self.home, entity),
            aliases => Value::from_iter(entity.aliases.iter().map(|alias| label(alias))),
        }
    }
}

impl fmt::Debug for View {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(ITSELF)
    }
}

impl Object for View {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let (language, code) = match self.language {
            Language::Mandarin => ("Mandarin Chinese", "zh-CN"),
            _ => ("English", "en"),
        };
        Some(match key.as_str()? {
            ITSELF => Value::from_dyn_object(self.clone()),
            "home" => self.summary().text.into(),
            "notes" => {
                fitting::notes(&self.facts, &self.state, self.budget.saturating_sub(self.summary().tokens))
                    .into()
            }
            "facts" => self.facts.iter().collect(),
            "state" => Value::from_pairs(self.state.iter().map(|(name, json)| {
                (name, serde_json::from_str(json).map_or_else(|_| json.into(), steward_kit::jinja::from_json))
            })),
            "area" => {
                self.home.area_called(&self.area).map(|area| label(&area.name)).unwrap_or_default().into()
            }
            "site" => label(&self.site).into(),
            "language" => language.into(),
            "location" => self.location(),
            "ha_name" if self.home.name.is_empty() => "Home".into(),
            "ha_name" => label(&self.home.name).into(),
            "user_name" | "current_device_id" => ().into(),
            "llm_context" => {
                context! { platform => "steward", assistant => "conversation", language => code, device_id => () }
            }
            "exposed_entities" => self.home.entities.values().map(|entity| self.exposed(entity)).collect(),
            "states" => states::all(&self.home),
            name => functions::bound_to(self, name)?,
        })
    }
}
