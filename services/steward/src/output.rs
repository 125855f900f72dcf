//! What commands print. Results go to standard output, and everything else to standard error.

use std::{
    fmt::Display,
    io::{self, Write},
};

use anyhow::{Result, ensure};
pub use steward_kit::output::{entity_json, plain, review_json, time, turn_json};
use steward_kit::text;
use steward_proto::v1::{TurnRecord, turn_record::End};

pub const SIMULATED: &str = "(simulated home: no real device is involved)";

pub fn line(text: impl Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{text}")?)
}

pub fn note(text: impl Display) {
    // There is nowhere left to report that this failed.
    let _ = writeln!(io::stderr(), "{text}");
}

/// Whether the reader has gone, as `head` does.
pub fn is_closed(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Prints a turn, and fails if it did.
pub fn turn(record: &TurnRecord, json: bool) -> Result<()> {
    if json {
        line(turn_json(record))?;
    } else if record.end() == End::NothingSaid {
        note("no speech was heard");
    } else if record.failure.is_empty() || !record.reply.is_empty() {
        line(text::one_line(&record.reply))?;
        record.troubles.iter().for_each(note);
        record.simulated.then(|| note(SIMULATED));
        for review in &record.reviews {
            note(format_args!(
                "(waiting as {review}: answer with --thread {}, or see `steward approvals`)",
                record.thread
            ));
        }
    }
    ensure!(record.failure.is_empty(), record.failure.clone());
    Ok(())
}
