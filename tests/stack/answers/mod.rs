//! The owner's questions and answers, with the real embedding model.

use std::fs;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use steward_answers::Answers;
use steward_kit::config::Config;
use steward_testbed::{Stack, eventually};

use crate::actions;

/// How many paraphrases were found, of how many, and the requests that got a wrong answer, of how many.
async fn score(cases: &str) -> Result<((usize, usize), (Vec<String>, usize))> {
    let lines = || cases.lines().filter(|line| !line.starts_with('#'));
    let questions = lines().filter(|line| !line.starts_with(['+', '-', '~']));
    let folder = tempfile::tempdir()?;
    let mut config = Config::load(None)?;
    let file = config.agent.answers.insert(folder.path().join("qa_pairs.json"));
    fs::write(file, Value::from_iter(questions.map(|it| json!({"question": it, "answer": it}))).to_string())?;
    config.models.download = false;
    let answers =
        Answers::open_file(&config, config.agent.answers.as_ref().context("it is set above")?).await;
    answers.settled().await;

    let (mut question, mut found, mut meant, mut wrong, mut all) = ("", 0, 0, Vec::new(), 0);
    for line in lines() {
        let Some(requests) = line.strip_prefix(['+', '-', '~']) else {
            question = line;
            continue;
        };
        let wanted = line.starts_with('+').then_some(question);
        for request in requests.split('|').map(str::trim) {
            (meant, all) = (meant + usize::from(wanted.is_some()), all + 1);
            match answers.by_meaning(request).await {
                Some(answer) if Some(answer.text()) == wanted => found += 1,
                Some(answer) => wrong.push(format!("{request} => {}", answer.text())),
                None => {}
            }
        }
    }
    println!("found {found} of {meant}; wrong {} of {all}: {wrong:#?}", wrong.len());
    Ok(((found, meant), (wrong, all)))
}

#[tokio::test]
async fn paraphrases_are_found_and_near_misses_pass_on() -> Result<()> {
    for cases in [include_str!("tuning.txt"), include_str!("held-out.txt")] {
        let ((found, meant), (wrong, all)) = score(cases).await?;
        assert!(
            100 * found >= 70 * meant,
            "too few; has `steward models pull multilingual-minilm` been run?"
        );
        assert!(100 * wrong.len() <= 4 * all);
    }
    Ok(())
}

#[tokio::test]
async fn answers_run_their_tokens_keep_opposites_apart_and_follow_the_file() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [pairs, tools, lamp] = ["qa_pairs.json", "tools.json", "lamp"].map(|name| folder.path().join(name));
    let commands = [
        ("{light_on}", "echo on >> lamp"),
        ("{light_off}", "echo off >> lamp"),
        ("{raise servo}", "echo '{light_on}'"),
        ("{broken}", "false"),
    ];
    fs::write(
        &tools,
        Value::from_iter(commands.map(|(token, command)| json!({"token": token, "command": command})))
            .to_string(),
    )?;
    let save = |more: &str| {
        let usual = r#"{"question": "打开灯", "answer": "灯已打开{light_on}"},
            {"question": "关闭灯", "answer": "灯已关闭{light_off}"},
            {"question": "What time is it?", "answer": "The clock says {time}."},
            {"question": "Raise the flag", "answer": "Up it goes: {raise servo}"},
            {"question": "Water the plants", "answer": "They are watered. {broken}"},"#;
        fs::write(&pairs, format!("\u{feff}[{usual}\n{more}]").replace('\n', "\r\n"))
    };
    save("")?;
    let yaml =
        format!("agent: {{answers: '{}'}}\ngpio: {{commands: '{}'}}", pairs.display(), tools.display());
    let stack = Stack::start(&yaml).await?;
    eventually("the model", async || stack.log().contains("questions match by meaning")).await?;
    let reply = async |request| anyhow::Ok(stack.turn("t", request).await?.reply);

    for (request, answer) in
        [("打开灯", "灯已打开"), ("把灯关掉", "灯已关闭"), ("请开灯", "灯已打开"), ("关闭灯。", "灯已关闭")]
    {
        assert_eq!(reply(request).await?, answer);
    }
    for request in ["不要打开灯", "灯开着吗", "what is the capital of Peru"] {
        assert!(actions(&stack.ask(&[request]).await?).is_empty(), "{request}");
    }
    assert_eq!(reply("please raise the flag now").await?, "Up it goes: {light_on}");
    assert_eq!(fs::read_to_string(lamp)?, "on\noff\non\noff\n");
    assert!(reply("what time is it").await?.starts_with("The clock says "));
    assert_eq!(reply("water the plants").await?, "Sorry, run broken failed.");

    save(r#"{"question": "Where is the spare key?", "answer": "Under the gnome."},"#)?;
    eventually("the edit", async || {
        reply("where's the spare key kept").await.is_ok_and(|it| it == "Under the gnome.")
    })
    .await?;
    save(r#"{"question": "Where is the spare key?" "answer": "Lost."}"#)?;
    eventually("the complaint", async || stack.log().contains("line 6")).await?;
    assert_eq!(reply("where is the spare key").await?, "Under the gnome.");
    Ok(())
}
