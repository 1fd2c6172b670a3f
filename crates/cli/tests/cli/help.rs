//! The help, the completions, and the command lines that the manual shows.

use crate::harness::{Desk, assert_says};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// Every command, as the words after `offramp`. The completions list them all, whatever the help says.
fn commands(desk: &Desk) -> Vec<Vec<String>> {
    let script = desk.ok(&["completions", "elvish"]);
    let paths = script.lines().filter_map(|it| it.trim().strip_prefix("&'")?.strip_suffix("'= {"));
    let words = paths.map(|path| Vec::from_iter(path.split(';').skip(1).map(str::to_owned)));
    words.filter(|words| !words.iter().any(|word| word == "help")).collect()
}

/// The arguments of each line that calls `offramp`, up to where the shell takes over.
fn calls(text: &str) -> Vec<Vec<String>> {
    let text = text.replace("\\\n", " ");
    let lines = text.lines().filter_map(|line| line.trim().strip_prefix("offramp "));
    let words = lines.map(|line| shlex::split(line).expect(line));
    let is_the_shells = |word: &String| ["|", "||", ">", "<", "--"].contains(&word.as_str());
    words.map(|words| words.into_iter().take_while(|it| !is_the_shells(it)).collect()).collect()
}

/// `--help` comes last, so an unknown command, option or value before it is refused first.
fn assert_understood(desk: &Desk, call: &[String]) {
    desk.ok(&Vec::from_iter(call.iter().map(String::as_str).chain(["--help"])));
}

#[test]
fn every_command_is_listed_and_has_examples_that_it_understands() {
    let desk = Desk::new();
    let (commands, overview) = (commands(&desk), desk.ok(&["--help"]));
    assert!(commands.contains(&vec!["plan".to_owned(), "set".to_owned()]), "{commands:?}");
    for command in &commands {
        let help = desk.ok(&Vec::from_iter(command.iter().map(String::as_str).chain(["--help"])));
        let examples = calls(help.split_once("Examples:").expect(&help).1);
        assert!(examples.iter().any(|call| call.starts_with(command)), "no example in:\n{help}");
        examples.iter().for_each(|call| assert_understood(&desk, call));
        command.first().iter().for_each(|name| assert_says(&overview, &[&format!("\n  {name} ")]));
    }
}

#[test]
fn the_overview_reads_well() {
    insta::assert_snapshot!(Desk::new().ok(&["--help"]));
}

#[test]
fn the_manual_shows_only_calls_that_are_understood() {
    let desk = Desk::new();
    let pages = std::fs::read_dir(format!("{ROOT}/docs")).expect("the manual");
    let pages =
        pages.map(|it| it.expect("a page").path()).chain([format!("{ROOT}/README.md").into()]);
    let mut understood = 0;
    for page in pages.filter(|it| it.extension().is_some_and(|it| it == "md")) {
        let text = std::fs::read_to_string(page).expect("a page");
        for block in text.split("```sh\n").skip(1).filter_map(|it| it.split("```").next()) {
            for call in calls(block) {
                assert_understood(&desk, &call);
                understood += 1;
            }
        }
    }
    assert!(understood > 0);
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_commands_options_and_values() {
    let desk = Desk::new();
    desk.write("offramp.bash", &desk.ok(&["completions", "bash"]));
    let complete = |line: &str| {
        let script = format!(
            "source offramp.bash; COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); \
             _offramp offramp \"${{COMP_WORDS[-1]}}\" \"${{COMP_WORDS[-2]}}\"; echo ${{COMPREPLY[@]}}"
        );
        let output = desk.command("bash").args(["-c", &script]).output().expect("bash");
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    };
    assert_eq!(complete("offramp wh"), "what-if");
    assert_eq!(complete("offramp plan set --rem"), "--remove-by");
    assert_eq!(complete("offramp export ji"), "jira");
}
