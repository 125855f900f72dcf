//! `steward chat`: a conversation in the terminal.

use std::io::{IsTerminal, Write};

use anyhow::{Result, ensure};
use steward_kit::{bus::Received, config::Config, text};
use steward_proto::{subjects, v1::Reply};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};

use crate::{
    home, output,
    terminal::{Request, Speaker, Terminal},
};

const MAX_LINE_BYTES: u64 = 1 << 20;

pub async fn run(config: &Config, speaker: Speaker) -> Result<()> {
    let terminal = Terminal::connect(config, speaker).await?;
    let is_interactive = std::io::stdin().is_terminal();
    if is_interactive {
        output::note(
            "Type a request, such as \"turn on the kitchen light\" or \"现在几点\". Ctrl-D ends the chat.",
        );
    }
    if home::fetch(&terminal.bus).await.is_ok_and(|home| home.simulated) {
        output::note(output::SIMULATED);
    }
    tokio::select! {
        outcome = converse(&terminal, is_interactive) => outcome,
        outcome = show_announcements(&terminal) => outcome,
    }
}

async fn converse(terminal: &Terminal, is_interactive: bool) -> Result<()> {
    let mut input = BufReader::new(tokio::io::stdin());
    loop {
        is_interactive.then(|| show("> ")).transpose()?;
        let mut line = Vec::new();
        if (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut line).await? == 0 {
            return Ok(());
        }
        ensure!(
            (line.len() as u64) < MAX_LINE_BYTES,
            "a line is longer than the limit of {MAX_LINE_BYTES} bytes"
        );
        let line = String::from_utf8_lossy(&line).trim().to_owned();
        if !line.is_empty() {
            let on_reply =
                |reply: &Reply| show(&(text::one_line(&reply.text) + if reply.filler { " " } else { "" }));
            match terminal.take_turn(Request::Typed(line), false, on_reply).await {
                Ok((record, _)) => {
                    show("\n")?;
                    record
                        .troubles
                        .iter()
                        .chain([&record.failure])
                        .filter(|it| !it.is_empty())
                        .for_each(output::note);
                }
                Err(error) if output::is_closed(&error) => return Err(error),
                Err(error) => output::note(format_args!("steward: {error:#}")),
            }
        }
    }
}

/// A timer that was set here rings here too.
async fn show_announcements(terminal: &Terminal) -> Result<()> {
    let mut announcements = terminal.bus.follow(subjects::announce().at(&terminal.site)).await?;
    let mut last = None;
    loop {
        let Received { from: turn, message, responder } = announcements.next().await;
        responder.accept().await;
        if last.replace(turn.id.clone()) != Some(turn.id) {
            output::line(text::one_line(&message.text))?;
        }
    }
}

fn show(text: &str) -> Result<()> {
    Ok(write!(std::io::stdout(), "{text}").and_then(|()| std::io::stdout().flush())?)
}
