//! Hosts' settings.

use std::path::{Path, PathBuf};

use offramp_model::settings::{Host, HostSettings};
use offramp_traffic::{is_settings_file, read_settings, settings_in_repository};

use crate::wire::*;

fn write(root: &Path, file: &str, text: impl AsRef<[u8]>) -> PathBuf {
    let path = root.join(file);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, text).unwrap();
    path
}

fn parse(file: &str, text: &str) -> HostSettings {
    let folder = tempfile::tempdir().unwrap();
    let settings =
        read_settings(&write(folder.path(), file, text.replace("SECRET", CANARY))).unwrap();
    assert!(!serde_json::to_string(&settings).unwrap().contains(CANARY));
    settings
}

#[track_caller]
fn assert_reads(file: &str, text: &str, host: Host, servers: &[&str], permissions: &[&str]) {
    let settings = parse(file, text);
    let found: Vec<_> = settings
        .permissions
        .iter()
        .map(|it| format!("{}: {:?} {}/{}", it.line, it.kind, it.server, it.tool))
        .collect();
    assert_eq!(settings.host, host);
    assert_eq!(settings.servers.iter().map(|server| &server.name).collect::<Vec<_>>(), servers);
    assert_eq!(found, permissions);
}

#[test]
fn vs_code_with_comments_a_bom_and_trailing_commas() {
    let text = "\u{feff}{ // it's \"mine\r\n\"chat.mcp.serverSampling\": {\r\n\
        \"shop/.vscode/mcp.json: invoices\": {\"allowedDuringChat\": true},\r\n\
        \"Global in Code: notes\": {\"allowedDuringChat\": false},\r\n\
        \"Global in Code: models-only\": {\"allowedModels\": [\"m\"]},},\r\n\
        \"chat.tools.global.autoApprove\": true, }";
    let expected = [
        "3: SamplingGranted invoices/*",
        "4: SamplingDenied notes/*",
        "6: RunsWithoutApproval */*",
        "6: SamplingGranted */*",
    ];
    assert_reads("copy.json", text, Host::VsCode, &[], &expected);
    let servers = r#"{"servers": {"invoices": {"url": "https://u:SECRET@h/SECRET?k=SECRET", "headers": {"a": "SECRET"}}}}"#;
    assert_reads(".vscode/mcp.json", servers, Host::VsCode, &["invoices"], &[]);
}

#[test]
fn claude_desktop_and_hosts_that_share_its_form() {
    let text = r#"{"mcpServers": {"invoices": {"command": "SECRET", "args": ["--key", "SECRET"], "env": {"K": "SECRET"}, "autoApprove": ["get"]}}}"#;
    assert_reads(
        "claude_desktop_config.json",
        text,
        Host::ClaudeDesktop,
        &["invoices"],
        &["1: RunsWithoutApproval invoices/get"],
    );
    assert_eq!(parse("cline.json", text).host, Host::Unknown);
}

#[test]
fn claude_code() {
    let text = r#"{"permissions": {"allow": ["Bash(curl SECRET)", "mcp__invoices__get_*", "mcp__notes", "mcp__*", "mcp__a__b(SECRET)"],
        "ask": ["mcp__notes__send"], "deny": ["mcp__*"]}, "projects": {"/SECRET": {"mcpServers": {"local": {"command": "x"}}}}}"#;
    let expected = [
        "1: RunsWithoutApproval invoices/get_*",
        "1: RunsWithoutApproval notes/*",
        "2: AsksFirst notes/send",
        "2: Blocked */*",
    ];
    assert_reads("copy.json", text, Host::ClaudeCode, &["local"], &expected);
}

#[test]
fn cursor() {
    let text = r#"{"mcpAllowlist": ["invoices:get"], "permissions": {"deny": ["Mcp(notes:*)", "Shell(SECRET)"]}}"#;
    assert_reads(
        "copy.json",
        text,
        Host::Cursor,
        &[],
        &["1: Blocked notes/*", "1: RunsWithoutApproval invoices/get"],
    );
}

