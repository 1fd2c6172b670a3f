//! A seeded mutator, for the tests of readers. It needs no nightly compiler.
//!
//! A test runs the same few cases every time. With `OFFRAMP_FUZZ=SECONDS` it runs new ones for that
//! long, and keeps the one in hand in a file, since a stack overflow or a hang leaves no other trace.

use std::fs::File;
use std::io::{Seek, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use fastrand::Rng;

const MOST_EDITS: usize = 8;
const LONGEST_PIECE: usize = 64;
/// For the case that is saved as slow. No test fails by the clock unless it is asked to fuzz.
const SLOW: Duration = Duration::from_secs(3);

pub struct Target<'a> {
    pub name: &'a str,
    /// How many cases an ordinary test run takes.
    pub cases: usize,
    pub samples: &'a [&'a str],
    /// What means something to the reader.
    pub words: &'a [&'a str],
}

impl Target<'_> {
    /// `check` panics on a fault.
    pub fn run(&self, mut check: impl FnMut(&[u8])) {
        let mut check = |input: &[u8]| {
            let outcome = catch_unwind(AssertUnwindSafe(|| check(input)));
            assert!(outcome.is_ok(), "{} fails on b\"{}\"", self.name, input.escape_ascii());
        };
        let Ok(seconds) = std::env::var("OFFRAMP_FUZZ") else {
            let mut random = Rng::with_seed(1);
            return (0..self.cases).for_each(|_| check(&self.case(&mut random)));
        };
        let length = Duration::from_secs(seconds.parse().expect("OFFRAMP_FUZZ counts seconds"));
        let path = std::env::temp_dir().join(format!("offramp-fuzz-{}", self.name));
        let (mut kept, mut random) = (File::create(&path).expect("a scratch file"), Rng::new());
        let end = Instant::now() + length;
        while Instant::now() < end {
            let (input, start) = (self.case(&mut random), Instant::now());
            let saved = kept.rewind().and_then(|()| kept.write_all(&input));
            saved.and_then(|()| kept.set_len(input.len() as u64)).expect("room for one case");
            check(&input);
            assert!(start.elapsed() < SLOW, "the case in {} is slow", path.display());
        }
        std::fs::remove_file(path).expect("a scratch file");
    }

    /// The same, with bytes that are no UTF-8 replaced.
    pub fn run_on_text(&self, mut check: impl FnMut(&str)) {
        self.run(|input| check(&String::from_utf8_lossy(input)));
    }

    fn case(&self, random: &mut Rng) -> Vec<u8> {
        let one_of = |random: &mut Rng, all: &'_ [&str]| Vec::from(all[random.usize(..all.len())]);
        let piece_of = |random: &mut Rng, bytes: &[u8], longest: usize| {
            let start = random.usize(..=bytes.len());
            start..bytes.len().min(start + random.usize(..=longest))
        };
        let mut input = one_of(random, self.samples);
        for _ in 0..random.usize(1..=MOST_EDITS).min(random.usize(1..=MOST_EDITS)) {
            let longest = [0, 0, 1, 4, LONGEST_PIECE][random.usize(..5)];
            let old = piece_of(random, &input, longest);
            let new = match random.u8(..16) {
                0 => Vec::new(),
                1 => vec![random.u8(..)],
                2 => input[old.clone()].repeat(random.usize(2..300)),
                3..=5 => {
                    let other = one_of(random, self.samples);
                    other[piece_of(random, &other, LONGEST_PIECE)].to_vec()
                }
                _ => one_of(random, self.words),
            };
            input.splice(old, new);
        }
        input
    }
}
