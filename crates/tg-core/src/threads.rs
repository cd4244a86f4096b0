//! The one thread pool. It starts on first use, and anew in a forked child, whose inherited pool
//! has no threads. `RAYON_NUM_THREADS` sets its size.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder, Yield};

/// How many threads parallel work uses.
pub fn count() -> usize {
    static COUNT: LazyLock<usize> = LazyLock::new(|| {
        let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|text| text.parse().ok());
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        asked.filter(|&threads| threads > 0).unwrap_or_else(cores)
    });
    *COUNT
}

/// The pool, unless this is one of its own threads, which are all busy already.
fn pool() -> Option<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &'static ThreadPool)>> = Mutex::new(None);
    if rayon::current_thread_index().is_some() {
        return None;
    }
    let mut slot = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    let process = std::process::id();
    if slot.is_none_or(|(owner, _)| owner != process) {
        let pool = ThreadPoolBuilder::new().num_threads(count()).build().ok()?;
        *slot = Some((process, Box::leak(Box::new(pool))));
    }
    slot.map(|(_, pool)| pool)
}

/// Runs `work` where rayon's parallel iterators use this pool, not the global one.
pub fn install<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    match pool() {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

/// `work` applied to every item, in parallel, with the results in order.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if let [only] = items {
        return vec![work(only)];
    }
    install(|| items.par_iter().with_max_len(1).map(&work).collect())
}

/// Does the first share on the caller's thread and the others on the pool. Shares last
/// microseconds, so the caller spins for the others where sleeping would cost more than they do.
pub fn share_out<T: Send>(mut shares: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
    const SPINS_BEFORE_SLEEP: usize = 4000;
    let Some(pool) = pool() else { return shares.for_each(work) };
    let Some(own) = shares.next() else { return };
    let (work, unfinished) = (&work, &AtomicUsize::new(0));
    pool.in_place_scope(|scope| {
        for share in shares {
            unfinished.fetch_add(1, Ordering::Relaxed);
            scope.spawn(move |_| {
                work(share);
                unfinished.fetch_sub(1, Ordering::Relaxed);
                if !LINGERING.get() {
                    rayon::spawn(linger);
                }
            });
        }
        work(own);
        for _ in 0..SPINS_BEFORE_SLEEP {
            if unfinished.load(Ordering::Relaxed) == 0 {
                break;
            }
            std::hint::spin_loop();
        }
    });
}

thread_local!(static LINGERING: Cell<bool> = const { Cell::new(false) });

/// Keeps a thread of the pool at hand while shares keep coming. Waking it for each step would take
/// longer than a small plant's share does.
fn linger() {
    const PATIENCE: Duration = Duration::from_micros(100);
    if LINGERING.replace(true) {
        return;
    }
    let mut last_share = Instant::now();
    while last_share.elapsed() < PATIENCE {
        match rayon::yield_now() {
            Some(Yield::Executed) => last_share = Instant::now(),
            _ => (0..8).for_each(|_| std::hint::spin_loop()),
        }
    }
    LINGERING.set(false);
}
