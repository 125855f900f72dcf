//! The tools of real MCP servers, over stdio and HTTP.

use std::{fs, path::Path};

use anyhow::Result;
use serde_json::{Value, json};
use steward_proto::{
    subjects,
    v1::{CallTool, GetTools, tool::Risk, tool_result::Outcome},
};
use steward_testbed::{McpServer, Signal, Stack, eventually, free_port, within};

async fn start(servers: Value) -> Result<Stack> {
    // The weather tool is there for its name, and is never called.
    let weather = json!({"base_url": format!("http://127.0.0.1:{}", free_port()?)});
    let nowhere = ["STEWARD_MODELS__CACHE", "STEWARD_MODELS__FOLDER"].map(|name| (name, "no-models".into()));
    let environment = [&nowhere[..], &[("OPENAI_API_KEY", "for-steward-only".into())]].concat();
    Stack::start_with(&format!("tools: {}", json!({"mcp": servers, "weather": weather})), &environment).await
}

fn by_stdio(server: McpServer) -> Result<Value> {
    let env = json!({"ACCESS_TOKEN": McpServer::TOKEN, "GREETING": "good morning"});
    Ok(json!({"command": server.python()?, "args": server.arguments(), "env": env}))
}

fn calls(folder: &Path) -> String {
    fs::read_to_string(folder.join("calls.txt")).unwrap_or_default()
}

async fn sum(stack: &Stack) -> Result<String> {
    Ok(stack.call_tool("add", json!({"a": 2, "b": 3})).await?.content)
}

async fn surroundings(stack: &Stack) -> Result<Value> {
    Ok(serde_json::from_str(&stack.call_tool("surroundings", json!({})).await?.content)?)
}

async fn until_ended(pid: &Value) -> Result<()> {
    let has_ended = async || fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default().is_empty();
    eventually("the server to end", has_ended).await
}

/// What every server must do, under the name `desk`. It ends with the server's crash.
async fn exercise(stack: &Stack) -> Result<()> {
    let add = stack.tool("add").await?;
    assert_eq!((add.risk(), &*add.group, &*add.description), (Risk::Reads, "desk", "Add two numbers."));
    assert_eq!(serde_json::from_str::<Value>(&add.parameters_json)?["required"], json!(["a", "b"]));
    assert_eq!(stack.tool("crash").await?.risk(), Risk::Acts);
    assert_eq!(sum(stack).await?, "5");
    assert_eq!(stack.call_tool("desk_weather", json!({})).await?.content, "the server's own weather");

    let long = stack.call_tool("desk_text_repeat", json!({"text": "长", "times": 40_000})).await?.content;
    assert!((65_000..=65_536).contains(&long.len()) && long.ends_with("cut off.)"));

    let refused = stack.call_tool("refuse", json!({})).await?;
    assert!(
        refused.outcome() == Outcome::Failed && refused.content.ends_with("no luck with <secret>"),
        "{refused:?}"
    );
    assert_eq!(stack.call_tool("add", json!({"a": "two"})).await?.outcome(), Outcome::Failed);

    for takes_image in [true, false] {
        let call = CallTool {
            name: "picture".into(),
            arguments_json: "{}".into(),
            takes_image,
            ..CallTool::default()
        };
        let result = stack.call_tool_at(stack.config.room.site()?, call).await?;
        assert!(result.content.starts_with("two pictures"), "{result:?}");
        let image = result.image.map(|image| (image.media_type, image.data.to_vec()));
        assert_eq!(image, takes_image.then(|| ("image/png".into(), b"one".to_vec())));
    }

    stack.call_tool("grow", json!({})).await?;
    assert_eq!(stack.call_tool("grown", json!({"a": 1, "b": 1})).await?.content, "2");

    let crashed = stack.call_tool("crash", json!({})).await?;
    assert_eq!(crashed.outcome(), Outcome::Unknown, "{crashed:?}");
    Ok(())
}

#[tokio::test]
async fn servers_of_each_generation_work_over_stdio_and_restart() -> Result<()> {
    for server in McpServer::ALL {
        let stack = start(json!({"desk": by_stdio(server)?})).await?;
        exercise(&stack).await?;
        eventually("a restart", async || sum(&stack).await.is_ok_and(|sum| sum == "5")).await?;
        assert_eq!(calls(stack.folder.path()), "crash\n", "{server:?}");
        assert!(!stack.log().contains(McpServer::TOKEN));
    }
    Ok(())
}

