//! The system prompt: a Jinja template, rendered within a budget of tokens. No I/O after loading.

mod clock;
mod digest;
mod fitting;
mod functions;
mod states;
mod summary;
#[cfg(test)]
mod tests;
mod view;

use std::{
    collections::BTreeMap,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use anyhow::{Result, anyhow};
use digest::Digest;
use jiff::ZonedDateTime;
use minijinja::{AutoEscape, Environment, Error, ErrorKind, Value};
use steward_kit::{home::Home, text};
use steward_proto::v1::{Language, Location};
use tracing::warn;
use view::View;

const DEFAULT: &str = include_str!("../../prompt.jinja");
const MAX_TEMPLATE_MIB: u64 = 1;
const MAX_OUTPUT_BYTES: usize = 2 << 20;
/// About one for each step. Listing 20,000 devices as Home Assistant's template does takes half of it.
const FUEL: u64 = 2_000_000;
const MAX_RECURSION: usize = 100;
/// From the last line of the template that Home Assistant used to ship.
const REFUSAL: [&str; 2] = ["control a device", "reject the request"];

pub struct Prompt {
    environment: Environment<'static>,
    name: String,
    digest: Mutex<Arc<Digest>>,
}

pub struct Scene<'a> {
    pub home: &'a Arc<Home>,
    pub location: &'a Location,
    pub now: &'a ZonedDateTime,
    pub language: Language,
    /// The name or id of the area where the speaker is, or empty.
    pub area: &'a str,
    pub site: &'a str,
    /// The thread's values, as JSON.
    pub state: &'a BTreeMap<String, String>,
    /// What the user asked to have remembered, the oldest first.
    pub facts: &'a [String],
    /// The tokens that the prompt may take. While it stays the same, so does the prompt's beginning.
    pub budget: usize,
}

impl Prompt {
    /// The owner's template, or the default one.
    pub fn load(path: Option<&Path>) -> Result<Self> {
        match path {
            Some(path) => {
                Self::compile(path.display().to_string(), &text::read_file(path, MAX_TEMPLATE_MIB)?)
            }
            None => Self::compile("the default prompt".into(), DEFAULT),
        }
    }

    pub fn for_callers() -> Result<Self> {
        Self::compile("the default prompt for calls".into(), include_str!("../../call.jinja"))
    }

    fn compile(name: String, source: &str) -> Result<Self> {
        let mut environment = Environment::new();
        environment.set_fuel(Some(FUEL));
        environment.set_recursion_limit(MAX_RECURSION);
        environment.set_auto_escape_callback(|_| AutoEscape::None);
        environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        functions::register(&mut environment);
        environment
            .add_template_owned(name.clone(), source.replace("\r\n", "\n"))
            .map_err(|error| explain(&name, &error))?;
        let prompt = Self { environment, name, digest: Mutex::default() };
        prompt.rehearse()?;
        let words = Vec::from_iter(source.split_whitespace()).join(" ").to_lowercase();
        if REFUSAL.iter().all(|phrase| words.contains(phrase)) {
            warn!(
                "{} tells the model to refuse to control devices; remove that line to let it use the home's tools",
                prompt.name
            );
        }
        Ok(prompt)
    }

    /// Finds what is unsupported before anyone speaks, as far as an empty home leads to it.
    fn rehearse(&self) -> Result<()> {
        use ErrorKind::{UnknownFilter, UnknownFunction, UnknownTest};
        let scene = Scene {
            home: &Arc::default(),
            location: &Location::default(),
            now: &ZonedDateTime::default(),
            language: Language::English,
            area: "",
            site: "",
            state: &BTreeMap::new(),
            facts: &[],
            budget: 0,
        };
        match self.run(&scene).1 {
            Err(error) if matches!(error.kind(), UnknownFunction | UnknownFilter | UnknownTest) => {
                Err(explain(&self.name, &error))
            }
            _ => Ok(()),
        }
    }

    pub fn render(&self, scene: &Scene<'_>) -> Result<String> {
        let (text, outcome) = self.run(scene);
        let has_outgrown = |error: &Error| {
            matches!(error.kind(), ErrorKind::OutOfFuel | ErrorKind::WriteFailure)
                && text::tokens(text.trim()) > scene.budget
        };
        match outcome {
            Err(error) if !has_outgrown(&error) => Err(explain(&self.name, &error)),
            _ => Ok(fitting::cut(text.trim(), scene.budget)),
        }
    }

    /// What the template wrote, even if it did not get to its end.
    fn run(&self, scene: &Scene<'_>) -> (String, Result<(), Error>) {
        let view = Value::from_object(View::new(scene, self.digest_of(scene.home)));
        let mut output = Capped(Vec::new());
        let template = self.environment.get_template(&self.name);
        let outcome = template.and_then(|template| template.render_captured_to(view, &mut output).map(drop));
        (String::from_utf8_lossy(&output.0).into_owned(), outcome)
    }

    fn digest_of(&self, home: &Home) -> Arc<Digest> {
        let mut digest = self.digest.lock().unwrap_or_else(PoisonError::into_inner);
        if !digest.is_of(home) {
            *digest = Arc::new(Digest::of(home));
        }
        digest.clone()
    }
}

/// Takes nothing more once it is full.
struct Capped(Vec<u8>);

impl std::io::Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.write(&bytes[..bytes.len().min(MAX_OUTPUT_BYTES - self.0.len())])
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

fn explain(name: &str, error: &Error) -> anyhow::Error {
    let line = error.line().map(|line| format!(", line {line}")).unwrap_or_default();
    let detail = error.detail().map(|detail| format!(": {}", text::one_line(detail))).unwrap_or_default();
    match error.kind() {
        ErrorKind::OutOfFuel => {
            anyhow!("{name}{line}: it takes more than the limit of {FUEL} steps; shorten its loops")
        }
        kind @ (ErrorKind::UnknownFunction | ErrorKind::UnknownFilter | ErrorKind::UnknownTest) => {
            anyhow!("{name}{line}: {kind}{detail}; docs/prompt.md lists what a template can use")
        }
        kind => anyhow!("{name}{line}: {kind}{detail}"),
    }
}
