//! `steward approvals`: the calls that wait for a person.

use anyhow::{Context, Result, bail};
use clap::{Args, Subcommand};
use serde_json::{Map, Value};
use steward_kit::{bus::Bus, config::Config, store::Store, text};
use steward_proto::{
    ReviewId,
    v1::{Decision, Review, resume::By},
};

use crate::{output, terminal::Terminal, threads::Assignment};

#[derive(Subcommand)]
pub enum Command {
    /// Show what waits, the oldest first
    List {
        /// Print them as a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Let a call run, as it is or with other arguments
    Approve {
        #[command(flatten)]
        which: Which,
        /// Change an argument; NAME= removes it
        #[arg(long = "set", value_name = "NAME=VALUE")]
        edits: Vec<Assignment>,
    },
    /// Refuse a call
    Reject {
        #[command(flatten)]
        which: Which,
        /// Why, for the model to read
        #[arg(long)]
        reason: Option<String>,
    },
    /// Answer a model's question
    Answer {
        id: ReviewId,
        #[arg(required = true)]
        text: Vec<String>,
        /// Print the turn that follows as JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(Args)]
pub struct Which {
    /// From `approvals list` [default: the only one]
    id: Option<ReviewId>,
    /// Print the turn that follows as JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(config: &Config, command: Command) -> Result<()> {
    let store = Store::new(&Bus::connect(&config.nats, None).await?, config);
    let decision = |approved, text| Decision { approved, text, ..Decision::default() };
    let (Which { id, json }, decision) = match command {
        Command::List { json } => return list(&store.waiting_reviews().await?, json),
        Command::Approve { which, edits } => {
            let edits = Map::from_iter(edits.into_iter().map(|Assignment(name, value)| (name, value)));
            let arguments_json =
                if edits.is_empty() { String::new() } else { Value::Object(edits).to_string() };
            (which, Decision { arguments_json, ..decision(true, String::new()) })
        }
        Command::Reject { which, reason } => (which, decision(false, reason.unwrap_or_default())),
        Command::Answer { id, text, json } => (Which { id: Some(id), json }, decision(true, text.join(" "))),
    };
    let review = match id {
        Some(id) => store.waiting_review(&id).await.with_context(|| id.to_string())?.1,
        None => match &store.waiting_reviews().await?[..] {
            [only] => only.clone(),
            all => bail!("{} reviews are waiting; name one from `steward approvals list`", all.len()),
        },
    };
    let by = By::Decision(Decision { review: review.id, ..decision });
    output::turn(&Terminal::resume(config, review.thread.parse()?, by).await?, json)
}

fn list(reviews: &[Review], json: bool) -> Result<()> {
    if json {
        return output::line(Value::from_iter(reviews.iter().map(output::review_json)));
    }
    reviews.is_empty().then(|| output::note("nothing is waiting"));
    reviews.iter().try_for_each(|review| {
        let (call, until) = (review.call.clone().unwrap_or_default(), output::time(review.expires_at));
        let Review { id, question, thread, .. } = review;
        let line =
            format!("{id}  {question}  {}({}) in {thread}, until {until}", call.name, call.arguments_json);
        output::line(text::one_line(&line))
    })
}
