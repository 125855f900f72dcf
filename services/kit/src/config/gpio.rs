//! The `gpio` section.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{values, within};
use crate::models::catalog::Model;

const MAX_PINS: usize = 128;
const MAX_NAME_CHARACTERS: usize = 40;
const DAY_MS: u64 = 86_400_000;

section!(Gpio {
    #[serde(deserialize_with = "values::may_be_empty")]
    pins: BTreeMap<String, Pin> = BTreeMap::new(),
    sysfs_folder: PathBuf = "/sys/class/gpio".into(),

    commands: Option<PathBuf> = None,
    command_folder: Option<PathBuf> = None,
    command_timeout_s: f32 = 10.0,

    camera: bool = false,
    camera_device: PathBuf = "/dev/video0".into(),
    camera_command: Option<String> = None,
    camera_file: Option<PathBuf> = None,
    classifier: String = "resnet-50".into(),

    screen: bool = false,
    screen_command: Option<String> = None,
});

section!(Pin {
    #[serde(alias = "direction")]
    mode: Option<Mode> = None,
    /// A line's name, or its offset on `chip`.
    #[serde(alias = "offset")]
    line: Option<String> = None,
    chip: Option<String> = None,
    sysfs: Option<u32> = None,
    description: Option<String> = None,
    active_low: bool = false,
    /// Whether an output is on while nothing has set it.
    safe: bool = false,
    pulse_ms: u64 = 500,
    max_pulse_ms: u64 = 60_000,
    pull: Option<Pull> = None,
    debounce_ms: u64 = 20,
});

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Mode {
    Input,
    Output,
    /// An output that is never left on, such as a gate's button.
    Pulse,
}

impl TryFrom<String> for Mode {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let choices = [("input", Self::Input), ("output", Self::Output), ("pulse", Self::Pulse)];
        values::choice(&text, &[("in", Self::Input), ("out", Self::Output)])
            .or_else(|_| values::choice(&text, &choices))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Pull {
    Up,
    Down,
    None,
}

impl TryFrom<String> for Pull {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        values::choice(&text, &[("up", Self::Up), ("down", Self::Down), ("none", Self::None)])
    }
}

impl Pin {
    pub fn is_input(&self) -> bool {
        self.mode == Some(Mode::Input)
    }

    pub fn offset(&self) -> Option<u32> {
        self.line.as_ref()?.parse().ok()
    }

    fn check(&self, name: &str) -> Result<()> {
        let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || " _-".contains(letter));
        ensure!(
            is_plain && (1..=MAX_NAME_CHARACTERS).contains(&name.trim().chars().count()),
            "its name must be 1 to {MAX_NAME_CHARACTERS} letters, digits, spaces, `-` or `_`"
        );
        // There is no default: driving a line that is wired as an input can burn it.
        ensure!(self.mode.is_some(), "set its `mode` to input, output or pulse");
        ensure!(
            self.line.as_ref().is_some_and(|line| !line.is_empty()) != self.sysfs.is_some(),
            "set either its `line`, such as GPIO17, or its `sysfs` number"
        );
        ensure!(
            self.offset().is_none() || self.chip.is_some(),
            "its `line` is a number, so name its `chip` too, such as gpiochip0"
        );
        ensure!(
            self.sysfs.is_none() || (self.chip.is_none() && self.pull.is_none()),
            "a `sysfs` pin takes no `chip` or `pull`; remove them, or use `line`"
        );
        within("max_pulse_ms", self.max_pulse_ms, 1..=DAY_MS)?;
        within("pulse_ms", self.pulse_ms, 1..=self.max_pulse_ms)?;
        within("debounce_ms", self.debounce_ms, 1..=10_000)
    }
}

impl Gpio {
    /// Whether the owner has something of their own to switch.
    pub fn has_devices(&self) -> bool {
        !self.pins.is_empty() || self.commands.is_some()
    }

    pub(super) fn check(&self) -> Result<()> {
        ensure!(self.pins.len() <= MAX_PINS, "`gpio.pins` has more than the limit of {MAX_PINS} pins");
        let mut places = BTreeMap::new();
        for (name, pin) in &self.pins {
            pin.check(name).with_context(|| format!("the pin `{name}`"))?;
            if let Some(other) = places.insert((&pin.chip, &pin.line, pin.sysfs), name) {
                anyhow::bail!("the pins `{other}` and `{name}` are the same line; remove one");
            }
        }
        ensure!(
            self.camera_command.is_none() || self.camera_file.is_none(),
            "both `gpio.camera_command` and `gpio.camera_file` are set; remove one"
        );
        Model::classifier(&self.classifier)?;
        within("gpio.command_timeout_s", self.command_timeout_s, 0.1..=55.0)
    }

    pub(super) fn anchor_paths(&mut self, folder: &Path) {
        let optional = [&mut self.commands, &mut self.command_folder, &mut self.camera_file];
        for path in optional.into_iter().flatten().chain([&mut self.sysfs_folder, &mut self.camera_device]) {
            *path = values::anchored(path, folder);
        }
    }
}
