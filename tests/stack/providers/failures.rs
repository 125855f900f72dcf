//! What is tried again, what is not, and what the owner is told.

use std::{sync::Arc, time::Duration};

use steward_llm::ErrorKind::*;

use super::*;

fn half_a_call() -> Script {
    let call = json!({"index": 0, "id": "a", "function": {"name": "get_weather", "arguments": ""}});
    Script::events(&[delta(json!({"tool_calls": [call]}))])
}

fn for_ever() -> Script {
    Script::wait_for(Arc::default())
}

#[tokio::test]
async fn passing_failures_are_tried_again() -> Result<()> {
    let (server, model) = scripted("model: x").await?;
    let statuses = [408, 409, 429, 500, 503].map(|status| Script::status(status).header("retry-after", "0"));
    let broken = [
        Script::break_off(),
        half_a_call(),
        Script::text("<think>Hm. ").then(Script::break_off()),
        Script::events(&[json!({"error": {"message": "overloaded", "code": 503}})]),
        Script::events(&[
            json!({"type": "response.failed", "response": {"error": {"code": "server_error"}}}),
        ]),
    ];
    for failure in statuses.into_iter().chain(broken) {
        server.push(failure);
        server.push(Script::text("Hi."));
        assert_eq!(
            ask(&model, &[HELLO]).await?,
            ModelMessage { model: "m".into(), text: "Hi.".into(), ..Default::default() }
        );
    }
    server.respond_with(|_| Script::status(502).header("retry-after-ms", "1"));
    assert_eq!(ask(&model, &[HELLO]).await.unwrap_err().kind, Busy);
    assert_eq!(server.requests().len(), 10 * 2 + 3);
    Ok(())
}

#[tokio::test]
async fn lasting_failures_end_at_once_with_one_line_that_holds_no_key() -> Result<()> {
    let (server, model) = scripted("model: x").await?;
    let elsewhere = ScriptedModel::start().await?;
    let echo = format!("Incorrect key \"{KEY}\",\nthat is {}... or sk-Zq***Nc27.", &KEY[..12]);
    let wrapped = json!([{"error": {"code": 400, "message": "API key not valid."}}]).to_string();
    let incomplete = json!({"incomplete_details": {"reason": "content_filter"}});
    let cases = [
        (
            refusal(401, json!({"message": echo})),
            Denied,
            "Incorrect key <secret> that is <secret> or <secret>",
        ),
        (Script::status(400).then(Script::raw(wrapped)), Denied, "`api_key`"),
        (refusal(429, json!({"code": "insufficient_quota"})), Denied, "credit"),
        (Script::status(429).header("retry-after", "100"), Busy, "429"),
        (refusal(404, json!("model 'x' not found")), Refused, "not found"),
        (Script::status(400).then(Script::raw("<html>\n".repeat(100_000))), Refused, "400"),
        (Script::status(307).header("location", &elsewhere.url()), Refused, "redirects"),
        (refusal(400, json!({"code": "context_length_exceeded"})), TooLong, "`context_tokens`"),
        (refusal(400, json!({"message": "Range of input length should be [1, 30720]"})), TooLong, "30720"),
        (Script::events(&[json!({"type": "error", "code": "context_length_exceeded"})]), TooLong, "during"),
        (refusal(400, json!({"code": "content_filter"})), Filtered, "400"),
        (refusal(400, json!({"code": "data_inspection_failed"})), Filtered, "400"),
        (Script::events(&[finish("content_filter")]), Filtered, "filter"),
        (
            Script::events(&[json!({"type": "response.incomplete", "response": incomplete})]),
            Filtered,
            "filter",
        ),
        (Script::raw(format!("<html>Sign in, {KEY} </html>")), Broken, "Sign in"),
        (Script::raw("data: {\"choices\": [\n\n"), Broken, "no JSON"),
        (half_a_call().then(Script::events(&[finish("length")])), Empty, "`max_tokens`"),
        (Script::text(" \n"), Empty, "no answer"),
    ];
    for (earlier, (script, kind, words)) in cases.into_iter().enumerate() {
        server.push(script);
        let error = ask(&model, &[HELLO]).await.unwrap_err();
        let line = error.to_string();
        assert_eq!((error.kind, server.requests().len()), (kind, earlier + 1), "{line}");
        assert!(line.starts_with("the model `m` ") && line.contains(words) && line.len() < 500, "{line}");
        assert!(!line.contains('\n') && !format!("{error:?}").contains("sk-"), "{line}");
    }
    assert_eq!(elsewhere.connections(), 0);
    Ok(())
}

#[tokio::test]
async fn nothing_is_tried_again_once_words_are_out() -> Result<()> {
    let (server, model) = scripted("model: x").await?;
    let heard = Arc::new(tokio::sync::Notify::new());
    server.push(Script::text("One.").then(Script::wait_for(heard.clone())).then(Script::break_off()));
    let request = Request { messages: vec![HELLO], tools: &[], may_call: true };
    let outcome = model.complete(&request, Instant::now() + PATIENCE, &mut |_| heard.notify_one()).await;
    assert_eq!((outcome.unwrap_err().kind, server.requests().len()), (Broken, 1));
    Ok(())
}

#[tokio::test]
async fn silence_the_deadline_and_a_closed_port_each_end_the_wait() -> Result<()> {
    let (server, model) = scripted("model: x, timeout_s: 1").await?;
    server.push(Script::raw(": keep-alive\n\n").then(for_ever()));
    let error = ask(&model, &[HELLO]).await.unwrap_err();
    assert!(error.kind == Timeout && error.to_string().contains("`timeout_s`"), "{error}");

    server.push(Script::events(&[delta(json!({"content": "Hi."})), finish("stop")]).then(for_ever()));
    assert_eq!(ask(&model, &[HELLO]).await?.text, "Hi.");

    server.push(for_ever());
    let request = Request { messages: vec![HELLO], tools: &[], may_call: true };
    let error =
        model.complete(&request, Instant::now() + Duration::from_millis(100), &mut |_| ()).await.unwrap_err();
    assert!(error.kind == Timeout && error.to_string().contains("`agent.turn_s`"), "{error}");

    // Bound, so that it is nobody else's, and not listening.
    let closed = tokio::net::TcpSocket::new_v4()?;
    closed.bind(([127, 0, 0, 1], 0).into())?;
    let model =
        configured(&format!("m: {{model: x, base_url: 'http://me:hunter2@{}'}}", closed.local_addr()?))?;
    let error = ask(&model, &[HELLO]).await.unwrap_err();
    assert!(error.kind == Unreachable && !error.to_string().contains("hunter2"), "{error}");
    Ok(())
}

#[tokio::test]
async fn the_scripted_model_refuses_a_call_or_a_result_that_is_alone() -> Result<()> {
    let (server, model) = scripted("model: x").await?;
    server.respond_with(|_| Script::calls(&[("get_weather", "{}")]));
    let called = ask(&model, &[HELLO]).await?;
    for (alone, cause) in
        [(Message::Assistant(&called), "no result"), (with_results(&[], &called)[1], "no call")]
    {
        assert!(ask(&model, &[HELLO, alone, HELLO]).await.unwrap_err().to_string().contains(cause));
    }
    Ok(())
}
