//! A searcher that thinks on a thread of its own, so that commands are heard meanwhile.

use std::fs::File;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;

use counterweight::Set;
use counterweight::input::{Diagnostic, Lines, Result, Source};
use counterweight::search::Searcher;

pub(crate) const NAME: &str = concat!("Counterweight ", env!("CARGO_PKG_VERSION"));
pub(crate) const DEFAULT_SET: &str = "gnu1987";

pub(crate) fn load_set(reference: &str) -> Result<Set> {
    Set::load(reference, Path::new(""), &|path| {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| Diagnostic::io("read", &name, &error))?;
        Source::read(Lines::new(&name, file)?)
    })
}

type Job = Box<dyn FnOnce(&mut Searcher) + Send>;

/// Jobs run one after another, in the order in which they were given.
pub(crate) struct Engine {
    set: Set,
    /// The `Hash` option, which outlasts a change of set.
    hash: Option<String>,
    jobs: mpsc::Sender<Job>,
    thinker: thread::JoinHandle<()>,
    /// The flags of the searches that may not have ended yet.
    stops: Vec<Arc<AtomicBool>>,
}

impl Engine {
    pub(crate) fn new(reference: &str) -> Result<Self> {
        let set = load_set(reference)?;
        let mut searcher = Searcher::new(&set);
        let (jobs, queue) = mpsc::channel::<Job>();
        let thinker = thread::spawn(move || queue.iter().for_each(|job| job(&mut searcher)));
        Ok(Self { set, hash: None, jobs, thinker, stops: Vec::new() })
    }

    pub(crate) fn choose_set(&mut self, reference: &str) -> Result<()> {
        self.adopt(load_set(reference)?, self.hash.clone())
    }

    pub(crate) fn resize_hash(&mut self, megabytes: &str) -> Result<()> {
        self.adopt(self.set.clone(), Some(megabytes.to_owned()))
    }

    fn adopt(&mut self, mut set: Set, hash: Option<String>) -> Result<()> {
        if let Some(megabytes) = &hash {
            set.set_option("hash", megabytes)?;
        }
        let fresh = Searcher::new(&set);
        (self.set, self.hash) = (set, hash);
        self.give(move |searcher| *searcher = fresh);
        Ok(())
    }

    pub(crate) fn new_game(&self) {
        self.give(Searcher::new_game);
    }

    /// Queues a search, which gets the flag that [`stop`](Self::stop) sets.
    pub(crate) fn think(
        &mut self,
        search: impl FnOnce(&mut Searcher, &AtomicBool) + Send + 'static,
    ) {
        let stop = Arc::new(AtomicBool::new(false));
        self.stops.retain(|stop| Arc::strong_count(stop) > 1);
        self.stops.push(Arc::clone(&stop));
        self.give(move |searcher| search(searcher, &stop));
    }

    /// Ends every search given so far.
    pub(crate) fn stop(&mut self) {
        self.stops.drain(..).for_each(|stop| stop.store(true, Ordering::Relaxed));
        self.thinker.thread().unpark();
    }

    /// Waits for every job given so far.
    pub(crate) fn finish(self) {
        drop(self.jobs);
        self.thinker.join().expect("the search does not panic");
    }

    fn give(&self, job: impl FnOnce(&mut Searcher) + Send + 'static) {
        self.jobs.send(Box::new(job)).expect("the thinker lives as long as the engine");
    }
}

/// Holds a search's thread until [`Engine::stop`].
pub(crate) fn wait_for(stop: &AtomicBool) {
    while !stop.load(Ordering::Relaxed) {
        thread::park();
    }
}
