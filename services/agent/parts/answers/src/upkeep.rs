//! The background work: following the file, and keeping the index up with it.

use std::{
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::{Arc, Weak},
    time::Duration,
};

use anyhow::Result;
use steward_kit::{
    config::Models,
    inference::{self, embedder::Embedder},
    models::{self, catalog::Model},
    worker::Worker,
};
use tokio::{
    sync::{Mutex, watch},
    task::spawn_blocking,
    time::sleep,
};
use tracing::{info, warn};

use crate::{index::Index, pairs::Pairs};

const POLL: Duration = Duration::from_millis(250);
const MODEL_RETRY: Duration = Duration::from_secs(30);
const VECTOR_FILE: &str = "question-vectors";
/// So many new questions take a moment, and a request may wait for them.
const FEW: usize = 100;
const NICENESS: i32 = 10;

/// Sites with questions of their own share the model, which is large.
static LOADED: Mutex<(Vec<PathBuf>, Weak<Embedder>)> = Mutex::const_new((Vec::new(), Weak::new()));

#[derive(Clone, Default)]
pub struct State {
    pub pairs: Arc<Pairs>,
    pub model: Option<Worker<Arc<Embedder>>>,
    /// Of `pairs`, never of the ones before.
    pub index: Option<Arc<Index>>,
    /// The index is whole, or nothing more can be done for it.
    pub settled: bool,
}

/// Differs after any write, and after a replacement that keeps the old time of writing.
type Stamp = Option<(u64, u64, i64, i64)>;

pub struct Follower {
    pub path: PathBuf,
    pub state: watch::Sender<State>,
    pub reloads: watch::Sender<()>,
}

impl Follower {
    /// Takes the file up, or says why not. Returns the stamp that it had before.
    pub async fn load(&self) -> Stamp {
        let (stamp, path) = (stamp_of(&self.path).await, self.path.clone());
        match spawn_blocking(move || Pairs::read(&path)).await.unwrap_or_else(|error| Err(error.into())) {
            Err(error) => warn!("the answers stay as they were: {error:#}"),
            Ok(pairs) => {
                info!("read {} questions from {}", pairs.all.len(), self.path.display());
                if !pairs.ignored.is_empty() {
                    warn!("ignored in {}: {}", self.path.display(), pairs.ignored.join(", "));
                }
                self.state.send_modify(|state| {
                    state.settled &= state.model.is_none();
                    (state.pairs, state.index) = (Arc::new(pairs), None);
                });
                self.reloads.send_replace(());
            }
        }
        stamp
    }

    pub async fn follow(self, mut loaded: Stamp) {
        let mut last_seen = loaded;
        loop {
            sleep(POLL).await;
            let stamp = stamp_of(&self.path).await;
            // A file that has only just changed may be half saved.
            if stamp != loaded && stamp == last_seen {
                loaded = self.load().await;
            }
            last_seen = stamp;
        }
    }
}

async fn stamp_of(path: &Path) -> Stamp {
    let file = tokio::fs::metadata(path).await.ok()?;
    Some((file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
}

pub async fn keep_indexed(settings: Models, state: watch::Sender<State>, mut reloads: watch::Receiver<()>) {
    let (model, embedder) = load_model(&settings, &state).await;
    state.send_modify(|state| (state.model, state.settled) = (Some(model), false));
    let mut latest = None;
    loop {
        reloads.mark_unchanged();
        tokio::select! {
            // First, so that no index is offered for pairs that have just been replaced.
            biased;
            Ok(()) = reloads.changed() => continue,
            outcome = index(&embedder, settings.cache.join(VECTOR_FILE), &state, &mut latest) => {
                if let Err(error) = outcome {
                    warn!("some questions match only word for word: {error:#}");
                }
                state.send_modify(|state| state.settled = true);
            }
        }
        if reloads.changed().await.is_err() {
            return;
        }
    }
}

async fn load_model(
    settings: &Models,
    state: &watch::Sender<State>,
) -> (Worker<Arc<Embedder>>, Arc<Embedder>) {
    inference::use_threads(settings.threads);
    let attempt = async || {
        let files = models::obtain(settings, &Model::sentences()).await?;
        let mut loaded = LOADED.lock().await;
        let known = loaded.1.upgrade().filter(|_| loaded.0 == files);
        let open = |files: Vec<_>| known.map_or_else(|| Embedder::open(&files).map(Arc::new), Ok);
        let worker = models::load(settings, &Model::sentences(), open).await?;
        let embedder = worker.run(|embedder, _| Ok(embedder.clone())).await?;
        *loaded = (files, Arc::downgrade(&embedder));
        anyhow::Ok((worker, embedder))
    };
    loop {
        match attempt().await {
            Ok(loaded) => return loaded,
            Err(error) if !state.borrow().settled => {
                warn!("your questions match only word for word, not by meaning: {error:#}");
                state.send_modify(|state| state.settled = true);
            }
            Err(_) => {}
        }
        sleep(MODEL_RETRY).await;
    }
}

/// Runs on a thread of its own, which stops after its batch when this future is dropped.
async fn index(
    embedder: &Arc<Embedder>,
    cache: PathBuf,
    state: &watch::Sender<State>,
    latest: &mut Option<Arc<Index>>,
) -> Result<()> {
    let (embedder, pairs, previous) = (embedder.clone(), state.borrow().pairs.clone(), latest.clone());
    let thread = Worker::start(|| Ok(())).await?;
    let (index, missing) = thread
        .run(move |(), _| {
            let index = Index::of(&pairs, previous.as_deref());
            let missing = index.missing().len();
            Ok((Arc::new(index), missing))
        })
        .await?;
    *latest = Some(index.clone());
    if missing > FEW {
        state.send_modify(|state| state.index = Some(index.clone()));
    }
    let fill = move |(): &mut (), wanted: &dyn Fn() -> bool| {
        if missing > FEW {
            give_way();
        }
        index.fill(&embedder, &cache, wanted)
    };
    let outcome = thread.run(fill).await;
    state.send_modify(|state| state.index = latest.clone());
    info!("questions match by meaning; {} were embedded anew", outcome?);
    Ok(())
}

/// Lets live requests, recognition and speech go before the calling thread's networks.
fn give_way() {
    // Only on Linux does each thread have a priority of its own. Threads that it starts inherit it.
    if cfg!(target_os = "linux") {
        let _ = rustix::process::nice(NICENESS);
    }
    inference::keep_to_one_thread();
}
