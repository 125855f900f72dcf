//! The wire, against a real llama.cpp server.

use steward_llm::ErrorKind;
use steward_proto::v1::ModelCall;
use steward_testbed::LlamaServer;

use super::*;

#[tokio::test]
async fn a_real_server_streams_calls_takes_a_result_and_overflows_through_both_apis() -> Result<()> {
    let server = LlamaServer::start().await?;
    let user = |text| Message::User { text, images: &[] };
    let endless = "word ".repeat(LlamaServer::CONTEXT_TOKENS);
    for api in ["chat", "responses"] {
        let model = configured(&server.section_with("m", &format!("api: {api}")))?;
        let messages = vec![Message::System("Be brief."), user("What is the capital of France?")];
        let (spoken, reply) = hear(&model, &Request { messages, tools: &[], may_call: true }).await;
        assert!(reply?.text.contains("Paris") && spoken.len() > 1, "{api}: {spoken:?}");

        // A model this small calls a tool only when it has to, and has seen how.
        let forced = configured(
            &server.section_with("m", &format!("api: {api}, extra_body: {{tool_choice: required}}")),
        )?;
        let shown = ModelCall {
            id: "1".into(),
            name: "get_weather".into(),
            arguments_json: r#"{"city":"Chengdu"}"#.into(),
            ..ModelCall::default()
        };
        let example = ModelMessage { calls: vec![shown], ..ModelMessage::default() };
        let mut history = with_results(&[user("What is the weather in Chengdu?")], &example);
        history.push(user("What is the weather in Paris?"));
        let called = ask(&forced, &history).await?;
        let call = called.calls.first().unwrap_or_else(|| panic!("{api}: {called:?}"));
        assert_eq!(call.name, "get_weather");
        assert_eq!(serde_json::from_str::<Value>(&call.arguments_json)?, json!({"city": "Paris"}));

        // What so small a model makes of a result differs between processors. It may write only a call's syntax.
        let mut messages = with_results(&history[history.len() - 1..], &called);
        let request = Request { messages: messages.clone(), tools: &weather(), may_call: false };
        let (spoken, answer) = hear(&model, &request).await;
        assert!(!spoken.concat().contains("tool_call"), "{api}: {spoken:?}");
        match answer {
            Ok(answer) => assert_eq!(answer.calls, []),
            Err(error) => assert!(error.to_string().contains("gave no answer"), "{api}: {error}"),
        }

        // The overflow shows that a result reaches the prompt.
        messages.pop();
        messages.push(Message::Tool { call_id: &call.id, content: &endless });
        let error = ask(&model, &messages).await.unwrap_err();
        assert_eq!(error.kind, ErrorKind::TooLong, "{error}");
    }
    Ok(())
}