#[test]
fn codex() {
    let text = "[mcp_servers.invoices]\nenv = { K = 'SECRET' }\nenabled_tools = ['get']\ndefault_tools_approval_mode = 'writes'\n\
        [mcp_servers.invoices.tools.get]\napproval_mode = 'approve'\n";
    let expected = [
        "3: OnlyOffered invoices/get",
        "4: RunsWithoutApprovalIfReadOnly invoices/*",
        "6: RunsWithoutApproval invoices/get",
    ];
    assert_reads("config.toml", text, Host::Codex, &["invoices"], &expected);
}

#[test]
fn gemini_cli_and_its_policies() {
    let text = r#"{"mcp": {"excluded": ["notes"]}, "mcpServers": {"invoices": {"trust": true, "excludeTools": ["purge"]}}}"#;
    let expected =
        ["1: RunsWithoutApproval invoices/*", "1: Blocked invoices/purge", "1: Blocked notes/*"];
    assert_reads(".gemini/settings.json", text, Host::GeminiCli, &["invoices"], &expected);
    let policy = "[[rule]]\nmcpName = '*'\ntoolAnnotations = { readOnlyHint = true }\ndecision = 'allow'\n\
        [[rule]]\ntoolName = ['mcp_notes_send_mail', 'run_shell_command']\ndecision = 'deny'\n\
        [[rule]]\nmcpName = 'a'\nargsPattern = 'SECRET'\ndecision = 'allow'\n";
    assert_reads(
        "rules.toml",
        policy,
        Host::GeminiCli,
        &[],
        &["1: RunsWithoutApprovalIfReadOnly */*", "6: Blocked notes/send_mail"],
    );
}

#[test]
fn a_bad_file_gets_its_cause_and_is_never_quoted() {
    let folder = tempfile::tempdir().unwrap();
    for (file, text, cause) in [
        ("a.json", format!("{{\n\"env\": \"{CANARY}\" ]"), "line 2 is not valid JSON"),
        ("a.toml", format!("\n\nkey = {CANARY}"), "line 3 is not valid TOML"),
        ("b.json", "[".repeat(100_000), "deeper than 256"),
        ("b.toml", format!("a = {}", "[".repeat(100_000)), "deeper than 80"),
        ("c.json", " ".repeat((10 << 20) + 1), "larger than 10 MB"),
        ("package.json", "{\"name\": \"x\"}".to_owned(), "names no MCP server"),
    ] {
        let message = read_settings(&write(folder.path(), file, text)).unwrap_err().to_string();
        assert!(
            message.contains(cause) && message.contains(file) && !message.contains(CANARY),
            "{message}"
        );
    }
}

#[test]
fn a_repository_gives_the_files_that_its_hosts_would_read() {
    let (folder, servers) =
        (tempfile::tempdir().unwrap(), r#"{"mcpServers": {"a": {"command": "x"}}}"#);
    let root = folder.path().join("repository");
    for file in [
        ".mcp.json",
        "packages/api/.cursor/mcp.json",
        "node_modules/x/.mcp.json",
        "tests/.mcp.json",
        "docs/mcp.json",
        "../outside.json",
    ] {
        write(&root, file, servers);
    }
    write(&root, ".vscode/settings.json", "{\"editor.tabSize\": 2}");
    write(&root, ".codex/config.toml", "[");
    #[cfg(unix)]
    std::os::unix::fs::symlink(folder.path().join("outside.json"), root.join(".vscode/mcp.json"))
        .unwrap();
    let found = settings_in_repository(&root);
    let files: Vec<_> = found.iter().map(|it| (it.file.as_str(), it.problem.is_some())).collect();
    assert_eq!(
        files,
        [
            (".codex/config.toml", true),
            (".mcp.json", false),
            ("packages/api/.cursor/mcp.json", false)
        ]
    );
    assert!(is_settings_file(&folder.path().join("outside.json")));
    assert!(!is_settings_file(&captures().join("inspector-protocol.json")));
}
