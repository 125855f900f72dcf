//! The model is asked during a pause, and its answer counts only if the words stay the same.

use steward_kit::{
    bus::Turn,
    exchange::{Event, Exchange},
};
use steward_proto::{
    SiteId, subjects,
    v1::{Ask, PartialTranscript, Transcript, TurnRecord},
};
use steward_testbed::eventually;

use super::*;

impl Setup {
    /// Stands in for asr. After the pause, it waits until the model has had `requests` in all.
    async fn pause_then_end(&self, before: &str, requests: usize, whole: &str) -> Result<TurnRecord> {
        let (bus, turn) = (&self.stack.bus, Turn::begin(SiteId::named("hall")?));
        let ask = Ask { thread: "t".into(), ..Ask::default() };
        let mut exchange = Exchange::ask(bus, &self.stack.config, turn.clone(), ask).await?;
        let calls = self.workshop.calls();
        let partial = PartialTranscript { context: None, text: before.into() };
        bus.send(subjects::partial_transcript(), &turn, partial).await;
        eventually("the head start", async || self.model.requests().len() >= requests).await?;
        tokio::time::sleep(std::time::Duration::from_millis(300)).await;
        assert_eq!((self.model.requests().len(), self.workshop.calls()), (requests, calls));
        bus.send(subjects::transcript(), &turn, Transcript { text: whole.into(), ..Transcript::default() })
            .await;
        loop {
            if let Event::Report(record) = exchange.next().await? {
                return Ok(record);
            }
        }
    }
}

#[tokio::test]
async fn an_early_answer_is_used_only_for_the_same_words_and_acts_only_after_the_turn() -> Result<()> {
    let setup = Setup::start("").await?;
    setup.model.push(text("Blue."));
    assert_eq!(setup.pause_then_end("Why is the sky", 1, "Why is the sky").await?.reply, "Blue.");
    assert_eq!(setup.model.requests().len(), 1);

    [noted("feed", "cat"), text("Perhaps.")].into_iter().for_each(|script| setup.model.push(script));
    let longer = setup.pause_then_end("Nourish my cat", 2, "Nourish my cat, or is that unwise?").await?;
    assert_eq!((&longer.reply[..], setup.workshop.calls().len()), ("Perhaps.", 0));

    [noted("feed", "dog"), text("Enjoy.")].into_iter().for_each(|script| setup.model.push(script));
    assert_eq!(setup.pause_then_end("Nourish my dog", 4, "Nourish my dog").await?.reply, "Enjoy.");
    assert_eq!(setup.workshop.calls(), ["feed dog"]);

    for before in ["Turn on the kitchen light", "Turn on the"] {
        setup.pause_then_end(before, 5, "Turn on the kitchen light").await?;
    }
    Ok(())
}

#[tokio::test]
async fn the_clock_moving_on_does_not_waste_it() -> Result<()> {
    let template = tempfile::NamedTempFile::new()?;
    std::fs::write(&template, "It is {{ now().strftime('%H:%M:%S.%f') }}.")?;
    let setup = Setup::start(&format!("agent: {{prompt: {:?}}}", template.path())).await?;
    setup.model.push(text("Blue."));
    assert_eq!(setup.pause_then_end("Why is the sky", 1, "Why is the sky").await?.reply, "Blue.");
    assert_eq!(setup.model.requests().len(), 1);
    Ok(())
}

#[tokio::test]
async fn with_it_turned_off_the_model_hears_only_whole_requests() -> Result<()> {
    let setup = Setup::start("agent: {head_start: false}").await?;
    setup.model.push(text("Blue."));
    assert_eq!(setup.pause_then_end("Why is the sky", 0, "Why is the sky").await?.reply, "Blue.");
    Ok(())
}
