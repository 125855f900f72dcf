//! The weather tool, against stand-ins that follow the providers' contracts.

use anyhow::Result;
use serde_json::{Value, json};
use steward_proto::v1::{
    CallTool, Language, Location, ToolResult, location::Units, tool::Risk, tool_result::Outcome,
};
use steward_testbed::{Stack, WebRequest, WebService, free_port};

const KEY: &str = "0123456789abcdef";

fn home() -> Location {
    Location { name: "Home".into(), latitude: Some(52.3731), longitude: Some(4.8903), ..Location::default() }
}

async fn ask(stack: &Stack, arguments: Value, home: Location, language: Language) -> Result<ToolResult> {
    let call = CallTool {
        name: "weather".into(),
        arguments_json: arguments.to_string(),
        location: Some(home),
        language: language.into(),
        ..CallTool::default()
    };
    stack.call_tool_at(stack.config.room.site()?, call).await
}

fn open_meteo(request: &WebRequest) -> (u16, Value) {
    let query = |key: &str| request.query.get(key).map_or("", String::as_str);
    let town = |name: &str, latitude: f64, admin1: &str, code: &str, timezone: &str, population: u32| {
        json!({"name": name, "latitude": latitude, "admin1": admin1, "country_code": code,
               "timezone": timezone, "population": population})
    };
    let body = match (request.route.as_str(), query("name"), query("language")) {
        ("GET /v1/search", "Paris", "en") => json!({"results": [
            town("Paris", 48.85, "Île-de-France", "FR", "Europe/Paris", 2_138_551),
            town("Paris", 33.66, "Texas", "US", "America/Chicago", 24_782),
        ]}),
        ("GET /v1/search", "北京", "zh") => {
            json!({"results": [town("北京", 30.73, "重庆市", "CN", "", 0)]})
        }
        ("GET /v1/search", "北京市", "zh") => {
            json!({"results": [town("北京市", 39.91, "北京市", "CN", "", 18_960_744)]})
        }
        ("GET /v1/search", "Broken", _) => return (400, json!({"error": true, "reason": "Invalid name"})),
        ("GET /v1/search", ..) => json!({"generationtime_ms": 0.4}),
        ("GET /v1/forecast", ..) => json!({
            "current": {"temperature_2m": -3.4, "apparent_temperature": -7.6, "relative_humidity_2m": 81,
                        "weather_code": 71, "wind_speed_10m": 4.2},
            "daily": {"time": ["2026-12-26", "2026-12-27", "2026-12-28"], "weather_code": [73, 0, null],
                      "temperature_2m_min": [-6.0, -0.2, null], "temperature_2m_max": [1.2, 4.0, null],
                      "precipitation_probability_max": [90, null, null]},
        }),
        _ => return (404, json!({"error": true, "reason": "Not Found"})),
    };
    (200, body)
}

#[tokio::test]
async fn open_meteo_gives_the_weather_at_home_and_elsewhere() -> Result<()> {
    let service = WebService::start(open_meteo).await?;
    let stack =
        Stack::start_for_text(&format!("tools: {{weather: {{base_url: '{}/v1/'}}}}", service.url)).await?;
    let tool = stack.tool("weather").await?;
    assert_eq!((tool.risk(), tool.group.as_str()), (Risk::Reads, "weather"));
    let last_asked = |key: &str| service.take_requests().pop().unwrap().query[key].clone();

    let result = ask(&stack, json!({}), home(), Language::English).await?;
    assert_eq!(
        result.content,
        "Weather for the home, Home\n\
         Now: light snow, -3°C, feels like -8°C, humidity 81%, wind 4 m/s\n\
         Today, Sat 2026-12-26: snow, -6 to 1°C, 90% chance of precipitation\n\
         Tomorrow, Sun 2026-12-27: clear skies, 0 to 4°C\n\
         Mon 2026-12-28: no forecast"
    );
    assert_eq!(result.spoken(), "It's minus 3 degrees with light snow, and between minus 6 and 1 today.");
    assert_eq!(last_asked("latitude"), "52.37");

    let result = ask(&stack, json!({"place": "北京", "days": 1}), home(), Language::Mandarin).await?;
    assert_eq!(result.spoken(), "北京现在小雪，气温零下3度，今天零下6到1度。");
    assert_eq!((result.content.lines().count(), last_asked("latitude").as_str()), (3, "39.91"));

    let named = Location { name: "Paris".into(), time_zone: "America/Chicago".into(), ..Location::default() };
    for (place, home, latitude) in [
        (json!("Paris"), home(), "48.85"),
        (json!("Paris, TX"), home(), "33.66"),
        (json!("Paris USA"), home(), "33.66"),
        (json!("here"), home(), "52.37"),
        (json!(null), named, "33.66"),
    ] {
        ask(&stack, json!({"place": place}), home, Language::English).await?;
        assert_eq!(last_asked("latitude"), latitude, "{place}");
    }

    let imperial = Location { units: Units::Imperial.into(), ..home() };
    let result = ask(&stack, json!({"days": 99}), imperial, Language::English).await?;
    assert!(result.content.contains("-3°F") && result.content.ends_with("goes no further."), "{result:?}");
    let query = service.take_requests().remove(0).query;
    assert_eq!(
        ["temperature_unit", "wind_speed_unit", "forecast_days"].map(|key| &*query[key]),
        ["fahrenheit", "mph", "16"]
    );

    for (arguments, cause) in [
        (json!({}), "ask the user which town"),
        (json!({"place": "Paris, Narnia"}), "no place called"),
        (json!({"place": "Paris&language=en"}), "no place called"),
        (json!({"place": "Broken"}), "Open-Meteo answered 400: Invalid name"),
        (json!({"days": "many"}), "bad arguments"),
    ] {
        let result = ask(&stack, arguments, Location::default(), Language::English).await?;
        assert!(result.outcome() == Outcome::Failed && result.content.contains(cause), "{result:?}");
    }
    Ok(())
}

