//! Damaged input to the readers of logs, event streams and settings, and logs in any order.

use offramp_fuzz::Target;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::wire::*;

const WORDS: &[&str] = &[
    "\n",
    "\r",
    "\r\n",
    "\n\n",
    " ",
    "\0",
    "{",
    "}",
    "[",
    "]",
    "\"",
    "\\",
    "\\u",
    "\\ud800",
    ",",
    ":",
    "é",
    "\u{feff}",
    "null",
    "-1",
    "1e999",
    "18446744073709551615",
    "9999-12-31T23:59:59Z",
    "data:",
    "event: message",
    "id: 1",
    "\"id\":1,",
    "\"result\":{},",
    "\"message\":\"",
    " P ",
    " F ",
];

/// What is read is stored and read back, and holds no content.
fn check(log: &[u8]) {
    let log = read(log);
    let stored = json!(log).to_string();
    assert!(!stored.contains(CANARY));
    assert_eq!(serde_json::from_str(&stored).ok(), Some(log));
}

#[test]
fn fuzz_log_lines() {
    let mut files: Vec<_> = captures().read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    files.retain(|file| !file.to_string_lossy().ends_with(".expected.json"));
    files.sort();
    let mut samples: Vec<_> = files.iter().map(|it| std::fs::read_to_string(it).unwrap()).collect();
    let message =
        request(1, "sampling/createMessage", json!({"systemPrompt": CANARY, "maxTokens": 9}));
    let quoted = json!(message.to_string());
    let audit = json!({"event": "mcp_sampling_requested", "server": "a", "requestKey": "b", "maxTokens": 9});
    let wrapped = [
        format!("2027-01-02T09:00:00.1Z stdout P {message}\n2027-01-02T09:00:00.2Z stdout F \n"),
        format!("billing-1  | time=2027-01-02T09:00:00Z msg={quoted}\n"),
        format!("1798880400,\"{}\"\n", message.to_string().replace('"', "\"\"")),
        format!("{{\"events\": [{{\"timestamp\": 1798880400000, \"message\": {quoted}}}]}}"),
        format!("{audit}\n{audit}\n"),
    ];
    // These are short, so each edit counts for more.
    samples.extend(wrapped.iter().cycle().take(files.len()).cloned());
    let samples = &Vec::from_iter(samples.iter().map(String::as_str));
    Target { name: "logs", cases: 600, samples, words: WORDS }.run(check);
}

#[test]
fn fuzz_event_streams() {
    let push =
        request(0, "sampling/createMessage", json!({"systemPrompt": CANARY, "maxTokens": 9}));
    let indented = format!("{push:#}").replace('\n', "\r\ndata: ");
    let sample = format!(
        ": ping\n\nevent: message\nid: 7\ndata: {indented}\r\n\r\ndata:{}\n\n",
        result(1, json!({}))
    );
    let in_har = |stream: &[u8]| {
        let content =
            json!({"mimeType": "text/event-stream", "text": String::from_utf8_lossy(stream)});
        let request = json!({"method": "POST", "url": "https://a.example/mcp", "postData": {"text": call(1, "a").to_string()}});
        json!({"log": {"entries": [{"startedDateTime": "2027-01-02T09:00:00Z", "request": request, "response": {"status": 200, "content": content}}]}}).to_string()
    };
    let plain = format!("data: {push}\n\n");
    for stream in [&sample, &plain.replace('\n', "\r"), &format!("\u{feff}{plain}")] {
        assert_eq!(operations(&read(in_har(stream.as_bytes()))).len(), 1, "{stream}");
    }
    Target { name: "sse", cases: 600, samples: &[&sample], words: WORDS }.run(|stream| {
        check(stream);
        check(in_har(stream).as_bytes());
    });
}

#[test]
fn fuzz_settings() {
    let samples = &[
        r#"{"mcpServers": {"a": {"env": {"K": "CANARY-7f3a"}, "trust": true}}, // b
            "permissions": {"allow": ["mcp__a__b", "Mcp(a:*)"]}, "mcpAllowlist": ["a:b"],
            "chat.mcp.serverSampling": {"x/.vscode/mcp.json: a": {"allowedDuringChat": true}}}"#,
        "[mcp_servers.a]\nenabled_tools = ['b']\n[[rule]]\nmcpName = 'a'\ndecision = 'allow'\n",
    ];
    let folder = tempfile::tempdir().unwrap();
    Target { name: "settings", cases: 300, samples, words: WORDS }.run(|text| {
        for path in ["a.json", "a.toml"].map(|name| folder.path().join(name)) {
            std::fs::write(&path, text).unwrap();
            if let Err(error) = offramp_traffic::read_settings(&path) {
                assert!(!error.to_string().contains(CANARY));
            }
        }
    });
}

/// Each line as a container's, so that it names its connection.
fn from_container(name: &str, container: usize) -> Vec<String> {
    capture(name).lines().map(|line| format!("server-{container}  | {line}\n")).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn interleaving_connections_changes_no_total(
        turns in Just((0..4 * 17).map(|turn| turn % 4).collect::<Vec<usize>>()).prop_shuffle(),
    ) {
        let names = ["py1-concurrent.jsonl", "py1-authority-gap.jsonl", "py2-authority-gap.jsonl", "py1-authority-gap.jsonl"];
        let logs: Vec<_> = names.iter().zip(0..).map(|(name, index)| from_container(name, index)).collect();
        let totals = |text: String| {
            let log = read(text);
            let mut shapes: Vec<_> = operations(&log).iter().map(|it| (it.shape.clone(), it.count)).collect();
            shapes.sort();
            let calls: u64 = log.servers.iter().flat_map(|it| &it.tools).map(|it| it.calls).sum();
            (shapes, calls, log.coverage.records_read)
        };
        let mut left: Vec<_> = logs.iter().map(|log| log.iter()).collect();
        let mixed: String = turns.iter().filter_map(|&turn| left[turn].next().cloned()).collect();
        let apart = totals(logs.concat().concat());
        prop_assert!(apart.0.len() > 3);
        prop_assert_eq!(totals(mixed), apart);
    }
}
