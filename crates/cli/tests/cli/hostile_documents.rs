//! YAML and settings that are too large or too deep, under a cap on memory and time.

use crate::harness::{Desk, Ran, assert_says, items};
use crate::hostile::{MB, with_shop};

fn inventory(own: &str) -> String {
    format!("mcp_sampling_inventory:\n  server: a\n  sampling_calls: []\n  own: {own}\n")
}

fn add(desk: &Desk, file: &str, text: &str) -> Ran {
    desk.write(file, text);
    desk.capped("", &["add", file])
}

fn assert_refused(ran: Ran, phrases: &[&str]) {
    assert_eq!(ran.code, 2, "{}", ran.stdout);
    assert_says(&ran.stderr, phrases);
}

#[test]
fn yaml_and_settings_are_read_to_256_levels_and_refused_past_them() {
    let desk = Desk::new();
    let in_brackets = |depth: usize| "[".repeat(depth - 2) + &"]".repeat(depth - 2);
    let indented = |depth: usize| (2..depth).map(|it| format!("\n {}a:", " ".repeat(it))).collect();
    let forms: [(&str, &dyn Fn(usize) -> String); 3] = [
        ("a.yaml", &|depth| inventory(&in_brackets(depth))),
        ("b.yaml", &|depth| inventory(String::as_str(&indented(depth)))),
        (".mcp.json", &|depth| format!("{{\"mcpServers\": {{\"a\": {}}}}}", in_brackets(depth))),
    ];
    for (file, nested) in forms {
        assert_eq!(add(&desk, file, &nested(256)).stderr, "");
        for depth in [257, 2000] {
            assert_refused(add(&desk, file, &nested(depth)), &[file, "256 levels"]);
        }
    }
    assert_eq!(items(&desk.json(&["list", "sources"])).len(), 3);
    desk.ok(&["export", "inventory"]);
}

#[test]
fn settings_in_toml_are_read_to_80_levels_and_refused_past_them() {
    let desk = Desk::new();
    let in_brackets = |depth: usize| format!("a = {}{}", "[".repeat(depth), "]".repeat(depth));
    let dotted = |depth: usize| format!("a{} = 1", ".a".repeat(depth - 1));
    for nested in [&in_brackets as &dyn Fn(usize) -> String, &dotted] {
        let added = |depth| {
            add(&desk, "a.toml", &format!("{}\n[mcp_servers.a]\ncommand = 'a'", nested(depth)))
        };
        assert_eq!(added(80).stderr, "");
        for depth in [81, 100_000] {
            assert_refused(added(depth), &["a.toml", "80 levels"]);
        }
    }
}

#[test]
fn yaml_and_settings_are_read_to_10_mb_and_refused_past_that() {
    let desk = with_shop();
    for (file, path, text) in [
        ("a.yaml", "a.yaml", inventory("1")),
        ("repo/offramp.yaml", "repo", "gate: {}\n".to_owned()),
        (".mcp.json", ".mcp.json", "{\"mcpServers\": {\"a\": {}}}".to_owned()),
    ] {
        let added = |size: usize| {
            desk.write(file, &(text.clone() + &" ".repeat(size - text.len())));
            desk.capped("", &["add", path])
        };
        assert_eq!(added(10 * MB).stderr, "");
        assert_refused(added(10 * MB + 1), &[file, "10 MB"]);
    }
}

#[test]
fn settings_that_name_very_many_servers_take_no_more_than_their_size() {
    let desk = Desk::new();
    let names = |start: &str| Vec::from_iter((0..40_000).map(|it| format!("{start}{it}")));
    let settings = serde_json::json!({
        "permissions": { "allow": names("mcp__a") },
        "enabledMcpjsonServers": names("b"),
    });
    assert_eq!(add(&desk, "settings.json", &settings.to_string()).code, 0);
}

#[test]
fn aliases_that_expand_without_end_are_refused() {
    let desk = Desk::new();
    let level = |it: usize| format!("\n    a{}: &a{0} [{}]", it + 1, format!("*a{it}, ").repeat(9));
    let laughs = format!("\n    a0: &a0 [ha]{}", String::from_iter((0..12).map(level)));
    let long = format!("[&a {}{}]", "a".repeat(MB), ", *a".repeat(9000));
    for own in [laughs, long] {
        assert_refused(add(&desk, "a.yaml", &inventory(&own)), &["a.yaml", "aliases expand"]);
    }
}

#[test]
fn a_yaml_file_is_never_taken_for_a_log() {
    let desk = with_shop();
    assert_refused(add(&desk, "empty.yaml", ""), &["empty.yaml", "mcp_sampling_inventory"]);
    assert_refused(add(&desk, "repo/offramp.yaml", "plans: []\n"), &["repository's folder"]);
}
