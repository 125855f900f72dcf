//! `kill -9` of the agent and of NATS, at each step of a turn with a tool.

use std::collections::{BTreeSet, HashMap};

use futures_util::StreamExt;
use prost::Message;
use steward_proto::v1::Checkpoint;
use steward_testbed::{Signal, signal, within};

use super::*;

const KILLS: usize = 100;
/// Five checkpoints and two entries in the ledger, each sent and acknowledged, and the call and its answer.
const STEPS: usize = 16;

/// Kills as soon as the bus has carried `steps` of the turn. Returns the checkpoints that were acknowledged.
async fn crash(stack: &Stack, thread: &str, steps: usize) -> Result<Vec<Checkpoint>> {
    let mut victims = stack.children()?;
    victims.retain(|(name, _)| ["agent", "nats-server"].contains(&name.as_str()));
    // Or it would start them again.
    signal(stack.process.id().context("the stack has ended")?, Signal::STOP)?;
    let mut traffic = stack.bus.client().subscribe(">").await?;
    let watch = async {
        let (mut unanswered, mut acknowledged, mut seen) = (HashMap::new(), Vec::new(), 0);
        while seen < steps {
            let message = within("the turn's next step", traffic.next()).await?.context("the bus ended")?;
            if let Some(request) = unanswered.remove(message.subject.as_str()) {
                acknowledged.extend(request);
            } else if message.subject.contains(".v1.store.") && !message.subject.starts_with('$')
                || message.subject.contains(".call.")
            {
                let is_checkpoint = message.subject.contains(".store.thread.");
                let checkpoint = is_checkpoint.then(|| Checkpoint::decode(message.payload)).transpose()?;
                unanswered.insert(message.reply.context("it wants no answer")?.to_string(), checkpoint);
            } else {
                continue;
            }
            seen += 1;
        }
        victims.iter().try_for_each(|(_, pid)| signal(*pid, Signal::KILL))?;
        Ok(acknowledged)
    };
    let turn = async {
        drop(stack.turn(thread, &format!("feed {thread}")).await);
        std::future::pending().await
    };
    tokio::select! {
        biased;
        acknowledged = watch => acknowledged,
        never = turn => never,
    }
}

#[tokio::test]
async fn no_acknowledged_checkpoint_is_lost_and_no_action_runs_twice() -> Result<()> {
    let mut setup = Setup::start("agent: {tools: workshop}").await?;
    setup.model.call_then_say("feed", "Enjoy.");
    let mut lengths = BTreeSet::new();
    for round in 0..KILLS {
        let thread = format!("t{round}");
        let acknowledged = crash(&setup.stack, &thread, 1 + round % STEPS).await?;
        setup.restart().await?;
        let stored = setup.stack.checkpoints(&thread).await?;
        assert!(stored.starts_with(&acknowledged), "{acknowledged:?} became {stored:?}");
        lengths.insert(stored.len());
        if !stored.is_empty() {
            setup.run(&["threads", "fork", &thread, "--at", "1"]).await?;
        }
        // The model refuses a history in which a call has no result.
        assert_eq!(setup.stack.turn(&thread, &format!("again {thread}")).await?.reply, "Enjoy.");
    }
    let calls = setup.workshop.calls();
    assert_eq!(BTreeSet::from_iter(&calls).len(), calls.len(), "{calls:?}");
    assert!(lengths.is_superset(&[1, 2, 3, 5].into()), "the kills missed a step: {lengths:?}");
    Ok(())
}
