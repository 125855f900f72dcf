//! A line of the Linux GPIO character device, version 2.

use std::{io::ErrorKind, path::PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use gpiocdev::{
    Chip, Request,
    line::{Bias, EdgeDetection, EdgeKind, Info, Value},
};
use steward_kit::config::gpio::{Pin, Pull};
use tokio::io::{Interest, unix::AsyncFd};

pub struct Line(AsyncFd<Request>);

impl Line {
    /// An output if it has a `first_level`, which it has from the moment that it is one.
    pub fn open(settings: &Pin, first_level: Option<bool>) -> Result<Self> {
        let (chip, info) = find(settings)?;
        ensure!(!info.used, "its line is held by `{}`; stop that, or choose another line", info.consumer);
        let mut builder = Request::builder();
        builder.on_chip(chip).with_consumer("steward").with_line(info.offset);
        match first_level {
            Some(high) => builder.as_output(high.into()),
            None => builder.as_input().with_edge_detection(EdgeDetection::BothEdges),
        };
        builder.with_bias(settings.pull.map(|pull| match pull {
            Pull::Up => Bias::PullUp,
            Pull::Down => Bias::PullDown,
            Pull::None => Bias::Disabled,
        }));
        let refused = |error| anyhow!("the kernel refused its line ({error}); try another line, or `sysfs`");
        let request = builder.request().map_err(refused)?;
        // SAFETY: a request owns its one descriptor, and closes it only when it is dropped.
        #[allow(unsafe_code, reason = "tokio has no safe way to wait on a device")]
        let registered = unsafe { AsyncFd::register_with_interest(request, Interest::READABLE) };
        Ok(Self(registered.map_err(std::io::Error::from)?))
    }

    pub fn set(&self, high: bool) -> Result<()> {
        self.0.get_ref().set_lone_value(high.into()).map_err(plain)
    }

    pub fn read(&self) -> Result<bool> {
        Ok(self.0.get_ref().lone_value().map_err(plain)? == Value::Active)
    }

    pub async fn edge(&self) -> Result<bool> {
        // A floating input can have edges without end, and the thread is shared.
        tokio::task::yield_now().await;
        while !self.0.get_ref().has_edge_event().map_err(plain)? {
            self.0.readable().await?.clear_ready();
        }
        Ok(self.0.get_ref().read_edge_event().map_err(plain)?.kind == EdgeKind::Rising)
    }
}

/// The library's errors repeat their causes.
fn plain(error: gpiocdev::Error) -> anyhow::Error {
    anyhow!("{error}")
}

fn find(settings: &Pin) -> Result<(PathBuf, Info)> {
    let name = settings.line.as_deref().unwrap_or_default();
    let mut found = Vec::new();
    for chip in chips(settings.chip.as_deref())? {
        let old = "the kernel is older than 5.10, or the chip is gone; use `sysfs`";
        for info in chip.line_info_iter().map_err(plain)? {
            let info = info.map_err(plain).context(old)?;
            if settings.offset().map_or(info.name.eq_ignore_ascii_case(name), |offset| offset == info.offset)
            {
                found.push((chip.path().to_owned(), info));
            }
        }
    }
    ensure!(found.len() < 2, "several lines are named {name}; give its `chip` and its number as `line`");
    found.pop().with_context(|| format!("there is no line {name}; `gpioinfo` lists the lines"))
}

/// The chips that `wanted` means, by path, name, number or label; or else all of them.
fn chips(wanted: Option<&str>) -> Result<Vec<Chip>> {
    let all = gpiocdev::chip::chips().map_err(plain)?;
    ensure!(!all.is_empty(), "there is no /dev/gpiochip*; pass the device to the container, or use `sysfs`");
    let paths = wanted.map(|chip| [format!("/dev/gpiochip{chip}"), format!("/dev/{chip}"), chip.to_owned()]);
    let named = paths.into_iter().flatten().find_map(|path| gpiocdev::chip::is_chip(path).ok());
    let label = wanted.filter(|_| named.is_none());
    let (mut chips, mut fault) = (Vec::new(), None);
    for path in named.map_or(all, |path| vec![path]) {
        match std::fs::File::open(&path) {
            Ok(_) => chips.push(Chip::from_path(&path).map_err(plain)?),
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                fault = Some(format!(
                    "{} may not be opened; add this user to its group, usually gpio",
                    path.display()
                ));
            }
            Err(error) => fault = Some(format!("cannot open {}: {error}", path.display())),
        }
    }
    chips.retain(|chip| label.is_none_or(|label| chip.info().is_ok_and(|info| info.label == label)));
    if chips.is_empty() {
        let missing =
            || format!("there is no chip {}; `gpiodetect` lists the chips", wanted.unwrap_or_default());
        bail!(fault.unwrap_or_else(missing));
    }
    Ok(chips)
}
