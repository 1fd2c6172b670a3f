//! Tickets as Markdown, for GitHub, GitLab and Linear.
//!
//! A backslash does not stop a tracker from acting on `@name`, `#12` or `/close`, but a code span
//! does. So any stretch of text that could take effect goes into one, and keeps its exact letters.

use super::{Block, Line, Section, Span, Ticket, sealed};
use crate::printable;

/// Markup, HTML, entities, maths, and the trackers' marks for people, issues, labels and the like.
const ACTIVE: &[char] =
    &['\\', '`', '*', '~', '[', ']', '<', '>', '&', '|', '{', '}', '$', '@', '#', '!', '%', '^'];

pub fn document(tickets: &[Ticket]) -> String {
    let render = |ticket: &Ticket| format!("# {}\n\n{}", inert(&ticket.title), body(ticket));
    tickets.iter().map(render).collect::<Vec<_>>().join("\n---\n\n")
}

pub(super) fn body(ticket: &Ticket) -> String {
    let render = |it: &Section| format!("## {}\n\n{}", inert(&it.heading), blocks(&it.blocks));
    ticket.sections.iter().map(render).collect::<Vec<_>>().join("\n")
}

pub fn blocks(blocks: &[Block]) -> String {
    let item = |marker: &str, spans: &Line| format!("{marker} {}\n", line(spans));
    let blocks = blocks.iter().map(|block| match block {
        Block::Paragraph(spans) => format!("{}\n", line(spans)),
        Block::Bullets(lines) => lines.iter().map(|spans| item("-", spans)).collect(),
        Block::Steps(lines) => {
            lines.iter().zip(1..).map(|(spans, at)| item(&format!("{at}."), spans)).collect()
        }
        Block::Checklist(tasks) => String::from_iter(
            tasks.iter().map(|task| item(if task.is_done { "- [x]" } else { "- [ ]" }, &task.line)),
        ),
        Block::Diagram(flowchart) => format!("```mermaid\n{flowchart}```\n"),
    });
    blocks.collect::<Vec<_>>().join("\n")
}

fn line(spans: &[Span]) -> String {
    let mut line = String::new();
    for span in spans {
        let rendered = match span {
            Span::Label { text } => format!("**{}:** ", inert(text)),
            Span::Text { text } if line.is_empty() => opening(text),
            Span::Text { text } => inert(text),
            Span::Code { text } => code(&printable(text)),
            Span::Place { text, address } => {
                format!("[{}]({})", code(&printable(text)), sealed(address))
            }
            Span::Link { text } => format!("<{}>", sealed(text)),
            Span::Reference { text } => text.clone(),
        };
        // Two code spans side by side would run their fences together.
        if line.ends_with('`') && rendered.starts_with('`') {
            line.push(' ');
        }
        line.push_str(&rendered);
    }
    line
}

/// At the start of a line, more takes effect: `/close`, `- `, `1. ` and an indent.
fn opening(text: &str) -> String {
    let text = printable(text);
    let text = text.trim_start();
    fence(text, !text.starts_with(char::is_alphabetic))
}

/// For the middle of a line, or a heading.
pub fn inert(text: &str) -> String {
    fence(&printable(text), false)
}

/// Puts one code span around everything from the first active word to the last.
fn fence(text: &str, from_start: bool) -> String {
    let words: Vec<&str> = text.split(' ').collect();
    let mut active = (0..words.len()).filter(|&at| (at == 0 && from_start) || is_active(words[at]));
    let Some(first) = active.next() else { return text.to_owned() };
    let last = active.next_back().unwrap_or(first);
    let stretch = words[first..=last].join(" ");
    let inner = stretch.strip_suffix(['.', ',']).filter(|it| !it.is_empty()).unwrap_or(&stretch);
    let fenced = code(inner) + &stretch[inner.len()..];
    [&words[..first], &[fenced.as_str()], &words[last + 1..]].concat().join(" ")
}

fn is_active(word: &str) -> bool {
    if word.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return false;
    }
    // An underscore between two letters is not emphasis.
    let has_loose_underscore = word.match_indices('_').any(|(at, _)| {
        !word[..at].ends_with(char::is_alphanumeric)
            || !word[at + 1..].starts_with(char::is_alphanumeric)
    });
    let lower = word.to_lowercase();
    let is_link = ["://", "www.", "gh-"].iter().any(|start| lower.contains(start));
    let is_emoji = word.split(':').nth(2).is_some();
    word.contains(ACTIVE) || has_loose_underscore || is_link || is_emoji
}

fn code(text: &str) -> String {
    if text.trim().is_empty() {
        return text.to_owned();
    }
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let pad = if longest_run > 0 { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    const PIECES: [&str; 30] = [
        "@all",
        "#12",
        "/close",
        "<img src=x onerror=alert(1)>",
        "[a](https://example.com)",
        "`",
        "``` x",
        "**bold**",
        "_it_",
        "__init__",
        "~~no~~",
        "- item",
        "1. item",
        "---",
        "===",
        "> q",
        "\n\n# title",
        "    indent",
        "&amp;",
        "\\",
        "a|b",
        "$x$",
        "www.example.com",
        "GH-7",
        ":tada:",
        "請求書_確認",
        "plain_name",
        "![x](y)",
        "<!--",
        "+",
    ];

    /// What a reader sees, and the part of it that is outside code spans.
    fn parsed(markdown: &str) -> (String, String) {
        let (mut all, mut bare) = (String::new(), String::new());
        let options = Options::all() - Options::ENABLE_SMART_PUNCTUATION;
        for event in Parser::new_ext(markdown, options) {
            match event {
                Event::Text(text) => {
                    all.push_str(&text);
                    bare.push_str(&text);
                }
                Event::Code(text) => all.push_str(&text),
                Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                other => panic!("{markdown:?} took effect as {other:?}"),
            }
        }
        (all, bare)
    }

    #[test]
    fn any_text_comes_through_a_markdown_parser_as_the_same_text() {
        for (one, other) in PIECES.iter().flat_map(|one| PIECES.map(|other| (one, other))) {
            for text in [
                format!("{one}{other}"),
                format!("{one} and {other}"),
                format!("See {one} {other}"),
            ] {
                let (all, bare) = parsed(&line(&[Span::Text { text: text.clone() }]));
                assert_eq!(all.trim(), printable(&text).trim());
                assert!(
                    !bare.contains(['@', '#']) && !bare.contains("www."),
                    "{text:?} left {bare:?}"
                );
            }
        }
    }

    #[test]
    fn a_quick_action_never_starts_a_line() {
        assert_eq!(line(&[crate::ticket::text("/close now\n/close")]), "`/close` now /close");
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        let text = "analyze_invoice is declared read-only (SQL UPDATE), says 経理チーム.";
        assert_eq!(line(&[crate::ticket::text(text)]), text);
    }
}
