//! What traces and metrics learn of a turn. Spans follow OpenTelemetry's conventions for generative AI.

use std::time::Duration;

use steward_kit::{
    config::{Telemetry, llms::Provider},
    metrics::{self, METRICS},
    output::plain,
    telemetry::{TRACE_ONLY, describe, fail},
};
use steward_llm::{ErrorKind, Model};
use steward_proto::{
    ThreadName,
    v1::{Action, ModelCall, ModelMessage, ToolResult, TurnRecord, tool_result::Outcome, turn_record::End},
};
use tracing::{Span, info_span};

use crate::keypad::Keyed;

pub fn turn(span: &Span, record: &TurnRecord, settings: &Telemetry) {
    let (route, end) = (plain(record.route().as_str_name()), plain(record.end().as_str_name()));
    metrics::count(&METRICS.turns, [("route", &route), ("end", &end)]);
    for action in &record.actions {
        metrics::count(&METRICS.actions, [("outcome", &plain(action.outcome().as_str_name()))]);
    }
    let it = record.timings.unwrap_or_default();
    for (stage, took) in [
        ("endpoint", it.endpoint),
        ("asr", it.asr),
        ("agent", it.agent),
        ("tts", it.tts),
        ("first_audio", it.first_audio),
    ] {
        took.inspect(|took| metrics::time(stage, Duration::from_millis((*took).into())));
    }
    describe(span, "gen_ai.conversation.id", &record.thread);
    describe(span, "steward.route", route);
    describe(span, "steward.end", end);
    if record.end() == End::Failed {
        fail(span, "failed");
    }
    if settings.words {
        describe(span, "steward.transcript", &record.transcript);
        describe(span, "steward.reply", &record.reply);
    }
}

pub fn model(turn: &Span, model: &Model, thread: &ThreadName) -> Span {
    let settings = model.settings();
    let provider = match settings.provider {
        Provider::OpenAi => "openai",
        Provider::Azure => "azure.ai.openai",
        Provider::DeepSeek => "deepseek",
        Provider::Gemini => "gcp.gemini",
        Provider::Doubao => "doubao",
        Provider::Qwen => "qwen",
        Provider::Ollama => "ollama",
        Provider::LlamaCpp => "llama.cpp",
    };
    let name = settings.deployment.as_ref().unwrap_or(&settings.model);
    info_span!(
        target: TRACE_ONLY, parent: turn, "chat", otel.name = format!("chat {name}"), otel.kind = "client",
        gen_ai.operation.name = "chat", gen_ai.provider.name = provider, gen_ai.request.model = name.as_str(),
        gen_ai.request.temperature = settings.temperature, gen_ai.conversation.id = %thread,
    )
}

pub fn model_answered(span: &Span, message: &ModelMessage) {
    describe(span, "steward.finish_reason", if message.calls.is_empty() { "stop" } else { "tool_calls" });
}

pub fn model_failed(span: &Span, model: &Model, kind: Option<ErrorKind>) {
    metrics::count(&METRICS.engine_failures, [("engine", model.name())]);
    fail(span, kind.map_or("_OTHER".into(), |kind| format!("{kind:?}")));
}

pub fn tool(turn: &Span, call: &ModelCall, keyed: &Keyed, settings: &Telemetry) -> Span {
    let span = info_span!(
        target: TRACE_ONLY, parent: turn, "execute_tool", otel.name = format!("execute_tool {}", call.name),
        gen_ai.operation.name = "execute_tool", gen_ai.tool.name = call.name.as_str(),
        gen_ai.tool.call.id = call.id.as_str(),
    );
    if settings.words {
        let mut arguments = Action { data_json: call.arguments_json.clone(), ..Action::default() };
        keyed.mask_action(&mut arguments);
        describe(&span, "gen_ai.tool.call.arguments", arguments.data_json);
    }
    span
}

pub fn tool_ended(span: &Span, result: &ToolResult) {
    if result.outcome() != Outcome::Done {
        fail(span, plain(result.outcome().as_str_name()));
    }
}
