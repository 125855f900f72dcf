//! Doing what the state machine asks for.

use std::time::Duration;

use futures_util::future::OptionFuture;
use steward_kit::{bus::Turn, clock, rooms, text};
use steward_proto::{
    SiteId, ThreadName, TurnId, subjects,
    v1::{
        Announce, Cancel, Cue, Listen, OpenQuestion, Origin, TurnRecord, TurnReport,
        checkpoint::Step,
        turn_record::{End, Route},
    },
};
use tokio::{sync::watch, time::sleep};
use tracing::{Instrument, warn};

use super::{
    Done, Site,
    live_turn::{LiveTurn, Occasion},
    speech,
};
use crate::{
    flow::{self, Answer, HeadStart, Input, Mouth, Request},
    foresight,
    machine::{Effect, Event, Heard, Output},
    observe, sites,
};

/// The words follow the ring by this much.
const RING: Duration = Duration::from_secs(1);

impl Site {
    pub(super) async fn carry_out_effects(&mut self) {
        while let Some((id, effect)) = self.effects.pop_front() {
            self.carry_out(id, effect).await;
        }
    }

    async fn carry_out(&mut self, id: TurnId, effect: Effect) {
        let (mind, Some(live)) = (self.mind.clone(), self.turns.get_mut(&id)) else { return };
        let (turn, span) = (live.turn.clone(), live.turn.span.clone());
        match effect {
            Effect::Cue(kind) => {
                mind.bus.send(subjects::cue(), &turn, Cue { context: None, kind: kind.into() }).await
            }
            Effect::Cancel => {
                live.wanted = None;
                live.speaking.take().inspect(|task| task.abort());
                for turn in live.filler.iter().map(|(turn, _)| turn).chain([&turn]) {
                    mind.bus.send(subjects::cancel(), turn, Cancel::default()).await;
                }
            }
            Effect::Think(heard) => self.think(id, heard),
            Effect::Announce => self.announce(id),
            Effect::Speak(output) => {
                let Some(text) = live.text.as_ref().map(watch::Sender::subscribe) else { return };
                let (language, paced) = (live.language, output.is_played());
                let filler = OptionFuture::from(live.filler.as_ref().map(|(_, played)| played.clone()));
                let speak = async move {
                    filler.await;
                    Done::Synthesis(id, speech::speak(&mind.bus, &turn, text, language, paced).await)
                };
                live.speaking = Some(self.tasks.spawn(speak.instrument(span)));
            }
            Effect::FollowUp => {
                let next =
                    LiveTurn::new(Turn::begin(turn.site), live.output, live.area.clone(), live.language);
                let next = LiveTurn { thread: live.thread.clone(), ..next };
                mind.bus.send(subjects::listen(), &next.turn, Listen::default()).await;
                self.begin(next, Event::Opened(Output::Loudspeaker));
            }
            Effect::Finish(end) => {
                if let Some(live) = self.turns.remove(&id) {
                    self.finish(live, end).instrument(span).await;
                }
            }
        }
    }

    pub(super) fn think_ahead(&mut self, id: &TurnId, words: &str) {
        let Some(live) = self.turns.get_mut(id).filter(|live| live.transcript.is_none()) else { return };
        let (mind, turn, words) = (self.mind.clone(), live.turn.clone(), words.trim().to_owned());
        live.head_start = None;
        if sites::check_length(&words).is_err() {
            return;
        }
        let origin = Origin { language: text::language_of(&words, live.language).into(), ..live.origin() };
        if mind.config.agent.head_start && !mind.profiles.of(&mind.config, &turn.site).models.is_empty() {
            let (thread, words) = (live.thread.clone(), words.clone());
            live.head_start =
                Some(HeadStart::begin(mind.clone(), turn.clone(), thread, origin.clone(), words));
        }
        if live.output != Output::TextOnly {
            self.tasks.spawn(async move {
                foresight::guess_reply(&mind, &turn, origin, &words).await;
                Done::Errand
            });
        }
    }

