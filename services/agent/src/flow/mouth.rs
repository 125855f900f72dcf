//! The reply, as it leaves the turn's work piece by piece.

use steward_kit::text::is_han;
use steward_proto::TurnId;
use tokio::sync::mpsc;

/// Some twenty minutes of speech.
const MAX_REPLY_BYTES: usize = 24 << 10;

pub enum Piece {
    /// A sentence, or a long one's clause.
    Words(String),
    /// Said while a tool works. It is no part of the reply.
    Filler(String),
}

pub struct Mouth {
    pub(super) said: String,
    turn: TurnId,
    pieces: mpsc::Sender<(TurnId, Piece)>,
    has_filled: bool,
}

impl Mouth {
    pub fn new(turn: TurnId, pieces: mpsc::Sender<(TurnId, Piece)>) -> Self {
        Self { said: String::new(), turn, pieces, has_filled: false }
    }

    /// Adds a sentence, after a space if it needs one.
    pub async fn say(&mut self, sentence: &str) {
        let runs_on = |mark: char| mark.is_whitespace() || is_han(mark) || "。！？，；".contains(mark);
        let needs_gap = self.said.ends_with(|mark| !runs_on(mark)) && !sentence.starts_with(runs_on);
        let sentence = if self.said.is_empty() { sentence.trim_start() } else { sentence };
        let room = sentence.floor_char_boundary(MAX_REPLY_BYTES.saturating_sub(self.said.len()));
        if !sentence[..room].trim().is_empty() {
            let words = [if needs_gap { " " } else { "" }, &sentence[..room]].concat();
            self.said.push_str(&words);
            self.send(Piece::Words(words)).await;
        }
    }

    /// Once, and only while the listener has heard nothing.
    pub(super) async fn fill(&mut self, filler: &str) {
        if self.said.is_empty() && !std::mem::replace(&mut self.has_filled, true) {
            self.send(Piece::Filler(filler.to_owned())).await;
        }
    }

    async fn send(&self, piece: Piece) {
        // It fails only when the site has gone, and nobody listens.
        drop(self.pieces.send((self.turn.clone(), piece)).await);
    }
}
