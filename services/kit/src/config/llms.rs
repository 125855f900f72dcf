//! The `llms` section.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Secret, values, within};

section!(Llm {
    provider: Provider = Provider::OpenAi,
    // The aliases are LangChain's spellings.
    #[serde(alias = "model_name")]
    model: String = String::new(),
    #[serde(alias = "api_base", alias = "openai_api_base")]
    base_url: Option<String> = None,
    #[serde(alias = "openai_api_key")]
    api_key: Option<Secret> = None,
    #[serde(alias = "azure_endpoint")]
    endpoint: Option<String> = None,
    #[serde(alias = "azure_deployment", alias = "deployment_name")]
    deployment: Option<String> = None,
    api_version: Option<String> = None,
    api: Option<Api> = None,
    context_tokens: Option<usize> = None,
    max_tokens: Option<usize> = None,
    temperature: Option<f64> = None,
    vision: Option<bool> = None,
    #[serde(alias = "timeout")]
    timeout_s: Option<f32> = None,
    #[serde(deserialize_with = "values::may_be_empty")]
    extra_body: Map<String, Value> = Map::new(),
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Provider {
    /// OpenAI itself, or any server that imitates it.
    OpenAi,
    Azure,
    DeepSeek,
    Gemini,
    Doubao,
    Qwen,
    Ollama,
    #[serde(rename = "llama.cpp")]
    LlamaCpp,
}

impl TryFrom<String> for Provider {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let letters: String = text.chars().filter(|character| character.is_alphanumeric()).collect();
        Ok(match letters.to_lowercase().as_str() {
            "openai" | "openaicompatible" | "compatible" => Self::OpenAi,
            "azure" | "azureopenai" => Self::Azure,
            "deepseek" => Self::DeepSeek,
            "gemini" | "google" => Self::Gemini,
            "doubao" | "ark" | "volcengine" | "豆包" => Self::Doubao,
            "qwen" | "dashscope" | "tongyi" | "通义千问" | "千问" => Self::Qwen,
            "ollama" => Self::Ollama,
            "llamacpp" | "llamaserver" => Self::LlamaCpp,
            _ => {
                return Err(format!(
                    "`{text}` is not one of openai, azure, deepseek, gemini, doubao, qwen, ollama, llama.cpp; \
                     for another server, write openai and set `base_url`"
                ));
            }
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Api {
    Chat,
    Responses,
}

impl TryFrom<String> for Api {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        values::choice(&text, &[("chat", Self::Chat), ("responses", Self::Responses)])
    }
}

impl Llm {
    /// Where the model is, if that is not the provider's usual place.
    pub fn address(&self) -> Option<&str> {
        self.base_url.as_deref().or(self.endpoint.as_deref()).map(str::trim)
    }

    pub(super) fn check(&self, name: &str) -> Result<()> {
        let key = |key| format!("llms.{name}.{key}");
        ensure!(
            !self.model.trim().is_empty() || self.deployment.is_some() || self.provider == Provider::LlamaCpp,
            "`llms.{name}.model` is missing; name the model"
        );
        ensure!(
            self.base_url.is_none() || self.endpoint.is_none(),
            "`llms.{name}` has both `base_url` and `endpoint`; remove one"
        );

        if self.provider == Provider::Azure {
            ensure!(
                self.address().is_some_and(super::values::is_web),
                "`llms.{name}.endpoint` must look like https://NAME.openai.azure.com"
            );
        } else {
            ensure!(
                self.address().is_none_or(super::values::is_web),
                "`llms.{name}.base_url` must look like http://localhost:11434/v1"
            );
            ensure!(
                self.deployment.is_none() && self.api_version.is_none(),
                "`deployment` and `api_version` are for Azure; set `llms.{name}.provider` to azure, or remove them"
            );
        }
        self.context_tokens
            .map_or(Ok(()), |tokens| within(&key("context_tokens"), tokens, 256..=10_000_000))?;
        self.max_tokens.map_or(Ok(()), |tokens| within(&key("max_tokens"), tokens, 1..=1_000_000))?;
        self.temperature.map_or(Ok(()), |temperature| within(&key("temperature"), temperature, 0.0..=2.0))?;
        self.timeout_s.map_or(Ok(()), |seconds| within(&key("timeout_s"), seconds, 0.1..=600.0))
    }
}
