//! Parses on every core the files that are certain to be needed. The others wait until a path
//! leads into them.

use std::sync::atomic::{AtomicUsize, Ordering};

use bumpalo::Bump;
use offramp_syntax::{Parsed, Parser, STACK_BYTES};

use crate::survey::Survey;

/// Each reserves a parser's stack.
const MAX_THREADS: usize = 4;
/// Less source than this is parsed sooner than a thread starts.
const BYTES_PER_THREAD: usize = 100_000;

/// `arenas` gets one for each thread that is worth starting.
pub fn parse<'a>(survey: &'a Survey, arenas: &'a mut Vec<Bump>) -> Vec<(u32, Parsed<'a>)> {
    let files: Vec<_> =
        (0..).zip(&survey.files).filter(|(_, file)| file.must_be_parsed()).collect();
    let worth = files.iter().map(|(_, file)| file.text.len()).sum::<usize>() / BYTES_PER_THREAD;
    let threads = rayon::current_num_threads().min(worth).min(MAX_THREADS);
    arenas.resize_with(if threads > 1 { threads } else { 0 }, Bump::new);
    let taken = AtomicUsize::new(0);
    let work = |arena: &'a mut Bump| {
        let mut parser = Parser::new(arena);
        let next = std::iter::from_fn(|| files.get(taken.fetch_add(1, Ordering::Relaxed)));
        next.map(|&(index, file)| (index, parser.parse(file.language, &file.path, &file.text)))
            .collect::<Vec<_>>()
    };
    // What a thread that cannot start leaves undone is parsed when it is needed.
    std::thread::scope(|scope| {
        let start = |arena| {
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || work(arena))
        };
        let threads: Vec<_> = arenas.iter_mut().flat_map(start).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap_or_default()).collect()
    })
}
