//! espeak-ng: phonemes for the neural voices, and the voice of last resort.
//! It runs as a separate program, which keeps its GPL apart from Steward.

use std::{
    io::{Read, Write},
    process::{Child, Command, Stdio},
    sync::mpsc,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use steward_kit::audio;
use steward_proto::v1::Language;

use super::{Part, Voice, pronunciation};

const TIMEOUT: Duration = Duration::from_secs(10);
const WORDS_PER_MINUTE: f32 = 165.0;

pub struct Espeak {
    pub language: Language,
    pub speed: f32,
}

impl Voice for Espeak {
    fn say(&mut self, sentence: &str, take: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
        let (voice, text) = match self.language {
            // Its own reading of Chinese characters cannot be understood.
            Language::Mandarin => ("cmn-latn-pinyin", pronunciation::as_pinyin(sentence)),
            _ => ("en-us", sentence.to_owned()),
        };
        let rate = format!("{:.0}", WORDS_PER_MINUTE * self.speed);
        take(
            audio::decode(
                run(start(&["--stdout", "-v", voice, "-s", &rate])?, &text)?,
                Duration::from_secs(600),
            )?
            .into(),
        )
    }
}

pub struct Phonemiser {
    voice: String,
    /// It waits for its text, since starting is most of its work.
    spare: Option<Child>,
}

impl Phonemiser {
    pub fn new(voice: &str) -> Self {
        Self { voice: voice.into(), spare: None }
    }

    pub fn get_ready(&mut self) {
        self.spare = self.spare.take().or_else(|| self.start().ok());
    }

    /// `text` in IPA. espeak-ng drops punctuation, which the voices need for their melody, so it is put back.
    pub fn phonemes(&mut self, text: &str) -> Result<String> {
        let is_mark = |character: char| ",.;:!?".contains(character);
        let mut phonemes = String::new();
        for clause in text.split_inclusive(is_mark) {
            let words = clause.trim_end_matches(is_mark);
            if !words.trim().is_empty() {
                let ipa = String::from_utf8(
                    self.spare.take().map_or_else(|| self.start(), Ok).and_then(|child| run(child, words))?,
                )?;
                // "(fr)" and the like mark a change of language.
                let ipa: String =
                    ipa.split('(').map(|part| part.split_once(')').map_or(part, |(_, rest)| rest)).collect();
                phonemes.extend(ipa.split_whitespace().flat_map(|word| [" ", word]));
            }
            phonemes.push_str(&clause[words.len()..]);
        }
        Ok(phonemes.trim_start().to_owned())
    }

    fn start(&self) -> Result<Child> {
        start(&["-q", "--ipa", "-v", &self.voice])
    }
}

impl Drop for Phonemiser {
    fn drop(&mut self) {
        if let Some(mut spare) = self.spare.take() {
            drop(spare.kill().and_then(|()| spare.wait()));
        }
    }
}

/// The text goes in on standard input, so it can never be taken for an option.
fn start(arguments: &[&str]) -> Result<Child> {
    let mut command = Command::new("espeak-ng");
    command
        .args(arguments)
        .args(["-b", "1", "--stdin"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    // It looks for a sound server even when it plays nothing, and would start one.
    let spawned = command.env("PULSE_SERVER", "unix:/dev/null").spawn();
    spawned.ok().context("espeak-ng is not installed; run `sudo apt install espeak-ng`")
}

fn run(mut child: Child, text: &str) -> Result<Vec<u8>> {
    let (mut input, mut output) =
        child.stdin.take().zip(child.stdout.take()).context("espeak-ng has no pipes")?;
    let (done, finished) = mpsc::channel();
    let line = format!("{text}\n");
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        let written = input.write_all(line.as_bytes());
        drop(input);
        drop(done.send(written.and_then(|()| output.read_to_end(&mut bytes)).map(|_| bytes)));
    });
    let outcome = finished.recv_timeout(TIMEOUT);
    if outcome.is_err() {
        child.kill()?;
    }
    ensure!(
        child.wait()?.success(),
        "espeak-ng failed; check that `espeak-ng --voices` lists the voice's language"
    );
    Ok(outcome??)
}
