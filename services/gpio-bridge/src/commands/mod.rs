//! The owner's commands: fixed shell text from a file, each a tool with no parameters.

mod file;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result};
pub use file::{Command, CommandFile, check_file};
use steward_kit::{config::gpio::Gpio, tools};
use steward_proto::v1::{Tool, ToolResult, tool::Risk};

use crate::{NO_PARAMETERS, process};

const MAX_OUTPUT_BYTES: usize = 8 << 10;
/// For ending a command that has run out of time, and saying so.
const MARGIN: Duration = Duration::from_secs(2);

pub struct Shell {
    folder: PathBuf,
    limit: Duration,
}

impl Shell {
    pub fn new(settings: &Gpio) -> Self {
        let usual = || Some(project_folder(settings.commands.as_ref()?.parent()?).to_owned());
        let folder = settings.command_folder.clone().or_else(usual).unwrap_or_default();
        Self { folder, limit: Duration::from_secs_f32(settings.command_timeout_s) }
    }

    /// The command's text may hold a password, so no model is shown it.
    pub fn tool(&self, Command { token, description, .. }: &Command) -> Tool {
        Tool {
            name: format!("run_{token}"),
            description: description
                .clone()
                .unwrap_or_else(|| format!("Runs the owner's command \"{token}\".")),
            parameters_json: NO_PARAMETERS.into(),
            risk: Risk::Acts.into(),
            group: "commands".into(),
            timeout_ms: (self.limit + MARGIN).as_millis() as u32,
            token: token.clone(),
            ..Tool::default()
        }
    }

    pub async fn run(&self, command: &Command) -> Result<ToolResult> {
        let mut shell = process::shell(&command.script);
        shell.current_dir(&self.folder);
        let cannot = || format!("cannot run it in {}; check `gpio.command_folder`", self.folder.display());
        let Some(finished) = process::run(shell, self.limit, MAX_OUTPUT_BYTES).await.with_context(cannot)?
        else {
            let seconds = self.limit.as_secs_f32();
            return Ok(tools::unknown(format!(
                "it was stopped after {seconds} s (`gpio.command_timeout_s`)"
            )));
        };
        finished.check()?;
        let output = String::from_utf8_lossy(&finished.stdout);
        if !finished.is_cut {
            return Ok(tools::done(output.trim()));
        }
        let kept = output.trim_end_matches(char::REPLACEMENT_CHARACTER).trim();
        Ok(ToolResult { spoken: Some(kept.into()), ..tools::done(format!("{kept}\n[the rest is cut]")) })
    }
}

/// Existing projects keep the file in `data/`, and run its commands from the folder above.
fn project_folder(of_file: &Path) -> &Path {
    of_file.parent().filter(|_| of_file.ends_with("data")).unwrap_or(of_file)
}
