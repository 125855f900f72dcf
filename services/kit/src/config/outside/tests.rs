use super::*;
use crate::config::Config;

fn load(tools: &str) -> Result<Tools> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(file.path(), format!("tools: {tools}"))?;
    Ok(Config::load(Some(file.path()))?.tools)
}

#[test]
fn a_key_or_an_address_chooses_the_provider() {
    for (tools, weather, search) in [
        ("", WeatherProvider::OpenMeteo, SearchProvider::Off),
        ("{weather: {api_key: ''}, search: {api_key: ''}}", WeatherProvider::OpenMeteo, SearchProvider::Off),
        (
            "{weather: {api_key: 0123}, search: {api_key: tvly-1}}",
            WeatherProvider::OpenWeatherMap,
            SearchProvider::Tavily,
        ),
        (
            "{weather: {provider: off}, search: {url: 'http://pi'}}",
            WeatherProvider::Off,
            SearchProvider::Searxng,
        ),
        (
            "{weather: {provider: Open_Meteo}, search: {provider: Serper, api_key: k}}",
            WeatherProvider::OpenMeteo,
            SearchProvider::Serper,
        ),
    ] {
        let loaded = load(tools).unwrap();
        assert_eq!((loaded.weather.provider(), loaded.search.provider()), (weather, search), "{tools}");
    }
}

#[test]
fn servers_pasted_from_other_programs_are_read() {
    let pasted = r#"{"mcpServers": {
      "files": {"type": "stdio", "command": "npx", "args": ["-y", "--port", 8080], "env": {"DEBUG": true, "KEY": "hunter2"},
                "autoApprove": ["read"], "timeout": 60, "disabledTools": ["write"], "disabled": false,},
      "own": {"command": "bin/server", "cwd": "/opt", "tools": "read"},
      "far": {"type": "http", "url": "https://example.org/mcp?key=hunter2", "headers": {"X-Key": "hunter2"}, "tools": ["*"]},
      "old": {"type": "sse", "url": "http://pi/sse", "disabled": true}}}"#;
    let tools = load(&pasted.replace('\n', "\r\n")).unwrap();
    assert_eq!(Vec::from_iter(tools.mcp_servers().map(|(name, _)| name)), ["far", "files", "own"]);
    let (files, own) = (&tools.mcp["files"], &tools.mcp["own"]);
    assert_eq!((files.args[2].reveal(), files.env["DEBUG"].reveal()), ("8080", "true"));
    assert_eq!((files.command.as_deref(), own.command.as_deref()), (Some("npx"), Some("/opt/bin/server")));
    assert_eq!(files.cwd, Some(std::env::temp_dir()));
    assert!(files.offers("read") && !files.offers("write") && own.offers("read") && !own.offers("write"));
    assert!(tools.mcp["far"].offers("write"));
    assert!(!format!("{tools:?}").contains("hunter2"));
}

#[test]
fn a_mistake_gets_one_line_with_its_cure_and_no_secret() {
    for (tools, cure) in [
        ("{search: {provider: google}}", "serper (Google's results), tavily or searxng"),
        ("{search: {api_key: AIza-hunter2}}", "serper (Google's results)"),
        ("{search: {api_key: hunter2, cse_id: x}}", "serper (Google's results)"),
        ("{search: {api_key: hunter2}}", "set `tools.search.provider`"),
        ("{search: {provider: tavily}}", "set `tools.search.api_key`"),
        ("{search: {provider: searxng}}", "`tools.search.base_url`"),
        ("{search: {base_url: 'pi:8080'}}", "starts with http://"),
        ("{weather: {provider: openweathermap}}", "`tools.weather.api_key`"),
        ("{mcp: {a: {}}}", "`tools.mcp.a`: give it either"),
        ("{mcp: {a: {type: sse, url: 'http://pi'}}}", "streamable HTTP"),
        ("{mcp: {a: {url: 'pi/hunter2'}}}", "starts with http://"),
        ("{mcp: {a: {command: x, token: hunter2}}}", "keys in `env`"),
        ("{mcp: {a: {url: 'http://pi', token: \"hunter2\\nx\"}}}", "line break"),
        ("{mcp: {a: {url: 'http://pi', headers: {'Key:hunter2': x}}}}", "write `Name: value`"),
        ("{mcp: {a: {command: x, timeout_s: 600}}}", "between 0.1 and 60"),
    ] {
        let message = format!("{:#}", load(tools).unwrap_err());
        assert!(
            message.contains(cure) && !message.contains("hunter2") && !message.contains('\n'),
            "{message}"
        );
    }
}
