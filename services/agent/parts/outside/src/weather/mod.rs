//! The tool `weather`.

mod open_meteo;
mod open_weather_map;
mod place;
mod report;
mod sky;

use std::{collections::HashMap, sync::Mutex};

use anyhow::{Result, ensure};
use open_meteo::OpenMeteo;
use open_weather_map::OpenWeatherMap;
use place::Place;
use report::Report;
use serde::Deserialize;
use serde_json::json;
use steward_kit::{
    bus::Bus,
    config::outside::{self, WeatherProvider},
    tools,
};
use steward_proto::v1::{CallTool, Language, Location, Tool, ToolResult, location::Units, tool::Risk};
use tokio::sync::watch;
use tracing::warn;

use crate::web;

const USUAL_DAYS: f64 = 3.0;
const MAX_DAYS: f64 = 16.0;
const MAX_PLACE_BYTES: usize = 200;
const MAX_KNOWN_PLACES: usize = 256;

pub async fn offer(bus: &Bus, settings: &outside::Weather) -> Result<()> {
    let source = match settings.provider() {
        WeatherProvider::OpenMeteo => Source::OpenMeteo(OpenMeteo::new(settings).await?),
        WeatherProvider::OpenWeatherMap => Source::OpenWeatherMap(OpenWeatherMap::new(settings).await?),
        WeatherProvider::Off => return Ok(()),
    };
    let weather = Weather { source, known: Mutex::default() };
    let tool = Tool {
        name: "weather".into(),
        description: "The weather now and the daily forecast.".into(),
        parameters_json: json!({"type": "object", "properties": {
            "place": {"type": "string", "description": "City, or \"City, Country\". Omit for the home."},
            "days": {"type": "integer", "description": "Days from today on, up to 16. Default 3."},
        }})
        .to_string(),
        risk: Risk::Reads.into(),
        group: "weather".into(),
        timeout_ms: web::TOOL_TIMEOUT_MS,
        ..Tool::default()
    };
    tools::offer(bus, "weather", watch::channel(vec![tool]).1, async |_, call| weather.answer(&call).await)
        .await
}

/// What a provider is asked.
struct Question {
    latitude: String,
    longitude: String,
    days: usize,
    is_imperial: bool,
}

enum Source {
    OpenMeteo(OpenMeteo),
    OpenWeatherMap(OpenWeatherMap),
}

struct Weather {
    source: Source,
    /// Places by name and time zone, to save a request on each call.
    known: Mutex<HashMap<(String, String), Place>>,
}

impl Weather {
    async fn answer(&self, call: &CallTool) -> Result<ToolResult> {
        #[derive(Deserialize)]
        struct Arguments {
            place: Option<String>,
            days: Option<f64>,
        }
        let Arguments { place, days } = tools::arguments(call)?;
        let home = call.location.clone().unwrap_or_default();
        let asked = place.as_deref().map(str::trim).filter(|name| !place::means_home(name, &home));
        ensure!(asked.is_none_or(|name| name.len() <= MAX_PLACE_BYTES), "the place's name is too long");
        let days = days.unwrap_or(USUAL_DAYS).clamp(1.0, MAX_DAYS) as usize;
        let language = call.language();
        Ok(web::in_time(self.look_up(asked, &home, days, language)).await.unwrap_or_else(|error| {
            warn!("cannot get the weather: {error:#}");
            let spoken = ["I can't get the weather right now.", "现在查不到天气。"];
            refusal(format!("the weather service failed: {error:#}"), spoken, language)
        }))
    }

    async fn look_up(
        &self,
        asked: Option<&str>,
        home: &Location,
        days: usize,
        language: Language,
    ) -> Result<ToolResult> {
        let place = match (asked, home.latitude.zip(home.longitude)) {
            (Some(name), _) => self.find(name, "").await?,
            (None, Some((latitude, longitude))) => {
                Some(Place { label: place::label(["the home", &home.name]), latitude, longitude })
            }
            (None, None) if home.name.trim().is_empty() => {
                let cause =
                    "the home's place is not known: ask the user which town, and call again with `place`";
                return Ok(refusal(
                    cause,
                    ["I don't know where this home is.", "我还不知道家在哪里。"],
                    language,
                ));
            }
            (None, None) => self.find(&home.name, &home.time_zone).await?,
        };
        let Some(place) = place else {
            let name = asked.unwrap_or(&home.name);
            let cause =
                format!("no place called {name:?} was found; try its English name or a larger town nearby");
            return Ok(refusal(cause, ["I can't find that place.", "找不到这个地方。"], language));
        };
        let is_imperial = home.units() == Units::Imperial;
        // To about a kilometre: as fine as any forecast, and it does not give the house away.
        let [latitude, longitude] = [place.latitude, place.longitude].map(|degrees| format!("{degrees:.2}"));
        let question = Question { latitude, longitude, days, is_imperial };
        let report: Report = match &self.source {
            Source::OpenMeteo(source) => source.report(&question).await?,
            Source::OpenWeatherMap(source) => source.report(&question).await?,
        };
        let spoken = Some(report.spoken(asked, language));
        Ok(ToolResult { spoken, ..tools::done(report.written(&place.label, &question)) })
    }

    /// Of several places with this name, one in `time_zone` is preferred.
    async fn find(&self, name: &str, time_zone: &str) -> Result<Option<Place>> {
        let key = (name.to_owned(), time_zone.to_owned());
        if let Some(place) = self.known.lock().ok().and_then(|known| known.get(&key).cloned()) {
            return Ok(Some(place));
        }
        for reading in place::readings(name) {
            let found = match &self.source {
                Source::OpenMeteo(source) => source.find(&reading, time_zone).await?,
                Source::OpenWeatherMap(source) => source.find(&reading).await?,
            };
            if let Some(place) = found {
                if let Some(mut known) = self.known.lock().ok().filter(|it| it.len() < MAX_KNOWN_PLACES) {
                    known.insert(key, place.clone());
                }
                return Ok(Some(place));
            }
        }
        Ok(None)
    }
}

fn refusal(cause: impl std::fmt::Display, [english, mandarin]: [&str; 2], language: Language) -> ToolResult {
    let spoken = if language == Language::Mandarin { mandarin } else { english };
    ToolResult { spoken: Some(spoken.into()), ..tools::failed(cause) }
}
