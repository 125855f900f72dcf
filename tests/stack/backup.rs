//! Backups, and what earlier releases stored.

use std::fs;

use anyhow::Result;
use steward_testbed::{Outcome, Stack, repository, steward};

/// A stack that starts from the backup at `path`.
async fn restored(path: &std::path::Path) -> Result<Stack> {
    let mut stack = Stack::start_for_text("").await?;
    let restore = ["restore", &path.to_string_lossy()];
    stack.run(&restore).await?.refused("already runs")?;
    stack.stop(steward_testbed::Signal::TERM).await?;
    fs::remove_dir_all(stack.path("data"))?;
    let outcome = stack.run(&restore).await?;
    assert!(outcome.succeeded, "{outcome:?}");
    stack.run(&restore).await?.refused("not empty")?;
    stack.start_again().await?;
    Ok(stack)
}

#[tokio::test]
async fn threads_and_timers_come_back_from_a_backup_and_a_damaged_one_restores_nothing() -> Result<()> {
    let stack = Stack::start_for_text("").await?;
    for request in ["turn on the kitchen light", "set a pasta timer for 3 hours", "关闭台灯"] {
        stack.turn("supper", request).await?;
    }
    assert!(stack.run(&["backup", "saved"]).await?.succeeded);
    stack.run(&["backup", "saved"]).await?.refused("is there already")?;
    stack.run(&["backup", "nowhere/saved"]).await?.refused("cannot back up")?;

    let (whole, elsewhere) = (fs::read_to_string(stack.path("saved"))?, tempfile::tempdir()?);
    let restore = async |text: &str| {
        fs::write(elsewhere.path().join("saved"), text)?;
        Outcome::of(steward(elsewhere.path()).args(["restore", "saved"])).await
    };
    restore(whole.rsplit_once("{\"end\"").unwrap().0).await?.refused("cut off")?;
    restore(&whole[..whole.len() - 40]).await?.refused("damaged")?;
    restore("language: en").await?.refused("not a file from")?;
    assert!(restore(&format!("\u{feff}{}", whole.replace('\n', "\r\n"))).await?.succeeded);

    let again = restored(&stack.path("saved")).await?;
    assert_eq!(again.checkpoints("supper").await?, stack.checkpoints("supper").await?);
    let left = again.turn("supper", "how long is left on the pasta timer?").await?.reply;
    assert!(left.contains("hours"), "{left}");
    Ok(())
}

#[tokio::test]
async fn a_store_of_format_1_opens_whole_and_goes_on() -> Result<()> {
    let stack = restored(&repository("tests/fixtures/store-1.jsonl")).await?;
    let shown = stack.run(&["threads", "show", "supper"]).await?.stdout;
    for stored in ["turn on the kitchen light", "light.kitchen", "关闭台灯"] {
        assert!(shown.contains(stored), "{shown}");
    }
    let before = stack.checkpoints("supper").await?;
    assert!(stack.turn("supper", "what alarms are set?").await?.reply.contains("7"));
    assert!(stack.checkpoints("supper").await?.starts_with(&before));
    Ok(())
}
