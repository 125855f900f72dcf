//! The rooms' side of the bus: wake phrases, "stop", playback and announcements.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use steward_kit::{
    bus::{Received, Turn},
    rooms::Rooms,
};
use steward_proto::{
    SiteId, subjects,
    v1::{AgentAlive, Announce},
};
use tokio::time::{MissedTickBehavior, interval, sleep_until};
use tracing::warn;

use crate::{
    contest::Contest,
    mind::Mind,
    replicas::{HEARTBEAT, Replicas},
    site::Input,
    sites::{self, Sites},
    understudy::{OpenTurn, Understudy},
};

pub async fn serve(mind: &Arc<Mind>, present: &Rooms) -> Result<()> {
    let bus = &mind.bus;
    let mut agents = bus.subscribe(subjects::agent_alive()).await?;
    let mut presences = bus.subscribe(subjects::presence()).await?;
    let mut wakes = bus.follow(subjects::wake()).await?;
    let mut hushes = bus.follow(subjects::hush()).await?;
    let mut transcripts = bus.follow(subjects::transcript()).await?;
    let mut partials = bus.follow(subjects::partial_transcript()).await?;
    let mut playbacks = bus.follow(subjects::playback()).await?;
    let mut announcements = bus.follow(subjects::announce()).await?;
    let mut listens = bus.follow(subjects::listen()).await?;
    let mut replies = bus.follow(subjects::reply()).await?;
    let mut reports = bus.follow(subjects::report()).await?;
    let mut understudy = Understudy::default();

    let mut contest = Contest::new(Duration::from_millis(mind.config.agent.wake_window_ms));
    let mut sites = Sites::new(mind);
    let (mut replicas, mut beats) = (Replicas::new(mind.id.clone()), interval(HEARTBEAT));
    beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
    loop {
        let verdicts_due = contest.deadline();
        let delivered = tokio::select! {
            // A turn's beginning is taken before its transcript.
            biased;
            agent = agents.next() => {
                if replicas.note(agent.message.id, Instant::now()) {
                    beats.reset_immediately();
                }
                Ok(())
            }
            _ = beats.tick() => {
                bus.publish(subjects::agent_alive(), AgentAlive { id: replicas.own.clone() }).await;
                if !replicas.serves_rooms(Instant::now()) {
                    continue;
                }
                let open = understudy.take_over(Instant::now()).into_iter();
                open.map(|open| take_over(&mut sites, &mut contest, open)).fold(Ok(()), Result::and)
            }
            Received { from: turn, message: wake, .. } = wakes.next() => {
                if !replicas.serves_rooms(Instant::now()) {
                    understudy.began(turn, Some(wake), Instant::now());
                    continue;
                }
                let verdict = contest.enter(&turn.site, &turn.id, &wake.phrase, wake.level_db, Instant::now());
                sites.open(&turn.site.clone(), Input::Wake(turn, wake, verdict))
            }
            listen = listens.next() => {
                if !replicas.serves_rooms(Instant::now()) && !sites.has(&listen.from.site) {
                    understudy.began(listen.from, None, Instant::now());
                }
                Ok(())
            }
            hush = hushes.next() => sites.pass(&hush.from.site, Input::Hush),
            () = sleep_until(verdicts_due.unwrap_or_else(Instant::now).into()), if verdicts_due.is_some() => {
                let verdicts = contest.decide(Instant::now()).into_iter();
                verdicts.map(|(site, turn, won)| sites.pass(&site, Input::Verdict(turn, won))).fold(Ok(()), Result::and)
            }
            Received { from, message, .. } = transcripts.next() => {
                understudy.heard(&from, message.clone(), Instant::now());
                sites.pass(&from.site, Input::Transcript(from.id, message))
            }
            Received { from, message, .. } = partials.next() => sites.pass(&from.site, Input::Partial(from.id, message.text)),
            Received { from, .. } = replies.next() => {
                understudy.answered(&from);
                Ok(())
            }
            Received { from, .. } = reports.next() => {
                understudy.answered(&from);
                Ok(())
            }
            Received { from, message, .. } = playbacks.next() => sites.pass(&from.site, Input::Playback(from.id, message)),
            presence = presences.next() => {
                presence.from.into_iter().for_each(|site| contest.note_presence(site, Instant::now()));
                Ok(())
            }
            Received { from: turn, message: announce, responder } = announcements.next() => {
                if !replicas.serves_rooms(Instant::now()) {
                    continue;
                }
                match room_for(mind, present, turn.site, &announce).await {
                    // A turn of its own, for the player remembers one that failed and would drop the next try.
                    Ok(room) => sites.open(&room.clone(), Input::Announce(Turn::begin(room), announce, responder)),
                    Err(error) => {
                        responder.refuse(error).await;
                        Ok(())
                    }
                }
            }
        };
        if let Err(error) = delivered {
            warn!("dropped a message: {error:#}");
        }
    }
}

fn take_over(sites: &mut Sites, contest: &mut Contest, open: OpenTurn) -> Result<()> {
    let OpenTurn { turn, wake, transcript } = open;
    let (site, id) = (turn.site.clone(), turn.id.clone());
    let verdict = match wake.phrase.as_str() {
        "" => Some(true),
        phrase => contest.enter(&site, &id, phrase, wake.level_db, Instant::now()),
    };
    sites.open(&site, Input::Wake(turn, wake, verdict))?;
    transcript.map_or(Ok(()), |transcript| sites.pass(&site, Input::Transcript(id, transcript)))
}

/// The site itself. For a terminal or a satellite that is away, the room in its area, or else any.
async fn room_for(mind: &Mind, present: &Rooms, site: SiteId, announce: &Announce) -> Result<SiteId> {
    sites::check_length(&announce.text)?;
    let present = present.present();
    let rooms = || present.iter();
    let is_satellite =
        mind.config.satellites.keys().any(|name| SiteId::named(name).is_ok_and(|it| it == site));
    if (site.kind().is_none() && !is_satellite) || rooms().any(|(room, _)| *room == site) {
        return Ok(site);
    }
    let home = mind.known().await.home.clone();
    let id_of = |area: &str| home.area_called(area).map_or(area.to_lowercase(), |area| area.id.clone());
    let in_area = rooms().find(|(_, area)| id_of(area) == id_of(&announce.area));
    Ok(in_area.or_else(|| rooms().next()).context("no room is listening")?.0.clone())
}
