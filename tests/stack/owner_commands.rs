//! The commands of `tools.json`, in a real shell.

use std::fs;

use anyhow::Result;
use serde_json::{Value, json};
use steward_kit::health::State;
use steward_proto::v1::{tool::Risk, tool_result::Outcome};
use steward_testbed::{Signal, Stack, eventually};
use tempfile::TempDir;

/// A project with `data/tools.json`, saved as Notepad would save it.
async fn start(commands: &[(&str, &str)], settings: &str) -> Result<(TempDir, Stack)> {
    let project = tempfile::tempdir()?;
    fs::create_dir(project.path().join("data"))?;
    let entry =
        |(token, command): &(&str, &str)| format!("{},\r\n", json!({"token": token, "command": command}));
    let file = project.path().join("data/tools.json");
    fs::write(&file, format!("\u{feff}[\r\n{}]", String::from_iter(commands.iter().map(entry))))?;
    let stack =
        Stack::start_for_text(&format!("gpio: {{commands: '{}', {settings}}}", file.display())).await?;
    Ok((project, stack))
}

fn is_running(project: &TempDir, pid_file: &str) -> bool {
    let pid = fs::read_to_string(project.path().join(pid_file)).unwrap_or_default();
    pid.ends_with('\n')
        && fs::read_to_string(format!("/proc/{}/stat", pid.trim())).is_ok_and(|stat| !stat.contains(") Z "))
}

#[tokio::test]
async fn commands_run_as_existing_files_have_them() -> Result<()> {
    let commands = [
        ("{raise servo}", "echo '  Raising it. ' & test -f data/tools.json"),
        ("{温度}", "printf '二十度\\377'"),
        ("light_on", "echo \"$# $*\"; cat; env"),
        ("{broken}", "echo half; echo first >&2; printf '\\033[31mno servo\\n\\033[0m' >&2; exit 3"),
        ("{flood}", "yes 好 | head -c 3000000; touch flooded"),
        (
            "{music}",
            "(until test -f go; do sleep 0.1; test -d \"$PWD\" || exit; done; echo la && touch sang) & echo Playing",
        ),
    ];
    let (project, stack) =
        start(&commands, "sysfs_folder: none, pins: {light: {mode: output, sysfs: 1}}").await?;
    let call = async |name| stack.call_tool(name, json!({})).await;

    let tool = stack.tool("run_raise_servo").await?;
    assert_eq!((&*tool.token, &*tool.group, tool.risk()), ("raise servo", "commands", Risk::Acts));
    assert_eq!(serde_json::from_str::<Value>(&tool.parameters_json)?["properties"], json!({}));
    assert_eq!(call("run_raise_servo").await?.content, "Raising it.");
    assert_eq!(call("run_wen_du").await?.content, "二十度\u{fffd}");

    let tokens = (stack.tool("run_light_on").await?.token, stack.tool("pin_light_on").await?.token);
    assert_eq!(tokens, ("light_on".into(), String::new()));
    let seen = stack.call_tool("run_light_on", json!({"command": "$(echo smuggled)"})).await?.content;
    assert!(seen.starts_with("0 \n") && seen.contains("PATH="));
    assert!(!seen.contains("smuggled") && !seen.lines().any(|line| line.starts_with("STEWARD_")));

    let broken = call("run_broken").await?;
    assert_eq!(
        (broken.outcome(), &*broken.content),
        (Outcome::Failed, "it failed (exit status: 3): no servo")
    );
    let flood = call("run_flood").await?;
    assert!(flood.content.len() < 9_000 && flood.content.ends_with("好\n[the rest is cut]"));
    assert!(project.path().join("flooded").exists());

    assert_eq!(call("run_music").await?.content, "Playing");
    fs::write(project.path().join("go"), "")?;
    eventually("the background to go on", async || project.path().join("sang").exists()).await
}

#[tokio::test]
async fn a_command_that_hangs_is_ended_with_its_children() -> Result<()> {
    let hang = "(trap '' TERM; exec sleep 100) & echo $! > child; trap 'touch tidied' TERM; wait";
    let (project, stack) = start(&[("{hang}", hang)], "command_timeout_s: 2").await?;
    let result = stack.call_tool("run_hang", json!({})).await?;
    assert!(result.outcome() == Outcome::Unknown && result.content.contains("after 2 s"), "{result:?}");
    assert!(project.path().join("tidied").exists());
    eventually("the child to end", async || !is_running(&project, "child")).await?;

    fs::remove_file(project.path().join("child"))?;
    tokio::select! {
        result = stack.call_tool("run_hang", json!({})) => panic!("it did not hang: {result:?}"),
        started = eventually("the child", async || is_running(&project, "child")) => started?,
    }
    stack.signal_service("gpio-bridge", Signal::TERM)?;
    eventually("the child to end with the service", async || !is_running(&project, "child")).await
}

#[tokio::test]
async fn the_file_is_reloaded_and_a_broken_edit_keeps_the_old_commands() -> Result<()> {
    let (project, stack) = start(&[("{a}", "echo old")], "").await?;
    let file = project.path().join("data/tools.json");
    fs::write(&file, "[\n{\"token\": \"{a}\",\n \"command\": \"echo new}\n]")?;
    eventually("the complaint", async || stack.log().contains("line 3")).await?;
    assert!(stack.until("gpio-bridge", State::Degraded).await?.detail.contains("tools.json"));
    assert_eq!(stack.call_tool("run_a", json!({})).await?.content, "old");

    let added = json!({"token": "b", "command": "echo added", "description": "Feeds the fish."});
    fs::write(&file, json!([added, {"token": "{a}", "command": "echo new"}]).to_string())?;
    assert_eq!(stack.tool("run_b").await?.description, "Feeds the fish.");
    assert_eq!(stack.call_tool("run_a", json!({})).await?.content, "new");
    stack.until("gpio-bridge", State::Ready).await.map(drop)
}
