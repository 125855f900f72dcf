//! Putting what happened into words, from the record alone.

use steward_proto::v1::{ActionResult, ToolResult, action_result::Outcome, tool_result, turn_record::Route};

use super::{Exit, Work, lines::about};
use crate::{actions, commands::fill};

impl Work<'_> {
    pub(super) async fn tell(&mut self) -> Exit {
        let outputs = std::mem::take(&mut self.notes.outputs);
        let names = self
            .record
            .calls
            .iter()
            .skip(self.record.calls.len().saturating_sub(outputs.len()))
            .map(|call| call.name.clone());
        let calls = Vec::from_iter(names.zip(outputs));
        let all_worked = calls.iter().all(|(_, output)| output.outcome() == tool_result::Outcome::Done)
            && !self.notes.untold.iter().any(|(result, _)| result.earlier);
        match (self.record.route(), self.notes.answer.take()) {
            (Route::Answers, Some(answer)) if all_worked => {
                let output_of = |token: &str| {
                    let name = self.tool_for_token(token)?;
                    calls
                        .iter()
                        .find(|(called, _)| called == name)
                        .map(|(_, output)| spoken(output).to_owned())
                };
                let filled = answer.fill(output_of);
                self.notes.untold.clear();
                self.mouth.say(filled.trim()).await;
            }
            // The answer's own words would claim what did not happen.
            (Route::Answers, Some(_)) | (Route::Builtin, _) => self.tell_reads(&calls, all_worked).await,
            (Route::Home, _) => {
                let told = Vec::from_iter(calls.into_iter().filter(|(_, output)| output.spoken.is_some()));
                self.tell_reads(&told, true).await;
            }
            _ => {}
        }
        self.tell_outcomes().await;
        if let Some(apology) = self.notes.apology.take() {
            self.mouth.say(&apology).await;
        }
        Exit::Said
    }

    /// Tells of the calls that left no action.
    async fn tell_reads(&mut self, calls: &[(String, ToolResult)], all_worked: bool) {
        let lines = self.lines();
        let is_untold =
            |name: &str| self.notes.untold.iter().any(|(result, _)| actions::tool_of(result) == Some(name));
        let sentence = |(name, output): &(String, ToolResult)| match (output.outcome(), &output.spoken) {
            // A refusal has been acknowledged already.
            _ if is_untold(name) || !self.mouth.said.is_empty() => None,
            (tool_result::Outcome::Done, _) => {
                let frame = lines.outputs.get(name).map_or("{output}", String::as_str);
                all_worked.then(|| fill(frame, &[("output", spoken(output))]))
            }
            (_, Some(spoken)) if !spoken.is_empty() => Some(spoken.clone()),
            _ => Some(about(&lines.tool_failed, name)),
        };
        for sentence in Vec::from_iter(calls.iter().filter_map(sentence)) {
            self.mouth.say(&sentence).await;
        }
        for (name, output) in
            calls.iter().filter(|(_, output)| output.outcome() != tool_result::Outcome::Done)
        {
            if output.spoken.is_none() && self.notes.planned.is_empty() {
                self.note_trouble(format_args!("{name}: {}", output.content));
            }
        }
    }

    pub(super) async fn tell_outcomes(&mut self) {
        let untold = std::mem::take(&mut self.notes.untold);
        self.mouth.say(&self.wording(untold.iter()).await).await;
    }

    pub(super) async fn wording(
        &self,
        results: impl Iterator<Item = &(ActionResult, Option<String>)>,
    ) -> String {
        let lines = self.lines();
        let (mut at_home, mut sentences) = (Vec::new(), Vec::new());
        for (result, spoken) in results {
            let Some(tool) = actions::tool_of(result) else {
                at_home.push(result.clone());
                continue;
            };
            let own_sentence =
                spoken.clone().filter(|spoken| spoken.ends_with(['.', '?', '!', '。', '？', '！']));
            sentences.push(own_sentence.unwrap_or_else(|| {
                let template = match result.outcome() {
                    _ if result.earlier => &lines.tool_earlier,
                    Outcome::Done => &lines.tool_done,
                    Outcome::Failed => &lines.tool_failed,
                    _ => &lines.tool_unknown,
                };
                about(template, tool)
            }));
        }
        if !at_home.is_empty() {
            sentences
                .insert(0, self.mind.look(&self.origin, |situation| situation.tell_results(&at_home)).await);
        }
        sentences.join(" ").replace("。 ", "。")
    }
}

/// Whether the listener has to hear of it, whatever the model says.
pub fn is_bad_news((result, _): &(ActionResult, Option<String>)) -> bool {
    result.earlier || matches!(result.outcome(), Outcome::Failed | Outcome::Unknown)
}

fn spoken(output: &ToolResult) -> &str {
    output.spoken.as_ref().unwrap_or(&output.content)
}
