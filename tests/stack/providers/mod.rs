//! The client for language models, against a scripted server and a real llama.cpp.

mod failures;
mod llama_cpp;
mod quirks;

use anyhow::Result;
use serde_json::{Value, json};
use steward_kit::config::Config;
use steward_llm::{Error, Message, Model, Request};
use steward_proto::v1::{ModelMessage, Tool};
use steward_testbed::{PATIENCE, Script, ScriptedModel};
use tokio::time::Instant;

const KEY: &str = "sk-Zq81mXv0TTr4Lw9bNc27";
const HELLO: Message<'_> = Message::User { text: "Hello", images: &[] };

/// From an entry of `llms` that is named `m`.
fn configured(entry: &str) -> Result<Model> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(file.path(), format!("llms: {{{entry}}}"))?;
    Model::new("m", &Config::load(Some(file.path()))?.llms["m"])
}

async fn scripted(keys: &str) -> Result<(ScriptedModel, Model)> {
    let server = ScriptedModel::start().await?;
    let model = configured(&format!("m: {{base_url: '{}/v1', api_key: {KEY}, {keys}}}", server.url()))?;
    Ok((server, model))
}

fn weather() -> [Tool; 1] {
    let city = json!({"type": "string", "enum": ["Paris", "Chengdu"]});
    let schema = json!({"type": "object", "properties": {"city": city}, "required": ["city"], "additionalProperties": false});
    [Tool {
        name: "get_weather".into(),
        description: "The weather in a city".into(),
        parameters_json: schema.to_string(),
        ..Tool::default()
    }]
}

/// The pieces that were given out to be spoken, and the outcome.
async fn hear(model: &Model, request: &Request<'_>) -> (Vec<String>, Result<ModelMessage, Error>) {
    let mut spoken = Vec::new();
    let outcome =
        model.complete(request, Instant::now() + PATIENCE, &mut |text| spoken.push(text.to_owned())).await;
    (spoken, outcome)
}

async fn ask(model: &Model, messages: &[Message<'_>]) -> Result<ModelMessage, Error> {
    let (spoken, outcome) =
        hear(model, &Request { messages: messages.into(), tools: &weather(), may_call: true }).await;
    outcome.inspect(|message| assert_eq!(spoken.concat().trim_end(), message.text))
}

/// `history`, then `message`, then a result for each of its calls.
fn with_results<'a>(history: &[Message<'a>], message: &'a ModelMessage) -> Vec<Message<'a>> {
    let results =
        message.calls.iter().map(|call| Message::Tool { call_id: &call.id, content: "It is sunny." });
    history.iter().copied().chain([Message::Assistant(message)]).chain(results).collect()
}

fn delta(delta: Value) -> Value {
    json!({"choices": [{"index": 0, "delta": delta, "finish_reason": null}]})
}

fn finish(reason: &str) -> Value {
    json!({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]})
}

fn refusal(status: u16, error: Value) -> Script {
    Script::status(status).then(Script::raw(json!({"error": error}).to_string()))
}

#[test]
fn settings_are_checked() -> Result<()> {
    let local =
        configured(r#"m: {provider: openai, base_url: "http://localhost:11434/v1", model: "qwen3:8b"}"#)?;
    assert_eq!((local.name(), local.budget(), local.sees()), ("m", 3_584, false));
    let imported = "m: {model_name: x, openai_api_base: 'http://box/v1', openai_api_key: k, timeout: 9, \
                    context_tokens: 1000, max_tokens: 100, vision: true, api: Responses, extra_body: }";
    let imported = configured(imported)?;
    assert_eq!((imported.budget(), imported.sees()), (900, true));
    for (keys, cause) in [
        ("provider: claude, model: x", "`claude` is not one of openai"),
        ("model: x, base_ulr: y", "the nearest known key is `base_url`"),
        ("provider: ollama", "`llms.m.model` is missing"),
        ("model: x, base_url: 'localhost:11434'", "`llms.m.base_url` must look like"),
        ("provider: Azure OpenAI, deployment: x", "`llms.m.endpoint` must look like"),
        ("model: x, api_version: '1'", "are for Azure"),
        ("model: x, timeout_s: 0", "`llms.m.timeout_s` is 0"),
        (r#"model: x, api_key: "hunter2\nx""#, "`api_key` must be a single line"),
    ] {
        let error = format!("{:#}", configured(&format!("m: {{{keys}}}")).err().expect(keys));
        assert!(error.contains(cause) && !error.contains("hunter2"), "{error}");
    }
    Ok(())
}