    fn think(&mut self, id: TurnId, heard: Heard) {
        let (mind, Some(live)) = (self.mind.clone(), self.turns.get_mut(&id)) else { return };
        let (input, earlier) = match (&live.occasion, heard) {
            (Occasion::Resumed(input, origin), _) => (input.clone(), origin.clone()),
            (Occasion::Keypad, Heard::Words(keys)) => (Input::Keys(keys), None),
            (_, Heard::Words(words)) => (Input::Words(words), None),
            _ => (Input::Unheard, None),
        };
        live.language = earlier.as_ref().map_or(live.language, Origin::language);
        if let Input::Words(words) = &input {
            live.language = text::language_of(words, live.language);
        }
        live.heard_at = clock::now();
        let wanted = live.wanted.insert(watch::Sender::default()).subscribe();
        let (turn, named, own) = (live.turn.clone(), live.thread.clone(), live.origin());
        let head_start = live.head_start.take();
        let (mouth, span) = (Mouth::new(id.clone(), self.pieces.clone()), turn.span.clone());
        let work = async move {
            let name = match named {
                Some(name) => name,
                // If the store is down, the turn says so when it fails to write.
                None => mind.room_thread(&turn.site).await.unwrap_or_else(|_| ThreadName::generate()),
            };
            let (language, own) = (own.language, Origin { thread: name.to_string(), ..own });
            let origin = Origin { language, ..earlier.unwrap_or(own) };
            let request =
                Request { turn, origin, input, thread: mind.thread(&name), mouth, wanted, head_start };
            Done::Thinking(id, Some(name), Box::new(flow::answer(&mind, request).await))
        };
        self.tasks.spawn(work.instrument(span));
    }

    fn announce(&mut self, id: TurnId) {
        let (mind, Some(live)) = (self.mind.clone(), self.turns.get_mut(&id)) else { return };
        let Occasion::Announcement { announce, .. } = &live.occasion else { return };
        let (announce, site) = (announce.clone(), live.turn.site.clone());
        let record =
            TurnRecord { reply: announce.text, route: Route::Builtin.into(), ..TurnRecord::default() };
        let origin = Origin { language: live.language.into(), ..Origin::default() };
        let mut mouth = Mouth::new(id.clone(), self.pieces.clone());
        live.wanted = Some(watch::Sender::default());
        self.tasks.spawn(async move {
            let mut answer = Answer { record, origin, ..Answer::default() };
            if announce.listens {
                let offers = !announce.on_yes.is_empty();
                match mind.open_turn(&site).await {
                    Ok(thread) => {
                        let question =
                            OpenQuestion { request: announce.on_yes, offers, ..OpenQuestion::default() };
                        (answer.thread, answer.question) = (Some(thread), Some(question));
                    }
                    Err(error) => answer.record.failure = format!("no answer can be taken: {error:#}"),
                }
            }
            sleep(RING * u32::from(announce.ring)).await;
            mouth.say(&answer.record.reply).await;
            Done::Thinking(id, answer.thread.as_ref().map(|thread| thread.name.clone()), Box::new(answer))
        });
    }

    /// Stores the turn before reporting it, so that whoever has seen the report finds it in the thread.
    async fn finish(&mut self, live: LiveTurn, end: End) {
        let mut ending = live.ending(end);
        if let Some(record) = &mut ending.record {
            live.answer.iter().for_each(|answer| answer.keyed.mask_record(record));
        }
        let mut record = ending.record.clone().unwrap_or_default();
        let Answer { thread, origin, .. } = live.answer.unwrap_or_default();
        if let Some(mut thread) = thread
            && let Err(error) = thread.write(Step::Ending(ending)).await
        {
            record.failure = format!("the turn's end is missing from its thread: {error:#}");
            record.set_end(End::Failed);
        }
        if !record.failure.is_empty() {
            warn!("{}", record.failure);
        }
        observe::turn(&live.turn.span, &record, &self.mind.config.telemetry);
        match live.occasion {
            Occasion::Announcement { responder, .. } if record.failure.is_empty() => responder.accept().await,
            Occasion::Announcement { responder, .. } => responder.refuse(&record.failure).await,
            Occasion::Resumed(Input::Decision(_), _) if record.failure.is_empty() => {
                self.tell_room(origin, &record.reply)
            }
            _ => {}
        }
        self.mind
            .bus
            .send(subjects::report(), &live.turn, TurnReport { context: None, record: Some(record) })
            .await;
    }

    /// Whoever asked in a room hears what came of a decision that was made elsewhere.
    fn tell_room(&mut self, origin: Origin, reply: &str) {
        let Some(site) = origin.site.parse().ok().filter(|site: &SiteId| site.kind().is_none()) else {
            return;
        };
        let announce = Announce { text: reply.into(), language: origin.language, ..Announce::default() };
        let bus = self.mind.bus.clone();
        self.tasks.spawn(async move {
            rooms::announce(&bus, &[site], &announce).await;
            Done::Errand
        });
    }
}
