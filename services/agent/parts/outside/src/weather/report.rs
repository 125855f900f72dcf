//! The weather, written for a model and spoken for a listener.

use jiff::civil::Date;
use steward_proto::v1::Language;

use super::{Question, sky::Sky};

pub struct Report {
    pub now: Now,
    /// From the place's today on.
    pub days: Vec<Day>,
}

pub struct Now {
    pub sky: Option<Sky>,
    pub temperature: f64,
    pub feels_like: Option<f64>,
    pub humidity: Option<f64>,
    pub wind: Option<f64>,
}

pub struct Day {
    pub date: Date,
    pub sky: Option<Sky>,
    /// The lowest and highest temperature.
    pub range: Option<(f64, f64)>,
    pub precipitation_percent: Option<f64>,
}

impl Report {
    pub fn written(&self, place: &str, question: &Question) -> String {
        let (degrees, speed) = if question.is_imperial { ("°F", "mph") } else { ("°C", "m/s") };
        let now = [
            self.now.sky.map(|sky| sky.english.to_owned()),
            Some(format!("{}{degrees}", whole(self.now.temperature))),
            self.now.feels_like.map(|it| format!("feels like {}{degrees}", whole(it))),
            self.now.humidity.map(|it| format!("humidity {}%", whole(it))),
            self.now.wind.map(|it| format!("wind {} {speed}", whole(it))),
        ];
        let mut lines = vec![format!("Weather for {place}"), format!("Now: {}", listed(now))];
        for (index, day) in self.days.iter().take(question.days).enumerate() {
            let facts = [
                day.sky.map(|sky| sky.english.to_owned()),
                day.range.map(|(low, high)| format!("{} to {}{degrees}", whole(low), whole(high))),
                day.precipitation_percent.map(|it| format!("{}% chance of precipitation", whole(it))),
            ];
            let nearness = ["Today, ", "Tomorrow, "].get(index).unwrap_or(&"");
            lines.push(format!("{nearness}{}: {}", day.date.strftime("%a %F"), listed(facts)));
        }
        if self.days.len() < question.days {
            lines.push("The forecast goes no further.".into());
        }
        lines.join("\n")
    }

    /// `place` is None for the home.
    pub fn spoken(&self, place: Option<&str>, language: Language) -> String {
        let is_mandarin = language == Language::Mandarin;
        let number = |degrees: f64| match whole(degrees) {
            below if below < 0 && is_mandarin => format!("零下{}", below.unsigned_abs()),
            below if below < 0 => format!("minus {}", below.unsigned_abs()),
            above => above.to_string(),
        };
        let now = number(self.now.temperature);
        let range = self.days.first().and_then(|today| today.range).map(|(a, b)| (number(a), number(b)));
        let town = place.and_then(|name| name.split([',', '，']).next());
        if is_mandarin {
            let sky = self.now.sky.map(|sky| format!("{}，", sky.mandarin)).unwrap_or_default();
            let range = range.map(|(low, high)| format!("，今天{low}到{high}度")).unwrap_or_default();
            format!("{}现在{sky}气温{now}度{range}。", town.unwrap_or_default())
        } else {
            let unit = if whole(self.now.temperature).unsigned_abs() == 1 { "degree" } else { "degrees" };
            let town = town.map(|town| format!(" in {town}")).unwrap_or_default();
            let sky = self.now.sky.map(|sky| format!(" with {}", sky.english)).unwrap_or_default();
            let range = range.map(|(low, high)| format!(", and between {low} and {high} today"));
            format!("It's {now} {unit}{sky}{town}{}.", range.unwrap_or_default())
        }
    }
}

fn whole(number: f64) -> i64 {
    number.round() as i64
}

fn listed(facts: impl IntoIterator<Item = Option<String>>) -> String {
    let facts = Vec::from_iter(facts.into_iter().flatten());
    if facts.is_empty() { "no forecast".into() } else { facts.join(", ") }
}
