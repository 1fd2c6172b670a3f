//! Minutes in Markdown.

use offramp_review::{Review, describe};

use super::{Entry, State};
use crate::ticket::markdown::{blocks, inert};
use crate::ticket::{Block, Line, code, field, labelled, text};

const STATES: [State; 4] = [State::Decided, State::Open, State::Undecided, State::DecidedEarlier];

/// As in "2 decided and 1 left open."
pub fn summary(entries: &[Entry]) -> String {
    let counts = STATES.iter().filter_map(|&state| {
        let own = entries.iter().filter(|entry| entry.state == state);
        let number: usize = own.map(|entry| 1 + entry.along.len()).sum();
        (number > 0).then(|| format!("{number} {}", state.label().to_lowercase()))
    });
    match describe::list(counts) {
        counts if counts.is_empty() => "Nothing needed a decision.".to_owned(),
        counts => format!("{counts}."),
    }
}

pub fn minutes(review: &Review, when: &str, entries: &[Entry]) -> String {
    let mut parts = vec![format!("# Sampling review, {when}\n\n{}\n", summary(entries))];
    for state in STATES {
        let mut entries = entries.iter().filter(|entry| entry.state == state).peekable();
        parts.extend(entries.peek().map(|_| format!("## {}\n", state.label())));
        for entry in entries {
            let (row, server) = (entry.row, &review.graph.servers[entry.row.server].name);
            let story =
                [Block::Paragraph(vec![text(&row.sentence)]), Block::Bullets(lines(review, entry))];
            let heading = inert(&format!("{} in {server}", row.name));
            parts.push(format!("### {heading}\n\n{}", blocks(&story)));
        }
    }
    parts.join("\n")
}

fn lines(review: &Review, entry: &Entry) -> Vec<Line> {
    let fields = [
        ("Decision", entry.terms()),
        ("Also for", entry.also_for()),
        ("Caution", entry.caution(review)),
        ("Why", entry.decision.and_then(|decision| decision.reason.clone())),
        ("Open questions", entry.open_questions().map(str::to_owned)),
        ("Note", entry.warning.clone()),
        ("Verdict", Some(entry.row.verdict.label().to_owned())),
    ];
    let fields = fields.into_iter().filter_map(|(label, value)| Some(field(label, value?)));
    fields.chain([labelled("Where", [code(entry.row.evidence.to_string())])]).collect()
}
