//! Telling asr and tts what to expect. Nothing here acts or is stored.

use anyhow::Result;
use steward_kit::{bus::Received, text};
use steward_proto::{
    subjects,
    v1::{Judgement, Origin, UsualReplies},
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
                let replies = mind.look(&origin, |situation| situation.usual_replies()).await;
                responder.answer(UsualReplies { replies }).await;
            }
        }
    }
}
