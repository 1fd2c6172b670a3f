//! The migration guide's four YAML documents, read and written under their own field names.

mod calls;
mod deprecation;
mod gate;
pub(crate) mod node;
mod out;
mod words;

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub use deprecation::DeprecationPlan;
use node::{Fault, Node};
use offramp_model::inventory::Inventory;
use offramp_model::project::Policy;
use out::Mapping;

use crate::yaml::{self, FileError};

const INVENTORY: &str = "mcp_sampling_inventory";
const REVIEW: &str = "sampling_review";
const PLAN: &str = "sampling_deprecation_plan";
const GATE: &str = "mcp_review_gate";
const NAMES: [&str; 4] = [INVENTORY, REVIEW, PLAN, GATE];
/// How far into a file a document's name is looked for.
const HEAD_BYTES: u64 = 64 * 1024;

/// What one file holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Documents {
    /// With the reviews, each under its server.
    pub inventories: Vec<Inventory>,
    pub plans: Vec<DeprecationPlan>,
    pub gate: Option<Policy>,
}

/// Whether a file is named as YAML, which no log is, or has one of the documents' names as a key.
pub fn is_guide(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    if ["yaml", "yml"].iter().any(|it| extension.eq_ignore_ascii_case(it)) {
        return path.is_file();
    }
    let mut head = Vec::new();
    let read = |file: File| file.take(HEAD_BYTES).read_to_end(&mut head);
    // Opening a named pipe would take its data from the log reader.
    let is_read = path.is_file() && File::open(path).and_then(read).is_ok();
    let head = String::from_utf8_lossy(&head);
    let mut keys =
        head.lines().filter(|it| !it.starts_with('#')).filter_map(|it| it.split_once(':'));
    is_read && keys.any(|(key, _)| node::nearest(key, &NAMES).is_some())
}

pub fn read(path: &Path) -> Result<Documents, FileError> {
    parse(path, &yaml::read_text(path)?).map_err(|error| match path.parent() {
        Some(folder) if path == crate::project::path_in(folder) => FileError {
            next_step: "Give the repository's folder instead.",
            ..FileError::at(path, None, "it is read together with its repository")
        },
        _ => error,
    })
}

/// Documents may follow each other with or without `---`, and a name may head a list of them.
pub fn parse(path: &Path, text: &str) -> Result<Documents, FileError> {
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let roots: Vec<Node> = yaml::parse(path, text)?;
    let documents = gather(&roots, &file)
        .map_err(|Fault { line, cause }| FileError::at(path, Some(line.into()), cause))?;
    if documents == Documents::default() {
        return Err(FileError::at(path, None, format!("it holds none of {}", NAMES.join(", "))));
    }
    Ok(documents)
}

fn gather(roots: &[Node], file: &str) -> node::Result<Documents> {
    let mut documents = Documents::default();
    let mut reviews = Vec::new();
    for root in roots {
        let fields = root.fields(&NAMES)?.refuse_others(&NAMES)?;
        for node in fields.items(INVENTORY) {
            documents.inventories.push(calls::read_inventory(node, file)?);
        }
        for node in fields.items(REVIEW) {
            reviews.push(calls::read_review(node, file)?);
        }
        for node in fields.items(PLAN) {
            documents.plans.push(deprecation::read(node)?);
        }
        for node in fields.items(GATE) {
            if documents.gate.replace(gate::read(node)?).is_some() {
                return node.fault(format!("a file can hold only one `{GATE}`"));
            }
        }
    }
    let servers = documents.inventories.iter().enumerate().map(|(at, it)| (it.server.clone(), at));
    let mut places: HashMap<String, usize> = servers.collect();
    for review in reviews {
        let next = documents.inventories.len();
        match documents.inventories.get_mut(*places.entry(review.server.clone()).or_insert(next)) {
            Some(inventory) => inventory.reviews.extend(review.reviews),
            None => documents.inventories.push(review),
        }
    }
    Ok(documents)
}

impl Documents {
    /// One YAML document each, so that any of them can be cut out and read alone.
    pub fn to_yaml(&self) -> Result<String, serde_saphyr::SerializeError> {
        let inventories = self.inventories.iter();
        let listed = inventories.clone().filter(|it| !it.calls.is_empty() || it.reviews.is_empty());
        let reviews = inventories
            .flat_map(|it| it.reviews.iter().map(|call| (REVIEW, calls::review(&it.server, call))));
        let documents = listed
            .map(|it| (INVENTORY, calls::inventory(it)))
            .chain(reviews)
            .chain(self.plans.iter().map(|it| (PLAN, deprecation::write(it))))
            .chain(self.gate.iter().map(|it| (GATE, gate::write(it))));
        let options = || serde_saphyr::ser_options! { compact_list_indent: false };
        let texts = documents.map(|(name, fields)| {
            serde_saphyr::to_string_with_options(&Mapping::default().nest(name, fields), options())
        });
        Ok(texts.collect::<Result<Vec<_>, _>>()?.join("---\n"))
    }
}