#[tokio::test]
async fn servers_of_each_generation_work_over_http_and_are_reconnected() -> Result<()> {
    for server in McpServer::ALL {
        let (folder, port) = (tempfile::tempdir()?, free_port()?);
        let bearer = json!({"Authorization": format!("Bearer {}", McpServer::TOKEN), "Accept": "*/*"});
        let (key, value) =
            if server == McpServer::Old { ("headers", bearer) } else { ("token", json!(McpServer::TOKEN)) };
        let servers = json!({"desk": {"type": "http", "url": server.url(port), key: value}});
        let (stack, mut process) = tokio::try_join!(start(servers), server.serve_http(port, folder.path()))?;
        exercise(&stack).await?;
        within("the crash", process.wait()).await??;

        let unsent = stack.call_tool("crash", json!({})).await?;
        assert!(
            unsent.outcome() == Outcome::Failed && unsent.content.contains("cannot reach it"),
            "{unsent:?}"
        );
        let _process = server.serve_http(port, folder.path()).await?;
        eventually("a new connection", async || sum(&stack).await.is_ok_and(|sum| sum == "5")).await?;
        assert_eq!(calls(folder.path()), "crash\n", "{server:?}");
        assert!(!stack.log().contains(McpServer::TOKEN));
    }
    Ok(())
}

#[tokio::test]
async fn a_server_has_only_its_own_settings_and_ends_with_the_agent() -> Result<()> {
    let mut desk = by_stdio(McpServer::Current)?;
    desk["tools"] = json!(["surroundings", "add", "crash"]);
    desk["exclude"] = json!("crash");
    let mut slow = by_stdio(McpServer::Current)?;
    (slow["tools"], slow["timeout_s"]) = (json!("dawdle"), json!(1));
    let deaf = json!({"command": "sh", "args": ["-c", "echo $$ > deaf.pid; exec sleep 600"]});
    let mut stack = start(json!({"desk": desk, "slow": slow, "deaf": deaf})).await?;

    let first = surroundings(&stack).await?;
    assert_eq!(first["folder"], json!(stack.folder.path().canonicalize()?));
    let variables = &first["variables"];
    assert_eq!([&variables["GREETING"], &variables["ACCESS_TOKEN"]], ["good morning", "<secret>"]);
    assert_eq!(variables["PATH"], std::env::var("PATH")?);
    assert!(
        !variables.to_string().contains("STEWARD_") && variables["OPENAI_API_KEY"].is_null(),
        "{variables}"
    );

    let mut toolboxes = stack.bus.subscribe(subjects::toolbox()).await?;
    stack.bus.publish(subjects::get_tools(), GetTools {}).await;
    let offered = async {
        loop {
            let toolbox = toolboxes.next().await.message;
            if toolbox.provider == "mcp:desk" {
                return Vec::from_iter(toolbox.tools.into_iter().map(|tool| tool.name));
            }
        }
    };
    assert_eq!(within("the toolbox", offered).await?, ["add", "surroundings"]);

    assert_eq!(stack.call_tool("dawdle", json!({})).await?.outcome(), Outcome::Unknown);
    eventually("the cancellation", async || calls(stack.folder.path()) == "dawdle\ncancelled\n").await?;

    let deaf: Value = serde_json::from_slice(&fs::read(stack.path("deaf.pid"))?)?;
    stack.signal_service("agent", Signal::KILL)?;
    until_ended(&first["pid"]).await?;
    until_ended(&deaf).await?;
    let second = surroundings(&stack).await?;
    stack.stop(Signal::TERM).await?;
    until_ended(&second["pid"]).await
}

#[tokio::test]
async fn a_server_that_cannot_start_gets_one_line_and_harms_no_other() -> Result<()> {
    let (server, folder, port) = (McpServer::Current, tempfile::tempdir()?, free_port()?);
    let _process = server.serve_http(port, folder.path()).await?;
    let failing = "echo start >> calls.txt; echo \"KeyError: $API_KEY\" >&2; echo bye >&2; exit 7";
    let stack = start(json!({
        "good": {"url": server.url(port), "token": McpServer::TOKEN},
        "missing": {"command": "no-such-program --key hunter2"},
        "failing": {"command": "sh", "args": ["-c", failing], "env": {"API_KEY": "hunter2"}},
        "refusing": {"url": server.url(port), "token": "hunter2"},
        "astray": {"url": server.url(port) + "/hunter2", "token": McpServer::TOKEN},
        "absent": {"url": server.url(free_port()?) + "?key=hunter2"},
    }))
    .await?;
    assert_eq!(sum(&stack).await?, "5");
    eventually("several attempts", async || calls(stack.folder.path()).lines().count() >= 4).await?;
    for (name, cause) in [
        ("missing", "cannot start no-such-program"),
        ("failing", "it ended (exit status: 7) after saying: KeyError: <secret>"),
        ("refusing", "check `token` and `headers`"),
        ("astray", "404 Not Found; check that `url`"),
        ("absent", "cannot reach it"),
    ] {
        let beginning = format!("the MCP server {name} ");
        eventually(&beginning, async || stack.log().contains(&beginning)).await?;
        let log = stack.log();
        let lines = Vec::from_iter(log.lines().filter(|line| line.contains(&beginning)));
        assert!(matches!(lines[..], [line] if line.contains(cause)), "{lines:?}");
    }
    assert!(!stack.log().contains("hunter2"));
    Ok(())
}
