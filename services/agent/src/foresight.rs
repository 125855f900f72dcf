//! Telling asr and tts what to expect. Nothing here acts or is stored.

use anyhow::Result;
use steward_kit::{
    bus::{Received, Turn},
    text,
};
use steward_proto::{
    subjects,
    v1::{Judgement, Origin, Rehearse, UsualReplies},
};

use crate::{mind::Mind, sites};

pub async fn serve(mind: &Mind) -> Result<()> {
    let mut pauses = mind.bus.share(subjects::judge(), "agent").await?.in_turns();
    let mut preparations = mind.bus.share(subjects::usual_replies(), "agent").await?;
    loop {
        tokio::select! {
            Received { from, message, responder } = pauses.next() => {
                let mut judgement = Judgement::default();
                if sites::check_length(&message.text).is_ok() {
                    mind.refresh_home().await;
                    let language = text::language_of(&message.text, mind.config.language_at(&from.site).into());
                    let origin = Origin { language: language.into(), ..Origin::default() };
                    judgement.set_finish(mind.look(&origin, |situation| situation.finish_of(&message.text)).await);
                }
                responder.answer(judgement).await;
            }
            Received { message, responder, .. } = preparations.next() => {
                mind.refresh_home().await;
                let origin = Origin { language: message.language, ..Origin::default() };
                let usual = mind.look(&origin, |it| UsualReplies {
                    replies: it.usual_replies(),
                    openings: it.usual_openings(),
                    endings: it.usual_endings(),
                });
                responder.answer(usual.await).await;
            }
        }
    }
}

/// Has tts begin on what a local command would answer to the `words` so far.
pub async fn guess_reply(mind: &Mind, turn: &Turn, mut origin: Origin, words: &str) {
    origin.phrasebook = mind.grammar.phrasebook_for(words).into();
    mind.refresh_home().await;
    if let Some(reply) = mind.look(&origin, |situation| situation.likely_reply(words)).await {
        rehearse(mind, turn, &origin, reply).await;
    }
}

pub async fn rehearse(mind: &Mind, turn: &Turn, origin: &Origin, text: String) {
    let guess = Rehearse { context: None, text, language: origin.language };
    mind.bus.send(subjects::rehearse(), turn, guess).await;
}
