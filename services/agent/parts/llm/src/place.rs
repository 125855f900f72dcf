//! Where a model is, and how to get in.

use std::net::IpAddr;

use anyhow::{Context, Result};
use reqwest::{
    Url,
    header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue},
};
use steward_kit::config::llms::{Api, Llm, Provider};

use crate::preset::Preset;

/// The oldest of Azure's stable versions that takes tools.
const AZURE_VERSION: &str = "2024-10-21";

pub(crate) struct Place {
    pub preset: Preset,
    /// The `model` of a request.
    pub model: String,
    chat: Url,
    responses: Url,
    pub headers: HeaderMap,
    pub secrets: Vec<String>,
}

impl Place {
    pub fn new(settings: &Llm, variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let address = settings.address().unwrap_or(Preset::of(settings.provider).base_url);
        let url = Url::parse(address).context("`base_url` must look like http://localhost:11434/v1")?;
        let preset = Preset::at(&url, settings.provider);
        let model = settings.deployment.as_ref().unwrap_or(&settings.model).trim().to_owned();
        // People paste the whole address of the route, too.
        let path = url.path().trim_end_matches('/').trim_end_matches("/chat/completions");
        let path = match path.trim_end_matches("/responses") {
            "" if preset.provider == Provider::Ollama => "/v1",
            path => path,
        };
        let (chat, responses) = match preset.provider {
            Provider::Azure => azure_routes(&url, path, &model, settings.api_version.as_deref()),
            _ => (at(&url, &format!("{path}/chat/completions")), at(&url, &format!("{path}/responses"))),
        };

        // A key from the environment was meant for its provider, and goes nowhere else.
        let usual =
            preset.key_variables.iter().filter(|_| preset.owns(&url)).filter_map(|name| variable(name));
        let keys = settings.api_key.iter().map(|key| key.reveal().to_owned()).chain(usual);
        let key =
            keys.map(|key| key.trim().trim_start_matches("Bearer ").to_owned()).find(|key| !key.is_empty());
        let mut headers = HeaderMap::new();
        if let Some(key) = &key {
            let (name, value) = match preset.provider {
                Provider::Azure => (HeaderName::from_static("api-key"), key.clone()),
                _ => (AUTHORIZATION, format!("Bearer {key}")),
            };
            let mut value = HeaderValue::try_from(value).ok().context("`api_key` must be a single line")?;
            value.set_sensitive(true);
            headers.insert(name, value);
        }
        let secrets = key.into_iter().chain(url.password().map(String::from)).collect();
        Ok(Self { preset, model, chat, responses, headers, secrets })
    }

    pub fn url(&self, api: Api) -> &Url {
        match api {
            Api::Chat => &self.chat,
            Api::Responses => &self.responses,
        }
    }

    /// The scheme, host and port, which hold no secret.
    pub fn server(&self) -> String {
        self.chat.origin().ascii_serialization()
    }

    pub fn is_providers_own(&self) -> bool {
        self.preset.owns(&self.chat)
    }

    pub fn is_this_machine(&self) -> bool {
        let host = self.chat.host_str().unwrap_or_default().trim_matches(['[', ']']);
        host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    }

    /// The variable to set, if the provider will refuse every request for want of a key.
    pub fn missing_key(&self) -> Option<&'static str> {
        self.preset
            .key_variables
            .first()
            .copied()
            .filter(|_| self.headers.is_empty() && self.is_providers_own())
    }
}

fn at(url: &Url, path: &str) -> Url {
    let mut url = url.clone();
    url.set_path(path);
    url
}

