//! A thread that owns a model, so that inference never runs on an async thread.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc,
    time::Duration,
};

use anyhow::{Context, Result, anyhow};
use tokio::sync::oneshot;

const QUEUE: usize = 64;
const IDLE: Duration = Duration::from_secs(3);

type Job<E> = Box<dyn FnOnce(&mut E) + Send>;

pub struct Worker<E> {
    jobs: mpsc::SyncSender<Job<E>>,
}

impl<E> Clone for Worker<E> {
    fn clone(&self) -> Self {
        Self { jobs: self.jobs.clone() }
    }
}

impl<E: 'static> Worker<E> {
    /// Loads the engine on its own thread, which lives until the last handle is dropped.
    pub async fn start(load: impl FnOnce() -> Result<E> + Send + 'static) -> Result<Self> {
        let (jobs, queue) = mpsc::sync_channel::<Job<E>>(QUEUE);
        let (loaded, outcome) = oneshot::channel();
        std::thread::Builder::new().name("inference".into()).spawn(move || match load() {
            Err(error) => drop(loaded.send(Err(error))),
            Ok(mut engine) => {
                drop(loaded.send(Ok(())));
                let when_idle = |_| {
                    release_free_memory();
                    queue.recv()
                };
                while let Ok(job) = queue.recv_timeout(IDLE).or_else(when_idle) {
                    // A runtime that panics on one input must not take the next one with it.
                    drop(catch_unwind(AssertUnwindSafe(|| job(&mut engine))));
                }
                drop(engine);
                release_free_memory();
            }
        })?;
        outcome.await.context("the model crashed while loading")??;
        Ok(Self { jobs })
    }

    /// Queues `job` at once. Dropping the future skips the job if it has not started; a long job
    /// can ask its second argument whether anyone still waits for it.
    pub fn run<T: Send + 'static, F>(&self, job: F) -> impl Future<Output = Result<T>> + use<E, T, F>
    where
        F: FnOnce(&mut E, &dyn Fn() -> bool) -> Result<T> + Send + 'static,
    {
        let (done, result) = oneshot::channel();
        let queued = self.jobs.try_send(Box::new(move |engine| {
            if !done.is_closed() {
                let outcome = job(engine, &|| !done.is_closed());
                drop(done.send(outcome));
            }
        }));
        let queued = queued.map_err(|_| anyhow!("too many requests wait for the model; run another replica"));
        async move {
            queued?;
            result.await.context("the model crashed on this input")?
        }
    }
}

/// glibc keeps what inference has freed, which is tens of megabytes.
#[allow(unsafe_code, reason = "glibc has no other way to ask")]
fn release_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointer, and locks the allocator itself.
    unsafe {
        libc::malloc_trim(0);
    }
}
