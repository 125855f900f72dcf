//! The camera and the screen, each offered only if the owner has turned it on.

mod capture;
mod classifier;
mod naming;
mod picture;
mod resnet;
mod x11;

use std::{cell::OnceCell, time::Duration};

use anyhow::{Context, Result, ensure};
use capture::{Camera, Screen};
use classifier::Classifier;
use steward_kit::{
    config::{Config, Locale, Models},
    inference,
    models::{self, catalog::Model},
    tools,
    worker::Worker,
};
use steward_proto::v1::{CallTool, Tool, ToolResult, tool::Risk};

use crate::{
    Job, NO_PARAMETERS,
    status::{Part, Status},
};

const CAMERA_SIDE: u32 = 1024;
/// Small print has to stay legible.
const SCREEN_SIDE: u32 = 1920;
const TIMEOUT_MS: u32 = 30_000;
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

pub struct Sight {
    camera: Option<(Camera, Part)>,
    screen: Option<Screen>,
    classifier: OnceCell<Worker<Classifier>>,
    model: Model,
    models: Models,
    locale: Locale,
    /// Decodes and scales one picture at a time, which bounds the memory.
    darkroom: Worker<()>,
}

impl Sight {
    pub async fn new(config: &Config, status: &Status) -> Result<Self> {
        let settings = &config.gpio;
        let darkroom = Worker::start(|| Ok(())).await?;
        let camera = settings.camera.then(|| (Camera::new(settings), status.part()));
        let screen = if settings.screen { Some(Screen::new(settings).await?) } else { None };
        if settings.screen {
            status.part().works("screen");
        }
        Ok(Self {
            camera,
            screen,
            classifier: OnceCell::new(),
            model: Model::classifier(&settings.classifier)?,
            models: config.models.clone(),
            locale: config.language,
            darkroom,
        })
    }

    /// Tries until it works, so that a model which arrives later needs no restart.
    pub async fn load_classifier(&self) {
        let Some((_, part)) = &self.camera else { return };
        inference::use_threads(self.models.threads);
        let mut pause = Duration::from_secs(1);
        loop {
            match models::load(&self.models, &self.model, |files| Classifier::open(&files)).await {
                Ok(classifier) => {
                    self.classifier.get_or_init(|| classifier);
                    return part.works(format!("camera with {}", self.model.name));
                }
                Err(error) => part.fails("only a vision model can say what the camera sees", &error),
            }
            tokio::time::sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    pub fn tools(&self) -> Vec<(Tool, Job)> {
        let tool = |name: &str, description: &str| Tool {
            name: name.into(),
            description: description.into(),
            parameters_json: NO_PARAMETERS.into(),
            risk: Risk::Reads.into(),
            group: "sight".into(),
            timeout_ms: TIMEOUT_MS,
            ..Tool::default()
        };
        let vision = (tool("vision", "Looks through the camera, to say what you see now."), Job::Vision);
        let screen = (tool("screen", "Looks at what is on the user's computer screen now."), Job::Screen);
        self.camera
            .is_some()
            .then_some(vision)
            .into_iter()
            .chain(self.screen.is_some().then_some(screen))
            .collect()
    }

    pub async fn vision(&self, call: &CallTool) -> Result<ToolResult> {
        let (camera, part) = self.camera.as_ref().context("the camera is off")?;
        if call.takes_image {
            return self.show(camera.frame().await?, CAMERA_SIDE, "the camera's picture").await;
        }
        let classifier = self.classifier.get().with_context(|| part.fault())?;
        let frame = camera.frame().await?;
        let seen = classifier.run(move |classifier, _| classifier.look(&frame.decode()?)).await?;
        let spoken = naming::phrase(&seen, self.locale.unless(call.language()));
        Ok(ToolResult { spoken: Some(spoken), ..tools::done(naming::report(&seen)) })
    }

    pub async fn screen(&self, call: &CallTool) -> Result<ToolResult> {
        let screen = self.screen.as_ref().context("the screen is off")?;
        ensure!(
            call.takes_image,
            "reading the screen needs a language model that can see; set one up under `llms`"
        );
        self.show(screen.shot().await?, SCREEN_SIDE, "the screenshot").await
    }

    async fn show(&self, picture: picture::Picture, side: u32, what: &str) -> Result<ToolResult> {
        let image = self.darkroom.run(move |(), _| picture::jpeg(picture.decode()?, side)).await?;
        Ok(ToolResult { image: Some(image), ..tools::done(format!("Here is {what}.")) })
    }
}
