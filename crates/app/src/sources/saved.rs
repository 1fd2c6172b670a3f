//! A JSON report as a source, for repositories that are scanned elsewhere.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use jiff::Timestamp;
use offramp_model::code::CodeFacts;
use offramp_model::repository::{CodeOwners, Moment};
use offramp_model::source::{Facts, Source};
use serde::{Deserialize, Serialize};

use super::Known;
use crate::error::unwritable;
use crate::{AppError, ErrorCode, Result, Snapshot, input};

/// Goes up whenever facts that were saved earlier would be misread.
const FACTS_VERSION: u32 = 1;
const MOST_MEGABYTES: u64 = 256;
const HEAD_BYTES: u64 = 4096;

/// A source without what is particular to the machine or the moment.
#[derive(Serialize, Deserialize)]
struct Saved<'a> {
    key: String,
    name: String,
    facts: Cow<'a, Facts>,
    owners: BTreeMap<String, Vec<CodeOwners>>,
    /// The text of its `offramp.yaml`.
    project: Option<String>,
}

#[derive(Deserialize)]
struct Version {
    facts_version: Option<u32>,
}

#[derive(Deserialize)]
struct Contents {
    facts: Vec<Saved<'static>>,
}

impl Snapshot {
    /// The JSON report, and then the facts that it was made from.
    pub fn saved_scan(&self) -> Result<String> {
        let facts = self.stored().iter().map(|source| Saved {
            key: source.key.clone(),
            name: source.name.clone(),
            facts: Cow::Borrowed(&source.facts),
            owners: source.owners.clone(),
            project: source.project.clone(),
        });
        let failed = |error: serde_json::Error| unwritable("The report", &error.into());
        let report = serde_json::to_string_pretty(&self.report()).map_err(failed)?;
        // No person reads the facts, and indenting them would nearly treble their size.
        let facts = serde_json::to_string(&Vec::from_iter(facts)).map_err(failed)?;
        let report = report.trim_end_matches('}').trim_end();
        Ok(format!("{report},\n  \"facts_version\": {FACTS_VERSION},\n  \"facts\": {facts}\n}}\n"))
    }
}

/// By its first key, which is the report's own or, once the keys are sorted, the coverage.
pub(crate) fn is_saved_scan(path: &Path) -> bool {
    let mut head = Vec::new();
    let mut read = || File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head);
    if !path.is_file() || read().is_err() {
        return false;
    }
    let head: String = encoding_rs::UTF_8.decode(&head).0.split_whitespace().collect();
    ["{\"format_version\":", "{\"coverage\":{\"complete\":"].iter().any(|it| head.starts_with(it))
}

pub(crate) fn read(path: &Path, now: Timestamp) -> Result<Vec<Source>> {
    let refuse = |cause: &dyn std::fmt::Display| {
        let message = format!("{} cannot be read as a saved scan: {cause}.", path.display());
        let next_step = "Save it again with this Offramp's `offramp scan --format json`, or add the repository itself.";
        AppError::new(ErrorCode::BadSavedScan, message, next_step)
    };
    let unreadable = |error| input::unreadable(path, &error);
    let metadata = path.metadata().map_err(unreadable)?;
    if metadata.len() > MOST_MEGABYTES << 20 {
        return Err(refuse(&format!("it is larger than {MOST_MEGABYTES} MB")));
    }
    let bytes = std::fs::read(path).map_err(unreadable)?;
    // Windows PowerShell's `>` writes UTF-16.
    let text = &*encoding_rs::UTF_8.decode(&bytes).0;
    match serde_json::from_str::<Version>(text).map_err(|error| refuse(&error))?.facts_version {
        Some(FACTS_VERSION) => {}
        Some(other) => {
            return Err(refuse(&format!("its facts are of version {other}, not {FACTS_VERSION}")));
        }
        None => return Err(refuse(&"it holds no facts")),
    }
    let Contents { facts } = serde_json::from_str(text).map_err(|error| refuse(&error))?;
    let sources = facts.into_iter().map(|Saved { key, name, facts, owners, project }| {
        let mut facts = facts.into_owned();
        if let Facts::Code { code, .. } = &mut facts
            && code.repository.commit.is_none()
        {
            let saved_at = metadata.modified().ok().and_then(|time| time.try_into().ok());
            code.repository.moment = saved_at.map(Moment::Files);
        }
        let source = Source::new(key, name, path.to_owned(), now, facts);
        if !source.code().is_none_or(is_sound) {
            return Err(refuse(&"its facts do not fit together"));
        }
        project.as_deref().map(|text| crate::project::parse(path, text)).transpose()?;
        Ok(Source { owners, project, is_saved_scan: true, ..source })
    });
    sources.collect()
}

/// What the file holds today for each of the sources that came from it.
pub(crate) fn read_again(path: &Path, earlier: &[&Source], now: Timestamp) -> Vec<Result<Source>> {
    let (saved, mut known) = (read(path, now), Known::default());
    saved.iter().flatten().for_each(|source| known.insert(source));
    let again = earlier.iter().map(|source| {
        saved.as_ref().map_err(AppError::clone)?;
        known.at_place_of(source).cloned().ok_or_else(|| {
            let message = format!("{} no longer holds {}.", path.display(), source.name);
            AppError::new(ErrorCode::BadSavedScan, message, "If it is gone for good, remove it.")
        })
    });
    again.collect()
}

/// The review trusts these indices.
fn is_sound(facts: &CodeFacts) -> bool {
    let of_uses = facts.uses.iter().filter_map(|used| used.server);
    let mut servers = facts.origins.iter().map(|origin| origin.server).chain(of_uses);
    let mut generations = facts.uses.iter().flat_map(|used| &used.generations);
    servers.all(|server| server < facts.servers.len())
        && generations.all(|generation| generation.origin < facts.origins.len())
}
