//! What all sites share: the home, the tools, the owner's answers and the threads in use.

use std::{
    collections::HashMap,
    sync::{Arc, PoisonError, Weak},
    time::Duration,
};

use anyhow::Result;
use jiff::{Timestamp, ZonedDateTime};
use steward_answers::Answers;
use steward_kit::{bus::Bus, clock, config::Config, home::Home, location, store::Store};
use steward_proto::{
    SiteId, StreamId, ThreadName, subjects,
    v1::{Location, Origin, Request, RoomThread, checkpoint::Step},
};
use tokio::{
    sync::{Mutex, MutexGuard, OwnedMutexGuard, watch},
    time::timeout,
};

use crate::{
    commands::{Claims, Grammar, Lexicon, Situation},
    flow::Lines,
    profile::Profiles,
    thread::Thread,
    toolbox::Tools,
};

/// A room that has been silent for this long starts a new thread.
pub const ROOM_MEMORY: Duration = Duration::from_secs(300);

pub struct Mind {
    /// A ULID, so that older replicas sort first.
    pub id: String,
    pub bus: Bus,
    pub config: Config,
    pub store: Store,
    pub profiles: Profiles,
    /// By the entry of `sites` that has them, and those of `agent.answers` by none.
    answers: HashMap<Option<String>, Answers>,
    pub claims: Claims,
    pub lines: [Lines; 2],
    pub tools: watch::Sender<Tools>,
    pub grammar: Grammar,
    known: Mutex<Known>,
    /// The sites own them.
    threads: std::sync::Mutex<HashMap<ThreadName, Weak<Mutex<Thread>>>>,
}

#[derive(Default)]
pub struct Known {
    pub home: Arc<Home>,
    pub location: Location,
    lexicon: Lexicon,
    bridge_answers: bool,
}

impl Mind {
    pub async fn new(bus: Bus, config: Config) -> Result<Self> {
        let (tools, known, threads) = Default::default();
        let mut answers = HashMap::new();
        for (site, path) in config.answer_files() {
            answers.insert(site.cloned(), Answers::open_file(&config, path).await);
        }
        Ok(Self {
            id: StreamId::generate().to_string(),
            store: Store::new(&bus, &config),
            profiles: Profiles::load(&config)?,
            answers,
            claims: Claims::load()?,
            lines: Lines::load()?,
            grammar: Grammar::load(&config.agent.sentences)?,
            bus,
            config,
            tools,
            known,
            threads,
        })
    }

    pub fn answers_at(&self, site: &SiteId) -> Option<&Answers> {
        let own = self.config.profile_of(site).map(|(name, _)| name.clone());
        self.answers.get(&own).or_else(|| self.answers.get(&None))
    }

    /// One turn at a time holds its lock.
    pub fn thread(&self, name: &ThreadName) -> Arc<Mutex<Thread>> {
        let mut threads = self.threads.lock().unwrap_or_else(PoisonError::into_inner);
        threads.get(name).and_then(Weak::upgrade).unwrap_or_else(|| {
            if threads.len() == threads.capacity() {
                threads.retain(|_, thread| thread.strong_count() > 0);
            }
            let thread = Thread::new(name.clone(), self.store.clone(), self.config.agent.history_turns);
            let thread = Arc::new(Mutex::new(thread));
            threads.insert(name.clone(), Arc::downgrade(&thread));
            thread
        })
    }

    /// The thread that the room spoke in lately, even with another agent or before a crash; or else a new one.
    pub async fn room_thread(&self, site: &SiteId) -> Result<ThreadName> {
        let subject = || subjects::room_thread().at(site);
        let (sequence, last) = self.store.last(subject()).await?.unwrap_or_default();
        if let Some(thread) = self.if_recent(&last).await? {
            return Ok(thread);
        }
        let thread = ThreadName::generate();
        self.store.append(subject(), sequence, RoomThread { thread: thread.to_string(), ..last }).await?;
        Ok(thread)
    }

    /// The same, but it starts none.
    pub async fn recent_room_thread(&self, site: &SiteId) -> Result<Option<ThreadName>> {
        self.if_recent(&self.store.last(subjects::room_thread().at(site)).await?.unwrap_or_default().1).await
    }

    async fn if_recent(&self, room: &RoomThread) -> Result<Option<ThreadName>> {
        let Ok(thread) = room.thread.parse() else { return Ok(None) };
        let last = self.store.last(subjects::checkpoint().id(&thread)).await?;
        Ok(last.filter(|(_, it)| clock::now() - it.at < clock::micros(ROOM_MEMORY)).and(Some(thread)))
    }

    /// Begins a turn in the room's thread that no request has led to, so that the next can answer it.
    pub async fn open_turn(&self, site: &SiteId) -> Result<OwnedMutexGuard<Thread>> {
        let patience = Duration::from_secs_f32(self.config.agent.turn_s);
        let mut thread = timeout(patience, self.thread(&self.room_thread(site).await?).lock_owned()).await?;
        thread.catch_up().await?;
        thread.close_unfinished().await?;
        thread
            .write(Step::Request(Request {
                text: "[One of the owner's rules has you ask.]".into(),
                origin: None,
            }))
            .await?;
        Ok(thread)
    }

    pub async fn refresh_home(&self) {
        let known = &mut *self.known.lock().await;
        let home = Arc::make_mut(&mut known.home);
        let before = (home.epoch.clone(), home.entities.len());
        known.bridge_answers = home.refresh(&self.bus).await.is_ok();
        if before != (home.epoch.clone(), home.entities.len()) {
            known.lexicon = Lexicon::of(home, &self.grammar);
        }
        known.location = location::resolve(&self.config.location, &home.location);
    }

    pub async fn known(&self) -> MutexGuard<'_, Known> {
        self.known.lock().await
    }

    /// Applies `look` to the home as it was last seen.
    pub async fn look<T>(&self, origin: &Origin, look: impl FnOnce(&Situation<'_>) -> T) -> T {
        let known = self.known().await;
        look(&Situation {
            grammar: &self.grammar,
            home: &known.home,
            lexicon: &known.lexicon,
            bridge_answers: known.bridge_answers,
            here: known.home.area_called(&origin.area),
            language: origin.language(),
            phrasebook: &origin.phrasebook,
            wake_phrases: &self.config.wakeword.phrases,
            now: known.now(),
        })
    }
}

impl Known {
    pub fn now(&self) -> ZonedDateTime {
        self.local(Timestamp::now())
    }

    pub fn local(&self, time: Timestamp) -> ZonedDateTime {
        time.to_zoned_datetime(location::time_zone(&self.location))
    }
}
