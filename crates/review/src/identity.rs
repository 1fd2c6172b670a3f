//! Ids, such as `invoices/analyze_invoice/sampling.kqzvtm`.
//!
//! The suffix stands for the source's key, so an id does not depend on which other sources are
//! present. Only where names collide inside one source does it also stand for the first trait that
//! tells the calls apart.

use std::hash::Hasher;

use offramp_model::Feature;
use offramp_model::plan::Mark;
use offramp_model::statement::ORIGIN_TOPIC;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::graph::{Generation, Graph, TRAFFIC};

/// No digits, which would read as a line number, and no vowels, which would spell words.
const SUFFIX_LETTERS: &[u8] = b"bcdfghjklmnpqrstvwxz";
const SUFFIX_LENGTH: usize = 6;
const LONGEST_PART: usize = 64;

/// Something that a plan can cover: a generation, or a finding that has no use.
#[derive(Clone, Debug)]
pub struct Subject {
    pub id: String,
    pub source: String,
    pub topic: String,
    pub mark: Mark,
    /// Its place among the subjects that bear the very same mark.
    pub ordinal: usize,
}

/// A subject before it has an id.
pub(crate) struct Unnamed {
    pub source: String,
    pub topic: String,
    /// The middle of the id: an origin's name, else a function's.
    pub name: String,
    pub mark: Mark,
}

/// The same on every machine and in every release, unlike the standard library's.
pub fn stable_hash(bytes: &[u8]) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(bytes);
    hasher.finish()
}

pub fn without_suffix(id: &str) -> &str {
    id.rsplit_once('.').map_or(id, |(readable, _)| readable)
}

pub(crate) fn name_generations(graph: &Graph) -> Vec<Subject> {
    let unnamed = graph.generations.iter().map(|generation| unnamed(graph, generation));
    name_all(unnamed.collect())
}

pub(crate) fn name_origins(graph: &Graph) -> Vec<Subject> {
    let unnamed = graph.origins.iter().map(|origin| {
        let (node, server) = (&graph[origin.node], &graph.servers[origin.server]);
        Unnamed {
            source: server.source.clone(),
            topic: ORIGIN_TOPIC.to_owned(),
            name: node.label.clone(),
            mark: Mark {
                server: server.name.clone(),
                server_file: server.file.clone(),
                origin: Some(node.label.clone()),
                file: node.evidence.file.clone(),
                function: String::new(),
                // An origin has no call of its own to be known by, only its name.
                fingerprint: String::new(),
            },
        }
    });
    name_all(unnamed.collect())
}

pub(crate) fn unnamed(graph: &Graph, generation: &Generation) -> Unnamed {
    let (used, server) = (&graph.uses[generation.used], graph.server_of(generation));
    // No scan of the server's repository can show that it is gone.
    let is_only_seen = !graph.is_in_code(generation.node);
    Unnamed {
        source: if is_only_seen { TRAFFIC.to_owned() } else { server.source.clone() },
        topic: topic(used.feature).to_owned(),
        name: graph.name_of(generation).to_owned(),
        mark: Mark {
            server: server.name.clone(),
            server_file: server.file.clone(),
            origin: graph.origin_name(generation).map(str::to_owned),
            // Which log shows a use is no trait of it.
            file: if is_only_seen { String::new() } else { used.evidence.file.clone() },
            function: used.function.clone(),
            fingerprint: used.fingerprint.clone(),
        },
    }
}

pub(crate) fn topic(feature: Feature) -> &'static str {
    match feature {
        Feature::Sampling => "sampling",
        Feature::ProviderCall => "provider_call",
        Feature::Roots => "roots",
        Feature::Logging => "logging",
        Feature::Elicitation => "elicitation",
    }
}

impl Unnamed {
    /// The traits that may go into its id. The first four always do.
    fn traits(&self) -> [&str; 8] {
        let Mark { server, server_file, file, function, fingerprint, .. } = &self.mark;
        [&self.source, server, &self.name, &self.topic, fingerprint, function, server_file, file]
    }
}

pub(crate) fn name_all(unnamed: Vec<Unnamed>) -> Vec<Subject> {
    let traits: Vec<[&str; 8]> = unnamed.iter().map(Unnamed::traits).collect();
    let mut hidden = vec![(String::new(), 0); traits.len()];
    let mut colliding = Vec::from_iter(0..traits.len());
    for length in 4..=8 {
        let mut sharing: FxHashMap<&[&str], usize> =
            FxHashMap::with_capacity_and_hasher(colliding.len(), FxBuildHasher);
        colliding.iter().for_each(|&it| *sharing.entry(&traits[it][..length]).or_default() += 1);
        for told in colliding.extract_if(.., |it| sharing[&traits[*it][..length]] == 1) {
            hidden[told].0 = traits[told][..length].join("\0");
        }
    }
    let mut earlier: FxHashMap<&[&str], usize> = FxHashMap::default();
    for twin in colliding {
        let count = earlier.entry(&traits[twin]).or_default();
        let ordinal = std::mem::replace(count, *count + 1);
        hidden[twin] = (format!("{}\0{ordinal}", traits[twin].join("\0")), ordinal);
    }
    let named = unnamed.into_iter().zip(hidden).map(|(subject, (hidden, ordinal))| {
        let Unnamed { source, topic, name, mark } = subject;
        Subject { id: id(&[&mark.server, &name, &topic], &hidden), source, topic, mark, ordinal }
    });
    named.collect()
}

/// Joins `parts` into one word that a shell takes unquoted, with a suffix that stands for `hidden`.
pub(crate) fn id(parts: &[&str], hidden: &str) -> String {
    let mut id = String::with_capacity(LONGEST_PART);
    for part in parts {
        if !id.is_empty() {
            id.push('/');
        }
        push_slug(&mut id, part);
    }
    id.push('.');
    id + &letters(stable_hash(hidden.as_bytes()))
}

pub(crate) fn letters(mut hash: u64) -> String {
    let base = SUFFIX_LETTERS.len() as u64;
    let mut letters = String::new();
    for _ in 0..SUFFIX_LENGTH {
        letters.push(char::from(SUFFIX_LETTERS[(hash % base) as usize]));
        hash /= base;
    }
    letters
}

fn push_slug(id: &mut String, name: &str) {
    let start = id.len();
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '_');
    for word in words.filter(|word| !word.is_empty()) {
        id.extend([if id.len() > start { "-" } else { "" }, word]);
    }
    if id.len() == start {
        id.push_str("unnamed");
    } else if id.len() - start > LONGEST_PART
        && let Some((end, _)) = id[start..].char_indices().nth(LONGEST_PART)
    {
        id.truncate(start + end);
    }
}
