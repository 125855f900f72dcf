//! What is known beforehand of each provider, and of OpenAI's models.

use reqwest::Url;
use serde_json::{Value, json};
use steward_kit::config::llms::Provider;

use crate::error::mentions;

pub(crate) struct Preset {
    pub provider: Provider,
    pub base_url: &'static str,
    /// The provider's own hosts. One that starts with a dot stands for all under it.
    hosts: &'static [&'static str],
    pub key_variables: &'static [&'static str],
    /// Less than the large models take: a long history makes every answer slow and dear.
    pub context_tokens: usize,
    pub silence_s: f32,
}

impl Preset {
    pub fn of(provider: Provider) -> Self {
        let cloud = |base_url, hosts, key_variables| Self {
            provider,
            base_url,
            hosts,
            key_variables,
            context_tokens: 32_768,
            silence_s: 15.0,
        };
        let local =
            |base_url, context_tokens| Self { context_tokens, silence_s: 30.0, ..cloud(base_url, &[], &[]) };
        match provider {
            Provider::OpenAi => cloud("https://api.openai.com/v1", &[".api.openai.com"], &["OPENAI_API_KEY"]),
            Provider::Azure => cloud(
                "",
                &[".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com"],
                &["AZURE_OPENAI_API_KEY"],
            ),
            Provider::DeepSeek => {
                cloud("https://api.deepseek.com", &["api.deepseek.com"], &["DEEPSEEK_API_KEY"])
            }
            Provider::Gemini => cloud(
                "https://generativelanguage.googleapis.com/v1beta/openai",
                &["generativelanguage.googleapis.com"],
                &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
            ),
            Provider::Doubao => cloud(
                "https://ark.cn-beijing.volces.com/api/v3",
                &["ark.cn-beijing.volces.com"],
                &["ARK_API_KEY"],
            ),
            Provider::Qwen => cloud(
                "https://dashscope.aliyuncs.com/compatible-mode/v1",
                &["dashscope.aliyuncs.com", "dashscope-intl.aliyuncs.com"],
                &["DASHSCOPE_API_KEY"],
            ),
            Provider::Ollama => local("http://localhost:11434/v1", 4_096),
            Provider::LlamaCpp => local("http://localhost:8080/v1", 8_192),
        }
    }

    /// People write `openai` for any server that imitates it, so then the address decides.
    pub fn at(url: &Url, provider: Provider) -> Self {
        use Provider::{Azure, DeepSeek, Doubao, Gemini, Ollama, OpenAi, Qwen};
        if provider != OpenAi {
            return Self::of(provider);
        }
        let owner = [Azure, DeepSeek, Gemini, Doubao, Qwen].map(Self::of).into_iter().find(|it| it.owns(url));
        owner.unwrap_or_else(|| Self::of(if url.port() == Some(11434) { Ollama } else { OpenAi }))
    }

    pub fn owns(&self, url: &Url) -> bool {
        let host = format!(".{}", url.host_str().unwrap_or_default());
        let is_it = |own: &&str| if own.starts_with('.') { host.ends_with(own) } else { host[1..] == **own };
        url.scheme() == "https" && self.hosts.iter().any(is_it)
    }
}

/// The key and value that turn thinking off, since a listener will not wait for it.
pub(crate) fn thinking_switch(provider: Provider) -> (&'static str, Value) {
    match provider {
        Provider::DeepSeek | Provider::Doubao => ("thinking", json!({"type": "disabled"})),
        Provider::Qwen => ("enable_thinking", json!(false)),
        Provider::LlamaCpp => ("chat_template_kwargs", json!({"enable_thinking": false})),
        Provider::OpenAi | Provider::Azure | Provider::Gemini | Provider::Ollama => {
            ("reasoning_effort", json!("none"))
        }
    }
}

/// What a model's name tells.
pub(crate) struct Family {
    name: String,
    /// The numbers of `gpt-5.6-…`.
    gpt: Option<(u32, u32)>,
}

impl Family {
    pub fn of(model: &str) -> Self {
        let name = model.to_lowercase();
        let version = |name: &str| {
            let mut numbers = name.strip_prefix("gpt-")?.split(['-', 'o']).next()?.split('.');
            // Azure writes 3.5 as 35.
            let major = numbers.next()?.parse().ok().filter(|major| *major != 35)?;
            Some((major, numbers.next().and_then(|minor| minor.parse().ok()).unwrap_or(0)))
        };
        Self { gpt: version(&name), name }
    }

    /// Whether it is one of OpenAI's that reason, and so refuse `max_tokens`.
    pub fn reasons(&self) -> bool {
        self.gpt >= Some((5, 0)) || ["o1", "o3", "o4"].iter().any(|series| self.name.starts_with(series))
    }

    pub fn needs_responses(&self) -> bool {
        self.gpt >= Some((6, 1)) || self.reasons() && mentions(&self.name, &["-astra", "-pro", "-codex"])
    }

    pub fn takes_no_effort(&self) -> bool {
        self.gpt >= Some((5, 1)) && !self.needs_responses()
    }

    pub fn sees(&self) -> bool {
        let seeing = ["gpt-4o", "gemini", "doubao-seed", "vision", "-vl", "vl:", "llava"];
        self.gpt >= Some((4, 1)) || mentions(&self.name, &seeing)
    }

    /// Its template writes `<think>` for it, so a server may pass on thoughts that only end in a tag.
    pub fn starts_in_thought(&self) -> bool {
        mentions(&self.name, &["deepseek-r1", "qwq", "-thinking"])
    }
}
