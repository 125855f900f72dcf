//! Owns turns and threads: understands, calls tools and replies.

mod actions;
mod broadcast;
mod commands;
mod contest;
mod facts;
mod flow;
mod foresight;
mod keypad;
mod machine;
mod mind;
mod observe;
mod profile;
mod prompt;
mod replicas;
mod rooms;
mod site;
mod sites;
mod thread;
mod toolbox;
mod understudy;

use std::{sync::Arc, time::Duration};

use anyhow::Result;
#[doc(hidden)]
pub use commands::{Grammar, Lexicon, Situation};
pub use flow::mermaid;
use mind::Mind;
use site::Input;
use sites::Sites;
use steward_kit::{
    bus::{Received, Responder},
    config::Config,
    health::Health,
    rooms::Rooms,
    service::Service,
};
use steward_proto::{StreamId, subjects, v1::Ack};
use tokio::time::sleep;
use tracing::warn;

const STORE_RETRY: Duration = Duration::from_millis(100);
/// For the providers that are running to announce their tools.
const GATHERING: Duration = Duration::from_millis(100);

/// Whether the agent could start with this configuration and the files that it names.
pub fn check(config: &Config) -> Result<()> {
    config.answer_files().try_for_each(|(_, path)| steward_answers::check_file(path))?;
    if !config.agent.sentences.is_empty() {
        commands::Grammar::load(&config.agent.sentences)?;
    }
    profile::Profiles::load(config).map(drop)
}

pub async fn serve(service: Service) -> Result<()> {
    let (outside, timers) = (steward_outside::serve(service.clone()), steward_timers::serve(service.clone()));
    tokio::try_join!(outside, timers, take_turns(service)).map(drop)
}

async fn take_turns(Service { config, bus, health }: Service) -> Result<()> {
    let mind = Arc::new(Mind::new(bus.clone(), config).await?);
    while !bus.is_connected() || mind.store.prepare().await.is_err() {
        if bus.is_connected() {
            health.degraded("no turn is taken, because nothing can be stored; start nats-server with JetStream (-js) and free disk space");
        }
        sleep(STORE_RETRY).await;
    }
    let (tools, facts) =
        (toolbox::follow(&bus, flow::own_tools(), &mind.tools), facts::serve(&bus, &mind.store));
    let present = Rooms::default();
    let in_rooms = async {
        tokio::try_join!(
            present.follow(&bus),
            rooms::serve(&mind, &present),
            broadcast::serve(&mind, &present)
        )
    };
    tokio::try_join!(tools, facts, in_rooms, foresight::serve(&mind), serve_terminals(&mind, &health))
        .map(drop)
}

/// Turns with no wake phrase, which replicas share. One at a room's site leaves the room's own turn alone.
async fn serve_terminals(mind: &Arc<Mind>, health: &Health) -> Result<()> {
    sleep(GATHERING).await;
    let mut asks = mind.bus.share(subjects::ask(), "agent").await?.in_turns();
    let mut resumes = mind.bus.share(subjects::resume(), "agent").await?.in_turns();
    let mut transcripts = mind.bus.follow(subjects::transcript()).await?;
    let mut partials = mind.bus.follow(subjects::partial_transcript()).await?;
    let mut hushes = mind.bus.follow(subjects::hush()).await?;
    let mut playbacks = mind.bus.follow(subjects::playback()).await?;
    let own: StreamId = mind.id.parse()?;
    let mut inquiries = mind.bus.follow(subjects::inquire().id(&own)).await?;
    let mut graphs = mind.bus.share(subjects::graph(), "agent").await?;
    let models = Vec::from_iter(mind.config.llms.keys().map(String::as_str)).join(", ");
    let models = if models.is_empty() { "no language model".into() } else { format!("the models {models}") };
    health.ready(format!("local commands in English and Mandarin, and {models}"));

    let mut sites = Sites::new(mind);
    loop {
        let (site, input) = tokio::select! {
            // A turn's beginning is taken before its transcript, and its interruption before its playback's end.
            biased;
            Received { from, message, responder } = asks.next() => {
                acknowledge(mind, responder, sites.ask(from, message)).await;
                continue;
            }
            Received { from, message, responder } = resumes.next() => {
                acknowledge(mind, responder, sites.resume(from, message)).await;
                continue;
            }
            Received { from, message, .. } = transcripts.next() => (from.site, Input::Transcript(from.id, message)),
            Received { from, message, .. } = partials.next() => (from.site, Input::Partial(from.id, message.text)),
            Received { from, .. } = hushes.next() => (from.site, Input::Stop(from.id)),
            Received { from, message, .. } = playbacks.next() => (from.site, Input::Playback(from.id, message)),
            Received { from, responder, .. } = inquiries.next() => {
                if !sites.has(&from.site) {
                    responder.refuse(site::NO_SUCH_TURN).await;
                    continue;
                }
                (from.site, Input::Inquiry(from.id, responder))
            }
            request = graphs.next() => {
                request.responder.answer(flow::graph()).await;
                continue;
            }
        };
        if let Err(error) = sites.pass(&site, input) {
            warn!("dropped a message: {error:#}");
        }
    }
}

async fn acknowledge(mind: &Mind, responder: Responder<Ack>, outcome: Result<()>) {
    match outcome {
        Ok(()) => responder.answer(Ack { replica: mind.id.clone(), ..Ack::default() }).await,
        Err(error) => responder.refuse(error).await,
    }
}
