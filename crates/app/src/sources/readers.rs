//! The threads that read sources, several at a time.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::{AppError, ErrorCode, Progress, Result, input};

/// The scan of one large repository holds about 250 MB.
const MOST_AT_ONCE: usize = 4;
/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;
/// A scan counts its files only once it has begun, so until then each stands for this much work.
const WORK_OF_SOURCE: u64 = 5_000;

/// A pool of its own, because a reader blocks on its scan, and cannot get its priority back.
/// A scan's parallel steps run on the pool that it is called from.
pub(crate) struct Readers(ThreadPool);

impl Readers {
    /// With `gives_way`, they leave the processor to whatever else wants it, such as a window.
    pub fn new(gives_way: bool) -> Result<Self> {
        // Only on Linux is priority a trait of one thread, and of those that it starts.
        let spare_cores = usize::from(gives_way && !cfg!(target_os = "linux"));
        let threads = (rayon::current_num_threads() - spare_cores).max(1);
        let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
        #[cfg(target_os = "linux")]
        let pool = pool.start_handler(move |_| _ = gives_way.then(|| rustix::process::nice(10)));
        pool.build().map(Self).map_err(|error| {
            let message = format!("No thread can be started for the scan: {error}.");
            AppError::new(ErrorCode::CannotRun, message, "Close other programs, and try again.")
        })
    }

    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.0.install(work)
    }

    /// Gives the results in the order of `items`, or the first error in that order. None is begun
    /// after an error or a cancellation.
    pub fn each<Item: Sync, T: Send>(
        &self,
        items: &[Item],
        progress: &Progress,
        read: impl Fn(&Item) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let work = if items.len() > 1 { WORK_OF_SOURCE } else { 0 };
        progress.expect(work * items.len() as u64);
        let taken = AtomicUsize::new(0);
        let read_next = || {
            let index = taken.fetch_add(1, Relaxed);
            let result = read(items.get(index).filter(|_| !progress.is_cancelled())?);
            if result.is_err() {
                taken.fetch_max(items.len(), Relaxed);
            }
            progress.advance(work);
            Some((index, result))
        };
        // Not a parallel iterator: a thread that waits inside one scan would begin another.
        let by_thread = self.0.broadcast(|thread| match thread.index() {
            ..MOST_AT_ONCE => std::iter::from_fn(read_next).collect(),
            _ => Vec::new(),
        });
        if progress.is_cancelled() {
            return Err(input::cancelled());
        }
        let mut results: Vec<_> = by_thread.into_iter().flatten().collect();
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use rayon::prelude::*;

    use super::*;

    fn readers(threads: usize) -> Readers {
        Readers(ThreadPoolBuilder::new().num_threads(threads).build().expect("threads"))
    }

    #[test]
    fn so_many_are_read_at_once_and_no_more_and_they_come_back_in_order() {
        let (items, progress) = (Vec::from_iter(0..MOST_AT_ONCE * 5), Progress::default());
        let (together, running) = (Barrier::new(MOST_AT_ONCE), AtomicUsize::new(0));
        let read = readers(MOST_AT_ONCE * 2).each(&items, &progress, |&item| {
            assert!(running.fetch_add(1, Relaxed) < MOST_AT_ONCE);
            together.wait();
            running.fetch_sub(1, Relaxed);
            Ok(item)
        });
        assert_eq!(read.unwrap(), items);
        assert_eq!(progress.done(), progress.total());
    }

    #[test]
    fn the_first_error_in_order_is_given_and_ends_the_reading() {
        let (together, begun) = (Barrier::new(2), AtomicUsize::new(0));
        let read = readers(2).each(&["a", "b", "c", "d"], &Progress::default(), |&name| {
            begun.fetch_add(1, Relaxed);
            together.wait();
            Err::<(), _>(AppError::new(ErrorCode::Unreadable, name, ""))
        });
        assert_eq!((&*read.unwrap_err().message, begun.into_inner()), ("a", 2));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn every_thread_of_a_scan_gives_way_and_its_caller_does_not() {
        let niceness = || rustix::process::getpriority_process(None).unwrap();
        let before = niceness();
        let seen = Readers::new(true).unwrap().each(&[(); 4], &Progress::default(), |()| {
            let started = std::thread::spawn(niceness).join().unwrap();
            Ok((0..64).into_par_iter().map(|_| niceness()).chain([started]).min())
        });
        assert_eq!(seen.unwrap(), [Some((before + 10).min(19)); 4]);
        assert_eq!(niceness(), before);
    }
}
