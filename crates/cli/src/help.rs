//! What `--help` has besides the doc comments: the commands in groups, and examples for each.

use std::fmt::Write;

use clap::builder::{StyledStr, Styles};
use clap::{Command, CommandFactory};

use crate::arguments::Arguments;

const GROUPS: [(&str, &[&str]); 7] = [
    ("Look", &["scan", "list", "show", "explain"]),
    ("Keep sources", &["add", "refresh", "remove", "link", "unlink", "record", "backup"]),
    ("Review", &["options", "what-if", "order", "state"]),
    ("Plan", &["plan", "history", "undo", "changes", "trend"]),
    ("Share", &["export"]),
    ("Enforce", &["init", "check", "file", "schema"]),
    ("Set up", &["completions", "help"]),
];

/// Paragraphs that start with a command's name in brackets. The rest is shown as it is written.
const EXAMPLES: &str = include_str!("examples.txt");

const EXIT_CODES: &str =
    "0 done, 1 the gate failed, 2 wrong call or unreadable input, 3 incomplete scan";

const WIDEST: usize = 100;

pub fn command() -> Command {
    let mut root = with_examples(Arguments::command().max_term_width(WIDEST), "offramp");
    // Adds `help`, which is listed too.
    root.build();
    let styles = Styles::default();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let mut groups = String::new();
    for (heading, names) in GROUPS {
        let _ = writeln!(groups, "{header}{heading}:{header:#}");
        for command in names.iter().filter_map(|name| root.find_subcommand(name)) {
            let (name, about) = (command.get_name(), command.get_about().cloned());
            let _ =
                writeln!(groups, "  {literal}{name:13}{literal:#}{}", about.unwrap_or_default());
        }
        groups.push('\n');
    }
    root.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{groups}{header}Options:{header:#}\n\
         {{options}}{{after-help}}\n\n{header}Exit codes:{header:#} {EXIT_CODES}"
    ))
}

fn with_examples(command: Command, name: &str) -> Command {
    let title = format!("[{name}]\n");
    let examples = EXAMPLES.split("\n\n").find_map(|it| it.strip_prefix(&title));
    let styles = Styles::default();
    let (header, comment) = (styles.get_header(), styles.get_context().dimmed());
    let mut text = StyledStr::new();
    if let Some(earlier) = command.get_after_help() {
        let _ = write!(text, "{earlier}\n\n");
    }
    let _ = write!(text, "{header}Examples:{header:#}");
    for line in examples.unwrap_or_default().lines() {
        let _ = match line.starts_with('#') {
            true => write!(text, "\n  {comment}{line}{comment:#}"),
            false => write!(text, "\n  {line}"),
        };
    }
    command.after_help(text).mut_subcommands(|inner| {
        let name = format!("{name} {}", inner.get_name());
        with_examples(inner, &name)
    })
}

pub fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "offramp", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
