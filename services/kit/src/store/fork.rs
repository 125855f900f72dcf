//! A copy of a thread up to a checkpoint, which goes on in the original turn's name.

use anyhow::{Context, Result, ensure};
use steward_proto::{
    ThreadName, subjects,
    v1::{Checkpoint, OwnerEdit, Replay, Request, checkpoint::Step},
};

use super::{Head, Store, Values, changed};

#[derive(Default)]
pub struct Fork {
    /// The checkpoint's number, or else the last.
    pub at: Option<u64>,
    pub name: Option<ThreadName>,
    /// In place of that turn's request, or next if the turn had ended.
    pub text: Option<String>,
    pub values: Values,
    /// Only make the copy.
    pub no_run: bool,
}

impl Store {
    /// Gives the new thread, and what the agent is to run in it.
    pub async fn fork(&self, thread: &ThreadName, options: Fork) -> Result<(ThreadName, Option<Replay>)> {
        let original = self.whole(thread).await?;
        let at = match options.at {
            Some(number) => original.iter().position(|checkpoint| checkpoint.number == number),
            None => original.len().checked_sub(1),
        };
        let at = at.context("the thread has no checkpoint of that number; see `steward threads show`")?;
        ensure!(
            options.text.as_ref().is_none_or(|text| !text.trim().is_empty()),
            "the text is empty; say what you want"
        );
        let (kept, replay) = if options.no_run { (at + 1, None) } else { plan(&original, at, options.text) };
        if let Some(origin) = replay.as_ref().and_then(|replay| replay.origin.as_ref()) {
            ensure!(
                self.last(subjects::checkpoint().id(&origin.thread)).await?.is_some(),
                "that turn ran in {}, which is deleted, so its actions could run again; use --no-run",
                origin.thread
            );
        }
        let state_at = |end: usize| {
            original[..end].iter().rev().find_map(|it| it.state.clone()).unwrap_or_default().values
        };
        let values = changed(&state_at(at + 1), &options.values)?;
        let removed = state_at(kept).into_keys().map(|name| (name, "null".into()));

        let (name, mut head) = (options.name.unwrap_or_else(ThreadName::generate), Head::default());
        let taken = || format!("there is a thread named {name} already; choose another name");
        ensure!(self.last(subjects::checkpoint().id(&name)).await?.is_none(), taken());
        for checkpoint in &original[..kept] {
            head = self.extend(&name, head, checkpoint.clone()).await?.with_context(taken)?;
        }
        let edit = OwnerEdit { forked_from: thread.to_string(), forked_at: original[at].number };
        self.edit(&name, &removed.chain(values).collect(), edit).await?;

        Ok((name, replay))
    }
}

/// How many checkpoints the fork keeps, and what runs in it then.
fn plan(original: &[Checkpoint], at: usize, text: Option<String>) -> (usize, Option<Replay>) {
    let request = |index: usize| match &original[index].step {
        Some(Step::Request(request)) => Some((index, request.clone())),
        _ => None,
    };
    let open = (0..=at).rev().take_while(|index| !matches!(original[*index].step, Some(Step::Ending(_))));
    let Some((began, Request { text: asked, origin })) = open.clone().find_map(request) else {
        let origin = (at + 1..original.len()).find_map(request).and_then(|(_, next)| next.origin);
        return (at + 1, text.map(|text| Replay { text: Some(text), origin }));
    };
    let message = |index: usize| match &original[index].step {
        Some(Step::Message(message)) => Some(message),
        _ => None,
    };
    // A model's last words are written again. A turn with no model's calls to go on from starts over.
    let kept =
        open.clone().find(|index| message(*index).is_some_and(|it| it.calls.is_empty())).unwrap_or(at + 1);
    if text.is_none() && (began..kept).filter_map(message).any(|message| !message.model.is_empty()) {
        (kept, Some(Replay { text: None, origin }))
    } else {
        (began, Some(Replay { text: text.or(Some(asked)), origin }))
    }
}