fn open_weather_map(request: &WebRequest) -> (u16, Value) {
    // 2026-12-26 13:00 UTC, which is 21:00 in Chengdu.
    let now = 1_798_290_000;
    let query = |key: &str| request.query.get(key).map_or("", String::as_str);
    let step = |number: i64| {
        json!({"dt": now + 7_200 + number * 10_800, "main": {"temp": 10 + number},
               "weather": [{"id": if number == 4 { 501 } else { 804 }}], "pop": if number == 4 { 0.7 } else { 0.0 }})
    };
    let body = match (request.route.as_str(), query("q")) {
        (_, "Refused") => return (401, json!({"cod": 401, "message": "Invalid API key"})),
        (_, "Echo") => {
            return (400, json!({"cod": "400", "message": format!("bad appid={}", query("appid"))}));
        }
        _ if query("appid") != KEY => return (401, json!({"cod": 401})),
        ("GET /geo/1.0/direct", "成都,CN") => {
            json!([{"name": "Chengdu", "local_names": {"zh": "成都市"}, "lat": 30.66, "lon": 104.06, "country": "CN"}])
        }
        ("GET /geo/1.0/direct", _) => json!([]),
        _ if (query("lat"), query("units")) != ("30.66", "metric") => return (400, json!({"cod": "400"})),
        ("GET /data/2.5/weather", _) => json!({"dt": now, "timezone": 28_800, "weather": [{"id": 800}],
            "main": {"temp": 12.3, "feels_like": 11.0, "humidity": 60}, "wind": {"speed": 1.5}}),
        ("GET /data/2.5/forecast", _) => json!({"list": Vec::from_iter((0..11).map(step))}),
        _ => return (404, json!({"cod": "404"})),
    };
    (200, body)
}

#[tokio::test]
async fn open_weather_map_is_used_when_its_key_is_set() -> Result<()> {
    let service = WebService::start(open_weather_map).await?;
    let settings = json!({"weather": {"api_key": KEY, "base_url": service.url}});
    let stack = Stack::start_for_text(&format!("tools: {settings}")).await?;
    let result = ask(&stack, json!({"place": "成都，中国"}), home(), Language::Mandarin).await?;
    assert_eq!(
        result.content,
        "Weather for 成都市, CN\n\
         Now: clear skies, 12°C, feels like 11°C, humidity 60%, wind 2 m/s\n\
         Today, Sat 2026-12-26: overcast skies, 10 to 12°C, 0% chance of precipitation\n\
         Tomorrow, Sun 2026-12-27: rain, 11 to 18°C, 70% chance of precipitation\n\
         The forecast goes no further."
    );
    assert_eq!(result.spoken(), "成都现在晴，气温12度，今天10到12度。");
    for (place, cause) in [
        ("Refused", "check `tools.weather.api_key`"),
        ("Echo", "appid=<secret>"),
        ("Narnia", "no place called"),
    ] {
        let result = ask(&stack, json!({"place": place}), home(), Language::English).await?;
        assert!(result.outcome() == Outcome::Failed && result.content.contains(cause), "{result:?}");
    }
    assert!(stack.log().contains("appid=<secret>") && !stack.log().contains(KEY));
    Ok(())
}

#[tokio::test]
async fn a_weather_service_that_is_down_fails_without_its_key() -> Result<()> {
    let settings =
        json!({"weather": {"api_key": KEY, "base_url": format!("http://127.0.0.1:{}", free_port()?)}});
    let stack = Stack::start_for_text(&format!("tools: {settings}")).await?;
    let result = ask(&stack, json!({}), home(), Language::Mandarin).await?;
    assert_eq!((result.outcome(), result.spoken()), (Outcome::Failed, "现在查不到天气。"));
    assert!(result.content.contains("cannot reach OpenWeatherMap"), "{result:?}");
    assert!(!(result.content + &stack.log()).contains(KEY));
    Ok(())
}