/// The classic form names the deployment and a version in the address; the v1 form has neither.
fn azure_routes(url: &Url, path: &str, deployment: &str, version: Option<&str>) -> (Url, Url) {
    let (root, form) = path.rsplit_once("/openai").unwrap_or((path, ""));
    let pasted = url.query_pairs().find(|(key, _)| key == "api-version").map(|(_, version)| version);
    let version = version.or(pasted.as_deref()).unwrap_or(AZURE_VERSION);
    let route = |rest: &str| {
        let mut url = at(url, &format!("{root}/openai/{rest}"));
        url.set_query(None);
        url
    };
    let responses = route("v1/responses");
    if form == "/v1" || ["v1", "preview"].contains(&version) {
        return (route("v1/chat/completions"), responses);
    }
    let mut chat = route("deployments");
    if let Ok(mut segments) = chat.path_segments_mut() {
        segments.extend([form.strip_prefix("/deployments/").unwrap_or(deployment), "chat", "completions"]);
    }
    chat.query_pairs_mut().append_pair("api-version", version);
    (chat, responses)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// The address, and the header with the key, when each variable holds its own name.
    fn reached(settings: Value) -> String {
        let place = Place::new(&serde_json::from_value(settings).unwrap(), |name| Some(name.into())).unwrap();
        let keys = place.headers.iter().map(|(name, key)| format!(" {name}: {}", key.to_str().unwrap()));
        place.url(Api::Chat).to_string() + &String::from_iter(keys)
    }

    #[test]
    fn a_key_from_the_environment_goes_only_to_its_provider() {
        for (provider, address, variable) in [
            ("OpenAI", "https://api.openai.com/v1", "OPENAI_API_KEY"),
            ("DeepSeek", "https://api.deepseek.com", "DEEPSEEK_API_KEY"),
            ("google", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
            ("Ark", "https://ark.cn-beijing.volces.com/api/v3", "ARK_API_KEY"),
            ("DashScope", "https://dashscope.aliyuncs.com/compatible-mode/v1", "DASHSCOPE_API_KEY"),
        ] {
            let wanted = format!("{address}/chat/completions authorization: Bearer {variable}");
            assert_eq!(reached(json!({"provider": provider})), wanted);
            assert_eq!(reached(json!({"base_url": format!("{address}/"), "api_key": ""})), wanted);
            let lookalike = address.replacen(".com", ".com.example", 1);
            for elsewhere in [lookalike, address.replace("https", "http"), "http://localhost:1/v1".into()] {
                let reached = reached(json!({"provider": provider, "base_url": elsewhere}));
                assert_eq!(reached, format!("{elsewhere}/chat/completions"));
            }
        }
    }

    #[test]
    fn addresses_are_taken_as_people_paste_them() {
        for address in ["http://box:11434", "http://box:11434/v1/", " http://box:11434/v1/chat/completions"] {
            assert_eq!(reached(json!({"base_url": address})), "http://box:11434/v1/chat/completions");
        }
        assert_eq!(reached(json!({"provider": "llama_cpp"})), "http://localhost:8080/v1/chat/completions");
    }

    #[test]
    fn azure_has_two_forms() {
        let classic = "deployments/my%20home%2F1/chat/completions?api-version=";
        for (path, version, route) in [
            ("/", None, format!("{classic}2024-10-21")),
            ("", Some("2025-04-01-preview"), format!("{classic}2025-04-01-preview")),
            ("/openai/v1/", None, "v1/chat/completions".into()),
            ("", Some("v1"), "v1/chat/completions".into()),
            (
                "/openai/deployments/d/chat/completions?api-version=7",
                None,
                "deployments/d/chat/completions?api-version=7".into(),
            ),
        ] {
            let endpoint = format!("https://x.openai.azure.com{path}");
            let settings = json!({"provider": "azure", "endpoint": endpoint, "deployment": "my home/1", "api_version": version});
            assert_eq!(
                reached(settings),
                format!("https://x.openai.azure.com/openai/{route} api-key: AZURE_OPENAI_API_KEY")
            );
        }
    }

    #[test]
    fn only_the_cloud_needs_a_key() {
        let missing =
            |provider| Place::new(&Llm { provider, ..Llm::default() }, |_| None).unwrap().missing_key();
        assert_eq!((missing(Provider::Qwen), missing(Provider::Ollama)), (Some("DASHSCOPE_API_KEY"), None));
    }
}
