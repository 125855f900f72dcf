//! How a model wants to be asked. A name does not always tell, so a refusal can teach it.

use steward_kit::config::llms::{Api, Llm, Provider};

use crate::{
    error::{ErrorKind, Failure, mentions},
    place::Place,
    preset::Family,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Thinking {
    /// The request says nothing about it.
    Unsaid,
    /// The request turns it off, or as low as it goes.
    Least,
    /// It refused that, and the request says nothing again.
    Insisted,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Habits {
    pub api: Api,
    pub thinking: Thinking,
    pub limit_key: &'static str,
    pub takes_temperature: bool,
    /// Otherwise the tools are left out when it may not call them.
    pub obeys_tool_choice: bool,
    /// Otherwise a system message after the first goes in as the user's.
    pub takes_late_system: bool,
    pub wants_reasoning_back: bool,
    pub wants_signatures: bool,
    pub wants_plain_schemas: bool,
    /// Its text may be thoughts that no tag has opened.
    pub starts_in_thought: bool,
}

impl Habits {
    pub fn expected(settings: &Llm, place: &Place, family: &Family) -> Self {
        let provider = place.preset.provider;
        let is_openai = matches!(provider, Provider::OpenAi | Provider::Azure);
        let is_local = matches!(provider, Provider::Ollama | Provider::LlamaCpp);
        let usual_api = if is_openai && family.needs_responses() { Api::Responses } else { Api::Chat };
        let api = settings.api.unwrap_or(usual_api);
        let has_switch = match api {
            Api::Responses => family.reasons(),
            Api::Chat if is_openai => family.takes_no_effort(),
            Api::Chat => provider != Provider::Gemini,
        };
        let is_modern = is_openai && (family.reasons() || place.is_providers_own());
        Self {
            api,
            thinking: if has_switch { Thinking::Least } else { Thinking::Unsaid },
            limit_key: if is_modern { "max_completion_tokens" } else { "max_tokens" },
            takes_temperature: !family.reasons() || family.takes_no_effort(),
            obeys_tool_choice: !is_local && (provider != Provider::OpenAi || is_modern),
            // Gemini keeps only the last one, and many chat templates take only the first.
            takes_late_system: !is_local && !matches!(provider, Provider::Gemini | Provider::Qwen),
            wants_reasoning_back: provider == Provider::DeepSeek,
            wants_signatures: provider == Provider::Gemini,
            wants_plain_schemas: provider == Provider::Gemini,
            starts_in_thought: !place.is_providers_own() && family.starts_in_thought(),
        }
    }

    /// Other habits, if `failure` complains of one of these.
    pub fn corrected(self, failure: &Failure, settings: &Llm) -> Option<Self> {
        let says = |phrases: &[&str]| mentions(&failure.clues, phrases);
        let mut next = self;
        // llama.cpp reports a template's complaint as its own failure.
        if says(&["system message", "roles must alternate"]) {
            next.takes_late_system = false;
        } else if failure.kind != ErrorKind::Refused {
            return None;
        } else if says(&["reasoning_content"]) {
            next.wants_reasoning_back = true;
        } else if says(&["thought_signature"]) {
            next.wants_signatures = true;
        } else if says(&["function_declarations"]) {
            next.wants_plain_schemas = true;
        } else if says(&["tool_choice"]) {
            next.obeys_tool_choice = false;
        } else if says(&["temperature"]) {
            next.takes_temperature = false;
        } else if says(&["max_completion_tokens"]) {
            next.limit_key =
                if self.limit_key == "max_tokens" { "max_completion_tokens" } else { "max_tokens" };
        } else if self.thinking == Thinking::Unsaid && says(&["reasoning_effort"]) {
            next.thinking = Thinking::Least;
        } else if self.thinking == Thinking::Least && says(&["reasoning", "think", "chat_template_kwargs"]) {
            next.thinking = Thinking::Insisted;
        } else if settings.api.is_none() && says(&["v1/responses", "responses api", "reasoning_effort"]) {
            next.api = Api::Responses;
        }
        (next != self).then_some(next)
    }
}
