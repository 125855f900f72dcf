//! OpenWeatherMap's free routes: geocoding, the weather now, and five days in steps of three hours.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use jiff::{Timestamp, civil::Date, tz::Offset};
use serde::{Deserialize, de::DeserializeOwned};
use steward_kit::config::{Secret, outside::Weather};

use super::{
    Question,
    place::{self, Place, Reading},
    report::{Day, Now, Report},
    sky::Sky,
};
use crate::web::Api;

const CURE: &str = "check `tools.weather.api_key`; a new key can take two hours to work";
/// With fewer, the last day has only its night and morning, and its range would mislead.
const MIN_STEPS_IN_LAST_DAY: usize = 6;

pub struct OpenWeatherMap {
    api: Api,
    key: Secret,
}

#[derive(Deserialize)]
struct Town {
    name: String,
    lat: f64,
    lon: f64,
    local_names: Option<HashMap<String, String>>,
    state: Option<String>,
    country: Option<String>,
}

/// The weather at one time, now or to come.
#[derive(Deserialize)]
struct Step {
    dt: Option<i64>,
    main: Main,
    #[serde(default)]
    weather: Vec<Condition>,
    wind: Option<Wind>,
    pop: Option<f64>,
    /// Seconds ahead of UTC.
    timezone: Option<i32>,
}

#[derive(Deserialize)]
struct Main {
    temp: f64,
    feels_like: Option<f64>,
    humidity: Option<f64>,
}

#[derive(Deserialize)]
struct Condition {
    id: Option<u16>,
}

#[derive(Deserialize)]
struct Wind {
    speed: Option<f64>,
}

#[derive(Deserialize)]
struct Forecast {
    list: Vec<Step>,
}

impl OpenWeatherMap {
    pub async fn new(settings: &Weather) -> Result<Self> {
        let base = settings.base_url.as_deref().unwrap_or("https://api.openweathermap.org");
        let api = Api::new("OpenWeatherMap", base, settings.key(), CURE).await?;
        Ok(Self { api, key: settings.key().unwrap_or_default().to_owned().into() })
    }

    async fn get<T: DeserializeOwned>(&self, path: &str, query: &[(&str, &str)]) -> Result<T> {
        self.api.json(self.api.get(path, &[query, &[("appid", self.key.reveal())]].concat())).await
    }

    pub async fn find(&self, reading: &Reading) -> Result<Option<Place>> {
        let regions = reading.regions.iter().map(|region| place::country_code(region).unwrap_or(region));
        let whole = Vec::from_iter([reading.town.as_str()].into_iter().chain(regions)).join(",");
        // It takes a state's code only with the country's.
        let is_state = matches!(&reading.regions[..], [region] if place::state_name(region).is_some());
        let in_the_states = is_state.then(|| format!("{whole},US"));
        for name in in_the_states.into_iter().chain([whole]) {
            let towns: Vec<Town> = self.get("/geo/1.0/direct", &[("q", &name), ("limit", "1")]).await?;
            if let Some(town) = towns.first() {
                let chinese =
                    town.local_names.as_ref().and_then(|it| it.get("zh")).filter(|_| reading.is_chinese());
                let names = [chinese.or(Some(&town.name)), town.state.as_ref(), town.country.as_ref()];
                let label = place::label(names.into_iter().flatten().map(String::as_str));
                return Ok(Some(Place { label, latitude: town.lat, longitude: town.lon }));
            }
        }
        Ok(None)
    }

    pub async fn report(&self, question: &Question) -> Result<Report> {
        let units = if question.is_imperial { "imperial" } else { "metric" };
        let query = [("lat", question.latitude.as_str()), ("lon", &question.longitude), ("units", units)];
        let (current, forecast) = tokio::try_join!(
            self.get::<Step>("/data/2.5/weather", &query),
            self.get::<Forecast>("/data/2.5/forecast", &query)
        )?;
        let now = Now {
            sky: current.sky(),
            temperature: current.main.temp,
            feels_like: current.main.feels_like,
            humidity: current.main.humidity,
            wind: current.wind.as_ref().and_then(|wind| wind.speed),
        };
        Ok(Report { now, days: days(&current, &forecast.list) })
    }
}

impl Step {
    fn sky(&self) -> Option<Sky> {
        Sky::of_condition(self.weather.first()?.id?)
    }
}

/// Groups the steps by the place's own dates. Today's figures cover only what is left of it.
fn days(current: &Step, steps: &[Step]) -> Vec<Day> {
    let offset = Offset::from_seconds(current.timezone.unwrap_or_default()).unwrap_or(Offset::UTC);
    let date_of = |step: &Step| {
        let time = step.dt.and_then(|second| Timestamp::from_second(second).ok());
        offset.to_datetime(time.unwrap_or_else(Timestamp::now)).date()
    };
    let mut by_date = BTreeMap::<Date, Vec<&Step>>::new();
    for step in steps.iter().chain([current]).filter(|step| date_of(step) >= date_of(current)) {
        by_date.entry(date_of(step)).or_default().push(step);
    }
    if by_date.len() > 2 && by_date.last_key_value().is_some_and(|(_, it)| it.len() < MIN_STEPS_IN_LAST_DAY) {
        by_date.pop_last();
    }
    let day = |(date, steps): (Date, Vec<&Step>)| {
        let temperatures = || steps.iter().map(|step| step.main.temp);
        Day {
            date,
            sky: steps.iter().filter_map(|step| step.sky()).max_by_key(|sky| sky.code),
            range: temperatures().reduce(f64::min).zip(temperatures().reduce(f64::max)),
            precipitation_percent: steps.iter().filter_map(|step| Some(step.pop? * 100.0)).reduce(f64::max),
        }
    };
    by_date.into_iter().map(day).collect()
}
