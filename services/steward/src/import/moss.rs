//! moss, whose settings were in `config/config.yml` until July 2025 and in `.env` since.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::{Import, text_of};

pub fn config(import: &mut Import, file: &Path) {
    import.carry("location", "location.name");
    let languages = [import.take("agent_config.language"), import.take("asr.azure.language")];
    let is_chinese = |name: &String| {
        ["zh", "chinese", "mandarin", "中"].iter().any(|it| name.to_lowercase().starts_with(it))
    };
    import.set(
        "language",
        languages.iter().flatten().next().map(|name| if is_chinese(name) { "zh-CN" } else { "en" }),
    );
    for section in ["asr", "keyword", "tts"] {
        import.take(&format!("{section}.provider"));
    }
    if let Some(key) = import.take("asr.azure.speech_key") {
        import.set("engines.azure.api_key", key);
        import.carry("asr.azure.speech_region", "engines.azure.region");
        import.set("asr.engines", json!(["azure"]));
    }
    if let Some(table) = import.take("keyword.azure.model") {
        // moss runs in the folder above config/.
        let folder =
            file.parent().map(|it| if it.ends_with("config") { it.parent().unwrap_or(it) } else { it });
        import.set("wakeword.table", folder.unwrap_or(file).join(table).display().to_string());
        import
            .notes
            .push("the keyword needs Microsoft's library; name its folder in `wakeword.library`".into());
    }
    if let Some(voice) = import.take("tts.edge-tts.voice_name") {
        import.set(
            if voice.starts_with("zh") { "tts.voices.zh" } else { "tts.voices.en" },
            json!([format!("edge/{voice}")]),
        );
    }
    if import.take("llm.provider").is_none_or(|provider| provider.eq_ignore_ascii_case("azure"))
        && let Some(key) = import.take("llm.azure.api_key")
    {
        import.set("llms.azure", json!({"provider": "azure", "api_key": key}));
        import.carry("llm.azure.endpoint", "llms.azure.endpoint");
        import.carry("llm.azure.deployment", "llms.azure.deployment");
    }
    if import.is_on("agent_config.openweathermap.enable") {
        weather(import, "agent_config.openweathermap.api_key");
    }
    if import.is_on("agent_config.google.enable") && import.slot("agent_config.google").is_some() {
        import.notes.push(
            "Google's Custom Search has closed; set `tools.search` to Serper, Tavily or SearXNG".into(),
        );
    }
    if import.is_on("agent_config.hass.enable")
        && let Some(host) = import.take("agent_config.hass.host")
    {
        let port = import.take("agent_config.hass.port").map(|port| format!(":{port}")).unwrap_or_default();
        home_assistant(import, &format!("{}{port}", host.trim_end_matches('/')), "agent_config.hass.key");
        let names = import.slot("agent_config.hass.entity_ids").filter(|it| it.is_object()).map(Value::take);
        let names = names
            .iter()
            .flat_map(Value::as_object)
            .flatten()
            .filter_map(|(id, name)| Some((id.clone(), text_of(name.clone())?.into())));
        import.set("home_assistant.names", Some(Map::from_iter(names)).filter(|names| !names.is_empty()));
    }
}

pub fn environment(import: &mut Import) {
    if let Some(model) = import.take("LLM_MODEL") {
        import.set("llms.main", json!({"provider": "openai", "model": model}));
        import.carry("LLM_URL", "llms.main.base_url");
        import.carry("LLM_AK", "llms.main.api_key");
    }
    weather(import, "OPENWEATHERMAP_API_KEY");
    let search = import.take("TAVILY_API_KEY").map(|key| json!({"provider": "tavily", "api_key": key}));
    import.set("tools.search", search);
    if import.is_on("HASS_ENABLE")
        && let Some(url) = import.take("HASS_URL")
    {
        home_assistant(import, &url, "HASS_TOKEN");
    }
}

fn weather(import: &mut Import, key: &str) {
    let weather = import.take(key).map(|key| json!({"provider": "openweathermap", "api_key": key}));
    import.set("tools.weather", weather);
}

fn home_assistant(import: &mut Import, url: &str, token: &str) {
    import.set("home_assistant.url", if url.contains("://") { url.into() } else { format!("http://{url}") });
    let token = import.take(token).map(|token| token.trim_start_matches("Bearer").trim().to_owned());
    import.set("home_assistant.token", token.filter(|token| !token.is_empty() && token != "aaaaa"));
}
