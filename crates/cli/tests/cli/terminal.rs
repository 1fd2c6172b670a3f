//! Colour and progress, on a real terminal and off it.

use std::io::{Read, Write};
use std::process::Stdio;

use crate::harness::{Desk, EXAMPLES};

const OFFRAMP: &str = env!("CARGO_BIN_EXE_offramp");
const ESCAPE: char = '\u{1b}';

/// Runs a shell's `line` on a terminal that util-linux's `script` makes.
fn on_a_terminal(desk: &Desk, line: &str) -> std::process::Command {
    let mut command = desk.command("script");
    command.args(["--quiet", "--command", line, "/dev/null"]);
    command.env("TERM", "xterm").env("SHELL", "/bin/sh").env("OFFRAMP", OFFRAMP);
    // Where `CI` is set, clap colours any terminal, even a dumb one.
    for variable in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "CI"] {
        command.env_remove(variable);
    }
    command
}

#[test]
fn colour_is_for_a_terminal_that_wants_it() {
    let desk = Desk::new();
    desk.ok(&["add", EXAMPLES]);
    let is_coloured = |line: &str| {
        let screen = on_a_terminal(&desk, line).output().expect("script").stdout;
        assert!(!screen.is_empty(), "{line}");
        String::from_utf8_lossy(&screen).contains(ESCAPE)
    };
    for call in ["list", "--help", "show nothing", "--no-such-option"] {
        assert!(is_coloured(&format!("\"$OFFRAMP\" {call}")), "{call}");
        assert!(!is_coloured(&format!("NO_COLOR=1 \"$OFFRAMP\" {call}")), "{call}");
        assert!(!is_coloured(&format!("TERM=dumb \"$OFFRAMP\" {call}")), "{call}");
        assert!(!is_coloured(&format!("\"$OFFRAMP\" {call} 2>&1 | cat")), "{call}");
    }
}

#[test]
fn progress_is_for_a_terminal() {
    let desk = Desk::new();
    // Both wait for a log. The one without a terminal starts first and ends last.
    let mut piped = desk.offramp(&["scan", "--log", "-"]);
    piped.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let piped = piped.spawn().expect("the binary");
    let mut shown =
        on_a_terminal(&desk, "timeout --foreground 60 head -n 1 | \"$OFFRAMP\" scan --log -");
    let mut shown = shown.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("script");

    let mut screen = Vec::new();
    while !screen.ends_with(b"Reading") {
        let mut byte = [0];
        shown.stdout.as_mut().expect("a pipe").read_exact(&mut byte).expect("progress");
        screen.extend(byte);
    }
    shown.stdin.take().expect("a pipe").write_all(b"{}\n").expect("a line");
    shown.wait_with_output().expect("an end");

    let errors = piped.wait_with_output().expect("an end").stderr;
    let errors = String::from_utf8_lossy(&errors);
    assert!(!errors.contains("Reading") && !errors.contains(ESCAPE), "{errors}");
}
