//! What `--help` has besides the doc comments: the commands in groups, and examples for each.

use clap::builder::styling::{Style, Styles};
use clap::{Command, CommandFactory};

use crate::arguments::Arguments;
use crate::text::page::WIDEST;

const GROUPS: [(&str, &[&str]); 7] = [
    ("Look", &["scan", "list", "show", "explain"]),
    ("Keep sources", &["add", "refresh", "remove", "link", "unlink", "record", "backup"]),
    ("Review", &["options", "what-if", "order", "state"]),
    ("Plan", &["plan", "history", "undo", "changes", "trend"]),
    ("Share", &["export"]),
    ("Enforce", &["init", "check", "file", "schema"]),
    ("Set up", &["completions"]),
];

/// Paragraphs that start with a command's name in brackets. The rest is shown as it is written.
const EXAMPLES: &str = include_str!("examples.txt");

const EXIT_CODES: &str =
    "0 done, 1 the gate failed, 2 wrong call or unreadable input, 3 incomplete scan";

pub fn command() -> Command {
    let root = with_examples(Arguments::command().max_term_width(WIDEST), "offramp");
    let literal = *Styles::default().get_literal();
    let line = |name: &&str| {
        let about = root.find_subcommand(name).and_then(Command::get_about);
        format!("  {literal}{name:13}{literal:#}{}\n", about.cloned().unwrap_or_default())
    };
    let group = |(title, names): (&str, &[&str])| {
        format!("{}\n{}", heading(title), String::from_iter(names.iter().map(line)))
    };
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{}\n{}\n{{options}}{{after-help}}\n\n{} {EXIT_CODES}",
        GROUPS.map(group).join("\n"),
        heading("Options"),
        heading("Exit codes"),
    );
    root.help_template(template)
}

pub fn heading(title: &str) -> String {
    let style = *Styles::default().get_header();
    format!("{style}{title}:{style:#}")
}

fn with_examples(command: Command, name: &str) -> Command {
    let title = format!("[{name}]\n");
    let examples = EXAMPLES.split("\n\n").find_map(|it| it.strip_prefix(&title));
    let lines = examples.unwrap_or_default().lines().map(|line| {
        let style = if line.starts_with('#') { Style::new().dimmed() } else { Style::new() };
        format!("\n  {style}{line}{style:#}")
    });
    let earlier = command.get_after_help().map(|it| format!("{}\n\n", it.ansi()));
    let text = earlier.into_iter().chain([heading("Examples")]).chain(lines);
    command.after_help(String::from_iter(text)).mut_subcommands(|inner| {
        let name = format!("{name} {}", inner.get_name());
        with_examples(inner, &name)
    })
}

pub fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "offramp", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}
