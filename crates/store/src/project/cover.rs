//! How the file points at code.

use std::fmt;

use offramp_model::plan::{Anchor, Census, Mark};
use schemars::JsonSchema;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Cover {
    /// The id of a generation or a finding, as `offramp check` prints it.
    Id(String),
    Traits(Box<Traits>),
}

/// What Offramp writes, and can follow through moves and renames.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Traits {
    /// A feature, a rule that matched with no use under it, or `origin` for a tool itself.
    what: String,
    server: String,
    /// The tool, prompt or resource that reaches it.
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<String>,
    file: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    function: String,
    /// The file that declares the server, where that is another.
    #[serde(skip_serializing_if = "Option::is_none")]
    server_file: Option<String>,
    /// A hash of the call's own syntax.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    fingerprint: String,
    /// A hash of the code from the origin to the helper that makes the call. It tells a renamed
    /// tool from a new one.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    route: String,
    /// Of calls that are alike in all of the above: which one, from 1, and of how many.
    #[serde(skip_serializing_if = "Option::is_none")]
    occurrence: Option<(usize, usize)>,
    /// The findings that it had when it was planned, as `rule` or `rule/way`. Others are new.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    findings: Vec<String>,
    /// What its gaps could write then. Another kind of write makes a gap new.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    writes: Vec<String>,
}

// A derived untagged enum would hide which key is misspelt, and where.
impl<'de> Deserialize<'de> for Cover {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl<'de> Visitor<'de> for Either {
            type Value = Cover;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("an id, or the traits of a call")
            }

            fn visit_str<E: Error>(self, id: &str) -> Result<Cover, E> {
                Ok(Cover::Id(id.trim().to_owned()))
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Cover, A::Error> {
                Deserialize::deserialize(MapAccessDeserializer::new(map)).map(Cover::Traits)
            }
        }

        deserializer.deserialize_any(Either)
    }
}

impl From<Cover> for Anchor {
    fn from(cover: Cover) -> Self {
        let traits = match cover {
            Cover::Id(id) => return Self { id, ..Self::default() },
            Cover::Traits(traits) => *traits,
        };
        let Traits { server, origin, file, function, fingerprint, .. } = traits;
        let server_file = traits.server_file.unwrap_or_else(|| file.clone());
        let mark = Mark { server, server_file, origin, file, function, fingerprint };
        let (which, of) = traits.occurrence.unwrap_or((1, 1));
        Self {
            topic: traits.what.trim().to_lowercase(),
            ordinal: which.saturating_sub(1),
            census: Census::new([(mark.clone(), of)]),
            mark,
            route: traits.route,
            writes: traits.writes,
            findings: traits.findings.iter().map(|label| lower_rule(label)).collect(),
            ..Self::default()
        }
    }
}

/// A way is a tool's name, whose case matters.
fn lower_rule(label: &str) -> String {
    let (rule, way) = label.split_at(label.find('/').unwrap_or(label.len()));
    rule.to_lowercase() + way
}

impl From<&Anchor> for Cover {
    fn from(anchor: &Anchor) -> Self {
        if anchor.is_only_a_name() {
            return Self::Id(anchor.id.clone());
        }
        let Mark { server, server_file, origin, file, function, fingerprint } = anchor.mark.clone();
        let alike = anchor.census.count(&anchor.mark).max(anchor.ordinal + 1);
        Self::Traits(Box::new(Traits {
            what: anchor.topic.clone(),
            server,
            origin,
            server_file: Some(server_file).filter(|it| *it != file),
            file,
            function,
            fingerprint,
            route: anchor.route.clone(),
            occurrence: (alike > 1).then_some((anchor.ordinal + 1, alike)),
            findings: anchor.findings.clone(),
            writes: anchor.writes.clone(),
        }))
    }
}
