//! Damaged, huge and endless input.

use std::io::{Read, Write};

use offramp_model::Progress;
use offramp_model::traffic::RecordFault::*;
use offramp_traffic::{TrafficError, read_stream};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::wire::*;

const ARCHIVED: [&str; 1] = ["1x analyze_invoice: 2 generations, Completed, ran archive_invoice"];

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_cut_record_is_counted_and_the_rest_is_read() {
    let session = capture("py1-authority-gap.jsonl");
    for damage in [
        "{\"jsonrpc\":\"2.0\",\"id\":9,\"resu\n",
        "{\"jsonrpc\":\"2.0\",\"id\":9,\"resu",
        "{\n  \"jsonrpc\": \"2.0\",\n",
        "[{\"jsonrpc\":\n",
    ] {
        let log = read(format!("{damage}{session}"));
        assert_eq!(summary(&log), ARCHIVED, "{damage}");
        assert_eq!((faults(&log), log.coverage.records_read), (vec![(Garbled, 1)], 11), "{damage}");
    }
}

#[test]
fn a_mention_of_sampling_that_cannot_be_read_is_not_passed_over() {
    assert_eq!(
        faults(&read("DEBUG sending JSONRPCRequest(method='sampling/createMessage')")),
        [(Garbled, 1)]
    );
}

#[test]
fn nesting_is_read_to_256_levels_and_refused_past_them() {
    let nested = |depth: usize| {
        let value = "[".repeat(depth - 2) + &"]".repeat(depth - 2);
        read(format!(
            r#"{{"jsonrpc":"2.0","id":1,"method":"sampling/createMessage","params":{{"metadata":{value}}}}}"#
        ))
    };
    assert_eq!((operations(&nested(256)).len(), faults(&nested(256))), (1, vec![]));
    assert_eq!(faults(&nested(257)), [(TooDeep, 1)]);
    assert_eq!(faults(&nested(1_000_000)), [(TooDeep, 1)]);
}

#[test]
fn a_record_is_read_to_64_mb_and_past_that_the_rest_is() {
    let (start, end) = (r#"{"jsonrpc":"2.0","method":"notifications/progress","params":""#, "\"}");
    for (length, expected) in [(64 << 20, vec![]), ((64 << 20) + 1, vec![(TooLarge, 1)])] {
        let filler = "x".repeat(length - start.len() - end.len());
        let log = read(format!("{start}{filler}{end}\r\n{}", capture("py1-authority-gap.jsonl")));
        assert_eq!((summary(&log), faults(&log)), (ARCHIVED.map(String::from).to_vec(), expected));
    }
}

#[test]
fn a_gzip_bomb_of_empty_lines_is_stopped_early() {
    let bomb = read(gzip(&vec![b'\n'; 1 << 20]).repeat(10_000));
    assert!(bomb.coverage.skipped[0].first.line < 5_000_000);
}

#[test]
fn a_gzip_bomb_is_stopped_and_a_cut_archive_keeps_its_start() {
    let start = gzip(capture("py1-authority-gap.jsonl").as_bytes());
    let filler = gzip(&vec![b'x'; 1 << 20]);
    let bomb = read([start.clone(), filler.repeat(10_000)].concat());
    assert_eq!(summary(&bomb), ARCHIVED);
    assert!(
        bomb.coverage.skipped.iter().any(|skipped| skipped.message.contains("500 times its size"))
    );
    let cut = read([&start[..], &filler[..40]].concat());
    assert_eq!(
        (summary(&cut), faults(&cut)),
        (ARCHIVED.map(String::from).to_vec(), vec![(Unreadable, 1)])
    );
}

#[test]
fn cancelling_stops_an_endless_stream() {
    struct Endless<'a>(&'a Progress);
    impl Read for Endless<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            if self.0.done() > 100_000 {
                self.0.cancel();
            }
            std::io::repeat(b'\n').read(buffer)
        }
    }
    let progress = Progress::default();
    assert!(matches!(
        read_stream("-", Endless(&progress), &progress),
        Err(TrafficError::Cancelled)
    ));
}

#[test]
fn no_operation_is_lost_when_open_calls_and_shapes_pass_their_bounds() {
    let abandoned =
        |id: i64| [call(id, "a"), needs(id, "k", json!({"messages": [], "maxTokens": id}))];
    let log = read(lines(&(0..6000).flat_map(abandoned).collect::<Vec<_>>()));
    assert_eq!(operations(&log).len(), 5001);
    assert_eq!(operations(&log).iter().map(|operation| operation.count).sum::<u64>(), 6000);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn messages_in_any_order_never_make_more_generations_than_requests_and_answers(
        order in Just((0..27_usize).collect::<Vec<_>>()).prop_shuffle(),
    ) {
        let text = capture("py1-concurrent.jsonl") + &capture("py2-authority-gap.jsonl");
        let messages: Vec<_> = text.lines().collect();
        let log = read(order.iter().map(|index| messages[*index]).collect::<Vec<_>>().join("\n"));
        let generations: u64 = operations(&log).iter().map(|it| it.count * u64::from(it.shape.generations)).sum();
        prop_assert!((4..=12).contains(&generations));
    }
}
