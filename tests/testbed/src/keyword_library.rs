//! A stand-in for Microsoft's keyword library, with a table for it. See `keyword_library.c`.

use anyhow::{Context, Result};
use steward_kit::audio::{self, Sound};
use tempfile::TempDir;

use crate::compile_library;

pub struct KeywordLibrary(TempDir);

impl KeywordLibrary {
    /// It knows `keyword` by this very `sound`.
    pub fn new(keyword: &str, sound: &Sound) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let library = folder.path().join("libMicrosoft.CognitiveServices.Speech.core.so");
        compile_library(
            "keyword_library.c",
            &library,
            &["-O3", "-fassociative-math", "-fno-signed-zeros", "-fno-trapping-math"],
        )?;
        let ending = sound.samples.last_chunk::<4_000>().context("the keyword is too short")?;
        let table = [keyword.as_bytes(), &[0], &audio::to_pcm(ending)].concat();
        std::fs::write(folder.path().join("keyword.table"), table)?;
        Ok(Self(folder))
    }

    pub fn section(&self) -> String {
        let folder = self.0.path();
        format!("wakeword: {{table: {:?}, library: {folder:?}}}", folder.join("keyword.table"))
    }
}
