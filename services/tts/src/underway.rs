//! A sentence that a local voice is working on.

use anyhow::{Context, Result};
use futures_util::{FutureExt, future::BoxFuture};
use steward_kit::worker::Worker;
use tokio::sync::mpsc;

use crate::{finishing, speaker::Piece, voices::Voice};

/// Above the parts of the longest sentence.
const MAX_PARTS: usize = 32;

/// Dropping it stops the voice at its next part.
pub struct Underway {
    /// Ready before the voice has begun.
    opening: Option<Piece>,
    pieces: mpsc::Receiver<Piece>,
    job: BoxFuture<'static, Result<()>>,
}

impl Underway {
    /// Has the voice start on the `words` that follow `opening`.
    pub fn begin(voice: &Worker<Box<dyn Voice>>, opening: Option<Piece>, words: String) -> Self {
        let ((made, pieces), has_opening) = (mpsc::channel(MAX_PARTS), opening.is_some());
        let job = voice.run(move |voice, _| {
            finishing::say(voice.as_mut(), &words, |mut piece| {
                piece.sentence_samples.take_if(|_| has_opening);
                made.try_send(piece).ok().context("nobody listens")
            })
        });
        Self { opening, pieces, job: job.boxed() }
    }

    /// Also gives the whole sound.
    pub async fn follow(mut self, mut take: impl FnMut(Piece)) -> Result<Vec<f32>> {
        let mut whole = Vec::new();
        let mut pass_on = |piece: Piece| {
            whole.extend(&piece.samples);
            take(piece);
        };
        self.opening.map(&mut pass_on);
        while let Some(piece) = self.pieces.recv().await {
            pass_on(piece);
        }
        self.job.await.map(|()| whole)
    }
}
