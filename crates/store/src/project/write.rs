//! Changes the entries that have changed, and leaves every other line as it is.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use offramp_model::history::Item;
use offramp_model::project::{Policy, Project};
use serde::Serialize;

use super::format::{Gate, Written};
use super::outline::{Outline, indent_of};
use crate::yaml::{FileError, MOST_MEGABYTES};

const SECTIONS: [&str; 3] = ["plans", "acceptances", "corrections"];
const INDENT: &str = "  ";
const BYTE_ORDER_MARK: &str = "\u{feff}";
const HEADER: &str = "\
# What `offramp check` forbids, and the plans that allow each exception until its date.
# You can edit this file: Offramp keeps your comments. `offramp schema` prints its JSON Schema.
";

pub struct Change {
    /// The index of the entry to replace or remove. With none, the item is added.
    pub entry: Option<usize>,
    pub item: Option<Item>,
}

/// One entry of a section: as it will be written, and whether that is a change.
struct Slot {
    text: Option<String>,
    is_changed: bool,
}

fn yaml(value: &impl Serialize) -> String {
    // Every value stays on one line, so that a comment can follow it.
    let options =
        serde_saphyr::ser_options! { prefer_block_scalars: false, compact_list_indent: false };
    serde_saphyr::to_string_with_options(value, options).unwrap_or_default()
}

/// A file with no entry yet.
pub fn blank(policy: &Policy) -> String {
    format!("{HEADER}\n{}", yaml(&BTreeMap::from([("gate", Gate::from(policy))])))
}

/// The same for two items that are the same to the file.
pub fn canonical(item: &Item) -> String {
    serde_json::to_string(&Written::of(item)).unwrap_or_default()
}

/// An item as a list of one.
fn entry_text(item: &Item) -> String {
    yaml(&Vec::from_iter(Written::of(item)))
}

fn section_of(item: &Item) -> Option<&'static str> {
    Written::of(item).map(|written| written.section())
}

/// `text` with `changes`, and what that holds. It is read back, so that no odd layout can lose an
/// entry.
pub fn changed(
    path: &Path,
    text: &str,
    changes: &[Change],
) -> Result<(String, Project), FileError> {
    let entries = super::parse(path, text)?.entries;
    let kept = entries.iter().map(|it| {
        (section_of(&it.item), Slot { text: Some(entry_text(&it.item)), is_changed: false })
    });
    let mut slots: Vec<_> = kept.collect();
    for Change { entry, item } in changes {
        let slot = Slot { text: item.as_ref().map(entry_text), is_changed: true };
        match entry {
            Some(index) => slots[*index].1 = slot,
            None => slots.push((item.as_ref().and_then(section_of), slot)),
        }
    }
    let slots_in = |name| slots.iter().filter(move |it| it.0 == Some(name)).map(|it| &it.1);
    let sections = SECTIONS.map(|name| (name, Vec::from_iter(slots_in(name))));
    let wanted = sections.iter().flat_map(|(_, slots)| slots).filter_map(|slot| slot.text.clone());
    let read_back = |text: String| {
        let project = super::parse(path, &text).ok()?;
        let holds_all = project.entries.iter().map(|it| entry_text(&it.item)).eq(wanted.clone());
        holds_all.then_some((text, project))
    };
    let plain = text.trim_start_matches(BYTE_ORDER_MARK).replace("\r\n", "\n");
    let outline = Outline::of(&plain);
    // An entry that is left as it is may hold an alias of a value in one that is not.
    let mut attempts =
        [false, true].into_iter().map(|rewrite_all| splice(&outline, &sections, rewrite_all));
    let (written, project) = attempts.find_map(read_back).ok_or_else(|| FileError {
        next_step: "Write it in YAML's indented style, with one key a line. Nothing was changed.",
        ..FileError::at(path, None, "it is laid out in a way that Offramp cannot change safely")
    })?;
    let mark = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
    let written = if text.contains("\r\n") { written.replace('\n', "\r\n") } else { written };
    // No later command could read it.
    if (mark.len() + written.len()) as u64 > MOST_MEGABYTES << 20 {
        return Err(FileError {
            next_step: "Give each package a file of its own, with `offramp init`. Nothing was changed.",
            ..FileError::at(path, None, format!("it would grow larger than {MOST_MEGABYTES} MB"))
        });
    }
    Ok((mark.to_owned() + &written, project))
}

fn splice(outline: &Outline, sections: &[(&str, Vec<&Slot>)], rewrite_all: bool) -> String {
    let changed =
        sections.iter().filter(|(_, slots)| slots.iter().any(|it| rewrite_all || it.is_changed));
    let mut patches: Vec<_> =
        changed.flat_map(|(name, slots)| patches(outline, name, slots, rewrite_all)).collect();
    // A new section comes after an entry that is added at the very end.
    patches.sort_by_key(|(lines, new)| (lines.start, new.first().is_some_and(String::is_empty)));
    let (mut lines, mut next): (Vec<&str>, _) = (Vec::new(), 0);
    for (old, new) in &patches {
        lines.extend(&outline.lines[next.min(old.start)..old.start]);
        lines.extend(new.iter().map(String::as_str));
        next = old.end;
    }
    lines.extend(&outline.lines[next..]);
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}

/// The lines to take out of one section, each with those to put in their place.
fn patches(
    outline: &Outline,
    name: &str,
    slots: &[&Slot],
    rewrite_all: bool,
) -> Vec<(Range<usize>, Vec<String>)> {
    let fresh = |slots: &[&Slot], indent: &str| -> Vec<String> {
        let lines = slots.iter().flat_map(|slot| &slot.text).flat_map(|text| text.lines());
        lines.map(|line| format!("{indent}{line}")).collect()
    };
    let whole =
        |above: Vec<String>| [above, vec![format!("{name}:")], fresh(slots, INDENT)].concat();
    let end = outline.lines.len();
    let Some(section) = outline.section(name) else {
        return vec![(end..end, whole(vec![String::new()]))];
    };
    let is_in_flow = outline.in_flow.iter().any(|path| path.is_empty() || *path == [name]);
    let items = if is_in_flow { Vec::new() } else { outline.items(name, &section) };
    let Some(first) = items.first() else {
        return vec![(
            section.clone(),
            whole(outline.comments_in(section).map(str::to_owned).collect()),
        )];
    };
    let indent = indent_of(outline.lines[first.start]);
    let changed = items.iter().zip(slots).filter(|(_, slot)| rewrite_all || slot.is_changed);
    let replaced = changed.map(|(lines, slot)| {
        let new = match &slot.text {
            Some(text) => outline.with_comments_of(lines.clone(), text),
            // What people wrote stays, although its entry goes.
            None => outline.comments_in(lines.clone()).map(str::to_owned).collect(),
        };
        (lines.clone(), new.iter().map(|line| format!("{indent}{line}")).collect())
    });
    let added = fresh(slots.get(items.len()..).unwrap_or_default(), indent);
    replaced.chain([(section.end..section.end, added)]).collect()
}
