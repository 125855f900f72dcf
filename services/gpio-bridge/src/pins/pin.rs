//! One pin: keeping it open, its pulses and its edges.

use std::{
    cell::RefCell,
    convert::Infallible,
    path::{Path, PathBuf},
    rc::Rc,
    time::Duration,
};

use anyhow::{Context, Result, anyhow, ensure};
use steward_kit::{bus::Bus, clock, config::gpio};
use steward_proto::{subjects, v1::PinEdge};
use tokio::{
    sync::{Notify, oneshot},
    time::{Instant, sleep, sleep_until, timeout},
};

use super::line::Line;
use crate::status::Part;

const RETRY_INTERVAL: Duration = Duration::from_secs(2);
/// A call waits for the end of a pulse up to this long. A longer one ends by itself, after the answer.
const AWAITED_PULSE: Duration = Duration::from_secs(2);

pub fn state_name(on: bool) -> &'static str {
    if on { "on" } else { "off" }
}

pub enum Pulse {
    Over,
    Running,
    Overruled,
    /// It could not be ended, for this cause.
    Stuck(String),
}

pub struct Pin {
    pub name: String,
    pub settings: gpio::Pin,
    sysfs_folder: PathBuf,
    part: Part,
    line: RefCell<Option<Rc<Line>>>,
    /// When the running pulse ends, and who is told.
    pulse: RefCell<Option<(Instant, oneshot::Sender<Pulse>)>>,
    /// Why the line stopped taking orders.
    fault: RefCell<Option<anyhow::Error>>,
    changed: Notify,
}

impl Pin {
    pub fn new(name: &str, settings: &gpio::Pin, sysfs_folder: &Path, part: Part) -> Self {
        Self {
            name: name.to_owned(),
            settings: settings.clone(),
            sysfs_folder: sysfs_folder.to_owned(),
            part,
            line: RefCell::default(),
            pulse: RefCell::default(),
            fault: RefCell::default(),
            changed: Notify::new(),
        }
    }

    pub fn read(&self) -> Result<bool> {
        self.line()?.read().with_context(|| format!("cannot read the pin `{}`", self.name))
    }

    /// Takes over from a running pulse.
    pub fn set(&self, on: bool) -> Result<()> {
        self.changed.notify_one();
        if let Err(error) = self.line()?.set(on) {
            self.fault.replace(Some(anyhow!("{error:#}")));
            return Err(error.context(format!("cannot set the pin `{}`", self.name)));
        }
        self.finish_pulse(Pulse::Overruled);
        Ok(())
    }

    /// Leaves the safe state for `milliseconds`. It returns to it even if this call is dropped.
    pub async fn pulse(&self, milliseconds: u64) -> Result<Pulse> {
        let most = self.settings.max_pulse_ms;
        ensure!((1..=most).contains(&milliseconds), "a pulse of `{}` lasts 1 to {most} ms", self.name);
        // Otherwise pulses could be chained past the limit.
        ensure!(self.pulse.borrow().is_none(), "`{}` is in a pulse already", self.name);
        self.set(!self.settings.safe)?;
        let (length, (tell, told)) = (Duration::from_millis(milliseconds), oneshot::channel());
        self.pulse.replace(Some((Instant::now() + length, tell)));
        if length > AWAITED_PULSE { Ok(Pulse::Running) } else { Ok(told.await?) }
    }

    pub async fn tend(&self, bus: &Bus) -> Infallible {
        loop {
            let Err(error) = self.open_and_tend(bus).await;
            self.line.take();
            self.part.fails(&format!("the pin `{}` is unusable", self.name), &error);
            self.finish_pulse(Pulse::Stuck(self.part.fault()));
            sleep(RETRY_INTERVAL).await;
        }
    }

    async fn open_and_tend(&self, bus: &Bus) -> Result<Infallible> {
        let line = Rc::new(Line::open(&self.settings, &self.sysfs_folder).await?);
        let on = line.read()?;
        self.line.replace(Some(line.clone()));
        self.part.works(format!("pin {}", self.name));
        if self.settings.is_input() {
            self.publish_edges(&line, on, bus).await
        } else {
            self.end_pulses(&line).await
        }
    }

    async fn publish_edges(&self, line: &Line, mut published: bool, bus: &Bus) -> Result<Infallible> {
        let debounce = Duration::from_millis(self.settings.debounce_ms);
        loop {
            let mut on = line.edge(published).await?;
            let mut at = clock::now();
            while let Ok(bounced) = timeout(debounce, line.edge(on)).await {
                (on, at) = (bounced?, clock::now());
            }
            if on != published {
                published = on;
                bus.publish(subjects::pin_edge(), PinEdge { pin: self.name.clone(), on, at }).await;
            }
        }
    }

    async fn end_pulses(&self, line: &Line) -> Result<Infallible> {
        loop {
            self.fault.take().map_or(Ok(()), Err)?;
            let end = self.pulse.borrow().as_ref().map(|(end, _)| *end);
            tokio::select! {
                biased;
                () = self.changed.notified() => {}
                () = sleep_until(end.unwrap_or_else(Instant::now)), if end.is_some() => {
                    line.set(self.settings.safe)?;
                    self.finish_pulse(Pulse::Over);
                }
            }
        }
    }

    fn finish_pulse(&self, how: Pulse) {
        if let Some((_, tell)) = self.pulse.take() {
            drop(tell.send(how));
        }
    }

    fn line(&self) -> Result<Rc<Line>> {
        self.line.borrow().clone().with_context(|| self.part.fault())
    }
}
