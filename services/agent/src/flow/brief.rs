//! What a model is told: the prompt, the tools and as much of the thread as then fits.

use anyhow::Result;
use steward_kit::text;
use steward_llm::Request;
use steward_proto::{
    subjects,
    v1::{Image, Tool},
};

use super::Work;
use crate::{
    facts,
    prompt::Scene,
    thread::{History, MESSAGE_OVERHEAD, Window},
};

const MAX_PROMPT_TOKENS: usize = 3_000;
const IMAGE_TOKENS: usize = 1_000;

#[derive(Clone, PartialEq)]
pub struct Brief {
    prompt: String,
    tools: Vec<Tool>,
    may_call: bool,
    history_tokens: usize,
}

impl Brief {
    pub fn window<'h>(&self, history: &'h History) -> Window<'h> {
        Window::of(history, self.history_tokens)
    }

    pub fn request<'r>(&'r self, window: &'r Window<'_>, images: &'r [Image]) -> Request<'r> {
        Request {
            messages: window.messages(&self.prompt, images),
            tools: &self.tools,
            may_call: self.may_call,
        }
    }
}

impl Work<'_> {
    pub(super) async fn brief(&mut self, budget: usize) -> Result<Brief> {
        let (tools, tool_tokens) = self.tools_within(budget / 2);
        let prompt = self.prompt((budget - tool_tokens) / 2).await?;
        let taken =
            tool_tokens + text::tokens(&prompt) + MESSAGE_OVERHEAD + IMAGE_TOKENS * self.notes.images.len();
        Ok(Brief { prompt, tools, may_call: self.may_call(), history_tokens: budget.saturating_sub(taken) })
    }

    pub(super) fn may_call(&self) -> bool {
        self.notes.rounds < self.mind.config.agent.max_rounds
    }

    /// The site's tools, as many as fit, and their size.
    fn tools_within(&mut self, budget: usize) -> (Vec<Tool>, usize) {
        let (profile, mut tools, mut left_out, mut tokens) = (self.profile(), Vec::new(), Vec::new(), 0);
        for offered in self.tools.iter().filter(|it| profile.allows(&it.tool.name, &it.tool.group)) {
            if tokens + offered.tokens <= budget {
                tokens += offered.tokens;
                tools.push(offered.tool.clone());
            } else {
                left_out.push(offered.tool.name.as_str());
            }
        }
        if !left_out.is_empty() && self.notes.prompt.is_none() {
            let names = left_out[..left_out.len().min(12)].join(", ");
            self.note_trouble(format!(
                "tools that do not fit the model were left out ({names}); raise its `context_tokens`"
            ));
        }
        (tools, tokens)
    }

    /// The same text for every round of the turn.
    async fn prompt(&mut self, budget: usize) -> Result<String> {
        let (budget, profile) = (budget.min(MAX_PROMPT_TOKENS), self.profile());
        if let Some((_, prompt)) = self.notes.prompt.as_ref().filter(|(known, _)| *known == budget) {
            return Ok(prompt.clone());
        }
        let mut facts = Vec::new();
        if profile.allows(facts::GROUP, facts::GROUP) {
            facts = self.mind.store.last(subjects::facts()).await?.unwrap_or_default().1.facts;
        }
        let (known, no_home) = (self.mind.known().await, Default::default());
        let prompt = profile.prompt.render(&Scene {
            home: if profile.allows("HassGetState", super::plan::HOME) { &known.home } else { &no_home },
            location: &known.location,
            now: &known.local(self.notes.asked_at),
            language: self.origin.language(),
            area: &self.origin.area,
            site: &self.origin.site,
            state: &self.thread.history.values,
            facts: &facts,
            budget,
        })?;
        self.notes.prompt = Some((budget, prompt.clone()));
        Ok(prompt)
    }
}
