//! Where the providers differ.

use std::sync::Arc;

use steward_proto::v1::{Image, ModelCall};
use tokio::sync::Notify;

use super::*;

fn weather_call(id: &str) -> Value {
    json!({"id": id, "type": "function", "function": {"name": "get_weather", "arguments": r#"{"city":"Paris"}"#}})
}

#[tokio::test]
async fn words_are_given_out_while_the_rest_is_still_being_written_on_one_connection() -> Result<()> {
    let (server, model) = scripted("model: x").await?;
    let heard = Arc::new(Notify::new());
    server.respond_with({
        let heard = heard.clone();
        move |_| Script::text("One.").then(Script::wait_for(heard.clone())).then(Script::text(" Two."))
    });
    // In a task of its own, which only a future that is `Send` can be.
    let talk = tokio::spawn(async move {
        for _ in 0..10 {
            let request = Request { messages: vec![HELLO], tools: &[], may_call: true };
            let mut on_text = |text: &str| {
                if text == "One." {
                    heard.notify_one();
                }
            };
            assert_eq!(
                model.complete(&request, Instant::now() + PATIENCE, &mut on_text).await?.text,
                "One. Two."
            );
        }
        anyhow::Ok(())
    });
    talk.await??;
    // A request that follows at once may find the last connection still being read to its end.
    assert!(server.connections() <= 3, "{}", server.connections());
    assert_eq!(server.envelopes()[0].headers["authorization"], format!("Bearer {KEY}"));
    Ok(())
}

#[tokio::test]
async fn each_provider_is_asked_in_its_own_way() -> Result<()> {
    let disabled = json!({"type": "disabled"});
    for (keys, wanted) in [
        ("model: x", json!({"max_tokens": 9})),
        (
            "model: gpt-6-luna",
            json!({"reasoning_effort": "none", "max_completion_tokens": 9, "tool_choice": "none"}),
        ),
        (
            "provider: deepseek, model: x",
            json!({"thinking": disabled, "max_tokens": 9, "tool_choice": "none"}),
        ),
        ("provider: doubao, model: x", json!({"thinking": disabled, "max_tokens": 9, "tool_choice": "none"})),
        (
            "provider: qwen, model: x",
            json!({"enable_thinking": false, "max_tokens": 9, "tool_choice": "none"}),
        ),
        ("provider: gemini, model: x", json!({"max_tokens": 9, "tool_choice": "none"})),
        ("provider: ollama, model: x", json!({"reasoning_effort": "none", "max_tokens": 9})),
        (
            "provider: llama.cpp, extra_body: {chat_template_kwargs: {a: 1}, max_tokens: null, seed: 2}",
            json!({"chat_template_kwargs": {"enable_thinking": false, "a": 1}, "seed": 2}),
        ),
    ] {
        let (server, model) = scripted(&format!("max_tokens: 9, {keys}")).await?;
        server.push(Script::text("No.").then(Script::calls(&[("get_weather", "{}")])));
        let reply =
            hear(&model, &Request { messages: vec![HELLO], tools: &weather(), may_call: false }).await.1?;
        assert_eq!((reply.text.as_str(), reply.calls.len()), ("No.", 0));
        let Value::Object(mut body) = server.requests().remove(0) else { panic!("no body") };
        assert_eq!(body.remove("tools").is_some(), body.contains_key("tool_choice"), "{keys}");
        body.retain(|key, _| !["model", "messages", "stream"].contains(&key.as_str()));
        assert_eq!(Value::Object(body), wanted, "{keys}");
    }
    Ok(())
}

#[tokio::test]
async fn azure_sends_chunks_without_choices_and_choices_without_deltas() -> Result<()> {
    let server = ScriptedModel::start().await?;
    let model = configured(&format!(
        "m: {{provider: azure, endpoint: '{}/', deployment: home, api_key: {KEY}}}",
        server.url()
    ))?;
    server.push(Script::events(&[
        json!({"id": "", "object": "", "choices": [], "prompt_filter_results": [{}]}),
        delta(json!({"role": "assistant", "content": "Hi.", "refusal": null, "tool_calls": null})),
        json!({"choices": [{"index": 0, "finish_reason": null, "content_filter_results": {}}]}),
        finish("stop"),
        json!({"choices": [], "usage": {"total_tokens": 3}, "error": null}),
    ]));
    assert_eq!(ask(&model, &[HELLO]).await?.text, "Hi.");
    let envelope = server.envelopes().remove(0);
    assert_eq!(envelope.target, "/openai/deployments/home/chat/completions?api-version=2024-10-21");
    assert!(envelope.headers["api-key"] == KEY && !envelope.headers.contains_key("authorization"));
    Ok(())
}

#[tokio::test]
async fn deepseek_gets_its_reasoning_back_even_when_it_is_not_named() -> Result<()> {
    for keys in ["provider: deepseek, model: x", "model: x"] {
        let (server, model) = scripted(keys).await?;
        let thought = [
            json!({"reasoning_content": "Hm.", "content": null}),
            json!({"tool_calls": [weather_call("a")]}),
        ];
        server
            .push(Script::events(&thought.map(delta)).then(Script::raw(": keep-alive\n\ndata: [DONE]\n\n")));
        server.respond_with(|body| {
            match [1, 3].map(|at| body["messages"][at]["reasoning_content"].as_str()) {
                [Some(""), Some("Hm.")] => Script::text("Sunny."),
                _ => refusal(
                    400,
                    json!({"message": "The `reasoning_content` in the thinking mode must be passed back"}),
                ),
            }
        });
        let earlier = ModelMessage { text: "Hi.".into(), ..ModelMessage::default() };
        let history = [HELLO, Message::Assistant(&earlier), HELLO];
        let first = ask(&model, &history).await?;
        assert_eq!((first.text.as_str(), first.reasoning.as_str()), ("", "Hm."));
        assert_eq!(ask(&model, &with_results(&history, &first)).await?.text, "Sunny.");
    }
    Ok(())
}

#[tokio::test]
async fn gemini_gets_its_signature_back_and_no_other_model_does() -> Result<()> {
    let (server, model) = scripted("provider: gemini, model: x").await?;
    let (other_server, other) = scripted("provider: gemini, model: y").await?;
    let signed = json!({"google": {"thought_signature": "c2ln"}});
    let parts = [weather_call("a"), json!({"extra_content": signed}), weather_call("b")];
    server.push(
        Script::events(&parts.map(|part| delta(json!({"tool_calls": [part]}))))
            .then(Script::events(&[finish("stop")])),
    );
    let first = ask(&model, &[HELLO]).await?;
    let history =
        with_results(&[Message::System("Be brief."), Message::System("It is noon."), HELLO], &first);
    let skipped = json!({"google": {"thought_signature": "skip_thought_signature_validator"}});
    for (server, model, signature) in [(server, model, signed), (other_server, other, skipped)] {
        server.push(Script::text("Sunny."));
        ask(&model, &history).await?;
        let body = server.requests().pop().unwrap();
        assert_eq!(body["messages"][0]["content"], "Be brief.\n\nIt is noon.");
        assert_eq!(body["messages"][2]["tool_calls"][0]["extra_content"], signature);
        assert_eq!(body["messages"][2]["tool_calls"][1], weather_call("b"));
        let schema = &body["tools"][0]["function"]["parameters"];
        assert!(
            schema["additionalProperties"].is_null() && schema["properties"]["city"]["enum"][0] == "Paris"
        );
    }
    Ok(())
}

#[tokio::test]
async fn the_responses_api_carries_a_tool_turn_with_its_sealed_reasoning() -> Result<()> {
    let (server, model) = scripted("model: gpt-6-astra, temperature: 0.5, max_tokens: 99").await?;
    let thought = json!({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "c2VhbGVk"});
    let call = json!({"type": "function_call", "id": "fc_1", "call_id": "a", "name": "get_weather", "arguments": "{}"});
    let words = json!({"type": "message", "content": [{"type": "output_text", "text": "Looking."}]});
    let done = |item| json!({"type": "response.output_item.done", "item": item});
    server.respond_with({
        let script = Script::events(&[
            json!({"type": "response.created", "response": {"error": null}}),
            json!({"type": "response.reasoning_summary_text.delta", "delta": "Hm."}),
            done(&thought),
            json!({"type": "response.output_text.delta", "delta": "Looking."}),
            done(&words),
            json!({"type": "response.function_call_arguments.delta", "delta": "{}"}),
            done(&call),
            json!({"type": "response.completed", "response": {"output": [thought, words, call]}}),
        ]);
        move |_| script.clone()
    });
    let images = [Image { media_type: "image/png".into(), data: b"png".into() }];
    let history = [Message::User { text: "This?", images: &images }];
    let first = ask(&model, &history).await?;
    assert_eq!((first.text.as_str(), first.calls.len()), ("Looking.", 1));
    ask(&model, &with_results(&history, &first)).await?;
    let body = server.requests().remove(1);
    assert_eq!(server.envelopes()[1].target, "/v1/responses");
    assert_eq!(body["input"][0]["content"][1]["image_url"], "data:image/png;base64,cG5n");
    let result = json!({"type": "function_call_output", "call_id": "a", "output": "It is sunny."});
    assert_eq!(body["input"].as_array().unwrap()[2..], [thought, call, result]);
    assert!(body["tools"][0]["name"] == "get_weather" && body["tools"][0]["strict"] == false);
    assert!(body["store"] == false && body["max_output_tokens"] == 99 && body["temperature"].is_null());
    Ok(())
}

#[tokio::test]
async fn a_model_whose_name_tells_nothing_is_learned_from_its_refusals() -> Result<()> {
    let (server, model) = scripted("model: home, max_tokens: 9, temperature: 0.5").await?;
    server.respond_with(|body| {
        let refuse = |param, message| refusal(400, json!({"message": message, "param": param, "code": null}));
        if body["temperature"].is_number() {
            refuse("temperature", "Unsupported value")
        } else if body["max_tokens"].is_number() {
            refuse("max_tokens", "Use 'max_completion_tokens' instead.")
        } else if body["input"].is_null() {
            refuse("reasoning_effort", "To use function tools, use /v1/responses")
        } else {
            let output = json!([{"type": "message", "content": [{"text": "Hi."}]}]);
            Script::raw(json!({"object": "response", "status": "completed", "output": output}).to_string())
        }
    });
    assert_eq!(ask(&model, &[HELLO]).await?.text, "Hi.");
    let first = server.requests();
    assert!(first.iter().any(|body| body["reasoning_effort"] == "none"));
    ask(&model, &[HELLO]).await?;
    assert_eq!(server.requests().len(), first.len() + 1);
    Ok(())
}

#[tokio::test]
async fn thoughts_that_no_tag_opens_are_held_back_once_they_are_expected() -> Result<()> {
    for (name, warning) in [("qwq-32b", None), ("x", Some("Hm.</think>Yes."))] {
        let (server, model) = scripted(&format!("model: {name}")).await?;
        if let Some(warning) = warning {
            server.push(Script::text(warning));
            assert_eq!(ask(&model, &[HELLO]).await?.text, "Yes.");
        }
        let later = Arc::new(Notify::new());
        server.push(
            Script::text("Let me see.")
                .then(Script::wait_for(later.clone()))
                .then(Script::text("</think>No.")),
        );
        let release = async {
            tokio::time::sleep(std::time::Duration::from_millis(200)).await;
            later.notify_one();
        };
        assert_eq!(tokio::join!(ask(&model, &[HELLO]), release).0?.text, "No.");
    }
    Ok(())
}

#[tokio::test]
async fn a_server_that_does_not_stream_is_understood() -> Result<()> {
    let (server, model) = scripted("model: x").await?;
    let message =
        json!({"content": "Hi.", "reasoning": "Hm.", "tool_calls": [weather_call(""), weather_call("")]});
    server.push(Script::raw(format!("{:#}", json!({"id": "1", "choices": [{"message": message}]}))));
    let reply = ask(&model, &[HELLO]).await?;
    assert_eq!((reply.text.as_str(), reply.reasoning.as_str(), reply.calls.len()), ("Hi.", "Hm.", 2));
    Ok(())
}

#[tokio::test]
async fn another_models_mistakes_and_every_note_go_into_a_request_that_is_accepted() -> Result<()> {
    let call = |id: &str, name: &str, arguments: &str| ModelCall {
        id: id.into(),
        name: name.into(),
        arguments_json: arguments.into(),
        provider_json: "?".into(),
    };
    let calls = vec![
        call("a", "functions.打开", "{\"city\": "),
        call(&"x".repeat(99), "", "[]"),
        call("f:0", "f", ""),
    ];
    let foreign = ModelMessage {
        model: "other".into(),
        calls,
        reasoning: "Private.".into(),
        ..ModelMessage::default()
    };
    let (unheard, images) = (ModelMessage::default(), [Image::default()]);
    let once = with_results(&[Message::System("Be brief."), HELLO], &foreign);
    let mut history = with_results(&once, &foreign);
    history.insert(4, Message::System("First note."));
    history.extend([Message::Assistant(&unheard), Message::System("Second note.")]);
    history.push(Message::User { text: "This?", images: &images });
    for (keys, system_messages) in
        [("model: x", 3), ("provider: ollama, model: x", 1), ("model: x, api: responses", 3)]
    {
        let (server, model) = scripted(keys).await?;
        server.push(Script::text("Hi."));
        ask(&model, &history).await?;
        let body = server.requests()[0].to_string();
        assert_eq!(body.matches(r#""role":"system""#).count(), system_messages, "{body}");
        for kept in ["Be brief.", "First note.", "Second note.", "This?", "cannot see"] {
            assert!(body.contains(kept), "{kept} {body}");
        }
        for gone in ["Private.", "xxx", "f:0", "image_url"] {
            assert!(!body.contains(gone), "{gone} {body}");
        }
    }
    Ok(())
}
