//! A board with two GPIO chips and a webcam, behind the kernel's own interfaces. See `board.c`.

use std::{fs, io::Write, path::PathBuf};

use anyhow::Result;
use tempfile::TempDir;

use crate::{Stack, compile_library};

/// `gpiochip0` is `pinctrl-rp1`, with `GPIO0` to `GPIO31`; `gpiochip1` is `expander`, with `EXP0` and on.
/// A line is named as in `gpiochip0.17`.
pub struct Board(TempDir);

impl Board {
    pub fn new() -> Result<Self> {
        let board = Self(tempfile::tempdir_in(std::env::temp_dir().canonicalize()?)?);
        compile_library("board.c", &board.path("board.so"), &["-ldl"])?;
        fs::create_dir(board.path("dev"))?;
        for (device, text) in
            [("gpiochip0", "pinctrl-rp1 GPIO"), ("gpiochip1", "expander EXP"), ("video0", "")]
        {
            fs::write(board.path("dev").join(device), text)?;
        }
        Ok(board)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// A stack with no models that runs on this board.
    pub async fn start(&self, yaml: &str) -> Result<Stack> {
        let nowhere =
            ["STEWARD_MODELS__CACHE", "STEWARD_MODELS__FOLDER"].map(|name| (name, "no-models".into()));
        Stack::start_with(yaml, &[self.environment(), nowhere].concat()).await
    }

    pub fn environment(&self) -> [(&'static str, String); 2] {
        [
            ("LD_PRELOAD", self.path("board.so").display().to_string()),
            ("BOARD", self.0.path().display().to_string()),
        ]
    }

    /// All that has been done to `line`, such as "output low high".
    pub fn history(&self, line: &str) -> String {
        fs::read_to_string(self.path(&format!("{line}.log"))).unwrap_or_default().trim().to_owned()
    }

    /// Takes an input through `levels` in one burst; true is high.
    pub fn drive(&self, line: &str, levels: &[bool]) -> Result<()> {
        fs::write(self.path(&format!("{line}.level")), if levels.last() == Some(&true) { "1" } else { "0" })?;
        let event = |high: &bool| {
            // A `gpio_v2_line_event`, whose id is 1 for a rising edge and 2 for a falling one.
            let mut event = [0; 48];
            event[8..12].copy_from_slice(&(2 - u32::from(*high)).to_ne_bytes());
            event
        };
        let mut fifo = fs::OpenOptions::new().read(true).write(true).open(self.path(line))?;
        Ok(fifo.write_all(&Vec::from_iter(levels.iter().flat_map(event)))?)
    }

    /// As when a chip on USB is pulled out, or put back.
    pub fn set_gone(&self, line: &str, is_gone: bool) -> Result<()> {
        let mark = self.path(&format!("{line}.gone"));
        Ok(if is_gone { fs::write(mark, "") } else { fs::remove_file(mark) }?)
    }
}
