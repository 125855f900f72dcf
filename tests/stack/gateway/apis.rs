//! gRPC from grpcurl, and the chat route from OpenAI's own client.

use base64::{Engine, prelude::BASE64_STANDARD};
use steward_kit::audio::{self, Sound};
use steward_testbed::{Acoustics, Outcome, Peer, Room, Voice, installed, joined, python, silence};
use tokio::process::Command;

use super::*;

pub fn grpcurl(stack: &Stack, options: &[&str], method: &str) -> Command {
    let mut command = Command::new(installed("programs/bin/grpcurl"));
    let method =
        if method.contains('/') { method.into() } else { format!("steward.api.v1.Steward/{method}") };
    command
        .args(options)
        .arg(format!("127.0.0.1:{}", stack.config.gateway.http.port()))
        .arg(method)
        .kill_on_drop(true);
    command
}

/// Each response, or the error.
async fn call(stack: &Stack, method: &str, requests: &[Value]) -> Result<Vec<Value>> {
    std::fs::write(stack.path("requests"), Vec::from_iter(requests.iter().map(Value::to_string)).join("\n"))?;
    let outcome = Outcome::of(
        grpcurl(stack, &["-plaintext", "-d", "@"], method)
            .stdin(std::fs::File::open(stack.path("requests"))?),
    )
    .await?;
    anyhow::ensure!(outcome.succeeded, outcome.stderr);
    Ok(serde_json::Deserializer::from_str(&outcome.stdout).into_iter().collect::<Result<_, _>>()?)
}

#[tokio::test]
async fn grpcurl_converses_forks_decides_watches_and_announces() -> Result<()> {
    let (room, voice) = (Room::start("", Acoustics::Headset).await?, Voice::english().await?);
    let stack = &room.stack;
    let one = async |method, request| anyhow::Ok(call(stack, method, &[request]).await?.remove(0));
    assert_eq!(one("grpc.health.v1.Health/Check", json!({})).await?["status"], "SERVING");
    let mut watcher = Peer::start(&mut grpcurl(stack, &["-plaintext", "-v"], "Watch"))?;
    while !watcher.line().await?.starts_with("Response headers") {}

    let spoken =
        joined(&[&voice.say("Turn on the kitchen light.").await?, &silence(1.0)]).resampled(48_000)?;
    let frames = spoken.samples.chunks(9_600).map(
        |it| json!({"audio": {"sample_rate": 48_000, "pcm": BASE64_STANDARD.encode(audio::to_pcm(it))}}),
    );
    let settings = json!({"settings": {"thread": "t", "speak": true}});
    let requests = Vec::from_iter(
        [settings].into_iter().chain(frames).chain([json!({"text": "unlock the front door"})]),
    );
    let responses = call(stack, "Converse", &requests).await?;
    let of = |key| Vec::from_iter(responses.iter().filter_map(|response| response.get(key)));
    assert_eq!((of("transcript"), of("turn").len()), (vec![&json!("Turn on the kitchen light.")], 2));
    let first_reply = responses
        .iter()
        .take_while(|it| it.get("turn").is_none())
        .filter_map(|it| it["audio"]["pcm"].as_str());
    let samples = first_reply
        .flat_map(|pcm| audio::from_pcm(&BASE64_STANDARD.decode(pcm).unwrap_or_default()))
        .collect();
    crate::assert_resembles(
        &stack.transcribe(&Sound { rate: 24_000, samples }).await?,
        "kitchen light is on",
    );
    while !watcher.line().await?.contains("light.kitchen") {}

    let review = one("ListApprovals", json!({})).await?["reviews"][0]["id"].clone();
    assert_eq!(
        one("Decide", json!({"review": review, "approved": true})).await?["actions"][0]["outcome"],
        "OUTCOME_DONE"
    );
    assert!(
        one("Decide", json!({"review": review, "approved": true}))
            .await
            .unwrap_err()
            .to_string()
            .contains("decided already")
    );
    let fork =
        one("Fork", json!({"thread": "t", "at": 1, "name": "u", "text": "turn on the desk lamp"})).await?;
    assert_eq!(fork["turn"]["reply"], "The desk lamp is on.");
    assert_eq!(one("ListThreads", json!({})).await?["threads"][0]["forkedFrom"], "t");
    one("DeleteThread", json!({"thread": "u"})).await?;
    assert!(one("GetThread", json!({"thread": "u"})).await.unwrap_err().to_string().contains("NotFound"));
    assert_eq!(one("Announce", json!({"text": "Dinner."})).await?["heardIn"], json!(["room"]));
    Ok(())
}

#[tokio::test]
async fn openai_s_client_holds_a_chat_with_the_house() -> Result<()> {
    const SCRIPT: &str = r#"
import sys, openai
client = openai.OpenAI(base_url=sys.argv[1], api_key="none")
model = client.models.list().data[0].id
chat = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": [{"type": "text", "text": "turn on the fan"}]}]
question = client.chat.completions.create(model=model, messages=chat).choices[0].message.content
chat += [{"role": "assistant", "content": question}, {"role": "user", "content": "the one in the office"}]
print(question, "".join(it.choices[0].delta.content or "" for it in client.chat.completions.create(model=model, messages=chat, stream=True)))
try:
    client.chat.completions.create(model=model, messages=chat[:1])
except openai.BadRequestError as error:
    print(error.body["message"])
"#;
    let stack = Stack::start_for_text("").await?;
    let outcome = Outcome::of(python().args(["-c", SCRIPT, &url(&stack, "/v1")])).await?;
    assert!(
        outcome.stdout.starts_with("Which")
            && outcome.stdout.ends_with("is on.\nthe last message must be the user's\n"),
        "{outcome:?}"
    );
    assert_eq!(stack.state_of("fan.office").await?, "on");
    Ok(())
}
