//! Parses on every core the files that are certain to be needed. The others wait until a path
//! leads into them.

use std::sync::atomic::{AtomicUsize, Ordering};

use bumpalo::Bump;
use offramp_model::Scope;
use offramp_syntax::{Parsed, Parser, STACK_BYTES};

use crate::survey::Survey;

/// Each reserves a parser's stack.
const MAX_THREADS: usize = 4;
/// Less source than this is parsed sooner than a thread starts.
const BYTES_PER_THREAD: usize = 100_000;

fn certain_files(survey: &Survey) -> Vec<u32> {
    let files = (0..).zip(&survey.files);
    let files = files.filter(|(_, file)| file.marks.mentions_sdk && file.scope != Scope::Test);
    files.map(|(index, _)| index).collect()
}

/// One for each thread that is worth starting.
pub fn arenas(survey: &Survey) -> Vec<Bump> {
    let sizes = certain_files(survey).into_iter().map(|it| survey.files[it as usize].text.len());
    let worth = sizes.sum::<usize>() / BYTES_PER_THREAD;
    let threads = rayon::current_num_threads().min(worth).min(MAX_THREADS);
    (0..threads).filter(|_| threads > 1).map(|_| Bump::new()).collect()
}

pub fn parse<'a>(survey: &'a Survey, arenas: &'a mut [Bump]) -> Vec<(u32, Parsed<'a>)> {
    let (files, taken) = (certain_files(survey), AtomicUsize::new(0));
    let work = |arena: &'a mut Bump| {
        let mut parser = Parser::new(arena);
        let next = std::iter::from_fn(|| files.get(taken.fetch_add(1, Ordering::Relaxed)));
        let parse = |&index: &u32| {
            let file = &survey.files[index as usize];
            (index, parser.parse(file.language, &file.path, &file.text))
        };
        next.map(parse).collect::<Vec<_>>()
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
