//! Open-Meteo's forecast and geocoding.

use anyhow::Result;
use futures_util::future::try_join_all;
use serde::Deserialize;
use steward_kit::config::outside::Weather;

use super::{
    Question,
    place::{self, Place, Reading},
    report::{Day, Now, Report},
    sky::Sky,
};
use crate::web::Api;

const CURRENT: &str = "temperature_2m,apparent_temperature,relative_humidity_2m,weather_code,wind_speed_10m";
const DAILY: &str = "weather_code,temperature_2m_max,temperature_2m_min,precipitation_probability_max";

pub struct OpenMeteo {
    forecast: Api,
    geocoding: Api,
}

#[derive(Deserialize)]
struct Forecast {
    current: Current,
    #[serde(default)]
    daily: Daily,
}

#[derive(Deserialize)]
struct Current {
    temperature_2m: f64,
    apparent_temperature: Option<f64>,
    relative_humidity_2m: Option<f64>,
    weather_code: Option<f64>,
    wind_speed_10m: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Daily {
    time: Vec<String>,
    weather_code: Vec<Option<f64>>,
    temperature_2m_max: Vec<Option<f64>>,
    temperature_2m_min: Vec<Option<f64>>,
    precipitation_probability_max: Vec<Option<f64>>,
}

#[derive(Deserialize)]
struct Towns {
    #[serde(default)]
    results: Vec<Town>,
}

/// The service leaves out whatever is empty or zero.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Town {
    name: String,
    latitude: f64,
    longitude: f64,
    population: u64,
    timezone: String,
    country_code: String,
    country: String,
    admin1: String,
    admin2: String,
}

impl OpenMeteo {
    pub async fn new(settings: &Weather) -> Result<Self> {
        let base = settings.base_url.as_deref();
        let geocoding = settings.geocoding_url.as_deref().or(base);
        let api = |url| Api::new("Open-Meteo", url, None, "check `tools.weather.base_url`");
        Ok(Self {
            forecast: api(base.unwrap_or("https://api.open-meteo.com")).await?,
            geocoding: api(geocoding.unwrap_or("https://geocoding-api.open-meteo.com")).await?,
        })
    }

    pub async fn find(&self, reading: &Reading, time_zone: &str) -> Result<Option<Place>> {
        let spellings = reading.spellings();
        let found = try_join_all(spellings.iter().map(|name| self.towns(name, reading))).await?;
        let lies_there =
            |it: &Town| reading.lies_in(&[&it.country_code, &it.country, &it.admin1, &it.admin2]);
        let mut towns = Vec::from_iter(found.into_iter().flatten().filter(lies_there));
        if towns.is_empty() && !reading.regions.is_empty() {
            // The service knows a region's other names, but takes only one region.
            towns = self.towns(&format!("{},{}", reading.town, reading.regions[0]), reading).await?;
        }
        // Its own order is kept, except that it ranks villages called 北京 above the capital.
        let size = |town: &Town| if reading.is_chinese() { town.population } else { 0 };
        let is_home = |it: &Town| {
            !time_zone.is_empty() && it.timezone == time_zone && it.name.eq_ignore_ascii_case(&reading.town)
        };
        let rank = |town: &Town| (std::cmp::Reverse(size(town)), !is_home(town));
        Ok(towns.into_iter().min_by_key(rank).map(|town| Place {
            label: place::label([&*town.name, &town.admin1, &town.country]),
            latitude: town.latitude,
            longitude: town.longitude,
        }))
    }

    async fn towns(&self, name: &str, reading: &Reading) -> Result<Vec<Town>> {
        // A name is found only under its own language.
        let language = if reading.is_chinese() { "zh" } else { "en" };
        let request =
            self.geocoding.get("/v1/search", &[("name", name), ("count", "50"), ("language", language)]);
        Ok(self.geocoding.json::<Towns>(request).await?.results)
    }

    pub async fn report(&self, question: &Question) -> Result<Report> {
        let (degrees, speed) = if question.is_imperial { ("fahrenheit", "mph") } else { ("celsius", "ms") };
        let days = question.days.to_string();
        let query = [
            ("latitude", question.latitude.as_str()),
            ("longitude", &question.longitude),
            ("timezone", "auto"),
            ("forecast_days", &days),
            ("current", CURRENT),
            ("daily", DAILY),
            ("temperature_unit", degrees),
            ("wind_speed_unit", speed),
        ];
        let Forecast { current, daily } =
            self.forecast.json(self.forecast.get("/v1/forecast", &query)).await?;
        let sky = |code: Option<f64>| Sky::of_wmo(code? as u16);
        let day = |(index, date): (usize, &String)| {
            let of = |values: &[Option<f64>]| *values.get(index)?;
            Some(Day {
                date: date.parse().ok()?,
                sky: sky(of(&daily.weather_code)),
                range: of(&daily.temperature_2m_min).zip(of(&daily.temperature_2m_max)),
                precipitation_percent: of(&daily.precipitation_probability_max),
            })
        };
        let now = Now {
            sky: sky(current.weather_code),
            temperature: current.temperature_2m,
            feels_like: current.apparent_temperature,
            humidity: current.relative_humidity_2m,
            wind: current.wind_speed_10m,
        };
        Ok(Report { now, days: daily.time.iter().enumerate().map_while(day).collect() })
    }
}
