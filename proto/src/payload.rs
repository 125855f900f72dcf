//! Which messages belong to a turn.

use crate::v1::*;

/// A message that can travel on the bus.
pub trait Payload: prost::Message + Default + 'static {}

impl<M: prost::Message + Default + 'static> Payload for M {}

/// A message that names its turn and its deadline.
pub trait InTurn: Payload {
    /// What its receiver begins, as a trace names it. Most messages only feed work that is under way.
    const BEGINS: Option<&'static str>;

    fn context(&mut self) -> &mut Option<Context>;
}

macro_rules! in_turn {
    ($begins:expr; $($message:ty),*) => {
        $(impl InTurn for $message {
            const BEGINS: Option<&'static str> = $begins;

            fn context(&mut self) -> &mut Option<Context> {
                &mut self.context
            }
        })*
    };
}

in_turn!(Some("answer"); Wake, Ask, Resume);
in_turn!(Some("announce"); Announce);
in_turn!(Some("act"); Act);
in_turn!(Some("run tool"); CallTool);
in_turn!(Some("recognise"); OpenRecognition);
in_turn!(Some("synthesise"); OpenSynthesis);
in_turn!(None; Hush, Listen, Cue, Playback, Cancel, Reply, TurnReport, Inquire);
in_turn!(None; RecognitionAudio, RecognitionAlive, PartialTranscript, Judge, Transcript);
in_turn!(None; SynthesisText, SynthesisProgress, Speech, Rehearse);
