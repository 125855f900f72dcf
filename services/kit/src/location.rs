//! Where the home is: by the configuration, else by the home itself, else by this host.

use jiff::tz::TimeZone;
use steward_proto::v1::{Location, location::Units};

use crate::config;

/// `of_home` is what the home's bridge reports.
pub fn resolve(configured: &config::Location, of_home: &Location) -> Location {
    let mut location = of_home.clone();
    // A configured place replaces the home's whole, or a name could get another town's weather.
    if configured.name.is_some() || configured.latitude.is_some() {
        location.name = configured.name.clone().unwrap_or_default();
        (location.latitude, location.longitude) = (configured.latitude, configured.longitude);
    }
    if let Some(name) = &configured.time_zone {
        location.time_zone.clone_from(name);
    } else if location.time_zone.is_empty() {
        location.time_zone = TimeZone::system().iana_name().unwrap_or_default().to_owned();
    }
    location.set_units(match (configured.units, of_home.units()) {
        (Some(config::Units::Metric), _) => Units::Metric,
        (Some(config::Units::Imperial), _) => Units::Imperial,
        (None, Units::Unspecified) => units_of_host(),
        (None, units) => units,
    });
    location
}

pub fn time_zone(location: &Location) -> TimeZone {
    TimeZone::get(&location.time_zone).unwrap_or_else(|_| TimeZone::system())
}

fn units_of_host() -> Units {
    let locales = ["LC_ALL", "LC_MEASUREMENT", "LANG"].into_iter().flat_map(std::env::var);
    let locale = locales.into_iter().find(|locale| !locale.is_empty()).unwrap_or_default();
    if locale.contains("_US") { Units::Imperial } else { Units::Metric }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_configuration_comes_before_the_home() {
        let of_home = Location {
            name: "Home".into(),
            latitude: Some(52.0),
            longitude: Some(4.0),
            time_zone: "Europe/Amsterdam".into(),
            units: Units::Imperial.into(),
        };
        assert_eq!(resolve(&config::Location::default(), &of_home), of_home);
        let configured = config::Location {
            name: Some("成都".into()),
            units: Some(config::Units::Metric),
            ..config::Location::default()
        };
        let Location { name, latitude, time_zone, units, .. } = resolve(&configured, &of_home);
        assert_eq!(
            (&*name, latitude, &*time_zone, units),
            ("成都", None, "Europe/Amsterdam", Units::Metric.into())
        );
    }
}
